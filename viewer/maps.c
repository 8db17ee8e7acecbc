/* The keys that change maps. */
#include "state.h"

#include <math.h>
#include <string.h>

/* Of a level's distance from the mean. */
static const double LEVEL_FACTOR = 1.1;

enum {
    LONGEST_LEVEL = 256
};

/* The map that --level calls by this number, from 1. Past the last, its members are NULL. */
static gesso_stage_input map_numbered(const viewer *self, size_t number) {
    gesso_stage_input input;
    for (size_t i = 0; (input = gesso_stage_input_at(self->shown->stage, i)).name; i++) {
        if (input.map_figure && --number == 0) {
            break;
        }
    }
    return input;
}

/* `rest` is what follows the number, from its semicolon on. */
static bool add_level(const viewer *self, gesso_options *options, gesso_map_level level,
                      const char *rest, double factor, gesso_error *error) {
    const gesso_map *map = map_numbered(self, level.map_number ? level.map_number : 1).map;
    /* Zero parts the two signs of a map that has both. */
    double base = level.is_in_rms || map->kind >= GESSO_MAP_DIFFERENCE ? 0 : map->mean;
    char text[LONGEST_LEVEL];
    double value = base + (level.value - base) * factor;
    snprintf(text, sizeof text, "%s%.5g%s%s", level.has_sign && value >= 0 ? "+" : "", value,
             level.is_in_rms ? "rms" : "", rest);
    return gesso_options_add(options, "level", text, error);
}

static bool add_given_levels(viewer *self, gesso_options *options, double factor,
                             gesso_error *error) {
    const gesso_option *option;
    const char *text;
    bool ok = true;
    for (size_t i = 0; ok && (text = gesso_options_value_at(viewer_options(self), i, &option));
         i++) {
        gesso_map_level level;
        ok = strcmp(option->name, "level") != 0 ||
             (gesso_map_level_parse(text, &level, error) &&
              add_level(self, options, level, text + strcspn(text, ";"), factor, error));
    }
    return ok;
}

static bool add_default_levels(viewer *self, gesso_options *options, double factor,
                               gesso_error *error) {
    bool ok = true;
    for (size_t number = 1; ok && map_numbered(self, number).map; number++) {
        char rest[32] = "";
        if (map_numbered(self, 2).map) {
            snprintf(rest, sizeof rest, "; map=%zu", number);
        }
        gesso_map_level level = {map_numbered(self, number).map_figure->level,
                                 .map_number = number};
        ok = add_level(self, options, level, rest, factor, error);
    }
    return ok;
}

bool viewer_step_level(viewer *self, int step, gesso_error *error) {
    gesso_options *options = gesso_options_create(viewer_options(self), error);
    bool ok = options && gesso_options_set(options, "level", NULL, error) &&
              (viewer_get(self, "level") ? add_given_levels : add_default_levels)(
                  self, options, pow(LEVEL_FACTOR, step), error) &&
              viewer_apply(self, options, error);
    gesso_options_destroy(options);
    gesso_stage_input first = map_numbered(self, 1);
    return ok && first.map &&
           viewer_say(self, "Level: %.3g (%.3g rms)", first.map_figure->level,
                      (first.map_figure->level - first.map->mean) / first.map->rms);
}

bool viewer_switch_map_style(viewer *self, int step, gesso_error *error) {
    (void)step;
    bool is_mesh = map_numbered(self, 1).map_figure->style == GESSO_MAP_STYLE_MESH;
    return viewer_set(self, "map-style", is_mesh ? "solid" : "mesh", error);
}
