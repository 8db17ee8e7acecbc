#include "base/input.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    STORED_BYTES = 1 << 17,
    GZIP_FIRST_BYTE = 0x1f,
    GZIP_SECOND_BYTE = 0x8b
};

struct gesso_input {
    const char *path;
    FILE *file;
    bool is_gzip;
    /* For a plain file too, next_in and avail_in mark the bytes of `stored` not yet handed out. */
    struct inflate_state inflater;
    uint8_t stored[STORED_BYTES];
};

static bool read_stored(gesso_input *input, void *buffer, size_t capacity, size_t *size,
                        gesso_error *error) {
    *size = fread(buffer, 1, capacity, input->file);
    return !ferror(input->file) || gesso_fail_at(error, input->path, 0, "%s", strerror(errno));
}

static bool refill(gesso_input *input, gesso_error *error) {
    if (input->inflater.avail_in > 0) {
        return true;
    }
    size_t size;
    bool ok = read_stored(input, input->stored, STORED_BYTES, &size, error);
    input->inflater.next_in = input->stored;
    input->inflater.avail_in = (uint32_t)size;
    return ok;
}

static bool start_reading(gesso_input *input, gesso_error *error) {
    input->file = fopen(input->path, "rbe");
    if (!input->file) {
        return gesso_fail_at(error, input->path, 0, "%s", strerror(errno));
    }
    isal_inflate_init(&input->inflater);
    input->inflater.crc_flag = ISAL_GZIP;
    if (!refill(input, error)) {
        return false;
    }
    input->is_gzip = input->stored[0] == GZIP_FIRST_BYTE && input->stored[1] == GZIP_SECOND_BYTE;
    return input->inflater.avail_in > 0 ||
           gesso_fail_at(error, input->path, 0, "the file is empty");
}

gesso_input *gesso_input_open(const char *path, gesso_error *error) {
    gesso_input *input = gesso_allocate(1, sizeof *input, error);
    if (!input) {
        gesso_blame(error, path);
        return NULL;
    }
    input->path = path;
    if (!start_reading(input, error)) {
        gesso_input_close(input);
        return NULL;
    }
    return input;
}

void gesso_input_close(gesso_input *input) {
    if (input && input->file) {
        fclose(input->file);
    }
    free(input);
}

/* Moves on to the next gzip member, if one follows. Zeros after a member are tape padding. */
static void start_next_member(struct inflate_state *inflater) {
    while (inflater->avail_in > 0 && *inflater->next_in == 0) {
        inflater->next_in++;
        inflater->avail_in--;
    }
    if (inflater->avail_in > 0) {
        isal_inflate_reset(inflater);
        inflater->crc_flag = ISAL_GZIP;
    }
}

static bool read_gzip(gesso_input *input, uint8_t *buffer, size_t capacity, size_t *size,
                      gesso_error *error) {
    struct inflate_state *inflater = &input->inflater;
    while (*size < capacity) {
        if (!refill(input, error)) {
            return false;
        }
        bool at_end = inflater->avail_in == 0;
        if (inflater->block_state == ISAL_BLOCK_FINISH) {
            if (at_end) {
                return true;
            }
            start_next_member(inflater);
            continue;
        }
        inflater->next_out = buffer + *size;
        inflater->avail_out = (uint32_t)GESSO_MIN(capacity - *size, (size_t)INT32_MAX);
        if (isal_inflate(inflater) != ISAL_DECOMP_OK) {
            return gesso_fail_at(error, input->path, 0, "the gzip data is damaged");
        }
        size_t reached = (size_t)(inflater->next_out - buffer);
        if (at_end && reached == *size && inflater->block_state != ISAL_BLOCK_FINISH) {
            return gesso_fail_at(error, input->path, 0, "the gzip data is cut short");
        }
        *size = reached;
    }
    return true;
}

bool gesso_input_read(gesso_input *input, void *buffer, size_t capacity, size_t *size,
                      gesso_error *error) {
    *size = 0;
    if (input->is_gzip) {
        return read_gzip(input, buffer, capacity, size, error);
    }
    size_t held = GESSO_MIN(capacity, input->inflater.avail_in);
    memcpy(buffer, input->inflater.next_in, held);
    input->inflater.next_in += held;
    input->inflater.avail_in -= (uint32_t)held;
    bool ok = read_stored(input, (uint8_t *)buffer + held, capacity - held, size, error);
    *size += held;
    return ok;
}

static bool read_rest(gesso_input *input, size_t limit_bytes, gesso_bytes *bytes,
                      gesso_error *error) {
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
    bool ok = input && read_rest(input, limit_bytes, bytes, error);
    gesso_input_close(input);
    if (!ok) {
        free(bytes->data);
        *bytes = (gesso_bytes){0};
    }
    return ok;
}
