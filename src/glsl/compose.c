#include "glsl/compose.h"

#include "base/fingerprint.h"
#include "glsl/complaint.h"
#include "glsl/link.h"
#include "gpu/internal.h"

static bool join(gesso_shader_source *source, const char *defines, const gesso_shader *parts,
                 gesso_error *error) {
    bool ok =
        gesso_shader_source_append(source, gesso_builtin_shader("common/prelude.glsl"), error) &&
        gesso_shader_source_append(source, (gesso_shader){"defines", defines ? defines : ""},
                                   error);
    for (size_t i = 0; ok && i < GESSO_MOST_SHADER_PARTS; i++) {
        ok =
            !gesso_shader_is_given(parts[i]) || gesso_shader_source_append(source, parts[i], error);
    }
    return ok;
}

static gesso_program *build_composed(gesso_context *context,
                                     const gesso_shader_source sources[GESSO_STAGES],
                                     gesso_error *error) {
    gesso_program *program = gesso_program_begin(context, error);
    bool ok = program != NULL;
    for (int stage = 0; ok && stage < GESSO_STAGES; stage++) {
        char log[GESSO_LOG_BYTES];
        if (!gesso_program_compile(program, stage, sources[stage].text, log)) {
            gesso_complaint complaint = gesso_complaint_read(log);
            ok = gesso_shader_source_fail(&sources[stage], complaint.line, complaint.cause, error);
        }
    }
    return gesso_link_sources(program, sources, (size_t[GESSO_STAGES]){0}, ok, error);
}

static gesso_program *find_or_build(gesso_context *context,
                                    const gesso_shader_source sources[GESSO_STAGES],
                                    gesso_error *error) {
    /* The defaults were taken out of the text. */
    uint64_t key = GESSO_FINGERPRINT_START;
    for (size_t i = 0; i < GESSO_STAGES; i++) {
        key = gesso_fingerprint(key, sources[i].text, sources[i].length);
        key = gesso_fingerprint(key, sources[i].defaults,
                                sources[i].default_count * sizeof *sources[i].defaults);
    }
    gesso_program *program = gesso_program_cache_find(context, key);
    if (!program && (program = build_composed(context, sources, error))) {
        gesso_program_cache_add(program, key);
    }
    return program;
}

gesso_program *gesso_program_compose(gesso_context *context, const char *defines,
                                     const gesso_program_parts *parts, gesso_error *error) {
    gesso_shader_source sources[GESSO_STAGES] = {0};
    bool ok = join(&sources[GESSO_VERTEX], defines, parts->vertex, error) &&
              join(&sources[GESSO_FRAGMENT], defines, parts->fragment, error);
    gesso_program *program = ok ? find_or_build(context, sources, error) : NULL;
    gesso_shader_source_release(&sources[GESSO_VERTEX]);
    gesso_shader_source_release(&sources[GESSO_FRAGMENT]);
    return program;
}

gesso_program *gesso_screen_program(gesso_context *context, const char *path, gesso_error *error) {
    gesso_program_parts parts = {{gesso_builtin_shader("common/screen.glsl")},
                                 {gesso_builtin_shader(path)}};
    return gesso_program_compose(context, NULL, &parts, error);
}
