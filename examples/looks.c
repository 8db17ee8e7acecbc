/* One mesh in every look, side by side: looks [MESH]. With no file it draws a torus. */
#include <gesso/gesso.h>
#include <math.h>
#include <stdio.h>

enum {
    COLUMNS = 5
};

static bool add_in_look(gesso_scene *scene, const gesso_model *model, size_t index,
                        gesso_error *error) {
    gesso_look *look = gesso_scene_add_look(scene, gesso_look_name(index), error);
    float step =
        model ? 1.1F * (float)fmax(model->max[0] - model->min[0], model->max[1] - model->min[1])
              : 2.3F;
    size_t row = index / COLUMNS;
    float place[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    place[12] = step * (float)(index % COLUMNS);
    place[13] = -step * (float)row * (model ? 0.85F : 1.3F);
    if (model) {
        gesso_model_style style = {.transform = place, .color = "#e08a50", .look = look};
        return look && gesso_scene_add_model(scene, model, &style, error);
    }
    gesso_mesh *torus =
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){.kind = GESSO_SHAPE_TORUS}, error);
    gesso_mesh_object_desc object = {torus, .material.color = {0.88F, 0.54F, 0.31F},
                                     .copies.transforms = place, .look = look};
    return look && torus && gesso_scene_add_mesh(scene, &object, error);
}

int main(int argc, char **argv) {
    gesso_error error;
    gesso_model *model =
        argc > 1 ? gesso_model_load(&(gesso_model_desc){.path = argv[1]}, &error) : NULL;
    gesso_context *context = model || argc == 1 ? gesso_context_create(NULL, &error) : NULL;
    gesso_scene *scene = context ? gesso_scene_create(context, NULL, &error) : NULL;
    bool ok = scene != NULL;
    for (size_t i = 0; ok && gesso_look_name(i); i++) {
        ok = add_in_look(scene, model, i, &error);
    }
    if (ok) {
        gesso_framing framing = {
            .to_eye = {0, model ? 0.5F : 1, 1}, .orthographic = true, .aspect = 3.6F};
        gesso_camera camera = gesso_scene_frame(scene, &framing);
        ok = gesso_scene_save(scene, &camera, &(gesso_capture_desc){.width = 1800, .height = 500},
                              "looks.png", &error);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    gesso_model_destroy(model);
    return !ok;
}
