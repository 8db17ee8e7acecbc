#include "molecule/colors.h"

#include "base/memory.h"
#include "molecule/palette.h"

#include <gesso/color.h>
#include <stdlib.h>
#include <strings.h>

/* Below this many atoms, single atoms are what the eye follows. */
enum {
    SMALL_ATOM_COUNT = 500
};

static const char *const SCHEME_NAMES[] = {
    [GESSO_COLOR_ELEMENT] = "element", [GESSO_COLOR_CHAIN] = "chain", [GESSO_COLOR_COPY] = "copy"};

bool gesso_coloring_parse(const char *text, gesso_coloring *coloring, gesso_error *error) {
    *coloring = (gesso_coloring){.scheme = GESSO_COLOR_AUTO};
    if (!text) {
        return true;
    }
    for (size_t i = 0; i < GESSO_COUNT(SCHEME_NAMES); i++) {
        if (SCHEME_NAMES[i] && strcasecmp(text, SCHEME_NAMES[i]) == 0) {
            coloring->scheme = (gesso_color_scheme)i;
            return true;
        }
    }
    float rgba[4];
    if (!gesso_color_parse(text, rgba, NULL) || rgba[3] < 1) {
        return gesso_fail(error, "'%s' is not element, chain, copy or an opaque colour", text);
    }
    *coloring = (gesso_coloring){GESSO_COLOR_UNIFORM, gesso_color_pack(rgba)};
    return true;
}

static bool is_polymer(const gesso_residue *residue) {
    return residue->kind == GESSO_RESIDUE_PROTEIN || residue->kind == GESSO_RESIDUE_NUCLEIC;
}

gesso_color_scheme gesso_suitable_scheme(const gesso_molecule *molecule, size_t copy_count) {
    const gesso_residue *first = NULL;
    bool several_chains = false;
    for (size_t i = 0; i < molecule->residue_count && !several_chains; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        if (is_polymer(residue)) {
            first = first ? first : residue;
            several_chains = residue->chain != first->chain;
        }
    }
    if (!first || molecule->atom_count * copy_count < SMALL_ATOM_COUNT) {
        return GESSO_COLOR_ELEMENT;
    }
    if (several_chains) {
        return GESSO_COLOR_POLYMER;
    }
    return copy_count > 1 ? GESSO_COLOR_COPY : GESSO_COLOR_ELEMENT;
}

bool gesso_color_atoms(const gesso_molecule *molecule, gesso_coloring coloring, bool has_copies,
                       uint32_t *colors, gesso_error *error) {
    bool by_chain = coloring.scheme == GESSO_COLOR_CHAIN || coloring.scheme == GESSO_COLOR_POLYMER;
    uint32_t *chain_colors = gesso_allocate(molecule->chain_count, sizeof *chain_colors, error);
    if (!chain_colors ||
        (by_chain && !gesso_color_chains(molecule, has_copies, chain_colors, error))) {
        free(chain_colors);
        return false;
    }
    for (size_t i = 0; i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        bool by_element = coloring.scheme == GESSO_COLOR_ELEMENT ||
                          (coloring.scheme == GESSO_COLOR_POLYMER && !is_polymer(residue));
        uint32_t color = by_chain ? chain_colors[residue->chain] : coloring.color;
        for (size_t atom = residue->first_atom; atom < residue->first_atom + residue->atom_count;
             atom++) {
            colors[atom] = by_element ? gesso_element_get(molecule->elements[atom])->color : color;
        }
    }
    free(chain_colors);
    return true;
}
