/* Shared libraries that are loaded on first use, so that they do not slow every start. */
#ifndef GESSO_OS_LIBRARY_H
#define GESSO_OS_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct gesso_symbol {
    const char *name;
    void *function_address; /* of a pointer to a function */
} gesso_symbol;

/* Fills in the pointers, and leaves the library loaded. Returns NULL, or the loader's complaint. */
const char *gesso_load_library(const char *soname, const gesso_symbol *symbols, size_t count);

/* The same for a library that the process has loaded already. Returns whether it has. */
bool gesso_use_loaded_library(const char *soname, const gesso_symbol *symbols, size_t count);

#endif
