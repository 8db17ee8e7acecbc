/* Clean borders on a surface, between spheres of different colours. */
#ifndef GESSO_VOLUME_BORDERS_H
#define GESSO_VOLUME_BORDERS_H

#include "spatial/sphere_tree.h"

#include <gesso/model.h>

#define GESSO_HIDDEN_KEY UINT32_MAX

/* Splits triangles where the nearest sphere changes to one with another key, so that all corners of
 * a triangle have one key, and leaves out what has the hidden key or is out of reach. The pieces
 * meet exactly, with no vertex shared across a border. If the tree is built, borders are right at
 * their corners too, which takes longer. */
bool gesso_split_at_borders(const gesso_sphere_tree *spheres, gesso_mesh_data *mesh,
                            uint32_t **nearest, gesso_error *error);

/* For each vertex. The tree must be built. */
void gesso_find_nearest_spheres(const gesso_sphere_tree *spheres, const gesso_mesh_data *mesh,
                                uint32_t *nearest);

#endif
