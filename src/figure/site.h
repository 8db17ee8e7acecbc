/* What the files of a binding site and of a clear view share. */
#ifndef GESSO_FIGURE_SITE_H
#define GESSO_FIGURE_SITE_H

#include "base/memory.h"
#include "figure/figure.h"

/* A direction or a point from the scene's frame to that of a figure's assembly, and back. */
static inline gesso_vector gesso_turn_to_assembly(const gesso_figure *figure,
                                                  gesso_vector direction) {
    const float *m = figure->transform;
    return (gesso_vector){gesso_vector_dot(gesso_vector_load(m), direction),
                          gesso_vector_dot(gesso_vector_load(m + 4), direction),
                          gesso_vector_dot(gesso_vector_load(m + 8), direction)};
}

static inline gesso_vector gesso_place_in_assembly(const gesso_figure *figure, gesso_vector point) {
    return gesso_turn_to_assembly(
        figure, gesso_vector_subtract(point, gesso_vector_load(figure->transform + 12)));
}

static inline gesso_vector gesso_place_in_scene(const gesso_figure *figure, gesso_vector point) {
    float stored[3];
    gesso_vector_store(point, stored);
    return gesso_vector_place(figure->transform, stored);
}

/* To the nearest of them; infinite for none. */
static inline double gesso_distance_to(gesso_placed_atoms atoms, gesso_vector point) {
    double least = INFINITY;
    for (size_t i = 0; i < atoms.count; i++) {
        gesso_vector offset = gesso_vector_subtract(point, atoms.items[i].point);
        least = GESSO_MIN(least, gesso_vector_dot(offset, offset));
    }
    return sqrt(least);
}

/* placed_atoms.c. Each `select` is taken, and may be NULL after a failure. Texts are the caller's
 * to free, and NULL on failure. */
bool gesso_place_atoms(const gesso_figure *figure, const gesso_molecule *molecule, char *select,
                       gesso_placed_atoms *placed, gesso_error *error);
/* Returns the radius round their mean. */
double gesso_bound_atoms(gesso_placed_atoms atoms, gesso_vector *center);
/* Sorts the atoms, and gives a selection of them by their numbers; "none" for none. */
char *gesso_spell_atoms(const gesso_figure *figure, gesso_placed_atoms atoms, gesso_error *error);
/* The same for the atoms that a selection now matches. */
char *gesso_freeze_selection(const gesso_figure *figure, const gesso_molecule *molecule,
                             char *select, gesso_error *error);

/* clear_view.c: towards the eye, and up; zeros where gesso_figure_find_view has no choice. */
bool gesso_find_clear_side(const gesso_figure *figure, const gesso_molecule *molecule,
                           const char *select, gesso_vector side[2], gesso_error *error);

/* fading.c: a selection of the residues that cover the ligand in more than a spot. */
char *gesso_find_veiled(const gesso_drawing *drawing);

#endif
