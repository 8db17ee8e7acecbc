/* Joining segments in a plane into closed loops. */
#ifndef GESSO_GEOMETRY_LOOPS_H
#define GESSO_GEOMETRY_LOOPS_H

#include "geometry/points.h"

typedef struct gesso_loop {
    uint32_t first, count; /* of its corners */
    double area;           /* positive if it runs anticlockwise */
} gesso_loop;

/* All zero is ready for use, and it may be used again. */
typedef struct gesso_loops {
    GESSO_ARRAY(gesso_loop) loops;
    GESSO_ARRAY(gesso_point) corners;
    /* The segment that leads from each corner to the next, or GESSO_NO_INDEX across a gap. */
    GESSO_ARRAY(uint32_t) segments;

    gesso_point_order order;
    GESSO_ARRAY(struct gesso_loop_end) ends;
    GESSO_ARRAY(struct gesso_loop_node) nodes;
    GESSO_ARRAY(uint32_t) path, loose_nodes;
    GESSO_ARRAY(struct gesso_loop_gap) gaps;
    GESSO_ARRAY(uint64_t) entries;
} gesso_loops;

/* Segment i leads from ends[2 * i] to ends[2 * i + 1], and joins others at equal points. A loop
 * runs the way that most of its length does. Gaps that are small for their loop are bridged, and
 * chains that stay open are left out. */
bool gesso_find_loops(const gesso_point *ends, size_t segment_count, gesso_loops *loops,
                      gesso_error *error);
void gesso_loops_release(gesso_loops *loops);

#endif
