/* The splatting kernel, written once and compiled for each instruction set.
 *
 * Blocks arrive near to far, so a cell that lies wholly in
 * front of one block is closed for good. Before a block or a cluster is opened, the pixels at which
 * its bound still shows are looked for. With none it is skipped. With a few, as behind the pinholes
 * of a capsid, each of their rays is tried on all sixteen children at once, and only the children
 * that one reaches go on.
 *
 * Whether a cell is hidden cannot be predicted, so loops make lists without branching, and later
 * loops work through them. */
#ifndef GESSO_SPLAT_KERNEL_H
#define GESSO_SPLAT_KERNEL_H

#include "base/memory.h"
#include "splat/leaves.h"
#include "splat/triangles.h"

enum {
    FEW_PIXELS = 32, /* above this, trying each ray costs more than opening every child */
    VISITS_AHEAD = 4 /* that are fetched early */
};

/* Finds the pixels of the listed cells at which a bound shows, as cell * CELL_PIXELS + pixel.
 * Returns how many, or FEW_PIXELS + 1 for any more. */
LANES_INLINE uint32_t find_open_pixels(const tile *pixels, const work_list *list,
                                       const gesso_footprint *bound, uint16_t found[FEW_PIXELS],
                                       bool perspective) {
    spheres sphere = spread_sphere(bound);
    uint32_t shown[FEW_PIXELS + 1] = {0};
    uint32_t cells = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t cell = list->items[i];
        uint32_t bits = 0;
        for (int v = 0; v < PACK_VECTORS; v++) {
            bits |= reaches(pixels->plane_x[cell % COLUMNS].vectors[v],
                            pixels->plane_y[cell / COLUMNS].vectors[v],
                            pixels->depth[cell].vectors[v], sphere, perspective)
                    << v * LANES;
        }
        shown[cells] = cell << CELL_PIXELS | bits;
        cells += bits != 0;
        count += (uint32_t)__builtin_popcount(bits);
        if (count > FEW_PIXELS) {
            return FEW_PIXELS + 1;
        }
    }
    for (uint32_t i = 0, at = 0; i < count; i++) {
        found[i] = (uint16_t)((shown[at] >> CELL_PIXELS) * CELL_PIXELS +
                              (uint32_t)__builtin_ctz(shown[at]));
        shown[at] &= shown[at] - 1;
        at += (uint16_t)shown[at] == 0;
    }
    return count;
}

/* Projects the children of a bound whose cells are listed, and returns a bit for each that may
 * show. */
LANES_INLINE uint32_t open_bound(const tile *pixels, const work_list *list,
                                 const gesso_footprint *bound, const gesso_placement *placement,
                                 const gesso_pack *pack, bool are_bounds, projected_pack *children,
                                 bool perspective) {
    uint16_t open[FEW_PIXELS];
    uint32_t count = find_open_pixels(pixels, list, bound, open, perspective);
    if (count == 0) {
        return 0;
    }
    uint32_t seen = project_pack(&pixels->window, placement, pack, are_bounds, children);
    if (count > FEW_PIXELS) {
        return seen;
    }
    uint32_t reached = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t pixel = open[i] % CELL_PIXELS;
        uint32_t cell = open[i] / CELL_PIXELS;
        floats plane_x = spread(pixels->plane_x[cell % COLUMNS].each[pixel]);
        floats plane_y = spread(pixels->plane_y[cell / COLUMNS].each[pixel]);
        floats depth = spread(pixels->depth[cell].each[pixel]);
        for (int v = 0; v < PACK_VECTORS; v++) {
            spheres some = {children->x.vectors[v], children->y.vectors[v],
                            children->depth.vectors[v], children->radius.vectors[v]};
            reached |= reaches(plane_x, plane_y, depth, some, perspective) << v * LANES;
        }
    }
    return seen & reached;
}

/* Lists the `shown` children from near to far, and returns how many there are. */
LANES_INLINE int sort_by_depth(const projected_pack *children, uint32_t shown, uint8_t *order) {
    /* Positive floats sort as integers do. The lowest bits tell the children apart. */
    pack_ints keys;
    for (int v = 0; v < PACK_VECTORS; v++) {
        ints lanes = lane_numbers() + v * LANES;
        ints is_hidden = ((((ints){0} + (int32_t)shown) >> lanes) & 1) - 1;
        keys.vectors[v] =
            (((ints)children->depth.vectors[v] | is_hidden) & (INT32_MAX - GESSO_PACK_SIZE + 1)) |
            lanes;
    }
    for (uint32_t bits = shown; bits; bits &= bits - 1) {
        int child = __builtin_ctz(bits);
        int nearer = 0;
        for (int v = 0; v < PACK_VECTORS; v++) {
            nearer += __builtin_popcount(
                bits_of(less_ints(keys.vectors[v], (ints){0} + keys.each[child])));
        }
        order[nearer] = (uint8_t)child;
    }
    return __builtin_popcount(shown);
}

/* Lists the cells in which each of the `shown` members may show. */
LANES_INLINE void list_members(tile *pixels, const projected_pack *members, uint32_t shown,
                               work_list *list) {
    list->count = 0;
    uint32_t large = 0;
    for (int v = 0; v < PACK_VECTORS; v++) {
        ints across =
            (members->right.vectors[v] >> CELL_SHIFT) - (members->left.vectors[v] >> CELL_SHIFT);
        ints up =
            (members->top.vectors[v] >> CELL_SHIFT) - (members->bottom.vectors[v] >> CELL_SHIFT);
        large |= bits_of(less_ints((ints){0} + 1, across | up)) << v * LANES;
    }
    for (uint32_t small = shown & ~large; small; small &= small - 1) {
        int member = __builtin_ctz(small);
        gesso_footprint sphere = footprint_at(members, member);
        list_few_cells(pixels, &sphere, sphere.depth - sphere.radius, (uint32_t)member * CELLS,
                       list);
    }
    for (shown &= large; shown; shown &= shown - 1) {
        int member = __builtin_ctz(shown);
        gesso_footprint sphere = footprint_at(members, member);
        list_cells(pixels, &sphere, sphere.depth - sphere.radius, false, (uint32_t)member * CELLS,
                   list);
    }
}

LANES_INLINE void draw_cluster(tile *pixels, work_list *list, const gesso_footprint *bound,
                               const gesso_placement *placement, size_t cluster, bool perspective) {
    list->count = 0;
    list_cells(pixels, bound, bound->depth - bound->radius, false, 0, list);
    projected_pack members;
    const gesso_leaves *leaves = placement->leaves;
    size_t first = cluster * GESSO_PACK_SIZE;
    uint32_t shown = open_bound(pixels, list, bound, placement, &leaves->set->spheres[cluster],
                                false, &members, perspective);
    if (!shown) {
        return;
    }
    __builtin_prefetch(leaves->set->colors + first);
    __builtin_prefetch(leaves->set->indices + first);
    if (leaves->mesh) {
        draw_triangles(pixels, list, shown, placement, first, perspective);
        return;
    }
    list_members(pixels, &members, shown, list);
    if (leaves->sticks) {
        draw_sticks(pixels, list, &members, placement, first, perspective);
    } else {
        draw_spheres(pixels, list, &members, placement, first, perspective);
    }
}

LANES_INLINE void prefetch_pack(const gesso_pack *pack) {
    __builtin_prefetch(pack->x);
    __builtin_prefetch(pack->y);
    __builtin_prefetch(pack->z);
    __builtin_prefetch(pack->radius);
}

LANES_INLINE void draw_clusters(tile *pixels, work_list *list, const projected_pack *clusters,
                                uint32_t shown, const gesso_placement *placement, size_t first,
                                bool perspective) {
    for (uint32_t bits = shown; bits; bits &= bits - 1) {
        const gesso_sphere_set *set = placement->leaves->set;
        size_t cluster = first + (size_t)__builtin_ctz(bits);
        prefetch_pack(&set->spheres[cluster]);
        if (placement->leaves->mesh) {
            __builtin_prefetch(set->indices + cluster * GESSO_PACK_SIZE);
        }
    }
    uint8_t order[GESSO_PACK_SIZE] = {0};
    for (int next = 0, count = sort_by_depth(clusters, shown, order); next < count; next++) {
        gesso_footprint cluster = footprint_at(clusters, order[next]);
        draw_cluster(pixels, list, &cluster, placement, first + order[next], perspective);
    }
}

LANES_INLINE void draw_bin(tile *pixels, const gesso_tile_job *job, bool perspective) {
    gesso_rect rect = job->rect;
    work_list list;
    for (size_t i = 0; i < job->bin_count; i++) {
        const gesso_visit *visit = &job->visits->items[job->bin[i]];
        const gesso_placement *placement = &job->visits->placements[visit->placement];
        __builtin_prefetch(
            &job->visits->items[job->bin[GESSO_MIN(i + VISITS_AHEAD, job->bin_count - 1)]]);
        const gesso_leaves *leaves = placement->leaves;
        /* Trying the bounds of so few triangles costs more than it saves. */
        if (leaves->mesh && leaves->set->count <= GESSO_PACK_SIZE) {
            draw_triangles(pixels, &list, (1U << leaves->set->count) - 1, placement, 0,
                           perspective);
            continue;
        }
        prefetch_pack(&placement->leaves->set->clusters[visit->block]);
        gesso_footprint bound = visit->bound;
        bound.left = GESSO_MAX(bound.left - rect.x, 0);
        bound.bottom = GESSO_MAX(bound.bottom - rect.y, 0);
        bound.right = GESSO_MIN(bound.right - rect.x, rect.width - 1);
        bound.top = GESSO_MIN(bound.top - rect.y, rect.height - 1);
        list.count = 0;
        list_cells(pixels, &bound, visit->floor, true, 0, &list);
        projected_pack clusters;
        uint32_t shown = open_bound(pixels, &list, &bound, placement,
                                    &placement->leaves->set->clusters[visit->block], true,
                                    &clusters, perspective);
        if (shown) {
            draw_clusters(pixels, &list, &clusters, shown, placement,
                          (size_t)visit->block * GESSO_PACK_SIZE, perspective);
        }
    }
}

static void splat_tile(const gesso_tile_job *job) {
    gesso_rect rect = job->rect;
    for (size_t word = 0; job->bin_count == 0 && word < job->surfaces->count; word++) {
        for (int y = rect.y; y < rect.y + rect.height; y++) {
            memset(gesso_planes_at(job->surfaces, word, rect.x, y), 0,
                   (size_t)rect.width * sizeof(uint32_t));
        }
    }
    if (job->bin_count == 0) {
        return;
    }
    tile pixels;
    start_tile(&pixels, job);
    /* A constant gives each projection loops of its own. */
    if (job->lens->perspective) {
        draw_bin(&pixels, job, true);
    } else {
        draw_bin(&pixels, job, false);
    }
    copy_out(&pixels, job);
    if (job->glows) {
        copy_glows(&pixels, job);
    }
}

#endif
