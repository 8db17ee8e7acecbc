/* A layer that differs from an earlier cartoon or surface only in its colour is not drawn. It
 * lends that colour to the earlier one, which stays one closed mesh and is made once. */
#include "figure/figure.h"
#include "molecule/color_maps.h"

#include <stdlib.h>

/* Whether an atom has one colour, in all copies and all over its part of a surface. */
static bool colors_by_atom(const gesso_figure_layer *layer) {
    return layer->coloring.scheme != GESSO_COLOR_COPY &&
           !(gesso_is_surface(layer->style) && gesso_is_potential(&layer->coloring));
}

static bool may_recolor(const gesso_figure_layer *later, const gesso_figure_layer *earlier) {
    bool has_same_shape =
        gesso_is_surface(later->style)
            ? gesso_has_same_surface(earlier, later) && !later->surface.whole
            : later->style == GESSO_STYLE_CARTOON && later->form == earlier->form &&
                  later->width == earlier->width && later->scale == earlier->scale &&
                  later->orders == earlier->orders && !later->fades && !earlier->fades;
    return has_same_shape && later->cut == earlier->cut &&
           later->translucency.opacity == earlier->translucency.opacity &&
           later->translucency.rim == earlier->translucency.rim && colors_by_atom(later) &&
           colors_by_atom(earlier) && later->coloring.scheme != GESSO_COLOR_RADIAL;
}

/* A surface has not the atoms that later layers take from it. */
static gesso_selected *select_own(const gesso_drawing *drawing, size_t index) {
    const gesso_figure_layer *layer = &drawing->figure->layers[index];
    return gesso_is_surface(layer->style) && !gesso_is_drawn_whole(drawing->figure, index)
               ? gesso_select_remainder(drawing, index)
               : gesso_select_atoms(drawing, layer->selection, layer->hidden_flags);
}

/* For each stored atom, in how many copies a layer has it. */
static uint32_t *count_copies(const gesso_drawing *drawing, size_t index) {
    gesso_selected *selected = select_own(drawing, index);
    uint32_t *counts =
        selected ? gesso_allocate(drawing->molecule->atom_count, sizeof *counts, drawing->error)
                 : NULL;
    for (size_t i = 0; counts && i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        for (size_t k = 0; k < group->atom_count; k++) {
            counts[group->atoms[k]] += (uint32_t)group->copy_count;
        }
    }
    gesso_selected_destroy(selected);
    return counts;
}

/* Whether it has its atoms in every copy of their parts, as often as the earlier layer has. */
static bool lies_on(const gesso_assembly *assembly, const gesso_selected *selected,
                    const uint32_t *counts) {
    bool lies = true;
    for (size_t i = 0; i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        lies &= group->copy_count == assembly->parts[group->part].transform_count;
        for (size_t k = 0; k < group->atom_count; k++) {
            lies &= counts[group->atoms[k]] == group->copy_count;
        }
    }
    return lies;
}

static bool take_atoms(gesso_drawing *drawing, size_t base, size_t index,
                       const gesso_selected *selected) {
    gesso_figure_layer *layer = &drawing->figure->layers[index];
    uint8_t **painters = &drawing->painters[base];
    if (!*painters &&
        !(*painters = gesso_allocate(drawing->molecule->atom_count, 1, drawing->error))) {
        return false;
    }
    layer->only_recolors = true;
    bool lacks_range = layer->coloring.scheme >= GESSO_COLOR_BFACTOR && !layer->coloring.has_range;
    float range[2] = {NAN, NAN};
    for (size_t i = 0; i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        for (size_t k = 0; k < group->atom_count; k++) {
            (*painters)[group->atoms[k]] = (uint8_t)(index - base);
        }
        if (lacks_range) {
            gesso_widen_range(gesso_atoms_of(drawing, group), &layer->coloring, range);
        }
    }
    if (lacks_range) {
        gesso_choose_range(&layer->coloring, range);
    }
    return true;
}

/* It ends at the first layer of that style that does more, as that one may cover the base. */
static bool find_recolorings_of(gesso_drawing *drawing, size_t base,
                                gesso_selected *const *selected) {
    const gesso_figure *figure = drawing->figure;
    const gesso_figure_layer *earlier = &figure->layers[base];
    uint32_t *counts = NULL;
    bool ok = true;
    for (size_t i = base + 1; ok && i < figure->layer_count; i++) {
        const gesso_figure_layer *later = &figure->layers[i];
        if (later->style != earlier->style) {
            continue;
        }
        if (may_recolor(later, earlier)) {
            bool is_at_hand = selected[i] && !gesso_is_surface(later->style);
            gesso_selected *own = is_at_hand ? selected[i] : select_own(drawing, i);
            ok = own && (counts || (counts = count_copies(drawing, base))) &&
                 (!lies_on(figure->assembly, own, counts) || take_atoms(drawing, base, i, own));
            gesso_selected_destroy(is_at_hand ? NULL : own);
        }
        if (!later->only_recolors) {
            break;
        }
    }
    free(counts);
    return ok;
}

bool gesso_find_recolorings(gesso_drawing *drawing, gesso_selected *const *selected) {
    gesso_figure *figure = drawing->figure;
    for (size_t i = 0; i < figure->layer_count; i++) {
        figure->layers[i].only_recolors = false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < figure->layer_count; i++) {
        ok = figure->layers[i].only_recolors || find_recolorings_of(drawing, i, selected);
    }
    return ok;
}

bool gesso_color_piece(const gesso_layer_job *work) {
    gesso_drawing *drawing = work->drawing;
    gesso_figure *figure = drawing->figure;
    gesso_atom_list all = work->piece.list;
    const uint8_t *painters = drawing->painters[work->layer_index];
    if (!painters) {
        return gesso_color_atoms(all, work->coloring, &drawing->tables, drawing->colors,
                                 work->legend, drawing->error);
    }
    uint32_t *atoms = gesso_allocate(all.count + 1, sizeof *atoms, drawing->error);
    bool ok = atoms != NULL;
    for (size_t i = work->layer_index; ok && i < figure->layer_count; i++) {
        gesso_atom_list own = {all.molecule, atoms, 0};
        for (size_t k = 0; k < all.count; k++) {
            atoms[own.count] = all.atoms[k];
            own.count += painters[all.atoms[k]] == i - work->layer_index;
        }
        gesso_figure_layer *layer = &figure->layers[i];
        gesso_coloring coloring = i == work->layer_index ? *work->coloring
                                  : work->piece.layer    ? layer->coloring
                                                         : gesso_coloring_of_extras(figure, i);
        ok = own.count == 0 ||
             gesso_color_atoms(own, &coloring, &drawing->tables, drawing->colors,
                               work->legend ? &layer->legend : NULL, drawing->error);
    }
    free(atoms);
    return ok;
}
