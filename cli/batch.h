/* Many inputs, each to outputs of its own, in one context. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "job.h"

/* Prints the error of each bad input and goes on; then fails with their count. */
bool batch_write(job *work, const options *given, gesso_error *error);

#endif
