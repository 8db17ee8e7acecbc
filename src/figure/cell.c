/* The edges of a unit cell. */
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/lattice.h"

#include <cglm/cglm.h>

/* The unit cell's edges, as a share of its longest. */
static const float CELL_EDGE = 0.0025F;
static const uint32_t CELL_COLOR = 0x8a8f98;

/* Each edge is many short sticks, since a stick costs all the pixels of the sphere round it. */
bool gesso_draw_cell(gesso_drawing *drawing) {
    enum {
        STEPS = 32
    };
    gesso_figure *figure = drawing->figure;
    float edges[GESSO_MOST_CELL_EDGES][2][3];
    size_t edge_count = gesso_list_cell_edges(drawing->molecule, edges);
    float points[GESSO_MOST_CELL_EDGES * (STEPS + 1)][3];
    uint32_t colors[GESSO_COUNT(points)];
    uint32_t pairs[GESSO_MOST_CELL_EDGES * STEPS][2];
    float longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = glm_max(longest, glm_vec3_norm((float *)drawing->molecule->cell.vectors[axis]));
    }
    for (uint32_t i = 0; i < edge_count * (STEPS + 1); i++) {
        uint32_t edge = i / (STEPS + 1);
        uint32_t step = i % (STEPS + 1);
        glm_vec3_lerp(edges[edge][0], edges[edge][1], (float)step / STEPS, points[i]);
        colors[i] = CELL_COLOR;
        if (step < STEPS) {
            pairs[i - edge][0] = i;
            pairs[i - edge][1] = i + 1;
        }
    }
    gesso_sticks_desc desc = {edge_count * STEPS,
                              pairs[0],
                              edge_count * (STEPS + 1),
                              points[0],
                              colors,
                              .radius = CELL_EDGE * longest,
                              .copies.transforms = figure->transform,
                              .look = figure->look};
    gesso_object_destroy(figure->cell);
    figure->cell = drawing->molecule->has_cell
                       ? gesso_scene_add_sticks(figure->scene, &desc, drawing->error)
                       : NULL;
    if (figure->cell) {
        figure->cell->owner = &figure->owner;
        figure->cell->is_never_cut = true;
    }
    return figure->cell || !drawing->molecule->has_cell;
}
