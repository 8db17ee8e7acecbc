/* Loading looks, and choosing among them. */
#include "base/error.h"
#include "base/memory.h"
#include "glsl/source.h"
#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const NAMES[] = {"soft",   "illustrative", "pbr", "flat",  "lambert",
                                    "vertex", "phong",        "cel", "gooch", "rim"};

const char *gesso_look_name(size_t index) {
    return index < GESSO_COUNT(NAMES) ? NAMES[index] : NULL;
}

static gesso_shader builtin_look(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "looks/%s.glsl", name);
    return gesso_builtin_shader(path);
}

bool gesso_look_check(const char *name, gesso_error *error) {
    return builtin_look(name).text || strpbrk(name, "./") ||
           gesso_fail(error,
                      "there is no look '%s': use soft, illustrative, pbr, flat, lambert, vertex, "
                      "phong, cel, gooch, rim, or a .glsl file",
                      name);
}

static bool read_look(gesso_look *look, const char *name, gesso_kernel kernel, gesso_error *error) {
    gesso_shader shader = builtin_look(name);
    if (shader.text) {
        look->software = gesso_software_shader_find(kernel, shader.path);
    } else {
        shader.path = name;
    }
    return gesso_look_check(name, error) && (look->text = gesso_shader_read(shader, error)) &&
           (look->path = gesso_copy_text(shader.path, error));
}

static gesso_look *load(gesso_scene *scene, const char *name, gesso_error *error) {
    if (scene->look_count == GESSO_MOST_LOOKS) {
        gesso_fail(error, "a scene holds at most %d looks", GESSO_MOST_LOOKS);
        return NULL;
    }
    gesso_look *look = gesso_allocate(1, sizeof *look, error);
    if (!look || !read_look(look, name, scene->splatter.kernel, error) ||
        !(look->settings = gesso_settings_create(error))) {
        gesso_look_destroy(look);
        return NULL;
    }
    /* These members of Surface cost extra work, which is done only for looks that name them. */
    look->uses_outline = strstr(look->text, ".outline") != NULL;
    look->uses_vertex_light = strstr(look->text, ".vertex_light") != NULL;
    look->uses_emission = strstr(look->text, ".emission") != NULL;
    look->scene = scene;
    look->number = (uint32_t)scene->look_count;
    return scene->looks[scene->look_count++] = look;
}

gesso_look *gesso_scene_add_look(gesso_scene *scene, const char *name, gesso_error *error) {
    gesso_look *look = load(scene, name, error);
    /* Only a file can have mistakes; a built-in look may never need GL. */
    if (look && !look->software && !gesso_look_compile(look, error)) {
        gesso_look_destroy(scene->looks[--scene->look_count]);
        return NULL;
    }
    return look;
}

gesso_look *gesso_shared_look(gesso_scene *scene, const char *name, gesso_error *error) {
    for (size_t i = 0; i < scene->look_count; i++) {
        if (scene->looks[i]->shared_name && strcmp(scene->looks[i]->shared_name, name) == 0) {
            return scene->looks[i];
        }
    }
    gesso_look *look = load(scene, name, error);
    if (look) {
        look->shared_name = name;
    }
    return look;
}

void gesso_look_destroy(gesso_look *look) {
    if (look) {
        gesso_settings_destroy(look->settings);
        free(look->path);
        free(look->text);
        free(look);
    }
}

bool gesso_look_set_floats(gesso_look *look, const char *name, const float *values, size_t count,
                           gesso_error *error) {
    if (!gesso_look_compile(look, error)) {
        return false;
    }
    /* Trying the value alone first leaves the look as it was after a mistake. */
    gesso_uniform uniform;
    gesso_draw_call call = {.program = look->program, .uniforms = &uniform};
    gesso_settings *trial = gesso_settings_create(error);
    bool fits = trial && gesso_settings_set_floats(trial, name, values, count, error) &&
                gesso_settings_apply(trial, &call, 1, error) &&
                gesso_settings_check_used(trial, error);
    gesso_settings_destroy(trial);
    return fits ? gesso_settings_set_floats(look->settings, name, values, count, error)
                : gesso_blame(error, look->path);
}

bool gesso_check_look_owner(const gesso_scene *scene, const gesso_look *look, gesso_error *error) {
    return !look || look->scene == scene || gesso_fail(error, "the look belongs to another scene");
}

bool gesso_scene_set_look(gesso_scene *scene, gesso_look *look, gesso_error *error) {
    if (!gesso_check_look_owner(scene, look, error)) {
        return false;
    }
    scene->chosen_look = look;
    return true;
}
