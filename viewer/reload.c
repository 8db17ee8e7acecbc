/* Which files are watched, and what follows when one is saved. */
#include "state.h"

#include <string.h>

static void wake(void *app) {
    gesso_app_wake(app);
}

/* Names of built-in things, downloads and pipes are passed over. */
static void watch_file(viewer *self, const char *path) {
    if (!path || self->desc->tell || !gesso_path_is_regular_file(path)) {
        return;
    }
    gesso_error error;
    if (!self->watch) {
        self->watch = gesso_watch_create(&(gesso_watch_desc){wake, self->app}, &error);
    }
    if (!self->watch || !gesso_watch_add(self->watch, path, &error)) {
        self->desc->warnings.report(self->desc->warnings.user, error.message);
    }
}

static void watch_listed(void *self, const char *path, gesso_stage_file_use use) {
    (void)use;
    watch_file(self, path);
}

void viewer_watch_files(viewer *self, const showing *subject) {
    for (size_t i = 0; i < subject->file_count; i++) {
        watch_file(self, subject->files[i]);
    }
    gesso_stage_list_files(subject->stage, watch_listed, self);
}

void viewer_show_fault(viewer *self, const gesso_error *fault) {
    viewer_caption(self, CAPTION_ERROR, fault ? fault->message : NULL);
    if (fault) {
        char path[sizeof fault->message];
        snprintf(path, sizeof path, "%.*s", (int)fault->file_length, fault->message);
        /* It may lie in a file that the last good picture did not use. */
        watch_file(self, path);
        viewer_note(self, fault->message);
    }
}

typedef struct search {
    const char *path;
    bool is_input;
} search;

static void match(void *user, const char *path, gesso_stage_file_use use) {
    search *saved = user;
    saved->is_input |= use == GESSO_STAGE_FILE_INPUT && strcmp(path, saved->path) == 0;
}

void viewer_take_saves(viewer *self) {
    showing *shown = self->shown;
    bool has_scene = false;
    bool has_input = false;
    bool has_part = false;
    /* Saves during a load wait for its end. */
    for (const char *path;
         self->watch && !self->loading && (path = gesso_watch_next(self->watch));) {
        search saved = {path, false};
        gesso_stage_list_files(shown->stage, match, &saved);
        *(gesso_path_is_scene(path) ? &has_scene : saved.is_input ? &has_input : &has_part) = true;
    }
    gesso_error error;
    if (has_part) {
        viewer_show_fault(self, viewer_prepare(self, shown, true, &error) ? NULL : &error);
    }
    self->has_stale_inputs |= has_input;
    /* A scene that could not be shown may have waited for any of these. */
    if (has_scene || (self->has_broken_scene && (has_input || has_part))) {
        self->has_broken_scene = true;
        if (!viewer_load(self, (const char *const *)shown->files, shown->file_count,
                         shown->own_options, LOAD_SCENE, &error)) {
            viewer_show_fault(self, &error);
        }
    } else if (has_input && !viewer_load_again(self, NULL, &error)) {
        viewer_show_fault(self, &error);
    }
}
