/* A stage's inputs: as they were named, and as they are read. None of this needs GL. */
#ifndef GESSO_STAGE_INPUTS_H
#define GESSO_STAGE_INPUTS_H

#include "stage/choices.h"

/* One path, or one lot of the caller's data, as it was added. */
typedef struct gesso_named {
    char *name;
    bool is_data;
    gesso_stage_data data; /* its descriptors are the two below */
    gesso_spheres_desc particles;
    gesso_mesh_desc mesh;
} gesso_named;

typedef enum gesso_subject_kind {
    GESSO_SUBJECT_UNKNOWN,
    GESSO_SUBJECT_DEMO,
    GESSO_SUBJECT_MOLECULE,
    GESSO_SUBJECT_PARTICLES,
    GESSO_SUBJECT_MAP,
    GESSO_SUBJECT_MODEL,
    GESSO_SUBJECT_IMAGE,
    GESSO_SUBJECT_SHADER
} gesso_subject_kind;

/* A caller may move one molecule from frame to frame, so it is asked for the first too. */
#define GESSO_UNKNOWN_FRAME SIZE_MAX

/* One thing to draw: a file, a topology with its trajectory, or the caller's data. */
typedef struct gesso_subject {
    const char *name;
    const char *frames_name; /* of the coordinates that follow a topology */
    gesso_subject_kind kind;
    const gesso_stage_data *data; /* NULL for a file */
    const char **later_names;     /* further files of the same run */
    size_t later_count, later_capacity;
    gesso_figure *figure;         /* in the stage's scene */
    gesso_figure *earlier_figure; /* in the scene that a new one is about to replace */

    float transform[16]; /* by which its figure is moved */

    bool lacks_frame; /* it has only one, and another was asked for */
    bool is_read, is_counted, has_all_models, has_vectors;
    size_t frame;                   /* that was last asked for */
    bool is_empty;                  /* it has no atoms */
    const gesso_molecule *molecule; /* as it is shown, which `motion` makes of the next */
    const gesso_molecule *stored;   /* the caller, or one of the next two, holds it */
    gesso_moment moment;            /* of that frame, kept when it is unloaded */
    gesso_molecule *still;
    gesso_trajectory *trajectory;
    const gesso_map *map; /* the caller, or the next, holds it */
    gesso_map *loaded_map;
    size_t map_columns; /* which value of --map-columns it is read by */
    size_t file_index;  /* its place among the inputs, which `file 1` matches */
    struct gesso_motion *motion;
    struct gesso_smoother *smoother; /* NULL without --smooth */
    gesso_model *model;
    gesso_image *image;
} gesso_subject;

typedef struct gesso_subjects {
    size_t count, capacity;
    gesso_subject *items;
} gesso_subjects;

/* Of its lengths; empty if that is not known. */
static inline const char *gesso_subject_unit(const gesso_subject *loaded) {
    return !loaded->molecule ? "" : loaded->molecule->unit ? loaded->molecule->unit : "Å";
}

/* A caller's data goes into a page if its name is that of a file with this suffix, which holds the
 * same. Only the Python package writes one, and only a browser reads one, in web/arrays.c. */
#define GESSO_ARRAYS_SUFFIX ".gesso-arrays"
const gesso_stage_data *gesso_read_arrays(const char *path, gesso_error *error);

/* Whether --format knows this name. */
bool gesso_is_input_format(const char *format);

/* Appends a subject, with nothing read yet, or gives a trajectory to the last. NULL is the demo. */
bool gesso_subjects_add(gesso_subjects *list, const gesso_named *named, const gesso_choices *given,
                        gesso_error *error);
void gesso_subjects_release(gesso_subjects *list);

typedef struct gesso_reading {
    const gesso_choices *given;
    bool streams;   /* a molecule is opened as a trajectory, so that other frames can follow */
    bool for_facts; /* only counts and bounds are wanted */
    gesso_warnings warnings;
    gesso_progress progress;
    bool keeps_stills; /* a molecule of one frame serves for any frame, as a receptor does */
} gesso_reading;

/* Whether it is read as asked, and at the opening frame. */
bool gesso_subject_is_ready(const gesso_subject *named, const gesso_reading *how);
/* Makes it so. */
bool gesso_subject_load(gesso_subject *named, const gesso_reading *how, gesso_error *error);
/* maps.c */
bool gesso_subject_read_map(gesso_subject *named, const gesso_reading *how, const char *format,
                            gesso_error *error);
/* Frees what was read, and keeps the names. */
void gesso_subject_unload(gesso_subject *loaded);

bool gesso_subject_can_move(const gesso_subject *loaded);
bool gesso_subject_count_frames(gesso_subject *loaded, size_t *count, gesso_error *error);
/* motion.c: for one that can move. Past its end it fails, or with `clamps` shows its last frame. */
bool gesso_subject_go_to(gesso_subject *loaded, size_t frame, bool clamps, gesso_error *error);

/* Puts the input's name before the message, unless it is there. Returns false. */
bool gesso_subject_blame(const gesso_subject *loaded, gesso_error *error);

#endif
