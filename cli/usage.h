/* Which options go together. */
#ifndef CLI_USAGE_H
#define CLI_USAGE_H

#include "options.h"

/* Reads no file. */
bool usage_check(const options *given, gesso_error *error);

#endif
