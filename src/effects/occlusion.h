/* Ambient occlusion and soft shadow, from depth alone.
 *
 * Depth is halved again and again. From the coarsest level down, each then dims the light of the
 * one above by what its own near neighbours block. Every size of hollow, from the crevice between
 * two atoms to the valley between two proteins, is thus seen by one level, at any zoom. */
#ifndef GESSO_EFFECTS_OCCLUSION_H
#define GESSO_EFFECTS_OCCLUSION_H

#include "effects/pass.h"
#include "effects/upload.h"
#include "software/shaders.h"

enum {
    GESSO_OCCLUSION_LEVELS = 12,
    GESSO_OCCLUSION_SHADERS = 3
};

/* GL's passes use the target, and the CPU's the planes. */
typedef struct gesso_sheet {
    gesso_target *target;
    gesso_planes planes;
} gesso_sheet;

typedef struct gesso_occlusion_level {
    gesso_sheet depth, light;
    gesso_sheet rough_light; /* before smoothing, for a level that is smoothed */
    gesso_lens lens;
    float surface_gap, darkest_pit;
    bool is_smoothed;
    gesso_rect rect; /* holds all that is drawn */
} gesso_occlusion_level;

/* Start from zeros. */
typedef struct gesso_occlusion {
    gesso_program *programs[GESSO_OCCLUSION_SHADERS];
    bool is_on_cpu, is_for_cpu; /* where it is found, and where it is used */
    gesso_band band;
    const gesso_occlusion_level *finest; /* NULL until occlusion has been found */
    gesso_occlusion_level nothing;       /* stands above the coarsest level */
    gesso_occlusion_level levels[GESSO_OCCLUSION_LEVELS];
} gesso_occlusion;

typedef struct gesso_occlusion_input {
    const gesso_lens *lens; /* of the whole picture */
    gesso_sheet surfaces;   /* with no target, the passes are run at once on the CPU */
    gesso_kernel kernel;
    gesso_rect rect; /* of `surfaces` that is valid; its sides are at multiples of `ratio` */
    int ratio;       /* how much coarser than `surfaces` the finest level is */
    float to_light[3];
    /* For a surface made of many small things, whose normals tell nothing of its broad form, and
     * whose countless crevices would leave it dim. Its roughness hides what smoothing would. */
    bool is_granular;
    bool is_for_cpu;
} gesso_occlusion_input;

bool gesso_occlusion_prepare(gesso_occlusion *occlusion, gesso_context *context,
                             const gesso_occlusion_input *input, gesso_frame *frame,
                             gesso_error *error);

/* Sets the uniforms of effects/occlusion_lookup.glsl, for any view of the same picture. */
void gesso_occlusion_bind(const gesso_occlusion *occlusion, gesso_pass *pass);

void gesso_occlusion_release(gesso_occlusion *occlusion);

#endif
