#include "formats/molecule/stream.h"

#include "base/error.h"
#include "base/memory.h"

enum {
    /* Newlines are counted this many bytes at a time, in vectors of 8-bit sums. */
    COUNTED_BYTES = 128
};

bool gesso_stream_pass_on_at(gesso_stream *stream, gesso_fault fault, size_t line,
                             const gesso_error *cause) {
    if (!stream->fault) {
        gesso_pass_on_at(&stream->error, stream->name, line, cause);
        stream->fault = gesso_is_out_of_memory(cause) ? GESSO_FAULT_BROKEN : fault;
    }
    return false;
}

bool gesso_stream_pass_on(gesso_stream *stream, const gesso_error *cause) {
    bool is_unfinished = stream->block.newline_added && stream->rest.length == 0;
    return gesso_stream_pass_on_at(stream, is_unfinished ? GESSO_FAULT_CUT : GESSO_FAULT_BROKEN,
                                   stream->line, cause);
}

bool gesso_stream_fail_at(gesso_stream *stream, gesso_fault fault, size_t line, const char *cause) {
    gesso_error written;
    gesso_fail(&written, "%s", cause);
    return gesso_stream_pass_on_at(stream, fault, line, &written);
}

bool gesso_stream_fail(gesso_stream *stream, const char *format, ...) {
    gesso_error cause;
    va_list list;
    va_start(list, format);
    gesso_write_message(&cause, format, list);
    va_end(list);
    return gesso_stream_pass_on(stream, &cause);
}

bool gesso_stream_cut(gesso_stream *stream) {
    if (gesso_input_is_cut(stream->input)) {
        gesso_error cause;
        gesso_fail(&cause, "the %s data is cut short", gesso_input_compression(stream->input));
        return gesso_stream_pass_on_at(stream, GESSO_FAULT_CUT, 0, &cause);
    }
    return gesso_stream_fail_at(stream, GESSO_FAULT_CUT, stream->line + stream->is_truncated,
                                stream->is_truncated
                                    ? "the file is cut short in the middle of a record"
                                    : "the file is cut short in the middle of a frame");
}

void gesso_stream_warn(gesso_stream *stream, const char *cause) {
    if (strcmp(cause, stream->latest_warning.message) != 0) {
        gesso_fail(&stream->latest_warning, "%s", cause);
        gesso_warn(&stream->warnings, "%s: %s", stream->name, cause);
    }
}

/* For a call that has been given the stream's error to fill in. */
static bool check(gesso_stream *stream, bool ok) {
    stream->fault = ok ? stream->fault : GESSO_FAULT_BROKEN;
    return ok;
}

bool gesso_stream_open(gesso_stream *stream, gesso_input *input, bool is_text,
                       gesso_cut_test *cut_test) {
    stream->name = gesso_input_name(input);
    stream->cut_test = cut_test;
    gesso_input_allow_cut(input);
    stream->lines = is_text ? gesso_lines_adopt(input, &stream->error) : NULL;
    if (is_text && !stream->lines) {
        return check(stream, false);
    }
    stream->input = input;
    return !is_text || gesso_stream_fill(stream) || !stream->fault;
}

void gesso_stream_close(gesso_stream *stream) {
    if (stream->lines) {
        gesso_lines_close(stream->lines);
    } else {
        gesso_input_close(stream->input);
    }
}

void gesso_stream_prefetch(gesso_stream *stream) {
    if (!stream->has_next && !stream->block.is_last) {
        stream->next_is_good = gesso_lines_read(stream->lines, &stream->next, &stream->next_error);
        stream->has_next = true;
    }
}

static void drop_cut_line(gesso_stream *stream) {
    gesso_line_block *block = &stream->block;
    stream->is_truncated = gesso_input_is_cut(stream->input);
    if (!block->newline_added) {
        /* An empty last block is given as a blank line. */
        block->text.length -= block->text.length == 1;
        return;
    }
    const char *newline = memrchr(block->text.start, '\n', block->text.length - 1);
    gesso_text before =
        gesso_text_between(block->text.start, newline ? newline + 1 : block->text.start);
    gesso_text last = gesso_text_between(gesso_text_end(before), gesso_text_end(block->text) - 1);
    stream->is_truncated |=
        stream->cut_test && gesso_text_trim(last).length > 0 && stream->cut_test(before, last);
    if (stream->is_truncated) {
        block->text = before;
        block->newline_added = false;
    }
}

bool gesso_stream_fill(gesso_stream *stream) {
    while (stream->rest.length == 0) {
        if (stream->block.is_last) {
            return false;
        }
        gesso_stream_prefetch(stream);
        if (!stream->next_is_good) {
            stream->error = stream->next_error;
            return check(stream, false);
        }
        stream->has_next = false;
        stream->block = stream->next;
        if (stream->block.is_last) {
            drop_cut_line(stream);
        }
        stream->rest = stream->block.text;
    }
    return true;
}

gesso_mark gesso_stream_tell(const gesso_stream *stream) {
    if (!stream->lines) {
        return (gesso_mark){.offset = gesso_input_tell(stream->input)};
    }
    return (gesso_mark){stream->block.offset + stream->block.text.length - stream->rest.length,
                        stream->line};
}

bool gesso_stream_seek(gesso_stream *stream, gesso_mark mark) {
    stream->fault = GESSO_FAULT_NONE;
    stream->line = mark.line;
    if (!stream->lines) {
        return check(stream, gesso_input_seek(stream->input, mark.offset, &stream->error));
    }
    /* The input has been read ahead of the present block. A mark in that stretch is reached through
     * the blocks, since going back to it would decompress the file from its start. */
    while (mark.offset >= stream->block.offset) {
        uint64_t into_block = mark.offset - stream->block.offset;
        if (into_block <= stream->block.text.length && stream->block.text.start) {
            stream->rest = gesso_text_after(stream->block.text, (size_t)into_block);
            return true;
        }
        stream->rest.length = 0;
        if (mark.offset >= gesso_input_tell(stream->input) || !gesso_stream_fill(stream)) {
            break;
        }
    }
    stream->block = (gesso_line_block){.offset = mark.offset};
    stream->rest = stream->block.text;
    stream->has_next = stream->is_truncated = false;
    return !stream->fault &&
           check(stream, gesso_lines_seek(stream->lines, mark.offset, &stream->error));
}

bool gesso_stream_peek(gesso_stream *stream, gesso_text *line) {
    if (!gesso_stream_fill(stream)) {
        return false;
    }
    gesso_text rest = stream->rest;
    *line = gesso_take_line(&rest);
    return true;
}

bool gesso_stream_next(gesso_stream *stream, gesso_text *line) {
    if (!gesso_stream_fill(stream)) {
        return false;
    }
    *line = gesso_take_line(&stream->rest);
    stream->line++;
    return true;
}

bool gesso_stream_next_filled(gesso_stream *stream, gesso_text *line) {
    while (gesso_stream_next(stream, line)) {
        *line = gesso_text_trim(*line);
        if (line->length > 0) {
            return true;
        }
    }
    return false;
}

bool gesso_stream_need(gesso_stream *stream, gesso_text *line) {
    if (gesso_stream_next(stream, line)) {
        return true;
    }
    gesso_stream_cut(stream);
    return false;
}

gesso_text gesso_take_lines(gesso_text *text, size_t *count) {
    const char *start = text->start;
    gesso_text rest = *text;
    size_t wanted = *count;
    while (wanted > COUNTED_BYTES && rest.length > COUNTED_BYTES) {
        uint8_t newlines = 0;
        for (size_t i = 0; i < COUNTED_BYTES; i++) {
            newlines = (uint8_t)(newlines + (rest.start[i] == '\n'));
        }
        wanted -= newlines;
        rest = gesso_text_after(rest, COUNTED_BYTES);
    }
    for (; wanted > 0 && rest.length > 0; wanted--) {
        gesso_take_line(&rest);
    }
    *text = rest;
    *count = wanted;
    return gesso_text_between(start, rest.start);
}

bool gesso_stream_skip_lines(gesso_stream *stream, size_t count) {
    while (count > 0 && gesso_stream_fill(stream)) {
        size_t before = count;
        gesso_take_lines(&stream->rest, &count);
        stream->line += before - count;
    }
    return count == 0 || gesso_stream_cut(stream);
}

bool gesso_stream_next_bytes(gesso_stream *stream, void *buffer, size_t size) {
    size_t read;
    if (!check(stream, gesso_input_read(stream->input, buffer, size, &read, &stream->error))) {
        return false;
    }
    if (read < size && (read > 0 || gesso_input_is_cut(stream->input))) {
        gesso_stream_cut(stream);
    }
    return read == size;
}

bool gesso_stream_need_bytes(gesso_stream *stream, void *buffer, size_t size) {
    return gesso_stream_next_bytes(stream, buffer, size) || gesso_stream_cut(stream);
}

bool gesso_stream_skip_bytes(gesso_stream *stream, uint64_t size) {
    /* Reading the last byte shows that the file has it. */
    gesso_mark last = {.offset = gesso_input_tell(stream->input) + size - 1};
    uint8_t byte;
    return size == 0 ||
           (gesso_stream_seek(stream, last) && gesso_stream_need_bytes(stream, &byte, 1));
}
