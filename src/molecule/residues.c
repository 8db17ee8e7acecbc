/* The builder starts a residue wherever the labels change, so one residue may come in pieces. Only
 * pieces that look incomplete are filed by their labels: most files have none. */
#include "molecule/residues.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/elements.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

enum {
    /* Of more pieces with the same labels and the same atoms, none are matched up. */
    MOST_NAMESAKES = 1024,
    /* Of each, only so many atoms are measured to. */
    MOST_MEASURED_ATOMS = 48
};

/* In ångströms, from an atom to the rest of its residue. */
static const float WIDEST_RESIDUE = 10;
static const uint32_t NO_PIECE = UINT32_MAX;

/* The latest piece that had an atom of some name, and a bit for each of its alternate locations. */
typedef struct name_use {
    uint32_t list, piece, letters;
} name_use;

typedef struct gathering {
    gesso_builder *builder;
    uint8_t *roles;
    uint32_t *namesakes; /* by chain: a number that chains of one name and one model share */
    gesso_names labels;
    uint32_t *firsts; /* by number in `labels`: the first piece of a list */
    uint32_t *nexts;  /* by piece */
    uint32_t *homes;  /* by piece: the piece that it joins, or itself */
    name_use *uses;
} gathering;

/* Residues of one chain number, place and, if `has_name`, name, have the same key. */
static gesso_name key_of(const gesso_residue *residue, uint32_t chain, bool has_name) {
    struct {
        uint32_t chain;
        int32_t number;
        uint16_t segment;
        char insertion_code, name[5];
    } key = {chain, residue->number, (uint16_t)residue->segment, residue->insertion_code, ""};
    _Static_assert(sizeof key == sizeof(gesso_name), "a key has no padding");
    memcpy(key.name, residue->name, has_name ? sizeof key.name : 0);
    gesso_name name;
    memcpy(&name, &key, sizeof name);
    return name;
}

static bool is_hydrogen(const gesso_molecule *molecule, size_t atom) {
    if (molecule->elements[atom] < GESSO_ELEMENT_COUNT) {
        return molecule->elements[atom] == GESSO_HYDROGEN;
    }
    const char *name = gesso_atom_name(molecule, atom);
    return name[gesso_is_digit(name[0])] == 'H';
}

/* Only hydrogens, or part of an amino acid or nucleotide without the middle of its backbone. */
static bool is_minor(const gathering *work, const gesso_residue *piece) {
    const gesso_molecule *molecule = &work->builder->view;
    for (size_t i = piece->first_atom; i < piece->first_atom + piece->atom_count; i++) {
        uint8_t role = work->roles[molecule->name_indices[i]];
        if (gesso_is_polymer(piece) ? role == GESSO_ROLE_CA || role == GESSO_ROLE_SUGAR_C4
                                    : !is_hydrogen(molecule, i)) {
            return false;
        }
    }
    return true;
}

static bool number_namesakes(gathering *work, gesso_error *error) {
    const gesso_builder *builder = work->builder;
    gesso_names pairs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < builder->view.chain_count; i++) {
        uint32_t words[4] = {builder->chains[i].model};
        gesso_names_find_key(&builder->chain_names, &builder->chains[i].name, &words[1]);
        gesso_name key;
        memcpy(&key, words, sizeof key);
        ok = gesso_names_add(&pairs, &key, &work->namesakes[i], error);
    }
    gesso_names_free(&pairs);
    return ok;
}

/* Nothing tells whether a ligand is complete. */
static bool file_incomplete(gathering *work, gesso_error *error) {
    const gesso_molecule *molecule = &work->builder->view;
    bool ok = true;
    for (size_t i = 0; ok && i < molecule->residue_count; i++) {
        const gesso_residue *piece = &molecule->residues[i];
        if (piece->kind == GESSO_RESIDUE_LIGAND || is_minor(work, piece)) {
            gesso_name key = key_of(piece, work->namesakes[piece->chain], true);
            ok = gesso_names_add(&work->labels, &key, &(uint32_t){0}, error);
        }
    }
    return ok;
}

static void list_namesakes(const gathering *work) {
    const gesso_molecule *molecule = &work->builder->view;
    memset(work->firsts, UINT8_MAX, work->labels.count * sizeof *work->firsts);
    for (uint32_t i = (uint32_t)molecule->residue_count; i-- > 0;) {
        const gesso_residue *piece = &molecule->residues[i];
        gesso_name key = key_of(piece, work->namesakes[piece->chain], true);
        uint32_t list;
        work->homes[i] = i;
        if (gesso_names_find_key(&work->labels, &key, &list)) {
            work->nexts[i] = work->firsts[list];
            work->firsts[list] = i;
        }
    }
}

/* Whether two pieces of a list have the same atom, as copies of a residue do. */
static bool has_repeats(const gathering *work, uint32_t list) {
    const gesso_molecule *molecule = &work->builder->view;
    for (uint32_t at = work->firsts[list]; at != NO_PIECE; at = work->nexts[at]) {
        const gesso_residue *piece = &molecule->residues[at];
        for (size_t i = piece->first_atom; i < piece->first_atom + piece->atom_count; i++) {
            unsigned altloc = molecule->altlocs ? (unsigned char)molecule->altlocs[i] : 0;
            uint32_t letter = altloc ? 1U << altloc % 32 : UINT32_MAX;
            name_use *use = &work->uses[molecule->name_indices[i]];
            uint32_t letters = use->list == list + 1 ? use->letters : 0;
            if (use->piece != at && letters & letter) {
                return true;
            }
            *use = (name_use){list + 1, at, letters | letter};
        }
    }
    return false;
}

static uint32_t find_nearest_major(const gathering *work, const uint32_t *majors, size_t count,
                                   uint32_t minor) {
    const gesso_molecule *molecule = &work->builder->view;
    const float *place = molecule->positions[molecule->residues[minor].first_atom];
    float least = WIDEST_RESIDUE * WIDEST_RESIDUE;
    uint32_t nearest = minor;
    for (size_t k = 0; k < count; k++) {
        const gesso_residue *piece = &molecule->residues[majors[k]];
        for (size_t i = 0; i < GESSO_MIN(piece->atom_count, (size_t)MOST_MEASURED_ATOMS); i++) {
            float squared =
                gesso_squared_distance(place, molecule->positions[piece->first_atom + i]);
            nearest = squared < least ? majors[k] : nearest;
            least = GESSO_MIN(least, squared);
        }
    }
    return nearest;
}

static void find_homes(const gathering *work, uint32_t list) {
    const gesso_residue *pieces = work->builder->residues;
    uint32_t first = work->firsts[list];
    /* Particles of one numbered molecule have the names of their types, which repeat. */
    if (work->nexts[first] == NO_PIECE || !pieces[first].name[0] || !has_repeats(work, list)) {
        for (uint32_t at = first; at != NO_PIECE; at = work->nexts[at]) {
            work->homes[at] = first;
        }
        return;
    }
    uint32_t majors[MOST_NAMESAKES];
    size_t count = 0, piece_count = 0;
    for (uint32_t at = first; at != NO_PIECE; at = work->nexts[at]) {
        if (piece_count++ == MOST_NAMESAKES) {
            return;
        }
        majors[count] = at;
        count += !is_minor(work, &pieces[at]);
    }
    for (uint32_t at = first; at != NO_PIECE; at = work->nexts[at]) {
        work->homes[at] =
            is_minor(work, &pieces[at]) ? find_nearest_major(work, majors, count, at) : at;
    }
}

/* A chain's first residue, met again, was taken for the start of a further copy. */
static void rejoin_chains(const gathering *work) {
    gesso_builder *builder = work->builder;
    uint32_t *targets = work->namesakes;
    for (uint32_t i = 0; i < builder->view.chain_count; i++) {
        uint32_t other = builder->residues[work->homes[builder->chains[i].first_residue]].chain;
        targets[i] = other < i ? targets[other] : i;
    }
    for (size_t i = 0; i < builder->view.residue_count; i++) {
        builder->residues[i].chain = targets[builder->residues[i].chain];
    }
}

static bool merge_pieces(const gathering *work, gesso_error *error) {
    gesso_builder *builder = work->builder;
    builder->residue_atoms = gesso_allocate(builder->view.atom_count, sizeof(uint32_t), error);
    if (!builder->residue_atoms) {
        return false;
    }
    rejoin_chains(work);
    gesso_residue *residues = builder->residues;
    uint32_t *numbers = work->nexts;
    for (size_t i = 0; i < builder->view.residue_count; i++) {
        residues[work->homes[i]].atom_count += work->homes[i] != i ? residues[i].atom_count : 0;
    }
    uint32_t count = 0, start = 0;
    for (size_t i = 0; i < builder->view.residue_count; i++) {
        if (work->homes[i] == i) {
            numbers[i] = count;
            residues[count] = residues[i];
            residues[count].first_atom = start;
            start += residues[count].atom_count;
            residues[count++].atom_count = 0;
        }
    }
    builder->view.residue_count = count;
    for (uint32_t atom = 0; atom < builder->view.atom_count; atom++) {
        uint32_t *index = &builder->residue_indices[atom];
        *index = numbers[work->homes[*index]];
        builder->residue_atoms[residues[*index].first_atom + residues[*index].atom_count++] = atom;
    }
    return gesso_renumber_chains(builder, error);
}

static bool gather_filed(gathering *work, gesso_error *error) {
    const gesso_molecule *molecule = &work->builder->view;
    if (!(work->firsts = gesso_allocate(work->labels.count, sizeof(uint32_t), error)) ||
        !(work->nexts = gesso_allocate(molecule->residue_count, sizeof(uint32_t), error)) ||
        !(work->homes = gesso_allocate(molecule->residue_count, sizeof(uint32_t), error)) ||
        !(work->uses = gesso_allocate(molecule->name_count, sizeof(name_use), error))) {
        return false;
    }
    list_namesakes(work);
    for (uint32_t list = 0; list < work->labels.count; list++) {
        find_homes(work, list);
    }
    for (size_t i = 0; i < molecule->residue_count; i++) {
        if (work->homes[i] != i) {
            return merge_pieces(work, error);
        }
    }
    return true;
}

bool gesso_gather_residues(gesso_builder *builder, gesso_error *error) {
    gathering work = {builder, gesso_roles_create(&builder->view, error),
                      .namesakes =
                          gesso_allocate(builder->view.chain_count, sizeof(uint32_t), error)};
    bool ok = work.roles && work.namesakes && number_namesakes(&work, error) &&
              file_incomplete(&work, error) &&
              (work.labels.count == 0 || gather_filed(&work, error));
    free(work.roles);
    free(work.namesakes);
    gesso_names_free(&work.labels);
    free(work.firsts);
    free(work.nexts);
    free(work.homes);
    free(work.uses);
    return ok;
}

/* Residues of different names at one place are alternate locations of each other. */
bool gesso_flag_later_altlocs(gesso_builder *builder, gesso_error *error) {
    const gesso_molecule *molecule = &builder->view;
    gesso_names places = {0};
    char *firsts = NULL; /* by number in `places` */
    size_t capacity = 0;
    bool ok = true;
    for (int pass = 0; builder->altlocs && pass < 2; pass++) {
        for (size_t atom = 0; ok && atom < molecule->atom_count; atom++) {
            char letter = builder->altlocs[atom];
            if (!letter) {
                continue;
            }
            const gesso_residue *residue = gesso_residue_of(molecule, atom);
            gesso_name key = key_of(residue, residue->chain, false);
            size_t known = places.count;
            uint32_t place;
            ok = gesso_reserve(&firsts, &capacity, known + 1, 1, error) &&
                 gesso_names_add(&places, &key, &place, error);
            if (ok && (place == known || letter < firsts[place])) {
                firsts[place] = letter;
            }
            if (ok && pass == 1 && letter != firsts[place]) {
                builder->flags[atom] |= GESSO_ATOM_LATER_ALTLOC;
            }
        }
    }
    gesso_names_free(&places);
    free(firsts);
    return ok;
}
