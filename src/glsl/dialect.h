/* Rewriting a user's shader, line for line, as GLSL ES 3.00 or later. */
#ifndef GESSO_GLSL_DIALECT_H
#define GESSO_GLSL_DIALECT_H

#include "glsl/names.h"
#include "glsl/source.h"
#include "glsl/tokens.h"
#include "glsl/traits.h"
#include "gpu/program.h"

/* Start from zeros. */
typedef struct gesso_shader_stage {
    bool is_fragment;
    gesso_tokens tokens;
    int version; /* 0 if it states none */
    bool is_es;  /* it states so */
    gesso_form form;
    char *text; /* for the driver */
    size_t preamble_lines;
} gesso_shader_stage;

/* What the two stages must agree on. */
typedef struct gesso_translation {
    const gesso_program_desc *desc;
    gesso_traits traits;
    int version;   /* of GLSL ES */
    bool converts; /* ask the driver to turn integers into floats */
    bool is_chained;
    bool is_buffer;         /* one of Shadertoy's, whose alpha is data */
    const char *pass_macro; /* selects one of glslViewer's buffers; may be NULL */
} gesso_translation;

/* Reads a stage, and refuses one that Gesso cannot run. */
bool gesso_shader_stage_read(gesso_shader_stage *stage, const gesso_shader_source *source,
                             bool is_fragment, gesso_error *error);
void gesso_shader_stage_release(gesso_shader_stage *stage);

/* A vertex stage that has not been read is ignored. */
gesso_traits gesso_stages_traits(const gesso_shader_stage stages[GESSO_STAGES]);

/* Whether a directive tests this macro, and the shader leaves defining it to its host. */
bool gesso_stage_awaits_macro(const gesso_shader_stage *stage, const char *name);

/* Makes the stage's `text` anew. */
bool gesso_shader_stage_write(gesso_shader_stage *stage, const gesso_translation *translation,
                              gesso_error *error);

/* The vertex shader that serves the varyings of a written fragment stage. The caller frees it. */
char *gesso_default_vertex_shader(const gesso_shader_stage *fragment,
                                  const gesso_translation *translation, gesso_error *error);

#endif
