#include "formats/molecule/lammps_units.h"

#include "base/memory.h"

static const gesso_lammps_units STYLES[] = {
    {"real", 1, NULL}, {"metal", 1, NULL}, {"nano", 10, NULL}, {"electron", 0.52917721F, NULL},
    {"lj", 1, ""},     {"si", 1, "m"},     {"cgs", 1, "cm"},   {"micro", 1, "µm"}};

const gesso_lammps_units *gesso_find_lammps_units(gesso_text name) {
    for (size_t i = 0; i < GESSO_COUNT(STYLES); i++) {
        if (gesso_text_equals(name, STYLES[i].name)) {
            return &STYLES[i];
        }
    }
    return NULL;
}

static void scale_all(float *values, size_t count, float scale) {
    for (size_t i = 0; values && i < count; i++) {
        values[i] *= scale;
    }
}

void gesso_scale_lengths(gesso_builder *builder, float scale) {
    gesso_molecule *view = &builder->view;
    scale_all((float *)builder->positions, 3 * view->atom_count, scale);
    scale_all(builder->radii, view->atom_count, scale);
    scale_all(view->cell.origin, 3, scale);
    for (int axis = 0; axis < 3; axis++) {
        scale_all(view->cell.vectors[axis], 3, scale);
    }
}

void gesso_apply_lammps_units(gesso_builder *builder, const gesso_lammps_units *units,
                              bool has_elements) {
    builder->view.unit = units ? units->unit : has_elements ? NULL : "";
    builder->lacks_unit = !units;
    if (units && units->angstroms != 1) {
        builder->length_scale = units->angstroms;
        gesso_scale_lengths(builder, units->angstroms);
    }
}
