/* Objects that a user's own program draws: a mesh as its triangles, and spheres as points. */
#include "base/memory.h"
#include "scene/scene.h"

#include <gesso/color.h>
#include <stdlib.h>
#include <string.h>

enum {
    CORNERS = 4 /* of the square that a point becomes */
};

typedef struct point {
    float position[3], radius;
    uint8_t color[4];
} point;

void gesso_scene_set_program(gesso_scene *scene, gesso_program *program) {
    scene->program = program;
}

void gesso_object_set_program(gesso_object *object, gesso_program *program) {
    object->program = program;
}

gesso_program *gesso_object_program(const gesso_object *object) {
    return object->sticks ? NULL : object->program ? object->program : object->scene->program;
}

static void spell_color(uint32_t color, uint8_t rgba[4]) {
    memcpy(rgba,
           (uint8_t[4]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, UINT8_MAX},
           4);
}

static bool upload_points(gesso_object *object, gesso_error *error) {
    const gesso_sphere_set *set = &object->spheres;
    point *points = gesso_allocate(set->count, sizeof *points, error);
    for (size_t i = 0; points && i < set->count; i++) {
        const gesso_pack *pack = &set->spheres[i / GESSO_PACK_SIZE];
        size_t lane = i % GESSO_PACK_SIZE;
        points[i] =
            (point){{pack->x[lane] + (float)set->center[0], pack->y[lane] + (float)set->center[1],
                     pack->z[lane] + (float)set->center[2]},
                    .radius = pack->radius[lane]};
        spell_color(set->colors[i], points[i].color);
    }
    gesso_buffer_desc desc = {points, .size = set->count * sizeof *points};
    object->points = points ? gesso_buffer_create(object->scene->context, &desc, error) : NULL;
    free(points);
    return object->points != NULL;
}

static bool find_arrays(gesso_object *object, gesso_draw_call *call, gesso_shader_inputs *inputs,
                        gesso_error *error) {
    if (!object->mesh) {
        if (!object->points && !upload_points(object, error)) {
            return false;
        }
        call->primitive = GESSO_POINTS;
        inputs->position = inputs->radius = inputs->color =
            (gesso_attribute){.buffer = object->points, .stride = sizeof(point)};
        inputs->radius.offset = offsetof(point, radius);
        inputs->color.offset = offsetof(point, color);
        inputs->color.format = GESSO_ATTRIBUTE_UNORM8;
        return true;
    }
    gesso_attribute held[GESSO_MESH_BUFFERS];
    gesso_draw_call listed = {.attributes = held};
    if (!gesso_mesh_bind(object->mesh, &listed, error)) {
        return false;
    }
    const char *const names[] = {"position", "normal", "texcoord", "tangent", "color"};
    gesso_attribute *meanings[] = {&inputs->position, &inputs->normal, &inputs->texcoord,
                                   &inputs->tangent, &inputs->color};
    for (size_t i = 0; i < listed.attribute_count; i++) {
        for (size_t meaning = 0; meaning < GESSO_COUNT(names); meaning++) {
            if (strcmp(held[i].name, names[meaning]) == 0) {
                *meanings[meaning] = held[i];
            }
        }
    }
    call->indices = listed.indices;
    inputs->tint = object->material.color;
    inputs->textures[0] = object->material.textures[GESSO_MODEL_SLOT_BASE_COLOR];
    return true;
}

/* A call reads its copy's colour once, or once for each corner of a point. */
static bool upload_copy_colors(gesso_object *object, gesso_error *error) {
    gesso_scene *scene = object->scene;
    size_t count = CORNERS * object->copy_count;
    if (!gesso_reserve(&scene->copy_colors, &scene->copy_color_capacity, count,
                       sizeof *scene->copy_colors, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        spell_color(object->copies[i / CORNERS].color, scene->copy_colors[i]);
    }
    gesso_buffer_desc desc = {scene->copy_colors, .size = count * sizeof *scene->copy_colors};
    return gesso_buffer_refill(&object->copy_colors, scene->context, &desc, error);
}

/* A copy's colour goes where the object's own would: to the vertices, or else to the tint. */
static bool draw_copy(const gesso_shot *shot, const gesso_object *object, size_t copy,
                      const gesso_draw_call *call, gesso_shader_inputs inputs) {
    float tint[4] = {1, 1, 1, inputs.tint ? inputs.tint[3] : 1};
    inputs.tint = object->colors_by_copy ? tint : inputs.tint;
    if (object->colors_by_copy && inputs.color.buffer) {
        inputs.color = (gesso_attribute){.buffer = object->copy_colors,
                                         .format = GESSO_ATTRIBUTE_UNORM8,
                                         .offset = copy * CORNERS * sizeof(uint8_t[4])};
    } else {
        gesso_color_unpack(object->copies[copy].color, tint);
    }
    inputs.model_matrix = object->copies[copy].transform;
    gesso_bound_call bound;
    if (!gesso_draw_call_bind(call, &inputs, &bound, shot->error)) {
        return false;
    }
    /* It was bound as if it changed with the positions, and must not. */
    for (size_t i = 0; i < bound.call.attribute_count; i++) {
        bound.attributes[i].per_instance ^= bound.attributes[i].buffer == object->copy_colors;
    }
    return gesso_frame_add(shot->frame, &bound.call, shot->error);
}

static bool draw_object(const gesso_shot *shot, const gesso_view *view, gesso_object *object) {
    const gesso_scene *scene = shot->scene;
    /* The program's world is centred on the object's origin, where floats are precise. */
    float view_matrix[16];
    gesso_lens_place(&shot->lens, object->origin, GESSO_IDENTITY, (const double[3]){0},
                     view_matrix);
    gesso_shader_inputs inputs = {view, .view_matrix = view_matrix, .clock = scene->desc.clock,
                                  .settings = scene->desc.settings};
    gesso_light_direction(&scene->lights[0], &shot->lens, inputs.light);
    gesso_draw_call call = {
        .program = gesso_object_program(object),
        .state = {.depth_test = GESSO_COMPARE_LESS, .blend = GESSO_BLEND_ALPHA}};
    bool ok = find_arrays(object, &call, &inputs, shot->error) &&
              (!object->colors_by_copy || !inputs.color.buffer ||
               upload_copy_colors(object, shot->error));
    for (size_t copy = 0; ok && copy < object->copy_count; copy++) {
        ok = draw_copy(shot, object, copy, &call, inputs);
    }
    return ok;
}

bool gesso_draw_programs(const gesso_shot *shot, const gesso_view *view) {
    bool ok = true;
    for (size_t i = 0; ok && i < shot->scene->object_count; i++) {
        gesso_object *object = shot->scene->objects[i];
        ok = !gesso_object_program(object) || draw_object(shot, view, object);
    }
    return ok;
}
