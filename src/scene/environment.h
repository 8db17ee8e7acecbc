/* The light from all around a scene, as shaders/common/environment.glsl reads it.
 *
 * Everything is an equirectangular panorama, twice as wide as it is tall, top row first. A texel
 * holds the roots of the three channels in nine bits each, under a shared exponent. */
#ifndef GESSO_SCENE_ENVIRONMENT_H
#define GESSO_SCENE_ENVIRONMENT_H

#include <gesso/base.h>

/* The atlas has six panoramas, each twice as blurred as the last, for rougher surfaces. The first
 * fills its width, and the others start every 128 rows under that. The last is what a matt surface
 * gives back. */
enum {
    GESSO_ATLAS_WIDTH = 1024,
    GESSO_ATLAS_HEIGHT = 512 + 5 * 128,
    GESSO_SPARE_TEXELS = 32 /* after the last, since the CPU reads whole vectors */
};

typedef struct gesso_environment {
    uint32_t *atlas;  /* NULL for no environment */
    uint32_t *skybox; /* NULL unless it shows */
    int skybox_width;
    bool is_hdr;
    float brightness; /* multiplies its light */
    float turn_degrees;
    float to_sun[3], sun_color[3]; /* along the panorama's axes; before `brightness` */
    uint64_t revision;
} gesso_environment;

/* The panorama's right, up and back in the world. With +y up its middle lies along -z; with +z up,
 * along +y. */
void gesso_environment_axes(const gesso_environment *environment, const float up[3],
                            float axes[3][3]);

#endif
