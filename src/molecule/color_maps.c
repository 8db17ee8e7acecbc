#include "molecule/color_maps.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/selection_words.h"
#include "spatial/neighbors.h"

#include <math.h>
#include <stdio.h>

enum {
    MAP_STOPS = 9
};

/* What programs call a column of charges or electric potentials, beside names with "charge" in
 * them. */
static const char ELECTRIC_COLUMNS[] =
    "q c_q v_q f_q chg qeq esp mep pot potential phi mulliken hirshfeld "
    "bader lowdin cm5 resp ddec";

/* Lightness rises evenly from indigo through teal to yellow. It starts above black, so that shading
 * still shows. */
static const uint32_t VALUE_MAP[MAP_STOPS] = {0x6650a8, 0x5a69bb, 0x4b82bf, 0x3f98b8, 0x3eaca8,
                                              0x55ba90, 0x8fcb74, 0xcad862, 0xfbe56a};
static const uint32_t SIGNED_MAP[MAP_STOPS] = {0x3a62b8, 0x6488d4, 0x92afe4, 0xc0d0ec, 0xe8e6e4,
                                               0xf0c6b0, 0xe89f80, 0xd87258, 0xbd4140};
static const uint32_t RAINBOW_MAP[MAP_STOPS] = {0x5a62c8, 0x4f92dc, 0x54bcd8, 0x62cba4, 0x9bd674,
                                                0xe2db5e, 0xf5b54f, 0xee8650, 0xdc5555};

/* The colour at `share`, from 0 to 1, of the way along a map. */
static uint32_t map_color(const uint32_t map[MAP_STOPS], float share) {
    if (isnan(share)) {
        return GESSO_NO_VALUE_COLOR;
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

uint32_t gesso_rainbow_color(float share) {
    return map_color(RAINBOW_MAP, share);
}

void gesso_describe_rainbow(gesso_legend *legend) {
    legend->is_continuous = true;
    legend->count = MAP_STOPS;
    for (size_t i = 0; i < MAP_STOPS; i++) {
        legend->entries[i] = (gesso_legend_entry){.color = RAINBOW_MAP[i]};
    }
    snprintf(legend->entries[0].text, sizeof legend->entries->text, "Start (N, 5′)");
    snprintf(legend->entries[MAP_STOPS - 1].text, sizeof legend->entries->text, "End (C, 3′)");
}

static bool is_electric(const gesso_coloring *coloring) {
    gesso_text name = gesso_text_from(coloring->column);
    bool is_potential =
        gesso_text_has_any_case(name, "potential") && !gesso_text_has_any_case(name, "energ");
    return coloring->scheme == GESSO_COLOR_COLUMN &&
           (gesso_spelling_is(name, ELECTRIC_COLUMNS) || is_potential ||
            gesso_text_has_any_case(name, "charge") ||
            gesso_text_has_any_case(name, "electrostatic"));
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

void gesso_choose_range(gesso_coloring *coloring, const float found[2]) {
    float largest = fmaxf(-found[0], found[1]);
    bool is_signed = is_electric(coloring) || fminf(-found[0], found[1]) > largest / 4;
    coloring->range[0] = is_signed ? -largest : found[0];
    coloring->range[1] = is_signed ? largest : found[1];
    coloring->has_range = !isnan(largest);
}

/* Chemists draw negative charge red and positive blue. Zero is white, whatever the range. */
static uint32_t electric_color(const float range[2], float value) {
    float end = value < 0 ? fminf(range[0], range[1]) : fmaxf(range[0], range[1]);
    float strength = value * end > 0 ? value / fabsf(end) : value * 0;
    return map_color(SIGNED_MAP, (1 - strength) / 2);
}

static uint32_t plain_color(const float range[2], float value) {
    return map_color(range[0] == -range[1] && range[0] != 0 ? SIGNED_MAP : VALUE_MAP,
                     range[0] == range[1] ? 0.5F : (value - range[0]) / (range[1] - range[0]));
}

void gesso_color_by_value(gesso_atom_list list, const gesso_coloring *coloring, uint32_t *colors,
                          gesso_legend *legend) {
    const float *values = values_of(list.molecule, coloring);
    const float *range = coloring->range;
    uint32_t (*color_of)(const float *, float) =
        is_electric(coloring) ? electric_color : plain_color;
    for (size_t i = 0; i < list.count; i++) {
        colors[list.atoms[i]] =
            color_of(range, value_at(list.molecule, coloring, values, list.atoms[i]));
    }
    for (size_t i = 0; legend && i < MAP_STOPS; i++) {
        float value = range[0] + (range[1] - range[0]) * (float)i / (MAP_STOPS - 1);
        gesso_legend_entry *entry = &legend->entries[i];
        *entry = (gesso_legend_entry){.color = color_of(range, value)};
        if (i % (MAP_STOPS / 2) == 0) {
            gesso_format_real(entry->text, sizeof entry->text, value);
        }
        legend->is_continuous = true;
        legend->count = MAP_STOPS;
    }
}
