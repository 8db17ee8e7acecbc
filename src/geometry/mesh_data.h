/* Checking and rearranging the arrays of a mesh. */
#ifndef GESSO_GEOMETRY_MESH_DATA_H
#define GESSO_GEOMETRY_MESH_DATA_H

#include <gesso/model.h>

enum {
    /* Every corner of every triangle then has a 32-bit number. */
    GESSO_MOST_MESH_ITEMS = 1000000000,
    GESSO_MESH_ATTRIBUTES = 6
};

#define GESSO_NO_INDEX UINT32_MAX

/* The per-vertex arrays by number, positions first, for code that treats them alike. */
size_t gesso_attribute_bytes(size_t attribute);
uint8_t *gesso_attribute_get(const gesso_mesh_data *mesh, size_t attribute);
void gesso_attribute_set(gesso_mesh_data *mesh, size_t attribute, void *array);

/* Fails unless counts are within the limit, indices in range and positions finite. */
bool gesso_mesh_data_check(const gesso_mesh_data *mesh, gesso_error *error);

/* Gives `result` new per-vertex arrays, in which vertex i is the source's vertex picks[i], or i
 * with no picks. Its triangles are left alone. `result` may be the source. */
bool gesso_mesh_data_pick(const gesso_mesh_data *source, const uint32_t *picks, size_t count,
                          gesso_mesh_data *result, gesso_error *error);

/* Release `copy` either way. */
bool gesso_mesh_data_copy(const gesso_mesh_data *source, gesso_mesh_data *copy, gesso_error *error);

/* Removes the vertices that no triangle uses. A point cloud stays as it is. */
bool gesso_mesh_data_drop_unused(gesso_mesh_data *mesh, gesso_error *error);

/* Makes triangles share vertices that are alike in every attribute, which leaves others unused. */
bool gesso_mesh_data_share_vertices(gesso_mesh_data *mesh, gesso_error *error);

/* The columns of the affine matrix that takes a mesh's texture coordinates to the texture's. */
void gesso_mapping_columns(const gesso_texture_mapping *mapping, float columns[3][2]);

#endif
