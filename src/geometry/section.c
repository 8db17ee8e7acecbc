#include "geometry/section.h"

#include "geometry/mesh_data.h"
#include "geometry/trapezoids.h"
#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Clipping by a line adds one corner to a convex polygon; rounding could make it double. */
    MOST_CLIPPED_CORNERS = 3 << (GESSO_MOST_CUT_PLANES - 1)
};

typedef struct gesso_section_scratch {
    GESSO_ARRAY(uint8_t) is_above;
    GESSO_ARRAY(gesso_point) ends;
    GESSO_ARRAY(uint32_t) sources; /* the triangle that each segment lies in */
    gesso_loops loops;
    gesso_trapezoids trapezoids;
    gesso_point_order order;
    GESSO_ARRAY(gesso_cap_triangle) samples; /* of each loop, with no corners */
} scratch;

/* The points at `offset` along the unit normal. Its axes and the normal are right-handed. */
typedef struct plane_frame {
    gesso_vector normal, x_axis, y_axis;
    double offset;
} plane_frame;

typedef struct section {
    gesso_caps *caps;
    const gesso_mesh_data *mesh;
    const gesso_cut *cut;
    const plane_frame *frames;
    uint32_t plane;
    gesso_error *error;
} section;

static gesso_vector unit(gesso_vector v) {
    return gesso_vector_add_scaled((gesso_vector){0}, v, 1 / sqrt(gesso_vector_dot(v, v)));
}

static plane_frame frame_of(const gesso_plane *plane) {
    gesso_vector normal =
        unit((gesso_vector){plane->normal[0], plane->normal[1], plane->normal[2]});
    gesso_vector up = fabs(normal.y) < 0.9 ? (gesso_vector){0, 1, 0} : (gesso_vector){0, 0, 1};
    gesso_vector x_axis = unit(gesso_vector_cross(up, normal));
    gesso_vector point = {plane->point[0], plane->point[1], plane->point[2]};
    return (plane_frame){normal, x_axis, gesso_vector_cross(normal, x_axis),
                         gesso_vector_dot(point, normal)};
}

static double height(const plane_frame *frame, gesso_vector point) {
    return gesso_vector_dot(point, frame->normal) - frame->offset;
}

/* Always worked out from below to above, so that all who share an edge get the same bits. */
static gesso_vector meet(const plane_frame *frame, gesso_vector below, gesso_vector above) {
    double depth = -height(frame, below);
    double rise = height(frame, above) + depth;
    return gesso_vector_add_scaled(below, gesso_vector_subtract(above, below),
                                   rise > 0 ? depth / rise : 0);
}

static bool add_segment(const section *job, uint32_t triangle) {
    scratch *own = job->caps->scratch;
    const plane_frame *frame = &job->frames[job->plane];
    if (!GESSO_APPEND(own->sources, triangle, job->error) ||
        !GESSO_RESERVE(own->ends, 2 * own->sources.count, job->error)) {
        return false;
    }
    const uint32_t *corners = job->mesh->triangles[triangle];
    for (int i = 0; i < 3; i++) {
        uint32_t from = corners[i];
        uint32_t to = corners[(i + 1) % 3];
        bool rises = own->is_above.items[to];
        if (own->is_above.items[from] != rises) {
            gesso_vector point =
                meet(frame, gesso_vector_load(job->mesh->positions[rises ? from : to]),
                     gesso_vector_load(job->mesh->positions[rises ? to : from]));
            own->ends.items[2 * (own->sources.count - 1) + rises] =
                (gesso_point){(float)gesso_vector_dot(point, frame->x_axis),
                              (float)gesso_vector_dot(point, frame->y_axis)};
        }
    }
    return true;
}

/* A vertex in the plane counts as below it, so each triangle gives one segment or none. */
static bool slice(const section *job) {
    scratch *own = job->caps->scratch;
    const gesso_mesh_data mesh = *job->mesh;
    const plane_frame frame = job->frames[job->plane];
    if (!GESSO_RESERVE(own->is_above, mesh.vertex_count, job->error)) {
        return false;
    }
    uint8_t *is_above = own->is_above.items;
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        is_above[i] = height(&frame, gesso_vector_load(mesh.positions[i])) > 0;
    }
    own->sources.count = 0;
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        const uint32_t *corners = mesh.triangles[i];
        int above = is_above[corners[0]] + is_above[corners[1]] + is_above[corners[2]];
        if ((above == 1 || above == 2) && !add_segment(job, i)) {
            return false;
        }
    }
    return true;
}

/* Each segment counts by its length, with the mean colour of its triangle. */
static gesso_cap_triangle sample_loop(const section *job, const gesso_loop *loop) {
    const scratch *own = job->caps->scratch;
    gesso_cap_triangle sample = {.plane = job->plane};
    double sums[4] = {0};
    double total = 0;
    for (uint32_t i = loop->first; i < loop->first + loop->count; i++) {
        size_t segment = own->loops.segments.items[i];
        if (segment == GESSO_NO_INDEX) {
            continue;
        }
        sample.source = own->sources.items[segment];
        const gesso_point *ends = &own->ends.items[2 * segment];
        double length = hypot((double)ends[1].x - ends[0].x, (double)ends[1].y - ends[0].y);
        for (int corner = 0; job->mesh->colors && corner < 3; corner++) {
            const uint8_t *color = job->mesh->colors[job->mesh->triangles[sample.source][corner]];
            for (int channel = 0; channel < 4; channel++) {
                sums[channel] += length * color[channel];
            }
            total += length;
        }
    }
    for (int channel = 0; channel < 4; channel++) {
        sample.color[channel] = total > 0 ? (uint8_t)lround(sums[channel] / total) : UINT8_MAX;
    }
    return sample;
}

/* Sutherland and Hodgman's clipping, in place. Returns the new count. */
static size_t clip(const plane_frame *frame, bool keeps_above, gesso_vector *corners,
                   size_t count) {
    gesso_vector kept[MOST_CLIPPED_CORNERS];
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        gesso_vector from = corners[i];
        gesso_vector to = corners[(i + 1) % count];
        bool is_above = height(frame, from) > 0;
        if (is_above == keeps_above) {
            kept[kept_count++] = from;
        }
        if (is_above != (height(frame, to) > 0)) {
            kept[kept_count++] = is_above ? meet(frame, to, from) : meet(frame, from, to);
        }
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

static bool add_triangle(const section *job, const gesso_point points[3],
                         gesso_cap_triangle triangle) {
    const plane_frame *frame = &job->frames[job->plane];
    gesso_vector origin = gesso_vector_add_scaled((gesso_vector){0}, frame->normal, frame->offset);
    gesso_vector corners[MOST_CLIPPED_CORNERS];
    size_t count = 3;
    for (size_t i = 0; i < count; i++) {
        corners[i] =
            gesso_vector_add_scaled(gesso_vector_add_scaled(origin, frame->x_axis, points[i].x),
                                    frame->y_axis, points[i].y);
    }
    for (size_t other = 0; other < job->cut->count; other++) {
        if (other != job->plane) {
            count = clip(&job->frames[other], !job->cut->either, corners, count);
        }
    }
    for (size_t i = 2; i < count; i++) {
        gesso_vector_store(corners[0], triangle.corners[0]);
        gesso_vector_store(corners[i - 1], triangle.corners[1]);
        gesso_vector_store(corners[i], triangle.corners[2]);
        if (!GESSO_APPEND(job->caps->triangles, triangle, job->error)) {
            return false;
        }
    }
    return true;
}

/* Its level sides take in the corners of other trapezoids that lie on them, since a rasteriser
 * leaves pinholes along a T-junction. In the order of points those lie between its own corners. */
static bool add_trapezoid(const section *job, size_t index) {
    const scratch *own = job->caps->scratch;
    const gesso_point *points = own->order.distinct.items;
    const uint32_t *ranks = &own->order.ranks.items[4 * index];
    gesso_cap_triangle sample = own->samples.items[own->trapezoids.owners.items[index]];
    uint32_t lower = ranks[0];
    bool ok = true;
    for (; ok && lower < ranks[1]; lower++) {
        ok = add_triangle(job, (gesso_point[]){points[lower], points[lower + 1], points[ranks[2]]},
                          sample);
    }
    for (uint32_t upper = ranks[2]; ok && upper < ranks[3]; upper++) {
        ok = add_triangle(job, (gesso_point[]){points[lower], points[upper + 1], points[upper]},
                          sample);
    }
    return ok;
}

static bool add_section(const section *job) {
    scratch *own = job->caps->scratch;
    gesso_error *error = job->error;
    bool ok = slice(job) &&
              gesso_find_loops(own->ends.items, own->sources.count, &own->loops, error) &&
              gesso_find_trapezoids(&own->loops, &own->trapezoids, error) &&
              gesso_order_points(own->trapezoids.corners.items, own->trapezoids.corners.count,
                                 &own->order, error) &&
              GESSO_RESERVE(own->samples, own->loops.loops.count, error);
    for (size_t i = 0; ok && i < own->loops.loops.count; i++) {
        own->samples.items[i] = sample_loop(job, &own->loops.loops.items[i]);
    }
    for (size_t i = 0; ok && i < own->trapezoids.owners.count; i++) {
        ok = add_trapezoid(job, i);
    }
    return ok;
}

bool gesso_caps_add(gesso_caps *caps, const gesso_mesh_data *mesh, const gesso_cut *cut,
                    gesso_error *error) {
    if (!caps->scratch && !(caps->scratch = gesso_allocate(1, sizeof(scratch), error))) {
        return false;
    }
    plane_frame frames[GESSO_MOST_CUT_PLANES];
    for (size_t i = 0; i < cut->count; i++) {
        frames[i] = frame_of(&cut->planes[i]);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < cut->count; i++) {
        ok = add_section(&(section){caps, mesh, cut, frames, i, error});
    }
    return ok;
}

void gesso_caps_release(gesso_caps *caps) {
    scratch *own = caps->scratch;
    if (own) {
        free(own->is_above.items);
        free(own->ends.items);
        free(own->sources.items);
        gesso_loops_release(&own->loops);
        gesso_trapezoids_release(&own->trapezoids);
        gesso_point_order_release(&own->order);
        free(own->samples.items);
    }
    free(own);
    free(caps->triangles.items);
    *caps = (gesso_caps){0};
}
