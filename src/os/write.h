/* Writing to a file descriptor. */
#ifndef GESSO_OS_WRITE_H
#define GESSO_OS_WRITE_H

#include <gesso/base.h>

/* Leaves the cause of a failure in errno, and raises no signal. */
bool gesso_write_all(int descriptor, const void *data, size_t size);

#endif
