/* The inside of a stage, and what its files share. */
#ifndef GESSO_STAGE_STAGE_H
#define GESSO_STAGE_STAGE_H

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "stage/guard.h"
#include "stage/motion.h"
#include "stage/options.h"

#include <math.h>

/* Why a picture shows nothing of its input. */
typedef enum gesso_blankness {
    GESSO_BLANK_UNTRIED,
    GESSO_BLANK_BACKGROUND, /* nothing was drawn over it */
    GESSO_BLANK_BY_EFFECTS,
    GESSO_NOT_BLANK
} gesso_blankness;

/* A map in the scene. */
typedef struct gesso_shown_map {
    size_t input;
    size_t owner; /* the input that it moves with; its own for none */
    gesso_map_figure drawn;
    gesso_object *objects[2 * GESSO_MOST_MAP_LEVELS];
    size_t object_count;
    char note[160]; /* of the level, where the user may not know it; or empty */
} gesso_shown_map;

enum {
    GESSO_MOST_JOINED_FILES = 16
};

/* Inputs that are drawn as one molecule, by the figure of the first that has a polymer. */
typedef struct gesso_complex {
    gesso_molecule *molecule; /* NULL if none are */
    size_t host;
    uint32_t guests; /* a bit for each other input that takes part */
} gesso_complex;

static inline bool gesso_complex_has_guest(const gesso_complex *joined, size_t input) {
    return input < GESSO_MOST_JOINED_FILES && joined->guests >> input & 1;
}

typedef struct gesso_shown_model {
    size_t input;
    gesso_actor *actor;
} gesso_shown_model;

/* All that is made from the inputs and one set of options. When those change, a new build is made
 * beside the old, so that a failure loses nothing. */
typedef struct gesso_build {
    gesso_stage_parts parts;
    gesso_stage *stage;
    gesso_subjects *inputs; /* the stage's */
    gesso_choices *given;
    bool needs_filling; /* the scene is not of the inputs as they now are */
    /* For each kind of change: the fingerprint of the options that it was last done for, and
     * whether it must be done anyway. */
    uint64_t option_prints[GESSO_CHANGE_COUNT];
    bool is_due[GESSO_CHANGE_COUNT];

    size_t molecule_count;
    size_t solute_count; /* of atoms, over all inputs; 0 for one input */
    gesso_complex joined;
    double rmsd; /* of the last molecule that was laid on another */

    gesso_shown_map *maps;
    size_t map_count;

    GESSO_ARRAY(gesso_shown_model) actors;
    /* If `is_posed`, they show this time of a clock that runs or stands; NaN is the rest pose. */
    double posed_seconds;
    bool is_posed, is_running, has_lights_of_files;

    gesso_settings *settings;
    gesso_texture *texture;
    gesso_map *potential, *map_colors;
    gesso_annotations *annotations; /* NULL for none */
    bool hides_annotations;
    size_t frame;           /* of the trajectories */
    gesso_capture *capture; /* made on first use */

    gesso_picture_summary summary; /* of the last picture */
    gesso_blankness blankness;     /* of the pictures since this was reset */
} gesso_build;

/* A stretch of a whole run, which goes from 0 to 1. */
typedef struct gesso_stretch {
    double start, length;
} gesso_stretch;

/* Part `index` of `count` equal ones. */
static inline gesso_stretch gesso_stretch_part(gesso_stretch whole, size_t index, size_t count) {
    double length = whole.length / (double)count;
    return (gesso_stretch){whole.start + (double)index * length, length};
}

enum {
    GESSO_REMEMBERED_WARNINGS = 64
};

struct gesso_stage {
    gesso_stage_desc desc;
    gesso_options *options;
    gesso_choices *given; /* for the call under way, or the last */

    gesso_named **named;
    size_t named_count, named_capacity;
    gesso_subjects inputs;
    size_t listed_count;    /* how many of `named` are among `inputs` */
    uint64_t listing_print; /* of the options under which they were listed and read */
    bool lists_demo;
    gesso_guard guard;
    struct gesso_relay *relay; /* while another thread reads */

    gesso_context *context;
    uint64_t context_print;
    gesso_build *set; /* NULL until something is drawn */

    gesso_stretch picture; /* that is being drawn; of no length between calls */
    bool has_noted;
    size_t warned_count;
    uint64_t warned[GESSO_REMEMBERED_WARNINGS]; /* fingerprints */
};

/* It leaves room for the shadows on a ground. */
static const double GESSO_GROUND_ZOOM = 0.84;

/* For reports. */
static inline double gesso_thousandths(double value) {
    return round(value * 1000) / 1000;
}

/* stage.c */
/* Starts a public call: reads the options, or `other` ones, and lists the inputs. */
bool gesso_stage_begin(gesso_stage *stage, const gesso_options *other, gesso_error *error);
bool gesso_stage_add_named(gesso_stage *stage, const char *name, const gesso_stage_data *data,
                           gesso_error *error);
/* Takes back all but the first `count`. Those that go must not have been listed. */
void gesso_stage_keep_named(gesso_stage *stage, size_t count);
/* Says that the scene is no longer of the stage's inputs. */
void gesso_stage_forget_figures(gesso_stage *stage);
/* For what is built: a warning that an earlier build has given is dropped. */
gesso_warnings gesso_stage_new_warnings(gesso_stage *stage);
/* Goes on to the next picture of a run. */
bool gesso_stage_begin_picture(gesso_stage *stage, gesso_stretch picture, gesso_error *error);

/* reading.c */
typedef struct gesso_read_request {
    gesso_subjects inputs;
    bool streams, for_facts; /* as in gesso_reading */
    size_t *frame_count;     /* if set, it gets that of the longest trajectory */
    bool needs_context;      /* which is then started meanwhile */
} gesso_read_request;

bool gesso_stage_read_inputs(gesso_stage *stage, gesso_read_request request, gesso_error *error);

/* write.c: guards the files that a stage's inputs and options name. */
bool gesso_guard_add_named(gesso_guard *read, const gesso_stage *stage, gesso_error *error);

/* update.c: brings the build up to date. With `streams`, other frames can follow. */
bool gesso_stage_update(gesso_stage *stage, bool streams, bool rebuilds, gesso_error *error);
/* The same, and a failure names any line of a scene file that causes it. */
bool gesso_stage_update_or_blame(gesso_stage *stage, bool streams, bool rebuilds,
                                 gesso_error *error);

/* scene_file.c */
bool gesso_stage_load_scene(gesso_stage *stage, const char *path, gesso_error *error);
/* Fails for inputs that no scene file can name. */
bool gesso_stage_check_scene(const gesso_stage *stage, gesso_error *error);
bool gesso_stage_save_scene(gesso_stage *stage, const char *path, gesso_error *error);

/* build.c */
/* With all that depends on the options alone. It takes over `given`, on failure too. */
gesso_build *gesso_build_create(gesso_stage *stage, gesso_choices *given, gesso_error *error);
void gesso_build_destroy(gesso_build *set);
/* Puts the inputs in place of any earlier ones, keeping shaders and working memory. */
bool gesso_build_fill(gesso_build *set, gesso_error *error);
/* Takes the picture's size and samples from the options. */
void gesso_build_size_picture(gesso_build *set);

/* pictures.c */
/* The file that holds the picture. */
gesso_image_writer_desc gesso_build_file(const gesso_build *set, const char *path);
/* Draws the picture into a writer made from that, and leaves it uncommitted. */
bool gesso_build_write(gesso_build *set, gesso_image_writer *writer, gesso_error *error);
/* The same into memory. */
bool gesso_build_read_pixels(gesso_build *set, uint8_t *rgba, gesso_error *error);
/* Draws a scene or a shader once, in another way, and throws the pixels away. */
bool gesso_build_glance(gesso_build *set, const gesso_capture_desc *desc, gesso_error *error);

/* blank.c */
/* After each picture: notes whether it showed anything. */
bool gesso_build_judge_picture(gesso_build *set, gesso_error *error);
/* After the last: warns if none did. */
void gesso_build_warn_if_blank(gesso_build *set);

/* figures.c */
/* Before any figure is added. */
void gesso_build_count_atoms(gesso_build *set);
bool gesso_build_add_figure(gesso_build *set, gesso_subject *loaded, gesso_error *error);
/* Whether the output is geometry, for which surfaces are made otherwise. */
bool gesso_choices_export(const gesso_choices *given);
/* Makes surfaces as fine as the camera calls for. */
bool gesso_build_refine(gesso_build *set, gesso_error *error);
/* Says what solvent is hidden, once for the same inputs. */
void gesso_stage_give_notes(gesso_stage *stage);
/* Fails if a selection, which may be NULL, has a `count` of 0 over all inputs. */
bool gesso_build_require_match(const gesso_build *set, const char *select, size_t count,
                               gesso_error *error);
/* Checks what each figure of several was allowed to lack, and what a mesh cannot have. */
bool gesso_build_check_matches(const gesso_build *set, gesso_error *error);
/* Shows a frame of every trajectory. One that is shorter stays at its last. */
bool gesso_build_seek(gesso_build *set, size_t frame, gesso_error *error);

/* complex.c */
bool gesso_may_form_complex(const gesso_choices *given, const gesso_subjects *inputs);
/* In place of an earlier one. The holder destroys its molecule. */
bool gesso_complex_form(gesso_complex *joined, const gesso_choices *given,
                        const gesso_subjects *inputs, gesso_error *error);
/* After an input has gone to another frame. */
bool gesso_complex_renew(gesso_complex *joined, const gesso_subjects *inputs, gesso_error *error);
/* The molecule that an input's figure shows. */
const gesso_molecule *gesso_build_molecule(const gesso_build *set, const gesso_subject *shown);

/* placement.c */
/* A molecule as its figure sees it: with --superpose, it has a column of deviations. */
typedef struct gesso_placement {
    gesso_molecule molecule;
    gesso_superposition *fit; /* NULL unless it is laid on another */
    gesso_atom_column *columns;
    float *deviations;
} gesso_placement;

size_t gesso_count_molecules(const gesso_subjects *inputs);
bool gesso_check_superposition(const gesso_stage *stage, gesso_error *error);
/* Also sets the subject's transform. Release the placement either way. */
bool gesso_build_place(gesso_build *set, gesso_subject *shown, gesso_placement *placed,
                       gesso_error *error);
void gesso_placement_release(gesso_placement *placed);
struct json_t;
bool gesso_report_superposition(struct json_t *report, const gesso_stage *stage,
                                const gesso_subject *loaded, gesso_error *error);

/* report.c: a name from a file, of under 64 bytes, as a JSON string. */
struct json_t *gesso_report_name(const char *name);

/* contacts.c */
/* The two sides of --contacts; the second may be NULL. The caller frees the first. */
bool gesso_split_contacts(const char *text, char *sides[2], gesso_error *error);
/* Adds what --contacts and --measure find to a molecule's report. */
bool gesso_report_contacts(struct json_t *report, const gesso_stage *stage,
                           const gesso_subject *loaded, gesso_error *error);
/* Fails if they name atoms that no input draws. */
bool gesso_build_check_contacts(const gesso_build *set, gesso_error *error);
/* Labels their lengths and angles. */
bool gesso_build_label_lengths(gesso_build *set, const gesso_subject *shown, gesso_error *error);

/* maps.c: after the figures, which maps are carved round. */
bool gesso_build_add_maps(gesso_build *set, gesso_error *error);
/* After the atoms have moved. */
bool gesso_build_move_maps(gesso_build *set, gesso_error *error);
/* Whether a map's contour lies so close to the atoms that their spheres would hide it. */
bool gesso_build_has_density(const gesso_build *set);

/* objects.c: a mesh or particles. */
bool gesso_build_add_object(gesso_build *set, const gesso_subject *loaded, gesso_error *error);

/* animation.c */
/* After the actors are added: checks --animation, and poses them. */
bool gesso_build_start_animation(gesso_build *set, gesso_error *error);
/* Brings the pose, and the lights of the models' files, up to the clock. */
bool gesso_build_pose(gesso_build *set, gesso_error *error);
/* With --camera, gives that camera as it now stands. */
bool gesso_build_take_camera(gesso_build *set, gesso_camera *camera, gesso_error *error);
/* Frames all the poses of a movie, unless the options fix the camera. */
bool gesso_build_frame_motion(gesso_build *set, size_t frame_count, double frame_rate,
                              gesso_error *error);
/* Adds a model's animations and cameras to its report, and the bounds of the pose. */
bool gesso_report_model(struct json_t *report, const gesso_choices *given, const gesso_model *model,
                        gesso_error *error);

/* labels.c and caption.c. Both need the annotations. */
/* With `must_match`, a selection that matches nothing is an error. */
bool gesso_build_label(gesso_build *set, bool must_match, gesso_error *error);
/* Writes the present frame and time into the caption. */
bool gesso_build_caption(gesso_build *set, gesso_error *error);

/* annotations.c */
bool gesso_build_annotate(gesso_build *set, gesso_error *error);
/* Places the labels anew, after the atoms or the cut have moved. */
bool gesso_build_relabel(gesso_build *set, gesso_error *error);

/* camera.c: the camera and the cut that the options ask for, at the picture's size. */
bool gesso_build_aim(gesso_build *set, gesso_error *error);
bool gesso_build_find_center(const gesso_build *set, const char *select, double center[3],
                             gesso_error *error);

/* light.c */
/* The look that the options call for; NULL leaves it to the scene. */
const char *gesso_choices_look(const gesso_choices *given);
/* Gives a new scene its environment. */
bool gesso_build_surround(gesso_build *set, gesso_error *error);
/* Comes after the camera is aimed, and moves it to show a ground. */
bool gesso_build_light(gesso_build *set, gesso_error *error);

#endif
