/* Reading the G-buffer back: picking and depth files. */
#include "base/memory.h"
#include "capture/plan.h"
#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static gesso_hit hit_of(const gesso_renderer *renderer, uint32_t depth_bits, uint32_t id) {
    size_t low = 0;
    size_t high = renderer->drawable_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(renderer->drawables[middle].first_id <= id ? &low : &high) = middle;
    }
    const gesso_drawable *drawable = &renderer->drawables[low];
    uint32_t within = id - drawable->first_id;
    gesso_hit hit = {drawable->object, .copy = within / drawable->ids_in_copy,
                     .index = within % drawable->ids_in_copy};
    memcpy(&hit.depth, &depth_bits, sizeof hit.depth);
    return hit;
}

/* The words of the pixels of the render's rectangle lie `stride` apart. */
static void list_hits(const gesso_render *render, const uint32_t *depths, const uint32_t *ids,
                      size_t stride, gesso_hit *hits) {
    size_t width = (size_t)render->lens.tile.width;
    for (size_t i = 0; i < width * (size_t)render->lens.tile.height; i++) {
        hits[i] = (gesso_hit){.depth = INFINITY};
    }
    gesso_rect rect = render->rect;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++, depths += stride, ids += stride) {
            if (*depths != 0) {
                hits[(size_t)y * width + (size_t)x] = hit_of(render->renderer, *depths, *ids);
            }
        }
    }
}

bool gesso_scene_find_hits(gesso_scene *scene, const gesso_view *view, gesso_hit *hits,
                           gesso_error *error) {
    if (!gesso_view_check(view, error) || !gesso_choose_back_ends(scene, error) ||
        !gesso_rasterize_view(scene, view, true, error)) {
        return false;
    }
    const gesso_render *render = &scene->renderer->render;
    gesso_screen_buffer *surfaces = &scene->renderer->gbuffer.surfaces;
    gesso_rect rect = render->rect;
    if (surfaces->is_in_memory) {
        list_hits(render, gesso_planes_at(&surfaces->planes, GESSO_DEPTH_WORD, rect.x, rect.y),
                  gesso_planes_at(&surfaces->planes, GESSO_ID_WORD, rect.x, rect.y), 1, hits);
        return true;
    }
    if (!gesso_planes_allocate(&surfaces->planes, error) ||
        !gesso_target_read(surfaces->target, rect, surfaces->planes.words, error)) {
        return false;
    }
    const uint32_t *texels = surfaces->planes.words;
    list_hits(render, texels + GESSO_DEPTH_WORD, texels + GESSO_ID_WORD, GESSO_SURFACE_WORDS, hits);
    return true;
}

static bool find_band(gesso_scene *scene, const gesso_camera *camera, const gesso_plan *plan,
                      int top, gesso_hit *hits, float *band, gesso_error *error) {
    for (int left = 0; left < plan->width; left += plan->tile_width) {
        gesso_view view = gesso_plan_part(plan, camera, gesso_plan_tile(plan, left, top), 0);
        if (!gesso_scene_find_hits(scene, &view, hits, error)) {
            return false;
        }
        for (int y = 0; y < view.tile.height; y++) {
            for (int x = 0; x < view.tile.width; x++) {
                band[(view.tile.height - 1 - y) * plan->width + left + x] =
                    hits[y * view.tile.width + x].depth;
            }
        }
    }
    return true;
}

bool gesso_scene_write_depth(gesso_scene *scene, const gesso_camera *camera, int width, int height,
                             gesso_image_writer *writer, gesso_error *error) {
    gesso_plan plan;
    if (!gesso_plan_make(&plan, &(gesso_capture_desc){width, height, .samples = 1}, error)) {
        return false;
    }
    size_t rows = (size_t)plan.tile_height;
    gesso_hit *hits = gesso_allocate(rows * (size_t)plan.tile_width, sizeof *hits, error);
    float *band = gesso_allocate(rows * (size_t)plan.width, sizeof *band, error);
    bool ok = hits && band;
    for (int top = 0; ok && top < plan.height; top += plan.tile_height) {
        ok = find_band(scene, camera, &plan, top, hits, band, error) &&
             gesso_image_writer_write(writer, band, (size_t)gesso_plan_tile(&plan, 0, top).height,
                                      0, error);
    }
    free(hits);
    free(band);
    return ok;
}
