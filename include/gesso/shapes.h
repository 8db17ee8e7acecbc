/* Built-in meshes, with normals and texture coordinates. Safe on any thread. */
#ifndef GESSO_SHAPES_H
#define GESSO_SHAPES_H

#include <gesso/model.h>

/* Each is centred on the origin, with y up. */
typedef enum gesso_shape_kind {
    GESSO_SHAPE_CUBE, /* each face shows the whole texture */
    GESSO_SHAPE_SPHERE,
    GESSO_SHAPE_TORUS, /* around the y axis */
    GESSO_SHAPE_PLANE, /* a square that faces +y */
    GESSO_SHAPE_CYLINDER,
    GESSO_SHAPE_CONE /* with its tip up */
} gesso_shape_kind;

typedef struct gesso_shape_desc {
    gesso_shape_kind kind;
    float radius;      /* half the width; 0 means 1 */
    float tube_radius; /* of a torus; 0 means 0.3 of the radius */
    size_t segments;   /* around a round shape, from 3 to 4096; 0 means 96 */
    float height;      /* of a cylinder or a cone; 0 means twice the radius */
} gesso_shape_desc;

/* Release `mesh` with gesso_mesh_data_release(); after a failure it is empty. */
GESSO_API bool gesso_shape_make(const gesso_shape_desc *desc, gesso_mesh_data *mesh,
                                gesso_error *error);

#endif
