/* The values of the options for simulations and crystals. */
#include "stage/values.h"

#include "base/error.h"
#include "figure/figure.h"
#include "molecule/type_rules.h"
#include "stage/motion.h"

bool gesso_value_supercell(const char *text, void *field, gesso_error *error) {
    size_t counts[3];
    return gesso_parse_supercell(text, counts)
               ? gesso_value_text(text, field, error)
               : gesso_fail(error, "'%s' is not three counts of cells, as in 2x2x1", text);
}

bool gesso_value_atom_type(const char *text, void *field, gesso_error *error) {
    return gesso_type_rules_parse(&(gesso_type_rules){0}, &text, 1, error) &&
           gesso_value_texts(text, field, error);
}

bool gesso_value_arrows(const char *text, void *field, gesso_error *error) {
    struct gesso_arrows *arrows = gesso_arrows_create(text, error);
    bool ok = arrows && gesso_value_text(text, field, error);
    gesso_arrows_destroy(arrows);
    return ok;
}

bool gesso_value_cell_edge(const char *text, void *field, gesso_error *error) {
    return text[0] >= 'a' && text[0] <= 'c' && !text[1]
               ? gesso_value_text(text, field, error)
               : gesso_fail(error, "'%s' is not a, b or c", text);
}

bool gesso_value_smoothing(const char *text, void *field, gesso_error *error) {
    return (gesso_value_count(text, field, NULL) && *(int *)field <= GESSO_MOST_SMOOTHED_FRAMES) ||
           gesso_fail(error, "'%s' is not a whole number from 1 to %d", text,
                      GESSO_MOST_SMOOTHED_FRAMES);
}
