/* Columns are those of the wwPDB's format 3.3, counted here from 0. */
#include "formats/molecule/pdb_atom.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/classify.h"
#include "molecule/elements.h"

#include <math.h>

enum {
    SERIAL = 6,
    SERIAL_END = 11,
    NAME = 12,
    NAME_WIDTH = 4,
    ALTLOC = 16,
    RESIDUE = 17,
    NUMBER = 22,
    INSERTION_CODE = 26,
    X = 30,
    COORDINATE_WIDTH = 8,
    COORDINATE_DECIMALS = 3,
    Z_END = 54,
    B_FACTOR = 60,
    B_FACTOR_WIDTH = 6,
    B_FACTOR_DECIMALS = 2,
    B_FACTOR_END = 66,
    SEGMENT = 72,
    ELEMENT = 76,
    CHARGE = 78,
    RECORD_WIDTH = 80,
    LAST_DECIMAL_NUMBER = 9999
};

static const char OUT_OF_COLUMNS[] = "the atom's fields are not in the PDB format's columns";

static uint64_t each_byte(uint8_t byte) {
    return 0x0101010101010101U * byte;
}

/* Reads a right-justified number of up to eight characters with a fixed count of decimals, all
 * digits at once and with no branch on them. Returns false for any other form. */
static inline bool read_fixed(const char *field, int width, int decimals, float *value) {
    uint64_t word = 0;
    memcpy(&word, field + width - sizeof word, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    /* Close the gap of the point. The first character is in the lowest byte. */
    int point_bit = 8 * (7 - decimals);
    uint64_t before_point = (UINT64_C(1) << point_bit) - 1;
    uint64_t outside = (UINT64_C(1) << 8 * (9 - width)) - 1;
    word = ((word & before_point) << 8 | (word & ~before_point << 8)) & ~outside;
    word |= each_byte(' ') & outside;
    /* Of a digit, a space and a minus, only a digit has bit 4 set. */
    int first_bit = __builtin_ctzll((word & each_byte(0x10)) | UINT64_C(1) << 60) - 4;
    uint64_t lead_mask = (UINT64_C(1) << first_bit) - 1;
    uint64_t lead = (word ^ each_byte(' ')) & lead_mask;
    uint64_t digits = (word ^ each_byte('0')) & ~lead_mask;
    bool is_negative = lead == (uint64_t)('-' ^ ' ') << (first_bit - 8);
    bool are_digits = !((digits | (digits + each_byte(6))) & each_byte(0xf0));
    /* Join neighbours into numbers of two, four and eight digits. */
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffU;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffffU;
    int32_t number = (int32_t)((digits * 10000 + (digits >> 32)) & INT32_MAX);
    *value = (float)(number * (1 - 2 * is_negative)) / (decimals == 3 ? 1000.0F : 100.0F);
    return (field[width - decimals - 1] == '.') & are_digits & (is_negative | (lead == 0)) &
           (first_bit <= point_bit + 8);
}

static bool read_standard_position(const char *record, float position[3]) {
    bool ok = true;
    for (int axis = 0; axis < 3; axis++) {
        ok &= read_fixed(record + X + axis * COORDINATE_WIDTH, COORDINATE_WIDTH,
                         COORDINATE_DECIMALS, &position[axis]);
    }
    return ok;
}

/* Returns where the number stops, or NULL. */
static const char *read_real(const char *at, const char *end, float *value) {
    double exact;
    at = gesso_parse_real(gesso_skip_space(at, end), end, &exact);
    if (!at || fabs(exact) > GESSO_LARGEST_COORDINATE) {
        return NULL;
    }
    *value = (float)exact;
    return at;
}

/* Each coordinate fills its own columns, at some other precision. */
static bool read_columns_position(const char *record, float position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const char *field = record + X + axis * COORDINATE_WIDTH;
        const char *end = field + COORDINATE_WIDTH;
        if (!memchr(field, '.', COORDINATE_WIDTH) ||
            read_real(field, end, &position[axis]) != end) {
            return false;
        }
    }
    /* Where a wider x has pushed the rest along, the points are not evenly spaced. */
    const char *point = memchr(record + X, '.', COORDINATE_WIDTH);
    return point[COORDINATE_WIDTH] == '.' && point[2 * COORDINATE_WIDTH] == '.' &&
           (gesso_is_space(record[Z_END]) || record[Z_END + 3] == '.');
}

/* Coordinates one after another, wherever they stand. Returns where z stops, or NULL. */
static const char *read_loose_position(const char *at, const char *end, float position[3]) {
    ptrdiff_t decimals[3];
    for (int axis = 0; axis < 3; axis++) {
        const char *point = memchr(at, '.', (size_t)(end - at));
        const char *stop = read_real(at, end, &position[axis]);
        /* Past a blank field, the next number would be taken for this one. */
        if (!point || !stop || stop <= point ||
            gesso_skip_space(at, end) - at >= COORDINATE_WIDTH) {
            return NULL;
        }
        if (stop < end && *stop == '.') {
            /* It touches the next, and so has the standard count of decimals. */
            stop = read_real(at, GESSO_MIN(point + 1 + COORDINATE_DECIMALS, stop), &position[axis]);
        } else if (stop < end && *stop != ' ' && *stop != '-') {
            return NULL;
        }
        if (!stop) {
            return NULL;
        }
        decimals[axis] = stop - point;
        at = stop;
    }
    return at == end && decimals[2] < decimals[1] ? NULL : at;
}

static void copy_padded(char *columns, size_t width, const char *start, const char *end) {
    memset(columns, ' ', width);
    memcpy(columns, start, GESSO_MIN(width, (size_t)(end - start)));
}

/* For a record whose coordinates are not in standard form: reads them, and moves the fields before
 * and after them into their columns of `record`. Returns NULL, or what is wrong. */
static const char *realign(gesso_text line, char record[RECORD_WIDTH], float position[3]) {
    if (memchr(line.start, '\t', GESSO_MIN(line.length, (size_t)Z_END))) {
        return "the atom's fields are split by tabs, not set in the PDB format's columns";
    }
    if (read_columns_position(record, position)) {
        return NULL;
    }
    /* A serial of more than five digits pushes the whole record to the right. */
    size_t shift = 0;
    while (shift < 4 && gesso_is_digit(record[SERIAL]) &&
           gesso_is_digit(record[SERIAL_END + shift])) {
        shift++;
    }
    if (line.length < Z_END - 1 + shift) {
        return "the atom record is cut short, or not in the PDB format's columns";
    }
    const char *end = gesso_text_end(line);
    copy_padded(record, RECORD_WIDTH, line.start + shift, end);
    bool number_is_early = record[INSERTION_CODE - 1] == ' ' && record[INSERTION_CODE - 2] != ' ';
    bool number_is_late = gesso_is_digit(record[INSERTION_CODE]) && !gesso_is_digit(record[NUMBER]);
    if (number_is_early || number_is_late || record[INSERTION_CODE + 1] != ' ') {
        return OUT_OF_COLUMNS;
    }
    const char *stop = read_loose_position(line.start + shift + INSERTION_CODE + 1, end, position);
    if (!stop) {
        return "the atom's coordinates are not three finite numbers in the PDB format's columns";
    }
    /* The later fields have moved with the coordinates, unless the B factor is in its place. */
    if (record[B_FACTOR_END - B_FACTOR_DECIMALS - 1] != '.') {
        copy_padded(record + Z_END, RECORD_WIDTH - Z_END, stop, end);
    }
    return NULL;
}

/* The occupancy has the same form as the B factor. */
static inline float read_factor(const char *field, float missing) {
    float value;
    bool ok = read_fixed(field, B_FACTOR_WIDTH, B_FACTOR_DECIMALS, &value) ||
              read_real(field, field + B_FACTOR_WIDTH, &value);
    return ok ? value : missing;
}

static void read_name_and_element(const char *record, bool has_entry_code, gesso_atom_desc *atom) {
    const char *name = record + NAME;
    atom->name = (gesso_name){0};
    /* Branches on the letters would be mispredicted at every other atom. */
    size_t length = 0;
    for (int i = 0; i < NAME_WIDTH; i++) {
        bool is_kept = !gesso_is_space(name[i]);
        atom->name.text[length] = (char)(name[i] * is_kept);
        length += is_kept;
    }
    const char *symbol = record + ELEMENT;
    atom->element = has_entry_code     ? 0
                    : symbol[0] == ' ' ? gesso_element_find(symbol[1], 0)
                                       : gesso_element_find(symbol[0], symbol[1]);
    if (!atom->element) {
        bool is_wide = gesso_is_letter(name[0]) && length < NAME_WIDTH;
        atom->element = is_wide ? GESSO_ELEMENT_FROM_WIDE_NAME : GESSO_ELEMENT_FROM_NAME;
    }
}

bool gesso_pdb_parse_atom(gesso_text line, gesso_pdb_atom *parsed, gesso_error *error) {
    char record[RECORD_WIDTH];
    if (line.length >= CHARGE) {
        /* Nearly every line is this long, and a copy of constant size is several times faster. */
        memcpy(record, line.start, CHARGE);
        record[CHARGE] = line.length > CHARGE ? line.start[CHARGE] : (char)' ';
        record[CHARGE + 1] = line.length > CHARGE + 1 ? line.start[CHARGE + 1] : (char)' ';
    } else {
        copy_padded(record, RECORD_WIDTH, line.start, gesso_text_end(line));
    }
    gesso_atom_desc *atom = &parsed->atom;
    atom->is_hetero = record[0] == 'H';
    /* Words are loaded from the line itself: one that spans two fresh stores would wait for them.
     */
    const char *fields = line.length >= B_FACTOR_END ? line.start : record;
    if (!read_standard_position(fields, atom->position)) {
        fields = record;
        const char *fault = realign(line, record, atom->position);
        if (fault) {
            return gesso_fail(error, "%s", fault);
        }
    }
    /* Files from before 1996 end each line with the entry's code and a line number. */
    bool has_entry_code = gesso_is_digit(record[CHARGE + 1]) && gesso_is_digit(record[SEGMENT]);
    read_name_and_element(record, has_entry_code, atom);
    atom->b_factor = read_factor(fields + B_FACTOR, 0);
    atom->value = read_factor(fields + Z_END, NAN);
    memcpy(&parsed->serial, fields + SERIAL, sizeof parsed->serial);
    atom->altloc = (char)(record[ALTLOC] == ' ' ? 0 : record[ALTLOC]);
    memcpy(&parsed->residue, fields + RESIDUE, offsetof(gesso_pdb_residue, segment));
    memcpy(parsed->residue.segment, has_entry_code ? "    " : record + SEGMENT,
           sizeof parsed->residue.segment);
    return true;
}

bool gesso_pdb_atom_is_cut(gesso_text line, size_t previous_length) {
    /* Segment names and charges vary in length from one whole record to the next. */
    size_t needed = previous_length > ELEMENT   ? GESSO_MIN(previous_length, (size_t)CHARGE)
                    : previous_length > SEGMENT ? SEGMENT + 1
                                                : GESSO_MIN(previous_length, (size_t)B_FACTOR_END);
    bool ends_in_a_number = line.length < B_FACTOR_END && line.length != Z_END &&
                            line.length != B_FACTOR && line.length != previous_length;
    return line.length < needed || ends_in_a_number;
}

/* Returns -1 unless all four characters are digits of the base. */
static int32_t read_in_base(const char digits[4], int32_t base) {
    int32_t value = 0;
    for (int i = 0; i < 4; i++) {
        char c = gesso_to_upper(digits[i]);
        int32_t digit = gesso_is_digit(c) ? c - '0' : gesso_is_upper(c) ? c - 'A' + 10 : base;
        if (digit >= base) {
            return -1;
        }
        value = value * base + digit;
    }
    return value;
}

/* Past 9999, programs go on in hexadecimal, in hybrid-36 (A000 to ZZZZ, then a000 to zzzz), with a
 * fifth digit or with asterisks. */
static bool decode_number(const gesso_pdb_residue *columns, gesso_pdb_numbering *numbering,
                          int32_t *number) {
    const char *field = columns->number;
    bool has_fifth_digit = gesso_is_digit(columns->insertion_code);
    const char digits[] = {field[0], field[1], field[2], field[3], columns->insertion_code};
    gesso_text text =
        gesso_text_trim((gesso_text){digits, sizeof columns->number + has_fifth_digit});
    int64_t decimal = 0;
    bool is_decimal = !text.length || gesso_parse_integer(text.start, gesso_text_end(text),
                                                          &decimal) == gesso_text_end(text);
    int32_t hexadecimal = read_in_base(field, 16);
    bool goes_on = numbering->is_hexadecimal ? hexadecimal >= numbering->previous
                                             : numbering->previous == LAST_DECIMAL_NUMBER &&
                                                   hexadecimal == LAST_DECIMAL_NUMBER + 1;
    numbering->is_hexadecimal =
        goes_on || (!is_decimal && gesso_is_digit(field[0]) && hexadecimal >= 0);
    if (numbering->is_hexadecimal) {
        *number = hexadecimal;
    } else if (is_decimal) {
        *number = (int32_t)decimal;
    } else if (field[0] == '*') {
        *number = GESSO_MAX(numbering->previous, LAST_DECIMAL_NUMBER) + 1;
    } else if (gesso_is_letter(field[0]) && read_in_base(field, 36) >= 0) {
        const int32_t per_letter = 36 * 36 * 36;
        *number = read_in_base(field, 36) - 10 * per_letter + LAST_DECIMAL_NUMBER + 1 +
                  (gesso_is_lower(field[0]) ? 26 * per_letter : 0);
    } else {
        return false;
    }
    numbering->previous = *number;
    return true;
}

/* The column before the chain holds the end of "TIP3" or the start of chain "AB". */
static bool has_wide_chain(const gesso_pdb_residue *columns, const gesso_names *known_chains) {
    if (columns->name[3] == ' ' || columns->chain == ' ') {
        return false;
    }
    char name[sizeof columns->name + 1] = "";
    memcpy(name, columns->name, sizeof columns->name);
    const char *start = gesso_skip_space(name, name + 3);
    if (gesso_kind_by_name(start) != GESSO_RESIDUE_LIGAND) {
        return false;
    }
    const char chain[] = {name[3], columns->chain};
    name[3] = 0;
    uint32_t known;
    return gesso_kind_by_name(start) != GESSO_RESIDUE_LIGAND ||
           gesso_names_find(known_chains, (gesso_text){chain, sizeof chain}, &known);
}

bool gesso_pdb_decode_residue(const gesso_pdb_residue *columns, const gesso_names *known_chains,
                              gesso_pdb_numbering *numbering, gesso_residue_desc *desc,
                              gesso_error *error) {
    bool is_wide = has_wide_chain(columns, known_chains);
    char code = columns->insertion_code;
    *desc = (gesso_residue_desc){
        .name = gesso_text_trim((gesso_text){columns->name, sizeof columns->name - is_wide}),
        .insertion_code = (char)(code == ' ' || gesso_is_digit(code) ? 0 : code)};
    gesso_text segment = {columns->segment, sizeof columns->segment};
    gesso_name_set(&desc->segment, gesso_text_trim(segment), NULL);
    if (columns->chain != ' ') {
        desc->label.text[0] = columns->name[3];
        desc->label.text[is_wide] = columns->chain;
    }
    desc->chain = columns->chain != ' ' ? desc->label : desc->segment;
    return decode_number(columns, numbering, &desc->number) ||
           gesso_fail(error, "'%.4s' is not a residue number", columns->number);
}
