/* A scene together with what draws it: making the two, choosing a back end, and joining a frame. */
#include "render/renderer.h"

#include "base/memory.h"
#include "render/cpu/cpu.h"
#include "render/gl/gl.h"

#include <stdlib.h>

gesso_scene *gesso_scene_create(gesso_context *context, const gesso_scene_desc *desc,
                                gesso_error *error) {
    gesso_scene *scene = gesso_allocate(1, sizeof *scene, error);
    if (!scene) {
        return NULL;
    }
    gesso_renderer *renderer = NULL;
    bool ok = gesso_scene_start(scene, context, desc, error) &&
              (renderer = scene->renderer = gesso_allocate(1, sizeof *renderer, error)) &&
              (renderer->cpu = gesso_allocate(1, sizeof *renderer->cpu, error)) &&
              (renderer->gl = gesso_allocate(1, sizeof *renderer->gl, error));
    if (ok) {
        renderer->kernel = gesso_best_kernel();
        ok = !scene->desc.look ||
             (scene->chosen_look = gesso_scene_add_look(scene, scene->desc.look, error));
    }
    if (!ok) {
        gesso_scene_destroy(scene);
        return NULL;
    }
    if (scene->desc.spheres == GESSO_SPHERES_AUTO) {
        scene->desc.spheres = gesso_context_has_gpu(context) ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU;
    }
    return scene;
}

static void destroy_renderer(gesso_renderer *renderer) {
    free(renderer->drawables);
    free(renderer->shells);
    gesso_render_queue_release(&renderer->opaque);
    gesso_render_queue_release(&renderer->translucent);
    gesso_gbuffer_release(&renderer->gbuffer);
    for (size_t i = 0; i < GESSO_HELD_LAYERS; i++) {
        gesso_gbuffer_release(&renderer->layers[i]);
        gesso_screen_buffer_release(&renderer->shaded[i].colors);
        gesso_screen_buffer_release(&renderer->shaded[i].depths);
    }
    gesso_screen_buffer_release(&renderer->target_copy);
    gesso_occlusion_release(&renderer->occlusion);
    gesso_world_light_release(&renderer->world);
    gesso_surroundings_release(&renderer->surroundings);
    free(renderer->probe);
    gesso_cpu_state_destroy(renderer->cpu);
    gesso_gl_back_end_state_destroy(renderer->gl);
    free(renderer);
}

void gesso_scene_destroy(gesso_scene *scene) {
    if (!scene) {
        return;
    }
    gesso_scene_release(scene);
    if (scene->renderer) {
        destroy_renderer(scene->renderer);
    }
    free(scene);
}

gesso_sphere_path gesso_scene_sphere_path(const gesso_scene *scene) {
    return scene->desc.spheres;
}

static bool has_texture_only_in_gl(const gesso_object *object) {
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        const gesso_texture *texture = object->material.textures[slot];
        if (texture && !gesso_texture_texels(texture, object->scene->context)) {
            return true;
        }
    }
    return false;
}

bool gesso_choose_back_ends(gesso_scene *scene, gesso_error *error) {
    bool rasterizes_in_gl = scene->desc.spheres == GESSO_SPHERES_GL;
    bool shades_in_gl = false;
    scene->renderer->has_programs = false;
    for (const gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        const gesso_look_needs *needs = gesso_needs_of(gesso_object_look(object), error);
        if (!needs) {
            return false;
        }
        rasterizes_in_gl |= has_texture_only_in_gl(object);
        shades_in_gl |= !needs->cpu_shader;
        scene->renderer->has_programs |= gesso_object_program(object) != NULL;
    }
    scene->renderer->rasterizer = rasterizes_in_gl ? &GESSO_GL_BACK_END : &GESSO_CPU_BACK_END;
    scene->renderer->shader = shades_in_gl ? &GESSO_GL_BACK_END : scene->renderer->rasterizer;
    return true;
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_scene *scene = user;
    const gesso_renderer *renderer = scene->renderer;
    if (!gesso_scene_face_view(scene, view, error) || !gesso_choose_back_ends(scene, error)) {
        return false;
    }
    /* In memory, nothing can be tested against the depths that other calls leave in GL. */
    bool may_paint = renderer->shader == &GESSO_CPU_BACK_END && !renderer->has_programs &&
                     !gesso_frame_may_hold_depths(frame);
    return gesso_frame_add_work(frame, gesso_opaque_work(scene, may_paint), view, error) &&
           (view->stage == GESSO_VIEW_SURVEY ||
            ((!renderer->has_programs || gesso_add_program_calls(scene, view, frame, error)) &&
             gesso_frame_add_work(frame, gesso_translucent_work(scene, may_paint), view, error)));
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
    for (const gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        picture.no_depth &= !gesso_object_program(object);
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
