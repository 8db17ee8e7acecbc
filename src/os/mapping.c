#include "os/mapping.h"

#include "os/paths.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

gesso_mapping gesso_mapping_open(const char *path) {
    int file = gesso_path_is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        return (gesso_mapping){0};
    }
    struct stat status;
    void *bytes = fstat(file, &status) == 0 ? mmap(NULL, (size_t)status.st_size,
                                                   PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0)
                                            : MAP_FAILED;
    close(file);
    return bytes == MAP_FAILED ? (gesso_mapping){0}
                               : (gesso_mapping){bytes, (size_t)status.st_size};
}

void gesso_mapping_close(gesso_mapping mapping) {
    if (mapping.bytes) {
        munmap(mapping.bytes, mapping.size);
    }
}

void gesso_mapping_drop_pages(gesso_mapping mapping) {
    if (mapping.bytes) {
        madvise(mapping.bytes, mapping.size, MADV_DONTNEED);
    }
}
