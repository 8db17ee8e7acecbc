#include "scene/scene.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GRANULAR_SPHERES = 150
};
/* How far the depth cue reaches from the target, in pictures' heights. */
static const double CUE_SPAN = 0.7;
/* The width of an outline, as a share of the picture's height. */
static const float OUTLINE_WIDTH = 1.4F / 1080;

gesso_scene *gesso_scene_create(gesso_context *context, const gesso_scene_desc *desc,
                                gesso_error *error) {
    gesso_scene *scene = gesso_allocate(1, sizeof *scene, error);
    if (!scene) {
        return NULL;
    }
    scene->context = context;
    scene->desc = desc ? *desc : (gesso_scene_desc){0};
    scene->splatter.kernel = gesso_best_kernel();
    if (scene->desc.spheres == GESSO_SPHERES_AUTO) {
        scene->desc.spheres = gesso_context_has_gpu(context) ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU;
    }
    const float *given = scene->desc.to_light;
    const float *at = given[0] != 0 || given[1] != 0 || given[2] != 0 ? given : GESSO_DEFAULT_LIGHT;
    if (!gesso_scene_set_lights(scene, &(gesso_light){.at = {at[0], at[1], at[2]}}, 1, error) ||
        !(scene->soft_look = gesso_shared_look(scene, "soft", error)) ||
        (scene->desc.look &&
         !(scene->chosen_look = gesso_scene_add_look(scene, scene->desc.look, error)))) {
        gesso_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

void gesso_scene_rewind(gesso_scene *scene, gesso_scene_mark mark) {
    while (scene->object_count > mark.object_count) {
        gesso_object_destroy(scene->objects[scene->object_count - 1]);
    }
    while (scene->meshes != mark.meshes) {
        gesso_mesh_destroy(scene->meshes);
    }
    while (scene->texture_count > mark.texture_count) {
        gesso_texture_destroy(scene->textures[--scene->texture_count]);
    }
}

void gesso_scene_clear(gesso_scene *scene) {
    while (scene->owners) {
        scene->owners->destroy(scene->owners);
    }
    gesso_scene_rewind(scene, (gesso_scene_mark){0});
    gesso_mesh_calls_destroy(scene->mesh_calls);
    scene->mesh_calls = NULL;
}

void gesso_scene_destroy(gesso_scene *scene) {
    if (!scene) {
        return;
    }
    gesso_scene_clear(scene);
    for (size_t i = 0; i < scene->look_count; i++) {
        gesso_look_destroy(scene->looks[i]);
    }
    free(scene->objects);
    free(scene->textures);
    gesso_target_destroy(scene->surfaces);
    gesso_target_destroy(scene->splatted);
    gesso_visits_release(&scene->visits);
    gesso_splatter_release(&scene->splatter);
    free(scene->band.words);
    free(scene->copy_colors);
    gesso_painter_release(&scene->painter);
    gesso_impostors_destroy(scene->impostors);
    gesso_occlusion_release(&scene->occlusion);
    free(scene);
}

gesso_sphere_path gesso_scene_sphere_path(const gesso_scene *scene) {
    return scene->desc.spheres;
}

/* Gives the view the margin that outlines need. */
static void find_margin(gesso_shot *shot, const gesso_view *view) {
    gesso_scene *scene = shot->scene;
    bool has_outlines = false;
    for (size_t i = 0; i < scene->object_count; i++) {
        has_outlines |= gesso_object_look(scene->objects[i])->uses_outline;
    }
    shot->picture_side = (float)GESSO_MIN(view->width, view->height);
    if (has_outlines && view->stage != GESSO_VIEW_SURVEY) {
        shot->margin = (int)fmaxf(roundf(OUTLINE_WIDTH * shot->picture_side), 1);
    }
    gesso_view wide = *view;
    gesso_rect tile = shot->lens.tile;
    wide.tile = (gesso_rect){tile.x - shot->margin, tile.y - shot->margin,
                             tile.width + 2 * shot->margin, tile.height + 2 * shot->margin};
    shot->wide_lens = gesso_lens_of(&wide);
}

/* Whether it is mostly many spheres that no sticks join. */
static bool is_granular(const gesso_scene *scene) {
    double spheres = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        const gesso_object *object = scene->objects[i];
        spheres += (double)(object->spheres.count * object->copy_count) * (object->sticks ? -2 : 1);
    }
    return spheres >= GRANULAR_SPHERES;
}

/* What all the views of one picture share. */
static bool survey(gesso_shot *shot) {
    gesso_scene *scene = shot->scene;
    const gesso_lens *lens = &shot->lens;
    if (scene->depth_cue[3] > 0) {
        const double *back = lens->axes[2];
        double eye = gesso_dot(lens->eye, back);
        /* A close-up fades over the depths round its target, not over those of the whole scene. */
        double target = lens->target_distance;
        double span = CUE_SPAN * shot->picture_side * lens->step * (lens->perspective ? target : 1);
        double front = fmax(eye - gesso_scene_reach(scene, back), fmax(target - span, 0));
        double rear = eye + gesso_scene_reach(scene, (double[3]){-back[0], -back[1], -back[2]});
        scene->cue_range[0] = (float)front;
        scene->cue_range[1] = (float)fmin(rear, fmax(target, front) + span);
    }
    if (scene->desc.no_occlusion) {
        return true;
    }
    gesso_sheet surfaces = {shot->is_splatted ? NULL : scene->surfaces, scene->splatter.surfaces};
    gesso_occlusion_input input = {&shot->wide_lens,
                                   surfaces,
                                   scene->splatter.kernel,
                                   shot->rect,
                                   shot->occlusion_ratio,
                                   .is_granular = is_granular(scene),
                                   .is_for_cpu = shot->is_painted};
    gesso_light_direction(&scene->lights[0], lens, input.to_light);
    return gesso_occlusion_prepare(&scene->occlusion, scene->context, &input, shot->frame,
                                   shot->error);
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_shot shot = {user, frame, error, .lens = gesso_lens_of(view)};
    if (shot.scene->hold.is_held) {
        return gesso_fail(error, "a scene can stand only once in a frame");
    }
    gesso_frame_hold(frame, &shot.scene->hold);
    shot.occlusion_ratio = view->stage == GESSO_VIEW_WHOLE ? 2 : GESSO_MAX(view->scale, 1);
    find_margin(&shot, view);
    if (view->stage == GESSO_VIEW_SURVEY) {
        return (shot.scene->desc.no_occlusion || gesso_find_surfaces(&shot)) && survey(&shot);
    }
    if (!gesso_find_surfaces(&shot)) {
        return false;
    }
    const gesso_occlusion *surveyed = &shot.scene->occlusion;
    if (view->stage == GESSO_VIEW_PART && !shot.scene->desc.no_occlusion &&
        (!surveyed->finest || surveyed->is_for_cpu != shot.is_painted)) {
        return gesso_fail(error, surveyed->finest
                                     ? "the scene has changed since the picture's survey"
                                     : "a part of a picture was drawn before its survey");
    }
    return (view->stage == GESSO_VIEW_PART || survey(&shot)) && gesso_shade_surfaces(&shot) &&
           gesso_draw_programs(&shot, view) && gesso_meshes_draw_direct(&shot);
}

gesso_producer gesso_scene_producer(gesso_scene *scene) {
    return (gesso_producer){prepare, scene};
}

gesso_draw_list *gesso_list_of(gesso_context *context, gesso_producer producer,
                               gesso_error *error) {
    gesso_draw_list *list = gesso_draw_list_create(context, error);
    if (list && !gesso_draw_list_add_producer(list, producer, error)) {
        gesso_draw_list_destroy(list);
        return NULL;
    }
    return list;
}

bool gesso_scene_save(gesso_scene *scene, const gesso_camera *camera,
                      const gesso_capture_desc *desc, const char *path, gesso_error *error) {
    gesso_capture_desc picture = gesso_capture_defaults(desc);
    picture.no_depth = true;
    for (size_t i = 0; i < scene->object_count; i++) {
        picture.no_depth &= !gesso_object_program(scene->objects[i]);
    }
    gesso_framing framing = {.aspect = (float)picture.width / (float)picture.height};
    gesso_camera chosen = camera ? *camera : gesso_scene_frame(scene, &framing);
    if (!picture.no_depth) {
        gesso_scene_fit_depth_range(scene, &chosen);
    }
    gesso_draw_list *list = gesso_list_of(scene->context, gesso_scene_producer(scene), error);
    bool ok = list && gesso_draw_list_save(list, &chosen, &picture, path, error);
    gesso_draw_list_destroy(list);
    return ok;
}
