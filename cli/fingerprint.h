/* A number that stands for all that made a picture, and that is kept with its file. */
#ifndef CLI_FINGERPRINT_H
#define CLI_FINGERPRINT_H

#include "options.h"

/* Mixes a text into a fingerprint. */
uint64_t fingerprint_text(uint64_t print, const char *text);

/* Of the version, the options, and the size and time of each file that they or `inputs` name. */
uint64_t fingerprint_of_run(const options *given, const char *const *inputs, size_t input_count);

/* It goes in an extended attribute, which leaves the file's bytes as they are. Where the file
 * system has none, nothing is kept. */
void fingerprint_store(const char *path, uint64_t print);
/* False if the file has none. */
bool fingerprint_load(const char *path, uint64_t *print);

#endif
