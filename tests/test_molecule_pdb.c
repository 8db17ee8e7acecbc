#include "support/molecule_support.h"

#include "base/memory.h"

/* A record from its columns 13 to 27: atom name, altloc, residue name, chain, number and code. */
#define ATOM(columns) "ATOM      1 " columns "      1.000   2.000   3.000  1.00  0.00\n"
#define CLEAN "ATOM      1  CA  GLY A  12    1111.1042222.207-333.100  1.00 20.50           C  "
#define BIOMT(serial, x)                                                                           \
    "REMARK 350   BIOMT1 " serial "  0.000000 -1.000000  0.000000 " x "\n"                         \
    "REMARK 350   BIOMT2 " serial "  1.000000  0.000000  0.000000        0.00000\n"                \
    "REMARK 350   BIOMT3 " serial "  0.000000  0.000000  1.000000        0.00000\n"
#define APPLY(chains) "REMARK 350 APPLY THE FOLLOWING TO CHAINS: " chains "\n"
#define THREE_CHAINS                                                                               \
    ATOM(" CA  GLY A   1 ")                                                                        \
    ATOM(" CA  GLY B   1 ")                                                                        \
    ATOM(" CA  GLY C   1 ")                                                                        \
    ATOM(" O   HOH A   "                                                                           \
         "2 ")

static gesso_error error;

static const char *pdb(const char *text) {
    return write_text("test.pdb", text);
}

/* Atoms from the columns that ATOM takes, split by bars. */
static const char *atoms(const char *list) {
    const char *text = "";
    for (size_t at = 0; at < strlen(list); at += 16) {
        text = formatted("%s" ATOM("%.15s"), text, list + at);
    }
    return text;
}

static void formats_go_by_suffix_or_name(void **state) {
    (void)state;
    assert_string_equal(gesso_molecule_format("pdb1abc.ENT.GZ", NULL), "pdb");
    assert_string_equal(gesso_molecule_format("a.pdb12", NULL), "pdb");
    assert_string_equal(gesso_molecule_format("a.pdb", "cif"), "mmcif");
    assert_null(gesso_molecule_format("a.obj", NULL));
    assert_null(gesso_molecule_format("a.pdb", "obj"));
}

static void untidy_records_equal_the_clean_one(void **state) {
    (void)state;
    gesso_molecule *clean = load_molecule(pdb(CLEAN "\n"));
    assert_memory_equal(clean->positions, ((float[]){1111.104F, 2222.207F, -333.1F}),
                        3 * sizeof(float));
    assert_true(clean->b_factors[0] == 20.5F);
    assert_string_equal(clean->names[clean->name_indices[0]].text, "CA");
    const char *texts[] = {
        CLEAN,
        formatted("\xef\xbb\xbf%s\r\nEND", CLEAN),
        formatted("\n  %s\n\n", CLEAN),
        "ATOM  *****  CA  GLY A  12    1111.1042222.207-333.100  1.00 20.50           C\n",
        "ATOM 100000  CA  GLY A  12    1111.1042222.207-333.100  1.00 20.50           C\n",
        "ATOM  100000  CA  GLY A  12    1111.1042222.207-333.100  1.00 20.50           C\n",
        "ATOM      1  CA  GLY A  12     1111.1042222.207-333.100  1.00 20.50           C\n",
        "ATOM      1  CA  GLY A  12   1111.1042222.207-333.100  1.00 20.50           C\n",
        "ATOM      1  CA  GLY A  12    1111.104 2222.207 -333.100  1.00 20.50           C\n",
        "ATOM      1  CA  GLY A  12    1111.1042222.207  -333.1  1.00  20.5           C\n",
        "ATOM      1  CA  GLY A  12    1111.1042222.207-333.100  1.00 20.50      1ABCD  1\n",
    };
    for (size_t i = 0; i < GESSO_COUNT(texts); i++) {
        gesso_molecule *untidy = load_molecule(write_gzip("a.PDB.gz", texts[i], strlen(texts[i])));
        assert_same_molecule(clean, untidy);
        gesso_molecule_destroy(untidy);
    }
    gesso_molecule_destroy(clean);
}

static void bad_records_are_refused_with_their_line(void **state) {
    (void)state;
    const char *lines[] = {
        "ATOM      2  CA  GLY A  12         nan   2.000   3.000  1.00 20.50",
        "ATOM      2  CA  GLY A  12       1.000    -inf   3.000  1.00 20.50",
        "ATOM      2  CA  GLY A  12       1.000   2.000********  1.00 20.50",
        "ATOM      2  CA  GLY A  12       1.000           3.000  1.00 20.50",
        "ATOM      2  CA  GLY A  12       1.000   2.000          1.00 20.50",
        "ATOM      2  CA  GLY A  12       1,000   2,000   3,000  1,00 20,50",
        "ATOM      2  CA  GLY A  12       1.000 1.0e+99   3.000  1.00 20.50",
        "ATOM      2  CA  GLY A  12       1.000   2.000   3.00",
        "ATOM      2  CA  GLY A  1?       1.000   2.000   3.000",
        "ATOM      2   CA  GLY A  12       1.000   2.000   3.000",
        "ATOM      2 CA  GLY A  12       1.000   2.000   3.000  1.00",
        "\033[31mATOM\033[m      2  CA  GLY A  12       1.000   2.000   3.000",
        "ATOM 2 CA GLY A 12 1.000 2.000 3.000 1.00 20.50 C",
        "ATOM\t2\tCA\tGLY\tA\t12\t1.000\t2.000\t3.000",
    };
    for (size_t i = 0; i < GESSO_COUNT(lines); i++) {
        assert_contains(molecule_error(pdb(formatted(CLEAN "\n%s\nEND\n", lines[i]))), ".pdb:2: ");
    }
}

static void files_with_no_molecule_are_refused(void **state) {
    (void)state;
    assert_contains(molecule_error(scratch_path("missing.pdb")), "No such file");
    assert_contains(molecule_error(pdb("")), "empty");
    assert_contains(molecule_error(pdb("<html>404</html>\n")), "no atoms");
    assert_contains(molecule_error(pdb("HEADER\nMODEL 1\nENDMDL\nEND\n")), "no atoms");
    assert_contains(molecule_error(pdb(CLEAN "\r" CLEAN "\r")), "CR alone");
    assert_contains(molecule_error(pdb("ATOM\t2\tCA\tGLY\tA\t12\t1.0\t2.0\t3.0\n")), "by tabs");
    assert_contains(molecule_error(write_bytes("wide.pdb", "A\0T\0O\0M\0", 8)), "UTF-16");
    assert_contains(molecule_error(write_text("a.txt", CLEAN)), "suffix");
    assert_contains(molecule_error(pdb(formatted("%2000000s\n" CLEAN, ""))), "longer than");
    assert_contains(molecule_error(write_bytes("z.pdb", formatted("%2000s\n", CLEAN), 2002)),
                    ":2: zero");
}

static void every_cut_in_a_record_is_an_error(void **state) {
    (void)state;
    for (int length = 1; length < 78; length++) {
        assert_contains(molecule_error(pdb(formatted(CLEAN "\n%.*s", length, CLEAN))), ".pdb:2: ");
    }
    assert_contains(molecule_error(pdb(CLEAN "\nANISOU    1  CA  GLY A  12     24")), ":2: ");
    assert_contains(molecule_error(pdb(CLEAN "\nCONECT    1   1")), ":2: ");
    assert_contains(molecule_error(pdb(u8"REMARK\u00a0350\n" CLEAN)),
                    ":1: REMARK 350 cannot be read; the line has no-break spaces");
    assert_string_equal(describe_residues(pdb(formatted(CLEAN "\n%.78s", CLEAN))), "A/GLY12");
    const char *frames = CLEAN "\nEND\n" CLEAN "\nEND\n";
    size_t size;
    const char *gzip = read_bytes(write_gzip("whole.gz", frames, strlen(frames)), &size);
    for (size_t length = 2; length < size; length++) {
        assert_contains(molecule_error(write_bytes("cut.pdb.gz", gzip, length)), "cut short");
    }
}

static void residue_numbers_past_9999_are_decoded(void **state) {
    (void)state;
    const char *cases[][2] = {
        {" O   HOH A  -3B| O   HOH AA000 | O   HOH AZZZZ | O   HOH Aa000 ",
         "A/HOH-3B A/HOH10000 A/HOH1223055 A/HOH1223056"},
        {" O   HOH A9999 | O   HOH A2710 | O   HOH A271a | O   HOH Aa000 | O   HOH B   1 ",
         "A/HOH9999 A/HOH10000 A/HOH10010 A/HOH40960 | B/HOH1"},
        {" O   HOH A9999 | O   HOH A**** | H1  HOH A**** | O   HOH A**** ",
         "A/HOH9999 A/HOH10000 A/HOH10001"},
        {" O   HOH A9999 | O   HOH A   0 | O   HOH A12345", "A/HOH9999 A/HOH0 A/HOH12345"},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_string_equal(describe_residues(pdb(atoms(cases[i][0]))), cases[i][1]);
    }
}

static void chains_go_by_name_then_segment_then_terminator(void **state) {
    (void)state;
    gesso_molecule *copies = load_molecule(pdb(THREE_CHAINS THREE_CHAINS));
    assert_int_equal(copies->chain_count, 6);
    assert_int_equal(copies->residues[3].chain, 0);
    assert_int_equal(copies->residues[7].chain, 3);
    gesso_molecule_destroy(copies);
    assert_string_equal(describe_residues(pdb(atoms(
                            " CA  GLYAB   1 | C1  NAGAB   2 | OH2 TIP3W   1 | C1  POPCM   1 "))),
                        "AB/GLY1 AB/NAG2 | W/TIP31 | M/POPC1");
    assert_string_equal(
        describe_residues(pdb("ATOM      1  CA  GLY     1       1.000   2.000   3.000"
                              "  1.00  0.00      PROA\n")),
        "PROA/GLY1");
    const char *text =
        formatted("%sTER\n%sTER\n%sTER\n%s", atoms(" CA  GLY     1 "), atoms(" CA  GLY     2 "),
                  atoms(" O   WAT     3 "), atoms(" O   WAT     4 "));
    assert_string_equal(describe_residues(pdb(text)), "A/GLY1 | B/GLY2 | /WAT3 /WAT4");
}

static void elements_and_kinds_follow_from_names(void **state) {
    (void)state;
    const char *cases[][2] = {
        {" CA  SER A   1 |HG1  SER A   1 |1HB  SER A   1 |HD11 LEU A   2 |SE   MSE A   3 ",
         "C H H H Se PPP"},
        {"CA    CA A   1 | CLA CLA A   2 | NA   NA A   3 |HG    HG A   4 | SOD ION A   5 ",
         "Ca Cl Na Hg Na IIIII"},
        {"FE   HEM A   1 | NA  HEM A   1 | CAA HEM A   1 | CL1 LIG A   2 | ca  LIG A   2 ",
         "Fe N C Cl C LL"},
        {"NA   HEM A   1 |CA   HEM A   1 | PB  ADP A   2 | O1B ADP A   2 | CA  MLY A   3 ",
         "N C P O C LLL"},
        {" OW  SOL A   1 | MW  SOL A   1 | BB  LYS A   2 | SC1 LYS A   2 | W     W A   3 ",
         "O X X X X WPW"},
        {" C   GLY A   1 | N   MLY A   2 | CA  MLY A   2 | O3'  DA B   1 | P   PSU B   2 | C1' PSU "
         "B   2 ",
         "C N C O P C PPNN"},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        gesso_molecule *molecule = load_molecule(pdb(atoms(cases[i][0])));
        const char *text = "";
        for (size_t atom = 0; atom < molecule->atom_count; atom++) {
            text = formatted("%s%s ", text, gesso_element_at(molecule->elements[atom])->symbol);
        }
        for (size_t residue = 0; residue < molecule->residue_count; residue++) {
            text = formatted("%s%c", text, "LPNWI"[molecule->residues[residue].kind]);
        }
        assert_string_equal(text, cases[i][1]);
        gesso_molecule_destroy(molecule);
    }
}

static void later_altlocs_and_solvent_are_flagged(void **state) {
    (void)state;
    gesso_molecule *molecule =
        load_molecule(pdb(formatted("%sHETATM    9  O   HOH A   9       1.000   2.000   3.000\n",
                                    atoms(" N  APRO A   1 | N  BSER A   1 | CA APRO A   1 | N   "
                                          "GLY A   2 | CA BGLY A   2 | CA CGLY A   2 "))));
    const uint8_t later = GESSO_ATOM_LATER_ALTLOC;
    const uint8_t expected[] = {0, later, 0, 0, 0, later, GESSO_ATOM_SOLVENT | GESSO_ATOM_HETERO};
    assert_memory_equal(molecule->flags, expected, sizeof expected);
    assert_int_equal(molecule->chain_count, 1);
    gesso_molecule_destroy(molecule);
}

static void models_are_frames_except_in_assembly_files(void **state) {
    (void)state;
    const char *text = BIOMT("  1", "5.0") "MODEL 1\n" CLEAN "\nENDMDL\nMODEL 2\n" THREE_CHAINS;
    const char *warning = "";
    gesso_molecule_desc desc = {pdb(text), .frame = 1, .warnings = {keep_warning, &warning}};
    gesso_molecule *molecule = gesso_molecule_load(&desc, &error);
    assert_ok(molecule);
    assert_int_equal(molecule->model_count, 2);
    assert_int_equal(molecule->atom_count, 4);
    assert_contains(warning, "MODEL has no end");
    gesso_molecule_destroy(molecule);
    desc.frame = 2;
    assert_null(gesso_molecule_load(&desc, &error));
    assert_contains(error.message, "no frame 2: the last is frame 1");
    assert_string_equal(describe_assembly(write_text("a.pdb1", text), NULL), "0+5@(1 0 0)");
    assert_contains(describe_residues(write_text("a.pdb2", text)), "A/GLY12 | A/GLY1 ");
}

static void a_long_trajectory_is_read_to_its_end_only_if_asked(void **state) {
    (void)state;
    gesso_molecule_desc desc = {.path = scratch_path("long.pdb")};
    FILE *file = fopen(desc.path, "w");
    for (int frame = 0; frame < 100000; frame++) {
        fprintf(file, CLEAN "\nREMARK%300s\nEND\n", "");
    }
    fclose(file);
    for (int count = 0; count < 2; count++) {
        desc.count_models = count;
        gesso_molecule *molecule = gesso_molecule_load(&desc, &error);
        assert_ok(molecule);
        assert_int_equal(molecule->atom_count, 1);
        assert_int_equal(molecule->model_count, count ? 100000 : 0);
        gesso_molecule_destroy(molecule);
    }
}

static void operators_apply_to_their_own_chains(void **state) {
    (void)state;
    const char *header =
        "REMARK 350 BIOMOLECULE: 1\n" APPLY("A,") "REMARK 350   AND CHAINS: C, Z\n";
    const char *first = BIOMT("999", "       5.00000") BIOMT(" 1000", "-1234.50000");
    const char *second = APPLY("B") BIOMT("  3", "7.0") "REMARK 350 BIOMOLECULE: 2\n";
    const char *path = pdb(
        formatted("%s%s%s%s", header, first, second, APPLY("C") BIOMT("  1", "9.0") THREE_CHAINS));
    assert_string_equal(describe_assembly(path, NULL), "0+1,2+2@(5 1 0)(-1234.5 1 0) 1+1@(7 1 0)");
    assert_string_equal(describe_assembly(path, "2"), "2+1@(9 1 0)");
    assert_string_equal(describe_assembly(path, "none"), "0+4@(1 0 0)");
    assert_contains(assembly_error(path, "3"), "no assembly '3'; choose from: 1, 2, none");

    const char *warning = "";
    gesso_molecule *molecule = load_molecule(path);
    gesso_assembly *assembly = gesso_assembly_create(
        &(gesso_assembly_desc){molecule, .warnings = {keep_warning, &warning}}, &error);
    assert_ok(assembly);
    assert_contains(warning, "chain Z");
    float bounds[6];
    gesso_assembly_bounds(assembly, molecule, bounds, bounds + 3);
    assert_memory_equal(bounds, ((float[]){-1236.5F, 1, 3, 5, 1, 3}), sizeof bounds);
    assert_int_equal(assembly->atom_count, 7);
    gesso_assembly_destroy(assembly);
    gesso_molecule_destroy(molecule);
}

static void broken_assemblies_are_errors_only_when_asked_for(void **state) {
    (void)state;
    const char *cases[][2] = {
        {APPLY("A") BIOMT("  1", ""), ":2: assembly 1: a BIOMT row needs"},
        {APPLY("A") BIOMT("  1", "nan"), ":2: assembly 1: a BIOMT row needs"},
        {APPLY("A") "REMARK 350   BIOMT2   1  1.0 0.0 0.0 0.0\n",
         ":2: assembly 1: a BIOMT row is missing"},
        {APPLY("A") "REMARK 350   BIOMT1   1  1.0 0.0 0.0 0.0\n", "line 2 is incomplete"},
        {APPLY("A"), "no operators"},
        {APPLY("Z") BIOMT("  1", "0.0"), "none of its chains"},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_contains(assembly_error(pdb(formatted("%s" THREE_CHAINS, cases[i][0])), NULL),
                        cases[i][1]);
    }
}

static void large_files_read_the_same_on_any_number_of_threads(void **state) {
    (void)state;
    enum {
        COUNT = 60000
    };
    static float expected[COUNT][4];
    const char *path = scratch_path("large.pdb");
    FILE *file = fopen(path, "w");
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        fprintf(file, "ATOM  %5d  CA  GLY %c%4d    ", i, 'A' + i / 5000, i % 5000 / 2);
        for (int field = 0; field < 4; field++) {
            char text[32];
            double value = random_between(&seed, -999, 9999) / (1 << i % 16);
            snprintf(text, sizeof text, field < 3 ? "%8.3f" : "%6.2f",
                     field < 3 ? value : value / 11);
            fprintf(file, "%s%s", field < 3 ? "" : "  1.00", text);
            expected[i][field] = strtof(text, NULL);
        }
        fputc('\n', file);
    }
    fflush(file);
    use_threads(1);
    gesso_molecule *serial = load_molecule(path);
    use_threads(5);
    gesso_molecule *parallel = load_molecule(path);
    assert_same_molecule(serial, parallel);
    assert_int_equal(serial->atom_count, COUNT);
    assert_int_equal(serial->residue_count, COUNT / 2);
    for (int i = 0; i < COUNT * 4; i++) {
        float value = i % 4 < 3 ? serial->positions[i / 4][i % 4] : serial->b_factors[i / 4];
        assert_true(value == expected[i / 4][i % 4]);
    }
    gesso_molecule_destroy(serial);
    gesso_molecule_destroy(parallel);
    fputs("ATOM  bad\nEND\n", file);
    fclose(file);
    assert_contains(molecule_error(path), ":60001: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_go_by_suffix_or_name),
        cmocka_unit_test(untidy_records_equal_the_clean_one),
        cmocka_unit_test(bad_records_are_refused_with_their_line),
        cmocka_unit_test(files_with_no_molecule_are_refused),
        cmocka_unit_test(every_cut_in_a_record_is_an_error),
        cmocka_unit_test(residue_numbers_past_9999_are_decoded),
        cmocka_unit_test(chains_go_by_name_then_segment_then_terminator),
        cmocka_unit_test(elements_and_kinds_follow_from_names),
        cmocka_unit_test(later_altlocs_and_solvent_are_flagged),
        cmocka_unit_test(models_are_frames_except_in_assembly_files),
        cmocka_unit_test(a_long_trajectory_is_read_to_its_end_only_if_asked),
        cmocka_unit_test(operators_apply_to_their_own_chains),
        cmocka_unit_test(broken_assemblies_are_errors_only_when_asked_for),
        cmocka_unit_test(large_files_read_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
