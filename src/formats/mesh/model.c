#include <gesso/model.h>

#include "base/error.h"
#include "base/memory.h"
#include "formats/format.h"
#include "formats/mesh/draft.h"
#include "geometry/rig.h"

#include <stdlib.h>

typedef struct mesh_format {
    gesso_format format;
    gesso_mesh_reader *read;
} mesh_format;

static const mesh_format FORMATS[] = {
    {{"obj", {".obj"}}, gesso_read_obj},         {{"ply", {".ply"}}, gesso_read_ply},
    {{"stl", {".stl"}}, gesso_read_stl},         {{"off", {".off"}}, gesso_read_off},
    {{"gltf", {".gltf"}}, gesso_read_gltf},      {{"glb", {".glb"}}, gesso_read_gltf},
    {{"fbx", {".fbx"}}, gesso_read_with_assimp}, {{"collada", {".dae"}}, gesso_read_with_assimp},
    {{"3ds", {".3ds"}}, gesso_read_with_assimp}, {{"3mf", {".3mf"}}, gesso_read_with_assimp},
};

const char *gesso_model_format(const char *path, const char *format) {
    const mesh_format *found = GESSO_FIND_FORMAT(FORMATS, path, format);
    return found ? found->format.name : NULL;
}

void gesso_model_release(gesso_model *model) {
    for (size_t i = 0; i < model->mesh_count; i++) {
        gesso_mesh_data_release(&model->meshes[i]);
    }
    for (size_t i = 0; i < model->image_count; i++) {
        free(model->images[i].path);
        free(model->images[i].bytes);
    }
    free(model->meshes);
    free(model->materials);
    free(model->images);
    free(model->instances);
    gesso_rig_let_go(model->rig);
}

gesso_model *gesso_model_load(const gesso_model_desc *desc, gesso_error *error) {
    if (!desc->path) {
        gesso_fail(error, "a model needs a path");
        return NULL;
    }
    const mesh_format *format = GESSO_FIND_FORMAT(FORMATS, desc->path, desc->format);
    if (!format) {
        gesso_fail_at(error, desc->path, 0, "%s is not a known mesh format",
                      desc->format ? desc->format : "the suffix");
        return NULL;
    }
    gesso_draft draft = {.desc = desc, .suffix = format->format.suffixes[0], .error = error};
    gesso_bytes file;
    bool ok = gesso_read_file(desc->path, GESSO_MESH_FILE_LIMIT_BYTES, &file, error) &&
              format->read(&draft, file) && gesso_draft_finish(&draft);
    free(file.data);
    gesso_draft_release(&draft);
    gesso_model *model = ok ? gesso_allocate(1, sizeof *model, error) : NULL;
    if (!model) {
        gesso_draft_blame(&draft, !ok);
        gesso_model_release(&draft.model);
        return NULL;
    }
    *model = draft.model;
    return model;
}

void gesso_model_destroy(gesso_model *model) {
    if (model) {
        gesso_model_release(model);
    }
    free(model);
}
