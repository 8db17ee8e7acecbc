/* From a layer's atoms to pieces: sets of copies that share their atoms and colours. */
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/measure.h"
#include "molecule/palette.h"

#include <cglm/cglm.h>
#include <gesso/cartoon.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* These bound what a small file can cost, by an assembly whose copies cannot share their
     * spheres. Each piece also takes a pass over the stored atoms. */
    MOST_PIECES = 20000,
    MOST_ATOM_VISITS = 1000000000,
    FEW_PIECES = 200,
    MOST_RADIAL_COPIES = 20000,
    MOST_CARTOON_RESIDUES = 20000000
};

/* Copies whose distances from the centre differ by less than this share their colours. */
static const float SAME_CENTER = 0.5F;

static bool check_limit(const gesso_layer_job *work, size_t count, size_t limit, const char *what) {
    return count <= limit ||
           gesso_fail(work->drawing->error, "the figure needs more than the limit of %zu %s", limit,
                      what);
}

static bool count_piece(gesso_layer_job *work, const gesso_atom_group *group) {
    size_t stored = work->drawing->molecule->atom_count;
    /* However large the molecule, it may have a few. */
    size_t most_pieces = GESSO_MAX(MOST_ATOM_VISITS / stored, (size_t)FEW_PIECES);
    work->piece_atoms += group->atom_count;
    return check_limit(work, ++work->piece_count, GESSO_MIN(most_pieces, (size_t)MOST_PIECES),
                       "pieces, for copies that differ in their atoms or colours") &&
           check_limit(work, work->piece_atoms, stored + GESSO_MOST_REPEATED_ATOMS,
                       "atoms in copies that differ in their atoms or colours");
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

static const gesso_atom_group *overlap_in(const gesso_overlap *overlap, size_t copy) {
    return overlap->by_copy ? overlap->by_copy[copy] : NULL;
}

/* Sticks lead to the other layers' atoms, and a cartoon's dashes to their ribbons. */
static bool meet_alike(const gesso_layer_job *work, size_t a, size_t b) {
    const gesso_overlap *shown = &work->drawing->shown, *ribbons = &work->drawing->ribbons;
    gesso_style style = work->piece.style;
    return style == GESSO_STYLE_SPACEFILL || gesso_is_surface(style) ||
           (overlap_in(ribbons, a) == overlap_in(ribbons, b) &&
            (style == GESSO_STYLE_CARTOON || overlap_in(shown, a) == overlap_in(shown, b)));
}

static bool draw_copies(gesso_layer_job *work, const gesso_atom_group *group,
                        const uint32_t *members, size_t count) {
    gesso_drawing *drawing = work->drawing;
    const gesso_figure *figure = drawing->figure;
    float(*transforms)[16] = gesso_allocate(count, sizeof *transforms, drawing->error);
    uint32_t *colors = gesso_allocate(count, sizeof *colors, drawing->error);
    bool by_copy = work->coloring->scheme == GESSO_COLOR_COPY;
    uint32_t few_colors[GESSO_MOST_LEGEND_ENTRIES];
    size_t few = by_copy ? gesso_color_few(few_colors, figure->assembly->copy_count) : 0;
    size_t copies_before = gesso_count_copies_before(figure->assembly, group->part);
    for (size_t i = 0; transforms && colors && i < count; i++) {
        size_t number = copies_before + group->copies[members[i]];
        gesso_multiply(figure->transform, group->transforms[members[i]], transforms[i]);
        colors[i] = by_copy && number < few ? few_colors[number] : gesso_distinct_color(number);
        if (by_copy && work->legend) {
            char text[32];
            snprintf(text, sizeof text, "%zu", number + 1);
            gesso_legend_add(work->legend, text, colors[i]);
        }
    }
    work->piece.list = gesso_atoms_of(drawing, group);
    work->piece.shown = overlap_in(&drawing->shown, copies_before + group->copies[members[0]]);
    work->piece.ribbons = overlap_in(&drawing->ribbons, copies_before + group->copies[members[0]]);
    work->piece.copies =
        (gesso_copies){(float *)transforms, count, .colors = by_copy ? colors : NULL};
    size_t first_object = drawing->used_objects;
    bool ok =
        transforms && colors && gesso_color_piece(work) && gesso_draw_piece(drawing, &work->piece);
    gesso_note_strays(drawing, group, first_object);
    free(transforms);
    free(colors);
    return ok;
}

static bool lacks_range(const gesso_coloring *coloring) {
    return coloring->scheme >= GESSO_COLOR_BFACTOR && !coloring->has_range;
}

/* Takes a group's copies in sets that can share colours and sticks, and draws each, or else counts
 * it and widens `range`. By radius, those are the copies that the symmetry about the centre
 * relates. */
static bool visit_group(gesso_layer_job *work, const gesso_atom_group *group, float *range) {
    gesso_drawing *drawing = work->drawing;
    gesso_coloring *coloring = work->coloring;
    uint32_t *members = gesso_allocate(group->copy_count, sizeof *members, drawing->error);
    work->radial_copies += range && coloring->scheme == GESSO_COLOR_RADIAL ? group->copy_count : 0;
    bool ok = members && check_limit(work, work->radial_copies, MOST_RADIAL_COPIES,
                                     "copies coloured by radius");
    for (uint32_t i = 0; ok && i < group->copy_count; i++) {
        members[i] = i;
    }
    size_t before = gesso_count_copies_before(drawing->figure->assembly, group->part);
    for (size_t first = 0, end = 0; ok && first < group->copy_count; first = end) {
        center_seen_from(drawing->figure, group->transforms[members[first]], coloring->center);
        for (size_t i = ++end; i < group->copy_count; i++) {
            float center[3];
            center_seen_from(drawing->figure, group->transforms[members[i]], center);
            if ((coloring->scheme != GESSO_COLOR_RADIAL ||
                 glm_vec3_distance(center, coloring->center) < SAME_CENTER) &&
                meet_alike(work, before + group->copies[members[first]],
                           before + group->copies[members[i]])) {
                uint32_t member = members[i];
                members[i] = members[end];
                members[end++] = member;
            }
        }
        ok = range ? count_piece(work, group)
                   : draw_copies(work, group, members + first, end - first);
        if (range && lacks_range(coloring) && gesso_is_measured(drawing, work->selected, group)) {
            gesso_widen_range(gesso_atoms_of(drawing, group), coloring, range);
        }
    }
    free(members);
    return ok;
}

static bool visit_groups(gesso_layer_job *work, float *range) {
    bool ok = true;
    for (size_t i = 0; ok && i < work->selected->group_count; i++) {
        ok = visit_group(work, &work->selected->groups[i], range);
    }
    return ok;
}

bool gesso_draw_selected(gesso_layer_job *work) {
    gesso_coloring *coloring = work->coloring;
    float range[2] = {NAN, NAN};
    bool meets_others = work->piece.style != GESSO_STYLE_SPACEFILL &&
                        !gesso_is_surface(work->piece.style) && work->selected->atom_count > 0;
    if ((meets_others && !gesso_find_overlaps(work->drawing)) || !visit_groups(work, range)) {
        return false;
    }
    if (lacks_range(coloring)) {
        gesso_choose_range(coloring, range);
    }
    for (size_t i = 0; work->piece.style == GESSO_STYLE_CARTOON && i < work->selected->group_count;
         i++) {
        const gesso_atom_group *group = &work->selected->groups[i];
        work->piece.cartoon_residues +=
            group->copy_count *
            gesso_cartoon_count_residues(work->drawing->molecule, group->atoms, group->atom_count);
    }
    size_t residues = work->piece.cartoon_residues;
    work->piece.cartoon_residues =
        (size_t)fmin((double)residues * work->drawing->figure->crowding, MOST_CARTOON_RESIDUES);
    return check_limit(work, residues, MOST_CARTOON_RESIDUES, "residues of cartoon") &&
           visit_groups(work, NULL);
}
