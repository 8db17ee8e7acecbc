/* Drawing to files, and timing frames. */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "options.h"

/* Whether the options for outputs, frames and shards go together. */
bool render_check_options(const options *given, gesso_error *error);

bool render(const options *given, gesso_error *error);

#endif
