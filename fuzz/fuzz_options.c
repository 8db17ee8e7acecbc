/* A command line, an argument a line. It is parsed, with its values, and never run. */
#include "support.h"

#include "options.h"

#include <getopt.h>

enum {
    MOST_ARGUMENTS = 200
};

static void parse_settings(const texts *given) {
    gesso_settings *settings = gesso_settings_create(NULL);
    for (size_t i = 0; i < given->count; i++) {
        is_done(gesso_settings_parse(settings, given->items[i], fresh_error()));
    }
    is_done(gesso_settings_check_used(settings, fresh_error()));
    gesso_settings_destroy(settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    char *arguments[MOST_ARGUMENTS + 1] = {copy_string(gesso_text_from("gesso"))};
    int count = 1;
    while (rest.length > 0 && count < MOST_ARGUMENTS) {
        arguments[count++] = copy_string(take_until(&rest, "\n"));
    }
    /* This starts getopt afresh. */
    optind = 0;
    options given;
    is_done(options_parse(&given, count, arguments, fresh_error()));
    parse_settings(&given.settings);
    while (count > 0) {
        free(arguments[--count]);
    }
    return 0;
}
