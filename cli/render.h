/* Drawing to files, and timing frames. */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "options.h"

bool render(const options *given, gesso_error *error);

#endif
