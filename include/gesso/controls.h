/* Ready ways to steer an app's camera. Call one in each frame callback; they keep no state but the
 * camera. They take the mouse, touch, the keys and the first gamepad, and keep +y up. */
#ifndef GESSO_CONTROLS_H
#define GESSO_CONTROLS_H

#include <gesso/app.h>

typedef struct gesso_orbit_desc {
    const float *follow; /* a point for the target to stay on; the camera then does not pan */
    float sensitivity;   /* default 1 */
    /* Limits of the eye's distance; by default it has none. */
    float nearest, farthest;
    bool stays_above; /* the eye never sinks below the target */
} gesso_orbit_desc;

/* Dragging, a captured mouse or the right stick turns round the target; the wheel or a pinch zooms;
 * dragging with another button or with Shift pans. `desc` may be NULL. */
GESSO_API void gesso_control_orbit(gesso_app *app, const gesso_orbit_desc *desc);

typedef struct gesso_first_person_desc {
    float speed;       /* a second; default 4, and Shift doubles it */
    float sensitivity; /* default 1 */
    bool flies;        /* moves where it looks; Space and C rise and sink */
} gesso_first_person_desc;

/* Looks round as the orbit turns, and walks by gesso_control_direction(). `desc` may be NULL. */
GESSO_API void gesso_control_first_person(gesso_app *app, const gesso_first_person_desc *desc);

/* Where W, A, S and D, the arrows or the left stick point along the ground, as the camera sees it.
 * Returns the length of `direction`, from 0 to 1. */
GESSO_API float gesso_control_direction(const gesso_app *app, float direction[3]);

#endif
