/* Compiled everywhere, so that the tests can hold these to glibc's own. */
#include "os/gnu/functions.h"

#include <errno.h>
#include <search.h>

void *gesso_memrchr(const void *bytes, int wanted, size_t size) {
    for (const unsigned char *at = (const unsigned char *)bytes + size; size-- > 0;) {
        if (*--at == (unsigned char)wanted) {
            return (void *)at;
        }
    }
    return NULL;
}

/* qsort() has no other way to reach them. */
static _Thread_local int (*comparison)(const void *, const void *, void *);
static _Thread_local void *comparison_user;

static int compare_with_user(const void *a, const void *b) {
    return comparison(a, b, comparison_user);
}

void gesso_qsort_r(void *items, size_t count, size_t size,
                   int (*compare)(const void *, const void *, void *), void *user) {
    comparison = compare;
    comparison_user = user;
    qsort(items, count, size, compare_with_user);
}

void *gesso_reallocarray(void *items, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        errno = ENOMEM;
        return NULL;
    }
    return realloc(items, bytes);
}

/* Where they first differ within a number with no leading zero, the longer number is the greater.
 */
int gesso_strverscmp(const char *a, const char *b) {
    static const char digits[] = "0123456789";
    size_t number_start = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++) {
        number_start = strchr(digits, a[i]) ? number_start : i + 1;
    }
    a += number_start;
    b += number_start;
    size_t a_digits = *a == '0' ? 0 : strspn(a, digits);
    size_t b_digits = *b == '0' ? 0 : strspn(b, digits);
    if (a_digits > 0 && b_digits > 0 && a_digits != b_digits) {
        return a_digits < b_digits ? -1 : 1;
    }
    return strcmp(a, b);
}

static int match_any(const void *a, const void *b) {
    (void)a, (void)b;
    return 0;
}

/* A node starts with the address of its key. */
void gesso_tdestroy(void *root, void (*release)(void *)) {
    while (root) {
        void *key = *(void **)root;
        tdelete(key, &root, match_any);
        release(key);
    }
}
