#include "molecule/join.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

typedef struct joining {
    gesso_builder *builder;
    const gesso_builder *part;
    size_t taken_labels; /* how many of the builder's labels are closed to the part */
    size_t run;          /* of the part's labels, for the residue in hand */
    const float *columns[GESSO_MOST_COLUMNS]; /* the part's, in the builder's order; or NULL */
    gesso_error *error;
} joining;

static bool start_like(gesso_builder *builder, const gesso_builder *part, gesso_error *error) {
    builder->view.has_all_bonds = builder->view.has_plddt = true;
    builder->view.unit = part->view.unit;
    builder->lacks_unit = part->lacks_unit;
    builder->view.lacks_positions = part->view.lacks_positions;
    builder->view.has_cell = part->view.has_cell;
    builder->view.cell = part->view.cell;
    builder->has_radii = part->radii != NULL;
    builder->has_occupancy = part->has_occupancy;
    bool ok = gesso_recipes_copy(&builder->recipes, &part->recipes, error);
    for (size_t i = 0; ok && i < part->view.column_count; i++) {
        ok = gesso_builder_add_column(builder, gesso_text_from(part->columns[i].name), error);
    }
    return ok;
}

/* A finished molecule may have a residue's atoms apart, and each run of them is then a piece. */
static bool add_residue(joining *work, uint32_t atom) {
    const gesso_builder *part = work->part;
    uint32_t index = part->residue_indices[atom];
    const gesso_residue *residue = &part->residues[index];
    const gesso_chain *chain = &part->chains[residue->chain];
    const gesso_recipes *recipes = &part->recipes;
    while (work->run + 1 < recipes->run_count && recipes->runs[work->run + 1].first_atom <= atom) {
        work->run++;
    }
    if (atom == 0 ||
        chain->model != part->chains[part->residues[part->residue_indices[atom - 1]].chain].model) {
        gesso_builder_start_model(work->builder);
    }
    gesso_residue_desc desc = {gesso_text_from(residue->name),
                               chain->name,
                               part->segments.names[residue->segment],
                               recipes->labels.names[recipes->runs[work->run].label],
                               residue->number,
                               residue->insertion_code,
                               .follows_terminator = chain->first_residue == index};
    uint32_t label;
    if (gesso_names_find_key(&work->builder->recipes.labels, &desc.label, &label) &&
        label < work->taken_labels) {
        desc.label = GESSO_UNLISTED_LABEL;
    }
    return gesso_builder_add_residue(work->builder, &desc, work->error);
}

static bool add_atom(const joining *work, size_t index) {
    gesso_builder *builder = work->builder;
    const gesso_molecule *part = &work->part->view;
    gesso_atom_desc atom = {part->names[part->name_indices[index]],
                            .b_factor = part->b_factors[index],
                            .radius = part->radii ? part->radii[index] : 0,
                            .element = part->elements[index],
                            .altloc = (char)(part->altlocs ? part->altlocs[index] : 0),
                            .is_hetero = part->flags[index] & GESSO_ATOM_HETERO};
    memcpy(atom.position, part->positions[index], sizeof atom.position);
    if (!gesso_builder_add_atom(builder, &atom, work->error)) {
        return false;
    }
    for (size_t i = 0; i < builder->view.column_count; i++) {
        builder->column_values[i][builder->view.atom_count - 1] =
            work->columns[i] ? work->columns[i][index] : NAN;
    }
    return !part->type_indices ||
           gesso_builder_set_type(
               builder, gesso_text_from(part->types[part->type_indices[index]].text), work->error);
}

static bool append(gesso_builder *builder, const gesso_builder *part, bool is_other_file,
                   gesso_error *error) {
    uint32_t offset = (uint32_t)builder->view.atom_count;
    bool ok = gesso_order_table_add_all(&builder->components, &part->components, error);
    builder->view.has_all_bonds &= part->view.has_all_bonds;
    builder->view.has_plddt &= part->view.has_plddt || is_other_file;
    joining work = {builder, part, is_other_file ? builder->recipes.labels.count : 0,
                    .error = error};
    for (size_t i = 0; ok && i < builder->view.column_count; i++) {
        work.columns[i] = gesso_molecule_column(&part->view, builder->columns[i].name);
    }
    for (uint32_t i = 0; ok && i < part->view.atom_count; i++) {
        bool goes_on = i > 0 && part->residue_indices[i] == part->residue_indices[i - 1];
        ok = (goes_on || add_residue(&work, i)) && add_atom(&work, i);
    }
    for (size_t i = 0; ok && i < part->view.bond_count; i++) {
        ok = gesso_builder_add_bond(builder, part->bonds[i][0] + offset, part->bonds[i][1] + offset,
                                    part->bond_orders[i], error);
    }
    for (size_t i = 0; ok && i < part->span_count; i++) {
        gesso_span span = part->spans[i];
        span.atom += offset;
        ok = gesso_builder_add_span(builder, span, error);
    }
    return ok;
}

bool gesso_builder_append(gesso_builder *builder, gesso_builder *part, bool is_other_file,
                          gesso_error *error) {
    gesso_builder_publish(part);
    return (builder->view.atom_count > 0 || start_like(builder, part, error)) &&
           append(builder, part, is_other_file, error);
}

gesso_molecule *gesso_molecule_join(const gesso_joined_file *files, size_t count,
                                    gesso_error *error) {
    const gesso_molecule *first = files->molecule;
    size_t column = first->storage->view.column_count;
    if (column == GESSO_MOST_COLUMNS) {
        gesso_fail(error, "with %d columns it cannot be joined to another file",
                   GESSO_MOST_COLUMNS);
        return NULL;
    }
    gesso_builder *builder = gesso_builder_create(first->format, first->storage->path, error);
    if (!builder) {
        return NULL;
    }
    bool ok = start_like(builder, first->storage, error) &&
              gesso_builder_add_column(builder, gesso_text_from(GESSO_FILE_COLUMN), error);
    builder->has_occupancy = false;
    builder->view.cell = first->cell;
    builder->view.frame = first->frame;
    for (const gesso_joined_file *file = files; ok && file < files + count; file++) {
        size_t start = builder->view.atom_count;
        ok = append(builder, file->molecule->storage, file > files, error);
        for (size_t i = 0; ok && i < file->molecule->atom_count; i++) {
            memcpy(builder->positions[start + i], file->molecule->positions[i], sizeof(float[3]));
            builder->column_values[column][start + i] = (float)file->index + 1;
        }
    }
    gesso_molecule_destroy(ok ? NULL : &builder->view);
    return ok ? gesso_builder_finish(builder, error) : NULL;
}
