#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/format.h"

typedef struct molecule_format {
    gesso_format format;
    gesso_molecule_reader *read;
} molecule_format;

static const molecule_format FORMATS[] = {
    {{"pdb", {".pdb", ".ent"}}, gesso_read_pdb},
    {{"pdb", {".pdb1", ".pdb#"}}, gesso_read_pdb_assembly},
    {{"mmcif", {".cif", ".mmcif", ".pdbx"}}, gesso_read_mmcif},
};

static const molecule_format *find_format(const char *path, const char *name) {
    for (size_t i = 0; i < GESSO_COUNT(FORMATS); i++) {
        if (gesso_format_matches(&FORMATS[i].format, path, name)) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

const char *gesso_molecule_format(const char *path, const char *format) {
    const molecule_format *found = path || format ? find_format(path, format) : NULL;
    return found ? found->format.name : NULL;
}

static bool check_atoms(const gesso_molecule_desc *desc, const gesso_molecule *molecule,
                        gesso_error *error) {
    if (molecule->atom_count > 0) {
        return true;
    }
    if (molecule->model_count == 0) {
        return gesso_fail_at(error, desc->path, 0, "no atoms found when read as %s",
                             molecule->format);
    }
    return gesso_fail_at(error, desc->path, 0, "no frame %zu: the last is frame %zu", desc->frame,
                         molecule->model_count - 1);
}

gesso_molecule *gesso_molecule_load(const gesso_molecule_desc *desc, gesso_error *error) {
    if (!desc->path) {
        gesso_fail(error, "no path to load a molecule from");
        return NULL;
    }
    const molecule_format *found = find_format(desc->path, desc->format);
    if (!found) {
        gesso_fail_at(error, desc->path, 0, "%s is not that of a molecule format",
                      desc->format ? "the format's name" : "the suffix");
        return NULL;
    }
    gesso_builder *builder = gesso_builder_create(found->format.name, desc->path, error);
    if (!builder) {
        gesso_blame(error, desc->path);
        return NULL;
    }
    if (!found->read(desc, builder, error) || !check_atoms(desc, &builder->view, error)) {
        gesso_molecule_destroy(&builder->view);
        return NULL;
    }
    return gesso_builder_finish(builder);
}
