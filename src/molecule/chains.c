/* What a molecule's public residues and chains take from its polymers. */
#include "molecule/residues.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    LETTERS = 26,
    /* How far to look for a helix's other end. The longest coiled coils are shorter. */
    LONGEST_SPAN = 2000
};

bool gesso_renumber_chains(gesso_builder *builder, gesso_error *error) {
    size_t old_count = builder->view.chain_count;
    uint32_t *numbers = gesso_allocate(old_count, sizeof *numbers, error); /* each plus one */
    gesso_chain *chains = numbers ? gesso_allocate(old_count, sizeof *chains, error) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; chains && i < builder->view.residue_count; i++) {
        uint32_t *chain = &builder->residues[i].chain;
        if (!numbers[*chain]) {
            chains[count] = builder->chains[*chain];
            chains[count].first_residue = i;
            numbers[*chain] = ++count;
        }
        *chain = numbers[*chain] - 1;
    }
    if (chains) {
        free(builder->chains);
        builder->chains = chains;
        builder->chain_capacity = old_count;
        builder->view.chain_count = count;
        gesso_builder_publish(builder);
    }
    free(numbers);
    return chains != NULL;
}

/* A residue that is all later alternate locations is in no polymer, and goes by its name. */
static void set_kinds(gesso_builder *builder, const gesso_polymers *polymers) {
    const gesso_molecule *molecule = &builder->view;
    for (size_t i = 0; i < molecule->residue_count; i++) {
        gesso_residue *residue = &builder->residues[i];
        if (gesso_is_polymer(residue) &&
            !(molecule->altlocs && molecule->flags[gesso_residue_atom(molecule, residue, 0)] &
                                       GESSO_ATOM_LATER_ALTLOC)) {
            residue->kind = GESSO_RESIDUE_LIGAND;
        }
    }
    for (size_t i = 0; i < polymers->count; i++) {
        const gesso_monomer *monomer = &polymers->monomers[i];
        builder->residues[monomer->residue].kind =
            monomer->is_nucleic ? GESSO_RESIDUE_NUCLEIC : GESSO_RESIDUE_PROTEIN;
    }
}

/* A to Z, then AA, AB and so on, passing over the names that the file uses. */
static gesso_name next_name(const gesso_builder *builder, size_t *used) {
    gesso_name name;
    do {
        name = (gesso_name){0};
        for (size_t rest = ++*used; rest > 0; rest = (rest - 1) / LETTERS) {
            memmove(name.text + 1, name.text, strlen(name.text));
            name.text[0] = (char)('A' + (rest - 1) % LETTERS);
        }
    } while (gesso_names_find_key(&builder->chain_names, &name, &(uint32_t){0}));
    return name;
}

static const gesso_chain *chain_of(const gesso_builder *builder, const gesso_monomer *monomer) {
    return &builder->chains[builder->residues[monomer->residue].chain];
}

/* Where several polymers have no name, each becomes a chain with a letter of its own. */
static bool name_polymers(gesso_builder *builder, const gesso_polymers *polymers,
                          gesso_error *error) {
    size_t unnamed = 0;
    bool has_unnamed_chain =
        gesso_names_find(&builder->chain_names, gesso_text_from(""), &(uint32_t){0});
    for (size_t i = 0; has_unnamed_chain && i < polymers->count;
         i = gesso_polymer_end(polymers, i)) {
        unnamed += !chain_of(builder, &polymers->monomers[i])->name.text[0];
    }
    if (unnamed == 0) {
        return true;
    }
    if (!gesso_reserve(&builder->chains, &builder->chain_capacity,
                       builder->view.chain_count + unnamed, sizeof(gesso_chain), error)) {
        return false;
    }
    for (size_t first = 0, end, used = 0; first < polymers->count; first = end) {
        end = gesso_polymer_end(polymers, first);
        uint32_t chain = builder->residues[polymers->monomers[first].residue].chain;
        if (builder->chains[chain].name.text[0]) {
            continue;
        }
        if (unnamed > 1) {
            builder->chains[builder->view.chain_count] =
                (gesso_chain){next_name(builder, &used), .model = builder->chains[chain].model,
                              .is_unnamed = true};
            chain = (uint32_t)builder->view.chain_count++;
        }
        for (size_t i = first; i < end; i++) {
            builder->residues[polymers->monomers[i].residue].chain = chain;
        }
    }
    return gesso_renumber_chains(builder, error);
}

/* Numbers need not rise along a chain, so they decide only where the span's far end is missing. */
static void mark_span(gesso_builder *builder, const gesso_polymers *polymers,
                      const gesso_span *span, size_t start) {
    const gesso_monomer *first = &polymers->monomers[start];
    ptrdiff_t step = span->is_backwards ? -1 : 1;
    size_t room = span->is_backwards ? start + 1 : polymers->count - start;
    ptrdiff_t most = (ptrdiff_t)GESSO_MIN(room, (size_t)LONGEST_SPAN);
    ptrdiff_t length = 0;
    for (ptrdiff_t i = 0;
         i < most && chain_of(builder, first + i * step) == chain_of(builder, first); i++) {
        const gesso_residue *residue = &builder->residues[first[i * step].residue];
        if (residue->number == span->numbers[!span->is_backwards] &&
            residue->insertion_code == span->far_insertion_code) {
            length = i + 1;
            break;
        }
        length += length == i && residue->number >= span->numbers[0] &&
                  residue->number <= span->numbers[1];
    }
    for (ptrdiff_t i = 0; i < length; i++) {
        builder->residues[first[i * step].residue].secondary = span->secondary;
    }
    builder->view.has_secondary |= length > 0;
}

static bool mark_spans(gesso_builder *builder, const gesso_polymers *polymers, gesso_error *error) {
    if (builder->span_count == 0) {
        return true;
    }
    /* By residue: its monomer's index plus one. */
    uint32_t *places = gesso_allocate(builder->view.residue_count, sizeof *places, error);
    if (!places) {
        return false;
    }
    for (uint32_t i = 0; i < polymers->count; i++) {
        places[polymers->monomers[i].residue] = i + 1;
    }
    for (size_t i = 0; i < builder->span_count; i++) {
        uint32_t place = places[builder->residue_indices[builder->spans[i].atom]];
        if (place) {
            mark_span(builder, polymers, &builder->spans[i], place - 1);
        }
    }
    free(places);
    return true;
}

bool gesso_settle_chains(gesso_builder *builder, const gesso_polymers *polymers,
                         gesso_error *error) {
    set_kinds(builder, polymers);
    return mark_spans(builder, polymers, error) && name_polymers(builder, polymers, error);
}
