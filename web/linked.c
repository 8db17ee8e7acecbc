/* A browser opens no libraries. Those that Gesso would open are linked, and found here by name. */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

#if GESSO_HAS_KISSFFT
#include <kiss_fft.h>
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
    {NULL, NULL}};

void *dlopen(const char *file, int mode) {
    (void)mode;
    return (void *)file;
}

void *dlsym(void *library, const char *name) {
    (void)library;
    size_t i = 0;
    while (FUNCTIONS[i].name && strcmp(FUNCTIONS[i].name, name) != 0) {
        i++;
    }
    return FUNCTIONS[i].address;
}

char *dlerror(void) {
    return NULL;
}
