/* Writing out the conversions from int that desktop GLSL makes by itself: the statements and
 * declarations round the expressions of expression.h. */
#include "base/memory.h"
#include "glsl/expression.h"

#include <stdlib.h>

enum {
    STEPS_PER_TOKEN = 1000
};

static void parse_statement(gesso_glsl_parser *parser, gesso_scalar_kind result);

static bool has_ended(gesso_glsl_parser *parser) {
    return gesso_parser_peek(parser) == parser->tokens->end;
}

static bool take_brackets(gesso_glsl_parser *parser) {
    bool has = gesso_parser_take(parser, "[");
    if (has) {
        gesso_parse_expression(parser);
        gesso_parser_take(parser, "]");
    }
    return has;
}

/* If a declaration comes next, takes all that stands before its name. */
static bool take_type(gesso_glsl_parser *parser, gesso_value_type *type) {
    gesso_token *token = gesso_parser_peek(parser);
    bool is_found = false;
    while (token->kind == GESSO_TOKEN_WORD) {
        gesso_token *after = token + 1;
        bool is_array = gesso_token_is(after, "[");
        while (is_array && after->text.length > 0 && !gesso_token_is(after++, "] ;")) {
        }
        if (after->kind != GESSO_TOKEN_WORD || after->directive) {
            break;
        }
        *type = gesso_type_named(token->text);
        type->is_array = is_array;
        is_found = true;
        parser->at = token = after;
    }
    return is_found;
}

static void parse_variables(gesso_glsl_parser *parser, gesso_value_type type,
                            gesso_symbol_kind kind, bool may_be_several) {
    do {
        if (gesso_parser_peek(parser)->kind != GESSO_TOKEN_WORD) {
            return;
        }
        gesso_glsl_symbol variable = {kind, gesso_parser_next(parser), .type = type};
        variable.type.is_array |= take_brackets(parser);
        if (gesso_parser_take(parser, "=")) {
            gesso_expression value = gesso_parse_expression(parser);
            gesso_cast_to(parser, &value, type.scalar);
        }
        gesso_parser_declare(parser, variable);
    } while (may_be_several && gesso_parser_take(parser, ","));
}

/* Declares a struct, a block or a function, from its opening bracket to its closing one. */
static size_t parse_members(gesso_glsl_parser *parser, gesso_glsl_symbol owner) {
    size_t place = parser->symbol_count;
    gesso_parser_declare(parser, owner);
    bool is_struct = gesso_token_is(gesso_parser_next(parser), "{");
    while (!has_ended(parser) && !gesso_parser_take(parser, is_struct ? "}" : ")")) {
        gesso_value_type type;
        if (take_type(parser, &type)) {
            parse_variables(parser, type, GESSO_SYMBOL_MEMBER, is_struct);
        } else {
            gesso_parser_next(parser);
        }
    }
    if (place < parser->symbol_count) {
        parser->symbols[place].member_count = parser->symbol_count - place - 1;
    }
    return place;
}

/* Brings the members of the last struct or function into scope. */
static void declare_members(gesso_glsl_parser *parser, size_t owner) {
    for (size_t i = owner + 1, end = parser->symbol_count; i < end; i++) {
        gesso_glsl_symbol member = parser->symbols[i];
        member.kind = member.kind == GESSO_SYMBOL_MEMBER ? GESSO_SYMBOL_VARIABLE : member.kind;
        gesso_parser_declare(parser, member);
    }
}

/* Macros know no scope. */
static void leave_scope(gesso_glsl_parser *parser, size_t kept) {
    for (size_t i = kept; i < parser->symbol_count; i++) {
        if (parser->symbols[i].kind == GESSO_SYMBOL_MACRO) {
            parser->symbols[kept++] = parser->symbols[i];
        }
    }
    parser->symbol_count = kept;
}

/* From the name on. */
static void parse_declaration(gesso_glsl_parser *parser, gesso_value_type type) {
    gesso_token *name = gesso_parser_peek(parser);
    if (!gesso_token_is(name + 1, "( {")) {
        parse_variables(parser, type, GESSO_SYMBOL_VARIABLE, true);
        return;
    }
    gesso_parser_next(parser);
    if (gesso_token_is(name + 1, "{")) {
        type = gesso_type_named(name->text);
        size_t owner =
            parse_members(parser, (gesso_glsl_symbol){GESSO_SYMBOL_STRUCT, name, .type = type});
        if (!gesso_token_is(name - 1, "struct") && gesso_token_is(gesso_parser_peek(parser), ";")) {
            declare_members(parser, owner);
        }
        parse_variables(parser, type, GESSO_SYMBOL_VARIABLE, true);
        return;
    }
    size_t owner =
        parse_members(parser, (gesso_glsl_symbol){GESSO_SYMBOL_FUNCTION, name, .type = type});
    size_t outside = parser->symbol_count;
    declare_members(parser, owner);
    parse_statement(parser, type.scalar);
    leave_scope(parser, outside);
}

/* What stands between brackets after `if`, `for` and their kin, and the statement after that. */
static void parse_control(gesso_glsl_parser *parser, gesso_scalar_kind result) {
    size_t outside = parser->symbol_count;
    gesso_parser_take(parser, "(");
    while (!has_ended(parser) && !gesso_parser_take(parser, ")")) {
        parse_statement(parser, result);
    }
    parse_statement(parser, result);
    leave_scope(parser, outside);
}

/* Takes at least one token. `result` is what the function round it returns. */
static void parse_statement(gesso_glsl_parser *parser, gesso_scalar_kind result) {
    const gesso_token *first = gesso_parser_peek(parser);
    size_t outside = parser->symbol_count;
    gesso_value_type type;
    if (!gesso_parser_descend(parser)) {
        return;
    }
    while (gesso_parser_take(parser, "else do case")) {
    }
    if (gesso_parser_take(parser, "{")) {
        while (!has_ended(parser) && !gesso_parser_take(parser, "}")) {
            parse_statement(parser, result);
        }
        leave_scope(parser, outside);
    } else if (gesso_parser_take(parser, "if for while switch")) {
        parse_control(parser, result);
    } else if (gesso_parser_take(parser, "return")) {
        gesso_expression value = gesso_parse_expression(parser);
        gesso_cast_to(parser, &value, result);
    } else if (take_type(parser, &type)) {
        parse_declaration(parser, type);
    } else {
        do {
            gesso_parse_expression(parser);
        } while (gesso_parser_take(parser, ","));
    }
    if (gesso_parser_peek(parser) == first) {
        gesso_parser_next(parser);
    }
    parser->depth--;
}

bool gesso_tokens_add_casts(gesso_tokens *tokens, gesso_error *error) {
    size_t count = (size_t)(tokens->end - tokens->items);
    gesso_glsl_parser parser = {tokens, tokens->items, .symbol_capacity = count,
                                .steps_left = STEPS_PER_TOKEN * count};
    bool ok = (parser.symbols = gesso_allocate(count, sizeof *parser.symbols, error)) &&
              (parser.arguments =
                   gesso_allocate(GESSO_DEEPEST_NESTING + 1, sizeof *parser.arguments, error));
    while (ok && !has_ended(&parser)) {
        parse_statement(&parser, GESSO_SCALAR_UNKNOWN);
    }
    free(parser.symbols);
    free(parser.arguments);
    return ok;
}
