/* A few atoms of an assembly, each where its copy puts it. */
#include "base/error.h"
#include "base/memory.h"
#include "figure/site.h"
#include "geometry/directions.h"
#include "molecule/selection_tree.h"

#include <stdio.h>
#include <stdlib.h>

bool gesso_place_atoms(const gesso_figure *figure, const gesso_molecule *molecule, char *select,
                       gesso_placed_atoms *placed, gesso_error *error) {
    gesso_selection *selection = select ? gesso_selection_compose(select, error) : NULL;
    gesso_selected *selected =
        selection ? gesso_figure_select(figure, molecule, selection,
                                        GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_VIRTUAL, error)
                  : NULL;
    *placed = (gesso_placed_atoms){
        0, selected ? gesso_allocate(selected->atom_count, sizeof *placed->items, error) : NULL};
    for (size_t i = 0; placed->items && i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        size_t before = gesso_count_copies_before(figure->assembly, group->part);
        for (size_t k = 0; k < group->copy_count * group->atom_count; k++) {
            size_t copy = k / group->atom_count;
            gesso_placed_atom *at = &placed->items[placed->count++];
            at->atom = group->atoms[k % group->atom_count];
            at->copy = (uint32_t)(before + group->copies[copy]);
            at->point = gesso_vector_place(group->transforms[copy], molecule->positions[at->atom]);
        }
    }
    gesso_selected_destroy(selected);
    gesso_selection_destroy(selection);
    free(select);
    return placed->items != NULL;
}

double gesso_bound_atoms(gesso_placed_atoms atoms, gesso_vector *center) {
    *center = (gesso_vector){0, 0, 0};
    for (size_t i = 0; i < atoms.count; i++) {
        *center = gesso_vector_add_scaled(*center, atoms.items[i].point, 1 / (double)atoms.count);
    }
    double radius = 0;
    for (size_t i = 0; i < atoms.count; i++) {
        radius =
            fmax(radius, gesso_vector_length(gesso_vector_subtract(atoms.items[i].point, *center)));
    }
    return radius;
}

static int compare_places(const void *first, const void *second) {
    const gesso_placed_atom *a = first, *b = second;
    return a->copy != b->copy ? (a->copy > b->copy) - (a->copy < b->copy)
                              : (a->atom > b->atom) - (a->atom < b->atom);
}

char *gesso_spell_atoms(const gesso_figure *figure, gesso_placed_atoms atoms, gesso_error *error) {
    if (atoms.count == 0) {
        return gesso_copy_text("none", error);
    }
    qsort(atoms.items, atoms.count, sizeof *atoms.items, compare_places);
    const gesso_placed_atom *items = atoms.items;
    gesso_string text = {0};
    bool ok = true;
    for (size_t first = 0, end = 1; ok && first < atoms.count; first = end++) {
        while (end < atoms.count && items[end].copy == items[first].copy &&
               items[end].atom <= items[end - 1].atom + 1) {
            end++;
        }
        char copy[48] = "", range[96];
        bool starts_copy = first == 0 || items[first].copy != items[first - 1].copy;
        if (starts_copy && figure->assembly->copy_count > 1) {
            snprintf(copy, sizeof copy, "%scopy %u and ", first ? " or " : "",
                     items[first].copy + 1);
        }
        snprintf(range, sizeof range, "%s%s %u-%u", copy, starts_copy ? "index" : "",
                 items[first].atom + 1, items[end - 1].atom + 1);
        ok = gesso_string_append(&text, gesso_text_from(range), error);
    }
    ok = ok && gesso_string_append(&text, (gesso_text){"", 1}, error);
    free(ok ? NULL : text.bytes);
    return ok ? text.bytes : NULL;
}

char *gesso_freeze_selection(const gesso_figure *figure, const gesso_molecule *molecule,
                             char *select, gesso_error *error) {
    gesso_placed_atoms atoms;
    char *text = gesso_place_atoms(figure, molecule, select, &atoms, error)
                     ? gesso_spell_atoms(figure, atoms, error)
                     : NULL;
    free(atoms.items);
    return text;
}
