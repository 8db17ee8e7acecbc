/* A texture in memory, as RGBA8, for the kernel to read. */
#ifndef GESSO_SPLAT_TEXELS_H
#define GESSO_SPLAT_TEXELS_H

#include <gesso/image.h>

enum {
    GESSO_LARGEST_TEXELS_SIDE = 1 << 14
};

typedef struct gesso_texels {
    int width, height;
    int level_count;
    int32_t starts[GESSO_MOST_IMAGE_LEVELS]; /* of each level's first row, among the words */
    gesso_sampling sampling;
    uint32_t words[];
} gesso_texels;

/* Copies the levels of the image's first face. If mipmaps are wanted and it has only one, it makes
 * the others. Released with free(). */
gesso_texels *gesso_texels_create(const gesso_image *image, size_t level_count,
                                  gesso_sampling sampling, gesso_error *error);

static inline int gesso_level_side(int first_side, int level) {
    return first_side >> level ? first_side >> level : 1;
}

#endif
