/* Python's arrays as the library's descriptors. Fields are whole numbers and addresses by name,
 * which come from a dict in Python, and from a file in a page (web/arrays.c). */
#ifndef GESSO_PYTHON_FIELDS_H
#define GESSO_PYTHON_FIELDS_H

#include <gesso/molecule_arrays.h>
#include <gesso/stage.h>

enum {
    MOST_COLUMNS = 64
};

/* Each of those two defines this. A field that is lacking is zero. */
void *address_in(void *fields, const char *name);

static inline size_t number_in(void *fields, const char *name) {
    return (uintptr_t)address_in(fields, name);
}

/* From five rows: the origin, the three edges, and whether it is periodic and lacks an origin. */
const gesso_cell *cell_in(void *fields, gesso_cell *cell);

typedef struct molecule_fields {
    gesso_molecule_arrays arrays; /* which points to the rest */
    gesso_atom_column columns[MOST_COLUMNS];
    gesso_cell cell;
} molecule_fields;

bool molecule_in(void *fields, molecule_fields *read, gesso_error *error);
gesso_map_arrays map_in(void *fields);

typedef struct data_fields {
    gesso_spheres_desc particles;
    gesso_mesh_desc mesh;
} data_fields;

/* The result points into `read`. */
gesso_stage_data data_in(void *fields, data_fields *read);

#endif
