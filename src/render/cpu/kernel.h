/* The rasteriser of one tile, written once and compiled for each instruction set.
 *
 * Blocks arrive near to far, so a cell that lies wholly in
 * front of one block is closed for good. Before a block or a cluster is opened, the pixels at which
 * its bound still shows are looked for. With none it is skipped. With a few, as behind the pinholes
 * of a capsid, each of their rays is tried on all sixteen children at once, and only the children
 * that one reaches go on.
 *
 * Whether a cell is hidden cannot be predicted, so loops make lists without branching, and later
 * loops work through them. */
#ifndef GESSO_RENDER_CPU_KERNEL_H
#define GESSO_RENDER_CPU_KERNEL_H

#include "base/memory.h"
#include "render/cpu/layers.h"
#include "render/cpu/spheres.h"
#include "render/cpu/triangles.h"

enum {
    FEW_PIXELS = 32, /* above this, trying each ray costs more than opening every child */
    FEW_CELLS = 6,   /* of a stick, that are quicker drawn than sifted */
    BLOCKS_AHEAD = 4 /* that are fetched early */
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
                                 const gesso_footprint *bound, const gesso_instance *instance,
                                 const gesso_pack *pack, bool are_bounds, projected_pack *children,
                                 bool perspective) {
    uint16_t open[FEW_PIXELS];
    uint32_t count = find_open_pixels(pixels, list, bound, open, perspective);
    if (count == 0) {
        return 0;
    }
    uint32_t seen = project_pack(&pixels->window, instance, pack, are_bounds, children);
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

/* Lists the cells in which each of the `shown` members may show. They start at `first` in the set.
 */
LANES_INLINE void list_members(tile *pixels, const projected_pack *members, uint32_t shown,
                               const gesso_instance *instance, size_t first, work_list *list,
                               bool perspective) {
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
        uint32_t before = list->count;
        list_cells(pixels, &sphere, sphere.depth - sphere.radius, false, (uint32_t)member * CELLS,
                   list);
        if (instance->drawable->kind == GESSO_GEOMETRY_STICKS && list->count - before > FEW_CELLS) {
            drop_cells_beside(pixels, list, before, &sphere, instance, first + (size_t)member,
                              perspective);
        }
    }
}

LANES_INLINE void draw_cluster(tile *pixels, work_list *list, const gesso_footprint *bound,
                               const gesso_instance *instance, size_t cluster, variant kind) {
    const gesso_drawable *drawable = instance->drawable;
    if (drawable->kind == GESSO_GEOMETRY_MESH) {
        draw_triangles(pixels, list, bound, instance, cluster, kind);
        return;
    }
    list->count = 0;
    list_cells(pixels, bound, bound->depth - bound->radius, false, 0, list);
    projected_pack members;
    size_t first = cluster * GESSO_PACK_SIZE;
    uint32_t shown = open_bound(pixels, list, bound, instance, &drawable->bounds->spheres[cluster],
                                false, &members, kind.perspective);
    if (!shown) {
        return;
    }
    if (!keeps_depth_alone(pixels, kind)) {
        __builtin_prefetch(drawable->bounds->colors + first);
        __builtin_prefetch(drawable->bounds->indices + first);
    }
    list_members(pixels, &members, shown, instance, first, list, kind.perspective);
    if (drawable->kind == GESSO_GEOMETRY_STICKS) {
        draw_sticks(pixels, list, &members, instance, first, kind);
    } else {
        draw_spheres(pixels, list, &members, instance, first, kind);
    }
}

LANES_INLINE void prefetch(const void *start, size_t bytes) {
#pragma GCC unroll 12
    for (size_t at = 0; at < bytes; at += GESSO_CACHE_LINE_BYTES) {
        __builtin_prefetch((const char *)start + at);
    }
}

LANES_INLINE void draw_clusters(tile *pixels, work_list *list, const projected_pack *clusters,
                                uint32_t shown, const gesso_instance *instance, size_t first,
                                variant kind) {
    for (uint32_t bits = shown; bits; bits &= bits - 1) {
        const gesso_drawable *drawable = instance->drawable;
        size_t cluster = first + (size_t)__builtin_ctz(bits);
        if (drawable->kind == GESSO_GEOMETRY_MESH) {
            prefetch(&drawable->mesh->arrays.clusters[cluster], sizeof(gesso_triangle_cluster));
        } else {
            prefetch(&drawable->bounds->spheres[cluster], sizeof(gesso_pack));
        }
    }
    uint8_t order[GESSO_PACK_SIZE] = {0};
    for (int next = 0, count = sort_by_depth(clusters, shown, order); next < count; next++) {
        gesso_footprint cluster = footprint_at(clusters, order[next]);
        draw_cluster(pixels, list, &cluster, instance, first + order[next], kind);
    }
}

LANES_INLINE void spread_footprint(const gesso_footprint *bound, projected_pack *pack) {
    for (int v = 0; v < PACK_VECTORS; v++) {
        pack->x.vectors[v] = spread(bound->x);
        pack->y.vectors[v] = spread(bound->y);
        pack->depth.vectors[v] = spread(bound->depth);
        pack->radius.vectors[v] = spread(bound->radius);
        pack->left.vectors[v] = (ints){0} + bound->left;
        pack->bottom.vectors[v] = (ints){0} + bound->bottom;
        pack->right.vectors[v] = (ints){0} + bound->right;
        pack->top.vectors[v] = (ints){0} + bound->top;
    }
}

/* Of translucent blocks, it draws only those of one shell. */
LANES_INLINE void draw_bin(tile *pixels, const gesso_tile_job *job, uint32_t shell, variant kind) {
    gesso_rect rect = job->rect;
    work_list list;
    for (size_t i = 0; i < job->bin_count; i++) {
        const gesso_visible_block *block = &job->queue->blocks[job->bin[i]];
        const gesso_instance *instance = &job->queue->instances[block->instance];
        __builtin_prefetch(
            &job->queue->blocks[job->bin[GESSO_MIN(i + BLOCKS_AHEAD, job->bin_count - 1)]]);
        const gesso_drawable *drawable = instance->drawable;
        if (kind.is_translucent && drawable->shell != shell) {
            continue;
        }
        prefetch(&drawable->bounds->clusters[block->index], sizeof(gesso_pack));
        gesso_footprint bound = block->bound;
        bound.left = GESSO_MAX(bound.left - rect.x, 0);
        bound.bottom = GESSO_MAX(bound.bottom - rect.y, 0);
        bound.right = GESSO_MIN(bound.right - rect.x, rect.width - 1);
        bound.top = GESSO_MIN(bound.top - rect.y, rect.height - 1);
        projected_pack clusters;
        uint32_t shown = 1;
        if (drawable->kind == GESSO_GEOMETRY_MESH && drawable->bounds->count <= GESSO_PACK_SIZE) {
            /* The one cluster of a small mesh has the block's own bound. */
            spread_footprint(&bound, &clusters);
        } else {
            list.count = 0;
            list_cells(pixels, &bound, block->nearest_left, true, 0, &list);
            shown = open_bound(pixels, &list, &bound, instance,
                               &drawable->bounds->clusters[block->index], true, &clusters,
                               kind.perspective);
        }
        if (shown) {
            draw_clusters(pixels, &list, &clusters, shown, instance,
                          (size_t)block->index * GESSO_PACK_SIZE, kind);
        }
    }
}

/* Constants give each variant loops of its own. */
static void draw_opaque(tile *pixels, const gesso_tile_job *job) {
    if (pixels->window.perspective) {
        draw_bin(pixels, job, 0, (variant){.perspective = true});
    } else {
        draw_bin(pixels, job, 0, (variant){.perspective = false});
    }
}

static void draw_translucent(tile *pixels, const gesso_tile_job *job, uint32_t shell) {
    if (pixels->window.perspective) {
        draw_bin(pixels, job, shell, (variant){.perspective = true, .is_translucent = true});
    } else {
        draw_bin(pixels, job, shell, (variant){.perspective = false, .is_translucent = true});
    }
}

/* The lowest shell in the bin from `first` on, or UINT32_MAX. */
static uint32_t next_shell(const gesso_tile_job *job, uint32_t first) {
    const gesso_render_queue *queue = job->queue;
    uint32_t lowest = UINT32_MAX;
    for (size_t i = 0; i < job->bin_count && lowest != first; i++) {
        uint32_t shell = queue->instances[queue->blocks[job->bin[i]].instance].drawable->shell;
        lowest = shell >= first ? GESSO_MIN(lowest, shell) : lowest;
    }
    return lowest;
}

static void peel_tile(const gesso_tile_job *job) {
    uint8_t after = 0;
    if (job->bin_count > 0 && *job->peel->layer_count > GESSO_HELD_LAYERS) {
        tile *pixels = start_tile(job);
        start_round(pixels, job);
        for (uint32_t shell = 0; (shell = next_shell(job, shell)) != UINT32_MAX; shell++) {
            start_sweep(pixels);
            draw_translucent(pixels, job, shell);
            if (shell > 0) {
                insert_shell(pixels);
            }
        }
        after = finish_round(pixels, job);
    }
    *job->peel->layer_count = after;
}

static void rasterize_tile(const gesso_tile_job *job) {
    if (job->peel) {
        peel_tile(job);
    } else if (job->bin_count == 0) {
        clear_depths(job->output, job->rect);
    } else {
        tile *pixels = start_tile(job);
        fill_cells(pixels->depth, INFINITY);
        open_cells(pixels);
        draw_opaque(pixels, job);
        if (is_blank(pixels->depth)) {
            clear_depths(job->output, job->rect);
        } else {
            copy_surfaces_out(pixels, job->output, job->rect);
        }
    }
}

#endif
