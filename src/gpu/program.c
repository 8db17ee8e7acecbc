#include "base/error.h"
#include "base/memory.h"
#include "gpu/gl.h"
#include "gpu/internal.h"
#include "gpu/source.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOG_BYTES = 4096,
    STAGES = 2
};

static bool compile(GLuint program, GLenum stage, const gesso_source *source, gesso_error *error) {
    GLuint shader = glCreateShader(stage);
    const char *text = source->text ? source->text : "";
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[LOG_BYTES] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || gesso_source_explain(source, log, error);
}

static bool link_stages(GLuint program, gesso_error *error) {
    glLinkProgram(program);
    /* The shaders are already marked for deletion, so detaching frees them. */
    GLuint shaders[STAGES];
    GLsizei count = 0;
    glGetAttachedShaders(program, STAGES, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        glDetachShader(program, shaders[i]);
    }
    GLint linked = 0;
    char log[LOG_BYTES] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || gesso_fail(error, "cannot link: %.*s", (int)strcspn(log, "\n"), log);
}

/* As in GLSL, one number fills a vector, or the diagonal of a matrix. */
static void set_default(gesso_variable *uniform, const gesso_source_default *given) {
    const gesso_glsl_type *type = uniform->type;
    for (int i = 0; i < type->rows * type->columns; i++) {
        bool filled = type->columns == 1 || i % (type->rows + 1) == 0;
        float value = given->count == 1 && filled ? given->values[0] : given->values[i];
        if (type->scalar == GL_FLOAT) {
            ((float *)uniform->fallback)[i] = value;
        } else {
            ((int32_t *)uniform->fallback)[i] = (int32_t)GESSO_MAX(GESSO_MIN(value, 2e9F), -2e9F);
        }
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

/* `name` is the file that takes the blame for faults that have no line. */
static gesso_program *build(gesso_context *context, const gesso_source sources[STAGES],
                            const char *name, gesso_error *error) {
    gesso_program *program = gesso_allocate(1, sizeof *program, error);
    if (!program) {
        return NULL;
    }
    program->context = context;
    gesso_gl_begin(context);
    program->id = glCreateProgram();
    bool ok = compile(program->id, GL_VERTEX_SHADER, &sources[0], error) &&
              compile(program->id, GL_FRAGMENT_SHADER, &sources[1], error) &&
              ((link_stages(program->id, error) && gesso_program_reflect(program, error)) ||
               gesso_blame(error, name ? name : "shader"));
    if (!gesso_gl_end(context, "making a program", ok ? error : NULL) || !ok) {
        gesso_program_destroy(program);
        return NULL;
    }
    set_defaults(program, &sources[0]);
    set_defaults(program, &sources[1]);
    return program;
}

static bool is_given(gesso_shader shader) {
    return shader.path || shader.text;
}

gesso_program *gesso_program_create(gesso_context *context, const gesso_program_desc *desc,
                                    gesso_error *error) {
    if (!is_given(desc->vertex) || !is_given(desc->fragment)) {
        gesso_fail(error, "a program needs a vertex and a fragment shader");
        return NULL;
    }
    gesso_source sources[STAGES] = {0};
    bool ok = gesso_source_append(&sources[0], desc->vertex, error) &&
              gesso_source_append(&sources[1], desc->fragment, error);
    gesso_program *program = ok ? build(context, sources, desc->fragment.path, error) : NULL;
    gesso_source_release(&sources[0]);
    gesso_source_release(&sources[1]);
    return program;
}

static bool join(gesso_source *source, const char *defines, const gesso_shader *parts,
                 gesso_error *error) {
    bool ok = gesso_source_append(source, gesso_builtin_shader("common/prelude.glsl"), error) &&
              gesso_source_append(source, (gesso_shader){"defines", defines ? defines : ""}, error);
    for (size_t i = 0; ok && i < GESSO_MOST_SHADER_PARTS; i++) {
        ok = !is_given(parts[i]) || gesso_source_append(source, parts[i], error);
    }
    return ok;
}

/* FNV-1a over the joined text and the defaults that were taken out of it. */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}

static gesso_program *find_or_build(gesso_context *context, const gesso_source sources[STAGES],
                                    gesso_error *error) {
    uint64_t key = 0xcbf29ce484222325U;
    for (size_t i = 0; i < STAGES; i++) {
        key = hash_bytes(key, sources[i].text, sources[i].length);
        key = hash_bytes(key, sources[i].defaults,
                         sources[i].default_count * sizeof *sources[i].defaults);
    }
    gesso_program *program = context->cached_programs;
    while (program && program->cache_key != key) {
        program = program->next_cached;
    }
    if (!program && (program = build(context, sources, NULL, error))) {
        program->cache_key = key;
        program->next_cached = context->cached_programs;
        context->cached_programs = program;
    }
    return program;
}

gesso_program *gesso_program_compose(gesso_context *context, const char *defines,
                                     const gesso_program_parts *parts, gesso_error *error) {
    gesso_source sources[STAGES] = {0};
    bool ok = join(&sources[0], defines, parts->vertex, error) &&
              join(&sources[1], defines, parts->fragment, error);
    gesso_program *program = ok ? find_or_build(context, sources, error) : NULL;
    gesso_source_release(&sources[0]);
    gesso_source_release(&sources[1]);
    return program;
}

void gesso_program_destroy(gesso_program *program) {
    if (program) {
        gesso_gl_begin(program->context);
        glDeleteProgram(program->id);
        gesso_gl_end(program->context, "deleting a program", NULL);
        gesso_variables_release(&program->attributes);
        gesso_variables_release(&program->uniforms);
        free(program);
    }
}

gesso_program *gesso_screen_program(gesso_context *context, const char *path, gesso_error *error) {
    gesso_program_parts parts = {{gesso_builtin_shader("common/screen.glsl")},
                                 {gesso_builtin_shader(path)}};
    return gesso_program_compose(context, NULL, &parts, error);
}
