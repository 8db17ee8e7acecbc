/* Screens in an app with no window. Each writes what happens to it into a diary. */
#include "allocations.h"
#include "shader_checks.h"

static char diary[256];
static size_t allocations_at[8];

static void note(const gesso_screen *screen, char what) {
    size_t length = strlen(diary);
    snprintf(diary + length, sizeof diary - length, "%c%s ", what, (const char *)screen->user);
}

static gesso_screen_desc named(const char *name);

static bool act(gesso_node *item, gesso_error *failure) {
    gesso_screen *screen = item->user;
    gesso_screen_desc next = named("b");
    bool ok = gesso_screen_replace(screen, &next, failure);
    note(screen, '!');
    return ok;
}

static bool start(gesso_screen *screen, gesso_error *failure) {
    note(screen, '+');
    if (strcmp(screen->user, "x") == 0) {
        return gesso_fail(failure, "no start");
    }
    gesso_menu_item item = {"Next", act, screen};
    gesso_draw_call bar = {.clear = {.color = true, .rgba = {0, 0, 1, 1}},
                           .state.scissor = {100 + *(const char *)screen->user - 'a', 0, 1, 40}};
    gesso_sprite_desc sprite = {.size = {4, 4}, .ramp = "heat"};
    /* Enough for a software driver to take them as a crowd. */
    gesso_sprite_desc cover = {write_png("cover.png", quarters()), .size = {100, 40}};
    for (int i = 0; i < 4; i++) {
        assert_non_null(gesso_node_add_sprite(screen->root, &cover, failure));
    }
    return gesso_node_add_menu(screen->root, &(gesso_menu_desc){&item, .item_count = 1}, failure) &&
           gesso_node_add_sprite(screen->root, &sprite, failure) &&
           gesso_draw_list_add(screen->list, &bar, failure);
}

/* A letter pushes the screen of that name, and a full stop pops. */
static bool event(gesso_screen *screen, const gesso_event *input, gesso_error *failure) {
    gesso_screen_desc next = named(formatted("%c", input->key));
    if (input->key == '.') {
        gesso_screen_pop(screen);
        gesso_screen_pop(screen);
    } else if (input->key && !gesso_screen_push(screen, &next, failure)) {
        assert_string_equal(failure->message, "no start");
    }
    return true;
}

static bool frame(gesso_screen *screen, gesso_error *failure) {
    (void)failure;
    allocations_at[screen->app->frame % 8] = allocations;
    /* Swaps two sprites, so that each frame sorts. */
    gesso_node_next_sibling(gesso_node_first_child(screen->root))->z = -1 - (int)screen->app->frame;
    screen->root->position[1] -= 0.5F;
    return true;
}

static void stop(gesso_screen *screen) {
    note(screen, '-');
}

static gesso_screen_desc named(const char *name) {
    return (gesso_screen_desc){start, NULL, frame, event, stop, (void *)name, name[0] == 'c'};
}

static void play(const char *keys) {
    gesso_scripted_event script[16];
    for (size_t i = 0; keys[i]; i++) {
        script[i] = (gesso_scripted_event){i, {GESSO_EVENT_KEY_DOWN, .key = keys[i]}};
    }
    gesso_app_desc app = {.width = 120,
                          .height = 40,
                          .headless = {8, scratch_path("last.png"), 0, script, strlen(keys)}};
    gesso_screen_desc first = named("a");
    diary[0] = 0;
    assert_ok(gesso_screen_run(&app, &first, &error) == GESSO_APP_OK);
}

static void the_top_screen_shows_and_those_that_it_lets_through(void **state) {
    (void)state;
    play("d.bxc");
    assert_string_equal(diary, "+a +d -d +b +x -x +c -c -b -a ");
    picture last = read_png(scratch_path("last.png"));
    for (int i = 0; i < 4; i++) {
        assert_int_equal(pixel_at(last, 100 + i, 0)[0], i == 1 || i == 2 ? 0 : 255);
    }
}

static void a_screen_outlasts_the_action_that_replaces_it(void **state) {
    (void)state;
    play("\t\r.d");
    assert_string_equal(diary, "+a +b !a -a -b ");
}

static void a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    play("");
    assert_true(allocations_at[1] > allocations_at[0]);
    assert_int_equal(allocations_at[7], allocations_at[2]);
}

static bool start_own(gesso_app *app, gesso_error *failure) {
    gesso_screen_desc first = named("a");
    return (app->user = gesso_screen_stack_create(app, &first, failure)) != NULL;
}

/* Keeps 'b' from the screens. */
static bool take_own_event(gesso_app *app, const gesso_event *input, gesso_error *failure) {
    return input->key == 'b' || gesso_screen_stack_take_event(app->user, input, failure);
}

static bool take_own_frame(gesso_app *app, gesso_error *failure) {
    return gesso_screen_stack_advance(app->user, failure);
}

static void stop_own(gesso_app *app) {
    gesso_screen_stack_destroy(app->user);
    assert_null(gesso_draw_list_at(app->list, 0));
}

static void an_app_with_its_own_callbacks_holds_a_stack(void **state) {
    (void)state;
    const gesso_scripted_event script[] = {{0, {GESSO_EVENT_KEY_DOWN, .key = 'b'}},
                                           {1, {GESSO_EVENT_KEY_DOWN, .key = 'd'}}};
    gesso_app_desc app = {start_own,
                          take_own_frame,
                          .event = take_own_event,
                          .stop = stop_own,
                          .width = 120,
                          .height = 40,
                          .headless = {2, NULL, 0, script, 2}};
    diary[0] = 0;
    assert_ok(gesso_app_run(&app, &error) == GESSO_APP_OK);
    assert_string_equal(diary, "+a +d -d -a ");
}

/* Each screen has a blue square; the first inverts its white background, and the second does not.
 */
static bool start_with_square(gesso_screen *screen, gesso_error *failure) {
    gesso_node_shape_desc square = {
        GESSO_RECTANGLE, {.position = {screen->user ? 4 : 0}}, {2, 2}, .color = "blue"};
    gesso_shader invert = {.text =
                               "vec4 effect(vec2 at) { return vec4(1.0 - source(at).rgb, 1); }"};
    gesso_screen_desc upper = {start_with_square, .user = screen, .shows_below = true};
    return gesso_node_add_shape(screen->root, &square, failure) &&
           (screen->user || (gesso_screen_add_effect(screen, invert, failure) &&
                             gesso_screen_push(screen, &upper, failure)));
}

static void a_screens_effect_spares_the_nodes_over_it(void **state) {
    (void)state;
    gesso_app_desc app = {.width = 8, .height = 2, .headless.output = scratch_path("effect.png")};
    assert_ok(!gesso_screen_run(&app, &(gesso_screen_desc){.start = start_with_square}, &error));
    picture image = read_png(app.headless.output);
    for (int x = 0; x < 8; x++) {
        assert_color(pixel_at(image, x, 0), 0, 0, x % 4 < 2 ? 255 : 0, 255, 0);
    }
}

static bool start_with_ball(gesso_screen *screen, gesso_error *failure) {
    gesso_scene *scene = gesso_screen_add_scene(screen, NULL, failure);
    gesso_spheres_desc ball = {1, (float[]){0.3F, 0.5F, 0}, .colors = (uint32_t[]){0xff8020}};
    gesso_shader effect = gesso_effect_shader(screen->user);
    /* Under a name of the user's, the same text is GL's to run. */
    effect.path = screen->app->height % 2 ? "mine" : effect.path;
    return scene && gesso_scene_add_spheres(scene, &ball, failure) &&
           gesso_screen_add_effect(screen, effect, failure);
}

static void effects_on_the_cpu_equal_their_formulas_as_in_gl(void **state) {
    (void)state;
    for (int height = 20; height < 22; height++) {
        gesso_app_desc app = {.width = 37,
                              .height = height,
                              .background = "#4080c0",
                              .headless.output = scratch_path("effect.png")};
        assert_ok(!gesso_screen_run(
            &app, &(gesso_screen_desc){start_with_ball, .user = "greyscale"}, &error));
        picture image = read_png(app.headless.output);
        assert_color(pixel_at(image, 36, 0), 116, 116, 116, 255, 1);
        assert_int_equal(pixel_at(image, 20, 6)[0], pixel_at(image, 20, 6)[2]);
        assert_ok(!gesso_screen_run(&app, &(gesso_screen_desc){start_with_ball, .user = "vignette"},
                                    &error));
        image = read_png(app.headless.output);
        for (int x = 0; x < 37; x++) {
            double off[2] = {(x + 0.5) / 37 - 0.5, 0.5 - 0.5 / height};
            double share = 1 - 0.8 * (off[0] * off[0] + off[1] * off[1]);
            assert_color(pixel_at(image, x, height - 1), (int)(64 * share + 0.5),
                         (int)(128 * share + 0.5), (int)(192 * share + 0.5), 255, 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_top_screen_shows_and_those_that_it_lets_through),
        cmocka_unit_test(a_screen_outlasts_the_action_that_replaces_it),
        cmocka_unit_test(a_screens_effect_spares_the_nodes_over_it),
        cmocka_unit_test(effects_on_the_cpu_equal_their_formulas_as_in_gl),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(an_app_with_its_own_callbacks_holds_a_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
