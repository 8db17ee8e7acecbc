/* Screen buffers in GL: their targets, and uploading what the CPU has made. */
#include "base/memory.h"
#include "base/parallel.h"
#include "render/gl/gl.h"

enum {
    UPLOAD_ROWS = 128, /* at a time, so that they stay in the cache */
    MOST_CHANNELS = 4
};

typedef struct upload_job {
    const gesso_planes *planes;
    size_t channels;
    gesso_rect rect;
    uint32_t *texels;
} upload_job;

/* GL cannot draw into three channels of integers. */
static size_t channels_of(const gesso_screen_buffer *buffer) {
    return buffer->planes.count > 2 ? MOST_CHANNELS : buffer->planes.count;
}

bool gesso_gl_reserve(const gesso_render *render, gesso_screen_buffer *buffer, bool has_depth) {
    static const gesso_texel_format FORMATS[] = {
        [1] = GESSO_TEXEL_R32UI, [2] = GESSO_TEXEL_RG32UI, [4] = GESSO_TEXEL_RGBA32UI};
    /* A target only grows, since the views of one picture differ in size; but where its edge is
     * read, that must be the picture's. */
    gesso_rect held = gesso_target_rect(buffer->is_read_anywhere ? NULL : buffer->target);
    gesso_target_desc desc = {
        GESSO_MAX(held.width, buffer->planes.width), GESSO_MAX(held.height, buffer->planes.height),
        buffer->is_color ? GESSO_TEXEL_RGBA8 : FORMATS[channels_of(buffer)], .depth = has_depth};
    return gesso_target_renew(&buffer->target, render->scene->context, &desc, render->error) &&
           (!buffer->is_color ||
            gesso_texture_make_nearest(gesso_target_texture(buffer->target), render->error));
}

static inline void interleave(const upload_job *job, size_t row, size_t channels) {
    size_t width = (size_t)job->rect.width;
    const uint32_t *words[MOST_CHANNELS];
    for (size_t i = 0; i < channels; i++) {
        words[i] = gesso_planes_at(job->planes, GESSO_MIN(i, job->planes->count - 1), job->rect.x,
                                   job->rect.y + (int)row);
    }
    uint32_t *restrict texels = job->texels + row * width * channels;
    for (size_t x = 0; x < width; x++) {
        for (size_t i = 0; i < channels; i++) {
            texels[x * channels + i] = words[i][x];
        }
    }
}

/* With a constant count, the loop becomes shuffles of vectors. */
static void interleave_row(void *user, size_t row, size_t thread) {
    (void)thread;
    const upload_job *job = user;
    if (job->channels == MOST_CHANNELS) {
        interleave(job, row, MOST_CHANNELS);
    } else {
        interleave(job, row, 2);
    }
}

static bool upload(const gesso_render *render, const gesso_screen_buffer *buffer) {
    gesso_gl_back_end_state *gl = render->renderer->gl;
    const gesso_planes *planes = &buffer->planes;
    gesso_texture *texture = gesso_target_texture(buffer->target);
    gesso_rect all = planes->rect;
    size_t channels = channels_of(buffer);
    if (channels == 1) {
        return gesso_texture_update(texture, all, planes->words, render->error);
    }
    bool ok = gesso_reserve(&gl->upload_rows, &gl->upload_capacity,
                            (size_t)planes->width * UPLOAD_ROWS * channels, sizeof *gl->upload_rows,
                            render->error);
    for (int y = all.y; ok && y < all.y + all.height; y += UPLOAD_ROWS) {
        upload_job job = {
            planes, channels,
            gesso_rect_intersection(all, (gesso_rect){all.x, y, all.width, UPLOAD_ROWS}),
            gl->upload_rows};
        gesso_parallel_for((size_t)job.rect.height, interleave_row, &job);
        ok = gesso_texture_update(texture, job.rect, job.texels, render->error);
    }
    return ok;
}

bool gesso_gl_hold(const gesso_render *render, gesso_screen_buffer *buffer) {
    if (buffer->is_in_gl) {
        return true;
    }
    if (!gesso_gl_reserve(render, buffer, false)) {
        return false;
    }
    gesso_draw_call clear = {.disabled = buffer->is_in_memory && !buffer->is_read_anywhere,
                             .target = buffer->target,
                             .clear.color = true,
                             .state.scissor =
                                 buffer->is_read_anywhere ? (gesso_rect){0} : buffer->planes.rect};
    return buffer->is_in_gl =
               gesso_gl_draw(render, &clear) && (!buffer->is_in_memory || upload(render, buffer));
}
