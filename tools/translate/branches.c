/* Dead-code elimination, and turning choices back into branches: a term that only one side of a
 * choice uses is computed only when that side is taken. */
#include "translator.h"

#include <string.h>

/* In the order of term_kind. */
const char *const C_TYPES[] = {"floats", "ints", "unsigned_ints", "ints", "columns", "words"};

static const guard *find_in_chain(const guard *chain, const term *condition) {
    while (chain && chain->condition != condition) {
        chain = chain->outer;
    }
    return chain;
}

static const guard *narrowed(translator *state, guard wanted) {
    for (const guard *known = state->guards; known < state->guards + state->guard_count; known++) {
        if (known->outer == wanted.outer && known->condition == wanted.condition &&
            known->is_true == wanted.is_true) {
            return known;
        }
    }
    guard *added = &state->guards[claim(state, &state->guard_count, MOST_NAMES)];
    *added = wanted;
    return added;
}

/* The narrowest guard that holds whenever either does. */
static const guard *common_guard(const guard *a, const guard *b) {
    while (a && find_in_chain(b, a->condition) != a) {
        a = a->outer;
    }
    return a;
}

static void need(const term *operand, const guard *under) {
    term *needed = (term *)operand;
    if (needed) {
        needed->needed_under =
            needed->is_needed ? common_guard(needed->needed_under, under) : under;
        needed->is_needed = true;
    }
}

static void need_operands(translator *state, term *user) {
    const guard *under = user->needed_under;
    const term *condition = user->operands[0];
    if (!user->is_choice || condition->varies || !user->varies) {
        for (int i = 0; i < 3; i++) {
            need(user->operands[i], under);
        }
        return;
    }
    const guard *settled = find_in_chain(under, condition);
    if (settled) {
        const term *taken = user->operands[settled->is_true ? 1 : 2];
        memcpy(user->expression, taken->name, sizeof taken->name);
        need(taken, under);
        return;
    }
    need(condition, under);
    need(user->operands[1], narrowed(state, (guard){under, condition, true}));
    need(user->operands[2], narrowed(state, (guard){under, condition, false}));
}

void find_needed_terms(translator *state, const term *const *results, int count) {
    for (int i = 0; i < count; i++) {
        need(results[i], NULL);
    }
    /* A term comes after its operands, so going backwards meets all of its users first. */
    for (term *each = state->terms + state->term_count; each-- > state->terms;) {
        if (each->is_needed) {
            need_operands(state, each);
        }
    }
}

static void write_guard(FILE *file, const guard *chain) {
    if (chain->outer) {
        write_guard(file, chain->outer);
        fputs(" && ", file);
    }
    fprintf(file, "%s%s[0]", chain->is_true ? "" : "!", chain->condition->name);
}

/* What does not vary is computed once for a row, and needs no guard. */
static const guard *guard_of(const term *each) {
    return each->varies ? each->needed_under : NULL;
}

void write_terms(FILE *file, const translator *state, bool varies, int indent) {
    const term *end = state->terms + state->term_count;
    /* A term is unset where its guard fails, and is not read there. */
    for (const term *each = state->terms; each < end; each++) {
        if (each->is_needed && each->varies == varies) {
            fprintf(file, "%*s%s %s;\n", indent, "", C_TYPES[each->kind], each->name);
        }
    }
    const guard *open = NULL;
    for (const term *each = state->terms; each < end; each++) {
        if (!each->is_needed || each->varies != varies) {
            continue;
        }
        if (guard_of(each) != open) {
            fprintf(file, "%*s%s", indent, "", open ? "} " : "");
            if ((open = guard_of(each))) {
                fputs("if (", file);
                write_guard(file, open);
                fputs(") {", file);
            }
            fputc('\n', file);
        }
        fprintf(file, "%*s%s = %s;\n", indent, "", each->name, each->expression);
        if (each->is_mask) {
            fprintf(file, "%*sif (is_none(%s)) continue;\n", indent, "", each->name);
        }
    }
    fprintf(file, "%*s%s\n", indent, "", open ? "}" : "");
}
