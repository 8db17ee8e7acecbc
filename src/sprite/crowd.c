#include "sprite/crowd.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "effects/paste.h"
#include "spatial/instruction_set.h"
#include "sprite/blend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND_ROWS = 32,
    QUAD_COST_PIXELS = 100, /* what setting up two triangles costs the driver */
    LAYER_COST = 2          /* of a pixel of the layer, in pixels of sprites */
};

static inline void find_quad_span(const gesso_sprite_vertex *quad, int axis, int limit,
                                  int span[2]) {
    float low = quad[0].position[axis];
    float high = low;
    for (int i = 1; i < GESSO_QUAD_CORNERS; i++) {
        low = GESSO_MIN(low, quad[i].position[axis]);
        high = GESSO_MAX(high, quad[i].position[axis]);
    }
    span[0] = first_pixel(low, limit);
    span[1] = first_pixel(high, limit);
}

static inline void find_span(const gesso_quads *quads, size_t index, int axis, int limit,
                             int span[2]) {
    if (!quads->shapes) {
        find_quad_span(quads->vertices + GESSO_QUAD_CORNERS * index, axis, limit, span);
        return;
    }
    const float *reach = quads->shapes[index].reach;
    span[0] = first_pixel(quads->shapes[index].center[axis] - reach[axis], limit);
    span[1] = first_pixel(quads->shapes[index].center[axis] + reach[axis], limit);
}

static gesso_rect texture_size(const gesso_quads *quads) {
    return quads->texture ? gesso_texture_rect(quads->texture) : (gesso_rect){0};
}

#ifdef __x86_64__
AVX2 static inline __m256i mix_channels(__m256i a, __m256i b, __m256i weight) {
    return _mm256_add_epi16(a, _mm256_mulhrs_epi16(_mm256_sub_epi16(b, a), weight));
}

AVX2 static inline colors mix(colors a, colors b, __m256i weight) {
    return (colors){mix_channels(a.red_blue, b.red_blue, weight),
                    mix_channels(a.green_alpha, b.green_alpha, weight)};
}

/* Linear filtering between `limits`, at coordinates in which texels' centres are whole. Past the
 * last column and row it reads the padding or the next row, with no weight. */
AVX2 static inline colors sample(const uint32_t *texels, gesso_rect size, const float limits[4],
                                 __m256 u, __m256 v) {
    u = _mm256_min_ps(_mm256_max_ps(u, _mm256_set1_ps(limits[0])), _mm256_set1_ps(limits[2]));
    v = _mm256_min_ps(_mm256_max_ps(v, _mm256_set1_ps(limits[1])), _mm256_set1_ps(limits[3]));
    __m256i x = _mm256_cvttps_epi32(u * 65536);
    __m256i y = _mm256_cvttps_epi32(v * 65536);
    __m256i rows = _mm256_madd_epi16(_mm256_srli_epi32(y, 16), _mm256_set1_epi32(size.width));
    __m256i at = _mm256_add_epi32(rows, _mm256_srli_epi32(x, 16));
    __m256i across = _mm256_srli_epi16(spread(x, false), 1);
    /* Neighbours come in pairs, in an order that the shuffles below undo. */
    at = _mm256_permute4x64_epi64(at, 0xd8);
    colors lines[2];
    for (int i = 0; i < 2; i++) {
        const long long *line = (const void *)(texels + i * size.width);
        __m256 low = (__m256)_mm256_i32gather_epi64(line, _mm256_castsi256_si128(at), 4);
        __m256 high = (__m256)_mm256_i32gather_epi64(line, _mm256_extracti128_si256(at, 1), 4);
        lines[i] = mix(widen((__m256i)_mm256_shuffle_ps(low, high, 0x88)),
                       widen((__m256i)_mm256_shuffle_ps(low, high, 0xdd)), across);
    }
    return mix(lines[0], lines[1], _mm256_srli_epi16(spread(y, false), 1));
}

AVX2 static inline __m256i blend(colors source, colors tint, bool premultiplied, __m256i under) {
    __m256i red_blue = _mm256_mulhrs_epi16(source.red_blue, tint.red_blue);
    __m256i green_alpha = _mm256_mulhrs_epi16(source.green_alpha, tint.green_alpha);
    __m256i alpha = to_weights(spread(green_alpha, true));
    if (!premultiplied) {
        red_blue = _mm256_mulhrs_epi16(red_blue, alpha);
        green_alpha =
            _mm256_blend_epi16(_mm256_mulhrs_epi16(green_alpha, alpha), green_alpha, 0xaa);
    }
    __m256i rest = alpha ^ _mm256_set1_epi16(INT16_MAX);
    colors old = widen(under);
    return _mm256_adds_epu8(red_blue | _mm256_slli_epi16(green_alpha, 8),
                            _mm256_mulhrs_epi16(old.red_blue, rest) |
                                _mm256_slli_epi16(_mm256_mulhrs_epi16(old.green_alpha, rest), 8));
}

/* A point's shares `s` and `t` of the quad's sides run from 0 to its area. Left undivided, they are
 * exact where quads meet, so that no pixel there is missed or drawn twice. */
AVX2 static void blend_quad(const gesso_crowd *crowd, const gesso_sprite_vertex *quad,
                            gesso_rect size, int first_row, int end_row) {
    const float *corner = quad[0].position;
    float across[2] = {quad[1].position[0] - corner[0], quad[1].position[1] - corner[1]};
    float up[2] = {quad[2].position[0] - corner[0], quad[2].position[1] - corner[1]};
    float area = across[0] * up[1] - across[1] * up[0];
    float sign = copysignf(1, area);
    area *= sign;
    float u_start = quad[0].texcoord[0] * (float)size.width - 0.5F;
    float v_start = quad[0].texcoord[1] * (float)size.height - 0.5F;
    float u_step = (quad[3].texcoord[0] - quad[0].texcoord[0]) * (float)size.width / area;
    float v_step = (quad[3].texcoord[1] - quad[0].texcoord[1]) * (float)size.height / area;
    float limits[4];
    for (int i = 0; i < 4; i++) {
        float side = (float)(i % 2 ? size.height : size.width);
        limits[i] = (float)(int)GESSO_MIN(GESSO_MAX(quad->limits[i] * side, 0), side - 1);
    }
    int columns[2];
    find_quad_span(quad, 0, crowd->picture.width, columns);
    int color;
    memcpy(&color, quad->color, sizeof color);
    colors tint = widen(_mm256_set1_epi32(color));
    tint = (colors){to_weights(tint.red_blue), to_weights(tint.green_alpha)};
    const uint32_t *texels = crowd->texels;
    ptrdiff_t width = crowd->picture.width;
    bool premultiplied = crowd->quads.premultiplied;
    for (int column = columns[0]; column < columns[1]; column += LANES) {
        __m256 centers = (__m256){0, 1, 2, 3, 4, 5, 6, 7} + ((float)column + 0.5F);
        __m256 x = (centers - corner[0]) * sign;
        __m256i is_in_row = (__m256i)(centers < (float)columns[1]);
        int *out = (int *)crowd->picture.pixels + first_row * width + column;
        for (int row = first_row; row < end_row; row++) {
            float y = ((float)row + 0.5F - corner[1]) * sign;
            __m256 s = x * up[1] - y * up[0];
            __m256 t = y * across[0] - x * across[1];
            /* An edge belongs to the quad on its right, or above it, even if that is mirrored. */
            __m256 s_test = sign * up[1] < 0 ? (__m256)(_mm256_set1_ps(area) - s) : (__m256)s;
            __m256 t_test = sign * across[0] < 0 ? (__m256)(_mm256_set1_ps(area) - t) : (__m256)t;
            __m256i inside = is_in_row & (__m256i)((s_test >= 0) & (s_test < area) & (t_test >= 0) &
                                                   (t_test < area));
            if (!_mm256_testz_si256(inside, inside)) {
                int *at = out + (row - first_row) * width;
                colors source =
                    sample(texels, size, limits, u_start + s * u_step, v_start + t * v_step);
                _mm256_maskstore_epi32(
                    at, inside,
                    blend(source, tint, premultiplied, _mm256_maskload_epi32(at, inside)));
            }
        }
    }
}
#endif

static void blend_band(void *user, size_t band, size_t thread) {
    (void)thread;
    const gesso_crowd *crowd = user;
    const gesso_pixmap *picture = &crowd->picture;
    int first = (int)band * BAND_ROWS;
    int end = GESSO_MIN(first + BAND_ROWS, picture->height);
    gesso_pixmap part = *picture;
    part.pixels += (ptrdiff_t)first * picture->width;
    part.height = end - first;
    gesso_pixmap_fill(&part);
#ifdef __x86_64__
    gesso_rect size = texture_size(&crowd->quads);
    for (size_t i = 0; i < crowd->quads.count; i++) {
        int low = GESSO_MAX(crowd->rows[i][0], first);
        int high = GESSO_MIN(crowd->rows[i][1], end);
        if (low < high && crowd->quads.shapes) {
            gesso_shape_blend(&crowd->quads.shapes[i], crowd->quads.points, picture->pixels,
                              picture->width, (int[2]){low, high});
        } else if (low < high) {
            blend_quad(crowd, crowd->quads.vertices + GESSO_QUAD_CORNERS * i, size, low, high);
        }
    }
#endif
}

bool gesso_crowd_pays(gesso_context *context, const gesso_quads *quads, const gesso_view *view) {
    const gesso_driver *driver = gesso_context_driver(context);
    gesso_rect tile = gesso_lens_of(view).tile;
    if (tile.x != 0 || tile.y != 0 || tile.width != view->width || tile.height != view->height ||
        view->scale > 1 || !driver->is_software || gesso_best_kernel() == GESSO_KERNEL_BASELINE ||
        view->stage != GESSO_VIEW_WHOLE ||
        (quads->texture && !gesso_texture_is_plain(quads->texture, context))) {
        return false;
    }
    gesso_rect size = texture_size(quads);
    if (GESSO_MAX(size.width, size.height) > INT16_MAX ||
        GESSO_MAX(view->width, view->height) > driver->largest_size) {
        return false;
    }
    double cost =
        LAYER_COST * (double)view->width * view->height + (double)size.width * size.height;
    for (size_t i = 0; i < quads->count && cost > 0; i++) {
        int spans[2][2];
        find_span(quads, i, 0, view->width, spans[0]);
        find_span(quads, i, 1, view->height, spans[1]);
        cost -=
            QUAD_COST_PIXELS + (double)(spans[0][1] - spans[0][0]) * (spans[1][1] - spans[1][0]);
    }
    return cost <= 0;
}

static bool paint(void *user, const gesso_view *view, gesso_pixmap *pixmap, gesso_error *error) {
    (void)view;
    gesso_crowd *crowd = user;
    const gesso_quads *quads = &crowd->quads;
    gesso_rect size = texture_size(quads);
    size_t padded_texels = (size_t)size.width * (size_t)(size.height + 1) + 1;
    if (!gesso_reserve(&crowd->texels, &crowd->texel_capacity, padded_texels, sizeof(uint32_t),
                       error) ||
        !gesso_reserve(&crowd->rows, &crowd->row_capacity, quads->count, sizeof *crowd->rows,
                       error) ||
        (quads->texture && !gesso_texture_read(quads->texture, crowd->texels, error))) {
        return false;
    }
    for (size_t i = 0; i < quads->count; i++) {
        find_span(quads, i, 1, pixmap->height, crowd->rows[i]);
    }
    crowd->picture = *pixmap;
    gesso_parallel_for(gesso_divide_up((size_t)pixmap->height, BAND_ROWS), blend_band, crowd);
    pixmap->is_blank = false;
    return true;
}

static bool make_layer(gesso_crowd *crowd, gesso_rect all, gesso_error *error) {
    gesso_rect held = crowd->layer ? gesso_texture_rect(crowd->layer) : (gesso_rect){0};
    if (held.width != all.width || held.height != all.height) {
        gesso_texture_desc desc = {all.width, all.height,
                                   .sampling = {.magnify_nearest = true, .minify_nearest = true}};
        gesso_texture_destroy(crowd->layer);
        crowd->layer = gesso_texture_create(crowd->context, &desc, error);
    }
    return crowd->layer &&
           (crowd->paste || (crowd->paste = gesso_paste_program(crowd->context, error))) &&
           gesso_reserve(&crowd->pixels, &crowd->pixel_capacity,
                         (size_t)all.width * (size_t)all.height, sizeof(uint32_t), error);
}

static bool draw(void *user, const gesso_view *view, gesso_target *target, gesso_error *error) {
    gesso_crowd *crowd = user;
    gesso_rect all = {0, 0, view->width, view->height};
    if (!make_layer(crowd, all, error) ||
        !paint(crowd, view, &(gesso_pixmap){crowd->pixels, all.width, all.height, .is_blank = true},
               error)) {
        return false;
    }
    gesso_pass pass;
    gesso_paste(&pass, crowd->paste, crowd->layer, 0, 0, view);
    /* This layer has its bottom row first. */
    gesso_draw_call_uniform(&pass.call, "corner")->value.floats[1] = 0;
    gesso_draw_call_uniform(&pass.call, "stride")->value.floats[1] = 1;
    return gesso_texture_update(crowd->layer, all, crowd->pixels, error) &&
           gesso_execute(crowd->context, &pass.call, target, all, error);
}

bool gesso_crowd_draw(gesso_crowd *crowd, gesso_context *context, const gesso_quads *quads,
                      const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    crowd->quads = *quads;
    crowd->context = context;
    return gesso_frame_add_work(frame, (gesso_work){draw, paint, crowd}, view, error);
}

void gesso_crowd_release(gesso_crowd *crowd) {
    gesso_texture_destroy(crowd->layer);
    free(crowd->pixels);
    free(crowd->texels);
    free(crowd->rows);
}
