#include "os/library.h"

#include <dlfcn.h>
#include <string.h>

static const char *find_symbols(void *library, const gesso_symbol *symbols, size_t count) {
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

const char *gesso_load_library(const char *soname, const gesso_symbol *symbols, size_t count) {
    return find_symbols(dlopen(soname, RTLD_LAZY | RTLD_LOCAL), symbols, count);
}

bool gesso_use_loaded_library(const char *soname, const gesso_symbol *symbols, size_t count) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) {
        return false;
    }
    bool found = !find_symbols(library, symbols, count);
    dlclose(library);
    return found;
}
