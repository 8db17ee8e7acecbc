/* Filling the surface buffer for a view. */
#include "base/memory.h"
#include "glsl/compose.h"
#include "scene/scene.h"

#include <gesso/color.h>
#include <math.h>
#include <string.h>

enum {
    GROUP_STEP = 37 /* odd, so that 256 copies in a row all differ in group */
};

gesso_placement gesso_place_copy(const gesso_object *object, size_t copy, const gesso_lens *lens) {
    const gesso_copy *placed = &object->copies[copy];
    const gesso_leaves *leaves = &object->leaves;
    bool is_plain_mesh = object->mesh && !object->mesh->data.colors && !object->colors_by_copy;
    uint32_t group = (uint32_t)copy * GROUP_STEP +
                     (object->mesh && !object->mesh->groups ? object->first_id : 0);
    gesso_placement placement = {
        .scales = placed->scales,
        .first_id = object->first_id + (uint32_t)(copy * object->index_limit),
        .color_add = (is_plain_mesh ? gesso_color_pack(object->material.color) : placed->color) +
                     (group << 24),
        .leaves = leaves};
    float model_view[16];
    gesso_lens_place(lens, object->origin, placed->transform,
                     leaves->set ? leaves->set->center : (const double[3]){0}, model_view);
    for (int column = 0; column < 4; column++) {
        placement.rows[0][column] = model_view[4 * column];
        placement.rows[1][column] = model_view[4 * column + 1];
        placement.rows[2][column] = -model_view[4 * column + 2];
    }
    return placement;
}

static gesso_view_cut cut_in_view(const gesso_cut *cut, const gesso_lens *lens) {
    gesso_view_cut seen = {.count = (int)cut->count, .either = cut->either};
    for (size_t i = 0; i < cut->count; i++) {
        const gesso_plane *plane = &cut->planes[i];
        for (int axis = 0; axis < 3; axis++) {
            seen.planes[i][axis] =
                (float)gesso_dot(plane->normal, lens->axes[axis]) * (axis == 2 ? -1.0F : 1.0F);
        }
        seen.planes[i][3] =
            (float)(gesso_dot(plane->normal, lens->eye) - gesso_dot(plane->normal, plane->point));
    }
    return seen;
}

static bool find_visits(gesso_shot *shot) {
    gesso_scene *scene = shot->scene;
    gesso_visits *visits = &scene->visits;
    visits->placement_count = 0;
    visits->cut = cut_in_view(&scene->cut, &shot->lens);
    uint32_t ids = 0;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        gesso_object *object = scene->objects[i];
        if (object->copy_count > (UINT32_MAX - ids) / object->index_limit) {
            return gesso_fail(shot->error, "the scene is past its limit of %u spheres", UINT32_MAX);
        }
        object->first_id = ids;
        ids += (uint32_t)(object->copy_count * object->index_limit);
        size_t count = object->is_stored && object->leaves.set ? object->copy_count : 0;
        if (!gesso_reserve(&visits->placements, &visits->placement_capacity,
                           visits->placement_count + count, sizeof *visits->placements,
                           shot->error)) {
            return false;
        }
        for (size_t copy = 0; copy < count; copy++) {
            visits->placements[visits->placement_count] =
                gesso_place_copy(object, copy, &shot->lens);
            visits->placements[visits->placement_count++].object = i;
        }
    }
    return gesso_visits_find(visits, &shot->wide_lens, shot->error);
}

/* A buffer only grows, since the views of one picture differ in size. */
bool gesso_target_grow(const gesso_shot *shot, gesso_target **target, gesso_texel_format format,
                       bool depth) {
    gesso_rect held = gesso_target_rect(*target);
    gesso_rect tile = shot->wide_lens.tile;
    gesso_target_desc desc = {GESSO_MAX(held.width, tile.width),
                              GESSO_MAX(held.height, tile.height), format, .depth = depth};
    return gesso_target_renew(target, shot->scene->context, &desc, shot->error);
}

/* Never empty, with sides where occlusion needs them, and with room for outlines' reads. */
static gesso_rect widened_rect(const gesso_shot *shot) {
    gesso_rect rect = shot->rect;
    gesso_rect tile = shot->wide_lens.tile;
    int step = GESSO_MAX(shot->occlusion_ratio, 2);
    int x = GESSO_MAX(rect.x - shot->margin, 0) / step * step;
    int y = GESSO_MAX(rect.y - shot->margin, 0) / step * step;
    int right = (rect.x + GESSO_MAX(rect.width, 1) + shot->margin + step - 1) / step * step;
    int top = (rect.y + GESSO_MAX(rect.height, 1) + shot->margin + step - 1) / step * step;
    return (gesso_rect){x, y, GESSO_MIN(right, tile.width) - x, GESSO_MIN(top, tile.height) - y};
}

bool gesso_draw_now(const gesso_shot *shot, const gesso_draw_call *call) {
    return gesso_execute(shot->scene->context, call, NULL, (gesso_rect){0}, shot->error);
}

void gesso_bind_cut(const gesso_shot *shot, gesso_pass *pass) {
    const gesso_view_cut *cut = &shot->scene->visits.cut;
    gesso_pass_set(pass, (gesso_uniform){"gesso_cut_planes", GESSO_VEC4, .data = cut->planes,
                                         .array_length = GESSO_MOST_CUT_PLANES});
    gesso_pass_set_int(pass, "gesso_cut_count", cut->count);
    gesso_pass_set_int(pass, "gesso_cut_either", cut->either);
}

void gesso_start_storing(const gesso_shot *shot, gesso_pass *pass, gesso_draw_call call) {
    call.target = shot->scene->surfaces;
    call.state.depth_test = GESSO_COMPARE_LESS;
    call.state.viewport =
        (gesso_rect){0, 0, shot->wide_lens.tile.width, shot->wide_lens.tile.height};
    call.state.scissor = shot->rect;
    gesso_pass_start(pass, call, &shot->wide_lens);
    gesso_pass_set_float(pass, "gesso_farthest", shot->farthest);
    gesso_bind_cut(shot, pass);
}

static bool splat(const gesso_shot *shot, bool keeps_ids) {
    return gesso_splat(&shot->scene->splatter, &shot->wide_lens, &shot->scene->visits, shot->rect,
                       keeps_ids, shot->has_glows, shot->error);
}

static bool splat_into(const gesso_shot *shot, gesso_target *target) {
    gesso_scene *scene = shot->scene;
    return splat(shot, true) &&
           gesso_upload_planes(&scene->splatter.surfaces, 0, GESSO_SURFACE_WORDS, target,
                               &scene->band, shot->error);
}

/* What the CPU found goes through GL's depth test, so that GL can draw among it. */
static bool merge_splats(gesso_shot *shot) {
    gesso_scene *scene = shot->scene;
    if (!gesso_target_grow(shot, &scene->splatted, GESSO_TEXEL_RGBA32UI, false) ||
        !splat_into(shot, scene->splatted) ||
        (!scene->merge && !(scene->merge = gesso_screen_program(
                                scene->context, "geometry/merge.glsl", shot->error)))) {
        return false;
    }
    gesso_pass pass;
    gesso_start_storing(shot, &pass, (gesso_draw_call){.program = scene->merge});
    gesso_pass_set_target(&pass, "splatted", "splatted_texel", scene->splatted);
    return gesso_frame_add(shot->frame, &pass.call, shot->error);
}

bool gesso_find_surfaces(gesso_shot *shot) {
    gesso_scene *scene = shot->scene;
    if (!gesso_route_objects(shot) || !find_visits(shot)) {
        return false;
    }
    shot->rect = scene->visits.rect;
    shot->farthest = scene->visits.farthest;
    if (!gesso_meshes_cull(shot)) {
        return false;
    }
    shot->rect = widened_rect(shot);
    shot->is_plain = gesso_may_be_plain(shot) && scene->visits.count == 0 &&
                     shot->nearest > shot->lens.near_distance &&
                     shot->farthest < shot->lens.far_distance;
    if (shot->is_plain) {
        shot->is_splatted = shot->is_painted = false;
        return true;
    }
    if (shot->is_painted || (shot->is_splatted && shot->finds_hits)) {
        /* A mesh's material stands in the place of its id. */
        return splat(shot, shot->finds_hits || scene->meshes);
    }
    if (!gesso_target_grow(shot, &scene->surfaces, GESSO_TEXEL_RGBA32UI, !shot->is_splatted)) {
        return false;
    }
    /* Nothing may lie at the very depth that the buffer is cleared to. */
    shot->farthest = 1.01F * (float)fmin(shot->farthest, gesso_scene_horizon(scene, &shot->lens));
    if (shot->is_splatted) {
        return splat_into(shot, scene->surfaces);
    }
    gesso_draw_call clear = {.target = scene->surfaces,
                             .clear = {.color = true, .depth = true},
                             .state.scissor = shot->rect};
    return gesso_draw_now(shot, &clear) &&
           (scene->visits.count == 0 ||
            (scene->desc.spheres == GESSO_SPHERES_CPU ? merge_splats(shot)
                                                      : gesso_impostors_store(shot))) &&
           gesso_meshes_store(shot);
}
