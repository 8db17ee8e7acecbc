/* Checking and moving a camera. */
#include "spatial/lens.h"

#include <math.h>
#include <string.h>

bool gesso_camera_check(const gesso_camera *camera, gesso_error *error) {
    gesso_lens lens;
    const char *fault = gesso_camera_aim(camera, &lens);
    if (fault) {
        return gesso_fail(error, "%s", fault);
    }
    if (!(camera->fov_degrees >= 0 && camera->fov_degrees < 180)) {
        return gesso_fail(error, "the field of view must be between 0 and 180 degrees");
    }
    if (!(camera->ortho_height >= 0 && camera->ortho_height < GESSO_FARTHEST_DRAWN)) {
        return gesso_fail(error, "the orthographic height must be positive and finite");
    }
    if (!(camera->aperture_degrees >= 0 &&
          camera->aperture_degrees <= GESSO_WIDEST_APERTURE_DEGREES &&
          fabsf(camera->focus_offset) < GESSO_FARTHEST_DRAWN)) {
        return gesso_fail(error,
                          "the aperture goes from 0 to %d degrees, and the focus must be finite",
                          GESSO_WIDEST_APERTURE_DEGREES);
    }
    return true;
}

void gesso_camera_orbit(gesso_camera *camera, double right_degrees, double up_degrees) {
    gesso_lens lens;
    if (gesso_camera_aim(camera, &lens)) {
        return;
    }
    double yaw = right_degrees * M_PI / 180;
    double pitch = up_degrees * M_PI / 180;
    for (int i = 0; i < 3; i++) {
        double back = lens.axes[2][i] * cos(yaw) + lens.axes[0][i] * sin(yaw);
        double up = lens.axes[1][i];
        camera->eye[i] =
            camera->target[i] + (back * cos(pitch) + up * sin(pitch)) * lens.target_distance;
        camera->up[i] = (float)(up * cos(pitch) - back * sin(pitch));
    }
}

/* By Rodrigues' formula, about a unit axis. */
static void rotate(const double vector[3], const double axis[3], double radians, double result[3]) {
    double across[3];
    double length = gesso_unit_cross(axis, vector, across);
    for (int i = 0; i < 3; i++) {
        result[i] = vector[i] * cos(radians) + across[i] * length * sin(radians) +
                    axis[i] * gesso_dot(axis, vector) * (1 - cos(radians));
    }
}

void gesso_camera_turn(gesso_camera *camera, double x_degrees, double y_degrees, double z_degrees) {
    const double degrees[3] = {x_degrees, y_degrees, z_degrees};
    for (int axis = 0; axis < 3; axis++) {
        gesso_lens lens;
        if (degrees[axis] == 0 || gesso_camera_aim(camera, &lens)) {
            continue;
        }
        double level[3][3];
        memcpy(level[0], lens.axes[0], sizeof level[0]);
        gesso_camera_upright(camera, lens.axes[2], level[1]);
        gesso_unit_cross(level[0], level[1], level[2]);
        double back[3];
        double up[3];
        rotate(lens.axes[2], level[axis], -degrees[axis] * M_PI / 180, back);
        rotate(level[1], level[axis], -degrees[axis] * M_PI / 180, up);
        for (int i = 0; i < 3; i++) {
            camera->eye[i] = camera->target[i] + back[i] * lens.target_distance;
            camera->up[i] = (float)up[i];
        }
    }
}

void gesso_camera_roll(gesso_camera *camera, double degrees) {
    gesso_lens lens;
    double roll = degrees * M_PI / 180;
    for (int i = gesso_camera_aim(camera, &lens) ? 3 : 0; i < 3; i++) {
        camera->up[i] = (float)(lens.axes[1][i] * cos(roll) + lens.axes[0][i] * sin(roll));
    }
}

void gesso_camera_zoom(gesso_camera *camera, double factor) {
    gesso_lens lens;
    if (camera->ortho_height > 0) {
        camera->ortho_height = (float)(camera->ortho_height / factor);
    } else if (!gesso_camera_aim(camera, &lens)) {
        for (int i = 0; i < 3; i++) {
            camera->eye[i] = camera->target[i] + lens.axes[2][i] * lens.target_distance / factor;
        }
    }
}

double gesso_camera_height(const gesso_camera *camera) {
    gesso_lens lens = {0};
    gesso_camera_aim(camera, &lens);
    return 2 * gesso_camera_half_height(camera) *
           (camera->ortho_height > 0 ? 1 : lens.target_distance);
}

void gesso_camera_pan(gesso_camera *camera, double right, double up) {
    gesso_lens lens;
    double height = gesso_camera_height(camera);
    for (int i = gesso_camera_aim(camera, &lens) ? 3 : 0; i < 3; i++) {
        double shift = (lens.axes[0][i] * right + lens.axes[1][i] * up) * height;
        camera->eye[i] = lens.eye[i] - shift;
        camera->target[i] -= shift;
    }
}
