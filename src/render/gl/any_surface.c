/* WebGL answers an occlusion query only in a later frame. So there a pass looks for surfaces. */
#include "base/memory.h"
#include "render/gl/gl.h"

enum {
    CELLS = 64 /* along a side */
};

bool gesso_gl_find_any_surface(const gesso_render *render, const gesso_gbuffer *gbuffer,
                               bool *has_any) {
    gesso_error *error = render->error;
    gesso_program *program =
        gesso_gl_program(render->scene, NULL, "passes/any_surface.glsl", 0, error);
    gesso_target_desc size = {.width = CELLS, .height = CELLS};
    gesso_target *answers =
        program ? gesso_target_create(render->scene->context, &size, error) : NULL;
    if (!answers) {
        return false;
    }
    gesso_rect rect = render->wide_rect;
    gesso_pass pass;
    gesso_pass_start(&pass, (gesso_draw_call){.target = answers, .program = program},
                     &render->lens);
    gesso_pass_set_texture(&pass, "surfaces", gesso_target_texture(gbuffer->surfaces.target));
    gesso_pass_set(&pass, (gesso_uniform){"valid", GESSO_VEC4,
                                          .value.floats = {(float)rect.x, (float)rect.y,
                                                           (float)(rect.x + rect.width),
                                                           (float)(rect.y + rect.height)}});
    gesso_pass_set_vec2(&pass, "cell", (float)gesso_divide_up((size_t)rect.width, CELLS),
                        (float)gesso_divide_up((size_t)rect.height, CELLS));
    uint32_t found[CELLS * CELLS];
    bool ok = gesso_gl_draw(render, &pass.call) &&
              gesso_target_read(answers, gesso_target_rect(answers), found, error);
    gesso_target_destroy(answers);
    *has_any = false;
    for (size_t i = 0; ok && i < GESSO_COUNT(found); i++) {
        *has_any |= found[i] != 0;
    }
    return ok;
}
