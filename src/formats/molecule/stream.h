/* A place in a molecule file, read by lines or by bytes, that can go back to a mark. A function
 * that returns false has either come to the end, or set `fault` and `error`. */
#ifndef GESSO_FORMATS_MOLECULE_STREAM_H
#define GESSO_FORMATS_MOLECULE_STREAM_H

#include "os/lines.h"

typedef enum gesso_fault {
    GESSO_FAULT_NONE,
    GESSO_FAULT_CUT, /* the file stops short, and what came before is good */
    GESSO_FAULT_BROKEN
} gesso_fault;

typedef struct gesso_mark {
    uint64_t offset;
    size_t line;
} gesso_mark;

/* Whether a file's last line, which has no newline, stops short. `before` is some whole lines. */
typedef bool gesso_cut_test(gesso_text before, gesso_text line);

typedef struct gesso_stream {
    const char *name;
    gesso_input *input;
    gesso_warnings warnings;
    gesso_fault fault;
    gesso_error error, latest_warning;

    gesso_lines *lines; /* NULL for a binary file */
    gesso_cut_test *cut_test;
    gesso_line_block block;
    gesso_text rest; /* of the block */
    size_t line;     /* the number of the line last taken */
    bool
        is_truncated; /* the end is in this block, and is known to be cut. Only whole lines show. */

    gesso_line_block next;
    bool has_next, next_is_good;
    gesso_error next_error;
} gesso_stream;

/* Takes over `input`. Close the stream even on failure. `cut_test` may be NULL. */
bool gesso_stream_open(gesso_stream *stream, gesso_input *input, bool is_text,
                       gesso_cut_test *cut_test);
void gesso_stream_close(gesso_stream *stream);

gesso_mark gesso_stream_tell(const gesso_stream *stream);
bool gesso_stream_seek(gesso_stream *stream, gesso_mark mark);

/* Moves to the next block if `rest` is empty. The block before stays valid until a prefetch. */
bool gesso_stream_fill(gesso_stream *stream);
/* Reads the next block ahead of need. Another thread may meanwhile use the present one. */
void gesso_stream_prefetch(gesso_stream *stream);

/* A line is valid until the next is asked for. */
bool gesso_stream_peek(gesso_stream *stream, gesso_text *line);
bool gesso_stream_next(gesso_stream *stream, gesso_text *line);
/* The next line that is not blank, trimmed. */
bool gesso_stream_next_filled(gesso_stream *stream, gesso_text *line);

/* For these the end of the file is a cut. */
bool gesso_stream_need(gesso_stream *stream, gesso_text *line);
bool gesso_stream_skip_lines(gesso_stream *stream, size_t count);
bool gesso_stream_need_bytes(gesso_stream *stream, void *buffer, size_t size);
bool gesso_stream_skip_bytes(gesso_stream *stream, uint64_t size);

/* As gesso_stream_need_bytes, but the file may end before the first. */
bool gesso_stream_next_bytes(gesso_stream *stream, void *buffer, size_t size);

/* Takes up to `*count` lines off text that ends in a newline, and lowers `*count` by as many. */
gesso_text gesso_take_lines(gesso_text *text, size_t *count);

/* These five return false, and keep a fault that is already set. */
bool gesso_stream_fail(gesso_stream *stream, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool gesso_stream_fail_at(gesso_stream *stream, gesso_fault fault, size_t line, const char *cause);
bool gesso_stream_pass_on(gesso_stream *stream, const gesso_error *cause);
bool gesso_stream_pass_on_at(gesso_stream *stream, gesso_fault fault, size_t line,
                             const gesso_error *cause);
bool gesso_stream_cut(gesso_stream *stream);

/* Does not repeat the latest warning, since frames are read again and again. */
void gesso_stream_warn(gesso_stream *stream, const char *cause);

#endif
