/* Occlusion, outlines, caps and lights, on both back ends. */
#include "support/rays.h"

#include <math.h>

static gesso_error error;

/* A white box between two corners. */
static gesso_object *add_box(gesso_scene *scene, vec low, vec high) {
    gesso_mesh_data cube;
    assert_ok(gesso_shape_make(&(gesso_shape_desc){0}, &cube, &error));
    for (size_t i = 0; i < cube.vertex_count; i++) {
        float *at = cube.positions[i];
        memcpy(at,
               (float[3]){at[0] < 0 ? low.x : high.x, at[1] < 0 ? low.y : high.y,
                          at[2] < 0 ? low.z : high.z},
               sizeof(float[3]));
    }
    gesso_mesh_desc arrays = gesso_mesh_data_describe(&cube);
    gesso_mesh_object_desc desc = {gesso_mesh_create(scene, &arrays, &error),
                                   .material.color = {1, 1, 1, 1}};
    gesso_mesh_data_release(&cube);
    gesso_object *object = gesso_scene_add_mesh(scene, &desc, &error);
    assert_ok(object);
    return object;
}

static int darkest(picture image) {
    int least = 255;
    for (int i = 0; i < image.width * image.height; i++) {
        least = image.rgba[4 * i] < least ? image.rgba[4 * i] : least;
    }
    return least;
}

static picture front_view(gesso_scene *scene, float height, int side) {
    return scene_picture(scene, (gesso_camera){.eye = {0, 0, 100}, .ortho_height = height},
                         (gesso_capture_desc){side, side, 1, .background = "black"});
}

static void check_bars(gesso_scene *scene) {
    gesso_object *wall = add_box(scene, (vec){-99, -99, -31}, (vec){99, 99, -30});
    add_box(scene, (vec){-2, -99, 0}, (vec){-1.5, 99, 0.5});
    add_box(scene, (vec){1.5, -99, 0}, (vec){2, 99, 0.5});
    assert_true(darkest(front_view(scene, 12, 200)) >= 250);
    assert_true(darkest(front_view(scene, 40, 300)) >= 240);
    /* Close behind them it is shaded. */
    assert_ok(gesso_object_place(wall, &(gesso_copies){.origin = {0, 0, 29}}, &error));
    assert_true(darkest(front_view(scene, 12, 200)) < 200);
}

static void what_is_far_in_front_does_not_darken_a_wall(void **state) {
    (void)state;
    on_every_path(check_bars, (gesso_scene_desc){.look = "flat"});
}

/* A trough, whose flat facets meet at 12 degrees. */
static void check_facets(gesso_scene *scene) {
    enum {
        FACETS = 7,
        SIDE = 400
    };
    float corners[FACETS][6][3];
    for (int i = 0; i < 6 * FACETS; i++) {
        int edge = i / 6 + "011010"[i % 6] - '0';
        double angle = (edge - FACETS / 2.0) * 12 * M_PI / 180;
        memcpy(corners[i / 6][i % 6],
               (float[3]){sin(angle), "001011"[i % 6] == '1' ? 2 : -2, -cos(angle)},
               sizeof(float[3]));
    }
    gesso_mesh_object_desc desc = {
        gesso_mesh_create(scene, &(gesso_mesh_desc){6 * FACETS, .positions.data = corners}, &error),
        .material.color = {1, 1, 1, 1}};
    assert_ok(gesso_scene_add_mesh(scene, &desc, &error));
    picture image = front_view(scene, 1, SIDE);
    for (int x = 60; x < SIDE - 60; x++) {
        int bend = pixel_at(image, x - 12, 200)[0] + pixel_at(image, x + 12, 200)[0] -
                   2 * pixel_at(image, x, 200)[0];
        require(abs(bend) <= 4, "a stripe of %d at %d", bend, x);
    }
}

static void facets_do_not_show_as_stripes(void **state) {
    (void)state;
    on_every_path(check_facets, (gesso_scene_desc){.look = "flat"});
}

static void check_unlit(gesso_scene *scene) {
    /* Two white triangles that meet in a deep fold, as corners of 3 floats. */
    const char *path = write_text(
        "fold.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_materials_unlit\"],"
        "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
        "\"materials\":[{\"doubleSided\":true,\"extensions\":{\"KHR_materials_unlit\":{}}}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":6,\"type\":\"VEC3\","
        "\"min\":[-3,-9,0],\"max\":[3,9,6]}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":72}],"
        "\"buffers\":[{\"uri\":\"fold.bin\",\"byteLength\":72}]}");
    const float corners[] = {0, -9, 0, 0, 9, 0, -3, 0, 6, 0, -9, 0, 3, 0, 6, 0, 9, 0};
    write_bytes("fold.bin", corners, sizeof corners);
    gesso_model *model = gesso_model_load(&(gesso_model_desc){.path = path}, &error);
    assert_ok(model && gesso_scene_add_model(scene, model, NULL, &error));
    gesso_model_destroy(model);
    assert_int_equal(darkest(front_view(scene, 2, 100)), 255);
    assert_ok(gesso_scene_set_look(scene, gesso_scene_add_look(scene, "flat", &error), &error));
    assert_true(darkest(front_view(scene, 2, 100)) < 200);
}

static void unlit_materials_get_no_occlusion(void **state) {
    (void)state;
    on_every_path(check_unlit, (gesso_scene_desc){0});
}

/* The ink along the middle row, in pixels, at each of a white square's two sides. */
static double outline_width(gesso_scene *scene, int side) {
    picture image = scene_picture(scene, (gesso_camera){.eye = {0, 0, 9}, .ortho_height = 4},
                                  (gesso_capture_desc){side, side, 1, .no_depth = true});
    double ink = 0;
    for (int x = 0; x < side; x++) {
        int red = pixel_at(image, x, side / 2)[0];
        ink += (255 - red) / (0.92 * 0.9 * 255);
    }
    return ink / 2;
}

static void check_outlines(gesso_scene *scene) {
    add_box(scene, (vec){-0.5, -0.05, -1}, (vec){0.5, 0.05, 1});
    const int sides[] = {300, 1080, 1400, 2700};
    for (int i = 0; i < 4; i++) {
        double width = outline_width(scene, sides[i]);
        require(fabs(width - fmax(1.4 * sides[i] / 1080, 1)) < 0.1, "%g at %d", width, sides[i]);
    }
}

static void outlines_grow_with_the_picture_on_any_look(void **state) {
    (void)state;
    on_every_path(check_outlines,
                  (gesso_scene_desc){.no_occlusion = true, .look = "flat", .has_outlines = true});
}

static void a_look_keeps_the_outlines_of_one_that_it_includes(void **state) {
    (void)state;
    gesso_scene *scene =
        gesso_scene_create(test_context(), &(gesso_scene_desc){.look = "illustrative"}, &error);
    add_box(scene, (vec){-1, -1, -1}, (vec){1, 1, 1});
    double own = outline_width(scene, 300);
    const char *path = write_text("mine.glsl", "#include <looks/illustrative.glsl>\n");
    gesso_look *look = gesso_scene_add_look(scene, path, &error);
    assert_ok(look && gesso_scene_set_look(scene, look, &error));
    assert_true(own > 0.9 && fabs(outline_width(scene, 300) - own) < 0.3);
    gesso_scene_destroy(scene);
}

/* Two copies of a box from -1 to 1, the second mirrored and 3 to the right, cut where z > x / 4. */
static answer cast_at_cut_boxes(const void *unused, ray along) {
    (void)unused;
    double x = along.origin.x;
    uint32_t copy = x > 1.5;
    bool is_inside = fabs(x - 3 * copy) < 1 && fabs(along.origin.y) < 1;
    return (answer){is_inside ? along.origin.z - fmin(x / 4, 1) : INFINITY, copy, 0};
}

static void check_caps(gesso_scene *scene) {
    gesso_object *box = add_box(scene, (vec){-1, -1, -1}, (vec){1, 1, 1});
    const float places[2][16] = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                                 {[0] = -1, [5] = 1, [10] = 1, [12] = 3, [15] = 1}};
    const uint32_t colors[] = {0xff0000, 0x0080ff};
    gesso_camera camera = {.eye = {1.5, 0, 9}, .target = {1.5, 0, 0}, .ortho_height = 3};
    gesso_cut cut = {1, .planes = {{.point = {0, 0, -0.5}, .normal = {0, 0, 1}}}};
    /* Caps follow the cut and the copies. */
    assert_ok(gesso_scene_set_cut(scene, &cut, &error));
    front_view(scene, 3, 8);
    cut.planes[0] = (gesso_plane){.normal = {-1, 0, 4}};
    assert_ok(gesso_scene_set_cut(scene, &cut, &error));
    front_view(scene, 3, 8);
    assert_ok(gesso_object_place(box, &(gesso_copies){places[0], 2, .colors = colors}, &error));
    assert_true(assert_hits_equal(scene, camera, 121, 61, cast_at_cut_boxes, NULL) > 3000);
    picture image = scene_picture(scene, camera, (gesso_capture_desc){121, 61, .samples = 1});
    assert_color(pixel_at(image, 30, 30), 255, 0, 0, 255, 0);
    assert_color(pixel_at(image, 90, 30), 0, 128, 255, 255, 0);
}

static void a_cut_solid_is_closed(void **state) {
    (void)state;
    on_every_path(check_caps, (gesso_scene_desc){.no_occlusion = true, .look = "flat"});
}

static void check_textured_cap(gesso_scene *scene) {
    const uint8_t green[4] = {0, 200, 0, 255};
    gesso_texture *texture =
        gesso_texture_create(test_context(), &(gesso_texture_desc){1, 1, .pixels = green}, &error);
    gesso_mesh_object_desc desc = {gesso_mesh_create_shape(scene, &(gesso_shape_desc){0}, &error),
                                   .material.textures = {texture}};
    gesso_cut cut = {1, .planes = {{.normal = {0, 0, 1}}}};
    assert_ok(texture && gesso_scene_add_mesh(scene, &desc, &error) &&
              gesso_scene_set_cut(scene, &cut, &error));
    assert_color(pixel_at(front_view(scene, 1, 9), 4, 4), 0, 200, 0, 255, 1);
    gesso_scene_clear(scene);
    gesso_texture_destroy(texture);
}

static void a_cap_takes_the_colour_of_the_texture(void **state) {
    (void)state;
    on_every_path(check_textured_cap, (gesso_scene_desc){.no_occlusion = true, .look = "flat"});
}

static void check_lights(gesso_scene *scene) {
    gesso_light lights[GESSO_MOST_LIGHTS];
    uint64_t seed = 7;
    for (int i = 0; i < GESSO_MOST_LIGHTS; i++) {
        lights[i] = (gesso_light){{random_between(&seed, -3, 3), random_between(&seed, -3, 3), 2},
                                  .is_point = i % 2,
                                  .in_world = true,
                                  .color = {0.03F * (float)i + 0.02F},
                                  .range = 4};
    }
    add_box(scene, (vec){-2, -2, -1}, (vec){2, 2, 0});
    for (int count = 2; count <= GESSO_MOST_LIGHTS; count += 3) {
        assert_ok(gesso_scene_set_lights(scene, lights, count, &error));
        picture image = front_view(scene, 2, 20);
        for (int x = 0; x < 20; x++) {
            double sum = 0;
            for (const gesso_light *light = lights; light < lights + count; light++) {
                vec to = vec_add((vec){light->at[0], light->at[1], light->at[2]},
                                 (vec){(x - 9.5) / 10, 0.95, 0}, -light->is_point);
                sum += light->color[0] * vec_unit(to).z /
                       (light->is_point ? 1 + vec_dot(to, to) / 16 : 1);
            }
            assert_true(fabs(pixel_at(image, x, 0)[0] - 255 * sum) <= 1.5);
        }
    }
}

static void up_to_eight_lights_add_up(void **state) {
    (void)state;
    on_every_path(check_lights, (gesso_scene_desc){.no_occlusion = true, .look = "lambert"});
}

enum {
    SLIVERS = 60
};
static float slivers[SLIVERS][3][3];

static answer cast_at_slivers(const void *unused, ray along) {
    (void)unused;
    answer nearest = {.depth = INFINITY};
    for (int i = 0; i < SLIVERS; i++) {
        nearest.depth =
            fmin(nearest.depth, hit_triangle(along, vec_of(slivers[i][0]), vec_of(slivers[i][1]),
                                             vec_of(slivers[i][2])));
    }
    return nearest;
}

static void long_slivers_are_whole(void **state) {
    (void)state;
    uint64_t seed = 11;
    for (int i = 0; i < 3 * SLIVERS; i++) {
        float(*corners)[3] = slivers[i / 3];
        corners[0][i % 3] = (float)random_between(&seed, -1, 1);
        corners[1][i % 3] = (float)random_between(&seed, -1, 1);
        corners[2][i % 3] = corners[1][i % 3] + (float)random_between(&seed, -0.04, 0.04);
    }
    gesso_scene *scene = gesso_scene_create(
        test_context(), &(gesso_scene_desc){.spheres = GESSO_SPHERES_CPU}, &error);
    gesso_mesh_object_desc desc = {
        .mesh = gesso_mesh_create(scene, &(gesso_mesh_desc){3 * SLIVERS, .positions.data = slivers},
                                  &error)};
    assert_ok(gesso_scene_add_mesh(scene, &desc, &error));
    assert_true(assert_hits_equal(scene, (gesso_camera){.eye = {1, 1, 4}}, 200, 200,
                                  cast_at_slivers, NULL) > 2000);
    gesso_scene_destroy(scene);
}

/* Each takes constant time, so this is quick. */
static void many_objects_are_destroyed_oldest_first(void **state) {
    (void)state;
    enum {
        COUNT = 200000
    };
    static gesso_object *objects[COUNT];
    gesso_scene *scene = flat_scene();
    gesso_mesh_object_desc desc = {
        .mesh = gesso_mesh_create_shape(scene, &(gesso_shape_desc){0}, &error)};
    for (int i = 0; i < COUNT; i++) {
        desc.copies.origin[2] = -1 - i;
        assert_ok(objects[i] = gesso_scene_add_mesh(scene, &desc, &error));
    }
    for (int i = 0; i < COUNT - 2; i++) {
        gesso_object_destroy(objects[i]);
    }
    gesso_hit hit;
    gesso_view view = {{.eye = {0, 0, 9}, .ortho_height = 1}, .width = 1, .height = 1};
    assert_ok(gesso_scene_find_hits(scene, &view, &hit, &error));
    assert_ptr_equal(hit.object, objects[COUNT - 2]);
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_far_in_front_does_not_darken_a_wall),
        cmocka_unit_test(facets_do_not_show_as_stripes),
        cmocka_unit_test(unlit_materials_get_no_occlusion),
        cmocka_unit_test(outlines_grow_with_the_picture_on_any_look),
        cmocka_unit_test(a_look_keeps_the_outlines_of_one_that_it_includes),
        cmocka_unit_test(a_cut_solid_is_closed),
        cmocka_unit_test(a_cap_takes_the_colour_of_the_texture),
        cmocka_unit_test(up_to_eight_lights_add_up),
        cmocka_unit_test(long_slivers_are_whole),
        cmocka_unit_test(many_objects_are_destroyed_oldest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
