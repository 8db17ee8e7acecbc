/* Screen buffers in GL: their targets, and uploading what the CPU has made. */
#include "base/memory.h"
#include "base/parallel.h"
#include "render/gl/gl.h"

enum {
    UPLOAD_ROWS = 128, /* at a time, so that they stay in the cache */
    MOST_CHANNELS = 4
};

typedef struct upload_job {
    const uint32_t *planes[MOST_CHANNELS]; /* from the first row that is to be sent */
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
        words[i] = job->planes[i] + row * width;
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

/* Each channel has a plane of the buffer's rectangle. */
static bool upload(const gesso_render *render, const gesso_screen_buffer *buffer,
                   const uint32_t *const planes[MOST_CHANNELS]) {
    gesso_gl_back_end_state *gl = render->renderer->gl;
    gesso_texture *texture = gesso_target_texture(buffer->target);
    gesso_rect all = buffer->planes.rect;
    size_t channels = channels_of(buffer);
    if (channels == 1) {
        return gesso_texture_update(texture, all, planes[0], render->error);
    }
    bool ok = gesso_reserve(&gl->upload_rows, &gl->upload_capacity,
                            (size_t)buffer->planes.width * UPLOAD_ROWS * channels,
                            sizeof *gl->upload_rows, render->error);
    for (int row = 0; ok && row < all.height; row += UPLOAD_ROWS) {
        upload_job job = {
            .channels = channels,
            .rect = {all.x, all.y + row, all.width, GESSO_MIN(all.height - row, UPLOAD_ROWS)},
            .texels = gl->upload_rows};
        for (size_t i = 0; i < channels; i++) {
            job.planes[i] = planes[i] + (size_t)row * (size_t)all.width;
        }
        gesso_parallel_for((size_t)job.rect.height, interleave_row, &job);
        ok = gesso_texture_update(texture, job.rect, job.texels, render->error);
    }
    return ok;
}

static bool upload_own(const gesso_render *render, const gesso_screen_buffer *buffer) {
    const gesso_planes *own = &buffer->planes;
    const uint32_t *planes[MOST_CHANNELS];
    for (size_t i = 0; i < MOST_CHANNELS; i++) {
        planes[i] = gesso_planes_at(own, GESSO_MIN(i, own->count - 1), own->rect.x, own->rect.y);
    }
    return upload(render, buffer, planes);
}

gesso_screen_buffer *gesso_gl_pack(const gesso_render *render, const gesso_screen_buffer *colors,
                                   const gesso_screen_buffer *depths) {
    gesso_screen_buffer *packed = &render->renderer->gl->packed;
    const uint32_t *planes[MOST_CHANNELS] = {colors->planes.words,
                                             (depths ? depths : colors)->planes.words};
    gesso_screen_buffer_reset(packed, render->lens.tile, colors->planes.rect, depths ? 2 : 1);
    packed->is_in_gl = gesso_gl_reserve(render, packed, false) && upload(render, packed, planes);
    return packed->is_in_gl ? packed : NULL;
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
    return buffer->is_in_gl = gesso_gl_draw(render, &clear) &&
                              (!buffer->is_in_memory || upload_own(render, buffer));
}
