/* Finding out which files a piece of work reads. */
#ifndef GESSO_OS_FILE_LOG_H
#define GESSO_OS_FILE_LOG_H

#include "base/array.h"

typedef struct gesso_logged_file {
    char *path;
    char *owner; /* the model that names it, or the archive's entry that it holds; or NULL */
} gesso_logged_file;

typedef struct gesso_file_log {
    GESSO_ARRAY(gesso_logged_file) files;
    bool is_out_of_memory;
} gesso_file_log;

/* The calling thread's files go into this log from now on; NULL ends that. */
void gesso_file_log_keep(gesso_file_log *log);
bool gesso_file_log_is_kept(void);
void gesso_file_log_add(const char *path, const char *owner);
void gesso_file_log_release(gesso_file_log *log);

#endif
