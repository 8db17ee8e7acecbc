/* Molfiles and SD files, in the V2000 and V3000 forms of BIOVIA's CTfile formats. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/atom_ids.h"
#include "formats/molecule/fields.h"
#include "molecule/classify.h"
#include "molecule/elements.h"

#include <stdlib.h>

enum {
    HEADER_LINES = 3,
    COUNT_WIDTH = 3,
    COORDINATE_WIDTH = 10,
    /* Hydrogen bonds are drawn by no style. */
    HYDROGEN_BOND = 10
};

static const char V3000_PREFIX[] = "M  V30 ";

typedef struct sdf_record {
    gesso_stream *stream;
    gesso_builder *builder;
    gesso_atom_ids ids;
    gesso_string joined; /* a line that is continued */
    gesso_error cause;
} sdf_record;

static bool check(sdf_record *record, bool ok) {
    return ok || gesso_stream_pass_on(record->stream, &record->cause);
}

static bool add_atom(sdf_record *record, int64_t id, gesso_text symbol, const float position[3]) {
    gesso_site site = {.atom = {.element = gesso_element_by_symbol(symbol), .is_hetero = true},
                       .residue_name = gesso_text_from("UNL"),
                       .residue_number = 1};
    site.atom.element = gesso_text_equals(symbol, "T") ? GESSO_HYDROGEN : site.atom.element;
    memcpy(site.atom.position, position, sizeof site.atom.position);
    /* A query's list of elements may be of any length. */
    memcpy(site.atom.name.text, symbol.start, GESSO_MIN(symbol.length, sizeof site.atom.name - 1));
    return (symbol.length > 0 || gesso_fail(&record->cause, "the atom has no symbol")) &&
           gesso_atom_ids_add(&record->ids, id, &record->cause) &&
           gesso_builder_add_site(record->builder, &site, &record->cause);
}

/* The types past these are those of queries. */
static gesso_bond_order order_of_type(int64_t type) {
    return type > 0 && type <= GESSO_BOND_AROMATIC ? (gesso_bond_order)type : GESSO_BOND_UNKNOWN;
}

/* Takes two numbers of three columns each, which may touch, or else two words, off a line. */
static bool take_pair(gesso_text *line, int64_t pair[2]) {
    gesso_text whole = *line;
    gesso_text first = gesso_text_next_word(line);
    if (first.length <= COUNT_WIDTH && gesso_field_integer(first, &pair[0])) {
        gesso_text second = gesso_text_next_word(line);
        if (second.length <= COUNT_WIDTH && gesso_field_integer(second, &pair[1])) {
            return true;
        }
    }
    *line = gesso_text_after(whole, 2 * COUNT_WIDTH);
    return gesso_field_integer(gesso_text_columns(whole, 0, COUNT_WIDTH), &pair[0]) &&
           gesso_field_integer(gesso_text_columns(whole, COUNT_WIDTH, COUNT_WIDTH), &pair[1]);
}

static bool read_v2000_atom(sdf_record *record, gesso_text line, int64_t id) {
    float position[3];
    gesso_text rest = line;
    if (!gesso_take_position(&rest, position, &record->cause)) {
        /* Large coordinates touch. */
        if (!gesso_columns_position(line, COORDINATE_WIDTH, 1, position, NULL)) {
            return gesso_blame_numbered_atom(&record->cause, id, gesso_text_from(""));
        }
        rest = gesso_text_after(line, 3 * COORDINATE_WIDTH);
    }
    return add_atom(record, id, gesso_text_next_word(&rest), position);
}

static bool read_v2000(sdf_record *record, const int64_t counts[2]) {
    gesso_text line;
    for (int64_t id = 1; id <= counts[0]; id++) {
        if (!gesso_stream_need(record->stream, &line) ||
            !check(record, read_v2000_atom(record, line, id))) {
            return false;
        }
    }
    for (int64_t i = 0; i < counts[1]; i++) {
        int64_t ends[2];
        if (!gesso_stream_need(record->stream, &line)) {
            return false;
        }
        if (!take_pair(&line, ends)) {
            return gesso_stream_fail(record->stream, "a bond needs the numbers of two atoms");
        }
        int64_t type = 0;
        gesso_field_integer(gesso_text_next_word(&line), &type);
        if (!check(record, gesso_add_bond_by_ids(record->builder, &record->ids, ends,
                                                 order_of_type(type), &record->cause))) {
            return false;
        }
    }
    return true;
}

/* Gives a line less its prefix. A hyphen at its end joins it to the next, even within a word. */
static bool next_v3000_line(sdf_record *record, gesso_text *line) {
    record->joined.length = 0;
    for (bool is_first = true; gesso_stream_need(record->stream, line); is_first = false) {
        if (gesso_text_starts_with(*line, V3000_PREFIX)) {
            *line = gesso_text_after(*line, strlen(V3000_PREFIX));
        } else if (!gesso_text_equals(gesso_text_next_word(line), "M") ||
                   !gesso_text_equals(gesso_text_next_word(line), "V30")) {
            return gesso_stream_fail(record->stream, "the V3000 table stops before its END CTAB");
        } else {
            *line = gesso_text_after(*line, 1);
        }
        while (line->length > 0 && gesso_is_space(gesso_text_end(*line)[-1])) {
            line->length--;
        }
        bool goes_on = line->length > 0 && gesso_text_end(*line)[-1] == '-';
        line->length -= goes_on;
        if ((goes_on || !is_first) &&
            !check(record, gesso_string_append(&record->joined, *line, &record->cause))) {
            return false;
        }
        if (!goes_on) {
            *line = is_first ? *line : gesso_string_text(&record->joined);
            return true;
        }
    }
    return false;
}

static bool read_v3000_atom(sdf_record *record, int64_t id, gesso_text rest) {
    gesso_text symbol = gesso_text_next_word(&rest);
    if (gesso_text_equals(symbol, "NOT") || gesso_text_equals(symbol, "\"NOT")) {
        gesso_text_next_word(&rest);
    }
    float position[3];
    return gesso_take_position(&rest, position, &record->cause)
               ? add_atom(record, id, symbol, position)
               : gesso_blame_numbered_atom(&record->cause, id, symbol);
}

static bool read_v3000_bond(sdf_record *record, gesso_text rest) {
    int64_t values[3];
    for (int i = 0; i < 3; i++) {
        if (!gesso_field_integer(gesso_text_next_word(&rest), &values[i])) {
            return gesso_fail(&record->cause, "a bond needs a type and the numbers of two atoms");
        }
    }
    return values[0] == HYDROGEN_BOND ||
           gesso_add_bond_by_ids(record->builder, &record->ids, values + 1,
                                 order_of_type(values[0]), &record->cause);
}

/* Reads the first table. Those of R-groups and templates follow it. */
static bool read_v3000(sdf_record *record) {
    int64_t stated_count = -1;
    bool in_atoms = false;
    bool in_bonds = false;
    for (gesso_text line; next_v3000_line(record, &line);) {
        gesso_text first = gesso_text_next_word(&line);
        int64_t id;
        if ((in_atoms || in_bonds) && gesso_field_integer(first, &id)) {
            if (!check(record, in_atoms ? read_v3000_atom(record, id, line)
                                        : read_v3000_bond(record, line))) {
                return false;
            }
            continue;
        }
        gesso_text second = gesso_text_next_word(&line);
        bool is_end = gesso_text_equals(first, "END");
        if ((in_atoms || in_bonds) && !is_end) {
            return gesso_stream_fail(record->stream,
                                     "'%.*s' is not the number of an atom or a bond",
                                     GESSO_QUOTE(first));
        }
        if (is_end && gesso_text_equals(second, "CTAB")) {
            size_t count = record->builder->view.atom_count;
            return (int64_t)count == stated_count ||
                   gesso_stream_fail(record->stream,
                                     "the table has %zu atoms, which is not what COUNTS says",
                                     count);
        }
        if (gesso_text_equals(first, "COUNTS")) {
            gesso_field_integer(second, &stated_count);
        }
        in_atoms = !is_end && gesso_text_equals(second, "ATOM");
        in_bonds = !is_end && gesso_text_equals(second, "BOND");
    }
    return false;
}

static bool has_version(gesso_text line, const char *version) {
    line = gesso_text_trim(line);
    return line.length > strlen(version) &&
           gesso_text_equals_any_case(gesso_text_after(line, line.length - strlen(version)),
                                      version);
}

/* The header's lines may be blank, and blank lines get lost or added, so the version is sought. */
static bool find_counts(gesso_stream *stream, int64_t counts[2], bool *is_v3000) {
    size_t filled_count = 0;
    gesso_text line;
    for (size_t i = 0; gesso_stream_next(stream, &line); i++) {
        *is_v3000 = has_version(line, "V3000");
        if ((i == HEADER_LINES || *is_v3000 || has_version(line, "V2000")) &&
            take_pair(&(gesso_text){line.start, line.length}, counts)) {
            return (counts[0] >= 0 && counts[1] >= 0) ||
                   gesso_stream_fail(stream, "a count is negative");
        }
        filled_count += gesso_text_trim(line).length > 0;
        if (filled_count > HEADER_LINES) {
            return gesso_stream_fail(
                stream, "the counts of atoms and bonds must be on a record's fourth line");
        }
    }
    return filled_count > 0 && gesso_stream_cut(stream);
}

/* The last record needs no "$$$$" if it has its "M  END". */
static bool skip_to_end(gesso_stream *stream) {
    bool has_end = false;
    for (gesso_text line; gesso_stream_next_filled(stream, &line);) {
        if (gesso_text_starts_with(line, "$$$$")) {
            return true;
        }
        has_end |= line.start[0] == 'M' &&
                   gesso_text_equals(gesso_text_trim(gesso_text_after(line, 1)), "END");
    }
    return has_end || gesso_stream_cut(stream);
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    int64_t counts[2] = {0};
    bool is_v3000 = false;
    if (!find_counts(&source->stream, counts, &is_v3000)) {
        return false;
    }
    bool ok = true;
    if (builder) {
        sdf_record record = {&source->stream, .builder = builder};
        ok = is_v3000 ? read_v3000(&record) : read_v2000(&record, counts);
        /* Converters write a table with no bonds for atoms whose bonds they do not know. */
        builder->view.has_all_bonds = builder->view.bond_count > 0;
        gesso_names_free(&record.ids.others);
        free(record.joined.bytes);
    }
    return ok && skip_to_end(&source->stream);
}

const gesso_molecule_reader gesso_sdf_reader = {.read = read_frame};
