/* A made-up icosahedral capsid: a floor, a T=9 coat of trimers, and a spike at each five-fold axis.
 * Each kind of chain is a lumpy shape filled with atoms on a jittered lattice, and each chain is
 * that shape bent onto the sphere. */
#include "molecule/builder.h"

#include "base/memory.h"
#include "molecule/elements.h"

#include <cglm/vec3.h>
#include <math.h>
#include <stdlib.h>

/* One heavy atom in 18 Å^3, as in folded proteins. */
static const float LATTICE_STEP = 2.62F;
static const float JITTER = 0.8F;

/* Distances from the capsid's centre to each kind's z = 0. */
static const float FLOOR_RADIUS = 269;
static const float COAT_RADIUS = 300;
static const float SPIKE_RADIUS = 335;

/* From a trimer's axis to a corner of its triangle, and the legs of a floor tile. */
static const float TRIMER_REACH = 69;
static const float TILE_LENGTH = 149;
static const float TILE_WIDTH = 98;

static const struct {
    const char *name, *atoms;
} RESIDUES[] = {
    {"ALA", "N CA C O CB"},
    {"SER", "N CA C O CB OG"},
    {"VAL", "N CA C O CB CG1 CG2"},
    {"THR", "N CA C O CB OG1 CG2"},
    {"LEU", "N CA C O CB CG CD1 CD2"},
    {"ILE", "N CA C O CB CG1 CG2 CD1"},
    {"ASN", "N CA C O CB CG OD1 ND2"},
    {"MET", "N CA C O CB CG SD CE"},
    {"GLU", "N CA C O CB CG CD OE1 OE2"},
    {"LYS", "N CA C O CB CG CD CE NZ"},
    {"PHE", "N CA C O CB CG CD1 CD2 CE1 CE2 CZ"},
};

/* A kind of chain, in its own frame: z points out of the capsid. */
typedef struct shape {
    vec3 low, high;
    bool (*contains)(const vec3 point);
    float radius;
    uint32_t seed;
} shape;

typedef struct points {
    vec3 *items;
    size_t count, capacity;
} points;

/* Where a shape's origin goes on the unit sphere, and what an ångström along its x and y adds. */
typedef struct placement {
    vec3 origin, x, y;
} placement;

/* Uniform in [0, 1), from the generator of Numerical Recipes. */
static float next_random(uint32_t *seed) {
    *seed = *seed * 1664525U + 1013904223U;
    return (float)(*seed >> 8) * 0x1p-24F;
}

/* Within ±1, with bumps about as wide as a helix. */
static float lumps(const vec3 p) {
    return sinf(0.31F * p[0] + 0.12F * p[2]) * sinf(0.29F * p[1] - 0.1F * p[0] + 1) *
           sinf(0.27F * p[2] + 0.11F * p[1] + 2);
}

/* Lobes are upright ellipsoids: centre, then horizontal and vertical radius. */
static bool is_in_lobes(const vec3 p, const float (*lobes)[5], size_t count) {
    const float roughness = 0.45F;
    float nearest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const float *lobe = lobes[i];
        vec3 d = {(p[0] - lobe[0]) / lobe[3], (p[1] - lobe[1]) / lobe[3],
                  (p[2] - lobe[2]) / lobe[4]};
        nearest = GESSO_MIN(nearest, glm_vec3_norm2(d));
    }
    return nearest < 1 + roughness && nearest < 1 + roughness * lumps(p);
}

/* A third of a trimer: a foot, a body and a head, twisted about the trimer's axis. */
static bool coat_contains(const vec3 p) {
    static const float LOBES[][5] = {
        {35, 4, -15, 21, 13}, {14, 20, -15, 18, 12}, {15, 0, 4, 17, 28}, {15, -3, 29, 15, 17}};
    return p[1] < sqrtf(3) * p[0] + 12 && -p[1] < sqrtf(3) * p[0] - 1 &&
           is_in_lobes(p, LOBES, GESSO_COUNT(LOBES));
}

/* A fifth of a spike: a base, a stalk and a knob. */
static bool spike_contains(const vec3 p) {
    static const float LOBES[][5] = {{14, 0, -32, 20, 28}, {8, 0, 8, 14, 36}, {17, 0, 48, 16, 19}};
    return fabsf(p[1]) < tanf(GLM_PIf / 5) * p[0] && is_in_lobes(p, LOBES, GESSO_COUNT(LOBES));
}

/* A right triangle, from a two-fold axis to a five-fold and a three-fold one. */
static bool floor_contains(const vec3 p) {
    return p[0] > 0 && p[1] > 0 && p[0] / TILE_LENGTH + p[1] / TILE_WIDTH < 1 &&
           fabsf(p[2]) < 7 + 3 * lumps(p);
}

/* Goes by cubes of eight sites, so that the atoms of a residue lie together. */
static bool fill_shape(const shape *filled, points *sites, gesso_error *error) {
    int cubes[3];
    for (int axis = 0; axis < 3; axis++) {
        cubes[axis] = (int)ceilf((filled->high[axis] - filled->low[axis]) / (2 * LATTICE_STEP));
    }
    uint32_t seed = filled->seed;
    sites->count = 0;
    for (int site = 0; site < 8 * cubes[0] * cubes[1] * cubes[2]; site++) {
        vec3 point;
        for (int axis = 0, cube = site / 8; axis < 3; cube /= cubes[axis++]) {
            int step = 2 * (cube % cubes[axis]) + (site >> axis & 1);
            point[axis] = filled->low[axis] + LATTICE_STEP * (float)step +
                          JITTER * (2 * next_random(&seed) - 1);
        }
        if (filled->contains(point)) {
            if (!gesso_reserve(&sites->items, &sites->capacity, sites->count + 1, sizeof point,
                               error)) {
                return false;
            }
            glm_vec3_copy(point, sites->items[sites->count++]);
        }
    }
    return true;
}

static bool add_chain(gesso_builder *builder, const shape *kind, const points *sites,
                      placement *place, gesso_error *error) {
    const size_t largest_residue = 11;
    gesso_residue_desc residue = {.chain = {{(char)('A' + builder->view.chain_count)}}};
    residue.label = residue.chain;
    uint32_t seed = kind->seed;
    bool ok = true;
    for (size_t site = 0; ok && site + largest_residue <= sites->count;) {
        const size_t type_count = GESSO_COUNT(RESIDUES);
        size_t type = (size_t)(next_random(&seed) * (float)type_count);
        residue.name = gesso_text_from(RESIDUES[type].name);
        residue.number++;
        ok = gesso_builder_add_residue(builder, &residue, error);
        gesso_text names = gesso_text_from(RESIDUES[type].atoms);
        for (gesso_text name; ok && (name = gesso_text_next_item(&names)).length; site++) {
            const float *point = sites->items[site];
            gesso_atom_desc atom = {.element = gesso_element_find(name.start[0], 0),
                                    .b_factor = 20 + (point[2] - kind->low[2]) / 2};
            glm_vec3_copy(place->origin, atom.position);
            glm_vec3_muladds(place->x, point[0], atom.position);
            glm_vec3_muladds(place->y, point[1], atom.position);
            glm_vec3_scale_as(atom.position, kind->radius + point[2], atom.position);
            ok = gesso_name_set(&atom.name, name, error) &&
                 gesso_builder_add_atom(builder, &atom, error);
        }
    }
    return ok;
}

/* The top, the upper ring of five, the lower ring, the bottom. */
static void icosahedron_vertex(int index, vec3 vertex) {
    float side = index < 6 ? 1.0F : -1.0F;
    float angle = 2 * GLM_PIf / 5 * (float)((index - 1) % 5);
    float spread = index == 0 || index == 11 ? 0.0F : 2.0F;
    glm_vec3_scale_as((vec3){spread * cosf(angle), spread * sinf(angle), 1}, side, vertex);
}

/* A direction in the first face, from weights for its corners. */
static void face_point(const float weights[3], vec3 point) {
    glm_vec3_zero(point);
    for (int corner = 0; corner < 3; corner++) {
        vec3 vertex;
        icosahedron_vertex(corner, vertex);
        glm_vec3_muladds(vertex, weights[corner], point);
    }
    glm_vec3_normalize(point);
}

static void set_axis(vec3 to, vec3 from, float length, vec3 axis) {
    glm_vec3_sub(to, from, axis);
    glm_vec3_divs(axis, length, axis);
}

/* Three of the nine triangles of a face; its three-fold axis gives the others. */
static placement place_coat(int chain) {
    static const float TRIANGLES[3][3][3] = {{{3, 0, 0}, {2, 1, 0}, {2, 0, 1}},
                                             {{2, 1, 0}, {1, 1, 1}, {2, 0, 1}},
                                             {{2, 1, 0}, {1, 2, 0}, {1, 1, 1}}};
    placement place = {0};
    vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        face_point(TRIANGLES[chain / 3][(chain + i) % 3], corners[i]);
        glm_vec3_muladds(corners[i], 1.0F / 3, place.origin);
    }
    set_axis(corners[0], place.origin, TRIMER_REACH, place.x);
    set_axis(corners[1], corners[2], sqrtf(3) * TRIMER_REACH, place.y);
    return place;
}

static placement place_floor(int chain) {
    placement place;
    vec3 five_fold;
    vec3 three_fold;
    face_point((vec3){1, chain == 0, chain == 1}, place.origin);
    face_point((vec3){1, 0, 0}, five_fold);
    face_point((vec3){1, 1, 1}, three_fold);
    set_axis(five_fold, place.origin, TILE_LENGTH, place.x);
    set_axis(three_fold, place.origin, TILE_WIDTH, place.y);
    return place;
}

static placement place_spike(int chain) {
    (void)chain;
    return (placement){{0, 0, 1}, {1 / SPIKE_RADIUS, 0, 0}, {0, 1 / SPIKE_RADIUS, 0}};
}

static bool add_chains(gesso_builder *builder, gesso_error *error) {
    const struct {
        shape shape;
        placement (*place)(int chain);
        int chain_count;
    } kinds[] = {
        {{{-8, -32, -28}, {62, 42, 50}, coat_contains, COAT_RADIUS, 1}, place_coat, 9},
        {{{0, 0, -10}, {TILE_LENGTH, TILE_WIDTH, 10}, floor_contains, FLOOR_RADIUS, 2},
         place_floor,
         2},
        {{{0, -24, -60}, {40, 24, 72}, spike_contains, SPIKE_RADIUS, 3}, place_spike, 1},
    };
    points sites = {0};
    bool ok = true;
    for (size_t kind = 0; ok && kind < GESSO_COUNT(kinds); kind++) {
        ok = fill_shape(&kinds[kind].shape, &sites, error);
        for (int chain = 0; ok && chain < kinds[kind].chain_count; chain++) {
            placement place = kinds[kind].place(chain);
            ok = add_chain(builder, &kinds[kind].shape, &sites, &place, error);
        }
    }
    free(sites.items);
    return ok;
}

/* The 60 rotations take the first edge to each edge, in either direction. */
static bool add_symmetry(gesso_recipes *recipes, gesso_error *error) {
    gesso_recipe *recipe = gesso_recipes_add(recipes, gesso_text_from("1"), 0, error);
    for (int pair = 0; recipe && pair < 12 * 12; pair++) {
        vec3 axes[3];
        icosahedron_vertex(pair / 12, axes[2]);
        icosahedron_vertex(pair % 12, axes[0]);
        if (pair / 12 == pair % 12 || glm_vec3_dot(axes[2], axes[0]) < 0) {
            continue;
        }
        glm_vec3_crossn(axes[2], axes[0], axes[1]);
        glm_vec3_cross(axes[1], axes[2], axes[0]);
        gesso_operator rotation = {0};
        for (int i = 0; i < 9; i++) {
            rotation.rows[i / 3][i % 3] = axes[i % 3][i / 3];
        }
        if (!gesso_recipes_add_operator(recipes, &rotation, error)) {
            return false;
        }
        recipe->operator_count++;
    }
    return recipe != NULL;
}

gesso_molecule *gesso_molecule_generate(gesso_error *error) {
    gesso_builder *builder = gesso_builder_create("generated", "generated capsid", error);
    if (!builder) {
        return NULL;
    }
    if (!add_chains(builder, error) || !add_symmetry(&builder->recipes, error)) {
        gesso_molecule_destroy(&builder->view);
        return NULL;
    }
    builder->view.model_count = 1;
    return gesso_builder_finish(builder, error);
}
