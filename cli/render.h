/* Drawing to files: one scene, or a batch. */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "options.h"

bool render(const options *given, gesso_error *error);

#endif
