/* The whole figure: inputs and options in, and pixels, files, a movie or a report out. The command
 * is a stage, so the two give the same bytes. See docs/stage.md.
 *
 * Nothing is read or built until it is needed, and after a change only what depends on it is done
 * again. A stage stays fit for use after any failure. It is for one thread at a time, and once it
 * has drawn it belongs to its context's thread. */
#ifndef GESSO_STAGE_H
#define GESSO_STAGE_H

#include <gesso/figure.h>
#include <gesso/map_figure.h>
#include <gesso/mesh.h>
#include <gesso/options.h>

typedef struct gesso_stage gesso_stage;

/* Callbacks run on the thread that calls the stage, and must not call it themselves. */
typedef struct gesso_stage_desc {
    const gesso_options *options; /* to start with; they are copied */
    gesso_warnings warnings;
    gesso_warnings notes; /* such as that solvent is hidden, or why one input of a batch failed */
    gesso_progress progress;
    gesso_context *context; /* must outlive the stage; default: one of its own */
    /* Saves memory and time: what is read is freed once it is in the scene, and a later change
     * reads it again. */
    bool draws_once;
} gesso_stage_desc;

/* `desc` may be NULL. */
GESSO_API gesso_stage *gesso_stage_create(const gesso_stage_desc *desc, gesso_error *error);
GESSO_API void gesso_stage_destroy(gesso_stage *stage);

/* Any path that the command takes. A trajectory follows its topology. A scene file is read at
 * once, and brings its inputs and those of its options that the stage does not yet have. */
GESSO_API bool gesso_stage_add_file(gesso_stage *stage, const char *path, gesso_error *error);

/* Give one of `molecule`, `particles`, `mesh` and `map`. The name and the descriptors are copied.
 * The molecule, the map and the arrays stay the caller's, and must last unchanged while the stage
 * has them. */
typedef struct gesso_stage_data {
    const char *name; /* for messages */
    const gesso_molecule *molecule;
    const gesso_spheres_desc *particles;
    const gesso_mesh_desc *mesh;
    /* Optional, for a molecule that moves. It gives every frame, and may move `molecule` itself or
     * give another that lasts until its next call. NULL is a failure. */
    size_t frame_count;
    const gesso_molecule *(*read_frame)(void *user, size_t frame, gesso_error *error);
    void *user;
    const gesso_map *map;
} gesso_stage_data;

GESSO_API bool gesso_stage_add_data(gesso_stage *stage, const gesso_stage_data *data,
                                    gesso_error *error);

/* Keeps the options, and the shaders and working memory that they need. */
GESSO_API void gesso_stage_clear_inputs(gesso_stage *stage);

/* The stage's own list, which may be changed between any two calls. */
GESSO_API gesso_options *gesso_stage_options(gesso_stage *stage);
/* gesso_options_set() on that list. */
GESSO_API bool gesso_stage_set(gesso_stage *stage, const char *name, const char *value,
                               gesso_error *error);

/* Finds what the command calls wrong usage: no input, or options and outputs that do not go
 * together. It reads no input. */
GESSO_API bool gesso_stage_check(gesso_stage *stage, gesso_error *error);

/* Writes what the name asks for: a picture (.png, .jpg, or "-"), a movie (.mp4, .webm, .gif),
 * geometry (.stl, .glb), a page (.html), numbered frames (%04d), a picture for each input ({name}),
 * depths (.pfm) or a scene (.gesso). With NULL, it writes what the options "output", "depth" and
 * "save-scene" name. No input is ever overwritten, and no partial file is left. */
GESSO_API bool gesso_stage_save(gesso_stage *stage, const char *path, gesso_error *error);

/* The picture's size, and all else that gesso_image_save() needs but a path. */
GESSO_API bool gesso_stage_measure(gesso_stage *stage, gesso_image_writer_desc *picture,
                                   gesso_error *error);
/* Draws into `rgba`: four bytes a pixel, with straight alpha, top row first. */
GESSO_API bool gesso_stage_draw(gesso_stage *stage, uint8_t *rgba, size_t size_bytes,
                                gesso_error *error);

/* Gives `take` the JSON of `gesso --info` for each input in turn. It needs no GL. */
GESSO_API bool gesso_stage_report(gesso_stage *stage, void (*take)(void *user, const char *json),
                                  void *user, gesso_error *error);

/* The frames of the longest trajectory; at least 1. It needs no GL. */
GESSO_API bool gesso_stage_count_frames(gesso_stage *stage, size_t *count, gesso_error *error);
/* Sets the option "frame" quickly, as a movie steps: the camera and the colour ranges stay. A
 * trajectory that is shorter stays at its last frame. */
GESSO_API bool gesso_stage_seek(gesso_stage *stage, size_t frame, gesso_error *error);

/* All in one call. Both lists end with NULL, and the options, which may be NULL, are lines as a
 * scene file has them: "style cartoon". */
GESSO_API bool gesso_render_files(const char *const *inputs, const char *const *options,
                                  const char *path, gesso_error *error);

#endif
