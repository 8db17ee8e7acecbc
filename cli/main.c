#include "command.h"
#include "messages.h"

#include <signal.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2
};

int main(int argc, char **argv) {
    /* A closed pipe or a file size limit is then an error like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    gesso_error error;
    if (command_run(argc, argv, NULL, &error)) {
        return EXIT_SUCCESS;
    }
    print_note("%s", error.message);
    return error.code == GESSO_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}
