/* The molecule readers, one a file. */
#ifndef GESSO_FORMATS_MOLECULE_READERS_H
#define GESSO_FORMATS_MOLECULE_READERS_H

#include "formats/molecule/source.h"

extern const gesso_molecule_reader gesso_pdb_reader;
/* An assembly already expanded, with a MODEL for each copy. */
extern const gesso_molecule_reader gesso_pdb_assembly_reader;
extern const gesso_molecule_reader gesso_pqr_reader;
extern const gesso_molecule_reader gesso_pdbqt_reader;
extern const gesso_molecule_reader gesso_mmcif_reader;
extern const gesso_molecule_reader gesso_bcif_reader;
extern const gesso_molecule_reader gesso_core_cif_reader;
/* Whether the start of a .cif file is that of a small molecule's, and no mmCIF. */
bool gesso_is_core_cif(gesso_text start);
extern const gesso_molecule_reader gesso_xyz_reader;
extern const gesso_molecule_reader gesso_gro_reader;
extern const gesso_molecule_reader gesso_sdf_reader;
extern const gesso_molecule_reader gesso_mol2_reader;
extern const gesso_molecule_reader gesso_lammps_reader;
extern const gesso_molecule_reader gesso_dcd_reader;
extern const gesso_molecule_reader gesso_xtc_reader;
extern const gesso_molecule_reader gesso_trr_reader;
extern const gesso_molecule_reader gesso_netcdf_reader;
extern const gesso_molecule_reader gesso_rst7_reader;
extern const gesso_molecule_reader gesso_gsd_reader;
extern const gesso_molecule_reader gesso_psf_reader;
extern const gesso_molecule_reader gesso_prmtop_reader;
extern const gesso_molecule_reader gesso_lammps_data_reader;
extern const gesso_molecule_reader gesso_tpr_reader;
extern const gesso_molecule_reader gesso_poscar_reader;
extern const gesso_molecule_reader gesso_xdatcar_reader;

#endif
