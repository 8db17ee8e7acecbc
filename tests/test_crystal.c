/* Crystals: small-molecule CIF, space groups, completed cells, supercells and their styles. */
#include "support/patches.h"
#include "support/trajectory_support.h"

#include "base/memory.h"
#include "formats/molecule/space_group.h"
#include "molecule/builder.h"

#include <cglm/vec3.h>

static gesso_error error;
static gesso_periodic *periodic;
static gesso_molecule *stored;

static int stop(void **state) {
    (void)state;
    gesso_periodic_destroy(periodic);
    gesso_molecule_destroy(stored);
    periodic = NULL;
    stored = NULL;
    return 0;
}

static const gesso_molecule *complete(const char *path) {
    stop(NULL);
    stored = load_molecule(path);
    periodic = gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error);
    const gesso_molecule *shown = gesso_periodic_apply(periodic, stored, &error);
    assert_ok(shown);
    return shown;
}

static const char *write_cubic(double edge, const char *symmetry, const char *sites) {
    return write_text("a.cif", formatted("data_a\n_cell_length_a %g(3)\n_cell_length_b %g\n"
                                         "_cell_length_c %g\n%s\nloop_\n_atom_site_label\n"
                                         "_atom_site_fract_x\n_atom_site_fract_y\n"
                                         "_atom_site_fract_z\n%s\n",
                                         edge, edge, edge, symmetry, sites));
}

static const char *named(const char *group) {
    return formatted("_symmetry_space_group_name_H-M '%s'", group);
}

static const char *write_salt(void) {
    return write_cubic(5.64, named("F m -3 m"), "Na1 0 0 0\nCl1 .5 .5 .5");
}

static float bond_length(const gesso_molecule *molecule, size_t bond) {
    return glm_vec3_distance((float *)molecule->positions[molecule->bonds[bond][0]],
                             (float *)molecule->positions[molecule->bonds[bond][1]]);
}

/* The last group of each run with one order of point group, from the International Tables. */
static size_t point_group_order(int number) {
    static const int LAST[][2] = {{1, 1},    {9, 2},    {46, 4},   {74, 8},   {82, 4},  {122, 8},
                                  {142, 16}, {146, 3},  {161, 6},  {167, 12}, {174, 6}, {190, 12},
                                  {194, 24}, {199, 12}, {220, 24}, {230, 48}};
    size_t row = 0;
    while (LAST[row][0] < number) {
        row++;
    }
    return (size_t)LAST[row][1];
}

static void every_space_group_has_the_order_of_its_point_group(void **state) {
    (void)state;
    for (int number = 1; number <= 230; number++) {
        const char *symbols[2];
        size_t count = gesso_find_hall_symbols(gesso_text_from(""), number, true, symbols);
        assert_in_range(count, 1, 2);
        for (size_t i = 0; i < count; i++) {
            gesso_symmetry group;
            assert_true(gesso_symmetry_from_hall(&group, gesso_text_from(symbols[i])));
            char lattice = symbols[i][symbols[i][0] == '-'];
            size_t points = lattice == 'P' ? 1 : lattice == 'R' ? 3 : lattice == 'F' ? 4 : 2;
            require(group.count == points * point_group_order(number), "group %d has %zu", number,
                    group.count);
        }
    }
}

static void a_name_stands_for_the_operators_of_the_tables(void **state) {
    (void)state;
    const char *site = "C1 0.1 0.2 0.35";
    const char *listed = describe(
        write_cubic(
            10, "loop_ _symmetry_equiv_pos_as_xyz x,y,z -x,1/2+y,1/2-z -x,-y,-z 'x, 1/2-y, z+.5'",
            site),
        describe_atoms);
    assert_string_equal(listed, "C(1 2 3.5) C(9 7 1.5) C(9 8 6.5) C(1 3 8.5)");
    const char *ways[] = {named("P 1 21/c 1"), named("P2(1)/c"), "_space_group_IT_number 14",
                          "_space_group_name_Hall '-P 2ybc'", "_space_group.name_H-M_alt P2_1/c"};
    for (size_t i = 0; i < GESSO_COUNT(ways); i++) {
        const char *atoms = describe(write_cubic(10, ways[i], site), describe_atoms);
        assert_int_equal(strlen(atoms), strlen(listed));
        assert_contains(atoms, "C(9 7 1.5)");
        assert_contains(atoms, "C(1 3 8.5)");
    }
}

static void an_open_origin_is_settled_by_the_sites_or_refused(void **state) {
    (void)state;
    const char *sites[] = {"Si 0 0 0", "Si .125 .125 .125"};
    for (size_t i = 0; i < GESSO_COUNT(sites); i++) {
        const gesso_molecule *shown = complete(write_cubic(5.431, named("Fd3m"), sites[i]));
        assert_int_equal(stored->atom_count, 8);
        assert_float_equal(bond_length(shown, 0), 5.431 * sqrt(3) / 4, 1e-3);
    }
    const char *laves = "Mg 0 0 0\nCu .625 .625 .625";
    assert_contains(molecule_error(write_cubic(7, named("F d -3 m"), laves)), "two origins");
    complete(write_cubic(7, named("F d -3 m :1"), "Mg 0 0 0"));
    assert_int_equal(stored->atom_count, 8);
    complete(write_cubic(7, named("F d -3 m Z"), "Mg 0 0 0"));
    assert_int_equal(stored->atom_count, 16);
}

static void faults_name_their_line_and_cause(void **state) {
    (void)state;
    assert_contains(molecule_error(write_cubic(5, named("Q 7"), "C 0 0 0")),
                    ":11: no symmetry operators are listed, and the space group 'Q 7'");
    assert_contains(molecule_error(write_cubic(5, "", "C1 0 O.5 0")),
                    ":11: the fract_y of site C1");
    assert_contains(
        molecule_error(write_cubic(5, "loop_ _symmetry_equiv_pos_as_xyz x,y", "C 0 0 0")),
        ":5: 'x,y' is not a symmetry operator");
    assert_contains(molecule_error(write_cubic(0, "", "C 0 0 0")), "need a cell");
    assert_failure(run_gesso(write_cubic(0.01, "", "C 0 0 0"), "--info"), 1, "too thin");
}

static void blocks_are_frames_and_the_fuller_of_a_shared_site_shows(void **state) {
    (void)state;
    const char *path = GESSO_SOURCE_DIR "/fuzz/samples/molecules/salt.cif";
    assert_contains(run_gesso(path, "--info").output, "\"models\":3,\"atoms\":8");
    assert_contains(run_gesso(path, "--info", "--frame", "1").output, "\"elements\":{\"Si\":8}");
    const gesso_molecule *shown = complete(path);
    for (size_t i = 0; i < shown->atom_count; i++) {
        assert_int_equal((shown->flags[i] & GESSO_ATOM_LATER_ALTLOC) != 0,
                         shown->elements[i] == 12);
    }
}

/* The textbook's picture: three atoms along each edge, joined in a grid. */
static void atoms_on_faces_are_repeated(void **state) {
    (void)state;
    const gesso_molecule *shown = complete(write_salt());
    assert_int_equal(shown->atom_count, 27);
    assert_int_equal(shown->bond_count, 3 * 9 * 2);
    assert_int_equal(shown->storage->half_bond_count, 0);
    assert_contains(run_gesso("a.cif", "--info").output, "\"atoms\":8");
}

/* Each of the 8 atoms has 4 bonds, whole or half. */
static void a_network_has_half_bonds_at_the_faces(void **state) {
    (void)state;
    const gesso_molecule *shown =
        complete(write_cubic(5.431, named("Fd-3m:2"), "Si .125 .125 .125"));
    assert_int_equal(shown->atom_count, 8);
    assert_int_equal(2 * shown->bond_count + shown->storage->half_bond_count, 8 * 4);
    assert_true(shown->storage->half_bond_count > 0);
}

static void any_shift_of_a_molecular_crystal_leaves_its_molecules_whole(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int run = 0; run < 20; run++) {
        double x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1);
        const gesso_molecule *shown =
            complete(write_cubic(5.6, "",
                                 formatted("O1 %f %f 0.3\nC1 %f %f 0.3\nO2 %f %f 0.3", x - 0.207, y,
                                           x, y, x + 0.207, y)));
        assert_int_equal(3 * shown->bond_count, 2 * shown->atom_count);
        assert_int_equal(shown->storage->half_bond_count, 0);
        for (size_t i = 0; i < shown->bond_count; i++) {
            assert_float_equal(bond_length(shown, i), 0.207 * 5.6, 1e-3);
        }
        assert_true(shown->positions[1][0] > -0.06 && shown->positions[1][0] < 5.6);
    }
}

static const char *write_slab(void) {
    return write_text("POSCAR", "slab\n1\n2.55 0 0\n0 2.55 0\n0 0 20\nCu\n3\nDirect\n"
                                "0 0 0\n.5 .5 .09\n.5 .5 .91\n");
}

static void a_slab_is_gathered_and_not_repeated_across_its_vacuum(void **state) {
    (void)state;
    const gesso_molecule *shown = complete(write_slab());
    float min[3], max[3];
    gesso_molecule_bounds(shown, min, max);
    assert_int_equal(shown->atom_count, 4 + 2);
    assert_float_equal(max[2] - min[2], 3.6, 1e-3);
}

static void an_atom_that_vibrates_about_a_face_does_not_jump(void **state) {
    (void)state;
    gesso_trajectory *run = open_trajectory(
        write_text("XDATCAR", "a\n1\n4 0 0\n0 4 0\n0 0 4\nAr\n1\nDirect configuration= 1\n"
                              ".05 .5 .5\nDirect configuration= 2\n.95 .5 .5\n"),
        NULL, NULL);
    periodic = gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error);
    for (size_t frame = 0; frame < 2; frame++) {
        assert_int_equal(gesso_trajectory_read(run, frame, &error), GESSO_TRAJECTORY_MOVED);
        assert_string_equal(
            describe_atoms(gesso_periodic_apply(periodic, gesso_trajectory_molecule(run), &error)),
            frame ? "Ar(-0.2 2 2)" : "Ar(0.2 2 2)");
    }
    gesso_trajectory_destroy(run);
}

#define FROM_ABOVE                                                                                 \
    "--eye", "0,0,40", "--target", "0,0,0", "--ortho", "30", "--size", "300x300", "--look",        \
        "flat", "--no-ao", "-o", "out.png"

static picture drawn(outcome result) {
    assert_success(result);
    return read_png(scratch_path("out.png"));
}

static void a_supercell_is_instances_that_look_as_a_larger_cell_does(void **state) {
    (void)state;
    const char *cell =
        write_text("POSCAR", "a\n1\n3.1 0 0\n0 3.9 0\n0 0 5\nC\n2\nCartesian\n0.8 1 1\n2.35 1 1\n");
    const char *twice = write_text("POSCAR2", "a\n1\n6.2 0 0\n0 3.9 0\n0 0 5\nC\n4\nCartesian\n"
                                              "0.8 1 1\n2.35 1 1\n3.9 1 1\n5.45 1 1\n");
    assert_string_equal(describe_assembly(cell, "2x1x1"), "0+2@(1 0 0)(4.1 0 0)");
    picture repeated = drawn(run_gesso(cell, "--supercell", "2x1x1", FROM_ABOVE));
    assert_in_range(count_different(repeated, drawn(run_gesso(twice, FROM_ABOVE)), 40), 0, 4);
    patch chain = find_color(repeated, gesso_element_at(6)->color, 2);
    assert_in_range(chain.right - chain.left, 62, 65);
    assert_failure(run_gesso(cell, "--supercell", "2x2", "--info"), 2, "three counts");
    assert_failure(run_gesso(cell, "--supercell", "999x999x9", "--info"), 1, "limit");
    assert_contains(assembly_error(write_text("a.xyz", "1\n\nC 0 0 0\n"), "2x2x2"), "gives none");
}

/* Four corners of diamond's cube have all their neighbours outside it. */
static void a_supercell_has_no_atom_that_floats(void **state) {
    (void)state;
    assert_int_equal(complete(write_cubic(5.431, named("Fd-3m:1"), "Si 0 0 0"))->atom_count, 18);
    gesso_periodic *tiled = gesso_periodic_create(GESSO_PERIODIC_CRYSTAL, &error);
    const gesso_molecule *shown = gesso_periodic_apply(tiled, stored, &error);
    assert_int_equal(shown->atom_count, 14);
    assert_int_equal(shown->bond_count, 8 * 4 / 2);
    assert_int_equal(shown->storage->half_bond_count, 0);
    gesso_periodic_destroy(tiled);
}

/* Wurtzite has a bond along each edge, which at a sharp corner joins nothing else. */
static void a_supercell_has_no_pair_that_floats(void **state) {
    (void)state;
    const char *path =
        write_text("POSCAR", "a\n1\n3.25 0 0\n-1.625 2.8146 0\n0 0 5.2\nZn O\n2 2\nDirect\n"
                             "0 0 0\n.33333 .66667 .5\n0 0 .62\n.33333 .66667 .12\n");
    assert_int_equal(complete(path)->atom_count, 8 + 4 + 2);
    gesso_periodic *tiled = gesso_periodic_create(GESSO_PERIODIC_CRYSTAL, &error);
    assert_int_equal(gesso_periodic_apply(tiled, stored, &error)->atom_count, 6 + 3 + 2);
    gesso_periodic_destroy(tiled);
}

static void a_thin_box_has_bonds_to_every_image(void **state) {
    (void)state;
    const gesso_molecule *shown =
        complete(write_text("a.xyz", "2\nLattice=\"0 2.715 2.715 2.715 0 2.715 2.715 2.715 0\"\n"
                                     "Si 0 0 0\nSi 1.3575 1.3575 1.3575\n"));
    assert_int_equal(2 * shown->bond_count + shown->storage->half_bond_count, 2 * 4);
}

static void a_data_file_with_no_bonds_has_them_found(void **state) {
    (void)state;
    const gesso_molecule *shown = complete(write_text(
        "a.data", "CO\n\n2 atoms\n2 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\n"
                  "Masses\n\n1 12.011\n2 15.999\n\nAtoms # atomic\n\n1 1 0.5 4 4\n2 2 8.37 4 4\n"));
    assert_float_equal(fabsf(shown->positions[0][0] - shown->positions[1][0]), 1.13, 1e-4);
}

/* Its chains cross the faces, in a box too small for the nearest image to tell their bonds. */
static void a_box_of_bare_atoms_repeats_as_a_crystal_does(void **state) {
    (void)state;
    const char *cell = write_text(
        "POSCAR", "a\n1\n3.9 0 0\n0 3.9 0\n0 0 5\nTi O\n1 1\nCartesian\n1 1 1\n2.95 1 1\n");
    const char *box = write_text(
        "a.xyz", "2\nLattice=\"3.9 0 0 0 3.9 0 0 0 5\" pbc=\"T T F\"\nTi 1 1 1\nO 2.95 1 1\n");
    picture crystal = drawn(run_gesso(cell, "--supercell", "3x2x1", FROM_ABOVE));
    assert_int_equal(
        count_different(crystal, drawn(run_gesso(box, "--supercell", "3x2x1", FROM_ABOVE)), 0), 0);
}

/* Seen down a slanted edge, the cells along it hide each other. */
static void a_view_along_an_edge_is_exact(void **state) {
    (void)state;
    const char *cell = write_text("POSCAR", "a\n1\n4 0 0\n1 4 0\n2 1 4\nAr\n1\nDirect\n.5 .5 .5\n");
    const char *edges[] = {"a", "b", "c"}, *rows[] = {"5x1x1", "1x5x1", "1x1x5"};
    for (size_t i = 0; i < GESSO_COUNT(edges); i++) {
        picture image =
            drawn(run_gesso(cell, "--supercell", rows[i], "--along", edges[i], "--style",
                            "spacefill", "--color", "red", "--look", "flat", "--no-ao", "--ortho",
                            "10", "--size", "100x100", "-o", "out.png"));
        assert_float_equal(find_color(image, 0xff0000, 2).count, (M_PI * 18.8 * 18.8), 80);
    }
}

static void an_oxide_has_no_bonds_between_its_metals(void **state) {
    (void)state;
    const gesso_molecule *shown = complete(data_path("simulations/XDATCAR_Fe2O3.gz"));
    assert_true(shown->bond_count > 80);
    for (size_t i = 0; i < shown->bond_count; i++) {
        assert_int_not_equal(shown->elements[shown->bonds[i][0]],
                             shown->elements[shown->bonds[i][1]]);
    }
}

/* Copper's covalent radius is 1.32, and a ball is a quarter of 1.4. */
static void a_metal_is_spheres_that_touch_and_a_salt_is_not(void **state) {
    (void)state;
    uint32_t copper = gesso_element_at(29)->color;
    patch slab = find_color(drawn(run_gesso(write_slab(), FROM_ABOVE)), copper, 2);
    assert_float_equal(slab.right - slab.left, (25.5 + 2 * 13.2), 2);
    slab =
        find_color(drawn(run_gesso("POSCAR", "--style", "ball-and-stick", FROM_ABOVE)), copper, 2);
    assert_float_equal(slab.right - slab.left, (25.5 + 2 * 3.5), 2);
    picture salt = drawn(run_gesso(write_salt(), FROM_ABOVE));
    assert_int_equal(
        count_different(salt, drawn(run_gesso("a.cif", "--style", "ball-and-stick", FROM_ABOVE)),
                        0),
        0);
}

static void the_public_organic_crystal_is_two_whole_molecules(void **state) {
    (void)state;
    const gesso_molecule *shown = complete(data_path("simulations/cod_1544173.cif.gz"));
    assert_int_equal(shown->atom_count, 100);
    assert_int_equal(shown->storage->half_bond_count, 0);
    /* C20H28O2 has seven rings and double bonds; its benzene ring has three of the latter. */
    assert_int_equal(shown->bond_count, 2 * (49 + 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_space_group_has_the_order_of_its_point_group),
        cmocka_unit_test(a_name_stands_for_the_operators_of_the_tables),
        cmocka_unit_test_teardown(an_open_origin_is_settled_by_the_sites_or_refused, stop),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test_teardown(blocks_are_frames_and_the_fuller_of_a_shared_site_shows, stop),
        cmocka_unit_test_teardown(atoms_on_faces_are_repeated, stop),
        cmocka_unit_test_teardown(a_network_has_half_bonds_at_the_faces, stop),
        cmocka_unit_test_teardown(any_shift_of_a_molecular_crystal_leaves_its_molecules_whole,
                                  stop),
        cmocka_unit_test_teardown(a_slab_is_gathered_and_not_repeated_across_its_vacuum, stop),
        cmocka_unit_test_teardown(an_atom_that_vibrates_about_a_face_does_not_jump, stop),
        cmocka_unit_test(a_supercell_is_instances_that_look_as_a_larger_cell_does),
        cmocka_unit_test(a_supercell_has_no_atom_that_floats),
        cmocka_unit_test(a_supercell_has_no_pair_that_floats),
        cmocka_unit_test(a_thin_box_has_bonds_to_every_image),
        cmocka_unit_test(a_data_file_with_no_bonds_has_them_found),
        cmocka_unit_test(a_box_of_bare_atoms_repeats_as_a_crystal_does),
        cmocka_unit_test_teardown(an_oxide_has_no_bonds_between_its_metals, stop),
        cmocka_unit_test(a_view_along_an_edge_is_exact),
        cmocka_unit_test(a_metal_is_spheres_that_touch_and_a_salt_is_not),
        cmocka_unit_test_teardown(the_public_organic_crystal_is_two_whole_molecules, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
