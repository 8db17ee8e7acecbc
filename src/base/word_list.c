#include "base/word_list.h"

bool gesso_is_among(gesso_text word, const char *words) {
    for (const char *at = words; at && *at && word.length > 0; at += *at == ' ') {
        const char *start = at;
        while (*at && *at != ' ') {
            at++;
        }
        if ((size_t)(at - start) == word.length && *start == *word.start &&
            memcmp(start, word.start, word.length) == 0) {
            return true;
        }
    }
    return false;
}
