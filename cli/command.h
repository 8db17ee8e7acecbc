/* One run of the command. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <gesso/app.h>

/* With `headless` it runs the viewer, and a script takes the place of window and user. */
bool command_run(int argc, char **argv, const gesso_app_headless *headless, gesso_error *error);

#endif
