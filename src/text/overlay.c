#include "text/overlay.h"

#include "base/memory.h"
#include "effects/paste.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELL_HEIGHT = 16,
    CELLS_IN_ROW = 64, /* the bits of a word */
    RUN_SAMPLES = 256
};

/* Goes through the touched cells as rectangles that do not overlap. Start from the overlay. */
typedef struct block_walk {
    const gesso_overlay *overlay;
    int first_row, end_row; /* of cells: rows that are touched alike */
    uint64_t left;          /* their cells that have yet to be given */
    gesso_rect block;
} block_walk;

static int divide_down(int value, int step) {
    return value / step - (value % step < 0);
}

gesso_rect gesso_overlay_extent(const gesso_view *view) {
    gesso_rect tile = gesso_lens_of(view).tile;
    int scale = GESSO_MAX(view->scale, 1);
    int x = divide_down(tile.x, scale);
    int y = divide_down(tile.y, scale);
    return (gesso_rect){x, y, divide_down(tile.x + tile.width - 1, scale) + 1 - x,
                        divide_down(tile.y + tile.height - 1, scale) + 1 - y};
}

static int cell_width(const gesso_overlay *overlay) {
    return (overlay->rect.width + CELLS_IN_ROW - 1) / CELLS_IN_ROW;
}

static int row_count(const gesso_overlay *overlay) {
    return (overlay->rect.height + CELL_HEIGHT - 1) / CELL_HEIGHT;
}

/* Takes the lowest run of bits out of `cells`, and returns its pixels in those rows of cells. */
static gesso_rect take_run(const gesso_overlay *overlay, uint64_t *cells, int first_row,
                           int end_row) {
    uint64_t rest = *cells & (*cells + (*cells & -*cells));
    int width = cell_width(overlay);
    gesso_rect run = {overlay->rect.x + __builtin_ctzll(*cells) * width,
                      overlay->rect.y + first_row * CELL_HEIGHT,
                      __builtin_popcountll(*cells ^ rest) * width,
                      (end_row - first_row) * CELL_HEIGHT};
    *cells = rest;
    return gesso_rect_intersection(run, overlay->rect);
}

static bool next_block(block_walk *walk) {
    const uint64_t *touched = walk->overlay->touched;
    int rows = row_count(walk->overlay);
    while (!walk->left && walk->end_row < rows) {
        walk->first_row = walk->end_row;
        walk->left = touched[walk->first_row];
        while (walk->end_row < rows && touched[walk->end_row] == walk->left) {
            walk->end_row++;
        }
    }
    if (!walk->left) {
        return false;
    }
    walk->block = take_run(walk->overlay, &walk->left, walk->first_row, walk->end_row);
    return true;
}

bool gesso_overlay_reset(gesso_overlay *overlay, gesso_rect rect, gesso_error *error) {
    size_t count = (size_t)rect.width * (size_t)rect.height;
    size_t rows = gesso_divide_up((size_t)rect.height, CELL_HEIGHT);
    overlay->rect = (gesso_rect){0};
    overlay->is_uploaded = false;
    if (count > overlay->capacity) {
        free(overlay->pixels);
        overlay->pixels = gesso_allocate_aligned(count, sizeof *overlay->pixels, error);
        overlay->capacity = overlay->pixels ? count : 0;
    }
    if (count > overlay->capacity || !gesso_reserve(&overlay->touched, &overlay->touched_capacity,
                                                    rows, sizeof *overlay->touched, error)) {
        return false;
    }
    for (size_t row = 0; row < rows; row++) {
        overlay->touched[row] = 0;
    }
    overlay->rect = rect;
    return true;
}

void gesso_overlay_release(gesso_overlay *overlay) {
    gesso_texture_destroy(overlay->texture);
    free(overlay->pixels);
    free(overlay->touched);
    *overlay = (gesso_overlay){0};
}

gesso_rect gesso_overlay_touch(gesso_overlay *overlay, gesso_rect rect) {
    rect = gesso_rect_intersection(rect, overlay->rect);
    if (gesso_rect_is_empty(rect)) {
        return (gesso_rect){0};
    }
    int left = rect.x - overlay->rect.x;
    int bottom = rect.y - overlay->rect.y;
    uint64_t cells =
        UINT64_MAX << left / cell_width(overlay) &
        UINT64_MAX >> (CELLS_IN_ROW - 1 - (left + rect.width - 1) / cell_width(overlay));
    for (int row = bottom / CELL_HEIGHT; row * CELL_HEIGHT < bottom + rect.height; row++) {
        for (uint64_t fresh = cells & ~overlay->touched[row]; fresh;) {
            gesso_rect run = take_run(overlay, &fresh, row, row + 1);
            for (int y = run.y; y < run.y + run.height; y++) {
                memset(gesso_overlay_at(overlay, run.x, y), 0,
                       (size_t)run.width * sizeof(uint32_t));
            }
        }
        overlay->touched[row] |= cells;
    }
    overlay->is_uploaded = false;
    return rect;
}

void gesso_overlay_add(gesso_overlay *overlay, const gesso_overlay *above, int x, int y) {
    gesso_rect rect = above->rect;
    rect =
        gesso_overlay_touch(overlay, (gesso_rect){rect.x + x, rect.y + y, rect.width, rect.height});
    for (int row = rect.y; row < rect.y + rect.height; row++) {
        gesso_blend_over(gesso_overlay_at(overlay, rect.x, row),
                         gesso_overlay_at(above, rect.x - x, row - y), (size_t)rect.width);
    }
}

/* A block's samples within the tile, from the tile's corner. */
static gesso_rect samples_of(gesso_rect block, gesso_rect tile, int scale) {
    return gesso_rect_intersection((gesso_rect){block.x * scale - tile.x, block.y * scale - tile.y,
                                                block.width * scale, block.height * scale},
                                   (gesso_rect){0, 0, tile.width, tile.height});
}

/* Repeats each pixel of a row `scale` times, from the sample at x, y of the whole view. */
static void magnify(const gesso_overlay *overlay, int x, int y, int scale, uint32_t *samples,
                    int count) {
    int column = divide_down(x, scale);
    const uint32_t *pixels = gesso_overlay_at(overlay, column, divide_down(y, scale));
    for (int i = 0, phase = x - column * scale; i < count; i++) {
        samples[i] = *pixels;
        if (++phase == scale) {
            phase = 0;
            pixels++;
        }
    }
}

/* `strip` is at most RUN_SAMPLES wide. */
static void paint_strip(const gesso_overlay *overlay, gesso_rect strip, gesso_rect tile, int scale,
                        gesso_pixmap *pixmap) {
    uint32_t magnified[RUN_SAMPLES];
    for (int y = strip.y; y < strip.y + strip.height; y++) {
        if (scale > 1 && (y == strip.y || (tile.y + y) % scale == 0)) {
            magnify(overlay, tile.x + strip.x, tile.y + y, scale, magnified, strip.width);
        }
        gesso_blend_over(pixmap->pixels + (ptrdiff_t)y * pixmap->width + strip.x,
                         scale > 1 ? magnified
                                   : gesso_overlay_at(overlay, tile.x + strip.x, tile.y + y),
                         (size_t)strip.width);
    }
}

void gesso_overlay_paint(const gesso_overlay *overlay, const gesso_view *view,
                         gesso_pixmap *pixmap) {
    gesso_rect tile = gesso_lens_of(view).tile;
    int scale = GESSO_MAX(view->scale, 1);
    gesso_rect all = {0, 0, pixmap->width, pixmap->height};
    gesso_pixmap_fill(pixmap);
    for (block_walk walk = {.overlay = overlay}; next_block(&walk);) {
        gesso_rect rect = gesso_rect_intersection(samples_of(walk.block, tile, scale), all);
        for (int x = 0; x < rect.width; x += RUN_SAMPLES) {
            gesso_rect strip = {rect.x + x, rect.y, GESSO_MIN(rect.width - x, RUN_SAMPLES),
                                rect.height};
            paint_strip(overlay, strip, tile, scale, pixmap);
        }
    }
}

static bool upload(gesso_overlay *overlay, gesso_context *context, gesso_error *error) {
    gesso_rect rect = overlay->rect;
    gesso_rect size = overlay->texture ? gesso_texture_rect(overlay->texture) : (gesso_rect){0};
    if (size.width != rect.width || size.height != rect.height) {
        gesso_texture_desc desc = {rect.width, rect.height,
                                   .sampling = {.magnify_nearest = true, .minify_nearest = true}};
        gesso_texture_destroy(overlay->texture);
        overlay->texture = gesso_texture_create(context, &desc, error);
    }
    bool ok = overlay->texture != NULL;
    for (block_walk walk = {.overlay = overlay}; ok && next_block(&walk);) {
        gesso_rect block = walk.block;
        int top = block.y + block.height - 1;
        gesso_rect texels = {block.x - rect.x, rect.y + rect.height - 1 - top, block.width,
                             block.height};
        ok = gesso_texture_update_rows(overlay->texture, texels,
                                       gesso_overlay_at(overlay, block.x, top), rect.width, error);
    }
    return overlay->is_uploaded = ok;
}

typedef struct pasting {
    block_walk walk;
    gesso_pass pass;
    gesso_rect tile;
    int scale;
} pasting;

static const gesso_draw_call *paste_next_block(void *user, size_t index) {
    (void)index;
    pasting *job = user;
    gesso_draw_call *call = &job->pass.call;
    next_block(&job->walk);
    call->state.scissor = samples_of(job->walk.block, job->tile, job->scale);
    call->disabled = gesso_rect_is_empty(call->state.scissor);
    return call;
}

bool gesso_overlay_draw(gesso_overlay *overlay, gesso_context *context, const gesso_view *view,
                        gesso_target *target, gesso_error *error) {
    pasting job;
    gesso_call_supply calls = {paste_next_block, .user = &job};
    for (block_walk walk = {.overlay = overlay}; next_block(&walk);) {
        calls.end++;
    }
    if (calls.end == 0 ||
        gesso_rect_is_empty(gesso_rect_intersection(overlay->rect, gesso_overlay_extent(view)))) {
        return true;
    }
    if ((!overlay->program && !(overlay->program = gesso_paste_program(context, error))) ||
        (!overlay->is_uploaded && !upload(overlay, context, error))) {
        return false;
    }
    job.walk = (block_walk){.overlay = overlay};
    job.tile = gesso_lens_of(view).tile;
    job.scale = GESSO_MAX(view->scale, 1);
    gesso_paste(&job.pass, overlay->program, overlay->texture, overlay->rect.x, overlay->rect.y,
                view);
    return gesso_execute_supplied(context, calls, target,
                                  (gesso_rect){0, 0, job.tile.width, job.tile.height}, error);
}
