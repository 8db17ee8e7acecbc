#include "input.h"

#include <ctype.h>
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
    return gesso_path_is_shader(format ? suffix : path) ? INPUT_SHADER : INPUT_UNKNOWN;
}

bool input_is_format(const char *format) {
    return kind_of("", format) != INPUT_UNKNOWN || gesso_trajectory_needs_topology("", format);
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
        if (is_frames && last && last->frames_name) {
            return gesso_fail(error, "%s: a topology takes one trajectory, and already has %s",
                              path, last->frames_name);
        }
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

/* Such as 2btv: a digit and three letters or digits. */
static bool is_like_entry(const char *name) {
    return strlen(name) == 4 && isdigit((unsigned char)name[0]) && !strpbrk(name, "./");
}

static bool refuse(const char *name, gesso_error *error) {
    struct stat status;
    if (strcmp(name, "-") == 0) {
        return gesso_fail(error, "-: standard input has no suffix; use --format");
    }
    int cause = stat(name, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? EISDIR : 0;
    if (cause == ENOENT && is_like_entry(name)) {
        return gesso_fail(error, "%s: %s; pdb:%s downloads that entry", name, strerror(cause),
                          name);
    }
    return gesso_fail(error, "%s: %s", name,
                      cause ? strerror(cause)
                            : "its suffix is none of the formats in gesso --help; if the file is "
                              "in one of them, use --format");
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
                                 GESSO_TRAJECTORY_MOVED)) {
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
            &(gesso_model_desc){path, given->format, PRINTED_WARNINGS, .skip_normals = given->info,
                                .allowed_folders = given->allowed_folders.items,
                                .allowed_folder_count = given->allowed_folders.count},
            error);
        return named->model != NULL;
    case INPUT_IMAGE:
        named->image = gesso_image_load(
            &(gesso_image_desc){path, given->format, .header_only = given->info}, error);
        return named->image != NULL;
    case INPUT_SHADER:
        return true;
    default:
        return refuse(path, error);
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
