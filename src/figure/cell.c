/* The edges of a unit cell. */
#include "base/memory.h"
#include "figure/figure.h"

#include <cglm/cglm.h>

/* The unit cell's edges, as a share of its longest. */
static const float CELL_EDGE = 0.0025F;
static const uint32_t CELL_COLOR = 0x8a8f98;

/* Each edge is many short sticks, since a stick costs all the pixels of the sphere round it. */
bool gesso_draw_cell(gesso_drawing *drawing) {
    enum {
        EDGES = 12,
        STEPS = 32
    };
    gesso_figure *figure = drawing->figure;
    gesso_cell cell = drawing->molecule->cell;
    float points[EDGES * (STEPS + 1)][3];
    uint32_t colors[GESSO_COUNT(points)];
    uint32_t pairs[EDGES * STEPS][2];
    float longest = 0;
    for (uint32_t i = 0; i < GESSO_COUNT(points); i++) {
        uint32_t edge = i / (STEPS + 1);
        uint32_t step = i % (STEPS + 1);
        uint32_t axis = edge / 4;
        glm_vec3_copy(cell.origin, points[i]);
        glm_vec3_muladds(cell.vectors[axis], (float)step / STEPS, points[i]);
        glm_vec3_muladds(cell.vectors[(axis + 1) % 3], (float)(edge & 1), points[i]);
        glm_vec3_muladds(cell.vectors[(axis + 2) % 3], (float)(edge >> 1 & 1), points[i]);
        longest = glm_max(longest, glm_vec3_norm(cell.vectors[axis]));
        colors[i] = CELL_COLOR;
        if (step < STEPS) {
            pairs[i - edge][0] = i;
            pairs[i - edge][1] = i + 1;
        }
    }
    gesso_sticks_desc desc = {GESSO_COUNT(pairs),
                              pairs[0],
                              GESSO_COUNT(points),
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
