/* A contour as chicken wire. Marching cubes puts its vertices on the grid's edges, so the lines are
 * those sides of its triangles that lie in a plane of the grid. */
#include "figure/map/drawing.h"

#include "spatial/box.h"

#include <stdlib.h>

/* In steps. */
static const double PLANE_TOLERANCE = 2e-3;
/* A line's radius, by the gap between lines; and its least, by the extent of the whole, which keeps
 * it about a pixel wide. */
static const float RADIUS_BY_GAP = 0.028F;
static const float RADIUS_BY_EXTENT = 0.0004F;

enum {
    NO_PLANE = -1
};

typedef struct vertex_planes {
    int32_t along[3]; /* which plane of each family it lies in, if that has lines */
    bool is_on_lid;   /* that closes the surface at the region's border, or where it is carved */
} vertex_planes;

static vertex_planes find_planes(const gesso_map_drawing *drawing, const float position[3]) {
    const gesso_map *region = drawing->region;
    vertex_planes found = {.is_on_lid = gesso_is_on_carving(drawing, position)};
    double at[3];
    gesso_map_locate(region, position, at);
    for (size_t axis = 0; axis < 3; axis++) {
        size_t plane = (size_t)fmax(round(at[axis]), 0);
        bool is_in_plane = fabs(at[axis] - (double)plane) < PLANE_TOLERANCE;
        found.along[axis] =
            is_in_plane && plane % drawing->line_spacing == 0 ? (int32_t)plane : NO_PLANE;
        found.is_on_lid |= at[axis] < PLANE_TOLERANCE ||
                           at[axis] > (double)region->size[axis] - 1 - PLANE_TOLERANCE;
    }
    return found;
}

static bool is_line(const vertex_planes *a, const vertex_planes *b) {
    bool is_in_plane = false;
    for (size_t axis = 0; axis < 3; axis++) {
        is_in_plane |= a->along[axis] != NO_PLANE && a->along[axis] == b->along[axis];
    }
    return is_in_plane && !(a->is_on_lid && b->is_on_lid);
}

/* Each side belongs to two triangles, which run along it in opposite directions. */
static size_t list_lines(const gesso_mesh_data *mesh, const vertex_planes *planes,
                         uint32_t *pairs) {
    size_t count = 0;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t a = mesh->triangles[i / 3][i % 3];
        uint32_t b = mesh->triangles[i / 3][(i + 1) % 3];
        if (a < b && is_line(&planes[a], &planes[b])) {
            pairs[2 * count] = a;
            pairs[2 * count++ + 1] = b;
        }
    }
    return count;
}

static float choose_radius(const gesso_map_drawing *drawing, const gesso_mesh_data *mesh) {
    gesso_box box = GESSO_EMPTY_BOX;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        gesso_box_grow(&box, mesh->positions[i], mesh->positions[i]);
    }
    float gap = (float)drawing->line_spacing * (float)gesso_map_longest_step(drawing->region);
    return fmaxf(
        RADIUS_BY_GAP * gap,
        fminf(RADIUS_BY_EXTENT * sqrtf(gesso_squared_distance(box.min, box.max)), gap / 8));
}

bool gesso_add_contour_lines(gesso_map_drawing *drawing, const gesso_map_contour *contour,
                             const gesso_mesh_data *mesh, const uint32_t *colors) {
    vertex_planes *planes = gesso_allocate(mesh->vertex_count, sizeof *planes, drawing->error);
    uint32_t *pairs = gesso_allocate(3 * mesh->triangle_count, 2 * sizeof *pairs, drawing->error);
    bool ok = planes && pairs;
    for (size_t i = 0; ok && i < mesh->vertex_count; i++) {
        planes[i] = find_planes(drawing, mesh->positions[i]);
    }
    gesso_sticks_desc lines = {ok ? list_lines(mesh, planes, pairs) : 0,
                               pairs,
                               mesh->vertex_count,
                               mesh->positions[0],
                               colors,
                               .radius = choose_radius(drawing, mesh),
                               .copies = gesso_map_placement(drawing)};
    lines.copies.colors = colors ? NULL : &contour->color;
    free(planes);
    if (lines.count > 0) {
        gesso_object *object = gesso_scene_add_sticks(drawing->scene, &lines, drawing->error);
        ok =
            object && gesso_object_set_translucency(object, &contour->translucency, drawing->error);
        drawing->drawn->is_empty = false;
    }
    free(pairs);
    return ok;
}
