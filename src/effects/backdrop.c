#include "glsl/notes.h"

#include <gesso/shader_inputs.h>
#include <string.h>

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    const gesso_backdrop *backdrop = user;
    gesso_blend blend = backdrop->program ? backdrop->program->notes->blend : GESSO_BLEND_OFF;
    gesso_shader_inputs inputs = {.view = view,
                                  .clock = &backdrop->clock,
                                  .settings = backdrop->settings,
                                  .is_opaque = blend == GESSO_BLEND_OFF};
    memcpy(inputs.textures, backdrop->textures, sizeof inputs.textures);
    gesso_draw_call call = {.program = backdrop->program, .state.blend = blend};
    gesso_bound_call bound;
    return gesso_draw_call_bind(&call, &inputs, &bound, error) &&
           gesso_frame_add(frame, &bound.call, error);
}

gesso_producer gesso_backdrop_producer(gesso_backdrop *backdrop) {
    return (gesso_producer){prepare, backdrop};
}
