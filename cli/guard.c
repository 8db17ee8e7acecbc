#include "guard.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct file_id {
    dev_t device;
    ino_t inode;
} file_id;

static int compare_ids(const void *a, const void *b) {
    const file_id *first = a;
    const file_id *second = b;
    if (first->device != second->device) {
        return first->device < second->device ? -1 : 1;
    }
    return (first->inode > second->inode) - (first->inode < second->inode);
}

/* "-" is the file behind the standard stream. */
static bool identify(const char *path, FILE *standard, file_id *id) {
    struct stat status;
    if (!path ||
        (strcmp(path, "-") == 0 ? fstat(fileno(standard), &status) : stat(path, &status)) != 0) {
        return false;
    }
    *id = (file_id){status.st_dev, status.st_ino};
    return S_ISREG(status.st_mode);
}

static bool guard_add(guard *read, const char *path, gesso_error *error) {
    file_id id;
    if (!identify(path, stdin, &id) || tfind(&id, &read->tree, compare_ids)) {
        return true;
    }
    file_id *kept = malloc(sizeof *kept);
    if (kept && tsearch(memcpy(kept, &id, sizeof id), &read->tree, compare_ids)) {
        return true;
    }
    free(kept);
    return gesso_fail(error, "out of memory");
}

bool guard_add_options(guard *read, const options *given, gesso_error *error) {
    const char *paths[MOST_OPTION_FILES];
    size_t count = options_list_files(given, paths);
    bool ok = guard_add(read, given->list, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = guard_add(read, paths[i], error);
    }
    for (size_t i = 0; ok && i < given->file_count; i++) {
        ok = guard_add(read, given->files[i], error);
    }
    return ok;
}

bool guard_add_textures(guard *read, const input *loaded, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && loaded->model && i < loaded->model->image_count; i++) {
        const gesso_model_image *image = &loaded->model->images[i];
        ok = image->bytes || guard_add(read, image->path, error);
    }
    return ok;
}

bool guard_check(const guard *read, const char *path, gesso_error *error) {
    file_id id;
    return !identify(path, stdout, &id) || !tfind(&id, &read->tree, compare_ids) ||
           gesso_fail(error, "%s: the output would overwrite an input", path);
}

void guard_release(guard *read) {
    tdestroy(read->tree, free);
    read->tree = NULL;
}
