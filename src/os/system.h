/* Which forms of this folder's calls a build takes. */
#ifndef GESSO_OS_SYSTEM_H
#define GESSO_OS_SYSTEM_H

/* Where Linux has a better call than POSIX, both are here. The tests define GESSO_PLAIN_POSIX to
 * run the plain forms on Linux too. */
#if defined(__linux__) && !defined(GESSO_PLAIN_POSIX)
#define GESSO_ON_LINUX 1
#else
#define GESSO_ON_LINUX 0
#endif

#endif
