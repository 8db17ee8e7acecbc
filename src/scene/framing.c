/* Choosing a camera. Each side of the view is a plane, which is moved until it touches the scene.
 */
#include "base/memory.h"
#include "scene/scene.h"

#include <math.h>
#include <string.h>

/* The share of the frame that the scene spans. */
static const double FILL = 0.95;
/* Between these many turns the scene grows by under 2%, which the margin takes. */
enum {
    SPIN_STEPS = 18
};
/* Times the depth of all else. A 24-bit depth buffer then has 17 bits left for that. */
static const double HORIZON = 100;
/* How far fitted near and far planes lie beyond the scene, as shares of its size. Depth's precision
 * depends mostly on the near one. */
static const double NEAR_MARGIN = 0.5;
static const double FAR_MARGIN = 1;
static const float DEFAULT_ASPECT = 16.0F / 9;

static float box_reach(const float low[3], const float high[3], const float along[3]) {
    return along[0] * (along[0] > 0 ? high : low)[0] + along[1] * (along[1] > 0 ? high : low)[1] +
           along[2] * (along[2] > 0 ? high : low)[2];
}

static void mesh_reach(const gesso_mesh_arrays *mesh, const float transform[16],
                       const double direction[3], double *farthest) {
    double local[3];
    double offset = gesso_pull_back(transform, direction, local);
    const float along[3] = {(float)local[0], (float)local[1], (float)local[2]};
    size_t count = mesh->data.vertex_count;
    if (offset + box_reach(mesh->low, mesh->high, along) <= *farthest) {
        return;
    }
    /* The first vertex of each box gives a good start, which few of the boxes can then beat. */
    float most = -INFINITY;
    for (size_t i = 0; i < count; i += GESSO_BOXED_VERTICES) {
        most = GESSO_MAX(most, box_reach(mesh->data.positions[i], mesh->data.positions[i], along));
    }
    for (size_t first = 0; first < count; first += GESSO_BOXED_VERTICES) {
        const gesso_box *box = &mesh->boxes[first / GESSO_BOXED_VERTICES];
        size_t end = box_reach(box->min, box->max, along) > most
                         ? GESSO_MIN(first + GESSO_BOXED_VERTICES, count)
                         : first;
#pragma omp simd reduction(max : most)
        for (size_t i = first; i < end; i++) {
            const float *at = mesh->data.positions[i];
            most = GESSO_MAX(most, at[0] * along[0] + at[1] * along[1] + at[2] * along[2]);
        }
    }
    *farthest = fmax(*farthest, offset + most);
}

double gesso_object_reach(const gesso_object *object, const double direction[3], double farthest) {
    double shift = gesso_dot(object->origin, direction);
    farthest -= shift;
    for (size_t copy = 0; copy < object->copy_count; copy++) {
        const float *transform = object->copies[copy].transform;
        if (object->kind == GESSO_GEOMETRY_MESH) {
            mesh_reach(&object->mesh->arrays, transform, direction, &farthest);
        } else {
            gesso_sphere_set_reach(&object->spheres, transform, direction, &farthest);
        }
    }
    return farthest + shift;
}

static double objects_reach(const gesso_scene *scene, bool strays, const double direction[3]) {
    double farthest = -INFINITY;
    for (const gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        if (object->is_stray == strays) {
            farthest = gesso_object_reach(object, direction, farthest);
        }
    }
    return farthest;
}

double gesso_scene_reach(const gesso_scene *scene, const double direction[3]) {
    double farthest = objects_reach(scene, false, direction);
    return isfinite(farthest) ? farthest : objects_reach(scene, true, direction);
}

double gesso_scene_horizon(const gesso_scene *scene, const gesso_lens *lens) {
    bool has_strays = false;
    for (const gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        has_strays |= object->is_stray;
    }
    if (!has_strays) {
        return INFINITY;
    }
    const double ahead[3] = {-lens->axes[2][0], -lens->axes[2][1], -lens->axes[2][2]};
    double rear = gesso_scene_reach(scene, ahead) - gesso_dot(lens->eye, ahead);
    return HORIZON * fmax(rear, lens->target_distance);
}

/* The greatest dot product of any point with `sign` * `across` + `slope` * `back`. */
static double reach(const gesso_scene *scene, double sign, const double across[3], double slope,
                    const double back[3]) {
    double length = hypot(1, slope);
    double direction[3];
    for (int i = 0; i < 3; i++) {
        direction[i] = (sign * across[i] + slope * back[i]) / length;
    }
    double farthest = gesso_scene_reach(scene, direction);
    /* An empty scene is framed as a unit sphere. */
    return (isfinite(farthest) ? farthest : 1) * length;
}

/* Finds the middle of the box round the scene that has these axes, and returns its diagonal. */
static double find_middle(const gesso_scene *scene, const gesso_lens *lens, double middle[3]) {
    double diagonal = 0;
    memset(middle, 0, 3 * sizeof *middle);
    for (int axis = 0; axis < 3; axis++) {
        const double *along = lens->axes[axis];
        double high = reach(scene, 1, along, 0, along);
        double low = -reach(scene, -1, along, 0, along);
        diagonal = hypot(diagonal, high - low);
        for (int i = 0; i < 3; i++) {
            middle[i] += along[i] * (low + high) / 2;
        }
    }
    return diagonal > 0 ? diagonal : 1;
}

static gesso_lens lens_of(const gesso_camera *camera) {
    return gesso_lens_of(&(gesso_view){*camera, .width = 1, .height = 1});
}

/* Centres the scene along one axis of the frame, if the target is free, and returns how far the
 * side planes must lie from the target. */
static double fit_axis(const gesso_scene *scene, const gesso_lens *lens, int axis, double slope,
                       bool centers, double target[3]) {
    const double *across = lens->axes[axis];
    const double *back = lens->axes[2];
    double middle = gesso_dot(target, across);
    double high = reach(scene, 1, across, slope, back) - middle;
    double low = reach(scene, -1, across, slope, back) + middle;
    for (int i = 0; centers && i < 3; i++) {
        target[i] += across[i] * (high - low) / 2;
    }
    return (centers ? (high + low) / 2 : fmax(high, low)) - slope * gesso_dot(target, back);
}

/* Returns half the height that the frame must have at the target. */
static double fit(const gesso_scene *scene, const gesso_lens *lens, double slope, double aspect,
                  bool centers, double target[3]) {
    double for_width = fit_axis(scene, lens, 0, slope * aspect, centers, target) / aspect;
    return fmax(for_width, fit_axis(scene, lens, 1, slope, centers, target));
}

gesso_camera gesso_scene_frame(const gesso_scene *scene, const gesso_framing *framing) {
    gesso_framing given = framing ? *framing : (gesso_framing){0};
    gesso_camera camera = {.eye = {given.to_eye[0], given.to_eye[1], given.to_eye[2]},
                           .up = {given.up[0], given.up[1], given.up[2]},
                           .fov_degrees = given.fov_degrees,
                           .ortho_height = given.ortho_height};
    gesso_lens lens = lens_of(given.eye ? &(gesso_camera){0} : &camera);
    double middle[3];
    double diagonal = find_middle(scene, &lens, middle);
    memcpy(camera.target, given.target ? given.target : middle, sizeof camera.target);
    if (given.eye) {
        memcpy(camera.eye, given.eye, sizeof camera.eye);
        lens = lens_of(&camera);
    }
    bool orthographic = given.orthographic || given.ortho_height > 0;
    bool centers = !given.eye && !given.target && !given.spins;
    double aspect = given.aspect > 0 ? given.aspect : DEFAULT_ASPECT;
    double slope = orthographic ? 0 : gesso_camera_half_height(&camera) * FILL;
    double half_height = fit(scene, &lens, slope, aspect, centers, camera.target);
    for (int step = 1; given.spins && step < SPIN_STEPS; step++) {
        gesso_camera turned = {.eye = {lens.axes[2][0], lens.axes[2][1], lens.axes[2][2]}};
        memcpy(turned.up, camera.up, sizeof turned.up);
        gesso_camera_turn(&turned, 0, 360.0 * step / SPIN_STEPS, 0);
        gesso_lens seen = lens_of(&turned);
        half_height = fmax(half_height, fit(scene, &seen, slope, aspect, false, camera.target));
    }
    half_height = half_height > 0 ? half_height : diagonal;
    if (orthographic && given.ortho_height <= 0) {
        camera.ortho_height = (float)(2 * half_height / FILL);
    }
    /* An orthographic eye stays clear of the scene however it is turned. */
    double aside[3] = {camera.target[0] - middle[0], camera.target[1] - middle[1],
                       camera.target[2] - middle[2]};
    double distance = orthographic ? diagonal + sqrt(gesso_dot(aside, aside)) : half_height / slope;
    for (int i = 0; !given.eye && i < 3; i++) {
        camera.eye[i] = camera.target[i] + lens.axes[2][i] * distance;
    }
    return camera;
}

void gesso_scene_fit_depth_range(const gesso_scene *scene, gesso_camera *camera) {
    gesso_camera unfitted = *camera;
    unfitted.near_distance = unfitted.far_distance = 0;
    gesso_lens lens = gesso_lens_of(&(gesso_view){unfitted, .width = 1, .height = 1});
    const double *back = lens.axes[2];
    double eye = gesso_dot(lens.eye, back);
    double front = eye - gesso_scene_reach(scene, back);
    double rear = eye + gesso_scene_reach(scene, (double[3]){-back[0], -back[1], -back[2]});
    if (!(rear > 0)) {
        return;
    }
    /* A flat thing that faces the eye has no depth to go by. */
    double size = fmax(rear - front, gesso_camera_height(camera));
    if (camera->near_distance <= 0) {
        double nearest = fmax(front - NEAR_MARGIN * size, lens.near_distance);
        double limit = camera->far_distance > 0 ? camera->far_distance / 2 : INFINITY;
        camera->near_distance = (float)fmin(nearest, limit);
    }
    if (camera->far_distance <= 0) {
        camera->far_distance = (float)(fmax(rear, camera->near_distance) + FAR_MARGIN * size);
    }
}
