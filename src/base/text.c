#include "base/text.h"

#include "base/memory.h"

enum {
    MOST_STRING_BYTES = 1 << 20
};

bool gesso_string_append(gesso_string *string, gesso_text text, gesso_error *error) {
    size_t length = string->length + text.length;
    if (length > MOST_STRING_BYTES) {
        return gesso_fail(error, "a value is longer than the limit of %d MB",
                          MOST_STRING_BYTES >> 20);
    }
    if (!gesso_reserve(&string->bytes, &string->capacity, length + 1, 1, error)) {
        return false;
    }
    memmove(string->bytes + string->length, text.start, text.length);
    string->length = length;
    return true;
}

gesso_text gesso_string_text(const gesso_string *string) {
    return (gesso_text){string->bytes ? string->bytes : "", string->length};
}

uint32_t gesso_take_character(const char **text) {
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    int length = bytes[0] < 0xc0 ? 0 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t character = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return GESSO_REPLACEMENT_CHARACTER;
        }
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    *text += GESSO_MAX(length - 1, 0);
    return length > 0 && character <= GESSO_LAST_CHARACTER ? character
                                                           : GESSO_REPLACEMENT_CHARACTER;
}
