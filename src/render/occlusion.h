/* Screen-space ambient occlusion and soft shadow, from depth alone.
 *
 * Depth is halved again and again. From the coarsest level down, each then dims the light of the
 * one above by what its own near neighbours block. Every size of hollow, from the crevice between
 * two atoms to the valley between two proteins, is thus seen by one level, at any zoom. */
#ifndef GESSO_RENDER_OCCLUSION_H
#define GESSO_RENDER_OCCLUSION_H

#include "effects/pass.h"
#include "render/screen_buffer.h"

enum {
    GESSO_OCCLUSION_LEVELS = 12
};

typedef struct gesso_occlusion_level {
    gesso_screen_buffer depth, light;
    gesso_screen_buffer rough_light; /* before smoothing, for a level that is smoothed */
    gesso_lens lens;
    gesso_rect rect; /* holds all that is drawn */
} gesso_occlusion_level;

/* Start from zeros. */
typedef struct gesso_occlusion {
    bool is_found;
    bool is_granular;
    int level_count;                                      /* 0 if nothing opaque was seen */
    gesso_occlusion_level levels[GESSO_OCCLUSION_LEVELS]; /* finest first */
} gesso_occlusion;

struct gesso_render;
struct gesso_pass_input;

/* Finds the renderer's occlusion from its opaque G-buffer, which must hold the whole picture. The
 * finest level is `ratio` times coarser than that.
 *
 * A granular surface is made of many small things. Its normals tell nothing of its broad form, its
 * countless crevices would leave it dim, and its roughness hides what smoothing would. */
bool gesso_occlusion_find(struct gesso_render *render, int ratio, bool is_granular);

/* Sets what passes/occlusion_lookup.glsl reads, for any view of the same picture. NULL gives full
 * light. */
void gesso_occlusion_bind(gesso_occlusion *occlusion, gesso_pass *pass,
                          struct gesso_pass_input *input);

void gesso_occlusion_release(gesso_occlusion *occlusion);

#endif
