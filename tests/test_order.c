/* The spatial order, on lattices whose neighbours are known. */
#include "support/support.h"

#include "spatial/order.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST = 128 * 128 * 128 + 1
};

static gesso_error error;
static float centers[MOST][3], radii[MOST], spheres[MOST][4];
static uint32_t colors[MOST], ordered_colors[MOST], indices[MOST];

/* Shuffled, with a stray point after it that puts all the others in one cell of the first cube. */
static size_t make_lattice(uint32_t side) {
    uint32_t count = side * side * side;
    uint64_t seed = side;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = (uint32_t)random_between(&seed, 0, i + 1);
        uint32_t cell[3] = {i % side, i / side % side, i / side / side};
        memmove(centers[i], centers[place], sizeof *centers);
        memcpy(centers[place], (float[3]){cell[0], cell[1], cell[2]}, sizeof *centers);
    }
    memcpy(centers[count], (float[3]){1e9F}, sizeof *centers);
    return count;
}

/* Also checks that each sphere comes out once, and whole. */
static void put_in_order(size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        radii[i] = (float)(i % 1000);
        colors[i] = i * 7 & 0xffffff;
    }
    gesso_spheres_desc desc = {count, centers[0], radii, .colors = colors};
    assert_ok(
        gesso_spatial_order(&desc, &(gesso_sphere_list){spheres, indices, ordered_colors}, &error));
    bool *seen = calloc(count, sizeof *seen);
    size_t whole = 0;
    for (size_t i = 0; i < count && indices[i] < count; i++) {
        uint32_t index = indices[i];
        whole += !seen[index] && spheres[i][0] == centers[index][0] &&
                 spheres[i][1] == centers[index][1] && spheres[i][2] == centers[index][2] &&
                 spheres[i][3] == radii[index] && ordered_colors[i] == colors[index];
        seen[index] = true;
    }
    free(seen);
    assert_int_equal(whole, count);
}

static float steps_between(const float a[3], const float b[3]) {
    return fabsf(a[0] - b[0]) + fabsf(a[1] - b[1]) + fabsf(a[2] - b[2]);
}

static void neighbours_in_the_order_are_neighbours_in_space(void **state) {
    (void)state;
    size_t count = make_lattice(16);
    put_in_order(count + 1);
    for (size_t i = 1; i < count; i++) {
        assert_true(steps_between(spheres[i], spheres[i - 1]) == 1);
    }
}

/* A Hilbert curve fills each cube of 4 by 4 by 4 points, and goes on to one that touches it. */
static void assert_cubes_follow_each_other(size_t count) {
    float last[3] = {0};
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        float cube[3] = {floorf(spheres[i][0] / 4), floorf(spheres[i][1] / 4),
                         floorf(spheres[i][2] / 4)};
        wrong += i > 0 && steps_between(cube, last) != (i % 64 == 0);
        memcpy(last, cube, sizeof last);
    }
    assert_int_equal(wrong, 0);
}

static void the_curve_runs_on_from_cell_to_cell(void **state) {
    (void)state;
    size_t count = make_lattice(64);
    put_in_order(count);
    assert_cubes_follow_each_other(count);
}

static void a_crowded_cell_is_dealt_again_alike_on_any_number_of_threads(void **state) {
    (void)state;
    static uint32_t first[MOST];
    size_t count = make_lattice(128);
    use_threads(1);
    put_in_order(count + 1);
    assert_cubes_follow_each_other(count);
    memcpy(first, indices, sizeof first);
    use_threads(5);
    put_in_order(count + 1);
    assert_memory_equal(first, indices, sizeof first);
}

static void a_million_spheres_in_one_place_are_all_kept(void **state) {
    (void)state;
    memset(centers, 0, sizeof centers);
    put_in_order(1000000);
    centers[5][0] = 1;
    put_in_order(1000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_in_the_order_are_neighbours_in_space),
        cmocka_unit_test(the_curve_runs_on_from_cell_to_cell),
        cmocka_unit_test(a_crowded_cell_is_dealt_again_alike_on_any_number_of_threads),
        cmocka_unit_test(a_million_spheres_in_one_place_are_all_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
