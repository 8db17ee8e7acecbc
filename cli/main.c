#include "command.h"
#include "messages.h"

#include <gesso/system.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2
};

int main(int argc, char **argv) {
    gesso_signals_ignore_failed_writes();
    gesso_error error;
    if (command_run(argc, argv, NULL, &error)) {
        return EXIT_SUCCESS;
    }
    print_note("%s", error.message);
    return error.code == GESSO_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}
