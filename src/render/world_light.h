/* Light from the whole scene: the true share of the sky, and cast shadows.
 *
 * Both come from depth maps, which the scene's own rasteriser draws through orthographic views, so
 * every geometry and cut is in them. Sky maps look from up to 288 directions, and are kept until
 * the scene changes. A shadow map looks from a light. Each G-buffer is then looked up in the maps,
 * with other samples at neighbouring pixels, and a filter pools those. */
#ifndef GESSO_RENDER_WORLD_LIGHT_H
#define GESSO_RENDER_WORLD_LIGHT_H

#include "effects/pass.h"
#include "render/screen_buffer.h"
#include "scene/scene.h"

/* There are maps of the whole scene and, in a close-up, finer ones of what is seen. */
enum gesso_cascade {
    GESSO_WHOLE_CASCADE,
    GESSO_DETAIL_CASCADE,
    GESSO_CASCADES
};

enum {
    GESSO_MOST_SETS = 9, /* of samples in one view: as many as the filter has pixels */
    GESSO_PROBE_PIXELS = 1296
};

typedef struct gesso_sky_maps {
    gesso_screen_buffer atlas;
    /* What they were made for. With no sets there are none. */
    uint64_t revision;
    gesso_bound ball;
    int set_count, side;
    float grain; /* as shaders/passes/shade.glsl has it */
} gesso_sky_maps;

typedef struct gesso_shadow_map {
    gesso_gbuffer opaque;
    gesso_screen_buffer layers[2]; /* translucent; the first is the finished one */
    bool has_layers;
    gesso_lens lens;
    gesso_rect rect;
    float front_depth;
    uint64_t revision; /* the scene's, or 0 if there is no map */
} gesso_shadow_map;

/* Start from zeros. */
typedef struct gesso_world_light {
    /* What the views of one picture share. The second ball may have no radius. */
    gesso_bound balls[GESSO_CASCADES];
    gesso_bound scene_ball; /* the first, but with any floor that casts no shadow */
    uint64_t ball_revision;
    bool has_sky, has_sky_detail;
    bool is_sky_for_ground; /* alone */
    bool has_aperture;
    float closeness;
    float fill;          /* as shaders/passes/shade.glsl has it */
    size_t shadow_count; /* up to the last light that casts one */
    int set_count;       /* in each view */

    gesso_sky_maps sky[GESSO_CASCADES];
    gesso_gbuffer sky_views[2];
    gesso_shadow_map shadows[GESSO_MOST_SHADOWS][GESSO_CASCADES];

    gesso_screen_buffer sky_losses, shadow_losses[GESSO_MOST_SHADOWS];
    gesso_screen_buffer filtered;
    gesso_screen_buffer *found; /* one of those, as shaders/common/world_light.glsl has it */
} gesso_world_light;

struct gesso_render;
struct gesso_screen_pass;

/* world_light.c */
/* Draws the maps that a picture needs and the renderer lacks. It uses the renderer's `render`. */
bool gesso_world_light_prepare(gesso_scene *scene, const gesso_view *view, gesso_error *error);
/* Sets `found` for the shown part of a G-buffer, which must have a margin. */
bool gesso_world_light_find(struct gesso_render *render, gesso_gbuffer *gbuffer, bool with_sky);
/* Starts a pass that includes shaders/common/receiver.glsl. Its first two inputs are left free. */
void gesso_start_lookup(struct gesso_screen_pass *screen, const struct gesso_render *render,
                        gesso_gbuffer *gbuffer, const gesso_bound *detail, bool is_detail);
/* A ball's centre in view space, and its radius. */
gesso_uniform gesso_bound_in_view(const char *name, const gesso_bound *ball,
                                  const gesso_lens *lens);
void gesso_world_light_release(gesso_world_light *world);

/* detail.c */
/* From 0, where the whole ball is seen, to 1 in a close-up or inside it. */
float gesso_closeness(const gesso_view *view, const gesso_bound *ball);
/* Finds a ball round most of what a close-up shows. It has no radius for any other view. */
bool gesso_find_detail(gesso_scene *scene, const gesso_view *view, const gesso_bound *whole,
                       gesso_bound *detail, gesso_error *error);

/* sky_maps.c */
bool gesso_sky_maps_update(gesso_scene *scene, const gesso_view *view, enum gesso_cascade cascade,
                           gesso_error *error);
bool gesso_sky_maps_look_up(struct gesso_render *render, gesso_gbuffer *gbuffer,
                            enum gesso_cascade cascade);

/* shadow_maps.c */
/* Only its axes are set. The last points to the light. */
gesso_lens gesso_aim_light(const gesso_light *light, const gesso_lens *seen);
bool gesso_shadow_map_update(gesso_scene *scene, const gesso_view *view, size_t light,
                             enum gesso_cascade cascade, gesso_error *error);
bool gesso_shadow_map_look_up(struct gesso_render *render, gesso_gbuffer *gbuffer, size_t light,
                              enum gesso_cascade cascade);

#endif
