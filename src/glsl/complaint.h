/* Reading the log of a driver's compiler or linker. */
#ifndef GESSO_GLSL_COMPLAINT_H
#define GESSO_GLSL_COMPLAINT_H

#include <gesso/base.h>

typedef struct gesso_complaint {
    size_t line; /* of the text that the driver was given, or 0 */
    char cause[512];
    char name[64];           /* the first that the cause quotes */
    bool is_of_vertex_stage; /* as far as a linker's log tells */
} gesso_complaint;

/* The first error, with the user's own names in it. */
gesso_complaint gesso_complaint_read(const char *log);

#endif
