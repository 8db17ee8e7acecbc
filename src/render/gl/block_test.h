/* Occlusion culling in GL: finding the blocks of spheres that what is already drawn hides. */
#ifndef GESSO_RENDER_GL_BLOCK_TEST_H
#define GESSO_RENDER_GL_BLOCK_TEST_H

#include "render/gl/gl.h"

/* Start from zeros. */
typedef struct gesso_block_test {
    gesso_target *farthest, *answers;
    gesso_texture *blocks;
    uint32_t (*staging)[4];
    size_t capacity, answer_count;
} gesso_block_test;

/* Tests some of the opaque queue's blocks, at least one. `farthest` is then of this view, and
 * `answers` has a texel for each of the first `answer_count`, which is 0 if the block is hidden. */
bool gesso_block_test_run(gesso_block_test *test, const gesso_render *render, const uint32_t *order,
                          size_t count);
/* Takes those from the same list, and so leaves no answers. It waits for the driver. */
bool gesso_block_test_drop_hidden(gesso_block_test *test, uint32_t *order, size_t *count,
                                  gesso_error *error);
void gesso_block_test_release(gesso_block_test *test);

#endif
