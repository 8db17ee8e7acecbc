#include "os/input.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/decompress.h"
#include "os/file_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STORED_BYTES = 1 << 17,
    DISCARD_BYTES = 1 << 16
};

struct gesso_input {
    const char *path;
    FILE *file;
    off_t origin; /* where the file stood at first; negative for a pipe */
    uint64_t offset;
    gesso_progress progress;
    off_t stored_size; /* for the progress; 0 for a pipe */
    bool allows_cut, is_cut;
    const char *compression;
    gesso_decompressor *decompressor; /* NULL for a plain file */
    gesso_flow flow; /* its input is the bytes of `stored` that have not been used */
    uint8_t stored[STORED_BYTES];
};

static bool check_call(const gesso_input *input, bool ok, gesso_error *error) {
    return ok || gesso_fail_system(error, input->path, errno);
}

static bool read_stored(gesso_input *input, void *buffer, size_t capacity, size_t *size,
                        gesso_error *error) {
    *size = fread(buffer, 1, capacity, input->file);
    if (!check_call(input, !ferror(input->file), error)) {
        return false;
    }
    double share =
        input->stored_size > 0 ? (double)ftello(input->file) / (double)input->stored_size : 0;
    return gesso_report_progress(&input->progress, input->path, GESSO_MIN(share, 1), error);
}

static bool refill(gesso_input *input, gesso_error *error) {
    if (input->flow.input_size > 0) {
        return true;
    }
    input->flow.input = input->stored;
    return read_stored(input, input->stored, STORED_BYTES, &input->flow.input_size, error);
}

static bool start_reading(gesso_input *input, gesso_error *error) {
    input->offset = 0;
    if (!refill(input, error)) {
        return false;
    }
    size_t size = input->flow.input_size;
    if (size == 0) {
        return gesso_fail_at(error, input->path, 0, "the file is empty");
    }
    const char *compression = gesso_compression_of(input->stored, size);
    gesso_decompressor *fresh =
        compression ? gesso_decompressor_create(input->stored, size, error) : NULL;
    if (compression && !fresh) {
        return gesso_blame(error, input->path);
    }
    gesso_decompressor_destroy(input->decompressor);
    input->decompressor = fresh;
    input->compression = compression;
    return true;
}

gesso_input *gesso_input_adopt(FILE *file, const char *name, gesso_error *error) {
    gesso_input *input = gesso_allocate(1, sizeof *input, error);
    if (!input) {
        fclose(file);
        gesso_blame(error, name);
        return NULL;
    }
    input->path = name;
    input->file = file;
    input->origin = ftello(file);
    if (!start_reading(input, error)) {
        gesso_input_close(input);
        return NULL;
    }
    return input;
}

gesso_input *gesso_input_open(const char *path, gesso_error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    const char *name = is_standard ? "standard input" : path;
    FILE *file =
        is_standard ? fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "rb") : fopen(path, "rbe");
    if (!file) {
        gesso_fail_system(error, name, errno);
        return NULL;
    }
    gesso_file_log_add(path, NULL);
    return gesso_input_adopt(file, name, error);
}

gesso_input *gesso_input_from_bytes(const void *data, size_t size, const char *name,
                                    gesso_error *error) {
    /* The stream keeps a NUL after what is written. */
    FILE *file = fmemopen(NULL, size + 1, "w+b");
    if (file && fwrite(data, 1, size, file) == size && fseek(file, 0, SEEK_SET) == 0) {
        return gesso_input_adopt(file, name, error);
    }
    gesso_fail_memory(error);
    gesso_blame(error, name);
    if (file) {
        fclose(file);
    }
    return NULL;
}

size_t gesso_input_stored_size(const gesso_input *input) {
    struct stat status;
    bool is_known = fstat(fileno(input->file), &status) == 0 && S_ISREG(status.st_mode);
    return is_known ? (size_t)status.st_size : 0;
}

void gesso_input_set_progress(gesso_input *input, gesso_progress progress) {
    input->progress = progress;
    input->stored_size = progress.report ? (off_t)gesso_input_stored_size(input) : 0;
}

const char *gesso_input_name(const gesso_input *input) {
    return input->path;
}

void gesso_input_rename(gesso_input *input, const char *name) {
    input->path = name;
}

const char *gesso_input_compression(const gesso_input *input) {
    return input->compression;
}

void gesso_input_keep_compressed(gesso_input *input) {
    gesso_decompressor_destroy(input->decompressor);
    input->decompressor = NULL;
}

void gesso_input_allow_cut(gesso_input *input) {
    input->allows_cut = true;
}

bool gesso_input_is_cut(const gesso_input *input) {
    return input->is_cut;
}

void gesso_input_close(gesso_input *input) {
    if (input) {
        fclose(input->file);
        gesso_decompressor_destroy(input->decompressor);
    }
    free(input);
}

static bool read_compressed(gesso_input *input, void *buffer, size_t capacity, size_t *size,
                            gesso_error *error) {
    gesso_flow *flow = &input->flow;
    flow->output = buffer;
    flow->output_size = capacity;
    while (flow->output_size > 0) {
        if (!refill(input, error)) {
            return false;
        }
        bool at_end = flow->input_size == 0;
        if (!gesso_decompressor_step(input->decompressor, flow, error)) {
            return gesso_blame(error, input->path);
        }
        size_t reached = capacity - flow->output_size;
        if (at_end && gesso_decompressor_is_at_rest(input->decompressor)) {
            *size = reached;
            return true;
        }
        if (at_end && reached == *size) {
            input->is_cut = true;
            return input->allows_cut ||
                   gesso_fail_at(error, input->path, 0, "the %s data is cut short",
                                 input->compression);
        }
        *size = reached;
    }
    return true;
}

static bool read_plain(gesso_input *input, void *buffer, size_t capacity, size_t *size,
                       gesso_error *error) {
    size_t held = GESSO_MIN(capacity, input->flow.input_size);
    memcpy(buffer, input->flow.input, held);
    input->flow.input += held;
    input->flow.input_size -= held;
    bool ok = read_stored(input, (uint8_t *)buffer + held, capacity - held, size, error);
    *size += held;
    return ok;
}

bool gesso_input_read(gesso_input *input, void *buffer, size_t capacity, size_t *size,
                      gesso_error *error) {
    *size = 0;
    bool ok = input->decompressor ? read_compressed(input, buffer, capacity, size, error)
                                  : read_plain(input, buffer, capacity, size, error);
    input->offset += *size;
    return ok;
}

uint64_t gesso_input_tell(const gesso_input *input) {
    return input->offset;
}

static bool move_file(gesso_input *input, uint64_t offset, gesso_error *error) {
    input->offset = offset;
    input->flow.input_size = 0;
    return check_call(input, fseeko(input->file, input->origin + (off_t)offset, SEEK_SET) == 0,
                      error);
}

bool gesso_input_seek(gesso_input *input, uint64_t offset, gesso_error *error) {
    bool is_back = offset < input->offset;
    if (!input->decompressor && input->origin >= 0 &&
        (is_back || offset - input->offset > BUFSIZ)) {
        return move_file(input, offset, error);
    }
    if (is_back && !(move_file(input, 0, error) && start_reading(input, error))) {
        return false;
    }
    uint8_t discarded[DISCARD_BYTES];
    for (size_t size = 1; size > 0 && input->offset < offset;) {
        size_t wanted = (size_t)GESSO_MIN(offset - input->offset, sizeof discarded);
        if (!gesso_input_read(input, discarded, wanted, &size, error)) {
            return false;
        }
    }
    return true;
}

bool gesso_input_make_seekable(gesso_input *input, gesso_error *error) {
    if (input->origin >= 0) {
        return true;
    }
    FILE *copy = tmpfile();
    bool ok = copy != NULL;
    for (size_t size = input->flow.input_size; ok && size > 0;) {
        ok = fwrite(input->stored, 1, size, copy) == size &&
             read_stored(input, input->stored, STORED_BYTES, &size, NULL);
    }
    if (!ok || fflush(copy) != 0) {
        gesso_fail_at(error, input->path, 0, "cannot copy to a temporary file: %s",
                      strerror(errno));
        ok = false;
    }
    if (copy) {
        fclose(input->file);
        input->file = copy;
        input->origin = 0;
    }
    return ok && move_file(input, 0, error) && start_reading(input, error);
}

bool gesso_input_read_all(gesso_input *input, size_t limit_bytes, gesso_bytes *bytes,
                          gesso_error *error) {
    *bytes = (gesso_bytes){0};
    struct stat status = {0};
    fstat(fileno(input->file), &status);
    size_t expected = (size_t)status.st_size;
    size_t capacity = 0;
    while (expected <= limit_bytes) {
        /* One byte more than expected shows whether the file ends there. */
        if (!gesso_reserve(&bytes->data, &capacity, expected + 1 + GESSO_BYTES_PADDING, 1, error)) {
            return gesso_blame(error, input->path);
        }
        size_t room = capacity - GESSO_BYTES_PADDING - bytes->size;
        size_t size;
        if (!gesso_input_read(input, bytes->data + bytes->size, room, &size, error)) {
            return false;
        }
        bytes->size += size;
        expected = bytes->size;
        if (size < room && expected <= limit_bytes) {
            memset(bytes->data + bytes->size, 0, GESSO_BYTES_PADDING);
            return true;
        }
    }
    return gesso_fail_at(error, input->path, 0, "larger than the limit of %zu MB",
                         limit_bytes >> 20);
}

bool gesso_read_file(const char *path, size_t limit_bytes, gesso_bytes *bytes, gesso_error *error) {
    *bytes = (gesso_bytes){0};
    gesso_input *input = gesso_input_open(path, error);
    bool ok = input && gesso_input_read_all(input, limit_bytes, bytes, error);
    gesso_input_close(input);
    if (!ok) {
        free(bytes->data);
        *bytes = (gesso_bytes){0};
    }
    return ok;
}
