/* Reading images and textures: PNG, JPEG, WebP, TGA, PVR and KTX 1, also compressed or in CCZ.
 *
 * Nothing here needs a GL context, and any function may run on several threads at once. */
#ifndef GESSO_IMAGE_H
#define GESSO_IMAGE_H

#include <gesso/base.h>

enum {
    GESSO_MOST_IMAGE_LEVELS = 16,
    GESSO_IMAGE_CUBE_FACES = 6
};

typedef enum gesso_wrap {
    GESSO_WRAP_CLAMP,
    GESSO_WRAP_REPEAT,
    GESSO_WRAP_MIRROR
} gesso_wrap;

/* How a texture is filtered and repeated. */
typedef struct gesso_sampling {
    bool magnify_nearest, minify_nearest; /* default: linear */
    bool mipmaps;       /* a file's own levels, or else made from the first where GL can */
    gesso_wrap wrap[2]; /* along u and v */
    /* Colours are decoded to linear light before they are filtered, and shaders read them so. It is
     * for flat RGBA8 textures that are made with their pixels, and others ignore it. */
    bool is_srgb;
} gesso_sampling;

typedef enum gesso_image_pixel_format {
    /* Packed rows. Every uncompressed format is widened to this. */
    GESSO_IMAGE_RGBA8,
    /* `has_alpha` tells the RGBA variants of these two from the RGB ones. */
    GESSO_IMAGE_PVRTC1_2BPP,
    GESSO_IMAGE_PVRTC1_4BPP,
    /* ETC1 too, which is a subset. */
    GESSO_IMAGE_ETC2_RGB,
    GESSO_IMAGE_ETC2_RGB_A1,
    GESSO_IMAGE_ETC2_RGBA,
    GESSO_IMAGE_EAC_R11,
    GESSO_IMAGE_EAC_R11_SIGNED,
    GESSO_IMAGE_EAC_RG11,
    GESSO_IMAGE_EAC_RG11_SIGNED,
    /* Only from a load with `header_only`. */
    GESSO_IMAGE_UNSUPPORTED
} gesso_image_pixel_format;

/* One face of one mip level, with rows as the file stores them. */
typedef struct gesso_image_level {
    size_t width, height;
    uint8_t *data;
    size_t size_bytes;
} gesso_image_level;

typedef struct gesso_image {
    /* What the content is: "png", "jpeg", "webp", "tga", "pvr" or "ktx". */
    const char *format;
    /* How the file stores its pixels, for people to read: "RGB565", "PVRTC2 4bpp". */
    char codec[48];
    size_t width, height;
    /* Level 0 is counted. The chain may stop before 1 by 1. */
    size_t mip_levels;
    /* 1, or 6 for a cube map, in the order +X, -X, +Y, -Y, +Z, -Z. */
    size_t faces;
    gesso_image_pixel_format pixel_format;
    /* The first column stored is the right-hand one; the first row stored is the bottom one. */
    bool flip_x, flip_y;
    bool premultiplied;
    /* The file can hold transparency. Without it, RGBA8 data has alpha 255. */
    bool has_alpha;
    /* By level, then face. */
    gesso_image_level levels[GESSO_MOST_IMAGE_LEVELS][GESSO_IMAGE_CUBE_FACES];
} gesso_image;

typedef struct gesso_image_desc {
    /* The file to read or, with `bytes`, the name that errors give. */
    const char *path;
    /* Optional: a name that gesso_image_format() knows. The content still picks the reader. */
    const char *format;
    /* A whole file in memory, which is not kept. */
    const void *bytes;
    size_t size_bytes;
    /* Decode nothing and leave `levels` empty. This succeeds for an unsupported codec too. */
    bool header_only;
    /* For data such as normals. Otherwise a PNG or JPEG with a colour profile or a gamma of its own
     * is converted to sRGB. */
    bool keep_values;
} gesso_image_desc;

/* The image format that `format` names or, if that is NULL, that `path` has the suffix of: "png",
 * "jpeg", "tga", "pvr" or "ktx". NULL if there is none. */
GESSO_API const char *gesso_image_format(const char *path, const char *format);

/* The image owns the data of its levels, which the caller may change in place. A JPEG's EXIF
 * orientation is already applied. */
GESSO_API gesso_image *gesso_image_load(const gesso_image_desc *desc, gesso_error *error);
GESSO_API void gesso_image_destroy(gesso_image *image);

/* Fills `rgba`, which holds 4 bytes for each pixel of that level. */
GESSO_API bool gesso_image_decode(const gesso_image *image, size_t level, size_t face,
                                  uint8_t *rgba, gesso_error *error);

/* Applies the image's flip and premultiplied flags, in place, to the RGBA8 pixels of one face of
 * that level. They are then top row first, with straight alpha. The flags do not change. */
GESSO_API void gesso_image_make_upright(const gesso_image *image, size_t level, uint8_t *rgba);

#endif
