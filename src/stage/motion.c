#include "stage/motion.h"

#include "base/error.h"
#include "base/memory.h"
#include "spatial/neighbors.h"

#include <cglm/mat4.h>
#include <stdlib.h>
#include <string.h>

typedef struct gesso_motion {
    gesso_periodic *periodic;
    gesso_periodic *whole; /* for the fit, where the other does not make molecules whole */
    size_t first_frame;    /* that has atoms */

    /* For --align. */
    char *select;
    uint32_t *fit_atoms;
    float (*reference)[3]; /* those atoms in the first frame, whole, at their own indices */
    size_t fit_count, atom_count;
    uint32_t pivot; /* the one nearest to their middle */

    /* For a frame with no atoms. */
    const gesso_molecule *stand_ins;
    gesso_molecule hidden;
    uint8_t *hidden_flags;
    size_t hidden_capacity;
} gesso_motion;

static void forget_reference(gesso_motion *motion) {
    free(motion->select);
    free(motion->fit_atoms);
    free(motion->reference);
    motion->select = NULL;
    motion->fit_atoms = NULL;
    motion->reference = NULL;
    motion->fit_count = 0;
}

void gesso_motion_destroy(gesso_motion *motion) {
    if (motion) {
        forget_reference(motion);
        gesso_periodic_destroy(motion->periodic);
        gesso_periodic_destroy(motion->whole);
        free(motion->hidden_flags);
        free(motion);
    }
}

/* A molecule has atoms, so an empty frame is the last one's, flagged as what no layer draws. */
static bool hide_atoms(gesso_subject *loaded, gesso_error *error) {
    gesso_motion *motion = loaded->motion;
    size_t count = loaded->molecule->atom_count;
    if (!gesso_reserve(&motion->hidden_flags, &motion->hidden_capacity, count, 1, error)) {
        return false;
    }
    motion->hidden = *loaded->molecule;
    motion->hidden.flags = memset(motion->hidden_flags, GESSO_ATOM_LATER_ALTLOC, count);
    motion->stand_ins = loaded->molecule;
    loaded->molecule = &motion->hidden;
    return true;
}

void gesso_subject_show_stand_ins(gesso_subject *loaded) {
    if (loaded->motion && loaded->molecule == &loaded->motion->hidden) {
        loaded->molecule = loaded->motion->stand_ins;
    }
}

/* Takes `molecule` as just read, and puts what is to be shown in its place. */
static bool arrange(gesso_subject *loaded, gesso_error *error) {
    loaded->stored = loaded->molecule;
    loaded->moment = loaded->stored->moment;
    const gesso_molecule *shown =
        gesso_periodic_apply(loaded->motion->periodic, loaded->stored, error);
    loaded->molecule = shown ? shown : loaded->stored;
    return (shown && (!loaded->is_empty || hide_atoms(loaded, error))) ||
           gesso_subject_blame(loaded, error);
}

bool gesso_motion_start(gesso_subject *loaded, gesso_periodic_mode mode, gesso_error *error) {
    gesso_motion *motion = loaded->motion = gesso_allocate(1, sizeof *motion, error);
    if (!motion || !(motion->periodic = gesso_periodic_create(mode, error)) ||
        ((mode == GESSO_PERIODIC_WRAP || mode == GESSO_PERIODIC_STORED) &&
         !(motion->whole = gesso_periodic_create(GESSO_PERIODIC_WHOLE, error)))) {
        return false;
    }
    if (loaded->trajectory) {
        loaded->frame = motion->first_frame = gesso_trajectory_frame(loaded->trajectory);
    }
    return arrange(loaded, error);
}

static bool fetch_frame(gesso_subject *loaded, size_t frame, bool clamps, gesso_error *error) {
    const gesso_stage_data *data = loaded->data;
    gesso_error cause;
    gesso_fail(&cause, "frame %zu cannot be read", frame);
    const gesso_molecule *molecule =
        frame < data->frame_count || clamps
            ? data->read_frame(data->user, GESSO_MIN(frame, data->frame_count - 1), &cause)
            : NULL;
    loaded->molecule = molecule ? molecule : data->molecule;
    if (frame >= data->frame_count && !clamps) {
        return gesso_fail_at(error, loaded->name, 0, "there is no frame %zu", frame);
    }
    return molecule || gesso_pass_on_at(error, loaded->name, 0, &cause);
}

static bool read_frame(gesso_subject *loaded, size_t frame, bool clamps, gesso_error *error) {
    size_t count;
    gesso_trajectory_status result = gesso_trajectory_read(loaded->trajectory, frame, error);
    if (result == GESSO_TRAJECTORY_PAST_END && clamps &&
        gesso_trajectory_count_frames(loaded->trajectory, &count, error)) {
        result = gesso_trajectory_read(loaded->trajectory, count - 1, error);
    }
    loaded->molecule = gesso_trajectory_molecule(loaded->trajectory);
    bool ok = result >= GESSO_TRAJECTORY_EMPTY;
    loaded->is_empty = ok ? result == GESSO_TRAJECTORY_EMPTY : loaded->is_empty;
    return ok;
}

static bool smooth(gesso_subject *loaded, gesso_error *error) {
    const gesso_motion *motion = loaded->motion;
    size_t fit_count = motion->atom_count == loaded->molecule->atom_count ? motion->fit_count : 0;
    const gesso_molecule *smoothed = gesso_smoother_apply(loaded->smoother, loaded->molecule,
                                                          motion->fit_atoms, fit_count, error);
    loaded->molecule = smoothed ? smoothed : loaded->molecule;
    return smoothed || gesso_subject_blame(loaded, error);
}

static bool go_to(gesso_subject *loaded, size_t frame, bool clamps, bool smooths,
                  gesso_error *error) {
    if (smooths && !gesso_smoother_gather(loaded->smoother, frame, error)) {
        return false;
    }
    bool ok = (loaded->data ? fetch_frame : read_frame)(loaded, frame, clamps, error) &&
              (!smooths || loaded->is_empty || smooth(loaded, error));
    ok = arrange(loaded, ok ? error : NULL) && ok;
    loaded->frame = ok ? frame : GESSO_UNKNOWN_FRAME;
    return ok;
}

bool gesso_subject_go_to(gesso_subject *loaded, size_t frame, bool clamps, gesso_error *error) {
    return go_to(loaded, frame, clamps, loaded->smoother != NULL, error);
}

/* The present frame with whole molecules, or NULL. */
static const gesso_molecule *make_whole(const gesso_subject *loaded, gesso_error *error) {
    gesso_periodic *whole = loaded->motion->whole;
    return whole ? gesso_periodic_apply(whole, loaded->stored, error) : loaded->molecule;
}

/* From the whole molecules to those that are shown, for the piece that holds the pivot. */
static void find_offset(const gesso_subject *loaded, const gesso_molecule *whole, float offset[3]) {
    uint32_t pivot = loaded->motion->pivot;
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = loaded->molecule->positions[pivot][axis] - whole->positions[pivot][axis];
    }
}

static void choose_pivot(gesso_motion *motion, const gesso_molecule *whole) {
    gesso_axes axes = gesso_fit_axes(
        &(gesso_point_set){whole->positions, motion->fit_atoms, .count = motion->fit_count}, 1);
    motion->pivot = motion->fit_atoms[0];
    for (size_t i = 1; i < motion->fit_count; i++) {
        uint32_t atom = motion->fit_atoms[i];
        if (gesso_squared_distance(whole->positions[atom], axes.center) <
            gesso_squared_distance(whole->positions[motion->pivot], axes.center)) {
            motion->pivot = atom;
        }
    }
}

/* A crystal's repeats come and go, so they are left out. */
static bool keep_atoms(gesso_subject *loaded, const gesso_molecule *whole,
                       const gesso_atom_group *group, gesso_error *error) {
    gesso_motion *motion = loaded->motion;
    if (!(motion->fit_atoms = gesso_allocate(group->atom_count, sizeof(uint32_t), error)) ||
        !(motion->reference = gesso_allocate(motion->atom_count, sizeof(float[3]), error))) {
        return false;
    }
    for (size_t i = 0; i < group->atom_count && group->atoms[i] < motion->atom_count; i++) {
        motion->fit_atoms[motion->fit_count++] = group->atoms[i];
    }
    if (motion->fit_count == 0) {
        return true;
    }
    choose_pivot(motion, whole);
    float offset[3];
    find_offset(loaded, whole, offset);
    for (size_t i = 0; i < 3 * motion->fit_count; i++) {
        uint32_t atom = motion->fit_atoms[i / 3];
        motion->reference[atom][i % 3] = whole->positions[atom][i % 3] + offset[i % 3];
    }
    return true;
}

bool gesso_subject_needs_reference(const gesso_subject *loaded, const char *select) {
    const char *kept = loaded->motion ? loaded->motion->select : NULL;
    return loaded->motion && gesso_subject_can_move(loaded) &&
           (select && kept ? strcmp(select, kept) != 0 : select != kept);
}

/* The atoms are chosen in the first frame, so that they are the same in every frame. */
bool gesso_subject_take_reference(gesso_subject *loaded, const char *select, gesso_error *error) {
    gesso_motion *motion = loaded->motion;
    forget_reference(motion);
    bool ok = !select || go_to(loaded, motion->first_frame, false, false, error);
    loaded->frame = loaded->smoother ? GESSO_UNKNOWN_FRAME : loaded->frame;
    if (!select || !ok) {
        return ok;
    }
    motion->atom_count = loaded->stored->atom_count;
    const gesso_molecule *whole = make_whole(loaded, error);
    gesso_selection *selection = whole ? gesso_selection_create(select, error) : NULL;
    gesso_selected_desc desc = {whole, selection, .file_index = loaded->file_index};
    gesso_selected *selected = selection ? gesso_selected_create(&desc, error) : NULL;
    ok = selected &&
         (selected->atom_count == 0 || keep_atoms(loaded, whole, selected->groups, error)) &&
         (motion->select = gesso_copy_text(select, error));
    gesso_selected_destroy(selected);
    gesso_selection_destroy(selection);
    return ok || gesso_subject_blame(loaded, error);
}

bool gesso_subject_align(const gesso_subject *shown, float transform[16], gesso_error *error) {
    const gesso_motion *motion = shown->motion;
    if (!motion || !motion->select || shown->is_empty) {
        return true;
    }
    if (shown->stored->atom_count != motion->atom_count) {
        return gesso_fail(error, "--align needs the same atoms in every frame");
    }
    const gesso_molecule *whole = make_whole(shown, error);
    if (!whole || motion->fit_count == 0) {
        return whole && gesso_fail(error, "no atom matches '%s'", motion->select);
    }
    gesso_fit_superpose(whole->positions, motion->reference, motion->fit_atoms, motion->fit_count,
                        transform);
    float offset[3];
    find_offset(shown, whole, offset);
    for (int i = 0; i < 9; i++) {
        transform[12 + i % 3] -= transform[i / 3 * 4 + i % 3] * offset[i / 3];
    }
    return true;
}

bool gesso_look_along(const gesso_subjects *inputs, char edge, gesso_framing *framing,
                      gesso_error *error) {
    for (const gesso_subject *shown = inputs->items; shown < inputs->items + inputs->count;
         shown++) {
        if (shown->molecule && shown->molecule->has_cell) {
            const float(*edges)[3] = shown->molecule->cell.vectors;
            mat4 placed;
            memcpy(placed, shown->transform, sizeof placed);
            glm_mat4_mulv3(placed, (float *)edges[edge - 'a'], 0, framing->to_eye);
            glm_mat4_mulv3(placed, (float *)edges[edge == 'c' ? 1 : 2], 0, framing->up);
            return true;
        }
    }
    return gesso_fail_at(error, inputs->items->name, 0,
                         "--along needs a unit cell, and no input gives one");
}
