/* The splatting kernel, written once and compiled for each instruction set.
 *
 * A tile is stored as cells of 4x4 pixels. Blocks arrive near to far, so a cell that lies wholly in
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
#include "spatial/project.h"
#include "splat/tile.h"

#include <string.h>

enum {
    CELL_SIDE = 4,
    CELL_PIXELS = CELL_SIDE * CELL_SIDE,
    COLUMNS = GESSO_TILE_SIDE / CELL_SIDE,
    CELLS = COLUMNS * COLUMNS,
    WORD_ROWS = 64 / COLUMNS, /* rows of cells in one word of a bit set */
    FEW_PIXELS = 16,          /* above this, trying each ray costs more than opening every child */
    ALL_CHILDREN = (1 << GESSO_PACK_SIZE) - 1,
    LOOK_BITS = 0x7f
};

/* The normal is not of unit length, and the look rides in the lowest bits of its x. */
typedef struct cell_surface {
    pack_floats normal[3], color, id;
} cell_surface;

typedef struct tile {
    pack_floats depth[CELLS];
    cell_surface surface[CELLS];
    pack_floats plane_x[COLUMNS], plane_y[COLUMNS]; /* each pixel's place on the image plane */
    uint64_t open[CELLS / 64];
    window window;
} tile;

/* The cells, and the spheres of a pack, that are to be tried together: sphere * CELLS + cell. */
typedef struct work_list {
    uint32_t count;
    uint16_t items[GESSO_PACK_SIZE * CELLS + 1];
} work_list;

typedef struct spheres {
    floats x, y, depth, radius;
} spheres;

/* A ray enters a sphere (b + sqrt(discriminant)) / a in front of its centre. At the centre's depth
 * it passes at (x, y) from it. Measuring from there keeps small far spheres precise. */
typedef struct quadratic {
    floats x, y, a, b, discriminant;
} quadratic;

LANES_INLINE quadratic meet(floats plane_x, floats plane_y, spheres sphere, bool perspective) {
    floats x = (perspective ? plane_x * sphere.depth : plane_x) - sphere.x;
    floats y = (perspective ? plane_y * sphere.depth : plane_y) - sphere.y;
    floats inside = sphere.radius * sphere.radius - x * x - y * y;
    if (!perspective) {
        return (quadratic){x, y, spread(1), spread(0), inside};
    }
    floats a = plane_x * plane_x + plane_y * plane_y + 1;
    floats b = x * plane_x + y * plane_y;
    return (quadratic){x, y, a, b, b * b + a * inside};
}

/* A bit for each ray that enters its sphere before `depth`. This takes no root. */
LANES_INLINE uint32_t reaches(floats plane_x, floats plane_y, floats depth, spheres sphere,
                              bool perspective) {
    quadratic q = meet(plane_x, plane_y, sphere, perspective);
    floats needed = most((sphere.depth - depth) * q.a - q.b, spread(0));
    return bits_of(less(needed * needed, q.discriminant));
}

LANES_INLINE spheres spread_sphere(const gesso_footprint *sphere) {
    return (spheres){spread(sphere->x), spread(sphere->y), spread(sphere->depth),
                     spread(sphere->radius)};
}

/* Adds the open cells under a footprint that have a pixel behind `front`. */
LANES_INLINE void list_cells(tile *pixels, const gesso_footprint *under, float front, bool closes,
                             uint32_t tag, work_list *list) {
    uint32_t bottom = (uint32_t)under->bottom / CELL_SIDE;
    uint32_t top = (uint32_t)under->top / CELL_SIDE;
    uint64_t columns =
        (2U << (uint32_t)under->right / CELL_SIDE) - (1U << (uint32_t)under->left / CELL_SIDE);
    columns *= UINT64_MAX / ((1U << COLUMNS) - 1);
    uint64_t rows = UINT64_MAX << bottom % WORD_ROWS * COLUMNS;
    uint32_t count = list->count;
    for (uint32_t word = bottom / WORD_ROWS; word <= top / WORD_ROWS; word++, rows = UINT64_MAX) {
        rows &= UINT64_MAX >> (word == top / WORD_ROWS ? ~top % WORD_ROWS * COLUMNS : 0);
        uint64_t closed = 0;
        for (uint64_t bits = pixels->open[word] & columns & rows; bits; bits &= bits - 1) {
            uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(bits);
            flags behind = less(spread(front), pixels->depth[cell].vectors[0]);
            for (int v = 1; v < PACK_VECTORS; v++) {
                behind |= less(spread(front), pixels->depth[cell].vectors[v]);
            }
            uint64_t shows = bits_of(behind) != 0;
            list->items[count] = (uint16_t)(tag + cell);
            count += (uint32_t)shows;
            closed |= bits & -bits & (shows - 1);
        }
        pixels->open[word] &= closes ? ~closed : UINT64_MAX;
    }
    list->count = count;
}

LANES_INLINE floats spread_bits(uint32_t bits) {
    return (floats)((ints){0} + (int32_t)bits);
}

LANES_INLINE void keep(pack_floats *plane, int v, flags where, floats value) {
    plane->vectors[v] = choose(where, value, plane->vectors[v]);
}

LANES_INLINE void draw_cells(tile *pixels, const work_list *list, const projected_pack *members,
                             const gesso_placement *placement, size_t cluster, bool perspective) {
    const uint32_t *colors = placement->set->colors + cluster * GESSO_PACK_SIZE;
    const uint32_t *indices = placement->set->indices + cluster * GESSO_PACK_SIZE;
    const gesso_placement copy = *placement;
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        uint32_t cell = list->items[i] % CELLS;
        int member = list->items[i] / CELLS;
        gesso_footprint footprint = footprint_at(members, member);
        spheres sphere = spread_sphere(&footprint);
        floats color = spread_bits((colors[member] & copy.color_mask) + copy.color_add);
        floats id = spread_bits(indices[member] + copy.first_id);
        cell_surface *surface = &pixels->surface[cell];
        for (int v = 0; v < PACK_VECTORS; v++) {
            floats plane_x = pixels->plane_x[cell % COLUMNS].vectors[v];
            floats plane_y = pixels->plane_y[cell / COLUMNS].vectors[v];
            quadratic q = meet(plane_x, plane_y, sphere, perspective);
            floats z = perspective ? (q.b + root(q.discriminant)) / q.a : root(q.discriminant);
            floats depth = sphere.depth - z;
            flags won = less(depth, pixels->depth[cell].vectors[v]) & less(spread(0), depth);
            ints normal_x = (ints)(perspective ? q.x - z * plane_x : q.x);
            keep(&pixels->depth[cell], v, won, depth);
            keep(&surface->normal[0], v, won,
                 (floats)((normal_x & ~LOOK_BITS) | (int32_t)copy.look));
            keep(&surface->normal[1], v, won, perspective ? q.y - z * plane_y : q.y);
            keep(&surface->normal[2], v, won, z);
            keep(&surface->color, v, won, color);
            keep(&surface->id, v, won, id);
        }
    }
}

/* Finds the pixels of the listed cells at which a bound shows, as cell * CELL_PIXELS + pixel.
 * Returns how many, or FEW_PIXELS + 1 for any more. */
LANES_INLINE uint32_t find_open_pixels(const tile *pixels, const work_list *list,
                                       const gesso_footprint *bound, uint16_t found[FEW_PIXELS],
                                       bool perspective) {
    spheres sphere = spread_sphere(bound);
    uint32_t shown[FEW_PIXELS + 1];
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
                                 const gesso_pack *pack, float radius_scale,
                                 projected_pack *children, bool perspective) {
    uint16_t open[FEW_PIXELS];
    uint32_t count = find_open_pixels(pixels, list, bound, open, perspective);
    if (count == 0) {
        return 0;
    }
    uint32_t seen = project_pack(&pixels->window, placement, pack, radius_scale, children);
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

LANES_INLINE void draw_cluster(tile *pixels, work_list *list, const gesso_footprint *bound,
                               const gesso_placement *placement, size_t cluster, bool perspective) {
    list->count = 0;
    list_cells(pixels, bound, bound->depth - bound->radius, false, 0, list);
    projected_pack members;
    uint32_t shown = open_bound(pixels, list, bound, placement, &placement->set->spheres[cluster],
                                placement->scales.radius, &members, perspective);
    list->count = 0;
    for (; shown; shown &= shown - 1) {
        int member = __builtin_ctz(shown);
        gesso_footprint sphere = footprint_at(&members, member);
        list_cells(pixels, &sphere, sphere.depth - sphere.radius, false, (uint32_t)member * CELLS,
                   list);
    }
    draw_cells(pixels, list, &members, placement, cluster, perspective);
}

LANES_INLINE void draw_bin(tile *pixels, const gesso_tile_job *job, bool perspective) {
    gesso_rect rect = job->rect;
    work_list list;
    for (size_t i = 0; i < job->bin_count; i++) {
        const gesso_visit *visit = &job->visits->items[job->bin[i]];
        const gesso_placement *placement = &job->visits->placements[visit->placement];
        gesso_footprint bound = visit->bound;
        bound.left = GESSO_MAX(bound.left - rect.x, 0);
        bound.bottom = GESSO_MAX(bound.bottom - rect.y, 0);
        bound.right = GESSO_MIN(bound.right - rect.x, rect.width - 1);
        bound.top = GESSO_MIN(bound.top - rect.y, rect.height - 1);
        list.count = 0;
        list_cells(pixels, &bound, visit->floor, true, 0, &list);
        projected_pack clusters;
        uint32_t shown =
            open_bound(pixels, &list, &bound, placement, &placement->set->clusters[visit->block],
                       placement->scales.bound, &clusters, perspective);
        for (; shown; shown &= shown - 1) {
            int lane = __builtin_ctz(shown);
            gesso_footprint cluster = footprint_at(&clusters, lane);
            draw_cluster(pixels, &list, &cluster, placement,
                         (size_t)visit->block * GESSO_PACK_SIZE + (size_t)lane, perspective);
        }
    }
}

static void start_tile(tile *pixels, const gesso_tile_job *job) {
    const gesso_lens *lens = job->lens;
    pixels->window = window_of(lens, job->rect);
    for (int i = 0; i < COLUMNS; i++) {
        for (int pixel = 0; pixel < CELL_PIXELS; pixel++) {
            int x = job->rect.x + i * CELL_SIDE + pixel % CELL_SIDE;
            int y = job->rect.y + i * CELL_SIDE + pixel / CELL_SIDE;
            pixels->plane_x[i].each[pixel] = lens->origin[0] + (float)x * lens->step;
            pixels->plane_y[i].each[pixel] = lens->origin[1] + (float)y * lens->step;
        }
    }
    for (int cell = 0; cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            pixels->depth[cell].vectors[v] = spread(INFINITY);
        }
    }
    memset(pixels->surface, 0, sizeof pixels->surface);
    memset(pixels->open, 0xff, sizeof pixels->open);
}

/* Packs the normal as pack_normal does in shaders/common/surface_buffer.glsl. */
LANES_INLINE void pack_cell(const tile *pixels, size_t cell,
                            gesso_surface_texel texels[CELL_SIDE][CELL_SIDE]) {
    const cell_surface *surface = &pixels->surface[cell];
    pack_ints words[4];
    for (int v = 0; v < PACK_VECTORS; v++) {
        floats depth = pixels->depth[cell].vectors[v];
        floats x = surface->normal[0].vectors[v];
        floats y = surface->normal[1].vectors[v];
        floats z = surface->normal[2].vectors[v];
        floats scale = 2047 / (magnitude(x) + magnitude(y) + magnitude(z) + 1e-30F);
        words[0].vectors[v] = (ints)choose(less(depth, spread(INFINITY)), depth, spread(0));
        words[1].vectors[v] = truncated(x * scale + 2047.5F) |
                              truncated(y * scale + 2047.5F) << 12 | ((ints)z >> 7 & 1 << 24) |
                              (ints)((unsigned_ints)x << 25);
        words[2].vectors[v] = (ints)surface->color.vectors[v];
        words[3].vectors[v] = (ints)surface->id.vectors[v];
    }
    int32_t interleaved[CELL_PIXELS][4];
    for (int pixel = 0; pixel < CELL_PIXELS; pixel++) {
        for (int word = 0; word < 4; word++) {
            interleaved[pixel][word] = words[word].each[pixel];
        }
    }
    memcpy(texels, interleaved, sizeof interleaved);
}

static void copy_out(const tile *pixels, const gesso_tile_job *job) {
    size_t width = (size_t)job->rect.width;
    size_t height = (size_t)job->rect.height;
    for (size_t y = 0; y < height; y += CELL_SIDE) {
        for (size_t x = 0; x < width; x += CELL_SIDE) {
            gesso_surface_texel texels[CELL_SIDE][CELL_SIDE];
            pack_cell(pixels, y / CELL_SIDE * COLUMNS + x / CELL_SIDE, texels);
            for (size_t row = 0; row < CELL_SIDE && y + row < height; row++) {
                gesso_surface_texel *first = job->texels + (y + row) * job->row_length + x;
                if (width - x >= CELL_SIDE) {
                    memcpy(first, texels[row], sizeof texels[row]);
                } else {
                    memcpy(first, texels[row], (width - x) * sizeof *first);
                }
            }
        }
    }
}

static void splat_tile(const gesso_tile_job *job) {
    tile pixels;
    start_tile(&pixels, job);
    /* A constant gives each projection loops of its own. */
    if (job->lens->perspective) {
        draw_bin(&pixels, job, true);
    } else {
        draw_bin(&pixels, job, false);
    }
    copy_out(&pixels, job);
}

#endif
