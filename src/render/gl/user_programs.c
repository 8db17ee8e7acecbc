/* Objects that a user's own program draws: a mesh as its triangles, and spheres as points. */
#include "base/memory.h"
#include "glsl/interpret.h"
#include "glsl/notes.h"
#include "render/gl/gl.h"

#include <cglm/cglm.h>
#include <gesso/color.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CORNERS = 4 /* of the square that a point becomes */
};

typedef struct point {
    float position[3], radius;
    uint8_t color[4];
} point;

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
    if (!gesso_gl_bind_mesh(object->mesh, &listed, error)) {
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
    inputs->textures[0] = object->material.textures[GESSO_MODEL_SLOT_BASE_COLOR];
    gesso_texture_keep_encoded(inputs->textures[0]);
    return true;
}

/* The one colour of a copy, where it has no other. */
static void find_tint(const gesso_object *object, size_t copy, float tint[4]) {
    memcpy(tint, object->mesh ? object->material.color : (float[4]){1, 1, 1, 1}, 4 * sizeof *tint);
    if (object->colors_by_copy) {
        float alpha = tint[3];
        gesso_color_unpack(object->copies[copy].color, tint);
        tint[3] = alpha;
    }
}

/* A call reads its copy's colour once, or once for each corner of a point. */
static bool upload_copy_colors(gesso_object *object, gesso_error *error) {
    gesso_renderer *renderer = object->scene->renderer;
    size_t count = CORNERS * object->copy_count;
    if (!gesso_reserve(&renderer->gl->copy_colors, &renderer->gl->copy_color_capacity, count,
                       sizeof *renderer->gl->copy_colors, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        float tint[4];
        find_tint(object, i / CORNERS, tint);
        spell_color(gesso_color_pack(tint), renderer->gl->copy_colors[i]);
        renderer->gl->copy_colors[i][3] = (uint8_t)lroundf(fminf(tint[3], 1) * UINT8_MAX);
    }
    gesso_buffer_desc desc = {renderer->gl->copy_colors,
                              .size = count * sizeof *renderer->gl->copy_colors};
    return gesso_buffer_refill(&object->copy_colors, object->scene->context, &desc, error);
}

/* A copy's colour stands in for those of the vertices. A mesh with none gives them its material's,
 * if the program would not get that otherwise. */
static bool tints_vertices(const gesso_object *object, const gesso_shader_inputs *inputs) {
    if (inputs->color.buffer) {
        return object->colors_by_copy;
    }
    return (object->colors_by_copy || object->has_stated_color) &&
           gesso_program_wants_tint_in_vertices(gesso_object_program(object), inputs->settings);
}

/* A mirror turns the winding round. */
static gesso_cull cull_for(gesso_cull cull, const float transform[16]) {
    mat4 matrix;
    memcpy(matrix, transform, sizeof matrix);
    if (cull == GESSO_CULL_NONE || glm_mat4_det(matrix) >= 0) {
        return cull;
    }
    return cull == GESSO_CULL_BACK ? GESSO_CULL_FRONT : GESSO_CULL_BACK;
}

static bool draw_copy(gesso_frame *frame, const gesso_object *object, size_t copy,
                      gesso_draw_call call, gesso_shader_inputs inputs, gesso_error *error) {
    float tint[4];
    find_tint(object, copy, tint);
    bool is_in_vertices = tints_vertices(object, &inputs);
    inputs.tint = is_in_vertices && inputs.color.buffer ? NULL : tint;
    if (is_in_vertices) {
        inputs.color = (gesso_attribute){.buffer = object->copy_colors,
                                         .format = GESSO_ATTRIBUTE_UNORM8,
                                         .offset = copy * CORNERS * sizeof(uint8_t[4])};
    }
    call.state.cull = cull_for(call.state.cull, object->copies[copy].transform);
    inputs.model_matrix = object->copies[copy].transform;
    gesso_bound_call bound;
    if (!gesso_draw_call_bind(&call, &inputs, &bound, error)) {
        return false;
    }
    /* It was bound as if it changed with the positions, and must not. */
    for (size_t i = 0; i < bound.call.attribute_count; i++) {
        bound.attributes[i].per_instance ^= bound.attributes[i].buffer == object->copy_colors;
    }
    return gesso_frame_add(frame, &bound.call, error);
}

static bool draw_object(gesso_frame *frame, const gesso_view *view, gesso_object *object,
                        gesso_error *error) {
    const gesso_scene *scene = object->scene;
    gesso_lens lens = gesso_lens_of(view);
    /* The program's world is centred on the object's origin, where floats are precise. */
    float view_matrix[16];
    gesso_lens_place(&lens, object->origin, GESSO_IDENTITY, (const double[3]){0}, view_matrix);
    gesso_shader_inputs inputs = {view, .view_matrix = view_matrix, .clock = scene->desc.clock,
                                  .settings = scene->desc.settings};
    gesso_light_direction(&scene->lights[0], &lens, inputs.light);
    gesso_program *program = gesso_object_program(object);
    gesso_blend blend = program->notes->blend;
    inputs.is_opaque = blend == GESSO_BLEND_OFF;
    /* Light that is added hides nothing. */
    gesso_draw_call call = {.program = program,
                            .state = {.depth_test = GESSO_COMPARE_LESS,
                                      .no_depth_write = blend == GESSO_BLEND_ADD,
                                      .cull = program->notes->cull,
                                      .blend = blend}};
    bool ok = find_arrays(object, &call, &inputs, error) &&
              (!tints_vertices(object, &inputs) || upload_copy_colors(object, error));
    for (size_t copy = 0; ok && copy < object->copy_count; copy++) {
        ok = draw_copy(frame, object, copy, call, inputs, error);
    }
    return ok;
}

bool gesso_add_program_calls(gesso_scene *scene, const gesso_view *view, gesso_frame *frame,
                             gesso_error *error) {
    bool ok = true;
    for (gesso_object *object = NULL; ok && (object = gesso_next_object(scene, object));) {
        ok = !gesso_object_program(object) || object->copy_count == 0 ||
             draw_object(frame, view, object, error);
    }
    return ok;
}
