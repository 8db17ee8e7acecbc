/* A picture-sized buffer that either back end can write and read. */
#ifndef GESSO_RENDER_SCREEN_BUFFER_H
#define GESSO_RENDER_SCREEN_BUFFER_H

#include "render/cpu/planes.h"

#include <gesso/texture.h>

/* Start from zeros, and keep it from view to view for its memory. */
typedef struct gesso_screen_buffer {
    gesso_planes planes;         /* its shape, and its texels if they are in memory */
    gesso_target *target;        /* its texels if they are in GL */
    bool is_in_memory, is_in_gl; /* with neither, it is blank */
    uint32_t ground;             /* each word of a blank buffer */
    bool is_color;               /* RGBA8, and not integers */
    bool is_read_anywhere;       /* outside its rectangle too, where it must give zeros */
    /* If set, a number for each of the CPU's tiles of its rectangle. A tile is empty unless its
     * number is above `level`, and a pass whose first input this is skips it. */
    const uint8_t *tile_levels;
    size_t level;
} gesso_screen_buffer;

/* Makes it blank, with `words` for each texel of `rect`, in a picture of the size of `tile`. */
static inline void gesso_screen_buffer_reset(gesso_screen_buffer *buffer, gesso_rect tile,
                                             gesso_rect rect, size_t words) {
    gesso_planes_shape(&buffer->planes, tile, rect, words);
    buffer->is_in_memory = buffer->is_in_gl = false;
    buffer->tile_levels = NULL;
}

static inline void gesso_screen_buffer_release(gesso_screen_buffer *buffer) {
    gesso_planes_release(&buffer->planes);
    gesso_target_destroy(buffer->target);
}

/* The nearest surface at each pixel, or one translucent layer. shaders/common/gbuffer.glsl has the
 * layout. */
typedef struct gesso_gbuffer {
    gesso_screen_buffer surfaces, materials;
    gesso_rect shown; /* in the pixels of the view's tile; outside it there is nothing */
} gesso_gbuffer;

static inline void gesso_gbuffer_release(gesso_gbuffer *gbuffer) {
    gesso_screen_buffer_release(&gbuffer->surfaces);
    gesso_screen_buffer_release(&gbuffer->materials);
}

enum {
    GESSO_DEPTH_WORD,
    GESSO_NORMAL_WORD,
    GESSO_COLOR_WORD,
    GESSO_ID_WORD,
    GESSO_SURFACE_WORDS,
    GESSO_MATERIAL_WORDS = 3
};

#endif
