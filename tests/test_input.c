/* The state of the input and the camera controls, from scripts; and from a real window, for which
 * this program starts itself again. */
#include "base/memory.h"
#include "support/window.h"

#include <dlfcn.h>
#include <math.h>

#define KEY(frame, kind, which)                                                                    \
    {                                                                                              \
        frame, {                                                                                   \
            GESSO_EVENT_KEY_##kind, .key = (which)                                                 \
        }                                                                                          \
    }
#define AXIS(frame, which, how_far)                                                                \
    {                                                                                              \
        frame, {                                                                                   \
            GESSO_EVENT_GAMEPAD_AXIS, .axis = (which), .value = (how_far)                          \
        }                                                                                          \
    }

static const char SELF[] = GESSO_BUILD_DIR "/tests/test_input";

static gesso_error error;
static gesso_input inputs[8];
static gesso_camera last_camera;
static void (*control)(gesso_app *app);

static bool start(gesso_app *app, gesso_error *failure) {
    (void)app, (void)failure;
    return true;
}

static bool keep_frame(gesso_app *app, gesso_error *failure) {
    (void)failure;
    inputs[app->frame % GESSO_COUNT(inputs)] = app->input;
    if (control) {
        control(app);
    }
    last_camera = app->camera;
    return true;
}

/* At ten frames a second. The eye starts at (0, 0, 5). */
static void play(const gesso_scripted_event *script, size_t length, uint64_t frames) {
    gesso_app_desc desc = {start, keep_frame, .width = 100, .height = 100,
                           .headless = {frames, NULL, 10, script, length}};
    assert_ok(gesso_app_run(&desc, &error) == GESSO_APP_OK);
}

static void assert_point(const double point[3], double x, double y, double z) {
    require(hypot(hypot(point[0] - x, point[1] - y), point[2] - z) < 1e-4,
            "%g,%g,%g is not %g,%g,%g", point[0], point[1], point[2], x, y, z);
}

static void keys_are_held_pressed_and_released(void **state) {
    (void)state;
    const gesso_scripted_event script[] = {
        KEY(1, DOWN, 'w'),
        KEY(1, DOWN, GESSO_KEY_RIGHT_SHIFT),
        KEY(2, DOWN, 'w'),
        KEY(3, UP, 'w'),
        KEY(3, UP, GESSO_KEY_RIGHT_SHIFT),
        KEY(4, DOWN, ' '),
        KEY(4, UP, ' '),
        KEY(4, DOWN, '5'),
        {4, {GESSO_EVENT_KEY_DOWN, .key = '4', .is_keypad = true}}};
    play(script, GESSO_COUNT(script), 6);
    for (int frame = 0; frame < 6; frame++) {
        const gesso_input *input = &inputs[frame];
        bool is_held = frame == 1 || frame == 2;
        assert_int_equal(gesso_key_is_held(input, 'W'), is_held);
        assert_int_equal(input->modifiers, is_held ? GESSO_MODIFIER_SHIFT : 0);
        assert_int_equal(gesso_key_was_pressed(input, 'w'), frame == 1);
        assert_int_equal(gesso_key_was_released(input, 'w'), frame == 3);
        assert_int_equal(gesso_key_was_pressed(input, ' '), frame == 4);
        assert_false(gesso_key_is_held(input, ' '));
    }
    assert_true(gesso_key_is_held(&inputs[5], '4') &&
                gesso_key_is_held(&inputs[5], GESSO_KEYPAD + '4'));
    assert_false(gesso_key_is_held(&inputs[5], GESSO_KEYPAD + '5'));
}

static void the_mouse_and_gamepads_add_up_over_a_frame(void **state) {
    (void)state;
    const gesso_scripted_event script[] = {
        {0, {GESSO_EVENT_PRESS, .x = 10, .y = 10, .button = GESSO_BUTTON_BACK}},
        {1, {GESSO_EVENT_MOVE, .x = 15, .y = 9}},
        {1, {GESSO_EVENT_MOVE, .x = 17, .y = 4}},
        {1, {GESSO_EVENT_GAMEPAD_DOWN, .gamepad = 2, .button = GESSO_PAD_X}},
        {1, {GESSO_EVENT_GAMEPAD_DOWN, .gamepad = 9, .button = GESSO_PAD_X}},
        AXIS(1, GESSO_AXIS_LEFT_X, 0.1F),
        AXIS(1, GESSO_AXIS_LEFT_Y, -1),
        {2, {GESSO_EVENT_GAMEPAD_REMOVED, .gamepad = 2}}};
    play(script, GESSO_COUNT(script), 3);
    assert_int_equal(inputs[0].buttons.pressed, GESSO_BUTTON_BACK);
    assert_true(inputs[1].buttons.held == GESSO_BUTTON_BACK && !inputs[1].buttons.pressed);
    assert_true(inputs[1].dx == 7 && inputs[1].dy == -6 && inputs[2].dx == 0 && inputs[2].x == 17);
    assert_true(inputs[1].gamepads[0].axes[0] == 0 && inputs[2].gamepads[0].axes[1] == -1);
    assert_true(inputs[1].gamepads[2].is_connected && !inputs[2].gamepads[2].is_connected);
    assert_int_equal(inputs[2].gamepads[2].buttons.released, GESSO_PAD_X);
}

static void orbit(gesso_app *app) {
    gesso_control_orbit(app, NULL);
}

static void follow(gesso_app *app) {
    gesso_control_orbit(app,
                        &(gesso_orbit_desc){(float[]){1, 2, 3}, .nearest = 4, .stays_above = true});
}

/* 300 points are a quarter turn. */
static void an_orbit_turns_zooms_pans_and_follows(void **state) {
    (void)state;
    gesso_scripted_event script[] = {{0, {GESSO_EVENT_PRESS, .x = 0, .y = 0}},
                                     {1, {GESSO_EVENT_MOVE, .x = 300, .y = 0}},
                                     {2, {GESSO_EVENT_WHEEL, .dy = 3}},
                                     {3, {GESSO_EVENT_MOVE, .x = 300, .y = 100}}};
    control = orbit;
    play(script, 4, 4);
    double distance = 5 / pow(1.15, 3);
    assert_point(last_camera.eye, -distance * cos(M_PI / 6), -distance / 2, 0);
    control = follow;
    play(script, 4, 4);
    assert_point(last_camera.eye, 1 - 4, 2, 3);
    control = orbit;
    script[0].event.button = GESSO_BUTTON_RIGHT;
    play(script, 2, 2);
    assert_point(last_camera.target, -3 * 10 * tan(M_PI / 12), 0, 0);
}

static void walk(gesso_app *app) {
    gesso_control_first_person(app, NULL);
}

static void a_walker_goes_level_where_it_looks(void **state) {
    (void)state;
    const gesso_scripted_event script[] = {KEY(1, DOWN, 'w'),
                                           KEY(3, UP, 'w'),
                                           {3, {GESSO_EVENT_PRESS, .x = 0, .y = 0}},
                                           {3, {GESSO_EVENT_MOVE, .x = 300, .y = 100}},
                                           KEY(4, DOWN, GESSO_KEY_LEFT_SHIFT),
                                           AXIS(4, GESSO_AXIS_LEFT_Y, 1),
                                           KEY(5, DOWN, GESSO_KEY_RIGHT)};
    control = walk;
    play(script, GESSO_COUNT(script), 6);
    double x = 0.8 + 0.8 * M_SQRT1_2;
    double z = 5 - 0.8 + 0.8 * M_SQRT1_2;
    assert_point(last_camera.eye, x, 0, z);
    assert_point(last_camera.target, x + 5 * cos(M_PI / 6), 2.5, z);
}

/* SDL's own virtual gamepad, pushed to the top with its Y held. */
static void attach_gamepad(void) {
    void *sdl = dlopen("libSDL2-2.0.so.0", RTLD_NOW);
    int (*attach)(int, int, int, int) = dlsym(sdl, "SDL_JoystickAttachVirtual");
    void *(*open)(int) = dlsym(sdl, "SDL_JoystickOpen");
    int (*set_axis)(void *, int, int16_t) = dlsym(sdl, "SDL_JoystickSetVirtualAxis");
    int (*set_button)(void *, int, uint8_t) = dlsym(sdl, "SDL_JoystickSetVirtualButton");
    static void *pad;
    if (!pad) {
        pad = open(attach(1, GESSO_AXIS_COUNT, 15, 0));
    } else {
        set_axis(pad, 1, INT16_MIN);
        set_button(pad, 3, 1);
    }
}

static bool child_frame(gesso_app *app, gesso_error *failure) {
    (void)failure;
    static float moved;
    static char last[200];
    const gesso_input *input = &app->input;
    const gesso_gamepad *pad = &input->gamepads[0];
    moved += app->is_mouse_captured ? input->dx : 0;
    if (gesso_key_was_released(input, 'm')) {
        gesso_app_capture_mouse(app, true);
    } else if (gesso_key_was_released(input, 'f')) {
        gesso_app_set_full_screen(app, true);
    } else if (gesso_key_was_released(input, 'g')) {
        attach_gamepad();
    }
    char line[sizeof last];
    snprintf(line, sizeof line,
             "shift %d keypad %d buttons %u captured %d %s pad %d %u %g full %d.",
             gesso_key_is_held(input, GESSO_KEY_LEFT_SHIFT),
             gesso_key_is_held(input, GESSO_KEYPAD + '*'), input->buttons.held,
             app->is_mouse_captured, moved > 2000 ? "far" : "near", pad->is_connected,
             pad->buttons.held, pad->axes[GESSO_AXIS_LEFT_Y], app->is_full_screen);
    if (strcmp(line, last) != 0) {
        puts(memcpy(last, line, sizeof last));
    }
    return true;
}

static void a_window_gives_every_kind_of_input(void **state) {
    (void)state;
    windowed program = window_start((const char *[]){SELF, "child", NULL});
    xdotool("keydown", "Shift_L", "mousemove", "20", "20", "mousedown", "9");
    window_wait_for_output(&program,
                           formatted("shift 1 keypad 0 buttons %d", GESSO_BUTTON_FORWARD));
    xdotool("keyup", "Shift_L", "mouseup", "9", "keydown", "KP_Multiply");
    window_wait_for_output(&program, "shift 0 keypad 1 buttons 0");
    xdotool("keyup", "KP_Multiply", "key", "g");
    window_wait_for_output(&program, "pad 1 0 0");
    xdotool("key", "g");
    window_wait_for_output(&program, formatted("pad 1 %d 1", GESSO_PAD_Y));
    xdotool("key", "m");
    window_wait_for_output(&program, "captured 1 near");
    /* Further than the screen is wide. */
    for (int i = 0; i < 4; i++) {
        xdotool("mousemove_relative", "900", "0");
    }
    window_wait_for_output(&program, "captured 1 far");
    xdotool("key", "f");
    window_wait_for_output(&program, "full 1");
    xdotool("key", "Escape");
    assert_int_equal(window_wait_for_exit(&program), 0);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "child") == 0) {
        setvbuf(stdout, NULL, _IOLBF, 0);
        return gesso_app_run(&(gesso_app_desc){start, child_frame, .width = 64, .height = 64},
                             NULL);
    }
    const struct CMUnitTest scripted[] = {
        cmocka_unit_test(keys_are_held_pressed_and_released),
        cmocka_unit_test(the_mouse_and_gamepads_add_up_over_a_frame),
        cmocka_unit_test(an_orbit_turns_zooms_pans_and_follows),
        cmocka_unit_test(a_walker_goes_level_where_it_looks)};
    const struct CMUnitTest windowed_tests[] = {
        cmocka_unit_test(a_window_gives_every_kind_of_input)};
    int failures = cmocka_run_group_tests(scripted, NULL, NULL);
    return failures + (GESSO_HAS_WINDOW
                           ? cmocka_run_group_tests(windowed_tests, display_start, display_stop)
                           : 0);
}
