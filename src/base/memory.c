#include "base/memory.h"
#include "base/error.h"
#include "base/thread_count.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

static bool total_bytes(size_t count, size_t item_size, size_t *bytes, gesso_error *error) {
    if (__builtin_mul_overflow(count, item_size, bytes) || *bytes > PTRDIFF_MAX) {
        return gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory: %zu items of %zu bytes",
                             count, item_size);
    }
    *bytes = GESSO_MAX(*bytes, 1);
    return true;
}

/* Faulting in a large array 4 KB at a time costs more than filling it, so ask for huge pages. */
static void *finish_allocation(void *memory, size_t bytes, gesso_error *error) {
    if (!memory) {
        gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory: %zu bytes", bytes);
        return NULL;
    }
    if (bytes >= 2 * (size_t)HUGE_PAGE_BYTES) {
        gesso_prefer_huge_pages(memory, bytes);
    }
    return memory;
}

void *gesso_allocate(size_t count, size_t item_size, gesso_error *error) {
    size_t bytes;
    if (!total_bytes(count, item_size, &bytes, error)) {
        return NULL;
    }
    return finish_allocation(calloc(bytes, 1), bytes, error);
}

void *gesso_allocate_aligned(size_t count, size_t item_size, gesso_error *error) {
    size_t bytes;
    if (!total_bytes(count, item_size, &bytes, error)) {
        return NULL;
    }
    bytes = gesso_divide_up(bytes, GESSO_CACHE_LINE_BYTES) * GESSO_CACHE_LINE_BYTES;
    return finish_allocation(aligned_alloc(GESSO_CACHE_LINE_BYTES, bytes), bytes, error);
}

bool gesso_reserve(void *array_address, size_t *capacity, size_t needed, size_t item_size,
                   gesso_error *error) {
    if (needed <= *capacity) {
        return true;
    }
    size_t count = GESSO_MAX(needed, *capacity + *capacity / 2 + 8);
    size_t bytes;
    if (!total_bytes(count, item_size, &bytes, error)) {
        return false;
    }
    void *array;
    memcpy(&array, array_address, sizeof array);
    array = finish_allocation(realloc(array, bytes), bytes, error);
    if (!array) {
        return false;
    }
    memcpy(array_address, &array, sizeof array);
    *capacity = count;
    return true;
}

char *gesso_copy_text(const char *text, gesso_error *error) {
    return finish_allocation(strdup(text), strlen(text), error);
}

char *gesso_format_text(gesso_error *error, const char *format, ...) {
    va_list list;
    va_start(list, format);
    char *text;
    bool ok = vasprintf(&text, format, list) >= 0 || gesso_fail_memory(error);
    va_end(list);
    return ok ? text : NULL;
}
