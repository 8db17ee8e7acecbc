/* Taking the view away: as a command line, a picture or a scene file. */
#include "state.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    NUMBERS_BYTES = 256,
    /* Of the view's height, so that rounding moves nothing by a hundredth of a pixel. */
    CAMERA_DIGITS = 5
};

static const char PLAIN_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=_";

/* As one word of a POSIX shell. */
static void put_word(const char *word) {
    if (*word && !word[strspn(word, PLAIN_LETTERS)]) {
        fputs(word, stdout);
        return;
    }
    /* Messages have '?' for what would drive the terminal. The shell needs those bytes spelled. */
    putchar('\'');
    for (; *word; word++) {
        gesso_error shown;
        gesso_fail(&shown, "%.2s", word);
        if (shown.message[0] != *word) {
            printf("'$'\\%03o''", (unsigned char)*word);
        } else {
            fputs(*word == '\'' ? "'\\''" : (char[]){*word, '\0'}, stdout);
        }
    }
    putchar('\'');
}

static void put_command(const viewer *self) {
    fputs("gesso", stdout);
    const char *text;
    for (size_t i = 0; (text = gesso_stage_path_at(self->shown->stage, i)); i++) {
        fputs(text[0] == '-' && text[1] ? " ./" : " ", stdout);
        put_word(text);
    }
    const gesso_option *option;
    for (size_t i = 0; (text = gesso_options_value_at(viewer_options(self), i, &option)); i++) {
        if (!option->is_local || strcmp(option->name, "allow-folder") == 0) {
            printf(" --%s%s", option->name, option->value ? " " : "");
            if (option->value) {
                put_word(text);
            }
        }
    }
    putchar('\n');
}

static bool set_text(gesso_options *options, const char *name, bool is_given, gesso_error *error,
                     const char *format, ...) __attribute__((format(printf, 5, 6)));

static bool set_text(gesso_options *options, const char *name, bool is_given, gesso_error *error,
                     const char *format, ...) {
    char text[NUMBERS_BYTES];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start has just run
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return gesso_options_set(options, name, is_given ? text : NULL, error);
}

static bool set_point(gesso_options *options, const char *name, double size, const double at[3],
                      gesso_error *error) {
    int decimals = (int)fmin(fmax(CAMERA_DIGITS - floor(log10(size)), 0), 40);
    return set_text(options, name, true, error, "%.*f,%.*f,%.*f", decimals, at[0], decimals, at[1],
                    decimals, at[2]);
}

static bool set_camera(gesso_options *options, const gesso_camera *camera, gesso_error *error) {
    const gesso_option *option;
    bool ok = true;
    for (size_t i = 0; ok && (option = gesso_option_at(i)); i++) {
        ok = !option->moves_camera || gesso_options_set(options, option->name, NULL, error);
    }
    double height = gesso_camera_height(camera);
    const double up[] = {camera->up[0], camera->up[1], camera->up[2]};
    bool is_ortho = camera->ortho_height > 0;
    float lens = is_ortho ? camera->ortho_height : camera->fov_degrees;
    return ok && set_point(options, "eye", height, camera->eye, error) &&
           set_point(options, "target", height, camera->target, error) &&
           (!has_up(camera) || set_point(options, "up", 0.1, up, error)) &&
           set_text(options, is_ortho ? "ortho" : "fov", lens > 0, error, "%.*g", CAMERA_DIGITS + 2,
                    lens);
}

/* Leaves out a value that only an earlier look or shader took. */
static bool drop_unused(const viewer *self, gesso_options *options, const char *name,
                        gesso_error *error) {
    const gesso_settings *settings = self->shown->parts->backdrop.settings;
    bool ok = true;
    bool has_unused = false;
    for (int pass = 0; pass < 1 + has_unused; pass++) {
        ok = ok && (pass == 0 || gesso_options_set(options, name, NULL, error));
        const gesso_option *option;
        const char *text;
        for (size_t i = 0; ok && (text = gesso_options_value_at(viewer_options(self), i, &option));
             i++) {
            if (strcmp(option->name, name) == 0) {
                bool is_unused = gesso_settings_is_unused(settings, text);
                has_unused |= is_unused;
                ok = pass == 0 || is_unused || gesso_options_add(options, name, text, error);
            }
        }
    }
    return ok;
}

bool viewer_describe(const viewer *self, gesso_options *options, gesso_error *error) {
    const gesso_stage_parts *set = self->shown->parts;
    const gesso_shader_clock *clock = &set->backdrop.clock;
    const float *mouse = clock->mouse;
    const char *size = self->visit.export_size;
    return drop_unused(self, options, "set", error) && drop_unused(self, options, "bind", error) &&
           (self->shown->frame > 0 || gesso_options_set(options, "frame", NULL, error)) &&
           set_text(options, "time", clock->seconds != 0 || set->animation_seconds > 0, error,
                    "%.17g", clock->seconds) &&
           set_text(options, "mouse", mouse[0] != 0 || mouse[1] != 0, error, "%.9g,%.9g,%.9g,%.9g",
                    mouse[0], mouse[1], mouse[2], mouse[3]) &&
           viewer_fit_size(self, self->shown, options, error) &&
           (!*size || gesso_options_set(options, "size", size, error)) &&
           (set->kind != GESSO_STAGE_SCENE || set_camera(options, &self->app->camera, error));
}

static bool take_options(viewer *self, const gesso_options *options, gesso_shader_clock clock,
                         gesso_error *error) {
    bool ok = gesso_options_assign(viewer_options(self), options, error) &&
              viewer_prepare(self, self->shown, false, error);
    self->shown->parts->backdrop.clock = clock;
    return ok;
}

/* For a moment, makes the stage what the command would build, with the colour ranges of this frame.
 * Then saves it, or with no path prints it. */
bool viewer_export(viewer *self, const char *path, gesso_error *error) {
    showing *shown = self->shown;
    if (!viewer_advance(self, error) ||
        (self->visit.is_stepped && !viewer_prepare(self, shown, true, error))) {
        return false;
    }
    /* Saving geometry or a page builds other parts, and frees these. */
    gesso_shader_clock clock = shown->parts->backdrop.clock;
    gesso_options *earlier = gesso_options_create(viewer_options(self), error);
    gesso_options *exact = earlier ? gesso_options_create(earlier, error) : NULL;
    bool ok =
        exact && viewer_describe(self, exact, error) && take_options(self, exact, clock, error);
    if (ok && shown->parts->kind == GESSO_STAGE_SCENE) {
        /* The window takes on the rounded numbers, so that the two agree to the last bit. */
        self->app->camera = shown->parts->camera;
    }
    if (ok && !path) {
        put_command(self);
    }
    ok = ok && (!path || gesso_stage_save(shown->stage, path, error));
    ok = exact && take_options(self, earlier, clock, ok ? error : NULL) && ok;
    gesso_options_destroy(exact);
    gesso_options_destroy(earlier);
    return ok;
}

bool viewer_print_command(viewer *self, gesso_error *error) {
    return viewer_export(self, NULL, error) &&
           (fflush(stdout) == 0 ? viewer_say(self, "Printed the command")
                                : gesso_fail(error, "standard output: %s", strerror(errno)));
}

bool viewer_save(viewer *self, const char *path, gesso_error *error) {
    if (!viewer_export(self, path, error)) {
        return false;
    }
    viewer_tell(self, VIEWER_SAVED, path);
    gesso_error note;
    gesso_fail(&note, "saved %s", path);
    viewer_note(self, note.message);
    return viewer_say(self, "Saved %s", path);
}

/* Creating the file claims its name, also against other viewers. */
static bool claim_name(char *path, size_t size, const char *suffix, gesso_error *error) {
    FILE *file = NULL;
    errno = EEXIST;
    for (unsigned number = 1; !file && errno == EEXIST; number++) {
        snprintf(path, size, "gesso-%03u%s", number, suffix);
        file = fopen(path, "wxe");
    }
    return (file && fclose(file) == 0) || gesso_fail(error, "%s: %s", path, strerror(errno));
}

bool viewer_save_numbered(viewer *self, const char *suffix, gesso_error *error) {
    char path[32];
    if (!claim_name(path, sizeof path, suffix, error)) {
        return false;
    }
    bool ok = viewer_save(self, path, error);
    if (!ok) {
        remove(path);
    }
    return ok;
}
