/* Giving GL the planes that the CPU has filled. */
#ifndef GESSO_EFFECTS_UPLOAD_H
#define GESSO_EFFECTS_UPLOAD_H

#include "gpu/internal.h"
#include "splat/planes.h"

/* Some rows on their way. Start from zeros, keep it for its memory, and free() the words. */
typedef struct gesso_band {
    uint32_t *words;
    size_t capacity;
} gesso_band;

/* Puts `count` planes, from `first` on, into the channels of a target of as many 32-bit words: 1, 2
 * or 4. Its texels outside the planes' rectangle stay. One plane needs no band. */
bool gesso_upload_planes(const gesso_planes *planes, size_t first, size_t count,
                         gesso_target *target, gesso_band *band, gesso_error *error);

#endif
