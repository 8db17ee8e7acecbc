/* Lets a test program make the driver seem to have no extensions. */
#ifndef TESTS_HIDDEN_EXTENSIONS_H
#define TESTS_HIDDEN_EXTENSIONS_H

#include "support/interpose.h"

#include <stdbool.h>

static bool hides_extensions;

const GLubyte *glGetString(GLenum name) {
    return hides_extensions && name == GL_EXTENSIONS ? (const GLubyte *)""
                                                     : DRIVERS(glGetString)(name);
}

#endif
