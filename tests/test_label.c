/* Labels. Widths are those of DejaVu Sans, which has 2048 units to the em. */
#include "support/calls.h"

#include <math.h>

static const gesso_view VIEW = {.width = 800, .height = 400};
static gesso_error error;
static gesso_font *sans;

static int open_font(void **state) {
    (void)state;
    return !(sans = gesso_font_create(&(gesso_font_desc){.name = "DejaVu Sans"}, &error));
}

static int close_font(void **state) {
    (void)state;
    gesso_font_destroy(sans);
    return 0;
}

static gesso_label *make_label(gesso_label_desc desc) {
    desc.style.font = desc.style.font ? desc.style.font : sans;
    gesso_label *label = gesso_label_create(test_context(), &desc, &error);
    assert_ok(label);
    return label;
}

static gesso_rect box_of(const char *text, gesso_label_style style) {
    gesso_label *label = make_label((gesso_label_desc){text, .style = style});
    gesso_rect box = gesso_label_rect(label, &VIEW);
    gesso_label_destroy(label);
    return box;
}

static picture picture_of(gesso_label_desc desc, gesso_capture_desc capture) {
    gesso_label *label = make_label(desc);
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(gesso_draw_list_add_producer(list, gesso_label_producer(label), &error));
    picture image = draw_list_picture(list, (gesso_camera){0}, capture);
    gesso_draw_list_destroy(list);
    gesso_label_destroy(label);
    return image;
}

static picture small(const char *text, gesso_label_style style) {
    return picture_of((gesso_label_desc){text, style, .place.offset = {8, 8}},
                      (gesso_capture_desc){160, 90, .samples = 1});
}

static bool look_alike(const char *a, const char *b, gesso_label_style style) {
    return count_different(small(a, style), small(b, style), 0) == 0;
}

static void widths_are_the_fonts_advances_less_its_kerning(void **state) {
    (void)state;
    /* A and V are 1401 wide and kern by -131; a line is 2384 tall. */
    gesso_label_style style = {.size = 256};
    assert_int_equal(box_of("A", style).width, (int)ceil(1401 / 8.0));
    assert_int_equal(box_of("AV", style).width, (int)ceil((2 * 1401 - 131) / 8.0));
    assert_int_equal(box_of("A\nV\nA", style).height, 3 * 2384 / 8);
    assert_int_equal(box_of("i\tA", style).width, (int)ceil((4 * 651 + 1401) / 8.0));
    style.tab_width = 500;
    assert_int_equal(box_of("i\tA", style).width, 500 + 176);
    assert_int_equal(box_of("", style).height, 0);
}

static void a_letter_is_upright_and_has_its_colour(void **state) {
    (void)state;
    picture image = small("L", (gesso_label_style){.size = 64, .color = "#0040ff"});
    /* The baseline is 24 pixels up. The stem is at 6 to 12 across, and the foot reaches 35. */
    assert_color(pixel_at(image, 8 + 9, 30), 0, 64, 255, 255, 0);
    assert_color(pixel_at(image, 8 + 30, 63), 0, 64, 255, 255, 0);
    assert_color(pixel_at(image, 8 + 30, 24), 255, 255, 255, 255, 0);
    image = small("L", (gesso_label_style){.size = 64, .color = "#00000080", .halo = "red"});
    assert_color(pixel_at(image, 8 + 9, 30), 127, 0, 0, 255, 1);
    assert_color(pixel_at(image, 8 + 16, 30), 255, 0, 0, 255, 0);
    assert_color(pixel_at(image, 8 + 24, 30), 255, 255, 255, 255, 0);
}

static void text_as_it_is_really_saved_looks_the_same(void **state) {
    (void)state;
    gesso_label_style style = {0};
    assert_true(look_alike("\xef\xbb\xbf"
                           "5 Å\r\nα\r\n",
                           "5 Å\nα", style));
    assert_true(look_alike("5 \xc5 x\xe2", "5 \xef\xbf\xbd x\xef\xbf\xbd", style));
    assert_true(look_alike("a\rb", "a\nb", style));
    assert_false(look_alike("α", "β", style));
}

static void lines_wrap_and_align(void **state) {
    (void)state;
    gesso_label_style style = {.wrap_width = 70};
    assert_true(look_alike("one two three", "one two\nthree", style));
    assert_true(look_alike("mmmmmm", "mmmm\nmm", style));
    for (gesso_align align = GESSO_ALIGN_LEFT; align <= GESSO_ALIGN_RIGHT; align++) {
        picture image = small("███\n█", (gesso_label_style){.size = 26, .align = align});
        for (unsigned column = 0; column < 3; column++) {
            assert_int_equal(pixel_at(image, 18 + 20 * column, 66)[0], column == align ? 0 : 255);
        }
    }
}

static void a_missing_character_comes_from_another_font(void **state) {
    (void)state;
    /* DejaVu Sans Mono has no Hebrew, so with no fallback both would be its "missing" glyph. */
    gesso_font *mono = gesso_font_create(&(gesso_font_desc){.name = "DejaVu Sans Mono"}, &error);
    assert_ok(mono);
    assert_false(look_alike("א", "ש", (gesso_label_style){.font = mono}));
    assert_int_equal(box_of("iiii", (gesso_label_style){mono, .size = 256}).width,
                     (int)ceil(4 * 1233 / 8.0));
    gesso_font_destroy(mono);
}

static void tiles_and_samples_change_no_pixel(void **state) {
    (void)state;
    gesso_label_desc desc = {"Across the seams\nof four tiles: Ågj",
                             {.size = 40, .halo = "yellow", .backing = "#0000ff60"},
                             {{0.5F, 0.5F}, .origin = {0.5F, 0.5F}}};
    picture whole = picture_of(desc, (gesso_capture_desc){701, 371, .samples = 1});
    assert_color(pixel_at(whole, 350, 185 - 55), 159, 159, 255, 255, 1);
    const int samples[] = {9, 16, 8, 3};
    for (size_t i = 0; i < 4; i++) {
        picture tiled = picture_of(desc, (gesso_capture_desc){701, 371, .samples = samples[i]});
        assert_int_equal(count_different(whole, tiled, 0), 0);
    }
}

/* GL draws whatever comes before a call, even one that does nothing. */
static picture picture_by_gl(gesso_label *label, gesso_capture_desc capture) {
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(gesso_draw_list_add_producer(list, gesso_label_producer(label), &error) &&
              gesso_draw_list_add(list, &(gesso_draw_call){0}, &error));
    picture image = draw_list_picture(list, (gesso_camera){0}, capture);
    gesso_draw_list_destroy(list);
    return image;
}

static void a_label_too_large_to_keep_has_the_same_pixels_in_parts_and_by_gl(void **state) {
    (void)state;
    gesso_label_desc desc = {
        "Ågj@\nWy",
        {.size = 260, .color = "#204060c0", .halo = "yellow", .backing = "#0000ff60"},
        .place.offset = {-110, -120}};
    gesso_capture_desc capture = {701, 571, .samples = 1, .background = "#ff8000"};
    picture whole = picture_of(desc, capture);
    assert_color(pixel_at(whole, 690, 500), 159, 80, 96, 255, 1);
    gesso_label *label = make_label(desc);
    const int samples[] = {16, 18, 1, 2};
    for (size_t i = 0; i < 4; i++) {
        capture.samples = samples[i];
        assert_int_equal(count_different(whole, picture_of(desc, capture), 0), 0);
        assert_int_equal(count_different(whole, picture_by_gl(label, capture), 1), 0);
    }
    gesso_label_destroy(label);
}

static bool stamp_twice(void *user, const gesso_view *view, gesso_frame *frame,
                        gesso_error *cause) {
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        gesso_label_set_place(user, &(gesso_label_place){.offset = {8, 8 + 19 * (float)i}});
        ok = gesso_label_producer(user).prepare(user, view, frame, cause);
    }
    return ok;
}

static void a_label_can_be_moved_and_drawn_again_in_one_frame(void **state) {
    (void)state;
    gesso_label *label = make_label((gesso_label_desc){.text = "twice"});
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(gesso_draw_list_add_producer(list, (gesso_producer){stamp_twice, label}, &error));
    picture image =
        draw_list_picture(list, (gesso_camera){0}, (gesso_capture_desc){160, 90, .samples = 1});
    assert_int_equal(count_different(image, small("twice\ntwice", (gesso_label_style){0}), 0), 0);
    gesso_draw_list_destroy(list);
    gesso_label_destroy(label);
}

static void the_box_lies_where_its_place_says(void **state) {
    (void)state;
    gesso_label_desc desc = {
        "Here", {.color = "red", .backing = "red"}, {{1, 1}, {1, 1}, .offset = {-5, -7}}};
    gesso_rect box = box_of(desc.text, desc.style);
    assert_only_rect(picture_of(desc, (gesso_capture_desc){100, 60, .samples = 4}),
                     (gesso_rect){95 - box.width, 53 - box.height, box.width, box.height},
                     0xff0000ff);

    desc.place = (gesso_label_place){.follows_point = true, .point = {1, -0.5, -3}};
    gesso_label *label = make_label(desc);
    double pixels_per_unit = 200 / (8 * tan(M_PI / 12));
    assert_int_equal(gesso_label_rect(label, &VIEW).x, lround(400 + pixels_per_unit));
    assert_int_equal(gesso_label_rect(label, &VIEW).y, lround(200 - pixels_per_unit / 2));
    gesso_view flat = {{.ortho_height = 4}, 2400, 1200, {600, 0, 30, 30}, .scale = 3};
    assert_int_equal(gesso_label_rect(label, &flat).x, 500);
    const double hidden[] = {6, NAN};
    for (size_t i = 0; i < 2; i++) {
        desc.place.point[2] = hidden[i];
        gesso_label_set_place(label, &desc.place);
        assert_int_equal(gesso_label_rect(label, &VIEW).width, 0);
    }
    gesso_label_destroy(label);
}

static void a_failed_change_leaves_the_label_as_it_was(void **state) {
    (void)state;
    gesso_label *label = make_label((gesso_label_desc){.text = "kept"});
    gesso_texture *texture = gesso_label_texture(label);
    char *text = keep(calloc(100002, 1));
    assert_false(gesso_label_set_text(label, memset(text, 'm', 5000), &error));
    assert_contains(error.message, "past the limit");
    assert_false(gesso_label_set_text(label, memset(text, 'm', 100001), &error));
    assert_contains(error.message, "at most 100000 bytes");
    assert_false(gesso_label_set_style(label, &(gesso_label_style){.size = NAN}, &error));
    assert_contains(error.message, "size must be");
    assert_false(gesso_label_set_style(label, &(gesso_label_style){.halo = "plaid"}, &error));
    assert_contains(error.message, "plaid");
    assert_ok(gesso_label_set_text(label, "kept", &error));
    assert_ptr_equal(gesso_label_texture(label), texture);
    assert_ok(gesso_label_set_text(label, "A", &error) &&
              gesso_label_set_style(label, &(gesso_label_style){sans, .size = 256}, &error));
    assert_int_equal(gesso_label_rect(label, &VIEW).width, 176);
    gesso_label_destroy(label);
    assert_null(gesso_font_create(&(gesso_font_desc){.path = write_text("a.ttf", "no")}, &error));
    assert_contains(error.message, "a.ttf: cannot be read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(widths_are_the_fonts_advances_less_its_kerning),
        cmocka_unit_test(a_letter_is_upright_and_has_its_colour),
        cmocka_unit_test(text_as_it_is_really_saved_looks_the_same),
        cmocka_unit_test(lines_wrap_and_align),
        cmocka_unit_test(a_missing_character_comes_from_another_font),
        cmocka_unit_test(tiles_and_samples_change_no_pixel),
        cmocka_unit_test(a_label_too_large_to_keep_has_the_same_pixels_in_parts_and_by_gl),
        cmocka_unit_test(a_label_can_be_moved_and_drawn_again_in_one_frame),
        cmocka_unit_test(the_box_lies_where_its_place_says),
        cmocka_unit_test(a_failed_change_leaves_the_label_as_it_was)};
    return cmocka_run_group_tests(tests, open_font, close_font);
}
