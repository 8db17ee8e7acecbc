/* Caps, against the areas of known shapes and a count of windings at each point. */
#include "support/models.h"

#include "geometry/section.h"
#include "geometry/vector.h"

#include <gesso/shapes.h>

enum {
    MOST_WALLS = 200000,
    WALL_VERTICES = 6
};

static gesso_error error;
static gesso_caps caps;
static const gesso_cut LEVEL = {1, {{{0, 0, 0}, {0, 0, 2}}}, false};

/* Upright walls from z = -1 to 3, which share no vertices. */
static struct {
    size_t count;
    float ends[MOST_WALLS][4];
    float positions[MOST_WALLS * WALL_VERTICES][3];
    uint8_t colors[MOST_WALLS * WALL_VERTICES][4];
    uint32_t triangles[MOST_WALLS * 2][3];
    uint8_t red;
} walls;

static void add_wall(double x0, double y0, double x1, double y1) {
    const float ends[4] = {x0, y0, x1, y1};
    const int corners[WALL_VERTICES][2] = {{0, -1}, {2, -1}, {2, 3}, {0, -1}, {2, 3}, {0, 3}};
    for (size_t i = 0; i < WALL_VERTICES; i++) {
        size_t vertex = walls.count * WALL_VERTICES + i;
        const float position[3] = {ends[corners[i][0]], ends[corners[i][0] + 1],
                                   (float)corners[i][1]};
        memcpy(walls.positions[vertex], position, sizeof position);
        memcpy(walls.colors[vertex], (uint8_t[]){walls.red, 7, 0, 255}, 4);
        walls.triangles[vertex / 3][vertex % 3] = vertex;
    }
    memcpy(walls.ends[walls.count++], ends, sizeof ends);
}

/* Anticlockwise, unless it is given mirrored. */
static void add_box(double x0, double y0, double x1, double y1) {
    add_wall(x0, y0, x1, y0);
    add_wall(x1, y0, x1, y1);
    add_wall(x1, y1, x0, y1);
    add_wall(x0, y1, x0, y0);
}

static gesso_vector area_vector(const gesso_cap_triangle *triangle) {
    gesso_vector first = gesso_vector_load(triangle->corners[0]);
    gesso_vector twice =
        gesso_vector_cross(gesso_vector_subtract(gesso_vector_load(triangle->corners[1]), first),
                           gesso_vector_subtract(gesso_vector_load(triangle->corners[2]), first));
    return gesso_vector_add_scaled((gesso_vector){0}, twice, 0.5);
}

/* Also requires that every triangle faces the open side. */
static double cap_area(const gesso_mesh_data *mesh, gesso_cut cut) {
    caps.triangles.count = 0;
    assert_ok(gesso_caps_add(&caps, mesh, &cut, &error));
    double total = 0;
    for (size_t i = 0; i < caps.triangles.count; i++) {
        const double *up = cut.planes[caps.triangles.items[i].plane].normal;
        gesso_vector area = area_vector(&caps.triangles.items[i]);
        assert_true(gesso_vector_dot(area, (gesso_vector){up[0], up[1], up[2]}) > -1e-6);
        total += sqrt(gesso_vector_dot(area, area));
    }
    return total;
}

static gesso_mesh_data take_walls(void) {
    gesso_mesh_data mesh = {walls.count * WALL_VERTICES, walls.count * 2, walls.triangles,
                            walls.positions, .colors = walls.colors};
    walls.count = 0;
    return mesh;
}

static double area_of_walls(void) {
    gesso_mesh_data mesh = take_walls();
    return cap_area(&mesh, LEVEL);
}

static double side_of(const float from[2], const float to[2], double x, double y) {
    return ((double)to[0] - from[0]) * (y - from[1]) - ((double)to[1] - from[1]) * (x - from[0]);
}

/* How many cap triangles hold the point, and the last of them. */
static int caps_at(double x, double y, const gesso_cap_triangle **last) {
    int count = 0;
    for (size_t i = 0; i < caps.triangles.count; i++) {
        float(*corners)[3] = caps.triangles.items[i].corners;
        if (side_of(corners[0], corners[1], x, y) > 0 &&
            side_of(corners[1], corners[2], x, y) > 0 &&
            side_of(corners[2], corners[0], x, y) > 0) {
            *last = &caps.triangles.items[i];
            count++;
        }
    }
    return count;
}

static void sections_of_shapes_have_their_areas(void **state) {
    (void)state;
    gesso_mesh_data mesh;
    assert_ok(gesso_shape_make(&(gesso_shape_desc){.kind = GESSO_SHAPE_CUBE}, &mesh, &error));
    assert_near(cap_area(&mesh, (gesso_cut){1, .planes = {{{0}, {1, 1, 1}}}}), 3 * sqrt(3), 1e-5);
    assert_near(cap_area(&mesh, (gesso_cut){1, .planes = {{{0}, {1, -1, 0}}}}), 4 * sqrt(2), 1e-5);
    assert_near(cap_area(&mesh, (gesso_cut){1, .planes = {{{0, 1, 0}, {0, 1, 0}}}}), 0, 0);
    gesso_mesh_data_release(&mesh);

    assert_ok(gesso_shape_make(&(gesso_shape_desc){GESSO_SHAPE_TORUS, 4, 1, .segments = 256}, &mesh,
                               &error));
    assert_near(cap_area(&mesh, (gesso_cut){1, .planes = {{{0}, {0, 1, 0}}}}), M_PI * (16 - 4),
                0.05);
    assert_near(cap_area(&mesh, (gesso_cut){1, .planes = {{{0}, {3, 0, 1}}}}), 2 * M_PI, 0.05);
    gesso_mesh_data_release(&mesh);
}

static void other_planes_clip_a_cap_to_the_cut(void **state) {
    (void)state;
    gesso_mesh_data ball;
    assert_ok(
        gesso_shape_make(&(gesso_shape_desc){GESSO_SHAPE_SPHERE, .segments = 256}, &ball, &error));
    gesso_cut corner = {3, .planes = {{{0}, {1, 2, 2}}, {{0}, {2, 1, -2}}, {{0}, {2, -2, 1}}}};
    for (corner.either = false; corner.count > 1; corner.either = true, corner.count--) {
        assert_near(cap_area(&ball, corner), corner.count == 3 ? 0.75 * M_PI : M_PI, 0.01);
        for (size_t i = 0; i < caps.triangles.count * corner.count; i++) {
            const double *up = corner.planes[i % corner.count].normal;
            const float *point = caps.triangles.items[i / corner.count].corners[1];
            double height = up[0] * point[0] + up[1] * point[1] + up[2] * point[2];
            assert_true((corner.either ? -height : height) > -1e-5);
        }
    }
    gesso_cut slab = {2, {{{0.6, 0, 0}, {1, 0, 0}}, {{-0.8, 0, 0}, {-1, 0, 0}}}, true};
    assert_near(cap_area(&ball, slab), M_PI * (0.64 + 0.36), 0.01);
    gesso_mesh_data_release(&ball);
}

static int winding_at(size_t wall_count, double x, double y) {
    int winding = 0;
    for (size_t i = 0; i < wall_count; i++) {
        const float *ends = walls.ends[i];
        int rise = (ends[3] > y) - (ends[1] > y);
        winding += rise * side_of(ends, ends + 2, x, y) > 0 ? rise : 0;
    }
    return winding;
}

/* On a coarse grid, where edges coincide and vertices lie on them, or anywhere. */
static void add_random_polygon(uint64_t *seed, bool is_on_grid) {
    double corners[9][2] = {0};
    int count = (int)random_between(seed, 3, 10);
    for (int i = 0; i < 2 * count; i++) {
        double value = random_between(seed, -2, 3);
        corners[i / 2][i % 2] = is_on_grid ? floor(value) : value;
    }
    for (int i = 0; i < count; i++) {
        const double *next = corners[(i + 1) % count];
        add_wall(corners[i][0], corners[i][1], next[0], next[1]);
    }
}

static void what_random_loops_wind_round_is_covered_once(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int trial = 0; trial < 600; trial++) {
        for (int i = 0; i <= trial % 7; i++) {
            add_random_polygon(&seed, trial % 3);
        }
        size_t wall_count = walls.count;
        area_of_walls();
        for (int i = 0; i < 60; i++) {
            double x = random_between(&seed, -2, 3);
            double y = random_between(&seed, -2, 3);
            const gesso_cap_triangle *cap;
            require(caps_at(x, y, &cap) == (winding_at(wall_count, x, y) != 0),
                    "trial %d at %.9g, %.9g", trial, x, y);
        }
    }
}

static void assert_cap_of_box(double x, double y, size_t box) {
    const gesso_cap_triangle *cap = NULL;
    require(caps_at(x, y, &cap) == 1, "no single cap at %g, %g", x, y);
    assert_int_equal(cap->source / 8, box);
    assert_memory_equal(cap->color, ((uint8_t[]){10 * box, 7, 0, 255}), 4);
}

static void a_cap_has_the_colour_of_its_own_solid(void **state) {
    (void)state;
    /* A block, two holes in it, an island in one of those, and a solid that overlaps the block. */
    const double boxes[][4] = {
        {0, 0, 20, 9}, {8, 1, 1, 8}, {15, 2, 10, 7}, {3, 3, 5, 5}, {18, 4, 30, 40}};
    for (size_t i = 0; i < GESSO_COUNT(boxes); i++) {
        walls.red = 10 * i;
        add_box(boxes[i][0], boxes[i][1], boxes[i][2], boxes[i][3]);
    }
    assert_near(area_of_walls(), 180 - 49 - 25 + 4 + 432 - 10, 1e-3);
    assert_cap_of_box(9.11, 4.53, 0);
    assert_cap_of_box(4.11, 4.53, 3);
    assert_cap_of_box(25.11, 4.53, 4);

    walls.red = 0;
    add_wall(0, 0, 3, 0);
    add_wall(3, 0, 3, 4);
    walls.red = 120;
    add_wall(3, 4, 0, 0);
    area_of_walls();
    assert_int_equal(caps.triangles.items[0].color[0], 120 * 5 / 12);
}

/* Each side is shortened by `crack`, and every `flip_every`th winds the wrong way. */
static void add_arc(int sides, double crack, int flip_every) {
    for (int i = 0; i < sides; i++) {
        double angles[2] = {i * M_PI / 50, ((i + 1) % 100 - crack) * M_PI / 50};
        bool flips = flip_every && i % flip_every == 0;
        add_wall(cos(angles[flips]), sin(angles[flips]), cos(angles[!flips]), sin(angles[!flips]));
    }
}

static void small_faults_are_mended_and_sheets_stay_open(void **state) {
    (void)state;
    const double disc = 50 * sin(M_PI / 50);
    add_arc(100, 0, 3);
    assert_near(area_of_walls(), disc, 1e-5);
    add_arc(100, 0.05, 4);
    assert_near(area_of_walls(), disc, 1e-3);
    add_arc(95, 0, 0);
    assert_near(area_of_walls(), 47.5 * sin(M_PI / 50) + sin(M_PI / 10) / 2, 1e-5);
    add_arc(100, 0, 3);
    add_box(0.5, -0.5, -0.5, 0.5);
    add_wall(1, 0, 5, 0);
    assert_near(area_of_walls(), disc - 1, 1e-5);

    add_arc(75, 0, 0);
    assert_near(area_of_walls(), 0, 0);
    add_arc(100, 0.6, 0);
    assert_near(area_of_walls(), 0, 0);
    add_wall(0, 0, 10, 0);
    add_wall(10, 0.1, 0, 0.1);
    assert_near(area_of_walls(), 0, 0);
}

static void no_corner_lies_inside_another_triangles_edge(void **state) {
    (void)state;
    add_box(0, 0, 20, 9);
    add_box(8, 2, 1, 7);
    add_box(15, 2, 10, 5);
    area_of_walls();
    size_t corner_count = 3 * caps.triangles.count;
    for (size_t i = 0; i < corner_count * corner_count; i++) {
        size_t edge = i / corner_count;
        const float *from = caps.triangles.items[edge / 3].corners[edge % 3];
        const float *to = caps.triangles.items[edge / 3].corners[(edge + 1) % 3];
        const float *point = caps.triangles.items[i % corner_count / 3].corners[i % 3];
        assert_false(from[1] == to[1] && point[1] == to[1] &&
                     (point[0] - from[0]) * (point[0] - to[0]) < 0);
    }
}

/* Cutting every bar at the height of every other's ends would give 10^9 triangles. */
static void work_grows_in_step_with_the_section(void **state) {
    (void)state;
    uint64_t seed = 1;
    const size_t bars = MOST_WALLS / 4;
    double area = 0;
    for (size_t i = 0; i < bars; i++) {
        double ends[2] = {random_between(&seed, -2, -1), random_between(&seed, 1, 2)};
        add_box((double)i, ends[0], (double)i + 0.5, ends[1]);
        area += (ends[1] - ends[0]) / 2;
    }
    assert_near(area_of_walls(), area, 0.1);
    assert_in_range(caps.triangles.count, 2 * bars, 12 * bars);

    for (int i = 0; i < 1200; i++) {
        add_random_polygon(&seed, false);
    }
    gesso_mesh_data tangle = take_walls();
    assert_false(gesso_caps_add(&caps, &tangle, &LEVEL, &error));
    assert_contains(error.message, "passes through itself");
}

static int release_caps(void **state) {
    (void)state;
    gesso_caps_release(&caps);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_of_shapes_have_their_areas),
        cmocka_unit_test(other_planes_clip_a_cap_to_the_cut),
        cmocka_unit_test(what_random_loops_wind_round_is_covered_once),
        cmocka_unit_test(a_cap_has_the_colour_of_its_own_solid),
        cmocka_unit_test(small_faults_are_mended_and_sheets_stay_open),
        cmocka_unit_test(no_corner_lies_inside_another_triangles_edge),
        cmocka_unit_test(work_grows_in_step_with_the_section),
    };
    return cmocka_run_group_tests(tests, NULL, release_caps);
}
