/* A texture in memory, as RGBA8, for the CPU to sample. */
#ifndef GESSO_GPU_TEXELS_H
#define GESSO_GPU_TEXELS_H

#include <gesso/image.h>
#include <gesso/view.h>

enum {
    GESSO_LARGEST_TEXELS_SIDE = 1 << 14
};

typedef struct gesso_texels {
    int width, height;
    int level_count;
    int32_t starts[GESSO_MOST_IMAGE_LEVELS]; /* of each level's first row, among the words */
    gesso_sampling sampling;
    uint32_t words[]; /* and a spare one, so that they can be read in pairs */
} gesso_texels;

/* Copies the levels of the image's first face. If mipmaps are wanted and it has only one, it makes
 * the others. Released with free(). */
gesso_texels *gesso_texels_create(const gesso_image *image, size_t level_count,
                                  gesso_sampling sampling, gesso_error *error);

/* Replaces a rectangle that lies inside the first level, from rows that start `stride` texels
 * apart, and makes the other levels anew. */
void gesso_texels_update(gesso_texels *texels, gesso_rect rect, const void *rgba, int stride);

static inline int gesso_level_side(int first_side, int level) {
    return first_side >> level ? first_side >> level : 1;
}

#endif
