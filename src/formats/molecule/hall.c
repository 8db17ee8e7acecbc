/* S. R. Hall, "Space-group notation with an explicit origin", Acta Cryst. A37 (1981). A symbol such
 * as "-P 2ac 2n" is a lattice and up to four generators, and may end in a shift of the origin. */
#include "formats/molecule/space_group.h"

#include "base/memory.h"
#include "base/numbers.h"

enum {
    MOST_GENERATORS = 4,
    Z_AXIS = 2,
    /* Shifts of the origin are in twelfths. */
    ORIGIN_UNITS = GESSO_SHIFT_UNITS / 12
};

static const char LATTICES[] = "PABCIRF";
static const char *const CENTERINGS[] = {"",
                                         "x,y+1/2,z+1/2",
                                         "x+1/2,y,z+1/2",
                                         "x+1/2,y+1/2,z",
                                         "x+1/2,y+1/2,z+1/2",
                                         "x+2/3,y+1/3,z+1/3",
                                         "x,y+1/2,z+1/2 * x+1/2,y,z+1/2"};

/* About z; then half turns about the two diagonals at right angles to z, and the cube's diagonal.
 */
static const char TURNS[] = "12346'\"*";
static const char *const ROTATIONS[] = {"x,y,z",   "-x,-y,z",  "-y,x-y,z", "-y,x,z",
                                        "x-y,x,z", "-y,-x,-z", "y,x,-z",   "z,x,y"};

static const char GLIDES[] = "ABCNUVWD";
static const int QUARTERS[][3] = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {2, 2, 2},
                                  {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}};

typedef struct generator {
    int sign, order, axis, screw;
    char turn; /* one of TURNS */
    int shift[3];
} generator;

static const char *find_letter(const char *letters, char letter) {
    return letter ? strchr(letters, gesso_to_upper(letter)) : NULL;
}

/* An axis that is not written follows from the generator's place, and from the one before. */
static bool parse_generator(gesso_text word, size_t place, generator *parsed) {
    generator before = *parsed;
    bool is_improper = word.start[0] == '-';
    char turn = gesso_text_first(gesso_text_after(word, is_improper));
    *parsed = (generator){is_improper ? -1 : 1, turn - '0', Z_AXIS, .turn = turn};
    if (place == 1 && turn == '2') {
        parsed->axis = before.order % 3 ? 0 : Z_AXIS;
        parsed->turn = before.order % 3 ? '2' : '\'';
    } else if (place == 2 && turn == '3') {
        parsed->turn = '*';
    }
    for (size_t i = 1 + is_improper; i < word.length; i++) {
        char letter = word.start[i];
        const char *glide = find_letter(GLIDES, letter);
        for (int axis = 0; glide && axis < 3; axis++) {
            parsed->shift[axis] += QUARTERS[glide - GLIDES][axis] * GESSO_SHIFT_UNITS / 4;
        }
        if (find_letter("XYZ", letter)) {
            parsed->axis = gesso_to_upper(letter) - 'X';
            parsed->turn = turn;
        } else if (find_letter("'\"*", letter)) {
            parsed->axis = letter == '*' ? Z_AXIS : before.axis;
            parsed->turn = letter;
        } else if (gesso_is_digit(letter)) {
            parsed->screw = letter - '0';
        } else if (!glide) {
            return false;
        }
    }
    return gesso_is_digit(turn) && find_letter(TURNS, turn);
}

static gesso_symmetry_operator make_operator(const generator *given) {
    gesso_symmetry about_z = {0};
    gesso_symmetry_parse(&about_z,
                         gesso_text_from(ROTATIONS[find_letter(TURNS, given->turn) - TURNS]), NULL);
    gesso_symmetry_operator made;
    int step = given->axis + 1;
    for (int i = 0; i < 9; i++) {
        made.rotation[(i / 3 + step) % 3][(i % 3 + step) % 3] =
            given->sign * about_z.operators->rotation[i / 3][i % 3];
    }
    memcpy(made.shift, given->shift, sizeof made.shift);
    made.shift[given->axis] += given->screw * GESSO_SHIFT_UNITS / given->order;
    return made;
}

static bool parse_origin(gesso_text text, int origin[3]) {
    for (int axis = 0; axis < 3; axis++) {
        gesso_text word = gesso_text_next_word(&text);
        int64_t twelfths = 0;
        if (!gesso_parse_integer(word.start, gesso_text_end(word), &twelfths)) {
            return false;
        }
        origin[axis] = (int)(twelfths % GESSO_SHIFT_UNITS) * ORIGIN_UNITS;
    }
    return true;
}

static void move_origin(gesso_symmetry_operator *moved, const int origin[3]) {
    for (int row = 0; row < 3; row++) {
        int shift = moved->shift[row] + origin[row];
        for (int column = 0; column < 3; column++) {
            shift -= moved->rotation[row][column] * origin[column];
        }
        moved->shift[row] = (shift % GESSO_SHIFT_UNITS + GESSO_SHIFT_UNITS) % GESSO_SHIFT_UNITS;
    }
}

bool gesso_symmetry_from_hall(gesso_symmetry *group, gesso_text symbol) {
    const char *bracket = memchr(symbol.start, '(', symbol.length);
    gesso_text words = bracket ? gesso_text_between(symbol.start, bracket) : symbol;
    gesso_text lattice = gesso_text_next_word(&words);
    bool has_inversion = gesso_text_first(lattice) == '-';
    const char *letter = lattice.length == 1U + has_inversion
                             ? find_letter(LATTICES, lattice.start[has_inversion])
                             : NULL;
    int origin[3] = {0};
    if (!letter ||
        (bracket &&
         !parse_origin(gesso_text_between(bracket + 1, gesso_text_end(symbol)), origin))) {
        return false;
    }
    group->count = 0;
    generator parsed = {.axis = Z_AXIS};
    for (gesso_text word; (word = gesso_text_next_word(&words)).length > 0; group->count++) {
        if (group->count == MOST_GENERATORS || !parse_generator(word, group->count, &parsed)) {
            return false;
        }
        group->operators[group->count] = make_operator(&parsed);
    }
    if (group->count == 0) {
        return false;
    }
    gesso_symmetry_parse(group, gesso_text_from(CENTERINGS[letter - LATTICES]), NULL);
    gesso_symmetry_parse(group, gesso_text_from(has_inversion ? "-x,-y,-z" : ""), NULL);
    for (size_t i = 0; i < group->count; i++) {
        move_origin(&group->operators[i], origin);
    }
    gesso_symmetry_complete(group);
    return true;
}
