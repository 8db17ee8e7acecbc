/* A line with the format's name, then a file, and optionally its material library. */
#include "checks.h"

#include <math.h>
#include <string.h>

static void check_model(const gesso_model *model) {
    require(model->instance_count > 0);
    for (size_t axis = 0; axis < 3; axis++) {
        require(isfinite(model->origin[axis]) && model->min[axis] <= model->max[axis]);
    }
    for (size_t i = 0; i < model->mesh_count; i++) {
        require(model->meshes[i].vertex_count > 0);
        check_mesh(&model->meshes[i]);
    }
    for (size_t i = 0; i < model->instance_count; i++) {
        require(model->instances[i].mesh < model->mesh_count);
        require(model->instances[i].material < model->material_count);
        const gesso_model_material *material = &model->materials[model->instances[i].material];
        require(isfinite(material->roughness + material->metallic + material->base_color[3]));
        for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
            const gesso_model_texture *texture = &material->textures[slot];
            require(!texture->present || texture->image < model->image_count);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    char *format = copy_string(take_until(&rest, "\n"));
    /* The other formats are Assimp's. */
    const char *name = gesso_model_format(NULL, format);
    if (!name || strstr("obj ply stl off", name)) {
        gesso_model_desc desc = {write_file("fuzzed", take_until(&rest, NEXT_FILE)),
                                 .format = format};
        write_file("fuzzed.mtl", rest);
        gesso_model *model = gesso_model_load(&desc, fresh_error());
        if (is_done(model)) {
            check_model(model);
        }
        gesso_model_destroy(model);
    }
    free(format);
    return 0;
}
