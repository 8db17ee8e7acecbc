/* Triangle meshes in GL. Copies that differ only in place and colour share one instanced call. */
#include "base/memory.h"
#include "base/sort.h"
#include "render/gl/gl.h"

#include <gesso/color.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ATTRIBUTES = 13
};

typedef struct copy_attributes {
    float rows[3][4];
    float color[4];
    uint32_t copy[4]; /* first id, group, whether vertex colours count, whether it is mirrored */
} copy_attributes;

/* All that the copies of one call must have in common. It has no padding, so bytes compare. */
typedef struct batch_key {
    gesso_mesh *mesh;
    gesso_texture *textures[GESSO_MODEL_SLOT_COUNT];
    const gesso_material_terms *mapped; /* NULL unless its textures have mappings */
    float factors[12];                  /* as in shaders/geometry/mesh.glsl */
    float opacity, rim;
    uint32_t look, shell, features, cull;
} batch_key;

typedef struct shown_copy {
    batch_key key;
    const gesso_instance *instance;
    uint32_t batch; /* the first copy that it shares a call with */
} shown_copy;

typedef struct gesso_mesh_batches {
    shown_copy *copies; /* in the scene's order */
    size_t count, capacity;
    uint64_t *drawn; /* the sort's entries, which give the copies in the order of drawing */
    size_t drawn_capacity;
    copy_attributes *staging;
    size_t staging_capacity;
    gesso_buffer *attributes;
} gesso_mesh_batches;

bool gesso_gl_bind_mesh(gesso_mesh *mesh, gesso_draw_call *call, gesso_error *error) {
    const gesso_mesh_data *data = &mesh->arrays.data;
    size_t count = data->vertex_count;
    const struct {
        gesso_attribute attribute;
        gesso_buffer_desc contents;
        bool deforms;
    } arrays[] = {
        {{.name = "position"}, {data->positions, .size = count * sizeof *data->positions}, true},
        {{.name = "normal"}, {data->normals, .size = count * sizeof *data->normals}, true},
        {{.name = "texcoord"}, {data->texcoords, .size = count * sizeof *data->texcoords}, false},
        {{.name = "second_texcoord"},
         {data->second_texcoords, .size = count * sizeof(float[2])},
         false},
        {{.name = "tangent"}, {data->tangents, .size = count * sizeof *data->tangents}, true},
        {{"color", .format = GESSO_ATTRIBUTE_UNORM8},
         {data->colors, .size = count * sizeof *data->colors},
         false},
        {{"hit_index", .format = GESSO_ATTRIBUTE_INT32},
         {mesh->arrays.hit_indices, .size = count * sizeof(uint32_t)},
         false},
        {{"group", .format = GESSO_ATTRIBUTE_UNORM8}, {mesh->arrays.groups, .size = count}, false},
        {{0},
         {data->triangles, data->triangle_count * sizeof *data->triangles, sizeof(uint32_t)},
         false}};
    for (size_t i = 0; i < GESSO_COUNT(arrays); i++) {
        const gesso_buffer_desc *contents = &arrays[i].contents;
        gesso_buffer **buffer = &mesh->buffers[i];
        bool is_stale = !mesh->arrays.is_uploaded || (mesh->arrays.has_moved && arrays[i].deforms);
        if (contents->data && is_stale &&
            !gesso_buffer_refill(buffer, mesh->scene->context, contents, error)) {
            return false;
        }
        if (contents->data && !contents->index_size) {
            gesso_attribute *attribute = &call->attributes[call->attribute_count++];
            *attribute = arrays[i].attribute;
            attribute->buffer = *buffer;
            attribute->optional = true;
        }
    }
    if (data->texcoords && !data->second_texcoords) {
        /* The first set, which follows the position and the normal, stands in. */
        call->attributes[call->attribute_count] = call->attributes[2];
        call->attributes[call->attribute_count++].name = "second_texcoord";
    }
    call->indices = mesh->buffers[GESSO_COUNT(arrays) - 1];
    mesh->arrays.has_moved = false;
    return mesh->arrays.is_uploaded = true;
}

static batch_key key_of(const gesso_instance *instance) {
    const gesso_drawable *drawable = instance->drawable;
    const gesso_material *material = drawable->material;
    const gesso_mesh_arrays *mesh = &drawable->mesh->arrays;
    gesso_cull hidden = instance->scales.mirrors ? GESSO_CULL_FRONT : GESSO_CULL_BACK;
    const gesso_material_terms *terms = &drawable->object->terms;
    bool is_linear = material->in_linear_light;
    batch_key key = {
        drawable->mesh,
        .mapped = terms->has_mappings ? terms : NULL,
        .factors = {material->metallic, material->roughness, material->normal_scale,
                    material->occlusion_strength, [7] = drawable->alpha_cutoff, is_linear,
                    is_linear &&
                        !gesso_texture_is_srgb(drawable->textures[GESSO_MODEL_SLOT_BASE_COLOR]),
                    is_linear &&
                        !gesso_texture_is_srgb(drawable->textures[GESSO_MODEL_SLOT_EMISSIVE])},
        drawable->opacity,
        drawable->rim,
        drawable->look,
        drawable->shell,
        .features = (drawable->is_cut ? GESSO_WITH_CUT : 0U) |
                    (drawable->is_blended ? GESSO_WITH_BLEND : 0U) |
                    (drawable->lights_vertices ? GESSO_WITH_VERTEX_LIGHT : 0U) |
                    (mesh->data.colors ? GESSO_WITH_COLORS : 0U) |
                    (mesh->data.tangents ? GESSO_WITH_TANGENTS : 0U) |
                    (mesh->groups ? GESSO_WITH_GROUPS : 0U) |
                    (mesh->hit_indices ? GESSO_WITH_HIT_INDICES : 0U),
        .cull = drawable->is_one_sided ? hidden : GESSO_CULL_NONE};
    if (drawable->glows) {
        bool is_decoded = is_linear && drawable->textures[GESSO_MODEL_SLOT_EMISSIVE];
        memcpy(&key.factors[4], is_decoded ? terms->linear_emissive : material->emissive,
               sizeof material->emissive);
    }
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        key.textures[slot] = drawable->textures[slot];
        key.features |= key.textures[slot] ? (uint32_t)GESSO_FIRST_MAP << slot : 0;
    }
    return key;
}

static copy_attributes attributes_of(const gesso_instance *instance) {
    bool has_own_colors = instance->drawable->color_mask == UINT32_MAX;
    copy_attributes found = {.copy = {instance->first_id, instance->color_add >> 24, has_own_colors,
                                      instance->scales.mirrors}};
    memcpy(found.rows, instance->rows, sizeof found.rows);
    memcpy(found.color, instance->drawable->tint, sizeof found.color);
    if (!has_own_colors) {
        gesso_color_unpack(instance->color_add, found.color);
        found.color[3] = instance->drawable->tint[3];
    }
    return found;
}

static bool share_a_call(const shown_copy *a, const shown_copy *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): floats of equal bytes are equal
    return memcmp(&a->key, &b->key, sizeof a->key) == 0;
}

static const shown_copy *drawn_copy(const gesso_mesh_batches *batches, size_t turn) {
    return &batches->copies[(uint32_t)batches->drawn[turn]];
}

/* Finds for each copy the first that it can share a call with, through a small hash table, and
 * sorts the copies by that. A miss costs only a further call. Addresses play no part in the order,
 * so pictures repeat. */
static void sort_into_batches(gesso_mesh_batches *batches) {
    enum {
        TABLE_BITS = 10,
        PROBES = 8
    };
    uint32_t table[(1 << TABLE_BITS) + PROBES] = {0};
    bool is_sorted = true;
    for (uint32_t i = 0; i < batches->count; i++) {
        shown_copy *copy = &batches->copies[i];
        uint32_t hash = (uint32_t)copy->key.mesh->arrays.data.vertex_count * 31 + copy->key.look;
        uint32_t *seen = &table[hash * 0x9e3779b1U >> (32 - TABLE_BITS)];
        for (int probe = 1;
             probe < PROBES && *seen && !share_a_call(&batches->copies[*seen - 1], copy); probe++) {
            seen++;
        }
        if (!*seen || !share_a_call(&batches->copies[*seen - 1], copy)) {
            *seen = i + 1;
        }
        copy->batch = *seen - 1;
        batches->drawn[i] = gesso_sort_entry(copy->batch, i);
        is_sorted &= i == 0 || batches->drawn[i - 1] < batches->drawn[i];
    }
    if (!is_sorted) {
        gesso_radix_sort(batches->drawn, batches->drawn + batches->count, batches->count);
    }
}

bool gesso_gl_batch_meshes(const gesso_gl_sweep *sweep) {
    const gesso_render_queue *queue = sweep->queue;
    gesso_error *error = sweep->render->error;
    gesso_gl_back_end_state *gl = sweep->render->renderer->gl;
    if (!gl->mesh_batches &&
        !(gl->mesh_batches = gesso_allocate(1, sizeof *gl->mesh_batches, error))) {
        return false;
    }
    gesso_mesh_batches *batches = gl->mesh_batches;
    size_t most = queue->instance_count;
    batches->count = 0;
    if (!gesso_reserve(&batches->copies, &batches->capacity, most, sizeof(shown_copy), error) ||
        !gesso_reserve(&batches->drawn, &batches->drawn_capacity, 2 * most, sizeof(uint64_t),
                       error) ||
        !gesso_reserve(&batches->staging, &batches->staging_capacity, most, sizeof(copy_attributes),
                       error)) {
        return false;
    }
    /* In GL a copy of a mesh is one block. */
    for (size_t i = 0; i < queue->count; i++) {
        const gesso_instance *instance = &queue->instances[queue->blocks[i].instance];
        if (instance->drawable->kind == GESSO_GEOMETRY_MESH) {
            batches->copies[batches->count++] =
                (shown_copy){key_of(instance), .instance = instance};
        }
    }
    sort_into_batches(batches);
    for (size_t i = 0; i < batches->count; i++) {
        batches->staging[i] = attributes_of(drawn_copy(batches, i)->instance);
    }
    gesso_buffer_desc desc = {batches->staging, .size = batches->count * sizeof(copy_attributes)};
    return batches->count == 0 ||
           gesso_buffer_refill(&batches->attributes, sweep->render->scene->context, &desc, error);
}

static void bind_material(const gesso_render *render, const shown_copy *copy, gesso_pass *pass) {
    static const char *const MAP_NAMES[GESSO_MODEL_SLOT_COUNT] = {
        "gesso_base_map", "gesso_metal_map", "gesso_normal_map", "gesso_occlusion_map",
        "gesso_emissive_map"};
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        gesso_pass_set_texture(pass, MAP_NAMES[slot], copy->key.textures[slot]);
    }
    const gesso_lens *lens = &render->wide_lens;
    float width = (float)lens->tile.width * lens->step;
    float height = (float)lens->tile.height * lens->step;
    gesso_pass_set(
        pass, (gesso_uniform){"gesso_clip", GESSO_VEC4,
                              .value.floats = {2 / width, 2 / height,
                                               (lens->step - 2 * lens->origin[0]) / width - 1,
                                               (lens->step - 2 * lens->origin[1]) / height - 1}});
    gesso_pass_set(pass, (gesso_uniform){"gesso_factors", GESSO_VEC4, .data = copy->key.factors,
                                         .array_length = 3});
    gesso_pass_set(pass, (gesso_uniform){"gesso_mappings", GESSO_VEC4,
                                         .data = copy->instance->drawable->object->terms.mappings,
                                         .array_length = 2 * GESSO_MODEL_SLOT_COUNT});
    gesso_uniform center = {"gesso_center", .type = GESSO_VEC3};
    gesso_mesh_middle(copy->key.mesh, center.value.floats);
    gesso_pass_set(pass, center);
    gesso_pass_set_float(pass, "gesso_outward",
                         copy->key.mesh->arrays.normals_oppose_winding ? -1 : 1);
    gesso_pass_set_float(pass, "gesso_depth_scale",
                         copy->instance->drawable->glows ? GESSO_GLOW_DEPTH_SCALE : 1);
    gesso_bind_lights(render, pass);
}

static bool draw_batch(const gesso_gl_sweep *sweep, size_t first, size_t count) {
    const gesso_render *render = sweep->render;
    const gesso_mesh_batches *batches = render->renderer->gl->mesh_batches;
    const shown_copy *copy = drawn_copy(batches, first);
    uint32_t features = sweep->features | copy->key.features;
    features |= features & GESSO_WITH_VERTEX_LIGHT ? gesso_light_features(render->scene) : 0;
    gesso_attribute attributes[MOST_ATTRIBUTES];
    gesso_draw_call call = {.program =
                                gesso_gl_program(render->scene, "geometry/mesh_vertex.glsl",
                                                 "geometry/mesh.glsl", features, render->error),
                            .attributes = attributes,
                            .instance_count = count,
                            .state.cull = copy->key.cull};
    if (!call.program || !gesso_gl_bind_mesh(copy->key.mesh, &call, render->error)) {
        return false;
    }
    const gesso_attribute members[] = {
        {"row_x", .offset = offsetof(copy_attributes, rows[0])},
        {"row_y", .offset = offsetof(copy_attributes, rows[1])},
        {"row_depth", .offset = offsetof(copy_attributes, rows[2])},
        {"tint", .offset = offsetof(copy_attributes, color)},
        {"copy", .offset = offsetof(copy_attributes, copy), .format = GESSO_ATTRIBUTE_INT32}};
    gesso_add_instance_attributes(&call, members, GESSO_COUNT(members), batches->attributes, first,
                                  sizeof(copy_attributes));
    gesso_pass pass;
    gesso_gl_start_storing(sweep, copy->instance->drawable, call, &pass);
    bind_material(render, copy, &pass);
    return gesso_gl_draw(render, &pass.call);
}

bool gesso_gl_draw_meshes(const gesso_gl_sweep *sweep) {
    const gesso_mesh_batches *batches = sweep->render->renderer->gl->mesh_batches;
    bool ok = true;
    for (size_t first = 0, count; ok && first < batches->count; first += count) {
        uint32_t batch = drawn_copy(batches, first)->batch;
        for (count = 1; first + count < batches->count &&
                        drawn_copy(batches, first + count)->batch == batch;) {
            count++;
        }
        ok = draw_batch(sweep, first, count);
    }
    return ok;
}

void gesso_mesh_batches_destroy(gesso_mesh_batches *batches) {
    if (batches) {
        gesso_buffer_destroy(batches->attributes);
        free(batches->copies);
        free(batches->drawn);
        free(batches->staging);
        free(batches);
    }
}
