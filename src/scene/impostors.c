/* Spheres and sticks on a GPU: one instanced call an object, in which an instance is a block of 256
 * points or quads. */
#include "base/memory.h"
#include "scene/block_test.h"

#include <stdlib.h>
#include <string.h>

/* Each round but the last waits for the driver, which only many blocks repay. */
enum {
    FEWEST_TESTED_BLOCKS = 1000,
    GPU_ROUNDS = 6,
    SOFTWARE_ROUNDS = 12
};

typedef struct instance {
    float rows[3][4];
    float scales[2];
    uint32_t copy[4];
} instance;

struct gesso_impostors {
    gesso_program *programs[2][2]; /* by sticks, then by cut */
    gesso_buffer *corners, *instances;
    instance *staging;
    size_t staging_capacity;
    gesso_block_test test;
    size_t *starts; /* of each list of instances */
    size_t start_capacity;
};

/* A texel of each: centre and radius; colours and indices; half of a stick. */
static const char *const TEXTURE_NAMES[] = {"spheres", "details", "halves"};

/* Rows are a power of two long, and as short as keeps the textures about square. */
static int row_shift_of(const gesso_sphere_set *set) {
    int shift = __builtin_ctz(GESSO_BLOCK_SIZE);
    while ((size_t)1 << 2 * shift < set->block_count * GESSO_BLOCK_SIZE) {
        shift++;
    }
    return shift;
}

static void fill_texel(const gesso_object *object, size_t texture, size_t place,
                       uint32_t texel[4]) {
    const gesso_sphere_set *set = &object->spheres;
    const gesso_pack *pack = &set->spheres[place / GESSO_PACK_SIZE];
    size_t lane = place % GESSO_PACK_SIZE;
    const gesso_stick *stick = object->sticks ? &object->sticks[set->indices[place]] : NULL;
    if (texture == 0) {
        memcpy(texel, (float[4]){pack->x[lane], pack->y[lane], pack->z[lane], pack->radius[lane]},
               sizeof(float[4]));
    } else if (!stick) {
        texel[0] = set->colors[place];
        texel[2] = set->indices[place];
    } else if (texture == 1) {
        memcpy(texel, stick->colors, sizeof stick->colors);
        memcpy(texel + 2, stick->indices, sizeof stick->indices);
    } else {
        memcpy(texel, stick->half, sizeof stick->half);
    }
}

bool gesso_impostors_upload(gesso_object *object, gesso_error *error) {
    size_t places = object->spheres.block_count * GESSO_BLOCK_SIZE;
    size_t width = (size_t)1 << row_shift_of(&object->spheres);
    gesso_texture_desc desc = {(int)width, (int)gesso_divide_up(places, width),
                               .format = GESSO_TEXEL_RGBA32UI};
    uint32_t(*row)[4] = gesso_allocate(width, sizeof *row, error);
    bool ok = row != NULL;
    for (size_t texture = 0; ok && texture < (object->sticks ? 3U : 2U); texture++) {
        gesso_texture_destroy(object->textures[texture]);
        ok = (object->textures[texture] =
                  gesso_texture_create(object->scene->context, &desc, error));
        for (size_t first = 0; ok && first < places; first += width) {
            for (size_t i = 0; i < GESSO_MIN(width, places - first); i++) {
                fill_texel(object, texture, first + i, row[i]);
            }
            ok = gesso_texture_update(object->textures[texture],
                                      (gesso_rect){0, (int)(first / width), desc.width, 1}, row,
                                      error);
        }
    }
    free(row);
    return ok;
}

static bool start(gesso_scene *scene, gesso_error *error) {
    if (scene->impostors) {
        return true;
    }
    const uint16_t quad[] = {0, 1, 2, 2, 1, 3};
    uint16_t corners[GESSO_BLOCK_SIZE * GESSO_COUNT(quad)];
    for (size_t i = 0; i < GESSO_COUNT(corners); i++) {
        corners[i] = (uint16_t)(i / GESSO_COUNT(quad) * 4 + quad[i % GESSO_COUNT(quad)]);
    }
    gesso_buffer_desc indices = {corners, sizeof corners, sizeof *corners};
    gesso_impostors *impostors = gesso_allocate(1, sizeof *impostors, error);
    if (!impostors ||
        !(impostors->corners = gesso_buffer_create(scene->context, &indices, error)) ||
        !(impostors->instances =
              gesso_buffer_create(scene->context, &(gesso_buffer_desc){0}, error))) {
        gesso_impostors_destroy(impostors);
        return false;
    }
    scene->impostors = impostors;
    return true;
}

/* Each object has two lists: of the blocks drawn as points, which take a quarter of the vertices,
 * and of those drawn as quads. Drivers cap the size of a point, and drop one whose centre is off
 * the tile. */
static size_t list_of(const gesso_shot *shot, const gesso_visit *visit) {
    const gesso_footprint *bound = &visit->bound;
    gesso_rect tile = shot->wide_lens.tile;
    int side = GESSO_MAX(bound->right - bound->left, bound->top - bound->bottom) + 1;
    bool fits = side < gesso_context_driver(shot->scene->context)->largest_point &&
                bound->left > 0 && bound->bottom > 0 && bound->right < tile.width - 1 &&
                bound->top < tile.height - 1;
    return 2 * (size_t)shot->scene->visits.placements[visit->placement].object + !fits;
}

/* Sorts these visits into their lists, and within each keeps them near to far. */
static bool list_instances(const gesso_shot *shot, const uint32_t *order, size_t count) {
    gesso_impostors *impostors = shot->scene->impostors;
    const gesso_visits *visits = &shot->scene->visits;
    size_t lists = 2 * shot->scene->object_count;
    if (!gesso_reserve(&impostors->staging, &impostors->staging_capacity, visits->capacity,
                       sizeof(instance), shot->error) ||
        !gesso_reserve(&impostors->starts, &impostors->start_capacity, lists + 2, sizeof(size_t),
                       shot->error)) {
        return false;
    }
    size_t *starts = memset(impostors->starts, 0, (lists + 2) * sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        starts[list_of(shot, &visits->items[order[i]]) + 2]++;
    }
    for (size_t list = 0; list < lists; list++) {
        starts[list + 2] += starts[list + 1];
    }
    for (size_t i = 0; i < count; i++) {
        const gesso_visit *visit = &visits->items[order[i]];
        const gesso_placement *placed = &visits->placements[visit->placement];
        instance *listed = &impostors->staging[starts[list_of(shot, visit) + 1]++];
        *listed = (instance){.scales = {placed->scales.radius, placed->scales.bound},
                             .copy = {visit->block, placed->first_id, placed->leaves->color_mask,
                                      placed->color_add}};
        memcpy(listed->rows, placed->rows, sizeof listed->rows);
    }
    return gesso_buffer_update(impostors->instances, impostors->staging, count * sizeof(instance),
                               shot->error);
}

static bool draw_list(const gesso_shot *shot, size_t index, bool follows_test) {
    gesso_impostors *impostors = shot->scene->impostors;
    const gesso_object *object = shot->scene->objects[index / 2];
    bool as_points = index % 2 == 0;
    bool is_cut = shot->scene->cut.count > 0 && !object->is_never_cut;
    gesso_program **program = &impostors->programs[object->sticks != NULL][is_cut];
    uint32_t features = (object->sticks ? GESSO_WITH_STICKS : 0U) | (is_cut ? GESSO_WITH_CUT : 0U);
    if (!*program &&
        !(*program = gesso_scene_program(shot->scene, features, "geometry/sphere_vertex.glsl",
                                         "geometry/sphere.glsl", NULL, shot->error))) {
        return false;
    }
    gesso_attribute attributes[] = {
        {"row_x", .offset = offsetof(instance, rows[0])},
        {"row_y", .offset = offsetof(instance, rows[1])},
        {"row_depth", .offset = offsetof(instance, rows[2])},
        {"scales", .offset = offsetof(instance, scales)},
        {"copy", .offset = offsetof(instance, copy), .format = GESSO_ATTRIBUTE_INT32}};
    gesso_draw_call call = {.program = *program,
                            .attributes = attributes,
                            .primitive = as_points ? GESSO_POINTS : GESSO_TRIANGLES,
                            .count = as_points ? GESSO_BLOCK_SIZE : 0,
                            .indices = as_points ? NULL : impostors->corners,
                            .instance_count =
                                impostors->starts[index + 1] - impostors->starts[index]};
    gesso_add_instance_attributes(&call, attributes, GESSO_COUNT(attributes), impostors->instances,
                                  impostors->starts[index], sizeof(instance));
    gesso_pass pass;
    gesso_start_storing(shot, &pass, call);
    for (size_t i = 0; i < GESSO_COUNT(TEXTURE_NAMES); i++) {
        gesso_pass_set_texture(&pass, TEXTURE_NAMES[i], object->textures[i]);
    }
    const gesso_block_test *test = &impostors->test;
    /* Unread or not, a sampler needs a texture of its type. */
    gesso_pass_set_texture(&pass, "farthest",
                           follows_test ? gesso_target_texture(test->farthest)
                                        : object->textures[0]);
    gesso_pass_set_int(&pass, "has_farthest", follows_test);
    gesso_pass_set_int(&pass, "as_points", as_points);
    gesso_pass_set_int(&pass, "row_shift", row_shift_of(&object->spheres));
    gesso_pass_set_int(&pass, "gesso_slot", (int)object->leaves.slot);
    gesso_pass_set_float(&pass, "stick_radius", object->stick_radius);
    gesso_pass_set_vec2(&pass, "tile_size", (float)shot->wide_lens.tile.width,
                        (float)shot->wide_lens.tile.height);
    return gesso_draw_now(shot, &pass.call);
}

/* The nearest blocks hide most of the rest, so a large scene is drawn in rounds, each of the
 * nearest share of the blocks that are still not hidden. Within those, the vertex shader narrows
 * each sphere to the pixels where it may show. */
bool gesso_impostors_store(gesso_shot *shot) {
    gesso_scene *scene = shot->scene;
    uint32_t *order = scene->visits.order;
    size_t left = scene->visits.count;
    if (!start(scene, shot->error)) {
        return false;
    }
    bool ok = true;
    size_t rounds =
        gesso_context_driver(scene->context)->is_software ? SOFTWARE_ROUNDS : GPU_ROUNDS;
    size_t shares = left < FEWEST_TESTED_BLOCKS ? 1 : rounds;
    for (; ok && shares > 0 && left > 0; shares--) {
        /* The first round has nothing to test against, and so takes half a share. */
        size_t count = gesso_divide_up(left, shares == rounds ? 2 * shares : shares);
        ok = list_instances(shot, order, count);
        for (size_t i = 0; ok && i < 2 * scene->object_count; i++) {
            ok = scene->impostors->starts[i + 1] == scene->impostors->starts[i] ||
                 draw_list(shot, i, order != scene->visits.order);
        }
        order += count;
        left -= count;
        ok = ok && gesso_block_test_run(&scene->impostors->test, shot, order, &left);
    }
    return ok;
}

void gesso_impostors_destroy(gesso_impostors *impostors) {
    if (impostors) {
        gesso_buffer_destroy(impostors->corners);
        gesso_buffer_destroy(impostors->instances);
        gesso_block_test_release(&impostors->test);
        free(impostors->staging);
        free(impostors->starts);
        free(impostors);
    }
}
