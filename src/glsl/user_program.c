/* A user's program, from its files to the driver. */
#include "base/error.h"
#include "base/memory.h"
#include "formats/format.h"
#include "glsl/complaint.h"
#include "glsl/dialect.h"
#include "glsl/interpret.h"
#include "glsl/link.h"
#include "glsl/notes.h"
#include "glsl/settings.h"
#include "os/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    OLDEST_VERSION = 300,
    OLDEST_CONVERTING_VERSION = 310
};

/* The suffixes of a pair have the same place in each. */
static const gesso_format STAGE_FORMATS[GESSO_STAGES] = {
    {"vertex", {".vsh", ".vert", ".vs"}}, {"fragment", {".fsh", ".frag", ".fs", ".glsl"}}};

typedef struct build {
    gesso_shader_source sources[GESSO_STAGES];
    gesso_shader_stage stages[GESSO_STAGES];
    gesso_translation translation;
} build;

static bool is_stage_path(const char *path, int stage) {
    return gesso_format_matches(&STAGE_FORMATS[stage], path, NULL);
}

bool gesso_path_is_shader(const char *path) {
    return is_stage_path(path, GESSO_VERTEX) || is_stage_path(path, GESSO_FRAGMENT);
}

/* Finds the file of `stage` beside `other`, with its suffix in either letter case. */
static bool find_partner(gesso_shader other, int stage, char path[PATH_MAX]) {
    const char *dot = other.path && !other.text ? strrchr(other.path, '.') : NULL;
    for (size_t i = 0; dot && i < GESSO_MOST_SUFFIXES; i++) {
        const char *suffix = STAGE_FORMATS[stage].suffixes[i];
        const char *own = STAGE_FORMATS[1 - stage].suffixes[i];
        int stem = (int)(dot - other.path);
        if (!suffix || !own || strcasecmp(dot, own) != 0 ||
            snprintf(path, PATH_MAX, "%.*s%s", stem, other.path, suffix) >= PATH_MAX) {
            continue;
        }
        if (gesso_path_exists(path)) {
            return true;
        }
        for (char *c = path + stem; *c; c++) {
            *c = gesso_to_upper(*c);
        }
        return gesso_path_exists(path);
    }
    return false;
}

static bool read_source(build *work, int stage, gesso_shader shader, gesso_error *error) {
    const gesso_program_desc *desc = work->translation.desc;
    gesso_shader_source *source = &work->sources[stage];
    gesso_shader macros = gesso_settings_macros(desc->settings);
    source->include_folders = desc->include_folders;
    return (!macros.text || gesso_shader_source_append(source, macros, error)) &&
           gesso_shader_source_append(source, shader, error);
}

static bool read_stage(build *work, int stage, gesso_error *error) {
    return gesso_shader_stage_read(&work->stages[stage], &work->sources[stage],
                                   stage == GESSO_FRAGMENT, error);
}

static bool places_vertices(const gesso_shader_source *source) {
    return source->text && strstr(source->text, "gl_Position");
}

/* Two files of any names, in either order. Each is read once, since it may be a pipe. */
static bool read_named_pair(build *work, gesso_error *error) {
    const gesso_program_desc *desc = work->translation.desc;
    gesso_shader_source *sources = work->sources;
    if (!read_source(work, GESSO_VERTEX, (gesso_shader){.path = desc->path}, error) ||
        !read_source(work, GESSO_FRAGMENT, (gesso_shader){.path = desc->other_path}, error)) {
        return false;
    }
    if (places_vertices(&sources[0]) == places_vertices(&sources[1])) {
        return gesso_fail(error,
                          "%s and %s: one must be a vertex shader and the other a fragment shader, "
                          "but %s gl_Position",
                          desc->path, desc->other_path,
                          places_vertices(sources) ? "both set" : "neither sets");
    }
    if (places_vertices(&sources[GESSO_FRAGMENT])) {
        gesso_shader_source vertex = sources[GESSO_FRAGMENT];
        sources[GESSO_FRAGMENT] = sources[GESSO_VERTEX];
        sources[GESSO_VERTEX] = vertex;
    }
    return read_stage(work, GESSO_VERTEX, error) && read_stage(work, GESSO_FRAGMENT, error);
}

static bool read_stages(build *work, gesso_error *error) {
    const gesso_program_desc *desc = work->translation.desc;
    if (desc->path && desc->other_path) {
        return read_named_pair(work, error);
    }
    gesso_shader shaders[GESSO_STAGES] = {desc->vertex, desc->fragment};
    if (desc->path) {
        int stage = is_stage_path(desc->path, GESSO_VERTEX) ? GESSO_VERTEX : GESSO_FRAGMENT;
        shaders[stage] = (gesso_shader){.path = desc->path};
    }
    char partner[PATH_MAX];
    for (int stage = 0; stage < GESSO_STAGES; stage++) {
        if (!gesso_shader_is_given(shaders[stage]) &&
            find_partner(shaders[1 - stage], stage, partner)) {
            shaders[stage].path = partner;
        }
        if (gesso_shader_is_given(shaders[stage]) &&
            !(read_source(work, stage, shaders[stage], error) && read_stage(work, stage, error))) {
            return false;
        }
    }
    if (gesso_shader_is_given(shaders[GESSO_FRAGMENT])) {
        return true;
    }
    const char *vertex = shaders[GESSO_VERTEX].path;
    return vertex ? gesso_fail_at(error, vertex, 0,
                                  "there is no fragment shader of the same name beside it")
                  : gesso_fail(error, "a program needs a fragment shader");
}

static bool add_default_vertex_stage(build *work, gesso_error *error) {
    char *text =
        gesso_default_vertex_shader(&work->stages[GESSO_FRAGMENT], &work->translation, error);
    bool ok = text &&
              gesso_shader_source_append(&work->sources[GESSO_VERTEX],
                                         (gesso_shader){"default vertex shader", text}, error) &&
              read_stage(work, GESSO_VERTEX, error);
    free(text);
    return ok;
}

/* GL must be begun. */
static void choose_version(build *work) {
    gesso_translation *translation = &work->translation;
    translation->version = OLDEST_VERSION;
    bool is_desktop = false;
    for (int i = 0; i < GESSO_STAGES; i++) {
        const gesso_shader_stage *stage = &work->stages[i];
        is_desktop |= stage->tokens.text && !stage->is_es && stage->form != GESSO_FORM_EFFECT;
        translation->version = GESSO_MAX(translation->version, stage->is_es ? stage->version : 0);
    }
    translation->converts =
        is_desktop && gesso_gl_has_extension("GL_EXT_shader_implicit_conversions");
    if (translation->converts) {
        translation->version = GESSO_MAX(translation->version, OLDEST_CONVERTING_VERSION);
    }
}

static bool is_about_types(const char *cause) {
    return strstr(cause, "implicit") || strstr(cause, "type") || strstr(cause, "no matching") ||
           strstr(cause, "cannot convert");
}

/* Where the driver will not turn integers into floats, each line that it refuses gets one more try
 * with its integer literals written as floats. */
static bool compile_stage(gesso_program *program, build *work, int index, gesso_error *error) {
    gesso_shader_stage *stage = &work->stages[index];
    bool promotes = !stage->is_es && !work->translation.converts;
    gesso_complaint first = {0};
    for (bool tries = true; tries;) {
        char log[GESSO_LOG_BYTES];
        if (!gesso_shader_stage_write(stage, &work->translation, error)) {
            return false;
        }
        if (gesso_program_compile(program, index, stage->text, log)) {
            return true;
        }
        gesso_complaint complaint = gesso_complaint_read(log);
        complaint.line -= GESSO_MIN(complaint.line, stage->preamble_lines);
        first = first.cause[0] && complaint.line == first.line ? first : complaint;
        tries = promotes && gesso_tokens_promote(&stage->tokens, complaint.line);
    }
    gesso_error cause;
    gesso_fail(&cause, "%s%s", first.cause,
               promotes && is_about_types(first.cause) && strstr(first.cause, "int")
                   ? " (GLSL ES does not turn an int into a float here: write float(n))"
                   : "");
    return gesso_shader_source_fail(&work->sources[index], first.line, cause.message, error);
}

static gesso_program *link_program(gesso_context *context, build *work, gesso_error *error) {
    gesso_program *program = gesso_program_begin(context, error);
    if (!program) {
        return NULL;
    }
    work->translation.traits = gesso_stages_traits(work->stages);
    choose_version(work);
    const gesso_shader_stage *stages = work->stages;
    /* A fault in the fragment stage can spoil a default vertex stage, so it is compiled first. */
    bool is_lone = !stages[GESSO_VERTEX].tokens.text;
    bool ok = compile_stage(program, work, GESSO_FRAGMENT, error) &&
              (!is_lone || add_default_vertex_stage(work, error)) &&
              compile_stage(program, work, GESSO_VERTEX, error);
    size_t preamble_lines[] = {stages[0].preamble_lines, stages[1].preamble_lines};
    return gesso_link_sources(program, work->sources, preamble_lines, ok, error);
}

/* So that a warning names the right file. */
static void note_stages(gesso_program *program, const gesso_shader_stage *fragment) {
    for (size_t i = 0; i < program->attributes.count; i++) {
        program->attributes.items[i].is_of_vertex_stage = true;
    }
    for (size_t i = 0; i < program->uniforms.count; i++) {
        gesso_variable *uniform = &program->uniforms.items[i];
        bool is_member = strchr(uniform->name, '.') != NULL;
        uniform->is_of_vertex_stage =
            !is_member && !gesso_tokens_find(&fragment->tokens, uniform->name);
    }
}

/* A bound name that the compiler has dropped is no slip of the user's. */
static void note_bound_names(const gesso_shader_stage stages[GESSO_STAGES],
                             gesso_settings *settings) {
    for (int stage = 0; stage < GESSO_STAGES; stage++) {
        const gesso_tokens *tokens = &stages[stage].tokens;
        for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
            if (token->is_declared && gesso_token_is_qualified(token, "uniform attribute in")) {
                gesso_settings_meaning(settings, token->text);
            }
        }
    }
}

static gesso_program *create(gesso_context *context, const gesso_program_desc *desc,
                             bool is_chained, gesso_error *error) {
    build work = {.translation = {desc, .is_chained = is_chained}};
    gesso_program *program = read_stages(&work, error) ? link_program(context, &work, error) : NULL;
    if (program) {
        program->notes->traits = work.translation.traits;
        note_stages(program, &work.stages[GESSO_FRAGMENT]);
        note_bound_names(work.stages, desc->settings);
    }
    if (program && !gesso_program_interpret(program, desc->settings, error)) {
        gesso_program_destroy(program);
        program = NULL;
    }
    for (int stage = 0; stage < GESSO_STAGES; stage++) {
        gesso_shader_source_release(&work.sources[stage]);
        gesso_shader_stage_release(&work.stages[stage]);
    }
    return program;
}

gesso_program *gesso_program_create(gesso_context *context, const gesso_program_desc *desc,
                                    gesso_error *error) {
    return create(context, desc, false, error);
}

gesso_program *gesso_program_create_chained(gesso_context *context, const gesso_program_desc *desc,
                                            gesso_error *error) {
    return create(context, desc, true, error);
}

const gesso_traits *gesso_program_traits(const gesso_program *program) {
    return &program->notes->traits;
}
