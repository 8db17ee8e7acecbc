/* What the text of a user's program says about how to draw with it. */
#ifndef GESSO_GLSL_TRAITS_H
#define GESSO_GLSL_TRAITS_H

#include <gesso/settings.h>

typedef enum gesso_form {
    GESSO_FORM_MAIN,
    GESSO_FORM_SHADERTOY, /* defines mainImage() */
    GESSO_FORM_EFFECT     /* defines effect() */
} gesso_form;

typedef struct gesso_traits {
    gesso_form form;
    bool is_for_sprites; /* its textures end at their edges, and do not repeat */
    bool flips;          /* it has a picture's bottom row at v = 0 */
    bool draws_points;
    int passes;         /* from `#pragma passes`, or 0 */
    char reach[64];     /* from `#pragma reach`: a number or a uniform's name; or empty */
    char samplers[512]; /* of the fragment stage, in the order declared, with spaces between */
} gesso_traits;

/* For an effect in a chain, whose source is read only at the centres of pixels. */
gesso_program *gesso_program_create_chained(gesso_context *context, const gesso_program_desc *desc,
                                            gesso_error *error);

const gesso_traits *gesso_program_traits(const gesso_program *program);

/* How many pixels from the one that it writes an effect reads in one pass; infinite if unknown. */
bool gesso_program_reach(gesso_program *program, gesso_settings *settings, double *pixels,
                         gesso_error *error);

#endif
