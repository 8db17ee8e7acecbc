/* What the file system knows of a file, and a short note kept with it. */
#ifndef GESSO_OS_FILE_FACTS_H
#define GESSO_OS_FILE_FACTS_H

#include <gesso/base.h>

#include <stdio.h>

typedef struct gesso_file_facts {
    int failure; /* a value of errno, or 0; EISDIR for a folder */
    bool is_regular;
    uint64_t identity[2]; /* the same under every name and link */
    uint64_t size_bytes, changed_nanoseconds;
} gesso_file_facts;

/* Follows links. "-" is the file behind `standard`, and no file where that is NULL. */
gesso_file_facts gesso_file_facts_of(const char *path, FILE *standard);

/* The note is an extended attribute, which leaves the file's bytes as they are. Where the file
 * system has none, nothing is kept. */
void gesso_file_store_note(const char *path, const char *name, const void *note, size_t size);
/* False unless there is one of just that size. */
bool gesso_file_load_note(const char *path, const char *name, void *note, size_t size);

#endif
