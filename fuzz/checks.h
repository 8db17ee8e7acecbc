/* Checks of what was read: every index is in range, and every position finite. */
#ifndef FUZZ_CHECKS_H
#define FUZZ_CHECKS_H

#include "support.h"

#include <gesso/gesso.h>

void check_molecule(const gesso_molecule *molecule);
void check_mesh(const gesso_mesh_data *mesh);

/* `assembly` may be NULL. */
void check_selection(const gesso_selection *selection, const gesso_molecule *molecule,
                     const gesso_assembly *assembly);

#endif
