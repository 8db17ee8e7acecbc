/* The maps on a stage: their options, their reading and their contours. */
#include "base/numbers.h"
#include "stage/stage.h"
#include "volume/map.h"

#include <stdio.h>
#include <stdlib.h>

/* In the order of gesso_map_style. */
static const char *const STYLE_NAMES[] = {"auto", "solid", "mesh", NULL};

bool gesso_value_level(const char *text, void *field, gesso_error *error) {
    gesso_map_levels *list = field;
    return list->count < GESSO_MOST_MAP_LEVELS
               ? gesso_map_level_parse(text, &list->items[list->count++], error)
               : gesso_fail(error, "given more than %d times", GESSO_MOST_MAP_LEVELS);
}

bool gesso_value_map_style(const char *text, void *field, gesso_error *error) {
    int place = gesso_place_among(STYLE_NAMES, text);
    *(gesso_map_style *)field = (gesso_map_style)place;
    return STYLE_NAMES[place] || gesso_fail(error, "'%s' is not solid or mesh", text);
}

bool gesso_value_map_kind(const char *text, void *field, gesso_error *error) {
    int place = gesso_place_among(GESSO_MAP_KIND_NAMES, text);
    *(gesso_map_kind *)field = (gesso_map_kind)place;
    return GESSO_MAP_KIND_NAMES[place] ||
           gesso_fail(error, "'%s' is not density, crystal, difference, orbital or potential",
                      text);
}

bool gesso_value_map_color(const char *text, void *field, gesso_error *error) {
    *(const char **)field = text;
    return strcasecmp(text, "atoms") == 0 || strcasecmp(text, "radial") == 0 ||
           gesso_color_parse(text, (float[4]){0}, NULL) ||
           gesso_fail(error, "'%s' is not a colour, atoms or radial", text);
}

bool gesso_value_map_length(const char *text, void *field, gesso_error *error) {
    *(float *)field = GESSO_MAP_NONE;
    return strcmp(text, "none") == 0 || strcmp(text, "0") == 0 ||
           gesso_value_distance(text, field, NULL) ||
           gesso_fail(error, "'%s' is not a length, or none", text);
}

bool gesso_subject_read_map(gesso_subject *named, const gesso_reading *how, const char *format,
                            gesso_error *error) {
    const gesso_choices *given = how->given;
    gesso_map_desc desc = {named->name,
                           format,
                           given->map.kind,
                           given->map.columns.count ? given->map.columns.items[named->map_columns]
                                                    : NULL,
                           (size_t)given->map.orbital.number,
                           how->warnings,
                           .progress = how->progress};
    named->map = named->loaded_map = gesso_map_load(&desc, error);
    named->molecule = named->map ? named->map->molecule : NULL;
    return named->map != NULL;
}

typedef struct map_company {
    gesso_map_model *models;
    size_t model_count, map_count, difference_count;
    bool has_other_molecule; /* than a cube's own */
    gesso_map *color_source;
} map_company;

/* A level that names no map spares a difference map where there is another kind. */
static size_t choose_levels(const gesso_build *set, const map_company *company,
                            const gesso_map *map, size_t index, gesso_map_level *levels) {
    const gesso_map_levels *given = &set->given->map.levels;
    bool is_spared =
        map->kind == GESSO_MAP_DIFFERENCE && company->difference_count < company->map_count;
    size_t count = 0;
    for (size_t i = 0; i < given->count; i++) {
        size_t number = given->items[i].map_number;
        if (number == index + 1 || (number == 0 && !is_spared)) {
            levels[count++] = given->items[i];
        }
    }
    return count;
}

static bool complain_of_emptiness(gesso_build *set, const gesso_subject *shown, float level,
                                  gesso_error *error) {
    const gesso_map *map = shown->map;
    gesso_error complaint;
    if (level >= map->value_max || level <= map->value_min) {
        gesso_fail(&complaint, "nothing shows at level %.4g: the values go from %.4g to %.4g",
                   level, map->value_min, map->value_max);
    } else {
        gesso_fail(&complaint, "nothing shows at level %.4g; see --level, --carve and --specks",
                   level);
    }
    if (set->inputs->count == 1 && !shown->molecule) {
        return gesso_pass_on(error, &complaint);
    }
    gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
    gesso_warn(&warnings, "%s: %s", shown->name, complaint.message);
    return true;
}

static void write_note(gesso_shown_map *shown, const gesso_map *map) {
    char level[32], rms[32];
    gesso_format_real(level, sizeof level, shown->drawn.level);
    gesso_format_real(rms, sizeof rms, (shown->drawn.level - map->mean) / map->rms);
    snprintf(shown->note, sizeof shown->note, "level %s (%s rms)%s; --level changes it", level, rms,
             gesso_map_is_signed(map) ? ", with both signs" : "");
}

static bool add_map(gesso_build *set, const map_company *company, const gesso_subject *shown,
                    gesso_error *error) {
    size_t index = set->map_count;
    const gesso_choices *given = set->given;
    gesso_map_level levels[GESSO_MOST_MAP_LEVELS];
    gesso_map_figure_desc desc = given->map.desc;
    desc.levels = levels;
    desc.level_count = choose_levels(set, company, shown->map, index, levels);
    desc.color_source = company->color_source;
    desc.map_index = index;
    desc.models = company->models;
    desc.model_count = company->model_count;
    /* With no model to take them, --color and --opacity are the map's. */
    if (!desc.color && company->model_count == 0) {
        desc.color = given->layer.color;
    }
    gesso_given_share opacity = given->map.opacity.is_given || company->has_other_molecule
                                    ? given->map.opacity
                                    : given->opacity;
    desc.translucency =
        opacity.is_given ? &(gesso_translucency){opacity.share, .rim = given->rim} : NULL;
    gesso_shown_map *added = &set->maps[set->map_count++];
    added->input = (size_t)(shown - set->inputs->items);
    if (!gesso_scene_add_map(set->parts.scene, shown->map, &desc, &added->drawn, error)) {
        return false;
    }
    if (desc.level_count == 0 && !added->drawn.is_empty) {
        write_note(added, shown->map);
    }
    return !added->drawn.is_empty || complain_of_emptiness(set, shown, added->drawn.level, error);
}

static bool gather(const gesso_build *set, map_company *company, gesso_error *error) {
    const gesso_choices *given = set->given;
    company->models = gesso_allocate(set->inputs->count, sizeof *company->models, error);
    for (size_t i = 0; company->models && i < set->inputs->count; i++) {
        const gesso_subject *shown = &set->inputs->items[i];
        if (shown->figure) {
            company->models[company->model_count++] =
                (gesso_map_model){shown->figure, shown->molecule};
        }
        company->has_other_molecule |= shown->figure && !shown->map;
        company->map_count += shown->map != NULL;
        company->difference_count += shown->map && shown->map->kind == GESSO_MAP_DIFFERENCE;
    }
    for (size_t i = 0; i < given->map.levels.count; i++) {
        size_t number = given->map.levels.items[i].map_number;
        if (GESSO_MAX(number, 1) > company->map_count) {
            return gesso_fail_at(error, set->inputs->items[0].name, 0,
                                 number ? "--level names a map that is not among the inputs"
                                        : "--level needs a map among the inputs");
        }
    }
    gesso_map_desc source = {given->map.color_path,
                             .warnings = gesso_stage_new_warnings(set->stage)};
    if (source.path && company->map_count == 0) {
        return gesso_fail_at(error, set->inputs->items[0].name, 0,
                             "--map-color-by needs a map among the inputs");
    }
    return company->models &&
           (!source.path || (company->color_source = gesso_map_load(&source, error)));
}

bool gesso_build_add_maps(gesso_build *set, gesso_error *error) {
    map_company company = {0};
    free(set->maps);
    set->maps = NULL;
    bool ok = gather(set, &company, error) &&
              (set->maps = gesso_allocate(company.map_count, sizeof *set->maps, error));
    for (size_t i = 0; ok && i < set->inputs->count; i++) {
        gesso_subject *shown = &set->inputs->items[i];
        ok = !shown->map || add_map(set, &company, shown, error) ||
             gesso_subject_blame(shown, error);
    }
    gesso_map_destroy(company.color_source);
    free(company.models);
    return ok;
}

bool gesso_build_has_density(const gesso_build *set) {
    bool has = false;
    for (size_t i = 0; i < set->inputs->count; i++) {
        has |= set->inputs->items[i].map && set->inputs->items[i].map->kind != GESSO_MAP_POTENTIAL;
    }
    return has;
}
