#include <gesso/base.h>

const char *gesso_version(void) {
    return GESSO_VERSION_TEXT;
}
