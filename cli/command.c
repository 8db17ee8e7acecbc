#include "command.h"

#include "../viewer/viewer.h"
#include "arguments.h"
#include "benchmark.h"
#include "help.h"
#include "input_list.h"
#include "messages.h"
#include "progress.h"

#include <errno.h>
#include <gesso/system.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    gesso_options *options; /* as typed, with none of a scene's */
    input_list files;
    gesso_stage *stage;
    progress bar;
    bool has_drawn;
} command;

static void note(void *bar, const char *message) {
    progress_hide(bar);
    print_note("%s", message);
}

static void warn(void *bar, const char *message) {
    progress_hide(bar);
    print_note("warning: %s", message);
}

/* Outputs are open only while drawing, so while reading a signal can take its course. */
static bool follow(void *user, const char *file, double share) {
    command *self = user;
    if (file) {
        gesso_signals_release();
        return true;
    }
    if (!self->has_drawn) {
        gesso_heap_prepare_for_drawing();
        self->has_drawn = true;
    }
    gesso_signals_hold();
    progress_show(&self->bar, share);
    return !gesso_signals_have_come();
}

static void print_line(void *user, const char *json) {
    (void)user;
    puts(json);
}

/* Mesa's software driver heeds the affinity mask, but no quota or variable of a scheduler. With 0
 * it draws in the calling thread. */
static void limit_driver_threads(void) {
    char count[sizeof "18446744073709551615"];
    snprintf(count, sizeof count, "%zu", gesso_thread_count() > 1 ? gesso_thread_count() : 0);
    setenv("LP_NUM_THREADS", count, 0);
}

static bool add_files(command *self, size_t first, gesso_error *error) {
    bool ok = true;
    for (size_t i = first; ok && i < self->files.count; i++) {
        ok = gesso_stage_add_file(self->stage, self->files.paths[i], error);
    }
    return ok;
}

/* Wrong usage is found before the list is read, which may be a pipe. */
static bool set_stage(command *self, char **paths, size_t count, gesso_error *error) {
    gesso_stage_desc desc = {
        self->options, {warn, &self->bar}, {note, &self->bar}, {follow, self}, .draws_once = true};
    const char *list = gesso_options_get(self->options, "inputs");
    bool ok = (self->stage = gesso_stage_create(&desc, error)) != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = input_list_add(&self->files, paths[i], error);
    }
    return ok && add_files(self, 0, error) && gesso_stage_check(self->stage, error) &&
           (!list || (input_list_read(&self->files, list, error) && add_files(self, count, error)));
}

static bool has(const command *self, const char *option) {
    return gesso_options_get(self->options, option) != NULL;
}

static bool perform(command *self, const gesso_app_headless *headless, gesso_error *error) {
    bool writes = has(self, "output") || has(self, "depth") || has(self, "save-scene");
    if (has(self, "info")) {
        return gesso_stage_report(self->stage, print_line, NULL, error);
    }
    if (headless || (!writes && !has(self, "benchmark"))) {
        static progress no_bar;
        viewer_desc desc = {(const char *const *)self->files.paths,
                            self->files.count,
                            self->options,
                            gesso_stage_options(self->stage),
                            {warn, &no_bar},
                            {note, &no_bar},
                            .headless = headless};
        return viewer_run(&desc, error);
    }
    limit_driver_threads();
    bool ok = has(self, "benchmark") ? benchmark(self->stage, writes, error)
                                     : gesso_stage_save(self->stage, NULL, error);
    progress_hide(&self->bar);
    gesso_signals_release();
    return ok;
}

bool command_run(int argc, char **argv, const gesso_app_headless *headless, gesso_error *error) {
    command self = {gesso_options_create(NULL, error), .bar = progress_start()};
    int first = argc;
    bool ok = self.options && arguments_parse(argc, argv, self.options, &first, error);
    if (ok && has(&self, "help")) {
        help_print(stdout, first < argc ? argv[first] : NULL);
    } else if (ok && has(&self, "version")) {
        printf("gesso %s\n", gesso_version());
    } else if (ok) {
        ok = set_stage(&self, argv + first, (size_t)(argc - first), error) &&
             perform(&self, headless, error);
    }
    gesso_stage_destroy(self.stage);
    input_list_release(&self.files);
    gesso_options_destroy(self.options);
    return ok && ((fflush(stdout) == 0 && !ferror(stdout)) ||
                  gesso_fail(error, "standard output: %s", strerror(errno)));
}
