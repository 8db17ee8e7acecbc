/* From a scene's objects to the two render queues. */
#include "base/memory.h"
#include "render/renderer.h"

#include <cglm/cglm.h>
#include <gesso/color.h>
#include <string.h>

/* GL draws a mesh whole, so one sphere bounds it: this one, moved and scaled. */
static const gesso_pack UNIT_PACK = {.radius = {1}};
static const gesso_sphere_set UNIT_SPHERE = {.count = 1,
                                             .block_count = 1,
                                             .clusters = (gesso_pack *)&UNIT_PACK,
                                             .blocks = (gesso_pack *)&UNIT_PACK};
/* Covers rounding in that sphere's radius. */
static const float WHOLE_MARGIN = 1.001F;

static bool find_shell(gesso_renderer *renderer, const void *address, uint32_t *shell,
                       gesso_error *error) {
    /* Objects of one shell mostly follow each other, so the search starts with the latest. */
    size_t number = renderer->shell_count;
    while (number > 0 && renderer->shells[number - 1] != address) {
        number--;
    }
    if (number == 0) {
        if (!gesso_reserve(&renderer->shells, &renderer->shell_capacity, renderer->shell_count + 1,
                           sizeof address, error)) {
            return false;
        }
        renderer->shells[renderer->shell_count] = address;
        number = ++renderer->shell_count;
    }
    *shell = (uint32_t)number;
    return true;
}

static bool take_mesh(const gesso_render *render, gesso_drawable *drawable, gesso_mesh *mesh) {
    drawable->mesh = mesh;
    if (render->renderer->rasterizer == &GESSO_GL_BACK_END) {
        drawable->bounds = &UNIT_SPHERE;
        return true;
    }
    drawable->bounds = &mesh->arrays.bounds;
    return gesso_mesh_make_clusters(mesh, render->error);
}

static void take_material(const gesso_render *render, gesso_drawable *drawable,
                          const gesso_look_needs *needs) {
    const gesso_material *material = drawable->material = &drawable->object->material;
    const float *emissive = material->emissive;
    drawable->look |= GESSO_HAS_MATERIAL;
    memcpy(drawable->tint, material->color, sizeof drawable->tint);
    drawable->metallic = material->metallic;
    drawable->roughness = material->roughness;
    drawable->is_blended = material->alpha_mode == GESSO_MODEL_ALPHA_BLEND;
    drawable->alpha_cutoff =
        material->alpha_mode == GESSO_MODEL_ALPHA_MASK ? material->alpha_cutoff : 0;
    /* A cut opens a sheet, whose back must then show. */
    drawable->is_one_sided = material->one_sided && !drawable->is_cut && !render->casts;
    bool is_shaded = !render->finds_hits && !render->casts;
    drawable->glows = needs->emission && is_shaded && emissive[0] + emissive[1] + emissive[2] > 0;
    drawable->lights_vertices = needs->vertex_light && is_shaded;
    if (render->casts && material->alpha_mode == GESSO_MODEL_ALPHA_OPAQUE) {
        return;
    }
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        gesso_texture *texture = material->textures[slot];
        if (texture && (drawable->glows || slot != GESSO_MODEL_SLOT_EMISSIVE)) {
            drawable->texels[slot] = gesso_texture_texels(texture, render->scene->context);
            drawable->textures[slot] = texture;
            drawable->has_textures = true;
        }
    }
}

static bool describe(const gesso_render *render, gesso_object *object, gesso_drawable *drawable) {
    const gesso_look *look = gesso_object_look(object);
    const gesso_look_needs *needs = gesso_needs_of(look, render->error);
    const gesso_translucency *translucency = &object->translucency;
    *drawable = (gesso_drawable){object->kind,
                                 &object->spheres,
                                 look->number,
                                 .color_mask = object->colors_by_copy ? 0xff000000 : UINT32_MAX,
                                 .is_cut = render->scene->cut.count > 0 && !object->is_never_cut,
                                 .object = object,
                                 .opacity = translucency->opacity,
                                 .rim = translucency->rim};
    if (!needs) {
        return false;
    }
    if (object->kind == GESSO_GEOMETRY_MESH) {
        take_material(render, drawable, needs);
        if (!take_mesh(render, drawable, object->mesh)) {
            return false;
        }
    }
    if (render->least_opacity > 0 && drawable->is_blended) {
        drawable->alpha_cutoff = render->least_opacity / drawable->opacity;
    }
    drawable->is_translucent = !render->finds_hits && render->least_opacity == 0 &&
                               (drawable->is_blended || drawable->opacity < 1);
    return !drawable->is_translucent || !translucency->shell ||
           find_shell(render->renderer, translucency->shell, &drawable->shell, render->error);
}

static void place(const gesso_render *render, const gesso_copy *copy, gesso_instance *instance) {
    const gesso_drawable *drawable = instance->drawable;
    double center[3];
    memcpy(center, drawable->bounds->center, sizeof center);
    instance->scales = copy->scales;
    if (drawable->bounds == &UNIT_SPHERE) {
        gesso_mesh_arrays *arrays = &drawable->mesh->arrays;
        float middle[3];
        gesso_mesh_middle(drawable->mesh, middle);
        for (int axis = 0; axis < 3; axis++) {
            center[axis] = middle[axis];
        }
        instance->scales.bound *= WHOLE_MARGIN * glm_vec3_distance(arrays->low, arrays->high) / 2;
    }
    float model_view[16];
    gesso_lens_place(&render->lens, drawable->object->origin, copy->transform, center, model_view);
    for (int column = 0; column < 4; column++) {
        instance->rows[0][column] = model_view[4 * column];
        instance->rows[1][column] = model_view[4 * column + 1];
        instance->rows[2][column] = -model_view[4 * column + 2];
    }
}

static bool enqueue(const gesso_render *render, const gesso_drawable *drawable,
                    const gesso_copy *copies, size_t count) {
    gesso_renderer *renderer = render->renderer;
    gesso_render_queue *queue =
        drawable->is_translucent ? &renderer->translucent : &renderer->opaque;
    if (!gesso_reserve(&queue->instances, &queue->instance_capacity, queue->instance_count + count,
                       sizeof *queue->instances, render->error)) {
        return false;
    }
    bool is_mesh = drawable->kind == GESSO_GEOMETRY_MESH;
    size_t material_words = drawable->glows || drawable->lights_vertices ? GESSO_MATERIAL_WORDS
                            : is_mesh || drawable->is_translucent        ? 1
                                                                         : 0;
    if (drawable->is_translucent || !(render->finds_hits || render->casts)) {
        queue->material_words = GESSO_MAX(queue->material_words, material_words);
    }
    queue->looks |= UINT64_C(1) << (drawable->look & GESSO_MOST_LOOKS);

    const gesso_mesh_arrays *arrays = is_mesh ? &drawable->mesh->arrays : NULL;
    bool has_one_color = arrays && !arrays->data.colors && drawable->color_mask == UINT32_MAX;
    uint32_t color = has_one_color ? gesso_color_pack(drawable->tint) : 0;
    /* A mesh with no groups of its own is outlined against other objects. */
    uint32_t group = arrays && !arrays->groups ? drawable->first_id : 0;
    for (size_t i = 0; i < count; i++) {
        gesso_instance *instance = &queue->instances[queue->instance_count++];
        instance->drawable = drawable;
        instance->first_id = drawable->first_id + (uint32_t)i * drawable->ids_in_copy;
        instance->color_add = color + copies[i].color + ((group + gesso_copy_group(i)) << 24);
        place(render, &copies[i], instance);
    }
    return true;
}

/* Caps are drawn as their object is, but from one mesh that holds all of its copies, and with no
 * texture but that of the base colour. */
static bool enqueue_caps(const gesso_render *render, const gesso_drawable *whole) {
    gesso_object *object = whole->object;
    if (!gesso_object_update_caps(object, render->error)) {
        return false;
    }
    if (!object->caps) {
        return true;
    }
    gesso_renderer *renderer = render->renderer;
    gesso_drawable *caps = &renderer->drawables[renderer->drawable_count++];
    *caps = *whole;
    caps->is_cut = false;
    caps->has_textures = caps->textures[GESSO_MODEL_SLOT_BASE_COLOR] != NULL;
    caps->glows &= !object->material.textures[GESSO_MODEL_SLOT_EMISSIVE];
    caps->color_mask = UINT32_MAX;
    caps->alpha_cutoff = 0;
    glm_vec3_one(caps->tint);
    for (size_t slot = GESSO_MODEL_SLOT_BASE_COLOR + 1; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        caps->textures[slot] = NULL;
        caps->texels[slot] = NULL;
    }
    gesso_copy in_place = {.scales = {.radius = 1, .bound = 1}};
    memcpy(in_place.transform, GESSO_IDENTITY, sizeof in_place.transform);
    return take_mesh(render, caps, object->caps) && enqueue(render, caps, &in_place, 1);
}

static void empty_queue(gesso_render_queue *queue) {
    queue->instance_count = queue->material_words = queue->looks = 0;
}

bool gesso_queue_objects(gesso_render *render) {
    gesso_scene *scene = render->scene;
    gesso_renderer *renderer = render->renderer;
    renderer->drawable_count = renderer->shell_count = 0;
    empty_queue(&renderer->opaque);
    empty_queue(&renderer->translucent);
    /* Instances point to their drawables, which therefore must not move. */
    if (!gesso_reserve(&renderer->drawables, &renderer->drawable_capacity,
                       scene->object_count * (scene->cut.count > 0 ? 2 : 1),
                       sizeof *renderer->drawables, render->error)) {
        return false;
    }
    uint32_t ids = 0;
    for (gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        bool is_unseen = object->copy_count == 0 ||
                         object->translucency.opacity < render->least_opacity ||
                         (object->translucency.opacity == 0 && object->translucency.rim == 0);
        if (is_unseen || (gesso_object_program(object) && !render->finds_hits)) {
            continue;
        }
        size_t each = object->mesh ? object->mesh->arrays.index_limit : object->index_limit;
        if (object->copy_count > (UINT32_MAX - ids) / each) {
            return gesso_fail(render->error, "the scene is past its limit of %u spheres",
                              UINT32_MAX);
        }
        gesso_drawable *drawable = &renderer->drawables[renderer->drawable_count++];
        if (!describe(render, object, drawable)) {
            return false;
        }
        drawable->first_id = ids;
        drawable->ids_in_copy = (uint32_t)each;
        ids += (uint32_t)(object->copy_count * each);
        if (!enqueue(render, drawable, object->copies, object->copy_count) ||
            (object->mesh && drawable->is_cut && !enqueue_caps(render, drawable))) {
            return false;
        }
    }
    return true;
}
