#include "support/molecule_support.h"

gesso_molecule *load_molecule(const char *path) {
    gesso_error error;
    gesso_molecule *molecule =
        gesso_molecule_load(&(gesso_molecule_desc){.path = path, .count_models = true}, &error);
    assert_ok(molecule);
    return molecule;
}

gesso_assembly *create_assembly(const gesso_molecule *molecule, const char *id) {
    gesso_error error;
    gesso_assembly *assembly =
        gesso_assembly_create(&(gesso_assembly_desc){.molecule = molecule, .id = id}, &error);
    assert_ok(assembly);
    return assembly;
}

static const char *message_about(const char *path, const gesso_error *error) {
    assert_memory_equal(error->message, path, strlen(path));
    return formatted("%s", error->message);
}

const char *molecule_error(const char *path) {
    gesso_error error;
    require(!gesso_molecule_load(&(gesso_molecule_desc){.path = path}, &error), "this loaded:\n%s",
            read_bytes(path, NULL));
    return message_about(path, &error);
}

const char *assembly_error(const char *path, const char *id) {
    gesso_error error;
    gesso_molecule *molecule = load_molecule(path);
    assert_null(
        gesso_assembly_create(&(gesso_assembly_desc){.molecule = molecule, .id = id}, &error));
    gesso_assembly_destroy(create_assembly(molecule, "none"));
    gesso_molecule_destroy(molecule);
    return message_about(path, &error);
}

const char *describe_residues(const char *path) {
    gesso_molecule *molecule = load_molecule(path);
    const char *text = "";
    for (size_t i = 0; i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        const char *gap = i == 0 ? "" : residue->chain == residue[-1].chain ? " " : " | ";
        text = formatted("%s%s%s/%s%d%.1s", text, gap, molecule->chains[residue->chain].name.text,
                         residue->name, residue->number, &residue->insertion_code);
    }
    gesso_molecule_destroy(molecule);
    return text;
}

const char *describe_assembly(const char *path, const char *id) {
    gesso_molecule *molecule = load_molecule(path);
    gesso_assembly *assembly = create_assembly(molecule, id);
    const char *text = "";
    for (size_t i = 0; i < assembly->part_count; i++) {
        const gesso_assembly_part *part = &assembly->parts[i];
        for (size_t j = 0; j < part->range_count; j++) {
            const char *gap = j > 0 ? "," : i > 0 ? " " : "";
            text = formatted("%s%s%u+%u", text, gap, part->ranges[j].first, part->ranges[j].count);
        }
        for (size_t j = 0; j < part->transform_count; j++) {
            const float *m = part->transforms[j];
            text = formatted("%s%s(%g %g %g)", text, j ? "" : "@", m[0] + m[12], m[1] + m[13],
                             m[2] + m[14]);
        }
    }
    gesso_assembly_destroy(assembly);
    gesso_molecule_destroy(molecule);
    return text;
}

void assert_same_molecule(const gesso_molecule *a, const gesso_molecule *b) {
    assert_int_equal(a->atom_count, b->atom_count);
    assert_int_equal(a->residue_count, b->residue_count);
    assert_int_equal(a->chain_count, b->chain_count);
    assert_int_equal(a->name_count, b->name_count);
#define ASSERT_SAME(array, count)                                                                  \
    assert_memory_equal(a->array, b->array, a->count * sizeof *a->array)
    ASSERT_SAME(positions, atom_count);
    ASSERT_SAME(elements, atom_count);
    ASSERT_SAME(flags, atom_count);
    ASSERT_SAME(b_factors, atom_count);
    ASSERT_SAME(residue_indices, atom_count);
    ASSERT_SAME(name_indices, atom_count);
    ASSERT_SAME(names, name_count);
    ASSERT_SAME(residues, residue_count);
    ASSERT_SAME(chains, chain_count);
#undef ASSERT_SAME
}

void keep_warning(void *user, const char *message) {
    *(const char **)user = formatted("%s", message);
}
