/* Caps: the triangles that fill a mesh's cross-section where a cut opens it.
 *
 * What the section's closed loops wind round is filled, so holes stay holes and solids that overlap
 * are filled once. Vertices are joined by position, small gaps are bridged, and stray triangles
 * that wind the wrong way do no harm. A sheet, or a mesh that is wide open there, gets no cap. */
#ifndef GESSO_GEOMETRY_SECTION_H
#define GESSO_GEOMETRY_SECTION_H

#include "base/array.h"

#include <gesso/cut.h>
#include <gesso/model.h>

typedef struct gesso_cap_triangle {
    float corners[3][3]; /* anticlockwise seen from above its plane, which is the open side */
    uint32_t plane;      /* which of the cut's */
    /* These two are the same for all triangles of one loop. */
    uint32_t source;  /* a triangle of the mesh that the loop runs through */
    uint8_t color[4]; /* the loop's mean vertex colour, or white */
} gesso_cap_triangle;

/* All zero is empty. Set `triangles.count` to 0 to use its memory again. For one thread at a time.
 */
typedef struct gesso_caps {
    GESSO_ARRAY(gesso_cap_triangle) triangles;
    struct gesso_section_scratch *scratch;
} gesso_caps;

/* Appends the section in each plane of `cut`, clipped by the other planes to the part that borders
 * what is cut away. The planes are in the mesh's coordinates, and their normals need not be unit.
 * Reads the mesh's positions, triangles and colours, which must pass gesso_mesh_data_check(). Fails
 * for want of memory, or if the section crosses itself millions of times. */
bool gesso_caps_add(gesso_caps *caps, const gesso_mesh_data *mesh, const gesso_cut *cut,
                    gesso_error *error);

void gesso_caps_release(gesso_caps *caps);

#endif
