#include "render/gl/block_test.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Both are also in the shaders. */
enum {
    CELL_PIXELS = 4,
    ROW_BLOCKS = 2048
};

static bool equip(gesso_block_test *test, const gesso_render *render, int rows) {
    gesso_context *context = render->scene->context;
    gesso_error *error = render->error;
    gesso_rect size = gesso_target_rect(render->renderer->gbuffer.surfaces.target);
    gesso_target_desc cells = {size.width / CELL_PIXELS + 1, size.height / CELL_PIXELS + 1,
                               .format = GESSO_TEXEL_RGBA32UI};
    if (!test->blocks || gesso_texture_rect(test->blocks).height < rows) {
        gesso_texture_destroy(test->blocks);
        test->blocks = gesso_texture_create(
            context, &(gesso_texture_desc){ROW_BLOCKS, rows, .format = GESSO_TEXEL_RGBA32UI},
            error);
    }
    return test->blocks && gesso_target_renew(&test->farthest, context, &cells, error) &&
           gesso_target_renew(&test->answers, context,
                              &(gesso_target_desc){ROW_BLOCKS,
                                                   gesso_texture_rect(test->blocks).height,
                                                   .format = GESSO_TEXEL_RGBA32UI},
                              error) &&
           gesso_reserve(&test->staging, &test->capacity, (size_t)rows * ROW_BLOCKS,
                         sizeof *test->staging, error);
}

static bool ask(const gesso_block_test *test, const gesso_render *render, gesso_rect used) {
    gesso_rect rect = render->wide_rect;
    gesso_rect cells = {rect.x / CELL_PIXELS, rect.y / CELL_PIXELS, rect.width / CELL_PIXELS + 2,
                        rect.height / CELL_PIXELS + 2};
    gesso_program *reduce =
        gesso_gl_program(render->scene, NULL, "passes/farthest.glsl", 0, render->error);
    gesso_program *compare =
        reduce ? gesso_gl_program(render->scene, NULL, "passes/block_test.glsl", 0, render->error)
               : NULL;
    if (!compare) {
        return false;
    }
    gesso_pass passes[2];
    gesso_pass_start(
        &passes[0],
        (gesso_draw_call){.target = test->farthest, .program = reduce, .state.scissor = cells},
        &render->lens);
    gesso_pass_set_target(&passes[0], "surfaces", "surface_texel",
                          render->renderer->gbuffer.surfaces.target);
    gesso_pass_set(&passes[0],
                   (gesso_uniform){"valid", GESSO_VEC4,
                                   .value.floats = {(float)rect.x + 0.5F, (float)rect.y + 0.5F,
                                                    (float)(rect.x + rect.width) - 0.5F,
                                                    (float)(rect.y + rect.height) - 0.5F}});
    gesso_pass_start(
        &passes[1],
        (gesso_draw_call){.target = test->answers, .program = compare, .state.scissor = used},
        &render->lens);
    gesso_pass_set_texture(&passes[1], "blocks", test->blocks);
    gesso_pass_set_texture(&passes[1], "farthest", gesso_target_texture(test->farthest));
    return gesso_texture_update(test->blocks, used, test->staging, render->error) &&
           gesso_gl_draw(render, &passes[0].call) && gesso_gl_draw(render, &passes[1].call);
}

static gesso_rect answered_rect(const gesso_block_test *test) {
    return (gesso_rect){0, 0, ROW_BLOCKS, (int)gesso_divide_up(test->answer_count, ROW_BLOCKS)};
}

bool gesso_block_test_run(gesso_block_test *test, const gesso_render *render, const uint32_t *order,
                          size_t count) {
    /* Those that the largest texture cannot hold are kept. */
    size_t most = ROW_BLOCKS * (size_t)gesso_context_driver(render->scene->context)->largest_size;
    test->answer_count = GESSO_MIN(count, most);
    gesso_rect used = answered_rect(test);
    if (!equip(test, render, used.height)) {
        return false;
    }
    memset(test->staging, 0, (size_t)used.height * ROW_BLOCKS * sizeof *test->staging);
    for (size_t i = 0; i < test->answer_count; i++) {
        const gesso_footprint *bound = &render->renderer->opaque.blocks[order[i]].bound;
        float front = GESSO_MAX(bound->depth - bound->radius, 0) * (1 - 1e-5F);
        test->staging[i][0] =
            (uint32_t)(bound->left / CELL_PIXELS) | (uint32_t)(bound->bottom / CELL_PIXELS) << 16;
        test->staging[i][1] =
            (uint32_t)(bound->right / CELL_PIXELS) | (uint32_t)(bound->top / CELL_PIXELS) << 16;
        memcpy(&test->staging[i][2], &front, sizeof front);
    }
    return ask(test, render, used);
}

bool gesso_block_test_drop_hidden(gesso_block_test *test, uint32_t *order, size_t *count,
                                  gesso_error *error) {
    if (!gesso_target_read(test->answers, answered_rect(test), test->staging, error)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        order[kept] = order[i];
        kept += i >= test->answer_count || test->staging[i][0] != 0;
    }
    test->answer_count = 0;
    *count = kept;
    return true;
}

void gesso_block_test_release(gesso_block_test *test) {
    gesso_target_destroy(test->farthest);
    gesso_target_destroy(test->answers);
    gesso_texture_destroy(test->blocks);
    free(test->staging);
}
