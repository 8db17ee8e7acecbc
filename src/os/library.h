/* Shared libraries that are loaded on first use, so that they do not slow every start. */
#ifndef GESSO_OS_LIBRARY_H
#define GESSO_OS_LIBRARY_H

#include <stddef.h>

typedef struct gesso_symbol {
    const char *name;
    void *function_address; /* of a pointer to a function */
} gesso_symbol;

/* Fills in the pointers, and leaves the library loaded. Returns NULL, or the loader's complaint. */
const char *gesso_load_library(const char *soname, const gesso_symbol *symbols, size_t count);

#endif
