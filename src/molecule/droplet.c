/* Along each edge of the box, the atoms' places are angles. Their circular mean is the droplet's
 * centre, and the length of their mean vector says how uneven they are (Bai and Breen, "Calculating
 * center of mass in an unbounded 2D environment", 2008). */
#include "molecule/droplet.h"

#include "base/memory.h"

enum {
    BINS = 32,
    /* So many molecules of this size count alone, as the lipids of a membrane in water do. */
    FEWEST_AGGREGATED = 8,
    FEWEST_AGGREGATED_ATOMS = 6,
    CENTERING_ROUNDS = 3
};

/* The mean vector's length for a film that fills four fifths of the box. */
static const float LEAST_UNEVENNESS = 0.23F;
/* Over the root of their count, a length that molecules in random places reach once in 500 times.
 */
static const float CHANCE = 2.5F;

typedef struct spread {
    const gesso_lattice *lattice;
    const gesso_forest *forest;
    const float (*positions)[3];
    bool leaves_out_solvent;
    size_t molecule_count, atom_count;
    size_t bins[3][BINS]; /* of atoms, from one face of the box to the other */
} spread;

static bool can_aggregate(const gesso_tree *tree) {
    return !tree->is_solvent && tree->count >= FEWEST_AGGREGATED_ATOMS;
}

static bool is_counted(const spread *work, const gesso_tree *tree) {
    return !work->leaves_out_solvent || can_aggregate(tree);
}

static void fill_bins(spread *work, const float middle[3]) {
    const gesso_forest *forest = work->forest;
    const gesso_tree *end = forest->trees + forest->tree_count;
    size_t aggregated = 0;
    for (const gesso_tree *tree = forest->trees; tree < end; tree++) {
        aggregated += can_aggregate(tree);
    }
    work->leaves_out_solvent = aggregated >= FEWEST_AGGREGATED;
    work->molecule_count = work->leaves_out_solvent ? aggregated : forest->tree_count;
    for (const gesso_tree *tree = forest->trees; tree < end; tree++) {
        for (uint32_t i = 0; is_counted(work, tree) && i < tree->count; i++) {
            vec3 cells;
            glm_vec3_sub((float *)work->positions[forest->steps[tree->first + i][0]],
                         (float *)middle, cells);
            glm_mat3_mulv((vec3 *)work->lattice->reduced.inverse, cells, cells);
            for (int axis = 0; axis < 3; axis++) {
                work->bins[axis][lrintf((cells[axis] + 0.5F) * BINS - 0.5F) & (BINS - 1)]++;
            }
            work->atom_count++;
        }
    }
}

/* Gives the mean's distance from the middle of the box, in edges. */
static bool is_uneven(const spread *work, int axis, float *offset) {
    float x = 0, y = 0;
    for (int bin = 0; bin < BINS; bin++) {
        float angle = 2 * GLM_PIf * (((float)bin + 0.5F) / BINS - 0.5F);
        x += (float)work->bins[axis][bin] * cosf(angle);
        y += (float)work->bins[axis][bin] * sinf(angle);
    }
    *offset = atan2f(y, x) / (2 * GLM_PIf);
    return work->lattice->box.axes >> axis & 1 &&
           hypotf(x, y) / (float)work->atom_count >
               fmaxf(LEAST_UNEVENNESS, CHANCE / sqrtf((float)work->molecule_count));
}

/* Whether both faces are much fuller than the place furthest from the film. */
static bool is_cut(const size_t bins[BINS], float offset) {
    size_t furthest = bins[lrintf(offset * BINS - 0.5F) & (BINS - 1)];
    return GESSO_MIN(bins[0], bins[BINS - 1]) > 2 * furthest;
}

/* A droplet can be wider than a slanted box is thick, so the mean of the nearest images is truer.
 */
static void move_to_mean(const spread *work, float middle[3]) {
    const gesso_forest *forest = work->forest;
    vec3 mean = {0}, image;
    for (size_t i = 0; i < forest->tree_count; i++) {
        if (is_counted(work, &forest->trees[i])) {
            const float *root = work->positions[forest->steps[forest->trees[i].first][0]];
            gesso_find_shift(work->lattice, root, middle, image);
            glm_vec3_add(image, (float *)root, image);
            glm_vec3_muladds(image, 1 / (float)work->molecule_count, mean);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = work->lattice->box.axes >> axis & 1 ? mean[axis] : middle[axis];
    }
}

gesso_droplet_shape gesso_find_droplet(const gesso_lattice *lattice, const gesso_forest *forest,
                                       const float (*positions)[3], float middle[3]) {
    spread work = {lattice, forest, .positions = positions};
    fill_bins(&work, middle);
    vec3 moved;
    glm_vec3_copy(middle, moved);
    int uneven_count = 0;
    bool has_cut = false;
    for (int axis = 0; axis < 3; axis++) {
        float offset;
        if (is_uneven(&work, axis, &offset)) {
            glm_vec3_muladds((float *)lattice->reduced.edges[axis], offset, moved);
            has_cut |= is_cut(work.bins[axis], offset);
            uneven_count++;
        }
    }
    /* A box that is far from reduced can cut even what lies in its middle. */
    bool is_slanted = false;
    for (int axis = 0; axis < 3; axis++) {
        is_slanted |=
            !glm_vec3_eqv((float *)lattice->box.edges[axis], (float *)lattice->reduced.edges[axis]);
    }
    bool is_round = uneven_count + is_slanted > 1;
    if (!is_round && !has_cut) {
        return GESSO_NO_DROPLET;
    }
    glm_vec3_copy(moved, middle);
    for (int round = 0; is_round && round < CENTERING_ROUNDS; round++) {
        move_to_mean(&work, middle);
    }
    return is_round ? GESSO_DROPLET_ROUND : GESSO_DROPLET_FILM;
}
