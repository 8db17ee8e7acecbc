/* One HTML file that holds the viewer and the files that it shows. web/page.ts reads it. */
#ifndef GESSO_FORMATS_HTML_H
#define GESSO_FORMATS_HTML_H

#include "os/output.h"

/* What `make web` has built, which cmake/page.cmake embeds. Both are empty until then. */
extern const char gesso_html_shell[], gesso_html_program[];
extern const size_t gesso_html_shell_bytes, gesso_html_program_bytes;

/* Fails, and says what to do, in a build that has no viewer for the browser. */
bool gesso_html_check(gesso_error *error);

/* Writes the viewer. The files follow, and the page opens the first. */
bool gesso_html_begin(gesso_output *output, gesso_error *error);
bool gesso_html_add_bytes(gesso_output *output, const char *name, const void *data, size_t size,
                          gesso_error *error);
bool gesso_html_add_file(gesso_output *output, const char *name, const char *path,
                         gesso_error *error);

#endif
