/* Reading the surface buffer back: picking and depth files. */
#include "base/memory.h"
#include "capture/plan.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_shot *shot = user;
    shot->frame = frame;
    shot->error = error;
    shot->lens = shot->wide_lens = gesso_lens_of(view);
    return gesso_find_surfaces(shot);
}

/* Gives its depth and id, from what GL found if that is not NULL. */
static gesso_surface_texel texel_at(const gesso_shot *shot, const gesso_surface_texel *by_gl, int x,
                                    int y) {
    gesso_rect rect = shot->rect;
    if (x < rect.x || x >= rect.x + rect.width || y < rect.y || y >= rect.y + rect.height) {
        return (gesso_surface_texel){0};
    }
    if (by_gl) {
        return by_gl[(size_t)(y - rect.y) * (size_t)rect.width + (size_t)(x - rect.x)];
    }
    const gesso_planes *planes = &shot->scene->splatter.surfaces;
    gesso_surface_texel texel = {.id = *gesso_planes_at(planes, GESSO_SURFACE_WORDS - 1, x, y)};
    memcpy(&texel.depth, gesso_planes_at(planes, 0, x, y), sizeof texel.depth);
    return texel;
}

static gesso_hit hit_of(const gesso_scene *scene, gesso_surface_texel texel) {
    size_t low = 0;
    size_t high = scene->object_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(scene->objects[middle]->first_id <= texel.id ? &low : &high) = middle;
    }
    gesso_object *object = scene->objects[low];
    uint32_t within = texel.id - object->first_id;
    uint32_t each = (uint32_t)object->index_limit;
    return (gesso_hit){object, texel.depth, within / each, within % each};
}

bool gesso_scene_find_hits(gesso_scene *scene, const gesso_view *view, gesso_hit *hits,
                           gesso_error *error) {
    if (scene->hold.is_held) {
        return gesso_fail(error, "hits cannot be found while the scene waits to be drawn");
    }
    gesso_shot found = {.scene = scene, .finds_hits = true};
    gesso_draw_list *list = gesso_list_of(scene->context, (gesso_producer){prepare, &found}, error);
    gesso_surface_texel *texels = NULL;
    bool ok = list && gesso_draw_list_run(list, view, NULL, error) &&
              (found.is_splatted ||
               ((texels = gesso_allocate((size_t)found.rect.width * (size_t)found.rect.height,
                                         sizeof *texels, error)) &&
                gesso_target_read(scene->surfaces, found.rect, texels, error)));
    gesso_rect tile = gesso_lens_of(view).tile;
    for (int y = 0; ok && y < tile.height; y++) {
        for (int x = 0; x < tile.width; x++) {
            gesso_surface_texel texel = texel_at(&found, texels, x, y);
            *hits++ = texel.depth > 0 ? hit_of(scene, texel) : (gesso_hit){.depth = INFINITY};
        }
    }
    free(texels);
    gesso_draw_list_destroy(list);
    return ok;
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
