/* When in its run a frame was saved. */
#ifndef GESSO_FORMATS_MOLECULE_MOMENT_H
#define GESSO_FORMATS_MOLECULE_MOMENT_H

#include "base/text.h"

#include <gesso/molecule.h>

/* A time that is not finite, or a step below 0, is none. */
gesso_moment gesso_moment_of(double time, int64_t step);

/* From a title or a comment such as "Protein t= 10.0 step= 5000", "i = 3, time = 1.5" or
 * "Atoms. Timestep: 100". */
gesso_moment gesso_moment_in(gesso_text title);

#endif
