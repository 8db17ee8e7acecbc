/* Nothing in a file is dropped: joined files, further blocks, models and unlisted atoms. */
#include "support/outputs.h"
#include "support/structures.h"

#include "base/memory.h"

#define RECORD(kind, serial, labels, x)                                                            \
    kind "    " serial " " labels "      " x "   0.000   0.000  1.00  0.00"
#define PEPTIDE                                                                                    \
    RECORD("ATOM  ", "1", " CA  GLY A   1 ", "0.000")                                              \
    "\n" RECORD("ATOM  ", "2", " CA  GLY A   2 ", "3.800") "\n"
#define LIGAND                                                                                     \
    RECORD("HETATM", "1", " C1  LIG A   9 ", "8.000")                                              \
    "\n" RECORD("HETATM", "2", " C2  LIG A   9 ", "9.500") "\n"
#define ASSEMBLY(id, chains, shift)                                                                \
    "REMARK 350 BIOMOLECULE: " id "\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: " chains "\n"       \
    "REMARK 350   BIOMT1   1  1.000000  0.000000  0.000000        0.00000\n"                       \
    "REMARK 350   BIOMT2   1  0.000000  1.000000  0.000000        " shift "\n"                     \
    "REMARK 350   BIOMT3   1  0.000000  0.000000  1.000000        0.00000\n"

static gesso_error error;

static const char *describe_counts(gesso_molecule_desc desc) {
    desc.count_models = true;
    gesso_molecule *molecule = gesso_molecule_load(&desc, &error);
    assert_ok(molecule);
    size_t bonds;
    assert_ok(gesso_molecule_count_bonds(molecule, &bonds, &error));
    const char *text = formatted("%zu atoms, %zu bonds, %zu frames", molecule->atom_count, bonds,
                                 molecule->model_count);
    gesso_molecule_destroy(molecule);
    return text;
}

static void joined_files_are_one_structure_unless_they_are_frames(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {PEPTIDE "END\n" LIGAND "END\n", "4 atoms, 2 bonds, 1 frames"},
        {PEPTIDE "END\n" RECORD("HETATM", "1", "ZN    ZN A   9 ", "9.000") "\n",
         "3 atoms, 1 bonds, 1 frames"},
        {"MODEL 1\n" PEPTIDE "ENDMDL\nEND\n" LIGAND, "4 atoms, 2 bonds, 1 frames"},
        {LIGAND "END\n" LIGAND "END\n" PEPTIDE "END\n", "6 atoms, 3 bonds, 1 frames"},
        {PEPTIDE "MODEL 1\n" LIGAND "ENDMDL\nMODEL 2\n" LIGAND "ENDMDL\n",
         "6 atoms, 3 bonds, 1 frames"},
        /* Each part's serials are its own. */
        {LIGAND
         "CONECT    1    2\nEND\n" RECORD("HETATM", "1", " O   HOH A   1 ", "0.000") "\n" RECORD(
             "HETATM", "2", " O   HOH A   2 ", "3.000") "\nEND\n",
         "4 atoms, 1 bonds, 1 frames"},
        {PEPTIDE "END\n" PEPTIDE "END\n" PEPTIDE "END\n", "2 atoms, 1 bonds, 3 frames"},
        {"MODEL 1\n" PEPTIDE "ENDMDL\nEND\nMODEL 2\n" LIGAND "ENDMDL\nEND\n",
         "2 atoms, 1 bonds, 2 frames"},
    };
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        const char *path = write_text("joined.pdb", CASES[i][0]);
        assert_string_equal(describe_counts((gesso_molecule_desc){.path = path}), CASES[i][1]);
        pipe_to_standard_input(path);
        assert_string_equal(describe_counts((gesso_molecule_desc){"-", .format = "pdb"}),
                            CASES[i][1]);
    }
    const char *path = write_text("joined.pdb", CASES[0][0]);
    assert_null(gesso_molecule_load(&(gesso_molecule_desc){path, .frame = 1}, &error));
    assert_contains(error.message, "no frame 1");
    path = write_text("joined.pdb",
                      PEPTIDE "END\n" RECORD("HETATM", "1", " C1  LIG A   9 ", "x.000") "\nEND\n");
    assert_contains(molecule_error(path), "joined.pdb:4:");
}

static void models_that_lie_on_each_other_are_not_bonded(void **state) {
    (void)state;
    const char *text = "MODEL 1\n" LIGAND "ENDMDL\nMODEL 2\n" RECORD(
        "HETATM", "1", " C1  LIG A   9 ", "7.000") "\n" RECORD("HETATM", "2", " C2  LIG A   9 ",
                                                               "8.600") "\nENDMDL\n";
    const char *expected = "4 atoms, 2 bonds, 1 frames";
    assert_string_equal(describe_counts((gesso_molecule_desc){.path = write_text("a.pdb1", text)}),
                        expected);
    assert_string_equal(
        describe_counts((gesso_molecule_desc){write_text("a.pdb", text), .all_models = true}),
        "4 atoms, 2 bonds, 2 frames");
    outcome result = run_gesso("a.pdb", "--info", "--select", "model 2 and name C1");
    assert_success(result);
    assert_contains(result.output, "\"atoms\":4,\"bonds\":2,");
    assert_contains(result.output, "\"selected_atoms\":1");
    assert_failure(run_gesso("a.pdb", "--frame", "0", "--info", "--select", "model 2"), 1,
                   "no atom matches");
    write_text("more.pdb", formatted("%sEND\n" PEPTIDE, text));
    assert_contains(run_gesso("more.pdb", "--info").errors, "--select 'model 1 3' draws them");
    assert_success(run_gesso("a.pdb", "--frame", "1", "--info", "--select", "model 2"));
}

static void the_default_assembly_takes_atoms_that_none_lists(void **state) {
    (void)state;
    const char *atoms = PEPTIDE RECORD("ATOM  ", "3", " CA  GLY B   1 ", "9.000") "\n" RECORD(
        "HETATM", "4", " C1  UNL     1 ", "6.000") "\n";
    const char *path = write_text(
        "docked.pdb",
        formatted(ASSEMBLY("1", "A", "0.00000") ASSEMBLY("2", "B", "0.00000") "%s", atoms));
    assert_string_equal(describe_assembly(path, NULL), "0+2,3+1@(1 0 0)");
    assert_string_equal(describe_assembly(path, "1"), "0+2@(1 0 0)");
    path = write_text("docked.pdb", ASSEMBLY("1", "A", "5.00000") PEPTIDE "END\n" LIGAND "END\n");
    assert_string_equal(describe_assembly(path, NULL), "0+2@(1 5 0) 2+2@(1 0 0)");
}

static const char *describe_secondary(const gesso_molecule *molecule) {
    const char *text = "";
    for (size_t i = 0; i < molecule->residue_count; i++) {
        text = formatted("%s%c", text, "-HE"[molecule->residues[i].secondary]);
    }
    return text;
}

static void every_block_is_in_every_frame_with_records_of_its_own(void **state) {
    (void)state;
    const char *sites =
        "loop_ _atom_site.label_atom_id _atom_site.label_comp_id "
        "_atom_site.label_asym_id _atom_site.label_seq_id _atom_site.Cartn_x "
        "_atom_site.Cartn_y _atom_site.Cartn_z _atom_site.pdbx_PDB_model_num\n"
        "CA GLY A 1 0 0 0 1\nCA GLY A 2 3.8 0 0 1\nCA GLY A 1 0 1 0 2\nCA GLY A 2 3.8 1 0 2\n";
    const char *strand =
        "loop_ _struct_sheet_range.beg_label_asym_id _struct_sheet_range.beg_label_seq_id "
        "_struct_sheet_range.end_label_asym_id _struct_sheet_range.end_label_seq_id A 1 A 2\n";
    const char *path = write_text(
        "blocks.cif", formatted("data_a\n%sdata_none\n_x.y 1\ndata_b\n%s%s", sites, strand, sites));
    gesso_trajectory *run = gesso_trajectory_create(&(gesso_trajectory_desc){.path = path}, &error);
    assert_ok(run);
    for (size_t step = 1; step < 3; step++) {
        assert_int_equal(gesso_trajectory_read(run, step % 2, &error), GESSO_TRAJECTORY_MOVED);
        const gesso_molecule *molecule = gesso_trajectory_molecule(run);
        assert_string_equal(describe_secondary(molecule), "--EE");
        assert_true(molecule->positions[3][1] == (float)(step % 2) &&
                    molecule->chains[1].model == 1);
    }
    gesso_trajectory_destroy(run);
}

static const char *describe_orders(const gesso_molecule *molecule) {
    gesso_bonds *bonds = gesso_bonds_create(&(gesso_bonds_desc){.molecule = molecule}, &error);
    assert_ok(bonds);
    const char *text = "";
    for (size_t i = 0; i < bonds->count; i++) {
        text = formatted("%s%u%c%u ", text, bonds->pairs[i][0], "?-=#:"[bonds->orders[i]],
                         bonds -> pairs[i][1]);
    }
    gesso_bonds_destroy(bonds);
    return text;
}

static void orders_come_from_every_format_that_has_them(void **state) {
    (void)state;
    static const char *const CASES[][3] = {
        {"a.pdb", LIGAND "CONECT    1    2    2\nCONECT    2    1    1\n", "0=1 "},
        {"a.pdb", LIGAND "CONECT    1    2\nCONECT    2    1\n", "0?1 "},
        {"a.sdf", "\n\n\n  2  1  0 V2000\n 0 0 0 C\n 1.2 0 0 N\n  1  2  3  0\nM  END\n", "0#1 "},
        {"a.mol2",
         "@<TRIPOS>MOLECULE\nm\n2 1\n@<TRIPOS>ATOM\n1 C1 0 0 0 C.ar\n2 C2 1.4 0 0 C.ar\n"
         "@<TRIPOS>BOND\n1 1 2 ar\n",
         "0:1 "},
        {"a.cif",
         "data_a\nloop_ _chem_comp_bond.comp_id _chem_comp_bond.atom_id_1 "
         "_chem_comp_bond.atom_id_2 "
         "_chem_comp_bond.value_order LIG O1 C1 doub\nloop_ _atom_site.label_atom_id "
         "_atom_site.label_comp_id _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z\n"
         "C1 LIG 0 0 0\nO1 LIG 1.2 0 0\n",
         "0=1 "},
        {"a.pdb",
         RECORD("ATOM  ", "1", " CB  PHE A   1 ", "0.000") "\n" RECORD(
             "ATOM  ", "2", " CG  PHE A   1 ",
             "1.500") "\n" RECORD("ATOM  ", "3", " CD1 PHE A   1 ",
                                  "2.900") "\n" RECORD("ATOM  ", "4", " C   PHE A   1 ",
                                                       "7.000") "\n" RECORD("ATOM  ", "5",
                                                                            " O   PHE A   1 ",
                                                                            "8.200") "\n",
         "0-1 1:2 3=4 "}};
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        assert_string_equal(describe(write_text(CASES[i][0], CASES[i][1]), describe_orders),
                            CASES[i][2]);
    }
}

static void pdbqt_has_charges_and_types_in_place_of_segments_and_elements(void **state) {
    (void)state;
    const char *text = "ROOT\n" RECORD(
        "ATOM  ", "1", " N   UNL     1 ",
        "0.000") "    -0.250 NA\n"
                 "ENDROOT\nBRANCH 1 2\n" RECORD(
                     "ATOM  ", "2", " C   UNL     1 ",
                     "1.400") "    +0.125 A \n" RECORD("ATOM  ", "3", " G   UNL     1 ",
                                                       "2.900") "     0.000 G0\nENDBRANCH 1 "
                                                                "2\nTORSDOF 1\n";
    gesso_molecule *molecule = load_molecule(write_text("pose.pdbqt", text));
    assert_string_equal(describe_atoms(molecule), "N(0 0 0) C(1.4 0 0) X(2.9 0 0)");
    assert_string_equal(describe_columns(molecule), "charge=-0.25,0.125,0");
    assert_string_equal(molecule->types[molecule->type_indices[1]].text, "A");
    assert_true(molecule->residue_count == 1 && molecule->flags[2] & GESSO_ATOM_VIRTUAL);
    gesso_molecule_destroy(molecule);
    assert_contains(molecule_error(write_text("plain.pdbqt", PEPTIDE)), "plain.pdbqt:1: ");
}

static void real_pdbqt_files_agree_with_other_readers(void **state) {
    (void)state;
    table rows = data_table("simulations/expected.tsv");
    size_t checked = 0;
    for (size_t row = 0; row < rows.rows; row++) {
        if (strcmp(table_cell(&rows, row, "format"), "pdbqt") != 0) {
            continue;
        }
        gesso_molecule *molecule =
            load_molecule(data_path(formatted("simulations/%s", table_cell(&rows, row, "file"))));
        size_t counts[GESSO_ELEMENT_COUNT], total = 0;
        gesso_molecule_count_elements(molecule, counts);
        for (unsigned number = 0; number < GESSO_ELEMENT_COUNT; number++) {
            const char *entry =
                formatted("%s:%zu", gesso_element_at(number)->symbol, counts[number]);
            total += strstr(table_cell(&rows, row, "elements"), entry) ? counts[number] : 0;
        }
        assert_int_equal(total, strtol(table_cell(&rows, row, "atoms"), NULL, 10));
        assert_int_equal(molecule->model_count, strtol(table_cell(&rows, row, "frames"), NULL, 10));
        gesso_molecule_destroy(molecule);
        checked++;
    }
    assert_int_equal(checked, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joined_files_are_one_structure_unless_they_are_frames),
        cmocka_unit_test(models_that_lie_on_each_other_are_not_bonded),
        cmocka_unit_test(the_default_assembly_takes_atoms_that_none_lists),
        cmocka_unit_test(every_block_is_in_every_frame_with_records_of_its_own),
        cmocka_unit_test(orders_come_from_every_format_that_has_them),
        cmocka_unit_test(pdbqt_has_charges_and_types_in_place_of_segments_and_elements),
        cmocka_unit_test(real_pdbqt_files_agree_with_other_readers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
