/* Keeping outputs from replacing the files that a run reads. */
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "input.h"

/* The files that a run reads, under whatever name or link. Zeros are an empty guard. */
typedef struct guard {
    void *tree;
} guard;

/* Adds all files that the command line names. */
bool guard_add_options(guard *read, const options *given, gesso_error *error);
/* Adds the textures that a loaded model names. */
bool guard_add_textures(guard *read, const input *loaded, gesso_error *error);
/* Fails if writing to `path` would replace one of them. */
bool guard_check(const guard *read, const char *path, gesso_error *error);
void guard_release(guard *read);

#endif
