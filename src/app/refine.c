/* Replacing the canvas by the picture that a capture gives. */
#include "app/loop.h"
#include "base/memory.h"
#include "effects/paste.h"

#include <stdlib.h>
#include <string.h>

static bool is_outdated(const gesso_loop *loop) {
    return loop->is_quitting || loop->disturbances != loop->refiner.disturbances ||
           gesso_loop_list_is_stale(loop) || (loop->wants_overlay && loop->is_canvas_behind);
}

/* Runs between a capture's views, each no larger than a full-HD frame. The program's
 * list is not in use then, so callbacks may do all that they can at other times. */
static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_loop *loop = user;
    if (loop->window && !gesso_loop_take_events(loop, 0, error)) {
        return false;
    }
    if (loop->window && loop->wants_overlay && !is_outdated(loop)) {
        if (!gesso_loop_draw_frame(loop, error)) {
            return false;
        }
        loop->app.frame++;
    }
    loop->refiner.gave_way = loop->window && is_outdated(loop);
    gesso_producer program = gesso_draw_list_producer(loop->app.list);
    return !loop->refiner.gave_way && program.prepare(program.user, view, frame, error);
}

static bool equip(gesso_loop *loop, gesso_error *error) {
    const gesso_app *app = &loop->app;
    gesso_refiner *refiner = &loop->refiner;
    gesso_rect size = gesso_target_rect(loop->canvas);
    if (refiner->capture && memcmp(&size, &refiner->size, sizeof size) == 0) {
        return true;
    }
    gesso_refiner_release(refiner);
    refiner->size = size;
    gesso_capture_desc picture = {size.width,
                                  size.height,
                                  loop->desc.samples,
                                  loop->background,
                                  .no_depth = loop->desc.no_depth,
                                  .effects = loop->effects};
    return (refiner->list = gesso_draw_list_create(app->context, error)) &&
           gesso_draw_list_add_producer(refiner->list, (gesso_producer){prepare, loop}, error) &&
           (refiner->rgba = gesso_allocate((size_t)size.width * (size_t)size.height, 4, error)) &&
           (refiner->texture = gesso_texture_create(
                app->context, &(gesso_texture_desc){.width = size.width, .height = size.height},
                error)) &&
           (refiner->paste = gesso_paste_program(app->context, error)) &&
           (refiner->capture = gesso_capture_create(refiner->list, &picture, error));
}

static bool fill_canvas(gesso_loop *loop, gesso_error *error) {
    const gesso_refiner *refiner = &loop->refiner;
    gesso_view view = gesso_app_view(&loop->app);
    gesso_pass pass;
    gesso_paste(&pass, refiner->paste, refiner->texture, 0, 0, &view);
    pass.call.clear.color = true;
    pass.call.state.blend = GESSO_BLEND_ALPHA;
    return gesso_texture_update(refiner->texture, refiner->size, refiner->rgba, error) &&
           gesso_execute(loop->app.context, &pass.call, loop->canvas, refiner->size, error);
}

bool gesso_loop_refine(gesso_loop *loop, gesso_error *error) {
    gesso_refiner *refiner = &loop->refiner;
    if (!equip(loop, error)) {
        return false;
    }
    refiner->disturbances = loop->disturbances;
    refiner->gave_way = false;
    gesso_camera camera = loop->drawn_camera;
    if (!gesso_capture_read(refiner->capture, &camera, refiner->rgba, error)) {
        return refiner->gave_way;
    }
    loop->is_rough = loop->is_canvas_behind = false;
    return fill_canvas(loop, error) && gesso_loop_present(loop, error);
}

void gesso_refiner_release(gesso_refiner *refiner) {
    gesso_capture_destroy(refiner->capture);
    gesso_draw_list_destroy(refiner->list);
    gesso_texture_destroy(refiner->texture);
    free(refiner->rgba);
    *refiner = (gesso_refiner){0};
}
