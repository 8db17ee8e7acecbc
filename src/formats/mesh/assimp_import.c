/* Calling Assimp. It is loaded on first use, and reads files only through us, which gives it
 * compressed files, a format that the name does not show, and our way of finding the files that a
 * model names. */
#include "formats/mesh/assimp.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/mesh/sibling.h"
#include "os/library.h"

#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct file_system {
    gesso_draft *draft;
    char model_name[32]; /* what Assimp is told that the model is called */
    gesso_bytes model;
    gesso_error missing;        /* why the last file could not be opened */
    char outside[NAME_MAX + 1]; /* the first name that led out of the folders */
    bool is_out_of_memory;
} file_system;

typedef struct open_file {
    struct aiFile base;
    gesso_bytes bytes;
    size_t at;
    bool owns_bytes;
} open_file;

static bool load_api(const gesso_draft *draft, gesso_assimp_api *api) {
    const gesso_symbol symbols[] = {{"aiImportFileExWithProperties", &api->import_file},
                                    {"aiReleaseImport", &api->release_import},
                                    {"aiGetErrorString", &api->error_text},
                                    {"aiCreatePropertyStore", &api->create_properties},
                                    {"aiReleasePropertyStore", &api->release_properties},
                                    {"aiSetImportPropertyInteger", &api->set_property}};
    const char *fault = gesso_load_library(GESSO_ASSIMP_SONAME, symbols, GESSO_COUNT(symbols));
    if (fault) {
        gesso_draft_fail(draft, "this format needs the Assimp library: %s", fault);
    }
    return !fault;
}

static size_t read_items(struct aiFile *base, char *buffer, size_t item_bytes, size_t count) {
    open_file *file = (open_file *)base;
    count = item_bytes ? GESSO_MIN(count, (file->bytes.size - file->at) / item_bytes) : 0;
    if (count) {
        memcpy(buffer, file->bytes.data + file->at, count * item_bytes);
    }
    file->at += count * item_bytes;
    return count;
}

static size_t tell(struct aiFile *base) {
    return ((open_file *)base)->at;
}

static size_t file_size(struct aiFile *base) {
    return ((open_file *)base)->bytes.size;
}

static enum aiReturn seek(struct aiFile *base, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)base;
    offset += origin == aiOrigin_CUR ? file->at : origin == aiOrigin_END ? file->bytes.size : 0;
    if (offset > file->bytes.size) {
        return aiReturn_FAILURE;
    }
    file->at = offset;
    return aiReturn_SUCCESS;
}

static void close_named(struct aiFileIO *io, struct aiFile *base) {
    (void)io;
    open_file *file = (open_file *)base;
    if (file->owns_bytes) {
        free(file->bytes.data);
    }
    free(file);
}

static bool read_sibling(file_system *files, const char *name, gesso_bytes *bytes) {
    const gesso_model_desc *desc = files->draft->desc;
    char path[PATH_MAX];
    gesso_sibling result = gesso_find_sibling(desc, desc->path, name, path);
    if (result == GESSO_SIBLING_OUTSIDE && !*files->outside) {
        snprintf(files->outside, sizeof files->outside, "%s", name);
    }
    return result == GESSO_SIBLING_FOUND
               ? gesso_read_file(path, GESSO_MESH_FILE_LIMIT_BYTES, bytes, &files->missing)
               : gesso_fail(&files->missing, "cannot find %s", name);
}

static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode) {
    file_system *files = (file_system *)io->UserData;
    open_file *file = *mode == 'r' ? gesso_allocate(1, sizeof *file, &files->missing) : NULL;
    if (!file) {
        files->is_out_of_memory |= *mode == 'r';
        return NULL;
    }
    file->base = (struct aiFile){
        .ReadProc = read_items, .TellProc = tell, .FileSizeProc = file_size, .SeekProc = seek};
    file->bytes = files->model;
    if (strcmp(name, files->model_name) == 0) {
        return &file->base;
    }
    file->owns_bytes = read_sibling(files, name, &file->bytes);
    if (!file->owns_bytes) {
        files->is_out_of_memory |= gesso_is_out_of_memory(&files->missing);
        free(file);
        return NULL;
    }
    return &file->base;
}

/* A 3DS file states its length, and Assimp reads some that fall short of it. */
static bool check_length(const gesso_draft *draft, gesso_bytes file) {
    if (strcmp(draft->suffix, ".3ds") != 0) {
        return true;
    }
    uint32_t stated;
    memcpy(&stated, file.data + 2, sizeof stated);
    return le32toh(stated) <= file.size ||
           gesso_draft_fail(draft, "the file is cut short: it has %zu of %u bytes", file.size,
                            le32toh(stated));
}

/* See gesso_import_with_assimp(). */
static bool add_color_sets(gesso_draft *draft, const struct aiScene *scene) {
    _Static_assert(GESSO_DECODED_SETS <= AI_MAX_NUMBER_OF_COLOR_SETS, "Assimp has too few");
    for (size_t i = 0; i < (size_t)scene->mNumMeshes * GESSO_DECODED_SETS; i++) {
        const struct aiMesh *source = scene->mMeshes[i / GESSO_DECODED_SETS];
        const struct aiColor4D *colors = source->mColors[i % GESSO_DECODED_SETS];
        gesso_mesh_data *mesh = gesso_draft_add_mesh(draft);
        if (!mesh) {
            return false;
        }
        mesh->vertex_count = colors ? source->mNumVertices : 0;
        mesh->triangle_count = i % GESSO_DECODED_SETS == 0 ? source->mNumFaces : 0;
        mesh->triangles = gesso_allocate(mesh->triangle_count, sizeof(uint32_t[3]), draft->error);
        mesh->tangents =
            colors ? gesso_allocate(mesh->vertex_count, sizeof *colors, draft->error) : NULL;
        if (!mesh->triangles || (colors && !mesh->tangents)) {
            return gesso_draft_blame(draft, false);
        }
        if (colors) {
            memcpy(mesh->tangents, colors, mesh->vertex_count * sizeof *colors);
        }
        for (size_t face = 0; face < mesh->triangle_count; face++) {
            memcpy(mesh->triangles[face], source->mFaces[face].mIndices,
                   GESSO_MIN(source->mFaces[face].mNumIndices, 3) * sizeof(uint32_t));
        }
    }
    return true;
}

bool gesso_assimp_import(const gesso_assimp_api *api, gesso_draft *draft, gesso_bytes file) {
    file_system files = {.draft = draft, .model = file};
    snprintf(files.model_name, sizeof files.model_name, "(input)%s", draft->suffix);
    struct aiFileIO io = {open_named, close_named, (char *)&files};
    struct aiPropertyStore *properties = api->create_properties();
    api->set_property(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    api->set_property(properties, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    const struct aiScene *scene = api->import_file(files.model_name, 0, &io, properties);
    api->release_properties(properties);
    /* Assimp goes on without some files, or puts their absence down to the model. */
    if (files.is_out_of_memory) {
        api->release_import(scene);
        return gesso_draft_blame(draft, gesso_fail_memory(draft->error));
    }
    if (!scene && *files.outside) {
        return gesso_draft_fail(draft, GESSO_OUTSIDE_MESSAGE, "file", files.outside);
    }
    if (!scene) {
        return gesso_draft_fail(draft, "%s",
                                *files.missing.message ? files.missing.message : api->error_text());
    }
    if (*files.outside) {
        gesso_warn_of_sibling(draft, GESSO_SIBLING_OUTSIDE, "file", files.outside);
    }
    bool ok = strcmp(draft->suffix, ".glb") == 0 ? add_color_sets(draft, scene)
                                                 : gesso_assimp_add_scene(draft, scene);
    api->release_import(scene);
    return ok;
}

static bool check_references(const gesso_draft *draft) {
    const gesso_model *model = &draft->model;
    bool ok = true;
    for (size_t i = 0; i < draft->placement_count; i++) {
        ok &= draft->placements[i].mesh < model->mesh_count &&
              draft->placements[i].material < model->material_count;
    }
    for (size_t i = 0; i < model->material_count; i++) {
        for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
            const gesso_model_texture *texture = &model->materials[i].textures[slot];
            ok &= !texture->present || texture->image < model->image_count;
        }
    }
    return ok || gesso_draft_fail(draft, "a mesh, material or image that is used does not exist");
}

bool gesso_import_with_assimp(gesso_draft *draft, gesso_bytes file) {
    /* Loaded before any fork: in a child, the loader's locks may be those of a lost thread. */
    gesso_assimp_api api;
    return load_api(draft, &api) &&
           (draft->desc->in_process ? gesso_assimp_import
                                    : gesso_assimp_import_in_child)(&api, draft, file);
}

bool gesso_read_with_assimp(gesso_draft *draft, gesso_bytes file) {
    gesso_text text = gesso_text_after_byte_order_mark((gesso_text){(char *)file.data, file.size});
    file = (gesso_bytes){(uint8_t *)text.start, text.length};
    bool ok = check_length(draft, file) && gesso_import_with_assimp(draft, file) &&
              check_references(draft);
    for (size_t i = 0; ok && i < draft->model.mesh_count; i++) {
        ok = gesso_draft_prepare_mesh(draft, &draft->model.meshes[i], false);
    }
    return ok;
}
