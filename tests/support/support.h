/* What all tests share: cmocka, scratch files, the public data set and seeded random numbers. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <gesso/base.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka leaves a failed test by longjmp without declaring so; abort() tells the analyser. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            print_error(__VA_ARGS__);                                                              \
            print_error("\n");                                                                     \
            fail();                                                                                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* For calls that report into a local `gesso_error error`. */
#define assert_ok(call) require(call, "%s: %s", #call, error.message)
#define assert_contains(text, part) require(strstr(text, part), "'%s' lacks '%s'", text, part)

/* Holds on to allocated memory until the program ends. */
void *keep(void *memory);

/* Strings from these functions last until the program ends. */
const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A path in a folder that is removed when the program ends. */
const char *scratch_path(const char *name);
const char *write_bytes(const char *name, const void *data, size_t size);
const char *write_text(const char *name, const char *text);
const char *write_gzip(const char *name, const void *data, size_t size);
/* The file's bytes as stored, followed by a NUL. `size` may be NULL. */
const char *read_bytes(const char *path, size_t *size);

/* A file of the public data set, such as "molecules/1crn.pdb". Skips the test without the set. */
const char *data_path(const char *name);

/* A tab-separated table of the public data set, with a header line. */
typedef struct table {
    size_t rows, columns;
    char **cells;
} table;
table data_table(const char *name);
const char *table_cell(const table *table, size_t row, const char *column);

/* Sets how many threads the library uses from now on. */
void use_threads(int count);

/* Uniform in [low, high). */
double random_between(uint64_t *seed, double low, double high);

#endif
