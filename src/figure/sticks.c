/* The bonds of a piece as sticks: whole, as several lines, as the half that meets another layer's
 * half, or on to a ribbon. */
#include "base/memory.h"
#include "figure/figure.h"
#include "geometry/directions.h"
#include "molecule/bond_search.h"
#include "molecule/builder.h"
#include "molecule/elements.h"
#include "molecule/graph.h"
#include "molecule/measure.h"

#include <stdlib.h>

/* In ångströms, as sticks and as ball-and-stick: a bond, and one line of a multiple bond. */
static const float THICK_STICK = 0.25F, THIN_STICK = 0.13F;
static const float THICK_LINE = 0.11F, THIN_LINE = 0.085F;
/* From one line's axis to the next, in its radii. */
static const double LINE_SPACING = 2.7;
/* The line inside an aromatic ring stops this share of the bond short of each end. */
static const double INNER_MARGIN = 0.27;
/* Below this, in ångströms, an atom is on a bond's axis, or inside its ribbon. */
static const double NEGLIGIBLE = 0.15;

/* What a piece's copies show of an atom. */
enum atom_state {
    IS_OWN = 1,
    IS_SHOWN = 2, /* by any layer */
    IS_IN_RIBBON = 4,
    HAS_STICK = 8
};

/* Sticks whose ends are not just two atoms. Each end takes its colour from one, and stands for it
 * in a hit. */
typedef struct loose_sticks {
    float (*points)[3];
    uint32_t *atoms;
    size_t count, point_capacity, atom_capacity; /* of points, which come in twos */
} loose_sticks;

typedef struct stick_work {
    gesso_drawing *drawing;
    const gesso_piece *piece;
    const gesso_molecule *molecule;
    uint8_t *states;
    gesso_periodic_box box;
    float radius, line_radius;
    uint32_t (*pairs)[2];
    size_t pair_count, pair_capacity;
    loose_sticks parts, lines;
} stick_work;

static gesso_vector position(const stick_work *work, uint32_t atom) {
    return gesso_vector_load(work->molecule->positions[atom]);
}

static bool add_loose(stick_work *work, loose_sticks *list, const uint32_t atoms[2],
                      gesso_vector from, gesso_vector to) {
    gesso_error *error = work->drawing->error;
    size_t count = list->count + 2;
    if (!gesso_reserve(&list->points, &list->point_capacity, count, sizeof *list->points, error) ||
        !gesso_reserve(&list->atoms, &list->atom_capacity, count, sizeof *list->atoms, error)) {
        return false;
    }
    for (int end = 0; end < 2; end++) {
        gesso_vector_store(end ? to : from, list->points[list->count]);
        list->atoms[list->count++] = atoms[end];
        work->states[atoms[end]] |= HAS_STICK;
    }
    return true;
}

static bool add_part(stick_work *work, uint32_t atom, gesso_vector to) {
    return add_loose(work, &work->parts, (uint32_t[]){atom, atom}, position(work, atom), to);
}

static bool add_whole(stick_work *work, const uint32_t pair[2]) {
    if (!gesso_reserve(&work->pairs, &work->pair_capacity, work->pair_count + 1,
                       sizeof *work->pairs, work->drawing->error)) {
        return false;
    }
    for (int end = 0; end < 2; end++) {
        work->pairs[work->pair_count][end] = pair[end];
        work->states[pair[end]] |= HAS_STICK;
    }
    work->pair_count++;
    return true;
}

/* At right angles to a bond and in the plane of the atoms round it: towards the middle of its ring,
 * or else towards the neighbour that is furthest from its axis. */
static gesso_vector find_side(const stick_work *work, const uint32_t pair[2]) {
    const gesso_graph *graph = &work->drawing->topology->graph;
    gesso_vector start = position(work, pair[0]), side = {0, 0, 0};
    gesso_vector axis = gesso_vector_unit(gesso_vector_subtract(position(work, pair[1]), start));
    uint32_t ring[GESSO_LARGEST_RING];
    size_t size = gesso_find_ring(graph, pair[0], pair[1], ring);
    for (size_t i = 2; i < size; i++) {
        side =
            gesso_vector_add_scaled(side, gesso_vector_subtract(position(work, ring[i]), start), 1);
    }
    for (int end = 0; size == 0 && end < 2; end++) {
        for (size_t i = graph->starts[pair[end]]; i < graph->starts[pair[end] + 1]; i++) {
            gesso_vector out = gesso_vector_subtract(position(work, graph->neighbors[i]), start);
            out = gesso_vector_add_scaled(out, axis, -gesso_vector_dot(out, axis));
            side = gesso_vector_length(out) > gesso_vector_length(side) ? out : side;
        }
    }
    /* A linear molecule has no plane, and is most often looked at along z. */
    if (gesso_vector_length(side) < NEGLIGIBLE) {
        side = gesso_vector_cross(axis, (gesso_vector){0, 0, 1});
    }
    return gesso_vector_across(side, axis);
}

static bool add_lines(stick_work *work, const uint32_t pair[2], uint8_t order) {
    if (!gesso_topology_need(work->drawing->topology, GESSO_NEEDS_GRAPH, work->drawing->error)) {
        return false;
    }
    gesso_vector side = find_side(work, pair);
    gesso_vector a = position(work, pair[0]), b = position(work, pair[1]);
    double spacing = LINE_SPACING * work->line_radius;
    if (order == GESSO_BOND_AROMATIC) {
        double offset = spacing + work->radius - work->line_radius;
        return add_whole(work, pair) &&
               add_loose(
                   work, &work->lines, pair,
                   gesso_vector_add_scaled(gesso_vector_mix(a, b, INNER_MARGIN), side, offset),
                   gesso_vector_add_scaled(gesso_vector_mix(b, a, INNER_MARGIN), side, offset));
    }
    bool ok = true;
    for (int line = 0; ok && line < order; line++) {
        double offset = (line - (order - 1) / 2.0) * spacing;
        ok = add_loose(work, &work->lines, pair, gesso_vector_add_scaled(a, side, offset),
                       gesso_vector_add_scaled(b, side, offset));
    }
    return ok;
}

static bool shows_order(const stick_work *work, uint32_t atom) {
    gesso_switch orders = work->piece->orders;
    return orders == GESSO_SWITCH_ON ||
           (orders == GESSO_SWITCH_AUTO &&
            (work->molecule->atom_count < GESSO_FEW_ATOMS ||
             gesso_residue_of(work->molecule, atom)->kind == GESSO_RESIDUE_LIGAND));
}

/* Where the ribbon of an atom's residue is, or NULL if these copies have none there. */
static const gesso_anchor *anchor_of(const stick_work *work, uint32_t atom) {
    const gesso_anchor *anchors = work->drawing->anchors;
    const gesso_anchor *anchor = anchors ? &anchors[work->molecule->residue_indices[atom]] : NULL;
    return anchor && anchor->is_set && work->states[anchor->trace] & IS_IN_RIBBON ? anchor : NULL;
}

static bool is_ribbon_atom(const stick_work *work, uint32_t atom) {
    return anchor_of(work, atom) &&
           gesso_is_backbone_name(gesso_atom_name(work->molecule, atom),
                                  gesso_residue_of(work->molecule, atom)->kind);
}

/* For a bond that leaves the piece. The ribbon stands in for a backbone that is not shown. */
static bool add_outgoing(stick_work *work, uint32_t own, uint32_t other) {
    if (work->states[other] & IS_SHOWN) {
        return gesso_is_stray_atom(work->drawing, own) !=
                   gesso_is_stray_atom(work->drawing, other) ||
               add_part(work, own,
                        gesso_vector_mix(position(work, own), position(work, other), 0.5));
    }
    const gesso_anchor *anchor = anchor_of(work, other);
    if (!anchor || work->molecule->elements[other] == GESSO_HYDROGEN ||
        !is_ribbon_atom(work, other) || is_ribbon_atom(work, own)) {
        return true;
    }
    return add_part(work, own, gesso_vector_load(anchor->point));
}

/* A bond through a face of the box is a half from each atom towards the other's image. */
static bool add_halves(stick_work *work, const uint32_t pair[2], uint8_t source) {
    const float(*positions)[3] = work->molecule->positions;
    vec3 offset, shift;
    glm_vec3_sub((float *)positions[pair[1]], (float *)positions[pair[0]], offset);
    gesso_box_shift(&work->box, offset, shift);
    glm_vec3_add(offset, shift, offset);
    bool is_drawn = glm_vec3_norm2(shift) > 0 &&
                    work->states[pair[0]] & work->states[pair[1]] & IS_OWN &&
                    (source == GESSO_BOND_LISTED ||
                     glm_vec3_norm(offset) <= gesso_longest_bond(work->molecule, pair, source));
    bool ok = true;
    for (int end = 0; ok && is_drawn && end < 2; end++) {
        ok = add_part(work, pair[end],
                      gesso_vector_add_scaled(position(work, pair[end]), gesso_vector_load(offset),
                                              end ? -0.5 : 0.5));
    }
    return ok;
}

/* A crystal's bonds to the next cell, whose own halves they meet in a supercell. */
static bool add_crystal_halves(stick_work *work) {
    const gesso_builder *builder = gesso_builder_of(work->molecule);
    bool ok = true;
    for (size_t i = 0; ok && builder && i < builder->half_bond_count; i++) {
        const gesso_half_bond *half = &builder->half_bonds[i];
        if (work->states[half->atoms[0]] & IS_OWN &&
            work->states[half->atoms[1]] & (IS_OWN | IS_SHOWN)) {
            ok = add_part(work, half->atoms[0],
                          gesso_vector_add_scaled(position(work, half->atoms[0]),
                                                  gesso_vector_load(half->offset), 0.5));
        }
    }
    return ok;
}

/* A rigid water's topology lists the distance between its hydrogens as a bond. */
static bool is_constraint(const gesso_molecule *molecule, const uint32_t pair[2]) {
    return molecule->elements[pair[0]] == GESSO_HYDROGEN &&
           molecule->elements[pair[1]] == GESSO_HYDROGEN &&
           molecule->flags[pair[0]] & GESSO_ATOM_SOLVENT;
}

/* Among contacts, a lone ion's bonds are all dashes, also those that the file lists. */
static bool is_dashed(const stick_work *work, const uint32_t pair[2]) {
    return gesso_shows_contacts(work->piece) &&
           (gesso_residue_of(work->molecule, pair[0])->kind == GESSO_RESIDUE_ION ||
            gesso_residue_of(work->molecule, pair[1])->kind == GESSO_RESIDUE_ION);
}

static bool add_bonds(stick_work *work, bool has_orders) {
    const gesso_bond_list *bonds = &work->drawing->topology->bonds;
    bool ok = true;
    for (size_t i = 0; ok && i < bonds->count; i++) {
        const uint32_t *pair = bonds->pairs[i];
        bool owns_first = work->states[pair[0]] & IS_OWN;
        bool owns_second = work->states[pair[1]] & IS_OWN;
        if ((!owns_first && !owns_second) || is_constraint(work->molecule, pair) ||
            is_dashed(work, pair)) {
            continue;
        }
        if (!gesso_bond_is_whole(work->molecule, &work->box, pair, bonds->sources[i])) {
            ok = add_halves(work, pair, bonds->sources[i]);
        } else if (owns_first != owns_second) {
            ok = add_outgoing(work, pair[owns_second], pair[owns_first]);
        } else if (has_orders && bonds->orders[i] > GESSO_BOND_SINGLE &&
                   shows_order(work, pair[0])) {
            ok = add_lines(work, pair, bonds->orders[i]);
        } else {
            ok = add_whole(work, pair);
        }
    }
    return ok;
}

/* A ribbon is smoothed, and so passes beside the atoms that it follows. */
static bool tie_traces(stick_work *work) {
    gesso_atom_list list = work->piece->list;
    bool ok = true;
    for (size_t i = 0; ok && work->drawing->anchors && i < list.count; i++) {
        const gesso_anchor *anchor = anchor_of(work, list.atoms[i]);
        if (anchor && anchor->trace == list.atoms[i]) {
            gesso_vector point = gesso_vector_load(anchor->point);
            ok = gesso_vector_length(gesso_vector_subtract(point, position(work, anchor->trace))) <
                     NEGLIGIBLE ||
                 add_part(work, anchor->trace, point);
        }
    }
    return ok;
}

static bool find_sticks(stick_work *work) {
    gesso_drawing *drawing = work->drawing;
    gesso_atom_list list = work->piece->list;
    bool has_orders = false;
    for (size_t i = 0; !has_orders && i < list.count; i++) {
        has_orders = shows_order(work, list.atoms[i]);
    }
    return gesso_topology_need(drawing->topology,
                               has_orders ? GESSO_NEEDS_ORDERS : GESSO_NEEDS_BONDS,
                               drawing->error) &&
           (!work->piece->ribbons || gesso_find_anchors(drawing)) && add_bonds(work, has_orders) &&
           add_crystal_halves(work) && tie_traces(work);
}

static bool draw_loose(const stick_work *work, const loose_sticks *list, float radius) {
    if (list->count == 0) {
        return true;
    }
    gesso_drawing *drawing = work->drawing;
    uint32_t *pairs = gesso_allocate(list->count, sizeof *pairs, drawing->error);
    uint32_t *colors = gesso_allocate(list->count, sizeof *colors, drawing->error);
    uint8_t *groups = gesso_allocate(list->count, sizeof *groups, drawing->error);
    bool ok = pairs && colors && groups;
    for (uint32_t i = 0; ok && i < list->count; i++) {
        pairs[i] = i;
        colors[i] = drawing->colors[list->atoms[i]];
        groups[i] = drawing->groups[list->atoms[i]];
    }
    ok = ok &&
         gesso_draw_sticks(drawing, work->piece,
                           (gesso_sticks_desc){list->count / 2, pairs, list->count, list->points[0],
                                               colors, groups, radius, .hit_indices = list->atoms});
    free(pairs);
    free(colors);
    free(groups);
    return ok;
}

static bool draw_found(const stick_work *work) {
    gesso_drawing *drawing = work->drawing;
    const gesso_piece *piece = work->piece;
    gesso_sticks_desc whole = {work->pair_count,
                               (uint32_t *)work->pairs,
                               work->molecule->atom_count,
                               work->molecule->positions[0],
                               drawing->colors,
                               drawing->groups,
                               .radius = work->radius + piece->swelling};
    /* Sticks have round ends, so as sticks only ions, and atoms with none, need a ball. */
    for (size_t i = 0; i < piece->list.count; i++) {
        uint32_t atom = piece->list.atoms[i];
        bool has_ball =
            piece->style != GESSO_STYLE_STICKS || !(work->states[atom] & HAS_STICK) ||
            gesso_residue_of(work->molecule, atom)->kind == GESSO_RESIDUE_ION ||
            (gesso_shows_contacts(piece) && gesso_is_metal(work->molecule->elements[atom]));
        drawing->radii[atom] = has_ball ? whole.radius : 0;
    }
    return gesso_draw_joints(drawing, piece) &&
           (whole.count == 0 || gesso_draw_sticks(drawing, piece, whole)) &&
           draw_loose(work, &work->parts, whole.radius) &&
           draw_loose(work, &work->lines, work->line_radius + piece->swelling);
}

static void mark(uint8_t *states, const uint32_t *atoms, size_t count, uint8_t state) {
    for (size_t i = 0; i < count; i++) {
        states[atoms[i]] |= state;
    }
}

bool gesso_draw_bonded(gesso_drawing *drawing, const gesso_piece *piece) {
    const gesso_molecule *molecule = drawing->molecule;
    float unit = gesso_size_unit(molecule) * (1 - piece->shrinkage);
    bool is_thick = piece->style == GESSO_STYLE_STICKS;
    stick_work work = {drawing,
                       piece,
                       molecule,
                       gesso_allocate(molecule->atom_count, 1, drawing->error),
                       gesso_box_of(molecule),
                       (is_thick ? THICK_STICK : THIN_STICK) * unit,
                       .line_radius = (is_thick ? THICK_LINE : THIN_LINE) * unit};
    if (!work.states) {
        return false;
    }
    mark(work.states, piece->list.atoms, piece->list.count, IS_OWN);
    if (piece->shown) {
        mark(work.states, piece->shown->atoms, piece->shown->atom_count, IS_SHOWN);
    }
    if (piece->ribbons) {
        mark(work.states, piece->ribbons->atoms, piece->ribbons->atom_count, IS_IN_RIBBON);
    }
    bool ok = find_sticks(&work) && draw_found(&work);
    free(work.states);
    free(work.pairs);
    free(work.parts.points);
    free(work.parts.atoms);
    free(work.lines.points);
    free(work.lines.atoms);
    return ok;
}
