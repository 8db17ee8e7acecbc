#include "base/memory.h"
#include "gpu/objects.h"

#include <stdlib.h>

gesso_target *gesso_target_plan(gesso_context *context, const gesso_target_desc *desc,
                                gesso_error *error) {
    if (desc->format == GESSO_TEXEL_RGBA32F) {
        gesso_fail(error, "OpenGL ES 3.0 has no float targets: use RGBA32UI and floatBitsToUint");
        return NULL;
    }
    gesso_target *target = gesso_allocate(1, sizeof *target, error);
    if (target) {
        *target =
            (gesso_target){context, .desc = *desc,
                           .depth_bits = desc->depth || desc->stencil ? GESSO_FINE_DEPTH_BITS : 0};
    }
    return target;
}

gesso_target *gesso_target_create(gesso_context *context, const gesso_target_desc *desc,
                                  gesso_error *error) {
    gesso_target *target = gesso_target_plan(context, desc, error);
    if (target && !gesso_target_build(target, error)) {
        gesso_target_destroy(target);
        return NULL;
    }
    return target;
}

void gesso_target_destroy(gesso_target *target) {
    if (target) {
        gesso_gl_target_delete(target);
    }
    free(target);
}

int gesso_target_depth_bits(const gesso_target *target) {
    return target ? target->depth_bits : 0;
}

bool gesso_target_is_bare(const gesso_target *target) {
    return target && !target->is_wrapped && target->desc.format == GESSO_TEXEL_RGBA8 &&
           target->depth_bits == 0;
}

gesso_rect gesso_target_rect(const gesso_target *target) {
    return target ? (gesso_rect){0, 0, target->desc.width, target->desc.height} : (gesso_rect){0};
}

bool gesso_target_renew(gesso_target **target, gesso_context *context,
                        const gesso_target_desc *desc, gesso_error *error) {
    const gesso_target *old = *target;
    if (old && old->desc.width == desc->width && old->desc.height == desc->height &&
        old->desc.format == desc->format && old->desc.stencil == desc->stencil &&
        (old->depth_bits > 0) == (desc->depth || desc->stencil)) {
        return true;
    }
    gesso_target_destroy(*target);
    *target = gesso_target_create(context, desc, error);
    return *target != NULL;
}

gesso_texture *gesso_target_texture(gesso_target *target) {
    return target->texture;
}
