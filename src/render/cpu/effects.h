/* The built-in effects that read only their own pixel, as translated from their GLSL. */
#ifndef GESSO_RENDER_CPU_EFFECTS_H
#define GESSO_RENDER_CPU_EFFECTS_H

#include "render/cpu/planes.h"

#include <gesso/effects.h>

/* Whether all of the chain is such. */
bool gesso_cpu_has_effects(const gesso_effects *effects);

/* Runs such a chain in place, on one plane of premultiplied RGBA8 that holds a whole picture. */
bool gesso_cpu_run_effects(const gesso_effects *effects, const gesso_planes *picture,
                           gesso_error *error);

#endif
