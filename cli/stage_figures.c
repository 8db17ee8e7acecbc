/* The molecules on a stage: their figures and their frames. */
#include "stage.h"

static bool align(const stage *set, const input *shown, float transform[16], gesso_error *error) {
    const gesso_molecule *molecule = shown->molecule;
    if (molecule->atom_count != shown->reference_count) {
        return gesso_fail(error, "--align needs the same atoms in every frame");
    }
    /* The atoms are chosen where they were in the reference, so they are the same in every frame.
     */
    gesso_molecule reference = *molecule;
    reference.positions = (const float(*)[3])shown->reference;
    gesso_selection *selection = gesso_selection_create(set->given->align, error);
    gesso_selected *selected =
        selection ? gesso_selected_create(
                        &(gesso_selected_desc){&reference, .selection = selection}, error)
                  : NULL;
    bool ok = selected && (selected->atom_count > 0 ||
                           gesso_fail(error, "no atom matches '%s'", set->given->align));
    if (selected && ok) {
        gesso_fit_superpose(molecule->positions, reference.positions, selected->groups->atoms,
                            selected->atom_count, transform);
    }
    gesso_selected_destroy(selected);
    gesso_selection_destroy(selection);
    return ok;
}

static bool update_figure(const stage *set, const input *shown, gesso_error *error) {
    float transform[16];
    return ((!set->given->align || align(set, shown, transform, error)) &&
            gesso_figure_update(shown->figure, shown->molecule,
                                set->given->align ? transform : NULL, error)) ||
           input_blame(shown, error);
}

bool stage_add_figure(stage *set, input *loaded, gesso_error *error) {
    const options *given = set->given;
    gesso_figure_desc desc = {given->layer,
                              given->layers.items,
                              given->layers.count,
                              given->assembly,
                              given->shows_cell,
                              .warnings = PRINTED_WARNINGS,
                              .may_be_empty = set->inputs.count > 1};
    char settings[64];
    if (given->is_translucent) {
        snprintf(settings, sizeof settings, "opacity=%.9g; rim=%.9g", given->translucency.opacity,
                 given->translucency.rim);
        desc.base.settings = settings;
    }
    const gesso_molecule *molecule = loaded->molecule;
    gesso_figure *figure = loaded->figure =
        gesso_scene_add_molecule(set->scene, molecule, &desc, error);
    if (figure && loaded->reference && !update_figure(set, loaded, error)) {
        gesso_figure_destroy(figure);
        loaded->figure = NULL;
    }
    return loaded->figure != NULL;
}

void stage_print_notes(const stage *set) {
    for (size_t i = 0; i < set->inputs.count; i++) {
        const input *shown = &set->inputs.items[i];
        size_t count = shown->figure ? gesso_figure_count_hidden_solvent(shown->figure) : 0;
        if (count > 0) {
            print_note("%s: %zu %s hidden; --select all shows %s", shown->name, count,
                       count == 1 ? "atom of solvent is" : "atoms of solvent are",
                       count == 1 ? "it" : "them");
        }
    }
}

bool stage_require_match(const stage *set, const char *select, size_t count, gesso_error *error) {
    return !select || count > 0 ||
           gesso_fail(error, "%s: no atom matches '%s'%s", set->inputs.items[0].name, select,
                      set->inputs.count > 1 ? ", here or in the other inputs" : "");
}

bool stage_check_matches(const stage *set, gesso_error *error) {
    if (set->inputs.count == 1 && set->inputs.items[0].figure) {
        return true;
    }
    const options *given = set->given;
    bool ok = true;
    for (size_t layer = 0; ok && layer <= given->layers.count; layer++) {
        size_t count = 0;
        for (size_t i = 0; i < set->inputs.count; i++) {
            const gesso_figure *figure = set->inputs.items[i].figure;
            count += figure ? gesso_figure_count_atoms(figure, layer) : 0;
        }
        const gesso_layer *asked = layer == 0 ? &given->layer : &given->layers.items[layer - 1];
        ok = stage_require_match(set, asked->select, count, error);
    }
    bool has_cell = !given->shows_cell;
    for (size_t i = 0; i < set->inputs.count; i++) {
        has_cell |= set->inputs.items[i].molecule && set->inputs.items[i].molecule->has_cell;
    }
    return ok && (has_cell ||
                  gesso_fail(error, "%s: no input gives a unit cell", set->inputs.items[0].name));
}

bool stage_count_frames(stage *set, size_t *count, gesso_error *error) {
    *count = 1;
    for (size_t i = 0; i < set->inputs.count; i++) {
        input *shown = &set->inputs.items[i];
        size_t frames = 1;
        if (shown->trajectory) {
            if (!gesso_trajectory_count_frames(shown->trajectory, &frames, error)) {
                return false;
            }
            shown->molecule = gesso_trajectory_molecule(shown->trajectory);
        }
        *count = frames > *count ? frames : *count;
    }
    return true;
}

bool stage_seek(stage *set, size_t frame, gesso_error *error) {
    for (size_t i = 0; i < set->inputs.count; i++) {
        input *shown = &set->inputs.items[i];
        if (!shown->trajectory) {
            continue;
        }
        size_t count;
        gesso_trajectory_status result = gesso_trajectory_read(shown->trajectory, frame, error);
        if (result == GESSO_TRAJECTORY_PAST_END &&
            gesso_trajectory_count_frames(shown->trajectory, &count, error)) {
            result = gesso_trajectory_read(shown->trajectory, count - 1, error);
        }
        shown->molecule = gesso_trajectory_molecule(shown->trajectory);
        if (result < GESSO_TRAJECTORY_MOVED || !update_figure(set, shown, error)) {
            return false;
        }
    }
    return stage_relabel(set, error);
}
