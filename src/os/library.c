#include "os/library.h"

#include <dlfcn.h>
#include <string.h>

const char *gesso_load_library(const char *soname, const gesso_symbol *symbols, size_t count) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; i < count; i++) {
        void *found = library ? dlsym(library, symbols[i].name) : NULL;
        if (!found) {
            const char *complaint = dlerror();
            return complaint ? complaint : symbols[i].name;
        }
        memcpy(symbols[i].function_address, &found, sizeof found);
    }
    return NULL;
}
