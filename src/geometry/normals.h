#ifndef GESSO_GEOMETRY_NORMALS_H
#define GESSO_GEOMETRY_NORMALS_H

#include <gesso/model.h>

/* Gives a checked mesh unit normals, in place. Those that it has are kept unless they are zero or
 * not finite; the others are made as by gesso_mesh_data_make_normals(). `is_welded` promises that
 * no two vertices share a position. */
bool gesso_complete_normals(gesso_mesh_data *mesh, float crease_degrees, bool is_welded,
                            gesso_error *error);

#endif
