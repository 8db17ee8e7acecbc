/* Allocation with checked sizes. Everything from here is released with free(). */
#ifndef GESSO_BASE_MEMORY_H
#define GESSO_BASE_MEMORY_H

#include <gesso/base.h>

#define GESSO_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GESSO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GESSO_MAX(a, b) ((a) > (b) ? (a) : (b))

enum {
    GESSO_CACHE_LINE_BYTES = 64
};

/* Zeroed memory for `count` items. A count of 0 is not a failure. */
void *gesso_allocate(size_t count, size_t item_size, gesso_error *error);

/* Uninitialised memory that starts on a cache line, for vector loads. */
void *gesso_allocate_aligned(size_t count, size_t item_size, gesso_error *error);

/* Grows the array whose pointer is at `array_address` to hold at least `needed` items. New items
 * are uninitialised. On failure the array is as it was. */
bool gesso_reserve(void *array_address, size_t *capacity, size_t needed, size_t item_size,
                   gesso_error *error);

char *gesso_copy_text(const char *text, gesso_error *error);
char *gesso_format_text(gesso_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline size_t gesso_divide_up(size_t count, size_t step) {
    return (count + step - 1) / step;
}

#endif
