/* Making and destroying canvases and their nodes. */
#include "base/memory.h"
#include "gpu/internal.h"
#include "spatial/lens.h"
#include "sprite/canvas.h"
#include "text/label.h"

#include <gesso/tween.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_PRINT_BYTES = 1000
};

static gesso_node placed_node(const gesso_node_place *given) {
    gesso_node_place place = given ? *given : (gesso_node_place){0};
    return (gesso_node){.position = {place.position[0], place.position[1]},
                        .anchor = {place.anchor[0], place.anchor[1]},
                        .scale = {1, 1},
                        .rotation_degrees = place.rotation_degrees,
                        .z = place.z,
                        .tint = {1, 1, 1},
                        .opacity = 1,
                        .origin = {place.origin[0], place.origin[1]}};
}

gesso_canvas *gesso_canvas_create(gesso_context *context, const gesso_canvas_desc *desc,
                                  gesso_error *error) {
    gesso_canvas *canvas = gesso_allocate(1, sizeof *canvas, error);
    if (canvas) {
        *canvas = (gesso_canvas){.root = {placed_node(NULL), .canvas = canvas},
                                 .context = context,
                                 .desc = desc ? *desc : (gesso_canvas_desc){0}};
    }
    return canvas;
}

static void free_branch(gesso_branch *branch) {
    gesso_canvas *canvas = branch->canvas;
    canvas->selected = canvas->selected == branch ? NULL : canvas->selected;
    canvas->pressed = canvas->pressed == branch ? NULL : canvas->pressed;
    gesso_node_stop(&branch->node);
    gesso_label_destroy(branch->label);
    free(branch);
}

static void destroy_children(gesso_branch *parent) {
    for (gesso_branch *child = parent->first; child;) {
        gesso_branch *next = child->next;
        destroy_children(child);
        free_branch(child);
        child = next;
    }
    parent->first = parent->last = NULL;
}

void gesso_canvas_destroy(gesso_canvas *canvas) {
    if (canvas) {
        destroy_children(&canvas->root);
        gesso_node_stop(&canvas->root.node);
        gesso_font_destroy(canvas->font);
        gesso_canvas_release_files(canvas);
        gesso_sprite_batcher_release(&canvas->batcher);
        free(canvas);
    }
}

gesso_node *gesso_canvas_root(gesso_canvas *canvas) {
    return &canvas->root.node;
}

gesso_branch *gesso_branch_add(gesso_node *parent, const gesso_node_place *place,
                               size_t point_count, gesso_error *error) {
    gesso_branch *above = (gesso_branch *)parent;
    if (above->depth == GESSO_DEEPEST_NODE) {
        gesso_fail(error, "nodes may nest at most %d deep", GESSO_DEEPEST_NODE);
        return NULL;
    }
    gesso_branch *branch =
        gesso_allocate(1, sizeof *branch + point_count * sizeof(float[2]), error);
    if (!branch) {
        return NULL;
    }
    *branch = (gesso_branch){.node = placed_node(place),
                             .previous = above->last,
                             .parent = above,
                             .canvas = above->canvas,
                             .serial = above->canvas->nodes_made++,
                             .depth = above->depth + 1};
    *(above->last ? &above->last->next : &above->first) = branch;
    above->last = branch;
    return branch;
}

gesso_node *gesso_node_add_group(gesso_node *parent, const gesso_node_place *place,
                                 gesso_error *error) {
    return (gesso_node *)gesso_branch_add(parent, place, 0, error);
}

static bool find_region(const gesso_texture *texture, gesso_rect *region, gesso_error *error) {
    gesso_rect whole = gesso_texture_rect(texture);
    if (region->width == 0 && region->height == 0) {
        *region = whole;
    }
    return (!gesso_rect_is_empty(*region) &&
            gesso_check_inside(*region, whole.width, whole.height, NULL)) ||
           gesso_fail(error, "a region of %dx%d at %d,%d is not inside a texture of %dx%d",
                      region->width, region->height, region->x, region->y, whole.width,
                      whole.height);
}

gesso_node *gesso_node_add_sprite(gesso_node *parent, const gesso_sprite_desc *desc,
                                  gesso_error *error) {
    gesso_sprite_paint paint;
    gesso_rect region = desc->region;
    if (!gesso_canvas_load(((gesso_branch *)parent)->canvas, desc, &paint, error) ||
        (paint.texture && !find_region(paint.texture, &region, error))) {
        return NULL;
    }
    if (!paint.texture && (!paint.program || desc->size[0] == 0 || desc->size[1] == 0)) {
        gesso_fail(error, "a sprite needs an image or a texture, or else a shader and a size");
        return NULL;
    }
    gesso_node *node = gesso_node_add_group(parent, &desc->place, error);
    if (node) {
        node->paint = paint;
        node->region = desc->region;
        node->size[0] = desc->size[0] == 0 ? (float)region.width : desc->size[0];
        node->size[1] = desc->size[1] == 0 ? (float)region.height : desc->size[1];
    }
    return node;
}

gesso_node *gesso_node_add_label(gesso_node *parent, const char *text,
                                 const gesso_label_style *style, const gesso_node_place *place,
                                 gesso_error *error) {
    gesso_canvas *canvas = ((gesso_branch *)parent)->canvas;
    gesso_label_desc desc = {text, .style = style ? *style : (gesso_label_style){0}};
    if (!desc.style.font) {
        if (!canvas->font && !(canvas->font = gesso_font_create(NULL, error))) {
            return NULL;
        }
        desc.style.font = canvas->font;
    }
    gesso_label *label = gesso_label_create(canvas->context, &desc, error);
    gesso_node *node = label && gesso_label_make_texture(label, error)
                           ? gesso_node_add_group(parent, place, error)
                           : NULL;
    if (!node) {
        gesso_label_destroy(label);
        return NULL;
    }
    ((gesso_branch *)node)->label = label;
    gesso_branch_measure((gesso_branch *)node);
    return node;
}

gesso_label *gesso_node_label(gesso_node *node) {
    return ((gesso_branch *)node)->label;
}

bool gesso_node_print(gesso_node *node, gesso_error *error, const char *format, ...) {
    char text[LONGEST_PRINT_BYTES + 1];
    va_list list;
    va_start(list, format);
    int length = vsnprintf(text, sizeof text, format, list);
    va_end(list);
    if (!gesso_node_label(node) || (size_t)length >= sizeof text) {
        return gesso_fail(error, "only a label can be printed in, with up to %d bytes",
                          LONGEST_PRINT_BYTES);
    }
    return gesso_label_set_text(gesso_node_label(node), text, error);
}

gesso_node *gesso_node_first_child(gesso_node *node) {
    return (gesso_node *)((gesso_branch *)node)->first;
}

gesso_node *gesso_node_next_sibling(gesso_node *node) {
    return (gesso_node *)((gesso_branch *)node)->next;
}

void gesso_node_destroy(gesso_node *node) {
    gesso_branch *branch = (gesso_branch *)node;
    if (branch) {
        destroy_children(branch);
        if (branch->parent) {
            gesso_branch *parent = branch->parent;
            *(branch->previous ? &branch->previous->next : &parent->first) = branch->next;
            *(branch->next ? &branch->next->previous : &parent->last) = branch->previous;
            free_branch(branch);
        }
    }
}
