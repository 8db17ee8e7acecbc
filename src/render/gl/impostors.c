/* Spheres and sticks as impostors: points or quads in which a shader finds each ray's hit. One
 * instanced call draws an object, a block of 256 at a time. */
#include "base/memory.h"
#include "render/gl/block_test.h"

#include <stdlib.h>
#include <string.h>

/* Each round but the last is followed by two passes, which only many blocks repay. */
enum {
    FEWEST_TESTED_BLOCKS = 1000,
    GPU_ROUNDS = 6,
    SOFTWARE_ROUNDS = 12
};

typedef struct block_attributes {
    float rows[3][4];
    float scales[2];
    uint32_t question, copy[4];
} block_attributes;

typedef struct gesso_impostors {
    gesso_buffer *corners, *instances;
    block_attributes *staging;
    size_t staging_capacity;
    gesso_block_test test;
    size_t *starts; /* of each list of instances */
    size_t start_capacity;
    uint32_t *order; /* the blocks that are yet to be drawn, near to far */
    size_t order_capacity;
} gesso_impostors;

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

static bool upload(gesso_object *object, gesso_error *error) {
    size_t places = object->spheres.block_count * GESSO_BLOCK_SIZE;
    size_t width = (size_t)1 << row_shift_of(&object->spheres);
    gesso_texture_desc desc = {(int)width, (int)gesso_divide_up(places, width),
                               .format = GESSO_TEXEL_RGBA32UI};
    uint32_t(*row)[4] = gesso_allocate(width, sizeof *row, error);
    bool ok = row != NULL;
    for (size_t texture = 0; ok && texture < (object->sticks ? 3U : 2U); texture++) {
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
    if (!ok) {
        gesso_object_drop_gl_copies(object);
    }
    return ok;
}

static bool start(gesso_scene *scene, gesso_error *error) {
    if (scene->renderer->gl->impostors) {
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
    scene->renderer->gl->impostors = impostors;
    return true;
}

/* Each drawable has two lists: of the blocks drawn as points, which take a quarter of the vertices,
 * and of those drawn as quads. Drivers cap the size of a point, and drop one whose centre is off
 * the tile. */
static size_t list_of(const gesso_gl_sweep *sweep, const gesso_visible_block *block) {
    const gesso_render *render = sweep->render;
    const gesso_footprint *bound = &block->bound;
    gesso_rect tile = render->wide_lens.tile;
    int side = GESSO_MAX(bound->right - bound->left, bound->top - bound->bottom) + 1;
    bool fits = side < gesso_context_driver(render->scene->context)->largest_point &&
                bound->left > 0 && bound->bottom > 0 && bound->right < tile.width - 1 &&
                bound->top < tile.height - 1;
    return 2 * (size_t)(sweep->queue->instances[block->instance].drawable -
                        render->renderer->drawables) +
           !fits;
}

/* A counting sort of these blocks into their lists, which keeps each near to far. */
static bool list_blocks(const gesso_gl_sweep *sweep, const uint32_t *order, size_t count) {
    const gesso_render *render = sweep->render;
    gesso_impostors *impostors = render->renderer->gl->impostors;
    const gesso_render_queue *queue = sweep->queue;
    size_t lists = 2 * render->renderer->drawable_count;
    if (!gesso_reserve(&impostors->staging, &impostors->staging_capacity, queue->capacity,
                       sizeof(block_attributes), render->error) ||
        !gesso_reserve(&impostors->starts, &impostors->start_capacity, lists + 2, sizeof(size_t),
                       render->error)) {
        return false;
    }
    size_t *starts = memset(impostors->starts, 0, (lists + 2) * sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        starts[list_of(sweep, &queue->blocks[order[i]]) + 2]++;
    }
    for (size_t list = 0; list < lists; list++) {
        starts[list + 2] += starts[list + 1];
    }
    for (size_t i = 0; i < count; i++) {
        const gesso_visible_block *block = &queue->blocks[order[i]];
        const gesso_instance *placed = &queue->instances[block->instance];
        block_attributes *listed = &impostors->staging[starts[list_of(sweep, block) + 1]++];
        *listed = (block_attributes){.scales = {placed->scales.radius, placed->scales.bound},
                                     .question = (uint32_t)i,
                                     .copy = {block->index, placed->first_id,
                                              placed->drawable->color_mask, placed->color_add}};
        memcpy(listed->rows, placed->rows, sizeof listed->rows);
    }
    return gesso_buffer_update(impostors->instances, impostors->staging,
                               count * sizeof(block_attributes), render->error);
}

static bool draw_list(const gesso_gl_sweep *sweep, size_t index, bool follows_test) {
    const gesso_render *render = sweep->render;
    gesso_impostors *impostors = render->renderer->gl->impostors;
    const gesso_drawable *drawable = &render->renderer->drawables[index / 2];
    gesso_object *object = drawable->object;
    bool as_points = index % 2 == 0;
    uint32_t features = sweep->features | (drawable->is_cut ? GESSO_WITH_CUT : 0U) |
                        (drawable->kind == GESSO_GEOMETRY_STICKS ? GESSO_WITH_STICKS : 0U);
    gesso_program *program = gesso_gl_program(render->scene, "geometry/sphere_vertex.glsl",
                                              "geometry/sphere.glsl", features, render->error);
    if (!program || (!object->textures[0] && !upload(object, render->error))) {
        return false;
    }
    gesso_attribute attributes[] = {
        {"row_x", .offset = offsetof(block_attributes, rows[0])},
        {"row_y", .offset = offsetof(block_attributes, rows[1])},
        {"row_depth", .offset = offsetof(block_attributes, rows[2])},
        {"scales", .offset = offsetof(block_attributes, scales)},
        {"question", .offset = offsetof(block_attributes, question),
         .format = GESSO_ATTRIBUTE_INT32},
        {"copy", .offset = offsetof(block_attributes, copy), .format = GESSO_ATTRIBUTE_INT32}};
    gesso_draw_call call = {.program = program,
                            .attributes = attributes,
                            .primitive = as_points ? GESSO_POINTS : GESSO_TRIANGLES,
                            .count = as_points ? GESSO_BLOCK_SIZE : 0,
                            .indices = as_points ? NULL : impostors->corners,
                            .instance_count =
                                impostors->starts[index + 1] - impostors->starts[index]};
    gesso_add_instance_attributes(&call, attributes, GESSO_COUNT(attributes), impostors->instances,
                                  impostors->starts[index], sizeof(block_attributes));
    gesso_pass pass;
    gesso_gl_start_storing(sweep, drawable, call, &pass);
    for (size_t i = 0; i < GESSO_COUNT(TEXTURE_NAMES); i++) {
        gesso_pass_set_texture(&pass, TEXTURE_NAMES[i], object->textures[i]);
    }
    const gesso_block_test *test = &impostors->test;
    /* Unread or not, a sampler needs a texture of its type. */
    gesso_pass_set_texture(&pass, "farthest",
                           follows_test ? gesso_target_texture(test->farthest)
                                        : object->textures[0]);
    gesso_pass_set_texture(
        &pass, "answers", follows_test ? gesso_target_texture(test->answers) : object->textures[0]);
    gesso_pass_set_int(&pass, "answer_count", follows_test ? (int)test->answer_count : 0);
    gesso_pass_set_int(&pass, "has_farthest", follows_test);
    gesso_pass_set_int(&pass, "as_points", as_points);
    gesso_pass_set_int(&pass, "row_shift", row_shift_of(&object->spheres));
    gesso_pass_set_float(&pass, "stick_radius", object->stick_radius);
    gesso_pass_set_vec2(&pass, "tile_size", (float)render->wide_lens.tile.width,
                        (float)render->wide_lens.tile.height);
    return gesso_gl_draw(render, &pass.call);
}

/* Lists the blocks of spheres and sticks from near to far, and returns how many there are. */
static size_t select_blocks(const gesso_render_queue *queue, uint32_t *order) {
    size_t count = 0;
    for (size_t i = 0; i < queue->count; i++) {
        const gesso_instance *instance = &queue->instances[queue->blocks[queue->order[i]].instance];
        if (instance->drawable->kind != GESSO_GEOMETRY_MESH) {
            order[count++] = queue->order[i];
        }
    }
    return count;
}

/* The nearest blocks hide most of the rest, so a large opaque scene is drawn in rounds, each of the
 * nearest share of the blocks that are left. The vertex shader drops the hidden ones, and narrows
 * each sphere to the pixels where it may show, so a GPU is never waited for. A software driver
 * takes long even to drop a vertex, and no time to answer, so there hidden blocks leave the list.
 */
bool gesso_gl_draw_impostors(const gesso_gl_sweep *sweep) {
    const gesso_render *render = sweep->render;
    gesso_scene *scene = render->scene;
    if (!start(scene, render->error)) {
        return false;
    }
    gesso_impostors *impostors = render->renderer->gl->impostors;
    bool ok = gesso_reserve(&impostors->order, &impostors->order_capacity, sweep->queue->capacity,
                            sizeof *impostors->order, render->error);
    uint32_t *order = impostors->order;
    size_t left = ok ? select_blocks(sweep->queue, order) : 0;
    bool is_software = gesso_context_driver(scene->context)->is_software;
    size_t rounds = is_software ? SOFTWARE_ROUNDS : GPU_ROUNDS;
    size_t shares = left < FEWEST_TESTED_BLOCKS || sweep->features & GESSO_WITH_PEEL ? 1 : rounds;
    for (; ok && shares > 0 && left > 0; shares--) {
        /* The first round has nothing to test against, and so takes half a share. */
        size_t count = gesso_divide_up(left, shares == rounds ? 2 * shares : shares);
        ok = list_blocks(sweep, order, count);
        for (size_t i = 0; ok && i < 2 * render->renderer->drawable_count; i++) {
            ok = impostors->starts[i + 1] == impostors->starts[i] ||
                 draw_list(sweep, i, order != impostors->order);
        }
        order += count;
        left -= count;
        if (ok && left > 0) {
            ok = gesso_block_test_run(&impostors->test, render, order, left) &&
                 (!is_software ||
                  gesso_block_test_drop_hidden(&impostors->test, order, &left, render->error));
        }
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
        free(impostors->order);
        free(impostors);
    }
}
