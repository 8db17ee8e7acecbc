/* Making a figure's ranges of colours cover further frames than its first. */
#include "figure/figure.h"
#include "molecule/color_maps.h"

static bool follows_frames(const gesso_figure_layer *layer) {
    gesso_color_scheme scheme = layer->coloring.scheme;
    return layer->coloring.is_fitted &&
           (scheme == GESSO_COLOR_COLUMN || scheme == GESSO_COLOR_BFACTOR);
}

bool gesso_figure_has_open_range(const gesso_figure *figure) {
    bool has_any = gesso_arrows_are_fitted(figure->arrows);
    for (size_t i = 0; i < figure->layer_count; i++) {
        has_any |= follows_frames(&figure->layers[i]);
    }
    return has_any;
}

static bool cover_layer(const gesso_figure *figure, gesso_figure_layer *layer,
                        const gesso_molecule *molecule, gesso_error *error) {
    gesso_coloring *coloring = &layer->coloring;
    gesso_selected_desc desc = {molecule, layer->selection, .without_flags = layer->hidden_flags,
                                .file_index = figure->file_index};
    gesso_selected *selected = gesso_coloring_check(coloring, molecule, error)
                                   ? gesso_selected_create(&desc, error)
                                   : NULL;
    if (selected && selected->atom_count > 0) {
        gesso_atom_list list = {molecule, selected->groups->atoms, selected->atom_count};
        gesso_widen_range(list, coloring, coloring->found);
        gesso_choose_range(coloring, coloring->found);
        list.count = 0;
        gesso_color_by_value(list, coloring, NULL, &layer->legend);
    }
    gesso_selected_destroy(selected);
    return selected != NULL;
}

bool gesso_figure_cover(gesso_figure *figure, const gesso_molecule *molecule, gesso_error *error) {
    bool ok = gesso_arrows_cover(figure, molecule, error);
    for (size_t i = 0; ok && i < figure->layer_count; i++) {
        ok = !follows_frames(&figure->layers[i]) ||
             cover_layer(figure, &figure->layers[i], molecule, error);
    }
    return ok;
}
