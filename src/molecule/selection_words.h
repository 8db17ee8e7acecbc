/* The tokens and the vocabulary of selections. */
#ifndef GESSO_MOLECULE_SELECTION_WORDS_H
#define GESSO_MOLECULE_SELECTION_WORDS_H

#include "base/text.h"
#include "molecule/selection_tree.h"

typedef enum gesso_word_role {
    /* These follow a selection. */
    GESSO_WORD_JOIN,   /* X and Y */
    GESSO_WORD_WITHIN, /* X within 5 of Y, where X may be left out */
    GESSO_WORD_BEYOND, /* X beyond 5 of Y */
    GESSO_WORD_AROUND, /* X around 5 */
    /* These start one. */
    GESSO_WORD_NOT,
    GESSO_WORD_WIDEN,  /* byres X */
    GESSO_WORD_BOUND,  /* bound_to X */
    GESSO_WORD_SAME,   /* same residue as X */
    GESSO_WORD_CLASS,  /* protein */
    GESSO_WORD_NAMES,  /* chain A B */
    GESSO_WORD_NUMBERS /* resi 1-5, b > 50 */
} gesso_word_role;

/* In `bits`: PyMOL's "resi 52" leaves out 52A, which VMD's "resid 52" takes in. */
enum {
    GESSO_WORD_IS_EXACT = 1
};

typedef struct gesso_word {
    const char *spellings; /* with spaces between */
    gesso_word_role role;
    gesso_term_kind kind;
    unsigned bits;
} gesso_word;

typedef enum gesso_token_kind {
    GESSO_TOKEN_END,
    GESSO_TOKEN_WORD,
    GESSO_TOKEN_QUOTED, /* with its quotes */
    GESSO_TOKEN_OPEN_QUOTE,
    GESSO_TOKEN_COMPARISON,
    GESSO_TOKEN_SIGN /* one of ( ) & | ! && || */
} gesso_token_kind;

typedef struct gesso_selection_token {
    gesso_token_kind kind;
    gesso_text text;
    const gesso_word *word; /* NULL if it is none of the vocabulary */
} gesso_selection_token;

/* The first token from `text` on. Commas and plus signs between words count as space. */
gesso_selection_token gesso_selection_scan(const char *text);

bool gesso_spelling_is(gesso_text text, const char *spellings);

/* The word that `text` is most likely a slip for; empty if none is near. */
gesso_text gesso_selection_suggest(gesso_text text);

#endif
