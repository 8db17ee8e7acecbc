/* A browser opens no libraries. Those that Gesso would open are linked, and found here by name.
 * This takes the place of src/os/library.c. */
#include "os/library.h"

#include <string.h>

#if GESSO_HAS_KISSFFT
#include <kiss_fft.h>
#endif
#if GESSO_HAS_MESHOPT
#include <meshoptimizer.h>
#endif

#define FUNCTION(name)                                                                             \
    { #name, (void *)(name) }

static const struct {
    const char *name;
    void *address;
} FUNCTIONS[] = {
#if GESSO_HAS_KISSFFT
    FUNCTION(kiss_fft_alloc),
    FUNCTION(kiss_fft),

#endif
#if GESSO_HAS_MESHOPT
    FUNCTION(meshopt_decodeVertexBuffer),
    FUNCTION(meshopt_decodeIndexBuffer),
    FUNCTION(meshopt_decodeIndexSequence),
    FUNCTION(meshopt_decodeFilterOct),
    FUNCTION(meshopt_decodeFilterQuat),
    FUNCTION(meshopt_decodeFilterExp),
#endif
    {NULL, NULL}};

const char *gesso_load_library(const char *soname, const gesso_symbol *symbols, size_t count) {
    (void)soname;
    for (size_t i = 0; i < count; i++) {
        size_t row = 0;
        while (FUNCTIONS[row].name && strcmp(FUNCTIONS[row].name, symbols[i].name) != 0) {
            row++;
        }
        if (!FUNCTIONS[row].name) {
            return symbols[i].name;
        }
        memcpy(symbols[i].function_address, &FUNCTIONS[row].address, sizeof(void *));
    }
    return NULL;
}
