/* Sequences in one-letter codes: capitals for amino acids, and small letters for nucleotides. */
#ifndef GESSO_MOLECULE_SEQUENCE_ALIGNMENT_H
#define GESSO_MOLECULE_SEQUENCE_ALIGNMENT_H

#include <gesso/molecule.h>

#define GESSO_UNALIGNED UINT32_MAX

/* 'X' or 'x' for a residue of a polymer that is no standard one, and 0 for any other. */
char gesso_residue_letter(const gesso_residue *residue);

typedef struct gesso_sequence {
    const char *letters;
    size_t length;
} gesso_sequence;

/* Gives the score of the best alignment, with no charge for overhanging ends. `matches` may be
 * NULL; else it gets, for each letter of `a`, its place in `b` or GESSO_UNALIGNED. */
bool gesso_align_sequences(gesso_sequence a, gesso_sequence b, int *score, uint32_t *matches,
                           gesso_error *error);

#endif
