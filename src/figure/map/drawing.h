/* A map while it is drawn. */
#ifndef GESSO_FIGURE_MAP_DRAWING_H
#define GESSO_FIGURE_MAP_DRAWING_H

#include "base/array.h"
#include "molecule/colors.h"
#include "scene/interior.h"
#include "volume/map.h"

#include <gesso/map_figure.h>
#include <gesso/mesh.h>

/* One surface. */
typedef struct gesso_map_contour {
    float level; /* in the map's units */
    bool encloses_lower;
    bool has_own_color;
    uint32_t color;
    gesso_translucency translucency;
} gesso_map_contour;

typedef enum gesso_map_scheme {
    GESSO_MAP_BY_LEVEL,
    GESSO_MAP_BY_ATOMS,
    GESSO_MAP_BY_RADIUS,
    GESSO_MAP_BY_SOURCE
} gesso_map_scheme;

typedef struct gesso_map_drawing {
    gesso_scene *scene;
    const gesso_map *map;
    gesso_map_figure_desc desc; /* with its style and its carving settled; that is 0 for none */
    gesso_map_figure *drawn;
    gesso_error *error;

    gesso_map_contour contours[2 * GESSO_MOST_MAP_LEVELS];
    size_t contour_count;
    gesso_map_scheme scheme;
    gesso_color_map color_map;

    /* Those that the models show, in all copies, with later layers last. Like all here, they
     * are where the map is before its transform. */
    GESSO_ARRAY(float) atom_positions;
    GESSO_ARRAY(uint32_t) atom_colors;

    const gesso_map *region; /* the part that is contoured: `map` itself, or `resampled` */
    gesso_map *resampled;
    float *atom_distances; /* squared, at each of its points, if it is carved */
    size_t line_spacing;   /* of a mesh, in its steps */
} gesso_map_drawing;

/* Other than a cube's own. */
static inline bool gesso_is_beside_model(const gesso_map_drawing *drawing) {
    return drawing->desc.model_count > 0 && !drawing->map->molecule;
}

/* levels.c: fills in the contours and the scheme. */
bool gesso_choose_contours(gesso_map_drawing *drawing);

/* atoms.c */
bool gesso_collect_drawn_atoms(gesso_map_drawing *drawing);

/* region.c: leaves the region NULL where no part of the map can show. */
bool gesso_choose_region(gesso_map_drawing *drawing);

/* carve.c */
bool gesso_measure_atom_distances(gesso_map_drawing *drawing);
void gesso_read_carved_row(const gesso_map_drawing *drawing, const gesso_map_contour *contour,
                           const size_t first[3], size_t count, float *row);
/* Whether a vertex is where carving, and not the density, ends the surface. */
bool gesso_is_on_carving(const gesso_map_drawing *drawing, const float position[3]);
/* Drops the slivers that carving takes off the density of atoms that are not drawn. */
bool gesso_drop_offcuts(const gesso_map_drawing *drawing, gesso_mesh_data *mesh);

/* colors.c: gives 0xRRGGBB for each vertex, by a scheme other than the level's. The caller frees
 * the result. */
uint32_t *gesso_color_contour(gesso_map_drawing *drawing, const gesso_mesh_data *mesh);
/* The same colours, for the caps of a solid. */
gesso_interior *gesso_color_interior(gesso_map_drawing *drawing, const gesso_mesh *solid);

static inline gesso_copies gesso_map_placement(const gesso_map_drawing *drawing) {
    return (gesso_copies){drawing->desc.transform, .count = drawing->desc.transform != NULL};
}

/* lines.c: adds the lines along which the surface meets the grid's planes. `colors` may be NULL. */
bool gesso_add_contour_lines(gesso_map_drawing *drawing, const gesso_map_contour *contour,
                             const gesso_mesh_data *mesh, const uint32_t *colors);

#endif
