#include "input.h"

#include <string.h>

static void print_warning(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "gesso: warning: %s\n", message);
}

const gesso_warnings PRINTED_WARNINGS = {.report = print_warning};

size_t input_count(const options *given) {
    return given->file_count + given->demo;
}

bool input_load(input *loaded, const options *given, size_t index, gesso_error *error) {
    if (index == given->file_count) {
        *loaded = (input){"demo", gesso_molecule_generate(error)};
        return loaded->molecule != NULL;
    }
    gesso_molecule_desc desc = {.path = given->files[index],
                                .format = given->format,
                                .count_models = given->info,
                                .warnings = PRINTED_WARNINGS};
    *loaded = (input){desc.path, gesso_molecule_load(&desc, error)};
    return loaded->molecule != NULL;
}

void input_release(input *loaded) {
    gesso_molecule_destroy(loaded->molecule);
    loaded->molecule = NULL;
}

bool input_blame(const input *loaded, gesso_error *error) {
    size_t length = strlen(loaded->name);
    bool is_named =
        strncmp(error->message, loaded->name, length) == 0 && error->message[length] == ':';
    return !is_named && gesso_fail(error, "%s: %s", loaded->name, error->message);
}
