#include "os/lines.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    /* How much of a file's start shows whether it is text. */
    SAMPLE_BYTES = 1024
};

struct gesso_lines {
    const char *path;
    gesso_input *input;
    char *buffers[2];
    size_t blocks_read;
    gesso_text unfinished_line; /* in the buffer last filled */
};

gesso_lines *gesso_lines_adopt(gesso_input *input, gesso_error *error) {
    gesso_lines *lines = gesso_allocate(1, sizeof *lines, error);
    if (!lines) {
        gesso_blame(error, gesso_input_name(input));
        gesso_input_close(input);
        return NULL;
    }
    lines->path = gesso_input_name(input);
    lines->unfinished_line = gesso_text_from("");
    lines->input = input;
    return lines;
}

bool gesso_lines_seek(gesso_lines *lines, uint64_t offset, gesso_error *error) {
    lines->unfinished_line = gesso_text_from("");
    return gesso_input_seek(lines->input, offset, error);
}

void gesso_lines_close(gesso_lines *lines) {
    if (lines) {
        gesso_input_close(lines->input);
        free(lines->buffers[0]);
        free(lines->buffers[1]);
        free(lines);
    }
}

static bool check_start(const gesso_lines *lines, gesso_text *text, gesso_error *error) {
    *text = gesso_text_after_byte_order_mark(*text);
    if (memchr(text->start, 0, GESSO_MIN(text->length, (size_t)SAMPLE_BYTES))) {
        return gesso_fail_at(error, lines->path, 0, "binary or UTF-16 data, not plain text");
    }
    gesso_text rest = gesso_text_trim(*text);
    if (!memchr(rest.start, '\n', rest.length) && memchr(rest.start, '\r', rest.length)) {
        return gesso_fail_at(error, lines->path, 1, "lines end in CR alone, not in LF or CRLF");
    }
    return true;
}

bool gesso_lines_read(gesso_lines *lines, gesso_line_block *block, gesso_error *error) {
    char **buffer = &lines->buffers[lines->blocks_read % 2];
    if (!*buffer) {
        *buffer = gesso_allocate_aligned(GESSO_LINE_BLOCK_BYTES + GESSO_BYTES_PADDING, 1, error);
        if (!*buffer) {
            return gesso_blame(error, lines->path);
        }
    }
    size_t kept = lines->unfinished_line.length;
    uint64_t offset = gesso_input_tell(lines->input) - kept;
    size_t size;
    memcpy(*buffer, lines->unfinished_line.start, kept);
    if (!gesso_input_read(lines->input, *buffer + kept, GESSO_LINE_BLOCK_BYTES - kept, &size,
                          error)) {
        return false;
    }
    size += kept;
    char *end = *buffer + size;
    memset(end, 0, GESSO_BYTES_PADDING);
    *block = (gesso_line_block){{*buffer, size}, .is_last = size < GESSO_LINE_BLOCK_BYTES};
    lines->blocks_read++;
    if (offset == 0 && !check_start(lines, &block->text, error)) {
        return false;
    }
    block->offset = offset + (uint64_t)(block->text.start - *buffer);
    if (block->is_last) {
        if (block->text.length == 0 || end[-1] != '\n') {
            block->newline_added = block->text.length > 0 && end[-1] != '\r';
            block->text.length++;
            *end = '\n';
        }
        return true;
    }
    const char *newline = memrchr(block->text.start, '\n', block->text.length);
    if (!newline) {
        return gesso_fail_at(error, lines->path, 0, "a line is longer than the limit of %d MB",
                             GESSO_LINE_BLOCK_BYTES >> 20);
    }
    block->text = gesso_text_between(block->text.start, newline + 1);
    lines->unfinished_line = gesso_text_between(newline + 1, end);
    return true;
}
