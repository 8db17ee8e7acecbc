/* Going through the tree in drawing order. Recursion is bounded by GESSO_DEEPEST_NODE. */
#include "sprite/canvas.h"

#include <math.h>

static const float SELECTED_SCALE = 1.2F;
static const float RADIANS_PER_DEGREE = (float)(M_PI / 180);

static bool comes_before(const gesso_branch *a, const gesso_branch *b) {
    return a->node.z != b->node.z ? a->node.z < b->node.z : a->serial < b->serial;
}

/* Takes `count` nodes off the list, and returns them in order. Unlike qsort(), a merge sort of the
 * links never allocates. */
static gesso_branch *take_sorted(gesso_branch **list, size_t count) {
    gesso_branch *head = *list;
    if (count == 1) {
        *list = head->next;
        head->next = NULL;
        return head;
    }
    gesso_branch *left = take_sorted(list, count / 2);
    gesso_branch *right = take_sorted(list, count - count / 2);
    gesso_branch **end = &head;
    while (left && right) {
        gesso_branch **least = comes_before(left, right) ? &left : &right;
        *end = *least;
        end = &(*least)->next;
        *least = *end;
    }
    *end = left ? left : right;
    return head;
}

static void sort_children(gesso_branch *parent) {
    size_t count = 0;
    bool is_sorted = true;
    for (const gesso_branch *child = parent->first; child; child = child->next, count++) {
        is_sorted &= !child->next || comes_before(child, child->next);
    }
    if (is_sorted) {
        return;
    }
    gesso_branch *unsorted = parent->first;
    parent->first = take_sorted(&unsorted, count);
    parent->last = NULL;
    for (gesso_branch *child = parent->first; child; child = child->next) {
        child->previous = parent->last;
        parent->last = child;
    }
}

void gesso_branch_measure(gesso_branch *branch) {
    if (branch->label) {
        gesso_rect box = gesso_label_rect(branch->label, &(gesso_view){.width = 1, .height = 1});
        branch->node.size[0] = (float)box.width;
        branch->node.size[1] = (float)box.height;
        branch->node.paint.texture = gesso_label_texture(branch->label);
        branch->node.paint.premultiplied = true;
    } else if (branch->is_menu) {
        gesso_menu_line_up(branch);
    }
}

static gesso_node_pose pose_of(const gesso_branch *branch, const gesso_node_pose *parent) {
    const gesso_node *node = &branch->node;
    float sine = 0;
    float cosine = 1;
    if (node->rotation_degrees != 0) {
        sincosf(node->rotation_degrees * RADIANS_PER_DEGREE, &sine, &cosine);
    }
    if (branch == branch->canvas->selected) {
        sine *= SELECTED_SCALE;
        cosine *= SELECTED_SCALE;
    }
    gesso_node_pose pose = {
        .color = {parent->color[0] * node->tint[0], parent->color[1] * node->tint[1],
                  parent->color[2] * node->tint[2], parent->color[3] * node->opacity},
        .blend = node->blend ? node->blend : parent->blend};
    for (int i = 0; i < 2; i++) {
        pose.across[i] = (parent->across[i] * cosine + parent->up[i] * sine) * node->scale[0];
        pose.up[i] = (parent->up[i] * cosine - parent->across[i] * sine) * node->scale[1];
        pose.origin[i] = parent->origin[i] + parent->across[i] * node->position[0] +
                         parent->up[i] * node->position[1] +
                         node->origin[i] * branch->canvas->size[i];
    }
    return pose;
}

static bool walk(gesso_branch *branch, const gesso_node_pose *parent, gesso_node_visitor visit,
                 void *user) {
    if (branch->node.hidden) {
        return true;
    }
    sort_children(branch);
    gesso_branch_measure(branch);
    gesso_node_pose pose = pose_of(branch, parent);
    bool ok = true;
    gesso_branch *child = branch->first;
    for (; ok && child && child->node.z < 0; child = child->next) {
        ok = walk(child, &pose, visit, user);
    }
    ok = ok && visit(user, branch, &pose);
    for (; ok && child; child = child->next) {
        ok = walk(child, &pose, visit, user);
    }
    return ok;
}

bool gesso_canvas_walk(gesso_canvas *canvas, gesso_node_visitor visit, void *user) {
    return walk(&canvas->root, &(gesso_node_pose){{1, 0}, {0, 1}, .color = {1, 1, 1, 1}}, visit,
                user);
}
