/* Small sorts. */
#ifndef GESSO_BASE_SORT_H
#define GESSO_BASE_SORT_H

#include <stdint.h>
#include <stdlib.h>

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

static inline int gesso_compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Sorts the values. Of none, it gives values[0]. */
static inline float gesso_median(float *values, size_t count) {
    qsort(values, count, sizeof *values, gesso_compare_floats);
    return values[count / 2];
}

#endif
