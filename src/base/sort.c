#include "base/sort.h"

enum {
    FEW = 48 /* an insertion sort is quicker than four passes over all digits */
};

void gesso_split_by_digit(const uint64_t *from, uint64_t *to, size_t count, int shift,
                          size_t starts[GESSO_DIGITS + 1]) {
    size_t next[GESSO_DIGITS] = {0};
    for (size_t i = 0; i < count; i++) {
        next[from[i] >> shift & (GESSO_DIGITS - 1)]++;
    }
    starts[0] = 0;
    for (size_t digit = 0; digit < GESSO_DIGITS; digit++) {
        starts[digit + 1] = starts[digit] + next[digit];
        next[digit] = starts[digit];
    }
    for (size_t i = 0; i < count; i++) {
        to[next[from[i] >> shift & (GESSO_DIGITS - 1)]++] = from[i];
    }
}

/* An even number of passes leaves the result in the first array. */
void gesso_radix_sort(uint64_t *entries, uint64_t *spare, size_t count) {
    if (count <= FEW) {
        gesso_insertion_sort(entries, count);
        return;
    }
    for (int shift = 32; shift < 64; shift += GESSO_DIGIT_BITS) {
        size_t starts[GESSO_DIGITS + 1];
        gesso_split_by_digit(entries, spare, count, shift, starts);
        uint64_t *sorted = spare;
        spare = entries;
        entries = sorted;
    }
}
