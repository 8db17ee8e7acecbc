/* The molecules on a stage: their figures and their frames. */
#include "stage/stage.h"

#include <stdio.h>
#include <stdlib.h>

static bool align(const gesso_build *set, const gesso_subject *shown, float transform[16],
                  gesso_error *error) {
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
                        &(gesso_selected_desc){&reference, selection,
                                               .file_index = (size_t)(shown - set->inputs->items)},
                        error)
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

static bool update_figure(const gesso_build *set, const gesso_subject *shown, gesso_error *error) {
    float transform[16];
    return ((!set->given->align || align(set, shown, transform, error)) &&
            gesso_figure_update(shown->figure, shown->molecule,
                                set->given->align ? transform : NULL, error)) ||
           gesso_subject_blame(shown, error);
}

bool gesso_build_add_figure(gesso_build *set, gesso_subject *loaded, gesso_error *error) {
    const gesso_choices *given = set->given;
    gesso_figure_desc desc = {given->layer,
                              given->layers.items,
                              given->layers.count,
                              given->assembly,
                              given->shows_cell,
                              .warnings = gesso_stage_new_warnings(set->stage),
                              .may_be_empty = set->inputs->count > 1,
                              .file_index = (size_t)(loaded - set->inputs->items),
                              .has_water_contacts = given->has_water_contacts,
                              .measurements = given->measurements.items,
                              .measurement_count = given->measurements.count};
    char *sides[2];
    if (!gesso_split_contacts(given->contacts, sides, error)) {
        return false;
    }
    desc.contacts = sides[0];
    desc.contact_partners = sides[1];
    /* The options' own texts, which no locale changes. */
    const char *opacity = gesso_options_get(given->options, "opacity");
    const char *rim = gesso_options_get(given->options, "rim");
    char settings[256];
    snprintf(settings, sizeof settings, "opacity=%.100s; rim=%.100s; orders=%s",
             opacity ? opacity : "1", opacity && rim ? rim : "0",
             given->bond_orders ? given->bond_orders : "auto");
    desc.base.settings = settings;
    const gesso_molecule *molecule = loaded->molecule;
    gesso_figure *figure = loaded->figure =
        gesso_scene_add_molecule(set->parts.scene, molecule, &desc, error);
    free(sides[0]);
    if (figure && given->align && loaded->reference && !update_figure(set, loaded, error)) {
        gesso_figure_destroy(figure);
        loaded->figure = NULL;
    }
    return loaded->figure != NULL;
}

void gesso_stage_give_notes(gesso_stage *stage) {
    for (size_t i = 0; !stage->has_noted && i < stage->inputs.count; i++) {
        const gesso_subject *shown = &stage->inputs.items[i];
        size_t count = shown->figure ? gesso_figure_count_hidden_solvent(shown->figure) : 0;
        if (count > 0) {
            gesso_warn(&stage->desc.notes, "%s: %zu %s hidden; --select all shows %s", shown->name,
                       count, count == 1 ? "atom of solvent is" : "atoms of solvent are",
                       count == 1 ? "it" : "them");
        }
        count = shown->figure ? gesso_figure_count_hidden_sites(shown->figure) : 0;
        if (count > 0) {
            gesso_warn(&stage->desc.notes, "%s: %zu virtual %s hidden; --select all shows %s",
                       shown->name, count, count == 1 ? "site is" : "sites are",
                       count == 1 ? "it" : "them");
        }
    }
    stage->has_noted = true;
}

bool gesso_build_require_match(const gesso_build *set, const char *select, size_t count,
                               gesso_error *error) {
    return !select || count > 0 ||
           gesso_fail_at(error, set->inputs->items[0].name, 0, "no atom matches '%s'%s", select,
                         set->inputs->count > 1 ? ", here or in the other inputs" : "");
}

bool gesso_build_check_matches(const gesso_build *set, gesso_error *error) {
    if (set->inputs->count == 1 && set->inputs->items[0].figure) {
        return true;
    }
    const gesso_choices *given = set->given;
    bool ok = true;
    for (size_t layer = 0; ok && layer <= given->layers.count; layer++) {
        size_t count = 0;
        for (size_t i = 0; i < set->inputs->count; i++) {
            const gesso_figure *figure = set->inputs->items[i].figure;
            count += figure ? gesso_figure_count_atoms(figure, layer) : 0;
        }
        const gesso_layer *asked = layer == 0 ? &given->layer : &given->layers.items[layer - 1];
        ok = gesso_build_require_match(set, asked->select, count, error);
    }
    bool has_cell = !given->shows_cell;
    for (size_t i = 0; i < set->inputs->count; i++) {
        has_cell |= set->inputs->items[i].molecule && set->inputs->items[i].molecule->has_cell;
    }
    return ok && (has_cell || gesso_fail_at(error, set->inputs->items[0].name, 0,
                                            "no input gives a unit cell"));
}

bool gesso_build_seek(gesso_build *set, size_t frame, gesso_error *error) {
    for (size_t i = 0; i < set->inputs->count; i++) {
        gesso_subject *shown = &set->inputs->items[i];
        if (gesso_subject_can_move(shown) &&
            !(gesso_subject_go_to(shown, frame, true, error) && update_figure(set, shown, error))) {
            return false;
        }
    }
    return gesso_build_relabel(set, error);
}
