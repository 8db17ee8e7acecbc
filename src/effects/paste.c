#include "effects/paste.h"

#include "base/memory.h"
#include "glsl/compose.h"

gesso_program *gesso_paste_program(gesso_context *context, gesso_error *error) {
    return gesso_screen_program(context, "effects/paste.glsl", error);
}

void gesso_paste(gesso_pass *pass, gesso_program *program, gesso_texture *texture, int x, int y,
                 const gesso_view *view) {
    gesso_lens lens = gesso_lens_of(view);
    int scale = GESSO_MAX(view->scale, 1);
    gesso_rect size = gesso_texture_rect(texture);
    gesso_rect rect = {x * scale - lens.tile.x, y * scale - lens.tile.y, size.width * scale,
                       size.height * scale};
    gesso_draw_call call = {.disabled = rect.x >= lens.tile.width || rect.x + rect.width <= 0 ||
                                        rect.y >= lens.tile.height || rect.y + rect.height <= 0,
                            .program = program,
                            .state = {.blend = GESSO_BLEND_PREMULTIPLIED, .scissor = rect}};
    gesso_pass_start(pass, call, &lens);
    gesso_pass_set_texture(pass, "source", texture);
    gesso_pass_set_vec2(pass, "corner", (float)rect.x, (float)(rect.y + rect.height));
    gesso_pass_set_vec2(pass, "stride", 1 / (float)scale, -1 / (float)scale);
    gesso_pass_set_vec2(pass, "texel", 1 / (float)size.width, 1 / (float)size.height);
}
