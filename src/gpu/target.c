#include "base/memory.h"
#include "gpu/objects.h"

#include <stdlib.h>

static bool has_depth(const gesso_target_desc *desc) {
    return desc->depth || desc->stencil || desc->depth_texture;
}

gesso_target *gesso_target_plan(gesso_context *context, const gesso_target_desc *desc,
                                gesso_error *error) {
    if (desc->extra_count >= GESSO_MOST_TARGET_COLORS) {
        gesso_fail(error, "a target has at most %d extra outputs", GESSO_MOST_TARGET_COLORS - 1);
        return NULL;
    }
    gesso_target *target = gesso_allocate(1, sizeof *target, error);
    if (target) {
        *target = (gesso_target){context, .desc = *desc,
                                 .depth_bits = has_depth(desc) ? GESSO_FINE_DEPTH_BITS : 0};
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
        gesso_target_destroy(target->staging);
        gesso_gl_target_delete(target);
    }
    free(target);
}

int gesso_target_depth_bits(const gesso_target *target) {
    return target ? target->depth_bits : 0;
}

bool gesso_target_is_bare(const gesso_target *target) {
    return target && !target->is_wrapped && target->desc.format == GESSO_TEXEL_RGBA8 &&
           target->depth_bits == 0 && target->desc.extra_count == 0;
}

gesso_rect gesso_target_rect(const gesso_target *target) {
    return target ? (gesso_rect){0, 0, target->desc.width, target->desc.height} : (gesso_rect){0};
}

bool gesso_target_renew(gesso_target **target, gesso_context *context,
                        const gesso_target_desc *desc, gesso_error *error) {
    const gesso_target *old = *target;
    if (old && old->desc.width == desc->width && old->desc.height == desc->height &&
        old->desc.format == desc->format && old->desc.stencil == desc->stencil &&
        (old->depth_bits > 0) == has_depth(desc)) {
        return true;
    }
    gesso_target_destroy(*target);
    *target = gesso_target_create(context, desc, error);
    return *target != NULL;
}

gesso_texture *gesso_target_texture(gesso_target *target) {
    return target->texture;
}

gesso_texture *gesso_target_texture_at(gesso_target *target, size_t location) {
    if (location > target->desc.extra_count) {
        return NULL;
    }
    return location == 0 ? target->texture : target->extra_textures[location - 1];
}

gesso_texture *gesso_target_depth_texture(gesso_target *target) {
    return target->depth_texture;
}

bool gesso_target_read(gesso_target *target, gesso_rect rect, void *pixels, gesso_error *error) {
    return gesso_target_read_at(target, 0, rect, pixels, error);
}
