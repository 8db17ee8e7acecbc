/* Putting spheres in an order in which neighbours in the list are neighbours in space. */
#ifndef GESSO_SPATIAL_ORDER_H
#define GESSO_SPATIAL_ORDER_H

#include <gesso/spheres.h>
#include <string.h>

/* Copies of a caller's spheres, in an order of our own. */
typedef struct gesso_sphere_list {
    float (*spheres)[4]; /* centre and radius */
    uint32_t *indices;   /* in the caller's arrays */
    uint32_t *colors;    /* group << 24 | 0xRRGGBB; may be NULL */
} gesso_sphere_list;

static inline uint32_t gesso_sphere_index(const gesso_spheres_desc *desc, size_t i) {
    return desc->indices ? desc->indices[i] : (uint32_t)i;
}

static inline float gesso_sphere_radius(const gesso_spheres_desc *desc, size_t index) {
    if (desc->radii) {
        return desc->radii[desc->kinds ? desc->kinds[index] : index];
    }
    return desc->radius != 0 ? desc->radius : 1;
}

/* 0xRRGGBB, or light grey where there are no colours, with the group above it. */
static inline uint32_t gesso_group_color(const uint32_t *colors, const uint8_t *groups,
                                         size_t index) {
    return (colors ? colors[index] & 0xffffff : 0xc8c8c8) |
           (groups ? (uint32_t)groups[index] << 24 : 0);
}

static inline void gesso_sphere_list_put(const gesso_sphere_list *list, size_t place,
                                         const gesso_spheres_desc *desc, uint32_t index) {
    const float *center = desc->centers + 3 * (size_t)index;
    float sphere[4] = {center[0], center[1], center[2], gesso_sphere_radius(desc, index)};
    memcpy(list->spheres[place], sphere, sizeof sphere);
    list->indices[place] = index;
    if (list->colors) {
        list->colors[place] = gesso_group_color(desc->colors, desc->groups, index);
    }
}

/* Fills `list` with the spheres, whose centres are finite, along a Hilbert curve. Runs of a few
 * close ones may keep the order that they had. If it fails, the list is as it was. */
bool gesso_spatial_order(const gesso_spheres_desc *desc, const gesso_sphere_list *list,
                         gesso_error *error);

#endif
