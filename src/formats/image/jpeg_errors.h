/* Turning libjpeg's faults, which by default print and exit, into a gesso_error. */
#ifndef GESSO_FORMATS_IMAGE_JPEG_ERRORS_H
#define GESSO_FORMATS_IMAGE_JPEG_ERRORS_H

#include <gesso/base.h>

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

/* Before calling libjpeg, call setjmp() on `escape`. */
typedef struct gesso_jpeg_errors {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    gesso_error *error;
} gesso_jpeg_errors;

/* Returns the value for the `err` field of a libjpeg object. */
struct jpeg_error_mgr *gesso_jpeg_errors_start(gesso_jpeg_errors *errors, gesso_error *error);

#endif
