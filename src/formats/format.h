/* What every row of a table of formats starts with, and finding the row for a file. */
#ifndef GESSO_FORMATS_FORMAT_H
#define GESSO_FORMATS_FORMAT_H

#include <gesso/base.h>

enum {
    GESSO_MOST_SUFFIXES = 4
};

typedef struct gesso_format {
    const char *name;
    /* With the dot. A final '#' stands for one or more digits, as in ".pdb#". */
    const char *suffixes[GESSO_MOST_SUFFIXES];
} gesso_format;

/* With a `name`, whether that is the format's name or one of its suffixes less the dot. Otherwise,
 * whether `path` ends in one of the suffixes, compressed or not. Letter case is ignored. */
bool gesso_format_matches(const gesso_format *format, const char *path, const char *name);

/* The first such row of a table whose rows start with a gesso_format, or NULL. */
const void *gesso_format_find(const void *rows, size_t count, size_t row_bytes, const char *path,
                              const char *name);
#define GESSO_FIND_FORMAT(table, path, name)                                                       \
    gesso_format_find(table, sizeof(table) / sizeof *(table), sizeof *(table), path, name)

#endif
