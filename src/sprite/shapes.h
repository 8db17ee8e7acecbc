/* Shapes as a picture has them. A pixel's coverage follows from the signed distance of its centre
 * to the edge (Quilez, "2D distance functions"), in shaders/sprite/shape.glsl or on the CPU. */
#ifndef GESSO_SPRITE_SHAPES_H
#define GESSO_SPRITE_SHAPES_H

#include "base/array.h"

#include <gesso/draw.h>

/* Lengths are in pixels of the finished picture. Every shape lies in a parallelogram. */
typedef struct gesso_placed_shape {
    float center[2];
    float half[2];       /* from the centre to the sides */
    float normals[2][2]; /* of those sides */
    /* Of the corners; negative for an ellipse. With points: half the line's width; or 0 to fill;
     * or negative to fill what is convex, whose points are then the equations of its edges. */
    float radius;
    float thickness; /* how far in from the edge it is drawn */
    float first_point, point_count;
    uint8_t color[4]; /* premultiplied */
    float reach[2];   /* from the centre along the picture's axes, to where it covers nothing */
} gesso_placed_shape;

/* Zeros are an empty list. It keeps its memory from frame to frame. */
typedef struct gesso_shape_list {
    GESSO_ARRAY(gesso_placed_shape) shapes;
    GESSO_ARRAY(float) points; /* four each: x and y, or an edge's normal and offset */
    gesso_buffer *buffer;
    gesso_texture *point_texture;
    gesso_program *programs[2]; /* without and with points; the context owns them */
} gesso_shape_list;

/* Gives GL the list, for gesso_shape_list_draw(). */
bool gesso_shape_list_upload(gesso_shape_list *list, gesso_context *context, gesso_error *error);

typedef struct gesso_shape_run {
    size_t first, count;
    bool has_points;
    gesso_blend blend;
} gesso_shape_run;

bool gesso_shape_list_draw(gesso_shape_list *list, gesso_context *context, gesso_shape_run run,
                           const gesso_view *view, gesso_frame *frame, gesso_error *error);
void gesso_shape_list_release(gesso_shape_list *list);

/* Blends a shape into the rows from `rows[0]` up to `rows[1]` of a pixmap's pixels.
 * It needs AVX2. */
void gesso_shape_blend(const gesso_placed_shape *shape, const float *points, uint32_t *pixels,
                       int width, const int rows[2]);

#endif
