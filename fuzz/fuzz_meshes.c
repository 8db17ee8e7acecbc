/* A line with the format's name, then a file, and optionally its material library or buffer. */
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
        for (size_t end = 0; end < 2 * model->meshes[i].line_count; end++) {
            require(model->meshes[i].lines[end / 2][end % 2] < model->meshes[i].vertex_count);
        }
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

static void check_poses(const gesso_model *model) {
    for (size_t i = 0; i < GESSO_MIN(model->animation_count, 3); i++) {
        const char number[] = {(char)('0' + i), '\0'};
        gesso_pose pose = {{number, .seconds = model->animation_seconds[i] / 3},
                           {"0", 7.3, .loops = true},
                           .blend = i % 2 ? 0 : 0.25F};
        double min[3];
        double max[3];
        require(!is_done(gesso_model_bounds(model, &pose, min, max, fresh_error())) ||
                min[0] <= max[0]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    char *format = copy_string(take_until(&rest, "\n"));
    /* The other formats, and Draco, are Assimp's. */
    const char *name = gesso_model_format(NULL, format);
    if ((!name || strstr("obj ply stl off gltf glb", name)) && !memmem(data, size, "draco", 5)) {
        gesso_model_desc desc = {write_file("fuzzed", take_until(&rest, NEXT_FILE)),
                                 .format = format, .memory_limit_bytes = 16 << 20};
        write_file("fuzzed.mtl", rest);
        gesso_model *model = gesso_model_load(&desc, fresh_error());
        if (is_done(model)) {
            check_model(model);
            check_poses(model);
        }
        gesso_model_destroy(model);
    }
    free(format);
    return 0;
}
