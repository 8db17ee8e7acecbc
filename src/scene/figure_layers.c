/* From a figure's layers to pieces: which atoms, in which copies, with which colours. */
#include "base/memory.h"
#include "molecule/measure.h"
#include "molecule/palette.h"
#include "scene/figure.h"

#include <cglm/cglm.h>
#include <gesso/cartoon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_ATOMS = 200,
    /* These bound what a small file can cost, by an assembly whose copies cannot share their
     * spheres. Each piece also takes a pass over the stored atoms. */
    MOST_PIECES = 20000,
    MOST_ATOM_VISITS = 1000000000,
    FEW_PIECES = 200,
    /* Solid matter gives about 4, and 4000 if its nanometres are taken for ångströms. */
    MOST_HEAPED_ATOMS = 10000,
    MOST_RADIAL_COPIES = 20000,
    MOST_CARTOON_RESIDUES = 20000000
};

/* In ångströms: too little to see, and more than rounding in a depth. */
static const float SWELLING = 0.003F;
/* Copies whose distances from the centre differ by less than this share their colours. */
static const float SAME_CENTER = 0.5F;

/* A layer, or the ligands of a cartoon, while it is drawn. */
typedef struct job {
    gesso_drawing *drawing;
    gesso_coloring *coloring;
    gesso_legend *legend; /* NULL if it is already made */
    gesso_selected *selected;
    gesso_piece piece;
    size_t piece_count, piece_atoms, radial_copies;
} job;

static gesso_atom_list list_of(const gesso_drawing *drawing, const gesso_atom_group *group) {
    return (gesso_atom_list){drawing->molecule, group->atoms, group->atom_count};
}

static gesso_selected *select_atoms(const gesso_drawing *drawing, const gesso_selection *selection,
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

static bool check_limit(const job *work, size_t count, size_t limit, const char *what) {
    return count <= limit ||
           gesso_fail(work->drawing->error, "the figure needs more than the limit of %zu %s", limit,
                      what);
}

static bool count_piece(job *work, const gesso_atom_group *group) {
    size_t stored = work->drawing->molecule->atom_count;
    /* However large the molecule, it may have a few. */
    size_t most_pieces = GESSO_MAX(MOST_ATOM_VISITS / stored, (size_t)FEW_PIECES);
    work->piece_atoms += group->atom_count;
    return check_limit(work, ++work->piece_count, GESSO_MIN(most_pieces, (size_t)MOST_PIECES),
                       "pieces, for copies that differ in their atoms or colours") &&
           check_limit(work, work->piece_atoms, stored + GESSO_MOST_REPEATED_ATOMS,
                       "atoms in copies that differ in their atoms or colours");
}

/* Notes whether the objects from `first` on, which show this group, are of strays. */
static void note_strays(gesso_drawing *drawing, const gesso_atom_group *group, size_t first) {
    bool is_stray = gesso_is_stray(drawing, group->atoms[0]);
    for (size_t i = first; i < drawing->used_objects; i++) {
        drawing->figure->objects[i]->is_stray = is_stray;
    }
    drawing->stray = drawing->shows_stray ? drawing->stray : group->atoms[0];
    drawing->shows_stray |= is_stray;
    drawing->shows_bulk |= !is_stray;
}

/* Where the assembly's centre lies as seen from one copy, which is rigid. */
static void center_seen_from(const gesso_figure *figure, const float transform[16],
                             float center[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        center[axis] = 0;
        for (size_t row = 0; row < 3; row++) {
            center[axis] += transform[4 * axis + row] * (figure->center[row] - transform[12 + row]);
        }
    }
}

static bool draw_copies(job *work, const gesso_atom_group *group, const uint32_t *members,
                        size_t count) {
    gesso_drawing *drawing = work->drawing;
    const gesso_figure *figure = drawing->figure;
    float(*transforms)[16] = gesso_allocate(count, sizeof *transforms, drawing->error);
    uint32_t *colors = gesso_allocate(count, sizeof *colors, drawing->error);
    bool by_copy = work->coloring->scheme == GESSO_COLOR_COPY;
    size_t copies_before = 0;
    for (size_t part = 0; part < group->part; part++) {
        copies_before += figure->assembly->parts[part].transform_count;
    }
    for (size_t i = 0; transforms && colors && i < count; i++) {
        size_t number = copies_before + group->copies[members[i]];
        gesso_multiply(figure->transform, group->transforms[members[i]], transforms[i]);
        colors[i] = gesso_distinct_color(number);
        if (by_copy && work->legend) {
            char text[32];
            snprintf(text, sizeof text, "%zu", number + 1);
            gesso_legend_add(work->legend, text, colors[i]);
        }
    }
    work->piece.list = list_of(drawing, group);
    work->piece.copies =
        (gesso_copies){(float *)transforms, count, .colors = by_copy ? colors : NULL};
    size_t first_object = drawing->used_objects;
    bool ok = transforms && colors &&
              gesso_color_atoms(work->piece.list, work->coloring, &drawing->tables, drawing->colors,
                                work->legend, drawing->error) &&
              gesso_draw_piece(drawing, &work->piece);
    note_strays(drawing, group, first_object);
    free(transforms);
    free(colors);
    return ok;
}

static bool lacks_range(const gesso_coloring *coloring) {
    return coloring->scheme >= GESSO_COLOR_BFACTOR && !coloring->has_range;
}

/* Strays count towards axes and ranges only where there is nothing else. */
static bool counts(const gesso_drawing *drawing, const gesso_selected *selected,
                   const gesso_atom_group *group) {
    bool has_bulk = false;
    for (size_t i = 0; !has_bulk && i < selected->group_count; i++) {
        has_bulk = !gesso_is_stray(drawing, selected->groups[i].atoms[0]);
    }
    return !has_bulk || !gesso_is_stray(drawing, group->atoms[0]);
}

/* Takes a group's copies in sets that can share colours, and draws each, or else counts it
 * and widens `range`. By radius, those are the copies that the symmetry about the centre relates;
 * otherwise all. */
static bool visit_group(job *work, const gesso_atom_group *group, float *range) {
    gesso_drawing *drawing = work->drawing;
    gesso_coloring *coloring = work->coloring;
    uint32_t *members = gesso_allocate(group->copy_count, sizeof *members, drawing->error);
    work->radial_copies += range && coloring->scheme == GESSO_COLOR_RADIAL ? group->copy_count : 0;
    bool ok = members && check_limit(work, work->radial_copies, MOST_RADIAL_COPIES,
                                     "copies coloured by radius");
    for (uint32_t i = 0; ok && i < group->copy_count; i++) {
        members[i] = i;
    }
    for (size_t first = 0, end = 0; ok && first < group->copy_count; first = end) {
        center_seen_from(drawing->figure, group->transforms[members[first]], coloring->center);
        for (size_t i = ++end; i < group->copy_count; i++) {
            float center[3];
            center_seen_from(drawing->figure, group->transforms[members[i]], center);
            if (coloring->scheme != GESSO_COLOR_RADIAL ||
                glm_vec3_distance(center, coloring->center) < SAME_CENTER) {
                uint32_t member = members[i];
                members[i] = members[end];
                members[end++] = member;
            }
        }
        ok = range ? count_piece(work, group)
                   : draw_copies(work, group, members + first, end - first);
        if (range && lacks_range(coloring) && counts(drawing, work->selected, group)) {
            gesso_widen_range(list_of(drawing, group), coloring, range);
        }
    }
    free(members);
    return ok;
}

static bool visit_groups(job *work, float *range) {
    bool ok = true;
    for (size_t i = 0; ok && i < work->selected->group_count; i++) {
        ok = visit_group(work, &work->selected->groups[i], range);
    }
    return ok;
}

static bool draw_selected(job *work) {
    gesso_coloring *coloring = work->coloring;
    float range[2] = {NAN, NAN};
    if (!visit_groups(work, range)) {
        return false;
    }
    if (lacks_range(coloring)) {
        /* Numbers of both signs, such as charges, are mapped evenly about zero. */
        float largest = fmaxf(-range[0], range[1]);
        bool is_signed = fminf(-range[0], range[1]) > largest / 4;
        coloring->range[0] = is_signed ? -largest : range[0];
        coloring->range[1] = is_signed ? largest : range[1];
        coloring->has_range = !isnan(largest);
    }
    for (size_t i = 0; work->piece.style == GESSO_STYLE_CARTOON && i < work->selected->group_count;
         i++) {
        const gesso_atom_group *group = &work->selected->groups[i];
        work->piece.cartoon_residues +=
            group->copy_count *
            gesso_cartoon_count_residues(work->drawing->molecule, group->atoms, group->atom_count);
    }
    return check_limit(work, work->piece.cartoon_residues, MOST_CARTOON_RESIDUES,
                       "residues of cartoon") &&
           visit_groups(work, NULL);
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
    bool is_written =
        (stream && fclose(stream) == 0) || gesso_fail(drawing->error, "out of memory");
    gesso_selection *selection = is_written ? gesso_selection_create(text, drawing->error) : NULL;
    gesso_selected *selected =
        selection ? select_atoms(drawing, selection, figure->layers[index].hidden_flags) : NULL;
    gesso_selection_destroy(selection);
    free(text);
    return selected;
}

static bool draw_remainder(job *work, size_t index, const char *kind, bool yields_to_all) {
    work->selected = select_remainder(work->drawing, index, kind, yields_to_all);
    bool ok = work->selected && draw_selected(work);
    gesso_selected_destroy(work->selected);
    return ok;
}

static bool draw_cartoon(job *work, size_t index) {
    bool ok = draw_remainder(work, index, "polymer", false);
    gesso_color_scheme scheme = work->coloring->scheme;
    bool shares_colors = scheme >= GESSO_COLOR_BFACTOR || scheme == GESSO_COLOR_CARBON ||
                         (scheme == GESSO_COLOR_UNIFORM && index > 0);
    gesso_coloring coloring =
        shares_colors ? *work->coloring : (gesso_coloring){.scheme = GESSO_COLOR_ELEMENT};
    job ligands = {work->drawing, &coloring, .piece.style = GESSO_STYLE_STICKS};
    return ok && draw_remainder(&ligands, index, "(not polymer)", true);
}

/* Counts the stored atoms of solvent that the first layer matches and leaves out. */
static bool count_hidden_solvent(const gesso_drawing *drawing) {
    const gesso_molecule *molecule = drawing->molecule;
    gesso_figure *figure = drawing->figure;
    for (size_t i = 0; i < molecule->atom_count; i++) {
        figure->hidden_solvent += (molecule->flags[i] & GESSO_ATOM_SOLVENT) != 0;
    }
    if (figure->hidden_solvent == 0 || !figure->layers->selection) {
        return true;
    }
    gesso_selected *all = select_atoms(drawing, figure->layers->selection, 0);
    bool *is_counted = all ? gesso_allocate(molecule->atom_count, 1, drawing->error) : NULL;
    figure->hidden_solvent = 0;
    for (size_t i = 0; is_counted && i < all->group_count; i++) {
        for (size_t j = 0; j < all->groups[i].atom_count; j++) {
            uint32_t atom = all->groups[i].atoms[j];
            figure->hidden_solvent +=
                (molecule->flags[atom] & GESSO_ATOM_SOLVENT) && !is_counted[atom];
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
    bool fills_box = molecule->has_cell && !has_polymer && figure->layers->atom_count >= FEW_ATOMS;
    return !is_thin && (figure->shows_cell || fills_box);
}

static bool find_axes(gesso_drawing *drawing, const gesso_selected *selected) {
    gesso_point_set *sets = gesso_allocate(selected->group_count, sizeof *sets, drawing->error);
    size_t count = 0;
    for (size_t i = 0; sets && i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        sets[count] =
            (gesso_point_set){drawing->molecule->positions, group->atoms, group->atom_count,
                              (const float(*)[16])group->transforms, group->copy_count};
        count += counts(drawing, selected, group);
    }
    if (sets) {
        drawing->figure->axes = gesso_fit_axes(sets, count);
    }
    free(sets);
    return sets != NULL;
}

/* Radii are measured from the middle of the whole assembly, whatever part of it is shown. */
static bool find_center(gesso_drawing *drawing) {
    gesso_figure *figure = drawing->figure;
    gesso_axes shown = figure->axes;
    gesso_selected *all = select_atoms(drawing, NULL, 0);
    bool ok = all && find_axes(drawing, all);
    memcpy(figure->center, figure->axes.center, sizeof figure->center);
    figure->axes = shown;
    gesso_selected_destroy(all);
    return ok;
}

static gesso_color_scheme choose_scheme(const gesso_drawing *drawing, const gesso_selected *found,
                                        gesso_style style) {
    const gesso_atom_group *largest = found->groups;
    for (size_t i = 1; i < found->group_count; i++) {
        largest = found->groups[i].atom_count > largest->atom_count ? &found->groups[i] : largest;
    }
    gesso_atom_list list = list_of(drawing, largest);
    bool shows_fold = style == GESSO_STYLE_CARTOON || gesso_is_trace(list);
    return shows_fold || style == GESSO_STYLE_SPACEFILL
               ? gesso_suitable_scheme(list, found->atom_count / largest->atom_count, shows_fold)
               : GESSO_COLOR_ELEMENT;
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

/* What the first layer decides for the whole figure. */
static bool settle_figure(gesso_drawing *drawing, const gesso_selected *found) {
    gesso_figure *figure = drawing->figure;
    gesso_style usual =
        found->atom_count < FEW_ATOMS ? GESSO_STYLE_BALL_AND_STICK : GESSO_STYLE_SPACEFILL;
    for (size_t i = 0; i < figure->layer_count; i++) {
        gesso_style *style = &figure->layers[i].style;
        *style = *style ? *style : i == 0 ? usual : figure->layers->style;
    }
    figure->axes.is_round = true;
    bool ok =
        found->atom_count == 0 || (find_axes(drawing, found) && check_crowding(drawing, found));
    figure->stands_on_z = stands_on_z(drawing);
    return ok &&
           (!(figure->layers->hidden_flags & GESSO_ATOM_SOLVENT) || count_hidden_solvent(drawing));
}

/* Settles all that the layer leaves to the molecule, and gives its atoms. */
static bool settle(gesso_drawing *drawing, size_t index, gesso_selected **selected) {
    gesso_figure *figure = drawing->figure;
    gesso_figure_layer *layer = &figure->layers[index];
    if ((*selected)->atom_count == 0) {
        gesso_selected_destroy(*selected);
        layer->hidden_flags = GESSO_ATOM_LATER_ALTLOC;
        if (!(*selected = select_atoms(drawing, layer->selection, layer->hidden_flags))) {
            return false;
        }
    }
    layer->atom_count = (*selected)->atom_count;
    const char *text = gesso_layer_text(layer);
    if (layer->atom_count == 0 && !figure->may_be_empty) {
        return gesso_fail(drawing->error, "no atom matches '%s'", text);
    }
    if (index == 0 && !settle_figure(drawing, *selected)) {
        return false;
    }
    gesso_coloring *coloring = &layer->coloring;
    coloring->has_copies = figure->assembly->copy_count > figure->assembly->part_count;
    if (coloring->scheme == GESSO_COLOR_AUTO) {
        coloring->scheme = layer->atom_count > 0 ? choose_scheme(drawing, *selected, layer->style)
                                                 : GESSO_COLOR_ELEMENT;
    }
    if (layer->atom_count > 0 && coloring->scheme == GESSO_COLOR_UNIFORM) {
        gesso_legend_add(&layer->legend, text, coloring->color);
    }
    /* Whoever asks for some of the solvent knows of the rest. */
    if (layer->atom_count > 0 && !(layer->hidden_flags & GESSO_ATOM_SOLVENT)) {
        figure->hidden_solvent = 0;
    }
    return coloring->scheme != GESSO_COLOR_RADIAL || find_center(drawing);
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
        ok = (selected = select_atoms(drawing, layer->selection, layer->hidden_flags)) &&
             (!drawing->is_first || settle(drawing, index, &selected));
    }
    job work = {drawing, &layer->coloring, drawing->is_first ? &layer->legend : NULL, selected,
                .piece.style = layer->style};
    for (size_t i = 0; i < index; i++) {
        work.piece.swelling += drawing->figure->layers[i].style == layer->style ? SWELLING : 0;
    }
    if (ok && selected && is_drawn_whole(drawing->figure, index)) {
        ok = draw_selected(&work);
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
    gesso_drawing drawing = {figure, molecule, error, .is_first = first != NULL,
                             .bulk = gesso_find_bulk(molecule)};
    bool ok = (drawing.radii = gesso_allocate(count, sizeof *drawing.radii, error)) &&
              (drawing.colors = gesso_allocate(count, sizeof *drawing.colors, error)) &&
              (drawing.groups = gesso_allocate(count, sizeof *drawing.groups, error));
    for (size_t i = 0; ok && i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        memset(drawing.groups + residue->first_atom, (int)(residue->chain & 0xff),
               residue->atom_count);
    }
    for (size_t i = 0; ok && i < figure->layer_count; i++) {
        ok = draw_layer(&drawing, i);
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
