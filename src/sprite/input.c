/* The pointer, the keys and gamepads, which choose a node. */
#include "base/memory.h"
#include "sprite/canvas.h"

/* What an event may be for. */
typedef struct search {
    const gesso_event *event;
    gesso_branch *pointed;  /* the topmost node with an action under the pointer */
    gesso_branch *selected; /* the canvas's, if it can still be chosen */
    gesso_branch *menu;     /* the topmost that has an item */
} search;

static bool holds_point(const gesso_node *node, const gesso_node_pose *pose, float x, float y) {
    x -= pose->origin[0];
    y -= pose->origin[1];
    float area = pose->across[0] * pose->up[1] - pose->across[1] * pose->up[0];
    if (area * node->size[0] * node->size[1] == 0) {
        return false;
    }
    float u = (x * pose->up[1] - y * pose->up[0]) / area / node->size[0] + node->anchor[0];
    float v = (y * pose->across[0] - x * pose->across[1]) / area / node->size[1] + node->anchor[1];
    return u >= 0 && u < 1 && v >= 0 && v < 1;
}

static bool is_item(const gesso_branch *branch) {
    return branch && branch->parent && branch->parent->is_menu;
}

static bool look_at(void *user, gesso_branch *branch, const gesso_node_pose *pose) {
    search *found = user;
    if (branch->node.action && holds_point(&branch->node, pose, found->event->x, found->event->y)) {
        found->pointed = branch;
    }
    if (branch->node.action && is_item(branch)) {
        found->menu = branch->parent;
        found->selected = branch == branch->canvas->selected ? branch : found->selected;
    }
    return true;
}

/* Goes round the ends. The menu must have an item that can be chosen. */
static gesso_branch *step(const gesso_branch *menu, gesso_branch *item, bool forwards) {
    do {
        item = !item ? NULL : forwards ? item->next : item->previous;
    } while ((item = item ? item : (forwards ? menu->first : menu->last)) &&
             (item->node.hidden || !item->node.action));
    return item;
}

static bool take_key(gesso_canvas *canvas, const search *found, gesso_branch **chosen) {
    const gesso_branch *menu = found->selected ? found->selected->parent : found->menu;
    if (!menu) {
        return false;
    }
    int key = found->event->key;
    if (key == GESSO_KEY_ENTER || key == ' ') {
        *chosen = found->event->is_repeat ? NULL : found->selected;
        return found->selected != NULL;
    }
    bool forwards = key == (menu->is_row ? GESSO_KEY_RIGHT : GESSO_KEY_DOWN);
    if (key == GESSO_KEY_TAB) {
        forwards = !(found->event->modifiers & GESSO_MODIFIER_SHIFT);
    } else if (!forwards && key != (menu->is_row ? GESSO_KEY_LEFT : GESSO_KEY_UP)) {
        return false;
    }
    canvas->selected = step(menu, found->selected, forwards);
    return true;
}

static bool take_pointer(gesso_canvas *canvas, const search *found, gesso_branch **chosen) {
    const gesso_event *event = found->event;
    gesso_branch *pointed = found->pointed;
    gesso_branch *pressed = canvas->pressed;
    if (event->type == GESSO_EVENT_RELEASE) {
        /* A finger that was dragged, or joined by a second, meant something else. */
        *chosen = pointed == pressed && (event->finger == 0 || event->clicks > 0) ? pressed : NULL;
        canvas->pressed = NULL;
        return pressed != NULL;
    }
    if (event->type == GESSO_EVENT_PRESS) {
        canvas->pressed = pointed;
    } else if (event->buttons) {
        return pressed != NULL;
    }
    bool selects = is_item(pointed) && pointed != canvas->selected;
    canvas->selected = selects ? pointed : canvas->selected;
    return selects || canvas->pressed;
}

static int key_for_gamepad(unsigned button) {
    static const int KEYS[][2] = {{GESSO_PAD_A, GESSO_KEY_ENTER},
                                  {GESSO_PAD_UP, GESSO_KEY_UP},
                                  {GESSO_PAD_DOWN, GESSO_KEY_DOWN},
                                  {GESSO_PAD_LEFT, GESSO_KEY_LEFT},
                                  {GESSO_PAD_RIGHT, GESSO_KEY_RIGHT}};
    for (size_t i = 0; i < GESSO_COUNT(KEYS); i++) {
        if ((unsigned)KEYS[i][0] == button) {
            return KEYS[i][1];
        }
    }
    return 0;
}

bool gesso_canvas_take_event(gesso_canvas *canvas, const gesso_event *event, bool *is_taken,
                             gesso_error *error) {
    gesso_event as_key = {GESSO_EVENT_KEY_DOWN, .key = key_for_gamepad(event->button)};
    event = event->type == GESSO_EVENT_GAMEPAD_DOWN ? &as_key : event;
    bool is_key = event->type == GESSO_EVENT_KEY_DOWN;
    bool is_click = (event->type == GESSO_EVENT_PRESS || event->type == GESSO_EVENT_RELEASE) &&
                    event->button <= GESSO_BUTTON_LEFT;
    bool takes = is_key || is_click || event->type == GESSO_EVENT_MOVE;
    gesso_branch *chosen = NULL;
    if (takes) {
        search found = {.event = event};
        gesso_canvas_walk(canvas, look_at, &found);
        takes = (is_key ? take_key : take_pointer)(canvas, &found, &chosen);
    }
    if (is_taken) {
        *is_taken = takes;
    }
    /* Last, since it may destroy the canvas. */
    return !chosen || chosen->node.action(&chosen->node, error);
}
