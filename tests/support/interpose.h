/* For a test program that defines a GL function, to see the library's calls on their way. */
#ifndef TESTS_SUPPORT_INTERPOSE_H
#define TESTS_SUPPORT_INTERPOSE_H

#include <GLES3/gl3.h>
#include <dlfcn.h>

/* The driver's own function of that name. */
#define DRIVERS(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

#endif
