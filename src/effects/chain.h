/* What the rest of the library needs from a chain beyond its public header. */
#ifndef GESSO_EFFECTS_CHAIN_H
#define GESSO_EFFECTS_CHAIN_H

#include <gesso/effects.h>

bool gesso_ramp_is_built_in(const char *name);

/* For what gesso_effect_shader() gives. A file may be of either stage. */
gesso_program_desc gesso_effect_program_desc(gesso_shader shader);

gesso_context *gesso_effects_context(const gesso_effects *effects);

gesso_settings *gesso_effects_settings(const gesso_effects *effects);
size_t gesso_effects_count(const gesso_effects *effects);
/* Such as "effects/blur.glsl"; NULL for a user's. */
const char *gesso_effects_built_in_path(const gesso_effects *effects, size_t index);

/* Whether each channel of the result depends on that channel of that pixel alone, with alpha kept.
 */
bool gesso_effects_are_ramps(const gesso_effects *effects);

/* These two take NULL as an empty chain. A user's effect may cut holes in an opaque picture. */
bool gesso_effects_are_empty(const gesso_effects *effects);
bool gesso_effects_may_add_alpha(const gesso_effects *effects);

/* How many pixels away a pixel of the source can change the result; infinite if unknown. */
bool gesso_effects_reach(gesso_effects *effects, double *pixels, gesso_error *error);

/* Runs the chain on `texture`, which holds the tile of `view`, top row first and with straight
 * alpha. Returns the chain's target that holds the result in the same form. */
gesso_target *gesso_effects_run_tile(gesso_effects *effects, gesso_texture *texture,
                                     const gesso_view *view, gesso_error *error);

#endif
