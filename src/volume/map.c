/* A map's life, and where its points lie. */
#include "volume/map.h"

#include "base/error.h"
#include "base/memory.h"
#include "molecule/recipes.h"
#include "spatial/box.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of a cell's volume to that of a box with the same edges. */
static const double FLATTEST_CELL = 1e-3;
static const double SHORTEST_STEP = 1e-6;

gesso_map_storage *gesso_map_start(const char *format, gesso_error *error) {
    gesso_map_storage *map = gesso_allocate(1, sizeof *map, error);
    if (map) {
        map->view = (gesso_map){format, .axes = {0, 1, 2}, .storage = map};
    }
    return map;
}

void gesso_map_destroy(gesso_map *map) {
    gesso_map_storage *storage = map ? map->storage : NULL;
    if (storage) {
        free(storage->values);
        gesso_molecule_destroy(storage->molecule);
        free(storage->blocks);
        free(storage);
    }
}

bool gesso_map_set_size(gesso_map_storage *map, const int64_t size[3], gesso_error *error) {
    bool ok = true;
    for (size_t axis = 0; axis < 3; axis++) {
        ok &= size[axis] >= 2 && size[axis] <= GESSO_LONGEST_MAP_SIDE;
        map->view.size[axis] = (size_t)size[axis];
    }
    return (ok && gesso_map_point_count(&map->view) <= GESSO_MOST_MAP_POINTS) ||
           gesso_fail(error,
                      "the grid is %" PRId64 " x %" PRId64 " x %" PRId64
                      "; a map has 2 to %d points a side, and at most %d in all",
                      size[0], size[1], size[2], GESSO_LONGEST_MAP_SIDE, GESSO_MOST_MAP_POINTS);
}

static bool put_on_grid(const gesso_symmetry_operator *given, const int axes[3],
                        const int64_t period[3], const int64_t first[3],
                        gesso_grid_operator *made) {
    bool fits = true;
    for (size_t row = 0; row < 3; row++) {
        int64_t shift = given->shift[axes[row]] * period[row];
        fits &= shift % GESSO_SHIFT_UNITS == 0;
        made->shift[row] = shift / GESSO_SHIFT_UNITS - first[row];
        for (size_t column = 0; column < 3; column++) {
            int64_t entry = given->rotation[axes[row]][axes[column]];
            fits &= entry == 0 || period[row] == period[column];
            made->matrix[row][column] = entry;
            made->shift[row] += entry * first[column];
        }
    }
    return fits;
}

void gesso_map_repeat(gesso_map_storage *map, const int64_t period[3], const int64_t first[3],
                      const gesso_symmetry *group) {
    memcpy(map->period, period, sizeof map->period);
    for (size_t i = 0; group && i < group->count; i++) {
        map->operator_count += put_on_grid(&group->operators[i], map->view.axes, period, first,
                                           &map->operators[map->operator_count]);
    }
}

void gesso_map_place(const gesso_map *map, const double indices[3], double place[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        place[axis] = map->origin[axis] + indices[0] * map->steps[0][axis] +
                      indices[1] * map->steps[1][axis] + indices[2] * map->steps[2][axis];
    }
}

void gesso_map_locate(const gesso_map *map, const float place[3], double indices[3]) {
    for (size_t i = 0; i < 3; i++) {
        const double *row = map->storage->to_indices[i];
        indices[i] = row[0] * (place[0] - map->origin[0]) + row[1] * (place[1] - map->origin[1]) +
                     row[2] * (place[2] - map->origin[2]);
    }
}

static void find_corner(const gesso_map *map, size_t corner, double place[3]) {
    double indices[3];
    for (size_t axis = 0; axis < 3; axis++) {
        indices[axis] = corner >> axis & 1 ? (double)(map->size[axis] - 1) : 0;
    }
    gesso_map_place(map, indices, place);
}

void gesso_map_bounds(const gesso_map *map, float min[3], float max[3]) {
    gesso_box box = GESSO_EMPTY_BOX;
    for (size_t corner = 0; corner < 8; corner++) {
        double at[3];
        find_corner(map, corner, at);
        float point[3] = {(float)at[0], (float)at[1], (float)at[2]};
        gesso_box_grow(&box, point, point);
    }
    memcpy(min, box.min, sizeof box.min);
    memcpy(max, box.max, sizeof box.max);
}

static bool check_corners(const gesso_map *map, gesso_error *error) {
    bool ok = true;
    for (size_t corner = 0; corner < 8; corner++) {
        double at[3];
        find_corner(map, corner, at);
        ok &= fabs(at[0]) + fabs(at[1]) + fabs(at[2]) <= GESSO_LARGEST_COORDINATE;
    }
    return ok || gesso_fail(error, "the grid's origin or spacing is not finite, or too large");
}

static bool invert_steps(gesso_map_storage *map, gesso_error *error) {
    double(*steps)[3] = map->view.steps;
    double volume = 0;
    double box_volume = 1;
    for (size_t i = 0; i < 3; i++) {
        const double *a = steps[(i + 1) % 3];
        const double *b = steps[(i + 2) % 3];
        for (size_t j = 0; j < 3; j++) {
            map->to_indices[i][j] =
                a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
        }
        volume += steps[0][i] * map->to_indices[0][i];
        double length = gesso_map_step(&map->view, i);
        box_volume *= length >= SHORTEST_STEP ? length : NAN;
    }
    if (!(fabs(volume) > FLATTEST_CELL * box_volume)) {
        return gesso_fail(error, "the grid's steps are zero, or lie in one plane");
    }
    for (size_t i = 0; i < 9; i++) {
        map->to_indices[i / 3][i % 3] /= volume;
    }
    return true;
}

bool gesso_map_measure(gesso_map_storage *map, size_t *replaced_count, gesso_error *error) {
    map->view.values = map->values;
    map->view.molecule = map->molecule;
    return check_corners(&map->view, error) && invert_steps(map, error) &&
           gesso_map_find_statistics(map, replaced_count, error);
}

bool gesso_map_finish(gesso_map_storage *map, gesso_map_kind asked, const char *name,
                      const gesso_warnings *warnings, gesso_error *error) {
    size_t replaced;
    if ((unsigned)asked > GESSO_MAP_POTENTIAL) {
        return gesso_fail(error, "there is no kind of map %d", (int)asked);
    }
    if (!gesso_map_measure(map, &replaced, error)) {
        return false;
    }
    if (replaced == gesso_map_point_count(&map->view)) {
        return gesso_fail(error, "none of the values is a finite number");
    }
    if (replaced > 0) {
        gesso_warn(warnings, "%s: %zu of the values are not finite numbers, and count as 0", name,
                   replaced);
    }
    map->view.kind = asked ? asked : gesso_map_guess_kind(&map->view);
    if (asked == GESSO_MAP_DENSITY) {
        memset(map->period, 0, sizeof map->period);
    }
    return true;
}

/* Each index follows the axis that it is most along, if those are three. */
static void name_axes(gesso_map *map) {
    int axes[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        for (int axis = 1; axis < 3; axis++) {
            axes[i] = fabs(map->steps[i][axis]) > fabs(map->steps[i][axes[i]]) ? axis : axes[i];
        }
    }
    if (axes[0] != axes[1] && axes[1] != axes[2] && axes[0] != axes[2]) {
        memcpy(map->axes, axes, sizeof axes);
    }
}

static bool take_arrays(gesso_map_storage *map, const gesso_map_arrays *arrays,
                        gesso_error *error) {
    int64_t size[3];
    bool has_steps = false;
    for (size_t i = 0; i < 9; i++) {
        has_steps |= arrays->steps[i / 3][i % 3] != 0;
    }
    memcpy(map->view.origin, arrays->origin, sizeof arrays->origin);
    memcpy(map->view.steps, arrays->steps, sizeof arrays->steps);
    for (size_t axis = 0; axis < 3; axis++) {
        size[axis] = (int64_t)arrays->size[axis];
        map->view.steps[axis][axis] += !has_steps;
    }
    name_axes(&map->view);
    if (!arrays->values) {
        return gesso_fail(error, "a map needs values");
    }
    if (!gesso_map_set_size(map, size, error) ||
        !(map->values =
              gesso_allocate_aligned(gesso_map_point_count(&map->view), sizeof(float), error))) {
        return false;
    }
    memcpy(map->values, arrays->values, gesso_map_point_count(&map->view) * sizeof(float));
    if (arrays->kind == GESSO_MAP_CRYSTAL) {
        gesso_map_repeat(map, size, (int64_t[3]){0}, NULL);
    }
    return true;
}

gesso_map *gesso_map_create(const gesso_map_arrays *arrays, gesso_error *error) {
    gesso_map_storage *map = gesso_map_start("arrays", error);
    if (map && take_arrays(map, arrays, error) &&
        gesso_map_finish(map, arrays->kind, "map", &arrays->warnings, error)) {
        return &map->view;
    }
    gesso_map_destroy(map ? &map->view : NULL);
    return NULL;
}
