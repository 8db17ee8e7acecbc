/* Principal axes and superposition, against shapes and motions that are known. */
#include "support/models.h"

#include <gesso/fit.h>

#include <cglm/cglm.h>

enum {
    COUNT = 200
};

static void random_motion(uint64_t *seed, float angle, mat4 motion) {
    vec3 axis, shift;
    for (int i = 0; i < 3; i++) {
        axis[i] = (float)random_between(seed, -1, 1);
        shift[i] = (float)random_between(seed, -50, 50);
    }
    glm_translate_make(motion, shift);
    glm_rotate(motion, angle, axis);
}

static void scatter(uint64_t *seed, vec3 *points) {
    for (int i = 0; i < 3 * COUNT; i++) {
        points[i / 3][i % 3] = (float)random_between(seed, -10, 10);
    }
}

static void the_axes_of_a_turned_cross_are_its_arms(void **state) {
    (void)state;
    static const float CROSS[6][3] = {{1, 0, 0},  {-1, 0, 0}, {0, 9, 0},
                                      {0, -9, 0}, {0, 0, 3},  {0, 0, -3}};
    uint64_t seed = 1;
    for (int round = 0; round < 50; round++) {
        mat4 motion;
        random_motion(&seed, (float)round, motion);
        gesso_axes fit = gesso_fit_axes(&(gesso_point_set){CROSS, NULL, 6, (void *)motion, 1}, 1);
        for (int i = 0; i < 3; i++) {
            assert_near(fabsf(glm_vec3_dot(fit.axes[i], motion[(i + 1) % 3])), 1, 1e-5);
            assert_near(fit.deviations[i], 9 / pow(3, i) / sqrt(3), 1e-4);
            assert_near(fit.center[i], motion[3][i], 1e-4);
            assert_true(i == 2 || glm_vec3_max(fit.axes[i]) >= -glm_vec3_min(fit.axes[i]));
        }
        assert_near(glm_mat3_det(fit.axes), 1, 1e-5);
        assert_false(fit.is_round);
    }
}

static void copies_give_the_axes_of_their_expansion(void **state) {
    (void)state;
    uint64_t seed = 2;
    vec3 points[COUNT], expanded[COUNT + 3 * 4];
    scatter(&seed, points);
    memcpy(expanded, points, sizeof points);
    const uint32_t indices[4] = {5, 50, 70, 199};
    mat4 motions[3];
    for (int copy = 0; copy < 3; copy++) {
        random_motion(&seed, (float)copy + 1, motions[copy]);
        for (int i = 0; i < 4; i++) {
            glm_mat4_mulv3(motions[copy], points[indices[i]], 1, expanded[COUNT + 4 * copy + i]);
        }
    }
    const gesso_point_set sets[2] = {{points, indices, 4, (void *)motions, 3},
                                     {points, .count = COUNT}};
    gesso_axes fit = gesso_fit_axes(sets, 2);
    gesso_axes whole = gesso_fit_axes(&(gesso_point_set){expanded, .count = COUNT + 3 * 4}, 1);
    for (int i = 0; i < 3; i++) {
        assert_near(fit.deviations[i], whole.deviations[i], 1e-4);
        assert_near(fit.center[i], whole.center[i], 1e-4);
        assert_near(glm_vec3_dot(fit.axes[i], whole.axes[i]), 1, 1e-5);
    }
}

static void a_tetrahedron_a_point_and_nothing_are_round(void **state) {
    (void)state;
    static const float CORNERS[4][3] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    for (size_t count = 0; count <= 4; count++) {
        gesso_axes fit = gesso_fit_axes(&(gesso_point_set){CORNERS, .count = count}, 1);
        assert_int_equal(fit.is_round, count != 2 && count != 3);
        assert_near(glm_mat3_det(fit.axes), 1, 1e-5);
    }
}

static void superposition_recovers_a_motion_from_the_listed_points(void **state) {
    (void)state;
    uint64_t seed = 3;
    const uint32_t indices[5] = {1, 3, 21, 77, 151};
    for (int round = 0; round <= 20; round++) {
        vec3 moving[COUNT], fixed[COUNT];
        scatter(&seed, moving);
        scatter(&seed, fixed);
        mat4 motion;
        random_motion(&seed, GLM_PIf * (float)round / 20, motion);
        for (int i = 1; i < COUNT; i += 2) {
            glm_mat4_mulv3(motion, moving[i], 1, fixed[i]);
        }
        float found[16];
        assert_near(gesso_fit_superpose(moving, fixed, indices, 5, found), 0, 1e-4);
        for (int i = 0; i < 16; i++) {
            assert_near(found[i], motion[i / 4][i % 4], 1e-4);
        }
    }
}

static void a_mirror_image_or_too_few_points_still_give_a_rotation(void **state) {
    (void)state;
    uint64_t seed = 4;
    vec3 moving[COUNT], fixed[COUNT];
    scatter(&seed, moving);
    for (int i = 0; i < COUNT; i++) {
        glm_vec3_negate_to(moving[i], fixed[i]);
    }
    for (size_t count = 0; count < 8; count++) {
        mat4 found;
        double left = gesso_fit_superpose(moving, fixed, NULL, count, (float *)found);
        assert_near(glm_mat4_det(found), 1, 1e-5);
        assert_int_equal(left > 1e-3, count > 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_axes_of_a_turned_cross_are_its_arms),
        cmocka_unit_test(copies_give_the_axes_of_their_expansion),
        cmocka_unit_test(a_tetrahedron_a_point_and_nothing_are_round),
        cmocka_unit_test(superposition_recovers_a_motion_from_the_listed_points),
        cmocka_unit_test(a_mirror_image_or_too_few_points_still_give_a_rotation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
