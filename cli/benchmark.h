/* --benchmark: timing frames as the window draws them. */
#ifndef CLI_BENCHMARK_H
#define CLI_BENCHMARK_H

#include "job.h"

/* Prints the report, and writes the last frame to any outputs. */
bool benchmark(job *work, gesso_error *error);

#endif
