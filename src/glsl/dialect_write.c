/* Writing a shader as GLSL ES: a preamble, the user's own lines, and a main() around theirs. */
#include "base/error.h"
#include "base/memory.h"
#include "glsl/dialect.h"
#include "glsl/interpret.h"
#include "gpu/internal.h"

#include <stdio.h>
#include <stdlib.h>

/* Free for users in one of the dialects, and a keyword or built-in function of GLSL ES 3.00 or
 * 3.10. */
static const char TAKEN[] =
    "layout centroid flat smooth noperspective case uint uvec2 uvec3 uvec4 patch sample subroutine "
    "common partition active filter resource buffer shared coherent restrict readonly writeonly "
    "precise input output half fixed superp image2D image3D texture textureSize textureProj "
    "textureLod textureOffset textureGrad textureGather texelFetch round roundEven trunc modf sinh "
    "cosh tanh asinh acosh atanh isnan isinf inverse transpose determinant outerProduct dFdx dFdy "
    "fwidth frexp ldexp fma bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB "
    "findMSB "
    "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packHalf2x16 unpackHalf2x16 "
    "packUnorm2x16 unpackUnorm2x16 packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8";

static const struct {
    const char *old, *now;
} SPELLINGS[] = {
    {"attribute", "in"},
    /* Shaders written for a desktop say mediump and count on 32 bits, which Mesa does not give. */
    {"lowp mediump", "highp"},
    {"texture2D texture3D textureCube", "texture"},
    {"texture2DProj", "textureProj"},
    {"texture2DLod texture3DLod texture2DLodEXT textureCubeLod textureCubeLodEXT", "textureLod"},
    {"texture2DProjLod texture2DProjLodEXT", "textureProjLod"},
    {"texture2DGradEXT texture2DGradARB textureCubeGradEXT textureCubeGradARB", "textureGrad"},
    {"gl_FragDepthEXT", "gl_FragDepth"},
};

static const char CORE_EXTENSIONS[] =
    "GL_OES_standard_derivatives GL_EXT_frag_depth GL_EXT_shader_texture_lod GL_EXT_draw_buffers "
    "GL_ARB_shader_texture_lod GL_ARB_explicit_attrib_location GL_EXT_gpu_shader4 "
    "GL_OES_texture_3D GL_ARB_draw_buffers GL_ARB_uniform_buffer_object";

/* shaders/dialects/ has a version of each of these, behind "gesso_". */
static const char LOOK_UPS[] = "texture textureLod textureGrad textureProj textureOffset "
                               "textureLodOffset texelFetch texelFetchOffset";
static const char DERIVATIVES[] = "dFdx dFdy fwidth";

static const char FIXED_FUNCTION[] =
    "gl_LightSource gl_FrontMaterial gl_LightModel gl_FrontLightProduct gl_FrontLightModelProduct "
    "gl_TextureMatrix gl_BackColor gl_ClipVertex";

/* Names with spaces between them. */
typedef struct word_set {
    char words[2048];
} word_set;

typedef struct writer {
    FILE *out;
    const gesso_shader_stage *stage;
    const gesso_translation *translation;
    word_set taken_variables, taken_functions; /* those of TAKEN that the user declares */
    word_set declared;                         /* of the names that can be predeclared */
    word_set texcoords;                        /* attributes that are to be flipped */
    bool has_output;                           /* of the user's own */
    const char *own_color;                     /* the output that Gesso declares, if any */
    bool passes_color_on;                      /* see is_color_output() */
    int starters;                              /* functions written so far that set a global */
} writer;

static void add_word(word_set *set, gesso_text word) {
    size_t used = strlen(set->words);
    if (!gesso_is_among(word, set->words)) {
        snprintf(set->words + used, sizeof set->words - used, "%.*s ", (int)word.length,
                 word.start);
    }
}

static const gesso_known_name *predeclared(const writer *to, gesso_text name) {
    int kinds = GESSO_NAME_VARYING | GESSO_NAME_UNIFORM | GESSO_NAME_OTHER;
    return gesso_known_name_find_predeclared(
        name, kinds | (to->stage->is_fragment ? 0 : GESSO_NAME_ATTRIBUTE));
}

static bool is_texcoord(const writer *to, gesso_text name) {
    const gesso_known_name *row =
        gesso_interpret_input(to->translation->desc->settings, name, GESSO_NAME_ATTRIBUTE);
    return row && row->meaning == GESSO_MEANS_TEXCOORD;
}

/* The end of the uniform block that a token opens, if that has no instance name; else the token. */
static const gesso_token *end_of_open_block(const gesso_tokens *tokens, const gesso_token *token) {
    if (token->directive || !gesso_token_is(token, "{") ||
        !gesso_token_is_qualified(token, "uniform")) {
        return token;
    }
    const gesso_token *end = token;
    while (end < tokens->end && !gesso_token_is(end, "}")) {
        end++;
    }
    return gesso_token_is(end + 1, ";") ? end : token;
}

static void note_declarations(writer *to) {
    const gesso_tokens *tokens = &to->stage->tokens;
    const gesso_token *block_end = tokens->items; /* the members before it are global */
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        block_end = token < block_end ? block_end : end_of_open_block(tokens, token);
        if (!token->is_declared) {
            continue;
        }
        if (!token->directive && gesso_token_is(token, TAKEN)) {
            add_word(gesso_token_is(token + 1, "(") ? &to->taken_functions : &to->taken_variables,
                     token->text);
        }
        if (!gesso_token_is_global(token) && token >= block_end) {
            continue;
        }
        if (predeclared(to, token->text)) {
            add_word(&to->declared, token->text);
        }
        to->has_output |= gesso_token_is_qualified(token, "out");
        if (!to->stage->is_fragment && gesso_token_is_qualified(token, "in attribute") &&
            gesso_token_is_qualified(token, "vec2 vec3 vec4") && is_texcoord(to, token->text)) {
            add_word(&to->texcoords, token->text);
        }
    }
}

static const char *prefix_of(gesso_text name) {
    return gesso_text_starts_with(name, "gl_") ? GESSO_RENAMED : "";
}

static void predeclare(writer *to, gesso_text name) {
    const gesso_known_name *row = predeclared(to, name);
    if (!row || !row->type || gesso_is_among(name, to->declared.words)) {
        return;
    }
    add_word(&to->declared, name);
    if (row->kind == GESSO_NAME_OTHER) {
        fprintf(to->out, "%s\n", row->type);
        return;
    }
    if (row->kind == GESSO_NAME_ATTRIBUTE && row->meaning == GESSO_MEANS_TEXCOORD) {
        add_word(&to->texcoords, name);
    }
    bool is_output = row->kind == GESSO_NAME_VARYING && !to->stage->is_fragment;
    const char *qualifier = row->kind == GESSO_NAME_UNIFORM ? "uniform" : is_output ? "out" : "in";
    int type_length = (int)strcspn(row->type, "[");
    fprintf(to->out, "%s %.*s %s%.*s%s;\n", qualifier, type_length, row->type, prefix_of(name),
            (int)name.length, name.start, row->type + type_length);
}

/* The fixed-function colour has one name as it leaves the vertex stage and another after. */
static gesso_text name_of(const writer *to, const gesso_token *token) {
    return to->stage->is_fragment && gesso_token_is(token, "gl_Color")
               ? gesso_text_from("gl_FrontColor")
               : token->text;
}

/* As many as the highest index that is written as a number needs. */
static int count_outputs(const gesso_tokens *tokens) {
    int count = 1;
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        if (gesso_token_is(token, "gl_FragData") && gesso_token_is(token + 2, "1 2 3")) {
            count = GESSO_MAX(count, *token[2].text.start - '0' + 1);
        }
    }
    return count;
}

static void write_predeclarations(writer *to) {
    const gesso_tokens *tokens = &to->stage->tokens;
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        if (token->kind == GESSO_TOKEN_WORD && !gesso_token_is(token - 1, ".")) {
            predeclare(to, name_of(to, token));
        }
    }
    if (gesso_tokens_find(tokens, "ftransform")) {
        predeclare(to, gesso_text_from("gl_Vertex"));
        predeclare(to, gesso_text_from("gl_ModelViewProjectionMatrix"));
    }
    if (!to->stage->is_fragment || to->stage->form == GESSO_FORM_EFFECT) {
        to->own_color = to->stage->is_fragment ? "gesso_result" : NULL;
        return;
    }
    /* A shader for several versions may declare an output only for the newer ones. */
    bool lacks_output = !to->has_output || to->stage->version < 130;
    if (to->stage->form == GESSO_FORM_SHADERTOY ||
        (lacks_output && gesso_tokens_find(tokens, "gl_FragColor"))) {
        fputs("out vec4 " GESSO_RENAMED "gl_FragColor;\n", to->out);
        to->own_color = GESSO_RENAMED "gl_FragColor";
    } else if (lacks_output && gesso_tokens_find(tokens, "gl_FragData")) {
        fprintf(to->out, "out vec4 " GESSO_RENAMED "gl_FragData[%d];\n", count_outputs(tokens));
        to->own_color = GESSO_RENAMED "gl_FragData[0]";
    }
}

static void write_builtin(const writer *to, const char *path, bool is_wanted) {
    fputs(is_wanted ? gesso_builtin_shader(path).text : "", to->out);
}

static void write_define(const writer *to, const char *name, bool is_wanted) {
    if (is_wanted) {
        fprintf(to->out, "#define %s 1\n", name);
    }
}

static void write_preamble(writer *to) {
    const gesso_translation *translation = to->translation;
    const gesso_shader_stage *stage = to->stage;
    fprintf(to->out, "#version %d es\n%s", translation->version,
            translation->converts ? "#extension GL_EXT_shader_implicit_conversions : enable\n"
                                  : "");
    /* These must come before any declaration, wherever the user has them. */
    for (const gesso_token *token = stage->tokens.items; token < stage->tokens.end; token++) {
        if (token == token->directive && gesso_token_is(token + 1, "extension") &&
            gesso_text_starts_with(token[2].text, "GL_") &&
            !gesso_token_is(token + 2, CORE_EXTENSIONS)) {
            fprintf(to->out, "#extension %.*s : enable\n", (int)token[2].text.length,
                    token[2].text.start);
        }
    }
    fputs(strchr(gesso_builtin_shader("common/prelude.glsl").text, '\n'), to->out);
    fputs("precision highp samplerCube; precision highp sampler3D; precision highp usampler3D;"
          "precision highp sampler2DShadow; precision highp samplerCubeShadow;\n",
          to->out);
    write_define(to, translation->pass_macro, translation->pass_macro != NULL);
    write_define(to, "GLSLVIEWER", true);
    write_define(to, "PLATFORM_LINUX", true);
    write_define(to, "MODEL_VERTEX_COLOR", translation->desc->has_colors);
    write_define(to, "MODEL_VERTEX_NORMAL", translation->desc->has_normals);
    write_define(to, "MODEL_VERTEX_TEXCOORD", translation->desc->has_texcoords);
    write_define(to, "MODEL_VERTEX_TANGENT", translation->desc->has_tangents);
    write_define(to, "GESSO_FRAGMENT", stage->is_fragment);
    write_define(to, "GESSO_CHAINED", translation->is_chained);
    write_define(to, "GESSO_POINTS", translation->traits.draws_points);
    write_builtin(to, "dialects/vertex.glsl", !stage->is_fragment);
    write_builtin(to, "dialects/fragment.glsl", stage->is_fragment);
    write_builtin(to, "dialects/conversions.glsl", stage->tokens.converts_in_macros);
    write_builtin(to, "dialects/flipped.glsl", translation->traits.flips);
    write_builtin(to, "dialects/effect.glsl", stage->form == GESSO_FORM_EFFECT);
    write_builtin(to, "dialects/fixed_function.glsl",
                  gesso_tokens_find(&stage->tokens, FIXED_FUNCTION) != NULL);
    write_predeclarations(to);
}

static bool is_users_own(const writer *to, const gesso_token *token) {
    return gesso_token_is(token, to->taken_functions.words) ||
           (gesso_token_is(token, to->taken_variables.words) && !gesso_token_is(token + 1, "("));
}

static gesso_text respell(const writer *to, const gesso_token *token) {
    if (gesso_token_is(token, "varying")) {
        return gesso_text_from(to->stage->is_fragment ? "in" : "out");
    }
    if (gesso_token_is(token, "invariant") && to->stage->is_fragment) {
        return gesso_text_from("");
    }
    if (gesso_token_is(token, CORE_EXTENSIONS)) {
        return gesso_text_from("GL_ES"); /* a macro that is always 1 */
    }
    for (size_t i = 0; i < GESSO_COUNT(SPELLINGS); i++) {
        if (gesso_token_is(token, SPELLINGS[i].old)) {
            return gesso_text_from(SPELLINGS[i].now);
        }
    }
    return name_of(to, token);
}

/* The version that the shader was written for. */
static int own_version(const gesso_shader_stage *stage) {
    return stage->version ? stage->version : stage->form == GESSO_FORM_MAIN ? 100 : 300;
}

static void write_word(const writer *to, const gesso_token *token) {
    if (gesso_token_is(token, "__VERSION__")) {
        fprintf(to->out, "%d", own_version(to->stage));
        return;
    }
    bool flips = to->translation->traits.flips;
    gesso_text word = token->text;
    const char *before = GESSO_RENAMED;
    if (!is_users_own(to, token) && !gesso_token_is(token, "main")) {
        word = respell(to, token);
        bool is_wrapped = (flips && gesso_is_among(word, LOOK_UPS)) ||
                          (to->stage->is_fragment && gesso_is_among(word, DERIVATIVES));
        before = is_wrapped ? "gesso_" : *prefix_of(word) && predeclared(to, word) ? before : "";
    }
    bool is_flipped = flips && token->braces > 0 && !gesso_token_is(token - 1, ".") &&
                      gesso_token_is(token, to->texcoords.words);
    fprintf(to->out, "%s%s%.*s%s", is_flipped ? "gesso_flip(" : "", before, (int)word.length,
            word.start, is_flipped ? ")" : "");
}

/* Desktop GLSL and WebGL let a global start from a uniform, and GLSL ES does not. Such a global is
 * set by a function, which main() calls. Returns the semicolon, or NULL if this is no such "=". */
static const gesso_token *end_of_starter(const gesso_token *equals) {
    const gesso_token *name = equals - 1;
    if (!name->is_declared || name->directive || name->is_conditional ||
        !gesso_token_is_global(name) || name[-1].kind != GESSO_TOKEN_WORD ||
        !gesso_token_is(equals, "=") || gesso_token_is_qualified(name, "const uniform")) {
        return NULL;
    }
    const gesso_token *end = equals;
    while (end->text.length > 0 && !end->is_declared && !end->directive &&
           !gesso_token_is(end, ";")) {
        end++;
    }
    return gesso_token_is(end, ";") ? end : NULL;
}

/* Whether this is the name in the user's `out vec4 name;` for the picture. That becomes a plain
 * global, which a function on the same line passes on, so that it does not matter which side of an
 * #if is compiled. Gesso can then settle the alpha. */
static bool is_color_output(const writer *to, const gesso_token *name) {
    if (!to->stage->is_fragment || to->own_color || !name->is_declared || name->directive ||
        !gesso_token_is_global(name) || !gesso_token_is(name - 1, "vec3 vec4") ||
        !gesso_token_is(name + 1, ";") || !gesso_token_is_qualified(name, "out")) {
        return false;
    }
    for (const gesso_token *token = name->statement; token < name; token++) {
        if (gesso_token_is(token, "location")) {
            return gesso_token_is(token + 2, "0");
        }
    }
    return true;
}

static void write_body(writer *to) {
    const gesso_tokens *tokens = &to->stage->tokens;
    const gesso_token *starter_end = NULL;
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        fwrite(token->gap.start, 1, token->gap.length, to->out);
        /* #line would spoil the map from the driver's lines to the user's. */
        if (token->directive && gesso_token_is(token->directive + 1, "version extension line")) {
            continue;
        }
        if (!starter_end && (starter_end = end_of_starter(token))) {
            fprintf(to->out, "; void gesso_start_%d() { ", to->starters++);
            write_word(to, token - 1);
        }
        fputs(is_color_output(to, token + 1) ? "vec4 gesso_output; " : "", to->out);
        for (int i = token->cast_count - 1; i >= 0; i--) {
            fprintf(to->out, "%s(", token->casts[i].function);
        }
        if (token->kind == GESSO_TOKEN_WORD) {
            write_word(to, token);
        } else {
            fwrite(token->text.start, 1, token->text.length, to->out);
            fputs(token == starter_end ? " }" : "", to->out);
        }
        for (int i = 0; i < token->casts_ended; i++) {
            fputc(')', to->out);
        }
        if (is_color_output(to, token - 1)) {
            to->passes_color_on = true;
            fputs(" void gesso_pass_color_on() { gesso_output = gesso_settled(", to->out);
            write_word(to, token - 1);
            fputs("); }", to->out);
        }
        starter_end = token == starter_end ? NULL : starter_end;
    }
}

static void write_main(const writer *to) {
    static const char *const CALLS[] = {
        [GESSO_FORM_MAIN] = GESSO_RENAMED "main();",
        [GESSO_FORM_SHADERTOY] = "vec4 gesso_color = vec4(0.0, 0.0, 0.0, 1.0);"
                                 "mainImage(gesso_color, " GESSO_RENAMED
                                 "gl_FragCoord.xy);" GESSO_RENAMED "gl_FragColor = gesso_color;",
        [GESSO_FORM_EFFECT] = "gesso_finish(effect(gesso_texcoord));"};
    bool is_vertex = !to->stage->is_fragment;
    fputs("\nvoid main() {", to->out);
    fputs(is_vertex && to->translation->traits.draws_points ? "gl_PointSize = 1.0;" : "", to->out);
    for (int i = 0; i < to->starters; i++) {
        fprintf(to->out, "gesso_start_%d();", i);
    }
    fputs(CALLS[to->stage->form], to->out);
    if (to->stage->form == GESSO_FORM_SHADERTOY && !to->translation->is_buffer) {
        fprintf(to->out, "%s.a = 1.0;", to->own_color);
    }
    if (to->own_color) {
        fprintf(to->out, "%s = gesso_settled(%s);", to->own_color, to->own_color);
    }
    fputs(to->passes_color_on ? "gesso_pass_color_on();" : "", to->out);
    fputs(is_vertex ? "gesso_finish();}\n" : "}\n", to->out);
}

bool gesso_shader_stage_write(gesso_shader_stage *stage, const gesso_translation *translation,
                              gesso_error *error) {
    free(stage->text);
    stage->text = NULL;
    size_t length = 0;
    writer to = {open_memstream(&stage->text, &length), stage, .translation = translation};
    if (!to.out) {
        return gesso_fail_memory(error);
    }
    note_declarations(&to);
    write_preamble(&to);
    fflush(to.out);
    stage->preamble_lines = 0;
    for (size_t i = 0; i < length; i++) {
        stage->preamble_lines += stage->text[i] == '\n';
    }
    write_body(&to);
    write_main(&to);
    bool ok = !ferror(to.out);
    return (fclose(to.out) == 0 && ok) || gesso_fail_memory(error);
}
