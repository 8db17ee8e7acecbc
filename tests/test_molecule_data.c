/* The public data set, against other readers' values; the element table; the generated capsid. */
#include "support/molecule_support.h"

#include <math.h>

static void assert_assembly(const table *rows, size_t row, const gesso_molecule *molecule) {
    const char *file = table_cell(rows, row, "file");
    const char *atoms = table_cell(rows, row, "assembly_atoms");
    assert_int_equal(molecule->assembly_count > 0, *atoms != 0);
    gesso_assembly *assembly = create_assembly(molecule, NULL);
    assert_int_equal(assembly->atom_count,
                     *atoms ? strtoul(atoms, NULL, 10) : molecule->atom_count);
    const char *bounds = strstr(table_cell(rows, row, "notes"), "assembly bounds ");
    if (bounds) {
        float min[3], max[3];
        gesso_assembly_bounds(assembly, molecule, min, max);
        assert_point(file, min, bounds + strlen("assembly bounds "), 0.051);
        assert_point(file, max, strstr(bounds, " to ") + strlen(" to "), 0.051);
    }
    gesso_assembly_destroy(assembly);
}

static void every_row_matches_other_readers(void **state) {
    (void)state;
    table rows = data_table("molecules/expected.tsv");
    size_t checked = 0;
    for (size_t row = 0; row < rows.rows; row++) {
        const char *file = table_cell(&rows, row, "file");
        const char *format = table_cell(&rows, row, "format");
        if (strcmp(format, "dcd") == 0 || strcmp(format, "xtc") == 0) {
            continue;
        }
        gesso_molecule *molecule = load_molecule(data_path(formatted("molecules/%s", file)));
        assert_expected_row(&rows, row, molecule);
        assert_int_equal(molecule->has_plddt, strncmp(file, "AF-", 3) == 0);
        assert_assembly(&rows, row, molecule);
        gesso_molecule_destroy(molecule);
        checked++;
    }
    assert_true(checked >= 58);
}

static void one_entry_is_the_same_in_both_formats(void **state) {
    (void)state;
    gesso_molecule *pdb = load_molecule(data_path("molecules/1m4x.pdb.gz"));
    gesso_molecule *mmcif = load_molecule(data_path("molecules/1m4x.cif.gz"));
    assert_same_molecule(pdb, mmcif);
    gesso_molecule_destroy(pdb);
    gesso_molecule_destroy(mmcif);
}

static void bonds_and_secondary_structure_are_the_same_in_every_format(void **state) {
    (void)state;
    const char *pairs[][2] = {{"1crn.pdb", "1crn.cif.gz"}, {"1l2y.pdb.gz", "1l2y.bcif.gz"}};
    for (size_t i = 0; i < 2; i++) {
        gesso_molecule *a = load_molecule(data_path(formatted("molecules/%s", pairs[i][0])));
        gesso_molecule *b = load_molecule(data_path(formatted("molecules/%s", pairs[i][1])));
        assert_true(a->has_secondary);
        assert_same_molecule(a, b);
        assert_string_equal(describe_bonds(a), i ? "" : "19-281 25-228 115-187");
        assert_string_equal(describe_bonds(a), describe_bonds(b));
        assert_string_equal(describe_cell(a), describe_cell(b));
        gesso_molecule_destroy(a);
        gesso_molecule_destroy(b);
    }
}

static void every_element_has_a_radius_and_a_colour(void **state) {
    (void)state;
    for (unsigned number = 0; number < GESSO_ELEMENT_COUNT; number++) {
        assert_true(gesso_element_at(number)->radius >= 1.2F);
        assert_in_range(gesso_element_at(number)->color, 1, 0xffffff);
    }
    const char *bondi = "";
    const unsigned numbers[] = {1, 6, 7, 8, 15, 16, 79, 92};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        const gesso_element *element = gesso_element_at(numbers[i]);
        bondi = formatted("%s%s %.2f ", bondi, element->symbol, element->radius);
    }
    assert_string_equal(bondi, "H 1.20 C 1.70 N 1.55 O 1.52 P 1.80 S 1.80 Au 1.66 U 1.86 ");
    assert_string_equal(gesso_element_at(118)->symbol, "Og");
    assert_string_equal(gesso_element_at(119)->symbol, "X");
}

static bool line_hits_an_atom(const gesso_molecule *molecule, const gesso_assembly_part *part,
                              const double direction[3]) {
    for (size_t copy = 0; copy < part->transform_count; copy++) {
        double d[3];
        for (int axis = 0; axis < 3; axis++) {
            const float *column = part->transforms[copy] + 4 * axis;
            d[axis] =
                column[0] * direction[0] + column[1] * direction[1] + column[2] * direction[2];
        }
        for (size_t i = 0; d[2] > 0.7 && i < molecule->atom_count; i++) {
            const float *p = molecule->positions[i];
            double along = p[0] * d[0] + p[1] * d[1] + p[2] * d[2];
            double off_line = p[0] * p[0] + p[1] * p[1] + p[2] * p[2] - along * along;
            if (off_line < pow(gesso_molecule_radius(molecule, i), 2)) {
                return true;
            }
        }
    }
    return false;
}

static void the_generated_capsid_is_a_closed_shell_and_always_the_same(void **state) {
    (void)state;
    gesso_molecule *molecule = gesso_molecule_generate(NULL);
    gesso_molecule *again = gesso_molecule_generate(NULL);
    require(molecule && again, "not generated");
    assert_same_molecule(molecule, again);
    assert_int_equal(molecule->chain_count, 12);
    gesso_assembly *assembly = create_assembly(molecule, NULL);
    assert_int_equal(assembly->copy_count, 60);
    assert_in_range(assembly->atom_count, 2800000, 3200000);
    uint64_t seed = 1;
    for (int ray = 0; ray < 50; ray++) {
        double z = random_between(&seed, -1, 1);
        double angle = random_between(&seed, 0, 2 * M_PI);
        double direction[3] = {sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
        assert_true(line_hits_an_atom(molecule, assembly->parts, direction));
    }
    gesso_assembly_destroy(assembly);
    gesso_molecule_destroy(molecule);
    gesso_molecule_destroy(again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_matches_other_readers),
        cmocka_unit_test(one_entry_is_the_same_in_both_formats),
        cmocka_unit_test(bonds_and_secondary_structure_are_the_same_in_every_format),
        cmocka_unit_test(every_element_has_a_radius_and_a_colour),
        cmocka_unit_test(the_generated_capsid_is_a_closed_shell_and_always_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
