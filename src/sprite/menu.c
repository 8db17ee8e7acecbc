/* Making menus, and lining up their items. */
#include "sprite/canvas.h"

#include <math.h>

gesso_node *gesso_node_add_menu(gesso_node *parent, const gesso_menu_desc *desc,
                                gesso_error *error) {
    gesso_node *node = gesso_node_add_group(parent, &desc->place, error);
    if (!node) {
        return NULL;
    }
    for (size_t i = 0; i < desc->item_count; i++) {
        gesso_node *item =
            gesso_node_add_label(node, desc->items[i].text, &desc->style, NULL, error);
        if (!item) {
            gesso_node_destroy(node);
            return NULL;
        }
        item->action = desc->items[i].action;
        item->user = desc->items[i].user;
    }
    gesso_branch *menu = (gesso_branch *)node;
    menu->is_menu = true;
    menu->is_row = desc->is_row;
    menu->padding = desc->padding;
    gesso_menu_line_up(menu);
    return node;
}

static float extent(const gesso_branch *item, int axis) {
    return fabsf(item->node.size[axis] * item->node.scale[axis]);
}

void gesso_menu_line_up(gesso_branch *menu) {
    int along = menu->is_row ? 0 : 1;
    int across = 1 - along;
    float *size = menu->node.size;
    size[along] = -menu->padding;
    size[across] = 0;
    for (gesso_branch *item = menu->first; item; item = item->next) {
        if (!item->node.hidden) {
            gesso_branch_measure(item);
            size[along] += extent(item, along) + menu->padding;
            size[across] = fmaxf(size[across], extent(item, across));
        }
    }
    size[along] = fmaxf(size[along], 0);
    float direction = menu->is_row ? 1 : -1;
    float edge = ((menu->is_row ? 0.0F : 1.0F) - menu->node.anchor[along]) * size[along];
    for (gesso_branch *item = menu->first; item; item = item->next) {
        if (!item->node.hidden) {
            item->node.anchor[0] = item->node.anchor[1] = 0.5F;
            item->node.position[along] = edge + direction * extent(item, along) / 2;
            item->node.position[across] = (0.5F - menu->node.anchor[across]) * size[across];
            edge += direction * (extent(item, along) + menu->padding);
        }
    }
}
