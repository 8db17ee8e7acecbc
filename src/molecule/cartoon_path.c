/* A cubic spline through the residues. Helices get the tangents of a true helix and lie on its
 * cylinder; strands lose their pleat and face their neighbours; loops carry the frame between. */
#include "molecule/cartoon_path.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    SHORTEST_HELIX = 3,
    SHORTEST_STRAND = 2,
    /* Each cuts the error of a spline's tangents to under a third. */
    SPLINE_PASSES = 4,
    SIDE_PASSES = 2,
    /* A ring is traced this far on past each end, which is further than a residue is felt. */
    RING_OVERLAP = 12
};

/* How far a point moves to the middle of its neighbours. A half cancels a strand's pleat. Loops
 * move so little that sticks from the C-alpha still touch them. */
static const double STRAND_SMOOTHING = 0.5, LOOP_SMOOTHING = 0.16, NUCLEIC_SMOOTHING = 0.2;

/* The tangent with which a cubic follows a circle for 100 degrees, over the chord between its two
 * neighbours: 4 tan(25°) / (2 sin(100°)). */
static const double HELIX_TENSION = 0.947;

typedef struct chain {
    const gesso_molecule *molecule;
    const gesso_monomer *monomers;
    ptrdiff_t count;
    gesso_guide *guides;
} chain;

static gesso_vector trace(const chain *c, ptrdiff_t index) {
    return gesso_vector_load(c->molecule->positions[c->monomers[index].trace]);
}

/* From a residue to the middle of its neighbours: in a helix, straight at the axis. */
static gesso_vector bend(const chain *c, ptrdiff_t index) {
    if (index <= 0 || index >= c->count - 1) {
        return (gesso_vector){0, 0, 0};
    }
    return gesso_vector_subtract(gesso_vector_mix(trace(c, index - 1), trace(c, index + 1), 0.5),
                                 trace(c, index));
}

static ptrdiff_t element_end(const chain *c, ptrdiff_t first) {
    ptrdiff_t end = first + 1;
    while (end < c->count && c->guides[end].secondary == c->guides[first].secondary) {
        end++;
    }
    return end;
}

static void set_states(const chain *c, const uint8_t *secondary) {
    for (ptrdiff_t i = 0; i < c->count; i++) {
        const gesso_monomer *monomer = &c->monomers[i];
        c->guides[i] = (gesso_guide){
            .secondary = monomer->is_nucleic ? GESSO_SECONDARY_LOOP : secondary[monomer->residue]};
    }
    for (ptrdiff_t first = 0, end; first < c->count; first = end) {
        end = element_end(c, first);
        bool is_helix = c->guides[first].secondary == GESSO_SECONDARY_HELIX;
        if (end - first < (is_helix ? SHORTEST_HELIX : SHORTEST_STRAND)) {
            c->guides[first].secondary = c->guides[end - 1].secondary = GESSO_SECONDARY_LOOP;
        }
    }
}

static void set_points(const chain *c) {
    gesso_guide *guides = c->guides;
    for (ptrdiff_t i = 0; i < c->count; i++) {
        double share = c->monomers[i].is_nucleic                       ? NUCLEIC_SMOOTHING
                       : guides[i].secondary == GESSO_SECONDARY_STRAND ? STRAND_SMOOTHING
                       : guides[i].secondary == GESSO_SECONDARY_LOOP   ? LOOP_SMOOTHING
                                                                       : 0;
        guides[i].point = gesso_vector_add_scaled(trace(c, i), bend(c, i), share);
    }
    /* A second, lighter pass irons out bulges. */
    gesso_vector before = guides[0].point;
    for (ptrdiff_t i = 1; i < c->count - 1; i++) {
        gesso_vector middle = gesso_vector_mix(before, guides[i + 1].point, 0.5);
        before = guides[i].point;
        if (guides[i].secondary == GESSO_SECONDARY_STRAND) {
            guides[i].point = gesso_vector_mix(before, middle, STRAND_SMOOTHING / 2);
        }
    }
}

/* The axis near a residue, from the bends around it. Those at a helix's ends reach into the loops,
 * and count only where there are no others. */
static gesso_vector helix_axis(const chain *c, ptrdiff_t first, ptrdiff_t end, ptrdiff_t index) {
    gesso_vector sum = {0, 0, 0};
    for (ptrdiff_t i = index - 2; i <= index + 1; i++) {
        if (i >= first && i + 1 < end) {
            gesso_vector axis =
                gesso_vector_align(gesso_vector_cross(bend(c, i), bend(c, i + 1)),
                                   gesso_vector_subtract(trace(c, i + 1), trace(c, i)));
            sum = gesso_vector_add_scaled(sum, axis, i > first && i + 2 < end ? 1 : 0.02);
        }
    }
    return gesso_vector_unit(sum);
}

static gesso_vector carbonyl(const chain *c, ptrdiff_t index) {
    if (index < 0 || c->monomers[index].tail == GESSO_NO_ATOM ||
        c->monomers[index].oxygen == GESSO_NO_ATOM) {
        return (gesso_vector){0, 0, 0};
    }
    const float(*positions)[3] = c->molecule->positions;
    return gesso_vector_subtract(gesso_vector_load(positions[c->monomers[index].oxygen]),
                                 gesso_vector_load(positions[c->monomers[index].tail]));
}

/* Carbonyls point at the neighbouring strands, left and right in turn. The pleat is across them. */
static gesso_vector strand_side(const chain *c, ptrdiff_t index) {
    gesso_vector own = carbonyl(c, index);
    if (gesso_vector_dot(own, own) > 0) {
        return gesso_vector_add_scaled(own, gesso_vector_align(carbonyl(c, index - 1), own), 1);
    }
    ptrdiff_t inner = index + (index == 0) - (index == c->count - 1);
    return gesso_vector_cross(bend(c, inner), c->guides[index].tangent);
}

static bool is_inside(const chain *c, ptrdiff_t index, uint8_t secondary) {
    return index > 0 && index < c->count - 1 && c->guides[index - 1].secondary == secondary &&
           c->guides[index].secondary == secondary && c->guides[index + 1].secondary == secondary;
}

/* Solves for a spline of continuous curvature, but for the helices. Their sides hold their axes. */
static void set_velocities(const chain *c) {
    gesso_guide *guides = c->guides;
    for (int pass = 0; pass < SPLINE_PASSES; pass++) {
        for (ptrdiff_t i = 0; i < c->count; i++) {
            const gesso_guide *before = &guides[i - (i > 0)];
            const gesso_guide *after = &guides[i + (i < c->count - 1)];
            gesso_vector chord = gesso_vector_subtract(after->point, before->point);
            if (is_inside(c, i, GESSO_SECONDARY_HELIX)) {
                double rise = gesso_vector_dot(chord, guides[i].side);
                guides[i].velocity =
                    gesso_vector_add_scaled(gesso_vector_scale(chord, HELIX_TENSION),
                                            guides[i].side, (0.5 - HELIX_TENSION) * rise);
            } else {
                gesso_vector around = gesso_vector_mix(before->velocity, after->velocity, 0.5);
                guides[i].velocity =
                    gesso_vector_add_scaled(gesso_vector_scale(chord, 0.75), around, -0.5);
            }
        }
    }
    for (ptrdiff_t i = 0; i < c->count; i++) {
        guides[i].tangent = gesso_vector_unit(guides[i].velocity);
    }
}

static gesso_vector carried_side(const gesso_guide *from, const gesso_guide *to) {
    return gesso_vector_carry(from->side, from->tangent, to->tangent);
}

static void set_strand_sides(const chain *c, ptrdiff_t first, ptrdiff_t end) {
    gesso_guide *guides = c->guides;
    for (ptrdiff_t i = first; i < end; i++) {
        guides[i].side = gesso_vector_across(strand_side(c, i), guides[i].tangent);
    }
    for (int pass = 0; pass < SIDE_PASSES; pass++) {
        gesso_guide before = guides[first];
        for (ptrdiff_t i = first; i < end; i++) {
            gesso_guide own = guides[i];
            gesso_vector left = gesso_vector_align(carried_side(&before, &own), own.side);
            gesso_vector right =
                gesso_vector_align(carried_side(&guides[i + (i + 1 < end)], &own), own.side);
            gesso_vector sum = gesso_vector_mix(own.side, gesso_vector_mix(left, right, 0.5), 0.6);
            guides[i].side = gesso_vector_across(sum, own.tangent);
            before = own;
        }
    }
}

/* A ribbon is the same either way up, so each takes the side that needs less than a quarter turn.
 * Loops then share that turn out along their length. */
static void join_sides(const chain *c) {
    gesso_guide *guides = c->guides;
    guides[0].side = gesso_vector_across(guides[0].side, guides[0].tangent);
    ptrdiff_t anchor = 0;
    for (ptrdiff_t i = 1; i < c->count; i++) {
        gesso_vector carried = carried_side(&guides[i - 1], &guides[i]);
        if (guides[i].secondary == GESSO_SECONDARY_LOOP) {
            guides[i].side = gesso_vector_across(carried, guides[i].tangent);
            continue;
        }
        guides[i].side =
            gesso_vector_align(gesso_vector_across(guides[i].side, guides[i].tangent), carried);
        for (ptrdiff_t k = i - 1; k > anchor; k--) {
            double share = (double)(k - anchor) / (double)(k + 1 - anchor);
            gesso_vector back = carried_side(&guides[k + 1], &guides[k]);
            guides[k].side = gesso_vector_across(gesso_vector_mix(guides[k].side, back, share),
                                                 guides[k].tangent);
        }
        anchor = i;
    }
}

static gesso_guide lead_on(gesso_guide guide, double direction) {
    guide.point = gesso_vector_add_scaled(guide.point, guide.velocity, direction);
    guide.secondary = GESSO_SECONDARY_LOOP;
    return guide;
}

static void trace_guides(const gesso_molecule *molecule, const gesso_monomer *monomers,
                         size_t count, const uint8_t *secondary, gesso_guide *guides) {
    const chain c = {molecule, monomers, (ptrdiff_t)count, guides};
    set_states(&c, secondary);
    set_points(&c);
    for (ptrdiff_t first = 0, end; first < c.count; first = end) {
        end = element_end(&c, first);
        for (ptrdiff_t i = first; i < end && guides[i].secondary == GESSO_SECONDARY_HELIX; i++) {
            guides[i].side = helix_axis(&c, first, end, i);
        }
    }
    set_velocities(&c);
    for (ptrdiff_t first = 0, end; first < c.count; first = end) {
        end = element_end(&c, first);
        if (guides[first].secondary == GESSO_SECONDARY_STRAND) {
            set_strand_sides(&c, first, end);
        }
    }
    join_sides(&c);
    guides[-1] = lead_on(guides[0], -1);
    guides[count] = lead_on(guides[count - 1], 1);
}

bool gesso_path_trace(gesso_path *path, const gesso_molecule *molecule,
                      const gesso_polymers *polymers, size_t first, size_t end,
                      const uint8_t *secondary, gesso_error *error) {
    const gesso_monomer *monomers = path->monomers = polymers->monomers + first;
    size_t count = path->count = end - first;
    path->is_ring = monomers->link == GESSO_LINK_RING &&
                    end == gesso_polymer_end(polymers, first) &&
                    gesso_are_in_step(molecule, monomers, monomers + count - 1);
    size_t overlap = path->is_ring ? RING_OVERLAP : 0, traced = count + 2 * overlap;
    if (!gesso_reserve(&path->guide_memory, &path->guide_capacity, traced + 2, sizeof(gesso_guide),
                       error) ||
        !gesso_reserve(&path->ring_memory, &path->ring_capacity, path->is_ring ? traced : 0,
                       sizeof(gesso_monomer), error)) {
        return false;
    }
    for (size_t i = 0; path->is_ring && i < traced; i++) {
        path->ring_memory[i] = monomers[(i + overlap * (count - 1)) % count];
    }
    trace_guides(molecule, path->is_ring ? path->ring_memory : monomers, traced, secondary,
                 path->guide_memory + 1);
    path->guides = path->guide_memory + 1 + overlap;
    return true;
}

void gesso_path_release(gesso_path *path) {
    free(path->guide_memory);
    free(path->ring_memory);
}

gesso_anchor *gesso_anchors_create(const gesso_molecule *molecule, const gesso_polymers *polymers,
                                   const uint8_t *secondary, gesso_error *error) {
    gesso_anchor *anchors = gesso_allocate(molecule->residue_count, sizeof *anchors, error);
    gesso_path path = {0};
    bool ok = anchors != NULL;
    for (size_t first = 0, end; ok && first < polymers->count; first = end) {
        end = gesso_run_end(polymers, molecule, first);
        if (end - first < 2) {
            continue;
        }
        ok = gesso_path_trace(&path, molecule, polymers, first, end, secondary, error);
        for (size_t i = 0; ok && i < path.count; i++) {
            gesso_anchor *anchor = &anchors[path.monomers[i].residue];
            *anchor = (gesso_anchor){.trace = path.monomers[i].trace, .is_set = true};
            gesso_vector_store(path.guides[i].point, anchor->point);
        }
    }
    gesso_path_release(&path);
    if (!ok) {
        free(anchors);
        return NULL;
    }
    return anchors;
}

gesso_guide gesso_guide_at(const gesso_guide *guide, double offset) {
    const gesso_guide *a = offset < 0 ? guide - 1 : guide, *b = a + 1;
    double t = offset < 0 ? offset + 1 : offset, s = 1 - t;
    gesso_vector chord = gesso_vector_subtract(b->point, a->point);
    gesso_guide at = {.secondary = guide->secondary};
    at.point = gesso_vector_add_scaled(a->point, chord, t * t * (3 - 2 * t));
    at.point = gesso_vector_add_scaled(at.point, a->velocity, t * s * s);
    at.point = gesso_vector_add_scaled(at.point, b->velocity, -t * t * s);
    at.velocity = gesso_vector_scale(chord, 6 * t * s);
    at.velocity = gesso_vector_add_scaled(at.velocity, a->velocity, s * (1 - 3 * t));
    at.velocity = gesso_vector_add_scaled(at.velocity, b->velocity, t * (3 * t - 2));
    at.tangent = gesso_vector_unit(at.velocity);
    at.side = gesso_vector_across(gesso_vector_mix(carried_side(a, &at), carried_side(b, &at), t),
                                  at.tangent);
    return at;
}
