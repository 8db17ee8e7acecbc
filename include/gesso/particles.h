/* Particles that fly out from a point, fall and shrink away, drawn as billboards. */
#ifndef GESSO_PARTICLES_H
#define GESSO_PARTICLES_H

#include <gesso/billboards.h>

typedef struct gesso_emitter gesso_emitter; /* owned by its scene */

typedef struct gesso_emitter_desc {
    size_t most;            /* at once, past which the oldest go; default 1,000 */
    float seconds;          /* the longest that one lasts; default 1 */
    float size;             /* at the start; default 0.1 */
    float speed;            /* the most that one starts with, in any direction */
    float velocity[3];      /* which each starts with too */
    float gravity;          /* towards -y; negative for smoke */
    const char *color;      /* as gesso_color_parse reads it; default white */
    gesso_texture *texture; /* as for billboards; default: plain squares */
} gesso_emitter_desc;

GESSO_API gesso_emitter *gesso_scene_add_emitter(gesso_scene *scene, const gesso_emitter_desc *desc,
                                                 gesso_error *error);
/* The scene destroys those that are left. */
GESSO_API void gesso_emitter_destroy(gesso_emitter *emitter);

/* They show from the next advance. The same calls give the same particles. */
GESSO_API void gesso_emitter_emit(gesso_emitter *emitter, const float at[3], size_t count);

/* Moves them all on, and allocates nothing. */
GESSO_API bool gesso_emitter_advance(gesso_emitter *emitter, double seconds, gesso_error *error);

#endif
