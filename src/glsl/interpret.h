/* Deciding what each attribute and uniform of a linked program is to be filled with. */
#ifndef GESSO_GLSL_INTERPRET_H
#define GESSO_GLSL_INTERPRET_H

#include "glsl/names.h"
#include "gpu/program.h"

#include <gesso/settings.h>

/* Of an attribute or a varying: what it is bound to, or else what its name says; NULL for nothing.
 * `settings` may be NULL. */
const gesso_known_name *gesso_interpret_input(gesso_settings *settings, gesso_text name,
                                              gesso_name_kind kind);

/* Sets each variable's `known`, unless that has been done. Fails for a name that is bound to what
 * it cannot hold. */
bool gesso_program_interpret(gesso_program *program, gesso_settings *settings, gesso_error *error);

/* Whether the program reads vertex colours, and has no uniform that would get the tint. A mesh's
 * one colour must then come as that of its vertices. */
bool gesso_program_wants_tint_in_vertices(const gesso_program *program,
                                          const gesso_settings *settings);

/* Whether the call names the uniform, its array or its block. */
bool gesso_call_fills(const gesso_draw_call *call, const gesso_variable *uniform);

/* Warns, through `settings`, of each variable that has no default and that the call does not fill.
 */
void gesso_warn_of_unfilled(gesso_draw_call *call, gesso_settings *settings, const char *path);

#endif
