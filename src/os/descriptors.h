/* Pipes and nameless files, neither of which a started program inherits. Failures set errno. */
#ifndef GESSO_OS_DESCRIPTORS_H
#define GESSO_OS_DESCRIPTORS_H

#include <stdbool.h>

/* With room for a megabyte, where the system allows that. */
bool gesso_open_pipe(int ends[2]);

/* Returns a descriptor, or -1. */
int gesso_open_scratch_file(void);

#endif
