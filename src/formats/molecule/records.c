#include "formats/molecule/records.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    SLICE_COUNT = 8,
    /* Starting threads would cost a small file or frame more than they save. */
    SERIAL_BYTES = 1 << 18,
    /* Lines that are read one at a time keep their record on the stack. */
    MOST_RECORD_WORDS = 64
};

/* A record is stored as its line's number within the slice, and then its own words. */
typedef uint64_t word;

typedef struct slice {
    gesso_text text; /* what is left to parse */
    word *words;
    size_t word_count, capacity;
    size_t first_line, line_count;
    gesso_line_kind ending; /* GESSO_LINE_RECORD if all the text was parsed */
    gesso_error cause;
} slice;

typedef struct batch {
    slice slices[SLICE_COUNT];
    size_t count;
} batch;

typedef struct pipeline {
    gesso_stream *stream;
    const gesso_records_desc *desc;
    size_t record_words;
    batch *parsing, *adding;
    atomic_size_t first_unwanted; /* of the slices being parsed */
    bool prefetches;
    bool added;
} pipeline;

static void parse_slice(const pipeline *work, slice *parsed) {
    /* Copies, because the thread that adds records writes near the originals. */
    const gesso_records_desc desc = *work->desc;
    size_t stride = 1 + work->record_words;
    gesso_text text = parsed->text;
    parsed->word_count = parsed->line_count = 0;
    parsed->ending = GESSO_LINE_RECORD;
    while (text.length > 0) {
        size_t needed = parsed->word_count + stride;
        if (needed > parsed->capacity && !gesso_reserve(&parsed->words, &parsed->capacity, needed,
                                                        sizeof(word), &parsed->cause)) {
            parsed->ending = GESSO_LINE_FAULT;
            break;
        }
        word *record = parsed->words + parsed->word_count;
        gesso_text rest = text;
        gesso_line_kind kind =
            desc.parse(desc.layout, gesso_take_line(&rest), record + 1, &parsed->cause);
        if (kind == GESSO_LINE_FAULT || kind == GESSO_LINE_STOP) {
            parsed->ending = kind;
            break;
        }
        record[0] = ++parsed->line_count;
        parsed->word_count += kind == GESSO_LINE_RECORD ? stride : 0;
        text = rest;
    }
    parsed->text = text;
}

/* `rest` starts at the line that could not be parsed. */
static void blame(const gesso_records_desc *desc, gesso_text rest, gesso_error *cause) {
    gesso_text line = gesso_take_line(&rest);
    if (desc->blame) {
        desc->blame(desc->user, line, cause);
    }
    gesso_fail_because(cause, cause, "%s%s", cause->message, gesso_unseen_cause(line));
}

static bool add_batch(const pipeline *work, batch *added) {
    const gesso_records_desc desc = *work->desc;
    size_t stride = 1 + work->record_words;
    gesso_error cause;
    for (slice *part = added->slices; part < added->slices + added->count; part++) {
        for (size_t at = 0; at < part->word_count; at += stride) {
            size_t line = part->first_line + (size_t)part->words[at];
            if (!desc.add(desc.user, part->words + at + 1, line, &cause)) {
                return gesso_stream_pass_on_at(work->stream, GESSO_FAULT_BROKEN, line, &cause);
            }
        }
        if (part->ending == GESSO_LINE_FAULT) {
            blame(&desc, part->text, &part->cause);
            return gesso_stream_pass_on_at(work->stream, GESSO_FAULT_BROKEN,
                                           part->first_line + part->line_count + 1, &part->cause);
        }
    }
    added->count = 0;
    return true;
}

static void run_task(void *user, size_t index, size_t thread) {
    (void)thread;
    pipeline *work = user;
    if (index == 0) {
        work->added = add_batch(work, work->adding);
        if (work->prefetches) {
            gesso_stream_prefetch(work->stream);
        }
    } else if (index - 1 < work->first_unwanted) {
        slice *parsed = &work->parsing->slices[index - 1];
        parse_slice(work, parsed);
        if (parsed->ending != GESSO_LINE_RECORD) {
            work->first_unwanted = index;
        }
    }
}

static void split(gesso_text rest, batch *filled) {
    for (size_t i = 0; i < SLICE_COUNT; i++) {
        const char *start = rest.start;
        if (rest.length > 0) {
            rest = gesso_text_after(rest, (rest.length - 1) / (SLICE_COUNT - i));
            gesso_take_line(&rest);
        }
        filled->slices[i].text = gesso_text_between(start, rest.start);
    }
}

/* Moves the stream past the parsed lines. Returns whether the run goes on. */
static bool accept_batch(gesso_stream *stream, batch *parsed) {
    for (parsed->count = 0; parsed->count < SLICE_COUNT;) {
        slice *part = &parsed->slices[parsed->count++];
        part->first_line = stream->line;
        stream->line += part->line_count;
        stream->rest = gesso_text_between(part->text.start, gesso_text_end(stream->rest));
        if (part->ending != GESSO_LINE_RECORD) {
            return false;
        }
    }
    return true;
}

static bool read_in_parallel(gesso_stream *stream, const gesso_records_desc *desc,
                             size_t *lines_left) {
    batch batches[2] = {0};
    pipeline work = {stream,      desc,        gesso_divide_up(desc->record_bytes, sizeof(word)),
                     &batches[0], &batches[1], .added = true};
    bool goes_on = true;
    while (goes_on && work.added && *lines_left > 0 && gesso_stream_fill(stream)) {
        gesso_text rest = stream->rest;
        split(desc->is_counted ? gesso_take_lines(&rest, lines_left) : rest, work.parsing);
        work.first_unwanted = SLICE_COUNT;
        work.prefetches = *lines_left > 0;
        gesso_parallel_for(1 + SLICE_COUNT, run_task, &work);
        goes_on = accept_batch(stream, work.parsing);
        batch *parsed = work.parsing;
        work.parsing = work.adding;
        work.adding = parsed;
    }
    bool ok = work.added && add_batch(&work, work.adding);
    for (size_t i = 0; i < SLICE_COUNT; i++) {
        free(batches[0].slices[i].words);
        free(batches[1].slices[i].words);
    }
    return ok;
}

bool gesso_read_records(gesso_stream *stream, const gesso_records_desc *desc) {
    size_t lines_left = desc->is_counted ? desc->line_count : SIZE_MAX;
    word record[MOST_RECORD_WORDS];
    size_t serial_bytes = desc->record_bytes <= sizeof record ? SERIAL_BYTES : 0;
    gesso_error cause;
    for (size_t bytes = 0; lines_left > 0 && gesso_stream_fill(stream); lines_left--) {
        if (bytes >= serial_bytes) {
            read_in_parallel(stream, desc, &lines_left);
            break;
        }
        gesso_text rest = stream->rest;
        gesso_text line = gesso_take_line(&rest);
        gesso_line_kind kind = desc->parse(desc->layout, line, record, &cause);
        if (kind == GESSO_LINE_STOP) {
            break;
        }
        if (kind == GESSO_LINE_FAULT) {
            blame(desc, stream->rest, &cause);
        }
        stream->rest = rest;
        stream->line++;
        bytes += line.length + 1;
        if (kind == GESSO_LINE_FAULT ||
            (kind == GESSO_LINE_RECORD && !desc->add(desc->user, record, stream->line, &cause))) {
            return gesso_stream_pass_on(stream, &cause);
        }
    }
    return desc->is_counted && lines_left > 0 ? gesso_stream_cut(stream) : !stream->fault;
}
