/* Radii, counts and bounds. */
#include "molecule/measure.h"

#include "base/memory.h"
#include "molecule/builder.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Four floats wide, so that the compiler makes one vector operation of each step. */
typedef struct box {
    float min[4], max[4];
} box;

static const box EMPTY_BOX = {{INFINITY, INFINITY, INFINITY, INFINITY},
                              {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

const char *gesso_molecule_path(const gesso_molecule *molecule) {
    return gesso_builder_of(molecule)->path;
}

float gesso_radius_of_element(const gesso_molecule *molecule, uint8_t element) {
    return !element && molecule->bead_radius > 0 ? molecule->bead_radius
                                                 : gesso_element_at(element)->radius;
}

float gesso_molecule_radius(const gesso_molecule *molecule, size_t atom) {
    return molecule->radii ? molecule->radii[atom]
                           : gesso_radius_of_element(molecule, molecule->elements[atom]);
}

const float *gesso_molecule_column(const gesso_molecule *molecule, const char *name) {
    const float *found = NULL;
    for (size_t i = 0; i < molecule->column_count; i++) {
        const gesso_atom_column *column = &molecule->columns[i];
        if (found ? strcmp(column->name, name) == 0 : strcasecmp(column->name, name) == 0) {
            found = column->values;
        }
    }
    return found;
}

void gesso_molecule_count_elements(const gesso_molecule *molecule,
                                   size_t counts[GESSO_ELEMENT_COUNT]) {
    memset(counts, 0, GESSO_ELEMENT_COUNT * sizeof *counts);
    for (size_t i = 0; i < molecule->atom_count; i++) {
        counts[molecule->elements[i]]++;
    }
}

static box grow_box(box grown, const float (*positions)[3], size_t count, const float matrix[16]) {
    for (size_t i = 0; i < count; i++) {
        const float *p = positions[i];
#pragma omp simd
        for (int axis = 0; axis < 4; axis++) {
            const float *row = matrix + axis;
            float value = row[0] * p[0] + row[4] * p[1] + row[8] * p[2] + row[12];
            grown.min[axis] = GESSO_MIN(grown.min[axis], value);
            grown.max[axis] = GESSO_MAX(grown.max[axis], value);
        }
    }
    return grown;
}

void gesso_assembly_bounds(const gesso_assembly *assembly, const gesso_molecule *molecule,
                           float min[3], float max[3]) {
    box bounds = EMPTY_BOX;
    for (size_t i = 0; i < assembly->part_count; i++) {
        const gesso_assembly_part *part = &assembly->parts[i];
        for (size_t copy = 0; copy < part->transform_count; copy++) {
            for (size_t range = 0; range < part->range_count; range++) {
                bounds = grow_box(bounds, molecule->positions + part->ranges[range].first,
                                  part->ranges[range].count, part->transforms[copy]);
            }
        }
    }
    memcpy(min, bounds.min, 3 * sizeof *min);
    memcpy(max, bounds.max, 3 * sizeof *max);
}

void gesso_molecule_bounds(const gesso_molecule *molecule, float min[3], float max[3]) {
    static const float IDENTITY[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    box bounds = grow_box(EMPTY_BOX, molecule->positions, molecule->atom_count, IDENTITY);
    memcpy(min, bounds.min, 3 * sizeof *min);
    memcpy(max, bounds.max, 3 * sizeof *max);
}
