/* Finding each label a place of its own near its point. Lengths are in pixels. */
#ifndef GESSO_TEXT_SPREAD_H
#define GESSO_TEXT_SPREAD_H

#include "base/memory.h"

#include <gesso/view.h>
#include <math.h>

/* In ems, between two labels, so that they do not read as one. */
#define GESSO_GAP_BESIDE 0.5F
#define GESSO_GAP_ABOVE 0.1F
/* An owner is the number of the label that names a thing. */
#define GESSO_NO_OWNER SIZE_MAX

/* What a label keeps off, the least important first. */
typedef enum gesso_occupant {
    GESSO_OCCUPANT_CLUTTER = 1,
    GESSO_OCCUPANT_LEADER = 2,
    GESSO_OCCUPANT_SUBJECT = 4,
    GESSO_OCCUPANT_TEXT = 8 /* never covered */
} gesso_occupant;

typedef struct gesso_spread_cell {
    uint8_t occupants;
    uint8_t owner; /* 0 where no disc lies; else a code for the owner, or for several or none */
} gesso_spread_cell;

typedef struct gesso_spread {
    int width, height; /* of the picture */
    float em, cell;
    int columns, rows;
    gesso_spread_cell *cells;
    size_t capacity;
} gesso_spread;

/* Start from zeros, and free `cells` at the end. */
bool gesso_spread_reset(gesso_spread *spread, int width, int height, float em, gesso_error *error);
void gesso_spread_mark_disc(gesso_spread *spread, const double center[2], double radius,
                            gesso_occupant occupant, size_t owner);
void gesso_spread_mark_text(gesso_spread *spread, gesso_rect box);

typedef struct gesso_spot {
    gesso_rect box;
    float cost; /* in ems of distance from the point; infinite at first */
} gesso_spot;

/* Seeks a better place for a box of this size round the point, and says whether it found one. An
 * owner's label also shuns others' things, which it could be taken to name. */
bool gesso_spread_improve(gesso_spread *spread, const double point[2], gesso_rect size,
                          size_t owner, gesso_spot *best);
/* Marks the box, which may be empty, and its leader. */
void gesso_spread_take(gesso_spread *spread, const double point[2], gesso_rect box);
float gesso_spread_share_on_subject(const gesso_spread *spread, gesso_rect box);

/* The line from a point to its label's box. Returns false if they are too near to need one. */
bool gesso_find_leader(const double point[2], gesso_rect box, float em, float ends[2][2]);

#endif
