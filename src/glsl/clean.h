/* Taking out of GLSL what only a reader sees. */
#ifndef GESSO_GLSL_CLEAN_H
#define GESSO_GLSL_CLEAN_H

/* In place, and keeping all lines: comments and Unicode's spaces become plain spaces, and its
 * invisible marks go. Returns NULL, or where a comment starts that never ends. */
const char *gesso_glsl_clean(char *text);

#endif
