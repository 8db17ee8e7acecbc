/* Each scene has a stage of its own. On the way from one to the next both are drawn from the same
 * camera, and the one dissolves into the other. */
#include "stage/flight.h"

#include "spatial/lens.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>

/* Unless the options set the movie's length, which stretches both. */
static const double REST_SECONDS = 1, LEG_SECONDS = 3;
/* As shares of a leg: text fades out, the scenes dissolve, and the next one's text fades in. */
static const double TEXT_OUT[2] = {0, 0.15}, DISSOLVE[2] = {0.3, 0.7}, TEXT_IN[2] = {0.85, 1};
/* The larger, the further the camera backs off on a long way. */
static const double BACKING_OFF = 1.2;
/* An orthographic view is reached through a lens this narrow: the tangent of half a degree. */
static const double NARROWEST_LENS = 0.0087;

typedef struct stop {
    gesso_stage *stage;
    gesso_camera camera;
} stop;

struct gesso_flight {
    stop stops[1 + GESSO_MOST_REPEATS]; /* the first stage is the caller's */
    size_t stop_count, frame_count;
    size_t width, height;
    uint8_t *pictures; /* room for two */
};

/* The path of J. van Wijk and W. Nuij, "Smooth and efficient zooming and panning" (2003). Gives
 * the share of the distance that is covered, and the view's height. */
static double zoom_and_pan(const double heights[2], double distance, double share, double *height) {
    if (distance < 1e-3 * fmin(heights[0], heights[1])) {
        *height = heights[0] * pow(heights[1] / heights[0], share);
        return share;
    }
    double way = BACKING_OFF * BACKING_OFF * distance;
    double growth = heights[1] * heights[1] - heights[0] * heights[0];
    double start = -asinh((growth + way * way) / (2 * heights[0] * way));
    double end = -asinh((growth - way * way) / (2 * heights[1] * way));
    double at = start + (end - start) * share;
    *height = heights[0] * cosh(start) / cosh(at);
    return heights[0] / way * (cosh(start) * tanh(at) - sinh(start));
}

/* Columns of right, up and towards the eye, turned the shorter way round. */
static void turn_between(const gesso_lens lenses[2], double share, mat3 axes) {
    versor ends[2], turned;
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i < 9; i++) {
            axes[i / 3][i % 3] = (float)lenses[end].axes[i / 3][i % 3];
        }
        glm_mat3_quat(axes, ends[end]);
    }
    if (glm_quat_dot(ends[0], ends[1]) < 0) {
        glm_vec4_negate(ends[1]);
    }
    glm_quat_slerp(ends[0], ends[1], (float)share, turned);
    glm_quat_normalize(turned);
    glm_quat_mat3(turned, axes);
}

gesso_camera gesso_camera_between(const gesso_camera *from, const gesso_camera *to, double share) {
    if (share <= 0 || share >= 1) {
        return share <= 0 ? *from : *to;
    }
    const gesso_lens lenses[2] = {gesso_lens_of(&(gesso_view){*from, 1, .height = 1}),
                                  gesso_lens_of(&(gesso_view){*to, 1, .height = 1})};
    const double heights[2] = {gesso_camera_height(from), gesso_camera_height(to)};
    double way[3], height, tangent = 0;
    for (int i = 0; i < 3; i++) {
        way[i] = to->target[i] - from->target[i];
    }
    double covered = zoom_and_pan(heights, sqrt(gesso_dot(way, way)), share, &height);
    for (int end = 0; end < 2; end++) {
        double own = lenses[end].perspective ? heights[end] / 2 / lenses[end].target_distance : 0;
        tangent += own * (end ? share : 1 - share);
    }
    gesso_camera camera = {.ortho_height = tangent > 0 ? 0 : (float)height};
    double distance = lenses[0].target_distance + lenses[1].target_distance;
    if (tangent > 0) {
        tangent = fmax(tangent, NARROWEST_LENS);
        camera.fov_degrees = (float)(2 * atan(tangent) * 180 / M_PI);
        distance = height / 2 / tangent;
    }
    mat3 axes;
    turn_between(lenses, share, axes);
    for (int i = 0; i < 3; i++) {
        camera.target[i] = from->target[i] + way[i] * covered;
        camera.eye[i] = camera.target[i] + axes[2][i] * distance;
        camera.up[i] = axes[1][i];
    }
    return camera;
}

/* What all frames of one movie share, and what a scene cannot hold. */
static bool share_options(gesso_stage *next, const gesso_build *first, gesso_error *error) {
    const gesso_capture_desc *picture = &first->parts.picture;
    char size[32], samples[16];
    snprintf(size, sizeof size, "%dx%d", picture->width, picture->height);
    snprintf(samples, sizeof samples, "%d", picture->samples);
    bool ok = gesso_stage_set(next, "size", size, error) &&
              gesso_stage_set(next, "samples", samples, error) &&
              gesso_stage_set(next, "background", picture->background, error);
    const gesso_texts *folders = &first->given->allowed_folders;
    for (size_t i = 0; ok && i < folders->count; i++) {
        ok = gesso_options_add(next->options, "allow-folder", folders->items[i], error);
    }
    return ok;
}

/* A scene that names no input shows those of the one before. */
static bool share_inputs(gesso_stage *next, const gesso_stage *before, gesso_error *error) {
    if (next->named_count > 0 || gesso_options_get(next->options, "demo")) {
        return true;
    }
    bool ok = !before->given->demo || gesso_stage_set(next, "demo", "", error);
    for (size_t i = 0; ok && i < before->named_count; i++) {
        const gesso_named *named = before->named[i];
        ok = gesso_stage_add_named(next, named->name, named->is_data ? &named->data : NULL, error);
    }
    return ok;
}

static bool settle(stop *at, gesso_error *error) {
    gesso_build *set = at->stage->set;
    if (!set->parts.scene) {
        return gesso_fail_at(error, set->inputs->items->name, 0,
                             "a flight needs a camera, which an image or a shader does not have");
    }
    at->camera = set->parts.camera;
    gesso_view view = {at->camera, set->parts.picture.width, .height = set->parts.picture.height};
    return !set->annotations || (gesso_build_caption(set, error) &&
                                 gesso_annotations_hold(set->annotations, &view, error));
}

static bool add_stop(gesso_flight *flight, const char *path, gesso_error *error) {
    gesso_stage *first = flight->stops->stage;
    stop *next = &flight->stops[flight->stop_count++];
    gesso_stage_desc desc = {.context = first->context, .warnings = first->desc.warnings};
    return (next->stage = gesso_stage_create(&desc, error)) &&
           gesso_stage_load_scene(next->stage, path, error) &&
           share_inputs(next->stage, next[-1].stage, error) &&
           share_options(next->stage, first->set, error) &&
           gesso_stage_prepare(next->stage, error) &&
           gesso_guard_add_named(&first->guard, next->stage, error) && settle(next, error);
}

bool gesso_value_stop(const char *text, void *field, gesso_error *error) {
    return gesso_path_is_scene(text)
               ? gesso_value_texts(text, field, error)
               : gesso_fail(error, "'%s' is no .gesso file; write one with --save-scene", text);
}

static double length_in_seconds(const gesso_flight *flight) {
    return REST_SECONDS + (double)(flight->stop_count - 1) * (LEG_SECONDS + REST_SECONDS);
}

gesso_flight *gesso_flight_create(gesso_stage *stage, gesso_timeline *line, gesso_error *error) {
    gesso_flight *flight = gesso_allocate(1, sizeof *flight, error);
    if (!flight) {
        return NULL;
    }
    const gesso_choices *given = stage->set->given;
    flight->stops[flight->stop_count++].stage = stage;
    bool ok = settle(flight->stops, error);
    for (size_t i = 0; ok && i < given->flight.count; i++) {
        ok = add_stop(flight, given->flight.items[i], error);
    }
    gesso_image_writer_desc file = gesso_build_file(stage->set, NULL);
    flight->width = file.width;
    flight->height = file.height;
    if (!ok || !(flight->pictures = gesso_allocate(2 * file.width * file.height, 4, error))) {
        gesso_flight_destroy(flight);
        return NULL;
    }
    if (given->frame_count == 0 && given->duration_seconds == 0) {
        line->frame_count = (size_t)ceil(length_in_seconds(flight) * gesso_frame_rate(given));
    }
    line->step_count = 1;
    flight->frame_count = line->frame_count;
    return flight;
}

void gesso_flight_destroy(gesso_flight *flight) {
    if (flight) {
        for (size_t i = 1; i < flight->stop_count; i++) {
            gesso_stage_destroy(flight->stops[i].stage);
        }
        free(flight->pictures);
        free(flight);
    }
}

/* From 0 to 1 over the range, at rest at both ends. */
static double ease(double at, const double range[2]) {
    double share = fmin(fmax((at - range[0]) / (range[1] - range[0]), 0), 1);
    return share * share * (3 - 2 * share);
}

/* The pixels have straight alpha. */
static void dissolve(uint8_t *rgba, const uint8_t *other, size_t pixel_count, float share) {
    for (size_t i = 0; i < 4 * pixel_count; i += 4) {
        float second = share * (float)other[i + 3];
        float alpha = (1 - share) * (float)rgba[i + 3] + second;
        float weight = alpha > 0 ? second / alpha : 0;
        for (size_t k = i; k < i + 3; k++) {
            rgba[k] = (uint8_t)((float)rgba[k] + weight * (float)(other[k] - rgba[k]) + 0.5F);
        }
        rgba[i + 3] = (uint8_t)(alpha + 0.5F);
    }
}

typedef struct picture {
    const stop *of;
    bool has_text;
} picture;

static bool draw_stop(const gesso_flight *flight, picture shown, const gesso_camera *camera,
                      size_t frame, uint8_t *rgba, gesso_error *error) {
    gesso_build *set = shown.of->stage->set;
    double rate = gesso_frame_rate(flight->stops->stage->set->given);
    gesso_shader_clock *clock = &set->parts.backdrop.clock;
    clock->seconds = set->given->seconds + (double)frame / rate;
    clock->delta_seconds = (float)(1 / rate);
    clock->frame = (int)frame;
    set->parts.camera = *camera;
    set->hides_annotations = !shown.has_text;
    bool ok = (!set->given->site || gesso_build_refine(set, error)) &&
              gesso_build_read_pixels(set, rgba, error);
    set->hides_annotations = false;
    return ok;
}

bool gesso_flight_draw(gesso_flight *flight, size_t frame, uint8_t *rgba, gesso_error *error) {
    const double period = REST_SECONDS + LEG_SECONDS;
    double seconds =
        length_in_seconds(flight) * (double)frame / (double)GESSO_MAX(flight->frame_count - 1, 1);
    size_t leg = GESSO_MIN((size_t)(seconds / period), flight->stop_count - 2);
    double at = (seconds - (double)leg * period - REST_SECONDS) / LEG_SECONDS;
    const stop *from = &flight->stops[leg], *to = from + 1;
    gesso_camera camera =
        gesso_camera_between(&from->camera, &to->camera, ease(at, (double[2]){0, 1}));
    const picture sequence[] = {{from, true}, {from, false}, {to, false}, {to, true}};
    double place = ease(at, TEXT_OUT) + ease(at, DISSOLVE) + ease(at, TEXT_IN);
    const picture *first = &sequence[(size_t)place];
    float share = (float)(place - floor(place));
    if (!draw_stop(flight, *first, &camera, frame, rgba, error)) {
        return false;
    }
    if (share == 0 || (first[1].of == first->of && !first->of->stage->set->annotations)) {
        return true;
    }
    bool ok = draw_stop(flight, first[1], &camera, frame, flight->pictures, error);
    dissolve(rgba, flight->pictures, flight->width * flight->height, share);
    return ok;
}

bool gesso_flight_write(gesso_flight *flight, size_t frame, gesso_image_writer *writer,
                        gesso_error *error) {
    uint8_t *rgba = flight->pictures + 4 * flight->width * flight->height;
    return gesso_flight_draw(flight, frame, rgba, error) &&
           gesso_image_writer_write(writer, rgba, flight->height, 4 * (ptrdiff_t)flight->width,
                                    error);
}
