/* examples/level.c: played in a real window, and by a script with its allocations counted. */
#define main play_by_hand
#include "../examples/level.c" // NOLINT(bugprone-suspicious-include)
#undef main

#include "allocations.h"
#include "support/window.h"

#include <unistd.h>

enum {
    WIDTH = 1280,
    HEIGHT = 720,
    MOST_LINES = 150,
    WARM_FRAMES = 200,
    FRAMES = 320
};

static size_t steady_allocations;

/* Walks to each coin, jumps when near, and lands before it goes on. */
static bool play_to_win(gesso_screen *screen, gesso_error *error) {
    gesso_gamepad *pad = &screen->app->input.gamepads[0];
    static size_t goal;
    goal = rise == 0 ? taken : goal;
    vec2 way = {pillars[goal][3][0] - feet[0], feet[2] - pillars[goal][3][2]};
    pad->buttons.pressed = glm_vec2_norm(way) < 2.2F && rise == 0 ? GESSO_PAD_A : 0;
    glm_vec2_normalize_to(way, pad->axes);
    return frame(screen, error);
}

/* Runs in a circle that misses the coins, with sparks all the while. */
static bool play_steadily(gesso_screen *screen, gesso_error *error) {
    gesso_app *app = screen->app;
    steady_allocations = app->frame == WARM_FRAMES ? allocations : steady_allocations;
    if (app->frame == FRAMES - 1) {
        steady_allocations = allocations - steady_allocations;
    }
    app->input.gamepads[0].axes[GESSO_AXIS_LEFT_Y] = 0.5F;
    app->input.gamepads[0].axes[GESSO_AXIS_RIGHT_X] = 1;
    gesso_emitter_emit(sparks, feet, 2);
    return frame(screen, error);
}

static void play(bool (*player)(gesso_screen *, gesso_error *), double rate) {
    gesso_app_desc desc = WINDOW;
    gesso_error error;
    desc.width = 160;
    desc.height = 90;
    desc.headless = (gesso_app_headless){FRAMES, .frames_per_second = rate};
    glm_vec3_zero(feet);
    taken = 0;
    assert_ok(!gesso_screen_run(&desc, &(gesso_screen_desc){start, .frame = player}, &error));
}

static void the_level_can_be_won(void **state) {
    (void)state;
    play(play_to_win, 20);
    assert_int_equal(taken, PILLARS);
    assert_true(feet[1] > 2.5F);
}

static void a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    play(play_steadily, 20);
    assert_int_equal(steady_allocations, 0);
}

static void it_is_short(void **state) {
    (void)state;
    int lines = 0;
    for (const char *at = read_bytes(FOLDER "/level.c", NULL); *at; at++) {
        lines += *at == '\n';
    }
    assert_in_range(lines, 1, MOST_LINES);
}

/* Waits until the rectangle, from the top left, has some pixel of this colour; or none. */
static void wait_for_color(gesso_rect rect, const uint8_t rgb[3], bool is_wanted) {
    for (int tries = 0; tries < 600; tries++, usleep(100000)) {
        picture image = window_picture(rect.x + rect.width, rect.y + rect.height);
        bool is_there = false;
        for (int i = 0; i < rect.width * rect.height; i++) {
            is_there |=
                !memcmp(pixel_at(image, rect.x + i % rect.width, rect.y + i / rect.width), rgb, 3);
        }
        if (is_there == is_wanted) {
            return;
        }
    }
    fail_msg("the colour %d,%d,%d never %s", rgb[0], rgb[1], rgb[2], is_wanted ? "came" : "went");
}

static void it_is_played_in_a_window(void **state) {
    (void)state;
    const uint8_t gold[] = {255, 215, 0};
    const uint8_t navy[] = {0, 0, 128};
    const gesso_rect score_box = {24, 20, 200, 40};
    const gesso_rect gauge = {24, 66, 24, 14};
    const gesso_rect menu = {WIDTH / 2 - 50, HEIGHT / 2 - 20, 100, 40};
    windowed program = window_start((const char *[]){GESSO_BUILD_DIR "/examples/level", NULL});
    wait_for_color(score_box, navy, true);
    wait_for_color(gauge, gold, false);
    xdotool("keydown", "w");
    wait_for_color(gauge, gold, true);
    xdotool("keyup", "w", "key", "Escape");
    wait_for_color(menu, navy, true);
    xdotool("key", "Down", "Return");
    wait_for_color(menu, navy, false);
    xdotool("key", "Escape");
    wait_for_color(menu, navy, true);
    xdotool("key", "Up", "Return");
    assert_int_equal(window_wait_for_exit(&program), 0);
}

int main(void) {
    const struct CMUnitTest scripted[] = {cmocka_unit_test(it_is_short),
                                          cmocka_unit_test(the_level_can_be_won),
                                          cmocka_unit_test(a_steady_frame_allocates_nothing)};
    const struct CMUnitTest played[] = {cmocka_unit_test(it_is_played_in_a_window)};
    int failures = cmocka_run_group_tests(scripted, NULL, NULL);
    return failures +
           (GESSO_HAS_WINDOW ? cmocka_run_group_tests(played, display_start, display_stop) : 0);
}
