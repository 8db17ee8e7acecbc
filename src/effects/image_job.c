/* An image, made upright, resized and laid over a background, into a stream of effects. */
#include "base/memory.h"
#include "base/parallel.h"
#include "effects/chain.h"
#include "effects/stream.h"

#include <gesso/color.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHANNELS = 4,
    BAND_PIXELS = 1 << 20,
    LONGEST_SIDE = 1000000
};

/* Premultiplied colour. Alpha has a floor, so that an area with none keeps its colours. */
typedef float blend __attribute__((vector_size(CHANNELS * sizeof(float))));
static const float LEAST_WEIGHT = 1e-4F;

typedef struct band_job {
    const uint8_t *source; /* upright */
    size_t source_width, source_height;
    size_t width, height;
    float background[4];
    blend *sums; /* one row of the source for each thread, if the size changes */
    uint8_t *band;
    size_t first_row;
} band_job;

/* The source pixels under a tent that is as wide as the larger of the two kinds of pixel. */
typedef struct footprint {
    size_t first, end;
    double center, slope;
} footprint;

static footprint footprint_of(size_t index, size_t size, size_t source_size) {
    double step = (double)source_size / (double)size;
    double center = ((double)index + 0.5) * step - 0.5;
    double radius = fmax(step, 1);
    return (footprint){(size_t)fmax(floor(center - radius) + 1, 0),
                       (size_t)fmin(ceil(center + radius), (double)source_size), center,
                       1 / radius};
}

static float weight_at(const footprint *tent, size_t index) {
    return (float)(1 - fabs((double)index - tent->center) * tent->slope);
}

static void resize_row(const band_job *job, size_t y, blend *sums, uint8_t *row) {
    footprint down = footprint_of(y, job->height, job->source_height);
    float down_total = 0;
    memset(sums, 0, job->source_width * sizeof *sums);
    for (size_t from = down.first; from < down.end; from++) {
        const uint8_t *pixel = job->source + from * job->source_width * CHANNELS;
        float weight = weight_at(&down, from);
        down_total += weight;
        for (size_t x = 0; x < job->source_width; x++, pixel += CHANNELS) {
            sums[x] += (blend){pixel[0], pixel[1], pixel[2], 1} *
                       (weight * ((float)pixel[3] + LEAST_WEIGHT));
        }
    }
    for (size_t x = 0; x < job->width; x++, row += CHANNELS) {
        footprint across = footprint_of(x, job->width, job->source_width);
        blend sum = {0};
        float total = 0;
        for (size_t from = across.first; from < across.end; from++) {
            sum += sums[from] * weight_at(&across, from);
            total += weight_at(&across, from);
        }
        sum = sum / (blend){sum[3], sum[3], sum[3], total * down_total} + 0.5F;
        for (size_t channel = 0; channel < CHANNELS; channel++) {
            row[channel] = (uint8_t)GESSO_MIN(sum[channel], 255);
        }
    }
}

static void lay_over(uint8_t *row, size_t width, const float background[4]) {
    for (uint8_t *pixel = row; pixel < row + width * CHANNELS; pixel += CHANNELS) {
        if (pixel[3] < UINT8_MAX) {
            float own = (float)pixel[3] / 255;
            float under = background[3] * (1 - own);
            for (size_t channel = 0; channel < 3; channel++) {
                float sum = (float)pixel[channel] * own + 255 * background[channel] * under;
                pixel[channel] = (uint8_t)(sum / (own + under) + 0.5F);
            }
            pixel[3] = (uint8_t)(255 * (own + under) + 0.5F);
        }
    }
}

static void make_row(void *user, size_t index, size_t thread) {
    const band_job *job = user;
    size_t row_bytes = job->width * CHANNELS;
    size_t y = job->first_row + index;
    uint8_t *row = job->band + index * row_bytes;
    if (job->sums) {
        resize_row(job, y, job->sums + thread * job->source_width, row);
    } else {
        memcpy(row, job->source + y * row_bytes, row_bytes);
    }
    if (job->background[3] > 0) {
        lay_over(row, job->width, job->background);
    }
}

static bool write_bands(band_job *job, gesso_effect_stream *stream, gesso_error *error) {
    bool resizes = job->width != job->source_width || job->height != job->source_height;
    if (!resizes && job->background[3] == 0) {
        return gesso_effect_stream_write(stream, job->source, (int)job->height, error);
    }
    size_t rows = GESSO_MIN(BAND_PIXELS / job->width + 1, job->height);
    bool ok = (job->band = gesso_allocate_aligned(rows * job->width, CHANNELS, error)) &&
              (!resizes || (job->sums = gesso_allocate_aligned(
                                gesso_thread_count() * job->source_width, sizeof(blend), error)));
    for (; ok && job->first_row < job->height; job->first_row += rows) {
        rows = GESSO_MIN(rows, job->height - job->first_row);
        gesso_parallel_for(rows, make_row, job);
        ok = gesso_effect_stream_write(stream, job->band, (int)rows, error);
    }
    free(job->band);
    free(job->sums);
    return ok;
}

static size_t side_of(int given, size_t own, int other_given, size_t other_own) {
    if (given != 0 || other_given <= 0) {
        return given == 0 ? own : (size_t)GESSO_MAX(given, 0);
    }
    return GESSO_MAX((own * (size_t)other_given + other_own / 2) / other_own, 1);
}

gesso_image_writer_desc gesso_image_job_writer_desc(const gesso_image_job *job, const char *path) {
    const gesso_image *image = job->image;
    float background[4];
    bool is_backed = job->background && gesso_color_parse(job->background, background, NULL) &&
                     background[3] == 1;
    return (gesso_image_writer_desc){
        .path = path,
        .width = side_of(job->width, image->width, job->height, image->height),
        .height = side_of(job->height, image->height, job->width, image->width),
        .has_alpha = (image->has_alpha && !is_backed) || gesso_effects_may_add_alpha(job->effects)};
}

/* `*owned` receives the pixels if they had to be made. */
static const uint8_t *upright_pixels(const gesso_image_job *job, uint8_t **owned,
                                     gesso_error *error) {
    const gesso_image *image = job->image;
    if (image->pixel_format == GESSO_IMAGE_RGBA8 && image->levels[0][0].data && !image->flip_x &&
        !image->flip_y && !image->premultiplied) {
        return image->levels[0][0].data;
    }
    if (!(*owned = gesso_allocate_aligned(image->width * image->height, CHANNELS, error)) ||
        !gesso_image_decode(image, 0, 0, *owned, error)) {
        return NULL;
    }
    gesso_image_make_upright(image, 0, *owned);
    return *owned;
}

bool gesso_image_job_write(const gesso_image_job *job, gesso_image_writer *writer,
                           gesso_error *error) {
    gesso_image_writer_desc file = gesso_image_job_writer_desc(job, NULL);
    if (GESSO_MIN(file.width, file.height) == 0 ||
        GESSO_MAX(file.width, file.height) > LONGEST_SIDE) {
        return gesso_fail(error, "an image's sides must be from 1 to %d pixels", LONGEST_SIDE);
    }
    band_job bands = {.source_width = job->image->width,
                      .source_height = job->image->height,
                      .width = file.width,
                      .height = file.height};
    gesso_effect_stream_desc desc = {job->effects, (int)file.width, (int)file.height,
                                     .writer = writer, .summary = job->summary};
    gesso_effect_stream *stream = NULL;
    uint8_t *owned = NULL;
    bool ok = (!job->background || gesso_color_parse(job->background, bands.background, error)) &&
              (stream = gesso_effect_stream_create(&desc, error)) &&
              (bands.source = upright_pixels(job, &owned, error)) &&
              write_bands(&bands, stream, error);
    free(owned);
    gesso_effect_stream_destroy(stream);
    return ok;
}
