/* Taking the view away: as a command line, or as a picture. */
#include "values.h"
#include "viewer_state.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static void put_text(const char *name, const char *value) {
    if (value) {
        printf(" --%s ", name);
        put_word(value);
    }
}

static void put_texts(const char *name, const texts *values) {
    for (size_t i = 0; i < values->count; i++) {
        put_text(name, values->items[i]);
    }
}

static void put_flag(const char *name, bool is_set) {
    if (is_set) {
        printf(" --%s", name);
    }
}

/* With the fewest digits that give the same float. */
static void put_number(const char *name, float value) {
    char text[NUMBERS_BYTES] = "0";
    for (int digits = 6; (float)strtod(text, NULL) != value; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
    }
    put_text(name, value == 0 ? NULL : value == AUTOMATIC_LENGTH ? "auto" : text);
}

static void put_inputs(const options *given) {
    for (size_t i = 0; i < given->file_count; i++) {
        const char *path = given->files[i];
        fputs(path[0] == '-' && path[1] ? " ./" : " ", stdout);
        put_word(path);
    }
    put_flag("demo", given->demo);
    put_text("format", given->format);
    put_text("assembly", given->assembly);
    put_texts("allow-folder", &given->allowed_folders);
    if (given->frame > 0) {
        printf(" --frame %d", given->frame);
    }
}

static void put_molecules(const options *given) {
    put_text("select", given->layer.select);
    put_text("style", given->layer.style);
    put_text("color", given->layer.color);
    for (size_t i = 0; i < given->layers.count; i++) {
        const gesso_layer *layer = &given->layers.items[i];
        const char *rest[] = {layer->style, layer->color, layer->settings};
        put_text("add", layer->select);
        for (int part = 0; part < 3; part++) {
            if (rest[part]) {
                put_word(";");
                put_word(rest[part]);
            }
        }
    }
    put_flag("cell", given->shows_cell);
    put_text("align", given->align);
    put_text("label", given->label_residues);
    put_text("label-atoms", given->label_atoms);
    put_flag("legend", given->has_legend);
    put_number("scale-bar", given->scale_bar);
}

static void put_appearance(const options *given) {
    put_number("samples", (float)given->samples);
    put_text("background", given->background);
    put_text("look", given->look);
    if (given->light.is_given) {
        printf(" --light %.17g,%.17g,%.17g", given->light.at[0], given->light.at[1],
               given->light.at[2]);
    }
    put_flag("no-ao", given->no_occlusion);
    if (given->is_translucent) {
        printf(" --opacity %.9g", given->translucency.opacity);
    }
    put_number("rim", given->translucency.rim);
    put_flag("outlines", given->has_outlines);
    put_number("depth-cue", given->depth_cue);
    put_text("cut", given->cut);
    put_text("texture", given->texture);
    for (size_t i = 0; i < given->effects.names.count; i++) {
        put_text(given->effects.is_ramp[i] ? "ramp" : "effect", given->effects.names.items[i]);
    }
    put_texts("set", &given->settings);
    put_text("spheres", given->spheres ? SPHERE_PATH_NAMES[given->spheres] : NULL);
}

static void put_shader(const options *given) {
    put_text("shader", given->shader);
    put_text("shader", given->other_shader);
    put_text("blend", given->blend);
    put_text("cull", given->cull);
    put_number("near", given->near_distance);
    put_number("far", given->far_distance);
    put_texts("bind", &given->bindings);
    put_texts("define", &given->macros);
}

static void put_clock(const gesso_shader_clock *clock) {
    const float *mouse = clock->mouse;
    if (clock->seconds != 0) {
        printf(" --time %.17g", clock->seconds);
    }
    if (mouse[0] != 0 || mouse[1] != 0) {
        printf(" --mouse %.9g,%.9g,%.9g,%.9g", mouse[0], mouse[1], mouse[2], mouse[3]);
    }
}

/* Prints a point, and reads it back as the option would. */
static void put_point(const char *name, value_reader *reader, double size, double at[3]) {
    int decimals = (int)fmin(fmax(CAMERA_DIGITS - floor(log10(size)), 0), 40);
    char text[NUMBERS_BYTES];
    snprintf(text, sizeof text, "%.*f,%.*f,%.*f", decimals, at[0], decimals, at[1], decimals,
             at[2]);
    put_text(name, text);
    point rounded;
    if (reader(text, &rounded, NULL)) {
        memcpy(at, rounded.at, sizeof rounded.at);
    }
}

/* The window takes on the rounded numbers, so that the two agree to the last bit. */
static void put_camera(gesso_camera *camera) {
    double height = gesso_camera_height(camera);
    point up = {.at = {camera->up[0], camera->up[1], camera->up[2]}};
    put_point("eye", read_point, height, camera->eye);
    put_point("target", read_point, height, camera->target);
    if (has_up(camera)) {
        put_point("up", read_direction, 0.1, up.at);
        point_to_floats(&up, camera->up);
    }
    put_number(camera->ortho_height > 0 ? "ortho" : "fov",
               camera->ortho_height > 0 ? camera->ortho_height : camera->fov_degrees);
}

static bool is_named_in(const char *message, const char *assignment) {
    gesso_error quoted;
    gesso_fail(&quoted, "'%.*s'", (int)strcspn(assignment, "="), assignment);
    return strstr(message, quoted.message) != NULL;
}

/* Brings the stage to what the command would build: colour ranges are those of this frame, and a
 * --set that only an earlier look or shader took is left out of `exact`. */
static bool settle(viewer *self, options *exact, gesso_error *error) {
    bool ok = viewer_advance(self, error) &&
              (!self->visit.is_stepped || viewer_rebuild(self, &self->shown->given, error));
    texts all = self->shown->given.settings;
    *exact = self->shown->given;
    while (ok && !gesso_settings_check_used(self->shown->set.settings, error)) {
        texts *list = &exact->settings;
        size_t count = list->count;
        list->count = 0;
        for (size_t i = 0; i < count; i++) {
            list->items[list->count] = list->items[i];
            list->count += !is_named_in(error->message, list->items[i]);
        }
        ok = list->count < count && viewer_rebuild(self, exact, error);
    }
    self->shown->given.settings = all;
    return ok;
}

bool viewer_print_command(viewer *self, gesso_error *error) {
    gesso_app *app = self->app;
    options given;
    if (!settle(self, &given, error)) {
        return false;
    }
    const stage *set = &self->shown->set;
    fputs("gesso", stdout);
    put_inputs(&given);
    put_molecules(&given);
    put_appearance(&given);
    put_shader(&given);
    put_clock(&set->backdrop.clock);
    if (set->kind != STAGE_IMAGE) {
        printf(" --size %dx%d", app->width, app->height);
    }
    if (set->kind == STAGE_SCENE) {
        put_camera(&app->camera);
    }
    putchar('\n');
    if (fflush(stdout) != 0) {
        return gesso_fail(error, "standard output: %s", strerror(errno));
    }
    return viewer_say(self, "Printed the command");
}

/* Creating the file claims its name, also against other viewers. */
static bool claim_name(char *path, size_t size, gesso_error *error) {
    int file = -1;
    errno = EEXIST;
    for (unsigned number = 1; file < 0 && errno == EEXIST; number++) {
        snprintf(path, size, "gesso-%03u.png", number);
        file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    return (file >= 0 && close(file) == 0) || gesso_fail(error, "%s: %s", path, strerror(errno));
}

static bool write_picture(viewer *self, const char *path, gesso_error *error) {
    stage *set = &self->shown->set;
    if (set->kind != STAGE_IMAGE) {
        gesso_capture_desc desc = set->picture;
        desc.width = self->app->width;
        desc.height = self->app->height;
        desc.samples = viewer_samples(self->shown);
        return gesso_draw_list_save(set->list, &self->app->camera, &desc, path, error);
    }
    gesso_image_writer_desc file = stage_file(set, path);
    gesso_image_writer *writer = gesso_image_writer_create(&file, error);
    bool ok = writer && stage_write(set, writer, error) && gesso_image_writer_commit(writer, error);
    gesso_image_writer_destroy(writer);
    return ok;
}

bool viewer_save_picture(viewer *self, gesso_error *error) {
    char path[32];
    if (!settle(self, &(options){0}, error) || !claim_name(path, sizeof path, error)) {
        return false;
    }
    if (!write_picture(self, path, error)) {
        unlink(path);
        return false;
    }
    print_note("saved %s", path);
    return viewer_say(self, "Saved %s", path);
}
