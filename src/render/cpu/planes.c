#include "render/cpu/planes.h"

#include "base/memory.h"

#include <stdlib.h>

bool gesso_planes_allocate(gesso_planes *planes, gesso_error *error) {
    /* There is room for all of the picture, so that a turning model allocates nothing. Pages that
     * are not touched cost no memory. */
    size_t needed =
        (size_t)planes->width * (size_t)planes->height * planes->count + GESSO_READABLE_WORDS;
    if (needed > planes->capacity) {
        free(planes->words);
        planes->words = gesso_allocate_aligned(needed, sizeof *planes->words, error);
        planes->capacity = planes->words ? needed : 0;
    }
    return planes->words != NULL;
}

void gesso_planes_release(gesso_planes *planes) {
    free(planes->words);
    *planes = (gesso_planes){0};
}
