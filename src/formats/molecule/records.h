/* Reading a long run of lines, each of which is one record. Slices of one block are parsed on all
 * cores, while one core adds the records of the block before, in order, and reads the block after.
 */
#ifndef GESSO_FORMATS_MOLECULE_RECORDS_H
#define GESSO_FORMATS_MOLECULE_RECORDS_H

#include "formats/molecule/stream.h"

typedef enum gesso_line_kind {
    GESSO_LINE_FAULT, /* the value of false, which gesso_fail returns */
    GESSO_LINE_RECORD,
    GESSO_LINE_IGNORED,
    GESSO_LINE_STOP /* the first line after the run. It is left in the stream. */
} gesso_line_kind;

typedef struct gesso_records_desc {
    /* If the lines are counted, a file with fewer is cut. Else they go on to a stop or the end. */
    bool is_counted;
    size_t line_count;
    size_t record_bytes;
    /* Called on many threads at once. A record may point into its line. Errors give the cause. */
    gesso_line_kind (*parse)(const void *layout, gesso_text line, void *record, gesso_error *error);
    const void *layout;
    /* Called for each record in turn, on any thread. */
    bool (*add)(void *user, const void *record, size_t line, gesso_error *error);
    void *user;
    /* Optional: adds to the cause of a line's fault, once the records before it are added. */
    void (*blame)(void *user, gesso_text line, gesso_error *error);
} gesso_records_desc;

bool gesso_read_records(gesso_stream *stream, const gesso_records_desc *desc);

#endif
