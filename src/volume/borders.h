/* Clean borders on a surface, between spheres of different colours. */
#ifndef GESSO_VOLUME_BORDERS_H
#define GESSO_VOLUME_BORDERS_H

#include <gesso/surface.h>

#define GESSO_HIDDEN_KEY UINT32_MAX

/* Splits triangles where the nearest sphere changes to one with another key, so that all corners of
 * a triangle have one key, and leaves out what has the hidden key. `keys` has one for each sphere.
 * The pieces meet exactly, with no vertex shared across a border. */
bool gesso_split_at_borders(const gesso_surface_desc *spheres, const uint32_t *keys,
                            gesso_mesh_data *mesh, uint32_t **nearest, gesso_error *error);

#endif
