/* A scene's lights and depth cue. */
#ifndef GESSO_LIGHT_H
#define GESSO_LIGHT_H

#include <gesso/scene.h>

enum {
    GESSO_MOST_LIGHTS = 8
};

typedef struct gesso_light {
    /* Towards a directional light, or the place of a point light. It is in the camera's frame
     * (x right, y up, z to the viewer) unless `in_world` is set. */
    double at[3];
    bool is_point;
    bool in_world;
    float color[3]; /* default white */
    float range;    /* where a point light has fallen to half; default: it does not fall */
    bool is_exact;  /* a colour of zeros is then no light */
    float cutoff;   /* the distance at which a point light has faded out; default: none */
    /* With an outer angle, a point light is a spot that shines this way, in the frame of `at`. It
     * fades between the two angles from that axis. */
    float spot_axis[3];
    float inner_degrees, outer_degrees;
} gesso_light;

/* Replaces the lights, of which there may be none. The first casts the soft shadow that comes with
 * ambient occlusion. */
GESSO_API bool gesso_scene_set_lights(gesso_scene *scene, const gesso_light *lights, size_t count,
                                      gesso_error *error);

/* Fades what is far towards `rgb`: by nothing at the front of the scene, by `amount` (0..1) at its
 * back. In a close-up the front and the back are those of what is framed. */
GESSO_API void gesso_scene_set_depth_cue(gesso_scene *scene, float amount, const float rgb[3]);

#endif
