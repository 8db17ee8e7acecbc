/* The steps of reading a file with Assimp. Their meshes are not yet checked or prepared. */
#ifndef GESSO_FORMATS_MESH_ASSIMP_H
#define GESSO_FORMATS_MESH_ASSIMP_H

#include "formats/mesh/draft.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

typedef struct gesso_assimp_api {
    __typeof__(aiImportFileExWithProperties) *import_file;
    __typeof__(aiReleaseImport) *release_import;
    __typeof__(aiGetErrorString) *error_text;
    __typeof__(aiCreatePropertyStore) *create_properties;
    __typeof__(aiReleasePropertyStore) *release_properties;
    __typeof__(aiSetImportPropertyInteger) *set_property;
} gesso_assimp_api;

/* Runs Assimp in this process and converts its scene. */
bool gesso_assimp_import(const gesso_assimp_api *api, gesso_draft *draft, gesso_bytes file);

/* The same in a child process, which hands the draft and any warnings back. */
bool gesso_assimp_import_in_child(const gesso_assimp_api *api, gesso_draft *draft,
                                  gesso_bytes file);

/* The texture coordinates that a material's meshes get: from Assimp's set number `set`, with v
 * down, times these two rows of an affine matrix. */
typedef struct gesso_texcoord_map {
    unsigned set;
    double rows[2][3];
} gesso_texcoord_map;

bool gesso_assimp_add_scene(gesso_draft *draft, const struct aiScene *scene);
/* Fills in a map for each of the scene's materials. */
bool gesso_assimp_add_materials(gesso_draft *draft, const struct aiScene *scene,
                                gesso_texcoord_map *maps);

#endif
