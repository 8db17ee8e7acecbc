/* The vertex stage for a lone fragment shader. */
#include "glsl/dialect.h"
#include "glsl/interpret.h"
#include "gpu/internal.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const VALUES[] = {[GESSO_MEANS_POSITION] = "world_position()",
                                     [GESSO_MEANS_NORMAL] = "world_normal()",
                                     [GESSO_MEANS_TEXCOORD] = "vec4(gesso_vertex_uv, 0.0, 1.0)",
                                     [GESSO_MEANS_COLOR] = "gesso_vertex_color",
                                     [GESSO_MEANS_TANGENT] = "world_tangent()",
                                     [GESSO_MEANS_RADIUS] = "gesso_vertex_radius",
                                     [GESSO_MEANS_TANGENT_FRAME] = "tangent_frame()"};

/* The type of a varying's declaration, or NULL if the token is not the name in one. */
static const gesso_token *type_of_varying(const gesso_token *name) {
    if (!name->is_declared || !gesso_token_is_global(name) ||
        !gesso_token_is_qualified(name, "in") || gesso_token_is(name, "gesso_point_coord")) {
        return NULL;
    }
    const gesso_token *type = name->statement;
    while (!type[1].is_declared || type[1].directive) {
        type++;
    }
    return type;
}

/* NULL where nothing is known, so that the linker reports the varying if it is used. */
static const char *value_of(const gesso_token *name, const gesso_token *type,
                            gesso_settings *settings) {
    char plain[128];
    snprintf(plain, sizeof plain, "%.*s", (int)name->text.length, name->text.start);
    gesso_restore_names(plain);
    const gesso_known_name *row =
        gesso_interpret_input(settings, gesso_text_from(plain), GESSO_NAME_VARYING);
    if (gesso_token_is(name + 1, "[") && strcmp(plain, "gl_TexCoord") != 0) {
        return NULL;
    }
    if (!row) {
        return gesso_token_is(type, "vec2") ? VALUES[GESSO_MEANS_TEXCOORD] : NULL;
    }
    return row->meaning <= GESSO_MEANS_TANGENT_FRAME ? VALUES[row->meaning] : "0.0";
}

/* One name may be declared on each side of an #if. */
static bool was_declared_before(const gesso_tokens *tokens, const gesso_token *name) {
    for (const gesso_token *token = tokens->items; token < name; token++) {
        if (token->text.length == name->text.length &&
            memcmp(token->text.start, name->text.start, name->text.length) == 0 &&
            type_of_varying(token)) {
            return true;
        }
    }
    return false;
}

static void write_varyings(FILE *out, const gesso_tokens *tokens, gesso_settings *settings,
                           bool as_assignments) {
    for (const gesso_token *name = tokens->items; name < tokens->end; name++) {
        const gesso_token *type = type_of_varying(name);
        const char *value = type ? value_of(name, type, settings) : NULL;
        if (!value || was_declared_before(tokens, name)) {
            continue;
        }
        int length = (int)name->text.length;
        bool is_array = gesso_token_is(name + 1, "[");
        if (as_assignments) {
            fprintf(out, "    %.*s%s = %.*s(%s);\n", length, name->text.start,
                    is_array ? "[0]" : "", GESSO_QUOTE(type->text), value);
        } else {
            fprintf(out, "%sout %.*s %.*s%.*s;\n",
                    gesso_token_is_qualified(name, "flat") ? "flat " : "", GESSO_QUOTE(type->text),
                    length, name->text.start, is_array ? (int)strcspn(name[1].text.start, ",;") : 0,
                    name[1].text.start);
        }
    }
}

char *gesso_default_vertex_shader(const gesso_shader_stage *fragment,
                                  const gesso_translation *translation, gesso_error *error) {
    gesso_tokens tokens;
    char *text = NULL;
    size_t length = 0;
    FILE *out = NULL;
    if (gesso_tokens_read(&tokens, fragment->text, error)) {
        out = open_memstream(&text, &length);
    }
    if (out) {
        fputs(gesso_builtin_shader("dialects/default_vertex.glsl").text, out);
        write_varyings(out, &tokens, translation->desc->settings, false);
        fputs("void main() {\n    gl_Position = gesso_whole_matrix * gesso_vertex_position;\n",
              out);
        write_varyings(out, &tokens, translation->desc->settings, true);
        fputs(translation->traits.draws_points ? "    gl_PointSize = point_size();\n}\n" : "}\n",
              out);
    }
    gesso_tokens_release(&tokens);
    bool is_whole = out && !ferror(out);
    if (!out || fclose(out) != 0 || !is_whole) {
        free(text);
        gesso_fail_memory(error);
        return NULL;
    }
    return text;
}
