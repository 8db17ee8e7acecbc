#include "support/models.h"

#include "geometry/triangulate.h"
#include "geometry/weld.h"

#include <gesso/shapes.h>

static gesso_mesh_data make_shape(gesso_shape_desc desc) {
    gesso_error error;
    gesso_mesh_data mesh;
    assert_ok(gesso_shape_make(&desc, &mesh, &error));
    return mesh;
}

static gesso_mesh_data with_normals(const gesso_mesh_data *source, float crease_degrees) {
    gesso_error error;
    gesso_mesh_data mesh;
    assert_ok(gesso_mesh_data_make_normals(source, crease_degrees, &mesh, &error));
    return mesh;
}

/* The least cosine between a vertex's normal and a face that uses it. */
static double least_face_cosine(const gesso_mesh_data *mesh) {
    double least = 1;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        double area[3];
        triangle_area_vector(mesh, i / 3, area);
        const float *normal = mesh->normals[mesh->triangles[i / 3][i % 3]];
        least = fmin(least, (area[0] * normal[0] + area[1] * normal[1] + area[2] * normal[2]) /
                                hypot(hypot(area[0], area[1]), area[2]));
    }
    return least;
}

static void shapes_have_the_area_and_volume_of_their_formulas(void **state) {
    (void)state;
    const struct {
        gesso_shape_desc desc;
        double area, volume;
    } cases[] = {
        {{GESSO_SHAPE_CUBE, .radius = 2}, 96, 64},
        {{.kind = GESSO_SHAPE_PLANE}, 4, 0},
        {{GESSO_SHAPE_SPHERE, .radius = 2}, 16 * M_PI, 32 * M_PI / 3},
        {{GESSO_SHAPE_TORUS, 3, .tube_radius = 1}, 8 * M_PI * M_PI, 4 * M_PI * M_PI},
        {{GESSO_SHAPE_CYLINDER, 2, .height = 3}, 20 * M_PI, 12 * M_PI},
        {{GESSO_SHAPE_CONE, 3, .height = 4}, 24 * M_PI, 12 * M_PI},
    };
    for (size_t i = 0; i < 4; i++) {
        gesso_mesh_data mesh = make_shape(cases[i].desc);
        assert_near(mesh_area(&mesh), cases[i].area, cases[i].area * 0.002);
        assert_near(mesh_volume(&mesh), cases[i].volume, cases[i].volume * 0.005);
        assert_true(least_face_cosine(&mesh) > 0.99);
        gesso_mesh_data_release(&mesh);
    }
}

static void a_texture_is_upright_on_the_front_of_a_sphere(void **state) {
    (void)state;
    gesso_mesh_data mesh = make_shape((gesso_shape_desc){.kind = GESSO_SHAPE_SPHERE});
    assert_near(mesh.texcoords[vertex_at(&mesh, 0, 1, 0)][1], 0, 0);
    assert_near(mesh.texcoords[vertex_at(&mesh, 0, 0, 1)][0], 0.5, 0);
    assert_near(mesh.texcoords[vertex_at(&mesh, 1, 0, 0)][0], 0.75, 0);
    gesso_mesh_data_release(&mesh);
}

static void impossible_shapes_are_refused(void **state) {
    (void)state;
    const gesso_shape_desc cases[] = {{.radius = -1},  {.radius = NAN},     {.tube_radius = 0.6F},
                                      {.segments = 2}, {.segments = 99999}, {.kind = 6},
                                      {.height = -1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gesso_mesh_data mesh;
        assert_false(gesso_shape_make(&cases[i], &mesh, NULL));
    }
}

static void made_normals_match_the_analytic_ones_across_seams_at_any_scale(void **state) {
    (void)state;
    const float radii[] = {1, 1e-30F, 1e30F};
    for (size_t i = 0; i < 6; i++) {
        gesso_mesh_data shape = make_shape((gesso_shape_desc){
            .kind = i % 2 ? GESSO_SHAPE_TORUS : GESSO_SHAPE_SPHERE, .radius = radii[i / 2]});
        gesso_mesh_data made = with_normals(&shape, 0);
        assert_int_equal(made.vertex_count, shape.vertex_count);
        for (size_t n = 0; n < 3 * shape.vertex_count; n++) {
            assert_near(made.normals[n / 3][n % 3], shape.normals[n / 3][n % 3], 0.002);
        }
        gesso_mesh_data_release(&shape);
        gesso_mesh_data_release(&made);
    }
}

static void hard_edges_split_vertices_and_a_wide_crease_angle_rounds_them(void **state) {
    (void)state;
    float positions[8][3];
    uint8_t colors[8][4] = {0};
    for (size_t i = 0; i < 24; i++) {
        positions[i / 3][i % 3] = (i / 3) >> (i % 3) & 1 ? 1 : -1;
        colors[i / 3][i % 3] = positions[i / 3][i % 3] > 0;
    }
    uint32_t triangles[][3] = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                               {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    gesso_mesh_data cube = {8, 12, triangles, positions, .colors = colors};
    gesso_mesh_data hard = with_normals(&cube, 0);
    assert_int_equal(hard.vertex_count, 24);
    assert_near(least_face_cosine(&hard), 1, 1e-6);
    assert_near(mesh_volume(&hard), 8, 1e-9);
    gesso_mesh_data round = with_normals(&cube, 100);
    assert_int_equal(round.vertex_count, 8);
    for (size_t i = 0; i < 72; i++) {
        assert_int_equal(hard.colors[i / 3][i % 3], hard.positions[i / 3][i % 3] > 0);
        assert_near(round.normals[i / 9][i % 3], positions[i / 9][i % 3] / sqrt(3), 1e-3);
    }
    gesso_mesh_data_release(&hard);
    gesso_mesh_data_release(&round);
}

static void a_bicone_is_round_but_keeps_its_rim(void **state) {
    (void)state;
    enum {
        SIDES = 40
    };
    float positions[SIDES + 2][3] = {[SIDES] = {0, 0, 1}, {0, 0, -1}};
    uint32_t triangles[2 * SIDES][3];
    for (uint32_t i = 0; i < SIDES; i++) {
        positions[i][0] = (float)cos(2 * M_PI * i / SIDES);
        positions[i][1] = (float)sin(2 * M_PI * i / SIDES);
        memcpy(triangles[i], (uint32_t[]){i, (i + 1) % SIDES, SIDES}, sizeof *triangles);
        memcpy(triangles[SIDES + i], (uint32_t[]){(i + 1) % SIDES, i, SIDES + 1},
               sizeof *triangles);
    }
    gesso_mesh_data mesh = with_normals(
        &(gesso_mesh_data){SIDES + 2, 2 * SIDES, triangles, .positions = positions}, 0);
    assert_int_equal(mesh.vertex_count, 2 * SIDES + 2);
    for (size_t i = 0; i < 2 * SIDES; i++) {
        uint32_t rim = mesh.triangles[i][0];
        assert_near(mesh.normals[rim][0], mesh.positions[rim][0] * M_SQRT1_2, 1e-4);
        assert_near(mesh.normals[rim][2], i < SIDES ? M_SQRT1_2 : -M_SQRT1_2, 1e-4);
    }
    gesso_mesh_data_release(&mesh);
}

static void normals_are_the_same_bytes_for_any_thread_count(void **state) {
    (void)state;
    gesso_mesh_data rough = make_shape((gesso_shape_desc){GESSO_SHAPE_TORUS, .segments = 256});
    uint64_t seed = 1;
    for (size_t i = 0; i < rough.vertex_count; i++) {
        rough.positions[i][1] += (float)random_between(&seed, 0, 0.01);
    }
    use_threads(1);
    gesso_mesh_data one = with_normals(&rough, 0);
    use_threads(5);
    gesso_mesh_data five = with_normals(&rough, 0);
    assert_true(one.vertex_count > rough.vertex_count && one.vertex_count == five.vertex_count);
    assert_memory_equal(one.normals, five.normals, one.vertex_count * sizeof *one.normals);
    assert_memory_equal(one.triangles, five.triangles, one.triangle_count * sizeof *one.triangles);
    gesso_mesh_data_release(&rough);
    gesso_mesh_data_release(&one);
    gesso_mesh_data_release(&five);
}

static void bad_arrays_get_an_error_instead_of_normals(void **state) {
    (void)state;
    float positions[3][3] = {{0}, {1}, {0, NAN}};
    uint32_t triangles[1][3] = {{0, 1, 3}};
    gesso_mesh_data source = {3, 1, triangles, .positions = positions};
    gesso_mesh_data result;
    gesso_error error;
    assert_false(gesso_mesh_data_make_normals(&source, 0, &result, &error));
    assert_contains(error.message, "index 3");
    triangles[0][2] = 2;
    assert_false(gesso_mesh_data_make_normals(&source, 0, &result, &error));
    assert_contains(error.message, "vertex 3 is NaN");
    positions[2][1] = 1;
    assert_false(gesso_mesh_data_make_normals(&source, -1, &result, &error));
    assert_contains(error.message, "crease angle");
}

/* Triangles that all wind as the polygon does, and whose areas sum to its own, tile it. */
static void check_tiling(const double (*outline)[2], size_t count, size_t plane) {
    gesso_vector positions[64] = {0};
    uint32_t vertices[64] = {0};
    uint32_t triangles[64][3];
    double expected = 0;
    for (uint32_t i = 0; i < count; i++) {
        double point[3] = {0};
        point[plane % 3] = outline[i][0];
        point[(plane + 1 + plane / 3) % 3] = outline[i][1];
        positions[i] = (gesso_vector){point[0], point[1], point[2]};
        vertices[i] = i;
        const double *next = outline[(i + 1) % count];
        expected += outline[i][0] * next[1] - outline[i][1] * next[0];
    }
    assert_true(gesso_triangulate(positions, vertices, count, triangles, NULL));
    double sum = 0;
    for (size_t i = 0; i + 2 < count; i++) {
        const double *a = outline[triangles[i][0]];
        const double *b = outline[triangles[i][1]];
        const double *c = outline[triangles[i][2]];
        sum += fabs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
    }
    assert_near(sum, expected, 1e-9);
}

static void concave_polygons_are_tiled_exactly(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (size_t round = 0; round < 600; round++) {
        size_t count = 4 + round % 50;
        double star[64][2];
        for (size_t i = 0; i < count; i++) {
            double radius = random_between(&seed, 0.1, 1);
            star[i][0] = radius * cos(2 * M_PI * (double)i / (double)count);
            star[i][1] = radius * sin(2 * M_PI * (double)i / (double)count);
        }
        check_tiling((const double(*)[2])star, count, round % 6);
    }
}

static void holes_and_straight_or_repeated_corners_are_tiled_from_any_start(void **state) {
    (void)state;
    const double frame[][2] = {{0, 0}, {2, 0}, {4, 0}, {4, 4}, {4, 4}, {0, 4}, {0, 0},
                               {1, 1}, {1, 2}, {1, 3}, {3, 3}, {3, 3}, {3, 1}, {1, 1}};
    enum {
        COUNT = sizeof frame / sizeof *frame
    };
    for (size_t start = 0; start < COUNT; start++) {
        double turned[COUNT][2];
        for (size_t i = 0; i < COUNT; i++) {
            memcpy(turned[i], frame[(start + i) % COUNT], sizeof *frame);
        }
        check_tiling((const double(*)[2])turned, COUNT, start % 6);
    }
}

static void welding_keeps_every_corner_and_each_position_once(void **state) {
    (void)state;
    enum {
        TRIANGLES = 20000,
        SIDE = 12
    };
    static float corners[3 * TRIANGLES][3];
    uint64_t seed = 3;
    for (size_t i = 0; i < 9 * TRIANGLES; i++) {
        /* Rounding gives both 0 and -0. */
        corners[i / 3][i % 3] = (float)round(random_between(&seed, -0.49, SIDE - 0.51));
    }
    gesso_welded welded;
    assert_true(gesso_weld_triangles(corners, sizeof(float[3][3]), TRIANGLES, &welded, NULL));
    assert_int_equal(welded.key_count, SIDE * SIDE * SIDE);
    for (size_t i = 0; i < 9 * TRIANGLES; i++) {
        float value;
        memcpy(&value, &welded.keys[welded.triangles[i / 9][i / 3 % 3]].words[i % 3], sizeof value);
        assert_true(value == corners[i / 3][i % 3]);
    }
    free(welded.keys);
    free(welded.triangles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_have_the_area_and_volume_of_their_formulas),
        cmocka_unit_test(a_texture_is_upright_on_the_front_of_a_sphere),
        cmocka_unit_test(impossible_shapes_are_refused),
        cmocka_unit_test(made_normals_match_the_analytic_ones_across_seams_at_any_scale),
        cmocka_unit_test(hard_edges_split_vertices_and_a_wide_crease_angle_rounds_them),
        cmocka_unit_test(a_bicone_is_round_but_keeps_its_rim),
        cmocka_unit_test(normals_are_the_same_bytes_for_any_thread_count),
        cmocka_unit_test(bad_arrays_get_an_error_instead_of_normals),
        cmocka_unit_test(concave_polygons_are_tiled_exactly),
        cmocka_unit_test(holes_and_straight_or_repeated_corners_are_tiled_from_any_start),
        cmocka_unit_test(welding_keeps_every_corner_and_each_position_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
