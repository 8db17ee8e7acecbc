/* The grid and the tree against brute force. */
#include "spatial/neighbors.h"
#include "spatial/proximity.h"
#include "support/support.h"

enum {
    COUNT = 1500
};

static float points[COUNT][3];

/* The first point strays far away. */
static void scatter(uint64_t *seed, double size) {
    for (size_t i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            points[i][axis] = i ? (float)random_between(seed, -size, size) : 3e30F;
        }
    }
}

static gesso_grid build_grid(const float (*from)[3], size_t count, float cell_size) {
    uint32_t *indices = keep(calloc(count, sizeof *indices));
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = i;
    }
    gesso_grid grid;
    gesso_error error;
    assert_ok(gesso_grid_build(&grid, from, indices, count, cell_size, &error));
    return grid;
}

static void the_grid_finds_each_neighbor_once(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t count = COUNT; count > 0; count /= 3) {
        scatter(&seed, random_between(&seed, 3, 20));
        gesso_grid grid = build_grid(points, count, 4);
        for (size_t i = 0; i < COUNT; i += 3) {
            float radius = i % 2 ? 4 : (float)random_between(&seed, 0, 4);
            gesso_neighbor found[GESSO_MOST_NEIGHBORS];
            int times[COUNT] = {0};
            for (size_t k = gesso_grid_find(&grid, points[i], radius, found); k-- > 0;) {
                times[found[k].index]++;
            }
            for (size_t k = 0; k < count; k++) {
                assert_int_equal(times[k],
                                 gesso_squared_distance(points[i], points[k]) <= radius * radius);
            }
        }
        gesso_grid_release(&grid);
    }
}

static void a_heap_of_coincident_points_is_passed_over(void **state) {
    (void)state;
    enum {
        HEAP = 200000
    };
    float(*heap)[3] = keep(calloc(HEAP, sizeof *heap));
    heap[0][0] = 50;
    gesso_grid grid = build_grid(heap, HEAP, 4);
    gesso_neighbor found[GESSO_MOST_NEIGHBORS];
    for (size_t i = 0; i < HEAP; i++) {
        assert_int_equal(gesso_grid_find(&grid, heap[i], 2, found), i == 0);
    }
    gesso_grid_release(&grid);
}

static void the_tree_marks_the_places_near_any_point(void **state) {
    (void)state;
    uint64_t seed = 2;
    static const size_t COUNTS[] = {0, 1, 8, 9, 100, 513, 1000};
    for (size_t round = 0; round < sizeof COUNTS / sizeof *COUNTS; round++) {
        scatter(&seed, 30);
        gesso_proximity *tree = gesso_proximity_create(points, COUNTS[round], NULL);
        for (size_t first = 0; first + GESSO_PROXIMITY_PLACES < COUNT; first += 7) {
            float radius = (float)random_between(&seed, 0, first % 2 ? 6 : 60);
            size_t count = 1 + first % GESSO_PROXIMITY_PLACES;
            uint8_t marks[GESSO_PROXIMITY_PLACES] = {[3] = 1};
            gesso_proximity_mark(tree, points + first, count, radius, marks);
            for (size_t i = 0; i < count; i++) {
                bool is_near = i == 3;
                for (size_t k = 0; k < COUNTS[round]; k++) {
                    is_near |=
                        gesso_squared_distance(points[first + i], points[k]) <= radius * radius;
                }
                assert_int_equal(marks[i], is_near);
            }
        }
        gesso_proximity_destroy(tree);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_finds_each_neighbor_once),
        cmocka_unit_test(a_heap_of_coincident_points_is_passed_over),
        cmocka_unit_test(the_tree_marks_the_places_near_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
