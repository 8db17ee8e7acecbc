/* Arrays that grow. All zero is empty, and the holder frees `items`. */
#ifndef GESSO_BASE_ARRAY_H
#define GESSO_BASE_ARRAY_H

#include "base/memory.h"

#define GESSO_ARRAY(type)                                                                          \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* Both give false for want of memory, and evaluate `array` more than once. */
#define GESSO_RESERVE(array, needed, error)                                                        \
    gesso_reserve(&(array).items, &(array).capacity, needed, sizeof *(array).items, error)
#define GESSO_APPEND(array, item, error)                                                           \
    (GESSO_RESERVE(array, (array).count + 1, error) &&                                             \
     ((array).items[(array).count] = (item), ++(array).count))

#endif
