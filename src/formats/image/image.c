/* The shape and storage of an image, and turning its levels into plain pixels. */
#include "formats/image/etc.h"
#include "formats/image/pvrtc.h"
#include "formats/image/reader.h"

#include <stdlib.h>

enum {
    /* JPEG's own limit, and the most that GESSO_MOST_IMAGE_LEVELS can halve down to 1. */
    LONGEST_SIDE = (1 << GESSO_MOST_IMAGE_LEVELS) - 1,
    /* 16384 squared: 1 GiB as RGBA8. */
    MOST_PIXELS = 1 << 28
};

static const struct {
    size_t width, height, bytes;
    /* Along each side. */
    size_t fewest;
} blocks[] = {
    [GESSO_IMAGE_RGBA8] = {1, 1, GESSO_RGBA_BYTES, 1},
    [GESSO_IMAGE_PVRTC1_2BPP] = {8, 4, 8, 2},
    [GESSO_IMAGE_PVRTC1_4BPP] = {4, 4, 8, 2},
    [GESSO_IMAGE_ETC2_RGB] = {4, 4, 8, 1},
    [GESSO_IMAGE_ETC2_RGB_A1] = {4, 4, 8, 1},
    [GESSO_IMAGE_ETC2_RGBA] = {4, 4, 16, 1},
    [GESSO_IMAGE_EAC_R11] = {4, 4, 8, 1},
    [GESSO_IMAGE_EAC_R11_SIGNED] = {4, 4, 8, 1},
    [GESSO_IMAGE_EAC_RG11] = {4, 4, 16, 1},
    [GESSO_IMAGE_EAC_RG11_SIGNED] = {4, 4, 16, 1},
};

bool gesso_image_check_shape(const gesso_image *image, gesso_error *error) {
    size_t width = image->width;
    size_t height = image->height;
    size_t longest = GESSO_MAX(width, height);
    if (width == 0 || height == 0 || longest > LONGEST_SIDE) {
        return gesso_fail(error, "the size is %zux%zu: each side must be from 1 to %d", width,
                          height, LONGEST_SIDE);
    }
    if (image->mip_levels > GESSO_MOST_IMAGE_LEVELS || longest >> (image->mip_levels - 1) == 0) {
        return gesso_fail(error, "%zu mip levels are too many for %zux%zu", image->mip_levels,
                          width, height);
    }
    if (image->faces != 1 && image->faces != GESSO_IMAGE_CUBE_FACES) {
        return gesso_fail(error, "a texture has 1 or 6 faces, not %zu", image->faces);
    }
    if (image->faces > 1 && width != height) {
        return gesso_fail(error, "a cube map's faces must be square, not %zux%zu", width, height);
    }
    if (gesso_image_is_pvrtc(image) && ((width & (width - 1)) || (height & (height - 1)))) {
        return gesso_fail(error, "PVRTC1 needs sides that are powers of two, not %zux%zu", width,
                          height);
    }
    return true;
}

size_t gesso_image_level_bytes(const gesso_image *image, size_t level) {
    gesso_image_pixel_format format = image->pixel_format;
    size_t across = gesso_divide_up(gesso_level_side(image->width, level), blocks[format].width);
    size_t down = gesso_divide_up(gesso_level_side(image->height, level), blocks[format].height);
    return GESSO_MAX(across, blocks[format].fewest) * GESSO_MAX(down, blocks[format].fewest) *
           blocks[format].bytes;
}

bool gesso_image_allocate(gesso_image *image, gesso_error *error) {
    if ((uint64_t)image->width * image->height * image->faces > MOST_PIXELS) {
        return gesso_fail(error, "%zux%zu%s is more than the limit of %d pixels", image->width,
                          image->height, image->faces > 1 ? " on six faces" : "", MOST_PIXELS);
    }
    size_t face_bytes = 0;
    for (size_t level = 0; level < image->mip_levels; level++) {
        face_bytes += gesso_image_level_bytes(image, level);
    }
    uint8_t *data = gesso_allocate_aligned(image->faces, face_bytes, error);
    if (!data) {
        return false;
    }
    for (size_t level = 0; level < image->mip_levels; level++) {
        for (size_t face = 0; face < image->faces; face++) {
            image->levels[level][face] =
                (gesso_image_level){.width = gesso_level_side(image->width, level),
                                    .height = gesso_level_side(image->height, level),
                                    .data = data,
                                    .size_bytes = gesso_image_level_bytes(image, level)};
            data += image->levels[level][face].size_bytes;
        }
    }
    return true;
}

void gesso_image_destroy(gesso_image *image) {
    if (image) {
        free(image->levels[0][0].data);
    }
    free(image);
}

bool gesso_image_decode(const gesso_image *image, size_t level, size_t face, uint8_t *rgba,
                        gesso_error *error) {
    if (level >= image->mip_levels || face >= image->faces || !image->levels[level][face].data) {
        return gesso_fail(error, "the image holds no level %zu of face %zu", level, face);
    }
    const gesso_image_level *stored = &image->levels[level][face];
    if (image->pixel_format == GESSO_IMAGE_RGBA8) {
        memmove(rgba, stored->data, stored->size_bytes);
        return true;
    }
    if (!gesso_image_is_pvrtc(image)) {
        gesso_etc_decode(stored, image->pixel_format, rgba);
        return true;
    }
    return gesso_pvrtc_decode(stored, blocks[image->pixel_format].width, image->has_alpha, rgba,
                              error);
}

static void swap_pixels(uint8_t *restrict a, uint8_t *restrict b) {
    uint32_t kept;
    memcpy(&kept, a, sizeof kept);
    memcpy(a, b, sizeof kept);
    memcpy(b, &kept, sizeof kept);
}

/* Colour under alpha 0 cannot be recovered, and is left as it is. */
static void divide_by_alpha(uint8_t *rgba, size_t size_bytes) {
    for (uint8_t *pixel = rgba; pixel < rgba + size_bytes; pixel += GESSO_RGBA_BYTES) {
        unsigned alpha = pixel[3];
        for (size_t channel = 0; channel < 3 && alpha > 0 && alpha < 255; channel++) {
            unsigned straight = (pixel[channel] * 255U + alpha / 2) / alpha;
            pixel[channel] = (uint8_t)GESSO_MIN(straight, 255);
        }
    }
}

void gesso_image_make_upright(const gesso_image *image, size_t level, uint8_t *rgba) {
    size_t row_bytes = gesso_level_side(image->width, level) * GESSO_RGBA_BYTES;
    size_t height = gesso_level_side(image->height, level);
    for (size_t y = 0; image->flip_y && y < height / 2; y++) {
        for (size_t at = 0; at < row_bytes; at += GESSO_RGBA_BYTES) {
            swap_pixels(rgba + y * row_bytes + at, rgba + (height - 1 - y) * row_bytes + at);
        }
    }
    for (size_t y = 0; image->flip_x && y < height; y++) {
        uint8_t *left = rgba + y * row_bytes;
        uint8_t *right = left + row_bytes - GESSO_RGBA_BYTES;
        for (; left < right; left += GESSO_RGBA_BYTES, right -= GESSO_RGBA_BYTES) {
            swap_pixels(left, right);
        }
    }
    if (image->premultiplied) {
        divide_by_alpha(rgba, height * row_bytes);
    }
}
