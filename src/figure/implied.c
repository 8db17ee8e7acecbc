/* The layers that contacts bring with them. They lie over the first layer and under the caller's
 * further ones, and are written as selections, so that they follow a trajectory. */
#include "base/error.h"
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/selection_tree.h"

#include <stdlib.h>

#define PHOSPHATE "name P OP1 OP2 OP3 O1P O2P O3P"

bool gesso_imply_layer(gesso_figure_layer *layer, char *select, gesso_layer looks,
                       gesso_error *error) {
    gesso_layer_release(layer);
    *layer = (gesso_figure_layer){0};
    bool ok = select && gesso_layer_parse(&looks, NULL, layer, error) &&
              (layer->selection = gesso_selection_compose(select, error));
    layer->text = select;
    layer->is_implied = true;
    layer->hidden_flags = GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_VIRTUAL;
    return ok;
}

bool gesso_reselect_layer(gesso_figure_layer *layer, char *select, gesso_error *error) {
    gesso_selection *selection = select ? gesso_selection_compose(select, error) : NULL;
    if (!selection) {
        free(select);
        return false;
    }
    gesso_selection_destroy(layer->selection);
    free(layer->text);
    layer->selection = selection;
    layer->text = select;
    return true;
}

/* A nucleotide has its phosphate only where that takes part. */
char *gesso_compose_residues(const char *side_chains, const char *ends, const char *among,
                             gesso_error *error) {
    if (!side_chains || !ends || !among) {
        return NULL;
    }
    char *phosphates = gesso_format_text(
        error, PHOSPHATE " and (byres (" PHOSPHATE " or name O5') and nucleic and (%s))", ends);
    char *text =
        phosphates
            ? gesso_format_text(error,
                                "((protein and (sidechain or name CA or name N and resn PRO HYP) "
                                "and (byres (%s)))"
                                " or (protein and backbone and (byres backbone and (%s)))"
                                " or (water and (byres (%s)))"
                                " or (nucleic and not " PHOSPHATE " and (byres (%s) or (%s)))"
                                " or (%s) or (bound_to (%s)))"
                                " and (%s) and not (hydrogen and (bound_to element C))",
                                side_chains, ends, ends, side_chains, ends, phosphates, phosphates,
                                among)
            : NULL;
    free(phosphates);
    return text;
}

char *gesso_compose_drawn(const gesso_figure *figure, gesso_error *error) {
    if (figure->site.has_any_partner) {
        return gesso_copy_text("not resn DUM", error);
    }
    char *text = gesso_copy_text(figure->has_water_contacts ? "water" : "none", error);
    for (size_t i = 0; text && i < figure->layer_count; i++) {
        if (!figure->layers[i].is_implied) {
            char *longer =
                gesso_format_text(error, "%s or (%s)", text, gesso_layer_text(&figure->layers[i]));
            free(text);
            text = longer;
        }
    }
    return text;
}

/* With partners, a few more than the ends. */
static char *compose_ends(const gesso_figure *figure, char *const sides[2], bool has_partners,
                          gesso_error *error) {
    const char *word = figure->has_water_contacts ? "water_contacts_of" : "contacts_of";
    int reach = figure->has_water_contacts ? 7 : 4;
    if ((figure->contact_sides[0]->named_flags | figure->contact_sides[1]->named_flags) &
        GESSO_ATOM_SOLVENT) {
        return gesso_format_text(error,
                                 "element N O and (((%s) and within 3.5 of (%s)) or "
                                 "((%s) and within 3.5 of (%s)))",
                                 sides[0], sides[1], sides[1], sides[0]);
    }
    return has_partners
               ? gesso_format_text(error,
                                   "(%s (%s) and within %d of (%s)) and "
                                   "(%s (%s) and within %d of (%s))",
                                   word, sides[0], reach, sides[1], word, sides[1], reach, sides[0])
               : gesso_format_text(error, "%s %s", word, sides[0]);
}

/* Nothing is dashed to an atom that is not drawn, so a cartoon gets those atoms as sticks. */
static bool imply_partners(gesso_figure *figure, const char *ends, const char *drawn,
                           gesso_error *error) {
    const gesso_figure_layer *base = figure->layers;
    bool has_atoms = base->style < GESSO_STYLE_CARTOON;
    char *side_chains = has_atoms ? gesso_copy_text("none", error)
                                  : gesso_format_text(error, "sidechain and (%s)", ends);
    gesso_figure_layer *layer = &figure->layers[GESSO_LAYER_PARTNERS];
    bool ok = gesso_imply_layer(
        layer, gesso_compose_residues(side_chains, ends, has_atoms ? "water" : drawn, error),
        (gesso_layer){.style = "sticks", .color = "element", .settings = "scale=0.7"}, error);
    if (base->coloring.scheme == GESSO_COLOR_UNIFORM ||
        base->coloring.scheme == GESSO_COLOR_CARBON) {
        layer->coloring = (gesso_coloring){GESSO_COLOR_CARBON, .color = base->coloring.color};
    }
    free(side_chains);
    return ok;
}

bool gesso_imply_contacts(gesso_figure *figure, const char *select, const char *partners,
                          gesso_error *error) {
    char *drawn = gesso_compose_drawn(figure, error);
    const char *asked[2] = {select, partners ? partners : "all"};
    char *sides[2] = {0};
    bool ok = drawn != NULL;
    for (int i = 0; ok && i < 2; i++) {
        gesso_selection *alone = gesso_selection_compose(asked[i], error);
        ok = alone && (sides[i] = gesso_format_text(error, "(%s) and (%s)", asked[i], drawn)) &&
             (figure->contact_sides[i] = gesso_selection_compose(sides[i], error));
        if (ok) {
            figure->contact_sides[i]->named_flags = alone->named_flags;
        }
        gesso_selection_destroy(alone);
    }
    char *ends = ok ? compose_ends(figure, sides, partners != NULL, error) : NULL;
    ok = ends && imply_partners(figure, ends, drawn, error);
    free(ends);
    free(sides[0]);
    free(sides[1]);
    free(drawn);
    return ok;
}
