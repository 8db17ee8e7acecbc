/* What stands at the top level of a shader. A file that is included twice declares twice. */
#include "translator.h"

#include <string.h>

static const glsl_type *read_type(translator *state) {
    const glsl_type *named = find_type(state, take(state));
    if (!named) {
        fail(state, "the type is unknown");
    }
    return named;
}

static void append_parts(const translator *state, glsl_type *whole, const glsl_type *part) {
    for (int i = 0; i < part->count; i++) {
        whole->kinds[claim(state, &whole->count, MOST_PARTS)] = part->kinds[i];
    }
}

static glsl_type *add_type(translator *state, glsl_type added) {
    glsl_type *place = &state->types[claim(state, &state->type_count, MOST_TYPES)];
    *place = added;
    return place;
}

static void read_struct(translator *state) {
    glsl_type *made = add_type(state, (glsl_type){.name = take(state)});
    expect(state, "{");
    for (int count = 0; !accept(state, "}"); expect(state, ";")) {
        const glsl_type *part = read_type(state);
        made->members[claim(state, &count, MOST_PARTS - 1)] =
            (member){take(state), made->count, part->count};
        append_parts(state, made, part);
    }
}

static const glsl_type *read_array(translator *state, const glsl_type *element) {
    int length = (int)run_expression(state).parts[0]->constant;
    expect(state, "]");
    glsl_type *array = add_type(state, (glsl_type){"", .element_count = element->count});
    for (int i = 0; i < length; i++) {
        append_parts(state, array, element);
    }
    return array;
}

static void read_uniform(translator *state) {
    const glsl_type *declared = accept(state, "usampler2D") ? NULL : read_type(state);
    const char *name = take(state);
    declared = declared && accept(state, "[") ? read_array(state, declared) : declared;
    value held = !declared            ? single(constant_term(state, KIND_INT, state->sampler_count))
                 : accept(state, "=") ? run_expression(state)
                                      : zeros_of(state, declared);
    if (find_variable(state, name)) {
        return;
    }
    uniform *added = &state->uniforms[claim(state, &state->uniform_count, MOST_NAMES)];
    *added = declared ? (uniform){name, state->number_count, .count = declared->count}
                      : (uniform){name, state->sampler_count++, .count = 0};
    for (int i = 0; declared && i < declared->count; i++) {
        int number = claim(state, &state->number_count, MOST_NAMES);
        if (!held.parts[i]->is_constant) {
            fail(state, "a default is not a plain number");
        }
        state->defaults[number] = held.parts[i]->constant;
        char text[LONGEST_TEXT];
        snprintf(text, sizeof text, "spread(numbers[%d])", number);
        added->parts[i] = term_of(state, KIND_FLOAT, text, NULL, NULL, NULL);
        held.parts[i] = converted_term(state, declared->kinds[i], added->parts[i]);
    }
    add_variable(state, name, held);
}

static bool are_alike(const translator *state, const function *a, const function *b) {
    bool alike = a->end - a->parameters == b->end - b->parameters;
    for (int i = 0; alike && i < a->end - a->parameters; i++) {
        alike = strcmp(state->tokens[a->parameters + i], state->tokens[b->parameters + i]) == 0;
    }
    return alike;
}

/* A function's body is read only when it is called. */
static void read_function(translator *state) {
    take(state);
    const char *name = take(state);
    function found = {name, .parameters = state->at + 1};
    skip_brackets(state);
    if (!accept(state, ";")) {
        skip_brackets(state);
        found.end = state->at;
        const function *earlier = find_function(state, name);
        if (earlier && !are_alike(state, earlier, &found)) {
            fail(state, "a function is overloaded");
        }
        state->functions[claim(state, &state->function_count, MOST_NAMES)] = found;
    }
}

static bool is_at_variable(const translator *state) {
    return strcmp(peek(state), "const") == 0 ||
           (find_type(state, peek(state)) && strcmp(state->tokens[state->at + 2], "=") == 0);
}

void read_declarations(translator *state) {
    while (*peek(state)) {
        if (accept(state, "struct")) {
            read_struct(state);
        } else if (accept(state, "uniform")) {
            read_uniform(state);
        } else if (accept(state, "out")) {
            value zeros = zeros_of(state, read_type(state));
            state->output = add_variable(state, take(state), zeros);
        } else if (is_at_variable(state)) {
            run_statement(state);
        } else if (!accept(state, ";")) {
            read_function(state);
        }
    }
}
