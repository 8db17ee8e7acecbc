/* Telling whether a file's last line, which has no newline, was cut short. */
#ifndef GESSO_FORMATS_MOLECULE_LAST_LINE_H
#define GESSO_FORMATS_MOLECULE_LAST_LINE_H

#include "base/text.h"

/* How many characters a number has from its point on. */
size_t gesso_count_decimals(gesso_text number);

/* Takes the last line off text that ends in a newline, or is empty. */
gesso_text gesso_take_last_line(gesso_text *text);

/* Cut tests for a table of numbers: the row has fewer words than the one before; or that, or its
 * last number has fewer decimals than the fixed count of its neighbours. */
bool gesso_row_is_short(gesso_text before, gesso_text line);
bool gesso_row_is_cut(gesso_text before, gesso_text line);

/* For numbers printed to a count of significant digits: the last has far fewer than the one above.
 */
bool gesso_row_may_be_cut(gesso_text before, gesso_text line);

#endif
