/* The variants of Gesso's own programs that a scene has asked for. */
#include "base/memory.h"
#include "glsl/compose.h"
#include "glsl/settings.h"
#include "render/gl/gl.h"

#include <stdio.h>

/* A feature of shading is always defined, as true or false, since the CPU has it as a uniform. */
static void write_defines(char *text, size_t size, uint32_t features) {
    int length = snprintf(text, size, "#define LIGHT_COUNT %u\n", features / GESSO_ONE_LIGHT);
    for (size_t i = 0; 1U << i < GESSO_ONE_LIGHT; i++) {
        bool is_set = features >> i & 1;
        if (is_set || i < GESSO_SHADING_FEATURES) {
            length += snprintf(text + length, size - (size_t)length, "#define %s %s\n",
                               GESSO_FEATURE_NAMES[i], is_set ? "true" : "false");
        }
    }
}

static gesso_program *find(gesso_scene *scene, const char *vertex, gesso_known_program wanted,
                           gesso_error *error) {
    gesso_gl_back_end_state *gl = scene->renderer->gl;
    for (size_t i = 0; i < gl->program_count; i++) {
        const gesso_known_program *known = &gl->programs[i];
        if (known->fragment == wanted.fragment && known->look == wanted.look &&
            known->features == wanted.features) {
            return known->program;
        }
    }
    char defines[2048];
    write_defines(defines, sizeof defines, wanted.features);
    gesso_program_parts parts = {{gesso_builtin_shader(vertex)},
                                 {gesso_builtin_shader(wanted.fragment)}};
    if (wanted.look) {
        /* The look comes last, so that its mistakes are reported in its own lines. */
        parts.fragment[1] = gesso_settings_macros(wanted.look->path ? scene->desc.settings : NULL);
        parts.fragment[2] = wanted.look->shader;
    }
    if (!gesso_reserve(&gl->programs, &gl->program_capacity, gl->program_count + 1, sizeof wanted,
                       error) ||
        !(wanted.program = gesso_program_compose(scene->context, defines, &parts, error))) {
        return NULL;
    }
    gl->programs[gl->program_count++] = wanted;
    return wanted.program;
}

gesso_program *gesso_gl_program(gesso_scene *scene, const char *vertex, const char *fragment,
                                uint32_t features, gesso_error *error) {
    return find(scene, vertex ? vertex : "common/screen.glsl",
                (gesso_known_program){fragment, .features = features}, error);
}

gesso_program *gesso_gl_look_program(const gesso_look *look, uint32_t features,
                                     gesso_error *error) {
    return find(look->scene, "common/screen.glsl",
                (gesso_known_program){"passes/shade.glsl", look, .features = features}, error);
}
