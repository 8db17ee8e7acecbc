/* What a cut leaves of a mesh, as a mesh. A watertight one stays so, which the caps that are drawn
 * need not be. */
#ifndef GESSO_GEOMETRY_CLIP_H
#define GESSO_GEOMETRY_CLIP_H

#include <gesso/cut.h>
#include <gesso/model.h>

/* The planes are in the mesh's coordinates, and their normals need not be unit. The mesh needs
 * normals, and its triangles run anticlockwise from outside. `left` gets positions, normals and any
 * colours; release it either way. */
bool gesso_mesh_data_clip(const gesso_mesh_data *mesh, const gesso_cut *cut, gesso_mesh_data *left,
                          gesso_error *error);

#endif
