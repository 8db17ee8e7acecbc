/* Selections against lists worked out from small molecules, brute force, gemmi and PyMOL. */
#include "base/memory.h"
#include "support/structures.h"

#include <gesso/selection.h>

static gesso_selected *select_atoms(gesso_selected_desc desc, const char *text) {
    gesso_error error;
    gesso_selection *selection = gesso_selection_create(text, &error);
    assert_ok(selection);
    desc.selection = selection;
    gesso_selected *selected = gesso_selected_create(&desc, &error);
    assert_ok(selected);
    gesso_selection_destroy(selection);
    return selected;
}

/* Atoms as letters from a, with "@" and its copies after each group of an assembly. */
static void assert_selects(gesso_selected_desc desc, const char *text, const char *expected) {
    gesso_selected *selected = select_atoms(desc, text);
    const char *found = "";
    for (size_t g = 0; g < selected->group_count; g++) {
        const gesso_atom_group *group = &selected->groups[g];
        for (size_t i = 0; i < group->atom_count; i++) {
            found = formatted("%s%c", found, 'a' + group->atoms[i]);
        }
        for (size_t i = 0; desc.assembly && i < group->copy_count; i++) {
            found = formatted("%s@%u", found, group->copies[i]);
        }
    }
    require(strcmp(found, expected) == 0, "%s: '%s', not '%s'", text, found, expected);
    gesso_selected_destroy(selected);
}

/* Atoms a to l, at x = 0, 3, 6 and so on. */
static gesso_molecule *make_row(void) {
    static const char *const LABELS[] = {"A ALA -2 N N", "A ALA -2 CA C",   "A ALA -2 CB C",
                                         "A GLY 5 CA C", "A GLY 5A CA C",   "A SER 6 HG H",
                                         "a DA 1 C1' C", "a DA 1 N9 N",     "B HEM 9 FE Fe",
                                         "B HEM 9 NA N", "B NA+ 10 NA+ Na", "B HOH 11 O O"};
    for (size_t i = 0; i < GESSO_COUNT(LABELS); i++) {
        put_atom(LABELS[i], 3.0 * (double)i, 0, 0);
    }
    return take_molecule("");
}

static const char *const SPELLINGS[][2] = {
    {"all", "abcdefghijkl"},
    {"none", ""},
    {"chain A", "abcdef"},
    {"chain a B", "ghijkl"},
    {"c. a+B", "ghijkl"},
    {"CHAIN a, B AND NOT WATER", "ghijk"},
    {"chain \"\"", ""},
    {"resi -2", "abc"},
    {"resi \\-2", "abc"},
    {"resi -5--1", "abc"},
    {"resi 5", "d"},
    {"resid 5", "de"},
    {"resi 5A", "e"},
    {"resi 5a-6", "ef"},
    {"resid 1:5", "degh"},
    {"resid 6 to 9 11", "fijl"},
    {"resi 6 - 9", "fij"},
    {"resi 1+10-", "ghkl"},
    {"resid > 5", "fijkl"},
    {"resid<=5", "abcdegh"},
    {"resid \"-2\"", "abc"},
    {"resn gly+SER", "def"},
    {"resname NA+ HOH", "kl"},
    {"name C1'", "g"},
    {"name \"C1'\" 'CB'", "cg"},
    {"name C*", "bcdeg"},
    {"name N?", "hj"},
    {"name \"N.*\"", "ahjk"},
    {"name \"C[AB]\"", "bcde"},
    {"name 'C*'", ""},
    {"element FE+na", "ik"},
    {"index 1 3-4", "acd"},
    {"rank 0", "a"},
    {"b > 10", "kl"},
    {"b = 2", "b"},
    {"b 2.5 to 4", "cd"},
    {"x>=30", "kl"},
    {"x != 0 & x < 6", "b"},
    {"y > -0.5 and z > 0", ""},
    {"copy 1 and ion", "k"},
    {"copy 2", ""},
    {"protein", "abcdef"},
    {"nucleic", "gh"},
    {"not polymer", "ijkl"},
    {"ligand", "ij"},
    {"solvent", "l"},
    {"hydrogen", "f"},
    {"!noh", "f"},
    {"backbone", "abdeg"},
    {"sidechain", "cfh"},
    {"loop", "abcdef"},
    {"ss H+S", ""},
    {"ion or water and chain A", "k"},
    {"(ion||water)&&chain B", "kl"},
    {"not ion and chain B", "ijl"},
    {"within 3 of ion", "jkl"},
    {"within 2.9 of ion", "k"},
    {"ion around 3", "jl"},
    {"ion expand 3", "jkl"},
    {"exwithin 3 of ion", "jl"},
    {"ligand within 3 of ion", "j"},
    {"ligand beyond 3 of ion", "i"},
    {"ligand and within 3 of ion", "j"},
    {"ion around 3 and water", "l"},
    {"within 9 of none", ""},
    {"byres ion around 3", "ijl"},
    {"same residue as name CB", "abc"},
    {"same chain as ion", "ijkl"},
};

static void each_spelling_selects_its_atoms(void **state) {
    (void)state;
    gesso_molecule *molecule = make_row();
    for (size_t i = 0; i < GESSO_COUNT(SPELLINGS); i++) {
        assert_selects((gesso_selected_desc){.molecule = molecule}, SPELLINGS[i][0],
                       SPELLINGS[i][1]);
    }
    assert_selects((gesso_selected_desc){molecule, .without_flags = GESSO_ATOM_SOLVENT}, "chain B",
                   "ijk");
    gesso_molecule_destroy(molecule);
}

static void helices_are_computed_for_a_file_that_has_none(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 6, -60, -45, .is_trace = true});
    put_peptide((peptide_desc){'B', 3, -120, 130, .beside = 30, .is_trace = true});
    gesso_molecule *molecule = take_molecule("");
    assert_selects((gesso_selected_desc){.molecule = molecule}, "helix", "bcde");
    assert_selects((gesso_selected_desc){.molecule = molecule}, "ss L", "afghi");
    gesso_molecule_destroy(molecule);
}

static void bonds_altlocs_and_files_are_selected(void **state) {
    (void)state;
    static const char *const LABELS[] = {"A LIG 1 C1 C", "A LIG 1 C2 C",   "A NAG 2 C1 C",
                                         "A MOL 3 C1 C", "A MOL 3 O1 O B", "A MOL 3 O1 O A"};
    static const double PLACES[] = {0, 1.5, 3, 9, 10.4, 7.6};
    for (size_t i = 0; i < GESSO_COUNT(LABELS); i++) {
        put_atom(LABELS[i], PLACES[i], 0, 0);
    }
    static const char *const CASES[][2] = {{"bound_to name C2", "ac"},
                                           {"bound_to resn LIG", "abc"},
                                           {"neighbor resn LIG", "c"},
                                           {"bound_to resn NAG or index 6", "bf"},
                                           {"bymolecule index 1", "abc"},
                                           {"same fragment as altloc B", "def"},
                                           {"mol 2", "def"},
                                           {"resn mol", "def"},
                                           {"altloc A+\"\"", "abcdf"},
                                           {"alternate", "e"},
                                           {"type O1", "ef"},
                                           {"segid A and file 3", "abcdef"},
                                           {"file 1", ""},
                                           {"model 1", "abcdef"}};
    gesso_molecule *molecule = take_molecule("");
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        assert_selects((gesso_selected_desc){molecule, .file_index = 2}, CASES[i][0], CASES[i][1]);
    }
    gesso_molecule_destroy(molecule);
}

static void any_column_of_a_dump_is_a_word(void **state) {
    (void)state;
    gesso_molecule *molecule = load_molecule(write_text(
        "a.dump",
        "ITEM: NUMBER OF ATOMS\n4\nITEM: ATOMS id mol type x y z c_cna v[2] b\n"
        "1 7 1 0 0 0 1 -1 0\n2 8 2 5 0 0 5 0.5 0\n3 7 3 9 0 0 1 2 4\n4 9 1 15 0 0 2 nan 0\n"));
    static const char *const CASES[][2] = {
        {"c_cna != 1", "bd"}, {"c_cna 2 5", "bd"}, {"v[2] > 0", "bc"},
        {"\"b\" = 4", "c"},   {"type 1 3", "acd"}, {"type 2-3", "bc"},
        {"type > 2", "c"},    {"mol 7", "ac"},     {"same mol as id 3", "ac"}};
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        assert_selects((gesso_selected_desc){.molecule = molecule}, CASES[i][0], CASES[i][1]);
    }
    gesso_error error;
    gesso_selection *selection = gesso_selection_create("bfacter > 1", &error);
    assert_null(
        gesso_selected_create(&(gesso_selected_desc){molecule, .selection = selection}, &error));
    assert_contains(
        error.message,
        "no column 'bfacter' (it has id, mol, type, c_cna, v[2], b); did you mean 'bfactor'?");
    gesso_selection_destroy(selection);
    gesso_molecule_destroy(molecule);
}

static void assert_mistake(const char *text, const char *part) {
    gesso_error error;
    assert_null(gesso_selection_create(text, &error));
    assert_contains(error.message, part);
}

static void mistakes_are_pointed_at(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {"chain A and protien",
         "\"chain A and >>protien<<\", column 13: unknown word; did you mean 'protein'?"},
        {"chain A adn water", "did you mean 'and'?"},
        {"chain A resi 5", ">>resi<< 5\", column 9: expected 'and' or 'or'"},
        {"", "expected a selection"},
        {"water or", "or>><<"},
        {"chain and ion", "expected a name"},
        {"(ion", "or ')'"},
        {"ion)", "no bracket is open"},
        {"name \"CA", "the quote is not closed"},
        {"resi ten", "expected a number"},
        {"resi 9-1", "backwards"},
        {"b >", "expected a number"},
        {"b > 1e300", "expected a number"},
        {"within of ion", "expected a distance"},
        {"within -1 of ion", "expected a distance"},
        {"within 5 ion", "expected 'of'"},
        {"element Qq", "element's symbol"},
        {"index 0 to 9", "'rank' from 0"},
        {"ss Q", "H, S or L"},
        {"same as ion", "'residue', 'chain' or 'molecule'"},
    };
    for (size_t i = 0; i < GESSO_COUNT(MISTAKES); i++) {
        assert_mistake(MISTAKES[i][0], MISTAKES[i][1]);
    }
    char text[12001] = "";
    memset(text, '(', sizeof text - 1);
    assert_mistake(text, "nested more than 64 deep");
    for (size_t i = 0; i + 1 < sizeof text; i++) {
        text[i] = "ion|"[i % 4];
    }
    assert_mistake(text, "more than 2000 terms");
}

static void random_words_are_read_or_refused(void **state) {
    (void)state;
    static const char *const PIECES[] = {
        "(", ")",  " and ", "|", "not ", "within ", "5",   " of ", " around ", "resi ", "-",  "+",
        "'", "\"", "name ", "*", "x",    "<",       "ion", " to ", "byres ",   " ",     "\\", "["};
    gesso_molecule *molecule = make_row();
    uint64_t seed = 1;
    size_t read = 0, piece_count = GESSO_COUNT(PIECES);
    for (int round = 0; round < 10000; round++) {
        char text[128] = "";
        for (int i = 0, length = 0; i <= round % 7; i++) {
            length += sprintf(text + length, "%s",
                              PIECES[(size_t)random_between(&seed, 0, (double)piece_count)]);
        }
        gesso_error error;
        gesso_selection *selection = gesso_selection_create(text, &error);
        if (selection) {
            gesso_selected *selected = gesso_selected_create(
                &(gesso_selected_desc){molecule, .selection = selection}, &error);
            assert_ok(selected || strstr(error.message, "the file has no column"));
            read += selected != NULL;
            gesso_selected_destroy(selected);
        } else {
            assert_contains(error.message, "column");
        }
        gesso_selection_destroy(selection);
    }
    assert_true(read > 100);
    gesso_molecule_destroy(molecule);
}

static void solvent_counts_as_named_by_word_or_residue(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        "all", "water", "resn HEM", "ion or resn hoh", "within 5 of ion", "solvent"};
    for (size_t i = 0; i < GESSO_COUNT(TEXTS); i++) {
        gesso_selection *selection = gesso_selection_create(TEXTS[i], NULL);
        assert_int_equal(gesso_selection_names_solvent(selection), i % 2);
        gesso_selection_destroy(selection);
    }
}

/* Copies are turned about z by quarter turns, and stacked 2 Å apart along it. */
static const float STACK[3][16] = {{1, [5] = 1, [10] = 1, [15] = 1},
                                   {0, 1, [4] = -1, [10] = 1, [14] = 2, 1},
                                   {-1, [5] = -1, [10] = 1, [14] = 4, 1}};

static void copies_with_the_same_atoms_share_a_group(void **state) {
    (void)state;
    gesso_molecule *molecule = make_row();
    const gesso_assembly_part parts[2] = {{5, 2, (gesso_atom_range[]){{0, 3}, {8, 2}}, 3, STACK},
                                          {1, 1, &(gesso_atom_range){10, 1}, 1, STACK + 2}};
    gesso_assembly assembly = {.atom_count = 16, .copy_count = 4, .part_count = 2, .parts = parts};
    gesso_selected_desc desc = {molecule, .assembly = &assembly};
    assert_selects(desc, "chain B", "ij@0@1@2k@0");
    assert_selects(desc, "copy 2-4 and not protein", "ij@1@2k@0");
    assert_selects(desc, "x > 1", "bcij@0");
    assert_selects(desc, "z > 3 or name N", "abcij@2a@0@1k@0");
    assert_selects(desc, "byres (copy 1 and name N) around 2", "abc@1");
    assert_selects(desc, "within 4 of ion", "j@2k@0");
    gesso_molecule_destroy(molecule);
}

static void distances_across_copies_match_brute_force(void **state) {
    (void)state;
    enum {
        ATOMS = 600
    };
    uint64_t seed = 2;
    for (int i = 0; i < ATOMS; i++) {
        put_atom(i % 9 ? "A LIG 1 C C" : "A LIG 1 S S", random_between(&seed, -20, 20),
                 random_between(&seed, -20, 20), random_between(&seed, -20, 20));
    }
    gesso_molecule *molecule = take_molecule("");
    gesso_assembly_part part = {ATOMS, 1, &(gesso_atom_range){0, ATOMS}, 3, STACK};
    gesso_assembly assembly = {
        .atom_count = 3 * ATOMS, .copy_count = 3, .part_count = 1, .parts = &part};
    gesso_vector placed[3 * ATOMS];
    for (int i = 0; i < ATOMS; i++) {
        const float *p = molecule->positions[i];
        placed[i] = gesso_vector_load(p);
        placed[ATOMS + i] = (gesso_vector){-p[1], p[0], p[2] + 2};
        placed[2 * ATOMS + i] = (gesso_vector){-p[0], -p[1], p[2] + 4};
    }
    for (int radius = 1; radius < 12; radius += 2) {
        use_threads(radius);
        bool is_selected[3 * ATOMS] = {0};
        gesso_selected *selected =
            select_atoms((gesso_selected_desc){molecule, .assembly = &assembly},
                         formatted("within %d of element S and copy 1+3", radius));
        for (size_t g = 0; g < selected->group_count; g++) {
            const gesso_atom_group *group = &selected->groups[g];
            for (size_t i = 0; i < group->atom_count * group->copy_count; i++) {
                is_selected[group->copies[i / group->atom_count] * ATOMS +
                            group->atoms[i % group->atom_count]] = true;
            }
        }
        for (int i = 0; i < 3 * ATOMS; i++) {
            bool is_near = false;
            for (int k = 0; k < 3 * ATOMS; k++) {
                is_near |=
                    k % ATOMS % 9 == 0 && k / ATOMS != 1 &&
                    gesso_vector_length(gesso_vector_subtract(placed[i], placed[k])) <= radius;
            }
            assert_int_equal(is_selected[i], is_near);
        }
        gesso_selected_destroy(selected);
    }
    gesso_molecule_destroy(molecule);
}

static const struct {
    const char *file, *text;
    size_t count;
} COUNTS[] = {
    /* Counted by gemmi 0.5.7, with its own selections and its neighbour search. Its ranges need a
       wildcard to take in insertion codes. */
    {"4hhb.pdb", "chain A", 1168},
    {"4hhb.pdb", "chain A and resi 10-50", 324},
    {"4hhb.pdb", "name CA and chain A+C", 282},
    {"4hhb.pdb", "resn HEM", 172},
    {"4hhb.pdb", "water", 221},
    {"4hhb.pdb", "element Fe", 4},
    {"4hhb.pdb", "element N O", 1807},
    {"4hhb.pdb", "resn HIS+TRP and not chain B", 347},
    {"4hhb.pdb", "b > 50", 271},
    {"4hhb.pdb", "chain B & resid 100 to 120 & name N CA C O & b < 20", 80},
    {"4hhb.pdb", "within 5 of resn HEM", 534},
    {"4hhb.pdb", "byres within 5 of resn HEM", 950},
    {"1lcd.cif", "name C1'", 22},
    {"1lcd.cif", "hydrogen", 243},
    {"1lcd.cif", "resn DA DT", 263},
    {"1avg.pdb", "chain H and resi 60A-60D", 40},
    {"1avg.pdb", "chain L and resi 1-14", 326},
    {"4p5j.cif", "element P", 85},
    {"4p5j.cif", "chain A and resi 1:10", 213},
    /* Counted by PyMOL 2.5 from the same words, which shows that they bind alike. */
    {"4hhb.pdb", "all within 5 of resn HEM and chain A", 137},
    {"4hhb.pdb", "resn HEM and chain A around 5", 94},
    {"4hhb.pdb", "resn HEM around 5 and chain A", 94},
    {"4hhb.pdb", "byres resn HEM around 4", 548},
    {"4hhb.pdb", "chain A or chain B within 5 of resn HEM", 270},
    {"4hhb.pdb", "name CA within 8 of resn HEM or chain D", 292},
    {"4hhb.pdb", "backbone", 2300},
    {"1avg.pdb", "chain L and resi 14", 8},
    {"4hhb.pdb", "sidechain", 2084},
    {"4hhb.pdb", "polymer beyond 5 of resn HEM", 4042},
    {"4hhb.pdb", "not resn HEM around 4", 146},
    {"4hhb.pdb", "chain A and byres name SG or name FE", 49},
};

static void counts_equal_those_of_other_programs(void **state) {
    (void)state;
    for (size_t i = 0; i < GESSO_COUNT(COUNTS); i++) {
        gesso_molecule *molecule =
            load_molecule(data_path(formatted("molecules/%s", COUNTS[i].file)));
        gesso_selected *selected =
            select_atoms((gesso_selected_desc){.molecule = molecule}, COUNTS[i].text);
        require(selected->atom_count == COUNTS[i].count, "%s: %zu", COUNTS[i].text,
                selected->atom_count);
        gesso_selected_destroy(selected);
        gesso_molecule_destroy(molecule);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_selects_its_atoms),
        cmocka_unit_test(helices_are_computed_for_a_file_that_has_none),
        cmocka_unit_test(bonds_altlocs_and_files_are_selected),
        cmocka_unit_test(any_column_of_a_dump_is_a_word),
        cmocka_unit_test(mistakes_are_pointed_at),
        cmocka_unit_test(random_words_are_read_or_refused),
        cmocka_unit_test(solvent_counts_as_named_by_word_or_residue),
        cmocka_unit_test(copies_with_the_same_atoms_share_a_group),
        cmocka_unit_test(distances_across_copies_match_brute_force),
        cmocka_unit_test(counts_equal_those_of_other_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
