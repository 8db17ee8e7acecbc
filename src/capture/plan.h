/* Which views make up a picture. */
#ifndef GESSO_CAPTURE_PLAN_H
#define GESSO_CAPTURE_PLAN_H

#include <gesso/capture.h>

enum {
    GESSO_LARGEST_SCALE = 4
};

/* Samples come from drawing `scale` times larger, which handles the geometry once, and from
 * repeating that at `shifts` offsets. */
typedef struct gesso_plan {
    int width, height;
    int scale, shifts;
    int tile_width, tile_height; /* in the picture's pixels */
    float background[4];         /* premultiplied */
} gesso_plan;

bool gesso_plan_make(gesso_plan *plan, const gesso_capture_desc *desc, gesso_error *error);

/* Depth of field takes each sample in a view of its own, from another place on the lens. */
gesso_plan gesso_plan_through(gesso_plan plan, const gesso_camera *camera);

/* Whether the picture is a single tile, which needs no survey apart. */
bool gesso_plan_is_single(const gesso_plan *plan);

/* The tile that starts `left` pixels across and `top` pixels down. */
gesso_rect gesso_plan_tile(const gesso_plan *plan, int left, int top);

gesso_view gesso_plan_survey(const gesso_plan *plan, const gesso_camera *camera);
gesso_view gesso_plan_part(const gesso_plan *plan, const gesso_camera *camera, gesso_rect tile,
                           int shift);

#endif
