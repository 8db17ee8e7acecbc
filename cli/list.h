/* --inputs: the names of further inputs, one a line. */
#ifndef CLI_LIST_H
#define CLI_LIST_H

#include "options.h"

/* Adds them to the options' files, if there is a list. Release the options either way. */
bool list_read(options *given, gesso_error *error);
void list_release(options *given);

#endif
