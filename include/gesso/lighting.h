/* Light that knows the whole scene: true ambient occlusion, cast shadows, a ground that catches
 * them, and an environment. docs/light.md shows each. */
#ifndef GESSO_LIGHTING_H
#define GESSO_LIGHTING_H

#include <gesso/image.h>
#include <gesso/light.h>
#include <gesso/scene.h>

enum {
    GESSO_MOST_SHADOWS = 3,
    GESSO_SOFTEST_SHADOW_DEGREES = 20
};

typedef struct gesso_lighting {
    /* Occlusion is the true share of the sky, and not a guess from the view's depths. It is found
     * anew whenever an object or the cut has changed, which takes as long as tens of frames. */
    bool world_occlusion;
    /* The directional ones of the first GESSO_MOST_SHADOWS lights cast shadows. That is quick
     * enough for every frame. */
    bool shadows;
    float softness_degrees; /* a light's angular radius; 0 gives hard shadows, the sun has 0.27 */
    /* An unseen floor under the scene catches shadows and occlusion. It touches the lowest point of
     * what the scene holds now, or if that is nothing, of what it holds when it is next drawn. */
    bool ground;
    float up[3]; /* of the ground and the environment; default +y */
    /* Thin things, such as ribbons, hide little sky. This deepens the shade that they give. */
    bool has_more_contrast;
} gesso_lighting;

/* NULL turns it all off. */
GESSO_API bool gesso_scene_set_lighting(gesso_scene *scene, const gesso_lighting *lighting,
                                        gesso_error *error);

/* Give one of `path`, `faces` and `rgb`. Nothing of it need outlive the call. */
typedef struct gesso_environment_desc {
    /* A Radiance .hdr file or any image: a panorama twice as wide as it is tall, a cube map, or a
     * cube unfolded into a cross of 4 by 3 squares. */
    const char *path;
    const char *faces[GESSO_IMAGE_CUBE_FACES]; /* square images: +x, -x, +y, -y, +z, -z */
    const float *rgb; /* a panorama in linear light, top row first, with -z in its middle */
    int width, height;
    bool is_skybox;     /* it shows behind the scene, as well as lighting it */
    float exposure;     /* in stops: each doubles its light */
    float turn_degrees; /* about the up direction */
    bool parts_sun;     /* its brightest spot is left out of its light; see gesso_scene_sun() */
} gesso_environment_desc;

/* The "pbr" look takes its light and reflections from the environment, in place of its studio; the
 * scene's lights still add to that. NULL removes it. After a failure the old one stays. */
GESSO_API bool gesso_scene_set_environment(gesso_scene *scene, const gesso_environment_desc *desc,
                                           gesso_error *error);

/* The light that `parts_sun` took from the environment, for the present `up`. Give it to
 * gesso_scene_set_lights(), and the environment's sun casts shadows. */
GESSO_API gesso_light gesso_scene_sun(const gesso_scene *scene);

#endif
