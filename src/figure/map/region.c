/* Which part of a map is contoured, and how finely. */
#include "figure/map/drawing.h"

enum {
    /* A small region is interpolated to about so many points a side, so that no facet shows. */
    SOLID_POINTS = 256,
    MESH_POINTS = 200,
    MESH_LINES = 60,
    MOST_FINENESS = 6,
    MOST_LINES_IN_STEP = 2,
    MOST_POINTS_IN_LINE = 3,
    MOST_ASKED_FINENESS = 64,
    /* Cubic interpolation reaches this many points to each side. */
    BORDER = 2,
    MOST_RESAMPLED_POINTS = 1 << 29
};

/* In ångströms: how far past the atoms a crystal's map goes when it is not carved. */
static const double CRYSTAL_MARGIN = 4;

static gesso_index_box box_of_atoms(const gesso_map_drawing *drawing, double margin) {
    gesso_index_box box = GESSO_NO_POINTS;
    for (size_t i = 0; i < drawing->atom_colors.count; i++) {
        double at[3];
        gesso_map_locate(drawing->map, drawing->atom_positions.items + 3 * i, at);
        for (size_t axis = 0; axis < 3; axis++) {
            box.low[axis] = GESSO_MIN(box.low[axis], at[axis]);
            box.high[axis] = GESSO_MAX(box.high[axis], at[axis]);
        }
    }
    for (size_t axis = 0; axis < 3; axis++) {
        box.low[axis] = floor(box.low[axis] - gesso_map_span(drawing->map, axis, margin));
        box.high[axis] = ceil(box.high[axis] + gesso_map_span(drawing->map, axis, margin));
    }
    return box;
}

/* Round the blocks that reach inside any contour. */
static gesso_index_box box_of_contours(const gesso_map_drawing *drawing) {
    gesso_map_range outside = {-INFINITY, INFINITY};
    for (size_t i = 0; i < drawing->contour_count; i++) {
        const gesso_map_contour *contour = &drawing->contours[i];
        outside.low = contour->encloses_lower ? fmaxf(outside.low, contour->level) : outside.low;
        outside.high = contour->encloses_lower ? outside.high : fminf(outside.high, contour->level);
    }
    return gesso_map_find_beyond(drawing->map, outside, BORDER);
}

static gesso_index_box choose_box(const gesso_map_drawing *drawing) {
    double carve = drawing->desc.carve;
    if (gesso_map_repeats(drawing->map) && drawing->desc.model_count > 0) {
        return box_of_atoms(drawing, carve > 0 ? carve : CRYSTAL_MARGIN);
    }
    gesso_index_box box = box_of_contours(drawing);
    gesso_index_box near = carve > 0 ? box_of_atoms(drawing, carve) : box;
    for (size_t axis = 0; axis < 3; axis++) {
        box.low[axis] = fmax(box.low[axis], near.low[axis]);
        box.high[axis] = fmin(box.high[axis], near.high[axis]);
    }
    return box;
}

static size_t clamp_count(double count, size_t most) {
    return (size_t)fmin(fmax(count, 1), (double)most);
}

/* Into how many each of the map's steps is cut. */
static size_t choose_fineness(gesso_map_drawing *drawing, double longest_side) {
    double step = gesso_map_longest_step(drawing->map);
    double wanted = drawing->desc.step;
    bool is_mesh = drawing->desc.style == GESSO_MAP_STYLE_MESH;
    size_t count = wanted > 0   ? clamp_count(ceil(0.999 * step / wanted), MOST_ASKED_FINENESS)
                   : wanted < 0 ? 1
                   : is_mesh    ? clamp_count(MESH_LINES / longest_side, MOST_LINES_IN_STEP)
                                : clamp_count(SOLID_POINTS / longest_side, MOST_FINENESS);
    drawing->line_spacing =
        is_mesh ? clamp_count(MESH_POINTS / longest_side / (double)count, MOST_POINTS_IN_LINE) : 1;
    return count * drawing->line_spacing;
}

bool gesso_choose_region(gesso_map_drawing *drawing) {
    gesso_index_box box = choose_box(drawing);
    int64_t first[3], size[3];
    double longest_side = 0;
    double point_count = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        if (!(box.high[axis] > box.low[axis])) {
            return true;
        }
        first[axis] = (int64_t)box.low[axis];
        size[axis] = (int64_t)(box.high[axis] - box.low[axis]) + 1;
        longest_side = fmax(longest_side, (double)size[axis]);
        point_count *= (double)size[axis];
    }
    size_t fineness = choose_fineness(drawing, longest_side);
    bool is_extended = gesso_map_repeats(drawing->map) && drawing->desc.model_count > 0;
    if (fineness == 1 && !is_extended && drawing->desc.carve == 0) {
        drawing->region = drawing->map;
        return true;
    }
    point_count *= pow((double)fineness, 3);
    if (point_count > MOST_RESAMPLED_POINTS) {
        return gesso_fail(
            drawing->error,
            "the part to draw has %.3g points, and the limit is %d; draw fewer atoms, "
            "or use a longer step",
            point_count, MOST_RESAMPLED_POINTS);
    }
    drawing->region = drawing->resampled =
        gesso_map_resample(drawing->map, first, size, fineness, drawing->error);
    return drawing->region && (drawing->desc.carve == 0 || gesso_measure_atom_distances(drawing));
}
