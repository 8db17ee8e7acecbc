/* Counts or refuses allocations, for tests that tests/CMakeLists.txt links with --wrap. */
#ifndef TESTS_ALLOCATIONS_H
#define TESTS_ALLOCATIONS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

static atomic_size_t allocations;
/* May be NULL. */
static bool (*refuses_allocation)(void);

/* The linker sends the library's calls here; those of shared libraries go straight on. */
// NOLINTBEGIN(bugprone-reserved-identifier)
#define COUNTED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        allocations++;                                                                             \
        return refuses_allocation && refuses_allocation() ? NULL : __real_##name arguments;        \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *memory, size_t size), (memory, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
COUNTED(strdup, (const char *text), (text))
// NOLINTEND(bugprone-reserved-identifier)

#endif
