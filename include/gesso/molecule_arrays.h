/* Molecules made from a caller's arrays. Lengths are in ångströms. */
#ifndef GESSO_MOLECULE_ARRAYS_H
#define GESSO_MOLECULE_ARRAYS_H

#include <gesso/molecule.h>

/* Everything is copied. Only `atom_count` and `positions` are needed; each other array for atoms
 * has one item for each, or is NULL. The atoms keep their order. */
typedef struct gesso_molecule_arrays {
    size_t atom_count;
    const float *positions;     /* x, y and z of each */
    const uint8_t *elements;    /* atomic numbers, or else */
    const char *const *symbols; /* such as "Fe", in any letter case; with neither, names decide */
    const char *const *names;   /* such as "CA"; default: the symbols */
    const char *const *types;   /* of a force field */
    const float *radii;         /* default: the elements' */
    const float *b_factors;

    /* Atoms that agree in all of these are one residue. */
    const char *const *residue_names;
    const int32_t *residue_numbers;
    const char *insertion_codes; /* 0 or a space for none */
    const char *const *chains;
    const char *const *segments;

    const char *altlocs;   /* 0 or a space for none */
    const bool *is_hetero; /* as a HETATM record is */

    /* With `bonds` NULL they are inferred. Otherwise these are all that there are, even if they are
     * none, unless `infers_more_bonds`. */
    size_t bond_count;
    const uint32_t *bonds;      /* two atoms each, from 0 */
    const uint8_t *bond_orders; /* a gesso_bond_order each, or NULL */
    bool infers_more_bonds;

    size_t column_count; /* up to 64 */
    const gesso_atom_column *columns;
    const gesso_cell *cell;
    const char *name; /* what messages call it; default "molecule" */
} gesso_molecule_arrays;

/* Returns NULL on failure, with an error that names the array and the item. The caller destroys
 * the result. Safe on any thread. */
GESSO_API gesso_molecule *gesso_molecule_create(const gesso_molecule_arrays *arrays,
                                                gesso_error *error);

/* Gives every atom of a molecule, made or loaded, a new position, and the molecule a new cell
 * unless that is NULL. Its topology stays, and gesso_figure_update shows the change. No other
 * thread may be using it. After a failure it is as it was. */
GESSO_API bool gesso_molecule_move(gesso_molecule *molecule, const float *positions,
                                   const gesso_cell *cell, gesso_error *error);

#endif
