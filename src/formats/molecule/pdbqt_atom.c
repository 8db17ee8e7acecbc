#include "formats/molecule/pdbqt_atom.h"

#include "base/numbers.h"
#include "base/word_list.h"
#include "formats/molecule/fields.h"
#include "molecule/classify.h"
#include "molecule/elements.h"

enum {
    B_FACTOR_END = 66
};

/* Types that are no symbols, or not the ones that they look like: aromatic carbon, carbon where a
 * macrocycle is opened, and acceptors and donors of hydrogen bonds. */
static uint8_t element_of_type(gesso_text type) {
    if (gesso_is_among(type, "A CG CG0 CG1 CG2 CG3")) {
        return GESSO_CARBON;
    }
    if (gesso_is_among(type, "HD HS NA NS OA OS SA")) {
        return gesso_element_find(type.start[0], 0);
    }
    /* The dummy atoms that close a macrocycle, and the waters of hydrated docking. */
    if (gesso_is_among(type, "G G0 G1 G2 G3 W")) {
        return GESSO_ELEMENT_OF_SITE;
    }
    uint8_t element = gesso_element_by_symbol(type);
    return element ? element : GESSO_ELEMENT_FROM_NAME;
}

bool gesso_pdbqt_parse_atom(gesso_text line, gesso_pdb_atom *parsed, gesso_error *error) {
    if (!gesso_pdb_parse_atom(line, parsed, error)) {
        return false;
    }
    /* Some writers keep a segment or a footnote before the last two words. */
    gesso_text rest = gesso_text_after(line, B_FACTOR_END);
    gesso_text charge = gesso_text_next_word(&rest), type = gesso_text_next_word(&rest);
    for (gesso_text word; (word = gesso_text_next_word(&rest)).length; type = word) {
        charge = type;
    }
    double value;
    if (type.length == 0 || type.length >= sizeof parsed->type ||
        !gesso_field_real(charge, &value) || fabs(value) > GESSO_LARGEST_COORDINATE) {
        return gesso_fail(error, "the atom's record does not end in a charge and an AutoDock type");
    }
    parsed->atom.value = (float)value;
    parsed->atom.element = element_of_type(type);
    memset(parsed->residue.segment, ' ', sizeof parsed->residue.segment);
    memset(parsed->type, 0, sizeof parsed->type);
    memcpy(parsed->type, type.start, type.length);
    return true;
}
