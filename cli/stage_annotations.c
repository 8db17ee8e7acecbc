/* The labels, legends and scale bar that the options ask for. */
#include "stage.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LABELS = 2000
};

static bool has_one_chain(const stage *set, const gesso_molecule *molecule) {
    bool has = set->inputs.count == 1;
    for (size_t i = 1; has && i < molecule->chain_count; i++) {
        has = strcmp(molecule->chains[i].name.text, molecule->chains[0].name.text) == 0;
    }
    return has;
}

static const char *last_part(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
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
    bool names_chains = by_residue && !has_one_chain(set, shown->molecule);
    for (size_t i = 0; sites && ok && i < count; i++) {
        const char *name = by_residue ? sites[i].residue : sites[i].name;
        ok = gesso_cut_removes(&set->cut, sites[i].position) ||
             gesso_annotations_add_label(set->annotations, names_chains ? name : last_part(name),
                                         sites[i].position, error);
    }
    free(sites);
    *total += count;
    return ok || input_blame(shown, error);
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
        ok = ok && (!must_match || stage_require_match(set, selects[kind], total, error));
    }
    return ok;
}

bool stage_relabel(stage *set, gesso_error *error) {
    return !set->annotations || label_atoms(set, false, error);
}

bool stage_has_annotations(const options *given) {
    return given->has_legend || given->scale_bar != 0 || given->label_atoms ||
           given->label_residues;
}

bool stage_annotate(stage *set, gesso_error *error) {
    const options *given = set->given;
    gesso_annotations_destroy(set->annotations);
    set->annotations = NULL;
    if (!stage_has_annotations(given)) {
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
