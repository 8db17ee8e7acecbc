#include "gpu/program.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/gl/gl.h"
#include "gpu/internal.h"

#include <stdio.h>
#include <stdlib.h>

/* The other keys are hashes of whole programs. */
static const uint64_t COPY_KEY = 1;

gesso_program *gesso_program_begin(gesso_context *context, gesso_error *error) {
    gesso_program *program = gesso_allocate(1, sizeof *program, error);
    if (program) {
        gesso_gl_begin(context);
        *program = (gesso_program){.context = context, .id = glCreateProgram()};
    }
    return program;
}

bool gesso_program_compile(gesso_program *program, int stage, const char *text,
                           char log[GESSO_LOG_BYTES]) {
    GLuint shader = glCreateShader(stage == GESSO_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program->id, shader);
    } else {
        *log = '\0';
        glGetShaderInfoLog(shader, GESSO_LOG_BYTES, NULL, log);
    }
    glDeleteShader(shader);
    return compiled;
}

bool gesso_program_link(gesso_program *program, char log[GESSO_LOG_BYTES]) {
    glLinkProgram(program->id);
    /* The shaders are already marked for deletion, so detaching frees them. */
    GLuint shaders[GESSO_STAGES];
    GLsizei count = 0;
    glGetAttachedShaders(program->id, GESSO_STAGES, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        glDetachShader(program->id, shaders[i]);
    }
    GLint linked = 0;
    glGetProgramiv(program->id, GL_LINK_STATUS, &linked);
    *log = '\0';
    glGetProgramInfoLog(program->id, GESSO_LOG_BYTES, NULL, log);
    return linked;
}

gesso_program *gesso_program_end(gesso_program *program, bool ok, gesso_error *error) {
    /* A driver that ran out of memory is the cause, whatever its log says. */
    if (gesso_gl_end(program->context, "making a program", error) && ok) {
        return program;
    }
    gesso_program_destroy(program);
    return NULL;
}

void gesso_program_destroy(gesso_program *program) {
    if (!program) {
        return;
    }
    if (program->notes) {
        program->destroy_notes(program->notes);
    }
    gesso_gl_begin_deleting(program->context);
    glDeleteProgram(program->id);
    gesso_gl_end(program->context, "deleting a program", NULL);
    gesso_variables_release(&program->attributes);
    gesso_variables_release(&program->uniforms);
    free(program);
}

gesso_program *gesso_program_cache_find(const gesso_context *context, uint64_t key) {
    gesso_program *program = context->cached_programs;
    while (program && program->cache_key != key) {
        program = program->next_cached;
    }
    return program;
}

void gesso_program_cache_add(gesso_program *program, uint64_t key) {
    program->cache_key = key;
    program->next_cached = program->context->cached_programs;
    program->context->cached_programs = program;
}

static bool compile_builtin(gesso_program *program, int stage, const char *path,
                            char log[GESSO_LOG_BYTES]) {
    char text[1024];
    snprintf(text, sizeof text, "%s%s", gesso_builtin_shader("common/prelude.glsl").text,
             gesso_builtin_shader(path).text);
    return gesso_program_compile(program, stage, text, log);
}

gesso_program *gesso_copy_program(gesso_context *context, gesso_error *error) {
    gesso_program *program = gesso_program_cache_find(context, COPY_KEY);
    if (program || !(program = gesso_program_begin(context, error))) {
        return program;
    }
    char log[GESSO_LOG_BYTES];
    bool is_linked = compile_builtin(program, GESSO_VERTEX, "common/screen.glsl", log) &&
                     compile_builtin(program, GESSO_FRAGMENT, "common/copy.glsl", log) &&
                     gesso_program_link(program, log);
    bool ok = is_linked ? gesso_program_reflect(program, error)
                        : gesso_fail(error, "the GL driver cannot copy a texture: %s", log);
    program = gesso_program_end(program, ok, error);
    if (program) {
        gesso_program_cache_add(program, COPY_KEY);
    }
    return program;
}
