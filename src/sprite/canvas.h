/* What the files of this folder share. */
#ifndef GESSO_SPRITE_CANVAS_H
#define GESSO_SPRITE_CANVAS_H

#include "sprite/crowd.h"

#include <gesso/sprite.h>

typedef struct gesso_motion gesso_motion;

/* Every node is the start of one of these. */
typedef struct gesso_branch {
    gesso_node node;
    struct gesso_branch *next, *previous, *first, *last, *parent;
    gesso_canvas *canvas;
    gesso_label *label;
    uint64_t serial; /* orders siblings of one z */
    int depth;
    bool is_menu, is_row;
    float padding;
    gesso_motion *motions;
    size_t ended_count; /* of its motions on the canvas's list */
} gesso_branch;

/* A node's frame in the picture, and the colour that it has gathered from its parents. */
typedef struct gesso_node_pose {
    float across[2], up[2], origin[2];
    float color[4];
    gesso_node_blend blend;
} gesso_node_pose;

/* Neighbours in drawing order that one call draws. */
typedef struct gesso_sprite_batch {
    gesso_sprite_paint paint;
    bool keeps_to_texels;
    gesso_node_blend blend;
    bool has_shapes, has_points; /* in place of sprites; some of them lines or polygons */
    size_t first, count;         /* of the quads, or of the shapes */
} gesso_sprite_batch;

typedef struct gesso_sprite_batcher {
    gesso_sprite_vertex *vertices;
    size_t quad_count, quad_capacity;
    gesso_sprite_batch *batches;
    size_t batch_count, batch_capacity;
    uint32_t *indices;
    size_t indexed_quads, index_capacity;
    gesso_buffer *vertex_buffer, *index_buffer;
    gesso_program *programs[2]; /* by `keeps_to_texels`; the context owns them */
    gesso_shape_list shapes;
    gesso_crowd crowd;
} gesso_sprite_batcher;

typedef struct gesso_sprite_file gesso_sprite_file;

struct gesso_canvas {
    gesso_branch root;
    gesso_context *context;
    gesso_canvas_desc desc;
    uint64_t nodes_made;
    gesso_branch *selected, *pressed;
    gesso_font *font; /* for labels that name none */
    gesso_sprite_file *files;
    gesso_sprite_batcher batcher;
    float size[2];               /* of the last picture */
    struct gesso_screen *screen; /* that it belongs to, or NULL */
    size_t motion_count;
    gesso_motion *ended; /* those whose actions are about to run */
};

/* NaN becomes 0. */
static inline float gesso_saturate(float value) {
    return value > 0 ? GESSO_MIN(value, 1) : 0;
}

/* Adds a node with room for that many points after it. */
gesso_branch *gesso_branch_add(gesso_node *parent, const gesso_node_place *place,
                               size_t point_count, gesso_error *error);

/* Appends a node's shape, as the picture has it, to the list. */
bool gesso_shape_list_add(gesso_shape_list *list, const gesso_node *node,
                          const gesso_node_pose *pose, gesso_error *error);

/* Brings the size and paint of a label or a menu up to date. */
void gesso_branch_measure(gesso_branch *branch);

/* Sets its size, and the places of its items. */
void gesso_menu_line_up(gesso_branch *menu);

/* False ends the walk. */
typedef bool (*gesso_node_visitor)(void *user, gesso_branch *branch, const gesso_node_pose *pose);

/* Visits the nodes that are not hidden, in drawing order, with labels measured and menus lined up.
 * Returns false if a visit did. */
bool gesso_canvas_walk(gesso_canvas *canvas, gesso_node_visitor visit, void *user);

/* The paint that the descriptor's files make. */
bool gesso_canvas_load(gesso_canvas *canvas, const gesso_sprite_desc *desc,
                       gesso_sprite_paint *paint, gesso_error *error);
gesso_texture *gesso_canvas_load_tiles(gesso_canvas *canvas, const char *path, gesso_error *error);
void gesso_canvas_release_files(gesso_canvas *canvas);

void gesso_sprite_batcher_release(gesso_sprite_batcher *batcher);

#endif
