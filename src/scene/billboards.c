/* Billboards are copies of a square, and a line is two copies of a triangle. Their transforms are
 * worked out for each camera, so the pipeline sees only meshes. */
#include "base/memory.h"
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <gesso/billboards.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_CORNERS = 3,
    BILLBOARD_CORNERS = 6
};

static const float DEFAULT_LINE_PIXELS = 1.5F;
/* Of a line that no camera has seen, as a share of its length. */
static const float HAIR = 1e-4F;

typedef struct item {
    vec3 from, to; /* a billboard's centre, and its size */
} item;

/* The three arrays follow it in its allocation. */
typedef struct gesso_facing {
    bool is_of_lines, is_upright, has_colors;
    float line_pixels;
    size_t count, capacity;
    item *items;
    float (*transforms)[4][4]; /* for each copy */
    uint32_t *colors;
} gesso_facing;

/* A camera, as these need it. */
typedef struct sight {
    vec3 eye, right, up, back;
    float pixel; /* how long one is, at a depth of 1 if in perspective */
    float near_distance;
    bool has_perspective;
} sight;

static void set_columns(float transform[4][4], vec3 across, vec3 up, vec3 out, vec3 origin) {
    float *columns[] = {across, up, out, origin};
    for (int i = 0; i < 4; i++) {
        glm_vec3_copy(columns[i], transform[i]);
        transform[i][3] = i == 3 ? 1 : 0;
    }
}

static void face_billboard(item *board, bool is_upright, sight *seen, float transform[4][4]) {
    vec3 axes[3];
    glm_vec3_copy(seen->right, axes[0]);
    glm_vec3_copy(is_upright ? GLM_YUP : seen->up, axes[1]);
    if (is_upright) {
        axes[0][1] = 0;
        axes[0][0] += glm_vec3_norm2(axes[0]) == 0 ? 1 : 0;
        glm_vec3_normalize(axes[0]);
    }
    glm_vec3_cross(axes[0], axes[1], axes[2]);
    for (int i = 0; i < 3; i++) {
        glm_vec3_scale(axes[i], board->to[i % 2], axes[i]);
    }
    set_columns(transform, axes[0], axes[1], axes[2], board->from);
}

static void set_triangle(float transform[4][4], vec3 corner, vec3 beside, vec3 far) {
    vec3 sides[3];
    glm_vec3_sub(beside, corner, sides[0]);
    glm_vec3_sub(far, corner, sides[1]);
    glm_vec3_cross(sides[0], sides[1], sides[2]);
    glm_vec3_scale_as(sides[2], glm_vec3_norm(sides[0]), sides[2]);
    set_columns(transform, sides[0], sides[1], sides[2], corner);
}

static float depth_of(vec3 point, sight *seen) {
    return glm_vec3_dot(seen->eye, seen->back) - glm_vec3_dot(point, seen->back);
}

/* Cuts off what is nearer than the near plane, unless that is all of it. */
static void clip_line(vec3 ends[2], sight *seen) {
    float past[2] = {depth_of(ends[0], seen) - seen->near_distance,
                     depth_of(ends[1], seen) - seen->near_distance};
    if (seen->has_perspective && (past[0] < 0) != (past[1] < 0)) {
        glm_vec3_lerp(ends[0], ends[1], past[0] / (past[0] - past[1]), ends[past[1] < 0]);
    }
}

/* A rectangle on the screen, which reaches half its width past each end. */
static void face_line(item line, float pixels, sight *seen, float transforms[2][4][4]) {
    vec3 ends[2];
    memcpy(ends, &line, sizeof ends);
    clip_line(ends, seen);
    float depths[2];
    vec2 way = {0};
    for (int i = 0; i < 2; i++) {
        vec3 from_eye;
        glm_vec3_sub(ends[i], seen->eye, from_eye);
        depths[i] = seen->has_perspective ? fmaxf(depth_of(ends[i], seen), seen->near_distance) : 1;
        float weight = (i == 0 ? -1 : 1) / depths[i];
        way[0] += glm_vec3_dot(from_eye, seen->right) * weight;
        way[1] += glm_vec3_dot(from_eye, seen->up) * weight;
    }
    way[0] += glm_vec2_norm(way) == 0 ? 1 : 0;
    glm_vec2_normalize(way);
    vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        float half = pixels * seen->pixel * depths[i / 2] / 2;
        float along = i / 2 ? half : -half;
        float aside = i % 2 ? half : -half;
        glm_vec3_copy(ends[i / 2], corners[i]);
        glm_vec3_muladds(seen->right, along * way[0] - aside * way[1], corners[i]);
        glm_vec3_muladds(seen->up, along * way[1] + aside * way[0], corners[i]);
    }
    set_triangle(transforms[0], corners[0], corners[1], corners[2]);
    set_triangle(transforms[1], corners[3], corners[2], corners[1]);
}

/* With no camera, as for framing, billboards face +z and lines are hairs. */
static bool face(gesso_object *object, const sight *camera, gesso_error *error) {
    gesso_facing *facing = object->facing;
    sight seen = camera ? *camera : (sight){.right = {1, 0, 0}, .up = {0, 1, 0}, .back = {0, 0, 1}};
    for (size_t i = 0; i < facing->count; i++) {
        item *next = &facing->items[i];
        if (!facing->is_of_lines) {
            face_billboard(next, facing->is_upright, &seen, facing->transforms[i]);
            continue;
        }
        seen.pixel = camera ? seen.pixel : HAIR * glm_vec3_distance(next->from, next->to);
        face_line(*next, facing->line_pixels, &seen, facing->transforms + 2 * i);
    }
    gesso_copies copies = {facing->transforms[0][0], facing->count * (facing->is_of_lines ? 2 : 1),
                           facing->has_colors ? facing->colors : NULL, .is_exact = true};
    return gesso_object_place(object, &copies, error);
}

bool gesso_scene_face_view(gesso_scene *scene, const gesso_view *view, gesso_error *error) {
    if (!scene->has_had_facing) {
        return true;
    }
    gesso_lens lens = gesso_lens_of(view);
    sight seen = {.pixel = lens.step * (float)GESSO_MAX(view->scale, 1),
                  .near_distance = lens.near_distance,
                  .has_perspective = lens.perspective != 0};
    for (int i = 0; i < 3; i++) {
        seen.eye[i] = (float)lens.eye[i];
        seen.right[i] = (float)lens.axes[0][i];
        seen.up[i] = (float)lens.axes[1][i];
        seen.back[i] = (float)lens.axes[2][i];
    }
    /* What is found once for the scene, such as its shadows, holds through a picture's parts. */
    uint64_t revision = scene->revision;
    bool ok = true;
    for (gesso_object *object = NULL; ok && (object = gesso_next_object(scene, object));) {
        ok = !object->facing || face(object, &seen, error);
    }
    scene->revision = view->stage == GESSO_VIEW_PART ? revision : scene->revision;
    return ok;
}

static bool check_numbers(const float *numbers, size_t count, gesso_error *error) {
    bool are_sound = numbers || count == 0;
    for (size_t i = 0; are_sound && i < count; i++) {
        are_sound = fabsf(numbers[i]) < (float)GESSO_FARTHEST_DRAWN / 4;
    }
    return are_sound || gesso_fail(error, "a point or a size is missing, not finite, or too large");
}

/* Gives the object room for that many, and leaves it as it was on failure. */
static gesso_facing *make_room(gesso_object *object, bool is_of_lines, size_t count,
                               gesso_error *error) {
    gesso_facing *facing = object->facing;
    if (facing && count <= facing->capacity) {
        return facing;
    }
    size_t capacity = count + count / 2;
    size_t copies = is_of_lines ? 2 : 1;
    size_t bytes = sizeof(item) + copies * (sizeof *facing->transforms + sizeof *facing->colors);
    if (!(facing = gesso_allocate(capacity + 2, bytes, error))) {
        return NULL;
    }
    *facing = (gesso_facing){is_of_lines, .capacity = capacity, .items = (item *)(facing + 1)};
    facing->transforms = (float(*)[4][4])(facing->items + capacity);
    facing->colors = (uint32_t *)(facing->transforms + copies * capacity);
    gesso_copies all = {facing->transforms[0][0], .count = copies * capacity};
    if (!gesso_object_admit_copies(object, &all, error)) {
        free(facing);
        return NULL;
    }
    free(object->facing);
    return object->facing = facing;
}

static bool check_kind(const gesso_object *object, bool is_of_lines, gesso_error *error) {
    return (object->facing && object->facing->is_of_lines == is_of_lines) ||
           gesso_fail(error, "the object is not of %s", is_of_lines ? "lines" : "billboards");
}

bool gesso_object_update_billboards(gesso_object *object, const gesso_billboards_desc *desc,
                                    gesso_error *error) {
    gesso_facing *facing;
    if (!check_kind(object, false, error) ||
        !check_numbers(desc->centers, 3 * desc->count, error) ||
        !check_numbers(desc->scales, desc->scales ? desc->count : 0, error) ||
        !check_numbers(desc->size, 2, error) ||
        !(facing = make_room(object, false, desc->count, error))) {
        return false;
    }
    facing->count = desc->count;
    facing->is_upright = desc->is_upright;
    facing->has_colors = desc->colors != NULL;
    float width = desc->size[0] != 0 ? desc->size[0] : 1;
    float height = desc->size[1] != 0 ? desc->size[1] : width;
    for (size_t i = 0; i < desc->count; i++) {
        float scale = desc->scales ? desc->scales[i] : 1;
        facing->items[i] = (item){.to = {width * scale, height * scale}};
        memcpy(facing->items[i].from, desc->centers + 3 * i, sizeof(vec3));
        facing->colors[i] = desc->colors ? desc->colors[i] : 0;
    }
    return face(object, NULL, error);
}

bool gesso_object_update_lines(gesso_object *object, const gesso_lines_desc *desc,
                               gesso_error *error) {
    size_t step = desc->is_joined ? 1 : 2;
    size_t count = desc->point_count < 2 ? 0 : (desc->point_count - 2) / step + 1;
    if (desc->point_count % step != 0 || !(desc->width >= 0 && desc->width < UINT16_MAX)) {
        return gesso_fail(error, "lines need two points each, and a positive width");
    }
    gesso_facing *facing;
    if (!check_kind(object, true, error) ||
        !check_numbers(desc->points, 3 * desc->point_count, error) ||
        !(facing = make_room(object, true, count, error))) {
        return false;
    }
    facing->count = count;
    facing->line_pixels = desc->width > 0 ? desc->width : DEFAULT_LINE_PIXELS;
    facing->has_colors = true;
    for (size_t i = 0; i < count; i++) {
        memcpy(&facing->items[i], desc->points + 3 * step * i, sizeof(item));
        facing->colors[2 * i] = facing->colors[2 * i + 1] =
            desc->colors ? desc->colors[i] : desc->color;
    }
    return face(object, NULL, error);
}

/* The scene's one triangle for lines, or its one square. */
static gesso_mesh *shared_mesh(gesso_scene *scene, size_t corners, gesso_error *error) {
    static const float TRIANGLE[LINE_CORNERS][5] = {{0}, {1, 0}, {0, 1}};
    static const float SQUARE[BILLBOARD_CORNERS][5] = {
        {-0.5F, -0.5F, 0, 0, 1}, {0.5F, -0.5F, 0, 1, 1}, {-0.5F, 0.5F, 0, 0, 0},
        {-0.5F, 0.5F, 0, 0, 0},  {0.5F, -0.5F, 0, 1, 1}, {0.5F, 0.5F, 0, 1, 0}};
    for (gesso_link *link = scene->meshes.next; link != &scene->meshes; link = link->next) {
        gesso_mesh *mesh = (gesso_mesh *)link;
        if (mesh->is_for_facing && 3 * mesh->arrays.data.triangle_count == corners) {
            return mesh;
        }
    }
    const float *vertices = corners == LINE_CORNERS ? TRIANGLE[0] : SQUARE[0];
    gesso_mesh_desc desc = {
        corners, {vertices, sizeof *SQUARE}, .texcoords = {vertices + 3, sizeof *SQUARE}};
    gesso_mesh *mesh = gesso_mesh_create(scene, &desc, error);
    if (mesh) {
        mesh->is_for_facing = true;
    }
    return mesh;
}

static gesso_object *add_empty(gesso_scene *scene, bool is_of_lines, gesso_material material,
                               gesso_error *error) {
    gesso_mesh_object_desc desc = {
        shared_mesh(scene, is_of_lines ? LINE_CORNERS : BILLBOARD_CORNERS, error),
        .material = material};
    gesso_object *object = desc.mesh && (desc.look = gesso_shared_look(scene, "unlit", error))
                               ? gesso_scene_add_mesh(scene, &desc, error)
                               : NULL;
    scene->has_had_facing = true;
    if (object && !make_room(object, is_of_lines, 0, error)) {
        gesso_object_destroy(object);
        return NULL;
    }
    return object;
}

static gesso_object *keep_if(bool ok, gesso_object *object) {
    gesso_object_destroy(ok ? NULL : object);
    return ok ? object : NULL;
}

gesso_object *gesso_scene_add_billboards(gesso_scene *scene, const gesso_billboards_desc *desc,
                                         gesso_error *error) {
    gesso_material material = {{1, 1, 1, 1}, .textures = {desc->texture}};
    if (desc->texture) {
        material.alpha_mode = desc->is_soft ? GESSO_MODEL_ALPHA_BLEND : GESSO_MODEL_ALPHA_MASK;
    }
    gesso_object *object = add_empty(scene, false, material, error);
    return keep_if(object && gesso_object_update_billboards(object, desc, error), object);
}

gesso_object *gesso_scene_add_lines(gesso_scene *scene, const gesso_lines_desc *desc,
                                    gesso_error *error) {
    gesso_object *object = add_empty(scene, true, (gesso_material){.color = {1, 1, 1, 1}}, error);
    return keep_if(object && gesso_object_update_lines(object, desc, error), object);
}
