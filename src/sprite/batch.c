/* From nodes to draw calls. All quads of a view share one buffer, and are placed on the CPU: a
 * software driver starts its pipeline anew for each instance, so instancing costs far more. */
#include "base/memory.h"
#include "glsl/compose.h"
#include "gpu/internal.h"
#include "spatial/lens.h"
#include "sprite/canvas.h"
#include "text/label.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CORNERS = GESSO_QUAD_CORNERS,
    QUAD_INDICES = 6
};

/* By gesso_node_blend, for premultiplied colour. */
static const gesso_blend BLENDS[] = {GESSO_BLEND_PREMULTIPLIED, GESSO_BLEND_ADD,
                                     GESSO_BLEND_MULTIPLY_PREMULTIPLIED, GESSO_BLEND_SCREEN};
static const char NOT_FINITE[] = "a node's position, size, scale or rotation is not finite";

typedef struct gathering {
    gesso_sprite_batcher *batcher;
    float low[2], high[2]; /* of the view's tile, in the finished picture's pixels */
    bool has_samples;      /* that lie off the centres of those pixels */
    const gesso_texture *texture;
    gesso_rect whole; /* of that texture */
    gesso_error *error;
} gathering;

/* A parallelogram, from its bottom left corner. */
typedef struct quad {
    float corner[2], across[2], up[2];
} quad;

static bool is_same_paint(const gesso_sprite_paint *a, const gesso_sprite_paint *b) {
    return a->texture == b->texture && a->program == b->program &&
           a->premultiplied == b->premultiplied &&
           (!a->program ||
            (a->settings == b->settings &&
             !memcmp(a->extra_textures, b->extra_textures, sizeof a->extra_textures)));
}

/* Counts one more in the last batch, or in a new one that is like `wanted`. */
static inline bool join_batch(gesso_sprite_batcher *batcher, const gesso_sprite_batch *wanted,
                              gesso_error *error) {
    size_t count = batcher->batch_count;
    gesso_sprite_batch *last = count ? &batcher->batches[count - 1] : NULL;
    if (!last || last->keeps_to_texels != wanted->keeps_to_texels || last->blend != wanted->blend ||
        last->has_shapes != wanted->has_shapes || !is_same_paint(&last->paint, &wanted->paint)) {
        if ((size_t)wanted->blend >= GESSO_COUNT(BLENDS)) {
            return gesso_fail(error, "a node's blend mode is unknown");
        }
        if (!gesso_reserve(&batcher->batches, &batcher->batch_capacity, count + 1,
                           sizeof *batcher->batches, error)) {
            return false;
        }
        last = &batcher->batches[batcher->batch_count++];
        *last = *wanted;
    }
    last->count++;
    last->has_points |= wanted->has_points;
    return true;
}

static quad quad_of(const gesso_branch *branch, const gesso_node_pose *pose, gesso_rect region) {
    const gesso_node *node = &branch->node;
    /* A label's texture has a margin round its box. */
    float width = branch->label ? (float)region.width : node->size[0];
    float height = branch->label ? (float)region.height : node->size[1];
    float left = -node->anchor[0] * node->size[0] - (width - node->size[0]) / 2;
    float bottom = -node->anchor[1] * node->size[1] - (height - node->size[1]) / 2;
    bool snaps = branch->label && pose->across[0] == 1 && pose->up[1] == 1;
    quad shape;
    for (int i = 0; i < 2; i++) {
        float corner = pose->origin[i] + pose->across[i] * left + pose->up[i] * bottom;
        shape.corner[i] = snaps ? floorf(corner + 0.5F) : corner;
        shape.across[i] = pose->across[i] * width;
        shape.up[i] = pose->up[i] * height;
    }
    return shape;
}

static bool touches_tile(const quad *shape, const gathering *work) {
    bool touches = true;
    for (int i = 0; i < 2; i++) {
        float middle = shape->corner[i] + (shape->across[i] + shape->up[i]) / 2;
        float reach = (fabsf(shape->across[i]) + fabsf(shape->up[i])) / 2;
        touches &= middle + reach > work->low[i] && middle - reach < work->high[i];
    }
    return touches;
}

/* Whether each texel is one pixel, so that filtering between samples could only blur it. */
static bool lies_on_pixels(const quad *shape, gesso_rect region) {
    return fabsf(shape->across[0]) == (float)region.width && shape->across[1] == 0 &&
           fabsf(shape->up[1]) == (float)region.height && shape->up[0] == 0 &&
           shape->corner[0] == floorf(shape->corner[0]) &&
           shape->corner[1] == floorf(shape->corner[1]);
}

static void write_quad(gesso_sprite_vertex *out, const quad *shape, gesso_rect region,
                       gesso_rect whole, const uint8_t color[4]) {
    const float texel[2] = {1 / (float)whole.width, 1 / (float)whole.height};
    const float limits[4] = {((float)region.x + 0.5F) * texel[0],
                             ((float)region.y + 0.5F) * texel[1],
                             ((float)(region.x + region.width) - 0.5F) * texel[0],
                             ((float)(region.y + region.height) - 0.5F) * texel[1]};
    for (int i = 0; i < CORNERS; i++) {
        float right = (float)(i & 1);
        float top = (float)(i >> 1);
        out[i] = (gesso_sprite_vertex){
            {shape->corner[0] + right * shape->across[0] + top * shape->up[0],
             shape->corner[1] + right * shape->across[1] + top * shape->up[1]},
            {((float)region.x + right * (float)region.width) / (float)whole.width,
             ((float)region.y + (1 - top) * (float)region.height) / (float)whole.height},
            {color[0], color[1], color[2], color[3]},
            {limits[0], limits[1], limits[2], limits[3]}};
    }
}

static bool gather_shape(gathering *work, const gesso_node *node, const gesso_node_pose *pose) {
    gesso_shape_list *list = &work->batcher->shapes;
    if (!gesso_shape_list_add(list, node, pose, work->error)) {
        return false;
    }
    const gesso_placed_shape *shape = &list->shapes.items[list->shapes.count - 1];
    if (!isfinite(shape->center[0] + shape->center[1] + shape->half[0] + shape->half[1])) {
        return gesso_fail(work->error, NOT_FINITE);
    }
    const float *reach = shape->reach;
    bool shows = shape->color[3] > 0 && shape->thickness > 0;
    for (int i = 0; i < 2; i++) {
        shows &= isfinite(reach[i]) && shape->center[i] + reach[i] > work->low[i] &&
                 shape->center[i] - reach[i] < work->high[i];
    }
    list->shapes.count -= !shows;
    gesso_sprite_batch wanted = {.blend = pose->blend,
                                 .has_shapes = true,
                                 .has_points = shape->point_count > 0,
                                 .first = list->shapes.count - 1};
    return !shows || join_batch(work->batcher, &wanted, work->error);
}

static bool gather(void *user, gesso_branch *branch, const gesso_node_pose *pose) {
    gathering *work = user;
    const gesso_node *node = &branch->node;
    const gesso_sprite_paint *paint = &node->paint;
    if (node->shape.kind != GESSO_NO_SHAPE) {
        return gather_shape(work, node, pose);
    }
    if (branch->label &&
        !(branch->node.paint.texture = gesso_label_make_texture(branch->label, work->error))) {
        return false;
    }
    if ((!paint->texture && !paint->program) || pose->color[3] <= 0) {
        return true;
    }
    if (paint->texture != work->texture) {
        work->texture = paint->texture;
        work->whole =
            paint->texture ? gesso_texture_rect(paint->texture) : (gesso_rect){0, 0, 1, 1};
    }
    gesso_rect region = gesso_rect_is_empty(node->region) ? work->whole : node->region;
    quad shape = quad_of(branch, pose, region);
    if (!isfinite(shape.corner[0] + shape.corner[1] + shape.across[0] + shape.across[1] +
                  shape.up[0] + shape.up[1])) {
        return gesso_fail(work->error, NOT_FINITE);
    }
    if (!touches_tile(&shape, work)) {
        return true;
    }
    gesso_sprite_batcher *batcher = work->batcher;
    gesso_sprite_batch wanted = {*paint, work->has_samples && lies_on_pixels(&shape, region),
                                 pose->blend, .first = batcher->quad_count};
    if (!join_batch(batcher, &wanted, work->error) ||
        (batcher->quad_count == batcher->quad_capacity &&
         !gesso_reserve(&batcher->vertices, &batcher->quad_capacity, batcher->quad_count + 1,
                        CORNERS * sizeof *batcher->vertices, work->error))) {
        return false;
    }
    float weight = paint->premultiplied ? gesso_saturate(pose->color[3]) : 1;
    uint8_t color[4];
    for (int i = 0; i < 4; i++) {
        color[i] =
            (uint8_t)(gesso_saturate(pose->color[i]) * (i < 3 ? weight : 1) * UINT8_MAX + 0.5F);
    }
    write_quad(batcher->vertices + CORNERS * batcher->quad_count++, &shape, region, work->whole,
               color);
    return true;
}

static bool upload(gesso_sprite_batcher *batcher, gesso_context *context, gesso_error *error) {
    static const uint32_t PATTERN[QUAD_INDICES] = {0, 1, 2, 2, 1, 3};
    size_t quads = batcher->quad_count;
    if (quads != batcher->indexed_quads) {
        size_t count = quads * QUAD_INDICES;
        if (!gesso_reserve(&batcher->indices, &batcher->index_capacity, count, sizeof(uint32_t),
                           error)) {
            return false;
        }
        for (size_t i = batcher->indexed_quads * QUAD_INDICES; i < count; i++) {
            batcher->indices[i] =
                (uint32_t)(i / QUAD_INDICES * CORNERS) + PATTERN[i % QUAD_INDICES];
        }
        gesso_buffer_desc indices = {batcher->indices, count * sizeof(uint32_t), sizeof(uint32_t)};
        batcher->indexed_quads = 0;
        if (!gesso_buffer_refill(&batcher->index_buffer, context, &indices, error)) {
            return false;
        }
        batcher->indexed_quads = quads;
    }
    gesso_buffer_desc vertices = {batcher->vertices,
                                  .size = quads * CORNERS * sizeof *batcher->vertices};
    return gesso_buffer_refill(&batcher->vertex_buffer, context, &vertices, error);
}

static gesso_program *plain_program(gesso_canvas *canvas, bool keeps_to_texels,
                                    gesso_error *error) {
    gesso_program **program = &canvas->batcher.programs[keeps_to_texels];
    if (!*program) {
        gesso_program_parts parts = {{gesso_builtin_shader("sprite/sprite_vertex.glsl")},
                                     {gesso_builtin_shader("sprite/sprite.glsl")}};
        *program = gesso_program_compose(
            canvas->context, keeps_to_texels ? "#define KEEPS_TO_TEXELS\n" : NULL, &parts, error);
    }
    return *program;
}

static gesso_shader_inputs inputs_of(const gesso_canvas *canvas, const gesso_sprite_paint *paint,
                                     const gesso_view *view) {
    gesso_attribute pair = {.buffer = canvas->batcher.vertex_buffer,
                            .components = 2,
                            .stride = sizeof(gesso_sprite_vertex)};
    gesso_shader_inputs inputs = {.view = view,
                                  .position = pair,
                                  .texcoord = pair,
                                  .color = pair,
                                  .clock = canvas->desc.clock,
                                  .textures = {paint->texture},
                                  .premultiplied = paint->premultiplied,
                                  .settings = paint->program ? paint->settings : NULL};
    memcpy(inputs.textures + 1, paint->extra_textures, sizeof paint->extra_textures);
    inputs.texcoord.offset = offsetof(gesso_sprite_vertex, texcoord);
    inputs.color.offset = offsetof(gesso_sprite_vertex, color);
    inputs.color.components = 4;
    inputs.color.format = GESSO_ATTRIBUTE_UNORM8;
    return inputs;
}

/* The plain programs use the dialects' names, so that one binding serves them and users' alike. */
static bool add_call(gesso_canvas *canvas, const gesso_sprite_batch *batch, const gesso_view *view,
                     gesso_frame *frame, gesso_error *error) {
    const gesso_sprite_paint *paint = &batch->paint;
    /* Only the normal mode can take straight alpha. */
    bool premultiplies = !paint->premultiplied && batch->blend != GESSO_NODE_NORMAL;
    gesso_uniform form[] = {
        {"gesso_keeps_to_texels", GESSO_INT, .value.ints = {batch->keeps_to_texels},
         .optional = true},
        {"gesso_premultiplies", GESSO_INT, .value.ints = {premultiplies}, .optional = true},
        {"gesso_alpha_form", GESSO_VEC2,
         .value.floats = {paint->premultiplied, paint->premultiplied}, .optional = true}};
    gesso_attribute limits = {"gesso_limits", canvas->batcher.vertex_buffer,
                              .offset = offsetof(gesso_sprite_vertex, limits),
                              .stride = sizeof(gesso_sprite_vertex), .optional = true};
    gesso_draw_call call = {
        .program =
            paint->program ? paint->program : plain_program(canvas, batch->keeps_to_texels, error),
        .attributes = &limits,
        .attribute_count = !paint->program,
        .indices = canvas->batcher.index_buffer,
        .first = batch->first * QUAD_INDICES,
        .count = batch->count * QUAD_INDICES,
        .uniforms = form,
        .uniform_count = GESSO_COUNT(form),
        .state.blend =
            paint->premultiplied || premultiplies ? BLENDS[batch->blend] : GESSO_BLEND_ALPHA,
        .name = "sprites"};
    float twice = 2 * (float)GESSO_MAX(view->scale, 1);
    const float projection[4][4] = {
        {twice / (float)view->width}, {0, twice / (float)view->height}, {0, 0, -1}, {-1, -1, 0, 1}};
    gesso_shader_inputs inputs = inputs_of(canvas, paint, view);
    inputs.view_matrix = GESSO_IDENTITY;
    inputs.projection_matrix = (const float *)projection;
    gesso_bound_call bound;
    return call.program && gesso_draw_call_bind(&call, &inputs, &bound, error) &&
           gesso_frame_add(frame, &bound.call, error);
}

static gesso_quads quads_of(const gesso_sprite_batcher *batcher, const gesso_sprite_batch *batch) {
    if (batch->has_shapes) {
        return (gesso_quads){.count = batch->count,
                             .shapes = batcher->shapes.shapes.items + batch->first,
                             .points = batcher->shapes.points.items};
    }
    return (gesso_quads){batcher->vertices + CORNERS * batch->first, batch->count,
                         batch->paint.texture, .premultiplied = batch->paint.premultiplied};
}

/* The largest plain batch, if the CPU is to draw that; else NULL. */
static const gesso_sprite_batch *choose_crowd(gesso_canvas *canvas, const gesso_view *view) {
    const gesso_sprite_batcher *batcher = &canvas->batcher;
    const gesso_sprite_batch *largest = NULL;
    for (size_t i = 0; i < batcher->batch_count; i++) {
        const gesso_sprite_batch *batch = &batcher->batches[i];
        bool is_plain = !batch->paint.program && batch->blend == GESSO_NODE_NORMAL;
        largest = is_plain && (!largest || batch->count > largest->count) ? batch : largest;
    }
    gesso_quads quads = largest ? quads_of(batcher, largest) : (gesso_quads){0};
    return largest && gesso_crowd_pays(canvas->context, &quads, view) ? largest : NULL;
}

static bool add_calls(gesso_canvas *canvas, const gesso_view *view, gesso_frame *frame,
                      gesso_error *error) {
    gesso_sprite_batcher *batcher = &canvas->batcher;
    gesso_context *context = canvas->context;
    const gesso_sprite_batch *crowd = choose_crowd(canvas, view);
    size_t counts[2] = {batcher->quad_count, batcher->shapes.shapes.count}; /* that GL draws */
    if (crowd) {
        counts[crowd->has_shapes] -= crowd->count;
    }
    bool ok = (counts[0] == 0 || upload(batcher, context, error)) &&
              (counts[1] == 0 || gesso_shape_list_upload(&batcher->shapes, context, error));
    for (size_t i = 0; ok && i < batcher->batch_count; i++) {
        const gesso_sprite_batch *batch = &batcher->batches[i];
        if (crowd && batch == crowd) {
            gesso_quads quads = quads_of(batcher, batch);
            ok = gesso_crowd_draw(&batcher->crowd, context, &quads, view, frame, error);
        } else if (batch->has_shapes) {
            gesso_shape_run run = {batch->first, batch->count, batch->has_points,
                                   BLENDS[batch->blend]};
            ok = gesso_shape_list_draw(&batcher->shapes, context, run, view, frame, error);
        } else {
            ok = add_call(canvas, batch, view, frame, error);
        }
    }
    return ok;
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_canvas *canvas = user;
    gesso_sprite_batcher *batcher = &canvas->batcher;
    if (view->stage == GESSO_VIEW_SURVEY) {
        return true;
    }
    gesso_rect tile = gesso_lens_of(view).tile;
    float scale = (float)GESSO_MAX(view->scale, 1);
    gathering work = {
        .batcher = batcher,
        .low = {(float)tile.x / scale, (float)tile.y / scale},
        .high = {(float)(tile.x + tile.width) / scale, (float)(tile.y + tile.height) / scale},
        .has_samples = scale > 1 || view->offset[0] != 0 || view->offset[1] != 0,
        .whole = {0, 0, 1, 1},
        .error = error};
    batcher->quad_count = batcher->batch_count = 0;
    batcher->shapes.shapes.count = batcher->shapes.points.count = 0;
    canvas->size[0] = (float)view->width / scale;
    canvas->size[1] = (float)view->height / scale;
    return gesso_canvas_walk(canvas, gather, &work) && add_calls(canvas, view, frame, error);
}

gesso_producer gesso_canvas_producer(gesso_canvas *canvas) {
    return (gesso_producer){prepare, canvas};
}

void gesso_sprite_batcher_release(gesso_sprite_batcher *batcher) {
    gesso_buffer_destroy(batcher->vertex_buffer);
    gesso_buffer_destroy(batcher->index_buffer);
    gesso_shape_list_release(&batcher->shapes);
    gesso_crowd_release(&batcher->crowd);
    free(batcher->vertices);
    free(batcher->batches);
    free(batcher->indices);
}
