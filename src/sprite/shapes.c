/* Making shape nodes, placing them in a picture, and drawing them in GL. */
#include "effects/pass.h"
#include "glsl/compose.h"
#include "sprite/canvas.h"

#include <gesso/color.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    POINT_FLOATS = 4,
    POINTS_A_ROW = 1024 /* as in shaders/sprite/shape.glsl */
};

static const float SOLID = 1e9F;

static bool has_points(gesso_node_shape_kind kind) {
    return kind == GESSO_LINE || kind == GESSO_POLYGON;
}

static bool check_desc(const gesso_node_shape_desc *desc, gesso_error *error) {
    if (desc->kind < GESSO_RECTANGLE || desc->kind > GESSO_POLYGON) {
        return gesso_fail(error, "a shape is a rectangle, a circle, a line or a polygon");
    }
    if (!(desc->radius >= 0 && desc->line_width >= 0)) {
        return gesso_fail(error, "a shape's radius and line width must be 0 or more");
    }
    size_t fewest = desc->kind == GESSO_LINE ? 2 : 3;
    return !has_points(desc->kind) ||
           (desc->points && desc->point_count >= fewest &&
            desc->point_count <= GESSO_MOST_SHAPE_POINTS) ||
           gesso_fail(error, "this shape needs from %zu to %d points, not %zu", fewest,
                      GESSO_MOST_SHAPE_POINTS, desc->points ? desc->point_count : 0);
}

static void find_bounds(const float *points, size_t count, size_t stride, float low[2],
                        float high[2]) {
    for (size_t axis = 0; axis < 2; axis++) {
        low[axis] = high[axis] = points[axis];
        for (size_t i = 1; i < count; i++) {
            low[axis] = GESSO_MIN(low[axis], points[i * stride + axis]);
            high[axis] = GESSO_MAX(high[axis], points[i * stride + axis]);
        }
    }
}

/* The box is only for clicks. */
static void take_points(gesso_branch *branch, const gesso_node_shape_desc *desc) {
    gesso_node *node = &branch->node;
    node->shape.point_count = desc->point_count;
    node->shape.points = memcpy(branch + 1, desc->points, desc->point_count * sizeof(float[2]));
    float low[2];
    float high[2];
    find_bounds(desc->points, desc->point_count, 2, low, high);
    for (int i = 0; i < 2; i++) {
        node->size[i] = high[i] - low[i] + node->shape.line_width;
        node->anchor[i] =
            node->size[i] > 0 ? (node->shape.line_width / 2 - low[i]) / node->size[i] : 0;
    }
}

gesso_node *gesso_node_add_shape(gesso_node *parent, const gesso_node_shape_desc *desc,
                                 gesso_error *error) {
    gesso_node_shape shape = {desc->kind, .radius = desc->radius, .line_width = desc->line_width};
    size_t point_count = has_points(desc->kind) ? desc->point_count : 0;
    gesso_branch *branch;
    if (!check_desc(desc, error) ||
        !gesso_color_parse(desc->color ? desc->color : "black", shape.color, error) ||
        !(branch = gesso_branch_add(parent, &desc->place, point_count, error))) {
        return NULL;
    }
    gesso_node *node = &branch->node;
    shape.line_width = shape.kind == GESSO_LINE && shape.line_width == 0 ? 1 : shape.line_width;
    node->shape = shape;
    memcpy(node->size, desc->size, sizeof node->size);
    if (point_count > 0) {
        take_points(branch, desc);
    } else if (shape.kind == GESSO_CIRCLE && desc->radius > 0) {
        node->size[0] = node->size[1] = 2 * desc->radius;
        if (node->anchor[0] == 0 && node->anchor[1] == 0) {
            node->anchor[0] = node->anchor[1] = 0.5F;
        }
    }
    return node;
}

static void to_picture(const gesso_node_pose *pose, const float point[2], float placed[2]) {
    for (int i = 0; i < 2; i++) {
        placed[i] = pose->origin[i] + pose->across[i] * point[0] + pose->up[i] * point[1];
    }
}

static float length_of(float x, float y) {
    return sqrtf(x * x + y * y);
}

static float area_of(const gesso_node_pose *pose) {
    return fabsf(pose->across[0] * pose->up[1] - pose->across[1] * pose->up[0]);
}

static void place_box(gesso_placed_shape *placed, const gesso_node *node,
                      const gesso_node_pose *pose) {
    const float middle[2] = {(0.5F - node->anchor[0]) * node->size[0],
                             (0.5F - node->anchor[1]) * node->size[1]};
    to_picture(pose, middle, placed->center);
    float scales[2];
    for (int i = 0; i < 2; i++) {
        const float *side = i == 0 ? pose->up : pose->across;
        float shrink = 1 / length_of(side[0], side[1]);
        placed->normals[i][0] = side[1] * shrink;
        placed->normals[i][1] = -side[0] * shrink;
        scales[i] = area_of(pose) * shrink;
        placed->half[i] = fabsf(node->size[i]) * scales[i] / 2;
    }
    float scale = GESSO_MIN(scales[0], scales[1]);
    float least = GESSO_MIN(placed->half[0], placed->half[1]);
    float width = node->shape.line_width > 0 ? node->shape.line_width * scale : SOLID;
    placed->thickness = GESSO_MIN(width, 2 * least);
    if (node->shape.kind == GESSO_CIRCLE) {
        const float roundness = 1e-3F;
        placed->radius = fabsf(placed->half[0] - placed->half[1]) < roundness ? least : -1;
    } else {
        placed->radius = GESSO_MIN(GESSO_MAX(node->shape.radius * scale, 0), least);
    }
}

/* One stretch of line is a box with round ends. */
static void place_segment(gesso_placed_shape *placed, const float *from, const float *to) {
    float length = length_of(to[0] - from[0], to[1] - from[1]);
    for (int i = 0; i < 2; i++) {
        placed->center[i] = (from[i] + to[i]) / 2;
        placed->normals[0][i] = length > 0 ? (to[i] - from[i]) / length : (float)i;
    }
    placed->normals[1][0] = -placed->normals[0][1];
    placed->normals[1][1] = placed->normals[0][0];
    placed->half[0] = length / 2 + placed->radius;
    placed->half[1] = placed->radius;
}

/* 1 for a convex outline that runs anticlockwise, -1 clockwise, and else 0. Its last point repeats
 * the first. A star also turns one way only, but goes to and fro more than once. */
static float convex_sense(const float *points, size_t count) {
    const float *end = points + POINT_FLOATS * (count - 1);
    float before[2] = {end[0] - end[-POINT_FLOATS], end[1] - end[1 - POINT_FLOATS]};
    size_t turns[2] = {0};
    int reversals = 0;
    for (const float *at = points; at < end; at += POINT_FLOATS) {
        float edge[2] = {at[POINT_FLOATS] - at[0], at[POINT_FLOATS + 1] - at[1]};
        float turn = before[0] * edge[1] - before[1] * edge[0];
        turns[0] += turn > 0;
        turns[1] += turn < 0;
        reversals += (before[0] > 0) != (edge[0] > 0);
        memcpy(before, edge, sizeof edge);
    }
    return reversals > 2 ? 0 : (float)((turns[0] == count - 1) - (turns[1] == count - 1));
}

/* A point's distance outside an edge is then the dot product of (x, y, 1) with it. */
static void make_edges(float *points, size_t count, float sense) {
    for (float *at = points; count-- > 1; at += POINT_FLOATS) {
        float normal[2] = {at[POINT_FLOATS + 1] - at[1], at[0] - at[POINT_FLOATS]};
        float shrink = sense / length_of(normal[0], normal[1]);
        at[2] = -(normal[0] * at[0] + normal[1] * at[1]) * shrink;
        at[0] = normal[0] * shrink;
        at[1] = normal[1] * shrink;
    }
}

static bool place_points(gesso_placed_shape *placed, gesso_shape_list *list,
                         const gesso_node_shape *shape, const gesso_node_pose *pose,
                         gesso_error *error) {
    size_t count = shape->point_count + (shape->kind == GESSO_POLYGON);
    /* A whole row to spare, so that the texture can be filled from it. */
    if (!GESSO_RESERVE(list->points, list->points.count + POINT_FLOATS * (count + POINTS_A_ROW),
                       error)) {
        return false;
    }
    float *points = list->points.items + list->points.count;
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        float *point = points + POINT_FLOATS * i;
        to_picture(pose, shape->points[i < shape->point_count ? i : 0], point);
        sum += point[0] + point[1];
    }
    float width = GESSO_MAX(shape->line_width, 0) * sqrtf(area_of(pose));
    placed->radius = width / 2;
    placed->thickness = width > 0 || shape->kind == GESSO_LINE ? width : SOLID;
    if (count == 2) {
        place_segment(placed, points, points + POINT_FLOATS);
        return true;
    }
    float low[2];
    float high[2];
    find_bounds(points, count, POINT_FLOATS, low, high);
    for (int i = 0; i < 2; i++) {
        placed->center[i] = isfinite(sum) ? (low[i] + high[i]) / 2 : NAN;
        placed->half[i] = (high[i] - low[i] + width) / 2;
        placed->normals[i][i] = 1;
    }
    float sense = placed->thickness == SOLID ? convex_sense(points, count) : 0;
    if (sense != 0) {
        placed->radius = -1;
        make_edges(points, count, sense);
    }
    size_t first = list->points.count / POINT_FLOATS;
    placed->first_point = (float)first;
    placed->point_count = (float)count;
    list->points.count += POINT_FLOATS * count;
    return true;
}

static void find_reach(gesso_placed_shape *shape) {
    float(*normals)[2] = shape->normals;
    float spread = 1 / fabsf(normals[0][0] * normals[1][1] - normals[0][1] * normals[1][0]);
    for (int i = 0; i < 2; i++) {
        shape->reach[i] = spread * ((shape->half[0] + 0.5F) * fabsf(normals[1][1 - i]) +
                                    (shape->half[1] + 0.5F) * fabsf(normals[0][1 - i]));
    }
}

bool gesso_shape_list_add(gesso_shape_list *list, const gesso_node *node,
                          const gesso_node_pose *pose, gesso_error *error) {
    const gesso_node_shape *shape = &node->shape;
    if (list->shapes.count == list->shapes.capacity &&
        !GESSO_RESERVE(list->shapes, list->shapes.count + 1, error)) {
        return false;
    }
    gesso_placed_shape *placed = &list->shapes.items[list->shapes.count++];
    *placed = (gesso_placed_shape){0};
    if (area_of(pose) == 0 || (has_points(shape->kind) && shape->point_count < 2)) {
        return true;
    }
    float alpha = gesso_saturate(shape->color[3] * pose->color[3]) * UINT8_MAX;
    for (int i = 0; i < 3; i++) {
        placed->color[i] =
            (uint8_t)(gesso_saturate(shape->color[i] * pose->color[i]) * alpha + 0.5F);
    }
    placed->color[3] = (uint8_t)(alpha + 0.5F);
    if (!has_points(shape->kind)) {
        place_box(placed, node, pose);
    } else if (!place_points(placed, list, shape, pose, error)) {
        return false;
    }
    find_reach(placed);
    return true;
}

static bool upload_points(gesso_shape_list *list, gesso_context *context, gesso_error *error) {
    int rows = (int)gesso_divide_up(list->points.count / POINT_FLOATS, POINTS_A_ROW);
    if (!list->point_texture || gesso_texture_rect(list->point_texture).height < rows) {
        gesso_texture_desc desc = {POINTS_A_ROW, 2 * rows, .format = GESSO_TEXEL_RGBA32F};
        gesso_texture_destroy(list->point_texture);
        list->point_texture = gesso_texture_create(context, &desc, error);
    }
    return list->point_texture &&
           gesso_texture_update(list->point_texture, (gesso_rect){0, 0, POINTS_A_ROW, rows},
                                list->points.items, error);
}

bool gesso_shape_list_upload(gesso_shape_list *list, gesso_context *context, gesso_error *error) {
    gesso_buffer_desc desc = {list->shapes.items,
                              .size = list->shapes.count * sizeof(gesso_placed_shape)};
    return gesso_buffer_refill(&list->buffer, context, &desc, error) &&
           (list->points.count == 0 || upload_points(list, context, error));
}

bool gesso_shape_list_draw(gesso_shape_list *list, gesso_context *context, gesso_shape_run run,
                           const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    static const gesso_attribute MEMBERS[] = {
        {"box", .offset = offsetof(gesso_placed_shape, center)},
        {"normals", .offset = offsetof(gesso_placed_shape, normals)},
        {"form", .offset = offsetof(gesso_placed_shape, radius)},
        {"color", .format = GESSO_ATTRIBUTE_UNORM8, .offset = offsetof(gesso_placed_shape, color)}};
    gesso_program **program = &list->programs[run.has_points];
    if (!*program) {
        gesso_program_parts parts = {{gesso_builtin_shader("sprite/shape_vertex.glsl")},
                                     {gesso_builtin_shader("sprite/shape.glsl")}};
        *program = gesso_program_compose(context, run.has_points ? "#define HAS_POINTS\n" : NULL,
                                         &parts, error);
    }
    gesso_rect tile = gesso_lens_of(view).tile;
    gesso_attribute attributes[GESSO_COUNT(MEMBERS)];
    gesso_uniform uniforms[] = {
        {"tile", GESSO_VEC4,
         .value.floats = {(float)tile.x, (float)tile.y, (float)tile.width, (float)tile.height}},
        {"scale", GESSO_FLOAT, .value.floats = {(float)GESSO_MAX(view->scale, 1)}},
        {"points", GESSO_SAMPLER, .value.texture = list->point_texture}};
    gesso_draw_call call = {.program = *program,
                            .primitive = GESSO_TRIANGLE_STRIP,
                            .attributes = attributes,
                            .count = GESSO_QUAD_CORNERS,
                            .instance_count = run.count,
                            .uniforms = uniforms,
                            .uniform_count = GESSO_COUNT(uniforms) - !run.has_points,
                            .state.blend = run.blend,
                            .name = "shapes"};
    gesso_add_instance_attributes(&call, MEMBERS, GESSO_COUNT(MEMBERS), list->buffer, run.first,
                                  sizeof(gesso_placed_shape));
    return *program && gesso_frame_add(frame, &call, error);
}

void gesso_shape_list_release(gesso_shape_list *list) {
    gesso_buffer_destroy(list->buffer);
    gesso_texture_destroy(list->point_texture);
    free(list->shapes.items);
    free(list->points.items);
}
