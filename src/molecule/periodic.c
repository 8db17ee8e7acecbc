/* Each frame is arranged from its own positions alone, so that it looks the same however it is come
 * to. Atoms move by whole edges of the box, and then all together. */
#include <gesso/periodic.h>

#include "base/memory.h"
#include "molecule/bond_search.h"
#include "molecule/crystal.h"
#include "molecule/droplet.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

enum {
    /* More molecules than these are a melt or a crowd, which has no middle. */
    MOST_POLYMER_SOLUTES = 256,
    MOST_OTHER_SOLUTES = 4,
    /* A smaller molecule is a solvent or an ion. */
    FEWEST_SOLUTE_ATOMS = 6,
    /* Fewer atoms do not show where their box is. */
    FEWEST_PLACING_ATOMS = 8,
    /* The atoms that stand for the solute's molecules where they are measured against others. */
    SAMPLE_BUDGET = 512,
    FEWEST_SAMPLES = 8,
    MOST_SAMPLES = 128,
    /* More are not drawn with sticks unless that is asked for. */
    MOST_THIN_BOX_ATOMS = 5000
};

/* In ångströms, from a bound ligand's centre to a sample of the solute. */
static const float BOUND_REACH = 10;
/* In ångströms: twice a long bond. */
static const float THINNEST_BOX = 6;
/* How far, in edges, whole molecules can stick out of the box that they were wrapped into. */
static const float OVERHANG = 0.25F;

/* A network, which is bonded to its own image, has a bit for each edge along which it goes on. */
enum tree_role {
    IS_LOOSE,
    IS_NETWORK = GESSO_ALL_AXES,
    IS_SOLUTE
};

typedef struct sample {
    vec3 position;
    uint32_t tree;
    float nearest; /* the squared distance to what has been gathered, after `shift` */
    vec3 shift;
} sample;

struct gesso_periodic {
    gesso_periodic_mode mode;
    bool completes_boxes;
    gesso_molecule view;
    vec3 *positions;
    uint8_t *roles; /* by tree */
    sample *samples;
    size_t position_capacity, role_capacity, sample_capacity;
    /* From the first frame. */
    bool has_corner, has_anchor;
    vec3 corner;                    /* the box's origin in edges, where the file gives none */
    vec3 anchor;                    /* the centre of the solute, or of a droplet */
    bool has_frames, is_cell_moved; /* to lie round that droplet */
    gesso_crystal_memory places;
    gesso_molecule *crystal; /* completed, in place of `view` */
};

typedef struct arranging {
    gesso_periodic *periodic;
    const gesso_molecule *frame;
    const gesso_forest *forest;
    gesso_lattice lattice;
    size_t solute_count, sample_count;
    bool has_polymer;
    bool is_round;      /* molecules go to their images nearest to `middle` */
    vec3 middle, drift; /* of the box, and from there to where it is shown */
} arranging;

gesso_periodic *gesso_periodic_create(gesso_periodic_mode mode, gesso_error *error) {
    gesso_periodic *periodic = gesso_allocate(1, sizeof *periodic, error);
    if (periodic) {
        periodic->completes_boxes = mode == GESSO_PERIODIC_CRYSTAL;
        periodic->mode = periodic->completes_boxes ? GESSO_PERIODIC_WHOLE : mode;
    }
    return periodic;
}

void gesso_periodic_destroy(gesso_periodic *periodic) {
    if (periodic) {
        free(periodic->positions);
        free(periodic->roles);
        free(periodic->samples);
        free(periodic->places.places);
        gesso_molecule_destroy(periodic->crystal);
        free(periodic);
    }
}

/* Most programs put the box's corner or its middle at 0. Failing both, it goes round the atoms. */
static void find_corner(const arranging *work, vec3 corner) {
    vec3 low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < work->frame->atom_count; i++) {
        vec3 cells;
        glm_mat3_mulv((vec3 *)work->lattice.box.inverse, (float *)work->frame->positions[i], cells);
        glm_vec3_minv(low, cells, low);
        glm_vec3_maxv(high, cells, high);
    }
    for (int axis = 0; axis < 3; axis++) {
        float middle = (low[axis] + high[axis]) / 2;
        bool fits_corner = low[axis] > -OVERHANG && high[axis] < 1 + OVERHANG &&
                           (low[axis] >= 0 || middle > OVERHANG / 4);
        corner[axis] = fits_corner ? 0 : fabsf(middle) < OVERHANG / 4 ? -0.5F : middle - 0.5F;
    }
}

static void place_cell(arranging *work) {
    gesso_periodic *periodic = work->periodic;
    gesso_cell *cell = &periodic->view.cell;
    if (cell->lacks_origin) {
        if (!periodic->has_corner && work->frame->atom_count >= FEWEST_PLACING_ATOMS) {
            find_corner(work, periodic->corner);
        }
        periodic->has_corner = true;
        glm_mat3_mulv(cell->vectors, periodic->corner, cell->origin);
    }
    gesso_cell_middle(cell, work->middle);
}

static float *position_at(const arranging *work, const gesso_tree *tree, size_t step) {
    return work->periodic->positions[work->forest->steps[tree->first + step][0]];
}

static void move_tree(const arranging *work, const gesso_tree *tree, vec3 shift) {
    for (uint32_t i = 0; i < tree->count; i++) {
        glm_vec3_add(position_at(work, tree, i), shift, position_at(work, tree, i));
    }
}

static void make_whole(const arranging *work) {
    const gesso_forest *forest = work->forest;
    vec3 *positions = work->periodic->positions, shift;
    for (size_t i = 0; i < work->frame->atom_count; i++) {
        uint32_t atom = forest->steps[i][0], parent = forest->steps[i][1];
        const float *stored = work->frame->positions[atom];
        gesso_find_shift(&work->lattice, stored, atom == parent ? stored : positions[parent],
                         shift);
        glm_vec3_add((float *)stored, shift, positions[atom]);
    }
    memset(work->periodic->roles, IS_LOOSE, forest->tree_count);
    for (size_t i = 0; i < forest->closure_count; i++) {
        const uint32_t *bond = forest->closures[i];
        gesso_find_shift(&work->lattice, positions[bond[0]], positions[bond[1]], shift);
        glm_mat3_mulv((vec3 *)work->lattice.box.inverse, shift, shift);
        for (int axis = 0; axis < 3; axis++) {
            work->periodic->roles[bond[2]] |= (uint8_t)((fabsf(shift[axis]) > 0.5F) << axis);
        }
    }
}

/* The proteins and nucleic acids, or else the few molecules that are much the largest. */
static void choose_solute(arranging *work) {
    const gesso_forest *forest = work->forest;
    uint8_t *roles = work->periodic->roles;
    uint32_t largest = 0;
    for (size_t i = 0; i < forest->tree_count; i++) {
        largest = GESSO_MAX(largest, forest->trees[i].count);
        work->has_polymer |= forest->trees[i].has_polymer;
    }
    bool has_network = false;
    for (size_t i = 0; i < forest->tree_count; i++) {
        const gesso_tree *tree = &forest->trees[i];
        bool is_solute = tree->count >= FEWEST_SOLUTE_ATOMS &&
                         (work->has_polymer ? tree->has_polymer : tree->count > largest / 2);
        has_network |= is_solute && (roles[i] & IS_NETWORK);
        if (is_solute && roles[i] == IS_LOOSE) {
            roles[i] = IS_SOLUTE;
            work->solute_count++;
        }
    }
    /* Where bonds may come and go, so may the largest molecule. */
    bool may_change = gesso_may_react(work->frame) && forest->tree_count > 1;
    if (has_network || may_change ||
        work->solute_count > (work->has_polymer ? MOST_POLYMER_SOLUTES : MOST_OTHER_SOLUTES)) {
        work->solute_count = 0;
    }
}

static bool take_samples(arranging *work, gesso_error *error) {
    gesso_periodic *periodic = work->periodic;
    size_t each = GESSO_MIN(GESSO_MAX(SAMPLE_BUDGET / work->solute_count, (size_t)FEWEST_SAMPLES),
                            (size_t)MOST_SAMPLES);
    if (!gesso_reserve(&periodic->samples, &periodic->sample_capacity, each * work->solute_count,
                       sizeof(sample), error)) {
        return false;
    }
    for (uint32_t index = 0; index < work->forest->tree_count; index++) {
        const gesso_tree *tree = &work->forest->trees[index];
        size_t count = periodic->roles[index] == IS_SOLUTE ? GESSO_MIN(each, tree->count) : 0;
        for (size_t i = 0; i < count; i++) {
            sample *taken = &periodic->samples[work->sample_count++];
            *taken = (sample){.tree = index, .nearest = INFINITY};
            glm_vec3_copy(position_at(work, tree, (size_t)((uint64_t)i * tree->count / count)),
                          taken->position);
        }
    }
    return true;
}

/* Notes the shift that brings `moving` to `target`, if that is the nearest it has come to any. */
static void approach(const arranging *work, sample *moving, const float target[3]) {
    vec3 shift, image;
    gesso_find_shift(&work->lattice, moving->position, target, shift);
    glm_vec3_add(moving->position, shift, image);
    float squared = gesso_squared_distance(image, target);
    if (squared < moving->nearest) {
        moving->nearest = squared;
        glm_vec3_copy(shift, moving->shift);
    }
}

/* Prim's algorithm: the molecule with an image nearest to those gathered so far joins them. */
static void gather_solute(const arranging *work) {
    sample *samples = work->periodic->samples;
    size_t count = work->sample_count;
    for (size_t gathered = 0; gathered < count;) {
        sample next = samples[gathered];
        for (size_t i = gathered; i < count; i++) {
            next = samples[i].nearest < next.nearest ? samples[i] : next;
        }
        move_tree(work, &work->forest->trees[next.tree], next.shift);
        size_t first = gathered;
        for (size_t i = first; i < count; i++) {
            if (samples[i].tree == next.tree) {
                sample joining = samples[i];
                glm_vec3_add(joining.position, next.shift, joining.position);
                samples[i] = samples[gathered];
                samples[gathered++] = joining;
            }
        }
        for (size_t i = gathered; i < count; i++) {
            for (size_t k = first; k < gathered; k++) {
                approach(work, &samples[i], samples[k].position);
            }
        }
    }
}

/* The box goes round the solute. In the first frame that stays where most of its atoms are. */
static void center_solute(arranging *work) {
    gesso_periodic *periodic = work->periodic;
    double sums[2][3] = {0}, count = 0;
    for (size_t index = 0; index < work->forest->tree_count; index++) {
        const gesso_tree *tree = &work->forest->trees[index];
        for (uint32_t i = 0; periodic->roles[index] == IS_SOLUTE && i < tree->count; i++) {
            uint32_t atom = work->forest->steps[tree->first + i][0];
            for (int axis = 0; axis < 3; axis++) {
                sums[0][axis] += periodic->positions[atom][axis];
                sums[1][axis] += work->frame->positions[atom][axis];
            }
            count++;
        }
    }
    vec3 stored, shift, old_middle;
    glm_vec3_copy(work->middle, old_middle);
    for (int axis = 0; axis < 3; axis++) {
        work->middle[axis] = (float)(sums[0][axis] / count);
        stored[axis] = (float)(sums[1][axis] / count);
    }
    if (!periodic->has_anchor) {
        gesso_find_shift(&work->lattice, work->middle, stored, shift);
        glm_vec3_add(work->middle, shift, periodic->anchor);
    }
    periodic->has_anchor = true;
    gesso_cell *cell = &periodic->view.cell;
    work->is_round = cell->is_compact = cell->periodic_axes == GESSO_ALL_AXES;
    /* Between walls nothing can jump, and the walls stay where they are. */
    for (int axis = 0; axis < 3; axis++) {
        if (cell->periodic_axes >> axis & 1) {
            work->drift[axis] = periodic->anchor[axis] - work->middle[axis];
            cell->origin[axis] += periodic->anchor[axis] - old_middle[axis];
        }
    }
}

/* A droplet may drift, and molecules are wrapped round it. The box moves only once, to a droplet of
 * the first frame. */
static void follow_droplet(arranging *work) {
    gesso_periodic *periodic = work->periodic;
    float *origin = periodic->view.cell.origin;
    if (periodic->is_cell_moved) {
        glm_vec3_sub(origin, work->middle, origin);
        glm_vec3_add(origin, periodic->anchor, origin);
        glm_vec3_copy(periodic->anchor, work->middle);
    }
    vec3 center;
    glm_vec3_copy(work->middle, center);
    gesso_droplet_shape shape =
        gesso_find_droplet(&work->lattice, work->forest, periodic->view.positions, center);
    if (shape && !periodic->has_frames) {
        periodic->is_cell_moved = true;
        glm_vec3_copy(center, periodic->anchor);
        glm_vec3_sub(origin, work->middle, origin);
        glm_vec3_add(origin, center, origin);
    }
    glm_vec3_copy(center, work->middle);
    work->is_round = shape == GESSO_DROPLET_ROUND;
}

static void find_way_in(const arranging *work, vec3 point, vec3 shift) {
    if (work->is_round || work->periodic->view.cell.is_compact) {
        gesso_find_shift(&work->lattice, point, work->middle, shift);
        return;
    }
    vec3 offset;
    glm_vec3_sub(point, (float *)work->middle, offset);
    gesso_box_shift(&work->lattice.box, offset, shift);
}

static void wrap_atom(const arranging *work, const gesso_periodic_box *box, const float from[3],
                      vec3 to) {
    vec3 offset, shift;
    glm_vec3_sub((float *)from, (float *)work->middle, offset);
    glm_vec3_sub(offset, (float *)work->drift, offset);
    gesso_box_shift(box, offset, shift);
    glm_vec3_add((float *)from, shift, to);
}

/* By its centre; but a ligand stays with a part of the solute that sticks out of the box. */
static void wrap_tree(const arranging *work, const gesso_tree *tree) {
    sample center = {.nearest = BOUND_REACH * BOUND_REACH};
    for (uint32_t i = 0; i < tree->count; i++) {
        glm_vec3_muladds(position_at(work, tree, i), 1 / (float)tree->count, center.position);
    }
    find_way_in(work, center.position, center.shift);
    for (size_t i = 0; work->has_polymer && !tree->is_solvent && i < work->sample_count; i++) {
        approach(work, &center, work->periodic->samples[i].position);
    }
    glm_vec3_add(center.shift, (float *)work->drift, center.shift);
    move_tree(work, tree, center.shift);
}

static bool arrange_trees(arranging *work, gesso_error *error) {
    gesso_periodic *periodic = work->periodic;
    const gesso_forest *forest = work->forest;
    if (!gesso_reserve(&periodic->roles, &periodic->role_capacity, forest->tree_count, 1, error)) {
        return false;
    }
    make_whole(work);
    choose_solute(work);
    if (work->solute_count > 0) {
        if (!take_samples(work, error)) {
            return false;
        }
        gather_solute(work);
        center_solute(work);
    } else {
        follow_droplet(work);
    }
    for (size_t index = 0; index < forest->tree_count; index++) {
        const gesso_tree *tree = &forest->trees[index];
        if (periodic->roles[index] == IS_SOLUTE && work->solute_count > 0) {
            move_tree(work, tree, work->drift);
            continue;
        }
        wrap_tree(work, tree);
        gesso_periodic_box endless = work->lattice.box;
        endless.axes = periodic->roles[index] & IS_NETWORK;
        for (uint32_t i = 0; endless.axes && i < tree->count; i++) {
            wrap_atom(work, &endless, position_at(work, tree, i), position_at(work, tree, i));
        }
    }
    return true;
}

static bool make_room(gesso_periodic *periodic, gesso_error *error) {
    bool ok = gesso_reserve(&periodic->positions, &periodic->position_capacity,
                            periodic->view.atom_count, sizeof(vec3), error);
    periodic->view.positions = (const vec3 *)periodic->positions;
    return ok;
}

/* Particles with no bonds between them stay as they are stored. */
static bool arrange_molecules(arranging *work, gesso_error *error) {
    if (!gesso_may_have_molecules(work->frame)) {
        return true;
    }
    gesso_topology *topology = gesso_topology_open(work->frame, GESSO_NEEDS_FOREST, error);
    work->forest = topology ? &topology->forest : NULL;
    bool ok = topology && (topology->forest.tree_count == work->frame->atom_count ||
                           (make_room(work->periodic, error) && arrange_trees(work, error)));
    gesso_topology_close(topology);
    return ok;
}

/* In a thin box an atom may be bonded to several images of another, and not just the nearest. */
static bool needs_completing(const gesso_periodic *periodic, const gesso_molecule *frame) {
    gesso_periodic_box box = gesso_box_of(frame);
    bool is_thin = false;
    for (int axis = 0; axis < 3; axis++) {
        is_thin |= box.axes >> axis & 1 && gesso_box_thickness(&box, axis) < THINNEST_BOX;
    }
    return box.is_periodic && frame->bead_radius == 0 &&
           (periodic->completes_boxes || (is_thin && frame->atom_count <= MOST_THIN_BOX_ATOMS));
}

const gesso_molecule *gesso_periodic_apply(gesso_periodic *periodic, const gesso_molecule *frame,
                                           gesso_error *error) {
    /* With a topology of its own, a crystal's run is a box like any other. */
    bool is_crystal = frame->cell.is_crystal || needs_completing(periodic, frame);
    if (frame->has_cell && is_crystal && gesso_may_react(frame) &&
        periodic->mode == GESSO_PERIODIC_WHOLE) {
        gesso_molecule *shown =
            gesso_complete_crystal(frame, &periodic->places, periodic->completes_boxes, error);
        gesso_molecule_destroy(periodic->crystal);
        return periodic->crystal = shown;
    }
    gesso_molecule endless = gesso_as_periodic(frame);
    arranging work = {periodic, frame, .lattice = gesso_lattice_of(&endless)};
    if (!work.lattice.box.is_periodic) {
        return frame;
    }
    periodic->view = periodic->mode == GESSO_PERIODIC_WHOLE ? endless : *frame;
    place_cell(&work);
    bool ok = periodic->mode != GESSO_PERIODIC_WHOLE || arrange_molecules(&work, error);
    if (periodic->mode == GESSO_PERIODIC_WRAP) {
        ok = make_room(periodic, error);
        for (size_t atom = 0; ok && atom < frame->atom_count; atom++) {
            wrap_atom(&work, &work.lattice.box, frame->positions[atom], periodic->positions[atom]);
        }
    }
    periodic->has_frames = true;
    return ok ? &periodic->view : NULL;
}
