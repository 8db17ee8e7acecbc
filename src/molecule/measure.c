/* Radii, counts and bounds. */
#include "molecule/measure.h"

#include "base/memory.h"
#include "molecule/builder.h"
#include "molecule/elements.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    SAMPLED_ATOMS = 1000,
    /* One atom in this many may be a stray, which a figure leaves out of its frame. */
    ATOMS_PER_STRAY = 10
};

/* In ångströms, for atoms. Floats there round by up to 0.008, which is under 1% of a bond. */
static const float PRECISE_REACH = 250000;

/* Small enough to lie inside the atom that a virtual site belongs to. */
static const float VIRTUAL_RADIUS = 0.6F;

/* Four floats wide, so that the compiler makes one vector operation of each step. */
typedef struct box {
    float min[4], max[4];
} box;

static const box EMPTY_BOX = {{INFINITY, INFINITY, INFINITY, INFINITY},
                              {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

const char *gesso_molecule_path(const gesso_molecule *molecule) {
    return molecule->storage ? molecule->storage->path : "molecule";
}

bool gesso_check_arrays(const gesso_molecule *molecule, gesso_error *error) {
    return (molecule && molecule->atom_count > 0 && molecule->positions && molecule->elements &&
            molecule->flags && molecule->b_factors && molecule->residue_indices &&
            molecule->name_indices && molecule->names && molecule->residues && molecule->chains) ||
           gesso_fail(error, "the molecule lacks some of its arrays: gesso_molecule_create makes "
                             "one from those that there are");
}

float gesso_size_unit(const gesso_molecule *molecule) {
    return molecule->bead_radius > 0
               ? molecule->bead_radius / gesso_element_at(GESSO_CARBON)->radius
               : 1;
}

float gesso_radius_of_element(const gesso_molecule *molecule, uint8_t element) {
    return !element && molecule->bead_radius > 0 ? molecule->bead_radius
                                                 : gesso_element_at(element)->radius;
}

float gesso_molecule_radius(const gesso_molecule *molecule, size_t atom) {
    if (molecule->radii) {
        return molecule->radii[atom];
    }
    return molecule->flags[atom] & GESSO_ATOM_VIRTUAL
               ? VIRTUAL_RADIUS
               : gesso_radius_of_element(molecule, molecule->elements[atom]);
}

/* The step is odd, so that it does not keep to one atom of every pair. */
static size_t sample_step(const gesso_molecule *molecule) {
    return molecule->atom_count / SAMPLED_ATOMS | 1;
}

/* Particles may be in any unit, so their reach goes by their size. */
float gesso_precise_reach(const gesso_molecule *molecule) {
    float radius = molecule->bead_radius;
    if (radius > 0 && molecule->radii) {
        float largest = 0;
        for (size_t i = 0; i < molecule->atom_count; i += sample_step(molecule)) {
            largest = GESSO_MAX(largest, molecule->radii[i]);
        }
        radius = largest > 0 ? largest : radius;
    }
    return radius > 0 ? PRECISE_REACH * radius : PRECISE_REACH;
}

bool gesso_fail_imprecise(const gesso_molecule *molecule, const float place[3],
                          gesso_error *error) {
    return gesso_fail(error,
                      "the atoms lie near %g %g %g, past the limit of %g from the origin, where "
                      "they would lose their shape: move them nearer",
                      place[0], place[1], place[2], gesso_precise_reach(molecule));
}

bool gesso_check_precision(const gesso_molecule *molecule, gesso_error *error) {
    float reach = gesso_precise_reach(molecule);
    const float *far = NULL;
    size_t count = 0, far_count = 0;
    for (size_t i = 0; i < molecule->atom_count; i += sample_step(molecule), count++) {
        const float *position = molecule->positions[i];
        if (gesso_farthest_coordinate(position) > reach) {
            far = far ? far : position;
            far_count++;
        }
    }
    return !far || far_count == 1 || far_count * ATOMS_PER_STRAY <= count ||
           gesso_fail_imprecise(molecule, far, error);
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

const float *gesso_require_column(const gesso_molecule *molecule, const char *name,
                                  gesso_error *error) {
    const float *values = gesso_molecule_column(molecule, name);
    if (values) {
        return values;
    }
    char names[sizeof error->message / 2] = "none";
    for (size_t i = 0, length = 0; i < molecule->column_count && length < sizeof names; i++) {
        length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                                   molecule->columns[i].name);
    }
    gesso_fail(error, "the file has no column '%s' (it has %s)%s", name, names,
               strcmp(name, "deviation") == 0 ? "; --superpose makes one" : "");
    return NULL;
}

uint8_t gesso_gather_flags(const gesso_molecule *molecule) {
    uint8_t flags = 0;
    for (size_t i = 0; i < molecule->atom_count; i++) {
        flags |= molecule->flags[i];
    }
    return flags;
}

float gesso_confidence_scale(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] > 1) {
            return 1;
        }
    }
    return 100;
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
