/* Sorts that several folders share. */
#ifndef GESSO_BASE_SORT_H
#define GESSO_BASE_SORT_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    GESSO_DIGIT_BITS = 8,
    GESSO_DIGITS = 1 << GESSO_DIGIT_BITS
};

/* One stable pass of a radix sort, by the digit above bit `shift`. Gives where each digit starts.
 */
void gesso_split_by_digit(const uint64_t *from, uint64_t *to, size_t count, int shift,
                          size_t starts[GESSO_DIGITS + 1]);

/* For a few dozen keys at most. */
static inline void gesso_insertion_sort(uint64_t *keys, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
    }
}

/* Each entry is a key above its own place in the array, so equal keys keep their order. `spare` has
 * room for as many: unlike qsort(), it allocates nothing. */
void gesso_radix_sort(uint64_t *entries, uint64_t *spare, size_t count);

static inline uint64_t gesso_sort_entry(uint32_t key, size_t place) {
    return (uint64_t)key << 32 | place;
}

/* A key that puts the greatest float first. */
static inline uint32_t gesso_descending_key(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? bits : bits ^ INT32_MAX;
}

static inline int gesso_compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Sorts the values. Of none, it gives values[0]. */
static inline float gesso_median(float *values, size_t count) {
    qsort(values, count, sizeof *values, gesso_compare_floats);
    return values[count / 2];
}

#endif
