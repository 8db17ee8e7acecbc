/* Columns are those of the wwPDB's format 3.3, counted here from 0. */
#include "formats/molecule/pdb_header.h"

#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/moment.h"

#include <stdlib.h>

enum {
    NAME_WIDTH = 6,
    SERIAL_WIDTH = sizeof(gesso_pdb_serial),
    /* In old files, further columns list hydrogen bonds. */
    CONNECT_FIELDS = 5,
    NUMBER_WIDTH = 4,
    CELL_LENGTH_WIDTH = 9,
    CELL_ANGLE_WIDTH = 7
};

/* Where a helix or strand names each end. The chain's column is the first of two. */
typedef struct end_columns {
    size_t chain, number;
} end_columns;
static const end_columns HELIX_ENDS[] = {{18, 21}, {30, 33}};
static const end_columns SHEET_ENDS[] = {{20, 22}, {31, 33}};

/* What an atom's entry holds while serials are matched, if not its index plus one. */
static const uint32_t SHARED_SERIAL = UINT32_MAX;

static bool read_span(gesso_notes *notes, gesso_text line, uint8_t kind,
                      const end_columns columns[2], gesso_error *error) {
    gesso_place ends[2] = {0};
    for (int i = 0; i < 2; i++) {
        gesso_text code = gesso_text_columns(line, columns[i].number + NUMBER_WIDTH, 1);
        ends[i].chain = gesso_text_columns(line, columns[i].chain, 2);
        ends[i].insertion_code = gesso_text_first(code);
        if (!gesso_field_int32(gesso_text_columns(line, columns[i].number, NUMBER_WIDTH),
                               &ends[i].number)) {
            return true;
        }
    }
    return gesso_notes_add(notes, kind, ends, error);
}

static bool read_cell(gesso_text line, gesso_cell *cell) {
    double parameters[GESSO_CELL_PARAMETERS];
    gesso_text words = gesso_text_after(line, NAME_WIDTH);
    bool ok =
        gesso_take_numbers(&words, parameters, GESSO_CELL_PARAMETERS) == GESSO_CELL_PARAMETERS;
    /* Long edges touch. */
    for (size_t i = 0, column = NAME_WIDTH; !ok && i < GESSO_CELL_PARAMETERS; i++) {
        size_t width = i < 3 ? CELL_LENGTH_WIDTH : CELL_ANGLE_WIDTH;
        if (!gesso_field_real(gesso_text_columns(line, column, width), &parameters[i])) {
            return false;
        }
        column += width;
    }
    return gesso_cell_from_parameters(cell, parameters);
}

/* Simulations give the space group P 1, or none. */
static bool has_symmetry(gesso_text line) {
    enum {
        GROUP = 55,
        GROUP_WIDTH = 11
    };
    gesso_text group = gesso_text_columns(line, GROUP, GROUP_WIDTH);
    return gesso_is_letter(gesso_text_first(group)) && !gesso_text_equals(group, "P 1") &&
           !gesso_text_equals(group, "P1");
}

/* Serials of five digits touch, and some programs keep to no columns. */
static gesso_text take_serial(gesso_text *rest) {
    gesso_text after = *rest;
    gesso_text word = gesso_text_next_word(&after);
    size_t first_length = word.length % SERIAL_WIDTH ? word.length % SERIAL_WIDTH : SERIAL_WIDTH;
    word.length = GESSO_MIN(word.length, first_length);
    *rest = gesso_text_between(gesso_text_end(word), gesso_text_end(*rest));
    return word;
}

static bool read_connect(gesso_pdb_bonds *bonds, gesso_text line, gesso_error *error) {
    const size_t width = CONNECT_FIELDS * SERIAL_WIDTH;
    gesso_text rest = gesso_text_after(line, NAME_WIDTH);
    const char *limit = rest.start + GESSO_MIN(rest.length, width);
    uint32_t pair[3] = {[2] = GESSO_BOND_UNKNOWN};
    for (int i = 0; i < CONNECT_FIELDS; i++) {
        gesso_text serial = take_serial(&rest);
        if (serial.length == 0 || serial.start >= limit) {
            break;
        }
        if (!gesso_names_add_text(&bonds->serials, serial, &pair[i > 0], error) ||
            !gesso_reserve(&bonds->pairs, &bonds->capacity, bonds->count + 1, sizeof pair, error)) {
            return false;
        }
        /* Many programs name a partner twice for a double bond. */
        if (i > 1 && bonds->pairs[bonds->count - 1][1] == pair[1]) {
            uint32_t *order = &bonds->pairs[bonds->count - 1][2];
            *order = *order ? GESSO_BOND_TRIPLE : GESSO_BOND_DOUBLE;
        } else if (i > 0) {
            memcpy(bonds->pairs[bonds->count++], pair, sizeof pair);
        }
    }
    return true;
}

static bool tells_of_prediction(gesso_text line) {
    /* ESMFold and OpenFold start with the record for templates that CASP asks for. */
    if (gesso_text_starts_with(line, "PARENT ")) {
        return true;
    }
    if (gesso_text_starts_with(line, "TITLE")) {
        return gesso_text_has_any_case(line, "FOLD") && gesso_text_has_any_case(line, "PREDICTION");
    }
    /* The wwPDB's numbered remarks are thousands of lines, and never say so. */
    gesso_text number = gesso_text_columns(line, NAME_WIDTH, NUMBER_WIDTH);
    bool is_numbered = number.length == 3 && gesso_is_digit(number.start[0]);
    return gesso_text_starts_with(line, "REMARK") && !is_numbered &&
           gesso_text_has_any_case(line, "pLDDT");
}

bool gesso_pdb_read_header(gesso_pdb_header *header, gesso_text line, gesso_error *error) {
    if (gesso_text_starts_with(line, "CONECT")) {
        return read_connect(&header->bonds, line, error);
    }
    if (gesso_text_starts_with(line, "HELIX ")) {
        return read_span(&header->notes, line, GESSO_SECONDARY_HELIX, HELIX_ENDS, error);
    }
    if (gesso_text_starts_with(line, "SHEET ")) {
        return read_span(&header->notes, line, GESSO_SECONDARY_STRAND, SHEET_ENDS, error);
    }
    if (gesso_text_starts_with(line, "TITLE")) {
        header->moment = gesso_moment_in(line);
    }
    if (gesso_text_starts_with(line, "CRYST1")) {
        header->has_cell = read_cell(line, &header->cell);
        header->has_symmetry = has_symmetry(line);
    } else if (gesso_text_starts_with(line, "EXPDTA")) {
        header->is_measured = !gesso_text_has_any_case(line, "THEORETICAL");
    } else if (!header->is_measured) {
        header->is_predicted |= tells_of_prediction(line);
    }
    return true;
}

bool gesso_pdb_add_bonds(const gesso_pdb_bonds *bonds, const gesso_pdb_serial *serials,
                         size_t first_atom, gesso_builder *builder, gesso_error *error) {
    if (bonds->count == 0) {
        return true;
    }
    uint32_t *entries = gesso_allocate(bonds->serials.count, sizeof *entries, error);
    if (!entries) {
        return false;
    }
    size_t found_count = 0;
    for (size_t atom = first_atom; atom < builder->view.atom_count; atom++) {
        uint32_t number;
        if (gesso_names_find(&bonds->serials,
                             gesso_text_trim((gesso_text){serials[atom].text, SERIAL_WIDTH}),
                             &number)) {
            found_count += entries[number] == 0;
            entries[number] = entries[number] ? SHARED_SERIAL : (uint32_t)atom + 1;
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < bonds->count; i++) {
        uint32_t a = entries[bonds->pairs[i][0]];
        uint32_t b = entries[bonds->pairs[i][1]];
        ok = !a || !b || a == SHARED_SERIAL || b == SHARED_SERIAL ||
             gesso_builder_add_bond(builder, a - 1, b - 1, bonds->pairs[i][2], error);
    }
    builder->view.has_all_bonds = found_count == builder->view.atom_count;
    free(entries);
    return ok;
}

void gesso_pdb_bonds_free(gesso_pdb_bonds *bonds) {
    gesso_names_free(&bonds->serials);
    free(bonds->pairs);
    *bonds = (gesso_pdb_bonds){0};
}

void gesso_pdb_header_free(gesso_pdb_header *header) {
    gesso_pdb_bonds_free(&header->bonds);
    gesso_notes_free(&header->notes);
    *header = (gesso_pdb_header){0};
}
