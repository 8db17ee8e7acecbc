#include "support/molecule_support.h"

#include <math.h>
#include <unistd.h>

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

static const char *describe_point(const float point[3]) {
    double rounded[3];
    for (int axis = 0; axis < 3; axis++) {
        rounded[axis] = round(point[axis] * 1000.0) / 1000 + 0.0;
    }
    return formatted("(%.10g %.10g %.10g)", rounded[0], rounded[1], rounded[2]);
}

const char *describe_atoms(const gesso_molecule *molecule) {
    const char *text = "";
    for (size_t i = 0; i < molecule->atom_count; i++) {
        text = formatted("%s%s%s%s", text, i ? " " : "",
                         gesso_element_at(molecule->elements[i])->symbol,
                         describe_point(molecule->positions[i]));
    }
    return text;
}

const char *describe_bonds(const gesso_molecule *molecule) {
    const char *text = "";
    for (size_t i = 0; i < molecule->bond_count; i++) {
        text = formatted("%s%s%u-%u", text, i ? " " : "", molecule->bonds[i][0],
                         molecule->bonds[i][1]);
    }
    return formatted("%s%s", text, molecule->has_all_bonds ? " all" : "");
}

const char *describe_cell(const gesso_molecule *molecule) {
    const char *text = describe_point(molecule->cell.origin);
    for (int edge = 0; edge < 3; edge++) {
        text = formatted("%s%s", text, describe_point(molecule->cell.vectors[edge]));
    }
    return molecule->has_cell ? text : "none";
}

const char *describe_columns(const gesso_molecule *molecule) {
    const char *text = "";
    for (size_t i = 0; i < molecule->column_count; i++) {
        text = formatted("%s%s%s", text, i ? " " : "", molecule->columns[i].name);
        for (size_t atom = 0; atom < molecule->atom_count; atom++) {
            text = formatted("%s%c%g", text, atom ? ',' : '=', molecule->columns[i].values[atom]);
        }
    }
    return text;
}

const char *describe(const char *path, const char *(*describer)(const gesso_molecule *)) {
    gesso_molecule *molecule = load_molecule(path);
    const char *text = describer(molecule);
    gesso_molecule_destroy(molecule);
    return text;
}

void assert_point(const char *file, const float point[3], const char *text, double tolerance) {
    for (int axis = 0; axis < 3; axis++) {
        char *stop;
        double expected = strtod(text, &stop);
        require(fabs(point[axis] - expected) <= tolerance, "%s: %f, not %f", file, point[axis],
                expected);
        text = stop + 1;
    }
}

static void assert_elements(const char *file, const gesso_molecule *molecule,
                            const char *expected) {
    size_t counts[GESSO_ELEMENT_COUNT];
    gesso_molecule_count_elements(molecule, counts);
    for (unsigned number = 0; number < GESSO_ELEMENT_COUNT; number++) {
        const char *item = formatted(",%s:%zu,", gesso_element_at(number)->symbol, counts[number]);
        require(!counts[number] || strstr(formatted(",%s,", expected), item), "%s: %s", file, item);
    }
}

void assert_expected_row(const table *rows, size_t row, const gesso_molecule *molecule) {
    const char *file = table_cell(rows, row, "file");
    assert_string_equal(molecule->format, table_cell(rows, row, "format"));
    assert_string_equal(formatted("%zu", molecule->model_count), table_cell(rows, row, "models"));
    assert_string_equal(formatted("%zu", molecule->atom_count), table_cell(rows, row, "atoms"));
    float min[3], max[3];
    gesso_molecule_bounds(molecule, min, max);
    assert_point(file, min, table_cell(rows, row, "min"), 0.0006);
    assert_point(file, max, table_cell(rows, row, "max"), 0.0006);
    if (*table_cell(rows, row, "elements")) {
        assert_elements(file, molecule, table_cell(rows, row, "elements"));
    }
}

void pipe_to_standard_input(const char *path) {
    size_t size;
    const char *bytes = read_bytes(path, &size);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, size), size);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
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
