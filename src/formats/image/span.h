/* Bounded reading of binary data, at any alignment. */
#ifndef GESSO_FORMATS_IMAGE_SPAN_H
#define GESSO_FORMATS_IMAGE_SPAN_H

#include <gesso/base.h>

#include <string.h>

typedef struct gesso_span {
    const uint8_t *data;
    size_t size;
    bool is_big_endian;
} gesso_span;

/* Moves the first `size` bytes of `span` to `part`, or returns false if there are fewer. */
static inline bool gesso_span_take(gesso_span *span, size_t size, gesso_span *part) {
    if (size > span->size) {
        return false;
    }
    *part = (gesso_span){span->data, size, span->is_big_endian};
    span->data += size;
    span->size -= size;
    return true;
}

/* An unsigned number of up to 4 bytes, or 0 if it does not lie within the span. */
static inline uint32_t gesso_span_number(gesso_span span, size_t offset, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size && offset + size <= span.size; i++) {
        value = value << 8 | span.data[offset + (span.is_big_endian ? i : size - 1 - i)];
    }
    return value;
}

static inline uint32_t gesso_span_u32(gesso_span span, size_t offset) {
    return gesso_span_number(span, offset, 4);
}

static inline bool gesso_span_starts_with(gesso_span span, const char *text) {
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it takes gesso_fail() to succeed
    return span.size >= strlen(text) && memcmp(span.data, text, strlen(text)) == 0;
}

static inline void gesso_put_big_endian(uint8_t *at, size_t size, size_t value) {
    for (size_t i = 0; i < size; i++) {
        at[i] = (uint8_t)(value >> 8 * (size - 1 - i));
    }
}

#endif
