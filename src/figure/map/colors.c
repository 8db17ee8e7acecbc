/* Colours that vary over a contour. */
#include "figure/map/drawing.h"

#include "base/parallel.h"
#include "molecule/color_maps.h"
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LATTICE_CELLS = 80 /* along the longest side of a solid */
};

/* In ångströms: how far an atom gives its colour. */
static const float ATOM_REACH = 6;
/* In kT/e, as is customary. The extremes, at the atoms themselves, make a useless range. */
static const float POTENTIAL_RANGE = 5;

typedef struct coloring_job {
    const gesso_map_drawing *drawing;
    const gesso_mesh_data *mesh;
    gesso_sphere_tree atoms;
    uint32_t *colors;
    float *values;
} coloring_job;

static void color_share(void *user, size_t share, size_t thread) {
    (void)thread;
    const coloring_job *work = user;
    const gesso_map_drawing *drawing = work->drawing;
    gesso_range part = gesso_share_of(work->mesh->vertex_count, share);
    uint32_t atom = GESSO_NO_SPHERE;
    for (size_t i = part.first; i < part.first + part.count; i++) {
        const float *position = work->mesh->positions[i];
        if (drawing->scheme == GESSO_MAP_BY_ATOMS) {
            /* Of the layers that show one atom, the last wins. */
            atom = gesso_nearest_sphere(&work->atoms, position, atom);
            work->colors[i] =
                atom == GESSO_NO_SPHERE ? GESSO_NO_VALUE_COLOR : drawing->atom_colors.items[atom];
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
    work->atoms = (gesso_sphere_tree){work->drawing->atom_colors.count,
                                      (const float(*)[3])work->drawing->atom_positions.items,
                                      .reach = ATOM_REACH};
    bool ok = gesso_sphere_tree_build(&work->atoms, error);
    if (ok) {
        gesso_parallel_for(gesso_share_count(work->mesh->vertex_count), color_share, work);
    }
    free(work->atoms.nodes);
    return ok;
}

/* Widens it to round numbers, for the legend. */
static void round_range(float range[2]) {
    float unit = powf(10, floorf(log10f((range[1] - range[0]) / 3)));
    if (unit > 0) {
        range[0] = 2 * unit * floorf(range[0] / (2 * unit));
        range[1] = 2 * unit * ceilf(range[1] / (2 * unit));
    }
}

/* The vertices pass for atoms with a column of numbers, and so get the same colour maps. The first
 * contour sets the range for all. */
static bool map_values(gesso_map_drawing *drawing, const coloring_job *work, const uint32_t *all) {
    const gesso_map *source = drawing->desc.color_source;
    bool is_potential = source && source->kind == GESSO_MAP_POTENTIAL;
    const char *title = !source ? "Radius (Å)" : is_potential ? "Potential (kT/e)" : "Value";
    gesso_atom_column column = {.values = work->values};
    gesso_coloring coloring = {.scheme = GESSO_COLOR_COLUMN, .map = drawing->color_map};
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
        round_range(found);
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

static gesso_interior *copy_atoms(const gesso_map_drawing *drawing) {
    size_t count = drawing->atom_colors.count;
    gesso_interior *made = gesso_interior_create(
        count, (float)gesso_map_longest_step(drawing->region), drawing->error);
    for (size_t i = 0; made && i < count; i++) {
        glm_vec3_copy(drawing->atom_positions.items + 3 * i, made->centers[i]);
        made->keys[i] = drawing->atom_colors.items[i];
    }
    if (made) {
        made->spheres.reach = ATOM_REACH;
        made->color_beyond = GESSO_NO_VALUE_COLOR;
    }
    return made;
}

/* The lattice's points pass for vertices. */
static bool color_lattice(gesso_map_drawing *drawing, gesso_interior *made) {
    gesso_mesh_data points = {.vertex_count = made->size[0] * made->size[1] * made->size[2]};
    points.positions =
        gesso_allocate(points.vertex_count, sizeof *points.positions, drawing->error);
    for (size_t i = 0; points.positions && i < points.vertex_count; i++) {
        for (size_t axis = 0, rest = i; axis < 3; rest /= made->size[axis++]) {
            points.positions[i][axis] =
                made->origin[axis] + made->spacing * (float)(rest % made->size[axis]);
        }
    }
    made->lattice = points.positions ? gesso_color_contour(drawing, &points) : NULL;
    free(points.positions);
    return made->lattice != NULL;
}

gesso_interior *gesso_color_interior(gesso_map_drawing *drawing, const gesso_mesh *solid) {
    if (drawing->scheme == GESSO_MAP_BY_ATOMS) {
        return copy_atoms(drawing);
    }
    vec3 sides;
    glm_vec3_sub((float *)solid->arrays.high, (float *)solid->arrays.low, sides);
    float spacing = fmaxf(glm_vec3_max(sides) / LATTICE_CELLS, FLT_MIN);
    gesso_interior *made = gesso_interior_create(0, spacing, drawing->error);
    for (size_t axis = 0; made && axis < 3; axis++) {
        made->origin[axis] = solid->arrays.low[axis];
        made->size[axis] = 2 + (size_t)(sides[axis] / spacing);
    }
    if (made && !color_lattice(drawing, made)) {
        gesso_interior_destroy(made);
        return NULL;
    }
    return made;
}
