/* The window that opens when no file is asked for. docs/viewer.md is its manual. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include <gesso/app.h>
#include <gesso/options.h>

/* What a page is told. web/gesso.ts knows these by their numbers. */
typedef enum viewer_news {
    VIEWER_LOADED,
    VIEWER_REFUSED, /* with the message */
    VIEWER_SAVED,   /* with the path */
    VIEWER_STOPPING
} viewer_news;

struct viewer;

typedef struct viewer_desc {
    const char *const *files; /* scene files among them */
    size_t file_count;
    const gesso_options *options;       /* that lie over those of the scene files */
    const gesso_options *with_scenes;   /* both together, from which the window is made */
    gesso_warnings warnings, notes;     /* a thread that still reads may call them afterwards */
    const gesso_app_headless *headless; /* if set, a script takes the place of window and user */
    /* Set where the window is part of a page. It then cannot be quit, watches no files, and reads
     * them with no thread. */
    void (*tell)(struct viewer *self, viewer_news news, const char *text);
} viewer_desc;

/* Returns when the window closes. */
bool viewer_run(const viewer_desc *desc, gesso_error *error);

#endif
