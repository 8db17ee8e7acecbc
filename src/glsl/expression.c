#include "glsl/expression.h"

#include "base/memory.h"
#include "glsl/names.h"

enum {
    ASSIGNMENT_RANK = 1,
    CHOICE_RANK,
    LOGIC_RANK,
    BITS_RANK,
    COMPARISON_RANK,
    SHIFT_RANK,
    SUM_RANK,
    PRODUCT_RANK
};

/* From the loosest to the tightest. Ranks that no cast can tell apart are joined. */
static const char *const OPERATORS[] = {"",      "= += -= *= /= %= &= |= ^= <<= >>=",
                                        "?",     "|| ^^ &&",
                                        "| ^ &", "== != < > <= >=",
                                        "<< >>", "+ -",
                                        "* / %"};

/* Built-in functions by what they take and give. */
static const char OF_FLOATS[] =
    "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 "
    "log2 sqrt inversesqrt floor ceil trunc round roundEven fract mod mix step smoothstep length "
    "distance dot cross normalize faceforward reflect refract dFdx dFdy fwidth texture texture2D "
    "texture3D textureCube textureLod texture2DLod textureCubeLod textureProj texture2DProj "
    "textureGrad shadow2D inverse transpose determinant source source_smooth";
static const char OF_ANY_NUMBERS[] = "abs sign min max clamp";
static const char COMPARING[] =
    "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual";

static gesso_expression parse_binary(gesso_glsl_parser *parser, int rank);

void gesso_parser_declare(gesso_glsl_parser *parser, gesso_glsl_symbol symbol) {
    if (parser->symbol_count < parser->symbol_capacity) {
        parser->symbols[parser->symbol_count++] = symbol;
    }
}

gesso_token *gesso_parser_peek(gesso_glsl_parser *parser) {
    for (; !parser->macro && parser->at->directive; parser->at++) {
        if (parser->at->is_declared) {
            gesso_parser_declare(parser,
                                 (gesso_glsl_symbol){GESSO_SYMBOL_MACRO, .name = parser->at});
        }
    }
    bool has_ended = parser->at->directive != parser->macro || parser->steps_left == 0;
    return has_ended ? parser->tokens->end : parser->at;
}

gesso_token *gesso_parser_next(gesso_glsl_parser *parser) {
    gesso_token *token = gesso_parser_peek(parser);
    if (token < parser->tokens->end) {
        parser->at++;
        parser->steps_left--;
    }
    return token;
}

bool gesso_parser_take(gesso_glsl_parser *parser, const char *words) {
    return gesso_token_is(gesso_parser_peek(parser), words) && gesso_parser_next(parser);
}

bool gesso_parser_descend(gesso_glsl_parser *parser) {
    parser->steps_left = parser->depth < GESSO_DEEPEST_NESTING ? parser->steps_left : 0;
    return parser->steps_left > 0 && ++parser->depth;
}

gesso_value_type gesso_type_named(gesso_text name) {
    static const char *const NAMES[] = {
        [GESSO_SCALAR_INT] = "int ivec2 ivec3 ivec4",
        [GESSO_SCALAR_UINT] = "uint uvec2 uvec3 uvec4",
        [GESSO_SCALAR_FLOAT] = "float vec2 vec3 vec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 "
                               "mat3x3 mat3x4 mat4x2 mat4x3 mat4x4"};
    for (gesso_scalar_kind scalar = GESSO_SCALAR_INT; scalar <= GESSO_SCALAR_FLOAT; scalar++) {
        if (gesso_is_among(name, NAMES[scalar])) {
            char last = name.start[name.length - 1];
            return (gesso_value_type){scalar, .size = last == 't' ? 1 : last - '0'};
        }
    }
    return (gesso_value_type){.name = name};
}

static bool has_parameters(const gesso_token *macro_name) {
    return gesso_token_is(macro_name + 1, "(") && macro_name[1].gap.length == 0;
}

void gesso_cast_to(gesso_glsl_parser *parser, gesso_expression *value, gesso_scalar_kind scalar) {
    static const char *const FUNCTIONS[2][4] = {{"uint", "uvec2", "uvec3", "uvec4"},
                                                {"float", "vec2", "vec3", "vec4"}};
    gesso_value_type *type = &value->type;
    if (type->scalar == GESSO_SCALAR_UNKNOWN || type->scalar >= scalar || type->is_array) {
        return;
    }
    type->scalar = scalar;
    gesso_cast cast = {FUNCTIONS[scalar == GESSO_SCALAR_FLOAT][type->size - 1], value->last};
    gesso_token *first = value->first;
    bool is_literal = first == value->last && first->kind != GESSO_TOKEN_WORD;
    if (parser->macro && has_parameters(parser->macro + 2) && !is_literal) {
        cast.function = "gesso_float";
        parser->tokens->converts_in_macros = true;
        if (scalar != GESSO_SCALAR_FLOAT) {
            return;
        }
    }
    bool is_new = first->cast_count < GESSO_MOST_CASTS;
    for (int i = 0; i < first->cast_count; i++) {
        is_new &= first->casts[i].last != cast.last;
    }
    if (is_new) {
        first->casts[first->cast_count++] = cast;
        value->last->casts_ended++;
    }
}

/* Casts them all to the widest kind among them, and gives the type of an operation on them. */
static gesso_value_type unify(gesso_glsl_parser *parser, gesso_expression *values, size_t count) {
    gesso_value_type widest = {0};
    bool is_known = true;
    for (size_t i = 0; i < count; i++) {
        widest.scalar = GESSO_MAX(widest.scalar, values[i].type.scalar);
        widest.size = GESSO_MAX(widest.size, values[i].type.size);
        is_known &= values[i].type.scalar != GESSO_SCALAR_UNKNOWN;
    }
    for (size_t i = 0; i < count; i++) {
        gesso_cast_to(parser, &values[i], widest.scalar);
    }
    return is_known || widest.scalar == GESSO_SCALAR_FLOAT ? widest : (gesso_value_type){0};
}

/* The innermost of that name below `end`, or NULL. A member is found only through its owner. */
static const gesso_glsl_symbol *find_symbol(const gesso_glsl_parser *parser, gesso_text name,
                                            size_t end) {
    while (end-- > 0) {
        const gesso_glsl_symbol *symbol = &parser->symbols[end];
        if (symbol->kind != GESSO_SYMBOL_MEMBER && gesso_texts_equal(symbol->name->text, name)) {
            return symbol;
        }
    }
    return NULL;
}

/* Reads the body as if it stood here, with its parameters as variables. */
static gesso_value_type expand(gesso_glsl_parser *parser, gesso_token *name,
                               const gesso_expression *arguments, size_t count) {
    if (parser->macro == name->directive) {
        return (gesso_value_type){0};
    }
    gesso_glsl_parser outer = *parser;
    parser->macro = name->directive;
    parser->at = name + 1;
    for (size_t i = 0; has_parameters(name) && gesso_parser_take(parser, "( ,"); i++) {
        if (gesso_parser_peek(parser)->kind == GESSO_TOKEN_WORD) {
            gesso_glsl_symbol parameter = {.name = gesso_parser_next(parser)};
            parameter.type = i < count ? arguments[i].type : parameter.type;
            gesso_parser_declare(parser, parameter);
        }
        if (gesso_parser_take(parser, ")")) {
            break;
        }
    }
    gesso_token *body = parser->at;
    gesso_value_type type = parse_binary(parser, PRODUCT_RANK + 1).type;
    if (gesso_parser_peek(parser) < parser->tokens->end) {
        /* With no brackets round it, a cast would change what it binds to. */
        parser->at = body;
        type = gesso_parse_expression(parser).type;
        type = type.scalar == GESSO_SCALAR_FLOAT ? type : (gesso_value_type){0};
    }
    outer.steps_left = parser->steps_left;
    *parser = outer;
    return type;
}

/* How many casts a call of it needs; SIZE_MAX if none will do. */
static size_t count_casts(const gesso_glsl_symbol *callee, const gesso_expression *arguments,
                          size_t count) {
    size_t casts = 0;
    for (size_t i = 0; i < count && callee->member_count == count; i++) {
        gesso_value_type given = arguments[i].type;
        gesso_value_type wanted = callee[1 + i].type;
        bool is_whole = given.scalar == GESSO_SCALAR_INT || given.scalar == GESSO_SCALAR_UINT;
        if (given.scalar > wanted.scalar || (is_whole && given.size != wanted.size)) {
            return SIZE_MAX;
        }
        casts += is_whole && given.scalar != wanted.scalar;
    }
    return callee->member_count == count ? casts : SIZE_MAX;
}

static gesso_value_type call_overload(gesso_glsl_parser *parser, const gesso_glsl_symbol *callee,
                                      gesso_expression *arguments, size_t count) {
    const gesso_glsl_symbol *best = NULL;
    size_t fewest = SIZE_MAX;
    for (; callee;
         callee = find_symbol(parser, callee->name->text, (size_t)(callee - parser->symbols))) {
        size_t casts = count_casts(callee, arguments, count);
        best = casts < fewest ? callee : best;
        fewest = GESSO_MIN(fewest, casts);
    }
    for (size_t i = 0; best && i < count; i++) {
        gesso_cast_to(parser, &arguments[i], best[1 + i].type.scalar);
    }
    return best ? best->type : (gesso_value_type){0};
}

static gesso_value_type call_built_in(gesso_glsl_parser *parser, const gesso_token *name,
                                      gesso_expression *arguments, size_t count) {
    if (gesso_token_is(name, OF_ANY_NUMBERS) || gesso_token_is(name, COMPARING)) {
        gesso_value_type type = unify(parser, arguments, count);
        return gesso_token_is(name, COMPARING) ? (gesso_value_type){0} : type;
    }
    for (size_t i = 0; i < count && gesso_token_is(name, OF_FLOATS); i++) {
        gesso_cast_to(parser, &arguments[i], GESSO_SCALAR_FLOAT);
    }
    bool gives_floats = gesso_token_is(name, OF_FLOATS) || gesso_token_is(name, "texelFetch");
    return gesso_type_named(gives_floats                          ? gesso_text_from("vec4")
                            : gesso_token_is(name, "textureSize") ? gesso_text_from("ivec2")
                                                                  : name->text);
}

/* From just after the opening bracket. An array's `element` kind is that of all its arguments. */
static gesso_value_type parse_call(gesso_glsl_parser *parser, gesso_token *name,
                                   gesso_scalar_kind element) {
    gesso_expression *arguments = parser->arguments[parser->depth];
    size_t count = 0;
    do {
        gesso_expression argument = gesso_parse_expression(parser);
        gesso_cast_to(parser, &argument, element);
        if (argument.first < parser->at && count < GESSO_MOST_ARGUMENTS) {
            arguments[count++] = argument;
        }
    } while (gesso_parser_take(parser, ","));
    gesso_parser_take(parser, ")");
    const gesso_glsl_symbol *callee = find_symbol(parser, name->text, parser->symbol_count);
    if (callee && callee->kind == GESSO_SYMBOL_MACRO) {
        return expand(parser, callee->name, arguments, count);
    }
    return callee && callee->kind != GESSO_SYMBOL_VARIABLE
               ? call_overload(parser, callee, arguments, count)
               : call_built_in(parser, name, arguments, count);
}

static gesso_value_type type_of_name(gesso_glsl_parser *parser, const gesso_token *name) {
    const gesso_glsl_symbol *symbol = find_symbol(parser, name->text, parser->symbol_count);
    if (symbol) {
        return symbol->kind == GESSO_SYMBOL_MACRO ? expand(parser, symbol->name, NULL, 0)
                                                  : symbol->type;
    }
    if (gesso_token_is(name, "gl_VertexID gl_InstanceID effect_pass")) {
        return (gesso_value_type){GESSO_SCALAR_INT, .size = 1};
    }
    const gesso_known_name *row = gesso_known_name_find_predeclared(name->text, ~0);
    bool is_float = gesso_token_is(name, "gl_Position gl_PointSize gl_FragDepth source_size") ||
                    (row && !(row->type && strcmp(row->type, "int") == 0));
    return is_float || row ? gesso_type_named(gesso_text_from(is_float ? "vec4" : "int"))
                           : gesso_type_named(name->text);
}

static gesso_value_type type_of_number(gesso_text text) {
    bool is_hexadecimal = gesso_text_starts_any_case(text, "0x");
    bool is_float = !is_hexadecimal &&
                    (gesso_text_has_any_case(text, ".") || gesso_text_has_any_case(text, "e"));
    return (gesso_value_type){is_float                             ? GESSO_SCALAR_FLOAT
                              : gesso_text_has_any_case(text, "u") ? GESSO_SCALAR_UINT
                                                                   : GESSO_SCALAR_INT,
                              .size = 1};
}

static gesso_value_type parse_primary(gesso_glsl_parser *parser) {
    gesso_token *token = gesso_parser_peek(parser);
    gesso_value_type type = {0};
    if (gesso_parser_take(parser, "(")) {
        do {
            type = gesso_parse_expression(parser).type;
        } while (gesso_parser_take(parser, ","));
        gesso_parser_take(parser, ")");
    } else if (token->kind == GESSO_TOKEN_WORD) {
        gesso_parser_next(parser);
        type = gesso_parser_take(parser, "(") ? parse_call(parser, token, GESSO_SCALAR_UNKNOWN)
                                              : type_of_name(parser, token);
    } else if (token->kind != GESSO_TOKEN_MARK) {
        type = type_of_number(gesso_parser_next(parser)->text);
    }
    return type;
}

static gesso_value_type type_of_member(const gesso_glsl_parser *parser, gesso_value_type whole,
                                       gesso_text name) {
    if (whole.scalar != GESSO_SCALAR_UNKNOWN) {
        return (gesso_value_type){whole.scalar,
                                  .size = (int)GESSO_MAX(GESSO_MIN(name.length, 4), 1)};
    }
    const gesso_glsl_symbol *owner =
        whole.name.length ? find_symbol(parser, whole.name, parser->symbol_count) : NULL;
    for (size_t i = 1; owner && i <= owner->member_count; i++) {
        if (gesso_texts_equal(owner[i].name->text, name)) {
            return owner[i].type;
        }
    }
    return (gesso_value_type){0};
}

static bool take_step(gesso_glsl_parser *parser) {
    const gesso_token *token = gesso_parser_peek(parser);
    return gesso_token_is(token, "+ -") && token->text.start[1] == *token->text.start &&
           gesso_parser_next(parser) && gesso_parser_next(parser);
}

static gesso_value_type parse_unary(gesso_glsl_parser *parser) {
    while (gesso_parser_take(parser, "+ - ! ~")) {
    }
    gesso_token *first = gesso_parser_peek(parser);
    gesso_value_type type = parse_primary(parser);
    for (;;) {
        if (gesso_parser_take(parser, ".")) {
            type = type_of_member(parser, type, gesso_parser_next(parser)->text);
            if (gesso_parser_take(parser, "(") && gesso_parser_take(parser, ")")) {
                type = (gesso_value_type){GESSO_SCALAR_INT, .size = 1}; /* length() */
            }
        } else if (gesso_parser_take(parser, "[")) {
            gesso_parse_expression(parser);
            gesso_parser_take(parser, "]");
            bool constructs = gesso_parser_take(parser, "(");
            if (constructs) {
                parse_call(parser, first, type.scalar);
            }
            type.size = type.is_array || constructs ? type.size : 1;
            type.is_array = constructs;
        } else if (!take_step(parser)) {
            return type;
        }
    }
}

/* The rank of the operator that comes next, or 0. Each of its `length` characters is a token. */
static int peek_operator(gesso_glsl_parser *parser, size_t *length) {
    const gesso_token *token = gesso_parser_peek(parser);
    bool is_mark = token->kind == GESSO_TOKEN_MARK && token->text.length > 0;
    for (*length = is_mark ? strnlen(token->text.start, 3) : 0; *length > 0; --*length) {
        gesso_text marks = {token->text.start, *length};
        for (int rank = ASSIGNMENT_RANK; !memchr(marks.start, ' ', *length) && rank <= PRODUCT_RANK;
             rank++) {
            if (gesso_is_among(marks, OPERATORS[rank])) {
                return rank;
            }
        }
    }
    return 0;
}

/* From just after the operator. */
static gesso_value_type parse_operation(gesso_glsl_parser *parser, gesso_expression left,
                                        int rank) {
    gesso_expression both[2] = {left};
    if (rank == CHOICE_RANK) {
        both[0] = gesso_parse_expression(parser);
        gesso_parser_take(parser, ":");
    }
    both[1] = parse_binary(parser, rank <= CHOICE_RANK ? ASSIGNMENT_RANK : rank + 1);
    if (rank == ASSIGNMENT_RANK) {
        gesso_cast_to(parser, &both[1], left.type.scalar);
    }
    if (rank == ASSIGNMENT_RANK || rank == SHIFT_RANK) {
        return left.type;
    }
    gesso_value_type type = unify(parser, both, 2);
    return rank == LOGIC_RANK || rank == COMPARISON_RANK ? (gesso_value_type){0} : type;
}

/* Precedence climbing: reads the operations of at least this rank. */
static gesso_expression parse_binary(gesso_glsl_parser *parser, int rank) {
    gesso_expression value = {.first = gesso_parser_peek(parser)};
    if (!gesso_parser_descend(parser)) {
        return value;
    }
    value.type = parse_unary(parser);
    for (;;) {
        for (value.last = parser->at - 1; value.last->directive != parser->macro; value.last--) {
        }
        size_t length;
        int next = peek_operator(parser, &length);
        if (next < rank) {
            break;
        }
        while (length-- > 0) {
            gesso_parser_next(parser);
        }
        value.type = parse_operation(parser, value, next);
    }
    parser->depth--;
    return value;
}

gesso_expression gesso_parse_expression(gesso_glsl_parser *parser) {
    return parse_binary(parser, ASSIGNMENT_RANK);
}
