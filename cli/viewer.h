/* The window that opens when no file is asked for. docs/viewer.md is its manual. */
#ifndef CLI_VIEWER_H
#define CLI_VIEWER_H

#include "options.h"

bool viewer_is_wanted(const options *given);

/* Returns when the window closes. With `headless`, a script takes the place of window and user. */
bool viewer_run(const options *given, const gesso_app_headless *headless, gesso_error *error);

#endif
