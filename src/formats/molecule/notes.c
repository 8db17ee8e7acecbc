#include "formats/molecule/notes.h"

#include "base/memory.h"
#include "molecule/measure.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

enum {
    /* How many alternate locations of a linked atom count. */
    MOST_LOCATIONS = 8,
    FULL_CONFIDENCE = 100
};

/* Above a disulphide's 2.05 Å. */
static const float LONGEST_BOND = 2.5F;

struct gesso_note {
    uint8_t kind;
    uint32_t places[2]; /* numbers in `places` */
    int32_t numbers[2];
    char insertion_codes[2];
    gesso_name atoms[2];
};

/* The residues at each place, as lists. Entries are a residue's index plus one, or 0 for none. */
typedef struct residue_lists {
    uint32_t *first; /* by place */
    uint32_t *next;  /* by residue */
} residue_lists;

static gesso_name place_key(uint32_t chain, int32_t number, char insertion_code, uint32_t model) {
    const uint32_t words[4] = {chain, (uint32_t)number, (unsigned char)insertion_code, model};
    gesso_name key;
    memcpy(&key, words, sizeof key);
    return key;
}

bool gesso_notes_add(gesso_notes *notes, uint8_t kind, const gesso_place ends[2],
                     gesso_error *error) {
    gesso_note note = {.kind = kind,
                       .numbers = {ends[0].number, ends[1].number},
                       .insertion_codes = {ends[0].insertion_code, ends[1].insertion_code}};
    for (int i = 0; i < 2; i++) {
        uint32_t chain;
        if (!gesso_names_add_text(&notes->chains, ends[i].chain, &chain, error) ||
            (kind == GESSO_NOTE_LINK && !gesso_name_set(&note.atoms[i], ends[i].atom, error))) {
            return false;
        }
        gesso_name key = place_key(chain, ends[i].number, ends[i].insertion_code, notes->model);
        if (!gesso_names_add(&notes->places, &key, &note.places[i], error)) {
            return false;
        }
    }
    if (!gesso_reserve(&notes->items, &notes->capacity, notes->count + 1, sizeof note, error)) {
        return false;
    }
    notes->items[notes->count++] = note;
    return true;
}

void gesso_notes_free(gesso_notes *notes) {
    gesso_names_free(&notes->chains);
    gesso_names_free(&notes->places);
    free(notes->items);
    *notes = (gesso_notes){0};
}

static void fill_lists(const gesso_notes *notes, const gesso_builder *builder,
                       const residue_lists *lists) {
    for (size_t i = builder->view.residue_count; i-- > 0;) {
        const gesso_residue *residue = &builder->residues[i];
        uint32_t chain;
        uint32_t place;
        if (gesso_names_find_key(&notes->chains, &builder->chains[residue->chain].name, &chain)) {
            gesso_name key =
                place_key(chain, residue->number, residue->insertion_code,
                          notes->is_by_model ? builder->chains[residue->chain].model : 0);
            if (gesso_names_find_key(&notes->places, &key, &place)) {
                lists->next[i] = lists->first[place];
                lists->first[place] = (uint32_t)i + 1;
            }
        }
    }
}

static size_t find_atoms(const gesso_builder *builder, const gesso_residue *residue,
                         const gesso_name *name, uint32_t atoms[MOST_LOCATIONS]) {
    uint32_t wanted;
    size_t count = 0;
    bool is_known = gesso_names_find_key(&builder->atom_names, name, &wanted);
    for (uint32_t i = 0; is_known && i < residue->atom_count && count < MOST_LOCATIONS; i++) {
        if (builder->name_indices[residue->first_atom + i] == wanted) {
            atoms[count++] = residue->first_atom + i;
        }
    }
    return count;
}

/* Of atoms with several locations, those are joined that lie a bond apart. */
static bool add_link(const gesso_note *note, const uint32_t entries[2], gesso_builder *builder,
                     gesso_error *error) {
    uint32_t atoms[2][MOST_LOCATIONS];
    size_t counts[2];
    for (int end = 0; end < 2; end++) {
        counts[end] = find_atoms(builder, &builder->residues[entries[end] - 1], &note->atoms[end],
                                 atoms[end]);
    }
    for (size_t i = 0; i < counts[0]; i++) {
        for (size_t j = 0; j < counts[1]; j++) {
            const float *a = builder->positions[atoms[0][i]];
            const float *b = builder->positions[atoms[1][j]];
            bool is_mixed = counts[0] > 1 && counts[1] > 1 && i != j;
            bool is_near = gesso_squared_distance(a, b) < LONGEST_BOND * LONGEST_BOND;
            if (((is_near && !is_mixed) || counts[0] * counts[1] == 1) &&
                !gesso_builder_add_bond(builder, atoms[0][i], atoms[1][j], GESSO_BOND_UNKNOWN,
                                        error)) {
                return false;
            }
        }
    }
    return true;
}

static bool apply_note(const gesso_note *note, const residue_lists *lists, gesso_builder *builder,
                       gesso_error *error) {
    uint32_t entries[2] = {lists->first[note->places[0]], lists->first[note->places[1]]};
    if (note->kind != GESSO_NOTE_LINK) {
        int from = entries[0] ? 0 : 1;
        for (uint32_t entry = entries[from]; entry; entry = lists->next[entry - 1]) {
            gesso_span span = {builder->residues[entry - 1].first_atom,
                               {note->numbers[0], note->numbers[1]},
                               note->insertion_codes[!from],
                               note->kind,
                               (uint16_t)from};
            if (!gesso_builder_add_span(builder, span, error)) {
                return false;
            }
        }
        return true;
    }
    while (entries[0] && entries[1]) {
        if (!add_link(note, entries, builder, error)) {
            return false;
        }
        entries[0] = lists->next[entries[0] - 1];
        entries[1] = lists->next[entries[1] - 1];
    }
    return true;
}

bool gesso_notes_apply(const gesso_notes *notes, gesso_builder *builder, gesso_error *error) {
    if (notes->count == 0) {
        return true;
    }
    uint32_t *entries =
        gesso_allocate(notes->places.count + builder->view.residue_count, sizeof *entries, error);
    if (!entries) {
        return false;
    }
    residue_lists lists = {entries, entries + notes->places.count};
    fill_lists(notes, builder, &lists);
    bool ok = true;
    for (size_t i = 0; ok && i < notes->count; i++) {
        ok = apply_note(&notes->items[i], &lists, builder, error);
    }
    free(entries);
    return ok;
}

void gesso_note_plddt(gesso_builder *builder) {
    float highest = 0;
    for (size_t i = 0; i < builder->view.atom_count; i++) {
        highest = GESSO_MAX(highest, builder->b_factors[i]);
    }
    builder->view.has_plddt = highest > 0 && highest <= FULL_CONFIDENCE;
    float scale = gesso_confidence_scale(builder->b_factors, builder->view.atom_count);
    for (size_t i = 0; scale != 1 && i < builder->view.atom_count; i++) {
        builder->b_factors[i] *= scale;
    }
}
