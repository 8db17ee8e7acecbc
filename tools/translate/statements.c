#include "translator.h"

#include <string.h>

static void run_assignment(translator *state) {
    value place = run_expression(state);
    const char *sign = take(state);
    if (strcmp(sign, "++") != 0 && sign[strlen(sign) - 1] != '=') {
        fail(state, "this is not an assignment");
    }
    value given =
        strcmp(sign, "++") == 0 ? single(constant_term(state, KIND_INT, 1)) : run_expression(state);
    if (*sign != '=') {
        given = combine(state, (char[]){*sign, '\0'}, &place, &given);
    }
    for (int i = 0; i < place.count; i++) {
        if (!place.cells[i]) {
            fail(state, "this cannot be assigned");
        }
        *place.cells[i] = chosen_term(state, state->condition, given.parts[i], place.parts[i]);
    }
}

static void run_block(translator *state) {
    int variable_count = state->variable_count;
    while (!accept(state, "}")) {
        run_statement(state);
    }
    state->variable_count = variable_count;
}

static void run_if(translator *state) {
    const term *outer = state->condition;
    expect(state, "(");
    state->condition = chosen_term(state, outer, run_expression(state).parts[0], outer);
    expect(state, ")");
    run_statement(state);
    state->condition = outer;
}

/* Its body must be a block. */
static void run_for(translator *state) {
    int variable_count = state->variable_count;
    int header = state->at;
    skip_brackets(state);
    int body = state->at;
    state->at = header + 1;
    run_statement(state);
    const term *outer = state->condition;
    for (int test = state->at, round = 0;; state->at = test, round++) {
        const term *goes_on = run_expression(state).parts[0];
        expect(state, ";");
        if (goes_on->varies) {
            fail(state, "the loop's length is not constant");
        }
        int step = state->at;
        state->at = body;
        if (goes_on->is_constant ? goes_on->constant == 0 : round == MOST_ROUNDS) {
            break;
        }
        state->condition = goes_on->is_constant ? outer : chosen_term(state, outer, goes_on, outer);
        run_statement(state);
        /* The counter stays a constant, whatever the conditions round it. */
        state->condition = constant_term(state, KIND_BOOL, 1);
        state->at = step;
        run_assignment(state);
        state->condition = outer;
    }
    skip_brackets(state);
    state->variable_count = variable_count;
}

static void run_return(translator *state) {
    state->returned = run_expression(state);
    memset(state->returned.cells, 0, sizeof state->returned.cells);
    if (state->at + 2 != state->running->end) {
        fail(state, "a function returns before its end");
    }
}

static void run_simple_statement(translator *state) {
    if (accept(state, "return")) {
        run_return(state);
    } else if (accept(state, "discard")) {
        const term *before = state->kept;
        state->kept =
            chosen_term(state, state->condition, constant_term(state, KIND_BOOL, 0), before);
        ((term *)state->kept)->is_mask |= state->kept != before;
    } else if (strcmp(peek(state), "else") == 0) {
        fail(state, "there is an else");
    } else if (accept(state, "const") || find_type(state, peek(state))) {
        take(state);
        const char *name = take(state);
        expect(state, "=");
        add_variable(state, name, run_expression(state));
    } else {
        run_assignment(state);
    }
    expect(state, ";");
}

void run_statement(translator *state) {
    if (accept(state, "{")) {
        run_block(state);
    } else if (accept(state, "if")) {
        run_if(state);
    } else if (accept(state, "for")) {
        run_for(state);
    } else {
        run_simple_statement(state);
    }
}
