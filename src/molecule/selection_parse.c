/* Text to terms, by precedence climbing. Each parse_ function leaves what it read as the last term.
 */
#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/classify.h"
#include "molecule/selection_words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_CHARACTERS = 100000,
    MOST_TERMS = 2000,
    MOST_NESTING = 64,
    CONTEXT_CHARACTERS = 30,
    /* How many times over a figure may use the limits, in joining its layers' selections. */
    COMPOSED_ALLOWANCE = 8
};

/* Keeps squares, and the conversion to float, in range. */
static const double LARGEST_NUMBER = 1e15;

/* How tightly words bind. As in PyMOL and VMD, distances and byres bind less than "or". */
typedef enum binding {
    BINDS_ALL,
    BINDS_DISTANCE,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT
} binding;

typedef struct parser {
    const char *text;
    gesso_selection_token token;
    size_t nesting, allowance;
    gesso_selection *selection;
    gesso_error *error;
} parser;

static void advance(parser *p) {
    p->token = gesso_selection_scan(gesso_text_end(p->token.text));
}

static bool accept(parser *p, const char *spellings) {
    bool found = gesso_spelling_is(p->token.text, spellings);
    if (found) {
        advance(p);
    }
    return found;
}

/* Quotes the text around the current token, which is set off as >>token<<. */
static bool fail(const parser *p, const char *cause) {
    gesso_text token = p->token.text;
    size_t offset = (size_t)(token.start - p->text);
    size_t before = GESSO_MIN(offset, CONTEXT_CHARACTERS);
    const char *rest = gesso_text_end(token);
    return gesso_fail(p->error, "selection \"%s%.*s>>%.*s<<%.*s%s\", column %zu: %s",
                      before < offset ? "..." : "", (int)before, token.start - before,
                      GESSO_QUOTE(token), CONTEXT_CHARACTERS, rest,
                      strlen(rest) > CONTEXT_CHARACTERS ? "..." : "", offset + 1,
                      p->token.kind == GESSO_TOKEN_OPEN_QUOTE ? "the quote is not closed" : cause);
}

/* For where a word of the vocabulary should be. */
static bool fail_with_suggestion(const parser *p, const char *cause) {
    gesso_text likely = gesso_selection_suggest(p->token.text);
    if (p->token.word || !likely.length) {
        return fail(p, cause);
    }
    char message[80];
    snprintf(message, sizeof message, "unknown word; did you mean '%.*s'?", GESSO_QUOTE(likely));
    return fail(p, message);
}

static size_t last_term(const parser *p) {
    return p->selection->term_count - 1;
}

static bool add_term(parser *p, gesso_term term) {
    gesso_selection *selection = p->selection;
    if (selection->term_count == MOST_TERMS * p->allowance) {
        return fail(p, "more than 2000 terms; use lists, as in 'resi 1+5+9'");
    }
    if (!gesso_reserve(&selection->terms, &selection->term_capacity, selection->term_count + 1,
                       sizeof term, p->error)) {
        return false;
    }
    term.depends_on_copy |=
        term.kind == GESSO_TERM_COPY || (term.kind >= GESSO_TERM_X && term.kind <= GESSO_TERM_Z);
    selection->terms[selection->term_count++] = term;
    return true;
}

/* Joins an earlier term to the last. */
static bool join(parser *p, gesso_term_kind kind, size_t left) {
    const gesso_term *terms = p->selection->terms;
    bool depends = terms[left].depends_on_copy || terms[last_term(p)].depends_on_copy;
    return add_term(p, (gesso_term){kind, depends, .left = left, .right = last_term(p)});
}

/* Puts an operator over the last term. */
static bool wrap(parser *p, gesso_term_kind kind, float distance) {
    bool depends = (kind >= GESSO_TERM_WITHIN && kind <= GESSO_TERM_WATER_CONTACTS) ||
                   p->selection->terms[last_term(p)].depends_on_copy;
    p->selection->named_flags |= kind == GESSO_TERM_WATER_CONTACTS ? GESSO_ATOM_SOLVENT : 0;
    return add_term(p, (gesso_term){kind, depends, .distance = distance, .left = last_term(p)});
}

static bool add_value(parser *p, gesso_term *term, gesso_term_value value) {
    gesso_selection *selection = p->selection;
    if (!gesso_reserve(&selection->values, &selection->value_capacity, selection->value_count + 1,
                       sizeof value, p->error)) {
        return false;
    }
    selection->values[selection->value_count++] = value;
    term->value_count++;
    return true;
}

/* Names such as B, ION and X are also words of the vocabulary, and must not end a list. */
static bool is_at_value(const parser *p) {
    const gesso_selection_token *token = &p->token;
    if (token->kind != GESSO_TOKEN_WORD || !token->word) {
        return token->kind == GESSO_TOKEN_WORD || token->kind == GESSO_TOKEN_QUOTED;
    }
    return token->word->role > GESSO_WORD_NOT &&
           (token->text.length == 1 || !gesso_is_lower(token->text.start[0]));
}

/* A word of the vocabulary is a name where nothing that it could take follows, as in "resn mol". */
static bool is_at_first_value(const parser *p) {
    const gesso_word *word = p->token.word;
    if (is_at_value(p) || !word || word->role <= GESSO_WORD_NOT) {
        return is_at_value(p);
    }
    gesso_selection_token next = gesso_selection_scan(gesso_text_end(p->token.text));
    return word->role == GESSO_WORD_CLASS || next.kind == GESSO_TOKEN_END ||
           gesso_text_equals(next.text, ")") || (next.word && next.word->role <= GESSO_WORD_AROUND);
}

/* In double quotes VMD has regular expressions, whose . and .* become ? and *. */
static bool read_pattern(const parser *p, gesso_term_value *value) {
    gesso_text text = p->token.text;
    char quote = (char)(p->token.kind == GESSO_TOKEN_QUOTED ? text.start[0] : 0);
    if (quote) {
        text = gesso_text_trim((gesso_text){text.start + 1, text.length - 2});
    }
    if (text.length >= sizeof value->pattern) {
        return fail(p, "the name is too long");
    }
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (quote != '"' || text.start[i] != '.') {
            value->pattern[length++] = text.start[i];
        } else if (text.start[i + 1] != '*') {
            value->pattern[length++] = '?';
        }
    }
    value->has_wildcards = quote != '\'' && strpbrk(value->pattern, "*?[");
    return true;
}

static bool add_name(parser *p, gesso_term *term) {
    gesso_term_value value = {.low = NAN};
    if (!read_pattern(p, &value)) {
        return false;
    }
    gesso_text name = gesso_text_from(value.pattern);
    if (term->kind == GESSO_TERM_SECONDARY) {
        unsigned bits = (unsigned)gesso_spelling_is(name, "H") << GESSO_SECONDARY_HELIX |
                        (unsigned)gesso_spelling_is(name, "S E") << GESSO_SECONDARY_STRAND |
                        (unsigned)(!name.length || gesso_spelling_is(name, "L C"))
                            << GESSO_SECONDARY_LOOP;
        term->bits |= bits;
        return bits || fail(p, "expected H, S or L");
    }
    if (term->kind == GESSO_TERM_ELEMENT) {
        value.low = value.high = gesso_element_by_symbol(name);
        if (value.low == 0 && !gesso_spelling_is(name, "X")) {
            return fail(p, "expected an element's symbol, such as C or Fe");
        }
    }
    if (term->kind == GESSO_TERM_RESIDUE_NAME && gesso_is_water_name(value.pattern)) {
        p->selection->named_flags |= GESSO_ATOM_SOLVENT;
    }
    if (term->kind == GESSO_TERM_ALTLOC) {
        p->selection->named_flags |= GESSO_ATOM_LATER_ALTLOC;
    }
    return add_value(p, term, value);
}

/* Reads one number off `text` as the interval that it stands for. */
static bool take_number(gesso_text *text, gesso_term_kind kind, gesso_term_value *value) {
    const char *end = gesso_text_end(*text);
    /* PyMOL wants a backslash before a minus sign. */
    const char *start = text->start + (text->length && text->start[0] == '\\');
    int64_t whole = 0;
    double real = 0;
    const char *stop = kind >= GESSO_TERM_B_FACTOR ? gesso_parse_real(start, end, &real)
                                                   : gesso_parse_integer(start, end, &whole);
    if (!stop || fabs(real) > LARGEST_NUMBER) {
        return false;
    }
    value->low = value->high = (double)whole + (float)real;
    if (kind == GESSO_TERM_RESIDUE_NUMBER) {
        bool has_code = stop < end && gesso_is_letter(*stop);
        value->low = value->low * GESSO_INSERTION_CODES + (has_code ? gesso_to_upper(*stop++) : 0);
        value->high = value->low + (has_code ? 0 : GESSO_INSERTION_CODES - 1);
    }
    *text = gesso_text_between(stop, end);
    return true;
}

static bool read_number(const parser *p, gesso_term_kind kind, gesso_term_value *value) {
    gesso_text text = p->token.text;
    return (take_number(&text, kind, value) && !text.length) || fail(p, "expected a number");
}

/* One of 10, 10-50, 10:50, 10- and 10 to 50. It ends on the range's last token. */
static bool add_range(parser *p, gesso_term *term) {
    gesso_text text = p->token.text;
    if (p->token.kind == GESSO_TOKEN_QUOTED) {
        text = (gesso_text){text.start + 1, text.length - 2};
    }
    gesso_term_value value = {0}, last = {.high = INFINITY};
    bool ok = take_number(&text, term->kind, &value);
    gesso_text next = gesso_selection_scan(gesso_text_end(p->token.text)).text;
    if (ok && text.length && strchr("-:", text.start[0])) {
        text = (gesso_text){text.start + 1, text.length - 1};
        ok = !text.length || take_number(&text, term->kind, &last);
        value.high = last.high;
    } else if (ok && !text.length && gesso_spelling_is(next, "to - :")) {
        advance(p);
        advance(p);
        if (!read_number(p, term->kind, &last)) {
            return false;
        }
        value.high = last.high;
    } else if (term->bits & GESSO_WORD_IS_EXACT) {
        value.high = value.low;
    }
    if (!ok || text.length) {
        return fail_with_suggestion(p, "expected a number, or a range such as 10-50");
    }
    if (value.low > value.high) {
        return fail(p, "the range runs backwards");
    }
    if (value.low < 1 && (term->kind == GESSO_TERM_INDEX || term->kind == GESSO_TERM_COPY)) {
        return fail(p, term->kind == GESSO_TERM_COPY ? "copies count from 1"
                                                     : "'index' counts from 1, and 'rank' from 0");
    }
    if (value.low < 1 && (term->kind == GESSO_TERM_FILE || term->kind == GESSO_TERM_MODEL)) {
        return fail(p, "files and models count from 1");
    }
    return add_value(p, term, value);
}

static bool parse_comparison(parser *p, gesso_term *term) {
    gesso_text sign = p->token.text;
    advance(p);
    gesso_term_value equal = {0};
    if (!read_number(p, term->kind, &equal)) {
        return false;
    }
    advance(p);
    gesso_term_value below = {.low = -INFINITY, .high = nextafter(equal.low, -INFINITY)};
    gesso_term_value above = {.low = nextafter(equal.high, INFINITY), .high = INFINITY};
    return (!gesso_spelling_is(sign, "< <= !=") || add_value(p, term, below)) &&
           (!gesso_spelling_is(sign, "= == <= >=") || add_value(p, term, equal)) &&
           (!gesso_spelling_is(sign, "> >= !=") || add_value(p, term, above));
}

/* LAMMPS numbers its types, and force fields name them. */
static bool is_at_numbered_type(const parser *p, const gesso_term *term) {
    gesso_text text = p->token.text;
    return term->kind == GESSO_TERM_TYPE && gesso_is_digit(gesso_text_first(text)) &&
           strspn(text.start, "0123456789-:") >= text.length;
}

static bool parse_property(parser *p, gesso_term term, bool takes_numbers) {
    term.first_value = p->selection->value_count;
    p->selection->names_models |= term.kind == GESSO_TERM_MODEL;
    bool compares_types = term.kind == GESSO_TERM_TYPE && !gesso_spelling_is(p->token.text, "= ==");
    if ((takes_numbers || compares_types) && p->token.kind == GESSO_TOKEN_COMPARISON) {
        return parse_comparison(p, &term) && add_term(p, term);
    }
    accept(p, "= ==");
    if (!is_at_first_value(p)) {
        return fail(p, takes_numbers ? "expected a number or a comparison" : "expected a name");
    }
    do {
        if (!(takes_numbers || is_at_numbered_type(p, &term) ? add_range(p, &term)
                                                             : add_name(p, &term))) {
            return false;
        }
        advance(p);
        /* A slip for "and" or "or" would otherwise pass as one more name. */
        if (!p->token.word && p->token.kind == GESSO_TOKEN_WORD &&
            gesso_is_lower(p->token.text.start[0]) &&
            gesso_text_equals(gesso_selection_suggest(p->token.text), "and")) {
            break;
        }
    } while (is_at_value(p));
    return add_term(p, term);
}

static bool parse_expression(parser *p, binding weakest);

/* The "5" or "5 of Y" after a word of distance. */
static bool parse_distance(parser *p, const gesso_word *word) {
    gesso_term_value distance = {0};
    if (!read_number(p, GESSO_TERM_X, &distance) || distance.low < 0) {
        return fail(p, "expected a distance in angstroms");
    }
    advance(p);
    if (word->role != GESSO_WORD_AROUND) {
        if (!accept(p, "of")) {
            return fail(p, "expected 'of'");
        }
        if (!parse_expression(p, BINDS_OR)) {
            return false;
        }
    }
    return wrap(p, word->kind, (float)distance.low) &&
           (word->role != GESSO_WORD_BEYOND || wrap(p, GESSO_TERM_NOT, 0));
}

static bool parse_same(parser *p) {
    gesso_term_kind kind = GESSO_TERM_BY_RESIDUE;
    if (accept(p, "chain")) {
        kind = GESSO_TERM_BY_CHAIN;
    } else if (accept(p, "molecule mol fragment")) {
        kind = GESSO_TERM_BY_MOLECULE;
    } else if (!accept(p, "residue")) {
        return fail(p, "expected 'residue', 'chain' or 'molecule'");
    }
    return (accept(p, "as") || fail(p, "expected 'as'")) && parse_expression(p, BINDS_ALL) &&
           wrap(p, kind, 0);
}

/* Any other word names a column if it is compared, or if numbers follow and it is no likely slip.
 * In quotes it may be any name. */
static bool is_at_column(const parser *p) {
    gesso_selection_token next = gesso_selection_scan(gesso_text_end(p->token.text));
    if (p->token.word ||
        (p->token.kind != GESSO_TOKEN_WORD && p->token.kind != GESSO_TOKEN_QUOTED)) {
        return false;
    }
    char first = gesso_text_first(next.text);
    return next.kind == GESSO_TOKEN_COMPARISON || ((gesso_is_digit(first) || first == '-') &&
                                                   !gesso_selection_suggest(p->token.text).length);
}

static bool parse_column(parser *p) {
    gesso_term term = {.kind = GESSO_TERM_COLUMN};
    size_t quotes = p->token.kind == GESSO_TOKEN_QUOTED;
    size_t length = p->token.text.length - 2 * quotes;
    if (length >= sizeof term.column) {
        return fail(p, "the name is too long");
    }
    memcpy(term.column, p->token.text.start + quotes, length);
    advance(p);
    return parse_property(p, term, true);
}

static bool parse_operand(parser *p) {
    if (accept(p, "(")) {
        return parse_expression(p, BINDS_ALL) &&
               (accept(p, ")") || fail_with_suggestion(p, "expected 'and', 'or' or ')'"));
    }
    if (is_at_column(p)) {
        return parse_column(p);
    }
    const gesso_word *word = p->token.word;
    if (!word || word->role == GESSO_WORD_JOIN || word->role == GESSO_WORD_AROUND) {
        return fail_with_suggestion(p, "expected a selection, such as 'protein' or 'chain A'");
    }
    advance(p);
    switch (word->role) {
    case GESSO_WORD_NOT:
        return parse_expression(p, BINDS_NOT) && wrap(p, word->kind, 0);
    case GESSO_WORD_WIDEN:
        return parse_expression(p, BINDS_ALL) && wrap(p, word->kind, 0);
    case GESSO_WORD_BOUND:
        return parse_expression(p, BINDS_AND) && wrap(p, word->kind, 0);
    case GESSO_WORD_SAME:
        return parse_same(p);
    case GESSO_WORD_WITHIN:
    case GESSO_WORD_BEYOND:
        return parse_distance(p, word);
    case GESSO_WORD_CLASS:
        if (word->kind == GESSO_TERM_KIND && word->bits == 1 << GESSO_RESIDUE_WATER) {
            p->selection->named_flags |= GESSO_ATOM_SOLVENT;
        } else if (word->kind == GESSO_TERM_FLAG) {
            p->selection->named_flags |= (uint8_t)word->bits;
        }
        return add_term(p, (gesso_term){word->kind, .bits = word->bits});
    default:
        return parse_property(p, (gesso_term){word->kind, .bits = word->bits},
                              word->role == GESSO_WORD_NUMBERS);
    }
}

static bool parse_expression(parser *p, binding weakest) {
    if (p->nesting == MOST_NESTING + 2 * (p->allowance - 1)) {
        return fail(p, "nested more than 64 deep");
    }
    p->nesting++;
    bool ok = parse_operand(p);
    while (ok && p->token.word && p->token.word->role <= GESSO_WORD_AROUND) {
        const gesso_word *word = p->token.word;
        binding strength = word->role != GESSO_WORD_JOIN  ? BINDS_DISTANCE
                           : word->kind == GESSO_TERM_AND ? BINDS_AND
                                                          : BINDS_OR;
        if (strength < weakest) {
            break;
        }
        advance(p);
        size_t left = last_term(p);
        if (word->role == GESSO_WORD_JOIN) {
            ok = parse_expression(p, strength + 1) && join(p, word->kind, left);
        } else {
            ok = parse_distance(p, word) &&
                 (word->role == GESSO_WORD_AROUND || join(p, GESSO_TERM_AND, left));
        }
    }
    p->nesting--;
    return ok;
}

static gesso_selection *parse(const char *text, size_t allowance, gesso_error *error) {
    if (strlen(text) > MOST_CHARACTERS * allowance) {
        gesso_fail(error, "a selection has more than the limit of %d characters", MOST_CHARACTERS);
        return NULL;
    }
    parser p = {text, gesso_selection_scan(text), .allowance = allowance, .error = error,
                .selection = gesso_allocate(1, sizeof(gesso_selection), error)};
    if (p.selection && parse_expression(&p, BINDS_ALL)) {
        if (p.token.kind == GESSO_TOKEN_END) {
            return p.selection;
        }
        fail_with_suggestion(&p, gesso_text_equals(p.token.text, ")") ? "no bracket is open"
                                                                      : "expected 'and' or 'or'");
    }
    gesso_selection_destroy(p.selection);
    return NULL;
}

gesso_selection *gesso_selection_create(const char *text, gesso_error *error) {
    return parse(text, 1, error);
}

gesso_selection *gesso_selection_compose(const char *text, gesso_error *error) {
    return parse(text, COMPOSED_ALLOWANCE, error);
}

void gesso_selection_destroy(gesso_selection *selection) {
    if (selection) {
        free(selection->terms);
        free(selection->values);
        free(selection);
    }
}

bool gesso_selection_names_solvent(const gesso_selection *selection) {
    return selection && selection->named_flags & GESSO_ATOM_SOLVENT;
}

bool gesso_selection_names_models(const gesso_selection *selection) {
    return selection && selection->names_models;
}
