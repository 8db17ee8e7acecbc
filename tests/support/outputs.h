/* For tests of the files that the command leaves in the scratch folder. */
#ifndef TESTS_SUPPORT_OUTPUTS_H
#define TESTS_SUPPORT_OUTPUTS_H

#include "support/render.h"

/* Hidden files count too, and a missing folder has none. */
size_t count_files(const char *folder);
void assert_same_bytes(const char *name, const char *other_name);
void assert_holds_text(const char *name, const char *text);

/* The command is "$0" in the script. */
#define run_script(script)                                                                         \
    run_program((const char *[]){"bash", "-c", script, (GESSO_BUILD_DIR "/gesso"), NULL})

#endif
