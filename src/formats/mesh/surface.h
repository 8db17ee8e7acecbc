/* The only geometry of an OBJ, PLY, STL or OFF file, on its way into a draft. */
#ifndef GESSO_FORMATS_MESH_SURFACE_H
#define GESSO_FORMATS_MESH_SURFACE_H

#include "formats/mesh/draft.h"

/* The arrays belong to the holder. */
typedef struct gesso_surface {
    gesso_mesh_data mesh;
    gesso_vector offset;          /* taken from every position */
    uint32_t *triangle_materials; /* NULL: all have the first material */
    bool is_welded;
} gesso_surface;

/* Makes the surface's float positions, less an offset if they are far from zero. `sample` holds
 * indices of positions that are in use, `stride` apart; with none, all are. */
bool gesso_draft_narrow(gesso_draft *draft, gesso_surface *surface, const gesso_vector *positions,
                        size_t count, const uint32_t *sample, size_t sample_count, size_t stride);

/* Prepares the surface, and adds a mesh and an instance for each material that it uses. */
bool gesso_draft_add_surface(gesso_draft *draft, gesso_surface *surface);
void gesso_surface_release(gesso_surface *surface);

#endif
