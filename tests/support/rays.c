#include "support/rays.h"

#include "spatial/instruction_set.h"

#include <math.h>

static gesso_error error;

vec vec_of(const float *v) {
    return (vec){v[0], v[1], v[2]};
}

vec vec_add(vec a, vec b, double scale) {
    return (vec){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

double vec_dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

vec vec_cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

vec vec_unit(vec a) {
    return vec_add((vec){0}, a, 1 / sqrt(vec_dot(a, a)));
}

vec vec_transform(const float *matrix, vec point) {
    vec moved = vec_add(vec_of(matrix + 12), vec_of(matrix), point.x);
    return vec_add(vec_add(moved, vec_of(matrix + 4), point.y), vec_of(matrix + 8), point.z);
}

ray ray_of(gesso_camera camera, int width, int height, double x, double y) {
    vec eye = {camera.eye[0], camera.eye[1], camera.eye[2]};
    vec forward =
        vec_unit(vec_add((vec){camera.target[0], camera.target[1], camera.target[2]}, eye, -1));
    vec up = vec_dot(vec_of(camera.up), vec_of(camera.up)) > 0 ? vec_of(camera.up) : (vec){0, 1, 0};
    vec right = vec_unit(vec_cross(forward, up));
    double fov = camera.fov_degrees ? camera.fov_degrees : 30;
    double pixel = (camera.ortho_height ? camera.ortho_height : 2 * tan(fov * M_PI / 360)) / height;
    vec aside = vec_add(vec_add((vec){0}, right, (x + 0.5 - width / 2.0) * pixel),
                        vec_cross(right, forward), (y + 0.5 - height / 2.0) * pixel);
    return camera.ortho_height ? (ray){vec_add(eye, aside, 1), forward}
                               : (ray){eye, vec_add(forward, aside, 1)};
}

/* The smaller root of |start + t * direction| = radius. */
static double enter(vec start, vec direction, double radius) {
    double a = vec_dot(direction, direction);
    double b = vec_dot(start, direction);
    double discriminant = b * b - a * (vec_dot(start, start) - radius * radius);
    return discriminant >= 0 && a > 0 ? (-b - sqrt(discriminant)) / a : INFINITY;
}

double hit_sphere(ray along, vec center, double radius) {
    double t = enter(vec_add(along.origin, center, -1), along.direction, radius);
    return t > 0 ? t : INFINITY;
}

double hit_capsule(ray along, vec a, vec b, double radius) {
    vec length = vec_add(b, a, -1);
    vec axis = vec_unit(length);
    vec start = vec_add(along.origin, a, -1);
    double t = enter(vec_cross(start, axis), vec_cross(along.direction, axis), radius);
    double at = vec_dot(vec_add(start, along.direction, t), axis);
    t = at >= 0 && at <= vec_dot(length, axis) ? t : INFINITY;
    t = fmin(t, fmin(enter(start, along.direction, radius),
                     enter(vec_add(along.origin, b, -1), along.direction, radius)));
    return t > 0 ? t : INFINITY;
}

double hit_triangle(ray along, vec a, vec b, vec c) {
    vec normal = vec_cross(vec_add(b, a, -1), vec_add(c, a, -1));
    double t = vec_dot(vec_add(a, along.origin, -1), normal) / vec_dot(along.direction, normal);
    vec point = vec_add(along.origin, along.direction, t);
    vec corners[] = {a, b, c, a};
    for (int i = 0; i < 3; i++) {
        if (!(vec_dot(vec_cross(vec_add(corners[i + 1], corners[i], -1),
                                vec_add(point, corners[i], -1)),
                      normal) >= 0)) {
            return INFINITY;
        }
    }
    return t > 0 ? t : INFINITY;
}

static bool is_named_by(gesso_hit hit, answer expected) {
    return isinf(expected.depth)
               ? !hit.object && isinf(hit.depth)
               : hit.object && hit.copy == expected.copy && hit.index == expected.index;
}

size_t assert_hits_equal(gesso_scene *scene, gesso_camera camera, int width, int height,
                         caster *cast, const void *world) {
    gesso_hit *hits = keep(calloc((size_t)width * height, sizeof *hits));
    assert_ok(
        gesso_scene_find_hits(scene, &(gesso_view){camera, width, .height = height}, hits, &error));
    size_t covered = 0;
    for (int i = 0; i < width * height; i++) {
        int x = i % width;
        int y = i / width;
        double low = NAN;
        double high = NAN;
        double slack = 1e-4; /* more at a silhouette, where depth changes without bound */
        bool agrees = false;
        for (int nudge = 4; nudge < 4 + 9 && !agrees; nudge++) {
            int across = nudge % 3 - 1;
            int up = nudge % 9 / 3 - 1;
            answer expected =
                cast(world, ray_of(camera, width, height, x + across * 0.01, y + up * 0.01));
            slack = is_named_by(hits[i], expected) ? slack : 1e-2;
            if (is_named_by(hits[i], expected)) {
                low = fmin(low, expected.depth);
                high = fmax(high, expected.depth);
            }
            agrees = hits[i].depth >= low * (1 - 1e-5) - slack &&
                     hits[i].depth <= high * (1 + 1e-5) + slack;
        }
        if (!agrees) {
            answer expected = cast(world, ray_of(camera, width, height, x, y));
            fail_msg("pixel %d,%d shows %u:%u at %.6f, not %u:%u at %.6f", x, y, hits[i].copy,
                     hits[i].index, hits[i].depth, expected.copy, expected.index, expected.depth);
        }
        covered += hits[i].object != NULL;
    }
    return covered;
}

void on_every_path(void (*check)(gesso_scene *scene), gesso_scene_desc desc) {
    const char *kernels[] = {"baseline", "avx2", "avx512"};
    unsetenv("GESSO_KERNEL");
    int best = gesso_best_kernel();
    for (int kernel = -1; kernel <= best; kernel++) {
        setenv("GESSO_KERNEL", kernels[kernel < 0 ? 0 : kernel], 1);
        require(kernel < 0 || (int)gesso_best_kernel() == kernel, "the kernel was not chosen");
        desc.spheres = kernel < 0 ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU;
        gesso_scene *scene = gesso_scene_create(test_context(), &desc, &error);
        assert_ok(scene);
        check(scene);
        gesso_scene_destroy(scene);
    }
}

void random_rotation(uint64_t *seed, double shift, float matrix[16]) {
    vec columns[4];
    for (int i = 0; i < 4; i++) {
        columns[i].x = random_between(seed, -1, 1);
        columns[i].y = random_between(seed, -1, 1);
        columns[i].z = random_between(seed, -1, 1);
    }
    columns[0] = vec_unit(columns[0]);
    columns[1] = vec_unit(vec_cross(columns[0], columns[1]));
    columns[2] = vec_cross(columns[0], columns[1]);
    columns[3] = vec_add((vec){0}, columns[3], shift);
    for (int i = 0; i < 4; i++) {
        memcpy(matrix + 4 * i, (float[4]){columns[i].x, columns[i].y, columns[i].z, i == 3},
               sizeof(float[4]));
    }
}
