/* Finding each label a place of its own near its point. Lengths are in pixels. */
#ifndef GESSO_TEXT_SPREAD_H
#define GESSO_TEXT_SPREAD_H

#include <gesso/view.h>

typedef struct gesso_spread {
    int width, height; /* of the picture */
    float em, cell;
    int columns, rows;
    uint8_t *cells; /* what lies in each */
    size_t capacity;
} gesso_spread;

/* What a label keeps off, the least important first. */
typedef enum gesso_occupant {
    GESSO_OCCUPANT_CLUTTER = 1,
    GESSO_OCCUPANT_LEADER = 2,
    GESSO_OCCUPANT_SUBJECT = 4,
    GESSO_OCCUPANT_TEXT = 8 /* never covered */
} gesso_occupant;

/* Start from zeros, and free `cells` at the end. */
bool gesso_spread_reset(gesso_spread *spread, int width, int height, float em, gesso_error *error);
void gesso_spread_mark_disc(gesso_spread *spread, const double center[2], double radius,
                            gesso_occupant occupant);
void gesso_spread_mark_text(gesso_spread *spread, gesso_rect box);

/* Takes the best place for a box of this size, or gives an empty one if none is free. With `home`,
 * an offset of its middle from the point, it stays as near to that as it can. */
gesso_rect gesso_spread_place(gesso_spread *spread, const double point[2], gesso_rect size,
                              const float *home);

/* The line from a point to its label's box. Returns false if they are too near to need one. */
bool gesso_find_leader(const double point[2], gesso_rect box, float em, float ends[2][2]);

#endif
