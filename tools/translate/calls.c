/* Constructors, the shader's functions, and those of GLSL's that builtins.glsl cannot define. */
#include "translator.h"

#include <string.h>

typedef struct primitive {
    const char *name, *format;
    term_kind kind, operand_kind; /* the default is KIND_FLOAT */
} primitive;

static const primitive PRIMITIVES[] = {{"min", "least($, $)", .kind = KIND_FLOAT},
                                       {"max", "most($, $)", .kind = KIND_FLOAT},
                                       {"abs", "magnitude($)", .kind = KIND_FLOAT},
                                       {"sqrt", "root($)", .kind = KIND_FLOAT},
                                       {"floor", "floored($)", .kind = KIND_FLOAT},
                                       {"pow", "power($, $)", .kind = KIND_FLOAT},
                                       {"uintBitsToFloat", "(floats)$", KIND_FLOAT, KIND_UINT},
                                       {"floatBitsToUint", "(unsigned_ints)$", .kind = KIND_UINT}};

static value construct(translator *state, const glsl_type *made, const value *arguments,
                       int count) {
    value listed = {0};
    for (int i = 0; i < count; i++) {
        for (int part = 0; part < arguments[i].count; part++) {
            listed.parts[claim(state, &listed.count, MOST_PARTS)] = arguments[i].parts[part];
        }
    }
    value result = {made, .count = made->count};
    for (int i = 0; i < made->count; i++) {
        result.parts[i] = converted_term(state, made->kinds[i], part_of(&listed, i));
    }
    return result;
}

static value run_function(translator *state, const function *called, const value *arguments,
                          int count) {
    int at = state->at;
    int variable_count = state->variable_count;
    int cell_count = state->cell_count;
    const function *caller = state->running;
    int first_local = state->first_local;
    state->global_count = caller ? state->global_count : variable_count;
    state->first_local = variable_count;
    state->running = called;
    state->at = called->parameters;
    for (int i = 0; i < count; i++) {
        take(state);
        add_variable(state, take(state), arguments[i]);
        accept(state, ",");
    }
    expect(state, ")");
    run_statement(state);
    state->at = at;
    state->running = caller;
    state->first_local = first_local;
    state->variable_count = variable_count;
    state->cell_count = cell_count;
    return state->returned;
}

static bool has_fixed_operand(const term *result, const char *symbol) {
    return result->operands[1] && !result->operands[1]->varies && !result->is_choice &&
           strstr(result->expression, symbol);
}

/* What is added to gl_FragCoord.x to make `place`, if that is the same all along a row; or NULL. */
static const term *offset_of(translator *state, const term *place) {
    if (strcmp(place->expression, PIXEL_CENTERS) == 0) {
        return constant_term(state, KIND_FLOAT, 0);
    }
    const term *rest =
        has_fixed_operand(place, " + ") ? offset_of(state, place->operands[0]) : NULL;
    return rest ? binary_term(state, "+", rest, place->operands[1]) : NULL;
}

/* Most passes read their inputs a texel to a pixel, and where then needs working out only once. */
static const term *columns_of(translator *state, int sampler, const term *u) {
    char format[LONGEST_TEXT];
    const term *offset = has_fixed_operand(u, " * ") ? offset_of(state, u->operands[0]) : NULL;
    if (!offset) {
        snprintf(format, sizeof format, "columns_at(&samplers[%d], $)", sampler);
        return term_of(state, KIND_COLUMNS, format, u, NULL, NULL);
    }
    snprintf(format, sizeof format, "shift_of(&samplers[%d], $, $)", sampler);
    const term *shift = term_of(state, KIND_INT, format, offset, u->operands[1], NULL);
    snprintf(format, sizeof format, "columns_from(&samplers[%d], x + $[0], $)", sampler);
    return term_of(state, KIND_COLUMNS, format, shift, u, NULL);
}

/* A sampler's value is its number. */
static value read_texture(translator *state, const value *sampler, const value *at) {
    if (at->parts[1]->varies) {
        fail(state, "the pixels of a row read different rows of a texture");
    }
    int number = (int)sampler->parts[0]->constant;
    char format[LONGEST_TEXT];
    const term *columns = columns_of(state, number, at->parts[0]);
    value texel = {.count = 4};
    for (int word = 0; word < texel.count; word++) {
        snprintf(format, sizeof format, "row_at(&samplers[%d], %d, $)", number, word);
        const term *row = term_of(state, KIND_ROW, format, at->parts[1], NULL, NULL);
        texel.parts[word] = term_of(state, KIND_UINT, "fetch($, $)", row, columns, NULL);
    }
    return texel;
}

/* Each pixel may read anywhere, which is slower. Only the first word is read. */
static value fetch_texel(translator *state, const value *sampler, const value *at) {
    char format[LONGEST_TEXT];
    snprintf(format, sizeof format, "fetch_anywhere(&samplers[%d], $, $)",
             (int)sampler->parts[0]->constant);
    return single(term_of(state, KIND_UINT, format, at->parts[0], at->parts[1], NULL));
}

static value dot(translator *state, const value *a, const value *b) {
    value products = combine(state, "*", a, b);
    const term *sum = products.parts[0];
    for (int i = 1; i < products.count; i++) {
        sum = binary_term(state, "+", sum, products.parts[i]);
    }
    return single(sum);
}

static const term *run_primitive(translator *state, const char *name, const term *const *operands) {
    if (strcmp(name, "mix") == 0) {
        return chosen_term(state, operands[2], operands[1], operands[0]);
    }
    for (size_t i = 0; i < sizeof PRIMITIVES / sizeof *PRIMITIVES; i++) {
        if (strcmp(PRIMITIVES[i].name, name) == 0 && operands[0] &&
            operands[0]->kind == PRIMITIVES[i].operand_kind) {
            return term_of(state, PRIMITIVES[i].kind, PRIMITIVES[i].format, operands[0],
                           operands[1], NULL);
        }
    }
    fail(state, "the function is unknown, or is not for this type");
}

value run_call(translator *state, const char *name, const value *arguments, int count) {
    const glsl_type *made = find_type(state, name);
    if (made) {
        return construct(state, made, arguments, count);
    }
    const function *called = find_function(state, name);
    bool is_choice =
        count == 3 && strcmp(name, "mix") == 0 && arguments[2].parts[0]->kind == KIND_BOOL;
    if (called && !is_choice) {
        return run_function(state, called, arguments, count);
    }
    if (count == 2 && strcmp(name, "texture") == 0) {
        return read_texture(state, &arguments[0], &arguments[1]);
    }
    if (count == 3 && strcmp(name, "texelFetch") == 0) {
        return fetch_texel(state, &arguments[0], &arguments[1]);
    }
    if (count == 2 && strcmp(name, "dot") == 0) {
        return dot(state, &arguments[0], &arguments[1]);
    }
    value result = {.count = count > 0 ? arguments[0].count : 1};
    for (int part = 0; part < result.count; part++) {
        const term *operands[3] = {0};
        for (int i = 0; i < count && i < 3; i++) {
            operands[i] = part_of(&arguments[i], part);
        }
        result.parts[part] = run_primitive(state, name, operands);
    }
    return result;
}
