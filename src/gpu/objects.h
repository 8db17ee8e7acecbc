/* The insides of textures and targets, and what this folder's plain code asks of gl/. Only this
 * folder includes it. No GL types. */
#ifndef GESSO_GPU_OBJECTS_H
#define GESSO_GPU_OBJECTS_H

#include "gpu/internal.h"

struct gesso_texture {
    gesso_context *context;
    unsigned id; /* GL's name for it; 0 while it is only in memory */
    bool is_cube;
    int width, height;
    gesso_texel_format format;
    gesso_sampling sampling;
    gesso_texels *texels; /* its copy in memory; may be NULL */
    bool is_plain;        /* see gesso_texture_is_plain() */
    int depth;            /* 0 unless it is 3D */
};

struct gesso_target {
    gesso_context *context;
    unsigned framebuffer, depth_buffer;
    gesso_target_desc desc;
    int depth_bits;
    bool is_wrapped;        /* the framebuffer is someone else's */
    gesso_texture *texture; /* NULL if it is wrapped, or is only planned */
    gesso_texture *extra_textures[GESSO_MOST_TARGET_COLORS - 1], *depth_texture;
    gesso_target *staging; /* of one that is wrapped: see gesso_target_write() */
    bool is_bgra;
};

static inline bool gesso_texel_is_integer(gesso_texel_format format) {
    return format >= GESSO_TEXEL_R32UI && format <= GESSO_TEXEL_RGBA32UI;
}

static inline bool gesso_texel_is_float(gesso_texel_format format) {
    return format == GESSO_TEXEL_RGBA32F || format == GESSO_TEXEL_RGBA16F;
}

static inline gesso_texel_format gesso_target_format(const gesso_target *target, size_t location) {
    return location == 0 ? target->desc.format : target->desc.extra_formats[location - 1];
}

/* From the first `levels` of an image that is RGBA8 or else in a form that the driver reads. */
gesso_texture *gesso_texture_of_levels(gesso_context *context, const gesso_image *image,
                                       size_t levels, gesso_sampling sampling, gesso_error *error);

/* These two make the GL object of a texture that has none. `pixels` may be NULL. */
bool gesso_gl_texture_from_pixels(gesso_texture *texture, const void *pixels, gesso_error *error);
bool gesso_gl_texture_from_image(gesso_texture *texture, const gesso_image *image, size_t levels,
                                 gesso_error *error);

/* These three are for a texture that has one. */
bool gesso_gl_texture_update(gesso_texture *texture, gesso_rect rect, const void *pixels,
                             int stride, gesso_error *error);
bool gesso_gl_texture_set_sampling(gesso_texture *texture, gesso_error *error);
bool gesso_gl_texture_read(gesso_texture *texture, void *rgba, gesso_error *error);

/* These two delete any GL objects, and keep the rest. */
void gesso_gl_texture_delete(gesso_texture *texture);
void gesso_gl_target_delete(gesso_target *target);

bool gesso_gl_reads_compressed(gesso_context *context, const gesso_image *image);

/* Between these two, a host's GL state is borrowed once, and not for each use of GL. They do
 * nothing to a context that is not hosted. */
void gesso_gl_borrow_host(gesso_context *context);
void gesso_gl_return_host(gesso_context *context);

#endif
