/* characters MODEL ANIMATION: a frame of 100 actors that are each posed anew, and of the same
 * standing still, drawn in turns. */
#include "timing.h"

enum {
    SIDE = 10,
    FRAMES = 40
};

typedef struct group {
    stage set;
    gesso_scene *scene;
    gesso_actor *actors[SIDE * SIDE];
} group;

static bool fill(group *all, const gesso_model *model, gesso_error *error) {
    bool ok = stage_open(&all->set, false, error) &&
              (all->scene = gesso_scene_create(all->set.context, NULL, error)) &&
              (all->actors[0] = gesso_scene_add_model(all->scene, model, NULL, error));
    double gap = 0.8 * (model->max[1] - model->min[1]);
    for (int i = 0; ok && i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        gesso_copies place = {.origin = {gap * (i % SIDE), 0, gap * row}};
        ok = (i == 0 || (all->actors[i] = gesso_actor_clone(all->actors[0], error))) &&
             gesso_actor_place(all->actors[i], &place, error);
    }
    if (ok) {
        all->set.view.camera =
            gesso_scene_frame(all->scene, &(gesso_framing){.to_eye = {0.3F, 0.5F, 1}});
    }
    return ok &&
           gesso_draw_list_add_producer(all->set.list, gesso_scene_producer(all->scene), error);
}

static bool compare(group groups[2], const char *animation, gesso_error *error) {
    double times[2][FRAMES];
    bool ok = true;
    for (int turn = 0; ok && turn < 2 * FRAMES; turn++) {
        int frame = turn / 2;
        bool moves = turn % 2;
        double start = now_ms();
        for (int i = 0; ok && moves && i < SIDE * SIDE; i++) {
            gesso_pose pose = {.first = {animation, frame / 60.0 + i * 0.137, .loops = true}};
            ok = gesso_actor_pose(groups[moves].actors[i], &pose, error);
        }
        ok = ok && stage_draw(&groups[moves].set, error);
        times[moves][frame] = now_ms() - start;
    }
    return ok && printf("{\"still_ms\":%.3f,\"moving_ms\":%.3f}\n", steady_median(times[0], FRAMES),
                        steady_median(times[1], FRAMES)) > 0;
}

int main(int argc, char **argv) {
    gesso_error error = {.message = "usage: characters MODEL ANIMATION"};
    group groups[2] = {0};
    gesso_model *model =
        argc == 3 ? gesso_model_load(&(gesso_model_desc){.path = argv[1]}, &error) : NULL;
    bool ok = model && fill(&groups[0], model, &error) && fill(&groups[1], model, &error) &&
              compare(groups, argv[2], &error);
    for (int i = 0; i < 2; i++) {
        gesso_scene_destroy(groups[i].scene);
        stage_close(&groups[i].set);
    }
    gesso_model_destroy(model);
    return exit_status(ok, &error);
}
