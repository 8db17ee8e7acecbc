/* A command line, an argument a line; and the same lines as a scene file and as typed ones. They
 * are parsed, with their values, and never run. */
#include "support.h"

#include "arguments.h"

#include <gesso/gesso.h>

enum {
    MOST_ARGUMENTS = 200
};

static void check(const gesso_options *options) {
    gesso_stage *stage = gesso_stage_create(&(gesso_stage_desc){.options = options}, NULL);
    is_done(gesso_stage_add_file(stage, "a.pdb", fresh_error()) &&
            gesso_stage_check(stage, fresh_error()));
    gesso_stage_destroy(stage);
    gesso_settings *settings = gesso_settings_create(NULL);
    const gesso_option *option;
    const char *text;
    for (size_t i = 0; (text = gesso_options_value_at(options, i, &option)); i++) {
        if (strcmp(option->name, "set") == 0) {
            is_done(gesso_settings_parse(settings, text, fresh_error()));
        }
    }
    is_done(gesso_settings_check_used(settings, fresh_error()));
    gesso_settings_destroy(settings);
}

static void open_as_scene(gesso_text text) {
    gesso_string file = {0};
    gesso_string_append(&file, gesso_text_from("gesso-scene 1\n"), NULL);
    gesso_string_append(&file, text, NULL);
    gesso_stage *stage = gesso_stage_create(NULL, NULL);
    const char *path = write_file("a.gesso", gesso_string_text(&file));
    is_done(gesso_stage_add_file(stage, path, fresh_error()));
    const gesso_option *option;
    for (size_t i = 0; gesso_options_value_at(gesso_stage_options(stage), i, &option); i++) {
        require(!option->is_local);
    }
    gesso_stage_destroy(stage);
    free(file.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    open_as_scene(rest);
    char *arguments[MOST_ARGUMENTS + 1] = {copy_string(gesso_text_from("gesso"))};
    int count = 1;
    gesso_options *lines = gesso_options_create(NULL, NULL);
    while (rest.length > 0 && count < MOST_ARGUMENTS) {
        arguments[count] = copy_string(take_until(&rest, "\n"));
        is_done(gesso_options_parse(lines, arguments[count++], NULL, fresh_error()));
    }
    gesso_options *typed = gesso_options_create(NULL, NULL);
    is_done(arguments_parse(count, arguments, typed, &(int){0}, fresh_error()));
    check(lines);
    check(typed);
    gesso_options_destroy(lines);
    gesso_options_destroy(typed);
    while (count > 0) {
        free(arguments[--count]);
    }
    return 0;
}
