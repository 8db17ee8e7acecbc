#include "molecule/categories.h"

#include "base/memory.h"
#include "molecule/builder.h"
#include "molecule/color_maps.h"
#include "molecule/selection_words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SLOTS = GESSO_MOST_LEGEND_ENTRIES,
    /* Floats hold every whole number up to this. */
    LARGEST_CATEGORY = 1 << 24,
    /* Words have the values from here to twice this, which are seldom those of numbers. */
    FIRST_WORD = LARGEST_CATEGORY / 2
};

/* As many as a legend holds, and no two alike. */
static const uint32_t TYPE_COLORS[SLOTS] = {
    0xe0705f, 0x5b8fd6, 0xe8c552, 0x62b77a, 0xaa77cc, 0xee9a4d, 0x5cc2c7, 0xe592b8,
    0x9a7660, 0xaabb22, 0x6666bb, 0xbbbbbb, 0xcc5588, 0x9999ff, 0xddee88, 0x339977,
    0x9999aa, 0xbb8822, 0x33ddaa, 0xdd99ff, 0xbb5500, 0x99eecc, 0x557788, 0xffbbbb};

/* Columns that hold categories, however many or few there are. */
static const char CATEGORY_COLUMNS[] =
    "type mol molecule mol_id resid cluster c_cluster grain proc procp1 tags";

static size_t slot_of(int64_t number) {
    return (size_t)((number % SLOTS + SLOTS + SLOTS - 1) % SLOTS);
}

uint32_t gesso_type_color(int64_t number) {
    return TYPE_COLORS[slot_of(number)];
}

float gesso_word_value(const gesso_name *word) {
    uint64_t hash = 0;
    for (const char *letter = word->text; *letter; letter++) {
        hash = (hash ^ hash >> 29 ^ (uint8_t)*letter) * GESSO_HASH_MULTIPLIER;
    }
    return (float)(FIRST_WORD + (hash >> 32) % FIRST_WORD);
}

static bool is_whole(float value) {
    return fabsf(value) <= LARGEST_CATEGORY && value == (float)(int32_t)value;
}

/* A number starts at the colour that a type of that number has, and a word at the first. */
static size_t first_slot(const gesso_categories *known, float value) {
    return known->has_words ? 0 : slot_of((int64_t)value);
}

/* The value's slot, or else the first free one for it, or else SLOTS. */
static size_t find_slot(const gesso_categories *known, float value) {
    for (size_t i = 0, slot = first_slot(known, value); i < SLOTS; i++, slot = (slot + 1) % SLOTS) {
        if (!known->names[slot].text[0] || known->values[slot] == value) {
            return slot;
        }
    }
    return SLOTS;
}

static const gesso_name *find_word(const gesso_molecule *molecule, float value) {
    const gesso_builder *builder = value >= FIRST_WORD ? gesso_builder_of(molecule) : NULL;
    for (size_t i = 0; builder && i < builder->words.count; i++) {
        if (gesso_word_value(&builder->words.names[i]) == value) {
            return &builder->words.names[i];
        }
    }
    return NULL;
}

static void note_value(gesso_categories *known, const gesso_molecule *molecule, float value) {
    known->has_words |= known->count == 0 && find_word(molecule, value);
    size_t slot = find_slot(known, value);
    known->are_too_many |= slot == SLOTS;
    if (slot == SLOTS || known->names[slot].text[0]) {
        known->repeats += slot < SLOTS;
        return;
    }
    const gesso_name *word = find_word(molecule, value);
    if (word) {
        known->names[slot] = *word;
    } else {
        snprintf(known->names[slot].text, sizeof(gesso_name), "%d", (int)value);
    }
    known->values[slot] = value;
    known->count++;
}

void gesso_note_categories(gesso_atom_list list, gesso_coloring *coloring) {
    gesso_categories *known = &coloring->categories;
    const float *values = gesso_molecule_column(list.molecule, coloring->column);
    for (size_t i = 0; i < list.count && !known->has_fractions; i++) {
        float value = values[list.atoms[i]];
        known->has_fractions = !is_whole(value) && !isnan(value);
        if (is_whole(value) && !known->are_too_many) {
            note_value(known, list.molecule, value);
        }
    }
}

bool gesso_has_categories(const gesso_coloring *coloring) {
    const gesso_categories *known = &coloring->categories;
    if (known->has_words || known->are_asked_for) {
        return true;
    }
    bool are_few = !known->are_too_many && known->count > 1 && known->repeats >= known->count;
    return known->count > 0 && !known->has_fractions && coloring->map.count == 0 &&
           (are_few || gesso_spelling_is(gesso_text_from(coloring->column), CATEGORY_COLUMNS));
}

static uint32_t category_color(const gesso_categories *known, float value) {
    if (!is_whole(value)) {
        return GESSO_NO_VALUE_COLOR;
    }
    size_t slot = known->are_too_many ? SLOTS : find_slot(known, value);
    return TYPE_COLORS[slot < SLOTS ? slot : slot_of((int64_t)value)];
}

static int by_text(const void *a, const void *b) {
    const char *first = ((const gesso_legend_entry *)a)->text;
    const char *second = ((const gesso_legend_entry *)b)->text;
    long order = strtol(first, NULL, 10) - strtol(second, NULL, 10);
    return order ? (order > 0) - (order < 0) : strcmp(first, second);
}

void gesso_color_by_column(gesso_atom_list list, const gesso_coloring *coloring, uint32_t *colors,
                           gesso_legend *legend) {
    const gesso_categories *known = &coloring->categories;
    const float *values = gesso_molecule_column(list.molecule, coloring->column);
    for (size_t i = 0; i < list.count; i++) {
        colors[list.atoms[i]] = category_color(known, values[list.atoms[i]]);
    }
    if (!legend) {
        return;
    }
    legend->count = 0;
    legend->is_continuous = false;
    legend->is_cut_short = known->are_too_many;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        if (known->names[slot].text[0]) {
            gesso_legend_add(legend, known->names[slot].text,
                             category_color(known, known->values[slot]));
        }
    }
    qsort(legend->entries, legend->count, sizeof *legend->entries, by_text);
}

/* A column of the file comes first, as it does in a selection. */
bool gesso_color_by_number(gesso_atom_list list, gesso_color_scheme scheme, uint32_t *colors,
                           gesso_legend *legend, gesso_error *error) {
    const gesso_molecule *molecule = list.molecule;
    bool is_type = scheme == GESSO_COLOR_TYPE;
    const float *column = gesso_molecule_column(molecule, is_type ? "type" : "mol");
    gesso_topology *topology =
        gesso_topology_open(molecule, is_type || column ? 0 : GESSO_NEEDS_MOLECULES, error);
    const uint32_t *indices =
        molecule->type_indices ? molecule->type_indices : molecule->name_indices;
    const gesso_name *names = molecule->type_indices ? molecule->types : molecule->names;
    int64_t listed[SLOTS] = {0}; /* saves searching the legend for every atom */
    for (size_t i = 0; topology && i < list.count; i++) {
        uint32_t atom = list.atoms[i];
        bool is_numbered = column && is_whole(column[atom]);
        bool is_named = !is_numbered && (is_type || column);
        int64_t number = is_numbered ? (int64_t)column[atom]
                         : is_named  ? (int64_t)indices[atom] + !molecule->type_indices
                                     : (int64_t)topology->molecules[atom] + 1;
        colors[atom] = gesso_type_color(number);
        if (legend && !legend->is_cut_short && (number == 0 || listed[slot_of(number)] != number)) {
            char text[24];
            snprintf(text, sizeof text, "%lld", (long long)number);
            const gesso_name *name =
                is_named ? &names[indices[atom]] : find_word(molecule, (float)number);
            gesso_legend_add(legend, name ? name->text : text, colors[atom]);
            listed[slot_of(number)] = number;
        }
    }
    if (legend) {
        qsort(legend->entries, legend->count, sizeof *legend->entries, by_text);
    }
    bool ok = topology != NULL;
    gesso_topology_close(topology);
    return ok;
}
