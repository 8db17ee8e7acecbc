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
