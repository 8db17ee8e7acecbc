/* Meshes in a scene: where they are, what hides what, and their materials. */
#include "support/rays.h"

#include <math.h>

static gesso_error error;
static const gesso_scene_desc FLAT = {.no_occlusion = true, .look = "flat"};
static const gesso_camera FACING = {.eye = {0, 0, 5}, .ortho_height = 2};
static const gesso_capture_desc SMALL = {16, 16, 1, .background = "black", .no_depth = true};

static const struct vertex {
    float position[3], texcoord[2];
    uint8_t color[4];
} SQUARE[] = {{{-1, -1, 0}, {0, 1}, {255, 128, 0, 255}},
              {{1, -1, 0}, {1, 1}, {255, 128, 0, 255}},
              {{1, 1, 0}, {1, 0}, {255, 128, 0, 255}},
              {{-1, 1, 0}, {0, 0}, {255, 128, 0, 255}}};

static gesso_mesh_desc square_desc(void) {
    static const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    return (gesso_mesh_desc){4,
                             {SQUARE->position, sizeof *SQUARE},
                             .texcoords = {SQUARE->texcoord, sizeof *SQUARE},
                             .indices = indices,
                             .index_count = 6,
                             .index_size = 2};
}

static gesso_object *add_square(gesso_scene *scene, gesso_mesh_desc arrays, gesso_material material,
                                float z, float x_scale) {
    float transform[16] = {[0] = x_scale, [5] = 1, [10] = 1, [14] = z, [15] = 1};
    gesso_mesh_object_desc desc = {gesso_mesh_create(scene, &arrays, &error), material,
                                   .copies.transforms = transform};
    gesso_object *object = gesso_scene_add_mesh(scene, &desc, &error);
    assert_ok(object);
    return object;
}

static const uint8_t *middle_of(gesso_scene *scene) {
    return pixel_at(scene_picture(scene, FACING, SMALL), 8, 8);
}

static struct {
    gesso_mesh_data meshes[2];
    float transforms[2][2][16];
    vec placed[2][2][2000];
    gesso_texture *cube_texture;
} world;
static const float BALLS[][3] = {{1, 0.3F, 0}, {-0.9F, 0, 0.6F}, {0, 0.2F, -1}};

static answer cast(const void *unused, ray along) {
    (void)unused;
    answer nearest = {.depth = INFINITY};
    for (uint32_t i = 0; i < 3; i++) {
        double depth = hit_sphere(along, vec_of(BALLS[i]), 0.5);
        nearest = depth < nearest.depth ? (answer){depth, 0, i} : nearest;
    }
    for (uint32_t i = 0; i < 4; i++) {
        const gesso_mesh_data *mesh = &world.meshes[i / 2];
        const vec *points = world.placed[i / 2][i % 2];
        for (size_t t = 0; t < mesh->triangle_count; t++) {
            const uint32_t *corners = mesh->triangles[t];
            vec aside = vec_cross(vec_add(points[corners[0]], along.origin, -1), along.direction);
            double depth = i < 2 && vec_dot(aside, aside) > 0.2
                               ? INFINITY
                               : hit_triangle(along, points[corners[0]], points[corners[1]],
                                              points[corners[2]]);
            nearest = depth < nearest.depth ? (answer){depth, i % 2, 0} : nearest;
        }
    }
    return nearest;
}

static void check_hiding(gesso_scene *scene) {
    assert_ok(
        gesso_scene_add_spheres(scene, &(gesso_spheres_desc){3, BALLS[0], .radius = 0.5F}, &error));
    for (int i = 0; i < 2; i++) {
        gesso_mesh_desc arrays = gesso_mesh_data_describe(&world.meshes[i]);
        gesso_mesh_object_desc desc = {gesso_mesh_create(scene, &arrays, &error),
                                       .copies = {world.transforms[i][0], .count = 2}};
        desc.material.textures[GESSO_MODEL_SLOT_BASE_COLOR] = i ? world.cube_texture : NULL;
        assert_ok(gesso_scene_add_mesh(scene, &desc, &error));
    }
    const gesso_camera cameras[] = {
        {.eye = {2, 3, 5}},
        {.eye = {-3, 1, 2}, .ortho_height = 3},
        {.eye = {0.1, 0.75, 0.2}, .target = {1, 0, 0}, .fov_degrees = 90}};
    for (int i = 0; i < 3; i++) {
        assert_true(assert_hits_equal(scene, cameras[i], 37, 26, cast, NULL) > 200);
    }
}

/* A texture that is a target's then keeps the cubes in GL on every path. */
static void meshes_and_spheres_hide_each_other_as_a_ray_cast_says(void **state) {
    (void)state;
    assert_ok(gesso_shape_make(&(gesso_shape_desc){GESSO_SHAPE_TORUS, .segments = 56},
                               &world.meshes[0], &error));
    assert_ok(gesso_shape_make(&(gesso_shape_desc){GESSO_SHAPE_CUBE, .radius = 0.3F},
                               &world.meshes[1], &error));
    assert_true(world.meshes[0].vertex_count < 2000);
    uint64_t seed = 3;
    for (int i = 0; i < 4; i++) {
        float *transform = world.transforms[i / 2][i % 2];
        random_rotation(&seed, 0.5, transform);
        for (int row = 0; row < 3 && i % 2; row++) {
            transform[row] *= -1.3F;
        }
        for (size_t v = 0; v < world.meshes[i / 2].vertex_count; v++) {
            world.placed[i / 2][i % 2][v] =
                vec_transform(transform, vec_of(world.meshes[i / 2].positions[v]));
        }
    }
    on_every_path(check_hiding, (gesso_scene_desc){0});
    gesso_target *target =
        gesso_target_create(test_context(), &(gesso_target_desc){.width = 1, .height = 1}, &error);
    assert_ok(target);
    world.cube_texture = gesso_target_texture(target);
    on_every_path(check_hiding, (gesso_scene_desc){0});
    gesso_target_destroy(target);
    gesso_mesh_data_release(&world.meshes[0]);
    gesso_mesh_data_release(&world.meshes[1]);
}

static void check_no_cracks(gesso_scene *scene) {
    enum {
        SIDE = 48,
        ROW = SIDE + 1
    };
    static float points[ROW * ROW][3];
    static uint32_t indices[SIDE * SIDE][6];
    for (uint32_t i = 0; i < ROW * ROW; i++) {
        uint32_t row = i / ROW;
        points[i][0] = (float)(i % ROW) / 10 - 2.4F;
        points[i][1] = (float)row / 10 - 2.4F;
        if (i % ROW < SIDE && row < SIDE) {
            memcpy(indices[i - row], (uint32_t[6]){i, i + 1, i + ROW + 1, i, i + ROW + 1, i + ROW},
                   sizeof *indices);
        }
    }
    gesso_mesh_desc grid = {ROW * ROW, .positions.data = points, .indices = indices,
                            .index_count = SIDE * SIDE * 6};
    add_square(scene, grid, (gesso_material){.color = {1, 1, 1}}, 0, 1);
    gesso_camera cameras[] = {{.eye = {0, 0, 5}, .ortho_height = 4.1F}, {.eye = {0, 0, 5}}};
    for (int i = 0; i < 2; i++) {
        picture image = scene_picture(scene, cameras[i],
                                      (gesso_capture_desc){123, 123, 1, .background = "black"});
        assert_int_equal(
            count_different(
                image,
                scene_picture(scene, cameras[i], (gesso_capture_desc){123, 123, .samples = 1}), 0),
            0);
    }
}

static void edges_through_pixel_centres_leave_no_cracks(void **state) {
    (void)state;
    on_every_path(check_no_cracks, FLAT);
}

static void check_base_colour(gesso_scene *scene) {
    const uint8_t texels[] = {255, 255, 255, 255, 100, 200, 50,  255,
                              0,   0,   0,   255, 255, 0,   255, 255};
    gesso_texture *texture = gesso_texture_create(
        test_context(),
        &(gesso_texture_desc){2, 2, .pixels = texels, .sampling.magnify_nearest = true}, &error);
    gesso_mesh_desc arrays = square_desc();
    arrays.colors = (gesso_vertex_array){SQUARE->color, sizeof *SQUARE};
    add_square(scene, arrays, (gesso_material){{0.5F, 1, 1, 1}, .textures = {texture}}, 0, 1);
    picture image = scene_picture(scene, FACING, SMALL);
    assert_color(pixel_at(image, 3, 3), 128, 128, 0, 255, 1);
    assert_color(pixel_at(image, 12, 3), 50, 100, 0, 255, 1);
    assert_color(pixel_at(image, 12, 12), 128, 0, 0, 255, 1);
    gesso_scene_clear(scene);
    gesso_texture_destroy(texture);
}

static void base_colour_is_texture_times_vertex_times_material(void **state) {
    (void)state;
    on_every_path(check_base_colour, FLAT);
}

static void check_alpha(gesso_scene *scene) {
    add_square(scene, square_desc(), (gesso_material){.color = {1, 0, 0, 0.5F}}, 2, 1);
    add_square(scene, square_desc(), (gesso_material){.color = {1, 1, 1, 0.5F}}, -1, 1);
    add_square(scene, square_desc(), (gesso_material){.color = {0, 0, 1, 1}}, 0, 1);
    add_square(scene, square_desc(), (gesso_material){.color = {0, 1, 0, 0.5F}}, 1, 1);
    add_square(scene, square_desc(),
               (gesso_material){{1, 1, 0, 0.4F}, .alpha_mode = GESSO_MODEL_ALPHA_MASK}, 3, 1);
    assert_color(middle_of(scene), 128, 64, 64, 255, 1);
    add_square(scene, square_desc(),
               (gesso_material){{1, 1, 0, 0.6F}, .alpha_mode = GESSO_MODEL_ALPHA_MASK}, 4, 1);
    assert_color(middle_of(scene), 255, 255, 0, 255, 0);

    /* Within one mesh, the nearer triangle comes first. */
    gesso_scene_clear(scene);
    const float layers[] = {-3, -3, 1, 3, -3, 1, 0, 3, 1, -3, -3, 0, 3, -3, 0, 0, 3, 0};
    const uint8_t colors[6][4] = {{255, 0, 0, 128}, {255, 0, 0, 128}, {255, 0, 0, 128},
                                  {0, 255, 0, 128}, {0, 255, 0, 128}, {0, 255, 0, 128}};
    add_square(scene, (gesso_mesh_desc){6, .positions.data = layers, .colors.data = colors},
               (gesso_material){.alpha_mode = GESSO_MODEL_ALPHA_BLEND}, 0, 1);
    assert_color(middle_of(scene), 128, 64, 0, 255, 1);
}

static void blended_surfaces_are_sorted_and_masks_cut(void **state) {
    (void)state;
    on_every_path(check_alpha, FLAT);
}

static void check_sides(gesso_scene *scene) {
    gesso_mesh *ball =
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){.kind = GESSO_SHAPE_SPHERE}, &error);
    for (int i = 0; i < 8; i++) {
        bool mirrored = i & 1;
        bool one_sided = i & 2;
        bool from_inside = i & 4;
        float transform[16] = {
            [0] = mirrored ? -1 : 1, [5] = 1, [10] = 1, [14] = from_inside ? 5 : 0, [15] = 1};
        gesso_object *object = gesso_scene_add_mesh(
            scene,
            &(gesso_mesh_object_desc){
                ball, {{1, 1, 1}, .one_sided = one_sided}, .copies.transforms = transform},
            &error);
        int value = one_sided && from_inside ? 0 : 254;
        assert_color(middle_of(scene), value, value, value, 255, 2);
        gesso_object_destroy(object);
    }
}

static void mirrored_and_back_faces_are_lit_or_hidden(void **state) {
    (void)state;
    on_every_path(check_sides, (gesso_scene_desc){
                                   .no_occlusion = true, .to_light = {0, 0, 1}, .look = "lambert"});
}

static void check_normal_map(gesso_scene *scene) {
    gesso_texture *map = gesso_texture_create(
        test_context(), &(gesso_texture_desc){1, 1, .pixels = (uint8_t[]){180, 210, 210, 255}},
        &error);
    vec normal = vec_unit((vec){180 / 127.5 - 1, 210 / 127.5 - 1, 210 / 127.5 - 1});
    for (int i = 0; i < 4; i++) {
        gesso_mesh_desc arrays = square_desc();
        const float tangents[4][4] = {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}};
        arrays.tangents.data = i & 1 ? tangents : NULL;
        float x_scale = i & 2 ? -1 : 1;
        gesso_scene_clear(scene);
        add_square(scene, arrays,
                   (gesso_material){{1, 1, 1}, .textures[GESSO_MODEL_SLOT_NORMAL] = map}, 0,
                   x_scale);
        int value = (int)lround(255 * vec_dot(normal, vec_unit((vec){x_scale, 2, 2})));
        assert_color(middle_of(scene), value, value, value, 255, 1);
    }
    gesso_scene_clear(scene);
    gesso_texture_destroy(map);
}

static void a_normal_map_bends_light_alike_with_and_without_tangents(void **state) {
    (void)state;
    on_every_path(
        check_normal_map,
        (gesso_scene_desc){.no_occlusion = true, .to_light = {1, 2, 2}, .look = "lambert"});
}

static void check_floor(gesso_scene *scene) {
    const float reach = 1e5F;
    const float corners[4][3] = {
        {-reach, 0, reach}, {reach, 0, reach}, {reach, 0, -reach}, {-reach, 0, -reach}};
    gesso_mesh_desc arrays = square_desc();
    arrays.positions = (gesso_vertex_array){.data = corners};
    add_square(scene, arrays, (gesso_material){.color = {1, 1, 1}}, 0, 1);
    enum {
        SIDE = 40
    };
    static gesso_hit hits[SIDE][SIDE];
    gesso_view view = {
        {.eye = {3, 0, 4.5}, .target = {0, 1, 0}, .fov_degrees = 70}, SIDE, .height = SIDE};
    assert_ok(gesso_scene_find_hits(scene, &view, hits[0], &error));
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_null(hits[i / SIDE][i % SIDE].object);
    }
    /* Along a row the depth of a level floor does not bend. */
    view.camera = (gesso_camera){.eye = {3, 9, 4.5}, .fov_degrees = 40};
    assert_ok(gesso_scene_find_hits(scene, &view, hits[0], &error));
    for (int y = 0; gesso_scene_sphere_path(scene) == GESSO_SPHERES_CPU && y < SIDE; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            assert_true(fabsf(hits[y][x - 1].depth - 2 * hits[y][x].depth + hits[y][x + 1].depth) <
                        2e-5F);
        }
    }
}

static void a_vast_floor_is_smooth_and_unseen_from_its_own_level(void **state) {
    (void)state;
    on_every_path(check_floor, FLAT);
}

static void check_panel(gesso_scene *scene) {
    add_square(scene, square_desc(), (gesso_material){.color = {0, 0, 0, 1}}, 0, 1.7F);
    add_square(scene, square_desc(), (gesso_material){{0, 0, 0, 1}, .emissive = {1, 1, 0}}, 0, 1);
    gesso_camera camera = {.eye = {2, 1, 5}, .fov_degrees = 10};
    picture image = scene_picture(scene, camera, SMALL);
    for (int i = 0; i < 16 * 16; i++) {
        assert_in_range(pixel_at(image, i % 16, i / 16)[0], 200, 255);
    }
}

static void a_glowing_face_shows_on_one_that_it_lies_on(void **state) {
    (void)state;
    on_every_path(check_panel, (gesso_scene_desc){0});
}

static void check_changes(gesso_scene *scene) {
    gesso_mesh_desc arrays = square_desc();
    gesso_mesh *mesh = gesso_mesh_create(scene, &arrays, &error);
    gesso_object *object = gesso_scene_add_mesh(
        scene, &(gesso_mesh_object_desc){mesh, .material.color = {1, 1, 1}}, &error);
    assert_color(middle_of(scene), 255, 255, 255, 255, 0);
    arrays.colors = (gesso_vertex_array){SQUARE->color, sizeof *SQUARE};
    assert_ok(gesso_mesh_update(mesh, &arrays, &error));
    assert_color(middle_of(scene), 255, 128, 0, 255, 0);
    arrays.vertex_count = 3;
    assert_false(gesso_mesh_update(mesh, &arrays, &error));
    assert_color(middle_of(scene), 255, 128, 0, 255, 0);
    assert_ok(gesso_object_place(object, &(gesso_copies){.colors = &(uint32_t){0x102030}}, &error));
    assert_color(middle_of(scene), 0x10, 0x20, 0x30, 255, 0);
    assert_ok(gesso_object_place(object, &(gesso_copies){.origin = {3, 0, 0}}, &error));
    assert_color(middle_of(scene), 0, 0, 0, 255, 0);
}

static void meshes_and_objects_change_between_frames(void **state) {
    (void)state;
    on_every_path(check_changes, FLAT);
}

static void a_model_far_from_the_origin_looks_as_it_does_there(void **state) {
    (void)state;
    picture images[2];
    for (int i = 0; i < 2; i++) {
        double x = i * 6e6;
        const char *path = write_text(
            "far.obj", formatted("v %.3f 0 0\nv %.3f 0.01 0\nv %.3f 0.07 0.02\nf 1 2 3\n", x,
                                 x + 0.11, x + 0.03));
        gesso_model *model = gesso_model_load(&(gesso_model_desc){.path = path}, &error);
        gesso_scene *scene = gesso_scene_create(test_context(), &FLAT, &error);
        assert_ok(model && gesso_scene_add_model(scene, model, NULL, &error));
        images[i] = scene_picture(scene, gesso_scene_frame(scene, NULL),
                                  (gesso_capture_desc){160, .height = 90});
        gesso_scene_destroy(scene);
        gesso_model_destroy(model);
    }
    assert_int_equal(count_different(images[0], images[1], 20), 0);
    assert_color(pixel_at(images[1], 70, 55), 209, 189, 163, 255, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_and_spheres_hide_each_other_as_a_ray_cast_says),
        cmocka_unit_test(edges_through_pixel_centres_leave_no_cracks),
        cmocka_unit_test(base_colour_is_texture_times_vertex_times_material),
        cmocka_unit_test(blended_surfaces_are_sorted_and_masks_cut),
        cmocka_unit_test(mirrored_and_back_faces_are_lit_or_hidden),
        cmocka_unit_test(a_normal_map_bends_light_alike_with_and_without_tangents),
        cmocka_unit_test(a_vast_floor_is_smooth_and_unseen_from_its_own_level),
        cmocka_unit_test(a_glowing_face_shows_on_one_that_it_lies_on),
        cmocka_unit_test(meshes_and_objects_change_between_frames),
        cmocka_unit_test(a_model_far_from_the_origin_looks_as_it_does_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
