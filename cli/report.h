/* The lines of JSON that the command prints. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "options.h"

/* For each input in turn. */
bool report_info(const options *given, gesso_error *error);

/* Sorts `frame_ms`. */
bool report_benchmark(double *frame_ms, size_t count, const gesso_driver *driver,
                      gesso_sphere_path spheres, gesso_error *error);

#endif
