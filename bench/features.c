/* features MESH FEATURE: a turning mesh with one thing added, and the plain mesh, drawn in turns.
 * FEATURE is light, speck or glass. */
#include "timing.h"

#include <string.h>

enum {
    FRAMES = 40
};

/* A sphere too small to see, whose look needs light at its vertices. */
static bool add_speck(gesso_scene *scene, const gesso_model *model, gesso_error *error) {
    gesso_shape_desc shape = {GESSO_SHAPE_SPHERE,
                              .radius = (float)(model->max[0] - model->min[0]) / 1000};
    gesso_mesh_object_desc speck = {gesso_mesh_create_shape(scene, &shape, error),
                                    .look = gesso_scene_add_look(scene, "vertex", error)};
    memcpy(speck.copies.origin, model->max, sizeof speck.copies.origin);
    return speck.mesh && speck.look && gesso_scene_add_mesh(scene, &speck, error);
}

static bool fill(stage *set, gesso_scene *scene, const gesso_model *model, const char *feature,
                 gesso_error *error) {
    const gesso_light lights[] = {{.at = {-0.45, 0.55, 0.7}},
                                  {.at = {1, 0, 0.3}, .color = {0.4F, 0.3F, 0.2F}}};
    gesso_translucency half = {.opacity = 0.5F};
    gesso_model_style style = {.translucency = strcmp(feature, "glass") == 0 ? &half : NULL};
    if (!gesso_scene_add_model(scene, model, &style, error)) {
        return false;
    }
    set->view.camera = gesso_scene_frame(scene, NULL);
    return gesso_scene_set_lights(scene, lights, strcmp(feature, "light") == 0 ? 2 : 1, error) &&
           (strcmp(feature, "speck") != 0 || add_speck(scene, model, error)) &&
           gesso_draw_list_add_producer(set->list, gesso_scene_producer(scene), error);
}

static bool compare(stage sets[2], gesso_error *error) {
    double times[2][FRAMES];
    for (int i = 0; i < 2 * FRAMES; i++) {
        double start = now_ms();
        if (!stage_draw(&sets[i % 2], error)) {
            return false;
        }
        times[i % 2][i / 2] = now_ms() - start;
        gesso_camera_orbit(&sets[i % 2].view.camera, TURN_DEGREES, 0);
    }
    return printf("{\"plain_ms\":%.3f,\"feature_ms\":%.3f}\n", steady_median(times[0], FRAMES),
                  steady_median(times[1], FRAMES)) > 0;
}

int main(int argc, char **argv) {
    gesso_error error = {.message = "usage: features MESH FEATURE"};
    stage sets[2] = {0};
    gesso_scene *scenes[2] = {0};
    gesso_model *model =
        argc == 3 ? gesso_model_load(&(gesso_model_desc){.path = argv[1]}, &error) : NULL;
    bool ok = model != NULL;
    for (int i = 0; ok && i < 2; i++) {
        ok = stage_open(&sets[i], false, &error) &&
             (scenes[i] = gesso_scene_create(sets[i].context, NULL, &error)) &&
             fill(&sets[i], scenes[i], model, i == 0 ? "plain" : argv[2], &error);
    }
    ok = ok && compare(sets, &error);
    for (int i = 0; i < 2; i++) {
        gesso_scene_destroy(scenes[i]);
        stage_close(&sets[i]);
    }
    gesso_model_destroy(model);
    return exit_status(ok, &error);
}
