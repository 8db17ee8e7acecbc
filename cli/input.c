#include "input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static input_kind kind_of(const char *path, const char *format) {
    if (gesso_molecule_format(path, format)) {
        return INPUT_MOLECULE;
    }
    if (gesso_model_format(path, format)) {
        return INPUT_MODEL;
    }
    if (gesso_image_format(path, format)) {
        return INPUT_IMAGE;
    }
    char suffix[sizeof ".longest"];
    snprintf(suffix, sizeof suffix, ".%s", format ? format : "");
    return gesso_is_shader_path(format ? suffix : path) ? INPUT_SHADER : INPUT_UNKNOWN;
}

/* A format that needs a topology is never the topology's own. */
static const char *topology_format(const options *given) {
    return given->format && gesso_trajectory_needs_topology("", given->format) ? NULL
                                                                               : given->format;
}

bool inputs_list(inputs *list, const options *given, gesso_error *error) {
    *list = (inputs){.items = calloc(given->file_count + 1, sizeof(input))};
    if (!list->items) {
        return gesso_fail(error, "out of memory");
    }
    const char *format = topology_format(given);
    for (size_t i = 0; i < given->file_count; i++) {
        const char *path = given->files[i];
        input *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
        bool can_follow = last && last->kind == INPUT_MOLECULE && !last->frames_name;
        bool is_frames =
            gesso_trajectory_needs_topology(path, NULL) || (format != given->format && can_follow);
        if (is_frames && !can_follow) {
            return gesso_fail(
                error, "%s: a trajectory must follow its topology, as in: gesso top.pdb run.xtc",
                path);
        }
        if (is_frames) {
            last->frames_name = path;
        } else {
            list->items[list->count++] = (input){path, .kind = kind_of(path, format)};
        }
    }
    if (given->demo) {
        list->items[list->count++] = (input){"demo", .kind = INPUT_DEMO};
    }
    return true;
}

void inputs_release(inputs *list) {
    for (size_t i = 0; i < list->count; i++) {
        input_unload(&list->items[i]);
    }
    free(list->items);
    *list = (inputs){0};
}

static bool refuse(const input *named, const options *given, gesso_error *error) {
    if (given->format) {
        return gesso_fail(error, "%s: there is no format '%s'; see gesso --help", named->name,
                          given->format);
    }
    struct stat status;
    if (strcmp(named->name, "-") != 0) {
        int cause = stat(named->name, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? EISDIR : 0;
        if (cause) {
            return gesso_fail(error, "%s: %s", named->name, strerror(cause));
        }
    }
    return gesso_fail(error,
                      "%s: the name is not that of a molecule, mesh, image or shader; use --format",
                      named->name);
}

static bool keep_reference(input *named, gesso_error *error) {
    const gesso_molecule *first = gesso_trajectory_molecule(named->trajectory);
    size_t bytes = first->atom_count * sizeof *first->positions;
    if (!(named->reference = malloc(bytes))) {
        return gesso_fail(error, "out of memory");
    }
    memcpy(named->reference, first->positions, bytes);
    named->reference_count = first->atom_count;
    return true;
}

static bool open_trajectory(input *named, const options *given, gesso_error *error) {
    const char *format = topology_format(given);
    gesso_trajectory_desc desc = {named->name, format, .warnings = PRINTED_WARNINGS};
    if (named->frames_name) {
        desc = (gesso_trajectory_desc){named->frames_name, format ? NULL : given->format,
                                       named->name, format, .warnings = PRINTED_WARNINGS};
    }
    if (!(named->trajectory = gesso_trajectory_create(&desc, error)) ||
        (given->align && !keep_reference(named, error)) ||
        (given->frame > 0 && gesso_trajectory_read(named->trajectory, (size_t)given->frame, error) <
                                 GESSO_FRAME_MOVED)) {
        return false;
    }
    named->molecule = gesso_trajectory_molecule(named->trajectory);
    return true;
}

bool input_load(input *named, const options *given, bool streams, gesso_error *error) {
    const char *path = named->name;
    if (named->kind == INPUT_MOLECULE && (streams || named->frames_name || given->align)) {
        return open_trajectory(named, given, error);
    }
    gesso_molecule_desc molecule = {path, given->format, (size_t)given->frame, given->info,
                                    .warnings = PRINTED_WARNINGS};
    switch (named->kind) {
    case INPUT_DEMO:
    case INPUT_MOLECULE:
        named->still = named->kind == INPUT_DEMO ? gesso_molecule_generate(error)
                                                 : gesso_molecule_load(&molecule, error);
        return (named->molecule = named->still) != NULL;
    case INPUT_MODEL:
        named->model = gesso_model_load(
            &(gesso_model_desc){path, given->format, PRINTED_WARNINGS, .skip_normals = given->info},
            error);
        return named->model != NULL;
    case INPUT_IMAGE:
        named->image = gesso_image_load(
            &(gesso_image_desc){path, given->format, .header_only = given->info}, error);
        return named->image != NULL;
    case INPUT_SHADER:
        return true;
    default:
        return refuse(named, given, error);
    }
}

void input_unload(input *loaded) {
    gesso_molecule_destroy(loaded->still);
    gesso_trajectory_destroy(loaded->trajectory);
    gesso_model_destroy(loaded->model);
    gesso_image_destroy(loaded->image);
    free(loaded->reference);
    *loaded = (input){loaded->name, loaded->frames_name, loaded->kind, .figure = loaded->figure};
}

static bool starts_with_name(const char *message, const char *name) {
    return name && strncmp(message, name, strlen(name)) == 0 && message[strlen(name)] == ':';
}

bool input_blame(const input *loaded, gesso_error *error) {
    bool is_named = starts_with_name(error->message, loaded->name) ||
                    starts_with_name(error->message, loaded->frames_name);
    return !is_named && gesso_fail(error, "%s: %s", loaded->name, error->message);
}
