#include "arguments.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_OPTIONS = 256,
    FIRST_OPTION_CODE = 256 /* past the letters */
};

static int code_of(size_t index) {
    char letter = gesso_option_at(index)->letter;
    return letter ? letter : FIRST_OPTION_CODE + (int)index;
}

static const gesso_option *option_of(int code) {
    for (size_t i = 0; gesso_option_at(i); i++) {
        if (code_of(i) == code) {
            return gesso_option_at(i);
        }
    }
    return NULL;
}

static bool refuse(int code, const char *argument, gesso_error *error) {
    const gesso_option *option = option_of(optopt);
    if (option) {
        const char *fault = code != ':' ? "takes no value"
                            : strstr(option->value, "COLOR")
                                ? "needs a value; put quotes round one that starts with #"
                                : "needs a value";
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "--%s %s", option->name, fault);
    }
    if (optopt) {
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "unknown option -%c; see gesso --help",
                             optopt);
    }
    char name[64];
    argument += strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    option = gesso_option_find(name, error);
    return option && gesso_fail_as(error, GESSO_ERROR_USAGE,
                                   "unknown option --%s; did you mean --%s?", name, option->name);
}

bool arguments_parse(int argc, char **argv, gesso_options *options, int *first_file,
                     gesso_error *error) {
    struct option names[MOST_OPTIONS + 1] = {0};
    char letters[2 * MOST_OPTIONS + 2] = ":";
    const gesso_option *option;
    for (size_t i = 0; i < MOST_OPTIONS && (option = gesso_option_at(i)); i++) {
        names[i] = (struct option){option->name, option->value != NULL, NULL, code_of(i)};
        if (option->letter) {
            memcpy(strchr(letters, '\0'), (char[]){option->letter, option->value ? ':' : '\0'}, 2);
        }
    }
    /* This starts getopt afresh. */
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (!(option = option_of(code))) {
            return refuse(code, argv[optind - 1], error);
        }
        if (!gesso_options_add(options, option->name, option->value ? optarg : "", error)) {
            return false;
        }
    }
    *first_file = optind;
    return true;
}
