/* Finding out which dialect a shader is in. */
#include "base/memory.h"
#include "base/numbers.h"
#include "glsl/dialect.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_PASSES = 16
};

static int integer_of(const gesso_token *token) {
    int64_t value = 0;
    if (token->kind == GESSO_TOKEN_INTEGER) {
        gesso_parse_integer(token->text.start, gesso_text_end(token->text), &value);
    }
    return (int)GESSO_MIN(value, INT16_MAX);
}

static bool has_declaration(const gesso_tokens *tokens, const char *names, bool of_function) {
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        if (token->is_declared && gesso_token_is(token, names) &&
            (!of_function || (!token->directive && gesso_token_is(token + 1, "(")))) {
            return true;
        }
    }
    return false;
}

bool gesso_stage_awaits_macro(const gesso_shader_stage *stage, const char *name) {
    const gesso_tokens *tokens = &stage->tokens;
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        if (token->directive && gesso_text_equals(token->text, name)) {
            return !has_declaration(tokens, name, false);
        }
    }
    return false;
}

/* glslViewer's passes round a model, its pyramids and its floods. */
static bool is_of_other_pass(const gesso_tokens *tokens, const gesso_token *token) {
    if (!token->directive) {
        return gesso_token_is(token, "u_scene u_sceneDepth u_pyramid0 u_flood0");
    }
    return (gesso_token_is(token, "BACKGROUND") && !has_declaration(tokens, "BACKGROUND", false)) ||
           (gesso_token_is(token, "POSTPROCESSING") &&
            !has_declaration(tokens, "POSTPROCESSING", false));
}

bool gesso_shader_stage_read(gesso_shader_stage *stage, const gesso_shader_source *source,
                             bool is_fragment, gesso_error *error) {
    stage->is_fragment = is_fragment;
    gesso_tokens *tokens = &stage->tokens;
    if (!gesso_tokens_read(tokens, source->text ? source->text : "", error)) {
        return false;
    }
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        if (token == token->directive && gesso_token_is(token + 1, "version") && !stage->version) {
            stage->version = integer_of(token + 2);
            stage->is_es = stage->version == 100 || gesso_token_is(token + 3, "es");
        }
        if (token->kind == GESSO_TOKEN_WORD && is_of_other_pass(tokens, token)) {
            return gesso_shader_source_fail(
                source, token->line,
                "of glslViewer's passes only buffers run: make this one a buffer or an --effect",
                error);
        }
    }
    if (has_declaration(tokens, "main", true)) {
        return true;
    }
    if (is_fragment && has_declaration(tokens, "mainImage effect", true)) {
        bool is_toy = has_declaration(tokens, "mainImage", true);
        stage->form = is_toy ? GESSO_FORM_SHADERTOY : GESSO_FORM_EFFECT;
        return true;
    }
    /* A macro may define it: the compiler can tell. */
    return gesso_tokens_find(tokens, "main") ||
           gesso_shader_source_fail(source, 0,
                                    is_fragment
                                        ? "the shader defines no main(), mainImage() or effect()"
                                        : "the shader defines no main()",
                                    error);
}

void gesso_shader_stage_release(gesso_shader_stage *stage) {
    gesso_tokens_release(&stage->tokens);
    free(stage->text);
}

static bool either_uses(const gesso_shader_stage stages[GESSO_STAGES], const char *names) {
    return gesso_tokens_find(&stages[GESSO_VERTEX].tokens, names) ||
           gesso_tokens_find(&stages[GESSO_FRAGMENT].tokens, names);
}

gesso_traits gesso_stages_traits(const gesso_shader_stage stages[GESSO_STAGES]) {
    gesso_traits traits = {.form = stages[GESSO_FRAGMENT].form};
    traits.is_for_sprites =
        traits.form == GESSO_FORM_EFFECT || either_uses(stages, GESSO_TOP_AT_ZERO_NAMES);
    traits.flips = !traits.is_for_sprites && either_uses(stages, GESSO_BOTTOM_AT_ZERO_NAMES);
    traits.draws_points = either_uses(stages, "gl_PointSize gl_PointCoord");
    const gesso_tokens *tokens = &stages[GESSO_FRAGMENT].tokens;
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        bool is_pragma = token == token->directive && gesso_token_is(token + 1, "pragma") &&
                         token[3].directive == token;
        if (is_pragma && gesso_token_is(token + 2, "passes")) {
            traits.passes = GESSO_MIN(integer_of(token + 3), MOST_PASSES);
        } else if (is_pragma && gesso_token_is(token + 2, "reach") && token[4].directive != token) {
            snprintf(traits.reach, sizeof traits.reach, "%.*s", (int)token[3].text.length,
                     token[3].text.start);
        } else if (token->is_declared && gesso_token_is_qualified(token, "uniform") &&
                   gesso_token_is_qualified(token, "sampler2D")) {
            size_t used = strlen(traits.samplers);
            snprintf(traits.samplers + used, sizeof traits.samplers - used, "%.*s ",
                     (int)token->text.length, token->text.start);
        }
    }
    return traits;
}
