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

static bool read_look(gesso_look *look, gesso_shader shader, gesso_error *error) {
    bool ok = (look->text = gesso_shader_read(shader, error)) &&
              (look->path = gesso_copy_text(shader.path ? shader.path : "look", error));
    look->shader = (gesso_shader){look->path, look->text};
    return ok;
}

static gesso_look *add_look(gesso_scene *scene, gesso_shader shader, bool is_built_in,
                            gesso_error *error) {
    if (scene->look_count == GESSO_MOST_LOOKS) {
        gesso_fail(error, "a scene holds at most %d looks", GESSO_MOST_LOOKS);
        return NULL;
    }
    gesso_look *look = gesso_allocate(1, sizeof *look, error);
    if (!look || (!is_built_in && !read_look(look, shader, error)) ||
        !(look->settings = gesso_settings_create(error))) {
        gesso_look_destroy(look);
        return NULL;
    }
    look->shader = is_built_in ? shader : look->shader;
    look->scene = scene;
    look->number = (uint32_t)scene->look_count;
    return scene->looks[scene->look_count++] = look;
}

gesso_look *gesso_look_load(gesso_scene *scene, const char *name, gesso_error *error) {
    gesso_shader shader = builtin_look(name);
    if (shader.text) {
        return add_look(scene, shader, true, error);
    }
    return gesso_look_check(name, error)
               ? add_look(scene, (gesso_shader){.path = name}, false, error)
               : NULL;
}

gesso_look *gesso_look_load_shader(gesso_scene *scene, gesso_shader shader, gesso_error *error) {
    if (!gesso_shader_is_given(shader)) {
        gesso_fail(error, "a look needs a text or a path");
        return NULL;
    }
    return add_look(scene, shader, false, error);
}

gesso_look *gesso_shared_look(gesso_scene *scene, const char *name, gesso_error *error) {
    for (size_t i = 0; i < scene->look_count; i++) {
        if (scene->looks[i]->shared_name && strcmp(scene->looks[i]->shared_name, name) == 0) {
            return scene->looks[i];
        }
    }
    gesso_look *look = gesso_look_load(scene, name, error);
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
