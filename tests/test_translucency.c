/* Translucent spheres, sticks and triangles, against a brute-force sorted blend. */
#include "support/rays.h"

#include <math.h>

enum {
    WIDTH = 90,
    HEIGHT = 70,
    OBJECTS = 9,
    PARTS = 20, /* of each */
    MOST_HITS = OBJECTS * PARTS
};

static const float BALL_RADIUS = 0.3F;
static const float STICK_RADIUS = 0.1F;
static const gesso_scene_desc FLAT = {.no_occlusion = true, .look = "flat"};
static gesso_error error;

/* Objects take turns at being spheres, sticks and triangles. */
static struct {
    float points[OBJECTS][3 * PARTS][3];
    uint32_t colors[OBJECTS];
    gesso_translucency translucency[OBJECTS];
} world;

static void make_world(uint64_t seed) {
    for (int object = 0; object < OBJECTS; object++) {
        for (int i = 0; i < 3 * PARTS * 3; i++) {
            world.points[object][i / 3][i % 3] = (float)random_between(&seed, -1.2, 1.2);
        }
        world.colors[object] = (uint32_t)random_between(&seed, 0, 1 << 24);
        /* The first is opaque, and the next four make two shells. */
        world.translucency[object] =
            (gesso_translucency){object == 0 ? 1 : (float)(int)random_between(&seed, 20, 150) / 255,
                                 .shell = object <= 4 ? &world.colors[object % 2] : NULL};
    }
}

static gesso_object *add_object(gesso_scene *scene, int object) {
    const float *points = world.points[object][0];
    gesso_copies tinted = {.colors = &world.colors[object]};
    if (object % 3 == 0) {
        return gesso_scene_add_spheres(
            scene, &(gesso_spheres_desc){PARTS, points, .radius = BALL_RADIUS, .copies = tinted},
            &error);
    }
    if (object % 3 == 1) {
        uint32_t pairs[2 * PARTS];
        for (uint32_t i = 0; i < 2 * PARTS; i++) {
            pairs[i] = i;
        }
        return gesso_scene_add_sticks(scene,
                                      &(gesso_sticks_desc){PARTS, pairs, 2 * PARTS, points,
                                                           .radius = STICK_RADIUS,
                                                           .copies = tinted},
                                      &error);
    }
    gesso_mesh *mesh =
        gesso_mesh_create(scene, &(gesso_mesh_desc){3 * PARTS, .positions.data = points}, &error);
    return gesso_scene_add_mesh(scene, &(gesso_mesh_object_desc){mesh, .copies = tinted}, &error);
}

static void fill_scene(gesso_scene *scene) {
    gesso_scene_clear(scene);
    for (int i = 0; i < OBJECTS; i++) {
        gesso_object *object = add_object(scene, i);
        assert_ok(object && gesso_object_set_translucency(object, &world.translucency[i], &error));
    }
}

static double hit_part(ray along, int object, int part) {
    float(*points)[3] = world.points[object];
    switch (object % 3) {
    case 0:
        return hit_sphere(along, vec_of(points[part]), BALL_RADIUS);
    case 1:
        return hit_capsule(along, vec_of(points[2 * part]), vec_of(points[2 * part + 1]),
                           STICK_RADIUS);
    default:
        return hit_triangle(along, vec_of(points[3 * part]), vec_of(points[3 * part + 1]),
                            vec_of(points[3 * part + 2]));
    }
}

static int by_depth(const void *a, const void *b) {
    double gap = ((const answer *)a)->depth - ((const answer *)b)->depth;
    return (gap > 0) - (gap < 0);
}

/* Premultiplied, from 0 to 255. Returns how many surfaces were blended. */
static int blend_along(ray along, double farthest, double color[4]) {
    answer hits[MOST_HITS];
    for (int i = 0; i < MOST_HITS; i++) {
        hits[i] = (answer){hit_part(along, i / PARTS, i % PARTS), .index = i / PARTS};
    }
    qsort(hits, MOST_HITS, sizeof *hits, by_depth);
    bool was_met[2] = {false, false};
    int blended = 0;
    memset(color, 0, 4 * sizeof *color);
    for (int i = 0; i < MOST_HITS && hits[i].depth < farthest && color[3] < 255; i++) {
        uint32_t object = hits[i].index;
        if (object > 0 && world.translucency[object].shell) {
            if (was_met[object % 2]) {
                continue;
            }
            was_met[object % 2] = true;
        }
        double share = (1 - color[3] / 255) * world.translucency[object].opacity;
        for (int channel = 0; channel < 3; channel++) {
            color[channel] += share * (world.colors[object] >> (16 - 8 * channel) & 0xff);
        }
        color[3] += share * 255;
        blended++;
    }
    return blended;
}

/* Edges and crossings that floats cannot settle may differ. Returns the most layers at a pixel. */
static int assert_blended(picture image, gesso_camera camera, double ground, double farthest) {
    int wrong = 0;
    int deepest = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int row = HEIGHT - 1 - i / WIDTH;
        double color[4];
        int layers = blend_along(ray_of(camera, WIDTH, HEIGHT, i % WIDTH, row), farthest, color);
        const uint8_t *pixel = &image.rgba[4 * i];
        bool differs = false;
        for (int channel = 0; channel < 4; channel++) {
            double expected = color[channel] + (255 - color[3]) * ground;
            double found = channel < 3 ? pixel[channel] * pixel[3] / 255.0 : pixel[3];
            differs |= fabs(found - expected) > 3;
        }
        wrong += differs;
        deepest = layers > deepest ? layers : deepest;
    }
    assert_in_range(wrong, 0, WIDTH * HEIGHT / 100);
    return deepest;
}

static const gesso_camera CAMERAS[] = {{.eye = {2, 1, 6}}, {.eye = {-3, 2, 4}, .ortho_height = 3}};

static void check_random_scenes(gesso_scene *scene) {
    for (int seed = 0; seed < 2; seed++) {
        make_world(seed + 1);
        fill_scene(scene);
        gesso_camera camera = CAMERAS[seed];
        gesso_capture_desc clear = {WIDTH, HEIGHT, 1, .background = "transparent"};
        gesso_capture_desc white = {WIDTH, HEIGHT, 1, .no_depth = true};
        assert_true(assert_blended(scene_picture(scene, camera, clear), camera, 0, INFINITY) > 12);
        assert_blended(scene_picture(scene, camera, white), camera, 1, INFINITY);
    }
}

static void random_scenes_equal_a_sorted_blend(void **state) {
    (void)state;
    on_every_path(check_random_scenes, FLAT);
    const char *look = write_text("own.glsl", "vec3 look(Surface s) { return s.color.rgb; }");
    on_every_path(check_random_scenes, (gesso_scene_desc){.no_occlusion = true, .look = look});
}

/* Another scene leaves a white wall in the target's depth buffer, behind the nearest few layers. */
static void check_wall(gesso_scene *scene) {
    const gesso_camera camera = {.eye = {0, 0, 5}, .ortho_height = 3};
    const float wall[] = {-9, -9, 1.05F, 9, -9, 1.05F, 0, 9, 1.05F};
    make_world(3);
    fill_scene(scene);
    gesso_scene *other = flat_scene();
    gesso_mesh_object_desc desc = {
        gesso_mesh_create(other, &(gesso_mesh_desc){3, .positions.data = wall}, &error),
        .material.color = {1, 1, 1, 1}};
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(list && gesso_scene_add_mesh(other, &desc, &error) &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(other), &error) &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error));
    picture image = draw_list_picture(list, camera,
                                      (gesso_capture_desc){WIDTH, HEIGHT, 1, .background = "red"});
    assert_true(assert_blended(image, camera, 1, 5 - 1.05) >= 3);
    gesso_draw_list_destroy(list);
    gesso_scene_destroy(other);
}

static void what_other_calls_drew_lies_between_the_layers(void **state) {
    (void)state;
    on_every_path(check_wall, FLAT);
}

static void check_tiles(gesso_scene *scene) {
    make_world(4);
    fill_scene(scene);
    /* The wide picture is drawn in two tiles, which meet in the middle. */
    gesso_camera camera = CAMERAS[0];
    picture whole = scene_picture(scene, camera, (gesso_capture_desc){100, HEIGHT, .samples = 1});
    picture wide = scene_picture(scene, camera, (gesso_capture_desc){2100, HEIGHT, .samples = 1});
    size_t wrong = 0;
    for (int y = 0; y < HEIGHT; y++) {
        wrong += count_different((picture){100, 1, (uint8_t *)pixel_at(whole, 0, y)},
                                 (picture){100, 1, (uint8_t *)pixel_at(wide, 1000, y)}, 3);
    }
    assert_in_range(wrong, 0, 20);
}

static void tiles_with_outlines_have_no_seam(void **state) {
    (void)state;
    on_every_path(check_tiles, (gesso_scene_desc){.no_occlusion = true, .has_outlines = true});
}

static void check_rim(gesso_scene *scene) {
    gesso_object *ball =
        gesso_scene_add_spheres(scene, &(gesso_spheres_desc){1, .centers = (float[3]){0}}, &error);
    assert_ok(ball && gesso_object_set_translucency(
                          ball, &(gesso_translucency){.opacity = 0.2F, .rim = 0.9F}, &error));
    picture image = scene_picture(scene, (gesso_camera){.eye = {0, 0, 5}, .ortho_height = 2},
                                  (gesso_capture_desc){81, 81, 1, .background = "transparent"});
    for (int x = 0; x < 81; x++) {
        double edge_on = 1 - sqrt(1 - pow((x - 40) / 40.5, 2));
        double alpha = 0.2 + 0.8 * 0.9 * edge_on * edge_on;
        assert_true(fabs(pixel_at(image, x, 40)[3] - 255 * alpha) <= 1.5);
    }
}

static void glass_is_more_opaque_at_its_rim(void **state) {
    (void)state;
    on_every_path(check_rim, FLAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_equal_a_sorted_blend),
        cmocka_unit_test(what_other_calls_drew_lies_between_the_layers),
        cmocka_unit_test(tiles_with_outlines_have_no_seam),
        cmocka_unit_test(glass_is_more_opaque_at_its_rim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
