/* Making terms, in the words of src/spatial/lanes.h and
 * src/render/cpu/shader_runtime.h. Equal terms are made once. */
#include "translator.h"

#include <string.h>

static const char *name_of(const term *operand) {
    return operand ? operand->name : "";
}

static term *intern(translator *state, term wanted) {
    for (int i = 0; i < state->term_count; i++) {
        term *known = &state->terms[i];
        if (known->kind == wanted.kind && strcmp(known->expression, wanted.expression) == 0) {
            return known;
        }
    }
    int index = claim(state, &state->term_count, MOST_TERMS);
    snprintf(wanted.name, sizeof wanted.name, "t%d", index);
    state->terms[index] = wanted;
    return &state->terms[index];
}

const term *term_of(translator *state, term_kind kind, const char *format, const term *a,
                    const term *b, const term *c) {
    term made = {.kind = kind, .operands = {a, b, c}};
    const term *operands[] = {a, b, c, NULL};
    size_t length = 0;
    for (const term **next = operands; *format; format++) {
        bool is_operand = *format == '$';
        length +=
            (size_t)snprintf(made.expression + length, sizeof made.expression - length, "%.*s",
                             is_operand ? LONGEST_TEXT : 1, is_operand ? name_of(*next) : format);
        made.varies |= is_operand && *next && (*next++)->varies;
    }
    return intern(state, made);
}

const term *varying_term(translator *state, term_kind kind, const char *expression) {
    term made = {.kind = kind, .varies = true};
    snprintf(made.expression, sizeof made.expression, "%s", expression);
    return intern(state, made);
}

const term *constant_term(translator *state, term_kind kind, double constant) {
    term made = {.kind = kind, .is_constant = true, .constant = constant};
    if (kind == KIND_FLOAT) {
        snprintf(made.expression, sizeof made.expression, "spread(%.9eF)", constant);
    } else {
        /* True has all bits set, as a comparison of vectors gives it. */
        snprintf(made.expression, sizeof made.expression, "(%sints){0} + %.0f%s",
                 kind == KIND_UINT ? "unsigned_" : "", kind == KIND_BOOL ? -constant : constant,
                 kind == KIND_UINT ? "U" : "");
    }
    return intern(state, made);
}

static bool equals(const term *operand, double constant) {
    return operand->is_constant && operand->constant == constant;
}

/* Enough to count loops, and to drop what a shader adds or multiplies to no effect. */
static const term *simplified(translator *state, const char *symbol, const term *a, const term *b) {
    char sign = symbol[1] ? '\0' : symbol[0];
    if (a->is_constant && b->is_constant) {
        double x = a->constant;
        double y = b->constant;
        bool is_whole = a->kind != KIND_FLOAT;
        if (sign == '<' || strcmp(symbol, "==") == 0) {
            return constant_term(state, KIND_BOOL, sign == '<' ? x < y : x == y);
        }
        if (sign && strchr("+-*/%", sign)) {
            double result = sign == '+'   ? x + y
                            : sign == '-' ? x - y
                            : sign == '*' ? x * y
                            : sign == '%' ? (double)((long)x % (long)y)
                                          : x / y;
            return constant_term(state, a->kind, is_whole ? (double)(long)result : result);
        }
    }
    if ((sign == '*' && (equals(a, 0) || equals(b, 1))) ||
        ((sign == '+' || sign == '-') && equals(b, 0))) {
        return a;
    }
    bool is_b = (sign == '*' && (equals(b, 0) || equals(a, 1))) || (sign == '+' && equals(a, 0));
    return is_b ? b : NULL;
}

const term *binary_term(translator *state, const char *symbol, const term *a, const term *b) {
    if (strchr("/%", *symbol) && a->kind != KIND_FLOAT && (!b->is_constant || b->constant == 0)) {
        fail(state, "an integer may be divided by zero");
    }
    const term *simple = simplified(state, symbol, a, b);
    if (simple) {
        return simple;
    }
    if (*symbol == '/' && a->kind == KIND_FLOAT && !equals(a, 1)) {
        /* One reciprocal then serves all parts of a vector, and often a whole row. */
        return binary_term(state, "*", a,
                           binary_term(state, "/", constant_term(state, KIND_FLOAT, 1), b));
    }
    bool is_shift = strcmp(symbol, "<<") == 0 || strcmp(symbol, ">>") == 0;
    bool is_logical = strcmp(symbol, "&&") == 0 || strcmp(symbol, "||") == 0;
    char format[LONGEST_TEXT];
    snprintf(format, sizeof format, "$ %s $", symbol + is_logical);
    return term_of(state, !is_shift && strchr("<>=!", *symbol) ? KIND_BOOL : a->kind, format, a,
                   is_shift ? converted_term(state, a->kind, b) : b, NULL);
}

const term *chosen_term(translator *state, const term *condition, const term *yes, const term *no) {
    if (condition->is_constant || yes == no) {
        return equals(condition, 0) ? no : yes;
    }
    const char *format = condition->varies ? "CHOSEN($, $, $)" : "$[0] ? $ : $";
    term *made = (term *)term_of(state, yes->kind, format, condition, yes, no);
    made->is_choice = true;
    return made;
}

const term *converted_term(translator *state, term_kind kind, const term *source) {
    if (source->kind == kind) {
        return source;
    }
    if (kind == KIND_BOOL) {
        return binary_term(state, "!=", source, constant_term(state, source->kind, 0));
    }
    if (source->kind == KIND_BOOL) {
        fail(state, "a bool is converted");
    }
    if (source->is_constant && (kind == KIND_FLOAT || source->kind != KIND_FLOAT)) {
        return constant_term(state, kind, source->constant);
    }
    const char *const formats[] = {"__builtin_convertvector($, floats)",
                                   "__builtin_convertvector($, ints)",
                                   "__builtin_convertvector($, unsigned_ints)"};
    return term_of(state, kind, formats[kind], source, NULL, NULL);
}
