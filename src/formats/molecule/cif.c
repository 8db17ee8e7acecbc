#include "formats/molecule/cif.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "formats/molecule/last_line.h"

#include <stdlib.h>

enum {
    UNWANTED = GESSO_CIF_MOST_COLUMNS, /* the slot for values that nobody reads */
    MOST_LOOP_TAGS = 1024,
    ROW_END_BYTES = 16
};

typedef enum parser_state {
    BETWEEN_ITEMS,
    AFTER_TAG,
    IN_LOOP_TAGS,
    IN_LOOP_VALUES
} parser_state;

typedef struct loop_layout {
    uint8_t slots[MOST_LOOP_TAGS]; /* where each tag's value goes in `values` */
    size_t tag_count;
} loop_layout;

/* A category's items outside loops are its one row. They may lie anywhere in their data block. */
typedef struct single_row {
    gesso_string values[UNWANTED];
    size_t line; /* of the first; 0 for none */
} single_row;

typedef struct cif_parser {
    const gesso_cif_reading *reading;
    gesso_line_block block;
    size_t rows_left;
    gesso_error cause;
    size_t line;

    parser_state state;
    const gesso_cif_category *category; /* NULL in one that is not wanted */
    loop_layout loop, first_loop;       /* the latter is of the first category's first rows */
    size_t next_tag;
    gesso_cif_row row;
    gesso_text values[UNWANTED + 1];
    gesso_string kept[UNWANTED]; /* values that must outlive their block of lines */
    bool in_text_field, in_save_frame;

    /* Of the data block. */
    single_row singles[GESSO_CIF_MOST_CATEGORIES];
    bool has_tag[UNWANTED]; /* in the first category */

    const char *unterminated_end; /* of a file with no final newline */
    char previous_row_end[ROW_END_BYTES];
    size_t previous_row_line; /* on which it ended */
} cif_parser;

/* Copies the values of an unfinished row out of the block that is about to go. */
static bool keep_values(cif_parser *parser) {
    for (size_t slot = 0; slot < UNWANTED; slot++) {
        gesso_text *value = &parser->values[slot];
        gesso_string *kept = &parser->kept[slot];
        bool is_being_filled =
            parser->in_text_field && parser->loop.slots[parser->next_tag] == slot;
        if (value->length == 0 || is_being_filled) {
            *value = gesso_text_from("");
        } else if (value->start != kept->bytes) {
            kept->length = 0;
            if (!gesso_string_append(kept, *value, &parser->cause)) {
                return false;
            }
            value->start = kept->bytes;
        }
    }
    return true;
}

static bool emit_row(cif_parser *parser) {
    if (!parser->category || parser->rows_left == 0) {
        return true;
    }
    parser->rows_left--;
    if (parser->category == parser->reading->categories && parser->first_loop.tag_count == 0) {
        parser->first_loop = parser->loop;
    }
    if (!parser->category->read_row(parser->reading->user, &parser->row, &parser->cause)) {
        parser->line = parser->row.line;
        return false;
    }
    return true;
}

static void clear_values(cif_parser *parser) {
    for (size_t slot = 0; slot < UNWANTED; slot++) {
        parser->values[slot] = gesso_text_from("");
    }
}

/* Ends a loop, or a tag and its value. */
static bool end_item(cif_parser *parser) {
    if (parser->state == AFTER_TAG) {
        return gesso_fail(&parser->cause, "a tag has no value");
    }
    if (parser->state == IN_LOOP_VALUES && parser->next_tag != 0) {
        parser->line = parser->row.line;
        return gesso_fail(&parser->cause, "the loop's last row has %zu of its %zu values",
                          parser->next_tag, parser->loop.tag_count);
    }
    parser->state = BETWEEN_ITEMS;
    parser->category = NULL;
    parser->loop.tag_count = 0;
    parser->previous_row_end[0] = 0;
    clear_values(parser);
    return true;
}

static bool end_data_block(cif_parser *parser) {
    bool ok = true;
    for (size_t i = 0; ok && i < parser->reading->category_count; i++) {
        single_row *single = &parser->singles[i];
        for (size_t slot = 0; slot < UNWANTED; slot++) {
            parser->values[slot] = gesso_string_text(&single->values[slot]);
            single->values[slot].length = 0;
        }
        parser->category = single->line ? &parser->reading->categories[i] : NULL;
        parser->row.line = single->line;
        single->line = 0;
        ok = emit_row(parser);
    }
    parser->row.data_block++;
    parser->category = NULL;
    clear_values(parser);
    memset(parser->has_tag, 0, sizeof parser->has_tag);
    return ok;
}

static const gesso_cif_category *find_category(const cif_parser *parser, gesso_text tag) {
    for (size_t i = 0; !parser->in_save_frame && i < parser->reading->category_count; i++) {
        if (gesso_text_starts_any_case(tag, parser->reading->categories[i].name)) {
            return &parser->reading->categories[i];
        }
    }
    return NULL;
}

static uint8_t find_slot(const gesso_cif_category *category, gesso_text tag) {
    for (uint8_t slot = 0; category && slot < category->column_count; slot++) {
        gesso_text column =
            gesso_text_between(tag.start + strlen(category->name), gesso_text_end(tag));
        if (gesso_text_equals_any_case(column, category->columns[slot])) {
            return slot;
        }
    }
    return UNWANTED;
}

static bool take_tag(cif_parser *parser, gesso_text tag) {
    const gesso_cif_category *category = find_category(parser, tag);
    uint8_t slot = find_slot(category, tag);
    if (category == parser->reading->categories && slot != UNWANTED) {
        if (parser->has_tag[slot]) {
            return gesso_fail(&parser->cause, "%.*s is given twice in one data block",
                              GESSO_QUOTE(tag));
        }
        parser->has_tag[slot] = true;
    }
    if (parser->state == IN_LOOP_TAGS) {
        if (parser->loop.tag_count == MOST_LOOP_TAGS) {
            return gesso_fail(&parser->cause, "more than the limit of %d columns", MOST_LOOP_TAGS);
        }
        parser->category = parser->category ? parser->category : category;
        parser->loop.slots[parser->loop.tag_count++] =
            category == parser->category ? slot : UNWANTED;
        return true;
    }
    if (parser->state != BETWEEN_ITEMS && !end_item(parser)) {
        return false;
    }
    parser->category = category;
    parser->loop.slots[0] = slot;
    parser->state = AFTER_TAG;
    return true;
}

/* A file's very last value looks cut if it is less of a number than the one in the row before. */
static bool looks_cut(gesso_text value, const char *previous_text) {
    gesso_text previous = gesso_text_from(previous_text);
    double number;
    return gesso_parse_real(previous.start, gesso_text_end(previous), &number) &&
           value.length > 0 &&
           (gesso_count_decimals(value) < gesso_count_decimals(previous) ||
            (value.length < previous.length &&
             memcmp(value.start, previous.start, value.length) == 0));
}

static bool end_row(cif_parser *parser, gesso_text last) {
    parser->next_tag = 0;
    parser->previous_row_line = parser->line;
    if (!parser->category) {
        return true;
    }
    if (parser->unterminated_end && gesso_text_end(last) == parser->unterminated_end &&
        looks_cut(last, parser->previous_row_end)) {
        return gesso_fail(&parser->cause, "the file ends in the middle of a value");
    }
    size_t length = GESSO_MIN(last.length, (size_t)ROW_END_BYTES - 1);
    memcpy(parser->previous_row_end, last.start, length);
    parser->previous_row_end[length] = 0;
    return emit_row(parser);
}

static bool take_value_outside_loop(cif_parser *parser, gesso_text value) {
    if (parser->state != AFTER_TAG) {
        return gesso_fail(&parser->cause, "'%.*s' follows no tag: this is not valid CIF",
                          GESSO_QUOTE(value));
    }
    parser->state = BETWEEN_ITEMS;
    if (parser->loop.slots[0] == UNWANTED) {
        return true;
    }
    single_row *single = &parser->singles[parser->category - parser->reading->categories];
    gesso_string *stored = &single->values[parser->loop.slots[0]];
    single->line = single->line ? single->line : parser->line;
    stored->length = 0;
    return gesso_string_append(stored, value, &parser->cause);
}

static inline bool take_value(cif_parser *parser, gesso_text value) {
    if (parser->next_tag == 0) {
        if (parser->loop.tag_count == 0) {
            return take_value_outside_loop(parser, value);
        }
        parser->state = IN_LOOP_VALUES;
        parser->row.line = parser->line;
    }
    parser->values[parser->loop.slots[parser->next_tag]] = value;
    return ++parser->next_tag < parser->loop.tag_count || end_row(parser, value);
}

/* An unquoted word with an underscore where the reserved words have theirs. */
static bool take_possible_keyword(cif_parser *parser, gesso_text word) {
    bool is_loop = gesso_text_equals_any_case(word, "loop_");
    bool is_data = gesso_text_starts_any_case(word, "data_");
    bool is_save = gesso_text_starts_any_case(word, "save_");
    if (!is_loop && !is_data && !is_save && !gesso_text_equals_any_case(word, "stop_")) {
        return take_value(parser, word);
    }
    bool ok = end_item(parser) && (!is_data || end_data_block(parser));
    parser->state = is_loop ? IN_LOOP_TAGS : BETWEEN_ITEMS;
    /* A save frame's items are not its block's. A bare "save_" ends it. */
    if (is_save || is_data) {
        parser->in_save_frame = is_save && word.length > strlen("save_");
    }
    return ok;
}

/* A quote ends only where space follows it. Returns what comes after, or NULL. */
static const char *take_quoted(cif_parser *parser, const char *open) {
    const char *close = open + 1;
    for (; *close != *open || !gesso_is_space(close[1]); close++) {
        if (*close == '\n') {
            gesso_fail(&parser->cause, "a quoted value is not closed");
            return NULL;
        }
    }
    return take_value(parser, gesso_text_between(open + 1, close)) ? close + 1 : NULL;
}

static inline bool take_word(cif_parser *parser, gesso_text word) {
    if (word.start[0] == '_') {
        return take_tag(parser, word);
    }
    if (word.start[4] == '_' && word.length > 4) {
        return take_possible_keyword(parser, word);
    }
    word.length -= word.length == 1 && (word.start[0] == '.' || word.start[0] == '?');
    return take_value(parser, word);
}

/* Before each value, in case it starts a row. */
static inline void mark_row(cif_parser *parser, const char *value) {
    if (parser->next_tag == 0) {
        parser->row.start = (gesso_mark){
            parser->block.offset + (uint64_t)(value - parser->block.text.start), parser->line - 1};
    }
}

/* A line end follows the text, and stops every scan. */
static bool parse_words(cif_parser *parser, gesso_text text) {
    const char *end = gesso_text_end(text);
    for (const char *at = text.start; at < end;) {
        if (gesso_is_space(*at)) {
            at++;
        } else if (*at == '#') {
            break;
        } else if (*at == '\'' || *at == '"') {
            mark_row(parser, at);
            at = take_quoted(parser, at);
            if (!at) {
                return false;
            }
        } else {
            const char *start = at;
            mark_row(parser, start);
            while (!gesso_is_space(*++at)) {
            }
            if (!take_word(parser, gesso_text_between(start, at++))) {
                return false;
            }
        }
    }
    return true;
}

/* A line that starts with a semicolon, or lies between two such. */
static bool parse_text_field(cif_parser *parser, gesso_text line, bool is_delimiter) {
    bool is_expected = parser->state == AFTER_TAG || parser->loop.tag_count > 0;
    uint8_t slot = is_expected ? parser->loop.slots[parser->next_tag] : UNWANTED;
    gesso_string *field = slot == UNWANTED ? NULL : &parser->kept[slot];
    gesso_text rest = {line.start + is_delimiter, line.length - is_delimiter};
    if (is_delimiter && parser->in_text_field) {
        parser->in_text_field = false;
        gesso_text value = field ? gesso_text_trim(gesso_string_text(field)) : gesso_text_from("");
        return take_value(parser, value) && parse_words(parser, rest);
    }
    if (is_delimiter) {
        mark_row(parser, line.start);
    }
    parser->in_text_field = true;
    if (field && is_delimiter) {
        field->length = 0;
    }
    return !field || (gesso_string_append(field, rest, &parser->cause) &&
                      gesso_string_append(field, gesso_text_from("\n"), &parser->cause));
}

static bool end_file(cif_parser *parser) {
    if (parser->in_text_field || parser->state == IN_LOOP_TAGS) {
        return gesso_fail(&parser->cause, "the file ends in the middle of a %s",
                          parser->in_text_field ? "text field" : "loop");
    }
    return end_item(parser);
}

/* Parses what is left of the stream's block, or until the wanted rows are read. */
static bool parse_block(cif_parser *parser) {
    gesso_stream *stream = parser->reading->stream;
    gesso_text rest = stream->rest;
    parser->block = stream->block;
    parser->unterminated_end = stream->block.newline_added ? gesso_text_end(rest) - 1 : NULL;
    bool ok = true;
    while (ok && rest.length > 0 && parser->rows_left > 0) {
        gesso_text line = gesso_take_line(&rest);
        bool is_delimiter = line.start[0] == ';';
        parser->line++;
        ok = is_delimiter || parser->in_text_field ? parse_text_field(parser, line, is_delimiter)
                                                   : parse_words(parser, line);
    }
    stream->rest = rest;
    stream->line = parser->line;
    return (ok && (rest.length > 0 || keep_values(parser))) ||
           gesso_stream_pass_on(stream, &parser->cause);
}

/* One block is parsed while the next is read. */
static void run_step(void *user, size_t index, size_t thread) {
    (void)thread;
    cif_parser *parser = user;
    if (index == 0) {
        parse_block(parser);
    } else {
        gesso_stream_prefetch(parser->reading->stream);
    }
}

static bool read_file(gesso_cif_reading *reading) {
    gesso_stream *stream = reading->stream;
    gesso_error cause;
    cif_parser *parser = reading->file = gesso_allocate(1, sizeof *parser, &cause);
    if (!parser) {
        return gesso_stream_pass_on(stream, &cause);
    }
    parser->reading = reading;
    parser->row.values = parser->values;
    parser->rows_left = SIZE_MAX;
    end_item(parser);
    while (!stream->fault && gesso_stream_fill(stream)) {
        gesso_parallel_for(stream->block.is_last ? 1 : 2, run_step, parser);
    }
    if (stream->fault || stream->is_truncated) {
        gesso_stream_cut(stream);
    } else if (!end_file(parser)) {
        /* Part of a row at the end of a whole line tells of a value too many or too few before. */
        bool is_shifted = parser->next_tag != 0 && parser->row.line == parser->previous_row_line &&
                          !stream->block.newline_added;
        gesso_stream_pass_on_at(stream, is_shifted ? GESSO_FAULT_BROKEN : GESSO_FAULT_CUT,
                                parser->line, &parser->cause);
    }
    /* The whole models before a cut need these rows too. */
    if (stream->fault != GESSO_FAULT_BROKEN && !end_data_block(parser)) {
        stream->fault = GESSO_FAULT_NONE;
        gesso_stream_pass_on_at(stream, GESSO_FAULT_BROKEN, parser->line, &parser->cause);
    }
    return !stream->fault;
}

static bool read_rows(gesso_cif_reading *reading, gesso_mark first, size_t count) {
    gesso_stream *stream = reading->stream;
    cif_parser *parser = reading->file;
    parser->state = IN_LOOP_VALUES;
    parser->category = reading->categories;
    parser->loop = parser->first_loop;
    parser->next_tag = 0;
    parser->in_text_field = parser->in_save_frame = false;
    parser->previous_row_end[0] = 0;
    parser->line = first.line;
    parser->rows_left = count;
    clear_values(parser);
    bool ok = gesso_stream_seek(stream, first);
    while (ok && parser->rows_left > 0) {
        ok = gesso_stream_fill(stream) ? parse_block(parser) : gesso_stream_cut(stream);
    }
    return ok;
}

static void destroy_parser(void *file) {
    cif_parser *parser = file;
    for (size_t slot = 0; parser && slot < UNWANTED; slot++) {
        free(parser->kept[slot].bytes);
        for (size_t i = 0; i < GESSO_CIF_MOST_CATEGORIES; i++) {
            free(parser->singles[i].values[slot].bytes);
        }
    }
    free(parser);
}

const gesso_cif_syntax gesso_cif_text = {read_file, read_rows, destroy_parser};
