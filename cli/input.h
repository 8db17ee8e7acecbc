/* The things named on the command line, read into memory. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "options.h"

typedef enum input_kind {
    INPUT_UNKNOWN,
    INPUT_DEMO,
    INPUT_MOLECULE,
    INPUT_MODEL,
    INPUT_IMAGE
} input_kind;

typedef struct input {
    const char *name;
    input_kind kind;
    gesso_molecule *molecule;
    gesso_model *model;
    gesso_image *image;
} input;

/* Prints each warning on standard error. */
extern const gesso_warnings PRINTED_WARNINGS;

size_t input_count(const options *given);

/* Its name and kind, with nothing read yet. */
input input_at(const options *given, size_t index);

bool input_load(input *named, const options *given, gesso_error *error);
void input_release(input *loaded);

/* Puts the input's name before the message, unless it is there. Returns false. */
bool input_blame(const input *loaded, gesso_error *error);

#endif
