#include "molecule/builder.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/measure.h"

#include <stdio.h>
#include <stdlib.h>

/* Parts times runs of atoms: bounds the time and memory spent on finding the parts' atoms. */
static const size_t MOST_RUN_VISITS = 100000000;

static const char STORED_ID[] = "none";

typedef struct expansion {
    const gesso_recipes *recipes;
    const char *path;
    size_t atom_count;
    gesso_assembly *assembly;
    gesso_assembly_part *parts;
    bool *is_listed; /* by label, for the part in hand */
    bool is_default;
    size_t run_visits, part_atoms;
    gesso_text missing_label;
    size_t line; /* of the recipe in hand */
} expansion;

static void free_part(const gesso_assembly_part *part) {
    free((void *)part->ranges);
    free((void *)part->transforms);
}

void gesso_assembly_destroy(gesso_assembly *assembly) {
    if (assembly) {
        for (size_t i = 0; i < assembly->part_count; i++) {
            free_part(&assembly->parts[i]);
        }
        free((void *)assembly->parts);
        free(assembly);
    }
}

/* Sets the marks of the labels in a list, and returns the first that no atom has. */
static gesso_text mark_labels(const gesso_names *known, const gesso_string *labels, bool *marks,
                              bool mark) {
    gesso_text missing = {"", 0};
    if (!labels->bytes) {
        memset(marks, mark, known->count);
    }
    gesso_text list = gesso_string_text(labels);
    for (gesso_text item; (item = gesso_text_next_item(&list)).length;) {
        uint32_t label;
        /* PDB files call the chain with no name NULL. */
        if (gesso_names_find(known, item, &label) ||
            (gesso_text_equals(item, "NULL") &&
             gesso_names_find(known, gesso_text_from(""), &label))) {
            marks[label] = mark;
        } else if (!missing.length) {
            missing = item;
        }
    }
    return missing;
}

static bool find_ranges(const expansion *work, gesso_assembly_part *part, gesso_error *error) {
    const gesso_recipes *recipes = work->recipes;
    gesso_atom_range *ranges = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < recipes->run_count; i++) {
        const gesso_label_run *run = &recipes->runs[i];
        if (!work->is_listed[run->label]) {
            continue;
        }
        if (!ranges || !work->is_listed[run[-1].label]) {
            if (!gesso_reserve(&ranges, &capacity, part->range_count + 1, sizeof *ranges, error)) {
                return false;
            }
            part->ranges = ranges;
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): gesso_reserve has set it
            ranges[part->range_count++] = (gesso_atom_range){run->first_atom, 0};
        }
        size_t end = i + 1 < recipes->run_count ? run[1].first_atom : work->atom_count;
        ranges[part->range_count - 1].count += (uint32_t)(end - run->first_atom);
        part->atom_count += end - run->first_atom;
    }
    return true;
}

/* A part whose chains are all gone from the file is left out. */
static bool add_part(expansion *work, const gesso_recipes *operators, const gesso_recipe *recipe,
                     gesso_error *error) {
    work->line = recipe->line;
    work->run_visits += work->recipes->run_count;
    if (recipe->fault) {
        return gesso_fail(error, "%s", recipe->fault);
    }
    if (work->assembly->part_count > 0 && work->run_visits > MOST_RUN_VISITS) {
        return gesso_fail(error, "parts times chains pass the limit of %zu", MOST_RUN_VISITS);
    }
    gesso_assembly *assembly = work->assembly;
    gesso_assembly_part *part = &work->parts[assembly->part_count++];
    if (!find_ranges(work, part, error)) {
        return false;
    }
    if (part->atom_count == 0) {
        assembly->part_count--;
        return true;
    }
    work->part_atoms += part->atom_count;
    if (work->part_atoms > work->atom_count + GESSO_MOST_REPEATED_ATOMS) {
        return gesso_fail(error, "its parts repeat more than the limit of %d atoms",
                          GESSO_MOST_REPEATED_ATOMS);
    }
    if (!gesso_recipe_expand(operators, recipe, GESSO_MOST_COPIES - assembly->copy_count, part,
                             error)) {
        return false;
    }
    uint64_t atoms = assembly->atom_count + (uint64_t)part->atom_count * part->transform_count;
    assembly->copy_count += part->transform_count;
    assembly->atom_count = (size_t)atoms;
    return atoms <= UINT32_MAX || gesso_fail(error, "more than the limit of %u atoms", UINT32_MAX);
}

/* The listed atoms, once, where they are. */
static bool add_stored_part(expansion *work, gesso_error *error) {
    gesso_operator identity = {.rows = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    gesso_recipes operators = {.operators = &identity, .operator_count = 1};
    return add_part(work, &operators, &(gesso_recipe){.operator_count = 1}, error);
}

static bool add_recipe(expansion *work, const gesso_recipe *recipe, gesso_error *error) {
    const gesso_names *known = &work->recipes->labels;
    memset(work->is_listed, false, known->count);
    gesso_text missing = mark_labels(known, &recipe->labels, work->is_listed, true);
    work->missing_label = work->missing_label.length ? work->missing_label : missing;
    return add_part(work, work->recipes, recipe, error);
}

static bool is_in_place(const gesso_assembly_part *part) {
    bool is_identity = part->transform_count == 1;
    for (int i = 0; is_identity && i < 16; i++) {
        is_identity = part->transforms[0][i] == (float)(i % 5 == 0);
    }
    return is_identity;
}

/* Atoms that were added after the assemblies were written, as a docked ligand is. They join a last
 * part that leaves its atoms in place, since bonds and colours go by parts. */
static bool add_unowned(expansion *work, const gesso_recipe *last, gesso_error *error) {
    const gesso_recipes *recipes = work->recipes;
    bool *is_listed = work->is_listed;
    memset(is_listed, true, recipes->labels.count);
    for (size_t i = 0; i < recipes->count; i++) {
        /* A list that is missing names all atoms, but not for an assembly that has no operators. */
        if (recipes->items[i].labels.bytes || recipes->items[i].operator_count > 0) {
            mark_labels(&recipes->labels, &recipes->items[i].labels, is_listed, false);
        }
    }
    if (!memchr(is_listed, true, recipes->labels.count)) {
        return true;
    }
    gesso_assembly *assembly = work->assembly;
    gesso_assembly_part *part = &work->parts[assembly->part_count - 1];
    if (is_in_place(part)) {
        mark_labels(&recipes->labels, &last->labels, is_listed, true);
        assembly->part_count--;
        assembly->copy_count--;
        assembly->atom_count -= part->atom_count;
        free_part(part);
        *part = (gesso_assembly_part){0};
    }
    return add_stored_part(work, error);
}

static bool add_parts(expansion *work, uint32_t number, const gesso_warnings *warnings,
                      gesso_error *error) {
    const gesso_recipes *recipes = work->recipes;
    const char *id = work->assembly->id.text;
    gesso_error cause;
    bool ok = true;
    const gesso_recipe *last = NULL; /* that gave a part */
    for (size_t i = 0; ok && i < recipes->count; i++) {
        if (recipes->items[i].assembly == number) {
            size_t before = work->assembly->part_count;
            ok = add_recipe(work, &recipes->items[i], &cause);
            last = work->assembly->part_count > before ? &recipes->items[i] : last;
        }
    }
    if (ok && !last) {
        ok = gesso_fail(&cause, "none of its chains is in the file");
    } else if (ok && work->is_default) {
        ok = add_unowned(work, last, &cause);
    }
    if (!ok) {
        gesso_fail_because(&cause, &cause,
                           "assembly %s: %s (assembly '%s' gives the atoms as stored)", id,
                           cause.message, STORED_ID);
        return gesso_pass_on_at(error, work->path, work->line, &cause);
    }
    if (work->missing_label.length) {
        gesso_warn(warnings, "%s: assembly %s lists chain %.*s, which has no atoms", work->path, id,
                   GESSO_QUOTE(work->missing_label));
    }
    return true;
}

static bool fail_unknown_id(const expansion *work, const char *id, gesso_error *error) {
    char list[sizeof error->message / 2] = "";
    size_t length = 0;
    for (size_t i = 0; i < work->recipes->assembly_ids.count && length < sizeof list; i++) {
        length += (size_t)snprintf(list + length, sizeof list - length, "%s, ",
                                   work->recipes->assembly_ids.names[i].text);
    }
    return gesso_fail_at(error, work->path, 0, "no assembly '%s'; choose from: %s%s%s", id, list,
                         length < sizeof list ? "" : "..., ", STORED_ID);
}

static bool start_expansion(expansion *work, const char *id, gesso_error *error) {
    const gesso_recipes *recipes = work->recipes;
    work->assembly = gesso_allocate(1, sizeof *work->assembly, error);
    if (!work->assembly) {
        return false;
    }
    work->parts = gesso_allocate(recipes->count + 1, sizeof *work->parts, error);
    work->assembly->parts = work->parts;
    work->is_listed = gesso_allocate(recipes->labels.count, sizeof(bool), error);
    return work->parts && work->is_listed &&
           gesso_name_set(&work->assembly->id, gesso_text_from(id), error);
}

bool gesso_parse_supercell(const char *id, size_t counts[3]) {
    const char *end = id + strlen(id);
    for (int axis = 0; axis < 3; axis++) {
        int64_t count = 0;
        id = gesso_parse_integer(id, end, &count);
        if (!id || count < 1 || count > GESSO_MOST_COPIES || *id++ != (axis < 2 ? 'x' : '\0')) {
            return false;
        }
        counts[axis] = (size_t)count;
    }
    return true;
}

static bool add_supercell(expansion *work, const gesso_molecule *molecule, const size_t counts[3],
                          gesso_error *error) {
    const gesso_cell *cell = &molecule->cell;
    if (!molecule->has_cell || !(cell->is_crystal || cell->periodic_axes)) {
        return gesso_fail(error,
                          molecule->has_cell
                              ? "a supercell needs a filled cell or a periodic box, and this "
                                "cell is neither"
                              : "a supercell needs a unit cell, and the file gives none");
    }
    if ((double)counts[0] * (double)counts[1] * (double)counts[2] > GESSO_MOST_COPIES) {
        return gesso_fail(error, "a supercell has more than the limit of %d cells",
                          GESSO_MOST_COPIES);
    }
    size_t count = counts[0] * counts[1] * counts[2];
    gesso_operator *shifts = gesso_allocate(count, sizeof *shifts, error);
    for (size_t i = 0; shifts && i < count; i++) {
        const size_t steps[] = {i % counts[0], i / counts[0] % counts[1],
                                i / counts[0] / counts[1]};
        for (int row = 0; row < 3; row++) {
            shifts[i].rows[row][row] = 1;
            for (int edge = 0; edge < 3; edge++) {
                shifts[i].rows[row][3] += (double)steps[edge] * cell->vectors[edge][row];
            }
        }
    }
    bool ok =
        shifts && add_part(work, &(gesso_recipes){.operators = shifts, .operator_count = count},
                           &(gesso_recipe){.operator_count = count}, error);
    free(shifts);
    return ok;
}

gesso_assembly *gesso_assembly_create(const gesso_assembly_desc *desc, gesso_error *error) {
    const gesso_molecule *molecule = desc->molecule;
    if (!gesso_check_arrays(molecule, error)) {
        return NULL;
    }
    const gesso_builder *builder = gesso_builder_of(molecule);
    const gesso_recipes none = {.labels.count = 1, .runs = &(gesso_label_run){0}, .run_count = 1};
    expansion work = {builder ? &builder->recipes : &none, gesso_molecule_path(molecule),
                      .atom_count = molecule->atom_count, .is_default = !desc->id};
    const gesso_names *ids = &work.recipes->assembly_ids;
    const char *id = desc->id ? desc->id : ids->count ? ids->names[0].text : STORED_ID;
    bool is_stored = strcmp(id, STORED_ID) == 0;
    uint32_t number = 0;
    size_t counts[3];
    bool is_supercell = gesso_parse_supercell(id, counts);
    if (!is_stored && !is_supercell && !gesso_names_find(ids, gesso_text_from(id), &number)) {
        fail_unknown_id(&work, id, error);
        return NULL;
    }
    bool ok = start_expansion(&work, id, error);
    if (ok) {
        memset(work.is_listed, true, work.recipes->labels.count);
        ok = is_stored ? add_stored_part(&work, error) || gesso_blame(error, work.path)
             : is_supercell
                 ? add_supercell(&work, molecule, counts, error) || gesso_blame(error, work.path)
                 : add_parts(&work, number, &desc->warnings, error);
    } else {
        gesso_blame(error, work.path);
    }
    free(work.is_listed);
    if (!ok) {
        gesso_assembly_destroy(work.assembly);
        return NULL;
    }
    return work.assembly;
}
