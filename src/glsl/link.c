#include "glsl/link.h"

#include "base/error.h"
#include "base/memory.h"
#include "glsl/complaint.h"
#include "glsl/names.h"
#include "glsl/notes.h"
#include "glsl/tokens.h"

#include <ctype.h>
#include <string.h>

/* With no word, a character that is not ASCII and that the compiler cannot have passed over. */
static bool is_sought(const gesso_token *token, const char *word) {
    return word ? token->kind == GESSO_TOKEN_WORD && gesso_token_is(token, word)
                : !isascii(*token->text.start) && !token->directive && !token->is_conditional;
}

/* The first line with what is sought, or 0. What was joined on before the main file is Gesso's own,
 * and is not to blame. */
static size_t find_line(const gesso_shader_source *source, const char *word) {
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
static bool explain_link(const char *log, const gesso_shader_source sources[GESSO_STAGES],
                         const size_t preamble_lines[GESSO_STAGES], gesso_error *error) {
    /* Between declarations, Mesa takes a character that is not ASCII for the end of the text. */
    for (int stage = 0; stage < GESSO_STAGES; stage++) {
        size_t line = find_line(&sources[stage], NULL);
        if (line) {
            return gesso_shader_source_fail(&sources[stage], line, "cannot link", error);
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
    return gesso_shader_source_fail(&sources[stage], line, cause.message, error);
}

/* As in GLSL, one number fills a vector, or the diagonal of a matrix. */
static void set_default(gesso_variable *uniform, const gesso_shader_source_default *given) {
    const gesso_glsl_type *type = uniform->type;
    uniform->has_default = true;
    for (int i = 0; i < type->rows * type->columns; i++) {
        bool filled = type->columns == 1 || i % (type->rows + 1) == 0;
        float value = given->count == 1 && filled ? given->values[0] : given->values[i];
        gesso_glsl_store(type, uniform->fallback, i, value);
    }
}

static void set_defaults(gesso_program *program, const gesso_shader_source *source) {
    for (size_t i = 0; i < source->default_count; i++) {
        gesso_variable *uniform =
            gesso_variables_find(&program->uniforms, source->defaults[i].name);
        if (uniform) {
            set_default(uniform, &source->defaults[i]);
        }
    }
}

static void restore_names(gesso_variables *variables) {
    for (size_t i = 0; i < variables->count; i++) {
        gesso_restore_names(variables->items[i].name);
    }
}

static bool reflect(gesso_program *program, const gesso_shader_source *fragment,
                    gesso_error *error) {
    gesso_error cause;
    if (!gesso_program_reflect(program, &cause)) {
        gesso_restore_names(cause.message);
        return gesso_pass_on_at(error, fragment->files[fragment->main_file].path, 0, &cause);
    }
    restore_names(&program->attributes);
    restore_names(&program->uniforms);
    return true;
}

gesso_program *gesso_link_sources(gesso_program *program,
                                  const gesso_shader_source sources[GESSO_STAGES],
                                  const size_t preamble_lines[GESSO_STAGES], bool ok,
                                  gesso_error *error) {
    if (!program) {
        return NULL;
    }
    char log[GESSO_LOG_BYTES];
    ok = ok &&
         (gesso_program_link(program, log) || explain_link(log, sources, preamble_lines, error)) &&
         reflect(program, &sources[GESSO_FRAGMENT], error) &&
         gesso_program_add_notes(program, sources, error);
    for (int stage = 0; ok && stage < GESSO_STAGES; stage++) {
        set_defaults(program, &sources[stage]);
    }
    return gesso_program_end(program, ok, error);
}
