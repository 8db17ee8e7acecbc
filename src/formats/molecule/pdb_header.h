/* The records of a PDB file that are about its atoms: bonds, secondary structure, the cell and the
 * model's origin. One that cannot be read is passed over. Errors give the cause alone. */
#ifndef GESSO_FORMATS_MOLECULE_PDB_HEADER_H
#define GESSO_FORMATS_MOLECULE_PDB_HEADER_H

#include "formats/molecule/notes.h"
#include "formats/molecule/pdb_atom.h"

/* CONECT records. All zero is empty. */
typedef struct gesso_pdb_bonds {
    gesso_names serials;
    uint32_t (*pairs)[3]; /* two numbers in `serials`, and a gesso_bond_order */
    size_t count, capacity;
    size_t atom_count; /* of the model that they came with */
} gesso_pdb_bonds;

/* All zero is empty. */
typedef struct gesso_pdb_header {
    gesso_pdb_bonds bonds;
    gesso_notes notes;
    gesso_cell cell;
    gesso_moment moment; /* from a TITLE, as GROMACS writes it */
    bool has_cell, has_symmetry;
    bool is_predicted, is_measured;
} gesso_pdb_header;

bool gesso_pdb_read_header(gesso_pdb_header *header, gesso_text line, gesso_error *error);

/* Bonds the atoms from `first_atom` on. A serial that several of them share names none. */
bool gesso_pdb_add_bonds(const gesso_pdb_bonds *bonds, const gesso_pdb_serial *serials,
                         size_t first_atom, gesso_builder *builder, gesso_error *error);

/* Both leave their argument empty. */
void gesso_pdb_bonds_free(gesso_pdb_bonds *bonds);
void gesso_pdb_header_free(gesso_pdb_header *header);

#endif
