/* Which atoms each layer of a figure draws, once later layers have taken theirs. */
#include "base/error.h"
#include "base/memory.h"
#include "figure/figure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In ångströms: too little to see, and more than rounding in a depth. */
static const float SWELLING = 0.003F;

gesso_selected *gesso_select_atoms(const gesso_drawing *drawing, const gesso_selection *selection,
                                   uint8_t hidden_flags) {
    gesso_selected_desc desc = {drawing->molecule, selection, drawing->figure->assembly,
                                hidden_flags};
    gesso_selected *selected = gesso_selected_create(&desc, drawing->error);
    if (selected && !gesso_split_strays(drawing, selected)) {
        gesso_selected_destroy(selected);
        return NULL;
    }
    return selected;
}

/* Whether a later layer takes its atoms away from an earlier one, which would hide it or show
 * through it. Balls and sticks of one style simply cover each other, and so keep their bonds
 * between layers. */
static bool takes_over(gesso_style later, gesso_style earlier) {
    if (later == GESSO_STYLE_CARTOON || earlier == GESSO_STYLE_CARTOON) {
        return later == earlier || earlier == GESSO_STYLE_SPACEFILL;
    }
    return later != earlier && later != GESSO_STYLE_SPACEFILL;
}

/* What a layer selects, within `kind`, less what later layers take over from it. */
static gesso_selected *select_remainder(const gesso_drawing *drawing, size_t index,
                                        const char *kind, bool yields_to_all) {
    const gesso_figure *figure = drawing->figure;
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (size_t i = index; stream && i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        if (i == index || yields_to_all || takes_over(layer->style, figure->layers[index].style)) {
            fprintf(stream, "%s and %s(%s)", i == index ? kind : "", i == index ? "" : "not ",
                    gesso_layer_text(layer));
        }
    }
    bool is_written = (stream && fclose(stream) == 0) || gesso_fail_memory(drawing->error);
    gesso_selection *selection = is_written ? gesso_selection_create(text, drawing->error) : NULL;
    gesso_selected *selected =
        selection ? gesso_select_atoms(drawing, selection, figure->layers[index].hidden_flags)
                  : NULL;
    gesso_selection_destroy(selection);
    free(text);
    return selected;
}

static bool draw_remainder(gesso_layer_job *work, size_t index, const char *kind,
                           bool yields_to_all) {
    work->selected = select_remainder(work->drawing, index, kind, yields_to_all);
    bool ok = work->selected && gesso_draw_selected(work);
    gesso_selected_destroy(work->selected);
    return ok;
}

static bool draw_cartoon(gesso_layer_job *work, size_t index) {
    bool ok = draw_remainder(work, index, "polymer", false);
    gesso_color_scheme scheme = work->coloring->scheme;
    bool shares_colors = scheme >= GESSO_COLOR_BFACTOR || scheme == GESSO_COLOR_CARBON ||
                         (scheme == GESSO_COLOR_UNIFORM && index > 0);
    gesso_coloring coloring =
        shares_colors ? *work->coloring : (gesso_coloring){.scheme = GESSO_COLOR_ELEMENT};
    gesso_layer_job ligands = {work->drawing, &coloring, .piece.style = GESSO_STYLE_STICKS};
    return ok && draw_remainder(&ligands, index, "(not polymer)", true);
}

/* Whether all that a layer selects is drawn in one style. */
static bool is_drawn_whole(const gesso_figure *figure, size_t index) {
    gesso_style style = figure->layers[index].style;
    bool is_whole = style != GESSO_STYLE_CARTOON;
    for (size_t i = index + 1; i < figure->layer_count; i++) {
        is_whole &= !takes_over(figure->layers[i].style, style);
    }
    return is_whole;
}

static bool draw_layer(gesso_drawing *drawing, size_t index) {
    gesso_figure_layer *layer = &drawing->figure->layers[index];
    gesso_selected *selected = NULL;
    bool ok = gesso_coloring_check(&layer->coloring, drawing->molecule, drawing->error);
    if (ok && (drawing->is_first || is_drawn_whole(drawing->figure, index))) {
        ok = (selected = gesso_select_atoms(drawing, layer->selection, layer->hidden_flags)) &&
             (!drawing->is_first || gesso_settle_layer(drawing, index, &selected));
    }
    gesso_layer_job work = {drawing, &layer->coloring, drawing->is_first ? &layer->legend : NULL,
                            selected, .piece.style = layer->style};
    for (size_t i = 0; i < index; i++) {
        work.piece.swelling += drawing->figure->layers[i].style == layer->style ? SWELLING : 0;
    }
    if (ok && selected && is_drawn_whole(drawing->figure, index)) {
        ok = gesso_draw_selected(&work);
    } else if (ok) {
        ok = layer->style == GESSO_STYLE_CARTOON ? draw_cartoon(&work, index)
                                                 : draw_remainder(&work, index, "all", false);
    }
    gesso_selected_destroy(selected);
    return ok;
}

bool gesso_draw_layers(gesso_figure *figure, const gesso_molecule *molecule,
                       const gesso_figure_desc *first, gesso_error *error) {
    size_t count = molecule->atom_count;
    gesso_drawing drawing = {figure, molecule, error, .is_first = first != NULL};
    gesso_find_bulk(&drawing);
    bool ok = (drawing.radii = gesso_allocate(count, sizeof *drawing.radii, error)) &&
              (drawing.colors = gesso_allocate(count, sizeof *drawing.colors, error)) &&
              (drawing.groups = gesso_allocate(count, sizeof *drawing.groups, error));
    for (size_t i = 0; ok && i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        memset(drawing.groups + residue->first_atom, (int)(residue->chain & 0xff),
               residue->atom_count);
    }
    for (size_t i = 0; ok && i < figure->layer_count; i++) {
        size_t first_object = drawing.used_objects;
        ok = draw_layer(&drawing, i);
        for (size_t k = first_object; k < drawing.used_objects; k++) {
            figure->objects[k]->translucency = figure->layers[i].translucency;
        }
    }
    ok = ok && (!figure->shows_cell || gesso_draw_cell(&drawing));
    if (ok && first) {
        gesso_warn_of_strays(&drawing, &first->warnings);
    }
    gesso_drop_objects(figure, drawing.used_objects);
    gesso_tables_release(&drawing.tables);
    free(drawing.radii);
    free(drawing.colors);
    free(drawing.groups);
    return ok;
}
