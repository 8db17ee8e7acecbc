/* Where two probes overlap, the excluded surface has a sharp crease, which marching cubes turns
 * into a row of teeth. */
#ifndef GESSO_VOLUME_CREASES_H
#define GESSO_VOLUME_CREASES_H

#include <gesso/model.h>

/* Rounds the mesh off, over a few triangles, wherever it curves clearly more tightly than
 * `radius`. It must be closed, with shared vertices. */
bool gesso_round_creases(gesso_mesh_data *mesh, float radius, gesso_error *error);

#endif
