/* Five actors of one model. From left to right they blend from standing to walking, and the one in
 * the middle holds a ball. */
#include <gesso/gesso.h>
#include <stdio.h>

enum {
    COUNT = 5
};

static gesso_scene *scene;
static gesso_actor *actors[COUNT];
static gesso_object *ball;

static bool start(gesso_app *app, gesso_error *error) {
    gesso_model *model =
        gesso_model_load(&(gesso_model_desc){.path = FOLDER "/walker.gltf"}, error);
    bool ok = model && (scene = gesso_scene_create(app->context, NULL, error)) &&
              (actors[0] = gesso_scene_add_model(scene, model, NULL, error));
    gesso_model_destroy(model);
    for (int i = 0; ok && i < COUNT; i++) {
        ok = (i == 0 || (actors[i] = gesso_actor_clone(actors[0], error))) &&
             gesso_actor_place(actors[i], &(gesso_copies){.origin = {i - 2}}, error);
    }
    gesso_spheres_desc gold = {1, (float[3]){0}, .radius = 0.14F, .colors = &(uint32_t){0xffc020}};
    return ok && gesso_actor_set_tint(actors[0], (float[4]){0.4F, 1, 0.4F, 1}, error) &&
           (ball = gesso_scene_add_spheres(scene, &gold, error)) &&
           gesso_draw_list_add_producer(app->list, gesso_scene_producer(scene), error);
}

static bool frame(gesso_app *app, gesso_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < COUNT; i++) {
        gesso_pose pose = {.first = {"idle", app->time, .loops = true},
                           .second = {"walk", app->time, .loops = true},
                           .blend = (float)i / (COUNT - 1)};
        ok = gesso_actor_pose(actors[i], &pose, error);
    }
    float hand[16];
    return ok && gesso_actor_node_transform(actors[COUNT / 2], "right hand", hand, error) &&
           gesso_object_place(ball, &(gesso_copies){.transforms = hand}, error);
}

static void stop(gesso_app *app) {
    (void)app;
    gesso_scene_destroy(scene);
}

int main(void) {
    gesso_app_desc desc = {start, frame, .stop = stop,
                           .camera = {.eye = {2.5, 2, 6}, .target = {0, 0.9, 0}}};
    gesso_error error;
    return gesso_app_run(&desc, &error) != GESSO_APP_OK && fprintf(stderr, "%s\n", error.message);
}
