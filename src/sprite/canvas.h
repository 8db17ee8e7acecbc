/* What the files of this folder share. */
#ifndef GESSO_SPRITE_CANVAS_H
#define GESSO_SPRITE_CANVAS_H

#include "sprite/crowd.h"

#include <gesso/sprite.h>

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
} gesso_branch;

/* A node's frame in the picture, and the colour that it has gathered from its parents. */
typedef struct gesso_pose {
    float across[2], up[2], origin[2];
    float color[4];
} gesso_pose;

/* Neighbours in drawing order that one call draws. */
typedef struct gesso_sprite_batch {
    gesso_sprite_paint paint;
    bool keeps_to_texels;
    size_t first_quad;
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
};

/* Brings the size and paint of a label or a menu up to date. */
void gesso_branch_measure(gesso_branch *branch);

/* Sets its size, and the places of its items. */
void gesso_menu_line_up(gesso_branch *menu);

/* False ends the walk. */
typedef bool (*gesso_node_visitor)(void *user, gesso_branch *branch, const gesso_pose *pose);

/* Visits the nodes that are not hidden, in drawing order, with labels measured and menus lined up.
 * Returns false if a visit did. */
bool gesso_canvas_walk(gesso_canvas *canvas, gesso_node_visitor visit, void *user);

/* The paint that the descriptor's files make. */
bool gesso_canvas_load(gesso_canvas *canvas, const gesso_sprite_desc *desc,
                       gesso_sprite_paint *paint, gesso_error *error);
void gesso_canvas_release_files(gesso_canvas *canvas);

void gesso_sprite_batcher_release(gesso_sprite_batcher *batcher);

#endif
