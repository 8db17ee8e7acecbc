/* Spheres on a GPU: one instanced call an object, in which an instance is a block of 256 quads. */
#include "base/memory.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

typedef struct gesso_impostor_instance {
    float rows[3][4];
    float radius_scale;
    uint32_t copy[4];
} instance;

/* Rows are a power of two long, and as short as keeps the textures about square. */
static int row_shift_of(const gesso_sphere_set *set) {
    int shift = __builtin_ctz(GESSO_BLOCK_SIZE);
    while ((size_t)1 << 2 * shift < set->block_count * GESSO_BLOCK_SIZE) {
        shift++;
    }
    return shift;
}

static bool upload_row(gesso_object *object, gesso_rect row, float (*spheres)[4],
                       uint32_t (*details)[2], gesso_error *error) {
    const gesso_sphere_set *set = &object->spheres;
    size_t first = (size_t)row.y * (size_t)row.width;
    row.width = (int)GESSO_MIN((size_t)row.width, set->block_count * GESSO_BLOCK_SIZE - first);
    for (size_t i = 0; i < (size_t)row.width; i++) {
        const gesso_pack *pack = &set->spheres[(first + i) / GESSO_PACK_SIZE];
        size_t lane = i % GESSO_PACK_SIZE;
        memcpy(spheres[i],
               (float[4]){pack->x[lane], pack->y[lane], pack->z[lane], pack->radius[lane]},
               sizeof spheres[i]);
        details[i][0] = set->colors[first + i];
        details[i][1] = set->indices[first + i];
    }
    return gesso_texture_update(object->sphere_texture, row, spheres, error) &&
           gesso_texture_update(object->detail_texture, row, details, error);
}

bool gesso_impostors_upload(gesso_object *object, gesso_context *context, gesso_error *error) {
    size_t width = (size_t)1 << row_shift_of(&object->spheres);
    size_t height = gesso_divide_up(object->spheres.block_count * GESSO_BLOCK_SIZE, width);
    gesso_texture_desc sphere_desc = {(int)width, (int)height, .format = GESSO_TEXEL_RGBA32F};
    gesso_texture_desc detail_desc = {(int)width, (int)height, .format = GESSO_TEXEL_RG32UI};
    float(*spheres)[4] = gesso_allocate(width, sizeof *spheres, error);
    uint32_t(*details)[2] = gesso_allocate(width, sizeof *details, error);
    bool ok = spheres && details &&
              (object->sphere_texture = gesso_texture_create(context, &sphere_desc, error)) &&
              (object->detail_texture = gesso_texture_create(context, &detail_desc, error));
    for (int y = 0; ok && y < (int)height; y++) {
        ok = upload_row(object, (gesso_rect){0, y, (int)width, 1}, spheres, details, error);
    }
    free(spheres);
    free(details);
    return ok;
}

static bool start(gesso_impostors *impostors, gesso_context *context, gesso_error *error) {
    if (impostors->instances) {
        return true;
    }
    const uint16_t quad[] = {0, 1, 2, 2, 1, 3};
    uint16_t corners[GESSO_BLOCK_SIZE * GESSO_COUNT(quad)];
    for (size_t i = 0; i < GESSO_COUNT(corners); i++) {
        corners[i] = (uint16_t)(i / GESSO_COUNT(quad) * 4 + quad[i % GESSO_COUNT(quad)]);
    }
    gesso_buffer_desc indices = {corners, sizeof corners, sizeof *corners};
    gesso_program_parts parts = {{gesso_builtin_shader("geometry/sphere_vertex.glsl")},
                                 {gesso_builtin_shader("geometry/sphere.glsl")}};
    return (impostors->program = gesso_program_compose(context, NULL, &parts, error)) &&
           (impostors->corners ||
            (impostors->corners = gesso_buffer_create(context, &indices, error))) &&
           (impostors->instances = gesso_buffer_create(context, &(gesso_buffer_desc){0}, error));
}

/* Sorts the visits by object, and within each keeps them near to far. */
static bool list_instances(gesso_scene *scene, gesso_error *error) {
    gesso_impostors *impostors = &scene->impostors;
    const gesso_visits *visits = &scene->visits;
    if (!gesso_reserve(&impostors->staging, &impostors->staging_capacity, visits->capacity,
                       sizeof(instance), error) ||
        !gesso_reserve(&impostors->starts, &impostors->start_capacity, scene->object_count + 2,
                       sizeof(size_t), error)) {
        return false;
    }
    size_t *starts = memset(impostors->starts, 0, (scene->object_count + 2) * sizeof(size_t));
    for (size_t i = 0; i < visits->count; i++) {
        starts[visits->placements[visits->items[i].placement].object + 2]++;
    }
    for (size_t object = 0; object < scene->object_count; object++) {
        starts[object + 2] += starts[object + 1];
    }
    for (size_t i = 0; i < visits->count; i++) {
        const gesso_visit *visit = &visits->items[visits->order[i]];
        const gesso_placement *placed = &visits->placements[visit->placement];
        instance *listed = &impostors->staging[starts[placed->object + 1]++];
        *listed = (instance){
            .radius_scale = placed->scales.radius,
            .copy = {visit->block, placed->first_id, placed->color_mask, placed->color_add}};
        memcpy(listed->rows, placed->rows, sizeof listed->rows);
    }
    return gesso_buffer_update(impostors->instances, impostors->staging,
                               visits->count * sizeof(instance), error);
}

static bool draw_object(gesso_scene *scene, size_t index, const gesso_lens *lens,
                        gesso_frame *frame, gesso_error *error) {
    const gesso_impostors *impostors = &scene->impostors;
    const gesso_object *object = scene->objects[index];
    gesso_attribute attributes[] = {
        {"row_x", .offset = offsetof(instance, rows[0])},
        {"row_y", .offset = offsetof(instance, rows[1])},
        {"row_depth", .offset = offsetof(instance, rows[2])},
        {"radius_scale", .offset = offsetof(instance, radius_scale)},
        {"copy", .offset = offsetof(instance, copy), .format = GESSO_ATTRIBUTE_INT32}};
    for (size_t i = 0; i < GESSO_COUNT(attributes); i++) {
        attributes[i].buffer = impostors->instances;
        attributes[i].offset += impostors->starts[index] * sizeof(instance);
        attributes[i].stride = sizeof(instance);
        attributes[i].per_instance = true;
    }
    gesso_draw_call call = {.target = scene->surfaces,
                            .program = impostors->program,
                            .attributes = attributes,
                            .attribute_count = GESSO_COUNT(attributes),
                            .indices = impostors->corners,
                            .instance_count =
                                impostors->starts[index + 1] - impostors->starts[index],
                            .state = {.depth_test = GESSO_COMPARE_LESS,
                                      .viewport = {0, 0, lens->tile.width, lens->tile.height}}};
    call.disabled = call.instance_count == 0;
    gesso_pass pass;
    gesso_pass_start(&pass, call, lens);
    gesso_pass_set_texture(&pass, "spheres", object->sphere_texture);
    gesso_pass_set_texture(&pass, "details", object->detail_texture);
    gesso_pass_set_int(&pass, "row_shift", row_shift_of(&object->spheres));
    gesso_pass_set_vec2(&pass, "tile_size", (float)lens->tile.width, (float)lens->tile.height);
    gesso_pass_set_float(&pass, "gesso_farthest", scene->visits.farthest);
    return gesso_frame_add(frame, &pass.call, error);
}

bool gesso_impostors_draw(gesso_scene *scene, const gesso_lens *lens, gesso_frame *frame,
                          gesso_error *error) {
    bool ok = start(&scene->impostors, scene->context, error) && list_instances(scene, error);
    for (size_t i = 0; ok && i < scene->object_count; i++) {
        ok = draw_object(scene, i, lens, frame, error);
    }
    return ok;
}

void gesso_impostors_release(gesso_impostors *impostors) {
    gesso_buffer_destroy(impostors->corners);
    gesso_buffer_destroy(impostors->instances);
    free(impostors->staging);
    free(impostors->starts);
}
