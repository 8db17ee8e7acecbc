#include "formats/molecule/readers.h"

#include "base/error.h"
#include "formats/molecule/pdb_entry.h"

static const gesso_molecule_format_row FORMATS[] = {
    {{"pdb", {".pdb", ".ent"}}, &gesso_pdb_reader},
    {{"pdb", {".pdb1", ".pdb#"}}, &gesso_pdb_assembly_reader},
    {{"mmcif", {".cif", ".mmcif", ".pdbx"}}, &gesso_mmcif_reader},
    {{"bcif", {".bcif"}}, &gesso_bcif_reader},
    {{"pqr", {".pqr"}}, &gesso_pqr_reader},
    {{"pdbqt", {".pdbqt"}}, &gesso_pdbqt_reader},
    {{"xyz", {".xyz"}}, &gesso_xyz_reader},
    {{"extxyz", {".extxyz", ".exyz"}}, &gesso_xyz_reader},
    {{"gro", {".gro"}}, &gesso_gro_reader},
    {{"sdf", {".sdf", ".sd"}}, &gesso_sdf_reader},
    {{"mol", {".mol", ".mdl"}}, &gesso_sdf_reader},
    {{"mol2", {".mol2", ".ml2"}}, &gesso_mol2_reader},
    {{"lammps-dump", {".lammpstrj", ".dump", ".lammpsdump"}}, &gesso_lammps_reader},
    {{"dcd", {".dcd"}}, &gesso_dcd_reader},
    {{"xtc", {".xtc"}}, &gesso_xtc_reader},
};

const gesso_molecule_format_row *gesso_find_molecule_format(const char *path, const char *name) {
    return GESSO_FIND_FORMAT(FORMATS, path, path && gesso_is_pdb_entry(path) ? "mmcif" : name);
}

const char *gesso_molecule_format(const char *path, const char *format) {
    const gesso_molecule_format_row *found = gesso_find_molecule_format(path, format);
    return found && !found->reader->needs_topology ? found->format.name : NULL;
}

static bool check_format(const gesso_molecule_desc *desc, gesso_error *error) {
    if (!desc->path) {
        return gesso_fail(error, "no path to load a molecule from");
    }
    if (!desc->format && strcmp(desc->path, "-") == 0) {
        return gesso_fail(error, "standard input: it has no suffix, so its format must be named");
    }
    return gesso_find_molecule_format(desc->path, desc->format) ||
           gesso_fail_at(error, desc->path, 0, "%s is not that of a molecule format",
                         desc->format ? "the format's name" : "the suffix");
}

gesso_source *gesso_source_open(const gesso_molecule_desc *desc, bool goes_back,
                                gesso_error *error) {
    if (!check_format(desc, error)) {
        return NULL;
    }
    char cached[PATH_MAX];
    gesso_input *input = gesso_is_pdb_entry(desc->path) ? gesso_open_pdb_entry(desc, cached, error)
                                                        : gesso_input_open(desc->path, error);
    if (!input || (goes_back && !gesso_input_make_seekable(input, error))) {
        gesso_input_close(input);
        return NULL;
    }
    gesso_input_set_progress(input, desc->progress);
    return gesso_source_adopt(input, gesso_find_molecule_format(desc->path, desc->format),
                              desc->warnings, error);
}

gesso_molecule *gesso_molecule_load(const gesso_molecule_desc *desc, gesso_error *error) {
    gesso_source *source = gesso_source_open(desc, false, error);
    gesso_molecule *molecule = NULL;
    if (source && gesso_source_check_whole(source, error)) {
        molecule = desc->all_models
                       ? gesso_source_load_all(source, error)
                       : gesso_source_load(source, desc->frame, desc->count_models, error);
    }
    gesso_source_close(source);
    return molecule;
}
