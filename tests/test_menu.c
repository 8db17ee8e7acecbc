#include "support/window.h"

static gesso_error error;
static gesso_canvas *canvas;
static const gesso_node *chosen;

static bool choose(gesso_node *item, gesso_error *failure) {
    (void)failure;
    chosen = item;
    return true;
}

/* Three boxes of 20 by 10, 5 apart, in a menu whose middle is at 100, 100. */
static void make_menu(bool is_row, gesso_node *items[3]) {
    assert_ok(canvas = gesso_canvas_create(test_context(), NULL, &error));
    gesso_menu_desc desc = {
        .place = {{100, 100}, .anchor = {0.5F, 0.5F}}, .is_row = is_row, .padding = 5};
    gesso_node *menu = gesso_node_add_menu(gesso_canvas_root(canvas), &desc, &error);
    for (int i = 0; i < 3; i++) {
        assert_ok(items[i] = gesso_node_add_group(menu, NULL, &error));
        items[i]->size[0] = 20;
        items[i]->size[1] = 10;
        items[i]->action = choose;
    }
}

static const gesso_node *send(gesso_event event) {
    chosen = NULL;
    assert_ok(gesso_canvas_take_event(canvas, &event, NULL, &error));
    return chosen;
}

static const gesso_node *click(float x, float y) {
    assert_null(send((gesso_event){GESSO_EVENT_PRESS, .x = x, .y = y}));
    return send((gesso_event){GESSO_EVENT_RELEASE, .x = x, .y = y});
}

static const gesso_node *enter_after(int key) {
    assert_null(send((gesso_event){GESSO_EVENT_KEY_DOWN, .key = key}));
    return send((gesso_event){GESSO_EVENT_KEY_DOWN, .key = GESSO_KEY_ENTER});
}

static void clicks_and_taps_choose_the_item_under_them(void **state) {
    (void)state;
    gesso_node *items[3];
    for (int is_row = 0; is_row < 2; is_row++) {
        make_menu(is_row, items);
        assert_null(is_row ? click(112, 100) : click(100, 107));
        assert_ptr_equal(is_row ? click(66, 100) : click(100, 119), items[0]);
        assert_ptr_equal(is_row ? click(134, 100) : click(100, 81), items[2]);
        gesso_event press = {GESSO_EVENT_PRESS, .x = 100, .y = 100, .finger = 1};
        gesso_event tap = {GESSO_EVENT_RELEASE, .x = 100, .y = 100, .clicks = 1, .finger = 1};
        assert_null(send(tap));
        send(press);
        assert_null(send((gesso_event){GESSO_EVENT_RELEASE, .x = 0}));
        send(press);
        assert_ptr_equal(send(tap), items[1]);
        send(press);
        gesso_node_destroy(items[1]);
        assert_null(send(tap));
        gesso_canvas_destroy(canvas);
    }
}

static void keys_go_round_the_items_that_can_be_chosen(void **state) {
    (void)state;
    gesso_node *items[3];
    make_menu(false, items);
    assert_null(enter_after(GESSO_KEY_LEFT));
    assert_ptr_equal(enter_after(GESSO_KEY_DOWN), items[0]);
    assert_ptr_equal(enter_after(GESSO_KEY_UP), items[2]);
    items[1]->hidden = true;
    assert_ptr_equal(enter_after(GESSO_KEY_UP), items[0]);
    items[2]->action = NULL;
    assert_ptr_equal(enter_after(GESSO_KEY_TAB), items[0]);
    gesso_canvas_destroy(canvas);
}

static void wait_for_corner(int red, int green, int blue, int tolerance) {
    uint8_t rgba[] = {(uint8_t)red, (uint8_t)green, (uint8_t)blue, 255};
    window_wait_for_picture((picture){1, 1, rgba}, tolerance);
}

static void the_example_is_clicked_through(void **state) {
    (void)state;
    if (!GESSO_HAS_WINDOW) {
        skip();
    }
    windowed program = window_start((const char *[]){GESSO_BUILD_DIR "/examples/menu", NULL});
    wait_for_corner(32, 40, 48, 0);
    xdotool("mousemove", "640", "325", "click", "1");
    /* The picture's bottom left texel, 0, 254, 200, is turned to the top left and inverted. */
    wait_for_corner(255, 0, 55, 5);
    assert_color(pixel_at(window_picture(1280, 720), 1279, 719), 0, 255, 49, 255, 5);
    xdotool("key", "space");
    wait_for_corner(32, 40, 48, 0);
    xdotool("mousemove", "640", "395", "click", "1");
    assert_int_equal(window_wait_for_exit(&program), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clicks_and_taps_choose_the_item_under_them),
        cmocka_unit_test(keys_go_round_the_items_that_can_be_chosen),
        cmocka_unit_test_setup_teardown(the_example_is_clicked_through, display_start,
                                        display_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
