/* Marks to lists of atoms, shared by the copies that have the same marks. */
#include "base/memory.h"
#include "molecule/selection_tree.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A selection that differs between copies takes up to 30 bytes for each atom of each, and as
     * many for each run of adjacent atoms. */
    MOST_EXPANDED_ATOMS = 100000000
};

/* One copy's marks. */
typedef struct row {
    const uint8_t *marks;
    size_t length;
    uint32_t copy;
} row;

typedef struct grouping {
    const gesso_selected_desc *desc;
    const gesso_assembly *assembly;
    bool is_by_copy; /* else the marks are those of the stored atoms */
    gesso_selected *result;
    size_t capacity;
    gesso_error *error;
} grouping;

/* Counts the marked atoms, and lists them if there is a list. */
static size_t list_atoms(const grouping *g, const gesso_assembly_part *part, const uint8_t *marks,
                         uint32_t *atoms) {
    const uint8_t *flags = g->desc->molecule->flags;
    uint8_t unwanted = g->desc->without_flags;
    size_t count = 0, offset = 0;
    for (size_t i = 0; i < part->range_count; i++) {
        gesso_atom_range range = part->ranges[i];
        const uint8_t *some = marks + (g->is_by_copy ? offset : range.first);
        for (uint32_t k = 0; k < range.count; k++) {
            bool is_taken = some[k] && !(flags[range.first + k] & unwanted);
            if (is_taken && atoms) {
                atoms[count] = range.first + k;
            }
            count += is_taken;
        }
        offset += range.count;
    }
    return count;
}

static bool add_group(grouping *g, size_t part_index, const row *rows, size_t row_count) {
    const gesso_assembly_part *part = &g->assembly->parts[part_index];
    gesso_selected *result = g->result;
    size_t count = list_atoms(g, part, rows[0].marks, NULL);
    if (!count) {
        return true;
    }
    if (!gesso_reserve(&result->groups, &g->capacity, result->group_count + 1,
                       sizeof *result->groups, g->error)) {
        return false;
    }
    gesso_atom_group *group = &result->groups[result->group_count++];
    *group = (gesso_atom_group){
        .part = part_index,
        .atom_count = count,
        .atoms = gesso_allocate(count, sizeof *group->atoms, g->error),
        .copy_count = row_count,
        .copies = gesso_allocate(row_count, sizeof *group->copies, g->error),
        .transforms = gesso_allocate(row_count, sizeof *group->transforms, g->error)};
    if (!group->atoms || !group->copies || !group->transforms) {
        return false;
    }
    list_atoms(g, part, rows[0].marks, group->atoms);
    for (size_t i = 0; i < row_count; i++) {
        group->copies[i] = rows[i].copy;
        memcpy(group->transforms[i], part->transforms[rows[i].copy], sizeof *part->transforms);
    }
    result->atom_count += count * row_count;
    return true;
}

static int compare_marks(const row *a, const row *b) {
    return a->marks == b->marks ? 0 : memcmp(b->marks, a->marks, a->length);
}

static int compare_rows(const void *first, const void *second) {
    const row *a = first, *b = second;
    int order = compare_marks(a, b);
    return order ? order : (a->copy > b->copy) - (a->copy < b->copy);
}

static bool group_part(grouping *g, size_t part_index, const uint8_t *marks) {
    const gesso_assembly_part *part = &g->assembly->parts[part_index];
    size_t count = part->transform_count;
    row *rows = gesso_allocate(count, sizeof *rows, g->error);
    if (!rows) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = (row){marks + (g->is_by_copy ? i * part->atom_count : 0), part->atom_count, i};
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && compare_marks(&rows[first], &rows[end]) == 0) {
            end++;
        }
        ok = add_group(g, part_index, rows + first, end - first);
    }
    free(rows);
    return ok;
}

static bool select_groups(grouping *g) {
    const gesso_selected_desc *desc = g->desc;
    size_t count = g->is_by_copy ? g->assembly->atom_count : desc->molecule->atom_count;
    if (count > GESSO_MAX(desc->molecule->atom_count, (size_t)MOST_EXPANDED_ATOMS)) {
        return gesso_fail(g->error,
                          "selecting by copy, coordinate or distance is limited to %d atoms",
                          MOST_EXPANDED_ATOMS);
    }
    uint8_t *marks = gesso_allocate(count, 1, g->error);
    if (!marks) {
        return false;
    }
    bool ok = true;
    if (desc->selection) {
        ok = gesso_selection_mark(desc, g->is_by_copy ? g->assembly : NULL, marks, g->error);
    } else {
        memset(marks, 1, count);
    }
    for (size_t i = 0, offset = 0; ok && i < g->assembly->part_count; i++) {
        const gesso_assembly_part *part = &g->assembly->parts[i];
        ok = group_part(g, i, marks + offset);
        offset += g->is_by_copy ? part->atom_count * part->transform_count : 0;
    }
    free(marks);
    return ok;
}

gesso_selected *gesso_selected_create(const gesso_selected_desc *desc, gesso_error *error) {
    const gesso_selection *selection = desc->selection;
    gesso_lone_copy lone;
    grouping g = {.desc = desc,
                  .assembly =
                      desc->assembly ? desc->assembly : gesso_lone_copy_set(&lone, desc->molecule),
                  .is_by_copy = desc->assembly && selection &&
                                selection->terms[selection->term_count - 1].depends_on_copy,
                  .result = gesso_allocate(1, sizeof(gesso_selected), error),
                  .error = error};
    if (!g.result || !select_groups(&g)) {
        gesso_selected_destroy(g.result);
        return NULL;
    }
    return g.result;
}

void gesso_selected_destroy(gesso_selected *selected) {
    if (!selected) {
        return;
    }
    for (size_t i = 0; i < selected->group_count; i++) {
        free(selected->groups[i].atoms);
        free(selected->groups[i].copies);
        free(selected->groups[i].transforms);
    }
    free(selected->groups);
    free(selected);
}
