/* The shaders of examples/shaders/, against their formulas at every pixel of one curved triangle.
 */
#include "support/rays.h"

#include <math.h>

enum {
    SIDE = 64
};

static const vec CORNERS[] = {{-9, -6, 0}, {9, -6, 0}, {0, 9, 0}};
static const vec NORMALS[] = {{-0.8, 0, 0.6}, {0.64, -0.48, 0.6}, {0, 0.8, 0.6}};
static const gesso_camera CAMERA = {.eye = {12, 5, 30}, .up = {0, 1, 0}};
static const vec LIGHT_IN_VIEW = {-0.48, 0.6, 0.64};
static const double BASE[] = {0.8, 0.4, 0.2};

/* What the formulas are written in, at one pixel. */
typedef struct terms {
    double diffuse, vertex_diffuse, mirrored_light, mirrored_eye, facing;
} terms;

static vec light_in_world(vec eye) {
    vec back = vec_unit(eye);
    vec right = vec_unit(vec_cross((vec){0, 1, 0}, back));
    vec light = vec_add((vec){0}, right, LIGHT_IN_VIEW.x);
    return vec_add(vec_add(light, vec_cross(back, right), LIGHT_IN_VIEW.y), back, LIGHT_IN_VIEW.z);
}

/* False outside the triangle, and on its very edge. */
static bool find_terms(int x, int y, terms *found) {
    ray along = ray_of(CAMERA, SIDE, SIDE, x, SIDE - 1 - y);
    vec at = vec_add(along.origin, along.direction, -along.origin.z / along.direction.z);
    vec light = light_in_world(along.origin);
    const double twice_area = 18 * 15;
    vec normal = {0};
    *found = (terms){0};
    for (int i = 0; i < 3; i++) {
        vec to_next = vec_add(CORNERS[(i + 1) % 3], at, -1);
        double weight = vec_cross(to_next, vec_add(CORNERS[(i + 2) % 3], at, -1)).z / twice_area;
        if (weight < 0.01) {
            return false;
        }
        normal = vec_add(normal, NORMALS[i], weight);
        found->vertex_diffuse += weight * fmax(vec_dot(NORMALS[i], light), 0);
    }
    normal = vec_unit(normal);
    vec to_eye = vec_unit(vec_add(along.origin, at, -1));
    vec mirrored = vec_add(vec_add((vec){0}, to_eye, -1), normal, 2 * vec_dot(normal, to_eye));
    found->diffuse = fmax(vec_dot(normal, light), 0);
    found->mirrored_light = fmax(vec_dot(light, mirrored), 0);
    found->mirrored_eye = fmax(vec_dot(to_eye, mirrored), 0);
    found->facing = fmax(vec_dot(normal, to_eye), 0);
    return true;
}

typedef double formula(terms at, int channel);

static double per_vertex(terms at, int channel) {
    return BASE[channel] * at.vertex_diffuse;
}

static double lambert(terms at, int channel) {
    return BASE[channel] * at.diffuse;
}

static double phong(terms at, int channel) {
    return lambert(at, channel) + 0.7 * pow(at.mirrored_light, 16);
}

static double cel(terms at, int channel) {
    double light = 0.2 + at.diffuse;
    return BASE[channel] * (light < 0.3 ? 0.1 : light < 0.7 ? 0.5 : light < 0.8 ? 1 : 1.3);
}

static double gooch(terms at, int channel) {
    double cool = fmin((channel == 2 ? 0.6 : 0) + 0.45 * BASE[channel], 1);
    double warm = fmin((channel == 2 ? 0 : 0.6) + 0.45 * BASE[channel], 1);
    return cool + (warm - cool) * at.diffuse + pow(at.mirrored_eye, 32);
}

static double rim(terms at, int channel) {
    return phong(at, channel) + (channel == 1 ? 0.9 : 0) * pow(1.3 - at.facing, 8);
}

static void assert_follows(const char *vertex, const char *fragment, formula *expected) {
    const char *folder = GESSO_SOURCE_DIR "/examples/shaders";
    assert_success(run_gesso("bent.obj", "--color=#cc6633", "--eye=12,5,30", "--target=0,0,0",
                             "--up=0,1,0", "--light=-0.48,0.6,0.64", "--size=64x64", "--samples=1",
                             "-o", "out.png", formatted("--shader=%s/%s", folder, fragment),
                             vertex ? formatted("--shader=%s/%s", folder, vertex) : NULL));
    picture image = read_png(scratch_path("out.png"));
    int checked = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        terms at;
        if (!find_terms(i % SIDE, i / SIDE, &at)) {
            continue;
        }
        for (int channel = 0; channel < 3; channel++) {
            double wanted = 255 * fmin(expected(at, channel), 1);
            int got = pixel_at(image, i % SIDE, i / SIDE)[channel];
            require(fabs(got - wanted) < 1.5, "%s, pixel %d: %d is not %.1f", fragment, i, got,
                    wanted);
        }
        checked++;
    }
    assert_true(checked > SIDE * SIDE / 4);
}

static int write_triangle(void **state) {
    (void)state;
    const char *text = "";
    for (int i = 0; i < 3; i++) {
        text = formatted("%sv %g %g 0\nvn %g %g %g\n", text, CORNERS[i].x, CORNERS[i].y,
                         NORMALS[i].x, NORMALS[i].y, NORMALS[i].z);
    }
    write_text("bent.obj", formatted("%sf 1//1 2//2 3//3\n", text));
    return 0;
}

static void light_at_the_vertices_is_interpolated(void **state) {
    (void)state;
    assert_follows(NULL, "vertex.fsh", per_vertex);
}

static void each_follows_its_formula_with_its_own_vertex_stage_and_the_default(void **state) {
    (void)state;
    const struct {
        const char *name;
        formula *expected;
    } shaders[] = {{"lambert.fsh", lambert},
                   {"phong.fsh", phong},
                   {"cel.fsh", cel},
                   {"gooch.fsh", gooch},
                   {"rim.fsh", rim}};
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++) {
        assert_follows("surface.vsh", shaders[i].name, shaders[i].expected);
        assert_follows(NULL, shaders[i].name, shaders[i].expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_at_the_vertices_is_interpolated),
        cmocka_unit_test(each_follows_its_formula_with_its_own_vertex_stage_and_the_default),
    };
    return cmocka_run_group_tests(tests, write_triangle, NULL);
}
