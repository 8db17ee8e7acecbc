/* Spheres sorted in space: sixteen to a cluster and sixteen clusters to a block, each with a
 * bounding sphere. Both ways of drawing them start from this. */
#ifndef GESSO_SPATIAL_SPHERE_SET_H
#define GESSO_SPATIAL_SPHERE_SET_H

#include <gesso/spheres.h>

enum {
    GESSO_PACK_SIZE = 16,
    GESSO_BLOCK_SIZE = GESSO_PACK_SIZE * GESSO_PACK_SIZE
};

/* Unused places have a radius of 0. */
typedef struct gesso_pack {
    _Alignas(64) float x[GESSO_PACK_SIZE];
    float y[GESSO_PACK_SIZE], z[GESSO_PACK_SIZE], radius[GESSO_PACK_SIZE];
} gesso_pack;

typedef struct gesso_sphere_set {
    size_t count, block_count;
    double sorted_spread; /* the sum of the clusters' radii when they were sorted */
    uint64_t index_hash;
    size_t index_limit;   /* above the caller's every index */
    double center[3];     /* subtracted from all that is stored */
    gesso_pack *spheres;  /* a pack for each cluster */
    gesso_pack *clusters; /* a pack of bounds for each block */
    gesso_pack *blocks;   /* the blocks' bounds */
    uint32_t *colors;     /* for each sphere's place: group << 24 | 0xRRGGBB */
    uint32_t *indices;    /* for each sphere's place: its index in the caller's arrays */
} gesso_sphere_set;

/* Uses all of `desc` but its copies and its look. Release the set either way. */
bool gesso_sphere_set_build(gesso_sphere_set *set, const gesso_spheres_desc *desc,
                            gesso_error *error);
/* Takes new spheres. If they have the same indices it keeps their order and only refits the bounds,
 * unless these have grown loose or `sorts` is set. After bad input the set is as it was. */
bool gesso_sphere_set_update(gesso_sphere_set *set, const gesso_spheres_desc *desc, bool sorts,
                             gesso_error *error);

void gesso_sphere_set_release(gesso_sphere_set *set);

/* What a transform does to radii, and at most to any length. */
typedef struct gesso_scales {
    float radius, bound;
    bool mirrors;
} gesso_scales;

gesso_scales gesso_scales_of(const float transform[16]);

/* Raises `*reach` to the greatest dot product of the unit `direction` with any point of any sphere,
 * after `transform`. */
void gesso_sphere_set_reach(const gesso_sphere_set *set, const float transform[16],
                            const double direction[3], double *reach);

#endif
