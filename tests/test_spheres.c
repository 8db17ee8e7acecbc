/* Spheres and sticks against a brute-force ray cast, by GL and by every kernel. */
#include "support/rays.h"

#include <math.h>

enum {
    MOST = 4000,
    COPIES = 4,
    WIDTH = 83,
    HEIGHT = 70
};

static gesso_error error;

static struct world {
    size_t count, copy_count;
    float centers[MOST][3], radii[MOST];
    float transforms[COPIES][16];
    float scale;
    uint32_t pairs[MOST][2];
    float stick_radius;
    gesso_cut cut;
    vec placed[COPIES][MOST];
} world;

static bool is_cut_away(vec point) {
    size_t above = 0;
    for (size_t i = 0; i < world.cut.count; i++) {
        const double *at = world.cut.planes[i].point;
        const double *normal = world.cut.planes[i].normal;
        above += vec_dot(vec_add(point, (vec){at[0], at[1], at[2]}, -1),
                         (vec){normal[0], normal[1], normal[2]}) > 0;
    }
    return above > 0 && (world.cut.either || above == world.cut.count);
}

static answer cast_anew(ray along) {
    answer nearest = {.depth = INFINITY};
    for (uint32_t copy = 0; copy < world.copy_count; copy++) {
        const vec *points = world.placed[copy];
        for (uint32_t i = 0; i < world.count; i++) {
            vec a = points[world.stick_radius ? world.pairs[i][0] : i];
            vec b = points[world.stick_radius ? world.pairs[i][1] : i];
            double depth = world.stick_radius
                               ? hit_capsule(along, a, b, world.stick_radius * world.scale)
                               : hit_sphere(along, a, world.radii[i] * world.scale);
            if (depth < nearest.depth && !is_cut_away(vec_add(a, vec_add(b, a, -1), 0.5))) {
                vec point = vec_add(along.origin, along.direction, depth);
                bool is_second =
                    vec_dot(vec_add(vec_add(point, a, -0.5), b, -0.5), vec_add(b, a, -1)) > 0;
                nearest = (answer){depth, copy, world.stick_radius ? world.pairs[i][is_second] : i};
            }
        }
    }
    return nearest;
}

/* Every path asks about the same rays, so the answers are remembered. */
static struct {
    uint64_t words[6]; /* the ray's bits */
    answer found;
} remembered[1 << 18];

static answer cast(const void *unused, ray along) {
    (void)unused;
    uint64_t words[6];
    memcpy(words, &along, sizeof words);
    uint64_t hash = 0;
    for (int i = 0; i < 6; i++) {
        hash = (hash ^ hash >> 31 ^ words[i]) * 0x9e3779b97f4a7c15U;
    }
    size_t at = hash >> (64 - 18);
    if (memcmp(words, remembered[at].words, sizeof words) != 0) {
        memcpy(remembered[at].words, words, sizeof words);
        remembered[at].found = cast_anew(along);
    }
    return remembered[at].found;
}

static void start_world(size_t count, size_t copy_count, float scale, uint64_t *seed) {
    memset(&world, 0, sizeof world);
    memset(remembered, 0, sizeof remembered);
    world.count = count;
    world.copy_count = copy_count;
    world.scale = scale;
    for (size_t copy = 0; copy < copy_count; copy++) {
        random_rotation(seed, 2, world.transforms[copy]);
        for (int i = 0; i < 12; i++) {
            world.transforms[copy][i] *= copy == 1 ? -scale : scale;
        }
    }
}

/* A porous shell, like a capsid, of radius 20. */
static void make_shell(size_t count, size_t copy_count, double radius, float scale) {
    uint64_t seed = count;
    start_world(count, copy_count, scale, &seed);
    for (size_t i = 0; i < count; i++) {
        float turn[16];
        random_rotation(&seed, 0, turn);
        double distance = random_between(&seed, 17, 23);
        for (int axis = 0; axis < 3; axis++) {
            world.centers[i][axis] = (float)(turn[axis] * distance);
        }
        world.radii[i] = (float)(radius * random_between(&seed, 0.5, 1.5));
    }
}

static void add_world(gesso_scene *scene) {
    for (size_t copy = 0; copy < world.copy_count; copy++) {
        for (size_t i = 0; i < MOST; i++) {
            world.placed[copy][i] = vec_transform(world.transforms[copy], vec_of(world.centers[i]));
        }
    }
    gesso_copies copies = {world.transforms[0], .count = world.copy_count};
    gesso_spheres_desc spheres = {world.count, world.centers[0], world.radii, .copies = copies};
    gesso_sticks_desc sticks = {
        world.count,     world.pairs[0], MOST, world.centers[0], .radius = world.stick_radius,
        .copies = copies};
    assert_ok(world.stick_radius ? gesso_scene_add_sticks(scene, &sticks, &error)
                                 : gesso_scene_add_spheres(scene, &spheres, &error));
    assert_ok(gesso_scene_set_cut(scene, &world.cut, &error));
}

static void check_views(gesso_scene *scene) {
    add_world(scene);
    const gesso_camera cameras[] = {
        {.eye = {30, 20, 80}}, /* an overview */
        {.eye = {-50, 10, 20}, .ortho_height = 50, .up = {0.2F, 0, 1}},
        {.eye = {3, 2, 40}, .target = {1, 1, 0}, .fov_degrees = 12},  /* a close-up */
        {.eye = {1, 2, 3}, .target = {9, 0, -5}, .fov_degrees = 120}, /* from inside */
        {.eye = {0, 0, 20}, .target = {9, 3, 18}, .fov_degrees = 70}, /* from within the wall */
        {.eye = {0, 0, 5}, .target = {1, 0, 0}, .ortho_height = 40},
        {.eye = {0, 300, 9000}, .fov_degrees = 0.3F}};
    for (size_t i = 0; i < sizeof cameras / sizeof *cameras; i++) {
        assert_true(assert_hits_equal(scene, cameras[i], WIDTH, HEIGHT, cast, NULL) > 0);
    }
}

static void copies_of_a_porous_shell_equal_a_ray_cast(void **state) {
    (void)state;
    make_shell(1100, 3, 1.1, 1);
    on_every_path(check_views, (gesso_scene_desc){0});
}

static void spheres_smaller_than_a_pixel_equal_a_ray_cast(void **state) {
    (void)state;
    make_shell(MOST, 1, 0.25, 1.1F);
    on_every_path(check_views, (gesso_scene_desc){0});
}

static void spheres_larger_than_the_frame_equal_a_ray_cast(void **state) {
    (void)state;
    make_shell(17, 2, 9, 1);
    memcpy(world.centers[0], (float[3]){0, -330, 0}, sizeof *world.centers);
    world.radii[0] = 300;
    world.radii[1] = 0;
    on_every_path(check_views, (gesso_scene_desc){0});
}

static void cuts_take_whole_spheres(void **state) {
    (void)state;
    for (int either = 0; either < 2; either++) {
        make_shell(600, 2, 1.5, 1);
        world.cut = (gesso_cut){2, {{{8, 0, 0}, {2, 0.3, 0}}, {{0, 5, 0}, {0, 1, 0.2}}}, either};
        on_every_path(check_views, (gesso_scene_desc){0});
    }
}

static void sticks_equal_a_ray_cast(void **state) {
    (void)state;
    make_shell(300, 2, 1, 1.1F);
    uint64_t seed = 5;
    world.stick_radius = 0.7F;
    for (uint32_t i = 0; i < 300; i++) {
        world.pairs[i][0] = i;
        world.pairs[i][1] = 300 + i;
        for (int axis = 0; axis < 3; axis++) {
            world.centers[300 + i][axis] =
                world.centers[i][axis] + (float)random_between(&seed, -4, 4) * (i ? 1.0F : 9.0F);
        }
    }
    on_every_path(check_views, (gesso_scene_desc){0});
}

static void check_end_on(gesso_scene *scene) {
    add_world(scene);
    assert_true(assert_hits_equal(scene, (gesso_camera){.eye = {0, 0, 9}, .ortho_height = 3.1F}, 21,
                                  21, cast, NULL) > 100);
}

static void a_stick_seen_end_on_is_a_disc(void **state) {
    (void)state;
    start_world(1, 1, 1, &(uint64_t){0});
    memcpy(world.transforms, (float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1},
           sizeof *world.transforms);
    world.centers[1][2] = 3;
    world.pairs[0][1] = 1;
    world.stick_radius = 1;
    on_every_path(check_end_on, (gesso_scene_desc){0});
}

static void check_moving(gesso_scene *scene) {
    make_shell(1500, 1, 1.5, 1);
    gesso_spheres_desc spheres = {world.count, world.centers[0], .radii = world.radii};
    gesso_object *object = gesso_scene_add_spheres(scene, &spheres, &error);
    /* From so far away many depths tie. */
    gesso_view view = {{.eye = {0, 0, 1e5}, .ortho_height = 50}, 90, .height = 90};
    static gesso_hit hits[2][90 * 90];
    uint64_t seed = 1;
    for (int step = 0; step < 4; step++) {
        for (size_t i = 0; i < 3 * world.count; i++) {
            world.centers[i / 3][i % 3] +=
                (float)random_between(&seed, -0.5, 0.5) * (step == 2 ? 20.0F : 1.0F);
        }
        spheres.count -= step == 3 ? 700 : 0;
        gesso_scene *fresh = gesso_scene_create(
            test_context(), &(gesso_scene_desc){.spheres = gesso_scene_sphere_path(scene)}, &error);
        assert_ok(gesso_object_update_spheres(object, &spheres, &error) &&
                  gesso_scene_add_spheres(fresh, &spheres, &error) &&
                  gesso_scene_find_hits(scene, &view, hits[0], &error) &&
                  gesso_scene_find_hits(fresh, &view, hits[1], &error));
        for (int i = 0; i < 90 * 90; i++) {
            assert_true(hits[0][i].depth == hits[1][i].depth &&
                        hits[0][i].index == hits[1][i].index);
        }
        gesso_scene_destroy(fresh);
    }
}

static void moved_spheres_equal_those_added_anew(void **state) {
    (void)state;
    on_every_path(check_moving, (gesso_scene_desc){0});
}

/* Too many for the ray caster, so the kernel, which it has checked, gives the answer. */
static void gl_culls_nothing_that_shows_of_three_million_atoms(void **state) {
    (void)state;
    enum {
        SIDE = 400
    };
    static gesso_hit hits[2][SIDE * SIDE];
    gesso_molecule *capsid = gesso_molecule_generate(&error);
    for (int i = 0; i < 2; i++) {
        gesso_scene *scene = gesso_scene_create(
            test_context(),
            &(gesso_scene_desc){.spheres = i ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU}, &error);
        assert_ok(gesso_scene_add_molecule(scene, capsid, NULL, &error));
        gesso_view view = {
            gesso_scene_frame(scene, &(gesso_framing){.to_eye = {1, 2, 3}, .aspect = 2}), SIDE,
            .height = SIDE};
        gesso_camera_zoom(&view.camera, 1.2F);
        assert_ok(gesso_scene_find_hits(scene, &view, hits[i], &error));
        gesso_scene_destroy(scene);
    }
    int different = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        different += hits[0][i].depth != hits[1][i].depth &&
                     !(fabsf(hits[0][i].depth - hits[1][i].depth) < 0.05F);
    }
    /* Rounding settles a ray that grazes an atom either way. */
    assert_in_range(different, 0, 20);
    gesso_molecule_destroy(capsid);
}

static void the_first_bad_sphere_of_many_is_named(void **state) {
    (void)state;
    static float centers[200000][3];
    centers[150000][0] = NAN;
    centers[70000][1] = INFINITY;
    gesso_scene *scene = gesso_scene_create(test_context(), NULL, &error);
    assert_null(gesso_scene_add_spheres(scene, &(gesso_spheres_desc){200000, .centers = centers[0]},
                                        &error));
    assert_contains(error.message, "sphere 70000,");
    gesso_scene_destroy(scene);
}

static void bad_spheres_are_refused(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(test_context(), NULL, &error);
    float centers[] = {0, 0, 0, 1, NAN, 0};
    assert_null(
        gesso_scene_add_spheres(scene, &(gesso_spheres_desc){2, .centers = centers}, &error));
    assert_contains(error.message, "sphere 1");
    assert_null(
        gesso_scene_add_spheres(scene, &(gesso_spheres_desc){1, centers, .radius = -1}, &error));
    assert_null(gesso_scene_add_spheres(scene, &(gesso_spheres_desc){0}, &error));
    gesso_spheres_desc some = {1, centers, .indices = (uint32_t[]){2}, .center_count = 2};
    assert_null(gesso_scene_add_spheres(scene, &some, &error));
    assert_contains(error.message, "names sphere 2, but center_count is 2");
    some.indices = (uint32_t[]){0};
    gesso_object *first = gesso_scene_add_spheres(scene, &some, &error);
    assert_ok(first);
    some.center_count = 0;
    assert_false(gesso_object_update_spheres(first, &some, &error));
    gesso_copies far = {.transforms = (float[16]){INFINITY}};
    assert_null(
        gesso_scene_add_spheres(scene, &(gesso_spheres_desc){1, centers, .copies = far}, &error));
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_of_a_porous_shell_equal_a_ray_cast),
        cmocka_unit_test(spheres_smaller_than_a_pixel_equal_a_ray_cast),
        cmocka_unit_test(spheres_larger_than_the_frame_equal_a_ray_cast),
        cmocka_unit_test(cuts_take_whole_spheres),
        cmocka_unit_test(sticks_equal_a_ray_cast),
        cmocka_unit_test(a_stick_seen_end_on_is_a_disc),
        cmocka_unit_test(moved_spheres_equal_those_added_anew),
        cmocka_unit_test(gl_culls_nothing_that_shows_of_three_million_atoms),
        cmocka_unit_test(the_first_bad_sphere_of_many_is_named),
        cmocka_unit_test(bad_spheres_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
