#include "molecule/builder.h"

#include "base/memory.h"
#include "molecule/classify.h"

#include <stdlib.h>

enum {
    MOST_ATOMS = 500000000,
    FIRST_ATOM_CAPACITY = 2048
};

gesso_builder *gesso_builder_create(const char *format, const char *path, gesso_error *error) {
    gesso_builder *builder = gesso_allocate(1, sizeof *builder + strlen(path) + 1, error);
    if (builder) {
        builder->view.format = format;
        builder->path = memcpy(builder + 1, path, strlen(path) + 1);
    }
    return builder;
}

void gesso_molecule_destroy(gesso_molecule *molecule) {
    gesso_builder *builder = (gesso_builder *)molecule;
    if (!builder) {
        return;
    }
    free(builder->positions);
    free(builder->elements);
    free(builder->flags);
    free(builder->b_factors);
    free(builder->residue_indices);
    free(builder->name_indices);
    free(builder->residues);
    free(builder->chains);
    free(builder->latest_chains);
    gesso_names_free(&builder->atom_names);
    gesso_names_free(&builder->chain_names);
    gesso_recipes_free(&builder->recipes);
    free(builder);
}

void gesso_builder_close_chains(gesso_builder *builder) {
    builder->first_open_chain = builder->view.chain_count;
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
        builder->chains[chain] = (gesso_chain){desc->chain, (uint32_t)builder->view.residue_count};
        builder->latest_chains[name] = (uint32_t)chain;
    }
    residue->chain = builder->latest_chains[name];
    return true;
}

bool gesso_builder_add_residue(gesso_builder *builder, const gesso_residue_desc *desc,
                               gesso_error *error) {
    gesso_residue residue = {.number = desc->number,
                             .insertion_code = desc->insertion_code,
                             .first_atom = (uint32_t)builder->view.atom_count};
    memcpy(residue.name, desc->name.start, GESSO_MIN(desc->name.length, sizeof residue.name - 1));
    size_t index = builder->view.residue_count;
    if (!choose_chain(builder, desc, &residue, error) ||
        !gesso_recipes_label(&builder->recipes, &desc->label, residue.first_atom, error) ||
        !gesso_reserve(&builder->residues, &builder->residue_capacity, index + 1, sizeof residue,
                       error)) {
        return false;
    }
    /* Residues of different names at one place in a chain are altlocs of each other. */
    if (index == 0 || builder->residues[index - 1].chain != residue.chain ||
        !has_same_number(&builder->residues[index - 1], &residue)) {
        builder->shown_altloc = 0;
    }
    builder->residues[builder->view.residue_count++] = residue;
    return true;
}

static bool grow_atoms(gesso_builder *builder, gesso_error *error) {
    if (builder->atom_capacity >= MOST_ATOMS) {
        return gesso_fail(error, "more than the limit of %d atoms", MOST_ATOMS);
    }
    size_t wanted = GESSO_MAX(2 * builder->atom_capacity, (size_t)FIRST_ATOM_CAPACITY);
    wanted = GESSO_MIN(wanted, (size_t)MOST_ATOMS);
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
    };
    for (size_t i = 0; i < GESSO_COUNT(arrays); i++) {
        size_t capacity = builder->atom_capacity;
        if (!gesso_reserve(arrays[i].address, &capacity, wanted, arrays[i].item_size, error)) {
            return false;
        }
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
    if (!builder->shown_altloc) {
        builder->shown_altloc = atom->altloc;
    }
    bool is_later = atom->altloc && atom->altloc != builder->shown_altloc;
    size_t residue = builder->view.residue_count - 1;
    memcpy(builder->positions[index], atom->position, sizeof atom->position);
    builder->b_factors[index] = atom->b_factor;
    builder->residue_indices[index] = (uint32_t)residue;
    builder->residues[residue].atom_count++;
    builder->elements[index] = atom->element;
    builder->flags[index] = (uint8_t)((is_later ? GESSO_ATOM_LATER_ALTLOC : 0) |
                                      (atom->is_hetero ? GESSO_ATOM_HETERO : 0));
    builder->view.atom_count++;
    return true;
}

gesso_molecule *gesso_builder_finish(gesso_builder *builder) {
    gesso_molecule *view = &builder->view;
    view->positions = builder->positions;
    view->elements = builder->elements;
    view->flags = builder->flags;
    view->b_factors = builder->b_factors;
    view->residue_indices = builder->residue_indices;
    view->name_indices = builder->name_indices;
    view->name_count = builder->atom_names.count;
    view->names = builder->atom_names.names;
    view->residues = builder->residues;
    view->chains = builder->chains;
    view->assembly_count = builder->recipes.assembly_ids.count;
    view->assembly_ids = builder->recipes.assembly_ids.names;
    gesso_classify(builder);
    return view;
}
