/* What the fuzz targets share. They write their files into the working folder. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include "base/memory.h"
#include "base/text.h"

#include <gesso/base.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* For what the headers promise. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition);               \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Between the files of one input. */
#define NEXT_FILE "\n=====\n"

/* Takes what comes before `mark`, and the mark; with no mark, all. */
gesso_text take_until(gesso_text *rest, const char *mark);

/* The caller frees it. */
char *copy_string(gesso_text text);

/* Returns `name`. */
const char *write_file(const char *name, gesso_text content);

/* An empty error, and a check that a failure has left one line in it. Both use one variable. */
gesso_error *fresh_error(void);
void check_error(void);

static inline bool is_done(bool ok) {
    if (!ok) {
        check_error();
    }
    return ok;
}

#endif
