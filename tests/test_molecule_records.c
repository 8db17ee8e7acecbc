/* What PDB and mmCIF files say besides their atoms, and the limits of all formats. */
#include "support/molecule_support.h"

#include "base/memory.h"

#define ATOM(serial, columns, x)                                                                   \
    "ATOM  " serial " " columns "      " x "   2.000   3.000  0.50  0.75\n"
#define PAIR ATOM("    1", " SG  CYS A   1 ", "1.000") ATOM("    2", " SG  CYS A   2 ", "3.000")
#define SITES "data_a\nloop_\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n"
#define LABELS "_atom_site.label_asym_id _atom_site.label_seq_id _atom_site.label_atom_id\n"
#define IDENTITY "_pdbx_struct_oper_list.id 1\n"

static gesso_error error;

static const char *describe_secondary(const gesso_molecule *molecule) {
    const char *text = molecule->has_secondary ? "" : "none ";
    for (size_t i = 0; i < molecule->residue_count; i++) {
        text = formatted("%s%c", text, "-HE"[molecule->residues[i].secondary]);
    }
    return text;
}

static const char *describe_confidence(const gesso_molecule *molecule) {
    return formatted("%s %g", molecule->has_plddt ? "pLDDT" : "B", molecule->b_factors[0]);
}

static const char *pdb(const char *text) {
    return write_text("test.pdb", text);
}

static void helices_and_sheets_follow_the_chain_not_its_numbers(void **state) {
    (void)state;
    const char *text =
        "HELIX    1   1 GLY A    2  GLY A 1001A 1\nSHEET    1   A 2 GLY A   4  GLY A   5  0\n"
        "HELIX    2   2 GLY B    1  GLY B    3  1\nSHEET    1   A 2 GLY B   5  GLY B   9  0\nHELIX "
        "junk\n";
    const char *residues[] = {"A   1 ", "A   2 ", "A1001 ", "A1001A", "A1002 ", "A   3 ", "A   4 ",
                              "A   5 ", "B   2 ", "B   3 ", "B   4 ", "B   5 ", "B   6 ", "B  10 "};
    for (size_t i = 0; i < GESSO_COUNT(residues); i++) {
        text = formatted("%sATOM      1  CA  GLY %s   %8.3f   2.000   3.000\n", text, residues[i],
                         3.8 * (double)i);
    }
    assert_string_equal(describe(pdb(text), describe_secondary), "-HHH--EEHH-EE-");
    assert_string_equal(describe(pdb(PAIR), describe_secondary), "none --");
    const char *ends = "_%1$s.beg_label_asym_id _%1$s.beg_label_seq_id _%1$s.end_label_asym_id "
                       "_%1$s.end_label_seq_id";
    char conformation[200], sheet[200];
    snprintf(conformation, sizeof conformation, ends, "struct_conf");
    snprintf(sheet, sizeof sheet, ends, "struct_sheet_range");
    text =
        formatted(SITES LABELS "_atom_site.label_comp_id 0 0 0 A 1 CA GLY 0 0 0 A 2 CA GLY\n"
                               "0 0 0 A 3 CA GLY 0 0 0 A 4 CA GLY 0 0 0 A 5 CA GLY\n"
                               "loop_ %s _struct_conf.conf_type_id A 1 A 2 HELX_P A 3 A 3 TURN_P A "
                               "4 A 4 STRN\nloop_ %s A 5 A 5\n",
                  conformation, sheet);
    assert_string_equal(describe(write_text("a.cif", text), describe_secondary), "HH-EE");
}

static void conect_records_bond_by_serial(void **state) {
    (void)state;
    const char *cases[][2] = {
        {PAIR "CONECT    1    2    2\nCONECT    2    1    9\n", "0-1 all"},
        {PAIR "CONECT 2 1\n", "0-1 all"},
        {"MODEL 1\n" PAIR "ENDMDL\nMODEL 2\n" PAIR "ENDMDL\nCONECT    1    2\nEND\n", "0-1 all"},
        {PAIR ATOM("99999", " C   LIG A   3 ", "5.000")
             ATOM("A0000", " O   LIG A   3 ", "6.000") "CONECT99999A0000\nCONECT    199999\n",
         "2-3 0-2"},
        {PAIR PAIR "CONECT    1    2\n", ""},
        {PAIR "CONECT    1                        2\n", ""},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_string_equal(describe(pdb(cases[i][0]), describe_bonds), cases[i][1]);
    }
    const char *copy = "MODEL\n" PAIR "CONECT    1    2\nENDMDL\n";
    assert_contains(describe(write_text("a.pdb1", formatted("%s%s", copy, copy)), describe_bonds),
                    "0-1 2-3");
}

static void covalent_links_within_one_copy_are_bonds(void **state) {
    (void)state;
    const char *text = SITES LABELS "0 0 0 A 1 SG 9 0 0 A 1 SG 2 0 0 A 2 SG 0 0 0 B 1 C1 0 0 0 B 2 "
                                    "O4 0 0 0 C 1 ZN\nloop_ _struct_conn.conn_type_id\n";
    for (int end = 1; end <= 2; end++) {
        text =
            formatted("%1$s_struct_conn.ptnr%2$d_label_asym_id _struct_conn.ptnr%2$d_label_seq_id "
                      "_struct_conn.ptnr%2$d_label_atom_id _struct_conn.ptnr%2$d_symmetry\n",
                      text, end);
    }
    text =
        formatted("%sdisulf A 1 SG 1_555 A 2 SG 1_555\ncovale B 1 C1 ? B 2 O4 1_555\ncovale A 2 SG "
                  "1_555 B 1 C1 2_555\n"
                  "metalc C 1 ZN ? A 2 SG ?\nhydrog A 2 SG ? B 2 O4 ?\ncovale Z 1 C ? B 2 O4 ?\n",
                  text);
    assert_string_equal(describe(write_text("a.cif", text), describe_bonds), "0-2 3-4");
}

static void cells_are_read_and_placeholders_are_none(void **state) {
    (void)state;
    const char *hexagonal = "(0 0 0)(10 0 0)(-5 8.66 0)(0 0 30)";
    assert_string_equal(
        describe(pdb("CRYST1   10.000   10.000   30.000  90.00  90.00 120.00 P 6\n" PAIR),
                 describe_cell),
        hexagonal);
    assert_string_equal(
        describe(pdb("CRYST1    1.000    1.000    1.000  90.00  90.00  90.00 P 1\n" PAIR),
                 describe_cell),
        "none");
    assert_string_equal(
        describe(pdb("CRYST1    0.000    0.000    0.000   0.00   0.00   0.00 P 1\n" PAIR),
                 describe_cell),
        "none");
    assert_string_equal(
        describe(write_text("a.cif", SITES
                            "1 2 3\n_cell.length_a 10 _cell.length_b 10(2) _cell.length_c 30\n"
                            "_cell.angle_alpha 90 _cell.angle_beta 90 _cell.angle_gamma 120\n"),
                 describe_cell),
        hexagonal);
    assert_string_equal(describe(pdb(PAIR), describe_columns), "occupancy=0.5,0.5");
}

static void only_predictions_have_plddt(void **state) {
    (void)state;
    const char *title = "TITLE     ESMFOLD V1 PREDICTION FOR INPUT\n";
    assert_string_equal(describe(pdb(formatted("%s" PAIR, title)), describe_confidence),
                        "pLDDT 75");
    assert_string_equal(describe(pdb(formatted("%sEXPDTA    X-RAY DIFFRACTION\n" PAIR, title)),
                                 describe_confidence),
                        "B 0.75");
    assert_string_equal(
        describe(write_text("x_rank_001_alphafold2_ptm.pdb", PAIR), describe_confidence),
        "pLDDT 75");
    assert_string_equal(
        describe(write_text("a.cif",
                            SITES "_atom_site.B_iso_or_equiv 1 2 3 88\n_ma_qa_metric.type pLDDT\n"),
                 describe_confidence),
        "pLDDT 88");
}

/* A file of `head`, then `middle` many times, then `tail`. `middle` may print its index. */
static const char *repeat(const char *name, const char *head, const char *middle, int count,
                          const char *tail) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    fputs(head, file);
    for (int i = 0; i < count; i++) {
        fprintf(file, middle, i + 2);
    }
    fputs(tail, file);
    fclose(file);
    return path;
}

static void each_limit_is_named_when_a_file_passes_it(void **state) {
    (void)state;
    assert_contains(molecule_error(write_text("a.xyz", "500000001\n\n")),
                    "limit of 500000000 atoms");
    assert_contains(molecule_error(write_text("a.xyz", "1\n\nC 0 0 1.1e9\n")), "limit of 1e9");
    assert_string_equal(describe(write_text("a.xyz", "1\n\nC 0 0 1e9\n"), describe_atoms),
                        "C(0 0 1000000000)");
    assert_contains(molecule_error(write_text("a.xyz", "1\n\nsixteen_letters_ 0 0 0\n")),
                    "limit of 15");
    assert_contains(molecule_error(write_text("a.xyz", "1\nProperties=pos:R:3:a:R:4094\n")),
                    "limit of 4096 columns");
    assert_contains(molecule_error(repeat("a.cif", SITES, "_atom_site.c%d\n", 1022, "")),
                    "limit of 1024 columns");
    assert_contains(
        molecule_error(repeat("a.cif", SITES "1 2 3\n_pdbx_struct_assembly_gen.asym_id_list\n;",
                              "%99d\n", 11000, ";\n")),
        "limit of 1 MB");
    assert_contains(molecule_error(repeat("a.cif", SITES "1 2 3\nloop_ _pdbx_struct_oper_list.id\n",
                                          "%d\n", 1000001, "")),
                    "limit of 1000000 assembly operators");
    assert_contains(
        molecule_error(repeat("a.cif", SITES "1 2 3\nloop_ _pdbx_struct_assembly_gen.assembly_id\n",
                              "1\n", 1000001, "")),
        "limit of 1000000 assembly parts");
    const char *atoms =
        read_bytes(repeat("a", "@<TRIPOS>MOLECULE\n\n1002\n@<TRIPOS>ATOM\n1 C 0 0 0 C\n",
                          "%d C 0 0 0 C\n", 1001, "@<TRIPOS>BOND\n"),
                   NULL);
    assert_contains(molecule_error(repeat("a.mol2", atoms, "1 1 %d 1\n", 1001, "")),
                    "limit of 1000 bonds");

    const char *warning = "";
    gesso_molecule_desc desc = {repeat("a.xyz", "1\nProperties=a:R:70:pos:R:3\n", "%d ", 73, "\n"),
                                .warnings = {keep_warning, &warning}};
    gesso_molecule *molecule = gesso_molecule_load(&desc, &error);
    assert_ok(molecule);
    assert_string_equal(describe_atoms(molecule), "X(72 73 74)");
    assert_contains(warning, "first 64 columns");
    gesso_molecule_destroy(molecule);
}

static void assemblies_past_their_limits_are_refused(void **state) {
    (void)state;
    const char *head = "data_a " IDENTITY;
    for (int i = 0; i < 12; i++) {
        head = i < 9 ? formatted("%s_pdbx_struct_oper_list.matrix[%d][%d] %d\n", head, i / 3 + 1,
                                 i % 3 + 1, i % 4 == 0)
                     : formatted("%s_pdbx_struct_oper_list.vector[%d] 0\n", head, i - 8);
    }
    head = formatted("%sloop_ _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z "
                     "_atom_site.label_asym_id\n",
                     head);
    head = read_bytes(
        repeat(
            "a", head, "0 0 0 A 0 0 0 B\n", 22000,
            "loop_ _pdbx_struct_assembly_gen.assembly_id "
            "_pdbx_struct_assembly_gen.oper_expression _pdbx_struct_assembly_gen.asym_id_list\n1 "),
        NULL);
    assert_contains(
        assembly_error(repeat("a.cif", head, "(1,1,1,1,1,1,1,1,1,1)", 5, " A,B\n"), NULL),
        "4294967295");
    assert_contains(assembly_error(repeat("a.cif", head, "1 A 1 ", 2300, "1 A\n"), NULL), "limit");
}

static void a_gzip_cut_far_past_the_wanted_model_is_seen(void **state) {
    (void)state;
    const char *frame = formatted(PAIR "REMARK 999%500000s\nEND\n", "");
    size_t size;
    const char *member = read_bytes(write_gzip("member.gz", frame, strlen(frame)), &size);
    const char *path = scratch_path("cut.pdb.gz");
    FILE *file = fopen(path, "w");
    for (int i = 0; i < 100; i++) {
        fwrite(member, 1, i < 99 ? size : size / 2, file);
    }
    fclose(file);
    assert_contains(molecule_error(path), "gzip data is cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(helices_and_sheets_follow_the_chain_not_its_numbers),
        cmocka_unit_test(conect_records_bond_by_serial),
        cmocka_unit_test(covalent_links_within_one_copy_are_bonds),
        cmocka_unit_test(cells_are_read_and_placeholders_are_none),
        cmocka_unit_test(only_predictions_have_plddt),
        cmocka_unit_test(each_limit_is_named_when_a_file_passes_it),
        cmocka_unit_test(assemblies_past_their_limits_are_refused),
        cmocka_unit_test(a_gzip_cut_far_past_the_wanted_model_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
