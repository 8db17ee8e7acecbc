/* Keeping outputs from replacing the files that a run reads. */
#ifndef GESSO_STAGE_GUARD_H
#define GESSO_STAGE_GUARD_H

#include "stage/inputs.h"

/* The files that a run reads, under whatever name or link. Zeros are an empty guard. */
typedef struct gesso_guard {
    void *tree;
} gesso_guard;

/* A path that is NULL or names no regular file is passed over. */
bool gesso_guard_add(gesso_guard *read, const char *path, gesso_error *error);
/* Adds the textures that a loaded model names. */
bool gesso_guard_add_textures(gesso_guard *read, const gesso_subject *loaded, gesso_error *error);
/* Fails if writing to `path` would replace one of them. */
bool gesso_guard_check(const gesso_guard *read, const char *path, gesso_error *error);
void gesso_guard_release(gesso_guard *read);

#endif
