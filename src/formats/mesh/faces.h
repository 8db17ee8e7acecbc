/* Polygons over one list of vertices, as PLY and OFF hold them. A face may bring its own colour,
 * texture coordinates and material. Errors here do not name the file, except in the last step. */
#ifndef GESSO_FORMATS_MESH_FACES_H
#define GESSO_FORMATS_MESH_FACES_H

#include "formats/mesh/surface.h"

typedef struct gesso_face {
    const uint32_t *vertices; /* all in range */
    size_t count;
    const float *texcoords; /* two a corner, with v up; or NULL */
    const uint8_t *color;   /* RGBA, or NULL */
    uint32_t material;
} gesso_face;

/* The reader fills in `positions`, and the surface's vertex count and other vertex arrays. */
typedef struct gesso_faces {
    gesso_surface surface;
    gesso_vector *positions;
    size_t triangle_capacity;
    /* By triangle, and NULL until a face brings one. */
    float (*texcoords)[3][2];
    uint8_t (*colors)[4];
    size_t texcoord_count, texcoord_capacity, color_count, color_capacity;
    size_t material_count, material_capacity;
} gesso_faces;

bool gesso_faces_reserve(gesso_faces *faces, size_t more_triangles, gesso_error *error);

/* A face of under three corners adds nothing. */
bool gesso_faces_add(gesso_faces *faces, const gesso_face *face, gesso_error *error);

/* Adds the surface to the draft, with v turned over. */
bool gesso_faces_finish(gesso_faces *faces, gesso_draft *draft);
void gesso_faces_release(gesso_faces *faces);

#endif
