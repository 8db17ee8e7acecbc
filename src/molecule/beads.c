#include "molecule/beads.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "molecule/categories.h"
#include "molecule/classify.h"
#include "molecule/type_rules.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLE_COUNT = 16
};

/* Half the sigma of a regular Martini bead. */
static const float MARTINI_RADIUS = 2.35F;

/* The bonds that hold in Martini 2 and 3 for every residue with both beads, unless it has the third
 * as well. Nearness says nothing: beads that touch are as near as bonded ones. */
static const char *const BEAD_BONDS[] = {
    /* Amino acids and nucleotides. */
    "BB SC1", "SC1 SC2", "SC1 SC3 SC5", "SC2 SC3 SC5", "SC2 SC4", "SC3 SC4 SC5", "SC4 SC5",
    "BB1 BB2", "BB2 BB3", "BB3 SC1",
    /* Lipids: heads, linkers, and then tails, whose beads are saturated (C) or not (D, T). */
    "NC3 PO4", "NH3 PO4", "GL0 PO4", "CNO PO4", "PO4 GL1", "PO4 AM1", "GL1 GL2 OH1", "AM1 AM2",
    "GL1 C1A", "GL1 D1A", "GL2 C1B", "GL2 D1B", "AM1 T1A", "AM1 C1A", "AM2 C1B", "T1A C2A",
    "?1A ?2A", "?2A ?3A", "?3A ?4A", "?4A ?5A", "?5A ?6A", "?1B ?2B", "?2B ?3B", "?3B ?4B",
    "?4B ?5B", "?5B ?6B",
    /* Cholesterol's frame, on which its other beads are placed. */
    "ROH R2", "ROH R3", "R2 R3", "R2 C1", "R3 C1", "C1 C2 C3"};

uint32_t gesso_molecule_element_color(const gesso_molecule *molecule, size_t atom) {
    const gesso_type_rule *rule = gesso_coloring_rule(gesso_builder_of(molecule), atom);
    if (rule) {
        return rule->color;
    }
    if (molecule->elements[atom] || molecule->bead_radius == 0) {
        return gesso_element_at(molecule->elements[atom])->color;
    }
    /* A numbered type keeps its colour, whichever others a frame has. */
    uint32_t index = molecule->name_indices[atom];
    const gesso_name *name = &molecule->names[index];
    int64_t type;
    const char *stop = gesso_parse_integer(name->text, name->text + sizeof name->text, &type);
    return gesso_type_color(stop && !*stop ? type : (int64_t)index + 1);
}

/* The median distance from some atoms to their nearest neighbours. It holds in any unit. */
static float find_spacing(const gesso_molecule *molecule) {
    float samples[3][SAMPLE_COUNT];
    float nearest[SAMPLE_COUNT];
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const float *position = molecule->positions[molecule->atom_count * i / SAMPLE_COUNT];
        for (int axis = 0; axis < 3; axis++) {
            samples[axis][i] = position[axis];
        }
        nearest[i] = INFINITY;
    }
    for (size_t atom = 0; atom < molecule->atom_count; atom++) {
        const float *position = molecule->positions[atom];
#pragma omp simd
        for (size_t i = 0; i < SAMPLE_COUNT; i++) {
            float x = samples[0][i] - position[0];
            float y = samples[1][i] - position[1];
            float z = samples[2][i] - position[2];
            float square = x * x + y * y + z * z;
            square = square > 0 ? square : INFINITY;
            nearest[i] = GESSO_MIN(nearest[i], square);
        }
    }
    return sqrtf(gesso_median(nearest, SAMPLE_COUNT));
}

float gesso_bead_radius(const gesso_molecule *molecule, float known) {
    uint32_t bead_count = 0;
    for (size_t i = 0; i < molecule->atom_count; i++) {
        bead_count += molecule->elements[i] == 0;
    }
    if (bead_count <= molecule->atom_count / 2) {
        return 0;
    }
    if (known > 0) {
        return known;
    }
    for (size_t i = 0; i < molecule->name_count; i++) {
        if (gesso_is_bead_name(molecule->names[i].text)) {
            return MARTINI_RADIUS;
        }
    }
    float spacing = find_spacing(molecule);
    return isfinite(spacing) ? spacing / 2 : gesso_element_at(0)->radius;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

bool gesso_sort_bead_names(gesso_builder *builder, gesso_error *error) {
    gesso_names old = builder->atom_names;
    if (builder->view.bead_radius == 0 || !gesso_is_letter(old.names[0].text[0])) {
        return true;
    }
    gesso_name *sorted = gesso_allocate(old.count, sizeof *sorted, error);
    if (!sorted) {
        return false;
    }
    memcpy(sorted, old.names, old.count * sizeof *sorted);
    qsort(sorted, old.count, sizeof *sorted, compare_names);
    builder->atom_names = (gesso_names){0};
    bool ok = gesso_names_add_all(&builder->atom_names,
                                  &(gesso_names){.names = sorted, .count = old.count}, error);
    for (size_t i = 0; ok && i < builder->view.atom_count; i++) {
        uint32_t *index = &builder->name_indices[i];
        gesso_names_find_key(&builder->atom_names, &old.names[*index], index);
    }
    free(sorted);
    gesso_names_free(&old);
    gesso_builder_publish(builder);
    return ok;
}

/* A question mark stands for `letter`. Gives GESSO_NO_ATOM for a name that is not there. */
static uint32_t find_name(const gesso_molecule *molecule, gesso_text word, char letter) {
    gesso_name name;
    gesso_name_set(&name, word, NULL);
    name.text[0] = (char)(name.text[0] == '?' ? letter : name.text[0]);
    for (uint32_t i = 0; word.length > 0 && i < molecule->name_count; i++) {
        if (strcmp(molecule->names[i].text, name.text) == 0) {
            return i;
        }
    }
    return GESSO_NO_ATOM;
}

gesso_bead_rules gesso_bead_rules_for(const gesso_molecule *molecule) {
    static const char LETTERS[][2] = {{'C', 'C'}, {'C', 'D'}, {'D', 'C'}, {'D', 'D'}};
    gesso_bead_rules rules = {0};
    for (size_t i = 0; i < GESSO_COUNT(BEAD_BONDS); i++) {
        for (size_t k = 0; k < (BEAD_BONDS[i][0] == '?' ? GESSO_COUNT(LETTERS) : 1); k++) {
            gesso_text words = gesso_text_from(BEAD_BONDS[i]);
            uint32_t *names = rules.names[rules.count];
            for (int end = 0; end < 3; end++) {
                names[end] = find_name(molecule, gesso_text_next_word(&words), LETTERS[k][end % 2]);
            }
            rules.count += names[0] != GESSO_NO_ATOM && names[1] != GESSO_NO_ATOM;
        }
    }
    return rules;
}

size_t gesso_find_bead_bonds(const gesso_bead_rules *rules, const gesso_molecule *molecule,
                             const uint32_t *beads, size_t bead_count,
                             uint32_t pairs[GESSO_MOST_BEAD_BONDS][2]) {
    size_t count = 0;
    for (size_t rule = 0; rule < rules->count; rule++) {
        size_t matches[3] = {0};
        for (size_t i = 0; i < bead_count; i++) {
            for (int end = 0; end < 3; end++) {
                if (molecule->name_indices[beads[i]] == rules->names[rule][end]) {
                    pairs[count][end % 2] = beads[i];
                    matches[end]++;
                }
            }
        }
        count += matches[0] == 1 && matches[1] == 1 && matches[2] == 0;
    }
    return count;
}
