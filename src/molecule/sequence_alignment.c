/* Gotoh's algorithm, J. Mol. Biol. 162, 705 (1982), with the BLOSUM62 matrix of Henikoff and
 * Henikoff, PNAS 89, 10915 (1992). */
#include "molecule/sequence_alignment.h"

#include "base/memory.h"
#include "base/word_list.h"

#include <stdlib.h>

enum {
    AMINO_ACIDS = 20,
    /* The scores that BLAST uses with this matrix, and for nucleotides. */
    GAP_OPENING = 11,
    GAP_EXTENSION = 1,
    SAME_BASE = 5,
    OTHER_BASE = -4,
    IMPOSSIBLE = -1000000000,
    MOST_CELLS = 400000000
};

static const char LETTERS[] = "ARNDCQEGHILKMFPSTWYVacgt";
/* With the names that force fields give them. Uracil aligns as thymine. */
static const char *const NAMES[] = {"ALA",          "ARG",         "ASN",
                                    "ASP ASH ASPP", "CYS CYX CYM", "GLN",
                                    "GLU GLH GLUP", "GLY",         "HIS HID HIE HIP HSD HSE HSP",
                                    "ILE",          "LEU",         "LYS LYN",
                                    "MET MSE",      "PHE",         "PRO",
                                    "SER",          "THR",         "TRP",
                                    "TYR",          "VAL",         "A DA RA ADE",
                                    "C DC RC CYT",  "G DG RG GUA", "T U DT DU RU THY URA"};
static const int8_t BLOSUM62[AMINO_ACIDS][AMINO_ACIDS] = {
    {4, -1, -2, -2, 0, -1, -1, 0, -2, -1, -1, -1, -1, -2, -1, 1, 0, -3, -2, 0},
    {-1, 5, 0, -2, -3, 1, 0, -2, 0, -3, -2, 2, -1, -3, -2, -1, -1, -3, -2, -3},
    {-2, 0, 6, 1, -3, 0, 0, 0, 1, -3, -3, 0, -2, -3, -2, 1, 0, -4, -2, -3},
    {-2, -2, 1, 6, -3, 0, 2, -1, -1, -3, -4, -1, -3, -3, -1, 0, -1, -4, -3, -3},
    {0, -3, -3, -3, 9, -3, -4, -3, -3, -1, -1, -3, -1, -2, -3, -1, -1, -2, -2, -1},
    {-1, 1, 0, 0, -3, 5, 2, -2, 0, -3, -2, 1, 0, -3, -1, 0, -1, -2, -1, -2},
    {-1, 0, 0, 2, -4, 2, 5, -2, 0, -3, -3, 1, -2, -3, -1, 0, -1, -3, -2, -2},
    {0, -2, 0, -1, -3, -2, -2, 6, -2, -4, -4, -2, -3, -3, -2, 0, -2, -2, -3, -3},
    {-2, 0, 1, -1, -3, 0, 0, -2, 8, -3, -3, -1, -2, -1, -2, -1, -2, -2, 2, -3},
    {-1, -3, -3, -3, -1, -3, -3, -4, -3, 4, 2, -3, 1, 0, -3, -2, -1, -3, -1, 3},
    {-1, -2, -3, -4, -1, -2, -3, -4, -3, 2, 4, -2, 2, 0, -3, -2, -1, -2, -1, 1},
    {-1, 2, 0, -1, -3, 1, 1, -2, -1, -3, -2, 5, -1, -3, -1, 0, -1, -3, -2, -2},
    {-1, -1, -2, -3, -1, 0, -2, -3, -2, 1, 2, -1, 5, 0, -2, -1, -1, -1, -1, 1},
    {-2, -3, -3, -3, -2, -3, -3, -3, -1, 0, 0, -3, 0, 6, -4, -2, -2, 1, 3, -1},
    {-1, -2, -2, -1, -3, -1, -1, -2, -2, -3, -3, -1, -2, -4, 7, -1, -1, -4, -3, -2},
    {1, -1, 1, 0, -1, 0, 0, 0, -1, -2, -2, 0, -1, -2, -1, 4, 1, -3, -2, -2},
    {0, -1, 0, -1, -1, -1, -1, -2, -2, -1, -1, -1, -1, -2, -1, 1, 5, -2, -2, 0},
    {-3, -3, -4, -4, -2, -2, -3, -2, -2, -3, -2, -3, -1, 1, -4, -3, -2, 11, 2, -3},
    {-2, -2, -2, -3, -2, -1, -2, -3, 2, -1, -1, -2, -1, 3, -3, -2, -2, 2, 7, -1},
    {0, -3, -3, -3, -1, -2, -2, -3, -3, 3, 1, -2, 1, -1, -2, -2, 0, -3, -1, 4}};

/* How a cell of the table was reached: its low two bits, and whether each gap was already open. */
enum step {
    BY_MATCH,
    BY_SKIPPING_A,
    BY_SKIPPING_B,
    SOURCE = 3,
    A_WAS_SKIPPED = 4,
    B_WAS_SKIPPED = 8
};

char gesso_residue_letter(const gesso_residue *residue) {
    bool is_protein = residue->kind == GESSO_RESIDUE_PROTEIN;
    if (!is_protein && residue->kind != GESSO_RESIDUE_NUCLEIC) {
        return 0;
    }
    for (size_t i = 0; i < GESSO_COUNT(NAMES); i++) {
        if ((i < AMINO_ACIDS) == is_protein && gesso_lists(NAMES[i], residue->name)) {
            return LETTERS[i];
        }
    }
    return is_protein ? 'X' : 'x';
}

/* The score of one letter against each other. */
static void score_letter(char letter, int8_t scores[UINT8_MAX + 1]) {
    const char *found = strchr(LETTERS, letter);
    size_t row = found ? (size_t)(found - LETTERS) : SIZE_MAX;
    memset(scores, -1, UINT8_MAX + 1);
    for (size_t i = 0; found && LETTERS[i]; i++) {
        scores[(uint8_t)LETTERS[i]] =
            (int8_t)(row < AMINO_ACIDS && i < AMINO_ACIDS ? BLOSUM62[row][i]
                     : row == i                           ? SAME_BASE
                                                          : OTHER_BASE);
    }
    scores[(uint8_t)letter] = (int8_t)GESSO_MAX(scores[(uint8_t)letter], 1);
}

typedef struct column {
    int best, skipping_a;
} column;

/* Advances the columns by one letter of the first sequence. */
static void fill_row(char letter, gesso_sequence b, column *columns, uint8_t *steps) {
    int8_t scores[UINT8_MAX + 1];
    score_letter(letter, scores);
    int diagonal = 0, left = 0, skipping_b = IMPOSSIBLE;
    for (size_t j = 0; j < b.length; j++) {
        column *at = &columns[j];
        int step = (at->skipping_a > at->best - GAP_OPENING ? A_WAS_SKIPPED : 0) |
                   (skipping_b > left - GAP_OPENING ? B_WAS_SKIPPED : 0);
        at->skipping_a = GESSO_MAX(at->skipping_a, at->best - GAP_OPENING) - GAP_EXTENSION;
        skipping_b = GESSO_MAX(skipping_b, left - GAP_OPENING) - GAP_EXTENSION;
        int matching = diagonal + scores[(uint8_t)b.letters[j]];
        diagonal = at->best;
        left = at->best = GESSO_MAX(matching, GESSO_MAX(at->skipping_a, skipping_b));
        steps[j] = (uint8_t)(step | (left == matching     ? BY_MATCH
                                     : left == skipping_b ? BY_SKIPPING_B
                                                          : BY_SKIPPING_A));
    }
}

/* From the cell after `i` letters of one sequence and `j` of the other. */
static void trace_back(const uint8_t *steps, size_t width, size_t i, size_t j, uint32_t *matches) {
    for (int gap = BY_MATCH; i > 0 && j > 0;) {
        uint8_t step = steps[(i - 1) * width + j - 1];
        int source = gap ? gap : step & SOURCE;
        i -= source != BY_SKIPPING_B;
        j -= source != BY_SKIPPING_A;
        if (source == BY_MATCH) {
            matches[i] = (uint32_t)j;
        }
        gap = step & (source == BY_SKIPPING_A ? A_WAS_SKIPPED : B_WAS_SKIPPED) ? source : BY_MATCH;
    }
}

bool gesso_align_sequences(gesso_sequence a, gesso_sequence b, int *score, uint32_t *matches,
                           gesso_error *error) {
    bool is_same = a.length == b.length && memcmp(a.letters, b.letters, a.length) == 0;
    *score = 0;
    for (uint32_t i = 0; i < a.length; i++) {
        int8_t scores[UINT8_MAX + 1];
        if (is_same) {
            score_letter(a.letters[i], scores);
            *score += scores[(uint8_t)a.letters[i]];
        }
        if (matches) {
            matches[i] = is_same ? i : GESSO_UNALIGNED;
        }
    }
    if (is_same || b.length == 0) {
        return true;
    }
    if (a.length > MOST_CELLS / b.length) {
        return gesso_fail(error, "chains of %zu and %zu residues are too long to align", a.length,
                          b.length);
    }
    column *columns = gesso_allocate(b.length, sizeof *columns, error);
    uint8_t *steps = columns ? gesso_allocate(matches ? a.length : 1, b.length, error) : NULL;
    size_t end[2] = {0, 0};
    for (size_t j = 0; steps && j < b.length; j++) {
        columns[j].skipping_a = IMPOSSIBLE;
    }
    for (size_t i = 0; steps && i < a.length; i++) {
        fill_row(a.letters[i], b, columns, steps + (matches ? i * b.length : 0));
        for (size_t j = i + 1 < a.length ? b.length - 1 : 0; j < b.length; j++) {
            if (columns[j].best > *score) {
                *score = columns[j].best;
                end[0] = i + 1;
                end[1] = j + 1;
            }
        }
    }
    if (steps && matches) {
        trace_back(steps, b.length, end[0], end[1], matches);
    }
    free(columns);
    free(steps);
    return steps != NULL;
}
