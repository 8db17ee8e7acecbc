#include "os/output.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/system.h"
#include "os/write.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* As many as Linux follows. */
    MOST_LINKS = 40,
    /* Less the umask. */
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777
};

#define DESCRIPTOR_FOLDER "/proc/self/fd"

struct gesso_output {
    char name[PATH_MAX];
    /* The file to replace, with links followed. Empty when writing directly, and once committed. */
    char target[PATH_MAX];
    char temporary[PATH_MAX];
    bool temporary_exists;
    /* Negative once finished. */
    int descriptor;
    /* The errno of the first failure, which bars a commit. */
    int failure;
};

/* Functions here that take no gesso_error leave their cause in errno, for this to report. */
static bool check(gesso_output *output, bool ok, gesso_error *error) {
    if (!ok && !output->failure) {
        output->failure = errno;
    }
    if (!output->failure) {
        return true;
    }
    gesso_fail_at(error, output->name, 0, "cannot write: %s", strerror(output->failure));
    return gesso_set_system_code(error, output->failure);
}

/* `path` may be `result`. */
static bool path_beside(char result[PATH_MAX], const char *path, const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - path) : 0;
    size_t name_size = strlen(name) + 1;
    if (folder_length + name_size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(result, path, folder_length);
    memcpy(result + folder_length, name, name_size);
    return true;
}

/* Unlike realpath(), also follows a link to a file that does not exist yet. */
static bool follow_links(char path[PATH_MAX]) {
    for (int i = 0; i < MOST_LINKS; i++) {
        char link[PATH_MAX] = "";
        if (readlink(path, link, sizeof link - 1) < 0) {
            return true;
        }
        if (!path_beside(path, path, link)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

static bool choose_temporary_name(gesso_output *output) {
    uint64_t random;
    if (getentropy(&random, sizeof random) != 0) {
        return false;
    }
    char name[NAME_MAX];
    snprintf(name, sizeof name, ".gesso-%016" PRIx64, random);
    return path_beside(output->temporary, output->target, name);
}

/* A file with no name vanishes even if the process is killed. Not every file system has them. */
static bool open_temporary(gesso_output *output, mode_t mode) {
#if GESSO_ON_LINUX
    char folder[PATH_MAX];
    if (access(DESCRIPTOR_FOLDER, X_OK) == 0 && path_beside(folder, output->target, ".")) {
        output->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    }
#endif
    if (output->descriptor < 0) {
        output->descriptor = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
        output->temporary_exists = output->descriptor >= 0;
    }
    return output->descriptor >= 0;
}

static bool open_file(gesso_output *output, const char *path) {
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return output->descriptor >= 0;
    }
    /* Renaming would replace even a read-only file. */
    if (exists ? faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 : errno != ENOENT || !path[0]) {
        return false;
    }
    mode_t mode = exists ? earlier.st_mode & PERMISSION_BITS : NEW_FILE_MODE;
    if (!path_beside(output->target, "", path) || !follow_links(output->target) ||
        !choose_temporary_name(output) || !open_temporary(output, mode)) {
        return false;
    }
    /* Owner and mode are kept as far as this user and the file system allow. */
    if (exists) {
        (void)!fchown(output->descriptor, earlier.st_uid, (gid_t)-1);
        (void)!fchown(output->descriptor, (uid_t)-1, earlier.st_gid);
        fchmod(output->descriptor, mode);
    }
    return true;
}

static bool open_standard_output(gesso_output *output) {
    output->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return output->descriptor >= 0;
}

gesso_output *gesso_output_open(const char *path, gesso_error *error) {
    gesso_output *output = gesso_allocate(1, sizeof *output, error);
    if (!output) {
        gesso_blame(error, path);
        return NULL;
    }
    bool is_standard = strcmp(path, "-") == 0;
    snprintf(output->name, sizeof output->name, "%s", is_standard ? "standard output" : path);
    output->descriptor = -1;
    if (!check(output, is_standard ? open_standard_output(output) : open_file(output, path),
               error)) {
        gesso_output_close(output);
        return NULL;
    }
    return output;
}

void gesso_output_close(gesso_output *output) {
    if (!output) {
        return;
    }
    if (output->descriptor >= 0) {
        close(output->descriptor);
    }
    if (output->temporary_exists) {
        unlink(output->temporary);
    }
    free(output);
}

bool gesso_output_write(gesso_output *output, const void *data, size_t size, gesso_error *error) {
    return check(output, gesso_write_all(output->descriptor, data, size), error);
}

bool gesso_output_can_seek(const gesso_output *output) {
    return output->target[0] != '\0';
}

bool gesso_output_seek(gesso_output *output, size_t offset, gesso_error *error) {
    return check(output, lseek(output->descriptor, (off_t)offset, SEEK_SET) >= 0, error);
}

bool gesso_output_is_empty(const gesso_output *output) {
    struct stat status;
    return gesso_output_can_seek(output) && fstat(output->descriptor, &status) == 0 &&
           status.st_size == 0;
}

int gesso_output_descriptor(const gesso_output *output) {
    return output->descriptor;
}

static bool name_and_close(gesso_output *output) {
    if (output->target[0] && !output->temporary_exists) {
        char source[NAME_MAX];
        snprintf(source, sizeof source, DESCRIPTOR_FOLDER "/%d", output->descriptor);
        if (linkat(AT_FDCWD, source, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0) {
            return false;
        }
        output->temporary_exists = true;
    }
    int descriptor = output->descriptor;
    output->descriptor = -1;
    return close(descriptor) == 0;
}

bool gesso_output_finish(gesso_output *output, gesso_error *error) {
    return check(output, output->descriptor < 0 || name_and_close(output), error);
}

bool gesso_output_commit(gesso_output *output, gesso_error *error) {
    if (!gesso_output_finish(output, error)) {
        return false;
    }
    if (output->target[0] &&
        !check(output, rename(output->temporary, output->target) == 0, error)) {
        return false;
    }
    output->target[0] = '\0';
    output->temporary_exists = false;
    return true;
}
