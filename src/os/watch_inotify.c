/* inotify watches each file's folder, since a save by renaming replaces the file itself. */
#include "base/error.h"
#include "base/memory.h"
#include "os/system.h"

#if GESSO_ON_LINUX

#include <errno.h>
#include <gesso/watch.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

enum {
    /* Editors and exporters write several files, or one several times, within this. */
    BURST_MILLISECONDS = 40,
    EVENT_BYTES = 16384
};

/* A file's own name, and the one that its links lead to. */
enum {
    PLACES = 2
};

typedef struct place {
    int folder;
    char name[NAME_MAX + 1];
} place;

typedef struct watched {
    char *path;
    place places[PLACES];
    bool is_saved;
} watched;

struct gesso_watch {
    gesso_watch_desc desc;
    int events, stop;
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock; /* of the files */
    watched *files;
    size_t count, capacity;
};

static bool is_about(const struct inotify_event *event, const watched *file) {
    bool is = event->mask & IN_Q_OVERFLOW;
    for (int i = 0; i < PLACES && event->len > 0; i++) {
        is |= event->wd == file->places[i].folder && strcmp(event->name, file->places[i].name) == 0;
    }
    return is;
}

/* Returns whether any watched file was saved. */
static bool take_events(gesso_watch *watch) {
    _Alignas(struct inotify_event) char bytes[EVENT_BYTES];
    ssize_t size = read(watch->events, bytes, sizeof bytes);
    bool any = false;
    pthread_mutex_lock(&watch->lock);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(bytes + at);
        for (size_t i = 0; i < watch->count; i++) {
            if (is_about(event, &watch->files[i])) {
                any = watch->files[i].is_saved = true;
            }
        }
        at += (ssize_t)(sizeof *event + event->len);
    }
    pthread_mutex_unlock(&watch->lock);
    return any;
}

static void *listen_for_saves(void *user) {
    gesso_watch *watch = user;
    struct pollfd sources[] = {{.fd = watch->stop, .events = POLLIN},
                               {.fd = watch->events, .events = POLLIN}};
    while (!sources[0].revents) {
        if (poll(sources, 2, -1) > 0 && take_events(watch) && watch->desc.notify &&
            poll(sources, 1, BURST_MILLISECONDS) <= 0) {
            take_events(watch);
            watch->desc.notify(watch->desc.user);
        }
    }
    return NULL;
}

gesso_watch *gesso_watch_create(const gesso_watch_desc *desc, gesso_error *error) {
    gesso_watch *watch = gesso_allocate(1, sizeof *watch, error);
    if (!watch) {
        return NULL;
    }
    *watch = (gesso_watch){.desc = desc ? *desc : (gesso_watch_desc){0},
                           .events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK),
                           .stop = eventfd(0, EFD_CLOEXEC),
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    int cause = watch->events < 0 || watch->stop < 0
                    ? errno
                    : pthread_create(&watch->thread, NULL, listen_for_saves, watch);
    watch->has_thread = cause == 0;
    if (!watch->has_thread) {
        gesso_fail(error, "cannot watch files: %s", strerror(cause));
        gesso_watch_destroy(watch);
        return NULL;
    }
    return watch;
}

void gesso_watch_destroy(gesso_watch *watch) {
    if (!watch) {
        return;
    }
    if (watch->has_thread) {
        eventfd_write(watch->stop, 1);
        pthread_join(watch->thread, NULL);
    }
    if (watch->events >= 0) {
        close(watch->events);
    }
    if (watch->stop >= 0) {
        close(watch->stop);
    }
    for (size_t i = 0; i < watch->count; i++) {
        free(watch->files[i].path);
    }
    free(watch->files);
    free(watch);
}

static bool find_place(const gesso_watch *watch, const char *path, place *found) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    errno = ENAMETOOLONG;
    return snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path) < PATH_MAX &&
           snprintf(found->name, sizeof found->name, "%s", name) <= NAME_MAX &&
           (found->folder =
                inotify_add_watch(watch->events, folder, IN_CLOSE_WRITE | IN_MOVED_TO)) >= 0;
}

static bool add(gesso_watch *watch, const char *path, gesso_error *error) {
    watched file = {0};
    char real[PATH_MAX];
    if (!find_place(watch, path, &file.places[0]) ||
        !find_place(watch, realpath(path, real) ? real : path, &file.places[1])) {
        return gesso_fail_at(error, path, 0, "cannot watch it: %s", strerror(errno));
    }
    for (size_t i = 0; i < watch->count; i++) {
        if (strcmp(watch->files[i].path, path) == 0) {
            memcpy(watch->files[i].places, file.places, sizeof file.places);
            return true;
        }
    }
    if (!gesso_reserve(&watch->files, &watch->capacity, watch->count + 1, sizeof file, error) ||
        !(file.path = gesso_copy_text(path, error))) {
        return false;
    }
    watch->files[watch->count++] = file;
    return true;
}

bool gesso_watch_add(gesso_watch *watch, const char *path, gesso_error *error) {
    pthread_mutex_lock(&watch->lock);
    bool ok = add(watch, path, error);
    pthread_mutex_unlock(&watch->lock);
    return ok;
}

const char *gesso_watch_next(gesso_watch *watch) {
    const char *path = NULL;
    pthread_mutex_lock(&watch->lock);
    for (size_t i = 0; !path && i < watch->count; i++) {
        path = watch->files[i].is_saved ? watch->files[i].path : NULL;
        watch->files[i].is_saved = false;
    }
    pthread_mutex_unlock(&watch->lock);
    return path;
}

#endif
