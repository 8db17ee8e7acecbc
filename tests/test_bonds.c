/* Bonds against chemistry and brute force. */
#include "support/structures.h"

#include <gesso/bonds.h>

static gesso_bonds *find_bonds(gesso_bonds_desc desc) {
    gesso_error error;
    gesso_bonds *bonds = gesso_bonds_create(&desc, &error);
    assert_ok(bonds);
    return bonds;
}

static size_t times_bonded(const gesso_bonds *bonds, uint32_t a, uint32_t b) {
    size_t times = 0;
    for (size_t i = 0; i < bonds->count; i++) {
        times += bonds->pairs[i][0] == a && bonds->pairs[i][1] == b;
    }
    return times;
}

/* `expected` is such as "0-1 1-2 ". */
static void assert_bonds(gesso_bonds_desc desc, const char *expected) {
    gesso_bonds *bonds = find_bonds(desc);
    const char *text = "";
    for (uint32_t a = 0; a < desc.molecule->atom_count; a++) {
        for (uint32_t b = 0; b < desc.molecule->atom_count; b++) {
            for (size_t i = times_bonded(bonds, a, b); i > 0; i--) {
                text = formatted("%s%u-%u ", text, a, b);
            }
        }
    }
    assert_string_equal(text, expected);
    gesso_bonds_destroy(bonds);
}

static void assert_made_bonds(const char *expected) {
    gesso_molecule *molecule = take_molecule("");
    assert_bonds((gesso_bonds_desc){.molecule = molecule}, expected);
    gesso_molecule_destroy(molecule);
}

static void a_hydrogen_bonds_to_its_nearest_heavy_atom_alone(void **state) {
    (void)state;
    put_atom("A LIG 1 C1 C", 0, 0, 0);
    put_atom("A LIG 1 H1 H", 1.3, 0, 0);
    put_atom("A LIG 1 O1 O", 2.3, 0, 0);
    put_atom("A LIG 1 H2 H", 1.7, 0.7, 0);
    assert_made_bonds("1-2 2-3 ");
}

static void ions_and_waters_keep_to_themselves(void **state) {
    (void)state;
    put_atom("A LIG 1 O1 O", 0, 0, 0);
    put_atom("A LIG 1 C1 C", -1.3, 0, 0);
    put_atom("A ZN 2 ZN Zn", 2, 0, 0);
    put_atom("A HOH 3 O O", 0, 1.5, 0);
    put_atom("A HOH 3 H1 H", 0, 2.5, 0);
    put_atom("A DUM 4 N N", 0, -1.4, 0);
    assert_made_bonds("0-1 3-4 ");
}

static void metals_bond_to_each_other_unless_ligands_bridge_them(void **state) {
    (void)state;
    put_atom("A FES 1 FE1 Fe", -1.35, 0, 0);
    put_atom("A FES 1 FE2 Fe", 1.35, 0, 0);
    put_atom("A FES 1 S1 S", 0, 1.75, 0);
    put_atom("A FES 1 S2 S", 0, -1.75, 0);
    assert_made_bonds("0-2 0-3 1-2 1-3 ");
    put_atom("A MET 1 FE1 Fe", -1.25, 0, 0);
    put_atom("A MET 1 FE2 Fe", 1.25, 0, 0);
    assert_made_bonds("0-1 ");
    put_atom("A CLU 1 AU1 Au", -1.4, 0, 0);
    put_atom("A CLU 1 AU2 Au", 1.4, 0, 0);
    put_atom("A CLU 1 P P", 3.7, 0, 0);
    put_atom("A CLU 1 C C", 0, 1.5, 0);
    assert_made_bonds("0-1 0-3 1-2 1-3 ");
}

static void hydrogen_and_noble_gases_form_molecules(void **state) {
    (void)state;
    put_atom("A GAS 1 H1 H", 0, 0, 0);
    put_atom("A GAS 1 H2 H", 0.74, 0, 0);
    put_atom("A GAS 1 H3 H", 1.7, 0, 0);
    put_atom("A GAS 1 KR1 Kr", 10, 0, 0);
    put_atom("A GAS 1 F1 F", 11.9, 0, 0);
    put_atom("A GAS 1 KR2 Kr", 10, 2.6, 0);
    assert_made_bonds("0-1 3-4 ");
}

static void martini_lipids_have_the_bonds_of_their_topology(void **state) {
    (void)state;
    /* All these beads touch. The second tail starts at GL2, and not at the end of the first. */
    static const char *const BEADS[] = {"NH3", "PO4", "GL1", "GL2", "C1A",
                                        "D2A", "C1B", "C2B", "XYZ"};
    for (int i = 0; i < 9; i++) {
        put_atom(formatted("A LIP 1 %s -", BEADS[i]), 2 * (i % 3), 2 * floor(i / 3.0), 0);
    }
    assert_made_bonds("0-1 1-2 2-3 2-4 3-6 4-5 6-7 ");
    /* 360 DPPC of 11 bonds, and 90 cholesterols with the 6 of their frame. */
    gesso_molecule *bilayer = load_molecule(data_path("molecules/martini_bilayer.gro.gz"));
    size_t count;
    assert_true(gesso_molecule_count_bonds(bilayer, &count, NULL));
    assert_int_equal(count, 360 * 11 + 90 * 6);
    gesso_molecule_destroy(bilayer);
}

static void alternate_locations_bond_to_shared_atoms_and_not_across(void **state) {
    (void)state;
    put_atom("A SER 1 CA C", 0, 0, 0);
    for (int i = 0; i < 3; i++) {
        put_atom(formatted("A SER 1 CB C %c", 'A' + i), 1.4, 0.5 * (i - 1), 0);
        put_atom(formatted("A SER 1 OG O %c", 'A' + i), 2.8, 0.5 * (i - 1), 0);
    }
    assert_made_bonds("0-1 0-3 0-5 1-2 3-4 5-6 ");
}

static void traces_and_beads_are_joined_up_to_gaps(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 6, -120, 130, .missing_number = 4, .is_trace = true});
    assert_made_bonds("0-1 1-2 3-4 ");
    put_atom("A LEU 1 BB -", 0, 0, 0);
    put_atom("A LEU 1 SC1 -", 0, 3.3, 0);
    put_atom("A GLY 2 BB -", 3.5, 0, 0);
    put_atom("B LIP 3 GL1 -", 0, 0, 4.7);
    put_atom("B LIP 3 C1A -", 0, 0, 9.4);
    put_atom("B LIP 3 C1B -", 4.7, 0, 4.7);
    assert_made_bonds("0-1 0-2 3-4 ");
}

static void strained_residues_stay_whole_but_parts_of_them_are_not_joined(void **state) {
    (void)state;
    put_atom("A GLY 1 N N", 0, 0, 0);
    put_atom("A GLY 1 CA C", 1.4, 0, 0);
    put_atom("A GLY 1 C C", 1.4, 2.2, 0);
    put_atom("A GLY 2 N N", 1.4, 2.2, 2.1);
    put_atom("A GLY 2 CA C", 1.4, 3.6, 2.1);
    gesso_molecule *molecule = take_molecule("");
    assert_bonds((gesso_bonds_desc){.molecule = molecule}, "0-1 1-2 2-3 3-4 ");
    assert_bonds((gesso_bonds_desc){molecule, (uint32_t[]){0, 2}, 2}, "");
    gesso_molecule_destroy(molecule);
    /* The second oxygen is nearer to the first than to its carbon. */
    put_atom("A ASP 1 CG C", 0, 0, 0);
    put_atom("A ASP 1 OD1 O", 1.2, 0, 0);
    put_atom("A ASP 1 OD2 O", 1.2, 2, 0);
    assert_made_bonds("0-1 0-2 ");
}

static void listed_bonds_are_added_once_or_stand_alone(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        put_atom(formatted("A LIG 1 C%d C", i), 1.5 * i, 0, 0);
    }
    gesso_molecule *molecule = take_molecule("");
    gesso_molecule listed = *molecule;
    listed.bonds = (const uint32_t[][2]){{2, 1}, {0, 3}};
    listed.bond_count = 2;
    assert_bonds((gesso_bonds_desc){.molecule = &listed}, "0-1 0-3 1-2 2-3 ");
    assert_bonds((gesso_bonds_desc){&listed, (uint32_t[]){0, 1, 2}, 3}, "0-1 1-2 ");
    listed.has_all_bonds = true;
    assert_bonds((gesso_bonds_desc){.molecule = &listed}, "0-3 1-2 ");
    gesso_molecule_destroy(molecule);
}

static void a_tight_carboxylate_with_listed_bonds_is_no_ring(void **state) {
    (void)state;
    put_atom("A LIG 1 C C", 0, 0, 0);
    put_atom("A LIG 1 O1 O", 1, 0.77, 0);
    put_atom("A LIG 1 O2 O", 1, -0.77, 0);
    gesso_molecule *molecule = take_molecule("");
    gesso_molecule listed = *molecule;
    listed.bonds = (const uint32_t[][2]){{0, 1}, {0, 2}};
    listed.bond_count = 2;
    assert_bonds((gesso_bonds_desc){.molecule = &listed}, "0-1 0-2 ");
    gesso_molecule_destroy(molecule);
}

static void random_atoms_match_brute_force_on_any_number_of_threads(void **state) {
    (void)state;
    static const char *const LABELS[] = {"A LIG 1 C C", "A LIG 1 O O", "A LIG 1 I I"};
    static const double RADII[] = {0.76, 0.66, 1.39};
    enum {
        COUNT = 4500
    };
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        put_atom(LABELS[i % 3], random_between(&seed, -30, 30), random_between(&seed, -30, 30),
                 random_between(&seed, -30, 30));
    }
    gesso_molecule *molecule = take_molecule("");
    use_threads(1);
    gesso_bonds *bonds = find_bonds((gesso_bonds_desc){.molecule = molecule});
    size_t expected = 0;
    for (uint32_t a = 0; a < COUNT; a++) {
        const float *p = molecule->positions[a];
        for (uint32_t b = a + 1; b < COUNT; b++) {
            const float *q = molecule->positions[b];
            double length =
                gesso_vector_length((gesso_vector){p[0] - q[0], p[1] - q[1], p[2] - q[2]});
            if (length >= 0.4 && length <= RADII[a % 3] + RADII[b % 3] + 0.4) {
                assert_int_equal(times_bonded(bonds, a, b), 1);
                expected++;
            }
        }
    }
    assert_int_equal(bonds->count, expected);
    use_threads(5);
    gesso_bonds *again = find_bonds((gesso_bonds_desc){.molecule = molecule});
    assert_memory_equal(again->pairs, bonds->pairs, expected * sizeof *bonds->pairs);
    gesso_bonds_destroy(again);
    gesso_bonds_destroy(bonds);
    gesso_molecule_destroy(molecule);
}

/* Counts the bonds between two elements, of which 0 is any. The file's own are left out. */
static size_t count_bonds(const char *file, uint8_t a, uint8_t b) {
    gesso_molecule *molecule = load_molecule(data_path(file));
    gesso_molecule unlisted = *molecule;
    unlisted.bond_count = 0;
    unlisted.has_all_bonds = false;
    gesso_bonds *bonds = find_bonds((gesso_bonds_desc){.molecule = &unlisted});
    size_t count = 0;
    for (size_t i = 0; i < bonds->count; i++) {
        uint8_t x = molecule->elements[bonds->pairs[i][0]],
                y = molecule->elements[bonds->pairs[i][1]];
        count += !a || (x == a && (!b || y == b)) || (y == a && (!b || x == b));
    }
    gesso_bonds_destroy(bonds);
    gesso_molecule_destroy(molecule);
    return count;
}

static void deposited_structures_have_the_bonds_of_their_chemistry(void **state) {
    (void)state;
    /* Crambin: a tree of 327 atoms, plus 5 prolines, 3 aromatic rings and 3 disulphides. */
    assert_int_equal(count_bonds("molecules/1crn.pdb", 0, 0), 326 + 5 + 3 + 3);
    /* Each of four irons has the haem's four nitrogens and a histidine's. */
    assert_int_equal(count_bonds("molecules/4hhb.pdb", 26, 7), 20);
    assert_int_equal(count_bonds("molecules/4hhb.pdb", 26, 0), 20);
    assert_int_equal(count_bonds("molecules/mof5.pdb", 30, 0),
                     count_bonds("molecules/mof5.pdb", 30, 8));
    assert_true(count_bonds("molecules/mof5.pdb", 30, 8) >= 16);
    /* Two traces of 129 residues. */
    assert_int_equal(count_bonds("molecules/1lzh.pdb.gz", 0, 0), 2 * 128);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hydrogen_bonds_to_its_nearest_heavy_atom_alone),
        cmocka_unit_test(ions_and_waters_keep_to_themselves),
        cmocka_unit_test(metals_bond_to_each_other_unless_ligands_bridge_them),
        cmocka_unit_test(hydrogen_and_noble_gases_form_molecules),
        cmocka_unit_test(martini_lipids_have_the_bonds_of_their_topology),
        cmocka_unit_test(alternate_locations_bond_to_shared_atoms_and_not_across),
        cmocka_unit_test(traces_and_beads_are_joined_up_to_gaps),
        cmocka_unit_test(strained_residues_stay_whole_but_parts_of_them_are_not_joined),
        cmocka_unit_test(listed_bonds_are_added_once_or_stand_alone),
        cmocka_unit_test(a_tight_carboxylate_with_listed_bonds_is_no_ring),
        cmocka_unit_test(random_atoms_match_brute_force_on_any_number_of_threads),
        cmocka_unit_test(deposited_structures_have_the_bonds_of_their_chemistry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
