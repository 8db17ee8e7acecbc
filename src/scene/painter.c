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
    gesso_software_pass_start(&painter->passes[painter->pass_count++], look->software, call);
    return true;
}

/* With no depth to test, the looks shade straight over a copy of what the target holds by then. */
static bool paint_over(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    (void)view;
    gesso_painter *painter = user;
    gesso_target *target = gesso_frame_target(frame);
    const gesso_planes *pixels = &painter->pixels;
    if (!gesso_target_read(target, pixels->rect, pixels->words, error)) {
        return false;
    }
    gesso_software_run(painter->passes, painter->pass_count, pixels, false);
    return gesso_texture_update(gesso_target_texture(target), pixels->rect, pixels->words, error);
}

static bool upload(const gesso_shot *shot, gesso_target **target, gesso_texel_format format,
                   size_t plane) {
    const gesso_planes *pixels = &shot->scene->painter.pixels;
    return gesso_target_grow(shot, target, format, false) &&
           gesso_texture_update(gesso_target_texture(*target), pixels->rect,
                                gesso_planes_at(pixels, plane, pixels->rect.x, pixels->rect.y),
                                shot->error);
}

static bool paste(const gesso_shot *shot) {
    gesso_painter *painter = &shot->scene->painter;
    gesso_software_run(painter->passes, painter->pass_count, &painter->pixels, true);
    if (!upload(shot, &painter->colors, GESSO_TEXEL_RGBA8, 0) ||
        !upload(shot, &painter->depths, GESSO_TEXEL_R32UI, 1) ||
        (!painter->paste && !(painter->paste = gesso_screen_program(
                                  shot->scene->context, "geometry/painted.glsl", shot->error)))) {
        return false;
    }
    gesso_draw_call call = {
        .program = painter->paste,
        .state = {.depth_test = GESSO_COMPARE_LESS_EQUAL, .scissor = painter->pixels.rect}};
    gesso_pass pass;
    gesso_pass_start(&pass, call, &shot->lens);
    gesso_pass_set_target(&pass, "colors", "texel", painter->colors);
    gesso_pass_set_texture(&pass, "depths", gesso_target_texture(painter->depths));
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
    bool is_bare = gesso_target_is_bare(target);
    return gesso_planes_resize(&painter->pixels, tile, rect, is_bare ? 1 : 2, shot->error) &&
           (is_bare ? gesso_frame_add_work(shot->frame, (gesso_producer){paint_over, painter},
                                           shot->error)
                    : paste(shot));
}

void gesso_painter_release(gesso_painter *painter) {
    free(painter->passes);
    gesso_planes_release(&painter->pixels);
    gesso_target_destroy(painter->colors);
    gesso_target_destroy(painter->depths);
}
