/* One ATOM or HETATM record of a PDB file. */
#ifndef GESSO_FORMATS_MOLECULE_PDB_ATOM_H
#define GESSO_FORMATS_MOLECULE_PDB_ATOM_H

#include "molecule/builder.h"

/* The columns that tell one residue from the next, as written. */
typedef struct gesso_pdb_residue {
    char name[4]; /* the last may instead be the first of a two-character chain */
    char chain;
    char number[4];
    char insertion_code; /* or the fifth digit of the number */
    char segment[4];
} gesso_pdb_residue;

/* As written: it may be decimal, hexadecimal or hybrid-36. */
typedef struct gesso_pdb_serial {
    char text[5];
} gesso_pdb_serial;

typedef struct gesso_pdb_atom {
    gesso_atom_desc atom; /* its value is the occupancy */
    gesso_pdb_residue residue;
    gesso_pdb_serial serial;
    char type[4]; /* in PDBQT only */
} gesso_pdb_atom;

/* An error gives the cause alone. */
bool gesso_pdb_parse_atom(gesso_text line, gesso_pdb_atom *parsed, gesso_error *error);

/* Whether a record with no newline after it stops short, going by the trimmed length of the atom
 * record before it (0 if there is none). */
bool gesso_pdb_atom_is_cut(gesso_text line, size_t previous_length);

/* All zero at the start of a file. */
typedef struct gesso_pdb_numbering {
    int32_t previous;
    bool is_hexadecimal;
} gesso_pdb_numbering;

/* Decodes the next residue's name, chain and number. `desc->name` points into `columns`. */
bool gesso_pdb_decode_residue(const gesso_pdb_residue *columns, const gesso_names *known_chains,
                              gesso_pdb_numbering *numbering, gesso_residue_desc *desc,
                              gesso_error *error);

#endif
