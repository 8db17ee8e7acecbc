#include "base/word_list.h"

bool gesso_is_among(gesso_text word, const char *words) {
    const char *end = words ? words + strlen(words) : NULL;
    for (const char *at = words; at && word.length > 0; at += word.length) {
        at = memmem(at, (size_t)(end - at), word.start, word.length);
        if (!at || ((at == words || at[-1] == ' ') && gesso_is_space(at[word.length]))) {
            return at != NULL;
        }
    }
    return false;
}
