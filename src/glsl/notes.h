/* What a program holds beyond its GL object. */
#ifndef GESSO_GLSL_NOTES_H
#define GESSO_GLSL_NOTES_H

#include "glsl/source.h"
#include "glsl/traits.h"
#include "gpu/program.h"

/* What a bound call reads in place of the inputs that it is not given. */
typedef struct gesso_stand_ins {
    gesso_buffer *constants, *rectangle;
    size_t constant_copies;
    gesso_texture *white;
} gesso_stand_ins;

typedef struct gesso_program_notes {
    char **files;
    size_t file_count, file_capacity;
    const char *vertex_file; /* one of those, or NULL */
    gesso_traits traits;
    struct gesso_known_name *meanings; /* what each uniform's `known` may point to */
    gesso_blend blend;                 /* for scenes and backdrops */
    gesso_cull cull;
    gesso_stand_ins stand_ins; /* made when a call is first bound */
} gesso_program_notes;

/* Notes the files that were read. The rest starts as zeros. */
bool gesso_program_add_notes(gesso_program *program,
                             const gesso_shader_source sources[GESSO_STAGES], gesso_error *error);

#endif
