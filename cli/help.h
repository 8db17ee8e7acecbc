/* The pages of --help, from the library's table of options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

/* `word` is a topic, an option's name or "all". NULL or any other gives the first page. */
void help_print(FILE *stream, const char *word);

#endif
