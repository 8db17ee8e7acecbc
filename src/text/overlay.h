/* Pixels that are laid over a picture last, by GL or in memory. All samples of a pixel get the same
 * value, so the result is the same for any tiles and samples. */
#ifndef GESSO_TEXT_OVERLAY_H
#define GESSO_TEXT_OVERLAY_H

#include "gpu/internal.h"

/* Start from zeros. It is cut into cells, and only those that were touched are cleared, uploaded
 * and blended, so a few labels on a large tile cost little. */
typedef struct gesso_overlay {
    gesso_rect rect;  /* in pixels of the finished picture */
    uint32_t *pixels; /* premultiplied RGBA8, top row first */
    size_t capacity;
    uint64_t *touched; /* a word for each row of cells, with a bit for each cell */
    size_t touched_capacity;
    gesso_program *program;
    gesso_texture *texture; /* made when GL first draws it */
    bool is_uploaded;
} gesso_overlay;

/* The pixels of the finished picture that have a sample in the view's tile. */
gesso_rect gesso_overlay_extent(const gesso_view *view);

/* Makes it clear, and cover `rect`. After a failure it covers nothing. */
bool gesso_overlay_reset(gesso_overlay *overlay, gesso_rect rect, gesso_error *error);
/* Leaves zeros. */
void gesso_overlay_release(gesso_overlay *overlay);

/* Must come before pixels are written. Returns the part of `rect` that the overlay covers. */
gesso_rect gesso_overlay_touch(gesso_overlay *overlay, gesso_rect rect);

static inline uint32_t *gesso_overlay_at(const gesso_overlay *overlay, int x, int y) {
    gesso_rect rect = overlay->rect;
    return overlay->pixels + (ptrdiff_t)(rect.y + rect.height - 1 - y) * rect.width + (x - rect.x);
}

/* Blends another overlay, all of which is touched, over this one, moved by x and y. */
void gesso_overlay_add(gesso_overlay *overlay, const gesso_overlay *above, int x, int y);

/* Blends it over the view's tile. */
void gesso_overlay_paint(const gesso_overlay *overlay, const gesso_view *view,
                         gesso_pixmap *pixmap);
bool gesso_overlay_draw(gesso_overlay *overlay, gesso_context *context, const gesso_view *view,
                        gesso_target *target, gesso_error *error);

#endif
