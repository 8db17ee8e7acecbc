/* From spheres to a field in bricks, and from that to a mesh. */
#include "volume/surface.h"

#include "base/error.h"
#include "base/thread_count.h"
#include "geometry/mesh_data.h"
#include "volume/bins.h"
#include "volume/components.h"
#include "volume/kernels.h"

#include <stdlib.h>

enum {
    /* Grid steps from the first sphere, within which floats place a sphere to 1/16 of one. */
    FARTHEST_STEPS = 1 << 20,
    /* That a sphere's field reaches. This bounds the bricks that one can cost. */
    WIDEST_STEPS = 1000,
    /* Balls in bricks, all told: a minute or so of work. */
    MOST_VISITS = 200000000
};

/* Of the density, which is about 1 inside a protein. A lone atom then keeps its size at the default
 * resolution. */
static const float GAUSSIAN_LEVEL = 0.3F;
/* The blur's standard deviation for each unit of resolution, at which its transform falls to 1/e.
 */
static const float BLUR = (float)(M_SQRT1_2 / M_PI);

typedef struct scratch {
    float spare[GESSO_BRICK_SAMPLES];
    uint32_t nearest[GESSO_BRICK_SAMPLES];
} scratch;

typedef struct builder {
    gesso_surface_desc desc; /* with no defaults left */
    gesso_field field;
    gesso_brick_job job; /* what all bricks share */
    gesso_ball *balls;   /* in grid steps, and grown by the probe */
    gesso_accessible accessible;
    gesso_bins bricks;
    void (*sample)(const gesso_brick_job *job);
    scratch *scratches;
} builder;

static bool check(const gesso_surface_desc *desc, gesso_error *error) {
    if (desc->count > GESSO_MOST_MESH_ITEMS ||
        (desc->count > 0 && !(desc->centers && desc->radii))) {
        return gesso_fail(error, "a surface needs centres and radii, of at most %d spheres",
                          GESSO_MOST_MESH_ITEMS);
    }
    if (!(desc->probe >= 0 && desc->resolution >= 0 && desc->spacing >= 0 &&
          isfinite(desc->probe + desc->resolution + desc->spacing))) {
        return gesso_fail(error, "a surface's probe, resolution and spacing cannot be negative");
    }
    for (size_t i = 0; i < desc->count; i++) {
        const float *center = desc->centers[i];
        if (!(desc->radii[i] >= 0 &&
              isfinite(center[0] + center[1] + center[2] + desc->radii[i]))) {
            return gesso_fail(error, "sphere %zu has no finite centre and radius", i);
        }
    }
    return true;
}

/* Returns false if there are no spheres. */
static bool settle(gesso_surface_desc *desc) {
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < desc->count; i++) {
        sum += desc->radii[i];
        count += desc->radii[i] > 0;
    }
    float mean = count > 0 ? (float)(sum / (double)count) : 0;
    desc->probe = desc->kind == GESSO_SURFACE_EXCLUDED ? desc->probe : 0;
    desc->resolution = desc->resolution > 0 ? desc->resolution : GESSO_USUAL_RESOLUTION * mean;
    desc->spacing = desc->spacing > 0 ? desc->spacing : mean / 4;
    return desc->spacing > 0 && count > 0;
}

static float reach_of(const builder *work, float radius) {
    return work->desc.kind == GESSO_SURFACE_EXCLUDED
               ? radius + gesso_outer_margin(work->job.probe)
               : GESSO_GAUSSIAN_REACH * sqrtf(gesso_gaussian_variance(radius, work->job.blur));
}

/* Grid points are whole multiples of the spacing, so that a surface that stays put between frames
 * keeps its triangles. */
static bool place_balls(builder *work, gesso_error *error) {
    const gesso_surface_desc *desc = &work->desc;
    gesso_lattice *lattice = &work->field.lattice;
    double step = desc->spacing, visits = 0;
    for (int axis = 0; axis < 3; axis++) {
        lattice->origin[axis] = round(desc->centers[0][axis] / step) * step;
        lattice->steps[axis][axis] = step;
    }
    work->job.probe = desc->probe / desc->spacing;
    work->job.blur = BLUR * desc->resolution / desc->spacing;
    for (size_t i = 0; i < desc->count; i++) {
        gesso_ball *ball = &work->balls[i];
        for (int axis = 0; axis < 3; axis++) {
            double steps = (desc->centers[i][axis] - lattice->origin[axis]) / step;
            if (!(fabs(steps) < FARTHEST_STEPS)) {
                return gesso_fail(error, "a surface can span at most %d steps of its grid, of %g",
                                  FARTHEST_STEPS, step);
            }
            ball->center[axis] = (float)steps;
        }
        ball->radius = desc->radii[i] > 0 ? desc->radii[i] / desc->spacing + work->job.probe : 0;
        double reach = reach_of(work, ball->radius), across = 1 + 2 * reach / GESSO_BRICK_CELLS;
        visits += across * across * across;
        if (!(reach < WIDEST_STEPS && visits < MOST_VISITS)) {
            return gesso_fail(error, "a grid spacing of %g is too fine for this surface", step);
        }
    }
    return true;
}

/* The bricks with a sample that the ball or its arcs may change. */
static gesso_bin_range bricks_of(const builder *work, size_t index) {
    const gesso_ball *ball = &work->balls[index];
    const gesso_exposure *exposure = work->job.exposures ? &work->job.exposures[index] : NULL;
    const float slack = 0.1F, arc_reach = work->job.probe + GESSO_EXACT_BAND;
    float reach = reach_of(work, ball->radius);
    gesso_bin_range range = {.low = {1}};
    for (int axis = 0; axis < 3 && ball->radius > 0; axis++) {
        float low = ball->center[axis] - reach, high = ball->center[axis] + reach;
        for (uint32_t i = 0; exposure && i < exposure->arc_count; i++) {
            low = GESSO_MIN(low, exposure->arcs[i].low[axis] - arc_reach);
            high = GESSO_MAX(high, exposure->arcs[i].high[axis] + arc_reach);
        }
        /* A brick's samples run from one point before its cells to one after them. */
        range.low[axis] = gesso_bin_of((low - slack - 1) / GESSO_BRICK_CELLS);
        range.high[axis] = gesso_bin_of((high + slack + 1) / GESSO_BRICK_CELLS);
    }
    return range;
}

static bool list_bricks(builder *work, gesso_error *error) {
    gesso_bin_range *ranges = gesso_allocate(work->desc.count, sizeof *ranges, error);
    for (size_t i = 0; ranges && i < work->desc.count; i++) {
        ranges[i] = bricks_of(work, i);
    }
    bool ok = ranges && gesso_bins_fill(&work->bricks, ranges, work->desc.count, error);
    work->field.bricks = work->bricks.places;
    work->field.brick_count = work->bricks.count;
    free(ranges);
    return ok;
}

static bool sample(void *user, size_t brick, float *values, size_t thread) {
    const builder *work = user;
    gesso_brick_job job = work->job;
    for (int axis = 0; axis < 3; axis++) {
        job.start[axis] = gesso_brick_start(&work->bricks.places[brick], axis);
    }
    job.items = work->bricks.items + work->bricks.starts[brick];
    job.item_count = work->bricks.starts[brick + 1] - work->bricks.starts[brick];
    job.values = values;
    job.spare = work->scratches[thread].spare;
    job.nearest = work->scratches[thread].nearest;
    for (size_t i = 0; i < GESSO_BRICK_SAMPLES; i++) {
        job.nearest[i] = GESSO_NO_INDEX;
    }
    work->sample(&job);
    return true;
}

/* The end that is inside always has a sphere. */
static uint32_t label(void *user, size_t thread, size_t from, size_t to, const float position[3]) {
    const builder *work = user;
    uint32_t a = work->scratches[thread].nearest[from], b = work->scratches[thread].nearest[to];
    if (a == b || a == GESSO_NO_INDEX || b == GESSO_NO_INDEX) {
        return GESSO_MIN(a, b);
    }
    return gesso_distance_to_sphere(&work->desc, a, position) <
                   gesso_distance_to_sphere(&work->desc, b, position)
               ? a
               : b;
}

static bool build(builder *work, gesso_mesh_data *mesh, uint32_t **nearest, gesso_error *error) {
    const gesso_volume_kernels *kernels = gesso_best_volume_kernels();
    bool is_excluded = work->desc.kind == GESSO_SURFACE_EXCLUDED;
    work->field = (gesso_field){.level = is_excluded ? 0 : sqrtf(sqrtf(GAUSSIAN_LEVEL)),
                                .sample = sample,
                                .label = nearest ? label : NULL,
                                .user = work};
    work->sample = is_excluded ? kernels->sample_excluded : kernels->sample_gaussian;
    if (!(work->balls = gesso_allocate(work->desc.count, sizeof *work->balls, error)) ||
        !(work->scratches = gesso_allocate_aligned(gesso_thread_count(), sizeof(scratch), error)) ||
        !place_balls(work, error) ||
        (is_excluded &&
         !gesso_accessible_find(&work->accessible, work->balls, work->desc.count, error))) {
        return false;
    }
    work->job.balls = work->balls;
    work->job.exposures = work->accessible.exposures;
    return list_bricks(work, error) && gesso_mesh_field(&work->field, mesh, nearest, error);
}

static void turn_inside_out(gesso_mesh_data *mesh) {
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++) {
        mesh->normals[i / 3][i % 3] *= -1;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t first = mesh->triangles[i][0];
        mesh->triangles[i][0] = mesh->triangles[i][1];
        mesh->triangles[i][1] = first;
    }
}

bool gesso_surface_make(const gesso_surface_desc *desc, gesso_mesh_data *mesh, uint32_t **nearest,
                        gesso_error *error) {
    *mesh = (gesso_mesh_data){0};
    uint32_t *labels = NULL;
    builder work = {.desc = *desc};
    bool ok = check(desc, error) &&
              (!settle(&work.desc) || build(&work, mesh, nearest ? &labels : NULL, error));
    free(work.balls);
    free(work.scratches);
    gesso_accessible_release(&work.accessible);
    gesso_bins_release(&work.bricks);
    if (ok && desc->cavities == GESSO_CAVITIES_FILLED) {
        ok = gesso_keep_components(mesh, labels, 0, INFINITY, error);
    } else if (ok && desc->cavities == GESSO_CAVITIES_ONLY) {
        /* A true cavity holds a probe. Smaller ones are the tips of gaps too thin for the grid. */
        ok = gesso_keep_components(mesh, labels, -INFINITY, -2 * pow(work.desc.probe, 3), error);
        turn_inside_out(mesh);
    }
    if (!ok) {
        gesso_mesh_data_release(mesh);
        free(labels);
    }
    if (nearest) {
        *nearest = ok ? labels : NULL;
    }
    return ok;
}
