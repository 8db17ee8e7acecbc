/* Filling the surface buffer for a view. */
#include "base/memory.h"
#include "scene/scene.h"

/* Odd, so that 256 copies in a row all differ in group. */
enum {
    GROUP_STEP = 37
};

static gesso_placement place_copy(const gesso_object *object, uint32_t index,
                                  const gesso_lens *lens) {
    const gesso_copy *copy = &object->copies[index];
    gesso_placement placement = {.scales = copy->scales,
                                 .first_id = object->first_id +
                                             index * (uint32_t)object->spheres.index_limit,
                                 .color_mask = object->colors_by_copy ? 0xff000000 : 0xffffffff,
                                 .color_add = copy->color + (index * GROUP_STEP << 24),
                                 .set = &object->spheres};
    float model_view[16];
    gesso_lens_place(lens, object->origin, copy->transform, object->spheres.center, model_view);
    for (int column = 0; column < 4; column++) {
        placement.rows[0][column] = model_view[4 * column];
        placement.rows[1][column] = model_view[4 * column + 1];
        placement.rows[2][column] = -model_view[4 * column + 2];
    }
    return placement;
}

static bool find_visits(gesso_scene *scene, const gesso_lens *lens, gesso_error *error) {
    gesso_visits *visits = &scene->visits;
    visits->placement_count = 0;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const gesso_object *object = scene->objects[i];
        if (!gesso_reserve(&visits->placements, &visits->placement_capacity,
                           visits->placement_count + object->copy_count, sizeof *visits->placements,
                           error)) {
            return false;
        }
        for (uint32_t copy = 0; copy < object->copy_count; copy++) {
            visits->placements[visits->placement_count] = place_copy(object, copy, lens);
            visits->placements[visits->placement_count++].object = i;
        }
    }
    return gesso_visits_find(visits, lens, error);
}

/* The buffer only grows, since the views of one picture differ in size. */
static bool make_room(gesso_scene *scene, gesso_rect tile, gesso_error *error) {
    gesso_rect held = gesso_target_rect(scene->surfaces);
    gesso_target_desc desc = {GESSO_MAX(held.width, tile.width),
                              GESSO_MAX(held.height, tile.height), GESSO_TEXEL_RGBA32UI,
                              .depth = scene->desc.spheres == GESSO_SPHERES_GL};
    return gesso_target_renew(&scene->surfaces, scene->context, &desc, error);
}

/* Never empty, and starting at even pixels, as occlusion needs. */
static gesso_rect widen(gesso_rect rect) {
    return gesso_rect_union(rect, (gesso_rect){rect.x & ~1, rect.y & ~1, 1, 1});
}

bool gesso_scene_find_surfaces(gesso_scene *scene, const gesso_lens *lens, gesso_frame *frame,
                               gesso_rect *rect, gesso_error *error) {
    if (!make_room(scene, lens->tile, error) || !find_visits(scene, lens, error)) {
        return false;
    }
    *rect = widen(scene->visits.rect);
    if (scene->desc.spheres == GESSO_SPHERES_CPU) {
        return gesso_splat(&scene->splatter, lens, &scene->visits, *rect, error) &&
               gesso_texture_update(gesso_target_texture(scene->surfaces), *rect,
                                    scene->splatter.texels, error);
    }
    gesso_draw_call clear = {
        .target = scene->surfaces, .clear = {.color = true, .depth = true}, .state.scissor = *rect};
    return gesso_frame_add(frame, &clear, error) && gesso_impostors_draw(scene, lens, frame, error);
}
