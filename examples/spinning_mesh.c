/* A lit, textured cube that spins in a window. The light goes round with the camera. */
#include <gesso/gesso.h>
#include <stdio.h>
static gesso_scene *scene;

static bool start(gesso_app *app, gesso_error *error) {
    uint8_t pixels[] = {230, 70, 60, 255, 70, 120, 220, 255};
    gesso_texture_desc halves = {2, 1, .pixels = pixels, .sampling.magnify_nearest = true};
    app->user = gesso_texture_create(app->context, &halves, error);
    gesso_mesh_object_desc cube = {.material.textures = {app->user}};
    return app->user && (scene = gesso_scene_create(app->context, NULL, error)) &&
           (cube.mesh = gesso_mesh_create_shape(scene, &(gesso_shape_desc){0}, error)) &&
           gesso_scene_add_mesh(scene, &cube, error) &&
           gesso_draw_list_add_producer(app->list, gesso_scene_producer(scene), error);
}
static bool frame(gesso_app *app, gesso_error *error) {
    gesso_camera_turn(&app->camera, 0, -60 * app->time_step, 0);
    return gesso_camera_check(&app->camera, error);
}

static void stop(gesso_app *app) {
    gesso_scene_destroy(scene);
    gesso_texture_destroy(app->user);
}

int main(void) {
    gesso_app_desc desc = {start, frame, .stop = stop, .camera.eye = {0, 3, 7}};
    gesso_error error;
    return gesso_app_run(&desc, &error) != GESSO_APP_OK && fprintf(stderr, "%s\n", error.message);
}
