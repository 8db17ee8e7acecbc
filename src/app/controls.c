#include "app/loop.h"
#include "spatial/lens.h"

#include <gesso/controls.h>
#include <math.h>

static const double RADIANS_PER_POINT = 0.3 * M_PI / 180;
static const double STICK_RADIANS_PER_SECOND = 2.5;
static const double STEEPEST_PITCH = 89 * M_PI / 180;
static const double ZOOM_PER_NOTCH = 1.15;
static const float DEFAULT_SPEED = 4;

/* Where the camera looks. At a yaw of 0 that is along -z, and more turns it to the right. */
typedef struct gaze {
    double yaw, pitch, distance;
} gaze;

static gaze gaze_of(const gesso_lens *lens) {
    const double *right = lens->axes[0];
    const double *back = lens->axes[2];
    bool is_vertical = back[0] == 0 && back[2] == 0;
    return (gaze){is_vertical ? atan2(right[2], right[0]) : atan2(-back[0], back[2]),
                  asin(fmax(fmin(-back[1], 1), -1)), lens->target_distance};
}

static gesso_lens lens_of(const gesso_app *app) {
    gesso_view view = gesso_app_view(app);
    return gesso_lens_of(&view);
}

/* Returns whether the user has turned it. */
static bool turn(gaze *seen, const gesso_app *app, bool follows_pointer, float sensitivity) {
    const float *axes = app->input.gamepads[0].axes;
    double by_pointer = follows_pointer ? RADIANS_PER_POINT / app->pixel_ratio : 0;
    double by_stick = STICK_RADIANS_PER_SECOND * app->time_step;
    double right = app->input.dx * by_pointer + axes[GESSO_AXIS_RIGHT_X] * by_stick;
    double up = app->input.dy * by_pointer + axes[GESSO_AXIS_RIGHT_Y] * by_stick;
    sensitivity = sensitivity != 0 ? sensitivity : 1;
    seen->yaw += right * sensitivity;
    seen->pitch = fmax(fmin(seen->pitch + up * sensitivity, STEEPEST_PITCH), -STEEPEST_PITCH);
    return right != 0 || up != 0;
}

/* Sets `to` a signed `distance` along the gaze from `from`. */
static void step_along(gaze seen, const double from[3], double distance, double to[3]) {
    to[0] = from[0] + distance * cos(seen.pitch) * sin(seen.yaw);
    to[1] = from[1] + distance * sin(seen.pitch);
    to[2] = from[2] - distance * cos(seen.pitch) * cos(seen.yaw);
}

static void stand_upright(gesso_camera *camera) {
    camera->up[0] = camera->up[2] = 0;
    camera->up[1] = 1;
}

/* Those that were down at any time in this frame. */
static unsigned dragging_buttons(const gesso_app *app) {
    return app->input.buttons.held | app->input.buttons.released;
}

void gesso_control_orbit(gesso_app *app, const gesso_orbit_desc *desc) {
    gesso_orbit_desc orbit = desc ? *desc : (gesso_orbit_desc){0};
    const gesso_input *input = &app->input;
    gesso_camera *camera = &app->camera;
    ((gesso_loop *)app)->has_controls = true;
    unsigned buttons = dragging_buttons(app);
    bool pans = !orbit.follow && buttons &&
                (buttons != GESSO_BUTTON_LEFT || input->modifiers & GESSO_MODIFIER_SHIFT);
    gesso_lens lens = lens_of(app);
    gaze seen = gaze_of(&lens);
    bool has_turned =
        turn(&seen, app, !pans && (buttons || app->is_mouse_captured), orbit.sensitivity);
    double zoom = input->zoom * pow(ZOOM_PER_NOTCH, input->wheel);
    if (has_turned || zoom != 1 || orbit.follow) {
        for (int i = 0; orbit.follow && i < 3; i++) {
            camera->target[i] = orbit.follow[i];
        }
        double distance = fmax(seen.distance / zoom, orbit.nearest);
        distance = orbit.farthest > 0 ? fmin(distance, orbit.farthest) : distance;
        seen.pitch = orbit.stays_above ? fmin(seen.pitch, 0) : seen.pitch;
        camera->ortho_height *= (float)(distance / seen.distance);
        step_along(seen, camera->target, -distance, camera->eye);
        stand_upright(camera);
    }
    if (pans && (input->dx != 0 || input->dy != 0)) {
        gesso_camera_pan(camera, (double)input->dx / app->height, (double)input->dy / app->height);
    }
}

static float key_axis(const gesso_input *input, int less, int other_less, int more,
                      int other_more) {
    return (float)((gesso_key_is_held(input, more) || gesso_key_is_held(input, other_more)) -
                   (gesso_key_is_held(input, less) || gesso_key_is_held(input, other_less)));
}

/* To the right and ahead. Returns the length. */
static float read_steering(const gesso_input *input, float steering[2]) {
    const float *axes = input->gamepads[0].axes;
    steering[0] =
        key_axis(input, 'a', GESSO_KEY_LEFT, 'd', GESSO_KEY_RIGHT) + axes[GESSO_AXIS_LEFT_X];
    steering[1] = key_axis(input, 's', GESSO_KEY_DOWN, 'w', GESSO_KEY_UP) + axes[GESSO_AXIS_LEFT_Y];
    float length = hypotf(steering[0], steering[1]);
    steering[0] /= fmaxf(length, 1);
    steering[1] /= fmaxf(length, 1);
    return fminf(length, 1);
}

static void steer(gaze seen, const float steering[2], double direction[3]) {
    double aside[3] = {steering[0] * cos(seen.yaw), 0, steering[0] * sin(seen.yaw)};
    step_along(seen, aside, steering[1], direction);
}

float gesso_control_direction(const gesso_app *app, float direction[3]) {
    gesso_lens lens = lens_of(app);
    float steering[2];
    double way[3];
    float length = read_steering(&app->input, steering);
    steer((gaze){.yaw = gaze_of(&lens).yaw}, steering, way);
    for (int i = 0; i < 3; i++) {
        direction[i] = (float)way[i];
    }
    return length;
}

void gesso_control_first_person(gesso_app *app, const gesso_first_person_desc *desc) {
    gesso_first_person_desc walk = desc ? *desc : (gesso_first_person_desc){0};
    const gesso_input *input = &app->input;
    ((gesso_loop *)app)->has_controls = true;
    gesso_lens lens = lens_of(app);
    gaze seen = gaze_of(&lens);
    float steering[2];
    float rise = walk.flies ? key_axis(input, 'c', 'c', ' ', ' ') : 0;
    bool has_turned =
        turn(&seen, app, dragging_buttons(app) || app->is_mouse_captured, walk.sensitivity);
    if (read_steering(input, steering) == 0 && rise == 0 && !has_turned) {
        return;
    }
    double way[3];
    steer((gaze){seen.yaw, .pitch = walk.flies ? seen.pitch : 0}, steering, way);
    way[1] += rise;
    double stride = (walk.speed != 0 ? walk.speed : DEFAULT_SPEED) * app->time_step *
                    (input->modifiers & GESSO_MODIFIER_SHIFT ? 2 : 1);
    for (int i = 0; i < 3; i++) {
        app->camera.eye[i] = lens.eye[i] + stride * way[i];
    }
    step_along(seen, app->camera.eye, seen.distance, app->camera.target);
    stand_upright(&app->camera);
    gesso_app_redraw(app); /* a key that is held brings no events */
}
