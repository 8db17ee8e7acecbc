/* Watching files in plain POSIX: a thread looks at each file's size, time and identity. */
#include "base/array.h"
#include "base/error.h"
#include "os/clock.h"
#include "os/file_facts.h"
#include "os/paths.h"
#include "os/system.h"

#if !GESSO_ON_LINUX

#include <errno.h>
#include <gesso/watch.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const double POLL_SECONDS = 0.05;

/* A save is over once two looks in a row agree. */
typedef struct watched {
    char *path;
    gesso_file_facts known, last_seen;
    bool is_saved;
} watched;

struct gesso_watch {
    gesso_watch_desc desc;
    pthread_t thread;
    atomic_bool is_stopped;
    pthread_mutex_t lock; /* of the files */
    GESSO_ARRAY(watched) files;
};

static bool are_alike(const gesso_file_facts *a, const gesso_file_facts *b) {
    return a->size_bytes == b->size_bytes && a->changed_nanoseconds == b->changed_nanoseconds &&
           memcmp(a->identity, b->identity, sizeof a->identity) == 0;
}

/* Returns whether any file was saved. */
static bool look(gesso_watch *watch) {
    bool any = false;
    pthread_mutex_lock(&watch->lock);
    for (size_t i = 0; i < watch->files.count; i++) {
        watched *file = &watch->files.items[i];
        gesso_file_facts now = gesso_file_facts_of(file->path, NULL);
        if (!now.failure && are_alike(&now, &file->last_seen) && !are_alike(&now, &file->known)) {
            file->known = now;
            any = file->is_saved = true;
        }
        file->last_seen = now;
    }
    pthread_mutex_unlock(&watch->lock);
    return any;
}

static void *poll_for_saves(void *user) {
    gesso_watch *watch = user;
    while (!watch->is_stopped) {
        if (look(watch) && watch->desc.notify) {
            watch->desc.notify(watch->desc.user);
        }
        gesso_sleep(POLL_SECONDS);
    }
    return NULL;
}

gesso_watch *gesso_watch_create(const gesso_watch_desc *desc, gesso_error *error) {
    gesso_watch *watch = gesso_allocate(1, sizeof *watch, error);
    if (!watch) {
        return NULL;
    }
    *watch = (gesso_watch){.desc = desc ? *desc : (gesso_watch_desc){0},
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    int cause = pthread_create(&watch->thread, NULL, poll_for_saves, watch);
    if (cause) {
        gesso_fail(error, "cannot watch files: %s", strerror(cause));
        free(watch);
        return NULL;
    }
    return watch;
}

void gesso_watch_destroy(gesso_watch *watch) {
    if (!watch) {
        return;
    }
    watch->is_stopped = true;
    pthread_join(watch->thread, NULL);
    for (size_t i = 0; i < watch->files.count; i++) {
        free(watch->files.items[i].path);
    }
    free(watch->files.items);
    free(watch);
}

static bool add(gesso_watch *watch, const char *path, gesso_error *error) {
    for (size_t i = 0; i < watch->files.count; i++) {
        if (strcmp(watch->files.items[i].path, path) == 0) {
            return true;
        }
    }
    gesso_file_facts facts = gesso_file_facts_of(path, NULL);
    watched file = {gesso_copy_text(path, error), facts, facts, false};
    bool ok = file.path && GESSO_APPEND(watch->files, file, error);
    free(ok ? NULL : file.path);
    return ok;
}

bool gesso_watch_add(gesso_watch *watch, const char *path, gesso_error *error) {
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    if (!gesso_path_exists(folder)) {
        return gesso_fail_at(error, path, 0, "cannot watch it: %s", strerror(errno));
    }
    pthread_mutex_lock(&watch->lock);
    bool ok = add(watch, path, error);
    pthread_mutex_unlock(&watch->lock);
    return ok;
}

const char *gesso_watch_next(gesso_watch *watch) {
    const char *path = NULL;
    pthread_mutex_lock(&watch->lock);
    for (size_t i = 0; !path && i < watch->files.count; i++) {
        watched *file = &watch->files.items[i];
        path = file->is_saved ? file->path : NULL;
        file->is_saved = false;
    }
    pthread_mutex_unlock(&watch->lock);
    return path;
}

#endif
