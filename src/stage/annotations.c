/* The labels, legends and scale bar that the options ask for. */
#include "stage/stage.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LABELS = 2000
};

static bool has_one_chain(const gesso_build *set, const gesso_molecule *molecule) {
    bool has = set->inputs->count == 1;
    for (size_t i = 1; has && i < molecule->chain_count; i++) {
        has = strcmp(molecule->chains[i].name.text, molecule->chains[0].name.text) == 0;
    }
    return has;
}

static const char *last_part(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

static bool add_labels(gesso_build *set, const gesso_subject *shown, const char *select,
                       bool by_residue, size_t *total, gesso_error *error) {
    if (!select || !shown->figure) {
        return true;
    }
    gesso_atom_site *sites = gesso_allocate(MOST_LABELS, sizeof *sites, error);
    size_t count = 0;
    bool ok = sites && gesso_figure_find_sites(shown->figure, shown->molecule, select, by_residue,
                                               sites, MOST_LABELS, &count, error);
    bool names_chains = by_residue && !has_one_chain(set, shown->molecule);
    for (size_t i = 0; ok && i < count; i++) {
        const char *name = by_residue ? sites[i].residue : sites[i].name;
        ok = gesso_cut_removes(&set->parts.cut, sites[i].position) ||
             gesso_annotations_add_label(set->annotations, names_chains ? name : last_part(name),
                                         sites[i].position, error);
    }
    free(sites);
    *total += count;
    return ok || gesso_subject_blame(shown, error);
}

static bool label_atoms(gesso_build *set, bool must_match, gesso_error *error) {
    const char *selects[] = {set->given->label_residues, set->given->label_atoms};
    bool ok = true;
    gesso_annotations_clear_labels(set->annotations);
    for (size_t kind = 0; ok && kind < 2; kind++) {
        size_t total = 0;
        for (size_t i = 0; ok && i < set->inputs->count; i++) {
            ok = add_labels(set, &set->inputs->items[i], selects[kind], kind == 0, &total, error);
        }
        ok = ok && (!must_match || gesso_build_require_match(set, selects[kind], total, error));
    }
    for (size_t i = 0; ok && i < set->inputs->count; i++) {
        const gesso_figure *figure = set->inputs->items[i].figure;
        ok = !figure || gesso_build_label_lengths(set, figure, error);
    }
    return ok;
}

bool gesso_build_relabel(gesso_build *set, gesso_error *error) {
    return !set->annotations || label_atoms(set, false, error);
}

static bool has_annotations(const gesso_choices *given) {
    return given->has_legend || given->scale_bar != 0 || given->label_atoms ||
           given->label_residues || given->has_contact_lengths || given->measurements.count > 0;
}

bool gesso_build_annotate(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    gesso_annotations_destroy(set->annotations);
    set->annotations = NULL;
    if (!has_annotations(given)) {
        return true;
    }
    gesso_annotations_desc desc = {
        set->parts.picture.background, .scale_bar = given->scale_bar != 0,
        .scale_length = given->scale_bar,
        .unit = set->inputs->items[0].figure || set->map_count > 0 ? "Å" : ""};
    bool ok =
        (set->annotations = gesso_annotations_create(set->parts.context, &desc, error)) != NULL;
    for (size_t i = 0; given->has_legend && i < set->inputs->count; i++) {
        const gesso_figure *figure = set->inputs->items[i].figure;
        for (size_t layer = 0; ok && figure && gesso_figure_legend(figure, layer); layer++) {
            ok = gesso_annotations_add_legend(set->annotations, gesso_figure_legend(figure, layer),
                                              error);
        }
    }
    for (size_t i = 0; ok && given->has_legend && i < set->map_count; i++) {
        ok = gesso_annotations_add_legend(set->annotations, &set->maps[i].drawn.legend, error);
    }
    return ok && label_atoms(set, true, error);
}
