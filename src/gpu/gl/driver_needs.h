/* A GL driver crashes when it runs out of address space or stack, so it is called only with enough
 * of both to spare. */
#ifndef GESSO_GPU_GL_DRIVER_NEEDS_H
#define GESSO_GPU_GL_DRIVER_NEEDS_H

#include <gesso/base.h>

/* For loading a driver that the process has not yet started. */
bool gesso_check_room_to_start(gesso_error *error);
/* For compiling and drawing. */
bool gesso_check_room_to_draw(gesso_error *error);

#endif
