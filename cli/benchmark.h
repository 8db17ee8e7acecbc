/* --benchmark: times turning frames, and prints one line of JSON. */
#ifndef CLI_BENCHMARK_H
#define CLI_BENCHMARK_H

#include <gesso/stage.h>

/* With `writes`, the stage's outputs get the last frame. */
bool benchmark(gesso_stage *stage, bool writes, gesso_error *error);

#endif
