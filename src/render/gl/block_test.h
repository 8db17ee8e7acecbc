/* Occlusion culling in GL: finding the blocks of spheres that what is already drawn hides. */
#ifndef GESSO_RENDER_GL_BLOCK_TEST_H
#define GESSO_RENDER_GL_BLOCK_TEST_H

#include "render/gl/gl.h"

/* Start from zeros. */
typedef struct gesso_block_test {
    gesso_target *farthest, *answers;
    gesso_texture *blocks;
    uint32_t (*staging)[4];
    size_t capacity;
} gesso_block_test;

/* Drops the hidden blocks from `order`, which lists some of the opaque queue's, and lowers
 * `*count`. It waits for the driver. Unless there were no blocks, `farthest` is then of this view.
 */
bool gesso_block_test_run(gesso_block_test *test, const gesso_render *render, uint32_t *order,
                          size_t *count);
void gesso_block_test_release(gesso_block_test *test);

#endif
