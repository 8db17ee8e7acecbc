#include "effects/pass.h"

#include <assert.h>

void gesso_pass_start(gesso_pass *pass, gesso_draw_call call, const gesso_lens *lens) {
    pass->call = call;
    pass->call.uniforms = pass->uniforms;
    if (call.attribute_count == 0) {
        pass->call.count = 3;
    }
    gesso_pass_set_vec2(pass, "gesso_lens_origin", lens->origin[0], lens->origin[1]);
    gesso_pass_set_float(pass, "gesso_lens_step", lens->step);
    gesso_pass_set_float(pass, "gesso_perspective", lens->perspective);
}

void gesso_pass_set(gesso_pass *pass, gesso_uniform uniform) {
    assert(pass->call.uniform_count < GESSO_PASS_UNIFORMS);
    uniform.optional = true;
    pass->uniforms[pass->call.uniform_count++] = uniform;
}

void gesso_pass_set_float(gesso_pass *pass, const char *name, float value) {
    gesso_pass_set(pass, (gesso_uniform){name, GESSO_FLOAT, .value.floats = {value}});
}

void gesso_pass_set_vec2(gesso_pass *pass, const char *name, float x, float y) {
    gesso_pass_set(pass, (gesso_uniform){name, GESSO_VEC2, .value.floats = {x, y}});
}

void gesso_pass_set_int(gesso_pass *pass, const char *name, int value) {
    gesso_pass_set(pass, (gesso_uniform){name, GESSO_INT, .value.ints = {value}});
}

void gesso_pass_set_texture(gesso_pass *pass, const char *name, gesso_texture *texture) {
    gesso_pass_set(pass, (gesso_uniform){name, GESSO_SAMPLER, .value.texture = texture});
}

void gesso_pass_set_target(gesso_pass *pass, const char *name, const char *texel_name,
                           gesso_target *target) {
    gesso_rect size = gesso_target_rect(target);
    gesso_pass_set_texture(pass, name, gesso_target_texture(target));
    gesso_pass_set_vec2(pass, texel_name, 1 / (float)size.width, 1 / (float)size.height);
}

void gesso_add_instance_attributes(gesso_draw_call *call, const gesso_attribute *members,
                                   size_t count, gesso_buffer *buffer, size_t first, size_t size) {
    for (size_t i = 0; i < count; i++) {
        gesso_attribute attribute = members[i];
        attribute.buffer = buffer;
        attribute.offset += first * size;
        attribute.stride = size;
        attribute.per_instance = attribute.optional = true;
        call->attributes[call->attribute_count++] = attribute;
    }
}
