#include "molecule/colors.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/categories.h"
#include "molecule/color_maps.h"
#include "molecule/contrast.h"
#include "molecule/elements.h"
#include "molecule/measure.h"
#include "molecule/palette.h"
#include "molecule/type_rules.h"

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
    SHORTEST_TRACE = 10
};

/* In ångströms: a residue that has moved further no longer lies on its match. */
static const float LARGE_DEVIATION = 3;

static const struct {
    const char *name, *title;
    float extent; /* of a range about zero that does not follow the values */
} SCHEMES[] = {
    [GESSO_COLOR_CARBON] = {NULL, .title = "Element"},
    [GESSO_COLOR_POLYMER] = {NULL, .title = "Chain"},
    [GESSO_COLOR_ELEMENT] = {"element", .title = "Element"},
    [GESSO_COLOR_CHAIN] = {"chain", .title = "Chain"},
    [GESSO_COLOR_SEGMENT] = {"segment", .title = "Segment"},
    [GESSO_COLOR_COPY] = {"copy", .title = "Copy"},
    [GESSO_COLOR_RESIDUE] = {"residue", .title = "Residue"},
    [GESSO_COLOR_SECONDARY] = {"secondary", .title = "Structure"},
    [GESSO_COLOR_PLDDT] = {"plddt", .title = "Confidence (pLDDT)"},
    [GESSO_COLOR_RAINBOW] = {"rainbow", .title = "Along each chain"},
    [GESSO_COLOR_MOLECULE] = {"mol", .title = "Molecule"},
    [GESSO_COLOR_TYPE] = {"type", .title = "Type"},
    [GESSO_COLOR_BFACTOR] = {"bfactor", .title = "B factor (Å²)"},
    [GESSO_COLOR_RADIAL] = {"radial", .title = "Radius (Å)"},
    [GESSO_COLOR_HYDROPHOBICITY] = {"hydrophobicity", "Hydrophobicity", 4.5F},
    [GESSO_COLOR_VALUES] = {"values", .title = "Value"},
    [GESSO_COLOR_COULOMB] = {"coulomb", "Potential (kcal/mol/e)", 10},
    [GESSO_COLOR_POTENTIAL] = {"potential", "Potential (kT/e)", 5},
};

typedef struct category {
    const char *text;
    uint32_t color;
    const char *members;
    const gesso_legend_entry *family; /* if set, it stands for the category in a legend */
} category;

static const category RESIDUE_KINDS[] = {
    {"Hydrophobic", 0xd8d2c0, .members = " ALA VAL LEU ILE MET MSE "},
    {"Aromatic", 0xb58bcb, .members = " PHE TRP TYR "},
    {"Polar", 0x62b89c, .members = " SER THR ASN GLN "},
    {"Basic", 0x5f8fe0, .members = " LYS ARG HIS HID HIE HIP HSD HSE HSP "},
    {"Acidic", 0xe8685a, .members = " ASP GLU "},
    {"Cysteine", 0xf0cc4a, .members = " CYS CYX "},
    {"Glycine, proline", 0xf3b59a, .members = " GLY PRO "},
    {"Adenine", 0x7fc98f, .members = " A DA ADE "},
    {"Cytosine", 0x8cc2ee, .members = " C DC CYT "},
    {"Guanine", 0xf0b455, .members = " G DG GUA "},
    {"Thymine, uracil", 0xe07a8e, .members = " T U DT DU THY URA "},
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
    coloring->categories.are_asked_for =
        gesso_text_starts_any_case(gesso_text_from(text), "category:");
    if (coloring->categories.are_asked_for ||
        gesso_text_starts_any_case(gesso_text_from(text), "column:")) {
        coloring->scheme = GESSO_COLOR_COLUMN;
        word = strchr(text, ':') + 1;
    }
    size_t length = strcspn(word, ":");
    const char *detail = word[length] ? word + length + 1 : NULL;
    snprintf(coloring->column, sizeof coloring->column, "%.*s", (int)length, word);
    for (size_t i = 0; i < GESSO_COUNT(SCHEMES) && word == text; i++) {
        if (SCHEMES[i].name && strcasecmp(coloring->column, SCHEMES[i].name) == 0) {
            coloring->scheme = (gesso_color_scheme)i;
            coloring->has_range = SCHEMES[i].extent > 0;
            coloring->range[0] = -SCHEMES[i].extent;
            coloring->range[1] = SCHEMES[i].extent;
        }
    }
    if (word == text && strcasecmp(coloring->column, "deviation") == 0) {
        *coloring = (gesso_coloring){GESSO_COLOR_COLUMN, .column = "deviation", .has_range = true,
                                     .range = {0, LARGE_DEVIATION}};
    }
    bool ok = coloring->scheme != GESSO_COLOR_AUTO && length > 0;
    if (detail && word == text && strcasecmp(coloring->column, "carbon") == 0) {
        ok = parse_color(detail, GESSO_COLOR_CARBON, coloring);
    } else if (detail) {
        ok = ok && coloring->scheme >= GESSO_COLOR_BFACTOR && !coloring->categories.are_asked_for &&
             parse_range(detail, coloring);
    }
    return ok ||
           gesso_fail(
               error,
               "cannot colour by '%s': use a colour, carbon:COLOR, element, chain, segment, copy, "
               "residue, secondary, rainbow, plddt, mol, type, category:NAME, or bfactor, radial, "
               "hydrophobicity, coulomb, potential, values or column:NAME with an optional "
               ":LOW,HIGH",
               text);
}

bool gesso_coloring_check(const gesso_coloring *coloring, const gesso_molecule *molecule,
                          gesso_error *error) {
    return coloring->scheme != GESSO_COLOR_COLUMN ||
           gesso_require_column(molecule, coloring->column, error);
}

bool gesso_is_trace(gesso_atom_list list) {
    size_t count = 0;
    const gesso_residue *last = NULL;
    for (size_t i = 0; i < list.count; i++) {
        const gesso_residue *residue = gesso_residue_of(list.molecule, list.atoms[i]);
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
        const gesso_residue *residue = gesso_residue_of(list.molecule, list.atoms[i]);
        if (gesso_is_polymer(residue)) {
            first = first ? first : residue;
            several_chains = residue->chain != first->chain;
        }
    }
    const gesso_builder *builder = gesso_builder_of(list.molecule);
    bool has_own_colors = false;
    for (size_t i = 0; builder && builder->rule_numbers && !has_own_colors && i < list.count; i++) {
        has_own_colors = gesso_coloring_rule(builder, list.atoms[i]) != NULL;
    }
    if (!first || (!shows_fold && (has_own_colors || list.count * copy_count < SMALL_ATOM_COUNT))) {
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
    bool fits = legend->count < GESSO_MOST_LEGEND_ENTRIES;
    for (size_t i = 0; fits && i < legend->count; i++) {
        fits = !gesso_colors_are_alike(legend->entries[i].color, color);
    }
    legend->is_cut_short |= !fits;
    if (fits) {
        gesso_legend_entry *entry = &legend->entries[legend->count++];
        snprintf(entry->text, sizeof entry->text, "%s", text);
        entry->color = color;
    }
}

static bool find_places(gesso_color_tables *tables, const gesso_molecule *molecule,
                        gesso_error *error) {
    const gesso_polymers *polymers = tables->polymers;
    /* By chain: its monomers, and those met so far. */
    uint32_t(*counts)[2] = gesso_allocate(molecule->chain_count, sizeof *counts, error);
    tables->places = counts ? gesso_allocate(molecule->residue_count, sizeof(float), error) : NULL;
    for (size_t i = 0; tables->places && i < polymers->count; i++) {
        counts[molecule->residues[polymers->monomers[i].residue].chain][0]++;
    }
    for (size_t i = 0; tables->places && i < polymers->count; i++) {
        uint32_t residue = polymers->monomers[i].residue;
        uint32_t *count = counts[molecule->residues[residue].chain];
        tables->places[residue] = ((float)count[1]++ + 0.5F) / (float)count[0];
    }
    free(counts);
    return tables->places != NULL;
}

/* A file with no polymer is one run, in the order of its atoms. */
static bool color_along_chains(gesso_atom_list list, gesso_color_tables *tables, uint32_t *colors,
                               gesso_legend *legend, gesso_error *error) {
    const gesso_molecule *molecule = list.molecule;
    if (!tables->places && !find_places(tables, molecule, error)) {
        return false;
    }
    bool has_polymer = tables->polymers->count > 0;
    for (size_t i = 0; i < list.count; i++) {
        uint32_t atom = list.atoms[i];
        float share = has_polymer ? tables->places[molecule->residue_indices[atom]]
                                  : (float)atom / (float)molecule->atom_count;
        colors[atom] = has_polymer && share == 0 ? gesso_molecule_element_color(molecule, atom)
                                                 : gesso_rainbow_color(share);
    }
    if (legend) {
        gesso_describe_rainbow(legend);
    }
    return true;
}

bool gesso_tables_find_secondary(gesso_color_tables *tables, const gesso_molecule *molecule,
                                 gesso_error *error) {
    return tables->secondary ||
           ((tables->secondary = gesso_allocate(molecule->residue_count, 1, error)) &&
            gesso_secondary_assign(molecule, tables->secondary, error));
}

void gesso_tables_release(gesso_color_tables *tables) {
    free(tables->chains.colors);
    free(tables->chains.families);
    free(tables->segment_colors);
    free(tables->places);
    free(tables->secondary);
    gesso_names_free(&tables->classes);
    free(tables->class_colors);
    free(tables->residue_classes);
}

/* Carbon keeps its colour. The other elements of life come next, and rarer ones give way to them.
 */
static void color_elements(gesso_color_tables *tables, const gesso_molecule *molecule,
                           uint32_t carbon) {
    static const uint8_t COMMON[] = {6, 1, 7, 8, 16, 15};
    bool is_present[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < molecule->atom_count; i++) {
        is_present[molecule->elements[i]] = true;
    }
    is_present[0] &= molecule->bead_radius == 0;
    uint8_t elements[GESSO_ELEMENT_COUNT];
    uint32_t colors[GESSO_ELEMENT_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < sizeof COMMON + GESSO_ELEMENT_COUNT; i++) {
        uint8_t element = i < sizeof COMMON ? COMMON[i] : (uint8_t)(i - sizeof COMMON);
        if (is_present[element]) {
            is_present[element] = false;
            elements[count] = element;
            colors[count++] = element == GESSO_CARBON ? carbon : gesso_element_at(element)->color;
        }
    }
    gesso_separate_colors(colors, count);
    for (size_t i = 0; i < count; i++) {
        tables->element_colors[elements[i]] = colors[i];
    }
    tables->element_colors[GESSO_CARBON] = carbon;
    tables->has_elements = true;
}

static uint32_t element_color(const gesso_color_tables *tables, const gesso_molecule *molecule,
                              uint32_t atom) {
    uint8_t element = molecule->elements[atom];
    return element || molecule->bead_radius == 0 ? tables->element_colors[element]
                                                 : gesso_molecule_element_color(molecule, atom);
}

/* The row of RESIDUE_KINDS, or their count for a residue that goes by its own name. */
static size_t find_class(const gesso_residue *residue) {
    char word[sizeof residue->name + 2];
    snprintf(word, sizeof word, " %s ", residue->name);
    size_t row = gesso_is_polymer(residue) ? 0 : GESSO_COUNT(RESIDUE_KINDS);
    while (row < GESSO_COUNT(RESIDUE_KINDS) && !strstr(RESIDUE_KINDS[row].members, word)) {
        row++;
    }
    return row;
}

/* The first classes are the rows of RESIDUE_KINDS. Each other name of a residue is a further one.
 */
static bool number_classes(gesso_color_tables *tables, const gesso_molecule *molecule,
                           gesso_error *error) {
    tables->residue_classes = gesso_allocate(molecule->residue_count, sizeof(uint32_t), error);
    bool ok = tables->residue_classes != NULL;
    for (size_t i = 0; ok && i < molecule->residue_count; i++) {
        uint32_t row = (uint32_t)find_class(&molecule->residues[i]), name = 0;
        ok = row < GESSO_COUNT(RESIDUE_KINDS) ||
             gesso_names_add_text(&tables->classes, gesso_text_from(molecule->residues[i].name),
                                  &name, error);
        tables->residue_classes[i] = row + name;
    }
    return ok;
}

static bool color_classes(gesso_color_tables *tables, const gesso_molecule *molecule,
                          gesso_error *error) {
    enum {
        KINDS = GESSO_COUNT(RESIDUE_KINDS)
    };
    if (!number_classes(tables, molecule, error) ||
        !(tables->class_colors =
              gesso_allocate(KINDS + tables->classes.count, sizeof(uint32_t), error))) {
        return false;
    }
    bool is_present[KINDS + 1] = {0};
    for (size_t i = 0; i < molecule->residue_count; i++) {
        is_present[GESSO_MIN(tables->residue_classes[i], (uint32_t)KINDS)] = true;
    }
    uint32_t *colors = tables->class_colors;
    size_t count = 0;
    for (size_t i = 0; i < KINDS + tables->classes.count; i++) {
        if (i >= KINDS || is_present[i]) {
            colors[count++] = i < KINDS ? RESIDUE_KINDS[i].color : gesso_distinct_color(i - KINDS);
        }
    }
    gesso_separate_colors(colors, count);
    /* From the back, each colour moves to the place of its class. */
    for (size_t i = KINDS + tables->classes.count; i-- > 0;) {
        colors[i] = i >= KINDS || is_present[i] ? colors[--count] : 0;
    }
    return true;
}

static bool color_segments(gesso_color_tables *tables, const gesso_molecule *molecule,
                           gesso_error *error) {
    size_t count = molecule->segment_count;
    uint32_t *colors = tables->segment_colors = gesso_allocate(count, sizeof *colors, error);
    /* The first segment stands for none, and is mostly not there, so it has the last colour. */
    for (size_t i = 0; colors && i < count; i++) {
        colors[i] = gesso_distinct_color(i);
    }
    if (colors) {
        gesso_separate_colors(colors, count);
    }
    return colors != NULL;
}

static bool fill_tables(gesso_color_tables *tables, gesso_atom_list list,
                        const gesso_coloring *coloring, gesso_error *error) {
    const gesso_molecule *molecule = list.molecule;
    gesso_color_scheme scheme = coloring->scheme;
    uint32_t carbon =
        scheme == GESSO_COLOR_CARBON ? coloring->color : gesso_element_at(GESSO_CARBON)->color;
    if (!tables->has_elements || tables->element_colors[GESSO_CARBON] != carbon) {
        color_elements(tables, molecule, carbon);
    }
    if (scheme == GESSO_COLOR_PLDDT && tables->confidence_scale == 0) {
        tables->confidence_scale =
            gesso_confidence_scale(molecule->b_factors, molecule->atom_count);
    }
    if (scheme == GESSO_COLOR_SEGMENT && molecule->segment_count > 1) {
        return tables->segment_colors || color_segments(tables, molecule, error);
    }
    if ((scheme == GESSO_COLOR_CHAIN || scheme == GESSO_COLOR_POLYMER ||
         scheme == GESSO_COLOR_SEGMENT) &&
        !tables->chains.colors) {
        return gesso_color_chains(list, tables->polymers, coloring, &tables->chains, error);
    }
    if (scheme == GESSO_COLOR_RESIDUE && !tables->class_colors) {
        return color_classes(tables, molecule, error);
    }
    return scheme != GESSO_COLOR_SECONDARY || gesso_tables_find_secondary(tables, molecule, error);
}

/* The category of an atom, which but for its confidence is that of its residue.
 * It has no text where atoms go by element. */
static category category_of(const gesso_molecule *molecule, const gesso_coloring *coloring,
                            const gesso_color_tables *known, uint32_t atom) {
    const gesso_residue *residue = gesso_residue_of(molecule, atom);
    gesso_color_scheme scheme = coloring->scheme;
    if (scheme == GESSO_COLOR_SEGMENT && known->segment_colors) {
        size_t count = molecule->segment_count;
        return (category){molecule->segments[residue->segment].text,
                          .color = known->segment_colors[(residue->segment + count - 1) % count]};
    }
    if (scheme == GESSO_COLOR_CHAIN || scheme == GESSO_COLOR_SEGMENT ||
        (scheme == GESSO_COLOR_POLYMER && gesso_is_polymer(residue))) {
        const gesso_chain_colors *chains = &known->chains;
        size_t family = chains->families ? chains->families[residue->chain] : 0;
        return (category){molecule->chains[residue->chain].name.text,
                          chains->colors[residue->chain],
                          .family = family ? &chains->entries[family - 1] : NULL};
    }
    if (scheme == GESSO_COLOR_SECONDARY && gesso_is_polymer(residue)) {
        return SECONDARY_KINDS[known->secondary[molecule->residue_indices[atom]]];
    }
    if (scheme == GESSO_COLOR_PLDDT) {
        float confidence = molecule->b_factors[atom] * known->confidence_scale;
        return CONFIDENCE_BANDS[(confidence < 90) + (confidence < 70) + (confidence < 50)];
    }
    if (scheme == GESSO_COLOR_RESIDUE) {
        size_t number = known->residue_classes[molecule->residue_indices[atom]];
        size_t kinds = GESSO_COUNT(RESIDUE_KINDS);
        return (category){number < kinds ? RESIDUE_KINDS[number].text
                                         : known->classes.names[number - kinds].text,
                          .color = known->class_colors[number]};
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
    const gesso_builder *builder = gesso_builder_of(molecule);
    builder = builder && builder->rule_numbers ? builder : NULL;
    category whole = {0};
    for (size_t i = 0; i < list.count; i++) {
        uint32_t atom = list.atoms[i];
        if (i == 0 || coloring->scheme == GESSO_COLOR_PLDDT ||
            molecule->residue_indices[atom] != molecule->residue_indices[list.atoms[i - 1]]) {
            whole = category_of(molecule, coloring, known, atom);
        }
        category own = whole;
        uint8_t element = molecule->elements[atom];
        const gesso_type_rule *rule = gesso_coloring_rule(builder, atom);
        if (!own.text) {
            own.color = rule ? rule->color : element_color(known, molecule, atom);
        }
        if (legend && lists_elements) {
            own.text = rule      ? rule->type.text
                       : element ? gesso_element_at(element)->symbol
                                 : molecule->names[molecule->name_indices[atom]].text;
        }
        if (legend && own.text && *own.text && seen[(uintptr_t)own.text % SEEN] != own.text) {
            seen[(uintptr_t)own.text % SEEN] = own.text;
            gesso_legend_add(legend, own.family ? own.family->text : own.text,
                             own.family ? own.family->color : own.color);
        }
        colors[atom] = own.color;
    }
}

bool gesso_color_atoms(gesso_atom_list list, const gesso_coloring *coloring,
                       gesso_color_tables *tables, uint32_t *colors, gesso_legend *legend,
                       gesso_error *error) {
    gesso_color_scheme scheme = coloring->scheme;
    bool is_named =
        scheme == GESSO_COLOR_COLUMN || (scheme == GESSO_COLOR_VALUES && *coloring->column);
    const char *title = is_named ? coloring->column : SCHEMES[scheme].title;
    title = is_named && strcmp(title, "deviation") == 0 ? "Deviation (Å)" : title;
    title = scheme == GESSO_COLOR_ELEMENT && list.molecule->bead_radius > 0 ? "Type"
            : scheme == GESSO_COLOR_RADIAL && list.molecule->unit           ? "Radius"
                                                                            : title;
    if (legend && title) {
        snprintf(legend->title, sizeof legend->title, "%s", title);
    }
    if (scheme >= GESSO_COLOR_BFACTOR) {
        gesso_color_by_value(list, coloring, colors, legend);
        return true;
    }
    if (scheme == GESSO_COLOR_MOLECULE || scheme == GESSO_COLOR_TYPE) {
        return gesso_color_by_number(list, scheme, colors, legend, error);
    }
    if (scheme == GESSO_COLOR_RAINBOW || scheme == GESSO_COLOR_COPY) {
        return scheme == GESSO_COLOR_COPY ||
               color_along_chains(list, tables, colors, legend, error);
    }
    for (size_t i = 0; legend && scheme == GESSO_COLOR_PLDDT && i < GESSO_COUNT(CONFIDENCE_BANDS);
         i++) {
        gesso_legend_add(legend, CONFIDENCE_BANDS[i].text, CONFIDENCE_BANDS[i].color);
    }
    bool ok = fill_tables(tables, list, coloring, error);
    if (ok) {
        color_by_category(list, coloring, tables, colors, legend);
    }
    return ok;
}
