#include "molecule/color_maps.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/categories.h"
#include "molecule/selection_words.h"
#include "spatial/neighbors.h"

#include <gesso/color.h>
#include <math.h>
#include <stdio.h>

/* What programs call a column of charges or electric potentials, beside names with "charge" in
 * them. */
static const char ELECTRIC_COLUMNS[] =
    "q c_q v_q f_q chg qeq esp mep pot potential phi mulliken hirshfeld "
    "bader lowdin cm5 resp ddec";

/* Lightness rises evenly from indigo through teal to yellow. It starts above black, so that shading
 * still shows. */
static const gesso_color_map VALUE_MAP = {
    9, {0x6650a8, 0x5a69bb, 0x4b82bf, 0x3f98b8, 0x3eaca8, 0x55ba90, 0x8fcb74, 0xcad862, 0xfbe56a}};
static const gesso_color_map SIGNED_MAP = {
    9, {0x3a62b8, 0x6488d4, 0x92afe4, 0xc0d0ec, 0xe8e6e4, 0xf0c6b0, 0xe89f80, 0xd87258, 0xbd4140}};
static const gesso_color_map RAINBOW_MAP = {
    9, {0x5a62c8, 0x4f92dc, 0x54bcd8, 0x62cba4, 0x9bd674, 0xe2db5e, 0xf5b54f, 0xee8650, 0xdc5555}};
/* Chemists draw negative charge red and positive blue. */
static const gesso_color_map CHARGE_MAP = {
    9, {0xbd4140, 0xd87258, 0xe89f80, 0xf0c6b0, 0xe8e6e4, 0xc0d0ec, 0x92afe4, 0x6488d4, 0x3a62b8}};
static const gesso_color_map HYDROPHOBIC_MAP = {5,
                                                {0x2f9aa6, 0x93c8cc, 0xeeece6, 0xe6c684, 0xcf9420}};
static const gesso_color_map HEAT_MAP = {5, {0x4a2a6a, 0xa23b78, 0xe2604c, 0xf7a83c, 0xfbeea0}};
static const gesso_color_map GREY_MAP = {2, {0x484848, 0xf4f4f4}};

static const struct {
    const char *names;
    const gesso_color_map *map;
} NAMED_MAPS[] = {{"ocean", &VALUE_MAP},          {"heat", &HEAT_MAP},
                  {"grey gray", &GREY_MAP},       {"rainbow", &RAINBOW_MAP},
                  {"blue-red", &SIGNED_MAP},      {"red-blue", &CHARGE_MAP},
                  {"teal-gold", &HYDROPHOBIC_MAP}};

static bool parse_colors(gesso_text text, gesso_color_map *map) {
    for (gesso_text item; (item = gesso_text_next_item(&text)).length > 0;) {
        char name[64];
        float rgba[4];
        snprintf(name, sizeof name, "%.*s", GESSO_QUOTE(item));
        if (map->count == GESSO_MAP_STOPS || !gesso_color_parse(name, rgba, NULL) || rgba[3] < 1) {
            return false;
        }
        map->stops[map->count++] = gesso_color_pack(rgba);
    }
    return map->count >= 2;
}

bool gesso_color_map_parse(gesso_text text, gesso_color_map *map, gesso_error *error) {
    *map = (gesso_color_map){0};
    bool is_reversed = gesso_text_first(text) == '-';
    for (size_t i = 0; i < GESSO_COUNT(NAMED_MAPS); i++) {
        const gesso_color_map *named = NAMED_MAPS[i].map;
        if (gesso_spelling_is(gesso_text_after(text, is_reversed), NAMED_MAPS[i].names)) {
            for (; map->count < named->count; map->count++) {
                map->stops[map->count] =
                    named->stops[is_reversed ? named->count - 1 - map->count : map->count];
            }
            return true;
        }
    }
    return parse_colors(text, map) ||
           gesso_fail(error,
                      "there is no colour map '%.*s': use ocean, heat, grey, rainbow, blue-red, "
                      "red-blue, teal-gold, or 2 to 9 colours with commas",
                      GESSO_QUOTE(text));
}

/* The colour at `share`, from 0 to 1, of the way along a map. */
static uint32_t map_color(const gesso_color_map *map, float share) {
    if (isnan(share)) {
        return GESSO_NO_VALUE_COLOR;
    }
    float at = GESSO_MIN(GESSO_MAX(share, 0), 1) * (float)(map->count - 1);
    int stop = GESSO_MIN((int)at, (int)map->count - 2);
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float low = (float)(map->stops[stop] >> shift & 0xff);
        float high = (float)(map->stops[stop + 1] >> shift & 0xff);
        color |= (uint32_t)(low + (high - low) * (at - (float)stop) + 0.5F) << shift;
    }
    return color;
}

uint32_t gesso_rainbow_color(float share) {
    return map_color(&RAINBOW_MAP, share);
}

void gesso_describe_rainbow(gesso_legend *legend) {
    legend->is_continuous = true;
    legend->count = GESSO_MAP_STOPS;
    for (size_t i = 0; i < GESSO_MAP_STOPS; i++) {
        legend->entries[i] = (gesso_legend_entry){.color = RAINBOW_MAP.stops[i]};
    }
    snprintf(legend->entries[0].text, sizeof legend->entries->text, "Start (N, 5′)");
    snprintf(legend->entries[GESSO_MAP_STOPS - 1].text, sizeof legend->entries->text,
             "End (C, 3′)");
}

static bool is_electric(const gesso_coloring *coloring) {
    gesso_text name = gesso_text_from(coloring->column);
    bool is_potential =
        gesso_text_has_any_case(name, "potential") && !gesso_text_has_any_case(name, "energ");
    if (gesso_is_potential(coloring)) {
        return true;
    }
    return coloring->scheme == GESSO_COLOR_COLUMN &&
           (gesso_spelling_is(name, ELECTRIC_COLUMNS) || is_potential ||
            gesso_text_has_any_case(name, "charge") ||
            gesso_text_has_any_case(name, "electrostatic"));
}

static const float *values_of(const gesso_molecule *molecule, const gesso_coloring *coloring) {
    if (coloring->values) {
        return coloring->values;
    }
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

enum {
    CLIPPING_PASSES = 3
};

/* Narrows the limits to a few standard deviations round the mean of the B-factors within them. */
static void clip_outliers(gesso_atom_list list, float limits[2]) {
    static const double DEVIATIONS = 3;
    double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < list.count; i++) {
        double value = list.molecule->b_factors[list.atoms[i]];
        if (value >= limits[0] && value <= limits[1]) {
            count++;
            sum += value;
            squares += value * value;
        }
    }
    double mean = sum / count, reach = DEVIATIONS * sqrt(fmax(squares / count - mean * mean, 0));
    limits[0] = (float)(mean - reach);
    limits[1] = (float)(mean + reach);
}

void gesso_widen_range(gesso_atom_list list, gesso_coloring *coloring, float range[2]) {
    if (coloring->scheme == GESSO_COLOR_COLUMN &&
        (coloring->categories.are_asked_for || !is_electric(coloring))) {
        gesso_note_categories(list, coloring);
    }
    const float *values = values_of(list.molecule, coloring);
    float limits[2] = {-INFINITY, INFINITY};
    for (int pass = 0; coloring->scheme == GESSO_COLOR_BFACTOR && pass < CLIPPING_PASSES; pass++) {
        clip_outliers(list, limits);
    }
    for (size_t i = 0; i < list.count; i++) {
        float value = value_at(list.molecule, coloring, values, list.atoms[i]);
        value = value < limits[0] || value > limits[1] ? NAN : value;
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
    coloring->is_fitted = true;
    memmove(coloring->found, found, sizeof coloring->found);
}

gesso_color_scale gesso_color_scale_of(const gesso_coloring *coloring) {
    const float *range = coloring->range;
    gesso_color_scale scale = {coloring->map, {range[0], range[1]}, false};
    if (scale.map.count == 0) {
        scale.centers_zero = is_electric(coloring);
        scale.map = scale.centers_zero                               ? CHARGE_MAP
                    : coloring->scheme == GESSO_COLOR_HYDROPHOBICITY ? HYDROPHOBIC_MAP
                    : range[0] == -range[1] && range[0] != 0         ? SIGNED_MAP
                                                                     : VALUE_MAP;
    }
    return scale;
}

uint32_t gesso_scale_color(const gesso_color_scale *scale, float value) {
    const float *range = scale->range;
    if (scale->centers_zero) {
        float end = value < 0 ? GESSO_MIN(range[0], range[1]) : GESSO_MAX(range[0], range[1]);
        float strength = value * end > 0 ? value / fabsf(end) : value * 0;
        return map_color(&scale->map, (1 + strength) / 2);
    }
    return map_color(&scale->map, range[0] == range[1]
                                      ? 0.5F + value * 0
                                      : (value - range[0]) / (range[1] - range[0]));
}

void gesso_color_by_value(gesso_atom_list list, const gesso_coloring *coloring, uint32_t *colors,
                          gesso_legend *legend) {
    if (gesso_has_categories(coloring)) {
        gesso_color_by_column(list, coloring, colors, legend);
        return;
    }
    const float *values = values_of(list.molecule, coloring);
    const float *range = coloring->range;
    gesso_color_scale scale = gesso_color_scale_of(coloring);
    for (size_t i = 0; i < list.count; i++) {
        colors[list.atoms[i]] =
            gesso_scale_color(&scale, value_at(list.molecule, coloring, values, list.atoms[i]));
    }
    for (size_t i = 0; legend && i < GESSO_MAP_STOPS; i++) {
        float value = range[0] + (range[1] - range[0]) * (float)i / (GESSO_MAP_STOPS - 1);
        gesso_legend_entry *entry = &legend->entries[i];
        *entry = (gesso_legend_entry){.color = gesso_scale_color(&scale, value)};
        if (i % (GESSO_MAP_STOPS / 2) == 0) {
            gesso_format_real(entry->text, sizeof entry->text, value);
        }
        legend->is_continuous = true;
        legend->is_cut_short = false;
        legend->count = GESSO_MAP_STOPS;
    }
}
