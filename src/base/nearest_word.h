/* Finding the word that a mistyped one was meant to be, for "did you mean". */
#ifndef GESSO_BASE_NEAREST_WORD_H
#define GESSO_BASE_NEAREST_WORD_H

#include "base/text.h"

enum {
    GESSO_LONGEST_NEAR_WORD = 47
};

/* All zero before the first offer. */
typedef struct gesso_nearest_word {
    char word[GESSO_LONGEST_NEAR_WORD + 1]; /* empty while none is near */
    size_t slips;
} gesso_nearest_word;

/* Keeps `known`, and returns true, if `typed` could be a slip for it and no earlier offer was as
 * near. Letter case has no say, and an underscore counts as a dash. */
bool gesso_nearest_word_offer(gesso_nearest_word *nearest, gesso_text typed, gesso_text known);

#endif
