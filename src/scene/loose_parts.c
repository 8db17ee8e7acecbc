/* A model's points as spheres, and its lines as sticks. */
#include "base/sort.h"
#include "base/srgb.h"
#include "scene/actor.h"
#include "spatial/order.h"

#include <cglm/cglm.h>
#include <gesso/color.h>
#include <stdlib.h>
#include <string.h>

/* Spheres of this share of the spacing of points close the gaps between them. */
static const float POINT_RADIUS = 0.9F;
/* As a share of the model's size. A line is then about five pixels wide at the usual size, and
 * still a whole one in a thumbnail. */
static const float LINE_RADIUS = 1.0F / 500;

/* The median distance between points that follow each other in spatial order. */
static bool find_spacing(const gesso_mesh_data *data, float *spacing, gesso_error *error) {
    enum {
        SAMPLES = 1024
    };
    float(*points)[4] = gesso_allocate_aligned(data->vertex_count, sizeof *points, error);
    uint32_t *order = gesso_allocate(data->vertex_count, sizeof *order, error);
    bool ok = points && order &&
              gesso_spatial_order(
                  &(gesso_spheres_desc){data->vertex_count, .centers = data->positions[0]},
                  &(gesso_sphere_list){points, .indices = order}, error);
    float gaps[SAMPLES] = {1};
    size_t count = 0;
    for (size_t i = 1; ok && i < data->vertex_count; i += data->vertex_count / SAMPLES + 1) {
        float gap = glm_vec3_distance(points[i - 1], points[i]);
        if (gap > 0) {
            gaps[count++] = gap;
        }
    }
    free(points);
    free(order);
    /* A handful of points are markers, not a surface. */
    *spacing = gesso_median(gaps, count) * (data->vertex_count < SAMPLES / 4 ? 0.25F : 1);
    return ok;
}

bool gesso_choose_loose_radius(const gesso_mesh_data *data, float size, float *radius,
                               gesso_error *error) {
    if (data->line_count > 0) {
        *radius = LINE_RADIUS * size;
        return true;
    }
    bool ok = find_spacing(data, radius, error);
    *radius *= POINT_RADIUS;
    return ok;
}

static void fill_colors(const gesso_asset *asset, const gesso_part *part,
                        const gesso_mesh_data *data, uint32_t *colors) {
    const float *base = part->material.color;
    bool has_own = data->colors && !asset->drops_colors;
    bool multiplies = part->material.in_linear_light && gesso_color_pack(base) != 0xffffff;
    uint8_t products[3][UINT8_MAX + 1];
    for (size_t i = 0; has_own && i < sizeof products; i++) {
        size_t value = i / 3;
        float light = multiplies ? gesso_srgb_decode((float)value / UINT8_MAX) *
                                       gesso_srgb_decode(base[i % 3])
                                 : 0;
        products[i % 3][i / 3] =
            (uint8_t)(multiplies ? (size_t)lrintf(UINT8_MAX * gesso_srgb_encode(light)) : i / 3);
    }
    for (size_t i = 0; i < data->vertex_count; i++) {
        const uint8_t *own = has_own ? data->colors[i] : NULL;
        colors[i] = own ? (uint32_t)(products[0][own[0]] << 16 | products[1][own[1]] << 8 |
                                     products[2][own[2]])
                        : gesso_color_pack(base);
    }
}

gesso_object *gesso_add_loose_part(gesso_scene *scene, const gesso_asset *asset,
                                   const gesso_part *part, const gesso_mesh_data *data,
                                   gesso_error *error) {
    uint32_t *colors = NULL;
    if (part->is_colored || data->line_count > 0) {
        if (!(colors = gesso_allocate(data->vertex_count, sizeof *colors, error))) {
            return NULL;
        }
        fill_colors(asset, part, data, colors);
    }
    gesso_sticks_desc sticks = {
        data->line_count, (const uint32_t *)data->lines, data->vertex_count, data->positions[0],
        colors,           .radius = part->radius,        .look = asset->look};
    gesso_spheres_desc spheres = {data->vertex_count, data->positions[0], .radius = part->radius,
                                  .colors = colors, .look = asset->look};
    gesso_object *object = data->line_count > 0 ? gesso_scene_add_sticks(scene, &sticks, error)
                                                : gesso_scene_add_spheres(scene, &spheres, error);
    free(colors);
    return object;
}

/* Clears `*ok` for want of memory. */
static void *duplicate(const void *items, size_t count, size_t item_size, bool *ok,
                       gesso_error *error) {
    void *copy = items ? gesso_allocate_aligned(count, item_size, error) : NULL;
    *ok &= copy || !items;
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

gesso_object *gesso_copy_loose_part(const gesso_object *source, gesso_look *look,
                                    gesso_error *error) {
    gesso_object *object = gesso_object_start(source->scene, &(gesso_copies){0}, look, error);
    if (!object) {
        return NULL;
    }
    object->kind = source->kind;
    object->stick_radius = source->stick_radius;
    object->index_limit = source->index_limit;
    gesso_sphere_set *set = &object->spheres;
    *set = source->spheres;
    size_t blocks = set->block_count;
    bool ok = true;
    set->spheres =
        duplicate(set->spheres, blocks * GESSO_PACK_SIZE, sizeof(gesso_pack), &ok, error);
    set->clusters = duplicate(set->clusters, blocks, sizeof(gesso_pack), &ok, error);
    set->blocks = duplicate(set->blocks, gesso_divide_up(blocks, GESSO_PACK_SIZE),
                            sizeof(gesso_pack), &ok, error);
    set->colors = duplicate(set->colors, blocks * GESSO_BLOCK_SIZE, sizeof(uint32_t), &ok, error);
    set->indices = duplicate(set->indices, blocks * GESSO_BLOCK_SIZE, sizeof(uint32_t), &ok, error);
    object->sticks = duplicate(source->sticks, set->count, sizeof(gesso_stick), &ok, error);
    return gesso_object_finish(object, ok);
}
