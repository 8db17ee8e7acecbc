#include "base/sort.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    FEW = 48 /* an insertion sort is quicker than four passes over all digits */
};

/* An even number of passes leaves the result in the first array. */
void gesso_radix_sort(uint64_t *entries, uint64_t *spare, size_t count) {
    if (count <= FEW) {
        gesso_insertion_sort(entries, count);
        return;
    }
    for (int shift = 32; shift < 64; shift += DIGIT_BITS) {
        size_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[(entries[i] >> shift & (DIGITS - 1)) + 1]++;
        }
        for (size_t digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (size_t i = 0; i < count; i++) {
            spare[starts[entries[i] >> shift & (DIGITS - 1)]++] = entries[i];
        }
        uint64_t *sorted = spare;
        spare = entries;
        entries = sorted;
    }
}
