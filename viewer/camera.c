/* Moving the camera, and the cut that it opens. */
#include "state.h"

#include <math.h>
#include <string.h>

/* The view's height, over that of the whole model. Floats hold little beyond these. */
static const double CLOSEST = 1e-4;
static const double FARTHEST = 100;
/* A glide covers all but 1/e of its way in this time. */
static const double GLIDE_SECONDS = 0.06;
/* Of the least angle between the line of sight and a mesh's up direction. */
static const float POLE_SINE = 0.005F;

enum {
    CUT_TEXT_BYTES = 512 /* eighteen doubles, in full */
};

/* The image lies in the plane z = 0, a unit to a pixel, and is never enlarged to fit. */
static gesso_camera image_camera(const gesso_app *app, gesso_rect image) {
    double scale = fmax((double)image.width / app->width, (double)image.height / app->height);
    /* Whole pixels on each side keep texels sharp. */
    double x = image.width / 2.0 + (scale <= 1) * ((app->width - image.width) % 2) / 2.0;
    double y = image.height / 2.0 + (scale <= 1) * ((app->height - image.height) % 2) / 2.0;
    return (gesso_camera){
        {x, y, 1}, {x, y, 0}, .ortho_height = (float)(app->height * fmax(scale, 1))};
}

bool viewer_go_home(viewer *self, gesso_error *error) {
    gesso_app *app = self->app;
    if (!viewer_fit_size(self, self->shown, viewer_options(self), error) ||
        !viewer_prepare(self, self->shown, false, error) ||
        !gesso_stage_frame_motion(self->shown->stage, error)) {
        return false;
    }
    const gesso_stage_parts *set = self->shown->parts;
    app->camera = set->kind == GESSO_STAGE_IMAGE
                      ? image_camera(app, gesso_texture_rect(self->shown->image))
                      : set->camera;
    self->visit.home_height = gesso_camera_height(&app->camera);
    if (set->kind == GESSO_STAGE_SCENE) {
        gesso_camera whole = gesso_scene_frame(set->scene, NULL);
        self->visit.home_height = gesso_camera_height(&whole);
    }
    self->visit.is_moved = false;
    memset(self->visit.glide, 0, sizeof self->visit.glide);
    return true;
}

/* Takes the camera unless it defines no view. */
static void move_to(viewer *self, gesso_camera camera) {
    if (self->shown->parts->kind != GESSO_STAGE_SHADER && gesso_camera_check(&camera, NULL)) {
        self->app->camera = camera;
        self->visit.is_moved = true;
        viewer_caption(self, CAPTION_ATOM, NULL);
    }
}

/* A mesh has a top, which stays up: it turns as on a turntable, and tips no further than a pole. */
static gesso_camera turn_upright(gesso_camera camera, float right_degrees, float up_degrees) {
    gesso_camera_turn(&camera, 0, right_degrees, 0);
    gesso_camera tipped = camera;
    gesso_camera_orbit(&tipped, 0, -up_degrees);
    const float *up = has_up(&camera) ? camera.up : (const float[3]){0, 1, 0};
    if (tipped.up[0] * up[0] + tipped.up[1] * up[1] + tipped.up[2] * up[2] > POLE_SINE) {
        memcpy(camera.eye, tipped.eye, sizeof camera.eye);
    }
    return camera;
}

/* One turn about the axis across the drag, so that dragging back undoes it. */
static gesso_camera turn_freely(gesso_camera camera, float right_degrees, float up_degrees) {
    float slant = atan2f(up_degrees, right_degrees) * 180 / (float)M_PI;
    gesso_camera_roll(&camera, -slant);
    gesso_camera_orbit(&camera, -hypotf(right_degrees, up_degrees), 0);
    gesso_camera_roll(&camera, slant);
    return camera;
}

void viewer_orbit(viewer *self, float right_degrees, float up_degrees) {
    bool has_top = viewer_input(self, 0).model || viewer_get(self, "ground");
    move_to(self,
            (has_top ? turn_upright : turn_freely)(self->app->camera, right_degrees, up_degrees));
}

void viewer_pan(viewer *self, float right_pixels, float up_pixels) {
    gesso_camera camera = self->app->camera;
    double height = self->app->height;
    gesso_camera_pan(&camera, right_pixels / height, up_pixels / height);
    move_to(self, camera);
}

void viewer_zoom(viewer *self, float factor, float x, float y) {
    const gesso_app *app = self->app;
    gesso_camera camera = app->camera;
    double right = (x - app->width / 2.0) / app->height;
    double up = (y - app->height / 2.0) / app->height;
    double share = gesso_camera_height(&camera) / factor / self->visit.home_height;
    if (factor > 1 ? share > CLOSEST : share < FARTHEST) {
        gesso_camera_pan(&camera, -right, -up);
        gesso_camera_zoom(&camera, factor);
        gesso_camera_pan(&camera, right, up);
        move_to(self, camera);
    }
}

/* What lies at the target keeps its size. */
void viewer_switch_projection(viewer *self) {
    gesso_camera camera = self->app->camera;
    double height = gesso_camera_height(&camera);
    camera.ortho_height = camera.ortho_height > 0 ? 0 : (float)height;
    gesso_camera_zoom(&camera, (float)(gesso_camera_height(&camera) / height));
    move_to(self, camera);
}

void viewer_glide(viewer *self) {
    double *left = self->visit.glide;
    double length = hypot(hypot(left[0], left[1]), left[2]);
    if (length == 0) {
        return;
    }
    gesso_camera camera = self->app->camera;
    bool is_last = length < gesso_camera_height(&camera) / self->app->height;
    /* The first step follows a rest, and so seems long. */
    double share = is_last ? 1 : 1 - exp(-fmin(self->app->time_step / GLIDE_SECONDS, 1));
    for (int i = 0; i < 3; i++) {
        camera.eye[i] += left[i] * share;
        camera.target[i] += left[i] * share;
        left[i] *= 1 - share;
    }
    move_to(self, camera);
    gesso_app_redraw(self->app);
}

bool viewer_set_cut(viewer *self, gesso_cut cut, gesso_error *error) {
    char text[CUT_TEXT_BYTES];
    int length = snprintf(text, CUT_TEXT_BYTES, "%s", cut.either ? "any" : "all");
    for (size_t i = 0; i < cut.count; i++) {
        const double *at = cut.planes[i].point;
        const double *normal = cut.planes[i].normal;
        length += snprintf(text + length, (size_t)(CUT_TEXT_BYTES - length),
                           "%c%.12g,%.12g,%.12g,%.6f,%.6f,%.6f", i ? ',' : ':', at[0], at[1], at[2],
                           normal[0], normal[1], normal[2]);
    }
    return viewer_set(self, "cut", cut.count > 0 ? text : NULL, error);
}
