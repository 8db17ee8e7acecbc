#include "translator.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* From the loosest to the tightest. */
static const char *const OPERATORS[] = {
    " || ", " && ", " | ", " & ", " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
enum {
    LEVELS = sizeof OPERATORS / sizeof *OPERATORS
};

static value number(translator *state, const char *token) {
    if (strpbrk(token, ".eE") && !strpbrk(token, "xX")) {
        return single(constant_term(state, KIND_FLOAT, strtod(token, NULL)));
    }
    return single(constant_term(state, strpbrk(token, "uU") ? KIND_UINT : KIND_INT,
                                (double)strtoll(token, NULL, 0)));
}

static value call(translator *state, const char *name) {
    value arguments[MOST_ARGUMENTS];
    int count = 0;
    while (!accept(state, ")")) {
        arguments[claim(state, &count, MOST_ARGUMENTS)] = run_expression(state);
        accept(state, ",");
    }
    return run_call(state, name, arguments, count);
}

static value primary(translator *state) {
    const char *token = take(state);
    if (*token == '(') {
        value inner = run_expression(state);
        expect(state, ")");
        return inner;
    }
    if (isdigit((unsigned char)token[*token == '.'])) {
        return number(state, token);
    }
    if (accept(state, "(")) {
        return call(state, token);
    }
    const variable *named = find_variable(state, token);
    if (!named) {
        fail(state, "the name is unknown");
    }
    value held = named->value;
    for (int i = 0; i < held.count; i++) {
        held.parts[i] = *held.cells[i];
    }
    return held;
}

static void append(const translator *state, value *list, const value *whole, int first, int count) {
    if (first < 0 || first + count > whole->count) {
        fail(state, "there is no such part");
    }
    for (int i = first; i < first + count; i++) {
        list->cells[list->count] = whole->cells[i];
        list->parts[list->count++] = whole->parts[i];
    }
}

static value select_named(const translator *state, const value *whole, const char *name) {
    value picked = {0};
    for (int i = 0; whole->type && whole->type->members[i].name; i++) {
        const member *each = &whole->type->members[i];
        if (strcmp(each->name, name) == 0) {
            append(state, &picked, whole, each->first, each->count);
            return picked;
        }
    }
    const char *letters = "xyzwrgba";
    for (; *name; name++) {
        const char *letter = strchr(letters, *name);
        append(state, &picked, whole, letter ? (int)(letter - letters) % 4 : -1, 1);
    }
    return picked;
}

static value select_indexed(translator *state, const value *whole) {
    const term *index = run_expression(state).parts[0];
    expect(state, "]");
    if (!index->is_constant) {
        fail(state, "the index is not constant");
    }
    int count = whole->type ? whole->type->element_count : 1;
    value picked = {0};
    append(state, &picked, whole, (int)index->constant * count, count);
    return picked;
}

static value unary(translator *state) {
    if (accept(state, "-")) {
        value operand = unary(state);
        for (int i = 0; i < operand.count; i++) {
            const term *part = operand.parts[i];
            operand.parts[i] = binary_term(state, "*", part, constant_term(state, part->kind, -1));
        }
        return operand;
    }
    value found = primary(state);
    for (;;) {
        if (accept(state, ".")) {
            found = select_named(state, &found, take(state));
        } else if (accept(state, "[")) {
            found = select_indexed(state, &found);
        } else {
            return found;
        }
    }
}

value combine(translator *state, const char *symbol, const value *a, const value *b) {
    value result = {.count = a->count > b->count ? a->count : b->count};
    for (int i = 0; i < result.count; i++) {
        result.parts[i] = binary_term(state, symbol, part_of(a, i), part_of(b, i));
    }
    return result;
}

static bool is_operator(const char *token, int level) {
    char spaced[LONGEST_TEXT];
    snprintf(spaced, sizeof spaced, " %s ", token);
    return strstr(OPERATORS[level], spaced) != NULL;
}

static value binary(translator *state, int level) {
    if (level == LEVELS) {
        return unary(state);
    }
    value left = binary(state, level + 1);
    while (is_operator(peek(state), level)) {
        const char *symbol = take(state);
        value right = binary(state, level + 1);
        if (left.count > 1 && strchr("=!", *symbol)) {
            fail(state, "vectors are compared");
        }
        left = combine(state, symbol, &left, &right);
    }
    return left;
}

value run_expression(translator *state) {
    value condition = binary(state, 0);
    if (!accept(state, "?")) {
        return condition;
    }
    const term *outer = state->condition;
    const term *never = constant_term(state, KIND_BOOL, 0);
    state->condition = chosen_term(state, condition.parts[0], outer, never);
    value yes = run_expression(state);
    expect(state, ":");
    state->condition = chosen_term(state, condition.parts[0], never, outer);
    value no = run_expression(state);
    state->condition = outer;
    return run_call(state, "mix", (value[]){no, yes, condition}, 3);
}
