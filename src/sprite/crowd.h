/* Many plain sprites, or shapes, blended on the CPU: into a frame that is in memory, or else into a
 * layer that is then pasted. A software driver spends several times as long on each triangle and
 * each pixel. */
#ifndef GESSO_SPRITE_CROWD_H
#define GESSO_SPRITE_CROWD_H

#include "gpu/pixmap.h"
#include "sprite/shapes.h"

enum {
    GESSO_QUAD_CORNERS = 4
};

/* A quad is its bottom left, bottom right, top left and top right corners. */
typedef struct gesso_sprite_vertex {
    float position[2], texcoord[2];
    uint8_t color[4];
    float limits[4]; /* of the texture coordinates: the centres of the region's outer texels */
} gesso_sprite_vertex;

typedef struct gesso_quads {
    const gesso_sprite_vertex *vertices;
    size_t count;
    gesso_texture *texture;
    bool premultiplied;
    const gesso_placed_shape *shapes; /* in place of the vertices and the texture */
    const float *points;
} gesso_quads;

/* Zeros are a crowd with nothing in it. It keeps its memory from frame to frame. */
typedef struct gesso_crowd {
    gesso_quads quads;
    gesso_context *context;
    gesso_pixmap picture;      /* that is being blended into */
    uint32_t *pixels, *texels; /* the first are the layer's */
    int (*rows)[2];            /* each quad's first, and the one past its last */
    size_t pixel_capacity, texel_capacity, row_capacity;
    gesso_texture *layer;
    gesso_program *paste; /* the context owns it */
} gesso_crowd;

/* Whether these can be drawn so, and are enough to repay the layer. */
bool gesso_crowd_pays(gesso_context *context, const gesso_quads *quads, const gesso_view *view);

/* Once a frame at most, since there is one layer. */
bool gesso_crowd_draw(gesso_crowd *crowd, gesso_context *context, const gesso_quads *quads,
                      const gesso_view *view, gesso_frame *frame, gesso_error *error);

void gesso_crowd_release(gesso_crowd *crowd);

#endif
