/* A fragment shader, and optionally a vertex shader and a file "library" to include. They go
 * through all the steps of gesso_program_create that need no GL. */
#include "support.h"

#include "glsl/dialect.h"

typedef struct program {
    gesso_shader_source sources[GESSO_STAGES];
    gesso_shader_stage stages[GESSO_STAGES];
    gesso_translation translation;
} program;

static bool read_stage(program *work, int stage, gesso_text given) {
    char *text = copy_string(given);
    gesso_shader_source *source = &work->sources[stage];
    bool ok =
        is_done(gesso_shader_source_append(source, (gesso_shader){.text = text}, fresh_error())) &&
        is_done(gesso_shader_stage_read(&work->stages[stage], source, stage == GESSO_FRAGMENT,
                                        fresh_error()));
    free(text);
    return ok;
}

/* Writes it again with casts, as if the driver had refused it. */
static bool write_stage(program *work, int index) {
    gesso_shader_stage *stage = &work->stages[index];
    const gesso_shader_source *source = &work->sources[index];
    bool ok = is_done(gesso_shader_stage_write(stage, &work->translation, fresh_error()));
    is_done(gesso_shader_source_fail(source, source->line_count / 2, "refused", fresh_error()));
    return ok && is_done(gesso_tokens_add_casts(&stage->tokens, fresh_error())) &&
           is_done(gesso_shader_stage_write(stage, &work->translation, fresh_error()));
}

static bool add_default_vertex_stage(program *work) {
    char *text = gesso_default_vertex_shader(&work->stages[GESSO_FRAGMENT], &work->translation,
                                             fresh_error());
    bool ok = is_done(text) && read_stage(work, GESSO_VERTEX, gesso_text_from(text));
    free(text);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    gesso_text fragment = take_until(&rest, NEXT_FILE);
    gesso_text vertex = take_until(&rest, NEXT_FILE);
    write_file("library", take_until(&rest, NEXT_FILE));
    bool is_odd = size % 2;
    gesso_program_desc desc = {.has_colors = is_odd, .has_normals = true, .has_texcoords = is_odd};
    program work = {.translation = {&desc, .version = is_odd ? 310 : 300, .converts = is_odd}};
    if ((vertex.length == 0 || read_stage(&work, GESSO_VERTEX, vertex)) &&
        read_stage(&work, GESSO_FRAGMENT, fragment)) {
        work.translation.traits = gesso_stages_traits(work.stages);
        if (write_stage(&work, GESSO_FRAGMENT) &&
            (vertex.length > 0 || add_default_vertex_stage(&work))) {
            write_stage(&work, GESSO_VERTEX);
        }
    }
    for (int stage = 0; stage < GESSO_STAGES; stage++) {
        gesso_shader_source_release(&work.sources[stage]);
        gesso_shader_stage_release(&work.stages[stage]);
    }
    return 0;
}
