/* A user's program, from its files to the driver. */
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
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
    bool has_common = stage == GESSO_FRAGMENT && gesso_shader_is_given(desc->common);
    return (!macros.text || gesso_shader_source_append(source, macros, error)) &&
           (!has_common || gesso_shader_source_append(source, desc->common, error)) &&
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

static bool is_about_ints(const char *cause) {
    bool is_about_types =
        strstr(cause, "type") || strstr(cause, "no matching") || strstr(cause, "cannot convert");
    return strstr(cause, "implicit") || (is_about_types && strstr(cause, "int"));
}

/* Where the driver will not turn integers into floats, a stage that it refuses gets one more try
 * with the casts written out. */
static bool compile_stage(gesso_program *program, build *work, int index, gesso_error *error) {
    gesso_shader_stage *stage = &work->stages[index];
    bool casts = !stage->is_es && !work->translation.converts;
    char log[GESSO_LOG_BYTES];
    for (int attempt = 0; attempt <= casts; attempt++) {
        if ((attempt > 0 && !gesso_tokens_add_casts(&stage->tokens, error)) ||
            !gesso_shader_stage_write(stage, &work->translation, error)) {
            return false;
        }
        if (gesso_program_compile(program, index, stage->text, log)) {
            return true;
        }
    }
    gesso_complaint complaint = gesso_complaint_read(log);
    complaint.line -= GESSO_MIN(complaint.line, stage->preamble_lines);
    gesso_error cause;
    gesso_fail(&cause, "%s%s", complaint.cause,
               casts && is_about_ints(complaint.cause)
                   ? " (GLSL ES does not turn an int into a float here: write float(n))"
                   : "");
    return gesso_shader_source_fail(&work->sources[index], complaint.line, cause.message, error);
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

static gesso_program *keep_if(bool ok, gesso_program *program) {
    gesso_program_destroy(ok ? NULL : program);
    return ok ? program : NULL;
}

static gesso_program *make_pass(gesso_context *context, build *work, gesso_error *error) {
    gesso_program *program = link_program(context, work, error);
    if (!program) {
        return NULL;
    }
    gesso_settings *settings = work->translation.desc->settings;
    program->notes->traits = work->translation.traits;
    note_stages(program, &work->stages[GESSO_FRAGMENT]);
    note_bound_names(work->stages, settings);
    return keep_if(gesso_program_interpret(program, settings, error), program);
}

/* A comment after the sampler may give its size, as "// 512x512" or "// 0.5". */
static void read_buffer_size(const char *text, gesso_buffer_pass *pass) {
    for (const char *at = text; (at = strstr(at, pass->sampler));) {
        at += strlen(pass->sampler);
        const char *comment = at + strspn(at, "; \t");
        if (*at != ';' || strncmp(comment, "//", 2) != 0) {
            continue;
        }
        const char *word = comment + strspn(comment, "/ \t");
        const char *end = word + strspn(word, "0123456789.x");
        double numbers[2] = {0};
        const char *next = gesso_parse_real(word, end, &numbers[0]);
        if (next && *next == 'x' && gesso_parse_real(next + 1, end, &numbers[1])) {
            memcpy(pass->size, numbers, sizeof numbers);
        } else if (next && memchr(word, '.', (size_t)(next - word))) {
            pass->scale = numbers[0];
        }
        return;
    }
}

/* glslViewer compiles the one file again for each, and draws the plain ones first. */
static bool add_glslviewer_buffers(gesso_program *program, build *work, gesso_error *error) {
    static const char *const KINDS[2][2] = {{"BUFFER_", "u_buffer"},
                                            {"DOUBLE_BUFFER_", "u_doubleBuffer"}};
    bool ok = true;
    for (int i = 0; ok && i < 2 * GESSO_MOST_BUFFERS; i++) {
        const char *const *kind = KINDS[i / GESSO_MOST_BUFFERS];
        gesso_buffer_pass pass = {.channel = -1};
        char macro[sizeof pass.sampler];
        snprintf(macro, sizeof macro, "%s%d", kind[0], i % GESSO_MOST_BUFFERS);
        snprintf(pass.sampler, sizeof pass.sampler, "%s%d", kind[1], i % GESSO_MOST_BUFFERS);
        if (gesso_stage_awaits_macro(&work->stages[GESSO_FRAGMENT], macro)) {
            read_buffer_size(work->sources[GESSO_FRAGMENT].raw, &pass);
            work->translation.pass_macro = macro;
            ok = (pass.program = make_pass(program->context, work, error)) &&
                 gesso_program_add_buffer(program, pass, error);
            work->translation.pass_macro = NULL;
        }
    }
    return ok;
}

static gesso_program *create(gesso_context *context, gesso_translation translation,
                             gesso_error *error) {
    build work = {.translation = translation};
    gesso_program *program = read_stages(&work, error) ? make_pass(context, &work, error) : NULL;
    bool ok = program && (translation.is_buffer || add_glslviewer_buffers(program, &work, error));
    for (int stage = 0; stage < GESSO_STAGES; stage++) {
        gesso_shader_source_release(&work.sources[stage]);
        gesso_shader_stage_release(&work.stages[stage]);
    }
    return keep_if(ok, program);
}

static bool add_shadertoy_buffer(gesso_program *program, const gesso_program_desc *desc,
                                 int channel, gesso_error *error) {
    static const char *const SCOPES[GESSO_SHADERTOY_BUFFERS] = {"A.", "B.", "C.", "D."};
    gesso_program_desc own = {.fragment = desc->buffers[channel],
                              .include_folders = desc->include_folders,
                              .settings = desc->settings,
                              .common = desc->common};
    gesso_buffer_pass pass = {
        create(program->context, (gesso_translation){&own, .is_buffer = true}, error),
        .channel = channel};
    if (!pass.program) {
        return false;
    }
    program->notes->scope = "image.";
    pass.program->notes->scope = SCOPES[channel];
    return gesso_program_add_buffer(program, pass, error);
}

/* Whether a buffer may read one that is not drawn before it. Settings can put any on a channel. */
static bool feeds_back(const gesso_buffers *buffers) {
    bool does = false;
    for (size_t i = 0; i < buffers->count; i++) {
        const gesso_variables *uniforms = &buffers->passes[i].program->uniforms;
        for (size_t later = i; later < buffers->count; later++) {
            does |= gesso_variables_find(uniforms, buffers->passes[later].sampler) != NULL;
        }
        for (size_t at = 0; buffers->passes[i].channel >= 0 && at < uniforms->count; at++) {
            does |= uniforms->items[at].type->given_as == GESSO_SAMPLER;
        }
    }
    return does;
}

gesso_program *gesso_program_create(gesso_context *context, const gesso_program_desc *desc,
                                    gesso_error *error) {
    gesso_program *program = create(context, (gesso_translation){.desc = desc}, error);
    bool ok = program != NULL;
    for (int i = 0; ok && i < GESSO_SHADERTOY_BUFFERS; i++) {
        ok = !gesso_shader_is_given(desc->buffers[i]) ||
             add_shadertoy_buffer(program, desc, i, error);
    }
    if (ok && program->notes->buffers) {
        program->notes->buffers->feeds_back = feeds_back(program->notes->buffers);
    }
    return keep_if(ok, program);
}

gesso_program *gesso_program_create_chained(gesso_context *context, const gesso_program_desc *desc,
                                            gesso_error *error) {
    return create(context, (gesso_translation){desc, .is_chained = true}, error);
}

const gesso_traits *gesso_program_traits(const gesso_program *program) {
    return &program->notes->traits;
}
