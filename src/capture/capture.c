/* Runs a plan's views and averages their pixels, a band of the picture at a time. */
#include "base/memory.h"
#include "base/parallel.h"
#include "capture/plan.h"
#include "effects/chain.h"
#include "effects/stream.h"
#include "gpu/internal.h"

#include <gesso/color.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHANNELS = 4,
    RUN_PIXELS = 64
};

struct gesso_capture {
    gesso_draw_list *list;
    gesso_plan asked, plan; /* the second is for the present camera */
    gesso_effects *effects;
    gesso_picture_summary *summary;
    gesso_target *target;
    uint32_t *samples; /* of one view */
    uint16_t *sums;    /* of one tile */
    uint8_t *band;     /* a row of tiles, top row first */
};

typedef struct tile_job {
    const gesso_capture *capture;
    gesso_rect tile;
    int shift;
} tile_job;

static void add_bytes(uint16_t *restrict sums, const uint8_t *restrict bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += bytes[i];
    }
}

/* Adds up the samples of `count` pixels, first down the columns, which vectorises. Across, the four
 * sums of a pixel are added as one number; none can carry into the next. */
static void add_run(const uint8_t *samples, size_t row_bytes, size_t scale, uint16_t *sums,
                    size_t count) {
    union {
        uint16_t channels[RUN_PIXELS * GESSO_LARGEST_SCALE * CHANNELS];
        uint64_t pixels[RUN_PIXELS * GESSO_LARGEST_SCALE];
    } columns = {0};
    for (size_t row = 0; row < scale; row++) {
        add_bytes(columns.channels, samples + row * row_bytes, count * scale * CHANNELS);
    }
    for (size_t x = 0; x < count; x++) {
        uint64_t sum;
        memcpy(&sum, sums + x * CHANNELS, sizeof sum);
        for (size_t column = 0; column < scale; column++) {
            sum += columns.pixels[x * scale + column];
        }
        memcpy(sums + x * CHANNELS, &sum, sizeof sum);
    }
}

/* Samples are premultiplied, so dividing by their alpha leaves edges with no fringe. */
static void resolve_row(const uint16_t *restrict sums, size_t count, int samples,
                        uint8_t *restrict rgba) {
    float share = 1 / (float)samples;
    for (size_t i = 0; i < count * CHANNELS; i++) {
        rgba[i] = (uint8_t)(int)((float)sums[i] * share + 0.5F);
    }
    for (size_t x = 0; x < count; x++) {
        const uint16_t *sum = sums + x * CHANNELS;
        if (sum[3] == 0 || sum[3] == 255 * samples) {
            continue;
        }
        float scale = 255 / (float)sum[3];
        for (size_t channel = 0; channel < 3; channel++) {
            float value = (float)sum[channel] * scale + 0.5F;
            rgba[x * CHANNELS + channel] = (uint8_t)GESSO_MIN((int)value, 255);
        }
    }
}

static void add_row(void *user, size_t y, size_t thread) {
    (void)thread;
    const tile_job *job = user;
    const gesso_plan *plan = &job->capture->plan;
    size_t scale = (size_t)plan->scale;
    size_t width = (size_t)job->tile.width;
    size_t row_bytes = width * scale * CHANNELS;
    const uint8_t *samples = (const uint8_t *)job->capture->samples + y * scale * row_bytes;
    uint16_t *sums = job->capture->sums + y * width * CHANNELS;
    if (job->shift == 0) {
        memset(sums, 0, width * CHANNELS * sizeof *sums);
    }
    if (scale == 1) {
        add_bytes(sums, samples, row_bytes);
    }
    for (size_t x = 0; scale > 1 && x < width; x += RUN_PIXELS) {
        add_run(samples + x * scale * CHANNELS, row_bytes, scale, sums + x * CHANNELS,
                GESSO_MIN(width - x, (size_t)RUN_PIXELS));
    }
    if (job->shift == plan->shifts - 1) {
        size_t first =
            ((size_t)job->tile.height - 1 - y) * (size_t)plan->width + (size_t)job->tile.x;
        resolve_row(sums, width, plan->scale * plan->scale * plan->shifts,
                    job->capture->band + first * CHANNELS);
    }
}

static bool draw_tile(gesso_capture *capture, const gesso_camera *camera, gesso_rect tile,
                      gesso_error *error) {
    for (int shift = 0; shift < capture->plan.shifts; shift++) {
        gesso_view view = gesso_plan_part(&capture->plan, camera, tile, shift);
        if (!gesso_draw_list_read(capture->list, &view, capture->target, capture->plan.background,
                                  capture->samples, error)) {
            return false;
        }
        gesso_parallel_for((size_t)tile.height, add_row, &(tile_job){capture, tile, shift});
    }
    return true;
}

static bool draw_bands(gesso_capture *capture, const gesso_camera *camera,
                       gesso_effect_stream *stream, gesso_error *error) {
    const gesso_plan *plan = &capture->plan;
    gesso_view survey = gesso_plan_survey(plan, camera);
    if (!gesso_plan_is_single(plan) && !gesso_draw_list_run(capture->list, &survey, NULL, error)) {
        return false;
    }
    for (int top = 0; top < plan->height; top += plan->tile_height) {
        for (int left = 0; left < plan->width; left += plan->tile_width) {
            if (!draw_tile(capture, camera, gesso_plan_tile(plan, left, top), error)) {
                return false;
            }
        }
        if (!gesso_effect_stream_write(stream, capture->band, gesso_plan_tile(plan, 0, top).height,
                                       error)) {
            return false;
        }
    }
    return true;
}

/* Bands go through the effects to `writer` if there is one, and else into `rgba`. */
static bool draw_picture(gesso_capture *capture, const gesso_camera *camera,
                         gesso_image_writer *writer, uint8_t *rgba, gesso_error *error) {
    capture->plan = gesso_plan_through(capture->asked, camera);
    gesso_effect_stream_desc desc = {
        capture->effects, capture->plan.width, capture->plan.height, writer, rgba,
        capture->summary};
    gesso_effect_stream *stream = gesso_effect_stream_create(&desc, error);
    bool ok = stream && draw_bands(capture, camera, stream, error);
    gesso_effect_stream_destroy(stream);
    return ok;
}

gesso_capture *gesso_capture_create(gesso_draw_list *list, const gesso_capture_desc *desc,
                                    gesso_error *error) {
    gesso_plan plan;
    gesso_capture *capture;
    if (!gesso_plan_make(&plan, desc, error) ||
        !(capture = gesso_allocate(1, sizeof *capture, error))) {
        return NULL;
    }
    *capture = (gesso_capture){.list = list, .asked = plan, .effects = desc ? desc->effects : NULL};
    capture->summary = desc ? desc->summary : NULL;
    gesso_target_desc target = {plan.tile_width * plan.scale, plan.tile_height * plan.scale,
                                .stencil = !(desc && desc->no_depth)};
    size_t rows = (size_t)plan.tile_height;
    if (!(capture->target = gesso_target_plan(gesso_draw_list_context(list), &target, error)) ||
        !(capture->samples =
              gesso_allocate((size_t)target.width * (size_t)target.height, CHANNELS, error)) ||
        !(capture->sums =
              gesso_allocate(rows * (size_t)plan.tile_width, CHANNELS * sizeof(uint16_t), error)) ||
        !(capture->band = gesso_allocate(rows * (size_t)plan.width, CHANNELS, error))) {
        gesso_capture_destroy(capture);
        return NULL;
    }
    return capture;
}

void gesso_capture_destroy(gesso_capture *capture) {
    if (capture) {
        gesso_target_destroy(capture->target);
        free(capture->samples);
        free(capture->sums);
        free(capture->band);
        free(capture);
    }
}

bool gesso_capture_read(gesso_capture *capture, const gesso_camera *camera, uint8_t *rgba,
                        gesso_error *error) {
    return draw_picture(capture, camera, NULL, rgba, error);
}

bool gesso_capture_write(gesso_capture *capture, const gesso_camera *camera,
                         gesso_image_writer *writer, gesso_error *error) {
    return draw_picture(capture, camera, writer, NULL, error);
}

gesso_image_writer_desc gesso_capture_writer_desc(const gesso_capture_desc *desc,
                                                  const char *path) {
    gesso_capture_desc full = gesso_capture_defaults(desc);
    float background[4];
    bool has_alpha = (gesso_color_parse(full.background, background, NULL) && background[3] < 1) ||
                     gesso_effects_may_add_alpha(full.effects);
    return (gesso_image_writer_desc){.path = path,
                                     .width = (size_t)full.width,
                                     .height = (size_t)full.height,
                                     .has_alpha = has_alpha};
}

bool gesso_draw_list_save(gesso_draw_list *list, const gesso_camera *camera,
                          const gesso_capture_desc *desc, const char *path, gesso_error *error) {
    gesso_image_writer_desc file = gesso_capture_writer_desc(desc, path);
    gesso_capture *capture = gesso_capture_create(list, desc, error);
    gesso_image_writer *writer = capture ? gesso_image_writer_create(&file, error) : NULL;
    bool ok = writer &&
              gesso_capture_write(capture, camera ? camera : &(gesso_camera){0}, writer, error) &&
              gesso_image_writer_commit(writer, error);
    gesso_image_writer_destroy(writer);
    gesso_capture_destroy(capture);
    return ok;
}
