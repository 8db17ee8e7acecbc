#include "support.h"

#include "os/input.h"

#include <fcntl.h>
#include <unistd.h>

static gesso_error error;

/* Inputs name other files, and may read only those of the working folder. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(gesso_read_file) __real_gesso_read_file;
bool __wrap_gesso_read_file(const char *path, size_t limit_bytes, gesso_bytes *bytes,
                            gesso_error *failure) {
    *bytes = (gesso_bytes){0};
    return strchr(path, '/') || strcmp(path, "-") == 0
               ? gesso_fail(failure, "that file is elsewhere")
               : __real_gesso_read_file(path, limit_bytes, bytes, failure);
}

/* To give one format all of a run's time, FUZZ_START is what its inputs start with. */
__typeof__(LLVMFuzzerTestOneInput) __real_LLVMFuzzerTestOneInput;
int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *start = getenv("FUZZ_START");
    bool is_wanted =
        !start || gesso_text_starts_with((gesso_text){(const char *)data, size}, start);
    return is_wanted ? __real_LLVMFuzzerTestOneInput(data, size) : 0;
}
// NOLINTEND(bugprone-reserved-identifier)

gesso_text take_until(gesso_text *rest, const char *mark) {
    const char *found = memmem(rest->start, rest->length, mark, strlen(mark));
    gesso_text taken = gesso_text_between(rest->start, found ? found : gesso_text_end(*rest));
    *rest = gesso_text_after(*rest, taken.length + (found ? strlen(mark) : 0));
    return taken;
}

char *copy_string(gesso_text text) {
    char *copy = strndup(text.start, text.length);
    require(copy);
    return copy;
}

const char *write_file(const char *name, gesso_text content) {
    /* Emptying or removing the file would cost more than parsing it. */
    int file = open(name, O_WRONLY | O_CREAT, 0600);
    require(file >= 0 && write(file, content.start, content.length) == (ssize_t)content.length);
    require(ftruncate(file, (off_t)content.length) == 0 && close(file) == 0);
    return name;
}

gesso_error *fresh_error(void) {
    error.message[0] = '\0';
    return &error;
}

void check_error(void) {
    require(error.message[0] && !strchr(error.message, '\n'));
}
