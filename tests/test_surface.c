/* Molecular surfaces of plain spheres. */
#include "support/solids.h"
#include "support/support.h"
#include "volume/creases.h"
#include "volume/surface.h"

#include <cglm/cglm.h>

static gesso_mesh_data surface_of(const gesso_surface_desc *desc, uint32_t **nearest) {
    gesso_error error;
    gesso_mesh_data mesh;
    assert_ok(gesso_surface_make(desc, &mesh, nearest, &error));
    return mesh;
}

static solid measure(const gesso_surface_desc *desc) {
    gesso_mesh_data mesh = surface_of(desc, NULL);
    solid found = assert_watertight(&mesh);
    gesso_mesh_data_release(&mesh);
    return found;
}

static gesso_surface_desc random_cluster(size_t count, double side, uint64_t seed) {
    float(*centers)[3] = keep(calloc(count, sizeof *centers));
    float *radii = keep(calloc(count, sizeof *radii));
    for (size_t i = 0; i < count; i++) {
        radii[i] = (float)random_between(&seed, 1, 2.2);
        for (int axis = 0; axis < 3; axis++) {
            centers[i][axis] = (float)random_between(&seed, 100, 100 + side);
        }
    }
    return (gesso_surface_desc){count, (const float(*)[3])centers, radii, .probe = 1.4F};
}

/* Two caps, and the inner side of a torus by Pappus's theorem. Twins and buried spheres add none.
 */
static void two_spheres_have_the_area_of_the_formula(void **state) {
    (void)state;
    const float centers[][3] = {{0, 0, 0},    {1, 2, 2}, {1, 2, 2},
                                {0.1F, 0, 0}, {0, 0, 0}, {9, 0, 0}};
    const float radii[] = {1.7F, 1.7F, 1.7F, 1, 1.2F, 0};
    for (int tenths = 0; tenths <= 28; tenths += 14) {
        double probe = tenths / 10.0, angle = asin(1.5 / (1.7 + probe));
        double ring = (1.7 + probe) * cos(angle);
        double area = 4 * M_PI * 1.7 * 1.7 * (1 + sin(angle)) +
                      4 * M_PI * probe * (ring * angle - probe * sin(angle));
        gesso_surface_desc desc = {6, centers, radii, .probe = (float)probe, .spacing = 0.08F};
        assert_float_equal(measure(&desc).area / area, 1, probe > 0 ? 0.002 : 0.006);
    }
}

/* The distance from a point to the nearest of many places where the probe fits and touches. */
static void check_against_probes(const gesso_surface_desc *desc, const gesso_mesh_data *mesh) {
    enum {
        DIRECTIONS = 12000
    };
    float(*probes)[3] = keep(calloc(desc->count * DIRECTIONS, sizeof *probes));
    size_t count = 0;
    for (size_t i = 0; i < desc->count * DIRECTIONS; i++) {
        double z = 1 - (2.0 * (double)(i % DIRECTIONS) + 1) / DIRECTIONS, turn = 2.399963 * i;
        const double way[3] = {sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z};
        for (int axis = 0; axis < 3; axis++) {
            probes[count][axis] = (float)(desc->centers[i / DIRECTIONS][axis] +
                                          way[axis] * (desc->radii[i / DIRECTIONS] + desc->probe));
        }
        bool fits = true;
        for (uint32_t k = 0; k < desc->count; k++) {
            fits &= gesso_distance_to_sphere(desc, k, probes[count]) > desc->probe - 1e-4;
        }
        count += fits;
    }
    for (size_t i = 0; i < mesh->vertex_count; i += 37) {
        float least = INFINITY;
        for (size_t k = 0; k < count; k++) {
            float squared = gesso_squared_distance(probes[k], mesh->positions[i]);
            least = squared < least ? squared : least;
        }
        double gap = sqrtf(least) - desc->probe;
        require(gap > -0.1 && gap < 0.15, "vertex %zu is %g from the probes' surface", i, gap);
    }
}

static void vertices_touch_a_probe_and_know_their_sphere_with_each_kernel(void **state) {
    (void)state;
    gesso_surface_desc desc = random_cluster(25, 9, 3);
    desc.spacing = 0.25F;
    for (int pass = 0; pass < 2; pass++) {
        setenv("GESSO_KERNEL", pass == 0 ? "baseline" : "", 1);
        uint32_t *nearest;
        gesso_mesh_data mesh = surface_of(&desc, &nearest);
        assert_watertight(&mesh);
        check_against_probes(&desc, &mesh);
        for (size_t i = 0; i < mesh.vertex_count; i++) {
            float own = gesso_distance_to_sphere(&desc, nearest[i], mesh.positions[i]);
            for (uint32_t k = 0; k < desc.count; k++) {
                assert_true(own < gesso_distance_to_sphere(&desc, k, mesh.positions[i]) + 0.1F);
            }
        }
        free(nearest);
        gesso_mesh_data_release(&mesh);
    }
}

static void both_kinds_are_closed_and_the_same_for_any_thread_count(void **state) {
    (void)state;
    gesso_surface_desc desc = random_cluster(900, 35, 5);
    desc.spacing = 0.8F;
    for (desc.kind = 0; desc.kind <= GESSO_SURFACE_GAUSSIAN; desc.kind++) {
        use_threads(1);
        gesso_mesh_data alone = surface_of(&desc, NULL);
        use_threads(3);
        gesso_mesh_data shared = surface_of(&desc, NULL);
        assert_watertight(&alone);
        assert_same_mesh(&alone, &shared);
        gesso_mesh_data_release(&alone);
        gesso_mesh_data_release(&shared);
    }
}

/* Four spheres meet at each corner of the accessible surface, which is a tie at every one. */
static void a_hollow_crystal_has_one_cavity(void **state) {
    (void)state;
    float centers[216][3], radii[216];
    for (int i = 0; i < 216; i++) {
        const int at[3] = {i % 6, i / 6 % 6, i / 36};
        bool is_wall = false;
        for (int axis = 0; axis < 3; axis++) {
            centers[i][axis] = 2.0F * (float)at[axis];
            is_wall |= at[axis] % 5 == 0;
        }
        radii[i] = is_wall ? 1.5F : 0;
    }
    gesso_surface_desc desc = {216, centers, radii, .probe = 1.5F, .spacing = 0.25F};
    double kept = measure(&desc).volume;
    desc.cavities = GESSO_CAVITIES_FILLED;
    double filled = measure(&desc).volume;
    desc.cavities = GESSO_CAVITIES_ONLY;
    double cavity = measure(&desc).volume;
    assert_float_equal(kept + cavity, filled, 0.01);
    /* The walls lie from 1.12 to 1.5 off the centres, and the probe rounds the corners. */
    assert_in_range((int)cavity, 310, 467);
    assert_in_range((int)filled, 1760, 2197);
}

static void a_gaussian_sphere_has_the_radius_of_the_formula(void **state) {
    (void)state;
    for (int resolution = 2; resolution <= 5; resolution++) {
        double variance = 4.0 / 5 + resolution * resolution / (2 * M_PI * M_PI);
        double peak = 32 * M_PI / 3 / pow(2 * M_PI * variance, 1.5);
        gesso_surface_desc desc = {1,
                                   (const float[][3]){{3, 4, 5}},
                                   (const float[]){2},
                                   GESSO_SURFACE_GAUSSIAN,
                                   .resolution = (float)resolution,
                                   .spacing = 0.2F};
        double radius = sqrt(measure(&desc).area / (4 * M_PI));
        assert_float_equal(radius / sqrt(2 * variance * log(peak / 0.3)), 1, 0.02);
    }
}

static void bad_input_is_refused(void **state) {
    (void)state;
    const float near[][3] = {{0}, {1}}, far[][3] = {{0}, {1e9F}}, lost[][3] = {{0}, {NAN}};
    const float radii[] = {1, 1};
    const struct {
        gesso_surface_desc desc;
        const char *message;
    } cases[] = {{{2, near, .probe = 1}, "needs centres and radii"},
                 {{2, near, radii, .probe = -1}, "cannot be negative"},
                 {{2, near, radii, .spacing = 1e-4F}, "too fine"},
                 {{2, far, radii, .probe = 1}, "can span at most"},
                 {{2, lost, radii, .probe = 1}, "sphere 1"},
                 {random_cluster(9000, 1, 1), "more than the limit"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gesso_error error;
        gesso_mesh_data mesh;
        assert_false(gesso_surface_make(&cases[i].desc, &mesh, NULL, &error));
        assert_contains(error.message, cases[i].message);
    }
}

static void the_tree_finds_the_sphere_that_trying_all_finds(void **state) {
    (void)state;
    enum {
        COUNT = 500
    };
    static float centers[COUNT][3], radii[COUNT];
    uint64_t seed = 5;
    for (size_t i = 0; i < 3 * (size_t)COUNT; i++) {
        /* Whole numbers give many equal coordinates. */
        centers[i / 3][i % 3] = roundf((float)random_between(&seed, -9, 9));
        radii[i / 3] = (float)random_between(&seed, 0.2, 2);
    }
    gesso_sphere_tree tree = {COUNT, (const float(*)[3])centers, radii, .reach = 2};
    assert_true(gesso_sphere_tree_build(&tree, NULL));
    for (uint32_t trial = 0; trial < 2000; trial++) {
        float point[3];
        for (size_t axis = 0; axis < 3; axis++) {
            point[axis] = (float)random_between(&seed, -14, 14);
        }
        uint32_t best = GESSO_NO_SPHERE;
        for (uint32_t i = 0; i < COUNT; i++) {
            best = gesso_tree_distance(&tree, i, point) < gesso_tree_distance(&tree, best, point)
                       ? i
                       : best;
        }
        assert_int_equal(gesso_nearest_sphere(&tree, point, trial % COUNT), best);
    }
    free(tree.nodes);
}

/* The greatest angle between the normals at the ends of an edge, near the z axis. */
static float sharpest_fold(const gesso_mesh_data *mesh) {
    float sharpest = 0;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t a = mesh->triangles[i / 3][i % 3], b = mesh->triangles[i / 3][(i + 1) % 3];
        if (glm_vec2_norm(mesh->positions[a]) < 1) {
            sharpest = fmaxf(sharpest, glm_vec3_angle(mesh->normals[a], mesh->normals[b]));
        }
    }
    return sharpest;
}

/* The probes above and below a ring of three atoms overlap. A lone atom has no crease. */
static void creases_are_rounded_and_nothing_else_moves(void **state) {
    (void)state;
    const float centers[][3] = {{2.9F, 0, 0}, {-1.45F, 2.5F, 0}, {-1.45F, -2.5F, 0}, {20, 0, 0}};
    const float radii[] = {1.7F, 1.7F, 1.7F, 1.7F};
    gesso_surface_desc desc = {4, centers, radii, .probe = 1.4F, .spacing = 0.1F};
    gesso_mesh_data sharp, round;
    assert_true(gesso_surface_make(&desc, &sharp, NULL, NULL));
    assert_true(gesso_surface_make(&desc, &round, NULL, NULL));
    assert_true(gesso_round_creases(&round, 1.4F, NULL));
    require(sharpest_fold(&round) < 0.7 * sharpest_fold(&sharp), "%g of %g are left",
            sharpest_fold(&round), sharpest_fold(&sharp));
    for (size_t i = 0; i < sharp.vertex_count; i++) {
        float moved = sqrtf(gesso_squared_distance(sharp.positions[i], round.positions[i]));
        assert_true(moved <= (sharp.positions[i][0] > 10 ? 0 : 2 * desc.spacing));
    }
    gesso_mesh_data_release(&sharp);
    gesso_mesh_data_release(&round);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_spheres_have_the_area_of_the_formula),
        cmocka_unit_test(vertices_touch_a_probe_and_know_their_sphere_with_each_kernel),
        cmocka_unit_test(both_kinds_are_closed_and_the_same_for_any_thread_count),
        cmocka_unit_test(a_hollow_crystal_has_one_cavity),
        cmocka_unit_test(a_gaussian_sphere_has_the_radius_of_the_formula),
        cmocka_unit_test(the_tree_finds_the_sphere_that_trying_all_finds),
        cmocka_unit_test(creases_are_rounded_and_nothing_else_moves),
        cmocka_unit_test(bad_input_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
