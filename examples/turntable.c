/* A turntable movie, and a still of its last frame: turntable [FILE.mp4|FILE.webm|FILE.gif]. */
#include <gesso/gesso.h>
#include <stdio.h>

enum {
    WIDTH = 320,
    HEIGHT = 240,
    FRAMES = 30
};

static bool film(gesso_scene *scene, gesso_draw_list *list, const char *path, gesso_error *error) {
    static uint8_t rgba[HEIGHT * WIDTH * 4];
    gesso_capture_desc picture = {.width = WIDTH, .height = HEIGHT};
    gesso_camera camera =
        gesso_scene_frame(scene, &(gesso_framing){.aspect = (float)WIDTH / HEIGHT, .spins = true});
    gesso_capture *capture = gesso_capture_create(list, &picture, error);
    gesso_movie_desc file = {path, WIDTH, HEIGHT, .frame_count = FRAMES};
    gesso_movie *movie = capture ? gesso_movie_create(&file, error) : NULL;
    bool ok = movie != NULL;
    for (int frame = 0; ok && frame < FRAMES; frame++) {
        gesso_camera_turn(&camera, 0, 360.0 / FRAMES, 0);
        ok = gesso_capture_read(capture, &camera, rgba, error) &&
             gesso_movie_add(movie, rgba, error);
    }
    gesso_image_writer_desc still = gesso_capture_writer_desc(&picture, "turntable.png");
    ok = ok && gesso_movie_commit(movie, error) && gesso_image_save(&still, rgba, 0, error);
    gesso_movie_destroy(movie);
    gesso_capture_destroy(capture);
    return ok;
}

int main(int argc, char **argv) {
    gesso_spheres_desc water = {.count = 3,
                                .centers = (float[]){0, 0, 0, -0.76F, -0.59F, 0, 0.76F, -0.59F, 0},
                                .radii = (float[]){1.52F, 1.2F, 1.2F},
                                .colors = (uint32_t[]){0xE03020, 0xDDDDDD, 0xDDDDDD}};
    gesso_error error;
    gesso_context *context = gesso_context_create(NULL, &error);
    gesso_scene *scene = context ? gesso_scene_create(context, NULL, &error) : NULL;
    gesso_draw_list *list = scene ? gesso_draw_list_create(context, &error) : NULL;
    bool ok = list && gesso_scene_add_spheres(scene, &water, &error) &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error) &&
              film(scene, list, argc > 1 ? argv[1] : "turntable.mp4", &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_draw_list_destroy(list);
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    return !ok;
}
