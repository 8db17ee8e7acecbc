/* The things named on the command line, read into memory. None of this needs GL. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "messages.h"
#include "options.h"

typedef enum input_kind {
    INPUT_UNKNOWN,
    INPUT_DEMO,
    INPUT_MOLECULE,
    INPUT_MODEL,
    INPUT_IMAGE,
    INPUT_SHADER
} input_kind;

typedef struct input {
    const char *name;
    const char *frames_name; /* of the DCD or XTC file that follows a topology */
    input_kind kind;
    const gesso_molecule *molecule; /* one of the next two holds it */
    gesso_molecule *still;
    gesso_trajectory *trajectory;
    gesso_model *model;
    gesso_image *image;

    /* Once it is on a stage. */
    gesso_figure *figure;
    float (*reference)[3]; /* frame 0, which --align lays the others on */
    size_t reference_count;
} input;

typedef struct inputs {
    size_t count;
    input *items;
} inputs;

/* Whether --format knows this name. */
bool input_is_format(const char *format);

/* Names and kinds, with nothing read yet. Release the list either way. */
bool inputs_list(inputs *list, const options *given, gesso_error *error);
void inputs_release(inputs *list);

/* With `streams`, a molecule is opened as a trajectory, so that other frames can follow. */
bool input_load(input *named, const options *given, bool streams, gesso_error *error);
/* Frees what was read, and keeps the names. */
void input_unload(input *loaded);

/* Puts the input's name before the message, unless it is there. Returns false. */
bool input_blame(const input *loaded, gesso_error *error);

#endif
