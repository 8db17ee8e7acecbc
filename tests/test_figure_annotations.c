/* Scale bars, legends and labels, measured in pixels. */
#include "gpu/internal.h"
#include "spatial/lens.h"
#include "support/calls.h"
#include "support/patches.h"

#include <malloc.h>

enum {
    INK = 0x202328,
    RED = 0xff0000,
    BLUE = 0x0000ff
};

static gesso_error error;
static gesso_annotations *notes;
static gesso_draw_list *list;
static const gesso_camera FRONT = {.eye = {0, 0, 100}, .ortho_height = 40};
static const gesso_legend TWO = {"Kind", .count = 2, .entries = {{"First", RED}, {"Second", BLUE}}};

static int stop(void **state) {
    (void)state;
    gesso_draw_list_destroy(list);
    gesso_annotations_destroy(notes);
    return 0;
}

static void begin(gesso_annotations_desc desc) {
    stop(NULL);
    assert_ok(notes = gesso_annotations_create(test_context(), &desc, &error));
    assert_ok(list = gesso_draw_list_create(test_context(), &error));
    assert_ok(gesso_draw_list_add_producer(list, gesso_annotations_producer(notes), &error));
}

static picture seen(gesso_camera camera, int width, int height, int samples) {
    return draw_list_picture(list, camera, (gesso_capture_desc){width, height, .samples = samples});
}

/* The bar lies under its text, so it is the lowest row of ink. */
static size_t bar_length(picture image, uint32_t ink) {
    int row = find_color(image, ink, 0).bottom - 1;
    assert_true(row > 0);
    return find_color((picture){image.width, 1, (uint8_t *)pixel_at(image, 0, row)}, ink, 0).count;
}

static void the_scale_bar_is_true_at_the_target(void **state) {
    (void)state;
    begin((gesso_annotations_desc){.scale_bar = true, .scale_length = 12, .unit = "Å"});
    for (int samples = 1; samples <= 16; samples *= 4) {
        assert_int_equal(bar_length(seen(FRONT, 600, 400, samples), INK), 120);
    }
    /* A right angle of view is twice as tall as the target is far. */
    gesso_camera camera = {.eye = {0, 0, 50}, .fov_degrees = 90};
    assert_int_equal(bar_length(seen(camera, 600, 400, 1), INK), 48);
}

static void the_bar_chooses_a_round_length_and_light_ink_on_black(void **state) {
    (void)state;
    begin((gesso_annotations_desc){"black", .scale_bar = true});
    /* A sixth of the width is 8, and 5 is the round length below it. */
    assert_int_equal(bar_length(seen(FRONT, 480, 400, 1), 0xf0f0f0), 50);
}

static void a_legend_lists_its_colours_once_within_its_measure(void **state) {
    (void)state;
    begin((gesso_annotations_desc){0});
    assert_ok(gesso_annotations_add_legend(notes, &TWO, &error));
    picture image = seen(FRONT, 600, 420, 1);
    patch red = find_color(image, RED, 0), blue = find_color(image, BLUE, 0);
    assert_true(red.count == 81 && blue.count == 81 && red.left == blue.left);
    assert_int_equal(blue.top - red.top, 13);
    gesso_rect corner;
    assert_ok(gesso_annotations_measure_legends(notes, 600, 420, &corner, &error));
    assert_int_equal(corner.x, red.left);
    assert_in_range(420 - corner.y, blue.bottom, blue.bottom + 5);
    assert_ok(gesso_annotations_add_legend(notes, &TWO, &error));
    assert_int_equal(count_different(image, seen(FRONT, 600, 420, 1), 0), 0);
}

static void a_map_has_its_highest_colour_on_top(void **state) {
    (void)state;
    begin((gesso_annotations_desc){0});
    gesso_legend map = TWO;
    map.is_continuous = true;
    assert_ok(gesso_annotations_add_legend(notes, &map, &error));
    picture image = seen(FRONT, 840, 840, 1);
    patch red = find_color(image, RED, 40), blue = find_color(image, BLUE, 40);
    assert_true(blue.count > 0 && red.count > 0 && blue.bottom < red.top);
    assert_float_equal(find_color(image, 0x800080, 20).y, (red.y + blue.y) / 2, 1);
}

static void long_legends_shrink_to_fit(void **state) {
    (void)state;
    begin((gesso_annotations_desc){0});
    gesso_legend many = {"Many", .count = GESSO_MOST_LEGEND_ENTRIES};
    assert_ok(gesso_annotations_add_legend(notes, &many, &error));
    assert_ok(gesso_annotations_add_legend(notes, &TWO, &error));
    assert_in_range(find_color(seen(FRONT, 300, 200, 1), BLUE, 0).bottom, 180, 199);
}

static void labels_follow_their_points_and_avoid_each_other(void **state) {
    (void)state;
    begin((gesso_annotations_desc){0});
    assert_ok(gesso_annotations_add_label(notes, "HHH", (double[]){10, 5, 0}, &error));
    patch one = find_color(seen(FRONT, 800, 800, 1), INK, 60);
    assert_float_equal(one.x, 600, 2);
    assert_in_range(one.bottom, 280, 300);
    assert_ok(gesso_annotations_add_label(notes, "HHH", (double[]){10, 5, 0}, &error));
    assert_int_equal(find_color(seen(FRONT, 800, 800, 1), INK, 60).count, 2 * one.count);
    gesso_annotations_clear_labels(notes);
    assert_int_equal(find_color(seen(FRONT, 800, 800, 1), INK, 60).count, 0);
}

static void crowded_labels_keep_off_each_other_and_the_subject(void **state) {
    (void)state;
    enum {
        COUNT = 40
    };
    begin((gesso_annotations_desc){0});
    assert_ok(gesso_annotations_keep_clear(notes, (double[3]){0}, 3, true, &error));
    uint64_t seed = 5;
    for (int i = 0; i < COUNT; i++) {
        double point[3] = {random_between(&seed, -4, 4), random_between(&seed, -4, 4), 0};
        assert_ok(gesso_annotations_add_label(notes, formatted("H%d", i), point, &error));
    }
    picture image = seen(FRONT, 800, 800, 1);
    for (size_t i = 0; i < COUNT; i++) {
        gesso_rect box = gesso_annotations_label_rect(notes, i);
        assert_true(box.width > 0);
        assert_true(
            gesso_rect_is_empty(gesso_rect_intersection(box, (gesso_rect){362, 362, 76, 76})));
        for (size_t k = 0; k < i; k++) {
            assert_true(gesso_rect_is_empty(
                gesso_rect_intersection(box, gesso_annotations_label_rect(notes, k))));
        }
    }
    /* Only leaders can have inked the subject. */
    size_t inked = 0;
    for (int i = 0; i < 76 * 76; i++) {
        inked += *pixel_at(image, 362 + i % 76, 362 + i / 76) < 230;
    }
    assert_true(inked > 100);
}

static void a_held_label_keeps_its_side(void **state) {
    (void)state;
    begin((gesso_annotations_desc){0});
    assert_ok(gesso_annotations_keep_clear(notes, (double[]){0, 2, 0}, 2, true, &error) &&
              gesso_annotations_add_label(notes, "HHH", (double[3]){0}, &error) &&
              gesso_annotations_hold(notes, &(gesso_view){FRONT, 800, .height = 800}, &error));
    gesso_rect first = gesso_annotations_label_rect(notes, 0);
    assert_true(first.y < 400);
    gesso_annotations_clear_labels(notes);
    assert_ok(gesso_annotations_add_label(notes, "HHH", (double[]){1, 0, 0}, &error));
    seen(FRONT, 800, 800, 1);
    gesso_rect later = gesso_annotations_label_rect(notes, 0);
    assert_true(later.x == first.x + 20 && later.y == first.y);
}

/* A crowd turns by half a degree a frame, in which no point moves by more than two pixels. */
static void held_labels_neither_jump_nor_overlap(void **state) {
    (void)state;
    enum {
        COUNT = 24,
        FRAMES = 240
    };
    begin((gesso_annotations_desc){0});
    uint64_t seed = 9;
    for (int i = 0; i < COUNT; i++) {
        double point[3] = {random_between(&seed, -9, 9), random_between(&seed, -9, 9),
                           random_between(&seed, -9, 9)};
        assert_ok(gesso_annotations_add_label(notes, formatted("His%d", i), point, &error));
    }
    gesso_camera camera = FRONT;
    assert_ok(gesso_annotations_hold(notes, &(gesso_view){camera, 400, .height = 400}, &error));
    gesso_rect before[COUNT] = {0};
    size_t shown = 0;
    for (int frame = 0; frame < FRAMES; frame++, gesso_camera_turn(&camera, 0, 0.5, 0)) {
        seen(camera, 400, 400, 2);
        for (size_t i = 0; i < COUNT; i++) {
            gesso_rect box = gesso_annotations_label_rect(notes, i);
            assert_true(box.width > 0 || frame > 0);
            assert_true(box.width == 0 || before[i].width == 0 ||
                        (abs(box.x - before[i].x) <= 2 && abs(box.y - before[i].y) <= 4));
            for (size_t k = 0; k < i; k++) {
                assert_true(gesso_rect_is_empty(gesso_rect_intersection(box, before[k])));
            }
            before[i] = box;
            shown += box.width > 0;
        }
    }
    assert_true(shown > 0.75 * COUNT * FRAMES);
}

static void a_label_stands_by_its_clearest_part(void **state) {
    (void)state;
    begin((gesso_annotations_desc){0});
    const double parts[][3] = {{10, 0, 0}, {0, 0, 0}};
    assert_ok(
        gesso_annotations_keep_clear(notes, (double[3]){0}, 4, false, &error) &&
        gesso_annotations_add(notes, &(gesso_annotation){"H", .parts = parts, 2, 0.4F}, &error));
    seen(FRONT, 800, 800, 1);
    assert_in_range(gesso_annotations_label_rect(notes, 0).x, 560, 630);
}

static void the_edge_of_the_picture_cuts_no_label(void **state) {
    (void)state;
    begin((gesso_annotations_desc){0});
    const double places[][3] = {{0, 0, 0}, {19.8, 0, 0}, {-19.8, 0, 0}, {0, 19.8, 0}, {21, 0, 0}};
    size_t whole = 0;
    for (int i = 0; i < 5; i++) {
        gesso_annotations_clear_labels(notes);
        assert_ok(gesso_annotations_add_label(notes, "HHHHH", places[i], &error));
        size_t count = find_color(seen(FRONT, 800, 800, 1), INK, 60).count;
        whole = i == 0 ? count : whole;
        assert_int_equal(count, i < 4 ? whole : 0);
    }
    assert_true(whole > 0);
}

static void tiles_have_no_seams(void **state) {
    (void)state;
    enum {
        SIDE = 120,
        TILE = 20
    };
    begin((gesso_annotations_desc){.scale_bar = true, .scale_length = 15});
    assert_ok(gesso_annotations_add_legend(notes, &TWO, &error));
    for (int i = 0; i < 3; i++) {
        assert_ok(gesso_annotations_add_label(notes, "Label", (double[]){i, -5, 0}, &error));
    }
    picture whole = seen(FRONT, SIDE, SIDE, 1);
    gesso_target *target = gesso_target_create(
        test_context(), &(gesso_target_desc){.width = TILE, .height = TILE}, &error);
    gesso_draw_list *cleared = gesso_draw_list_create(test_context(), &error);
    gesso_draw_call clear = {.clear = {.color = true, .rgba = {1, 1, 1, 1}}};
    assert_ok(target && cleared && gesso_draw_list_add(cleared, &clear, &error) &&
              gesso_draw_list_add_producer(cleared, gesso_annotations_producer(notes), &error));
    for (int i = 0; i < SIDE / TILE * SIDE / TILE; i++) {
        gesso_rect tile = {i * TILE % SIDE, i * TILE / SIDE * TILE, TILE, TILE};
        assert_ok(gesso_draw_list_run(cleared, &(gesso_view){FRONT, SIDE, SIDE, .tile = tile},
                                      target, &error));
        picture part = target_picture(target, TILE, TILE);
        for (int y = 0; y < TILE; y++) {
            picture row = {TILE, 1, (uint8_t *)pixel_at(whole, tile.x, SIDE - tile.y - TILE + y)};
            assert_int_equal(
                count_different(row, (picture){TILE, 1, (uint8_t *)pixel_at(part, 0, y)}, 1), 0);
        }
    }
    gesso_draw_list_destroy(cleared);
    gesso_target_destroy(target);
}

static void begin_with_everything(void) {
    begin((gesso_annotations_desc){.scale_bar = true});
    assert_ok(gesso_annotations_add_legend(notes, &TWO, &error));
    uint64_t seed = 3;
    for (int i = 0; i < 60; i++) {
        double point[3] = {random_between(&seed, -25, 25), random_between(&seed, -20, 20), i - 30};
        assert_ok(gesso_annotations_add_label(notes, formatted("Ågj %d", i), point, &error));
    }
}

/* The annotations that are kept are drawn by GL, since a call follows them. */
static void what_is_kept_between_views_equals_a_fresh_picture(void **state) {
    (void)state;
    const struct {
        double turn, zoom;
        int width, height, samples;
    } views[] = {{0, 1, 700, 500, 1},  {0, 1, 700, 500, 4},   {3, 1, 700, 500, 1},
                 {3, 10, 700, 500, 1}, {3, 100, 700, 500, 1}, {3, 1000, 700, 500, 1},
                 {0, 1, 720, 500, 9},  {0, 1, 700, 640, 32}};
    begin_with_everything();
    gesso_annotations *kept = notes;
    gesso_draw_list *by_gl = list;
    notes = NULL;
    list = NULL;
    assert_ok(gesso_draw_list_add(by_gl, &(gesso_draw_call){0}, &error));
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        gesso_camera camera = FRONT;
        gesso_camera_orbit(&camera, views[i].turn, 0);
        gesso_camera_zoom(&camera, views[i].zoom);
        gesso_capture_desc desc = {views[i].width, views[i].height, .samples = views[i].samples};
        begin_with_everything();
        picture fresh = seen(camera, desc.width, desc.height, 1);
        assert_int_equal(
            count_different(fresh, seen(camera, desc.width, desc.height, desc.samples), 0), 0);
        assert_int_equal(count_different(fresh, draw_list_picture(by_gl, camera, desc), 2), 0);
    }
    gesso_draw_list_destroy(by_gl);
    gesso_annotations_destroy(kept);
}

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Whole, these labels would take over 500 MB. */
static void a_posters_labels_take_about_a_tile_of_memory(void **state) {
    (void)state;
    enum {
        SIDE = 60000,
        TILE = 600
    };
    size_t before = heap_bytes();
    begin_with_everything();
    static uint32_t pixels[TILE * TILE];
    size_t inked = 0;
    for (int i = 0; i < 20; i++) {
        gesso_view view = {
            FRONT, SIDE, SIDE, {i * 3000, i * 3000, TILE, TILE}, .stage = GESSO_VIEW_PART};
        assert_ok(gesso_draw_list_read(list, &view, NULL, (float[4]){0}, pixels, &error));
        inked += memcmp(pixels, pixels + 1, sizeof pixels - sizeof *pixels) != 0;
        assert_true(heap_bytes() < before + 3 * sizeof pixels);
    }
    assert_true(inked > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scale_bar_is_true_at_the_target),
        cmocka_unit_test(the_bar_chooses_a_round_length_and_light_ink_on_black),
        cmocka_unit_test(a_legend_lists_its_colours_once_within_its_measure),
        cmocka_unit_test(a_map_has_its_highest_colour_on_top),
        cmocka_unit_test(long_legends_shrink_to_fit),
        cmocka_unit_test(labels_follow_their_points_and_avoid_each_other),
        cmocka_unit_test(crowded_labels_keep_off_each_other_and_the_subject),
        cmocka_unit_test(a_held_label_keeps_its_side),
        cmocka_unit_test(held_labels_neither_jump_nor_overlap),
        cmocka_unit_test(a_label_stands_by_its_clearest_part),
        cmocka_unit_test(the_edge_of_the_picture_cuts_no_label),
        cmocka_unit_test(tiles_have_no_seams),
        cmocka_unit_test(what_is_kept_between_views_equals_a_fresh_picture),
        cmocka_unit_test(a_posters_labels_take_about_a_tile_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, stop);
}
