/* The connected components of a closed mesh: for cavities, and for specks in a map. */
#ifndef GESSO_VOLUME_COMPONENTS_H
#define GESSO_VOLUME_COMPONENTS_H

#include <gesso/model.h>

/* Keeps the components whose volume is from `least` to `most`; a cavity's is negative. The mesh has
 * only positions and normals. `labels`, one for each vertex, may be NULL. */
bool gesso_keep_components(gesso_mesh_data *mesh, uint32_t *labels, double least, double most,
                           gesso_error *error);

#endif
