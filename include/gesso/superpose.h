/* Laying one molecule on another, whatever their numbering and their chains' names. Every function
 * here may be called from any thread. */
#ifndef GESSO_SUPERPOSE_H
#define GESSO_SUPERPOSE_H

#include <gesso/selection.h>

typedef struct gesso_superposition_desc {
    const gesso_molecule *moving, *fixed;
    const gesso_selection *selection; /* the atoms to fit, in both; default: all */
    size_t moving_file_index;         /* as in gesso_selected_desc; the fixed one's is 0 */
} gesso_superposition_desc;

/* Distances are in ångströms. */
typedef struct gesso_superposition {
    float transform[16];           /* column-major; lays `moving` on `fixed` */
    size_t pair_count, kept_count; /* of atoms: those matched, and those left without outliers */
    double rmsd;                   /* of those that are kept */
    double rmsd_all;               /* of all that are matched, under the same transform */
    /* For each atom of `moving`, selected or not: how far its residue's C-alpha or C4' lies from
     * its match, or in a molecule with no polymer the atom itself. NaN where it has no match. */
    float *deviations;
} gesso_superposition;

/* Pairs chains and residues by sequence alignment, and their atoms by name. Atoms in no polymer
 * count only where no others are selected. Solvent, hydrogens and later alternate locations never
 * do. Returns NULL on failure, as with fewer than three pairs. The caller destroys the result. */
GESSO_API gesso_superposition *gesso_superposition_create(const gesso_superposition_desc *desc,
                                                          gesso_error *error);
GESSO_API void gesso_superposition_destroy(gesso_superposition *superposition);

#endif
