#include "splat/planes.h"

#include "base/memory.h"

#include <stdlib.h>

bool gesso_planes_resize(gesso_planes *planes, gesso_rect picture, gesso_rect rect, size_t count,
                         gesso_error *error) {
    /* There is room for all of the picture, so that a turning model allocates nothing. Pages that
     * are not touched cost no memory. */
    size_t needed = (size_t)picture.width * (size_t)picture.height * count + GESSO_READABLE_WORDS;
    if (needed > planes->capacity) {
        gesso_planes_release(planes);
        if (!(planes->words = gesso_allocate_aligned(needed, sizeof *planes->words, error))) {
            return false;
        }
        planes->capacity = needed;
    }
    *planes =
        (gesso_planes){picture.width, picture.height, rect, count, planes->words, planes->capacity};
    return true;
}

void gesso_planes_release(gesso_planes *planes) {
    free(planes->words);
    *planes = (gesso_planes){0};
}
