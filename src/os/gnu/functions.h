/* The functions of glibc that Gesso uses and that Apple's or Emscripten's C library lacks. For
 * those systems the build puts this before every source. */
#ifndef GESSO_OS_GNU_FUNCTIONS_H
#define GESSO_OS_GNU_FUNCTIONS_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *gesso_memrchr(const void *bytes, int wanted, size_t size);
void gesso_qsort_r(void *items, size_t count, size_t size,
                   int (*compare)(const void *, const void *, void *), void *user);
void *gesso_reallocarray(void *items, size_t count, size_t size);
int gesso_strverscmp(const char *a, const char *b);
void gesso_tdestroy(void *root, void (*release)(void *));

/* Both have one by this name only in some versions, and Apple's takes other arguments. */
#define qsort_r gesso_qsort_r
#define reallocarray gesso_reallocarray

#ifdef __APPLE__
#define mempcpy(to, from, size) ((void *)((char *)memcpy(to, from, size) + (size)))
#define memrchr gesso_memrchr
#define sincosf __sincosf
#define strverscmp gesso_strverscmp
#define tdestroy gesso_tdestroy
#endif

/* A page has one thread, and its linker refuses storage for others. */
#ifdef __EMSCRIPTEN__
#define _Thread_local
#define STBI_NO_THREAD_LOCALS
#endif

#endif
