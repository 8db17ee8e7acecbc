/* Lists of words, as GL gives its extensions and as the tables here give names. */
#ifndef GESSO_BASE_WORD_LIST_H
#define GESSO_BASE_WORD_LIST_H

#include "base/text.h"

/* Whether `words`, which has single spaces between them and may be NULL, holds `word`. */
bool gesso_is_among(gesso_text word, const char *words);

static inline bool gesso_lists(const char *words, const char *word) {
    return gesso_is_among(gesso_text_from(word), words);
}

#endif
