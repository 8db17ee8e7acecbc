#include "os/file_facts.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* POSIX has no extended attributes, so elsewhere a file keeps no notes. */
#if defined(__linux__)
#include <sys/xattr.h>
#elif defined(__APPLE__) && __has_include(<sys/xattr.h>)
#include <sys/xattr.h>
#define setxattr(path, name, note, size, flags) setxattr(path, name, note, size, 0, flags)
#define getxattr(path, name, note, size) getxattr(path, name, note, size, 0, 0)
#else
#define setxattr(path, name, note, size, flags)                                                    \
    (void)(path), (void)(name), (void)(note), (void)(size)
#define getxattr(path, name, note, size) ((void)(path), (void)(name), (void)(note), -1)
#endif

gesso_file_facts gesso_file_facts_of(const char *path, FILE *standard) {
    struct stat status;
    bool is_standard = strcmp(path, "-") == 0;
    if (is_standard && !standard) {
        return (gesso_file_facts){.failure = ENOENT};
    }
    if ((is_standard ? fstat(fileno(standard), &status) : stat(path, &status)) != 0) {
        return (gesso_file_facts){.failure = errno};
    }
    return (gesso_file_facts){S_ISDIR(status.st_mode) ? EISDIR : 0,
                              S_ISREG(status.st_mode),
                              {(uint64_t)status.st_dev, status.st_ino},
                              (uint64_t)status.st_size,
                              (uint64_t)status.st_mtim.tv_sec * 1000000000U +
                                  (uint64_t)status.st_mtim.tv_nsec};
}

void gesso_file_store_note(const char *path, const char *name, const void *note, size_t size) {
    setxattr(path, name, note, size, 0);
}

bool gesso_file_load_note(const char *path, const char *name, void *note, size_t size) {
    return getxattr(path, name, note, size) == (ssize_t)size;
}
