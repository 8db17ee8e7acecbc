/* 2D shapes against their areas and a brute-force test of points; blend modes; tweens and frames.
 */
#include "base/memory.h"
#include "shader_checks.h"

#include <math.h>

enum {
    SIDE = 96
};

static gesso_canvas *canvas;
static gesso_node *root;

static int make_canvas(void **state) {
    (void)state;
    assert_ok(canvas = gesso_canvas_create(test_context(), NULL, &error));
    root = gesso_canvas_root(canvas);
    return 0;
}

static int destroy_canvas(void **state) {
    (void)state;
    gesso_canvas_destroy(canvas);
    return 0;
}

static gesso_node *add(gesso_node *parent, gesso_node_shape_desc desc) {
    gesso_node *node = gesso_node_add_shape(parent, &desc, &error);
    assert_ok(node);
    return node;
}

static picture draw(int samples, const char *background) {
    return producer_picture(gesso_canvas_producer(canvas), (gesso_camera){0},
                            (gesso_capture_desc){SIDE, SIDE, samples, .background = background});
}

static const float ELL[] = {-20, -20, 20, -20, 20, -5, -5, -5, -5, 20, -20, 20};

static void shapes_cover_their_areas_at_any_angle_and_scale(void **state) {
    (void)state;
    const struct {
        gesso_node_shape_desc desc;
        double area;
    } cases[] = {
        {{GESSO_RECTANGLE, .size = {30, 20}}, 600},
        {{GESSO_RECTANGLE, .size = {30, 20}, .radius = 8}, 600 - (4 - M_PI) * 64},
        {{GESSO_RECTANGLE, .size = {30, 20}, .line_width = 3}, 600 - 24 * 14},
        {{GESSO_RECTANGLE, .size = {30, 0.4F}}, 12},
        {{GESSO_CIRCLE, .radius = 20}, M_PI * 400},
        {{GESSO_CIRCLE, .radius = 20, .line_width = 2}, M_PI * (400 - 324)},
        {{GESSO_CIRCLE, .size = {30, 14}}, M_PI * 15 * 7},
        {{GESSO_LINE, .line_width = 6, .points = ELL, .point_count = 2}, 240 + M_PI * 9},
        {{GESSO_LINE, .line_width = 4, .points = ELL, .point_count = 3}, 220 + M_PI * 5 - 4},
        {{GESSO_POLYGON, .points = ELL, .point_count = 4}, 487.5},
        {{GESSO_POLYGON, .points = ELL, .point_count = 6}, 1600 - 625}};
    for (size_t i = 0; i < 2 * GESSO_COUNT(cases); i++) {
        gesso_node *node = add(root, cases[i / 2].desc);
        node->position[0] = node->position[1] = 48.3F;
        node->rotation_degrees = i % 2 ? 33 : 0;
        node->scale[0] = i % 2 ? -1.25F : 1;
        node->scale[1] = i % 2 ? 1.25F : 1;
        picture image = draw(1, "transparent");
        double sum = 0;
        for (int at = 0; at < SIDE * SIDE; at++) {
            sum += image.rgba[4 * at + 3] / 255.0;
        }
        double area = cases[i / 2].area * (i % 2 ? 1.25 * 1.25 : 1);
        require(fabs(sum - area) < 1 + area / 100, "shape %zu covers %g, not %g", i, sum, area);
        assert_int_equal(count_different(image, draw(9, "transparent"), 1), 0);
        gesso_node_destroy(node);
    }
}

static void a_sheared_rectangle_is_where_its_points_are(void **state) {
    (void)state;
    gesso_node *group =
        gesso_node_add_group(root, &(gesso_node_place){.origin = {0.5F, 0.5F}}, &error);
    group->scale[0] = 2;
    add(group,
        (gesso_node_shape_desc){GESSO_RECTANGLE, {.rotation_degrees = 45}, .size = {20, 20}});
    picture image = draw(1, "transparent");
    for (int at = 0; at < SIDE * SIDE; at++) {
        int row = SIDE - 1 - at / SIDE;
        double x = (at % SIDE + 0.5 - 48) / 2;
        double y = row + 0.5 - 48;
        double outside = fmax(fabs((x + y) * M_SQRT1_2 - 10), fabs((y - x) * M_SQRT1_2 - 10)) - 10;
        int alpha = image.rgba[4 * at + 3];
        require(fabs(outside) < 0.5 || alpha == (outside < 0 ? 255 : 0), "pixel %d is %d", at,
                alpha);
    }
}

/* With one sample and no GPU, the CPU draws so many; with more samples, GL does. */
static void many_shapes_are_the_same_on_the_cpu_and_in_gl(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < 240; i++) {
        gesso_node *node =
            add(root, (gesso_node_shape_desc){1 + i % 4, .size = {(float)(5 + i % 40), 9},
                                              .radius = (float)(i % 3 * 3),
                                              .color = i % 5 ? "#3080e0c0" : "orange",
                                              .line_width = i % 7 < 4 ? 0 : 1.5F, .points = ELL,
                                              .point_count = i % 8 == 2   ? 2
                                                             : i % 8 == 3 ? 4
                                                                          : 6});
        node->position[0] = (float)random_between(&seed, -30, SIDE + 30);
        node->position[1] = (float)random_between(&seed, -30, SIDE + 30);
        node->rotation_degrees = (float)random_between(&seed, 0, 360);
    }
    assert_int_equal(count_different(draw(1, "white"), draw(4, "white"), 4), 0);
}

static void blend_modes_equal_their_formulas(void **state) {
    (void)state;
    const double under[] = {0.8, 0.4, 0.2};
    const double over[] = {0.2, 0.6, 1};
    const double alpha = 0.4;
    gesso_texture *texture = texture_of((picture){1, 1, (uint8_t[]){51, 153, 255, 102}});
    add(root, (gesso_node_shape_desc){GESSO_RECTANGLE, .size = {4, SIDE}, .color = "#3399ff66"});
    for (int i = 1; i < 3; i++) {
        gesso_sprite_desc desc = {.place.position = {4.0F * (float)i},
                                  .size = {4, SIDE},
                                  .shader = i == 2 ? "wave" : NULL,
                                  .paint.texture = texture};
        assert_ok(gesso_node_add_sprite(root, &desc, &error));
    }
    for (root->blend = GESSO_NODE_NORMAL; root->blend <= GESSO_NODE_SCREEN; root->blend++) {
        picture image = draw(1, "#cc6633");
        for (int i = 0; i < 9; i++) {
            double a = over[i % 3];
            double b = under[i % 3];
            double whole[] = {a, a + b, a * b, a + b - a * b};
            double expected = 255 * (b + alpha * (whole[root->blend] - b));
            int found = pixel_at(image, 2 + i / 3 * 4, 0)[i % 3];
            assert_true(fabs(found - expected) < 1.6);
        }
    }
    gesso_texture_destroy(texture);
}

static void impossible_shapes_are_refused(void **state) {
    (void)state;
    const gesso_node_shape_desc cases[] = {{0},
                                           {GESSO_CIRCLE, .radius = -1},
                                           {GESSO_CIRCLE, .color = "nocolour"},
                                           {GESSO_POLYGON, .points = ELL, .point_count = 2},
                                           {GESSO_LINE, .point_count = 2}};
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_null(gesso_node_add_shape(root, &cases[i], &error));
    }
    assert_null(gesso_node_first_child(root));
}

static bool destroy_user(gesso_node *node, gesso_error *failure) {
    (void)failure;
    gesso_node_destroy(node->user);
    return true;
}

static void tweens_follow_their_curves_and_end_with_their_nodes(void **state) {
    (void)state;
    gesso_node *nodes[3];
    for (int i = 0; i < 3; i++) {
        nodes[i] = gesso_node_add_group(root, NULL, &error);
    }
    float *at = nodes[0]->position;
    nodes[1]->user = nodes[2];
    nodes[2]->user = nodes[0]; /* which never goes, since that node has gone first */
    const gesso_tween tweens[] = {
        {at, 2, {8, 16}, .seconds = 1},
        {at, .to = {0}, .seconds = 0.5, .delay = 1.25, .easing = GESSO_EASE_LINEAR},
        {&nodes[0]->opacity, .seconds = 0.5, .easing = GESSO_EASE_IN, .loops = true,
         .reverses = true}};
    for (int i = 0; i < 3; i++) {
        assert_ok(gesso_node_tween(nodes[0], &tweens[i], &error));
    }
    for (int i = 1; i < 3; i++) {
        gesso_tween fade = {&nodes[i]->opacity, .seconds = 0.5, .done = destroy_user};
        assert_ok(gesso_node_tween(nodes[i], &fade, &error));
    }
    const float expected[][3] = {{1, 2, 0.75F},  {4, 8, 0},  {7, 14, 0.75F}, {8, 16, 1},
                                 {8, 16, 0.75F}, {4, 16, 0}, {0, 16, 0.75F}, {0, 16, 1}};
    for (size_t i = 0; i < GESSO_COUNT(expected); i++) {
        assert_ok(gesso_canvas_advance(canvas, 0.25, &error));
        assert_float_equal(at[0], expected[i][0], 1e-4);
        assert_float_equal(at[1], expected[i][1], 1e-4);
        assert_float_equal(nodes[0]->opacity, expected[i][2], 1e-4);
    }
    assert_null(gesso_node_next_sibling(nodes[1]));
    assert_false(gesso_node_tween(root, &(gesso_tween){at, .loops = true}, &error));
}

static void a_sheet_plays_its_frames_in_order(void **state) {
    (void)state;
    gesso_texture *texture = texture_of(quarters());
    gesso_node *node =
        gesso_node_add_sprite(root, &(gesso_sprite_desc){.paint.texture = texture}, &error);
    gesso_frame_animation walk = {2, 2, .first = 1, .frames_per_second = 10};
    for (int step = 0; step < 10; step++) {
        assert_ok(gesso_node_play(node, &walk, &error));
        picture image = draw(1, "black");
        assert_memory_equal(pixel_at(image, 0, SIDE - 1), quarters().rgba + 4 * (1 + step / 2 % 3),
                            4);
        assert_color(pixel_at(image, 1, SIDE - 1), 0, 0, 0, 255, 0);
        assert_ok(gesso_canvas_advance(canvas, 0.05, &error));
    }
    walk.plays_once = true;
    assert_ok(gesso_node_play(node, &walk, &error) && gesso_canvas_advance(canvas, 9, &error));
    assert_true(node->region.x == 1 && node->region.y == 1);
    assert_false(gesso_node_play(node, &(gesso_frame_animation){.columns = 3}, &error));
    assert_false(
        gesso_node_play(node, &(gesso_frame_animation){2, .first = 1, .count = 2}, &error));
    gesso_texture_destroy(texture);
}

#define WITH_CANVAS(test) cmocka_unit_test_setup_teardown(test, make_canvas, destroy_canvas)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CANVAS(shapes_cover_their_areas_at_any_angle_and_scale),
        WITH_CANVAS(a_sheared_rectangle_is_where_its_points_are),
        WITH_CANVAS(many_shapes_are_the_same_on_the_cpu_and_in_gl),
        WITH_CANVAS(blend_modes_equal_their_formulas),
        WITH_CANVAS(impossible_shapes_are_refused),
        WITH_CANVAS(tweens_follow_their_curves_and_end_with_their_nodes),
        WITH_CANVAS(a_sheet_plays_its_frames_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
