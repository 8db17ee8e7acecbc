/* The window that opens when no file is asked for. docs/viewer.md is its manual. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include <gesso/app.h>
#include <gesso/options.h>

typedef struct viewer_desc {
    const char *const *files; /* scene files among them */
    size_t file_count;
    const gesso_options *options;       /* that lie over those of the scene files */
    const gesso_options *with_scenes;   /* both together, from which the window is made */
    gesso_warnings warnings, notes;     /* a thread that still reads may call them afterwards */
    const gesso_app_headless *headless; /* if set, a script takes the place of window and user */
} viewer_desc;

/* Returns when the window closes. */
bool viewer_run(const viewer_desc *desc, gesso_error *error);

#endif
