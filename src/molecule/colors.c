#include "molecule/colors.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/elements.h"
#include "molecule/palette.h"
#include "spatial/neighbors.h"

#include <gesso/color.h>
#include <gesso/secondary.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Below this many atoms, single atoms are what the eye follows. */
enum {
    SMALL_ATOM_COUNT = 500,
    SHORTEST_TRACE = 10,
    MOST_NAMES = 64,
    MAP_STOPS = 9
};

static const uint32_t NO_VALUE = 0xb4b4b4;

static const struct {
    const char *name, *title;
} SCHEMES[] = {
    [GESSO_COLOR_CARBON] = {NULL, "Element"},
    [GESSO_COLOR_POLYMER] = {NULL, "Chain"},
    [GESSO_COLOR_ELEMENT] = {"element", "Element"},
    [GESSO_COLOR_CHAIN] = {"chain", "Chain"},
    [GESSO_COLOR_COPY] = {"copy", "Copy"},
    [GESSO_COLOR_RESIDUE] = {"residue", "Residue"},
    [GESSO_COLOR_SECONDARY] = {"secondary", "Structure"},
    [GESSO_COLOR_PLDDT] = {"plddt", "Confidence (pLDDT)"},
    [GESSO_COLOR_RAINBOW] = {"rainbow", "Along each chain"},
    [GESSO_COLOR_BFACTOR] = {"bfactor", "B factor (Å²)"},
    [GESSO_COLOR_RADIAL] = {"radial", "Radius (Å)"},
};

typedef struct category {
    const char *text;
    uint32_t color;
    const char *members;
} category;

static const category RESIDUE_KINDS[] = {
    {"Hydrophobic", 0xd8d2c0, " ALA VAL LEU ILE MET MSE "},
    {"Aromatic", 0xb58bcb, " PHE TRP TYR "},
    {"Polar", 0x62b89c, " SER THR ASN GLN "},
    {"Basic", 0x5f8fe0, " LYS ARG HIS HID HIE HIP HSD HSE HSP "},
    {"Acidic", 0xe8685a, " ASP GLU "},
    {"Cysteine", 0xf0cc4a, " CYS CYX "},
    {"Glycine, proline", 0xf3b59a, " GLY PRO "},
    {"Adenine", 0x7fc98f, " A DA ADE "},
    {"Cytosine", 0x8cc2ee, " C DC CYT "},
    {"Guanine", 0xf0b455, " G DG GUA "},
    {"Thymine, uracil", 0xe07a8e, " T U DT DU THY URA "},
};
static const category SECONDARY_KINDS[] = {
    [GESSO_SECONDARY_LOOP] = {"Loop", .color = 0xd5d7dc},
    [GESSO_SECONDARY_HELIX] = {"Helix", .color = 0x5f9ed8},
    [GESSO_SECONDARY_STRAND] = {"Strand", .color = 0xf0b455}};
/* The bands and hues by which AlphaFold's models are known. */
static const category CONFIDENCE_BANDS[] = {{"Very high (90+)", .color = 0x3470e0},
                                            {"Confident (70–90)", .color = 0x65cbf3},
                                            {"Low (50–70)", .color = 0xffdb3a},
                                            {"Very low", .color = 0xff7d45}};

/* Lightness rises evenly from indigo through teal to yellow. It starts above black, so that shading
 * still shows. */
static const uint32_t VALUE_MAP[MAP_STOPS] = {0x6650a8, 0x5a69bb, 0x4b82bf, 0x3f98b8, 0x3eaca8,
                                              0x55ba90, 0x8fcb74, 0xcad862, 0xfbe56a};
static const uint32_t SIGNED_MAP[MAP_STOPS] = {0x3a62b8, 0x6488d4, 0x92afe4, 0xc0d0ec, 0xe8e6e4,
                                               0xf0c6b0, 0xe89f80, 0xd87258, 0xbd4140};
static const uint32_t RAINBOW_MAP[MAP_STOPS] = {0x5a62c8, 0x4f92dc, 0x54bcd8, 0x62cba4, 0x9bd674,
                                                0xe2db5e, 0xf5b54f, 0xee8650, 0xdc5555};

static bool parse_color(const char *text, gesso_color_scheme scheme, gesso_coloring *coloring) {
    float rgba[4];
    if (!gesso_color_parse(text, rgba, NULL) || rgba[3] < 1) {
        return false;
    }
    *coloring = (gesso_coloring){scheme, .color = gesso_color_pack(rgba)};
    return true;
}

static bool parse_range(const char *text, gesso_coloring *coloring) {
    const char *end = text + strlen(text);
    double range[2];
    text = gesso_parse_real(text, end, &range[0]);
    text = text && *text == ',' ? gesso_parse_real(text + 1, end, &range[1]) : NULL;
    coloring->has_range =
        text == end && range[0] != range[1] && fabs(range[0]) + fabs(range[1]) < 1e30;
    for (int i = 0; i < 2 && coloring->has_range; i++) {
        coloring->range[i] = (float)range[i];
    }
    return coloring->has_range;
}

bool gesso_coloring_parse(const char *text, gesso_coloring *coloring, gesso_error *error) {
    *coloring = (gesso_coloring){.scheme = GESSO_COLOR_AUTO};
    if (!text || !*text || parse_color(text, GESSO_COLOR_UNIFORM, coloring)) {
        return true;
    }
    const char *word = text;
    if (strncasecmp(text, "column:", strlen("column:")) == 0) {
        coloring->scheme = GESSO_COLOR_COLUMN;
        word += strlen("column:");
    }
    size_t length = strcspn(word, ":");
    const char *detail = word[length] ? word + length + 1 : NULL;
    snprintf(coloring->column, sizeof coloring->column, "%.*s", (int)length, word);
    for (size_t i = 0; i < GESSO_COUNT(SCHEMES) && word == text; i++) {
        if (SCHEMES[i].name && strcasecmp(coloring->column, SCHEMES[i].name) == 0) {
            coloring->scheme = (gesso_color_scheme)i;
        }
    }
    bool ok = coloring->scheme != GESSO_COLOR_AUTO && length > 0;
    if (detail && word == text && strcasecmp(coloring->column, "carbon") == 0) {
        ok = parse_color(detail, GESSO_COLOR_CARBON, coloring);
    } else if (detail) {
        ok = ok && coloring->scheme >= GESSO_COLOR_BFACTOR && parse_range(detail, coloring);
    }
    return ok ||
           gesso_fail(
               error,
               "cannot colour by '%s': use a colour, carbon:COLOR, element, chain, copy, residue, "
               "secondary, rainbow, plddt, or bfactor, radial or column:NAME with an optional "
               ":LOW,HIGH",
               text);
}

bool gesso_coloring_check(const gesso_coloring *coloring, const gesso_molecule *molecule,
                          gesso_error *error) {
    if (coloring->scheme != GESSO_COLOR_COLUMN ||
        gesso_molecule_column(molecule, coloring->column)) {
        return true;
    }
    char names[sizeof error->message / 2] = "none";
    for (size_t i = 0, length = 0; i < molecule->column_count && length < sizeof names; i++) {
        length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                                   molecule->columns[i].name);
    }
    return gesso_fail(error, "the file has no column '%s' (it has %s)", coloring->column, names);
}

static const gesso_residue *residue_of(const gesso_molecule *molecule, uint32_t atom) {
    return &molecule->residues[molecule->residue_indices[atom]];
}

bool gesso_is_trace(gesso_atom_list list) {
    size_t count = 0;
    const gesso_residue *last = NULL;
    for (size_t i = 0; i < list.count; i++) {
        const gesso_residue *residue = residue_of(list.molecule, list.atoms[i]);
        if (gesso_is_polymer(residue) && residue == last) {
            return false;
        }
        count += gesso_is_polymer(residue);
        last = residue;
    }
    return count >= SHORTEST_TRACE;
}

gesso_color_scheme gesso_suitable_scheme(gesso_atom_list list, size_t copy_count, bool shows_fold) {
    const gesso_residue *first = NULL;
    bool several_chains = false;
    for (size_t i = 0; i < list.count && !several_chains; i++) {
        const gesso_residue *residue = residue_of(list.molecule, list.atoms[i]);
        if (gesso_is_polymer(residue)) {
            first = first ? first : residue;
            several_chains = residue->chain != first->chain;
        }
    }
    if (!first || (!shows_fold && list.count * copy_count < SMALL_ATOM_COUNT)) {
        return GESSO_COLOR_ELEMENT;
    }
    if (list.molecule->has_plddt || several_chains) {
        return list.molecule->has_plddt ? GESSO_COLOR_PLDDT : GESSO_COLOR_POLYMER;
    }
    return copy_count > 1 ? GESSO_COLOR_COPY
           : shows_fold   ? GESSO_COLOR_RAINBOW
                          : GESSO_COLOR_ELEMENT;
}

void gesso_legend_add(gesso_legend *legend, const char *text, uint32_t color) {
    for (size_t i = 0; i < legend->count; i++) {
        if (strncmp(legend->entries[i].text, text, sizeof legend->entries[i].text - 1) == 0) {
            return;
        }
    }
    legend->is_cut_short = legend->count == GESSO_MOST_LEGEND_ENTRIES;
    if (!legend->is_cut_short) {
        gesso_legend_entry *entry = &legend->entries[legend->count++];
        snprintf(entry->text, sizeof entry->text, "%s", text);
        entry->color = color;
    }
}

/* The colour at `share`, from 0 to 1, of the way along a map. */
static uint32_t map_color(const uint32_t map[MAP_STOPS], float share) {
    if (isnan(share)) {
        return NO_VALUE;
    }
    float at = GESSO_MIN(GESSO_MAX(share, 0), 1) * (MAP_STOPS - 1);
    int stop = GESSO_MIN((int)at, MAP_STOPS - 2);
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float low = (float)(map[stop] >> shift & 0xff);
        float high = (float)(map[stop + 1] >> shift & 0xff);
        color |= (uint32_t)(low + (high - low) * (at - (float)stop) + 0.5F) << shift;
    }
    return color;
}

static void describe_map(gesso_legend *legend, const uint32_t map[MAP_STOPS], const float *range) {
    legend->is_continuous = true;
    legend->count = MAP_STOPS;
    for (size_t i = 0; i < MAP_STOPS; i++) {
        gesso_legend_entry *entry = &legend->entries[i];
        *entry = (gesso_legend_entry){.color = map[i]};
        if (range && i % (MAP_STOPS / 2) == 0) {
            gesso_format_real(entry->text, sizeof entry->text,
                              range[0] + (range[1] - range[0]) * (float)i / (MAP_STOPS - 1));
        } else if (!range && i % (MAP_STOPS - 1) == 0) {
            snprintf(entry->text, sizeof entry->text, "%s", i ? "End (C, 3′)" : "Start (N, 5′)");
        }
    }
}

static const float *values_of(const gesso_molecule *molecule, const gesso_coloring *coloring) {
    return coloring->scheme == GESSO_COLOR_COLUMN
               ? gesso_molecule_column(molecule, coloring->column)
               : molecule->b_factors;
}

static float value_at(const gesso_molecule *molecule, const gesso_coloring *coloring,
                      const float *values, uint32_t atom) {
    if (coloring->scheme != GESSO_COLOR_RADIAL) {
        return values[atom];
    }
    return sqrtf(gesso_squared_distance(molecule->positions[atom], coloring->center));
}

void gesso_widen_range(gesso_atom_list list, const gesso_coloring *coloring, float range[2]) {
    const float *values = values_of(list.molecule, coloring);
    for (size_t i = 0; i < list.count; i++) {
        float value = value_at(list.molecule, coloring, values, list.atoms[i]);
        range[0] = fminf(range[0], value);
        range[1] = fmaxf(range[1], value);
    }
}

static void color_by_value(gesso_atom_list list, const gesso_coloring *coloring, uint32_t *colors,
                           gesso_legend *legend) {
    const float *values = values_of(list.molecule, coloring);
    const float *range = coloring->range;
    const uint32_t *map = range[0] == -range[1] && range[0] != 0 ? SIGNED_MAP : VALUE_MAP;
    for (size_t i = 0; i < list.count; i++) {
        float value = value_at(list.molecule, coloring, values, list.atoms[i]);
        colors[list.atoms[i]] = map_color(
            map, range[0] == range[1] ? 0.5F : (value - range[0]) / (range[1] - range[0]));
    }
    if (legend) {
        describe_map(legend, map, range);
    }
}

/* A file with no polymer is one run, in the order of its atoms. */
static bool color_along_chains(gesso_atom_list list, uint32_t *colors, gesso_legend *legend,
                               gesso_error *error) {
    const gesso_molecule *molecule = list.molecule;
    uint32_t(*spans)[2] = gesso_allocate(molecule->chain_count, sizeof *spans, error);
    bool has_polymer = false;
    for (uint32_t i = 0; spans && i < molecule->residue_count; i++) {
        uint32_t *span = spans[molecule->residues[i].chain];
        if (gesso_is_polymer(&molecule->residues[i])) {
            span[0] = span[1] ? span[0] : i;
            span[1] = i + 1;
            has_polymer = true;
        }
    }
    for (size_t i = 0; spans && i < list.count; i++) {
        uint32_t atom = list.atoms[i];
        const gesso_residue *residue = residue_of(molecule, atom);
        const uint32_t *span = spans[residue->chain];
        float share = has_polymer ? ((float)(molecule->residue_indices[atom] - span[0]) + 0.5F) /
                                        (float)(span[1] - span[0])
                                  : (float)atom / (float)molecule->atom_count;
        colors[atom] = has_polymer && !gesso_is_polymer(residue)
                           ? gesso_molecule_element_color(molecule, atom)
                           : map_color(RAINBOW_MAP, share);
    }
    if (legend) {
        describe_map(legend, RAINBOW_MAP, NULL);
    }
    free(spans);
    return spans != NULL;
}

bool gesso_tables_find_secondary(gesso_color_tables *tables, const gesso_molecule *molecule,
                                 gesso_error *error) {
    return tables->secondary ||
           ((tables->secondary = gesso_allocate(molecule->residue_count, 1, error)) &&
            gesso_secondary_assign(molecule, tables->secondary, error));
}

void gesso_tables_release(gesso_color_tables *tables) {
    free(tables->chain_colors);
    free(tables->secondary);
    free(tables->name_numbers);
}

static void number_names(const gesso_molecule *molecule, uint8_t *numbers) {
    const char *names[MOST_NAMES];
    size_t count = 0;
    for (size_t i = 0; i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        if (gesso_is_polymer(residue)) {
            continue;
        }
        while (numbers[i] < count && strcmp(names[numbers[i]], residue->name) != 0) {
            numbers[i]++;
        }
        if (numbers[i] == count && count < MOST_NAMES) {
            names[count++] = residue->name;
        }
    }
}

static bool fill_tables(gesso_color_tables *tables, const gesso_molecule *molecule,
                        const gesso_coloring *coloring, gesso_error *error) {
    gesso_color_scheme scheme = coloring->scheme;
    if ((scheme == GESSO_COLOR_CHAIN || scheme == GESSO_COLOR_POLYMER) && !tables->chain_colors) {
        tables->chain_colors = gesso_allocate(molecule->chain_count, sizeof(uint32_t), error);
        return tables->chain_colors &&
               gesso_color_chains(molecule, coloring->has_copies, tables->chain_colors, error);
    }
    if (scheme == GESSO_COLOR_RESIDUE && !tables->name_numbers) {
        if (!(tables->name_numbers = gesso_allocate(molecule->residue_count, 1, error))) {
            return false;
        }
        number_names(molecule, tables->name_numbers);
    }
    return scheme != GESSO_COLOR_SECONDARY || gesso_tables_find_secondary(tables, molecule, error);
}

static category residue_category(const gesso_residue *residue, size_t name_number) {
    char word[sizeof residue->name + 2];
    snprintf(word, sizeof word, " %s ", residue->name);
    for (size_t i = 0; i < GESSO_COUNT(RESIDUE_KINDS) && gesso_is_polymer(residue); i++) {
        if (strstr(RESIDUE_KINDS[i].members, word)) {
            return RESIDUE_KINDS[i];
        }
    }
    return (category){residue->name, .color = gesso_is_polymer(residue)
                                                  ? NO_VALUE
                                                  : gesso_distinct_color(name_number)};
}

/* The category of a whole residue. It has no text where atoms go by element. */
static category category_of(const gesso_molecule *molecule, const gesso_coloring *coloring,
                            const gesso_color_tables *known, uint32_t atom) {
    const gesso_residue *residue = residue_of(molecule, atom);
    gesso_color_scheme scheme = coloring->scheme;
    if (scheme == GESSO_COLOR_CHAIN ||
        (scheme == GESSO_COLOR_POLYMER && gesso_is_polymer(residue))) {
        return (category){molecule->chains[residue->chain].name.text,
                          .color = known->chain_colors[residue->chain]};
    }
    if (scheme == GESSO_COLOR_SECONDARY && gesso_is_polymer(residue)) {
        return SECONDARY_KINDS[known->secondary[molecule->residue_indices[atom]]];
    }
    if (scheme == GESSO_COLOR_PLDDT) {
        float confidence = molecule->b_factors[atom];
        return CONFIDENCE_BANDS[(confidence < 90) + (confidence < 70) + (confidence < 50)];
    }
    if (scheme == GESSO_COLOR_RESIDUE) {
        return residue_category(residue, known->name_numbers[molecule->residue_indices[atom]]);
    }
    return (category){scheme == GESSO_COLOR_UNIFORM ? "" : NULL, .color = coloring->color};
}

static void color_by_category(gesso_atom_list list, const gesso_coloring *coloring,
                              const gesso_color_tables *known, uint32_t *colors,
                              gesso_legend *legend) {
    enum {
        SEEN = 251
    };
    const gesso_molecule *molecule = list.molecule;
    bool lists_elements =
        coloring->scheme == GESSO_COLOR_ELEMENT || coloring->scheme == GESSO_COLOR_CARBON;
    const char *seen[SEEN] = {0}; /* saves searching the legend for every atom */
    category whole = {0};
    for (size_t i = 0; i < list.count; i++) {
        uint32_t atom = list.atoms[i];
        if (i == 0 ||
            molecule->residue_indices[atom] != molecule->residue_indices[list.atoms[i - 1]]) {
            whole = category_of(molecule, coloring, known, atom);
        }
        category own = whole;
        uint8_t element = molecule->elements[atom];
        if (!own.text && !(coloring->scheme == GESSO_COLOR_CARBON && element == GESSO_CARBON)) {
            own.color = gesso_molecule_element_color(molecule, atom);
        }
        if (legend && lists_elements) {
            own.text = element ? gesso_element_at(element)->symbol
                               : molecule->names[molecule->name_indices[atom]].text;
        }
        if (legend && own.text && *own.text && seen[(uintptr_t)own.text % SEEN] != own.text) {
            seen[(uintptr_t)own.text % SEEN] = own.text;
            gesso_legend_add(legend, own.text, own.color);
        }
        colors[atom] = own.color;
    }
}

bool gesso_color_atoms(gesso_atom_list list, const gesso_coloring *coloring,
                       gesso_color_tables *tables, uint32_t *colors, gesso_legend *legend,
                       gesso_error *error) {
    const gesso_molecule *molecule = list.molecule;
    gesso_color_scheme scheme = coloring->scheme;
    const char *title = scheme == GESSO_COLOR_COLUMN ? coloring->column : SCHEMES[scheme].title;
    if (legend && title) {
        snprintf(legend->title, sizeof legend->title, "%s", title);
    }
    if (scheme >= GESSO_COLOR_BFACTOR) {
        color_by_value(list, coloring, colors, legend);
        return true;
    }
    if (scheme == GESSO_COLOR_RAINBOW || scheme == GESSO_COLOR_COPY) {
        return scheme == GESSO_COLOR_COPY || color_along_chains(list, colors, legend, error);
    }
    for (size_t i = 0; legend && scheme == GESSO_COLOR_PLDDT && i < GESSO_COUNT(CONFIDENCE_BANDS);
         i++) {
        gesso_legend_add(legend, CONFIDENCE_BANDS[i].text, CONFIDENCE_BANDS[i].color);
    }
    bool ok = fill_tables(tables, molecule, coloring, error);
    if (ok) {
        color_by_category(list, coloring, tables, colors, legend);
    }
    return ok;
}
