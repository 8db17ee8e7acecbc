/* The labels, legends and scale bar that the options ask for. */
#include "figure/figure.h"
#include "stage/stage.h"

#include <stdlib.h>
#include <string.h>

bool gesso_build_relabel(gesso_build *set, gesso_error *error) {
    return !set->annotations || gesso_build_label(set, false, error);
}

static bool has_annotations(const gesso_choices *given) {
    return given->has_legend || given->site || given->caption || given->texts.count > 0 ||
           given->scale_bar != 0 || given->label_atoms || given->label_residues ||
           given->has_contact_lengths || given->measurements.count > 0;
}

static bool explain_marks(gesso_build *set, const gesso_figure *figure, gesso_error *error) {
    gesso_legend carbons, dashes, arrows;
    gesso_explain_site(figure, &carbons);
    gesso_explain_dashes(figure, &dashes);
    gesso_explain_arrows(figure, &arrows);
    return gesso_annotations_add_legend(set->annotations, &carbons, error) &&
           gesso_annotations_add_legend(set->annotations, &dashes, error) &&
           gesso_annotations_add_legend(set->annotations, &arrows, error);
}

bool gesso_build_annotate(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    gesso_annotations_destroy(set->annotations);
    set->annotations = NULL;
    if (!has_annotations(given)) {
        return true;
    }
    gesso_annotations_desc desc = {
        set->parts.picture.background,
        .scale_bar = given->scale_bar != 0,
        .scale_length = given->scale_bar,
        .font = given->font,
        .text_size = given->label_size,
        .color = given->label_color,
        .unit = set->map_count > 0 ? "Å" : gesso_subject_unit(set->inputs->items)};
    bool ok =
        (set->annotations = gesso_annotations_create(set->parts.context, &desc, error)) != NULL;
    for (size_t i = 0; given->has_legend && i < set->inputs->count; i++) {
        const gesso_figure *figure = set->inputs->items[i].figure;
        for (size_t layer = 0; ok && figure && gesso_figure_legend(figure, layer); layer++) {
            ok = gesso_annotations_add_legend(set->annotations, gesso_figure_legend(figure, layer),
                                              error);
        }
    }
    for (size_t i = 0; ok && given->has_legend && i < set->inputs->count; i++) {
        ok = !set->inputs->items[i].figure ||
             explain_marks(set, set->inputs->items[i].figure, error);
    }
    for (size_t i = 0; ok && given->has_legend && i < set->map_count; i++) {
        ok = gesso_annotations_add_legend(set->annotations, &set->maps[i].drawn.legend, error);
    }
    return ok && gesso_build_label(set, true, error);
}
