/* particles COUNT [moving]: times distinct spheres from the caller's arrays, in a solid cube. */
#include "timing.h"

#include <math.h>

enum {
    FRAMES = 8
};

/* In ångströms: atoms of a liquid, and how far one goes between two frames of a simulation. */
static const float SPACING = 2.2F;
static const float RADIUS = 1.5F;
static const float STEP = 0.3F;

typedef struct cloud {
    size_t count;
    float *centers, *radii;
    uint32_t *colors;
} cloud;

static bool fill(cloud *made, size_t count, gesso_error *error) {
    *made = (cloud){count, calloc(count, sizeof(float[3])), calloc(count, sizeof(float)),
                    calloc(count, sizeof(uint32_t))};
    if (!made->centers || !made->radii || !made->colors) {
        return gesso_fail(error, "out of memory");
    }
    float side = SPACING * cbrtf((float)count);
    for (size_t i = 0; i < count; i++) {
        float share[3];
        for (size_t axis = 0; axis < 3; axis++) {
            share[axis] = (float)drand48();
            made->centers[3 * i + axis] = side * share[axis];
        }
        made->radii[i] = RADIUS * (float)(0.8 + 0.4 * drand48());
        made->colors[i] = gesso_color_pack(share);
    }
    return true;
}

static gesso_spheres_desc describe(const cloud *all) {
    return (gesso_spheres_desc){all->count, all->centers, all->radii, .colors = all->colors};
}

static bool time_moving(stage *set, gesso_object *object, cloud *all, double *median_ms,
                        gesso_error *error) {
    double times[FRAMES];
    gesso_spheres_desc spheres = describe(all);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 3 * all->count; i++) {
            all->centers[i] += STEP * (float)(2 * drand48() - 1);
        }
        double start = now_ms();
        if (!gesso_object_update_spheres(object, &spheres, error) || !stage_draw(set, error)) {
            return false;
        }
        times[frame] = now_ms() - start;
    }
    *median_ms = steady_median(times, FRAMES);
    return true;
}

static bool measure(stage *set, gesso_scene *scene, cloud *all, bool moves, gesso_error *error) {
    gesso_spheres_desc spheres = describe(all);
    /* A virtual machine takes several times as long over pages that its host has yet to supply. */
    gesso_object_destroy(gesso_scene_add_spheres(scene, &spheres, error));
    double start = now_ms();
    gesso_object *object = gesso_scene_add_spheres(scene, &spheres, error);
    if (!object || !gesso_draw_list_add_producer(set->list, gesso_scene_producer(scene), error)) {
        return false;
    }
    set->view.camera = gesso_scene_frame(scene, &(gesso_framing){.to_eye = {2, 1.5F, 3}});
    if (!stage_draw(set, error)) {
        return false;
    }
    double first_ms = now_ms() - start;
    double frame_ms;
    if (!(moves ? time_moving(set, object, all, &frame_ms, error)
                : stage_turn(set, FRAMES, &frame_ms, error))) {
        return false;
    }
    printf("{\"array_bytes\":%zu,\"first_ms\":%.3f,\"frame_ms\":%.3f}\n",
           all->count * (sizeof(float[4]) + sizeof(uint32_t)), first_ms, frame_ms);
    return true;
}

int main(int argc, char **argv) {
    gesso_error error;
    size_t count = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    if (count == 0) {
        return exit_status(gesso_fail(&error, "usage: particles COUNT [moving]"), &error);
    }
    cloud all;
    stage set = {0};
    bool ok = fill(&all, count, &error) && stage_open(&set, false, &error);
    gesso_scene *scene = ok ? gesso_scene_create(set.context, NULL, &error) : NULL;
    ok = scene && measure(&set, scene, &all, argc > 2, &error);
    gesso_scene_destroy(scene);
    stage_close(&set);
    free(all.centers);
    free(all.radii);
    free(all.colors);
    return exit_status(ok, &error);
}
