#include "scene/scene.h"

#include "base/memory.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

static const float DEFAULT_TO_LIGHT[3] = {-0.45F, 0.55F, 0.70F};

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
        bool is_software = gesso_context_driver(context)->is_software;
        scene->desc.spheres = is_software ? GESSO_SPHERES_CPU : GESSO_SPHERES_GL;
    }
    if (!(glm_vec3_norm(scene->desc.to_light) > 0)) {
        memcpy(scene->desc.to_light, DEFAULT_TO_LIGHT, sizeof DEFAULT_TO_LIGHT);
    }
    glm_vec3_normalize(scene->desc.to_light);
    return scene;
}

void gesso_scene_destroy(gesso_scene *scene) {
    if (!scene) {
        return;
    }
    for (size_t i = 0; i < scene->object_count; i++) {
        gesso_object_destroy(scene->objects[i]);
    }
    free(scene->objects);
    gesso_target_destroy(scene->surfaces);
    gesso_visits_release(&scene->visits);
    gesso_splatter_release(&scene->splatter);
    gesso_impostors_release(&scene->impostors);
    gesso_occlusion_release(&scene->occlusion);
    free(scene);
}

gesso_sphere_path gesso_scene_sphere_path(const gesso_scene *scene) {
    return scene->desc.spheres;
}

static bool add_shading(gesso_scene *scene, const gesso_lens *lens, gesso_rect rect,
                        gesso_frame *frame, gesso_error *error) {
    if (!scene->shading) {
        gesso_program_parts parts = {{gesso_builtin_shader("common/screen.glsl")},
                                     {gesso_builtin_shader("geometry/stored.glsl"),
                                      gesso_builtin_shader("looks/soft.glsl"),
                                      gesso_builtin_shader("common/shade.glsl")}};
        const char *defines = scene->desc.no_occlusion ? NULL : "#define GESSO_OCCLUSION";
        if (!(scene->shading = gesso_program_compose(scene->context, defines, &parts, error))) {
            return false;
        }
    }
    gesso_pass pass;
    gesso_render_state state = {.depth_test = GESSO_COMPARE_LESS_EQUAL, .scissor = rect};
    gesso_pass_start(&pass, (gesso_draw_call){.program = scene->shading, .state = state}, lens);
    float projection[16];
    gesso_lens_projection(lens, projection);
    gesso_pass_set(&pass, (gesso_uniform){"gesso_depth_rows", GESSO_VEC4,
                                          .value.floats = {projection[10], projection[11],
                                                           projection[14], projection[15]}});
    gesso_pass_set(&pass,
                   (gesso_uniform){"gesso_to_light", GESSO_VEC3, .data = scene->desc.to_light});
    gesso_pass_set_target(&pass, "gesso_surfaces", "gesso_surface_texel", scene->surfaces);
    if (!scene->desc.no_occlusion) {
        gesso_occlusion_bind(&scene->occlusion, &pass);
    }
    return gesso_frame_add(frame, &pass.call, error);
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_scene *scene = user;
    bool is_survey = view->stage == GESSO_VIEW_SURVEY;
    bool finds_occlusion = !scene->desc.no_occlusion && view->stage != GESSO_VIEW_PART;
    if (is_survey && !finds_occlusion) {
        return true;
    }
    gesso_lens lens = gesso_lens_of(view);
    gesso_rect rect;
    if (!gesso_scene_find_surfaces(scene, &lens, frame, &rect, error)) {
        return false;
    }
    gesso_occlusion_input input = {&lens, scene->surfaces, rect, .ratio = is_survey ? 1 : 2};
    memcpy(input.to_light, scene->desc.to_light, sizeof input.to_light);
    if (finds_occlusion &&
        !gesso_occlusion_prepare(&scene->occlusion, scene->context, &input, frame, error)) {
        return false;
    }
    return is_survey || add_shading(scene, &lens, rect, frame, error);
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
    gesso_framing framing = {.aspect = (float)picture.width / (float)picture.height};
    gesso_camera chosen = camera ? *camera : gesso_scene_frame(scene, &framing);
    gesso_draw_list *list = gesso_list_of(scene->context, gesso_scene_producer(scene), error);
    bool ok = list && gesso_draw_list_save(list, &chosen, &picture, path, error);
    gesso_draw_list_destroy(list);
    return ok;
}
