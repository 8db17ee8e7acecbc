#include "base/nearest_word.h"

#include "base/memory.h"

static bool are_alike(char a, char b) {
    return gesso_to_upper(a) == gesso_to_upper(b) || (a == '_' && b == '-');
}

/* How many letters must be added, dropped, changed or swapped with the next: the optimal string
 * alignment distance. */
static size_t count_slips(gesso_text a, gesso_text b) {
    uint8_t slips[GESSO_LONGEST_NEAR_WORD + 1][GESSO_LONGEST_NEAR_WORD + 1] = {0};
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (!i || !j) {
                slips[i][j] = (uint8_t)(i + j);
                continue;
            }
            int least = slips[i - 1][j - 1] + !are_alike(a.start[i - 1], b.start[j - 1]);
            least = GESSO_MIN(least, GESSO_MIN(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && are_alike(a.start[i - 1], b.start[j - 2]) &&
                are_alike(a.start[i - 2], b.start[j - 1])) {
                least = GESSO_MIN(least, slips[i - 2][j - 2] + 1);
            }
            slips[i][j] = (uint8_t)least;
        }
    }
    return slips[a.length][b.length];
}

bool gesso_nearest_word_offer(gesso_nearest_word *nearest, gesso_text typed, gesso_text known) {
    if (GESSO_MAX(typed.length, known.length) > GESSO_LONGEST_NEAR_WORD) {
        return false;
    }
    /* One slip makes anything of one or two letters. A longer word may have more. */
    size_t most = typed.length < 3 ? 0 : 1 + typed.length / 5;
    size_t slips = count_slips(typed, known);
    if (slips > most || (*nearest->word && slips >= nearest->slips)) {
        return false;
    }
    memcpy(nearest->word, known.start, known.length);
    nearest->word[known.length] = '\0';
    nearest->slips = slips;
    return true;
}
