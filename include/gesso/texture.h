/* Textures, and targets to draw into. A texture's first row is at v = 0; a target's first row is
 * the bottom of what was drawn. */
#ifndef GESSO_TEXTURE_H
#define GESSO_TEXTURE_H

#include <gesso/context.h>
#include <gesso/image.h>
#include <gesso/view.h>

typedef struct gesso_texture gesso_texture;
typedef struct gesso_target gesso_target;

enum {
    GESSO_MOST_TARGET_COLORS = 4
};

/* A target of floats needs a driver that has them: see gesso_driver. */
typedef enum gesso_texel_format {
    GESSO_TEXEL_RGBA8,
    GESSO_TEXEL_R8,
    GESSO_TEXEL_RGBA32F,
    GESSO_TEXEL_R32UI,
    GESSO_TEXEL_RG32UI,
    GESSO_TEXEL_RGBA32UI,
    GESSO_TEXEL_RGBA16F, /* given and read as floats */
    GESSO_TEXEL_DEPTH    /* a float each, for a sampler2D or a sampler2DShadow */
} gesso_texel_format;

typedef struct gesso_texture_desc {
    int width, height;
    gesso_texel_format format; /* those of 32 bits a channel are never filtered */
    const void *pixels;        /* copied; rows have no padding; NULL leaves them undefined */
    gesso_sampling sampling;
    bool cube; /* six faces follow each other in `pixels`: +x, -x, +y, -y, +z, -z */
    int depth; /* above 0: a 3D texture of that many slices, which wraps along w as along u */
} gesso_texture_desc;

GESSO_API gesso_texture *gesso_texture_create(gesso_context *context,
                                              const gesso_texture_desc *desc, gesso_error *error);
GESSO_API void gesso_texture_destroy(gesso_texture *texture);

/* Replaces some of the first level of a flat, uncompressed texture, and renews its mipmaps. */
GESSO_API bool gesso_texture_update(gesso_texture *texture, gesso_rect rect, const void *pixels,
                                    gesso_error *error);

/* At 0, 0. */
GESSO_API gesso_rect gesso_texture_rect(const gesso_texture *texture);

/* An image, or else the path of one. The texture is upright, with its top row at v = 0, and has
 * straight alpha. Compressed data goes to a GPU as it is where that can read it and it
 * is already so; otherwise it is decoded. */
typedef struct gesso_texture_source {
    const gesso_image *image;
    const char *path;
    gesso_sampling sampling;
    bool premultiply; /* for filtering and blending with no fringes, as sprites want */
    bool as_stored;   /* ignore the image's flip and premultiplied flags */
} gesso_texture_source;

GESSO_API gesso_texture *gesso_texture_load(gesso_context *context,
                                            const gesso_texture_source *source, gesso_error *error);

/* The same as gesso_image_decode; the context is not used. */
GESSO_API bool gesso_context_decode_image(gesso_context *context, const gesso_image *image,
                                          size_t level, size_t face, uint8_t *rgba,
                                          gesso_error *error);

typedef struct gesso_target_desc {
    int width, height;
    gesso_texel_format format;
    bool depth;
    bool stencil;       /* brings depth with it */
    bool depth_texture; /* likewise; see gesso_target_depth_texture() */
    /* For a shader with several outputs: those at location 1 and on. A clear clears them all. */
    size_t extra_count;
    gesso_texel_format extra_formats[GESSO_MOST_TARGET_COLORS - 1];
} gesso_target_desc;

GESSO_API gesso_target *gesso_target_create(gesso_context *context, const gesso_target_desc *desc,
                                            gesso_error *error);
/* A target for a framebuffer of a hosted context, which stays the host's; 0 is the default one.
 * It has no texture. Wrap it anew when its size changes. */
GESSO_API gesso_target *gesso_target_wrap(gesso_context *context, uint32_t framebuffer, int width,
                                          int height, gesso_error *error);
GESSO_API void gesso_target_destroy(gesso_target *target);

/* What has been drawn, for use in a later call. The target owns it. */
GESSO_API gesso_texture *gesso_target_texture(gesso_target *target);
/* The same for the output at a location, and for the depths. NULL if the target has none. */
GESSO_API gesso_texture *gesso_target_texture_at(gesso_target *target, size_t location);
GESSO_API gesso_texture *gesso_target_depth_texture(gesso_target *target);

/* Waits for drawing to end, and reads four channels a pixel, bottom row first: bytes from an 8-bit
 * target, floats from one of floats, and uint32_t from the others. */
GESSO_API bool gesso_target_read(gesso_target *target, gesso_rect rect, void *pixels,
                                 gesso_error *error);
GESSO_API bool gesso_target_read_at(gesso_target *target, size_t location, gesso_rect rect,
                                    void *pixels, gesso_error *error);

#endif
