/* Reading a text file in blocks of whole lines, so that one block can be parsed while the next is
 * read. A UTF-8 byte-order mark is dropped. */
#ifndef GESSO_OS_LINES_H
#define GESSO_OS_LINES_H

#include "base/text.h"
#include "os/input.h"

typedef struct gesso_lines gesso_lines;

/* GESSO_BYTES_PADDING bytes past the text can be read. */
typedef struct gesso_line_block {
    gesso_text text; /* ends in a newline */
    uint64_t offset; /* of the text, in the inflated file */
    bool is_last;
    bool newline_added; /* the file did not end in one, so its last line may be cut */
} gesso_line_block;

enum {
    /* Also the limit on a line's length. */
    GESSO_LINE_BLOCK_BYTES = 1 << 20
};

/* Takes over `input`, on failure too. Every error here names it. */
gesso_lines *gesso_lines_adopt(gesso_input *input, gesso_error *error);
void gesso_lines_close(gesso_lines *lines);

/* Makes the next block start at `offset`, even after the last. */
bool gesso_lines_seek(gesso_lines *lines, uint64_t offset, gesso_error *error);

/* A block stays valid during the next call, and no longer. Do not call again after the last. */
bool gesso_lines_read(gesso_lines *lines, gesso_line_block *block, gesso_error *error);

/* Takes the first line off text that ends in a newline, and gives it without its LF or CRLF. */
static inline gesso_text gesso_take_line(gesso_text *text) {
    const char *start = text->start;
    const char *newline = memchr(start, '\n', text->length);
    *text = gesso_text_between(newline + 1, gesso_text_end(*text));
    return gesso_text_between(start, newline - (newline > start && newline[-1] == '\r'));
}

#endif
