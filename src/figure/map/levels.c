/* From the levels that are asked for to contours with colours. */
#include "figure/map/drawing.h"

#include "base/numbers.h"

#include <gesso/color.h>

#include <float.h>
#include <stdio.h>

enum {
    MOST_MAP_NUMBER = 1000,
    LONGEST_COLOR = 63
};

/* Lines are darker than solids, to stand out from white paper. */
static const uint32_t SOLID_COLORS[] = {0x9cc2ea, 0xf0b45e, 0x86c79a, 0xd88fb4, 0xa99be0, 0xd9d06a};
static const uint32_t LINE_COLORS[] = {0x3f72c8, 0xd9822b, 0x2f9a66, 0xc2508e, 0x7a5fd0, 0x9a9220};
/* Positive and negative, as each field draws them. */
static const uint32_t SIGN_COLORS[][2] = {[GESSO_MAP_DIFFERENCE] = {0x2fa84f, 0xe0423a},
                                          [GESSO_MAP_ORBITAL] = {0x4f8fe0, 0xf09a3e},
                                          [GESSO_MAP_POTENTIAL] = {0x4a74d8, 0xdc4a44}};
/* Of a solid that has another inside it, or a model, whose colours grey leaves as they are. */
static const uint32_t SHEATH_COLOR = 0xb0b4bc;
static const gesso_translucency SHEATH = {.opacity = 0.3F, .rim = 0.5F};

static bool parse_value(gesso_text text, gesso_map_level *level, gesso_error *error) {
    double value;
    const char *end = gesso_parse_real(text.start, gesso_text_end(text), &value);
    gesso_text unit = end ? gesso_text_trim(gesso_text_between(end, gesso_text_end(text))) : text;
    level->is_in_rms = gesso_text_equals_any_case(unit, "rms") ||
                       gesso_text_equals_any_case(unit, "sigma") || gesso_text_equals(unit, "σ");
    if (!end || fabs(value) > FLT_MAX || (unit.length > 0 && !level->is_in_rms)) {
        return gesso_fail(error, "'%.*s' is not a level, such as 0.05 or 1.5rms%s",
                          GESSO_QUOTE(text), gesso_unseen_cause(text));
    }
    level->value = (float)value;
    level->has_sign = text.start[0] == '+' || text.start[0] == '-';
    return true;
}

static bool parse_part(gesso_text part, gesso_map_level *level, gesso_error *error) {
    const char *equals = memchr(part.start, '=', part.length);
    if (!equals) {
        char name[LONGEST_COLOR + 1];
        float color[4] = {0};
        snprintf(name, sizeof name, "%.*s", GESSO_QUOTE(part));
        level->has_color = gesso_color_parse(name, color, error);
        level->color = gesso_color_pack(color);
        return level->has_color;
    }
    gesso_text key = gesso_text_trim(gesso_text_between(part.start, equals));
    const char *end = gesso_text_end(part);
    double number;
    bool is_number = gesso_parse_real(gesso_skip_space(equals + 1, end), end, &number) == end;
    if (is_number && gesso_text_equals_any_case(key, "opacity") && number >= 0 && number <= 1) {
        level->opacity = (float)number;
        return level->has_opacity = true;
    }
    if (is_number && gesso_text_equals_any_case(key, "map") && number >= 1 &&
        number <= MOST_MAP_NUMBER && number == round(number)) {
        level->map_number = (size_t)number;
        return true;
    }
    return gesso_fail(error, "'%.*s' is not opacity=X, from 0 to 1, or map=N, from 1",
                      GESSO_QUOTE(part));
}

bool gesso_map_level_parse(const char *text, gesso_map_level *level, gesso_error *error) {
    *level = (gesso_map_level){0};
    size_t length = strcspn(text, ";");
    bool ok = parse_value(gesso_text_trim((gesso_text){text, length}), level, error);
    while (ok && text[length]) {
        text += length + 1;
        length = strcspn(text, ";");
        gesso_text part = gesso_text_trim((gesso_text){text, length});
        ok = part.length == 0 || parse_part(part, level, error);
    }
    return ok;
}

static float in_map_units(const gesso_map *map, const gesso_map_level *level, float sign) {
    return level->is_in_rms ? map->mean + sign * level->value * map->rms : sign * level->value;
}

/* A solid hides any other that lies deeper on the same side. */
static bool hides_another(const gesso_map_drawing *drawing, const gesso_map_contour *outer) {
    bool hides = false;
    for (size_t i = 0; i < drawing->contour_count; i++) {
        const gesso_map_contour *inner = &drawing->contours[i];
        hides |=
            inner->encloses_lower == outer->encloses_lower &&
            (outer->encloses_lower ? inner->level < outer->level : inner->level > outer->level);
    }
    return hides && drawing->desc.style == GESSO_MAP_STYLE_SOLID;
}

/* One that is coloured to say something is there to be seen. */
static bool hides_model(const gesso_map_drawing *drawing) {
    return gesso_is_beside_model(drawing) && drawing->desc.style == GESSO_MAP_STYLE_SOLID &&
           !gesso_map_is_signed(drawing->map) && drawing->scheme == GESSO_MAP_BY_LEVEL;
}

static void add_contour(gesso_map_drawing *drawing, const gesso_map_level *level, float sign,
                        size_t hue) {
    const gesso_map *map = drawing->map;
    gesso_map_contour *contour = &drawing->contours[drawing->contour_count++];
    contour->level = in_map_units(map, level, sign);
    contour->encloses_lower =
        sign * level->value < 0 && (gesso_map_is_signed(map) || contour->level < map->mean);
    bool is_mesh = drawing->desc.style == GESSO_MAP_STYLE_MESH;
    /* A level's colour is that of its own sign, so that the other stays distinct. */
    contour->has_own_color = level->has_color && sign > 0;
    contour->color = contour->has_own_color     ? level->color
                     : gesso_map_is_signed(map) ? SIGN_COLORS[map->kind][contour->encloses_lower]
                     : contour->encloses_lower  ? SIGN_COLORS[GESSO_MAP_DIFFERENCE][1]
                     : hue == 0 && hides_model(drawing)
                         ? SHEATH_COLOR
                         : (is_mesh ? LINE_COLORS : SOLID_COLORS)[hue % GESSO_COUNT(LINE_COLORS)];
    const gesso_translucency *common = drawing->desc.translucency;
    contour->translucency = common ? *common : (gesso_translucency){.opacity = GESSO_MAP_NONE};
    contour->translucency.opacity =
        level->has_opacity ? level->opacity : contour->translucency.opacity;
}

static void choose_scheme(gesso_map_drawing *drawing) {
    const char *name = drawing->desc.color;
    drawing->scheme = drawing->desc.color_source        ? GESSO_MAP_BY_SOURCE
                      : !name                           ? GESSO_MAP_BY_LEVEL
                      : strcasecmp(name, "atoms") == 0  ? GESSO_MAP_BY_ATOMS
                      : strcasecmp(name, "radial") == 0 ? GESSO_MAP_BY_RADIUS
                                                        : GESSO_MAP_BY_LEVEL;
}

static bool take_common_color(gesso_map_drawing *drawing) {
    const char *name = drawing->desc.color;
    if (drawing->scheme != GESSO_MAP_BY_LEVEL || !name) {
        return true;
    }
    float color[4];
    if (!gesso_color_parse(name, color, NULL)) {
        return gesso_fail(drawing->error, "a map's colour is one colour, atoms or radial; not '%s'",
                          name);
    }
    for (size_t i = 0; i < drawing->contour_count; i++) {
        gesso_map_contour *contour = &drawing->contours[i];
        bool has_twin = i > 0 && contour->encloses_lower;
        contour->color =
            contour->has_own_color || has_twin ? contour->color : gesso_color_pack(color);
    }
    return true;
}

bool gesso_choose_contours(gesso_map_drawing *drawing) {
    const gesso_map *map = drawing->map;
    const gesso_map_figure_desc *desc = &drawing->desc;
    if (desc->level_count > GESSO_MOST_MAP_LEVELS) {
        return gesso_fail(drawing->error, "a map takes at most %d levels", GESSO_MOST_MAP_LEVELS);
    }
    choose_scheme(drawing);
    gesso_map_level usual = {.value = desc->level_count ? 0 : gesso_map_default_level(map)};
    if (map->kind == GESSO_MAP_DIFFERENCE && map->rms > 0) {
        usual = (gesso_map_level){(usual.value - map->mean) / map->rms, .is_in_rms = true};
    }
    for (size_t i = 0; i < GESSO_MAX(desc->level_count, 1); i++) {
        const gesso_map_level *level = desc->level_count ? &desc->levels[i] : &usual;
        if (!isfinite(level->value)) {
            return gesso_fail(drawing->error, "a level is not finite");
        }
        add_contour(drawing, level, 1, desc->map_index + i);
        if (gesso_map_is_signed(map) && !level->has_sign && level->value > 0) {
            add_contour(drawing, level, -1, 0);
        }
    }
    for (size_t i = 0; i < drawing->contour_count; i++) {
        gesso_map_contour *contour = &drawing->contours[i];
        if (contour->translucency.opacity == GESSO_MAP_NONE) {
            contour->translucency = hides_another(drawing, contour) || hides_model(drawing)
                                        ? SHEATH
                                        : (gesso_translucency){.opacity = 1};
        }
    }
    drawing->drawn->level = drawing->contours[0].level;
    return take_common_color(drawing);
}
