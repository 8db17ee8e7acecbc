#include "formats/molecule/last_line.h"

#include "formats/molecule/fields.h"
#include "os/lines.h"

enum {
    /* Fewer decimals than this are as likely typed as printed. */
    FEWEST_FIXED_DECIMALS = 3
};

size_t gesso_count_decimals(gesso_text number) {
    const char *point = memchr(number.start, '.', number.length);
    return point && number.length > 1 ? (size_t)(gesso_text_end(number) - point) : 0;
}

gesso_text gesso_take_last_line(gesso_text *text) {
    if (text->length == 0) {
        return *text;
    }
    const char *newline = memrchr(text->start, '\n', text->length - 1);
    gesso_text last =
        gesso_text_between(newline ? newline + 1 : text->start, gesso_text_end(*text));
    text->length -= last.length;
    return gesso_take_line(&last);
}

static void find_last_words(gesso_text line, gesso_text words[2]) {
    words[0] = words[1] = gesso_text_from("");
    for (gesso_text word; (word = gesso_text_next_word(&line)).length > 0;) {
        words[0] = words[1];
        words[1] = word;
    }
}

bool gesso_row_is_short(gesso_text before, gesso_text line) {
    gesso_text previous = gesso_take_last_line(&before);
    gesso_text above[2];
    gesso_text last[2];
    find_last_words(previous, above);
    find_last_words(line, last);
    double number;
    return gesso_field_real(above[0], &number) && gesso_field_real(above[1], &number) &&
           (gesso_count_words(line) < gesso_count_words(previous) ||
            strchr("+-eE", gesso_text_end(last[1])[-1]));
}

bool gesso_row_is_cut(gesso_text before, gesso_text line) {
    if (gesso_row_is_short(before, line)) {
        return true;
    }
    gesso_text above[2];
    gesso_text last[2];
    find_last_words(gesso_take_last_line(&before), above);
    find_last_words(line, last);
    size_t fixed = gesso_count_decimals(above[1]);
    return fixed > FEWEST_FIXED_DECIMALS && gesso_count_decimals(above[0]) == fixed &&
           gesso_count_decimals(last[0]) == fixed && gesso_count_decimals(last[1]) < fixed;
}

bool gesso_row_may_be_cut(gesso_text before, gesso_text line) {
    gesso_text above[2];
    gesso_text last[2];
    find_last_words(gesso_take_last_line(&before), above);
    find_last_words(line, last);
    return gesso_count_decimals(last[1]) + FEWEST_FIXED_DECIMALS <= gesso_count_decimals(above[1]);
}
