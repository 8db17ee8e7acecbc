/* Which files are watched, and what follows when one is saved. */
#include "viewer_state.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static void wake(void *app) {
    gesso_app_wake(app);
}

/* Names of built-in things, downloads and pipes are passed over. */
static void watch_file(viewer *self, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return;
    }
    gesso_error error;
    if (!self->watch) {
        self->watch = gesso_watch_create(&(gesso_watch_desc){wake, self->app}, &error);
    }
    if (!self->watch || !gesso_watch_add(self->watch, path, &error)) {
        print_warning("%s", error.message);
    }
}

static void watch_model(viewer *self, const input *loaded) {
    for (size_t i = 0; i < loaded->model->image_count; i++) {
        const gesso_model_image *image = &loaded->model->images[i];
        watch_file(self, image->bytes ? NULL : image->path);
    }
    const char *suffix = strrchr(loaded->name, '.');
    char materials[PATH_MAX];
    if (suffix) {
        snprintf(materials, sizeof materials, "%.*s.mtl", (int)(suffix - loaded->name),
                 loaded->name);
        watch_file(self, materials);
    }
}

void viewer_watch_files(viewer *self, const showing *subject) {
    const options *given = &subject->given;
    const stage *set = &subject->set;
    for (size_t i = 0; i < given->file_count; i++) {
        watch_file(self, given->files[i]);
    }
    const char *paths[MOST_OPTION_FILES];
    for (size_t i = options_list_files(given, paths); i > 0; i--) {
        watch_file(self, paths[i - 1]);
    }
    const gesso_program *program = set->backdrop.program;
    for (size_t i = 0; program && gesso_program_file(program, i); i++) {
        watch_file(self, gesso_program_file(program, i));
    }
    for (size_t i = 0; set->effects && gesso_effects_file(set->effects, i); i++) {
        watch_file(self, gesso_effects_file(set->effects, i));
    }
    for (size_t i = 0; i < set->inputs.count; i++) {
        if (set->inputs.items[i].model) {
            watch_model(self, &set->inputs.items[i]);
        }
    }
}

void viewer_show_fault(viewer *self, const gesso_error *fault) {
    viewer_caption(self, CAPTION_ERROR, fault ? fault->message : NULL);
    if (fault) {
        print_note("%s", fault->message);
    }
}

/* The fault may lie in a file that the last good shader did not include. */
static void watch_culprit(viewer *self, gesso_error fault) {
    fault.message[strcspn(fault.message, ":")] = '\0';
    watch_file(self, fault.message);
}

static bool needs_reading(const showing *shown, const char *path) {
    const char *suffix = strrchr(path, '.');
    bool needs = suffix && strcmp(suffix, ".mtl") == 0;
    for (size_t i = 0; shown->set.kind != STAGE_SHADER && i < shown->given.file_count; i++) {
        needs |= strcmp(path, shown->given.files[i]) == 0;
    }
    return needs;
}

void viewer_take_saves(viewer *self) {
    bool rebuilds = false;
    bool reads = false;
    /* Saves during a load wait for its end. */
    for (const char *path;
         self->watch && !self->loading && (path = gesso_watch_next(self->watch));) {
        *(needs_reading(self->shown, path) ? &reads : &rebuilds) = true;
    }
    gesso_error error;
    self->has_new_files = true;
    if (rebuilds && viewer_rebuild(self, &self->shown->given, &error)) {
        viewer_show_fault(self, NULL);
    } else if (rebuilds) {
        watch_culprit(self, error);
        viewer_show_fault(self, &error);
    }
    self->has_new_files = false;
    if (reads && !viewer_load(self, &self->shown->given, LOAD_AGAIN, &error)) {
        viewer_show_fault(self, &error);
    }
}
