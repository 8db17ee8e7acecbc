/* The command line, read by the library's table of options. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <gesso/options.h>

/* Adds the options, and gives the index of the first of the other arguments, which it moves to the
 * end. */
bool arguments_parse(int argc, char **argv, gesso_options *options, int *first_file,
                     gesso_error *error);

#endif
