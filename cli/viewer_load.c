/* Reading inputs on a thread, and putting them on show only once they are known to draw. */
#include "viewer_state.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TRIAL_SIDE = 32,
    SEARCHED_DESCRIPTORS = 256
};

static const double POLL_SECONDS = 0.02;
/* A load that is quicker than this shows no progress. */
static const double PATIENCE_SECONDS = 0.25;
static const char IMAGE_SURROUND[] = "#303030";

static void showing_destroy(showing *subject) {
    if (subject) {
        gesso_texture_destroy(subject->image);
        stage_release(&subject->set);
        for (size_t i = 0; i < subject->given.file_count; i++) {
            free(subject->given.files[i]);
        }
        free(subject->given.files);
        free(subject);
    }
}

/* Of two that share inputs, destroys one and leaves the inputs to the other. */
static void showing_destroy_twin(showing *subject) {
    subject->set.inputs.count = 0;
    subject->given.file_count = 0;
    subject->given.files = NULL;
    showing_destroy(subject);
}

static showing *showing_create(const options *given) {
    showing *subject = calloc(1, sizeof *subject);
    char **files = calloc(given->file_count + 1, sizeof *files);
    if (!subject || !files) {
        free(subject);
        free(files);
        return NULL;
    }
    subject->given = *given;
    subject->given.files = files;
    for (size_t i = 0; i < given->file_count; i++) {
        if (!(files[i] = strdup(given->files[i]))) {
            showing_destroy(subject);
            return NULL;
        }
    }
    return subject;
}

static void let_go(showing *subject) {
    if (subject && atomic_exchange(&subject->is_let_go, true)) {
        showing_destroy(subject);
    }
}

static void *read_inputs(void *user) {
    showing *subject = user;
    subject->is_read = stage_read(&subject->set, &subject->given, true, &subject->error);
    /* A fault in a later frame need not keep the earlier ones from being seen. */
    if (subject->is_read &&
        !stage_count_frames(&subject->set, &subject->frame_count, &subject->error)) {
        print_warning("%s", subject->error.message);
    }
    let_go(subject);
    return NULL;
}

bool viewer_load(viewer *self, const options *given, load_kind kind, gesso_error *error) {
    showing *next = showing_create(given);
    if (!next) {
        return gesso_fail(error, "out of memory");
    }
    if (kind != LOAD_DROPPED) {
        viewer_watch_files(self, next);
    }
    pthread_t reader;
    if (pthread_create(&reader, NULL, read_inputs, next) != 0) {
        showing_destroy(next);
        return gesso_fail(error, "cannot start a thread");
    }
    pthread_detach(reader);
    let_go(self->loading);
    self->loading = next;
    self->load_kind = kind;
    self->load_start = now_seconds();
    viewer_schedule(self, CHORE_LOAD, POLL_SECONDS);
    return true;
}

bool viewer_draw_small(const showing *subject, const gesso_camera *camera, int side, uint8_t *rgba,
                       gesso_error *error) {
    gesso_capture_desc desc = subject->set.picture;
    desc.width = desc.height = side;
    desc.samples = 1;
    gesso_capture *capture = gesso_capture_create(subject->set.list, &desc, error);
    bool ok = capture && gesso_capture_read(capture, camera, rgba, error);
    gesso_capture_destroy(capture);
    return ok;
}

/* Some programs are compiled, and some settings checked, only when they are first drawn. */
static bool try_drawing(showing *subject, gesso_error *error) {
    uint8_t rgba[TRIAL_SIDE * TRIAL_SIDE * 4];
    return viewer_draw_small(subject, &subject->set.camera, TRIAL_SIDE, rgba, error);
}

static bool build(viewer *self, showing *next, bool keeps_clock, gesso_error *error) {
    bool is_image = next->set.kind == STAGE_IMAGE;
    next->given.size[0] = is_image ? 0 : self->app->width;
    next->given.size[1] = is_image ? 0 : self->app->height;
    if (!stage_show(&next->set, self->app->context, error)) {
        return false;
    }
    if (keeps_clock) {
        next->set.backdrop.clock = self->shown->set.backdrop.clock;
    }
    return viewer_prepare_image(self, next, error) && (is_image || try_drawing(next, error));
}

int viewer_samples(const showing *subject) {
    stage_kind kind = subject->set.kind;
    bool needs_one = kind == STAGE_IMAGE || (kind == STAGE_SHADER && subject->given.samples == 0);
    return needs_one ? 1 : subject->given.samples;
}

static void put_on_show(viewer *self, showing *next) {
    const stage *set = &next->set;
    bool is_image = set->kind == STAGE_IMAGE;
    self->shown = next;
    self->visit.is_stepped = false;
    self->visit.wanted_frame = (size_t)next->given.frame;
    gesso_app_set_background(self->app, is_image ? IMAGE_SURROUND : set->picture.background, NULL);
    gesso_app_set_effects(self->app, is_image ? NULL : set->effects);
    gesso_app_set_samples(self->app, viewer_samples(next));
    viewer_caption(self, CAPTION_ATOM, NULL);
    viewer_update_help(self);
}

bool viewer_rebuild(viewer *self, const options *given, gesso_error *error) {
    showing *earlier = self->shown;
    inputs shared = earlier->set.inputs;
    showing *next = calloc(1, sizeof *next);
    input *items = calloc(shared.count, sizeof *items);
    if (!next || !items) {
        free(next);
        free(items);
        return gesso_fail(error, "out of memory");
    }
    memcpy(items, shared.items, shared.count * sizeof *items);
    next->given = *given;
    next->frame_count = earlier->frame_count;
    next->set = (stage){.given = &next->given,
                        .inputs = {shared.count, items},
                        .keeps_inputs = true,
                        .is_quiet = !self->has_new_files,
                        .kind = earlier->set.kind};
    bool ok = build(self, next, true, error);
    if (ok) {
        put_on_show(self, next);
        viewer_watch_files(self, next);
    }
    showing_destroy_twin(ok ? earlier : next);
    return ok;
}

static void end_visit(viewer *self) {
    free(self->visit.label_texts[0]);
    free(self->visit.label_texts[1]);
    self->visit = (visit){0};
}

static bool begin_visit(viewer *self, gesso_error *error) {
    showing *shown = self->shown;
    end_visit(self);
    self->visit.first = shown->given;
    self->visit.wanted_frame = (size_t)shown->given.frame;
    gesso_error title;
    gesso_fail(&title, "%s - Gesso", shown->set.inputs.items[0].name);
    gesso_app_set_title(self->app, title.message);
    stage_print_notes(&shown->set);
    viewer_set_playing(self, shown->frame_count == 1 && shown->given.seconds == 0 &&
                                 viewer_follows_clock(shown));
    viewer_say(self, "Press H for help");
    return viewer_go_home(self, error) && viewer_set_cut(self, shown->set.cut, error);
}

static bool finish_load(viewer *self, showing *next, gesso_error *error) {
    showing *earlier = self->shown;
    load_kind kind = self->load_kind;
    if (kind == LOAD_AGAIN) {
        /* Keys may have been pressed meanwhile. */
        options latest = earlier->given;
        latest.files = next->given.files;
        latest.frame = next->given.frame;
        next->given = latest;
    }
    *error = next->error;
    if (!next->is_read || !build(self, next, kind == LOAD_AGAIN, error) ||
        (kind == LOAD_FIRST && !gesso_settings_check_used(next->set.settings, error))) {
        showing_destroy(next);
        return false;
    }
    put_on_show(self, next);
    showing_destroy(earlier);
    viewer_show_fault(self, NULL);
    if (kind == LOAD_DROPPED) {
        gesso_watch_destroy(self->watch);
        self->watch = NULL;
    }
    viewer_watch_files(self, next);
    return kind == LOAD_AGAIN ? viewer_say(self, "Reloaded") : begin_visit(self, error);
}

/* How far the reader is through a file, by the offset of its descriptor; negative if not open. */
static double share_read(const char *path) {
    struct stat wanted;
    struct stat held;
    bool has_size = stat(path, &wanted) == 0 && wanted.st_size > 0;
    for (int descriptor = SEARCHED_DESCRIPTORS; has_size && descriptor > STDERR_FILENO;
         descriptor--) {
        if (fstat(descriptor, &held) == 0 && held.st_dev == wanted.st_dev &&
            held.st_ino == wanted.st_ino) {
            return (double)lseek(descriptor, 0, SEEK_CUR) / (double)wanted.st_size;
        }
    }
    return -1;
}

static void show_progress(viewer *self, double seconds) {
    const options *given = &self->loading->given;
    gesso_error text;
    gesso_fail(&text, "Loading %s\u2026 %.0f s", given->file_count ? given->files[0] : "demo",
               seconds);
    for (size_t i = 0; i < given->file_count; i++) {
        double share = share_read(given->files[i]);
        if (share > 0 && share < 1) {
            gesso_fail(&text, "Reading %s\u2026 %.0f%%", given->files[i], share * 100);
        }
    }
    viewer_caption(self, CAPTION_PROGRESS, text.message);
}

bool viewer_poll_load(viewer *self, gesso_error *error) {
    showing *next = self->loading;
    double seconds = now_seconds() - self->load_start;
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
        (self->load_kind == LOAD_DROPPED ? viewer_refuse : viewer_show_fault)(self, error);
    }
    viewer_take_saves(self);
    return true;
}

static void forget_drop(viewer *self) {
    while (self->dropped_count > 0) {
        free(self->dropped[--self->dropped_count]);
    }
}

/* Appearance carries over to other files. What names atoms or places does not. */
static options options_for_drop(viewer *self) {
    const options *now = &self->shown->given;
    return (options){.files = self->dropped,
                     .file_count = self->dropped_count,
                     .samples = now->samples,
                     .background = now->background,
                     .look = now->look,
                     .shader = now->shader,
                     .other_shader = now->other_shader,
                     .blend = now->blend,
                     .cull = now->cull,
                     .settings = now->settings,
                     .macros = now->macros,
                     .bindings = now->bindings,
                     .allowed_folders = now->allowed_folders,
                     .has_outlines = now->has_outlines,
                     .effects = now->effects,
                     .light = now->light,
                     .no_occlusion = now->no_occlusion,
                     .depth_cue = now->depth_cue,
                     .has_legend = now->has_legend,
                     .spheres = now->spheres};
}

static bool load_dropped(viewer *self, gesso_error *error) {
    if (self->dropped_count == MOST_DROPPED_FILES) {
        return gesso_fail(error, "drop fewer than %d files at once", MOST_DROPPED_FILES);
    }
    for (size_t i = 0; i < self->dropped_count; i++) {
        if (!self->dropped[i]) {
            return gesso_fail(error, "out of memory");
        }
    }
    options given = options_for_drop(self);
    char *with_topology[] = {self->shown->given.files[0], self->dropped[0]};
    if (given.file_count == 1 && with_topology[0] &&
        gesso_trajectory_needs_topology(given.files[0], NULL)) {
        given.files = with_topology;
        given.file_count = 2;
    }
    return given.file_count == 0 || viewer_load(self, &given, LOAD_DROPPED, error);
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
    let_go(self->loading);
    showing_destroy(self->shown);
    forget_drop(self);
    end_visit(self);
}
