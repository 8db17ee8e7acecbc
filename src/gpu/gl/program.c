#include "gpu/program.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/gl/gl.h"
#include "gpu/internal.h"

#include <stdlib.h>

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
    /* The shaders are already marked for deletion, so detaching frees them. Emscripten has
     * forgotten their numbers by now, and there they go with the program. */
#ifndef __EMSCRIPTEN__
    GLuint shaders[GESSO_STAGES];
    GLsizei count = 0;
    glGetAttachedShaders(program->id, GESSO_STAGES, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        glDetachShader(program->id, shaders[i]);
    }
#endif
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
    for (size_t i = 0; i < program->block_count; i++) {
        glDeleteBuffers(1, &program->blocks[i].buffer);
        free(program->blocks[i].name);
        free(program->blocks[i].bytes);
    }
    free(program->blocks);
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
