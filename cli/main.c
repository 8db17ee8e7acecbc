#include "input_list.h"
#include "messages.h"
#include "options.h"
#include "render.h"
#include "report.h"
#include "viewer.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static bool run(const options *given, gesso_error *error) {
    if (given->help) {
        options_print_help(stdout);
    } else if (given->version) {
        printf("gesso %s\n", gesso_version());
    } else if (viewer_is_wanted(given)) {
        return viewer_run(given, NULL, error);
    } else if (!(given->info ? report_info(given, error) : render(given, error))) {
        return false;
    }
    return fflush(stdout) == 0 || gesso_fail(error, "standard output: %s", strerror(errno));
}

int main(int argc, char **argv) {
    /* A closed pipe or a file size limit is then an error like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    options given;
    gesso_error error;
    bool is_usable = options_parse(&given, argc, argv, &error);
    bool ok = is_usable && input_list_read(&given, &error) && run(&given, &error);
    input_list_release(&given);
    if (ok) {
        return EXIT_SUCCESS;
    }
    print_note("%s", error.message);
    return is_usable ? EXIT_FAILURE : EXIT_USAGE;
}
