/* The types, functions and variables that a shader can name. */
#include "translator.h"

#include <string.h>

static void add_builtin_types(translator *state) {
    static const char *const names[][4] = {{"float", "vec2", "vec3", "vec4"},
                                           {"int", "ivec2", "ivec3", "ivec4"},
                                           {"uint", "uvec2", "uvec3", "uvec4"},
                                           {"bool", "bvec2", "bvec3", "bvec4"}};
    for (term_kind each = KIND_FLOAT; each <= KIND_BOOL; each++) {
        for (int count = 1; count <= 4; count++) {
            state->types[state->type_count++] =
                (glsl_type){names[each][count - 1], count, 1, .kinds = {each, each, each, each}};
        }
    }
}

void add_builtin_names(translator *state) {
    add_builtin_types(state);
    add_variable(state, "true", single(constant_term(state, KIND_BOOL, 1)));
    add_variable(state, "false", single(constant_term(state, KIND_BOOL, 0)));
}

const glsl_type *find_type(const translator *state, const char *name) {
    int i = state->type_count - 1;
    while (i >= 0 && strcmp(state->types[i].name, name) != 0) {
        i--;
    }
    return i < 0 ? NULL : &state->types[i];
}

const function *find_function(const translator *state, const char *name) {
    int i = state->function_count - 1;
    while (i >= 0 && strcmp(state->functions[i].name, name) != 0) {
        i--;
    }
    return i < 0 ? NULL : &state->functions[i];
}

const variable *find_variable(const translator *state, const char *name) {
    for (int i = state->variable_count - 1; i >= 0; i--) {
        bool is_seen = i >= state->first_local || i < state->global_count;
        if (is_seen && strcmp(state->variables[i].name, name) == 0) {
            return &state->variables[i];
        }
    }
    return NULL;
}

const variable *add_variable(translator *state, const char *name, value initial) {
    for (int i = 0; i < initial.count; i++) {
        initial.cells[i] = &state->cells[claim(state, &state->cell_count, MOST_CELLS)];
        *initial.cells[i] = initial.parts[i];
    }
    variable *added = &state->variables[claim(state, &state->variable_count, MOST_NAMES)];
    *added = (variable){name, initial};
    return added;
}

value zeros_of(translator *state, const glsl_type *type) {
    value zeros = {type, .count = type->count};
    for (int i = 0; i < type->count; i++) {
        zeros.parts[i] = constant_term(state, type->kinds[i], 0);
    }
    return zeros;
}

value single(const term *only) {
    return (value){.count = 1, .parts = {only}};
}

const term *part_of(const value *whole, int index) {
    return whole->parts[whole->count == 1 ? 0 : index];
}
