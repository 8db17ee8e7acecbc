/* From the specular-glossiness model to the metallic-roughness one, by the conversion that comes
 * with Khronos's KHR_materials_pbrSpecularGlossiness. */
#ifndef GESSO_FORMATS_MESH_SPECULAR_H
#define GESSO_FORMATS_MESH_SPECULAR_H

#include "base/memory.h"

#include <math.h>

static inline float gesso_perceived_brightness(const float color[3]) {
    return sqrtf(0.299F * color[0] * color[0] + 0.587F * color[1] * color[1] +
                 0.114F * color[2] * color[2]);
}

/* Returns how metallic a surface must be to reflect as much, and gives its base colour. All colours
 * are linear, from 0 to 1. */
static inline float gesso_metallic_from_specular(const float diffuse[3], const float specular[3],
                                                 float base[3]) {
    const float plain = 0.04F; /* what every surface reflects */
    const float tiny = 1e-6F;
    float kept = (1 - GESSO_MAX(specular[0], GESSO_MAX(specular[1], specular[2]))) / (1 - plain);
    float shine = gesso_perceived_brightness(specular);
    /* The root of a quadratic: both models must agree on the diffuse and the specular light. */
    float linear = gesso_perceived_brightness(diffuse) * kept + shine - 2 * plain;
    float discriminant = linear * linear - 4 * plain * (plain - shine);
    float metallic = shine < plain ? 0 : (sqrtf(discriminant) - linear) / (2 * plain);
    metallic = GESSO_MIN(GESSO_MAX(metallic, 0), 1);
    for (size_t i = 0; i < 3; i++) {
        float as_paint = diffuse[i] * kept / GESSO_MAX(1 - metallic, tiny);
        float as_metal = (specular[i] - plain * (1 - metallic)) / GESSO_MAX(metallic, tiny);
        float mixed = as_paint * (1 - metallic * metallic) + as_metal * metallic * metallic;
        base[i] = GESSO_MIN(GESSO_MAX(mixed, 0), 1);
    }
    return metallic;
}

#endif
