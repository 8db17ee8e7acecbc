/* Learning that files have been saved, for live reload.
 *
 * A watch follows names, so it goes on when an editor saves by renaming, and a file need not exist
 * yet. Every function but gesso_watch_destroy may be called from any thread. */
#ifndef GESSO_WATCH_H
#define GESSO_WATCH_H

#include <gesso/base.h>

typedef struct gesso_watch gesso_watch;

typedef struct gesso_watch_desc {
    /* Optional. It runs on the watch's own thread once a burst of saves is over, and would
     * commonly call gesso_app_wake. */
    void (*notify)(void *user);
    void *user;
} gesso_watch_desc;

/* `desc` may be NULL. */
GESSO_API gesso_watch *gesso_watch_create(const gesso_watch_desc *desc, gesso_error *error);
/* After it returns, `notify` is not running and will not run. */
GESSO_API void gesso_watch_destroy(gesso_watch *watch);

/* The path is copied, and its folder must exist. For a symbolic link, the file that it now leads to
 * is watched too. Adding a path again does no harm. */
GESSO_API bool gesso_watch_add(gesso_watch *watch, const char *path, gesso_error *error);

/* A path, as it was added, that has been saved since it was last returned; or NULL. It never
 * waits. The watch owns the text. */
GESSO_API const char *gesso_watch_next(gesso_watch *watch);

#endif
