/* Compiling and linking joined sources, with the driver's errors traced to files and lines. */
#ifndef GESSO_GLSL_LINK_H
#define GESSO_GLSL_LINK_H

#include "glsl/source.h"
#include "gpu/program.h"

/* Links if `ok`, and then does as gesso_program_end(). The program may be NULL. `preamble_lines`
 * came before each source in what was compiled. */
gesso_program *gesso_link_sources(gesso_program *program,
                                  const gesso_shader_source sources[GESSO_STAGES],
                                  const size_t preamble_lines[GESSO_STAGES], bool ok,
                                  gesso_error *error);

#endif
