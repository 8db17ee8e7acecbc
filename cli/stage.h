/* All that is drawn: the inputs in a scene, the draw list, and the camera. */
#ifndef CLI_STAGE_H
#define CLI_STAGE_H

#include "options.h"

typedef struct stage {
    gesso_context *context;
    gesso_settings *settings;
    gesso_texture *texture;
    gesso_scene *scene;
    gesso_draw_list *list;
    gesso_camera camera;
    gesso_capture_desc picture; /* with its size filled in */
} stage;

gesso_capture_desc stage_picture(const options *given);

/* Release the stage whether or not this succeeds. */
bool stage_set(stage *set, const options *given, gesso_error *error);
void stage_release(stage *set);

#endif
