/* The application loop with no window. */
#include "allocations.h"
#include "base/memory.h"
#include "support/calls.h"

#include <unistd.h>

static gesso_error error;

/* It allocates inside the C library, where the other wrappers do not see it. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(qsort) __real_qsort, __wrap_qsort;
void __wrap_qsort(void *items, size_t count, size_t size,
                  int (*compare)(const void *, const void *)) {
    allocations++;
    __real_qsort(items, count, size, compare);
}
// NOLINTEND(bugprone-reserved-identifier)

typedef struct program {
    char log[256];
    gesso_event events[32];
    size_t event_count, allocations[8];
    gesso_scene *scene;
    gesso_label *label;
    gesso_effects *effects;
    gesso_sphere_path path;
    gesso_object *cubes[3];
} program;

static void note(gesso_app *app, const char *word) {
    program *own = app->user;
    size_t length = strlen(own->log);
    snprintf(own->log + length, sizeof own->log - length, "%s ", word);
}

static bool start_clear(gesso_app *app, gesso_error *failure) {
    note(app, "start");
    gesso_draw_call clear = {.clear.color = true, .state.scissor = {0, 0, 2, 1}};
    return gesso_draw_list_add(app->list, &clear, failure);
}

static bool note_frame(gesso_app *app, gesso_error *failure) {
    (void)failure;
    note(app, formatted("frame%d:%g+%g", (int)app->frame, app->time, app->time_step));
    return true;
}

static void color_by_time(gesso_app *app, gesso_draw_call *call, const gesso_view *view) {
    (void)view;
    note(app, "call");
    call->clear.rgba[0] = (float)app->time;
}

static bool note_resize(gesso_app *app, gesso_error *failure) {
    (void)failure;
    note(app, formatted("%dx%d", app->width, app->height));
    return true;
}

static bool keep_event(gesso_app *app, const gesso_event *event, gesso_error *failure) {
    program *own = app->user;
    own->events[own->event_count++] = *event;
    if (event->type == GESSO_EVENT_KEY_DOWN && event->key == 't') {
        gesso_app_set_timer(app, 0.3);
        gesso_app_wake(app);
        gesso_app_wake(app);
    }
    return event->key != '!' || gesso_fail(failure, "a bad key");
}

static void stop(gesso_app *app) {
    program *own = app->user;
    note(app, "stop");
    gesso_label_destroy(own->label);
    gesso_effects_destroy(own->effects);
    gesso_scene_destroy(own->scene);
}

static gesso_app_desc plain(program *own, uint64_t frames, const gesso_scripted_event *script,
                            size_t length) {
    return (gesso_app_desc){start_clear,         .before_call = color_by_time,
                            .event = keep_event, .stop = stop,
                            .user = own,         .width = 4,
                            .height = 3,         .headless = {frames, NULL, 5, script, length}};
}

static void run(gesso_app_desc desc) {
    assert_ok(gesso_app_run(&desc, &error) == GESSO_APP_OK);
}

static void assert_fails(gesso_app_desc desc, const char *cause) {
    assert_int_equal(gesso_app_run(&desc, &error), GESSO_APP_FAILED);
    assert_contains(error.message, cause);
}

static void callbacks_run_in_order_on_a_fixed_clock_and_frames_are_saved(void **state) {
    (void)state;
    program own = {0};
    const gesso_scripted_event script[] = {{2, {GESSO_EVENT_RESIZE, .width = 6, .height = 2}}};
    gesso_app_desc desc = plain(&own, 3, script, 1);
    desc.frame = note_frame;
    desc.resize = note_resize;
    desc.background = "#0000ff";
    desc.headless.output = scratch_path("100%s-%03d.png");
    run(desc);
    assert_string_equal(
        own.log, "start 4x3 frame0:0+0 call frame1:0.2+0.2 call 6x2 frame2:0.4+0.2 call stop ");
    for (int i = 0; i < 3; i++) {
        picture image = read_png(scratch_path(formatted("100%%s-00%d.png", i)));
        assert_int_equal(image.width, i < 2 ? 4 : 6);
        assert_only_rect(image, (gesso_rect){0, 0, 2, 1}, (uint32_t)(51 * i) << 24 | 0xff);
        assert_color(image.rgba, 0, 0, 255, 255, 0);
    }
}

static void the_environment_makes_any_program_headless(void **state) {
    (void)state;
    program own = {0};
    setenv("GESSO_APP_FRAMES", "4", 1);
    setenv("GESSO_APP_OUTPUT", scratch_path("last.png"), 1);
    run(plain(&own, 0, NULL, 0));
    assert_color(pixel_at(read_png(scratch_path("last.png")), 0, 2), 153, 0, 0, 255, 0);
    setenv("GESSO_APP_FRAMES", "4x", 1);
    assert_fails(plain(&own, 0, NULL, 0), "GESSO_APP_FRAMES must be 1 or more, not '4x'");
    unsetenv("GESSO_APP_FRAMES");
    unsetenv("GESSO_APP_OUTPUT");
}

static void escape_ends_the_loop_unless_it_is_kept(void **state) {
    (void)state;
    const gesso_scripted_event script[] = {{1, {GESSO_EVENT_KEY_DOWN, .key = GESSO_KEY_ESCAPE}}};
    for (int keeps = 0; keeps < 2; keeps++) {
        program own = {0};
        gesso_app_desc desc = plain(&own, 3, script, 1);
        desc.keep_escape = keeps;
        run(desc);
        assert_string_equal(own.log,
                            keeps ? "start call call call stop " : "start call call stop ");
    }
}

static void failures_end_the_loop_with_their_cause(void **state) {
    (void)state;
    program own = {0};
    const gesso_scripted_event script[] = {{1, {GESSO_EVENT_KEY_DOWN, .key = '!'}}};
    gesso_app_desc desc = plain(&own, 3, script, 1);
    assert_fails(desc, "a bad key");
    assert_string_equal(own.log, "start call stop ");
    desc.headless.output = scratch_path("missing/%d.png");
    assert_fails(desc, "missing/0.png");
    desc.background = "plaid";
    assert_fails(desc, "plaid");
    desc.width = -1;
    assert_fails(desc, "-1x3");
    assert_fails((gesso_app_desc){0}, "start callback");
}

static void timers_and_wakes_come_once_and_nothing_is_drawn_unasked(void **state) {
    (void)state;
    program own = {0};
    const gesso_scripted_event script[] = {{1, {GESSO_EVENT_KEY_DOWN, .key = 't'}}};
    gesso_app_desc desc = plain(&own, 8, script, 1);
    desc.on_demand = true;
    run(desc);
    assert_string_equal(own.log, "start call stop ");
    assert_int_equal(own.event_count, 3);
    assert_int_equal(own.events[1].type, GESSO_EVENT_WAKE);
    assert_int_equal(own.events[2].type, GESSO_EVENT_TIMER);
    assert_float_equal(own.events[2].time, 0.6, 1e-6);
}

static void presses_become_clicks_and_drags(void **state) {
    (void)state;
    program own = {0};
    const gesso_scripted_event script[] = {
        {0, {GESSO_EVENT_PRESS, .x = 10}},   {0, {GESSO_EVENT_RELEASE, .x = 10}},
        {1, {GESSO_EVENT_PRESS, .x = 11}},   {1, {GESSO_EVENT_RELEASE, .x = 11}},
        {9, {GESSO_EVENT_PRESS, .x = 11}},   {9, {GESSO_EVENT_MOVE, .x = 30, .y = 2}},
        {9, {GESSO_EVENT_RELEASE, .x = 11}}, {9, {GESSO_EVENT_WHEEL, .dy = 1}}};
    run(plain(&own, 10, script, GESSO_COUNT(script)));
    const int clicks[] = {1, 1, 2, 2, 1, 0, 0, 0};
    const unsigned buttons[] = {1, 0, 1, 0, 1, 1, 0, 0};
    for (size_t i = 0; i < GESSO_COUNT(script); i++) {
        assert_int_equal(own.events[i].clicks, clicks[i]);
        assert_int_equal(own.events[i].buttons, buttons[i]);
    }
    assert_true(own.events[5].dx == 19 && own.events[5].dy == 2 && own.events[7].x == 11);
}

static void one_finger_drags_and_two_pinch(void **state) {
    (void)state;
    program own = {0};
    const gesso_scripted_event script[] = {{0, {GESSO_EVENT_PRESS, .x = 5, .finger = 7}},
                                           {0, {GESSO_EVENT_MOVE, .x = 10, .finger = 7}},
                                           {0, {GESSO_EVENT_PRESS, .x = 30, .finger = 8}},
                                           {0, {GESSO_EVENT_PRESS, .x = 99, .finger = 9}},
                                           {0, {GESSO_EVENT_MOVE, .x = 70, .finger = 8}},
                                           {0, {GESSO_EVENT_RELEASE, .x = 99, .finger = 9}},
                                           {0, {GESSO_EVENT_RELEASE, .x = 10, .finger = 7}},
                                           {0, {GESSO_EVENT_MOVE, .x = 80, .finger = 8}},
                                           {0, {GESSO_EVENT_RELEASE, .x = 80, .finger = 8}},
                                           {0, {GESSO_EVENT_PRESS, .x = 1, .finger = 8}}};
    run(plain(&own, 1, script, GESSO_COUNT(script)));
    const gesso_event *got = own.events;
    assert_int_equal(own.event_count, 5);
    assert_true(got[1].type == GESSO_EVENT_MOVE && got[1].dx == 5 &&
                got[1].buttons == GESSO_BUTTON_LEFT);
    assert_true(got[2].type == GESSO_EVENT_RELEASE && got[2].clicks == 0 && got[2].buttons == 0);
    assert_true(got[3].type == GESSO_EVENT_PINCH && got[3].zoom == 3 && got[3].x == 40 &&
                got[3].dx == 20);
    assert_true(got[4].type == GESSO_EVENT_PRESS && got[4].clicks == 1);
}

static bool start_scene(gesso_app *app, gesso_error *failure) {
    program *own = app->user;
    gesso_spheres_desc spheres = {2, .centers = (float[]){0, 0, 0, 1, 0.2F, 0}};
    return (own->scene = gesso_scene_create(app->context, &(gesso_scene_desc){.spheres = own->path},
                                            failure)) &&
           gesso_scene_add_spheres(own->scene, &spheres, failure) &&
           (own->label =
                gesso_label_create(app->context, &(gesso_label_desc){.text = "steady"}, failure)) &&
           gesso_draw_list_add_producer(app->list, gesso_scene_producer(own->scene), failure) &&
           gesso_draw_list_add_producer(app->overlay, gesso_label_producer(own->label), failure);
}

static bool turn(gesso_app *app, gesso_error *failure) {
    program *own = app->user;
    own->allocations[app->frame] = allocations;
    gesso_camera_orbit(&app->camera, 2, 0);
    return gesso_label_set_text(own->label, "steady", failure);
}

static void assert_steady(gesso_app_desc callbacks) {
    for (int i = 0; i < 4; i++) {
        program own = {.path = i % 2 ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU};
        run((gesso_app_desc){callbacks.start, callbacks.frame, .stop = stop, .user = &own,
                             .width = 96, .height = 64, .on_demand = i / 2, .headless.frames = 8});
        assert_true(own.allocations[1] > own.allocations[0]);
        assert_int_equal(own.allocations[7], own.allocations[1]);
    }
}

static void a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    assert_steady((gesso_app_desc){.start = start_scene, .frame = turn});
}

/* The last cube is blended, so it is sorted in every frame. */
static bool start_cubes(gesso_app *app, gesso_error *failure) {
    program *own = app->user;
    gesso_mesh_object_desc cube = {.material.color = {1, 0, 0, 1}};
    bool ok = start_scene(app, failure) &&
              (cube.mesh = gesso_mesh_create_shape(own->scene, &(gesso_shape_desc){.radius = 0.3F},
                                                   failure));
    for (size_t i = 0; ok && i < GESSO_COUNT(own->cubes); i++) {
        cube.material.color[3] = i + 1 < GESSO_COUNT(own->cubes) ? 1 : 0.5F;
        ok = (own->cubes[i] = gesso_scene_add_mesh(own->scene, &cube, failure)) != NULL;
    }
    return ok;
}

static bool move_cubes(gesso_app *app, gesso_error *failure) {
    program *own = app->user;
    bool ok = turn(app, failure);
    for (size_t i = 0; ok && i < GESSO_COUNT(own->cubes); i++) {
        gesso_copies place = {.origin = {(double)i - 1, 0.05 * (double)app->frame, 1}};
        ok = gesso_object_place(own->cubes[i], &place, failure);
    }
    return ok;
}

static void nor_does_one_with_moving_meshes(void **state) {
    (void)state;
    assert_steady((gesso_app_desc){.start = start_cubes, .frame = move_cubes});
}

static bool save_expected(gesso_app *app, gesso_error *failure) {
    gesso_draw_call *overlay =
        gesso_draw_list_add_producer(app->list, gesso_draw_list_producer(app->overlay), failure);
    gesso_capture_desc desc = {app->width, app->height, .background = "navy"};
    bool ok =
        gesso_draw_list_save(app->list, &app->camera, &desc, scratch_path("file.png"), failure);
    gesso_draw_list_remove(app->list, overlay);
    return ok && gesso_app_set_background(app, "navy", failure);
}

static void a_refined_frame_equals_the_capture(void **state) {
    (void)state;
    program own = {0};
    run((gesso_app_desc){start_scene, save_expected, .stop = stop, .user = &own, .width = 96,
                         .height = 64, .refine = true,
                         .headless.output = scratch_path("frame.png")});
    assert_int_equal(
        count_different(read_png(scratch_path("frame.png")), read_png(scratch_path("file.png")), 1),
        0);
}

/* The picture of frame 0 is as the descriptor has it, that of 1 has hard edges, and 2 inverts that.
 */
static bool change_settings(gesso_app *app, gesso_error *failure) {
    program *own = app->user;
    gesso_view view = gesso_app_view(app);
    assert_true(view.width == 96 && view.height == 64 && view.camera.ortho_height == 3);
    gesso_app_set_title(app, "harmless with no window");
    if (app->frame == 1) {
        gesso_app_set_samples(app, 1);
    } else if (app->frame == 2) {
        own->effects = gesso_effects_create(app->context, NULL, failure);
        gesso_app_set_effects(app, own->effects);
        gesso_app_quit(app);
        return own->effects && gesso_effects_add_ramp(own->effects, "invert", failure);
    }
    return gesso_label_set_text(own->label, NULL, failure);
}

static void samples_and_effects_change_while_it_runs_until_it_quits(void **state) {
    (void)state;
    program own = {0};
    run((gesso_app_desc){start_scene, change_settings, .stop = stop, .user = &own, .width = 96,
                         .height = 64, .camera.ortho_height = 3, .refine = true,
                         .headless = {9, .output = scratch_path("changed%d.png")}});
    picture smooth = read_png(scratch_path("changed0.png"));
    picture hard = read_png(scratch_path("changed1.png"));
    picture inverted = read_png(scratch_path("changed2.png"));
    assert_true(count_different(smooth, hard, 20) > 0);
    for (int i = 0; i < 96 * 64 * 4; i++) {
        assert_int_equal(inverted.rgba[i], i % 4 == 3 ? 255 : 255 - hard.rgba[i]);
    }
    assert_int_not_equal(access(scratch_path("changed3.png"), F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_run_in_order_on_a_fixed_clock_and_frames_are_saved),
        cmocka_unit_test(the_environment_makes_any_program_headless),
        cmocka_unit_test(escape_ends_the_loop_unless_it_is_kept),
        cmocka_unit_test(failures_end_the_loop_with_their_cause),
        cmocka_unit_test(timers_and_wakes_come_once_and_nothing_is_drawn_unasked),
        cmocka_unit_test(presses_become_clicks_and_drags),
        cmocka_unit_test(one_finger_drags_and_two_pinch),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(nor_does_one_with_moving_meshes),
        cmocka_unit_test(a_refined_frame_equals_the_capture),
        cmocka_unit_test(samples_and_effects_change_while_it_runs_until_it_quits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
