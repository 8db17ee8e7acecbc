/* Writing a model's meshes, materials and instances. Its bounds and textures are not read. */
#ifndef GESSO_FORMATS_MESH_WRITERS_H
#define GESSO_FORMATS_MESH_WRITERS_H

#include "os/output.h"

#include <gesso/model.h>

typedef bool gesso_model_writer(const gesso_model *model, gesso_output *output, const char *path,
                                gesso_error *error);

gesso_model_writer gesso_write_stl;
/* Every mesh needs normals, and the instances of one mesh must follow each other. */
gesso_model_writer gesso_write_glb;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "both write numbers as they are stored");

#endif
