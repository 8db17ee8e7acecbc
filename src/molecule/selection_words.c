#include "molecule/selection_words.h"

#include "base/memory.h"
#include "base/nearest_word.h"
#include "base/numbers.h"

#include <strings.h>

enum {
    PROTEIN = 1 << GESSO_RESIDUE_PROTEIN,
    NUCLEIC = 1 << GESSO_RESIDUE_NUCLEIC
};

static const gesso_word WORDS[] = {
    {"and & &&", GESSO_WORD_JOIN, GESSO_TERM_AND, 0},
    {"or | ||", GESSO_WORD_JOIN, GESSO_TERM_OR, 0},
    {"not !", GESSO_WORD_NOT, GESSO_TERM_NOT, 0},
    {"within w.", GESSO_WORD_WITHIN, GESSO_TERM_WITHIN, 0},
    {"exwithin near_to nto.", GESSO_WORD_WITHIN, GESSO_TERM_AROUND, 0},
    {"beyond be.", GESSO_WORD_BEYOND, GESSO_TERM_WITHIN, 0},
    {"around a.", GESSO_WORD_AROUND, GESSO_TERM_AROUND, 0},
    {"expand x.", GESSO_WORD_AROUND, GESSO_TERM_WITHIN, 0},
    {"byres br.", GESSO_WORD_WIDEN, GESSO_TERM_BY_RESIDUE, 0},
    {"bychain bc.", GESSO_WORD_WIDEN, GESSO_TERM_BY_CHAIN, 0},
    {"bymolecule bymol bm.", GESSO_WORD_WIDEN, GESSO_TERM_BY_MOLECULE, 0},
    {"neighbor neighbour nbr.", GESSO_WORD_WIDEN, GESSO_TERM_NEIGHBOR, 0},
    {"contacts_of", GESSO_WORD_WIDEN, GESSO_TERM_CONTACTS, 0},
    {"water_contacts_of", GESSO_WORD_WIDEN, GESSO_TERM_WATER_CONTACTS, 0},
    {"bound_to bto.", GESSO_WORD_BOUND, GESSO_TERM_BOUND_TO, 0},
    {"same", GESSO_WORD_SAME, GESSO_TERM_BY_RESIDUE, 0},
    {"chain c.", GESSO_WORD_NAMES, GESSO_TERM_CHAIN, 0},
    {"segid segi segname segment s.", GESSO_WORD_NAMES, GESSO_TERM_SEGMENT, 0},
    {"altloc alt", GESSO_WORD_NAMES, GESSO_TERM_ALTLOC, 0},
    {"type", GESSO_WORD_NAMES, GESSO_TERM_TYPE, 0},
    {"resi i.", GESSO_WORD_NUMBERS, GESSO_TERM_RESIDUE_NUMBER, GESSO_WORD_IS_EXACT},
    {"resid resnum", GESSO_WORD_NUMBERS, GESSO_TERM_RESIDUE_NUMBER, 0},
    {"resn resname r.", GESSO_WORD_NAMES, GESSO_TERM_RESIDUE_NAME, 0},
    {"name n.", GESSO_WORD_NAMES, GESSO_TERM_NAME, 0},
    {"element elem symbol e.", GESSO_WORD_NAMES, GESSO_TERM_ELEMENT, 0},
    {"ss", GESSO_WORD_NAMES, GESSO_TERM_SECONDARY, 0},
    {"index idx.", GESSO_WORD_NUMBERS, GESSO_TERM_INDEX, 0},
    {"rank", GESSO_WORD_NUMBERS, GESSO_TERM_RANK, 0},
    {"copy", GESSO_WORD_NUMBERS, GESSO_TERM_COPY, 0},
    {"file", GESSO_WORD_NUMBERS, GESSO_TERM_FILE, 0},
    {"model", GESSO_WORD_NUMBERS, GESSO_TERM_MODEL, 0},
    {"mol molecule", GESSO_WORD_NUMBERS, GESSO_TERM_MOLECULE, 0},
    {"b beta bfactor", GESSO_WORD_NUMBERS, GESSO_TERM_B_FACTOR, 0},
    {"plddt", GESSO_WORD_NUMBERS, GESSO_TERM_CONFIDENCE, 0},
    {"x", GESSO_WORD_NUMBERS, GESSO_TERM_X, 0},
    {"y", GESSO_WORD_NUMBERS, GESSO_TERM_Y, 0},
    {"z", GESSO_WORD_NUMBERS, GESSO_TERM_Z, 0},
    {"all *", GESSO_WORD_CLASS, GESSO_TERM_KIND, ~0U},
    {"none", GESSO_WORD_CLASS, GESSO_TERM_KIND, 0},
    {"protein polymer.protein", GESSO_WORD_CLASS, GESSO_TERM_KIND, PROTEIN},
    {"nucleic polymer.nucleic", GESSO_WORD_CLASS, GESSO_TERM_KIND, NUCLEIC},
    {"polymer", GESSO_WORD_CLASS, GESSO_TERM_KIND, PROTEIN | NUCLEIC},
    {"ligand ligands organic", GESSO_WORD_CLASS, GESSO_TERM_KIND, 1 << GESSO_RESIDUE_LIGAND},
    {"ion ions", GESSO_WORD_CLASS, GESSO_TERM_KIND, 1 << GESSO_RESIDUE_ION},
    {"water waters solvent", GESSO_WORD_CLASS, GESSO_TERM_KIND, 1 << GESSO_RESIDUE_WATER},
    {"helix", GESSO_WORD_CLASS, GESSO_TERM_SECONDARY, 1 << GESSO_SECONDARY_HELIX},
    {"sheet strand betasheet", GESSO_WORD_CLASS, GESSO_TERM_SECONDARY, 1 << GESSO_SECONDARY_STRAND},
    {"loop coil", GESSO_WORD_CLASS, GESSO_TERM_SECONDARY, 1 << GESSO_SECONDARY_LOOP},
    {"hydrogen hydrogens hydro h.", GESSO_WORD_CLASS, GESSO_TERM_HYDROGEN, 0},
    {"noh heavy", GESSO_WORD_CLASS, GESSO_TERM_HEAVY, 0},
    {"hetatm hetero", GESSO_WORD_CLASS, GESSO_TERM_FLAG, GESSO_ATOM_HETERO},
    {"virtual", GESSO_WORD_CLASS, GESSO_TERM_FLAG, GESSO_ATOM_VIRTUAL},
    {"alternate", GESSO_WORD_CLASS, GESSO_TERM_FLAG, GESSO_ATOM_LATER_ALTLOC},
    {"backbone bb.", GESSO_WORD_CLASS, GESSO_TERM_BACKBONE, 0},
    {"sidechain sc.", GESSO_WORD_CLASS, GESSO_TERM_SIDE_CHAIN, 0},
};

bool gesso_spelling_is(gesso_text text, const char *spellings) {
    char first = gesso_to_upper(gesso_text_first(text));
    for (const char *item = spellings; text.length > 0 && item; item = strchr(item, ' ')) {
        item += *item == ' ';
        if (gesso_to_upper(*item) == first && strcspn(item, " ") == text.length &&
            strncasecmp(item, text.start, text.length) == 0) {
            return true;
        }
    }
    return false;
}

static bool ends_word(char c) {
    return gesso_is_space(c) || strchr("()&|!<>=,", c);
}

/* A plus sign that nothing follows belongs to its word, as in the ion NA+. */
static const char *word_end(const char *text) {
    while (!ends_word(*text) && (*text != '+' || text[1] == '+' || ends_word(text[1]))) {
        text++;
    }
    return text;
}

gesso_selection_token gesso_selection_scan(const char *text) {
    while (*text && (gesso_is_space(*text) || *text == ',' || *text == '+')) {
        text++;
    }
    gesso_selection_token token = {GESSO_TOKEN_END, {text, 0}, NULL};
    if (!*text) {
        return token;
    }
    if (*text == '"' || *text == '\'') {
        const char *close = strchr(text + 1, *text);
        token.kind = close ? GESSO_TOKEN_QUOTED : GESSO_TOKEN_OPEN_QUOTE;
        token.text.length = close ? (size_t)(close + 1 - text) : strlen(text);
    } else if (strchr("<>=", *text) || (*text == '!' && text[1] == '=')) {
        token.kind = GESSO_TOKEN_COMPARISON;
        token.text.length = text[1] == '=' ? 2 : 1;
    } else if (ends_word(*text)) {
        token.kind = GESSO_TOKEN_SIGN;
        token.text.length = strchr("&|", *text) && text[1] == *text ? 2 : 1;
    } else {
        token.kind = GESSO_TOKEN_WORD;
        token.text = gesso_text_between(text, word_end(text));
    }
    for (size_t i = 0; i < GESSO_COUNT(WORDS) && !token.word && !gesso_is_digit(*text); i++) {
        token.word = gesso_spelling_is(token.text, WORDS[i].spellings) ? &WORDS[i] : NULL;
    }
    return token;
}

gesso_text gesso_selection_suggest(gesso_text text) {
    gesso_text best = {"", 0};
    gesso_nearest_word nearest = {0};
    for (size_t i = 0; i < GESSO_COUNT(WORDS); i++) {
        gesso_text list = gesso_text_from(WORDS[i].spellings);
        for (gesso_text item; (item = gesso_text_next_item(&list)).length;) {
            best = gesso_nearest_word_offer(&nearest, text, item) ? item : best;
        }
    }
    return best;
}
