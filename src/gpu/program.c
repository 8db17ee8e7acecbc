#include "gpu/program.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LOG_BYTES = 4096
};

gesso_program *gesso_program_begin(gesso_context *context, gesso_error *error) {
    gesso_program *program = gesso_allocate(1, sizeof *program, error);
    if (program) {
        gesso_gl_begin(context);
        *program = (gesso_program){.context = context, .id = glCreateProgram()};
    }
    return program;
}

bool gesso_program_compile(gesso_program *program, int stage, const char *text,
                           gesso_complaint *complaint) {
    GLuint shader = glCreateShader(stage == GESSO_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program->id, shader);
    } else {
        char log[LOG_BYTES] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        *complaint = gesso_complaint_read(log);
    }
    glDeleteShader(shader);
    return compiled;
}

/* With no word, a character that is not ASCII and that the compiler cannot have passed over. */
static bool is_sought(const gesso_token *token, const char *word) {
    return word ? token->kind == GESSO_TOKEN_WORD && gesso_token_is(token, word)
                : !isascii(*token->text.start) && !token->directive && !token->is_conditional;
}

/* The first line with what is sought, or 0. What was joined on before the main file is Gesso's own,
 * and is not to blame. */
static size_t find_line(const gesso_source *source, const char *word) {
    gesso_tokens tokens;
    size_t line = 0;
    gesso_tokens_read(&tokens, source->text ? source->text : "", NULL);
    for (const gesso_token *token = tokens.items; !line && token < tokens.end; token++) {
        if (is_sought(token, word) && source->lines[token->line - 1].file >= source->main_file) {
            line = token->line;
        }
    }
    gesso_tokens_release(&tokens);
    return line;
}

/* A linker seldom gives a line, but it names what is at fault. */
static bool explain_link(const char *log, const gesso_source sources[GESSO_STAGES],
                         const size_t preamble_lines[GESSO_STAGES], gesso_error *error) {
    /* Between declarations, Mesa takes a character that is not ASCII for the end of the text. */
    for (int stage = 0; stage < GESSO_STAGES; stage++) {
        size_t line = find_line(&sources[stage], NULL);
        if (line) {
            return gesso_source_fail(&sources[stage], line, "cannot link", error);
        }
    }
    gesso_complaint complaint = gesso_complaint_read(log);
    int stage = complaint.is_of_vertex_stage ? GESSO_VERTEX : GESSO_FRAGMENT;
    size_t line = complaint.line - GESSO_MIN(complaint.line, preamble_lines[stage]);
    line = line ? line : find_line(&sources[stage], complaint.name);
    if (!line && stage == GESSO_FRAGMENT && !strstr(complaint.cause, "fragment") &&
        (line = find_line(&sources[GESSO_VERTEX], complaint.name))) {
        stage = GESSO_VERTEX;
    }
    gesso_error cause;
    gesso_fail(&cause, "cannot link: %s", complaint.cause);
    return gesso_source_fail(&sources[stage], line, cause.message, error);
}

static bool link_stages(GLuint program, char log[LOG_BYTES]) {
    glLinkProgram(program);
    /* The shaders are already marked for deletion, so detaching frees them. */
    GLuint shaders[GESSO_STAGES];
    GLsizei count = 0;
    glGetAttachedShaders(program, GESSO_STAGES, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        glDetachShader(program, shaders[i]);
    }
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, LOG_BYTES, NULL, log);
    return linked;
}

/* As in GLSL, one number fills a vector, or the diagonal of a matrix. */
static void set_default(gesso_variable *uniform, const gesso_source_default *given) {
    const gesso_glsl_type *type = uniform->type;
    for (int i = 0; i < type->rows * type->columns; i++) {
        bool filled = type->columns == 1 || i % (type->rows + 1) == 0;
        float value = given->count == 1 && filled ? given->values[0] : given->values[i];
        gesso_glsl_store(type, uniform->fallback, i, value);
    }
}

static void set_defaults(gesso_program *program, const gesso_source *source) {
    for (size_t i = 0; i < source->default_count; i++) {
        gesso_variable *uniform =
            gesso_variables_find(&program->uniforms, source->defaults[i].name);
        if (uniform) {
            set_default(uniform, &source->defaults[i]);
        }
    }
}

static bool note_files(gesso_program *program, const gesso_source *source, gesso_error *error) {
    for (size_t i = 0; i < source->file_count; i++) {
        bool is_new = source->files[i].was_read;
        for (size_t known = 0; known < program->file_count; known++) {
            is_new &= strcmp(program->files[known], source->files[i].path) != 0;
        }
        if (is_new && !(gesso_reserve(&program->files, &program->file_capacity,
                                      program->file_count + 1, sizeof(char *), error) &&
                        (program->files[program->file_count++] =
                             gesso_copy_text(source->files[i].path, error)))) {
            return false;
        }
    }
    return true;
}

gesso_program *gesso_program_end(gesso_program *program, const gesso_source sources[GESSO_STAGES],
                                 const size_t preamble_lines[GESSO_STAGES], bool ok,
                                 gesso_error *error) {
    if (!program) {
        return NULL;
    }
    const gesso_source *fragment = &sources[GESSO_FRAGMENT];
    char log[LOG_BYTES] = "";
    ok = ok &&
         (link_stages(program->id, log) || explain_link(log, sources, preamble_lines, error)) &&
         (gesso_program_reflect(program, error) ||
          gesso_blame(error, fragment->files[fragment->main_file].path));
    /* A driver that ran out of memory is the cause, whatever its log says. */
    ok = gesso_gl_end(program->context, "making a program", error) && ok;
    for (int stage = 0; ok && stage < GESSO_STAGES; stage++) {
        set_defaults(program, &sources[stage]);
        ok = note_files(program, &sources[GESSO_STAGES - 1 - stage], error);
    }
    if (!ok) {
        gesso_program_destroy(program);
        return NULL;
    }
    return program;
}

const char *gesso_program_file(const gesso_program *program, size_t index) {
    return index < program->file_count ? program->files[index] : NULL;
}

void gesso_program_destroy(gesso_program *program) {
    if (program) {
        gesso_gl_begin(program->context);
        glDeleteProgram(program->id);
        gesso_gl_end(program->context, "deleting a program", NULL);
        gesso_variables_release(&program->attributes);
        gesso_variables_release(&program->uniforms);
        gesso_buffer_destroy(program->stand_ins.constants);
        gesso_buffer_destroy(program->stand_ins.rectangle);
        gesso_texture_destroy(program->stand_ins.white);
        for (size_t i = 0; i < program->file_count; i++) {
            free(program->files[i]);
        }
        free(program->files);
        free(program);
    }
}
