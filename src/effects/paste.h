/* Laying a finished image over a picture, pixel for pixel. */
#ifndef GESSO_EFFECTS_PASTE_H
#define GESSO_EFFECTS_PASTE_H

#include "effects/pass.h"

gesso_program *gesso_paste_program(gesso_context *context, gesso_error *error);

/* Makes the call for a texture whose top row is first, with its bottom left corner at x, y in the
 * finished picture. All samples of a pixel get the same texel, so the result is the same for any
 * tiles and samples. The call is disabled if it misses the view's tile. */
void gesso_paste(gesso_pass *pass, gesso_program *program, gesso_texture *texture, int x, int y,
                 const gesso_view *view);

#endif
