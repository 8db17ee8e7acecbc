/* Pixels in memory, with a plane for each of their 32-bit words. */
#ifndef GESSO_RENDER_CPU_PLANES_H
#define GESSO_RENDER_CPU_PLANES_H

#include <gesso/view.h>

/* This many can be read from any word: two of the widest vectors. */
enum {
    GESSO_READABLE_WORDS = 32
};

/* Start from zeros, and keep it from view to view for its memory. */
typedef struct gesso_planes {
    int width, height; /* of the picture that it is part of */
    gesso_rect rect;   /* what it holds, bottom row first */
    size_t count;
    uint32_t *words; /* one plane after another */
    size_t capacity;
} gesso_planes;

static inline void gesso_planes_shape(gesso_planes *planes, gesso_rect picture, gesso_rect rect,
                                      size_t count) {
    *planes =
        (gesso_planes){picture.width, picture.height, rect, count, planes->words, planes->capacity};
}

/* Makes room for its shape. If it had none, the words are unset. */
bool gesso_planes_allocate(gesso_planes *planes, gesso_error *error);

void gesso_planes_release(gesso_planes *planes);

static inline uint32_t *gesso_planes_at(const gesso_planes *planes, size_t plane, int x, int y) {
    size_t row = plane * (size_t)planes->rect.height + (size_t)(y - planes->rect.y);
    return planes->words + row * (size_t)planes->rect.width + (x - planes->rect.x);
}

#endif
