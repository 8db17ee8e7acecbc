/* The connection to OpenGL ES 3.0.
 *
 * A context and all that is made from it belong to the thread that created it. Destroy the objects
 * before their context. */
#ifndef GESSO_CONTEXT_H
#define GESSO_CONTEXT_H

#include <gesso/base.h>

typedef struct gesso_context gesso_context;

typedef struct gesso_context_desc {
    /* Use the GL context that the host program has made current, and must have current for every
     * later call. Each call hands the host's GL state back. See docs/embedding.md. */
    bool hosted;
    /* A GPU's number, from 0, among those that this process is granted; or "software", for Mesa's
     * software driver. One that is not there is an error. Default: $GESSO_GPU, or else the first
     * that works. */
    const char *gpu;
} gesso_context_desc;

typedef struct gesso_driver {
    const char *renderer; /* the driver's name for itself */
    bool is_software;
    int largest_size; /* of a texture's or target's side, in pixels */
    int largest_point;
    /* Whether a target may be RGBA16F or RGBA32F, and whether the second is then filtered. */
    bool has_half_float_targets, has_float_targets, filters_floats;
} gesso_driver;

/* Needs no display: unless hosted, takes the first GPU that works, else Mesa's software driver.
 * Most pictures need nothing of that one, so it starts only when something does, and only that
 * fails if it cannot: see "When the driver cannot run" in docs/clusters.md. `desc` may be NULL. */
GESSO_API gesso_context *gesso_context_create(const gesso_context_desc *desc, gesso_error *error);
GESSO_API void gesso_context_destroy(gesso_context *context);

/* Starts the driver, if nothing has yet. */
GESSO_API const gesso_driver *gesso_context_driver(gesso_context *context);

/* Waits until the driver has drawn all that it was given. */
GESSO_API bool gesso_context_finish(gesso_context *context, gesso_error *error);

#endif
