/* XYZ, GRO, SDF, MOL2, PQR and LAMMPS files. */
#include "support/molecule_support.h"

#include "base/memory.h"

#define WATER "O(0 0 1) H(1 0 -1.5) H(-1 2 3)"
#define DUMP(count, box, columns)                                                                  \
    "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n" count "\nITEM: BOX BOUNDS " box                   \
    "ITEM: ATOMS " columns "\n"
#define CUBE "pp pp pp\n-1 9\n0 10\n0 10\n"
#define V3000(counts)                                                                              \
    "\n\n\n  0  0  0  0  0  0            999 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS " counts      \
    "\nM  V30 BEGIN ATOM\n"
#define MOL2(counts) "@<TRIPOS>MOLECULE\nname\n" counts "\nSMALL\n@<TRIPOS>ATOM\n"

static gesso_error error;

static const char *const WATERS[][2] = {
    {"a.xyz", "3\n\nO 0.0000 0.0000 1.0000\nH 1.0000 0.0000 -1.5000\nH -1.0000 2.0000 3.0000\n"},
    {"a.gro", "water\n3\n    1SOL     OW    1   0.000   0.000   0.100\n    1SOL    HW1    2   "
              "0.100   0.000  -0.150\n"
              "    1SOL    HW2    3  -0.100   0.200   0.300\n   1.00000   2.00000   3.00000\n"},
    {"a.sdf",
     "\n\n\n  3  2  0  0  0  0            999 V2000\n    0.0000    0.0000    1.0000 O   0\n"
     "    1.0000    0.0000   -1.5000   H 0\n   -1.0000    2.0000    3.0000 D   0\n  1  2  1\n  3  "
     "1  1\nM  END\n"},
    {"b.sdf", V3000("3 2") "M  V30 7 O 0 0 1 0\nM  V30 5 H 1 0 -1-\nM  V30 .5 0 -\nM  V30 CHG=1\nM "
                           " V30 9 H -1 2 3 0\n"
                           "M  V30 END ATOM\nM  V30 BEGIN BOND\nM  V30 1 1 5 7\nM  V30 2 1 7 9\nM  "
                           "V30 END BOND\nM  V30 END CTAB\nM  END\n"},
    {"a.mol2", "# comment\n" MOL2("3 2") "1\tO1\t0\t0\t1\tO.3\n\n# comment\n2 H1 1 0 -1.5 H 1\n3 "
                                         "H2 -1 2 3 ho 1\n@<TRIPOS>BOND\n1 1 2 1\n2 1 3 1\n"},
    {"a.dump", DUMP("3", CUBE, "id element x y z") "3 H -1 2 3\n1 O 0 0 1\n2 H 1 0 -1.5\n"},
};
enum {
    WATER_COUNT = GESSO_COUNT(WATERS)
};

static const char *with_crlf(const char *text) {
    const char *changed = "\xef\xbb\xbf";
    for (; *text; text++) {
        changed = *text == '\n' ? formatted("%s\r\n", changed) : formatted("%s%c", changed, *text);
    }
    return changed;
}

static void every_format_reads_the_same_however_it_is_saved(void **state) {
    (void)state;
    for (size_t i = 0; i < WATER_COUNT; i++) {
        const char *name = WATERS[i][0];
        const char *text = WATERS[i][1];
        const char *forms[] = {text, with_crlf(text), formatted("%s\n \n\n", text),
                               formatted("%.*s", (int)strlen(text) - 1, text)};
        for (size_t j = 0; j < GESSO_COUNT(forms); j++) {
            assert_string_equal(describe(write_text(name, forms[j]), describe_atoms), WATER);
        }
        const char *path = write_gzip(formatted("%s.GZ", name), text, strlen(text));
        assert_string_equal(describe(path, describe_bonds), i >= 2 && i <= 4 ? "0-1 0-2 all" : "");
    }
}

static void standard_input_is_read_plain_or_gzipped(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * WATER_COUNT; i++) {
        const char *text = WATERS[i / 2][1];
        pipe_to_standard_input((i % 2 ? write_gzip : write_bytes)("piped", text, strlen(text)));
        gesso_molecule *molecule = gesso_molecule_load(
            &(gesso_molecule_desc){"-", .format = WATERS[i / 2][0] + 2}, &error);
        assert_ok(molecule);
        assert_string_equal(describe_atoms(molecule), WATER);
        gesso_molecule_destroy(molecule);
    }
    assert_null(gesso_molecule_load(&(gesso_molecule_desc){.path = "-"}, &error));
    assert_contains(error.message, "standard input: it has no suffix");
}

static void no_cut_gives_other_atoms_in_silence(void **state) {
    (void)state;
    for (size_t i = 0; i < WATER_COUNT - 1; i++) {
        for (size_t length = 1; length < strlen(WATERS[i][1]); length++) {
            gesso_molecule *molecule = gesso_molecule_load(
                &(gesso_molecule_desc){.path = write_bytes(WATERS[i][0], WATERS[i][1], length)},
                &error);
            assert_string_equal(molecule ? describe_atoms(molecule) : WATER, WATER);
            assert_true(!molecule || length + 2 >= strlen(WATERS[i][1]));
            gesso_molecule_destroy(molecule);
        }
    }
    const char *warning = "";
    const char *path = write_text("a.dump", DUMP("2", CUBE, "x y z") "1 2 3.14159\n1 2 3.1");
    gesso_molecule_destroy(gesso_molecule_load(
        &(gesso_molecule_desc){path, .warnings = {keep_warning, &warning}}, &error));
    assert_contains(warning, "may be cut");
}

static void xyz_names_are_symbols_numbers_or_atom_names(void **state) {
    (void)state;
    const char *cases[][2] = {{"CA O FE", "Ca O Fe"},
                              {"6 26 1", "C Fe H"},
                              {"OW HW1 CA", "O H C"},
                              {"N CA C", "N C C"},
                              {"SOD CLA Cl2", "Na Cl Cl"}};
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        char names[3][8];
        sscanf(cases[i][0], "%7s %7s %7s", names[0], names[1], names[2]);
        gesso_molecule *molecule =
            load_molecule(write_text("a.xyz", formatted("3\n\n%s 0 0 0 extra\n%s 1 0 0\n%s 2 0 0\n",
                                                        names[0], names[1], names[2])));
        const uint8_t *e = molecule->elements;
        assert_string_equal(formatted("%s %s %s", gesso_element_at(e[0])->symbol,
                                      gesso_element_at(e[1])->symbol,
                                      gesso_element_at(e[2])->symbol),
                            cases[i][1]);
        gesso_molecule_destroy(molecule);
    }
    assert_string_equal(
        describe(write_text("a.xyz", "1\nAtoms. Timestep: 0\n1 0 0 0\n"), describe_atoms),
        "X(0 0 0)");
    assert_string_equal(describe_residues(write_text("a.xyz", "2\n\nSi 0 0 0\nSi 1 0 0\n")), "/1");
}

static void extended_xyz_names_its_columns_and_cell(void **state) {
    (void)state;
    const char *path = write_text(
        "a.xyz",
        "2\nnote=\"a \\\" Lattice=1\" flag lattice = [[4,0,0],[1,5,0],[0,0,6]] Origin=\"1 2 3\" "
        "Properties=tag:S:1:pos:R:3:species:S:1:f:R:2:fixed:L:1\nq 1 2 3 Fe 0.5 nan T\nr 4 5 6 O "
        "-1 2e1 False\n");
    assert_string_equal(describe(path, describe_atoms), "Fe(1 2 3) O(4 5 6)");
    assert_contains(describe(path, describe_columns), "tag=");
    assert_contains(describe(path, describe_columns), " f[1]=0.5,-1 f[2]=nan,20 fixed=1,0");
    assert_string_equal(describe(path, describe_cell), "(1 2 3)(4 0 0)(1 5 0)(0 0 6)");
    assert_string_equal(
        describe(write_text("a.xyz", "1\nProperties=Z:I:1:pos:R:3\n8 0 0 0\n"), describe_atoms),
        "O(0 0 0)");
}

static void gro_fields_are_as_wide_as_their_points_are_apart(void **state) {
    (void)state;
    const char *path = write_text(
        "a.gro", "\n2\n99999CA      CA99999-100.123451000.00000   0.50000  0.1  0.2  0.3\n"
                 "    0ALA     CA    0   1.00000   2.00000   3.00000\n1 2 3 0 0 0.4 0 0.5 0.6\n");
    assert_string_equal(describe(path, describe_atoms), "Ca(-1001.234 10000 5) C(10 20 30)");
    assert_string_equal(describe_residues(path), "/CA99999 /ALA0");
    assert_string_equal(describe(path, describe_cell), "(0 0 0)(10 0 0)(4 20 0)(5 6 30)");
}

static void pqr_gives_radii_and_charges_in_columns_or_words(void **state) {
    (void)state;
    const char *path = write_text(
        "a.pqr", "ATOM      1 HD11NLEU A1000B   1999.3232998.770-900.490  0.1400 0.0000\n"
                 "ATOM 2 CA NLEU A1000B 1.0-2.0-3.0 -0.5 1.9\nHETATM100000 ZN ZN B 123456 1.0 2.0 "
                 "3.0 2 1.1\n"
                 "ATOM\t4\tO\tHOH\t7\t1.0\t2.0\t3.0\t0\t1.4\n");
    assert_string_equal(describe(path, describe_atoms),
                        "H(1999.323 2998.77 -900.49) C(1 -2 -3) Zn(1 2 3) O(1 2 3)");
    assert_string_equal(describe_residues(path), "A/NLEU1000B | B/ZN123456 | /HOH7");
    assert_string_equal(describe(path, describe_columns), "charge=0.14,-0.5,2,0");
    gesso_molecule *molecule = load_molecule(path);
    assert_true(gesso_molecule_radius(molecule, 0) == 0 &&
                gesso_molecule_radius(molecule, 1) == 1.9F);
    gesso_molecule_destroy(molecule);
}

static void mol2_types_give_elements_and_substructures_residues(void **state) {
    (void)state;
    const char *path =
        write_text("a.mol2", MOL2("4 3") "10 CA 0 0 0 C.3 1 ALA12 0.5 BACKBONE\n20 C1 0 0 0 ca 2 "
                                         "LIG -1\n30 Q 0 0 0 Ca 3 CA 2\n"
                                         "40 C9 0 0 0 Du 4 Q101 0\n@<TRIPOS>BOND\n1 20 10 ar\n2 10 "
                                         "20 1\n3 30 40 nc\n@<TRIPOS>CRYSIN\n5 6 7 90 90 90 1 1\n");
    assert_string_equal(describe(path, describe_atoms), "C(0 0 0) C(0 0 0) Ca(0 0 0) X(0 0 0)");
    assert_string_equal(describe_residues(path), "/ALA12 /LIG2 /CA3 /Q1014");
    assert_string_equal(describe(path, describe_bonds), "0-1 all");
    assert_string_equal(describe(path, describe_columns), "charge=0.5,-1,2,0");
    assert_string_equal(describe(path, describe_cell), "(0 0 0)(5 0 0)(0 6 0)(0 0 7)");
}

static void molfile_numbers_may_touch(void **state) {
    (void)state;
    const char *text = "a\nb\nc\n120  2\n-1000.0000-2000.000010000.0000 Cl\n";
    for (int i = 1; i < 120; i++) {
        text = formatted("%s    0.0000    0.0000    0.0000 C\n", text);
    }
    const char *path = write_text("a.mol", formatted("%s101120  1\n  5110  1\nM  END\n", text));
    assert_contains(describe(path, describe_atoms), "Cl(-1000 -2000 10000) C(0 0 0)");
    assert_string_equal(describe(path, describe_bonds), "100-119 4-109 all");
}

static void lammps_boxes_place_scaled_atoms(void **state) {
    (void)state;
    const char *boxes[] = {"xy xz yz pp pp pp\n-1 14 -2\n2 23 3\n3 33 1\n",
                           "abc origin pp pp pp\n10 0 0 1\n-2 20 0 2\n3 1 30 3\n"};
    for (size_t i = 0; i < GESSO_COUNT(boxes); i++) {
        const char *path = write_text(
            "a.dump",
            formatted("ITEM: UNITS\nlj\n" DUMP("1", "%s", "zs ys xs") "0.1 0.5 1\n", boxes[i]));
        assert_string_equal(describe(path, describe_cell), "(1 2 3)(10 0 0)(-2 20 0)(3 1 30)");
        assert_string_equal(describe(path, describe_atoms), "X(10.3 12.1 6)");
    }
}

static void lammps_types_are_sorted_sized_and_coloured(void **state) {
    (void)state;
    const char *path = write_text(
        "a.dump",
        DUMP("3", CUBE,
             "id mol type xu yu c_pe") "9000000000 2 1 2.2 0 -3\n7 1 2 1.1 0 -2\n5 1 1 0 0 -1\n");
    assert_string_equal(describe(path, describe_atoms), "X(0 0 0) X(1.1 0 0) X(2.2 0 0)");
    assert_string_equal(describe(path, describe_columns),
                        "id=5,7,9e+09 mol=1,1,2 type=1,2,1 c_pe=-1,-2,-3");
    assert_string_equal(describe_residues(path), "/1 /2");
    gesso_molecule *molecule = load_molecule(path);
    assert_float_equal(gesso_molecule_radius(molecule, 0), 0.55, 1e-6);
    assert_true(gesso_molecule_column(molecule, "C_PE")[1] == -2);
    assert_null(gesso_molecule_column(molecule, "c_ke"));
    uint32_t second = gesso_molecule_element_color(molecule, 1);
    assert_int_not_equal(gesso_molecule_element_color(molecule, 0), second);
    gesso_molecule_destroy(molecule);
    molecule =
        load_molecule(write_text("a.dump", DUMP("1", CUBE, "type x y z diameter") "2 0 0 0 3\n"));
    assert_int_equal(gesso_molecule_element_color(molecule, 0), second);
    assert_true(gesso_molecule_radius(molecule, 0) == 1.5F);
    gesso_molecule_destroy(molecule);
    molecule = load_molecule(
        write_text("a.gro", "\n1\n    1LYS     BB    1   0.000   0.000   0.100\n0 0 0\n"));
    assert_true(gesso_molecule_radius(molecule, 0) == 2.35F && !molecule->has_cell);
    gesso_molecule_destroy(molecule);
}

static void bad_files_are_refused_with_their_line(void **state) {
    (void)state;
    const char *cases[][3] = {
        {"a.xyz", "1\n\nO 0 nan 0\n", ":3: the atom's y is not a finite coordinate: nan"},
        {"a.xyz", "1\n\nO 0,5 1 0\n", ":3: the atom's x"},
        {"a.xyz", "1\n\nO 0 0 0\nH 0 0 1\n", ":4: there are more atoms than the count"},
        {"a.xyz", "O 0 0 0\n", ":1: a count of atoms"},
        {"a.xyz", "400000000\n\nO 0 0 0\n", "cut short"},
        {"a.xyz", "0\n\n", "no atoms"},
        {"a.xyz", "1\nProperties=species:S:1\nO\n", ":2: the Properties have no pos"},
        {"a.xyz", "1\nProperties=species:S:1:pos:R:3\nO 1 2 3 4\n",
         ":3: the atom's line has 5 values"},
        {"a.gro", "t\n1\n1 SOL OW 1 0.000 0.000 0.100 0.200 0.300\n1 1 1\n", ":3: "},
        {"a.gro", "t\n0\n    1SOL     OW    1   0.000   0.000   0.100\n1 1 1\n",
         ":3: a box of 3 or 9"},
        {"a.sdf", "<html>\n<head>\n<body>\n404\n", ":4: the counts"},
        {"a.sdf", "\n\n\n  1  1\n 0 0 0 C\n  1  2  1\nM  END\n", ":6: the bond is to atom 2"},
        {"a.sdf", V3000("2 0") "M  V30 1 C 0 0 0\nM  V30 END ATOM\nM  V30 END CTAB\n",
         ":10: the table has 1 atoms"},
        {"a.mol2", MOL2("2") "1 C 0 0 0 C.3\n1 C 0 0 0 C.3\n", ":7: two atoms have the number 1"},
        {"a.mol2", MOL2("1") "1 C 0 0 inf C.3\n", ":6: the atom's z"},
        {"a.mol2", "<html>404</html>\n", "no atoms"},
        {"a.pqr", "ATOM 1 O HOH 1 1.0 2.0 3.0 0.4\n", ":1: the atom needs"},
        {"a.pqr", "ATOM 1 O HOH 1 1.0\u00a02.0 3.0 0.4 1\n", "no-break spaces"},
        {"a.xyz", "1\n\nO 1\u00a02 3\n", "no-break spaces"},
        {"a.pqr", "ATOM 1 O HOH 1 1.0 2.0 3.0 0.4 -1\n", ":1: the atom's radius"},
        {"a.dump", DUMP("1", CUBE, "id vx vy vz") "1 0 0 0\n", ":9: no columns x y z"},
        {"a.dump", DUMP("1", CUBE, "id x y z") "1 0 -nan 0\n", ":10: the atom's y"},
        {"a.dump", DUMP("1", CUBE, "x y z") "0 0 0\n1 1 1\n", ":11: '1 1 1' is not an ITEM"},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_contains(molecule_error(write_text(cases[i][0], cases[i][1])), cases[i][2]);
    }
}

static void large_shuffled_frames_are_right_on_any_number_of_threads(void **state) {
    (void)state;
    enum {
        COUNT = 100003
    };
    gesso_molecule_desc desc = {.path = scratch_path("large.dump")};
    FILE *file = fopen(desc.path, "w");
    for (long frame = 0; frame < 2; frame++) {
        fprintf(file, DUMP("%d", CUBE, "id type x y z q"), COUNT);
        for (long i = 0; i < COUNT; i++) {
            long rank = i * 7919 % COUNT;
            fprintf(file, "%ld %ld %ld 0.25 %ld -%ld\n", rank * (1 + 999 * frame) + 1, rank % 3,
                    rank, frame, rank);
        }
    }
    fflush(file);
    for (int run = 0; run < 4; run++) {
        use_threads(run < 2 ? 1 : 5);
        desc.frame = run % 2;
        gesso_molecule *molecule = gesso_molecule_load(&desc, &error);
        assert_ok(molecule);
        assert_int_equal(molecule->atom_count, COUNT);
        const float *charges = gesso_molecule_column(molecule, "q");
        for (int i = 0; i < COUNT; i++) {
            assert_true(molecule->positions[i][0] == i && molecule->positions[i][2] == desc.frame &&
                        charges[i] == -i);
            assert_int_equal(molecule->name_indices[i], i % 3);
        }
        gesso_molecule_destroy(molecule);
    }
    fseek(file, -3, SEEK_END);
    fputs(" 1\n", file);
    fclose(file);
    assert_null(gesso_molecule_load(&desc, &error));
    assert_contains(error.message, formatted(":%d: the atom's line has 7", 2 * (COUNT + 9)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_the_same_however_it_is_saved),
        cmocka_unit_test(standard_input_is_read_plain_or_gzipped),
        cmocka_unit_test(no_cut_gives_other_atoms_in_silence),
        cmocka_unit_test(xyz_names_are_symbols_numbers_or_atom_names),
        cmocka_unit_test(extended_xyz_names_its_columns_and_cell),
        cmocka_unit_test(gro_fields_are_as_wide_as_their_points_are_apart),
        cmocka_unit_test(pqr_gives_radii_and_charges_in_columns_or_words),
        cmocka_unit_test(mol2_types_give_elements_and_substructures_residues),
        cmocka_unit_test(molfile_numbers_may_touch),
        cmocka_unit_test(lammps_boxes_place_scaled_atoms),
        cmocka_unit_test(lammps_types_are_sorted_sized_and_coloured),
        cmocka_unit_test(bad_files_are_refused_with_their_line),
        cmocka_unit_test(large_shuffled_frames_are_right_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
