/* The maps on a stage: their options, their reading and their contours. */
#include "base/numbers.h"
#include "scene/scene.h"
#include "stage/pattern.h"
#include "stage/stage.h"
#include "volume/map.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FITTED_ATOMS = 2000
};

/* In rms: by this much a map must be denser at one model's atoms than at another's, to tell. */
static const double CLEARLY_DENSER = 0.5;
/* Edges of one crystal form differ by less than this share. */
static const double CELL_TOLERANCE = 0.05;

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
        gesso_fail(&complaint,
                   "nothing shows at level %.4g; see --level, --carve, --carve-around and --specks",
                   level);
    }
    if (set->inputs->count == 1 && !shown->molecule) {
        return gesso_pass_on(error, &complaint);
    }
    gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
    gesso_warn(&warnings, "%s: %s", shown->name, complaint.message);
    return true;
}

static void write_note(gesso_shown_map *shown, const gesso_map *map, bool is_default) {
    char level[32], rms[32];
    gesso_format_real(level, sizeof level, shown->drawn.level);
    gesso_format_real(rms, sizeof rms, (shown->drawn.level - map->mean) / map->rms);
    snprintf(shown->note, sizeof shown->note, "level %s (%s rms)%s; %s", level, rms,
             is_default && gesso_map_is_signed(map) ? ", with both signs" : "",
             is_default ? "--level changes it" : "to count in rms, write such as 1.5rms");
}

/* Above the map's mean and in its rms, at the atoms as they are stored. */
static double mean_at_atoms(const gesso_map *map, const gesso_molecule *molecule) {
    double sum = 0;
    for (size_t i = 0; i < FITTED_ATOMS && molecule->atom_count > 0; i++) {
        float value;
        gesso_map_sample(map,
                         molecule->positions + (uint64_t)i * molecule->atom_count / FITTED_ATOMS, 1,
                         &value);
        sum += isnan(value) ? 0 : value - map->mean;
    }
    return sum / FITTED_ATOMS / map->rms;
}

/* The model that is named last before the map, or else first, unless another clearly fits better.
 */
static size_t find_owner(const gesso_subjects *inputs, size_t index) {
    const gesso_map *map = inputs->items[index].map;
    size_t owner = index;
    for (size_t i = 0; !map->molecule && i < inputs->count; i++) {
        owner = inputs->items[i].figure && (i < index || owner == index) ? i : owner;
    }
    if (owner == index) {
        return index;
    }
    double best = mean_at_atoms(map, inputs->items[owner].molecule) + CLEARLY_DENSER;
    for (size_t i = 0; i < inputs->count; i++) {
        double mean = inputs->items[i].figure ? mean_at_atoms(map, inputs->items[i].molecule) : NAN;
        owner = mean > best ? i : owner;
        best = fmax(mean, best);
    }
    return owner;
}

/* A map goes where its model is laid on another. --align lays the frames of a trajectory on the
 * first, where the map already is. */
static bool choose_owner(const gesso_build *set, gesso_shown_map *shown, gesso_error *error) {
    const gesso_choices *given = set->given;
    size_t owner =
        given->superpose || given->align ? find_owner(set->inputs, shown->input) : shown->input;
    size_t frames = 1;
    bool ok = given->superpose || owner == shown->input ||
              gesso_subject_count_frames(&set->inputs->items[owner], &frames, error);
    shown->owner = frames == 1 ? owner : shown->input;
    return ok;
}

/* With `drawn` NULL it is drawn again, and keeps its range of colours. */
static bool draw_map(gesso_build *set, const map_company *company, size_t index,
                     gesso_map_figure *drawn, gesso_error *error) {
    gesso_shown_map *added = &set->maps[index];
    const gesso_subject *shown = &set->inputs->items[added->input];
    const gesso_choices *given = set->given;
    gesso_map_level levels[GESSO_MOST_MAP_LEVELS];
    gesso_map_figure_desc desc = given->map.desc;
    desc.levels = levels;
    desc.level_count = choose_levels(set, company, shown->map, index, levels);
    desc.color_source = set->map_colors;
    desc.color_map = given->color_map;
    const gesso_subject *owner = &set->inputs->items[added->owner];
    desc.transform = owner->figure ? owner->transform : NULL;
    if (!drawn) {
        memcpy(desc.color_range, added->drawn.color_range, sizeof desc.color_range);
    }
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
    gesso_scene *scene = set->parts.scene;
    gesso_object *last = scene->object_count > 0 ? (gesso_object *)scene->objects.previous : NULL;
    bool ok = gesso_scene_add_map(scene, shown->map, &desc, drawn, error);
    while ((last = gesso_next_object(scene, last))) {
        added->objects[added->object_count++] = last;
    }
    return ok;
}

/* Whether models give cells, and none has the edges of this crystal's. */
static bool is_other_crystal(const map_company *company, const gesso_map *map) {
    size_t with_cell = 0, misfits = 0;
    for (size_t i = 0; gesso_map_repeats(map) && i < company->model_count; i++) {
        const gesso_molecule *molecule = company->models[i].molecule;
        bool differs = false;
        for (size_t axis = 0; molecule->has_cell && axis < 3; axis++) {
            const float *edge = molecule->cell.vectors[map->axes[axis]];
            double own = gesso_map_step(map, axis) * (double)map->storage->period[axis];
            differs |= fabs(hypotf(hypotf(edge[0], edge[1]), edge[2]) / own - 1) > CELL_TOLERANCE;
        }
        with_cell += molecule->has_cell;
        misfits += differs;
    }
    return misfits > 0 && misfits == with_cell;
}

static bool add_map(gesso_build *set, const map_company *company, size_t input,
                    gesso_error *error) {
    const gesso_subject *shown = &set->inputs->items[input];
    size_t index = set->map_count++;
    gesso_shown_map *added = &set->maps[index];
    added->input = input;
    if (!choose_owner(set, added, error) || !draw_map(set, company, index, &added->drawn, error)) {
        return false;
    }
    gesso_map_level levels[GESSO_MOST_MAP_LEVELS];
    bool is_default = choose_levels(set, company, shown->map, index, levels) == 0;
    /* Crystallographers think in rms, and may have meant that. */
    bool is_crystal =
        shown->map->kind == GESSO_MAP_CRYSTAL || shown->map->kind == GESSO_MAP_DIFFERENCE;
    if (!added->drawn.is_empty && (is_default || (is_crystal && !levels->is_in_rms))) {
        write_note(added, shown->map, is_default);
    }
    gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
    if (is_other_crystal(company, shown->map)) {
        gesso_warn(&warnings, "%s: its unit cell is not the model's", shown->name);
    } else if (added->drawn.misses_models && !added->drawn.is_empty) {
        gesso_warn(&warnings, "%s: no drawn atom lies within the map", shown->name);
    }
    return !added->drawn.is_empty || complain_of_emptiness(set, shown, added->drawn.level, error);
}

static bool gather(const gesso_build *set, map_company *company, gesso_error *error) {
    company->models = gesso_allocate(set->inputs->count, sizeof *company->models, error);
    for (size_t i = 0; company->models && i < set->inputs->count; i++) {
        const gesso_subject *shown = &set->inputs->items[i];
        if (shown->figure) {
            company->models[company->model_count++] =
                (gesso_map_model){shown->figure, gesso_build_molecule(set, shown)};
        }
        company->has_other_molecule |= shown->figure && !shown->map;
        company->map_count += shown->map != NULL;
        company->difference_count += shown->map && shown->map->kind == GESSO_MAP_DIFFERENCE;
    }
    return company->models != NULL;
}

static bool take_options(gesso_build *set, const map_company *company, gesso_error *error) {
    const gesso_choices *given = set->given;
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
    return !source.path || set->map_colors || (set->map_colors = gesso_map_load(&source, error));
}

bool gesso_build_add_maps(gesso_build *set, gesso_error *error) {
    map_company company = {0};
    free(set->maps);
    set->maps = NULL;
    bool ok = gather(set, &company, error) && take_options(set, &company, error) &&
              (set->maps = gesso_allocate(company.map_count, sizeof *set->maps, error));
    for (size_t i = 0; ok && i < set->inputs->count; i++) {
        gesso_subject *shown = &set->inputs->items[i];
        ok = !shown->map || add_map(set, &company, i, error) || gesso_subject_blame(shown, error);
    }
    free(company.models);
    if (set->stage->desc.draws_once && !gesso_has_frames(set->given)) {
        gesso_map_destroy(set->map_colors);
        set->map_colors = NULL;
    }
    return ok;
}

static void drop_objects(gesso_shown_map *shown) {
    while (shown->object_count > 0) {
        gesso_object *object = shown->objects[--shown->object_count];
        if (object->mesh) {
            gesso_mesh_destroy(object->mesh);
        } else {
            gesso_object_destroy(object);
        }
    }
}

bool gesso_build_move_maps(gesso_build *set, gesso_error *error) {
    map_company company = {0};
    bool ok =
        set->map_count == 0 || (gather(set, &company, error) && take_options(set, &company, error));
    for (size_t i = 0; ok && i < set->map_count; i++) {
        gesso_shown_map *shown = &set->maps[i];
        if (shown->drawn.follows_atoms || (set->given->superpose && shown->owner != shown->input)) {
            drop_objects(shown);
            ok = draw_map(set, &company, i, NULL, error) ||
                 gesso_subject_blame(&set->inputs->items[shown->input], error);
        }
    }
    free(company.models);
    return ok;
}

/* For one pick only, so the scene does not count it as a change. Returns whether there are any. */
static bool hide_open_contours(const gesso_build *set, bool hides) {
    bool has_any = false;
    for (size_t i = 0; i < set->map_count; i++) {
        for (size_t k = 0; k < set->maps[i].object_count; k++) {
            gesso_object *object = set->maps[i].objects[k];
            if (!object->is_hidden && (!object->mesh || object->translucency.opacity < 1)) {
                object->copy_count = hides ? 0 : object->placed_count;
                has_any = true;
            }
        }
    }
    return has_any;
}

bool gesso_stage_pick(gesso_stage *stage, const gesso_view *view, gesso_hit *hit,
                      gesso_error *error) {
    const gesso_build *set = stage->set;
    *hit = (gesso_hit){.depth = INFINITY};
    if (!set || set->needs_filling || !set->parts.scene) {
        return true;
    }
    gesso_view pixel = *view;
    pixel.tile.width = pixel.tile.height = 1;
    hide_open_contours(set, true);
    bool ok = gesso_scene_find_hits(set->parts.scene, &pixel, hit, error);
    bool has_skipped = hide_open_contours(set, false);
    return ok && (hit->object || !has_skipped ||
                  gesso_scene_find_hits(set->parts.scene, &pixel, hit, error));
}

bool gesso_build_has_density(const gesso_build *set) {
    bool has = false;
    for (size_t i = 0; i < set->inputs->count; i++) {
        has |= set->inputs->items[i].map && set->inputs->items[i].map->kind != GESSO_MAP_POTENTIAL;
    }
    return has;
}
