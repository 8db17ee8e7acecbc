/* Residues, polymers and chains follow from what is joined to what, whatever a file calls them. */
#include "support/outputs.h"
#include "support/structures.h"

#include "base/memory.h"
#include "molecule/topology.h"

static gesso_error error;

/* Each polymer's residue numbers, joined by '-' for a bond and '~' for a gap; '@' starts a ring. */
static const char *describe_polymers(const gesso_molecule *molecule) {
    gesso_topology *topology = gesso_topology_open(molecule, 0, &error);
    assert_ok(topology);
    const char *text = "";
    for (size_t i = 0; i < topology->polymers.count; i++) {
        const gesso_monomer *monomer = &topology->polymers.monomers[i];
        const gesso_residue *residue = &molecule->residues[monomer->residue];
        const char *joint = (const char *[]){" ", " @", "~", "-"}[monomer->link];
        const char *chain =
            monomer->link < GESSO_LINK_GAP ? molecule->chains[residue->chain].name.text : "";
        text = formatted("%s%s%s%d", text, joint, chain, residue->number);
    }
    gesso_topology_close(topology);
    return *text ? text + 1 : text;
}

static const char *describe_kinds(const gesso_molecule *molecule) {
    const char *text = "";
    for (size_t i = 0; i < molecule->residue_count; i++) {
        text = formatted("%s%c", text, "LPNWI"[molecule->residues[i].kind]);
    }
    return text;
}

static void assert_made(const char *polymers, const char *kinds) {
    gesso_molecule *molecule = take_molecule("");
    assert_string_equal(describe_polymers(molecule), polymers);
    assert_string_equal(describe_kinds(molecule), kinds);
    gesso_molecule_destroy(molecule);
}

/* Three atoms of a straight backbone, whose residues are bonded if their places are consecutive.
 * `residue` is such as "A GLY 1", and `names` such as "N CA C". */
static void put_backbone(const char *residue, const char *names, double place) {
    for (int i = 0; i < 3; i++) {
        int length = (int)strcspn(names, " ");
        put_atom(formatted("%s %.*s %c", residue, length, names, names[0]), 4.2 * place + 1.4 * i,
                 0, 0);
        names += length + (names[length] != 0);
    }
}

static void hydrogens_listed_last_rejoin_their_residues_in_each_copy(void **state) {
    (void)state;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 6; i++) {
            int place = i + 20 * (i / 3);
            const char *residue = formatted("A GLY %d", i % 3 + 1);
            if (pass == 0) {
                put_backbone(residue, "N CA C", place);
            } else {
                put_atom(formatted("%s H H", residue), 4.2 * place, 1, 0);
            }
        }
    }
    gesso_molecule *molecule = take_molecule("");
    assert_string_equal(describe_polymers(molecule), "A1-2-3 A1-2-3");
    assert_int_equal(molecule->chain_count, 2);
    for (uint32_t i = 0; i < 6; i++) {
        assert_int_equal(molecule->residues[i].atom_count, 4);
        assert_int_equal(gesso_residue_atom(molecule, &molecule->residues[i], 3), 18 + i);
        assert_int_equal(molecule->residue_indices[18 + i], i);
    }
    gesso_molecule_destroy(molecule);
}

static void a_ligand_in_pieces_is_one_residue_and_its_twin_another(void **state) {
    (void)state;
    put_atom("A LIG 1 C1 C", 0, 0, 0);
    put_atom("A HOH 2 O O", 9, 0, 0);
    put_atom("A LIG 1 C2 C", 1.5, 0, 0);
    put_atom("A EOH 3 C1 C", 20, 0, 0);
    put_atom("A HOH 4 O O", 30, 0, 0);
    put_atom("A EOH 3 C1 C", 40, 0, 0);
    assert_made("", "LWLWL");
}

static void a_polymer_follows_its_bonds_and_not_its_lines_or_numbers(void **state) {
    (void)state;
    put_backbone("A GLY 7", "N CA C", 2);
    put_backbone("A GLY 9", "N CA C", 0);
    put_backbone("A GLY 20", "N CA C", 6);
    put_backbone("A GLY 1", "N CA C", 3);
    put_backbone("A GLY 8", "N CA C", 1);
    put_backbone("A GLY 21", "N CA C", 7);
    assert_made("A9-8-7-1~20-21", "PPPPPP");
}

static void a_ring_closes_and_a_stretched_link_holds(void **state) {
    (void)state;
    for (int i = 0; i < 18; i++) {
        put_atom(formatted("A GLY %d %s", (i / 3 + 2) % 6 + 1,
                           (const char *[]){"N N", "CA C", "C C"}[i % 3]),
                 4 * cos(i * M_PI / 9), 4 * sin(i * M_PI / 9), 0);
    }
    assert_made("@A1-2-3-4-5-6", "PPPPPP");
    put_backbone("A GLY 1", "N CA C", 0);
    put_backbone("A GLY 2", "N CA C", 1.25);
    put_backbone("A GLY 3", "N CA C", 3);
    assert_made("A1-2~3", "PPP");
}

static void odd_names_pass_inside_a_chain_and_make_a_ligand_at_its_end(void **state) {
    (void)state;
    put_backbone("A MYR 1", "C3 C2 C1", 0);
    put_backbone("A GLY 2", "N CA C", 1);
    put_backbone("A XYZ 3", "N7 C8 C9", 2);
    put_backbone("A GLY 4", "N CA C", 3);
    put_backbone("A MLY 5", "N CA C", 4);
    assert_made("A2-3-4-5", "LPPPP");
    put_backbone("A GLY 1", "N CA C", 0);
    put_backbone("A XYZ 2", "N7 C8 C9", 1);
    put_backbone("A XYZ 3", "N7 C8 C9", 2);
    put_backbone("A XYZ 4", "N7 C8 C9", 3);
    put_backbone("A GLY 5", "N CA C", 4);
    put_backbone("A XYZ 6", "N7 C8 C9", 5);
    put_backbone("A XYZ 7", "N7 C8 C9", 6);
    assert_made("A1-2-3-4-5", "PPPPPLL");
}

static void nucleotides_link_under_stars_and_charmms_names(void **state) {
    (void)state;
    put_backbone("A GUA 1", "P C4* O3*", 0);
    put_backbone("A 5MC 2", "P C4* O3*", 1);
    put_backbone("A THY 3", "P C4' O3'", 2);
    put_backbone("B ADE 1", "P C4' O3'", 9);
    assert_made("A1-2-3", "NNNL");
}

static void a_free_amino_acid_is_a_ligand_and_one_between_gaps_is_not(void **state) {
    (void)state;
    put_backbone("A GLY 1", "N CA C", 0);
    put_backbone("A GLY 2", "N CA C", 1);
    put_backbone("A ALA 5", "N CA C", 3);
    put_backbone("L TRP 1", "N CA C", 9);
    put_backbone("A GLU 90", "N CA C", 5);
    gesso_molecule *molecule = take_molecule("");
    assert_string_equal(describe_kinds(molecule), "PPPLP");
    gesso_molecule_destroy(molecule);
    assert_success(run_script("sed '/GLU/s/^ATOM  /HETATM/' made.pdb >hetero.pdb"));
    assert_string_equal(describe(scratch_path("hetero.pdb"), describe_kinds), "PPPLL");
    put_backbone("A GLY 1", "N CA C", 0);
    put_backbone("A GLY 2", "N CA C", 1);
    put_backbone("A GLU 90", "N CA C", 5);
    put_atom("A GLU 90 OXT O", 23.8, 1.3, 0);
    assert_made("A1-2", "PPL");
}

/* Residues of three atoms at these places, in a box 84 Å long. */
static const char *write_gro(const int (*residues)[2], int count, int terminal) {
    const char *text = formatted("title\n%d\n", 3 * count + (terminal > 0));
    for (int i = 0; i < 4 * count; i++) {
        int number = residues[i / 4][0], place = residues[i / 4][1];
        if (i % 4 < 3 || i / 4 + 1 == terminal) {
            text = formatted("%s%5dGLY  %5s%5d%8.3f%8.3f%8.3f\n", text, number,
                             (const char *[]){"N", "CA", "C", "OC2"}[i % 4], i,
                             0.42 * place + 0.14 * fmin(i % 4, 2), i % 4 == 3 ? 0.13 : 0, 0.0);
        }
    }
    return write_text("chains.gro", formatted("%s 8.4 8.4 8.4\n", text));
}

static void chains_with_no_names_are_told_apart(void **state) {
    (void)state;
    static const struct {
        int residues[4][2], terminal;
        const char *polymers;
    } CASES[] = {{{{1, 0}, {2, 1}, {3, 9}, {4, 10}}, 0, "A1-2 B3-4"},
                 {{{5, 0}, {6, 1}, {2, 3}, {3, 4}}, 0, "A5-6 B2-3"},
                 {{{1, 0}, {2, 1}, {5, 3}, {6, 4}}, 0, "1-2~5-6"},
                 {{{1, 0}, {2, 1}, {5, 3}, {6, 4}}, 2, "A1-2 B5-6"},
                 /* Split by a face of the box. */
                 {{{1, 18}, {2, 19}, {3, 0}, {4, 1}}, 0, "1-2-3-4"}};
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        const char *path = write_gro(CASES[i].residues, 4, CASES[i].terminal);
        assert_string_equal(describe(path, describe_polymers), CASES[i].polymers);
    }
}

static const char *describe_virtual(const gesso_molecule *molecule) {
    const char *text = "";
    for (size_t i = 0; i < molecule->atom_count; i++) {
        bool is_virtual = molecule->flags[i] & GESSO_ATOM_VIRTUAL;
        text = formatted("%s%s ", text,
                         is_virtual ? "." : gesso_element_at(molecule->elements[i])->symbol);
    }
    return text;
}

static void virtual_sites_and_water_beads_are_no_elements(void **state) {
    (void)state;
    static const struct {
        const char *label;
        double x;
    } ATOMS[] = {{"A SOL 1 OW -", 0},    {"A SOL 1 MW -", 0.15}, {"A HOH 2 OH2 -", 5},
                 {"A HOH 2 OM -", 5.2},  {"A HOH 2 DOH2 -", 5},  {"A SER 3 CA -", 9},
                 {"A SER 3 DCA -", 9.1}, {"A SER 3 LP1A -", 10}, {"A SER 4 CA C", 20},
                 {"A SER 4 DCA D", 21},  {"A LIG 5 MN1 Mn", 30}, {"A LIG 5 C1 C", 32},
                 {"A SW 6 SW -", 40},    {"A TW 7 TW -", 45}};
    for (size_t i = 0; i < GESSO_COUNT(ATOMS); i++) {
        put_atom(ATOMS[i].label, ATOMS[i].x, 0, 0);
    }
    gesso_molecule *molecule = take_molecule("");
    assert_string_equal(describe_virtual(molecule), "O . O . . C . . C H Mn C X X ");
    assert_string_equal(describe_kinds(molecule), "WWPPLWW");
    gesso_molecule_destroy(molecule);
}

static size_t count_bonds(const gesso_molecule *molecule) {
    size_t count;
    assert_ok(gesso_molecule_count_bonds(molecule, &count, &error));
    return count;
}

/* The second frame is read before any bond is asked for. */
static void frames_share_bonds_unless_the_file_names_no_residues(void **state) {
    (void)state;
    const char *frame = "MODEL\nHETATM    1  C1  LIG A   1       0.000   0.000   0.000\n"
                        "HETATM    2  C2  LIG A   1       %.3f   0.000   0.000\nENDMDL\n";
    const char *paths[] = {
        write_text("run.pdb", formatted("%s%s", formatted(frame, 1.5), formatted(frame, 2.3))),
        write_text("run.xyz", "2\n\nC 0 0 0\nC 1.5 0 0\n2\n\nC 0 0 0\nC 2.3 0 0\n")};
    for (size_t i = 0; i < GESSO_COUNT(paths); i++) {
        gesso_trajectory *run =
            gesso_trajectory_create(&(gesso_trajectory_desc){.path = paths[i]}, &error);
        assert_ok(run);
        assert_int_equal(gesso_trajectory_read(run, 1, &error), GESSO_TRAJECTORY_MOVED);
        assert_int_equal(count_bonds(gesso_trajectory_molecule(run)), i == 0);
        assert_int_equal(gesso_trajectory_read(run, 0, &error), GESSO_TRAJECTORY_MOVED);
        assert_int_equal(count_bonds(gesso_trajectory_molecule(run)), 1);
        gesso_trajectory_destroy(run);
    }
}

static void real_files_have_the_chains_that_their_authors_built(void **state) {
    (void)state;
    /* Hen lysozyme is one chain. */
    assert_null(
        strpbrk(describe(data_path("molecules/lysozyme_frames.gro"), describe_polymers), " ~"));
    /* Adenylate kinase is stored split across its box. */
    assert_null(strpbrk(
        describe(data_path("simulations/adk_dodecahedron.gro.gz"), describe_polymers), " ~"));
    /* Concanavalin A has eight chains in this crystal. */
    const char *text = describe(data_path("molecules/1vln_triclinic.gro.gz"), describe_polymers);
    assert_true(strstr(text, " H") && !strstr(text, " I"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hydrogens_listed_last_rejoin_their_residues_in_each_copy),
        cmocka_unit_test(a_ligand_in_pieces_is_one_residue_and_its_twin_another),
        cmocka_unit_test(a_polymer_follows_its_bonds_and_not_its_lines_or_numbers),
        cmocka_unit_test(a_ring_closes_and_a_stretched_link_holds),
        cmocka_unit_test(odd_names_pass_inside_a_chain_and_make_a_ligand_at_its_end),
        cmocka_unit_test(nucleotides_link_under_stars_and_charmms_names),
        cmocka_unit_test(a_free_amino_acid_is_a_ligand_and_one_between_gaps_is_not),
        cmocka_unit_test(chains_with_no_names_are_told_apart),
        cmocka_unit_test(virtual_sites_and_water_beads_are_no_elements),
        cmocka_unit_test(frames_share_bonds_unless_the_file_names_no_residues),
        cmocka_unit_test(real_files_have_the_chains_that_their_authors_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
