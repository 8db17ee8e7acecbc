/* What the rest of the library needs from this folder beyond the public headers. No GL types. */
#ifndef GESSO_GPU_INTERNAL_H
#define GESSO_GPU_INTERNAL_H

#include "gpu/pixmap.h"
#include "gpu/texels.h"

#include <gesso/draw.h>

enum {
    GESSO_FINE_DEPTH_BITS = 24 /* what Gesso's own targets have */
};

/* One of the files under shaders/, such as "looks/soft.glsl". Its text is NULL if there is none. */
gesso_shader gesso_builtin_shader(const char *path);

/* A context for the GL context that is current, and that `owner` keeps for Gesso alone. */
gesso_context *gesso_context_adopt(void (*make_current)(void *owner), void *owner,
                                   gesso_error *error);

/* Starts no driver. */
bool gesso_context_has_gpu(const gesso_context *context);

/* Must come before a window's context is made current, since that may not be one of EGL's. */
void gesso_release_egl_context(void);

/* Updates `*buffer`, or makes it if it is NULL. */
bool gesso_buffer_refill(gesso_buffer **buffer, gesso_context *context,
                         const gesso_buffer_desc *desc, gesso_error *error);

/* A target that has no GL objects until gesso_target_build(), which does nothing to any other. */
gesso_target *gesso_target_plan(gesso_context *context, const gesso_target_desc *desc,
                                gesso_error *error);
bool gesso_target_build(gesso_target *target, gesso_error *error);

/* Copies the colours of a target to another of the same size. */
bool gesso_target_copy(gesso_target *from, gesso_target *to, gesso_error *error);

/* Makes the texture of `second`, which has the same size and an integer format, colour attachment
 * 1 and draw buffer 1 of `target`. NULL detaches it. Clearing `target` leaves it as it is. */
bool gesso_target_attach(gesso_target *target, gesso_target *second, gesso_error *error);

/* At least this many; 0 for NULL. */
int gesso_target_depth_bits(const gesso_target *target);
/* Whether it is an RGBA8 texture and nothing else. */
bool gesso_target_is_bare(const gesso_target *target);
/* Whether the frame's target has a depth buffer, into which something so far may have drawn. */
bool gesso_frame_may_hold_depths(const gesso_frame *frame);

/* A step of a frame that is not a draw call. Neither function may add to the frame. */
typedef struct gesso_work {
    /* Draws with GL, as by gesso_execute(). `target` is NULL if the list is run with none. */
    bool (*draw)(void *user, const gesso_view *view, gesso_target *target, gesso_error *error);
    /* Draws the same into memory, where there is no depth buffer. May be NULL. */
    bool (*paint)(void *user, const gesso_view *view, gesso_pixmap *pixmap, gesso_error *error);
    void *user;
} gesso_work;

/* Has the work run at this place among the frame's calls, with a copy of the view. It runs outside
 * the executor, so a frame of nothing but work need start no driver. */
bool gesso_frame_add_work(gesso_frame *frame, gesso_work work, const gesso_view *view,
                          gesso_error *error);

/* Runs the list over `ground` and gives the view's pixels. GL draws on the target up to the last
 * entry that cannot be painted, and the rest is painted. So the target may be only planned. */
bool gesso_draw_list_read(gesso_draw_list *list, const gesso_view *view, gesso_target *target,
                          const float ground[4], uint32_t *pixels, gesso_error *error);

/* The two halves of gesso_draw_list_run(), for a driver that is slower than the CPU. The first
 * paints the works that start the frame, and tells whether they are all of it. The second draws the
 * rest on the target, into which the caller has put the pixmap. */
bool gesso_draw_list_paint(gesso_draw_list *list, const gesso_view *view, gesso_target *target,
                           gesso_pixmap *pixmap, bool *is_whole, gesso_error *error);
bool gesso_draw_list_resume(gesso_draw_list *list, const gesso_view *view, gesso_error *error);

/* Replaces the colours of an RGBA8 or wrapped target of that size, and spoils the pixmap's. */
bool gesso_target_write(gesso_target *target, gesso_pixmap *pixmap, gesso_error *error);

/* Whether it is this context's, was made from RGBA8 pixels, and is linear, clamped and one level.
 */
bool gesso_texture_is_plain(const gesso_texture *texture, const gesso_context *context);

/* NULL unless it is this context's, and in memory too. */
const gesso_texels *gesso_texture_texels(const gesso_texture *texture,
                                         const gesso_context *context);

/* As gesso_texture_update(), from rows that start `stride` texels apart. */
bool gesso_texture_update_rows(gesso_texture *texture, gesso_rect rect, const void *pixels,
                               int stride, gesso_error *error);

/* Turns filtering off, as for a target's texture that is read texel by texel. */
bool gesso_texture_make_nearest(gesso_texture *texture, gesso_error *error);

/* Whether sampling it gives linear light. NULL gives false. */
bool gesso_texture_is_srgb(const gesso_texture *texture);
/* From now on sampling gives the values that it stores. NULL is fine. */
void gesso_texture_keep_encoded(gesso_texture *texture);

/* All of a plain texture, from v = 0. */
bool gesso_texture_read(gesso_texture *texture, void *rgba, gesso_error *error);

bool gesso_check_inside(gesso_rect rect, int width, int height, gesso_error *error);

/* Empty for NULL. */
gesso_rect gesso_target_rect(const gesso_target *target);

/* Makes `*target`, which may be NULL, anew unless it has the size, format and depth that are asked
 * for. */
bool gesso_target_renew(gesso_target **target, gesso_context *context,
                        const gesso_target_desc *desc, gesso_error *error);

gesso_context *gesso_draw_list_context(const gesso_draw_list *list);

/* Draws a call, on `target` and within `viewport` where it names none of its own. */
bool gesso_execute(gesso_context *context, const gesso_draw_call *call, gesso_target *target,
                   gesso_rect viewport, gesso_error *error);

/* Gives each call just before it is drawn, and may use GL to make it. */
typedef struct gesso_call_supply {
    const gesso_draw_call *(*call_at)(void *user, size_t index);
    void *user;
    size_t first, end; /* of the indices */
} gesso_call_supply;

/* As gesso_execute, for each call in order. */
bool gesso_execute_supplied(gesso_context *context, gesso_call_supply supply, gesso_target *target,
                            gesso_rect viewport, gesso_error *error);

/* Tells whether any fragment of the calls between these two passed the depth and stencil tests.
 * The second waits for them. A query that a failure left open is dropped by the next. */
bool gesso_query_begin(gesso_context *context, gesso_error *error);
bool gesso_query_end(gesso_context *context, bool *any_passed, gesso_error *error);

#endif
