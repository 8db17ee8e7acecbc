/* The mesher, on dense arrays. */
#include "geometry/vector.h"
#include "support/solids.h"
#include "support/support.h"
#include "volume/components.h"
#include "volume/contour.h"

static const gesso_lattice UNIT = {.steps = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static size_t count_points(const gesso_contour_desc *desc) {
    return desc->size[0] * desc->size[1] * desc->size[2];
}

/* Gives each point its distance from the origin. */
static float *fill_with_distances(gesso_contour_desc *desc) {
    float *values = keep(calloc(count_points(desc), sizeof *values));
    for (size_t i = 0; i < count_points(desc); i++) {
        const size_t at[3] = {i % desc->size[0], i / desc->size[0] % desc->size[1],
                              i / desc->size[0] / desc->size[1]};
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double x = desc->lattice.origin[axis];
            for (int k = 0; k < 3; k++) {
                x += (double)at[k] * desc->lattice.steps[k][axis];
            }
            squared += x * x;
        }
        values[i] = (float)sqrt(squared);
    }
    desc->values = values;
    return values;
}

static gesso_mesh_data contour(const gesso_contour_desc *desc) {
    gesso_error error;
    gesso_mesh_data mesh;
    assert_ok(gesso_contour(desc, &mesh, &error));
    return mesh;
}

static void a_ball_is_round_in_skewed_and_mirrored_cells(void **state) {
    (void)state;
    for (int hand = -1; hand <= 1; hand += 2) {
        gesso_contour_desc desc = {
            {75, 61, 58},
            {{-20, -15, -12 * hand}, {{0.4, 0, 0}, {0.15, 0.5, 0}, {0, 0.05, 0.45 * hand}}},
            .level = 10,
            .encloses_lower = true};
        fill_with_distances(&desc);
        gesso_mesh_data mesh = contour(&desc);
        assert_watertight(&mesh);
        assert_float_equal(measure_solid(&mesh).area / (400 * M_PI), 1, 0.002);
        assert_float_equal(measure_solid(&mesh).volume / (4000 * M_PI / 3), 1, 0.003);
        for (size_t i = 0; i < mesh.vertex_count; i++) {
            for (int axis = 0; axis < 3; axis++) {
                assert_float_equal(mesh.normals[i][axis], mesh.positions[i][axis] / 10, 0.002);
            }
        }
        gesso_mesh_data_release(&mesh);
    }
}

static void noise_with_ties_and_gaps_is_watertight_for_any_thread_count(void **state) {
    (void)state;
    static const float CHOICES[] = {-2, -1, 0, 1, 2, 3, 4, NAN, INFINITY, -INFINITY};
    gesso_contour_desc desc = {{33, 29, 31}, UNIT, .level = 0};
    float *values = fill_with_distances(&desc);
    uint64_t seed = 1;
    for (size_t i = 0; i < count_points(&desc); i++) {
        values[i] = CHOICES[(size_t)random_between(&seed, 0, 10)];
    }
    use_threads(1);
    gesso_mesh_data alone = contour(&desc);
    use_threads(5);
    gesso_mesh_data shared = contour(&desc);
    assert_watertight(&alone);
    assert_same_mesh(&alone, &shared);
    for (size_t i = 0; i < alone.vertex_count; i++) {
        gesso_vector normal = gesso_vector_load(alone.normals[i]);
        assert_true(fabs(gesso_vector_dot(normal, normal) - 1) < 1e-5);
    }
    gesso_mesh_data_release(&alone);
    gesso_mesh_data_release(&shared);
}

static void the_border_is_closed_and_components_are_kept_by_volume(void **state) {
    (void)state;
    const double box = 57 * 28 * 29, hollow = 4000 * M_PI / 3;
    const double cases[][3] = {
        {-INFINITY, INFINITY, box - hollow}, {0, INFINITY, box}, {-INFINITY, 0, -hollow}};
    gesso_contour_desc desc = {{58, 29, 30}, UNIT, .level = 10};
    desc.lattice.origin[0] = desc.lattice.origin[1] = desc.lattice.origin[2] = -14;
    fill_with_distances(&desc);
    for (size_t i = 0; i < 3; i++) {
        gesso_error error;
        gesso_mesh_data mesh = contour(&desc);
        assert_ok(gesso_keep_components(&mesh, NULL, cases[i][0], cases[i][1], &error));
        assert_watertight(&mesh);
        assert_float_equal(measure_solid(&mesh).volume / cases[i][2], 1, 0.01);
        gesso_mesh_data_release(&mesh);
    }
}

static void a_high_level_gives_nothing_and_a_flat_cell_an_error(void **state) {
    (void)state;
    gesso_contour_desc desc = {{3, 3, 3}, UNIT, .level = 10};
    fill_with_distances(&desc);
    gesso_mesh_data mesh = contour(&desc);
    assert_int_equal(mesh.triangle_count, 0);
    gesso_mesh_data_release(&mesh);
    gesso_error error;
    desc.lattice.steps[2][2] = 0;
    assert_false(gesso_contour(&desc, &mesh, &error));
    assert_contains(error.message, "must have a volume");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_is_round_in_skewed_and_mirrored_cells),
        cmocka_unit_test(noise_with_ties_and_gaps_is_watertight_for_any_thread_count),
        cmocka_unit_test(the_border_is_closed_and_components_are_kept_by_volume),
        cmocka_unit_test(a_high_level_gives_nothing_and_a_flat_cell_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
