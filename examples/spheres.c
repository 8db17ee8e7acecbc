/* 10,000 random spheres with a caption. Drag to turn them; they are smoothed when still. */
#include <gesso/gesso.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 10000
};

static gesso_scene *scene;
static gesso_label *caption;

static bool start(gesso_app *app, gesso_error *error) {
    static float centers[COUNT * 3];
    static float radii[COUNT];
    static uint32_t colors[COUNT];
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            centers[3 * i + axis] = (float)drand48();
        }
        radii[i] = (float)(0.008 + 0.02 * drand48());
        colors[i] = gesso_color_pack(&centers[3 * i]);
    }
    gesso_spheres_desc spheres = {COUNT, centers, radii, .colors = colors};
    gesso_label_desc text = {"10,000 spheres", {.size = 24, .halo = "white"}, {.offset = {16, 16}}};
    if (!(scene = gesso_scene_create(app->context, NULL, error)) ||
        !gesso_scene_add_spheres(scene, &spheres, error) ||
        !(caption = gesso_label_create(app->context, &text, error))) {
        return false;
    }
    app->camera = gesso_scene_frame(scene, &(gesso_framing){.to_eye = {2, 1.5F, 3}});
    return gesso_draw_list_add_producer(app->list, gesso_scene_producer(scene), error) &&
           gesso_draw_list_add_producer(app->overlay, gesso_label_producer(caption), error);
}

static bool event(gesso_app *app, const gesso_event *input, gesso_error *error) {
    (void)error;
    if (input->type == GESSO_EVENT_MOVE && input->buttons) {
        gesso_camera_orbit(&app->camera, -input->dx / 4, -input->dy / 4);
    }
    return true;
}

static void stop(gesso_app *app) {
    (void)app;
    gesso_label_destroy(caption);
    gesso_scene_destroy(scene);
}

int main(void) {
    gesso_app_desc desc = {start, .event = event, .stop = stop, .no_depth = true, .refine = true};
    gesso_error error;
    if (gesso_app_run(&desc, &error) != GESSO_APP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
}
