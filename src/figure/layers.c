/* One pass over the layers of a figure. */
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/measure.h"

#include <stdlib.h>

gesso_selected *gesso_select_atoms(const gesso_drawing *drawing, const gesso_selection *selection,
                                   uint8_t hidden_flags) {
    gesso_selected *selected = gesso_figure_select(drawing->figure, drawing->molecule, selection,
                                                   hidden_flags, drawing->error);
    if (selected && !gesso_split_strays(drawing, selected)) {
        gesso_selected_destroy(selected);
        return NULL;
    }
    return selected;
}

/* Takes the atoms, which are NULL after a failure. */
static bool draw_taken(gesso_layer_job *work, gesso_selected *selected) {
    work->selected = selected;
    bool ok = selected && gesso_draw_selected(work);
    gesso_selected_destroy(selected);
    return ok;
}

gesso_coloring gesso_coloring_of_extras(const gesso_figure *figure, size_t index) {
    const gesso_coloring *own = &figure->layers[index].coloring;
    if (own->scheme >= GESSO_COLOR_BFACTOR || own->scheme == GESSO_COLOR_CARBON ||
        (own->scheme == GESSO_COLOR_UNIFORM && index > 0)) {
        return *own;
    }
    return own->scheme == GESSO_COLOR_UNIFORM && figure->name[0]
               ? (gesso_coloring){GESSO_COLOR_CARBON, .color = own->color}
               : (gesso_coloring){.scheme = GESSO_COLOR_ELEMENT};
}

/* They are a little thinner than sticks, so that a layer of those covers them. */
static bool draw_extras(const gesso_layer_job *work, size_t index) {
    const gesso_molecule *molecule = work->drawing->molecule;
    size_t first = 0;
    while (first < molecule->residue_count && gesso_is_polymer(&molecule->residues[first])) {
        first++;
    }
    if (first == molecule->residue_count) {
        return true;
    }
    gesso_coloring coloring = gesso_coloring_of_extras(work->drawing->figure, index);
    gesso_layer_job extras = {work->drawing, &coloring,
                              .piece = {.style = GESSO_STYLE_STICKS,
                                        .swelling = -GESSO_SWELLING,
                                        .shrinkage = work->piece.shrinkage,
                                        .orders = work->piece.orders},
                              .layer_index = index};
    return draw_taken(&extras, gesso_select_extras(work->drawing, index));
}

/* All layers are settled before any is drawn, since each meets the others. The first time, that
 * leaves the layer's atoms in `selected`. */
static bool prepare_layer(gesso_drawing *drawing, size_t index, gesso_selected **selected) {
    gesso_figure_layer *layer = &drawing->figure->layers[index];
    return gesso_coloring_check(&layer->coloring, drawing->molecule, drawing->error) &&
           (!drawing->is_first ||
            ((*selected = gesso_select_atoms(drawing, layer->selection, layer->hidden_flags)) &&
             gesso_settle_layer(drawing, index, selected))) &&
           gesso_find_values(drawing, layer);
}

/* A layer of one colour is one entry, and any other gets its name as a title. */
static void name_legend(gesso_figure_layer *layer) {
    gesso_color_scheme scheme = layer->coloring.scheme;
    if (layer->atom_count > 0 && (scheme == GESSO_COLOR_UNIFORM || scheme == GESSO_COLOR_CARBON)) {
        layer->legend = (gesso_legend){0};
        gesso_legend_add(&layer->legend, layer->name, layer->coloring.color);
    } else {
        memcpy(layer->legend.title, layer->name, sizeof layer->legend.title);
    }
}

/* Takes `selected`, which may be NULL. */
static bool draw_layer(gesso_drawing *drawing, size_t index, gesso_selected *selected) {
    const gesso_figure *figure = drawing->figure;
    gesso_figure_layer *layer = &figure->layers[index];
    gesso_layer_job work = {drawing, &layer->coloring, drawing->is_first ? &layer->legend : NULL,
                            .piece = {.style = layer->style,
                                      .shrinkage = 1 - layer->scale,
                                      .orders = layer->orders,
                                      .layer = layer},
                            .layer_index = index};
    work.piece.has_virtual_sites = !(layer->hidden_flags & GESSO_ATOM_VIRTUAL) &&
                                   gesso_gather_flags(drawing->molecule) & GESSO_ATOM_VIRTUAL;
    float swelling = GESSO_SWELLING * gesso_size_unit(drawing->molecule);
    for (size_t i = 0; i < index; i++) {
        work.piece.swelling += figure->layers[i].style == layer->style ? swelling : 0;
    }
    if (!gesso_is_drawn_whole(figure, index)) {
        gesso_selected_destroy(selected);
        selected = gesso_select_remainder(drawing, index);
    } else if (!selected) {
        selected = gesso_select_atoms(drawing, layer->selection, layer->hidden_flags);
    }
    size_t first_object = drawing->used_objects;
    if (index == GESSO_LAYER_LIGAND && figure->site.text) {
        drawing->figure->site.objects[0] = first_object;
    }
    bool ok = draw_taken(&work, selected) &&
              (layer->style != GESSO_STYLE_CARTOON || draw_extras(&work, index));
    for (size_t i = first_object; i < drawing->used_objects; i++) {
        figure->objects[i]->translucency = layer->translucency;
        figure->objects[i]->is_never_cut = layer->cut == GESSO_SWITCH_OFF;
    }
    return ok;
}

/* A file's colour has no place in the legend once later layers have recoloured all of it. */
static bool forget_covered_name(const gesso_drawing *drawing) {
    gesso_figure *figure = drawing->figure;
    if (!figure->name[0] || figure->layer_count == 1) {
        return true;
    }
    gesso_selected *left = gesso_select_own_color(drawing);
    if (left && left->atom_count == 0 && strcmp(figure->layers->name, figure->name) == 0) {
        figure->layers->legend.count = 0;
    }
    gesso_selected_destroy(left);
    return left != NULL;
}

static bool draw_all(gesso_drawing *drawing) {
    size_t count = drawing->figure->layer_count;
    gesso_selected *selected[1 + GESSO_MOST_IMPLIED_LAYERS + GESSO_MOST_LAYERS] = {0};
    bool ok = !drawing->figure->site.text || gesso_update_site(drawing);
    for (size_t i = 0; ok && i < count; i++) {
        ok = prepare_layer(drawing, i, &selected[i]);
    }
    ok = ok && gesso_find_recolorings(drawing, selected);
    for (size_t i = 0; i < count; i++) {
        gesso_figure_layer *layer = &drawing->figure->layers[i];
        if (ok && !layer->only_recolors) {
            ok = draw_layer(drawing, i, selected[i]);
        } else {
            gesso_selected_destroy(selected[i]);
        }
        if (drawing->is_first && layer->name[0]) {
            name_legend(layer);
        }
        free(drawing->painters[i]);
    }
    ok = ok && (!drawing->is_first || forget_covered_name(drawing));
    drawing->figure->site.objects[1] = drawing->used_objects;
    return ok && gesso_draw_dashes(drawing) && gesso_draw_arrows(drawing) &&
           (!drawing->figure->shows_cell || gesso_draw_cell(drawing));
}

bool gesso_draw_layers(gesso_figure *figure, const gesso_molecule *molecule,
                       const gesso_figure_desc *first, gesso_error *error) {
    size_t count = molecule->atom_count;
    gesso_drawing drawing = {figure, molecule, error, .is_first = first != NULL};
    if (!(drawing.topology = gesso_topology_open(molecule, 0, error))) {
        return false;
    }
    drawing.tables.polymers = &drawing.topology->polymers;
    gesso_find_bulk(&drawing);
    bool ok = (drawing.radii = gesso_allocate(count, sizeof *drawing.radii, error)) &&
              (drawing.colors = gesso_allocate(count, sizeof *drawing.colors, error)) &&
              (drawing.groups = gesso_allocate(count, sizeof *drawing.groups, error));
    for (size_t i = 0; ok && i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        gesso_fill_residue(molecule, residue, drawing.groups, (uint8_t)residue->chain);
    }
    ok = ok && draw_all(&drawing);
    if (ok && first) {
        gesso_warn_of_strays(&drawing, &first->warnings);
        ok = gesso_warn_of_values(&drawing, first);
    }
    gesso_drop_objects(figure, drawing.used_objects);
    gesso_tables_release(&drawing.tables);
    gesso_overlap_release(&drawing.shown);
    gesso_overlap_release(&drawing.ribbons);
    gesso_topology_close(drawing.topology);
    free(figure->is_seen);
    figure->is_seen = NULL;
    free(drawing.anchors);
    free(drawing.charges);
    free(drawing.radii);
    free(drawing.colors);
    free(drawing.groups);
    return ok;
}
