/* A brute-force ray caster in doubles, which shares no code with the library. */
#ifndef TESTS_SUPPORT_RAYS_H
#define TESTS_SUPPORT_RAYS_H

#include "support/render.h"

typedef struct vec {
    double x, y, z;
} vec;

vec vec_of(const float *v);
vec vec_add(vec a, vec b, double scale);
double vec_dot(vec a, vec b);
vec vec_cross(vec a, vec b);
vec vec_unit(vec a);
vec vec_transform(const float *matrix, vec point);

/* The point at depth t is origin + t * direction. */
typedef struct ray {
    vec origin, direction;
} ray;

/* `y` counts from the bottom, and (0, 0) is the centre of the first pixel. */
ray ray_of(gesso_camera camera, int width, int height, double x, double y);

/* Each gives the depth at which the ray enters, or infinity. */
double hit_sphere(ray along, vec center, double radius);
double hit_capsule(ray along, vec a, vec b, double radius);
double hit_triangle(ray along, vec a, vec b, vec c);

typedef struct answer {
    double depth;
    uint32_t copy, index;
} answer;
typedef answer caster(const void *world, ray along);

/* Compares every pixel's hit with the caster's, and returns how many pixels hit anything. A pixel
 * may agree with a ray a hundredth of a pixel aside, as floats cannot settle an edge. */
size_t assert_hits_equal(gesso_scene *scene, gesso_camera camera, int width, int height,
                         caster *cast, const void *world);

/* Runs `check` on a scene for each way of drawing that this machine has. */
void on_every_path(void (*check)(gesso_scene *scene), gesso_scene_desc desc);

void random_rotation(uint64_t *seed, double shift, float matrix[16]);

#endif
