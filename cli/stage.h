/* All that is drawn: the inputs as a scene, an image or a shader, with their draw list and camera.
 */
#ifndef CLI_STAGE_H
#define CLI_STAGE_H

#include "input.h"

typedef enum stage_kind {
    STAGE_SCENE,
    STAGE_IMAGE,
    STAGE_SHADER
} stage_kind;

/* Why a picture shows nothing of its input. */
typedef enum blankness {
    BLANK_UNTRIED,
    BLANK_BACKGROUND, /* nothing was drawn over it */
    BLANK_BY_EFFECTS,
    NOT_BLANK
} blankness;

/* It must stay where it is, as its parts point at each other. */
typedef struct stage {
    const options *given;
    inputs inputs;
    bool keeps_inputs; /* for other frames, picking and restyling; else they go once drawn */
    bool is_quiet;     /* what its shaders lack has been said before */
    stage_kind kind;

    gesso_context *context;
    bool owns_context;
    gesso_settings *settings;
    gesso_texture *texture;
    gesso_backdrop backdrop; /* its program is also that of --shader, and its clock everyone's */
    gesso_effects *effects;  /* NULL for none */
    gesso_scene *scene;
    gesso_annotations *annotations; /* NULL for none */
    bool hides_annotations;
    gesso_draw_list *list;

    gesso_camera camera;
    gesso_cut cut;
    gesso_capture_desc picture; /* with its defaults filled in */
    gesso_capture *capture;     /* made on first use */

    gesso_picture_summary summary; /* of the last picture */
    blankness blankness;           /* of the pictures so far of these inputs */
} stage;

/* Reads the inputs, with no GL. The options must outlive the stage. Release it either way. */
bool stage_read(stage *set, const options *given, bool keeps_inputs, gesso_error *error);
/* Then builds all else, on a context that outlives the stage. */
bool stage_show(stage *set, gesso_context *context, gesso_error *error);
/* Does both, while starting a context of its own. */
bool stage_open(stage *set, const options *given, bool keeps_inputs, gesso_error *error);
/* Reads and shows other inputs under the same options, keeping shaders and working memory. */
bool stage_replace(stage *set, const options *given, gesso_error *error);
void stage_release(stage *set);

/* The file that holds the stage's picture. */
gesso_image_writer_desc stage_file(const stage *set, const char *path);
/* Draws the picture into a writer made from that, and leaves it uncommitted. */
bool stage_write(stage *set, gesso_image_writer *writer, gesso_error *error);
/* The same into memory. */
bool stage_read_pixels(stage *set, uint8_t *rgba, gesso_error *error);

/* stage_blank.c */
/* After each picture: notes whether it showed anything. */
bool stage_judge_picture(stage *set, gesso_error *error);
/* After the last: warns if none did. */
void stage_warn_if_blank(const stage *set);

/* stage_image.c */
gesso_image_job stage_image_job(const stage *set);
/* At the size of stage_file(). Unlike a file, it must fit one texture. */
bool stage_read_image(stage *set, uint8_t *rgba, gesso_error *error);

/* stage_figures.c. The last two need the inputs kept. */
bool stage_add_figure(stage *set, input *loaded, gesso_error *error);
/* Says, in a line for each input, what solvent is hidden. */
void stage_print_notes(const stage *set);
/* Fails if a selection, which may be NULL, has a `count` of 0 over all inputs. */
bool stage_require_match(const stage *set, const char *select, size_t count, gesso_error *error);
/* Checks what each figure of several was allowed to lack, and what a mesh cannot have. */
bool stage_check_matches(const stage *set, gesso_error *error);
/* The frames of the longest trajectory; at least 1. */
bool stage_count_frames(stage *set, size_t *count, gesso_error *error);
/* Shows a frame of every trajectory. One that is shorter stays at its last. */
bool stage_seek(stage *set, size_t frame, gesso_error *error);

/* stage_annotations.c */
bool stage_has_annotations(const options *given);
bool stage_annotate(stage *set, gesso_error *error);
/* Places the labels anew, after the atoms or the cut have moved. It needs the inputs kept. */
bool stage_relabel(stage *set, gesso_error *error);

/* stage_camera.c: the camera and the cut that the options ask for, at the picture's size. */
bool stage_aim(stage *set, gesso_error *error);

#endif
