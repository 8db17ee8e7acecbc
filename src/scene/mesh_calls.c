/* The draw calls of the meshes that GL draws. Copies that can share a call get one. */
#include "base/memory.h"
#include "base/sort.h"
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <gesso/color.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ATTRIBUTES = 12
};

typedef struct instance {
    float rows[3][4];
    float color[4];
    uint32_t copy[4]; /* first id, group, whether vertex colours count, whether it is mirrored */
} instance;

/* All that the copies of one call must have in common. It has no padding, so bytes compare. */
typedef struct batch_key {
    gesso_mesh *mesh;
    gesso_look *look;
    gesso_texture *textures[GESSO_MODEL_SLOT_COUNT];
    float factors[8];
    uint32_t alpha_mode, cull;
} batch_key;

typedef struct shown_copy {
    batch_key key;
    const gesso_object *object;
    float depth;    /* of a blended copy; else 0 */
    uint32_t batch; /* the first copy that it shares a call with */
    instance placed;
} shown_copy;

typedef struct known_program {
    const gesso_look *look; /* NULL for one that stores */
    uint32_t features;
    gesso_program *program;
} known_program;

struct gesso_mesh_calls {
    shown_copy *copies; /* in the scene's order */
    size_t count, capacity;
    uint64_t *drawn; /* the sort's entries, which give the copies in the order of drawing */
    size_t drawn_capacity;
    instance *staging;
    size_t staging_capacity;
    uint64_t *triangles; /* the same for one blended copy */
    uint32_t (*indices)[3];
    size_t triangle_capacity, index_capacity;
    gesso_buffer *instances, *sorted_indices;
    known_program *programs;
    size_t program_count, program_capacity;
};

static float apply_row(const float row[4], const float point[3]) {
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

/* Whether the box round a copy may show. If so, the shot's rectangle and depth now hold it. */
static bool take_in(gesso_shot *shot, const gesso_mesh *mesh, const gesso_placement *placed,
                    float *depth) {
    const gesso_lens *lens = &shot->wide_lens;
    const float size[2] = {(float)lens->tile.width, (float)lens->tile.height};
    float low[3];
    float high[3];
    for (int row = 0; row < 3; row++) {
        low[row] = high[row] = placed->rows[row][3];
        for (int axis = 0; axis < 3; axis++) {
            float ends[2] = {placed->rows[row][axis] * mesh->low[axis],
                             placed->rows[row][axis] * mesh->high[axis]};
            low[row] += GESSO_MIN(ends[0], ends[1]);
            high[row] += GESSO_MAX(ends[0], ends[1]);
        }
    }
    float scale = 1 / lens->step;
    float front = lens->perspective ? scale / low[2] : scale;
    float back = lens->perspective ? scale / high[2] : scale;
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = GESSO_MIN(low[axis] * front, low[axis] * back) - lens->origin[axis] * scale;
        high[axis] = GESSO_MAX(high[axis] * front, high[axis] * back) - lens->origin[axis] * scale;
    }
    int first[2];
    int past[2];
    for (int axis = 0; axis < 2; axis++) {
        bool surrounds = lens->perspective && low[2] < 1e-15F;
        first[axis] = surrounds ? 0 : (int)glm_clamp(low[axis], 0, size[axis]);
        past[axis] = (int)(surrounds ? size[axis] : glm_clamp(high[axis] + 2, 0, size[axis]));
    }
    gesso_rect rect = {first[0], first[1], past[0] - first[0], past[1] - first[1]};
    if (high[2] <= 0 || gesso_rect_is_empty(rect)) {
        return false;
    }
    shot->rect = gesso_rect_union(shot->rect, rect);
    shot->farthest = glm_max(shot->farthest, high[2]);
    shot->nearest = glm_min(shot->nearest, low[2]);
    *depth = (low[2] + high[2]) / 2;
    return true;
}

static shown_copy show(const gesso_object *object, const gesso_placement *placed, float depth) {
    const gesso_material *material = &object->material;
    gesso_cull hidden = placed->scales.mirrors ? GESSO_CULL_FRONT : GESSO_CULL_BACK;
    shown_copy shown = {
        .key = {object->mesh, gesso_object_look(object),
                .factors = {material->metallic, material->roughness, material->normal_scale,
                            material->occlusion_strength, material->emissive[0],
                            material->emissive[1], material->emissive[2], material->alpha_cutoff},
                .alpha_mode = material->alpha_mode,
                .cull = object->leaves.one_sided ? hidden : GESSO_CULL_NONE},
        .object = object,
        .depth = material->alpha_mode == GESSO_MODEL_ALPHA_BLEND ? glm_max(depth, FLT_MIN) : 0,
        .placed.copy = {placed->first_id, placed->color_add >> 24, !object->colors_by_copy,
                        placed->scales.mirrors}};
    memcpy(shown.key.textures, material->textures, sizeof shown.key.textures);
    memcpy(shown.placed.rows, placed->rows, sizeof shown.placed.rows);
    memcpy(shown.placed.color, material->color, sizeof shown.placed.color);
    if (object->colors_by_copy) {
        gesso_color_unpack(placed->color_add, shown.placed.color);
    }
    return shown;
}

static bool share_a_call(const shown_copy *a, const shown_copy *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): floats of equal bytes are equal
    return a->depth + b->depth == 0 && memcmp(&a->key, &b->key, sizeof a->key) == 0;
}

static const shown_copy *drawn_copy(const gesso_mesh_calls *calls, size_t turn) {
    return &calls->copies[(uint32_t)calls->drawn[turn]];
}

/* Opaque copies by the first of their batch, then blended ones from far to near. */
static void order_copies(gesso_mesh_calls *calls) {
    const uint32_t blended = 1U << 31;
    bool is_sorted = true;
    for (size_t i = 0; i < calls->count; i++) {
        const shown_copy *copy = &calls->copies[i];
        calls->drawn[i] = gesso_sort_entry(
            copy->depth == 0 ? copy->batch : blended | gesso_descending_key(copy->depth), i);
        is_sorted &= i == 0 || calls->drawn[i - 1] < calls->drawn[i];
    }
    if (!is_sorted) {
        gesso_radix_sort(calls->drawn, calls->drawn + calls->count, calls->count);
    }
}

/* Finds for each copy the first that it can share a call with, through a small cache. A miss costs
 * only a further call. Addresses play no part in the order, so pictures repeat. */
static void group_copies(gesso_mesh_calls *calls) {
    enum {
        CACHE_BITS = 10,
        WAYS = 8
    };
    uint32_t cache[(1 << CACHE_BITS) + WAYS] = {0};
    for (uint32_t i = 0; i < calls->count; i++) {
        shown_copy *copy = &calls->copies[i];
        uint32_t hash = (uint32_t)copy->key.mesh->data.vertex_count * 31 + copy->key.look->number;
        uint32_t *seen = &cache[hash * 0x9e3779b1U >> (32 - CACHE_BITS)];
        for (int way = 1; way < WAYS && *seen && !share_a_call(&calls->copies[*seen - 1], copy);
             way++) {
            seen++;
        }
        if (!*seen || !share_a_call(&calls->copies[*seen - 1], copy)) {
            *seen = i + 1;
        }
        copy->batch = *seen - 1;
    }
}

bool gesso_meshes_cull(gesso_shot *shot) {
    gesso_scene *scene = shot->scene;
    if (!scene->mesh_calls &&
        !(scene->mesh_calls = gesso_allocate(1, sizeof *scene->mesh_calls, shot->error))) {
        return false;
    }
    gesso_mesh_calls *calls = scene->mesh_calls;
    calls->count = 0;
    shot->nearest = FLT_MAX;
    size_t most = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        const gesso_object *object = scene->objects[i];
        size_t count = object->is_stored && !object->leaves.set ? object->copy_count : 0;
        most += count;
        if (!gesso_reserve(&calls->copies, &calls->capacity, most, sizeof *calls->copies,
                           shot->error)) {
            return false;
        }
        for (size_t copy = 0; copy < count; copy++) {
            gesso_placement placed = gesso_place_copy(object, copy, &shot->lens);
            float depth;
            if (take_in(shot, object->mesh, &placed, &depth)) {
                calls->copies[calls->count++] = show(object, &placed, depth);
            }
        }
    }
    if (!gesso_reserve(&calls->drawn, &calls->drawn_capacity, 2 * most, sizeof *calls->drawn,
                       shot->error) ||
        !gesso_reserve(&calls->staging, &calls->staging_capacity, most, sizeof(instance),
                       shot->error)) {
        return false;
    }
    group_copies(calls);
    order_copies(calls);
    for (size_t i = 0; i < calls->count; i++) {
        calls->staging[i] = drawn_copy(calls, i)->placed;
    }
    gesso_buffer_desc instances = {.data = calls->staging, .size = calls->count * sizeof(instance)};
    return calls->count == 0 ||
           gesso_buffer_refill(&calls->instances, scene->context, &instances, shot->error);
}

static gesso_program *find_program(const gesso_shot *shot, const batch_key *key, bool shades) {
    const gesso_mesh *mesh = key->mesh;
    known_program wanted = {shades ? key->look : NULL,
                            .features = shades ? gesso_shading_features(key->look) : 0};
    wanted.features |=
        (shot->is_plain ? GESSO_WITH_PLAIN : 0U) | (shot->scene->cut.count ? GESSO_WITH_CUT : 0U) |
        (mesh->data.colors ? GESSO_WITH_COLORS : 0U) |
        (mesh->data.tangents ? GESSO_WITH_TANGENTS : 0U) | (mesh->groups ? GESSO_WITH_GROUPS : 0U) |
        (mesh->hit_indices ? GESSO_WITH_HIT_INDICES : 0U) |
        (key->alpha_mode == GESSO_MODEL_ALPHA_MASK ? GESSO_WITH_MASK : 0U) |
        (key->alpha_mode == GESSO_MODEL_ALPHA_BLEND ? GESSO_WITH_BLEND : 0U);
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        wanted.features |= key->textures[slot] ? (uint32_t)GESSO_FIRST_MAP << slot : 0;
    }
    gesso_mesh_calls *calls = shot->scene->mesh_calls;
    for (size_t i = 0; i < calls->program_count; i++) {
        if (calls->programs[i].look == wanted.look &&
            calls->programs[i].features == wanted.features) {
            return calls->programs[i].program;
        }
    }
    if (!gesso_reserve(&calls->programs, &calls->program_capacity, calls->program_count + 1,
                       sizeof wanted, shot->error) ||
        !(wanted.program =
              gesso_scene_program(shot->scene, wanted.features, "geometry/mesh_vertex.glsl",
                                  shades ? "geometry/mesh_direct.glsl" : "geometry/mesh_store.glsl",
                                  wanted.look, shot->error))) {
        return NULL;
    }
    calls->programs[calls->program_count++] = wanted;
    return wanted.program;
}

static void bind_material(const gesso_shot *shot, const shown_copy *copy, gesso_pass *pass) {
    static const char *const MAP_NAMES[GESSO_MODEL_SLOT_COUNT] = {
        "gesso_base_map", "gesso_metal_map", "gesso_normal_map", "gesso_occlusion_map",
        "gesso_emissive_map"};
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        gesso_pass_set_texture(pass, MAP_NAMES[slot], copy->key.textures[slot]);
    }
    const gesso_lens *lens = &shot->wide_lens;
    float width = (float)lens->tile.width * lens->step;
    float height = (float)lens->tile.height * lens->step;
    gesso_pass_set(
        pass, (gesso_uniform){"gesso_clip", GESSO_VEC4,
                              .value.floats = {2 / width, 2 / height,
                                               (lens->step - 2 * lens->origin[0]) / width - 1,
                                               (lens->step - 2 * lens->origin[1]) / height - 1}});
    gesso_pass_set(pass, (gesso_uniform){"gesso_factors", GESSO_VEC4, .data = copy->key.factors,
                                         .array_length = 2});
    gesso_pass_set_float(pass, "gesso_farthest", shot->farthest);
    gesso_pass_set_float(pass, "gesso_outward", copy->key.mesh->normals_oppose_winding ? -1 : 1);
    gesso_pass_set_int(pass, "gesso_slot", (int)copy->object->leaves.slot);
    gesso_pass_set_int(pass, "gesso_finds_hits", shot->finds_hits);
}

/* Adds the call for `count` copies. A blended one has its sorted triangles from `first_index` on.
 */
static bool add_call(const gesso_shot *shot, size_t first, size_t count, bool shades,
                     size_t first_index) {
    const gesso_mesh_calls *calls = shot->scene->mesh_calls;
    const shown_copy *copy = drawn_copy(calls, first);
    gesso_attribute attributes[MOST_ATTRIBUTES];
    gesso_draw_call call = {.program = find_program(shot, &copy->key, shades),
                            .attributes = attributes,
                            .instance_count = count,
                            .state.cull = copy->key.cull};
    if (!call.program || !gesso_mesh_bind(copy->key.mesh, &call, shot->error)) {
        return false;
    }
    const gesso_attribute members[] = {
        {"row_x", .offset = offsetof(instance, rows[0])},
        {"row_y", .offset = offsetof(instance, rows[1])},
        {"row_depth", .offset = offsetof(instance, rows[2])},
        {"tint", .offset = offsetof(instance, color)},
        {"copy", .offset = offsetof(instance, copy), .format = GESSO_ATTRIBUTE_INT32}};
    gesso_add_instance_attributes(&call, members, GESSO_COUNT(members), calls->instances, first,
                                  sizeof(instance));
    gesso_pass pass;
    if (!shades) {
        gesso_start_storing(shot, &pass, call);
        bind_material(shot, copy, &pass);
        return gesso_frame_add(shot->frame, &pass.call, shot->error);
    }
    if (copy->depth != 0) {
        call.indices = calls->sorted_indices;
        call.first = first_index;
        call.count = 3 * copy->key.mesh->data.triangle_count;
        call.state.blend = GESSO_BLEND_ALPHA;
        call.state.no_depth_write = true;
    }
    /* The same viewport size as when storing gives the same pixels. */
    call.state.viewport = (gesso_rect){-shot->margin, -shot->margin, shot->wide_lens.tile.width,
                                       shot->wide_lens.tile.height};
    gesso_pass_start(&pass, call, &shot->lens);
    gesso_bind_cut(shot, &pass);
    bind_material(shot, copy, &pass);
    return gesso_add_shaded(shot, copy->key.look, &pass);
}

static bool add_calls(const gesso_shot *shot, bool shades) {
    const gesso_mesh_calls *calls = shot->scene->mesh_calls;
    size_t first_index = 0;
    for (size_t first = 0, count = 1; first < calls->count; first += count) {
        const shown_copy *copy = drawn_copy(calls, first);
        for (count = 1; first + count < calls->count &&
                        drawn_copy(calls, first + count)->batch == copy->batch;) {
            count++;
        }
        bool takes_part = shades ? shot->is_plain || copy->object->is_direct
                                 : copy->depth == 0 || shot->finds_hits;
        if (takes_part && !add_call(shot, first, count, shades, first_index)) {
            return false;
        }
        first_index += copy->depth != 0 ? 3 * copy->key.mesh->data.triangle_count : 0;
    }
    return true;
}

bool gesso_meshes_store(gesso_shot *shot) {
    return add_calls(shot, false);
}

static bool sort_triangles(gesso_mesh_calls *calls, const shown_copy *copy, size_t *sorted,
                           gesso_error *error) {
    const gesso_mesh_data *data = &copy->key.mesh->data;
    size_t count = data->triangle_count;
    if (!gesso_reserve(&calls->triangles, &calls->triangle_capacity, 2 * count,
                       sizeof *calls->triangles, error) ||
        !gesso_reserve(&calls->indices, &calls->index_capacity, *sorted + count,
                       sizeof *calls->indices, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        float depth = 0;
        for (int corner = 0; corner < 3; corner++) {
            depth += apply_row(copy->placed.rows[2], data->positions[data->triangles[i][corner]]);
        }
        calls->triangles[i] = gesso_sort_entry(gesso_descending_key(depth), i);
    }
    gesso_radix_sort(calls->triangles, calls->triangles + count, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(calls->indices[(*sorted)++], data->triangles[(uint32_t)calls->triangles[i]],
               sizeof *calls->indices);
    }
    return true;
}

bool gesso_meshes_draw_direct(gesso_shot *shot) {
    gesso_mesh_calls *calls = shot->scene->mesh_calls;
    size_t sorted = 0;
    for (size_t i = 0; i < calls->count; i++) {
        const shown_copy *copy = drawn_copy(calls, i);
        if (copy->depth != 0 && !sort_triangles(calls, copy, &sorted, shot->error)) {
            return false;
        }
    }
    gesso_buffer_desc indices = {.data = calls->indices,
                                 .size = sorted * sizeof *calls->indices,
                                 .index_size = sizeof(uint32_t)};
    bool is_ready =
        sorted == 0 ||
        (gesso_buffer_refill(&calls->sorted_indices, shot->scene->context, &indices, shot->error) &&
         (!shot->is_painted || gesso_painter_share_depths(shot)));
    return is_ready && add_calls(shot, true);
}

void gesso_mesh_calls_destroy(gesso_mesh_calls *calls) {
    if (calls) {
        gesso_buffer_destroy(calls->instances);
        gesso_buffer_destroy(calls->sorted_indices);
        free(calls->copies);
        free(calls->drawn);
        free(calls->staging);
        free(calls->triangles);
        free(calls->indices);
        free(calls->programs);
        free(calls);
    }
}
