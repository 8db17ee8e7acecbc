#include "input.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void print_warning(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "gesso: warning: %s\n", message);
}

const gesso_warnings PRINTED_WARNINGS = {.report = print_warning};

size_t input_count(const options *given) {
    return given->file_count + given->demo;
}

input input_at(const options *given, size_t index) {
    if (index == given->file_count) {
        return (input){"demo", .kind = INPUT_DEMO};
    }
    input named = {given->files[index], .kind = INPUT_UNKNOWN};
    if (gesso_molecule_format(named.name, given->format)) {
        named.kind = INPUT_MOLECULE;
    } else if (gesso_model_format(named.name, given->format)) {
        named.kind = INPUT_MODEL;
    } else if (gesso_image_format(named.name, given->format)) {
        named.kind = INPUT_IMAGE;
    }
    return named;
}

static bool refuse(const input *named, const options *given, gesso_error *error) {
    if (given->format) {
        return gesso_fail(error, "%s: there is no format '%s'; see gesso --help", named->name,
                          given->format);
    }
    struct stat status;
    bool is_missing = stat(named->name, &status) != 0;
    if (is_missing || S_ISDIR(status.st_mode)) {
        return gesso_fail(error, "%s: %s", named->name, strerror(is_missing ? errno : EISDIR));
    }
    return gesso_fail(error,
                      "%s: the name is not that of a molecule, mesh or image file; use --format",
                      named->name);
}

bool input_load(input *named, const options *given, gesso_error *error) {
    const char *path = named->name;
    switch (named->kind) {
    case INPUT_DEMO:
        return (named->molecule = gesso_molecule_generate(error)) != NULL;
    case INPUT_MOLECULE:
        named->molecule = gesso_molecule_load(&(gesso_molecule_desc){path, given->format,
                                                                     .count_models = given->info,
                                                                     .warnings = PRINTED_WARNINGS},
                                              error);
        return named->molecule != NULL;
    case INPUT_MODEL:
        named->model = gesso_model_load(
            &(gesso_model_desc){path, given->format, PRINTED_WARNINGS, .skip_normals = given->info},
            error);
        return named->model != NULL;
    case INPUT_IMAGE:
        named->image = gesso_image_load(
            &(gesso_image_desc){path, given->format, .header_only = given->info}, error);
        return named->image != NULL;
    default:
        return refuse(named, given, error);
    }
}

void input_release(input *loaded) {
    gesso_molecule_destroy(loaded->molecule);
    gesso_model_destroy(loaded->model);
    gesso_image_destroy(loaded->image);
    *loaded = (input){loaded->name, .kind = loaded->kind};
}

bool input_blame(const input *loaded, gesso_error *error) {
    size_t length = strlen(loaded->name);
    bool is_named =
        strncmp(error->message, loaded->name, length) == 0 && error->message[length] == ':';
    return !is_named && gesso_fail(error, "%s: %s", loaded->name, error->message);
}
