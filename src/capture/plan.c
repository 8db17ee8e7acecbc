#include "capture/plan.h"

#include "base/memory.h"

#include <gesso/color.h>
#include <math.h>

enum {
    DEFAULT_WIDTH = 1920,
    DEFAULT_HEIGHT = 1080,
    DEFAULT_SAMPLES = 4,
    /* In a small picture each pixel holds more, and samples cost less. */
    SMALL_PICTURE_SAMPLES = 9,
    SMALL_PICTURE_PIXELS = 500000,
    MOST_SHIFTED_SAMPLES = 8, /* shifted views place samples better than a grid does */
    APERTURE_SAMPLES = 64,    /* with fewer, what is out of focus shows as copies of itself */
    LARGEST_VIEW = 2048,      /* every ES 3.0 driver can draw this wide */
    TALLEST_PART = 1080 /* parts then need no more memory than the survey of the default size */
};

gesso_capture_desc gesso_capture_defaults(const gesso_capture_desc *desc) {
    gesso_capture_desc full = desc ? *desc : (gesso_capture_desc){0};
    full.width = full.width ? full.width : DEFAULT_WIDTH;
    full.height = full.height ? full.height : DEFAULT_HEIGHT;
    if (full.samples == 0) {
        bool is_small = (int64_t)full.width * full.height <= SMALL_PICTURE_PIXELS;
        full.samples = is_small ? SMALL_PICTURE_SAMPLES : DEFAULT_SAMPLES;
    }
    full.background = full.background ? full.background : "white";
    return full;
}

static int pieces(int length, int longest) {
    return (length + longest - 1) / longest;
}

/* Equal tiles, as few as will do. */
static int tile_side(int length, int longest) {
    return pieces(length, pieces(length, longest));
}

bool gesso_plan_make(gesso_plan *plan, const gesso_capture_desc *desc, gesso_error *error) {
    gesso_capture_desc full = gesso_capture_defaults(desc);
    if (GESSO_MIN(full.width, full.height) < 1 ||
        GESSO_MAX(full.width, full.height) > GESSO_LARGEST_PICTURE_SIDE) {
        return gesso_fail(error, "a picture's sides must be from 1 to %d pixels, not %dx%d",
                          GESSO_LARGEST_PICTURE_SIDE, full.width, full.height);
    }
    if (full.samples < 1 || full.samples > GESSO_MOST_SAMPLES) {
        return gesso_fail(error, "a pixel takes from 1 to %d samples, not %d", GESSO_MOST_SAMPLES,
                          full.samples);
    }
    int scale = full.samples > MOST_SHIFTED_SAMPLES ? GESSO_LARGEST_SCALE : 1;
    while (full.samples % (scale * scale) != 0) {
        scale--;
    }
    *plan = (gesso_plan){
        .width = full.width,
        .height = full.height,
        .scale = scale,
        .shifts = full.samples / (scale * scale),
        .tile_width = tile_side(full.width, LARGEST_VIEW / scale),
        .tile_height = tile_side(full.height, scale > 1 ? TALLEST_PART / scale : LARGEST_VIEW)};
    if (!gesso_color_parse(full.background, plan->background, error)) {
        return false;
    }
    for (int channel = 0; channel < 3; channel++) {
        plan->background[channel] *= plan->background[3];
    }
    return true;
}

gesso_plan gesso_plan_through(gesso_plan plan, const gesso_camera *camera) {
    if (camera->aperture_degrees > 0) {
        plan.shifts = GESSO_MAX(plan.shifts * plan.scale * plan.scale, APERTURE_SAMPLES);
        plan.scale = 1;
    }
    return plan;
}

bool gesso_plan_is_single(const gesso_plan *plan) {
    return plan->tile_width == plan->width && plan->tile_height == plan->height;
}

gesso_rect gesso_plan_tile(const gesso_plan *plan, int left, int top) {
    int height = GESSO_MIN(plan->tile_height, plan->height - top);
    return (gesso_rect){left, plan->height - top - height,
                        GESSO_MIN(plan->tile_width, plan->width - left), height};
}

gesso_view gesso_plan_survey(const gesso_plan *plan, const gesso_camera *camera) {
    int height = GESSO_MIN(plan->height, LARGEST_VIEW);
    height = GESSO_MAX(GESSO_MIN(height, LARGEST_VIEW * plan->height / plan->width), 1);
    int width = GESSO_MIN(pieces(plan->width * height, plan->height), LARGEST_VIEW);
    return (gesso_view){*camera, width, height, .stage = GESSO_VIEW_SURVEY};
}

gesso_view gesso_plan_part(const gesso_plan *plan, const gesso_camera *camera, gesso_rect tile,
                           int shift) {
    /* Even across. Upwards, a rotated grid for four samples, and else by the golden ratio. */
    const double rotated[] = {0.125, -0.375, 0.375, -0.125};
    const double golden = 0.6180339887;
    int shifts = plan->shifts;
    gesso_view_stage first = shifts * plan->scale == 1 ? GESSO_VIEW_WHOLE : GESSO_VIEW_LEAD;
    double centered = shift - (shifts - 1) / 2.0;
    int scale = plan->scale;
    return (gesso_view){
        .camera = *camera,
        .width = plan->width * scale,
        .height = plan->height * scale,
        .tile = {tile.x * scale, tile.y * scale, tile.width * scale, tile.height * scale},
        .offset = {(float)(centered / shifts),
                   (float)(shifts == 4 ? rotated[shift] : remainder(centered * golden, 1))},
        .stage = gesso_plan_is_single(plan) && shift == 0 ? first : GESSO_VIEW_PART,
        .scale = scale,
        .sample = shift};
}
