/* The steps that build a program, and what is kept with it beyond what the executor needs. */
#ifndef GESSO_GPU_PROGRAM_H
#define GESSO_GPU_PROGRAM_H

#include "gpu/complaint.h"
#include "gpu/gl.h"
#include "gpu/names.h"
#include "gpu/source.h"
#include "gpu/traits.h"

enum {
    GESSO_VERTEX,
    GESSO_FRAGMENT,
    GESSO_STAGES
};

typedef struct gesso_extras {
    char **files;
    size_t file_count, file_capacity;
    gesso_traits traits;
    /* These are made when a call is first bound. */
    const gesso_name **names; /* of each uniform, then of each attribute; NULL for no meaning */
    gesso_buffer *constants, *rectangle;
    gesso_texture *white;
} gesso_extras;

/* Every program is the start of one of these. */
typedef struct gesso_whole_program {
    gesso_program program;
    gesso_extras extras;
} gesso_whole_program;

static inline gesso_extras *gesso_program_extras(gesso_program *program) {
    return &((gesso_whole_program *)program)->extras;
}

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
