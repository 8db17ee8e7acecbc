/* What the rest of the library needs from a backdrop beyond its public header. */
#ifndef GESSO_EFFECTS_BACKDROP_H
#define GESSO_EFFECTS_BACKDROP_H

#include <gesso/shader_inputs.h>

/* Whether a frame depends on those before it. */
bool gesso_backdrop_feeds_back(const gesso_backdrop *backdrop);

/* Has the buffers forget all earlier frames. */
void gesso_backdrop_restart(const gesso_backdrop *backdrop);

#endif
