/* The steps that build a program. */
#ifndef GESSO_GPU_PROGRAM_H
#define GESSO_GPU_PROGRAM_H

#include "gpu/complaint.h"
#include "gpu/gl.h"
#include "gpu/source.h"

enum {
    GESSO_VERTEX,
    GESSO_FRAGMENT,
    GESSO_STAGES
};

/* A program with no stages. GL is begun on success. */
gesso_program *gesso_program_begin(gesso_context *context, gesso_error *error);

/* After a failure the stage may be tried again. */
bool gesso_program_compile(gesso_program *program, int stage, const char *text,
                           gesso_complaint *complaint);

/* Links if `ok`, ends GL, and returns the program, or destroys it and returns NULL. The program may
 * be NULL. `preamble_lines` came before each source in what was compiled. */
gesso_program *gesso_program_end(gesso_program *program, const gesso_source sources[GESSO_STAGES],
                                 const size_t preamble_lines[GESSO_STAGES], bool ok,
                                 gesso_error *error);

#endif
