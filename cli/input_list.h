/* --inputs: the names of further inputs, one a line. */
#ifndef CLI_INPUT_LIST_H
#define CLI_INPUT_LIST_H

#include "options.h"

/* Adds them to the options' files, if there is a list. Release the options either way. */
bool input_list_read(options *given, gesso_error *error);
void input_list_release(options *given);

#endif
