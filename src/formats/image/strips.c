#include "formats/image/strips.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Enough to make starting the threads a small cost. */
    STRIPS_PER_WORKER = 16,
    WORKSPACE_ALIGNMENT = 64
};

typedef struct job {
    gesso_strip strip;
    bool ok;
    gesso_error error;
} job;

struct gesso_strips {
    const gesso_encoder *encoder;
    gesso_encoding *encoding;
    size_t row_bytes;
    /* Copied from earlier bands: the row above an incomplete strip, then that strip's rows. */
    uint8_t *held;
    size_t held_rows;
    size_t worker_count, workspace_bytes;
    uint8_t *workspaces;
    size_t job_count, most_jobs;
    atomic_size_t next_job;
    job jobs[];
};

gesso_strips *gesso_strips_create(const gesso_encoder *encoder, gesso_encoding *encoding,
                                  gesso_error *error) {
    const gesso_image_writer_desc *desc = &encoding->desc;
    encoding->strip_rows = GESSO_MIN(encoder->strip_rows(encoding), desc->height);
    size_t strip_count = gesso_divide_up(desc->height, encoding->strip_rows);
    size_t worker_count = GESSO_MIN(gesso_thread_count(), strip_count);
    size_t most_jobs = GESSO_MIN(worker_count * STRIPS_PER_WORKER, strip_count);
    size_t needed = encoder->workspace_bytes ? encoder->workspace_bytes(encoding) : 0;
    gesso_strips *strips = gesso_allocate(1, sizeof *strips + most_jobs * sizeof(job), error);
    if (strips) {
        strips->encoder = encoder;
        strips->encoding = encoding;
        strips->row_bytes = desc->width * GESSO_BAND_PIXEL_BYTES;
        strips->held = gesso_allocate(1 + encoding->strip_rows, strips->row_bytes, error);
        strips->worker_count = worker_count;
        strips->workspace_bytes =
            gesso_divide_up(needed, WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
        strips->workspaces = gesso_allocate_aligned(worker_count, strips->workspace_bytes, error);
        strips->most_jobs = most_jobs;
    }
    if (!strips || !strips->held || !strips->workspaces) {
        gesso_blame(error, desc->path);
        gesso_strips_destroy(strips);
        return NULL;
    }
    return strips;
}

void gesso_strips_destroy(gesso_strips *strips) {
    if (!strips) {
        return;
    }
    for (size_t i = 0; i < strips->most_jobs; i++) {
        free(strips->jobs[i].strip.bytes);
    }
    free(strips->held);
    free(strips->workspaces);
    free(strips);
}

/* A workspace goes with a worker, not a thread, because the host may change the number of threads
 * while a writer lives. */
static void run_worker(void *user, size_t worker, size_t thread) {
    (void)thread;
    gesso_strips *strips = user;
    void *workspace = strips->workspaces + worker * strips->workspace_bytes;
    for (size_t i = strips->next_job++; i < strips->job_count; i = strips->next_job++) {
        job *next = &strips->jobs[i];
        next->ok = strips->encoder->encode(strips->encoding, &next->strip, workspace, &next->error);
    }
}

static bool run_jobs(gesso_strips *strips, gesso_error *error) {
    strips->next_job = 0;
    gesso_parallel_for(GESSO_MIN(strips->worker_count, strips->job_count), run_worker, strips);
    for (size_t i = 0; i < strips->job_count; i++) {
        job *done = &strips->jobs[i];
        if (!done->ok) {
            return gesso_pass_on_at(error, strips->encoding->desc.path, 0, &done->error);
        }
        if (!strips->encoder->write(strips->encoding, &done->strip, error)) {
            return false;
        }
    }
    strips->job_count = 0;
    return true;
}

static void hold_rows(gesso_strips *strips, const gesso_band *band, size_t from, size_t count) {
    for (size_t row = from; row < from + count; row++) {
        strips->held_rows++;
        memcpy(strips->held + strips->held_rows * strips->row_bytes, gesso_band_row(band, row),
               strips->row_bytes);
    }
}

/* Queues the strip that `count` rows of the band complete, starting at `from`. A band's first strip
 * goes through `held`, where the row above it and any earlier rows of it are. */
static void queue_strip(gesso_strips *strips, const gesso_band *band, size_t from, size_t count) {
    gesso_strip *strip = &strips->jobs[strips->job_count++].strip;
    strip->is_last = band->first_row + from + count == strips->encoding->desc.height;
    strip->band.first_row = band->first_row + from - strips->held_rows;
    strip->band.row_count = strips->held_rows + count;
    if (from > 0) {
        strip->above = gesso_band_row(band, from - 1);
        strip->band.top = gesso_band_row(band, from);
        strip->band.stride_bytes = band->stride_bytes;
    } else {
        hold_rows(strips, band, from, count);
        strip->above = strips->held;
        strip->band.top = strips->held + strips->row_bytes;
        strip->band.stride_bytes = (ptrdiff_t)strips->row_bytes;
        strips->held_rows = 0;
    }
}

bool gesso_strips_write(gesso_strips *strips, const gesso_band *band, gesso_error *error) {
    bool is_last = band->first_row + band->row_count == strips->encoding->desc.height;
    size_t from = 0;
    while (from < band->row_count) {
        size_t needed = strips->encoding->strip_rows - strips->held_rows;
        size_t count = GESSO_MIN(needed, band->row_count - from);
        if (count < needed && !is_last) {
            break;
        }
        queue_strip(strips, band, from, count);
        from += count;
        if (strips->job_count == strips->most_jobs && !run_jobs(strips, error)) {
            return false;
        }
    }
    if (!run_jobs(strips, error)) {
        return false;
    }
    if (from > 0) {
        memcpy(strips->held, gesso_band_row(band, from - 1), strips->row_bytes);
    }
    hold_rows(strips, band, from, band->row_count - from);
    return true;
}
