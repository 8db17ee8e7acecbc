/* Finding, in GL, the blocks of spheres that what is already drawn hides. */
#ifndef GESSO_SCENE_BLOCK_TEST_H
#define GESSO_SCENE_BLOCK_TEST_H

#include "scene/scene.h"

/* Start from zeros. */
typedef struct gesso_block_test {
    gesso_program *reduce, *test;
    gesso_target *farthest, *answers;
    gesso_texture *blocks;
    uint32_t (*staging)[4];
    size_t capacity;
} gesso_block_test;

/* Drops the hidden visits from `order`, and lowers `*count`. It waits for the driver. Unless there
 * were no visits, `farthest` is then of this view. */
bool gesso_block_test_run(gesso_block_test *test, const gesso_shot *shot, uint32_t *order,
                          size_t *count);
void gesso_block_test_release(gesso_block_test *test);

#endif
