#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/pdb_entry.h"

#include <gesso/image.h>
#include <gesso/map.h>
#include <gesso/model.h>

static const gesso_molecule_format_row FORMATS[] = {
    {{"pdb", {".pdb", ".ent"}}, &gesso_pdb_reader},
    {{"pdb", {".pdb1", ".pdb#"}}, &gesso_pdb_assembly_reader},
    {{"mmcif", {".cif", ".mmcif", ".pdbx"}}, &gesso_mmcif_reader},
    {{"bcif", {".bcif"}}, &gesso_bcif_reader},
    {{"core-cif", {".core-cif"}}, &gesso_core_cif_reader},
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
    {{"trr", {".trr"}}, &gesso_trr_reader},
    {{"amber-netcdf", {".nc", ".netcdf", ".ncdf", ".ncrst"}}, &gesso_netcdf_reader},
    {{"rst7", {".rst7", ".inpcrd", ".restrt", ".rst"}}, &gesso_rst7_reader},
    {{"gsd", {".gsd"}}, &gesso_gsd_reader},
    {{"psf", {".psf"}}, &gesso_psf_reader},
    {{"prmtop", {".prmtop", ".parm7", ".top"}}, &gesso_prmtop_reader},
    {{"lammps-data", {".data", ".lmp"}}, &gesso_lammps_data_reader},
    {{"poscar", {".poscar", ".contcar", ".vasp"}}, &gesso_poscar_reader},
    {{"xdatcar", {".xdatcar"}}, &gesso_xdatcar_reader},
    {{"tpr", {".tpr"}}, &gesso_tpr_reader},
};

/* LAMMPS and VASP put the kind of file at the start of its name. Any known suffix comes first. */
static const char *const PREFIXES[][2] = {{"dump.", "lammps-dump"},
                                          {"data.", "lammps-data"},
                                          {"POSCAR", "poscar"},
                                          {"CONTCAR", "poscar"},
                                          {"XDATCAR", "xdatcar"}};

static const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool has_prefix(const char *path, const char *prefix) {
    return gesso_text_starts_with(gesso_text_from(file_name_of(path)), prefix);
}

const gesso_molecule_format_row *gesso_find_molecule_format(const char *path, const char *name) {
    const gesso_molecule_format_row *found =
        GESSO_FIND_FORMAT(FORMATS, path, path && gesso_is_pdb_entry(path) ? "mmcif" : name);
    for (size_t i = 0; !found && !name && path && i < GESSO_COUNT(PREFIXES); i++) {
        if (has_prefix(path, PREFIXES[i][0]) && !gesso_model_format(path, NULL) &&
            !gesso_image_format(path, NULL) && !gesso_map_format(path, NULL)) {
            found = GESSO_FIND_FORMAT(FORMATS, NULL, PREFIXES[i][1]);
        }
    }
    return found;
}

static const gesso_molecule_reader *reader_of(const char *path) {
    const gesso_molecule_format_row *row = gesso_find_molecule_format(path, NULL);
    return row ? row->reader : NULL;
}

bool gesso_gives_frames_of(const char *path, const char *topology_path) {
    const gesso_molecule_reader *frames = reader_of(path), *topology = reader_of(topology_path);
    return frames && topology && !frames->lacks_positions &&
           (topology->lacks_positions ||
            (topology == &gesso_lammps_data_reader && frames == &gesso_lammps_reader));
}

bool gesso_are_steps_of_one_run(const char *first, const char *second) {
    static const char DIGITS[] = "0123456789";
    if (!has_prefix(first, "dump") || reader_of(first) != &gesso_lammps_reader) {
        return false;
    }
    /* The names differ in one number, and in nothing else. */
    size_t same = 0;
    while (first[same] && first[same] == second[same]) {
        same++;
    }
    const char *a = first + same, *b = second + same;
    return *a != *b && !strchr(a, '/') && strcmp(a + strspn(a, DIGITS), b + strspn(b, DIGITS)) == 0;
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

/* AMBER gives its restarts one suffix, whether they are text or not. */
static bool is_netcdf(gesso_input *input) {
    char magic[4] = "";
    size_t size;
    gesso_input_read(input, magic, sizeof magic, &size, NULL);
    gesso_input_seek(input, 0, NULL);
    return memcmp(magic, "CDF", 3) == 0 && magic[3] <= 5;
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
    const gesso_molecule_format_row *row = gesso_find_molecule_format(desc->path, desc->format);
    if (row->reader == &gesso_rst7_reader && goes_back && is_netcdf(input)) {
        row = gesso_find_molecule_format(NULL, "amber-netcdf");
    }
    gesso_source *source = gesso_source_adopt(input, row, desc->warnings, error);
    bool ok =
        source && (gesso_type_rules_parse(&source->types, desc->types, desc->type_count, error));
    if (ok) {
        source->wants_vectors = desc->reads_vectors;
    }
    /* Two kinds of CIF have one suffix. */
    if (ok && row->reader == &gesso_mmcif_reader && gesso_is_core_cif(source->stream.rest)) {
        ok = gesso_source_set_format(source, gesso_find_molecule_format(NULL, "core-cif"), error);
    }
    gesso_source_close(ok ? NULL : source);
    return ok ? source : NULL;
}

gesso_molecule *gesso_load_frame(const gesso_molecule_desc *desc, bool *is_empty,
                                 gesso_error *error) {
    gesso_source *source = gesso_source_open(desc, false, error);
    gesso_molecule *molecule = NULL;
    if (source && gesso_source_check_whole(source, error)) {
        molecule = desc->all_models
                       ? gesso_source_load_all(source, error)
                       : gesso_source_load(source, desc->frame, desc->count_models, error);
    }
    *is_empty = source && source->has_met_empty_frame;
    gesso_source_close(source);
    return molecule;
}

gesso_molecule *gesso_molecule_load(const gesso_molecule_desc *desc, gesso_error *error) {
    bool is_empty;
    return gesso_load_frame(desc, &is_empty, error);
}
