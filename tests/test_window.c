/* The app in a real window. This program starts itself again as the one that has the window. */
#include "support/calls.h"
#include "support/window.h"

#include <pthread.h>
#include <unistd.h>

static const char SELF[] = GESSO_BUILD_DIR "/tests/test_window";

static gesso_error error;

static const char ATOMS[] =
    "HETATM    1  O   LIG A   1       0.000   0.000   0.000  1.00  0.00           O\n"
    "HETATM    2  N   LIG A   1       1.400   0.600   0.500  1.00  0.00           N\n"
    "HETATM    3  C   LIG A   1      -1.300   0.900  -0.400  1.00  0.00           C\n";

static struct {
    gesso_scene *scene;
    gesso_draw_call *badge;
    pthread_t waker;
    bool has_waker, stalls;
    int parts;
} child;

static bool report_view(void *user, const gesso_view *view, gesso_frame *frame,
                        gesso_error *failure) {
    (void)user, (void)frame, (void)failure;
    child.parts = view->stage == GESSO_VIEW_PART ? child.parts + 1 : 0;
    printf("view %d part %d\n", view->stage, child.parts);
    /* The test sends its input, and then lets the refinement go on. */
    while (child.stalls && child.parts == 1 && remove("go-on") != 0) {
        usleep(1000);
    }
    return true;
}

static bool child_start(gesso_app *app, gesso_error *failure) {
    gesso_draw_call badge = {.clear = {.color = true, .rgba = {1, 0, 1, 1}},
                             .state.scissor = {2, 3, 10, 5}};
    if (!(child.badge = gesso_draw_list_add(app->overlay, &badge, failure)) ||
        !gesso_app_show(app, failure)) {
        return false;
    }
    while (remove("loaded") != 0) {
        usleep(1000);
    }
    child.badge->disabled = true;
    gesso_molecule *molecule =
        gesso_molecule_load(&(gesso_molecule_desc){.path = "atoms.pdb"}, failure);
    bool ok =
        molecule && (child.scene = gesso_scene_create(app->context, NULL, failure)) &&
        gesso_scene_add_molecule(child.scene, molecule, NULL, failure) &&
        gesso_draw_list_add_producer(app->list, (gesso_producer){report_view, NULL}, failure) &&
        gesso_draw_list_add_producer(app->list, gesso_scene_producer(child.scene), failure);
    gesso_molecule_destroy(molecule);
    app->camera.eye[2] = 16;
    return ok;
}

static void *wake(void *app) {
    usleep(50000);
    gesso_app_wake(app);
    return NULL;
}

static void use_a_second_context(void) {
    gesso_context *other = gesso_context_create(NULL, &error);
    assert_ok(other);
    gesso_texture_destroy(make_texel(other, 0));
    gesso_context_destroy(other);
}

static void child_key(gesso_app *app, int key) {
    if (key == 'w') {
        child.has_waker = pthread_create(&child.waker, NULL, wake, app) == 0;
    } else if (key == 't') {
        gesso_app_set_timer(app, 0.05);
    } else if (key == 'c') {
        use_a_second_context();
        gesso_app_redraw(app);
    } else if (key == 's') {
        child.stalls = true;
        gesso_app_redraw(app);
    }
}

static bool child_event(gesso_app *app, const gesso_event *event, gesso_error *failure) {
    (void)failure;
    printf("event %d at %g,%g by %g,%g button %u/%u clicks %d key %d/%u text %s size %dx%d.\n",
           event->type, event->x, event->y, event->dx, event->dy, event->button, event->buttons,
           event->clicks, event->key, event->modifiers, event->text ? event->text : "-",
           event->width, event->height);
    if (event->type == GESSO_EVENT_MOVE && event->buttons) {
        app->camera.eye[0] += event->dx / 8;
    } else if (event->type == GESSO_EVENT_MOVE) {
        child.badge->disabled = event->x > 20;
        gesso_app_redraw_overlay(app);
    } else if (event->type == GESSO_EVENT_WHEEL) {
        app->camera.eye[2] -= 2 * event->dy;
    } else if (event->type == GESSO_EVENT_KEY_UP) {
        child_key(app, event->key);
    }
    return true;
}

static void child_stop(gesso_app *app) {
    (void)app;
    if (child.has_waker) {
        pthread_join(child.waker, NULL);
    }
    gesso_scene_destroy(child.scene);
}

static int run_child(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    gesso_app_desc desc = {child_start,   .event = child_event, .stop = child_stop, .width = 320,
                           .height = 200, .no_depth = true,     .refine = true};
    gesso_app_status status = gesso_app_run(&desc, &error);
    if (status != GESSO_APP_OK) {
        printf("%s\n", error.message);
    }
    return (int)status;
}

static picture command_picture(const char *size, const char *eye) {
    const char *command = GESSO_BUILD_DIR "/gesso";
    assert_success(run_program((const char *[]){command, "atoms.pdb", "--size", size, "--eye", eye,
                                                "--target", "0,0,0", "-o", "expected.png", NULL}));
    return read_png(scratch_path("expected.png"));
}

static picture with_badge(picture image) {
    for (int i = 0; i < 50; i++) {
        memcpy((uint8_t *)pixel_at(image, 2 + i % 10, image.height - 4 - i / 10), "\xff\0\xff\xff",
               4);
    }
    return image;
}

static windowed start_loading(void) {
    write_text("atoms.pdb", ATOMS);
    xdotool("mousemove", "100", "50");
    return window_start((const char *[]){SELF, "child", NULL});
}

static windowed start_settled(void) {
    write_text("loaded", "");
    windowed program = start_loading();
    window_wait_for_picture(command_picture("320x200", "0,0,16"), 0);
    return program;
}

static const char *await(windowed *program, gesso_event_type type) {
    return window_wait_for_output(program, formatted("event %d ", type));
}

static void escape(const windowed *program) {
    xdotool("key", "Escape");
    assert_int_equal(window_wait_for_exit(program), 0);
}

static void the_settled_window_equals_the_file_after_drag_wheel_and_resize(void **state) {
    (void)state;
    windowed program = start_settled();
    xdotool("mousedown", "1", "mousemove", "140", "60", "mouseup", "1");
    window_wait_for_output(&program, "at 140.5,139.5 by 40,-10 button 0/1");
    window_wait_for_picture(command_picture("320x200", "5,0,16"), 0);
    xdotool("click", "4");
    window_wait_for_picture(command_picture("320x200", "5,0,14"), 0);
    xdotool("windowsize", program.window, "250", "411");
    assert_contains(await(&program, GESSO_EVENT_RESIZE), "size 250x411.");
    window_wait_for_picture(command_picture("250x411", "5,0,14"), 0);
    escape(&program);
}

static void keys_text_and_clicks_arrive(void **state) {
    (void)state;
    windowed program = start_settled();
    xdotool("key", "shift+a", "ctrl+Left", "F5");
    window_wait_for_output(&program, formatted("key %d/%d", 'a', GESSO_MODIFIER_SHIFT));
    assert_contains(await(&program, GESSO_EVENT_TEXT), "text A ");
    window_wait_for_output(&program,
                           formatted("key %d/%d", GESSO_KEY_LEFT, GESSO_MODIFIER_CONTROL));
    window_wait_for_output(&program, formatted("key %d/0", GESSO_KEY_F1 + 4));
    xdotool("click", "--repeat", "4", "--delay", "1", "3");
    window_wait_for_output(&program, "button 4/4 clicks 2");
    xdotool("mousemove", "900", "900");
    await(&program, GESSO_EVENT_LEAVE);
    escape(&program);
}

static void an_idle_window_uses_no_cpu_until_a_thread_or_timer_wakes_it(void **state) {
    (void)state;
    windowed program = start_settled();
    window_wait_until_idle(&program);
    xdotool("key", "w");
    await(&program, GESSO_EVENT_WAKE);
    xdotool("key", "t");
    await(&program, GESSO_EVENT_TIMER);
    window_wait_until_idle(&program);
    escape(&program);
}

static size_t views_drawn(void) {
    size_t count = 0;
    for (const char *at = read_bytes(scratch_path(".window-output"), NULL);
         (at = strstr(at, "view ")); at++) {
        count++;
    }
    return count;
}

static void the_overlay_changes_without_the_scene_being_drawn(void **state) {
    (void)state;
    windowed program = start_settled();
    size_t before = views_drawn();
    xdotool("mousemove", "10", "50");
    window_wait_for_picture(with_badge(command_picture("320x200", "0,0,16")), 0);
    window_wait_until_idle(&program);
    assert_int_equal(views_drawn(), before);
    escape(&program);
}

static void the_window_shows_progress_while_the_start_goes_on(void **state) {
    (void)state;
    picture blank = {320, 200, keep(malloc((size_t)320 * 200 * 4))};
    memset(blank.rgba, 255, (size_t)320 * 200 * 4);
    windowed program = start_loading();
    window_wait_for_picture(with_badge(blank), 0);
    write_text("loaded", "");
    window_wait_for_picture(command_picture("320x200", "0,0,16"), 0);
    escape(&program);
}

static void hovering_passes_through_a_refinement_and_the_wheel_ends_it(void **state) {
    (void)state;
    windowed program = start_settled();
    xdotool("windowsize", program.window, "700", "200");
    window_wait_for_picture(command_picture("700x200", "0,0,16"), 0);
    xdotool("keydown", "s", "keyup", "s");
    await(&program, GESSO_EVENT_KEY_UP);
    window_wait_for_output(&program, "part 1");
    xdotool("mousemove", "10", "50");
    write_text("go-on", "");
    await(&program, GESSO_EVENT_MOVE);
    assert_string_equal(window_wait_for_output(&program, "view "),
                        formatted("view %d part 2", GESSO_VIEW_PART));
    window_wait_for_picture(with_badge(command_picture("700x200", "0,0,16")), 0);

    xdotool("click", "4");
    window_wait_for_output(&program, "part 1");
    xdotool("click", "4");
    write_text("go-on", "");
    assert_string_equal(window_wait_for_output(&program, "view "), "view 0 part 0");
    window_wait_for_output(&program, "part 1");
    write_text("go-on", "");
    window_wait_for_picture(with_badge(command_picture("700x200", "0,0,12")), 0);
    escape(&program);
}

static void a_second_context_on_the_thread_does_not_disturb_the_window(void **state) {
    (void)state;
    windowed program = start_settled();
    xdotool("key", "c", "click", "4");
    window_wait_for_picture(command_picture("320x200", "0,0,14"), 0);
    escape(&program);
}

static void a_program_that_draws_without_pause_shows_its_headless_picture(void **state) {
    (void)state;
    const char *example = GESSO_BUILD_DIR "/examples/triangle";
    assert_success(
        run_program((const char *[]){"env", "GESSO_APP_OUTPUT=triangle.png", example, NULL}));
    picture expected = read_png(scratch_path("triangle.png"));
    windowed program = window_start((const char *[]){example, NULL});
    window_wait_for_picture(expected, 1);
    escape(&program);
}

static void no_display_is_a_status_of_its_own_and_one_line(void **state) {
    (void)state;
    const char *settings[] = {"DISPLAY=", "SDL_VIDEODRIVER=offscreen", "SDL_VIDEODRIVER=dummy",
                              "SDL_VIDEODRIVER=x11"};
    for (size_t i = 0; i < 4; i++) {
        outcome result = run_program((const char *[]){
            "env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", settings[i], SELF, "child", NULL});
        assert_int_equal(result.status, GESSO_APP_NO_DISPLAY);
        assert_contains(result.output, "no display: ");
        assert_contains(result.output, "GESSO_APP_OUTPUT");
        assert_string_equal(strchr(result.output, '\n'), "\n");
        assert_string_equal(result.errors, "");
    }
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "child") == 0) {
        return run_child();
    }
    const struct CMUnitTest blind[] = {
        cmocka_unit_test(no_display_is_a_status_of_its_own_and_one_line)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_settled_window_equals_the_file_after_drag_wheel_and_resize),
        cmocka_unit_test(keys_text_and_clicks_arrive),
        cmocka_unit_test(an_idle_window_uses_no_cpu_until_a_thread_or_timer_wakes_it),
        cmocka_unit_test(the_overlay_changes_without_the_scene_being_drawn),
        cmocka_unit_test(the_window_shows_progress_while_the_start_goes_on),
        cmocka_unit_test(hovering_passes_through_a_refinement_and_the_wheel_ends_it),
        cmocka_unit_test(a_second_context_on_the_thread_does_not_disturb_the_window),
        cmocka_unit_test(a_program_that_draws_without_pause_shows_its_headless_picture)};
    int failures = cmocka_run_group_tests(blind, NULL, NULL);
    return failures +
           (GESSO_HAS_WINDOW ? cmocka_run_group_tests(tests, display_start, display_stop) : 0);
}
