/* Keeping to what lies near the drawn atoms. */
#include "figure/map/drawing.h"

#include "base/parallel.h"
#include "volume/components.h"

#include <stdlib.h>

enum {
    /* A whole blob has a side that faces away from the atoms, if a smaller one after carving. */
    VOTE_FACING_AWAY = 8,
    VOTE_FACING_ATOMS = -1
};

typedef struct carving {
    gesso_map_drawing *drawing;
    float reach; /* past which a distance does not matter */
    double spans[3];
    size_t planes_in_slab;
} carving;

static void mark_atom(const carving *work, const float atom[3], const size_t low[3],
                      const size_t high[3]) {
    const gesso_map *region = work->drawing->region;
    float step[3] = {(float)region->steps[0][0], (float)region->steps[0][1],
                     (float)region->steps[0][2]};
    int count = (int)(high[0] - low[0]);
    for (size_t z = low[2]; z < high[2]; z++) {
        for (size_t y = low[1]; y < high[1]; y++) {
            double at[3];
            gesso_map_place(region, (double[3]){(double)low[0], (double)y, (double)z}, at);
            float from[3] = {(float)(at[0] - atom[0]), (float)(at[1] - atom[1]),
                             (float)(at[2] - atom[2])};
            float *row = work->drawing->atom_distances +
                         (z * region->size[1] + y) * region->size[0] + low[0];
            for (int x = 0; x < count; x++) {
                float a = from[0] + (float)x * step[0];
                float b = from[1] + (float)x * step[1];
                float c = from[2] + (float)x * step[2];
                row[x] = GESSO_MIN(row[x], a * a + b * b + c * c);
            }
        }
    }
}

static void carve_slab(void *user, size_t slab, size_t thread) {
    (void)thread;
    const carving *work = user;
    const gesso_map_drawing *drawing = work->drawing;
    const size_t *size = drawing->region->size;
    size_t first[3] = {0, 0, slab * work->planes_in_slab};
    size_t end[3] = {size[0], size[1], GESSO_MIN(first[2] + work->planes_in_slab, size[2])};
    for (size_t i = first[2] * size[0] * size[1]; i < end[2] * size[0] * size[1]; i++) {
        drawing->atom_distances[i] = work->reach * work->reach;
    }
    for (size_t i = 0; i < drawing->atom_colors.count; i++) {
        const float *atom = drawing->atom_positions.items + 3 * i;
        double at[3];
        size_t low[3], high[3];
        gesso_map_locate(drawing->region, atom, at);
        for (size_t axis = 0; axis < 3; axis++) {
            double least = (double)first[axis];
            double most = (double)end[axis];
            low[axis] = (size_t)fmin(fmax(at[axis] - work->spans[axis] + 1, least), most);
            high[axis] = (size_t)fmin(fmax(at[axis] + work->spans[axis] + 1, least), most);
        }
        mark_atom(work, atom, low, high);
    }
}

bool gesso_measure_atom_distances(gesso_map_drawing *drawing) {
    const gesso_map *region = drawing->region;
    drawing->atom_distances =
        gesso_allocate_aligned(gesso_map_point_count(region), sizeof(float), drawing->error);
    if (!drawing->atom_distances) {
        return false;
    }
    carving work = {drawing, drawing->desc.carve + (float)gesso_map_longest_step(region),
                    .planes_in_slab = gesso_divide_up(region->size[2], 2 * gesso_thread_count())};
    for (size_t axis = 0; axis < 3; axis++) {
        work.spans[axis] = gesso_map_span(region, axis, work.reach);
    }
    gesso_parallel_for(gesso_divide_up(region->size[2], work.planes_in_slab), carve_slab, &work);
    return true;
}

/* Holds the values to a cone that passes through the level at the carving's radius, so that the
 * surface closes smoothly there. */
void gesso_read_carved_row(const gesso_map_drawing *drawing, const gesso_map_contour *contour,
                           const size_t first[3], size_t count, float *row) {
    const gesso_map *region = drawing->region;
    size_t at = (first[2] * region->size[1] + first[1]) * region->size[0] + first[0];
    float level = contour->level;
    float sign = contour->encloses_lower ? -1 : 1;
    float slope = (region->value_max - region->value_min) / drawing->desc.carve;
    for (size_t x = 0; x < count; x++) {
        float cone = slope * (drawing->desc.carve - sqrtf(drawing->atom_distances[at + x]));
        row[x] = level + sign * GESSO_MIN(sign * (region->values[at + x] - level), cone);
    }
}

/* NaN outside the region. */
static float distance_at(const gesso_map_drawing *drawing, const float position[3]) {
    gesso_map distances = *drawing->region;
    distances.values = drawing->atom_distances;
    float squared;
    gesso_map_sample(&distances, (const float(*)[3])position, 1, &squared);
    return sqrtf(squared);
}

static bool is_at_radius(const gesso_map_drawing *drawing, float distance) {
    return !(distance < drawing->desc.carve - gesso_map_longest_step(drawing->region) / 2);
}

bool gesso_is_on_carving(const gesso_map_drawing *drawing, const float position[3]) {
    return drawing->atom_distances && is_at_radius(drawing, distance_at(drawing, position));
}

typedef struct voting {
    const gesso_map_drawing *drawing;
    const gesso_mesh_data *mesh;
    int8_t *votes;
} voting;

static void vote(void *user, size_t share, size_t thread) {
    (void)thread;
    const voting *work = user;
    float step = (float)gesso_map_longest_step(work->drawing->region) / 2;
    gesso_range part = gesso_share_of(work->mesh->vertex_count, share);
    for (size_t i = part.first; i < part.first + part.count; i++) {
        const float *at = work->mesh->positions[i];
        const float *normal = work->mesh->normals[i];
        float distance = distance_at(work->drawing, at);
        float ahead[3] = {at[0] + step * normal[0], at[1] + step * normal[1],
                          at[2] + step * normal[2]};
        if (!is_at_radius(work->drawing, distance)) {
            work->votes[i] =
                distance_at(work->drawing, ahead) > distance ? VOTE_FACING_AWAY : VOTE_FACING_ATOMS;
        }
    }
}

bool gesso_drop_offcuts(const gesso_map_drawing *drawing, gesso_mesh_data *mesh) {
    voting work = {drawing, mesh, gesso_allocate(mesh->vertex_count, 1, drawing->error)};
    if (work.votes) {
        gesso_parallel_for(gesso_share_count(mesh->vertex_count), vote, &work);
    }
    bool ok = work.votes && gesso_drop_outvoted(mesh, work.votes, drawing->error);
    free(work.votes);
    return ok;
}
