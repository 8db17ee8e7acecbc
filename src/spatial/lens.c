#include "spatial/lens.h"

#include "base/memory.h"

#include <cglm/cglm.h>
#include <string.h>

static const float DEFAULT_FOV_DEGREES = 30;
static const double DEFAULT_DISTANCE = 5;
static const double DEFAULT_DEPTH_RATIO = 100;
/* The sine of the angle below which `up` counts as lying along the line of sight. */
static const double PARALLEL_SINE = 1e-4;

double gesso_normalize(double vector[3]) {
    double length = sqrt(gesso_dot(vector, vector));
    for (int i = 0; i < 3 && length > 0; i++) {
        vector[i] /= length;
    }
    return length;
}

double gesso_unit_cross(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++) {
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
    return gesso_normalize(result);
}

void gesso_camera_upright(const gesso_camera *camera, const double back[3], double up[3]) {
    for (int i = 0; i < 3; i++) {
        up[i] = camera->up[i];
    }
    if (gesso_normalize(up) == 0) {
        up[hypot(back[0], back[2]) < PARALLEL_SINE ? 2 : 1] = 1;
        up[2] *= -back[1];
    }
}

const char *gesso_camera_aim(const gesso_camera *camera, gesso_lens *lens) {
    memcpy(lens->eye, camera->eye, sizeof lens->eye);
    if (gesso_dot(camera->eye, camera->eye) + gesso_dot(camera->target, camera->target) == 0) {
        lens->eye[2] = DEFAULT_DISTANCE;
    }
    double *back = lens->axes[2];
    for (int i = 0; i < 3; i++) {
        if (!(fabs(lens->eye[i]) + fabs(camera->target[i]) + fabsf(camera->up[i]) <
              GESSO_FARTHEST_DRAWN)) {
            return "the camera's coordinates are not finite, or too large";
        }
        back[i] = lens->eye[i] - camera->target[i];
    }
    lens->target_distance = gesso_normalize(back);
    if (lens->target_distance == 0) {
        return "the camera's eye and target are the same point";
    }
    double up[3];
    gesso_camera_upright(camera, back, up);
    if (gesso_unit_cross(up, back, lens->axes[0]) < PARALLEL_SINE) {
        return "the camera's up direction lies along its line of sight";
    }
    gesso_unit_cross(back, lens->axes[0], lens->axes[1]);
    return NULL;
}

double gesso_camera_half_height(const gesso_camera *camera) {
    if (camera->ortho_height > 0) {
        return camera->ortho_height / 2.0;
    }
    return tan((camera->fov_degrees > 0 ? camera->fov_degrees : DEFAULT_FOV_DEGREES) * M_PI / 360);
}

bool gesso_view_check(const gesso_view *view, gesso_error *error) {
    if (view->width < 1 || view->height < 1) {
        return gesso_fail(error, "a view of %dx%d pixels is empty", view->width, view->height);
    }
    return gesso_camera_check(&view->camera, error);
}

gesso_lens gesso_lens_of(const gesso_view *view) {
    const gesso_camera *camera = &view->camera;
    gesso_lens lens = {.perspective = camera->ortho_height <= 0, .tile = view->tile};
    gesso_camera_aim(camera, &lens);
    lens.near_distance = camera->near_distance > 0
                             ? camera->near_distance
                             : (float)(lens.target_distance / DEFAULT_DEPTH_RATIO);
    lens.far_distance = camera->far_distance > 0
                            ? camera->far_distance
                            : (float)(lens.target_distance * DEFAULT_DEPTH_RATIO);
    if (gesso_rect_is_empty(lens.tile)) {
        lens.tile = (gesso_rect){0, 0, view->width, view->height};
    }
    double step = 2 * gesso_camera_half_height(camera) / view->height;
    lens.step = (float)step;
    lens.origin[0] = (float)((lens.tile.x + 0.5 + view->offset[0] - view->width / 2.0) * step);
    lens.origin[1] = (float)((lens.tile.y + 0.5 + view->offset[1] - view->height / 2.0) * step);
    return lens;
}

/* An orthographic view cannot be sheared, so it turns about what is in focus. */
static void tilt(gesso_lens *lens, const double pupil[2], double focus) {
    double(*axes)[3] = lens->axes;
    double back[3];
    for (int i = 0; i < 3; i++) {
        back[i] = axes[2][i] * focus + axes[0][i] * pupil[0] + axes[1][i] * pupil[1];
    }
    gesso_normalize(back);
    for (int i = 0; i < 3; i++) {
        lens->eye[i] += (back[i] - axes[2][i]) * focus;
        axes[2][i] = back[i];
    }
    gesso_unit_cross(axes[1], axes[2], axes[0]);
    gesso_unit_cross(axes[2], axes[0], axes[1]);
}

/* M. Roberts's R2 sequence. */
void gesso_disc_sample(int index, float place[2]) {
    double radius = sqrt(fmod(index * 0.7548776662, 1));
    double angle = 2 * M_PI * index * 0.5698402910;
    place[0] = (float)(radius * cos(angle));
    place[1] = (float)(radius * sin(angle));
}

gesso_lens gesso_lens_of_sample(const gesso_view *view) {
    gesso_lens lens = gesso_lens_of(view);
    if (view->camera.aperture_degrees <= 0) {
        return lens;
    }
    double focus = fmax(lens.target_distance - view->camera.focus_offset, lens.near_distance);
    double radius = tan(view->camera.aperture_degrees * M_PI / 180) *
                    (lens.perspective ? lens.target_distance : focus);
    float place[2];
    gesso_disc_sample(view->sample, place);
    const double pupil[2] = {radius * place[0], radius * place[1]};
    if (!lens.perspective) {
        tilt(&lens, pupil, focus);
        return lens;
    }
    for (int i = 0; i < 3; i++) {
        lens.eye[i] += lens.axes[0][i] * pupil[0] + lens.axes[1][i] * pupil[1];
    }
    lens.origin[0] -= (float)(pupil[0] / focus);
    lens.origin[1] -= (float)(pupil[1] / focus);
    return lens;
}

void gesso_lens_point(const gesso_lens *lens, double x, double y, double depth, double point[3]) {
    double spread = lens->perspective ? depth : 1;
    double seen[3] = {(lens->origin[0] + x * lens->step) * spread,
                      (lens->origin[1] + y * lens->step) * spread, -depth};
    for (int i = 0; i < 3; i++) {
        const double column[3] = {lens->axes[0][i], lens->axes[1][i], lens->axes[2][i]};
        point[i] = lens->eye[i] + gesso_dot(seen, column);
    }
}

void gesso_lens_place(const gesso_lens *lens, const double origin[3], const float transform[16],
                      const double shift[3], float model_view[16]) {
    double columns[4][3];
    for (int row = 0; row < 3; row++) {
        columns[3][row] = origin[row] - lens->eye[row] + transform[12 + row];
        for (int column = 0; column < 3; column++) {
            columns[column][row] = transform[4 * column + row];
            columns[3][row] += columns[column][row] * shift[column];
        }
    }
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) {
            model_view[4 * column + row] = (float)gesso_dot(lens->axes[row], columns[column]);
        }
        model_view[4 * column + 3] = column == 3 ? 1.0F : 0.0F;
    }
}

double gesso_pull_back(const float transform[16], const double direction[3], double local[3]) {
    double along[4];
    for (int column = 0; column < 4; column++) {
        const float *axis = transform + 4 * column;
        along[column] = gesso_dot((double[3]){axis[0], axis[1], axis[2]}, direction);
    }
    memcpy(local, along, 3 * sizeof *local);
    return along[3];
}

void gesso_lens_projection(const gesso_lens *lens, float matrix[16]) {
    float scale = lens->perspective ? lens->near_distance : 1;
    float left = (lens->origin[0] - lens->step / 2) * scale;
    float bottom = (lens->origin[1] - lens->step / 2) * scale;
    float right = left + (float)lens->tile.width * lens->step * scale;
    float top = bottom + (float)lens->tile.height * lens->step * scale;
    mat4 projection;
    (lens->perspective ? glm_frustum : glm_ortho)(left, right, bottom, top, lens->near_distance,
                                                  lens->far_distance, projection);
    memcpy(matrix, projection, sizeof projection);
}

void gesso_view_matrix(const gesso_view *view, float matrix[16]) {
    gesso_lens lens = gesso_lens_of(view);
    const double zero[3] = {0};
    gesso_lens_place(&lens, zero, GESSO_IDENTITY, zero, matrix);
}

void gesso_view_projection(const gesso_view *view, float matrix[16]) {
    gesso_lens lens = gesso_lens_of(view);
    gesso_lens_projection(&lens, matrix);
}

void gesso_view_point(const gesso_view *view, float x, float y, double depth, double point[3]) {
    gesso_lens lens =
        gesso_lens_of(&(gesso_view){view->camera, view->width, .height = view->height});
    gesso_lens_point(&lens, x - 0.5, y - 0.5, depth, point);
}

void gesso_multiply(const float outer[16], const float inner[16], float product[16]) {
    mat4 factors[2];
    memcpy(factors[0], outer, sizeof(mat4));
    memcpy(factors[1], inner, sizeof(mat4));
    glm_mat4_mul(factors[0], factors[1], factors[0]);
    memcpy(product, factors[0], sizeof(mat4));
}

gesso_rect gesso_rect_union(gesso_rect a, gesso_rect b) {
    if (gesso_rect_is_empty(a) || gesso_rect_is_empty(b)) {
        return gesso_rect_is_empty(a) ? b : a;
    }
    int x = GESSO_MIN(a.x, b.x);
    int y = GESSO_MIN(a.y, b.y);
    return (gesso_rect){x, y, GESSO_MAX(a.x + a.width, b.x + b.width) - x,
                        GESSO_MAX(a.y + a.height, b.y + b.height) - y};
}

gesso_rect gesso_rect_intersection(gesso_rect a, gesso_rect b) {
    int x = GESSO_MAX(a.x, b.x);
    int y = GESSO_MAX(a.y, b.y);
    return (gesso_rect){x, y, GESSO_MIN(a.x + a.width, b.x + b.width) - x,
                        GESSO_MIN(a.y + a.height, b.y + b.height) - y};
}
