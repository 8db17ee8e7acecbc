#include "support/molecule_support.h"

#include "base/memory.h"
#include "os/lines.h"

#define SITES "data_test\nloop_\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n"
#define THREE_LABELS                                                                               \
    SITES "_atom_site.label_asym_id\n_atom_site.auth_asym_id\n1 2 3 A X\n1 2 3 B X\n1 2 3 C X\n"

static gesso_error error;

static const char *cif(const char *text) {
    return write_text("test.cif", text);
}

/* Operator 1 does nothing, 2 turns about z, and P shifts along x. The rest are broken. */
static const char *with_assemblies(const char *rows) {
    const char *text = THREE_LABELS "loop_\n_pdbx_struct_oper_list.id\n";
    for (int row = 1; row <= 3; row++) {
        for (int column = 1; column <= 3; column++) {
            text = formatted("%s_pdbx_struct_oper_list.matrix[%d][%d]\n", text, row, column);
        }
        text = formatted("%s_pdbx_struct_oper_list.vector[%d]\n", text, row);
    }
    return cif(formatted("%s1 1 0 0 0 0 1 0 0 0 0 1 0\n2 0 -1 0 0 1 0 0 0\n0 0 1 0\n"
                         "P 1 0 0 10 0 1 0 0 0 0 1 0\nflat 1 0 0 0 0 1 0 0 0 0 0 0\n"
                         "gap 1 0 0 ? 0 1 0 0 0 0 1 0\n"
                         "twin 1 0 0 0 0 1 0 0 0 0 1 0\ntwin 1 0 0 5 0 1 0 0 0 0 1 0\n"
                         "loop_\n_pdbx_struct_assembly_gen.assembly_id\n"
                         "_pdbx_struct_assembly_gen.oper_expression\n"
                         "_pdbx_struct_assembly_gen.asym_id_list\n%s\n",
                         text, rows));
}

static void columns_go_by_name_and_the_authors_win(void **state) {
    (void)state;
    const char *path = cif(
        "\xef\xbb\xbf# comment\r\nDATA_a\r\n_struct.title\r\n;loop_\r\n_atom_site.Cartn_x\r\n;\r\n"
        "loop_ _chem_comp_atom.model_Cartn_x 1 2\r\n"
        "LOOP_ _atom_site.label_atom_id _ATOM_SITE.CARTN_Z _atom_site.Cartn_y\r\n"
        "_atom_site.Cartn_x _atom_site.label_comp_id _atom_site.label_seq_id\r\n"
        "_atom_site.auth_seq_id _atom_site.pdbx_PDB_ins_code _atom_site.auth_asym_id\r\n"
        "_atom_site.type_symbol _atom_site.label_alt_id _atom_site.B_iso_or_equiv\r\n"
        "_atom_site.group_PDB\r\n"
        "\"O5'\" 3 2 1.5(2) DA 1 -5 B LA0 O A 12.5 ATOM # comment\r\n"
        "'O5'' 3\t2\r\n1e1 DA 1 -5 B LA0 ? B ? ATOM\r\n"
        "FE 0 0 0 A1ABC 7 ? . 'a b' FE2+ . 0 HETATM");
    assert_string_equal(describe_residues(path), "LA0/DA-5B | a b/A1ABC7");
    gesso_molecule *molecule = load_molecule(path);
    assert_memory_equal(molecule->positions, ((float[]){1.5F, 2, 3, 10, 2, 3}), 6 * sizeof(float));
    assert_memory_equal(molecule->elements, ((uint8_t[]){8, 8, 26}), 3);
    assert_memory_equal(molecule->flags,
                        ((uint8_t[]){0, GESSO_ATOM_LATER_ALTLOC, GESSO_ATOM_HETERO}), 3);
    assert_string_equal(molecule->names[molecule->name_indices[1]].text, "O5'");
    assert_true(molecule->b_factors[0] == 12.5F);
    gesso_molecule_destroy(molecule);
}

static void one_atom_needs_no_loop_and_later_blocks_are_read_too(void **state) {
    (void)state;
    const char *warning = "";
    gesso_molecule_desc desc = {cif("data_a _atom_site.Cartn_x 7 _atom_site.Cartn_y "
                                    "8\n_atom_site.Cartn_z\n9\n" THREE_LABELS),
                                .warnings = {keep_warning, &warning}};
    gesso_molecule *molecule = gesso_molecule_load(&desc, &error);
    assert_ok(molecule);
    assert_int_equal(molecule->atom_count, 4);
    assert_memory_equal(molecule->positions, ((float[]){7, 8, 9}), 3 * sizeof(float));
    assert_string_equal(warning, "");
    gesso_molecule_destroy(molecule);
}

static void items_come_in_any_order_and_save_frames_are_not_the_blocks(void **state) {
    (void)state;
    const char *text = "data_a _cell.length_a 5 _other.x ;y _cell.angle_alpha 90\n"
                       "save_frame _cell.length_a 1 loop_ _atom_site.Cartn_x 7 save_\n"
                       "loop_ _other.y 1 2 _cell.length_b\n;6\n; _cell.angle_beta '90'\n"
                       "_symmetry.x '?' _cell.length_c 7.(1) _cell.angle_gamma +.9E2\n"
                       "loop_ _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z\n"
                       "_atom_site.pdbx_PDB_model_num 1 2 3 1 4 5 6 2\n";
    const char *endings[] = {"", "data_b _cell.length_a 9", "7 8"};
    for (size_t i = 0; i < GESSO_COUNT(endings); i++) {
        const char *path = cif(formatted("%s%s", text, endings[i]));
        assert_string_equal(describe(path, describe_cell), "(0 0 0)(5 0 0)(0 6 0)(0 0 7)");
        assert_string_equal(describe(path, describe_atoms), "X(1 2 3)");
    }
}

static void a_models_rows_need_not_be_adjacent(void **state) {
    (void)state;
    gesso_molecule_desc desc = {
        cif(SITES "_atom_site.pdbx_PDB_model_num\n1 0 0 5\n2 0 0 6\n3 0 0 5\n4 0 0 6\n5 0 0 6\n"),
        .frame = 1};
    gesso_molecule *molecule = gesso_molecule_load(&desc, &error);
    assert_ok(molecule);
    assert_int_equal(molecule->model_count, 2);
    assert_int_equal(molecule->atom_count, 3);
    assert_true(molecule->positions[1][0] == 4);
    gesso_molecule_destroy(molecule);
}

static void bad_files_are_refused_with_their_line(void **state) {
    (void)state;
    const char *cases[][2] = {
        {SITES "1 2 3\n1 nan 3\n", ":7: the atom's Cartn_y is not a finite coordinate: nan"},
        {SITES "1 2 1e39\n", ":6: the atom's Cartn_z"},
        {SITES "1,5 2 3\n", ":6: the atom's Cartn_x"},
        {SITES "1 ? 3\n", ":6: the atom's Cartn_y is missing"},
        {SITES "1 2 3\n1 2\n#\nloop_\n", ":7: the loop's last row has 2 of its 3"},
        {SITES "1 2 3\n_a.b 'open\n", ":7: a quoted value"},
        {SITES "1 2 3\n_a.b\n;open\n", ":8: the file ends in the middle of a text field"},
        {SITES "1 2 3\n_a.b", ":7: a tag has no value"},
        {SITES "_atom_site.auth_seq_id\n1 2 3 x\n", ":7: 'x' is not a residue number"},
        {SITES "_atom_site.auth_asym_id\n1 2 3 sixteen_letters_\n", "limit of 15"},
        {SITES "_atom_site.Cartn_x\n1 2 3 4\n", ":6: _atom_site.Cartn_x is given twice"},
        {SITES "1 2 3\nloop_ _atom_site.Cartn_y 4\n", ":7: _atom_site.Cartn_y is given twice"},
        {SITES "_atom_site.pdbx_PDB_model_num\n1 2 3 1\n1 2 3 2 9\n1 2 3 2\n1 2 3 2\n",
         ":10: the loop's last row has 1 of its 4"},
        {SITES, "middle of a loop"},
        {"data_a\n_cell.length_a 5\n", "no atoms"},
        {"<html>404</html>\n", ":1: '<html>404</html>' follows no tag"},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_contains(molecule_error(cif(cases[i][0])), cases[i][1]);
    }
}

static void every_cut_in_a_row_is_an_error(void **state) {
    (void)state;
    const char *row = "11.000 12.000 -13.500";
    for (int length = 1; length < (int)strlen(row); length++) {
        assert_contains(molecule_error(cif(formatted(SITES "1.0 2.0 3.125\n%.*s", length, row))),
                        ":7: ");
    }
    gesso_molecule_destroy(load_molecule(cif(formatted(SITES "1.0 2.0 3.125\n%s", row))));
    assert_contains(molecule_error(cif(SITES "_atom_site.pdbx_PDB_model_num\n1 2 3 12\n1 2 3 1")),
                    ":8: ");
}

static void rows_and_text_fields_may_span_blocks(void **state) {
    (void)state;
    const char *head = SITES "_atom_site.auth_asym_id\n";
    const char *rows = "1\n2\n3\n;\nAB\n;\n4 5\n6 CD\n";
    for (size_t in_first_block = 0; in_first_block <= strlen(rows); in_first_block++) {
        int filler = (int)(GESSO_LINE_BLOCK_BYTES - strlen(head) - in_first_block - 1);
        const char *path = scratch_path("span.cif");
        FILE *file = fopen(path, "w");
        fprintf(file, "%s%*s\n%s%*s\n%*s\n", head, filler, "", rows, filler, "", filler, "");
        fclose(file);
        assert_string_equal(describe_residues(path), "AB/0 | CD/0");
        gesso_molecule *molecule = load_molecule(path);
        assert_memory_equal(molecule->positions, ((float[]){1, 2, 3, 4, 5, 6}), 6 * sizeof(float));
        gesso_molecule_destroy(molecule);
    }
}

static void products_apply_their_rightmost_operator_first(void **state) {
    (void)state;
    const char *path = with_assemblies("1 '(1-2)(P)' A,C\nPAU (P)(1,2)\n;B,\nC\n;\n1 2,P B");
    assert_string_equal(describe_assembly(path, NULL),
                        "0+1,2+1@(11 0 0)(0 11 0) 1+1@(0 1 0)(11 0 0)");
    assert_string_equal(describe_assembly(path, "PAU"), "1+2@(11 0 0)(10 1 0)");
}

static void broken_or_huge_assemblies_are_refused(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"1 (1-3) A", ":37: assembly 1: operator '3' is not defined"},
        {"1 (2-1) A", "'2-1' is not defined"},
        {"1 (1)(2 A", "cannot read"},
        {"1 (1)() A", "no operators"},
        {"1 ? A", "no operators"},
        {"1 1 ?", "no chains"},
        {"1 1 X", "none of its chains"},
        {"1 flat A", "line 29 is not a rotation"},
        {"1 gap A", "line 30 is incomplete"},
        {"1 twin A", "defined twice"},
        {"1 1-999999999999 A", "limit of 1000000 copies"},
        {"1 (1)(1)(1)(1)(1)(1)(1)(1)(1) A", "limit of 8 brackets"},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_contains(assembly_error(with_assemblies(cases[i][0]), NULL), cases[i][1]);
    }
    const char *product = "";
    for (int i = 0; i < 7; i++) {
        product = formatted("%s(1-2,1-2,1-2,1-2,1-2)", product);
    }
    assert_contains(assembly_error(with_assemblies(formatted("1 %s A", product)), NULL), "copies");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_go_by_name_and_the_authors_win),
        cmocka_unit_test(one_atom_needs_no_loop_and_later_blocks_are_read_too),
        cmocka_unit_test(items_come_in_any_order_and_save_frames_are_not_the_blocks),
        cmocka_unit_test(a_models_rows_need_not_be_adjacent),
        cmocka_unit_test(bad_files_are_refused_with_their_line),
        cmocka_unit_test(every_cut_in_a_row_is_an_error),
        cmocka_unit_test(rows_and_text_fields_may_span_blocks),
        cmocka_unit_test(products_apply_their_rightmost_operator_first),
        cmocka_unit_test(broken_or_huge_assemblies_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
