/* What a figure leaves to the molecule: styles, colour schemes, axes, and whether solvent shows. */
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/measure.h"
#include "molecule/palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Solid matter gives about 4, and 4000 if its nanometres are taken for ångströms. */
    MOST_HEAPED_ATOMS = 10000
};

static void count_if_hidden(gesso_figure *figure, uint8_t flags) {
    uint8_t hidden = flags & figure->layers->hidden_flags;
    figure->hidden_solvent += (hidden & GESSO_ATOM_SOLVENT) != 0;
    figure->hidden_sites +=
        (hidden & (GESSO_ATOM_SOLVENT | GESSO_ATOM_VIRTUAL)) == GESSO_ATOM_VIRTUAL;
}

/* Counts the stored atoms of solvent, and the virtual sites, that the first layer matches and
 * leaves out. */
static bool count_hidden(const gesso_drawing *drawing) {
    const gesso_molecule *molecule = drawing->molecule;
    gesso_figure *figure = drawing->figure;
    if (!(gesso_gather_flags(molecule) & figure->layers->hidden_flags &
          (GESSO_ATOM_SOLVENT | GESSO_ATOM_VIRTUAL))) {
        return true;
    }
    if (!figure->layers->selection) {
        for (size_t i = 0; i < molecule->atom_count; i++) {
            count_if_hidden(figure, molecule->flags[i]);
        }
        return true;
    }
    gesso_selected *all = gesso_select_atoms(drawing, figure->layers->selection, 0);
    bool *is_counted = all ? gesso_allocate(molecule->atom_count, 1, drawing->error) : NULL;
    for (size_t i = 0; is_counted && i < all->group_count; i++) {
        for (size_t j = 0; j < all->groups[i].atom_count; j++) {
            uint32_t atom = all->groups[i].atoms[j];
            count_if_hidden(figure, is_counted[atom] ? 0 : molecule->flags[atom]);
            is_counted[atom] = true;
        }
    }
    gesso_selected_destroy(all);
    free(is_counted);
    return is_counted != NULL;
}

/* Whether it is a simulation's box of particles, or a protein between the planes of dummy atoms
 * that mark a membrane. */
static bool stands_on_z(const gesso_drawing *drawing) {
    const gesso_molecule *molecule = drawing->molecule;
    const gesso_figure *figure = drawing->figure;
    bool has_polymer = false;
    for (size_t i = 0; i < molecule->residue_count; i++) {
        has_polymer |= gesso_is_polymer(&molecule->residues[i]);
        if (has_polymer && strcmp(molecule->residues[i].name, "DUM") == 0) {
            return true;
        }
    }
    const float *extents = figure->axes.deviations;
    bool is_thin = extents[0] > 2 * extents[1] || extents[1] > 10 * extents[2];
    bool fills_box =
        molecule->has_cell && !has_polymer && figure->layers->atom_count >= GESSO_FEW_ATOMS;
    return !is_thin && (figure->shows_cell || fills_box);
}

bool gesso_fit_selected(const gesso_drawing *drawing, const gesso_selected *selected,
                        gesso_axes *axes) {
    gesso_point_set *sets = gesso_allocate(selected->group_count, sizeof *sets, drawing->error);
    size_t count = 0;
    for (size_t i = 0; sets && i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        sets[count] =
            (gesso_point_set){drawing->molecule->positions, group->atoms, group->atom_count,
                              (const float(*)[16])group->transforms, group->copy_count};
        count += gesso_is_measured(drawing, selected, group);
    }
    if (sets) {
        *axes = gesso_fit_axes(sets, count);
    }
    free(sets);
    return sets != NULL;
}

/* Radii are measured from the middle of the whole assembly, whatever part of it is shown. */
static bool find_center(gesso_drawing *drawing) {
    gesso_figure *figure = drawing->figure;
    gesso_axes whole = {0};
    gesso_selected *all = gesso_select_atoms(drawing, NULL, 0);
    bool ok = all && gesso_fit_selected(drawing, all, &whole);
    memcpy(figure->center, whole.center, sizeof figure->center);
    gesso_selected_destroy(all);
    return ok;
}

static const gesso_atom_group *largest_group(const gesso_selected *found) {
    const gesso_atom_group *largest = found->groups;
    for (size_t i = 1; i < found->group_count; i++) {
        largest = found->groups[i].atom_count > largest->atom_count ? &found->groups[i] : largest;
    }
    return largest;
}

static gesso_color_scheme choose_scheme(const gesso_drawing *drawing, const gesso_selected *found,
                                        const gesso_figure_layer *layer) {
    gesso_style style = layer->style;
    gesso_atom_list list = gesso_atoms_of(drawing, largest_group(found));
    if (gesso_is_surface(style)) {
        /* One chain gets one colour, which shows its shape better than a patchwork does. */
        gesso_color_scheme scheme = gesso_suitable_scheme(list, layer->coloring.shown_copies, true);
        return scheme == GESSO_COLOR_RAINBOW ? GESSO_COLOR_POLYMER : scheme;
    }
    bool shows_fold = style == GESSO_STYLE_CARTOON || gesso_is_trace(list);
    return shows_fold || style == GESSO_STYLE_SPACEFILL
               ? gesso_suitable_scheme(list, layer->coloring.shown_copies, shows_fold)
               : GESSO_COLOR_ELEMENT;
}

/* Sticks keep their elements' colours, but for carbon. */
static void color_by_file(const gesso_figure *figure, gesso_figure_layer *layer) {
    gesso_coloring *coloring = &layer->coloring;
    coloring->scheme =
        coloring->scheme == GESSO_COLOR_ELEMENT ? GESSO_COLOR_CARBON : GESSO_COLOR_UNIFORM;
    coloring->color = gesso_distinct_color(figure->file_index);
    if (!layer->name[0]) {
        memcpy(layer->name, figure->name, sizeof layer->name);
    }
}

/* Atoms in a heap hide none of each other for certain, so each costs all its pixels. */
static bool check_crowding(const gesso_drawing *drawing, const gesso_selected *found) {
    double radius = gesso_molecule_radius(drawing->molecule, found->groups->atoms[0]);
    double depth = (double)found->atom_count;
    for (int axis = 0; axis < 3; axis++) {
        /* An even spread is the root of 12 deviations wide. */
        depth *= 2 * radius / (2 * radius + sqrt(12) * drawing->figure->axes.deviations[axis]);
    }
    return !(depth > MOST_HEAPED_ATOMS) ||
           gesso_fail(drawing->error,
                      "the atoms lie on top of each other, more than the limit of %d deep",
                      MOST_HEAPED_ATOMS);
}

/* An assembly can move atoms out of reach, and a selection can pick the strays that lie there. */
static bool check_reach(const gesso_drawing *drawing, const gesso_selected *found) {
    const float *center = drawing->figure->axes.center;
    return found->atom_count == 1 ||
           gesso_farthest_coordinate(center) <= gesso_precise_reach(drawing->molecule) ||
           gesso_fail_imprecise(drawing->molecule, center, drawing->error);
}

/* What the first layer decides for the whole figure. */
static bool settle_figure(gesso_drawing *drawing, const gesso_selected *found) {
    gesso_figure *figure = drawing->figure;
    bool is_solid = gesso_settle_solid(figure, drawing->molecule);
    gesso_style usual =
        found->atom_count < GESSO_FEW_ATOMS ? GESSO_STYLE_BALL_AND_STICK : GESSO_STYLE_SPACEFILL;
    for (size_t i = 0; i < figure->layer_count; i++) {
        gesso_style *style = &figure->layers[i].style;
        figure->layers[i].form = *style ? figure->layers[i].form : figure->layers->form;
        *style = *style ? *style : i == 0 ? usual : figure->layers->style;
    }
    figure->axes.is_round = true;
    bool ok =
        found->atom_count == 0 || (gesso_fit_selected(drawing, found, &figure->axes) &&
                                   check_reach(drawing, found) && check_crowding(drawing, found));
    figure->stands_on_z = is_solid || stands_on_z(drawing);
    return ok && count_hidden(drawing);
}

bool gesso_settle_layer(gesso_drawing *drawing, size_t index, gesso_selected **selected) {
    gesso_figure *figure = drawing->figure;
    gesso_figure_layer *layer = &figure->layers[index];
    /* What is hidden by default is shown where there is nothing else. */
    static const uint8_t FALLBACKS[] = {GESSO_ATOM_SOLVENT, GESSO_ATOM_VIRTUAL};
    for (size_t i = 0; i < sizeof FALLBACKS && (*selected)->atom_count == 0 && !layer->is_implied;
         i++) {
        gesso_selected_destroy(*selected);
        layer->hidden_flags &= (uint8_t)~FALLBACKS[i];
        if (!(*selected = gesso_select_atoms(drawing, layer->selection, layer->hidden_flags))) {
            return false;
        }
    }
    layer->atom_count = (*selected)->atom_count;
    const char *text = gesso_layer_text(layer);
    if (layer->atom_count == 0 && !figure->may_be_empty && !layer->is_implied) {
        return gesso_fail(drawing->error, "no atom matches '%s'", text);
    }
    if (index == 0 && !settle_figure(drawing, *selected)) {
        return false;
    }
    gesso_coloring *coloring = &layer->coloring;
    coloring->has_copies = figure->assembly->copy_count > figure->assembly->part_count;
    if (layer->atom_count > 0) {
        coloring->shown_copies = layer->atom_count / largest_group(*selected)->atom_count;
    }
    if (coloring->scheme == GESSO_COLOR_AUTO) {
        coloring->scheme =
            layer->atom_count > 0 ? choose_scheme(drawing, *selected, layer) : GESSO_COLOR_ELEMENT;
        if (layer->form == GESSO_CARTOON_PUTTY) {
            coloring->scheme = GESSO_COLOR_BFACTOR;
        } else if (figure->name[0] && drawing->molecule->bead_radius == 0) {
            color_by_file(figure, layer);
        }
    }
    if (layer->atom_count > 0 && coloring->scheme == GESSO_COLOR_UNIFORM) {
        gesso_legend_add(&layer->legend, text, coloring->color);
    }
    /* Whoever asks for some of the solvent knows of the rest. */
    if (layer->atom_count > 0 && !(layer->hidden_flags & GESSO_ATOM_SOLVENT)) {
        figure->hidden_solvent = 0;
    }
    if (layer->atom_count > 0 && !(layer->hidden_flags & GESSO_ATOM_VIRTUAL)) {
        figure->hidden_sites = 0;
    }
    return (!gesso_is_surface(layer->style) || gesso_settle_fineness(drawing, layer, *selected)) &&
           (coloring->scheme != GESSO_COLOR_RADIAL || find_center(drawing));
}

/* Ribbons cross with little to shade each other, so their order in depth is hard to see. Where
 * colours stand for numbers, a cue would change what they say. */
float gesso_figure_depth_cue(const gesso_figure *figure) {
    static const float FOR_CARTOON = 0.45F, FOR_SITE = 0.55F;
    bool helps = figure->site.text || figure->layers->style == GESSO_STYLE_CARTOON;
    for (size_t i = 0; i < figure->layer_count; i++) {
        gesso_color_scheme scheme = figure->layers[i].coloring.scheme;
        helps &= scheme < GESSO_COLOR_BFACTOR && scheme != GESSO_COLOR_PLDDT;
    }
    return !helps ? 0 : figure->site.text ? FOR_SITE : FOR_CARTOON;
}
