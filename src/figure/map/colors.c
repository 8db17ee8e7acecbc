/* Colours that vary over a contour. */
#include "figure/map/drawing.h"

#include "base/parallel.h"
#include "molecule/color_maps.h"

#include <stdio.h>
#include <stdlib.h>

/* In ångströms. Most vertices find an atom in the first, which is quick. */
static const float SEARCH_RADII[] = {2.5F, 6};
/* In kT/e, as is customary. The extremes, at the atoms themselves, make a useless range. */
static const float POTENTIAL_RANGE = 5;

typedef struct coloring_job {
    const gesso_map_drawing *drawing;
    const gesso_mesh_data *mesh;
    gesso_grid grids[GESSO_COUNT(SEARCH_RADII)];
    uint32_t *colors;
    float *values;
} coloring_job;

static uint32_t find_nearest_color(const coloring_job *work, const float position[3]) {
    gesso_neighbor found[GESSO_MOST_NEIGHBORS];
    size_t count = 0;
    for (size_t i = 0; count == 0 && i < GESSO_COUNT(SEARCH_RADII); i++) {
        count = gesso_grid_find(&work->grids[i], position, SEARCH_RADII[i], found);
    }
    gesso_neighbor best = {0, INFINITY};
    for (size_t i = 0; i < count; i++) {
        /* Of the layers that show one atom, the last wins. */
        if (found[i].squared_distance < best.squared_distance ||
            (found[i].squared_distance == best.squared_distance && found[i].index > best.index)) {
            best = found[i];
        }
    }
    return count > 0 ? work->drawing->atom_colors.items[best.index] : GESSO_NO_VALUE_COLOR;
}

static void color_share(void *user, size_t share, size_t thread) {
    (void)thread;
    const coloring_job *work = user;
    const gesso_map_drawing *drawing = work->drawing;
    gesso_range part = gesso_share_of(work->mesh->vertex_count, share);
    for (size_t i = part.first; i < part.first + part.count; i++) {
        const float *position = work->mesh->positions[i];
        if (drawing->scheme == GESSO_MAP_BY_ATOMS) {
            work->colors[i] = find_nearest_color(work, position);
        } else if (drawing->scheme == GESSO_MAP_BY_RADIUS) {
            work->values[i] = sqrtf(gesso_squared_distance(position, drawing->drawn->axes.center));
        } else {
            gesso_map_sample(drawing->desc.color_source, (const float(*)[3])position, 1,
                             &work->values[i]);
        }
    }
}

/* 0, 1, 2 and so on. */
static uint32_t *count_up(size_t count, gesso_error *error) {
    uint32_t *numbers = gesso_allocate(count, sizeof *numbers, error);
    for (size_t i = 0; numbers && i < count; i++) {
        numbers[i] = (uint32_t)i;
    }
    return numbers;
}

static bool color_by_atoms(coloring_job *work, gesso_error *error) {
    size_t count = work->drawing->atom_colors.count;
    uint32_t *all = count_up(count, error);
    bool ok = all != NULL;
    for (size_t i = 0; ok && i < GESSO_COUNT(SEARCH_RADII); i++) {
        ok = gesso_grid_build(&work->grids[i],
                              (const float(*)[3])work->drawing->atom_positions.items, all, count,
                              SEARCH_RADII[i], error);
    }
    if (ok) {
        gesso_parallel_for(gesso_share_count(work->mesh->vertex_count), color_share, work);
    }
    for (size_t i = 0; i < GESSO_COUNT(SEARCH_RADII); i++) {
        gesso_grid_release(&work->grids[i]);
    }
    free(all);
    return ok;
}

/* The vertices pass for atoms with a column of numbers, and so get the same colour maps. The first
 * contour sets the range for all. */
static bool map_values(gesso_map_drawing *drawing, const coloring_job *work, const uint32_t *all) {
    const gesso_map *source = drawing->desc.color_source;
    bool is_potential = source && source->kind == GESSO_MAP_POTENTIAL;
    const char *title = !source ? "Radius (Å)" : is_potential ? "Potential (kT/e)" : "Value";
    gesso_atom_column column = {.values = work->values};
    gesso_coloring coloring = {.scheme = GESSO_COLOR_COLUMN};
    gesso_legend *legend = &drawing->drawn->legend;
    snprintf(column.name, sizeof column.name, "%s", title);
    snprintf(coloring.column, sizeof coloring.column, "%s", title);
    snprintf(legend->title, sizeof legend->title, "%s", title);
    gesso_molecule vertices = {.column_count = 1, .columns = &column};
    gesso_atom_list list = {&vertices, all, work->mesh->vertex_count};
    float *range = drawing->desc.color_range;
    if (range[0] == range[1]) {
        float found[2] = {NAN, NAN};
        gesso_widen_range(list, &coloring, found);
        if (isnan(found[0])) {
            return gesso_fail(drawing->error, "the map to colour by does not reach this one");
        }
        gesso_choose_range(&coloring,
                           is_potential ? (float[2]){-POTENTIAL_RANGE, POTENTIAL_RANGE} : found);
        memcpy(range, coloring.range, sizeof coloring.range);
    }
    memcpy(coloring.range, range, sizeof coloring.range);
    gesso_color_by_value(list, &coloring, work->colors, legend);
    return true;
}

static bool color_by_value(gesso_map_drawing *drawing, coloring_job *work) {
    size_t count = work->mesh->vertex_count;
    uint32_t *all = count_up(count, drawing->error);
    bool ok = all && (work->values = gesso_allocate(count, sizeof(float), drawing->error));
    if (ok) {
        gesso_parallel_for(gesso_share_count(count), color_share, work);
        ok = map_values(drawing, work, all);
    }
    free(all);
    free(work->values);
    return ok;
}

uint32_t *gesso_color_contour(gesso_map_drawing *drawing, const gesso_mesh_data *mesh) {
    coloring_job work = {drawing, mesh,
                         .colors =
                             gesso_allocate(mesh->vertex_count, sizeof(uint32_t), drawing->error)};
    if (work.colors &&
        (drawing->scheme == GESSO_MAP_BY_ATOMS ? color_by_atoms(&work, drawing->error)
                                               : color_by_value(drawing, &work))) {
        return work.colors;
    }
    free(work.colors);
    return NULL;
}
