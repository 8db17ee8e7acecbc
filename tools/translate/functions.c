/* Writes one GLSL function as an inline C function on vectors of pixels, named glsl_NAME.
 *
 * A vector becomes an array, and a bool one C bool for all pixels. A vector result is written to a
 * last parameter. The name of a constant gives GLSL_NAME. */
#include "translator.h"

static value read_parameter(FILE *file, translator *state) {
    const glsl_type *type = find_type(state, take(state));
    const char *name = take(state);
    value given = {type, .count = type->count};
    char text[LONGEST_TEXT];
    if (type->kinds[0] == KIND_BOOL) {
        fprintf(file, "bool %s", name);
        snprintf(text, sizeof text, "(ints){0} - (int32_t)%s", name);
        return single(term_of(state, KIND_BOOL, text, NULL, NULL, NULL));
    }
    if (type->count == 1) {
        fprintf(file, "%s %s", C_TYPES[type->kinds[0]], name);
        return single(varying_term(state, type->kinds[0], name));
    }
    fprintf(file, "const %s %s[%d]", C_TYPES[type->kinds[0]], name, type->count);
    for (int i = 0; i < type->count; i++) {
        snprintf(text, sizeof text, "%s[%d]", name, i);
        given.parts[i] = varying_term(state, type->kinds[0], text);
    }
    return given;
}

void write_function(FILE *file, translator *state, const char *name) {
    read_declarations(state);
    const variable *constant = find_variable(state, name);
    if (constant) {
        fprintf(file, "static const float GLSL_%s = %.9eF;\n\n", name,
                constant->value.parts[0]->constant);
        return;
    }
    const function *wanted = find_function(state, name);
    if (!wanted) {
        fail(state, "a function that was asked for is not there");
    }
    /* The parameters follow the result's type, the name and a bracket. */
    const glsl_type *type = find_type(state, state->tokens[wanted->parameters - 3]);
    const char *c_type = C_TYPES[type->kinds[0]];
    fprintf(file, "LANES_INLINE %s glsl_%s(", type->count > 1 ? "void" : c_type, name);
    value arguments[MOST_ARGUMENTS];
    int count = 0;
    for (state->at = wanted->parameters; !accept(state, ")"); accept(state, ",")) {
        fputs(count > 0 ? ", " : "", file);
        arguments[claim(state, &count, MOST_ARGUMENTS)] = read_parameter(file, state);
    }
    if (type->count > 1) {
        fprintf(file, ", %s result[%d]", c_type, type->count);
    }
    fputs(") {\n", file);

    value result = run_call(state, name, arguments, count);
    find_needed_terms(state, result.parts, result.count);
    write_terms(file, state, false, 4);
    write_terms(file, state, true, 4);
    for (int i = 0; type->count > 1 && i < type->count; i++) {
        fprintf(file, "    result[%d] = %s;\n", i, result.parts[i]->name);
    }
    if (type->count == 1) {
        fprintf(file, "    return %s;\n", result.parts[0]->name);
    }
    fputs("}\n\n", file);
}
