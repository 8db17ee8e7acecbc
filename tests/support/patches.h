/* Finding where things are in a picture. */
#ifndef TESTS_SUPPORT_PATCHES_H
#define TESTS_SUPPORT_PATCHES_H

#include "support/render.h"

/* Pixels from the top left corner; `right` and `bottom` are one past the last. */
typedef struct patch {
    size_t count;
    int left, top, right, bottom;
    double x, y; /* of the centroid */
} patch;

/* All opaque pixels within `tolerance` of 0xRRGGBB. */
patch find_color(picture image, uint32_t color, int tolerance);

#endif
