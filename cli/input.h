/* The things named on the command line, read into memory. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "options.h"

typedef struct input {
    const char *name;
    gesso_molecule *molecule;
} input;

/* Prints each warning on standard error. */
extern const gesso_warnings PRINTED_WARNINGS;

size_t input_count(const options *given);

/* Release the input whether or not this succeeds. */
bool input_load(input *loaded, const options *given, size_t index, gesso_error *error);
void input_release(input *loaded);

/* Puts the input's name before the message, unless it is there. Returns false. */
bool input_blame(const input *loaded, gesso_error *error);

#endif
