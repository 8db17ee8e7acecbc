#include "effects/upload.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "spatial/lens.h"

enum {
    BAND_ROWS = 128,
    MOST_CHANNELS = 4
};

typedef struct band_job {
    const gesso_planes *planes;
    size_t first, count;
    gesso_rect rect;
    uint32_t *texels;
} band_job;

static inline void interleave(const band_job *job, size_t row, size_t count) {
    size_t width = (size_t)job->rect.width;
    const uint32_t *words[MOST_CHANNELS];
    for (size_t i = 0; i < count; i++) {
        words[i] =
            gesso_planes_at(job->planes, job->first + i, job->rect.x, job->rect.y + (int)row);
    }
    uint32_t *restrict texels = job->texels + row * width * count;
    for (size_t x = 0; x < width; x++) {
        for (size_t i = 0; i < count; i++) {
            texels[x * count + i] = words[i][x];
        }
    }
}

/* With a constant count, the loop becomes shuffles of vectors. */
static void interleave_row(void *user, size_t row, size_t thread) {
    (void)thread;
    const band_job *job = user;
    if (job->count == MOST_CHANNELS) {
        interleave(job, row, MOST_CHANNELS);
    } else {
        interleave(job, row, 2);
    }
}

bool gesso_upload_planes(const gesso_planes *planes, size_t first, size_t count,
                         gesso_target *target, gesso_band *band, gesso_error *error) {
    gesso_texture *texture = gesso_target_texture(target);
    gesso_rect all = planes->rect;
    if (count == 1) {
        return gesso_texture_update(texture, all, gesso_planes_at(planes, first, all.x, all.y),
                                    error);
    }
    bool ok = gesso_reserve(&band->words, &band->capacity,
                            (size_t)planes->width * BAND_ROWS * count, sizeof *band->words, error);
    for (int y = all.y; ok && y < all.y + all.height; y += BAND_ROWS) {
        band_job job = {planes, first, count,
                        gesso_rect_intersection(all, (gesso_rect){all.x, y, all.width, BAND_ROWS}),
                        band->words};
        gesso_parallel_for((size_t)job.rect.height, interleave_row, &job);
        ok = gesso_texture_update(texture, job.rect, job.texels, error);
    }
    return ok;
}
