/* --smooth. A second reader runs ahead of the frame that is shown, so that neither ever goes back,
 * which compressed data would make slow. */
#include "stage/motion.h"

#include "base/error.h"
#include "base/memory.h"
#include "molecule/smoothing.h"

#include <stdlib.h>
#include <string.h>

typedef struct held_frame {
    gesso_snapshot snapshot;
    size_t frame, atom_count, capacity; /* an empty frame has no atoms */
    bool is_read;
} held_frame;

typedef struct gesso_smoother {
    gesso_subject scout;
    size_t reach;               /* in frames, to each side */
    size_t first, middle, last; /* of those gathered */
    held_frame held[GESSO_MOST_SMOOTHED_FRAMES];
    gesso_molecule view;
    float (*positions)[3];
    size_t capacity;
} gesso_smoother;

gesso_smoother *gesso_smoother_create(gesso_subject scout, int frames, gesso_error *error) {
    gesso_smoother *smoother = gesso_allocate(1, sizeof *smoother, error);
    if (!smoother) {
        gesso_subject_unload(&scout);
        return NULL;
    }
    smoother->scout = scout;
    smoother->reach = (size_t)frames / 2;
    return smoother;
}

void gesso_smoother_destroy(gesso_smoother *smoother) {
    if (smoother) {
        gesso_subject_unload(&smoother->scout);
        for (size_t i = 0; i < GESSO_COUNT(smoother->held); i++) {
            free(smoother->held[i].snapshot.positions);
        }
        free(smoother->positions);
        free(smoother);
    }
}

static held_frame *place_of(gesso_smoother *smoother, size_t frame) {
    return &smoother->held[frame % (2 * smoother->reach + 1)];
}

static bool hold(gesso_smoother *smoother, size_t frame, gesso_error *error) {
    held_frame *held = place_of(smoother, frame);
    const gesso_subject *scout = &smoother->scout;
    if (held->is_read && held->frame == frame) {
        return true;
    }
    held->is_read = false;
    gesso_snapshot *copy = &held->snapshot;
    if (!gesso_subject_go_to(&smoother->scout, frame, false, error) ||
        !gesso_reserve(&copy->positions, &held->capacity, scout->stored->atom_count,
                       sizeof *copy->positions, error)) {
        return false;
    }
    held->atom_count = scout->is_empty ? 0 : scout->stored->atom_count;
    memcpy(copy->positions, scout->molecule->positions, held->atom_count * sizeof *copy->positions);
    copy->has_cell = scout->molecule->has_cell;
    copy->cell = scout->molecule->cell;
    held->frame = frame;
    return held->is_read = true;
}

bool gesso_smoother_gather(gesso_smoother *smoother, size_t frame, gesso_error *error) {
    size_t count;
    if (!gesso_subject_count_frames(&smoother->scout, &count, error)) {
        return false;
    }
    smoother->middle = GESSO_MIN(frame, count - 1);
    smoother->first = smoother->middle - GESSO_MIN(smoother->middle, smoother->reach);
    smoother->last = GESSO_MIN(smoother->middle + smoother->reach, count - 1);
    bool ok = true;
    for (size_t i = smoother->first; ok && i <= smoother->last; i++) {
        ok = hold(smoother, i, error);
    }
    return ok;
}

const gesso_molecule *gesso_smoother_apply(gesso_smoother *smoother, const gesso_molecule *stored,
                                           const uint32_t *fit_atoms, size_t fit_count,
                                           gesso_error *error) {
    const gesso_snapshot *frames[GESSO_MOST_SMOOTHED_FRAMES];
    gesso_smoothing desc = {stored, &place_of(smoother, smoother->middle)->snapshot, frames,
                            .fit_atoms = fit_atoms, .fit_count = fit_count};
    for (size_t i = smoother->first; i <= smoother->last; i++) {
        const held_frame *held = place_of(smoother, i);
        if (held->atom_count == stored->atom_count) {
            frames[desc.frame_count++] = &held->snapshot;
        } else if (held->atom_count > 0 || i == smoother->middle) {
            gesso_fail(error,
                       "--smooth needs the same atoms in every frame, but frame %zu has %zu "
                       "and frame %zu has %zu",
                       i, held->atom_count, smoother->middle, stored->atom_count);
            return NULL;
        }
    }
    if (!gesso_reserve(&smoother->positions, &smoother->capacity, stored->atom_count,
                       sizeof *smoother->positions, error) ||
        !gesso_smooth(&desc, smoother->positions, error)) {
        return NULL;
    }
    smoother->view = *stored;
    smoother->view.positions = (const float(*)[3])smoother->positions;
    return &smoother->view;
}
