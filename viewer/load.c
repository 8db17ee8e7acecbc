/* Reading inputs on a thread, and putting them on show only once they are known to draw. */
#include "state.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const double POLL_SECONDS = 0.02;
/* A load that is quicker than this shows no progress. */
static const double PATIENCE_SECONDS = 0.25;

/* Appearance carries over to dropped files. What names atoms or places does not. */
static const char *const CARRIED_OPTIONS[] = {
    "samples", "background", "look",         "shader",   "blend", "cull",   "set",
    "define",  "bind",       "allow-folder", "outlines", "ramp",  "effect", "light",
    "no-ao",   "depth-cue",  "legend",       "spheres",  NULL};

static bool fail_memory(gesso_error *error) {
    return gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory");
}

static void showing_destroy(showing *subject) {
    if (subject) {
        gesso_texture_destroy(subject->image);
        gesso_stage_destroy(subject->stage);
        gesso_options_destroy(subject->own_options);
        for (size_t i = 0; i < subject->file_count; i++) {
            free(subject->files[i]);
        }
        free(subject->files);
        free(subject);
    }
}

static bool follow(void *user, const char *file, double share) {
    showing *subject = user;
    atomic_store(&subject->file_being_read, file);
    atomic_store(&subject->share_read, share);
    return !atomic_load(&subject->is_cancelled);
}

/* With a stage that has no inputs yet, and room for one more file. */
static showing *showing_create(const viewer *self, const char *const *files, size_t file_count,
                               const gesso_options *options, gesso_error *error) {
    showing *subject = calloc(1, sizeof *subject);
    bool ok = subject && (subject->files = calloc(file_count + 1, sizeof(char *)));
    for (size_t i = 0; ok && i < file_count; i++) {
        ok = (subject->files[subject->file_count++] = strdup(files[i])) != NULL;
    }
    gesso_stage_desc desc = {options,
                             self->desc->warnings,
                             self->desc->notes,
                             {follow, subject},
                             .context = self->app->context};
    if (!ok) {
        fail_memory(error);
    } else if ((subject->own_options = gesso_options_create(options, error)) &&
               (subject->stage = gesso_stage_create(&desc, error))) {
        return subject;
    }
    showing_destroy(subject);
    return NULL;
}

static void let_go(showing *subject) {
    if (atomic_exchange(&subject->is_let_go, true)) {
        showing_destroy(subject);
    }
}

static void abandon_load(viewer *self) {
    if (self->loading) {
        atomic_store(&self->loading->is_cancelled, true);
        let_go(self->loading);
    }
}

static void *read_inputs(void *user) {
    showing *subject = user;
    subject->is_read = gesso_stage_read(subject->stage, &subject->error);
    subject->is_counted =
        subject->is_read &&
        gesso_stage_count_frames(subject->stage, &subject->frame_count, &subject->error);
    let_go(subject);
    return NULL;
}

/* It takes over `next`. */
static bool start_reading(viewer *self, showing *next, load_kind kind, gesso_error *error) {
    if (kind != LOAD_DROPPED) {
        viewer_watch_files(self, next);
    }
    pthread_t reader;
    if (self->desc->tell) {
        read_inputs(next);
    } else if (pthread_create(&reader, NULL, read_inputs, next) == 0) {
        pthread_detach(reader);
    } else {
        showing_destroy(next);
        return gesso_fail_as(error, GESSO_ERROR_MEMORY, "cannot start a thread");
    }
    abandon_load(self);
    self->loading = next;
    self->load_kind = kind;
    self->load_start = gesso_clock_seconds();
    viewer_schedule(self, CHORE_LOAD, POLL_SECONDS);
    return true;
}

static bool have_same_camera(const gesso_options *a, const gesso_options *b) {
    bool is_same = true;
    const gesso_option *option;
    for (size_t i = 0; (option = gesso_option_at(i)); i++) {
        const char *first = gesso_options_get(a, option->name);
        const char *second = gesso_options_get(b, option->name);
        is_same &= !option->moves_camera ||
                   (first && second ? strcmp(first, second) == 0 : first == second);
    }
    return is_same;
}

/* An edit of a scene file keeps the user's view, unless it is of the camera. */
static bool begin_visit(viewer *self, load_kind kind, gesso_error *error) {
    showing *shown = self->shown;
    visit earlier = self->visit;
    gesso_options *first = gesso_options_create(viewer_options(self), error);
    if (!first) {
        return false;
    }
    self->visit = (visit){first, .wanted_frame = shown->frame, .home_height = earlier.home_height};
    self->visit.is_moved =
        kind == LOAD_SCENE && earlier.is_moved && have_same_camera(earlier.first, first);
    gesso_options_destroy(earlier.first);
    gesso_error title;
    gesso_fail(&title, "%s - Gesso",
               shown->file_count > 0 ? shown->files[0] : viewer_input(self, 0).name);
    gesso_app_set_title(self->app, title.message);
    viewer_set_playing(self, shown->frame_count == 1 && shown->parts->backdrop.clock.seconds == 0 &&
                                 viewer_follows_clock(shown));
    /* A page may have no keyboard. */
    if (!self->desc->tell) {
        viewer_say(self, kind == LOAD_SCENE ? "Reloaded" : "Press H for help");
    }
    viewer_tell(self, VIEWER_LOADED, viewer_input(self, 0).name);
    self->has_broken_scene = false;
    return (self->visit.is_moved || viewer_go_home(self, error)) &&
           viewer_set_cut(self, shown->parts->cut, error);
}

static bool have_same_inputs(gesso_stage *a, gesso_stage *b) {
    size_t i = 0;
    while (gesso_stage_path_at(a, i) && gesso_stage_path_at(b, i) &&
           strcmp(gesso_stage_path_at(a, i), gesso_stage_path_at(b, i)) == 0) {
        i++;
    }
    return i > 0 && !gesso_stage_path_at(a, i) && !gesso_stage_path_at(b, i);
}

bool viewer_load(viewer *self, const char *const *files, size_t file_count,
                 const gesso_options *options, load_kind kind, gesso_error *error) {
    showing *next = showing_create(self, files, file_count, options, error);
    bool ok = next != NULL;
    for (size_t i = 0; ok && i < file_count; i++) {
        ok = gesso_stage_add_file(next->stage, files[i], error);
    }
    if (ok && (kind != LOAD_SCENE || self->has_stale_inputs ||
               !have_same_inputs(next->stage, self->shown->stage))) {
        return start_reading(self, next, kind, error);
    }
    /* Only the scene's options are new, so nothing need be read. */
    ok = ok && viewer_apply(self, gesso_stage_options(next->stage), error) &&
         begin_visit(self, kind, error);
    showing_destroy(next);
    if (ok) {
        viewer_show_fault(self, NULL);
    }
    return ok;
}

bool viewer_load_again(viewer *self, const char *further, gesso_error *error) {
    const showing *shown = self->shown;
    showing *next = showing_create(self, (const char *const *)shown->files, shown->file_count,
                                   shown->own_options, error);
    bool ok =
        next && gesso_options_assign(gesso_stage_options(next->stage), viewer_options(self), error);
    for (size_t i = 0; ok && gesso_stage_path_at(shown->stage, i); i++) {
        ok = gesso_stage_add_file(next->stage, gesso_stage_path_at(shown->stage, i), error);
    }
    if (ok && further) {
        ok = ((next->files[next->file_count++] = strdup(further)) || fail_memory(error)) &&
             gesso_stage_add_file(next->stage, further, error);
    }
    showing_destroy(ok ? NULL : next);
    return ok && start_reading(self, next, further ? LOAD_FURTHER : LOAD_AGAIN, error);
}

static bool build(viewer *self, showing *next, gesso_error *error) {
    gesso_options *options = gesso_stage_options(next->stage);
    if (!next->is_read) {
        *error = next->error;
        return false;
    }
    /* A fault in a later frame need not keep the earlier ones from being seen. */
    if (!next->is_counted) {
        self->desc->warnings.report(self->desc->warnings.user, next->error.message);
    }
    /* Keys may have been pressed meanwhile. */
    return (self->load_kind != LOAD_AGAIN ||
            gesso_options_assign(options, viewer_options(self), error)) &&
           viewer_fit_size(self, next, options, error) && viewer_prepare(self, next, false, error);
}

static bool finish_load(viewer *self, showing *next, gesso_error *error) {
    showing *earlier = self->shown;
    load_kind kind = self->load_kind;
    if (!build(self, next, error)) {
        showing_destroy(next);
        return false;
    }
    if (kind == LOAD_AGAIN) {
        next->parts->backdrop.clock = earlier->parts->backdrop.clock;
    }
    showing_destroy(earlier);
    self->has_stale_inputs = false;
    viewer_show_fault(self, NULL);
    if (kind == LOAD_DROPPED) {
        gesso_watch_destroy(self->watch);
        self->watch = NULL;
        viewer_watch_files(self, next);
    }
    if (kind == LOAD_AGAIN) {
        self->visit.wanted_frame = next->frame;
        return viewer_say(self, "Reloaded");
    }
    return (kind != LOAD_FIRST ||
            gesso_settings_check_used(next->parts->backdrop.settings, error)) &&
           begin_visit(self, kind, error);
}

static void show_progress(viewer *self, double seconds) {
    const char *file = atomic_load(&self->loading->file_being_read);
    double share = atomic_load(&self->loading->share_read);
    gesso_error text;
    if (file && share > 0 && share < 1) {
        gesso_fail(&text, "Reading %s\u2026 %.0f%%", file, share * 100);
    } else {
        gesso_fail(&text, "Loading %s\u2026 %.0f s", file ? file : "", seconds);
    }
    viewer_caption(self, CAPTION_PROGRESS, text.message);
}

bool viewer_poll_load(viewer *self, gesso_error *error) {
    showing *next = self->loading;
    double seconds = gesso_clock_seconds() - self->load_start;
    if (!atomic_load(&next->is_let_go)) {
        if (seconds > PATIENCE_SECONDS) {
            show_progress(self, seconds);
        }
        /* Progress is drawn on the cores that read, so seldom. */
        viewer_schedule(self, CHORE_LOAD, POLL_SECONDS * (seconds > PATIENCE_SECONDS ? 5 : 1));
        return true;
    }
    self->loading = NULL;
    self->due[CHORE_LOAD] = 0;
    viewer_caption(self, CAPTION_PROGRESS, NULL);
    if (!finish_load(self, next, error)) {
        if (self->load_kind == LOAD_FIRST) {
            return false;
        }
        bool follows_save = self->load_kind == LOAD_AGAIN || self->load_kind == LOAD_SCENE;
        (follows_save ? viewer_show_fault : viewer_refuse)(self, error);
    }
    viewer_take_saves(self);
    return true;
}

static void forget_drop(viewer *self) {
    while (self->dropped_count > 0) {
        free(self->dropped[--self->dropped_count]);
    }
}

/* A scene file has an appearance of its own. */
static bool carry_over(const viewer *self, bool has_scene, gesso_options *options,
                       gesso_error *error) {
    bool ok = true;
    const gesso_option *option;
    const char *text;
    for (size_t i = 0; ok && (text = gesso_options_value_at(viewer_options(self), i, &option));
         i++) {
        for (const char *const *name = CARRIED_OPTIONS; ok && *name; name++) {
            ok = strcmp(*name, option->name) != 0 || (has_scene && !option->is_local) ||
                 gesso_options_add(options, *name, text, error);
        }
    }
    return ok;
}

static bool can_join_model(const char *path) {
    return gesso_model_format(path, NULL) || gesso_molecule_format(path, NULL) ||
           gesso_trajectory_needs_topology(path, NULL) || gesso_map_format(path, NULL);
}

static bool load_dropped(viewer *self, gesso_error *error) {
    if (self->dropped_count == MOST_DROPPED_FILES) {
        return gesso_fail(error, "drop fewer than %d files at once", MOST_DROPPED_FILES);
    }
    bool has_scene = false;
    bool has_model = false;
    for (size_t i = 0; i < self->dropped_count; i++) {
        if (!self->dropped[i]) {
            return fail_memory(error);
        }
        has_scene |= gesso_path_is_scene(self->dropped[i]);
        has_model |= gesso_model_format(self->dropped[i], NULL) != NULL;
    }
    /* What comes with a scene or a model, such as its textures, is for that file to name. */
    const char *inputs[MOST_DROPPED_FILES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < self->dropped_count; i++) {
        const char *path = self->dropped[i];
        if (has_scene ? gesso_path_is_scene(path) : !has_model || can_join_model(path)) {
            inputs[count++] = path;
        }
    }
    const char *const *files = inputs;
    const char *with_topology[] = {gesso_stage_path_at(self->shown->stage, 0), files[0]};
    if (count == 1 && with_topology[0] && gesso_trajectory_needs_topology(files[0], NULL)) {
        files = with_topology;
        count = 2;
    }
    gesso_options *options = gesso_options_create(NULL, error);
    bool ok = options && carry_over(self, has_scene, options, error) &&
              (count == 0 || viewer_load(self, files, count, options, LOAD_DROPPED, error));
    gesso_options_destroy(options);
    return ok;
}

void viewer_take_drop(viewer *self, const gesso_event *event) {
    if (event->type == GESSO_EVENT_DROP) {
        if (self->dropped_count < MOST_DROPPED_FILES) {
            self->dropped[self->dropped_count++] = strdup(event->text);
        }
        return;
    }
    gesso_error error;
    if (!load_dropped(self, &error)) {
        viewer_refuse(self, &error);
    }
    forget_drop(self);
}

void viewer_release_inputs(viewer *self) {
    abandon_load(self);
    showing_destroy(self->shown);
    forget_drop(self);
    gesso_options_destroy(self->visit.first);
}
