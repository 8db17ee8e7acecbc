/* The meshes and particles on a stage. */
#include "stage/stage.h"

#include <stdlib.h>

/* A scheme is for the molecules among the inputs. */
static const char *color_of(const gesso_build *set) {
    const char *color = set->given->layer.color;
    bool is_own =
        color && (set->inputs->count == 1 || gesso_color_parse(color, (float[4]){0}, NULL));
    return is_own ? color : NULL;
}

static void check_texture(gesso_build *set, const gesso_subject *loaded, bool has_texcoords) {
    gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
    if (set->texture && !has_texcoords && !set->given->shaders[0]) {
        gesso_warn(&warnings, "%s: --texture needs texture coordinates, and there are none",
                   loaded->name);
    }
}

static bool add_model(gesso_build *set, const gesso_subject *loaded,
                      const gesso_translucency *translucency, gesso_error *error) {
    gesso_model_style style = {.color = color_of(set),
                               .texture = set->texture,
                               .warnings = gesso_stage_new_warnings(set->stage),
                               .translucency = translucency};
    bool has_texcoords = false;
    for (size_t i = 0; i < loaded->model->mesh_count; i++) {
        has_texcoords |= loaded->model->meshes[i].texcoords != NULL;
    }
    check_texture(set, loaded, has_texcoords);
    gesso_shown_model shown = {
        (size_t)(loaded - set->inputs->items),
        gesso_scene_add_model(set->parts.scene, loaded->model, &style, error)};
    return shown.actor && GESSO_APPEND(set->actors, shown, error);
}

static gesso_object *add_mesh(gesso_build *set, const gesso_subject *loaded, const float *color,
                              gesso_error *error) {
    gesso_mesh_desc arrays = *loaded->data->mesh;
    gesso_mesh_object_desc desc = {0};
    if (color) {
        arrays.colors.data = NULL;
        memcpy(desc.material.color, color, sizeof desc.material.color);
    }
    check_texture(set, loaded, arrays.texcoords.data != NULL);
    desc.material.textures[GESSO_MODEL_SLOT_BASE_COLOR] =
        arrays.texcoords.data ? set->texture : NULL;
    desc.mesh = gesso_mesh_create(set->parts.scene, &arrays, error);
    return desc.mesh ? gesso_scene_add_mesh(set->parts.scene, &desc, error) : NULL;
}

static gesso_object *add_particles(gesso_build *set, const gesso_subject *loaded,
                                   const float *color, gesso_error *error) {
    gesso_spheres_desc desc = *loaded->data->particles;
    size_t copy_count = GESSO_MAX(desc.copies.count, 1);
    uint32_t *colors = color ? gesso_allocate(copy_count, sizeof *colors, error) : NULL;
    for (size_t i = 0; colors && i < copy_count; i++) {
        colors[i] = gesso_color_pack(color);
    }
    desc.copies.colors = color ? colors : desc.copies.colors;
    gesso_object *object =
        !color || colors ? gesso_scene_add_spheres(set->parts.scene, &desc, error) : NULL;
    free(colors);
    return object;
}

bool gesso_build_add_object(gesso_build *set, const gesso_subject *loaded, gesso_error *error) {
    const gesso_choices *given = set->given;
    /* Particles show only their nearest surface, as atoms do. */
    gesso_translucency glass = {given->opacity.share, given->rim,
                                loaded->kind == GESSO_SUBJECT_PARTICLES ? loaded->data : NULL};
    const gesso_translucency *translucency = given->opacity.is_given ? &glass : NULL;
    if (loaded->model) {
        return add_model(set, loaded, translucency, error);
    }
    float color[4];
    if (color_of(set) && !gesso_color_parse(color_of(set), color, error)) {
        return false;
    }
    gesso_object *object = (loaded->data->mesh ? add_mesh : add_particles)(
        set, loaded, color_of(set) ? color : NULL, error);
    return object && gesso_object_set_translucency(object, translucency, error);
}
