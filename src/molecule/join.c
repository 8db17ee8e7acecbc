#include "molecule/join.h"

#include <math.h>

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

static bool add_residue(joining *work, uint32_t index) {
    const gesso_builder *part = work->part;
    const gesso_residue *residue = &part->residues[index];
    const gesso_chain *chain = &part->chains[residue->chain];
    const gesso_recipes *recipes = &part->recipes;
    while (work->run + 1 < recipes->run_count &&
           recipes->runs[work->run + 1].first_atom <= residue->first_atom) {
        work->run++;
    }
    if (index == 0 || chain->model != part->chains[residue[-1].chain].model) {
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

bool gesso_builder_append(gesso_builder *builder, gesso_builder *part, bool is_other_file,
                          gesso_error *error) {
    uint32_t offset = (uint32_t)builder->view.atom_count;
    gesso_builder_publish(part);
    bool ok = (offset > 0 || start_like(builder, part, error)) &&
              gesso_order_table_add_all(&builder->components, &part->components, error);
    builder->view.has_all_bonds &= part->view.has_all_bonds;
    builder->view.has_plddt &= part->view.has_plddt || is_other_file;
    joining work = {builder, part, is_other_file ? builder->recipes.labels.count : 0,
                    .error = error};
    for (size_t i = 0; ok && i < builder->view.column_count; i++) {
        work.columns[i] = gesso_molecule_column(&part->view, builder->columns[i].name);
    }
    for (uint32_t i = 0; ok && i < part->view.atom_count; i++) {
        uint32_t residue = part->residue_indices[i];
        ok = (part->residues[residue].first_atom != i || add_residue(&work, residue)) &&
             add_atom(&work, i);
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
