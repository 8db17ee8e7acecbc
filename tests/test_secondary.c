/* Computed helices and strands, against ideal peptides, DSSP and deposited records. */
#include "support/outputs.h"
#include "support/structures.h"

#include <gesso/secondary.h>

#include <zlib.h>

static const char *structure_letters(const gesso_molecule *molecule) {
    char *text = keep(calloc(molecule->residue_count + 1, 1));
    gesso_error error;
    assert_ok(gesso_secondary_assign(molecule, (uint8_t *)text, &error));
    for (size_t i = 0; i < molecule->residue_count; i++) {
        text[i] = "-HE"[(int)text[i]];
    }
    return text;
}

static void assert_made_structure(const char *expected) {
    gesso_molecule *molecule = take_molecule("");
    assert_string_equal(structure_letters(molecule), expected);
    gesso_molecule_destroy(molecule);
}

static void ideal_helices_and_sheets_are_found_with_or_without_their_peptides(void **state) {
    (void)state;
    for (int is_trace = 0; is_trace < 2; is_trace++) {
        put_peptide((peptide_desc){'A', 10, -60, -45, .is_trace = is_trace});
        assert_made_structure("-HHHHHHHH-");
        put_peptide((peptide_desc){'A', 7, -119, 113, .is_trace = is_trace});
        assert_made_structure("-------");
        put_peptide((peptide_desc){'A', 7, -119, 113, .is_trace = is_trace});
        put_peptide((peptide_desc){'B', 7, -119, 113, .beside = 4.8, .is_trace = is_trace});
        assert_made_structure("-EEEEE--EEEEE-");
    }
}

static void no_helix_spans_a_gap(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 12, -60, -45, .missing_number = 9});
    assert_made_structure("-HHHHHH----");
}

static void the_files_assignment_comes_first(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 6, -60, -45, .is_trace = false});
    gesso_molecule *molecule = take_molecule("");
    gesso_residue residues[6];
    memcpy(residues, molecule->residues, sizeof residues);
    residues[2].secondary = GESSO_SECONDARY_STRAND;
    gesso_molecule assigned = *molecule;
    assigned.residues = residues;
    assigned.has_secondary = true;
    assert_string_equal(structure_letters(&assigned), "--E---");
    uint8_t computed[6];
    assert_true(gesso_secondary_compute(&assigned, computed, NULL));
    assert_int_equal(computed[2], GESSO_SECONDARY_HELIX);
    gesso_molecule_destroy(molecule);
}

/* `number` points at the four columns before an insertion code. */
static bool is_residue(const gesso_molecule *molecule, size_t index, char chain,
                       const char *number) {
    const gesso_residue *residue = &molecule->residues[index];
    char digits[5] = {number[0], number[1], number[2], number[3]};
    return molecule->chains[residue->chain].name.text[0] == chain &&
           residue->number == strtol(digits, NULL, 10) &&
           (residue->insertion_code ? residue->insertion_code : ' ') == number[4];
}

static const char *read_records(const char *path, const gesso_molecule *molecule) {
    char *states = keep(malloc(molecule->residue_count));
    memset(states, '-', molecule->residue_count);
    gzFile file = gzopen(path, "r");
    for (char line[128]; gzgets(file, line, sizeof line) && strncmp(line, "ATOM", 4) != 0;) {
        bool is_helix = strncmp(line, "HELIX ", 6) == 0, is_inside = false;
        if (!is_helix && strncmp(line, "SHEET ", 6) != 0) {
            continue;
        }
        char chain = line[is_helix ? 19 : 21];
        for (size_t i = 0; i < molecule->residue_count; i++) {
            is_inside |= is_residue(molecule, i, chain, line + (is_helix ? 21 : 22));
            if (is_inside) {
                states[i] = is_helix ? 'H' : 'E';
                if (is_residue(molecule, i, chain, line + 33)) {
                    break;
                }
            }
        }
    }
    gzclose(file);
    return states;
}

/* The mean over the files of the share of amino acids that agree. */
static double agreement(bool as_trace) {
    static const char *const FILES[] = {
        "1crn.pdb", "1ejg.pdb",    "1avg.pdb",    "1hpv_old_format.pdb", "2buk.pdb",
        "4hhb.pdb", "1l2y.pdb.gz", "1m4x.pdb.gz", "2btv.pdb.gz",         "2juy_crlf.pdb.gz"};
    size_t file_count = sizeof FILES / sizeof *FILES;
    double sum = 0;
    for (size_t f = 0; f < file_count; f++) {
        const char *path = data_path(formatted("molecules/%s", FILES[f]));
        gesso_molecule *molecule = load_molecule(path);
        gesso_molecule bare = *molecule;
        bare.has_secondary = false;
        gesso_name *names = keep(calloc(molecule->name_count, sizeof *names));
        for (size_t i = 0; i < molecule->name_count; i++) {
            if (!as_trace || strcmp(molecule->names[i].text, "CA") == 0) {
                names[i] = molecule->names[i];
            }
        }
        bare.names = names;
        const char *computed = structure_letters(&bare), *deposited = read_records(path, molecule);
        double same = 0, count = 0;
        for (size_t i = 0; i < molecule->residue_count; i++) {
            bool is_protein = molecule->residues[i].kind == GESSO_RESIDUE_PROTEIN;
            count += is_protein;
            same += is_protein && computed[i] == deposited[i];
        }
        print_message("%s: %.1f%% of %.0f\n", FILES[f], 100 * same / count, count);
        sum += same / count;
        gesso_molecule_destroy(molecule);
    }
    return sum / (double)file_count;
}

static void hydrogen_bonds_agree_with_deposited_records(void **state) {
    (void)state;
    assert_true(agreement(false) >= 0.85);
}

/* Counts the amino acids of a file that mkdssp lists, and those on which it agrees. Its lone
 * bridges count as loop. */
static void compare_with_dssp(const char *file, double *same, double *count) {
    const char *path = data_path(formatted("molecules/%s", file));
    gesso_molecule *molecule = load_molecule(path);
    gesso_molecule bare = *molecule;
    bare.has_secondary = false;
    const char *computed = structure_letters(&bare);
    assert_int_equal(
        run_script(formatted("mkdssp --output-format dssp '%s' out.dssp", path)).status, 0);
    const char *line = strstr(read_bytes(scratch_path("out.dssp"), NULL), "  #  RESIDUE");
    require(line, "mkdssp lists no residues");
    while (*(line = strchr(line, '\n') + 1)) {
        for (size_t i = 0; line[13] != '!' && i < molecule->residue_count; i++) {
            if (molecule->residues[i].kind == GESSO_RESIDUE_PROTEIN &&
                is_residue(molecule, i, line[11], line + 6)) {
                *same += computed[i] == (strchr("HGI", line[16]) ? 'H'
                                         : line[16] == 'E'       ? 'E'
                                                                 : '-');
                ++*count;
                break;
            }
        }
    }
    gesso_molecule_destroy(molecule);
}

static void hydrogen_bonds_agree_with_dssp(void **state) {
    (void)state;
    static const char *const FILES[] = {"1crn.pdb", "1avg.pdb", "2buk.pdb", "4hhb.pdb",
                                        "4zxb.cif.gz"};
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        double same = 0, count = 0;
        compare_with_dssp(FILES[i], &same, &count);
        print_message("%s: %.0f of %.0f\n", FILES[i], same, count);
        assert_true(count > 40 && same >= 0.97 * count);
    }
}

static void only_chains_with_no_records_are_computed(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 8, -60, -45, .is_trace = false});
    put_peptide((peptide_desc){'B', 8, -60, -45, .beside = 30});
    gesso_molecule *molecule = take_molecule("SHEET    1   A 2 GLY A   2  GLY A   3  0\n");
    assert_string_equal(structure_letters(molecule), "-EE------HHHHHH-");
    gesso_molecule_destroy(molecule);
}

static void traces_agree_nearly_as_well(void **state) {
    (void)state;
    assert_true(agreement(true) >= 0.80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ideal_helices_and_sheets_are_found_with_or_without_their_peptides),
        cmocka_unit_test(no_helix_spans_a_gap),
        cmocka_unit_test(the_files_assignment_comes_first),
        cmocka_unit_test(hydrogen_bonds_agree_with_deposited_records),
        cmocka_unit_test(hydrogen_bonds_agree_with_dssp),
        cmocka_unit_test(only_chains_with_no_records_are_computed),
        cmocka_unit_test(traces_agree_nearly_as_well),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
