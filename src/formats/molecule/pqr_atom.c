#include "formats/molecule/pqr_atom.h"

#include "base/memory.h"
#include "formats/molecule/fields.h"
#include "molecule/classify.h"

enum {
    NAME = 12,
    NAME_WIDTH = 4,
    RESIDUE = 16,
    RESIDUE_WIDTH = 5,
    CHAIN = 21,
    NUMBER = 22,
    NUMBER_WIDTH = 5,
    X = 30,
    X_POINT = 34,
    COORDINATE_WIDTH = 8,
    Z_END = 54,
    NUMBER_COUNT = 5, /* x, y, z, charge and radius */
    MOST_LABELS = 5   /* atom, residue, chain, number and insertion code */
};

static const char INCOMPLETE[] =
    "the atom needs a name, a residue, its number, a finite x, y and z, a charge and a radius";

typedef struct labels {
    gesso_text name, residue, chain, number, insertion_code;
} labels;

static bool is_in_columns(gesso_text line) {
    const char *at = line.start;
    return line.length > Z_END && at[X_POINT] == '.' && at[X_POINT + COORDINATE_WIDTH] == '.' &&
           at[X_POINT + 2 * COORDINATE_WIDTH] == '.' && at[NAME - 1] == ' ' &&
           gesso_is_digit(at[NUMBER + NUMBER_WIDTH - 2]) &&
           !gesso_is_digit(at[NUMBER + NUMBER_WIDTH - 1]) &&
           memcmp(at + NUMBER + NUMBER_WIDTH, "   ", X - NUMBER - NUMBER_WIDTH) == 0 &&
           gesso_is_digit(at[Z_END - 1]) && !gesso_is_digit(at[Z_END]);
}

/* A minus may touch the number before it. */
static bool take_numbers(gesso_text *text, double *values, size_t count) {
    const char *end = gesso_text_end(*text);
    const char *at = text->start;
    for (size_t i = 0; i < count; i++) {
        at = gesso_parse_real(gesso_skip_space(at, end), end, &values[i]);
        if (!at || (at < end && !gesso_is_space(*at) && *at != '-') ||
            fabs(values[i]) > GESSO_LARGEST_COORDINATE) {
            return false;
        }
    }
    *text = gesso_text_between(at, end);
    return true;
}

/* The labels end at the first word with a point. */
static bool take_labels(gesso_text *text, labels *taken) {
    gesso_text first = gesso_text_next_word(text);
    if (!gesso_is_digit(gesso_text_end(first)[-1])) {
        gesso_text_next_word(text);
    }
    gesso_text words[MOST_LABELS];
    size_t count = 0;
    for (gesso_text rest = *text; count < MOST_LABELS; count++) {
        words[count] = gesso_text_next_word(&rest);
        if (words[count].length == 0 ||
            (count > 1 && memchr(words[count].start, '.', words[count].length))) {
            break;
        }
        *text = rest;
    }
    if (count < 3) {
        return false;
    }
    gesso_text none = gesso_text_from("");
    bool has_code =
        count > 3 && words[count - 1].length == 1 && gesso_is_letter(words[count - 1].start[0]);
    size_t number = count - 1 - has_code;
    *taken = (labels){words[0], words[1], number > 2 ? words[2] : none, words[number],
                      has_code ? words[count - 1] : none};
    if (number == 2 && gesso_is_letter(words[2].start[0])) {
        /* A number of four digits touches its chain. */
        taken->chain = (gesso_text){words[2].start, 1};
        taken->number = gesso_text_after(words[2], 1);
    }
    return number <= 3;
}

static bool set_labels(labels *found, gesso_site *site, gesso_error *error) {
    if (found->number.length > 1 && gesso_is_letter(gesso_text_end(found->number)[-1])) {
        found->insertion_code = gesso_text_after(found->number, found->number.length - 1);
        found->number.length--;
    }
    site->residue_name = found->residue;
    site->insertion_code = gesso_text_first(found->insertion_code);
    if (!gesso_field_int32(found->number, &site->residue_number)) {
        return gesso_fail(error, "'%.*s' is not a residue number", GESSO_QUOTE(found->number));
    }
    return gesso_name_set(&site->atom.name, found->name, error) &&
           gesso_name_set(&site->chain, found->chain, error);
}

bool gesso_pqr_parse_atom(gesso_text line, gesso_site *site, gesso_error *error) {
    *site = (gesso_site){.atom.is_hetero = line.start[0] == 'H'};
    gesso_atom_desc *atom = &site->atom;
    double numbers[NUMBER_COUNT];
    labels found;
    gesso_text rest = line;
    if (is_in_columns(line)) {
        found = (labels){gesso_text_columns(line, NAME, NAME_WIDTH),
                         gesso_text_columns(line, RESIDUE, RESIDUE_WIDTH),
                         gesso_text_columns(line, CHAIN, 1),
                         gesso_text_columns(line, NUMBER, NUMBER_WIDTH), gesso_text_from("")};
        rest = gesso_text_after(line, Z_END);
        if (!gesso_columns_position(gesso_text_after(line, X), COORDINATE_WIDTH, 1, atom->position,
                                    error)) {
            return false;
        }
    } else if (take_labels(&rest, &found) && take_numbers(&rest, numbers, 3)) {
        for (int axis = 0; axis < 3; axis++) {
            atom->position[axis] = (float)numbers[axis];
        }
    } else {
        return gesso_fail(error, INCOMPLETE);
    }
    if (!take_numbers(&rest, numbers + 3, 2)) {
        return gesso_fail(error, INCOMPLETE);
    }
    if (numbers[4] < 0) {
        return gesso_fail(error, "the atom's radius is negative");
    }
    atom->value = (float)numbers[3];
    atom->radius = (float)numbers[4];
    uint8_t element = gesso_element_by_symbol(gesso_text_trim(rest));
    atom->element = element ? element : GESSO_ELEMENT_FROM_NAME;
    return set_labels(&found, site, error);
}
