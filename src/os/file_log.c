#include "os/file_log.h"

#include <stdlib.h>
#include <string.h>

/* Every reader opens its own files, and none need know of the log. */
static _Thread_local gesso_file_log *kept;

void gesso_file_log_keep(gesso_file_log *log) {
    kept = log;
}

bool gesso_file_log_is_kept(void) {
    return kept != NULL;
}

void gesso_file_log_add(const char *path, const char *owner) {
    if (!kept) {
        return;
    }
    for (size_t i = 0; !owner && i < kept->files.count; i++) {
        if (strcmp(kept->files.items[i].path, path) == 0) {
            return;
        }
    }
    gesso_logged_file file = {gesso_copy_text(path, NULL),
                              owner ? gesso_copy_text(owner, NULL) : NULL};
    if (!file.path || (owner && !file.owner) || !GESSO_APPEND(kept->files, file, NULL)) {
        kept->is_out_of_memory = true;
        free(file.path);
        free(file.owner);
    }
}

void gesso_file_log_release(gesso_file_log *log) {
    for (size_t i = 0; i < log->files.count; i++) {
        free(log->files.items[i].path);
        free(log->files.items[i].owner);
    }
    free(log->files.items);
}
