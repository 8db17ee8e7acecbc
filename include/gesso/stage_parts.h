/* What a stage has built, for a program that shows it in a window or draws it by itself. */
#ifndef GESSO_STAGE_PARTS_H
#define GESSO_STAGE_PARTS_H

#include <gesso/stage.h>

typedef enum gesso_stage_kind {
    GESSO_STAGE_SCENE, /* of molecules, particles and meshes */
    GESSO_STAGE_IMAGE,
    GESSO_STAGE_SHADER
} gesso_stage_kind;

/* The stage owns it all. Change `camera` and `backdrop.clock`, which then hold for its pictures
 * until an option sets them anew; only read the rest. */
typedef struct gesso_stage_parts {
    gesso_stage_kind kind;
    gesso_camera camera;
    gesso_backdrop backdrop;    /* the user's program and settings, and everyone's clock */
    gesso_capture_desc picture; /* with its effects, and its defaults filled in */
    gesso_context *context;
    gesso_draw_list *list; /* draws a scene or a shader, without the effects */
    gesso_scene *scene;    /* NULL for another kind */
    gesso_cut cut;
    double animation_seconds; /* of the longest that a model plays by the clock; 0 for none */
} gesso_stage_parts;

/* Reads the inputs that are still unread. It needs no GL, so before a stage's first
 * gesso_stage_prepare() any thread may call it. */
GESSO_API bool gesso_stage_read(gesso_stage *stage, gesso_error *error);

/* Brings the parts up to date. They last until a later call has built others. If other options
 * cannot be built, the result is NULL and the earlier parts stay. */
GESSO_API gesso_stage_parts *gesso_stage_prepare(gesso_stage *stage, gesso_error *error);
/* The same, but builds all anew and reads again the files that options name, such as shaders. */
GESSO_API gesso_stage_parts *gesso_stage_rebuild(gesso_stage *stage, gesso_error *error);

/* For a window whose camera has come to rest: makes surfaces again if they are too coarse where
 * this view sees them. What it does not see may then be rough, until the next call. */
GESSO_API bool gesso_stage_refine(gesso_stage *stage, const gesso_view *view, bool *has_changed,
                                  gesso_error *error);

/* What a pointer means: the hit at the first pixel of the view's tile, as gesso_scene_find_hits
 * gives it, but through a map's mesh or translucent solid to anything behind. */
GESSO_API bool gesso_stage_pick(gesso_stage *stage, const gesso_view *view, gesso_hit *hit,
                                gesso_error *error);

/* Prepares the parts, and moves their camera so that every pose of the animation is in the picture,
 * as in a movie. A camera that the options fix stays. */
GESSO_API bool gesso_stage_frame_motion(gesso_stage *stage, gesso_error *error);

/* A topology and its trajectory are one input. Members that do not apply are NULL. */
typedef struct gesso_stage_input {
    const char *name;
    const gesso_molecule *molecule; /* at the present frame */
    const gesso_figure *figure;
    const gesso_model *model;
    const gesso_image *image;
    const gesso_map *map;
    const gesso_map_figure *map_figure;
} gesso_stage_input;

/* As last prepared. Past the last input, the name is NULL. */
GESSO_API gesso_stage_input gesso_stage_input_at(const gesso_stage *stage, size_t index);

/* The path of each input in turn, with a scene file's own inputs in its place; then NULL. */
GESSO_API const char *gesso_stage_path_at(const gesso_stage *stage, size_t index);

typedef enum gesso_stage_file_use {
    GESSO_STAGE_FILE_INPUT, /* only a new stage reads it again */
    GESSO_STAGE_FILE_PART   /* gesso_stage_rebuild() reads it again */
} gesso_stage_file_use;

/* Tells `take` of each file that the picture is known to depend on, perhaps more than once. Scene
 * files are not among them, and not all need exist. */
GESSO_API void gesso_stage_list_files(const gesso_stage *stage,
                                      void (*take)(void *user, const char *path,
                                                   gesso_stage_file_use use),
                                      void *user);

/* Whether the name ends in .gesso, in any letter case. */
GESSO_API bool gesso_path_is_scene(const char *path);

#endif
