#include "molecule/builder.h"

#include "base/memory.h"
#include "molecule/beads.h"
#include "molecule/classify.h"
#include "molecule/measure.h"
#include "molecule/residues.h"
#include "molecule/type_rules.h"

#include <stdlib.h>

enum {
    MOST_ATOMS_WITH_OCCUPANCY = 1 << 20,
    MOST_BONDS_OF_AN_ATOM = 1000,
    FIRST_ATOM_CAPACITY = 64
};

gesso_builder *gesso_builder_create(const char *format, const char *path, gesso_error *error) {
    gesso_builder *builder = gesso_allocate(1, sizeof *builder + strlen(path) + 1, error);
    if (builder) {
        builder->view.format = format;
        builder->view.storage = builder;
        builder->path = memcpy(builder + 1, path, strlen(path) + 1);
    }
    return builder;
}

void gesso_molecule_destroy(gesso_molecule *molecule) {
    gesso_builder *builder = molecule ? molecule->storage : NULL;
    if (!builder) {
        return;
    }
    free(builder->positions);
    free(builder->elements);
    free(builder->flags);
    free(builder->b_factors);
    free(builder->residue_indices);
    free(builder->name_indices);
    free(builder->residue_atoms);
    free(builder->spans);
    gesso_order_table_release(&builder->components);
    gesso_topology_destroy(builder->topology);
    free(builder->radii);
    for (size_t i = 0; i < builder->view.column_count; i++) {
        free(builder->column_values[i]);
    }
    free(builder->columns);
    free(builder->bonds);
    free(builder->bond_orders);
    free(builder->half_bonds);
    free(builder->type_rules);
    free(builder->rule_numbers);
    gesso_names_free(&builder->words);
    free(builder->altlocs);
    free(builder->type_indices);
    free(builder->residues);
    free(builder->chains);
    free(builder->latest_chains);
    gesso_names_free(&builder->atom_names);
    gesso_names_free(&builder->chain_names);
    gesso_names_free(&builder->segments);
    gesso_names_free(&builder->types);
    gesso_recipes_free(&builder->recipes);
    free(builder);
}

void gesso_builder_start_model(gesso_builder *builder) {
    builder->model += builder->view.chain_count > builder->first_open_chain;
    builder->first_open_chain = builder->view.chain_count;
}

bool gesso_builder_add_span(gesso_builder *builder, gesso_span span, gesso_error *error) {
    if (!gesso_reserve(&builder->spans, &builder->span_capacity, builder->span_count + 1,
                       sizeof span, error)) {
        return false;
    }
    builder->spans[builder->span_count++] = span;
    return true;
}

static bool has_same_number(const gesso_residue *a, const gesso_residue *b) {
    return a->number == b->number && a->insertion_code == b->insertion_code;
}

/* Whether a residue starts a chain, though an earlier one has its chain's name. */
static bool starts_over(const gesso_builder *builder, const gesso_residue_desc *desc,
                        const gesso_residue *residue, uint32_t chain) {
    if (chain < builder->first_open_chain) {
        return true;
    }
    const gesso_residue *previous = &builder->residues[builder->view.residue_count - 1];
    if (desc->follows_terminator && !desc->chain.text[0]) {
        /* Amber ends every water with a terminator. */
        return !gesso_is_water_name(residue->name) || !gesso_is_water_name(previous->name);
    }
    /* The chain's first residue again is a further copy, unless these are its altlocs in turn. */
    const gesso_residue *first = &builder->residues[builder->chains[chain].first_residue];
    bool is_altloc = previous->chain == chain && has_same_number(previous, residue);
    return has_same_number(first, residue) && !is_altloc && strcmp(first->name, residue->name) == 0;
}

static bool choose_chain(gesso_builder *builder, const gesso_residue_desc *desc,
                         gesso_residue *residue, gesso_error *error) {
    size_t known_names = builder->chain_names.count;
    uint32_t name;
    if (!gesso_names_add(&builder->chain_names, &desc->chain, &name, error)) {
        return false;
    }
    if (name == known_names || starts_over(builder, desc, residue, builder->latest_chains[name])) {
        size_t chain = builder->view.chain_count++;
        if (!gesso_reserve(&builder->latest_chains, &builder->latest_chain_capacity, name + 1,
                           sizeof(uint32_t), error) ||
            !gesso_reserve(&builder->chains, &builder->chain_capacity, chain + 1,
                           sizeof(gesso_chain), error)) {
            return false;
        }
        builder->chains[chain] = (gesso_chain){desc->chain, (uint32_t)builder->view.residue_count,
                                               .model = builder->model};
        builder->latest_chains[name] = (uint32_t)chain;
    }
    residue->chain = builder->latest_chains[name];
    return true;
}

/* In a table whose first name is the empty one. */
static bool number_name(gesso_names *table, const gesso_name *name, uint32_t *number,
                        gesso_error *error) {
    *number = 0;
    return (table->count > 0 || gesso_names_add(table, &(gesso_name){0}, number, error)) &&
           (!name->text[0] || gesso_names_add(table, name, number, error));
}

bool gesso_builder_add_residue(gesso_builder *builder, const gesso_residue_desc *desc,
                               gesso_error *error) {
    gesso_residue residue = {.number = desc->number,
                             .insertion_code = desc->insertion_code,
                             .first_atom = (uint32_t)builder->view.atom_count};
    memcpy(residue.name, desc->name.start, GESSO_MIN(desc->name.length, sizeof residue.name - 1));
    size_t index = builder->view.residue_count;
    if (!choose_chain(builder, desc, &residue, error) ||
        !number_name(&builder->segments, &desc->segment, &residue.segment, error) ||
        !gesso_recipes_label(&builder->recipes, &desc->label, residue.first_atom, error) ||
        !gesso_reserve(&builder->residues, &builder->residue_capacity, index + 1, sizeof residue,
                       error)) {
        return false;
    }
    builder->residues[builder->view.residue_count++] = residue;
    return true;
}

bool gesso_builder_add_column(gesso_builder *builder, gesso_text name, gesso_error *error) {
    size_t index = builder->view.column_count;
    gesso_atom_column column = {.name = ""};
    memcpy(column.name, name.start, GESSO_MIN(name.length, sizeof column.name - 1));
    if (!gesso_reserve(&builder->columns, &builder->column_capacity, index + 1, sizeof column,
                       error)) {
        return false;
    }
    builder->columns[builder->view.column_count++] = column;
    return true;
}

bool gesso_builder_add_occupancy(gesso_builder *builder, gesso_error *error) {
    builder->has_occupancy = true;
    return gesso_builder_add_column(builder, gesso_text_from("occupancy"), error);
}

static bool grow_columns(gesso_builder *builder, size_t wanted, gesso_error *error) {
    if (builder->has_occupancy && wanted > MOST_ATOMS_WITH_OCCUPANCY) {
        free(builder->column_values[0]);
        builder->column_values[0] = NULL;
        builder->view.column_count = 0;
    }
    for (size_t i = 0; i < builder->view.column_count + builder->has_radii; i++) {
        float **array =
            i < builder->view.column_count ? &builder->column_values[i] : &builder->radii;
        size_t capacity = builder->atom_capacity;
        if (!gesso_reserve(array, &capacity, wanted, sizeof(float), error)) {
            return false;
        }
    }
    return true;
}

static bool grow_atoms(gesso_builder *builder, gesso_error *error) {
    if (builder->atom_capacity >= GESSO_MOST_ATOMS) {
        return gesso_fail(error, "more than the limit of %d atoms", GESSO_MOST_ATOMS);
    }
    size_t wanted = GESSO_MAX(2 * builder->atom_capacity, (size_t)FIRST_ATOM_CAPACITY);
    wanted = GESSO_MIN(wanted, (size_t)GESSO_MOST_ATOMS);
    const struct {
        void *address;
        size_t item_size;
    } arrays[] = {
        {&builder->positions, sizeof *builder->positions},
        {&builder->elements, sizeof *builder->elements},
        {&builder->flags, sizeof *builder->flags},
        {&builder->b_factors, sizeof *builder->b_factors},
        {&builder->residue_indices, sizeof *builder->residue_indices},
        {&builder->name_indices, sizeof *builder->name_indices},
        {builder->altlocs ? &builder->altlocs : NULL, sizeof *builder->altlocs},
        {builder->type_indices ? &builder->type_indices : NULL, sizeof *builder->type_indices},
    };
    for (size_t i = 0; i < GESSO_COUNT(arrays); i++) {
        size_t capacity = builder->atom_capacity;
        if (arrays[i].address &&
            !gesso_reserve(arrays[i].address, &capacity, wanted, arrays[i].item_size, error)) {
            return false;
        }
    }
    if (!grow_columns(builder, wanted, error)) {
        return false;
    }
    builder->atom_capacity = wanted;
    return true;
}

bool gesso_builder_add_atom(gesso_builder *builder, const gesso_atom_desc *atom,
                            gesso_error *error) {
    size_t index = builder->view.atom_count;
    if ((index == builder->atom_capacity && !grow_atoms(builder, error)) ||
        !gesso_names_add(&builder->atom_names, &atom->name, &builder->name_indices[index], error)) {
        return false;
    }
    if (atom->altloc && !builder->altlocs &&
        !(builder->altlocs = gesso_allocate(builder->atom_capacity, 1, error))) {
        return false;
    }
    if (builder->altlocs) {
        builder->altlocs[index] = atom->altloc;
    }
    if (builder->type_indices) {
        builder->type_indices[index] = 0;
    }
    size_t residue = builder->view.residue_count - 1;
    memcpy(builder->positions[index], atom->position, sizeof atom->position);
    builder->b_factors[index] = atom->b_factor;
    if (builder->view.column_count > 0) {
        builder->column_values[0][index] = atom->value;
    }
    if (builder->has_radii) {
        builder->radii[index] = atom->radius;
    }
    builder->residue_indices[index] = (uint32_t)residue;
    builder->residues[residue].atom_count++;
    builder->elements[index] = atom->element;
    builder->flags[index] = atom->is_hetero ? GESSO_ATOM_HETERO : 0;
    builder->view.atom_count++;
    return true;
}

bool gesso_builder_set_type(gesso_builder *builder, gesso_text type, gesso_error *error) {
    if (!builder->type_indices) {
        builder->type_indices = gesso_allocate(builder->atom_capacity, sizeof(uint32_t), error);
    }
    gesso_name name;
    return builder->type_indices && gesso_name_set(&name, type, error) &&
           number_name(&builder->types, &name, &builder->type_indices[builder->view.atom_count - 1],
                       error);
}

static bool is_in_latest_residue(const gesso_builder *builder, const gesso_site *site) {
    if (builder->view.residue_count == 0 || site->follows_terminator) {
        return false;
    }
    const gesso_residue *latest = &builder->residues[builder->view.residue_count - 1];
    size_t length = GESSO_MIN(site->residue_name.length, sizeof latest->name - 1);
    bool is_same = latest->number == site->residue_number &&
                   latest->insertion_code == site->insertion_code && latest->name[length] == 0;
    for (size_t i = 0; is_same && i < length; i++) {
        is_same = latest->name[i] == site->residue_name.start[i];
    }
    return is_same &&
           memcmp(&builder->chains[latest->chain].name, &site->chain, sizeof site->chain) == 0;
}

bool gesso_builder_add_site(gesso_builder *builder, const gesso_site *site, gesso_error *error) {
    if (!is_in_latest_residue(builder, site)) {
        gesso_residue_desc residue = {.name = site->residue_name,
                                      .chain = site->chain,
                                      .label = site->chain,
                                      .number = site->residue_number,
                                      .insertion_code = site->insertion_code,
                                      .follows_terminator = site->follows_terminator};
        if (!gesso_builder_add_residue(builder, &residue, error)) {
            return false;
        }
    }
    return gesso_builder_add_atom(builder, &site->atom, error);
}

bool gesso_builder_add_bond(gesso_builder *builder, uint32_t first, uint32_t second,
                            gesso_bond_order order, gesso_error *error) {
    if (first == second) {
        return true;
    }
    size_t index = builder->view.bond_count;
    if (index == UINT32_MAX) {
        return gesso_fail(error, "more than the limit of %zu bonds", index);
    }
    if (!gesso_reserve(&builder->bonds, &builder->bond_capacity, index + 1, sizeof *builder->bonds,
                       error) ||
        !gesso_reserve(&builder->bond_orders, &builder->order_capacity, index + 1, 1, error)) {
        return false;
    }
    builder->bond_orders[index] = (uint8_t)order;
    builder->bonds[index][0] = GESSO_MIN(first, second);
    builder->bonds[index][1] = GESSO_MAX(first, second);
    builder->view.bond_count++;
    return true;
}

/* Keeps the file's order. Each atom's bonds form a list, which is short in any real molecule. */
static bool drop_repeated_bonds(gesso_builder *builder, gesso_error *error) {
    size_t count = builder->view.bond_count;
    if (count == 0) {
        return true;
    }
    /* Both hold a bond's index plus one, or 0. */
    uint32_t *latest = gesso_allocate(builder->view.atom_count + count, sizeof *latest, error);
    if (!latest) {
        return false;
    }
    uint32_t *earlier = latest + builder->view.atom_count;
    uint32_t kept = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const uint32_t *bond = builder->bonds[i];
        uint32_t other = latest[bond[0]];
        size_t steps = 0;
        for (; other && builder->bonds[other - 1][1] != bond[1]; steps++) {
            other = earlier[other - 1];
        }
        if (!other) {
            ok = steps < MOST_BONDS_OF_AN_ATOM ||
                 gesso_fail(error, "an atom has more than the limit of %d bonds",
                            MOST_BONDS_OF_AN_ATOM);
            earlier[kept] = latest[bond[0]];
            latest[bond[0]] = kept + 1;
            builder->bond_orders[kept] = builder->bond_orders[i];
            memmove(builder->bonds[kept++], bond, sizeof *builder->bonds);
        } else {
            uint8_t *order = &builder->bond_orders[other - 1];
            *order = GESSO_MAX(*order, builder->bond_orders[i]);
        }
    }
    builder->view.bond_count = kept;
    free(latest);
    return ok;
}

void gesso_builder_publish(gesso_builder *builder) {
    gesso_molecule *view = &builder->view;
    view->positions = builder->positions;
    view->elements = builder->elements;
    view->flags = builder->flags;
    view->b_factors = builder->b_factors;
    view->residue_indices = builder->residue_indices;
    view->name_indices = builder->name_indices;
    view->residue_atoms = builder->residue_atoms;
    view->name_count = builder->atom_names.count;
    view->names = builder->atom_names.names;
    view->residues = builder->residues;
    view->chains = builder->chains;
    view->assembly_count = builder->recipes.assembly_ids.count;
    view->assembly_ids = builder->recipes.assembly_ids.names;
    view->bonds = builder->bonds;
    view->bond_orders = builder->bond_orders;
    view->altlocs = builder->altlocs;
    view->segment_count = builder->segments.count;
    view->segments = builder->segments.names;
    view->type_indices = builder->type_indices;
    view->type_count = builder->types.count;
    view->types = builder->types.names;
    view->radii = builder->radii;
    view->columns = builder->columns;
    for (size_t i = 0; i < view->column_count; i++) {
        builder->columns[i].values = builder->column_values[i];
    }
}

bool gesso_builder_finish_atoms(gesso_builder *builder, gesso_error *error) {
    if (!drop_repeated_bonds(builder, error)) {
        return false;
    }
    gesso_builder_publish(builder);
    gesso_classify_by_name(builder);
    if (!gesso_gather_residues(builder, error) || !gesso_flag_later_altlocs(builder, error) ||
        !gesso_classify(builder, error) ||
        (builder->type_rules && !gesso_apply_type_elements(builder, error))) {
        return false;
    }
    builder->view.bead_radius = gesso_bead_radius(&builder->view, builder->view.bead_radius);
    return (!builder->type_rules || gesso_apply_type_radii(builder, error)) &&
           gesso_sort_bead_names(builder, error) && gesso_check_precision(&builder->view, error);
}

bool gesso_builder_finish_topology(gesso_builder *builder, gesso_error *error) {
    gesso_topology *topology = builder->topology = gesso_topology_create(&builder->view, error);
    if (!topology || !gesso_settle_chains(builder, &topology->polymers, error)) {
        return false;
    }
    topology->basis = builder->view;
    topology->is_shared = true;
    return true;
}

gesso_molecule *gesso_builder_finish(gesso_builder *builder, gesso_error *error) {
    if (!gesso_builder_finish_atoms(builder, error) ||
        !gesso_builder_finish_topology(builder, error)) {
        gesso_molecule_destroy(&builder->view);
        return NULL;
    }
    return &builder->view;
}
