/* The molecules on a stage: their figures, their annotations and their frames. */
#include "stage.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LABELS = 2000
};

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
    const gesso_molecule *molecule = loaded->molecule;
    gesso_figure *figure = loaded->figure =
        gesso_scene_add_molecule(set->scene, molecule, &desc, error);
    if (figure && loaded->reference && !update_figure(set, loaded, error)) {
        gesso_figure_destroy(figure);
        loaded->figure = NULL;
    }
    return loaded->figure != NULL;
}

static bool add_labels(stage *set, const input *shown, const char *select, bool by_residue,
                       size_t *total, gesso_error *error) {
    if (!select || !shown->figure) {
        return true;
    }
    gesso_atom_site *sites = calloc(MOST_LABELS, sizeof *sites);
    size_t count = 0;
    bool ok = (sites || gesso_fail(error, "out of memory")) &&
              gesso_figure_find_sites(shown->figure, shown->molecule, select, by_residue, sites,
                                      MOST_LABELS, &count, error);
    for (size_t i = 0; sites && ok && i < count; i++) {
        const char *after_residue = strrchr(sites[i].name, '/');
        const char *atom = after_residue ? after_residue + 1 : sites[i].name;
        ok = gesso_cut_removes(&set->cut, sites[i].position) ||
             gesso_annotations_add_label(set->annotations, by_residue ? sites[i].residue : atom,
                                         sites[i].position, error);
    }
    free(sites);
    *total += count;
    return ok || input_blame(shown, error);
}

/* Of several inputs, one is enough to match. */
static bool require_match(const stage *set, const char *select, size_t count, gesso_error *error) {
    return !select || count > 0 ||
           gesso_fail(error, "%s: no atom matches '%s'%s", set->inputs.items[0].name, select,
                      set->inputs.count > 1 ? ", here or in the other inputs" : "");
}

static bool label_atoms(stage *set, bool must_match, gesso_error *error) {
    const char *selects[] = {set->given->label_residues, set->given->label_atoms};
    bool ok = true;
    gesso_annotations_clear_labels(set->annotations);
    for (size_t kind = 0; ok && kind < 2; kind++) {
        size_t total = 0;
        for (size_t i = 0; ok && i < set->inputs.count; i++) {
            ok = add_labels(set, &set->inputs.items[i], selects[kind], kind == 0, &total, error);
        }
        ok = ok && (!must_match || require_match(set, selects[kind], total, error));
    }
    return ok;
}

bool stage_relabel(stage *set, gesso_error *error) {
    return !set->annotations || label_atoms(set, false, error);
}

/* Checks what each figure of several was allowed to lack, and what a mesh cannot have. */
static bool check_matches(const stage *set, gesso_error *error) {
    const options *given = set->given;
    bool ok = true;
    for (size_t layer = 0; ok && layer <= given->layers.count; layer++) {
        size_t count = 0;
        for (size_t i = 0; i < set->inputs.count; i++) {
            const gesso_figure *figure = set->inputs.items[i].figure;
            count += figure ? gesso_figure_count_atoms(figure, layer) : 0;
        }
        const gesso_layer *asked = layer == 0 ? &given->layer : &given->layers.items[layer - 1];
        ok = require_match(set, asked->select, count, error);
    }
    bool has_cell = !given->shows_cell;
    for (size_t i = 0; i < set->inputs.count; i++) {
        has_cell |= set->inputs.items[i].molecule && set->inputs.items[i].molecule->has_cell;
    }
    return ok && (has_cell ||
                  gesso_fail(error, "%s: no input gives a unit cell", set->inputs.items[0].name));
}

bool stage_annotate(stage *set, gesso_error *error) {
    const options *given = set->given;
    if ((set->inputs.count > 1 || !set->inputs.items[0].figure) && !check_matches(set, error)) {
        return false;
    }
    gesso_annotations_destroy(set->annotations);
    set->annotations = NULL;
    if (!given->has_legend && given->scale_bar == 0 && !given->label_atoms &&
        !given->label_residues) {
        return true;
    }
    gesso_annotations_desc desc = {set->picture.background, .scale_bar = given->scale_bar != 0,
                                   .scale_length = given->scale_bar,
                                   .unit = set->inputs.items[0].figure ? "Å" : ""};
    bool ok = (set->annotations = gesso_annotations_create(set->context, &desc, error)) != NULL;
    for (size_t i = 0; given->has_legend && i < set->inputs.count; i++) {
        const gesso_figure *figure = set->inputs.items[i].figure;
        for (size_t layer = 0; ok && figure && gesso_figure_legend(figure, layer); layer++) {
            ok = gesso_annotations_add_legend(set->annotations, gesso_figure_legend(figure, layer),
                                              error);
        }
    }
    return ok && label_atoms(set, true, error);
}

bool stage_restyle(stage *set, gesso_error *error) {
    for (size_t i = 0; i < set->inputs.count; i++) {
        input *shown = &set->inputs.items[i];
        gesso_figure *earlier = shown->figure;
        if (earlier && !stage_add_figure(set, shown, error)) {
            shown->figure = earlier;
            return input_blame(shown, error);
        }
        gesso_figure_destroy(earlier);
    }
    return stage_annotate(set, error);
}

bool stage_count_frames(stage *set, size_t *count, gesso_error *error) {
    *count = 1;
    for (size_t i = 0; i < set->inputs.count; i++) {
        input *shown = &set->inputs.items[i];
        size_t frames = 1;
        if (shown->trajectory) {
            if (!gesso_trajectory_count(shown->trajectory, &frames, error)) {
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
        gesso_frame_result result = gesso_trajectory_read(shown->trajectory, frame, error);
        if (result == GESSO_FRAME_PAST_END &&
            gesso_trajectory_count(shown->trajectory, &count, error)) {
            result = gesso_trajectory_read(shown->trajectory, count - 1, error);
        }
        shown->molecule = gesso_trajectory_molecule(shown->trajectory);
        if (result < GESSO_FRAME_MOVED || !update_figure(set, shown, error)) {
            return false;
        }
    }
    return stage_relabel(set, error);
}
