/* Shading on the CPU, and getting those pixels into the target. */
#include "base/memory.h"
#include "scene/scene.h"

#include <stdlib.h>

bool gesso_painter_can_shade(const gesso_scene *scene) {
    bool can = scene->light_count == 1 && !scene->lights[0].is_point;
    for (size_t i = 0; i < scene->look_count; i++) {
        can &= !scene->looks[i]->is_shown || scene->looks[i]->software;
    }
    return can;
}

bool gesso_painter_add(gesso_painter *painter, const gesso_look *look, const gesso_draw_call *call,
                       gesso_error *error) {
    if (!gesso_reserve(&painter->passes, &painter->pass_capacity, painter->pass_count + 1,
                       sizeof *painter->passes, error)) {
        return false;
    }
    return gesso_software_pass_start(&painter->passes[painter->pass_count++], look->software, call,
                                     error);
}

static bool paint(void *user, const gesso_view *view, gesso_pixmap *pixmap, gesso_error *error) {
    (void)view;
    (void)error;
    gesso_painter *painter = user;
    gesso_rect all = {0, 0, pixmap->width, pixmap->height};
    gesso_planes pixels = {all.width, all.height, all, 1, .words = pixmap->pixels};
    gesso_software_run(painter->passes, painter->pass_count, &pixels,
                       pixmap->is_blank ? &pixmap->ground : NULL);
    pixmap->is_blank = false;
    return true;
}

/* With no depth to test, the looks shade straight over a copy of what the target holds by then. */
static bool paint_over(void *user, const gesso_view *view, gesso_target *target,
                       gesso_error *error) {
    (void)view;
    gesso_painter *painter = user;
    const gesso_planes *pixels = &painter->pixels;
    if (!gesso_target_read(target, pixels->rect, pixels->words, error)) {
        return false;
    }
    gesso_software_run(painter->passes, painter->pass_count, pixels, NULL);
    return gesso_texture_update(gesso_target_texture(target), pixels->rect, pixels->words, error);
}

static bool upload(const gesso_shot *shot, const gesso_planes *planes, size_t plane,
                   gesso_target **target) {
    return gesso_target_grow(shot, target, GESSO_TEXEL_R32UI, false) &&
           gesso_upload_planes(planes, plane, 1, *target, NULL, shot->error);
}

bool gesso_painter_share_depths(const gesso_shot *shot) {
    gesso_scene *scene = shot->scene;
    return upload(shot, &scene->splatter.surfaces, 0, &scene->painter.surface_depths);
}

static bool paste(const gesso_shot *shot, bool has_depth) {
    gesso_painter *painter = &shot->scene->painter;
    gesso_software_run(painter->passes, painter->pass_count, &painter->pixels, &(uint32_t){0});
    gesso_program **program = &painter->pastes[has_depth];
    if (!upload(shot, &painter->pixels, 0, &painter->uploads[0]) ||
        (has_depth && !upload(shot, &painter->pixels, 1, &painter->uploads[1])) ||
        (!*program && !(*program = gesso_scene_program(
                            shot->scene, has_depth ? GESSO_WITH_DEPTH : 0, "common/screen.glsl",
                            "geometry/painted.glsl", NULL, shot->error)))) {
        return false;
    }
    gesso_draw_call call = {
        .program = *program,
        .state = {.depth_test = GESSO_COMPARE_LESS_EQUAL, .scissor = painter->pixels.rect}};
    gesso_pass pass;
    gesso_pass_start(&pass, call, &shot->lens);
    gesso_pass_set_target(&pass, "pixels", "texel", painter->uploads[0]);
    if (has_depth) {
        gesso_pass_set_target(&pass, "depths", "depth_texel", painter->uploads[1]);
    }
    return gesso_frame_add(shot->frame, &pass.call, shot->error);
}

bool gesso_painter_finish(const gesso_shot *shot) {
    gesso_painter *painter = &shot->scene->painter;
    const gesso_target *target = gesso_frame_target(shot->frame);
    gesso_rect tile = {0, 0, shot->lens.tile.width, shot->lens.tile.height};
    gesso_rect rect = gesso_rect_intersection(
        gesso_shaded_rect(shot), gesso_rect_intersection(tile, gesso_target_rect(target)));
    if (painter->pass_count == 0 || gesso_rect_is_empty(rect)) {
        return true;
    }
    bool has_depth = gesso_target_depth_bits(target) > 0;
    return gesso_planes_resize(&painter->pixels, tile, rect, has_depth ? 2 : 1, shot->error) &&
           (gesso_target_is_bare(target)
                ? gesso_frame_add_work(shot->frame, (gesso_work){paint_over, paint, painter},
                                       &(gesso_view){0}, shot->error)
                : paste(shot, has_depth));
}

void gesso_painter_release(gesso_painter *painter) {
    free(painter->passes);
    gesso_planes_release(&painter->pixels);
    gesso_target_destroy(painter->uploads[0]);
    gesso_target_destroy(painter->uploads[1]);
    gesso_target_destroy(painter->surface_depths);
}
