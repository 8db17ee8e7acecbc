/* The connected components of a closed mesh: for cavities, and for specks in a map. */
#ifndef GESSO_VOLUME_COMPONENTS_H
#define GESSO_VOLUME_COMPONENTS_H

#include <gesso/model.h>

/* Keeps the components whose volume is from `least` to `most`; a cavity's is negative. The mesh has
 * only positions and normals. `labels`, one for each vertex, may be NULL. */
bool gesso_keep_components(gesso_mesh_data *mesh, uint32_t *labels, double least, double most,
                           gesso_error *error);
/* Drops those, cavities too, that are smaller than this volume. */
bool gesso_drop_specks(gesso_mesh_data *mesh, double least, gesso_error *error);
/* Drops those over whose vertices the votes add up to less than 0. */
bool gesso_drop_outvoted(gesso_mesh_data *mesh, const int8_t *votes, gesso_error *error);

/* Keeps the vertices whose mark is not 0, and uses the marks up. A triangle's corners must agree.
 */
void gesso_keep_marked(gesso_mesh_data *mesh, uint32_t *labels, uint32_t *marks);

#endif
