/* Contacts and measurements: on made-up geometry, and against what the papers on real files say. */
#include "figure/figure.h"
#include "support/patches.h"
#include "support/structures.h"

#include <gesso/contacts.h>

static gesso_error error;

static const char *name_of(const gesso_molecule *molecule, uint32_t atom) {
    const gesso_residue *residue = &molecule->residues[molecule->residue_indices[atom]];
    return formatted("%s%d/%s", residue->name, residue->number,
                     molecule->names[molecule->name_indices[atom]].text);
}

/* As "h SER1/OG ASP2/OD1;", with the first letter of each kind. Destroys the molecule. */
static const char *contacts_in(gesso_molecule *molecule, const char *select, bool through_waters) {
    gesso_selection *selection = gesso_selection_create(select, &error);
    gesso_contacts *contacts = gesso_contacts_create(
        &(gesso_contacts_desc){molecule, selection, .through_waters = through_waters}, &error);
    assert_ok(selection && contacts);
    const char *text = "";
    for (const gesso_contact *at = contacts->items; at < contacts->items + contacts->count; at++) {
        text = formatted("%s%c %s %s;", text, *gesso_contact_kind_name(at->kind),
                         name_of(molecule, at->atoms[0]), name_of(molecule, at->atoms[1]));
    }
    gesso_contacts_destroy(contacts);
    gesso_selection_destroy(selection);
    gesso_molecule_destroy(molecule);
    return text;
}

/* A hydroxyl at the origin and a carbonyl along x. The hydrogen's angle is from x, or NAN. */
static const char *hydroxyl_and_carbonyl(double distance, double carbon_x, double hydrogen) {
    put_atom("A EOH 1 C1 C", -1.43, 0, 0);
    put_atom("A EOH 1 O O", 0, 0, 0);
    if (!isnan(hydrogen)) {
        put_atom("A EOH 1 HO H", cos(hydrogen * M_PI / 180), sin(hydrogen * M_PI / 180), 0);
    }
    put_atom("A ACN 2 O O", distance, 0, 0);
    put_atom("A ACN 2 C C", distance + carbon_x, 0, sqrt(1.22 * 1.22 - carbon_x * carbon_x));
    return contacts_in(take_molecule(""), "resn EOH", false);
}

static void a_hydrogen_bond_needs_its_distance_and_its_angles(void **state) {
    (void)state;
    assert_string_equal(hydroxyl_and_carbonyl(3.45, 1, NAN), "h EOH1/O ACN2/O;");
    assert_string_equal(hydroxyl_and_carbonyl(3.55, 1, NAN), "");
    assert_string_equal(hydroxyl_and_carbonyl(3, -0.3, NAN), "");
    assert_string_equal(hydroxyl_and_carbonyl(2.8, 1, 20), "h EOH1/O ACN2/O;");
    assert_string_equal(hydroxyl_and_carbonyl(2.8, 1, 70), "");
}

static void two_acceptors_make_no_bond_unless_a_water_bridges_them(void **state) {
    (void)state;
    for (int through_waters = 0; through_waters < 2; through_waters++) {
        put_atom("A ACN 1 C C", -1.22, 0, 0);
        put_atom("A ACN 1 O O", 0, 0, 0);
        put_atom("A ACN 2 O O", 3.2, 0, 0);
        put_atom("A ACN 2 C C", 4.42, 0, 0);
        put_atom("A HOH 3 O O", 1.6, 2.3, 0);
        put_atom("A HOH 4 O O", 0.2, -2.8, 0);
        assert_string_equal(contacts_in(take_molecule(""), "resi 1", through_waters),
                            through_waters ? "h ACN1/O HOH3/O;h HOH3/O ACN2/O;" : "");
    }
}

static void an_ideal_helix_bonds_each_residue_to_the_fourth_before(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 12, .phi = -57, .psi = -47});
    const char *found = contacts_in(take_molecule(""), "resi 6", false);
    assert_contains(found, "6/N ");
    assert_contains(found, "2/O;");
    assert_contains(found, "10/N;");
    assert_null(strstr(found, "5/O;"));
}

static void real_sites_have_their_known_contacts(void **state) {
    (void)state;
    const char *found =
        contacts_in(load_molecule(data_path("molecules/4hhb.pdb")), "resn HEM and chain A", false);
    assert_contains(found, "m HEM142/FE HIS87/NE2;");
    /* Kleywegt et al., Structure 2, 1241 (1994). */
    found = contacts_in(load_molecule(data_path("molecules/1cbs.bcif")), "resn REA", true);
    assert_contains(found, "s REA200/O1 ARG132/");
    assert_contains(found, "h REA200/O1 TYR134/OH;");
    assert_contains(found, " ARG111/");
}

static void write_corner(void) {
    write_text("corner.xyz", "4\n\nO 3 0 0\nN 0 0 0\nS 0 0 4\nP 0 5 4\n");
}

static void measurements_equal_their_formulas(void **state) {
    (void)state;
    write_corner();
    const char *report =
        run_gesso("corner.xyz", "--info", "--measure", "element O; element S", "--measure",
                  "index 1; index 2; index 3", "--measure", "index 1; index 2; index 3; index 4")
            .output;
    assert_contains(report,
                    "[{\"distance\":5.0,\"atoms\":[1,3]},{\"angle\":90.0,\"atoms\":[1,2,3]},"
                    "{\"dihedral\":90.0,\"atoms\":[1,2,3,4]}]");
}

static void an_arc_runs_between_the_arms(void **state) {
    (void)state;
    const float corner[3][3] = {{3, 1, 1}, {1, 1, 1}, {1, 1, 9}};
    const float straight[3][3] = {{2, 0, 0}, {0, 0, 0}, {-2, 0, 0}};
    float point[3];
    gesso_point_on_arc(corner, 1.0 / 3, point);
    assert_float_equal(atan2f(point[2] - 1, point[0] - 1), M_PI / 6, 1e-6);
    assert_float_equal(point[1], 1, 1e-6);
    float radius = hypotf(point[2] - 1, point[0] - 1);
    assert_true(radius > 0.5F && radius < 2);
    gesso_point_on_arc(straight, 0.5, point);
    assert_float_equal(point[0], 0, 1e-6);
    assert_float_equal(hypotf(point[1], point[2]), radius, 1e-6);
}

static void two_waters_on_one_metal_have_no_hydrogen_bond(void **state) {
    (void)state;
    put_atom("A MG 1 MG MG", 0, 0, 0);
    put_atom("A HOH 2 O O", 2.1, 0, 0);
    put_atom("A HOH 3 O O", 0, 2.1, 0);
    assert_string_equal(contacts_in(take_molecule(""), "ion or water", false),
                        "m MG1/MG HOH2/O;m MG1/MG HOH3/O;");
}

static void mistakes_are_named(void **state) {
    (void)state;
    write_corner();
    assert_failure(run_gesso("corner.xyz", "--info", "--measure", "all"), 2, "two, three or four");
    assert_failure(run_gesso("corner.xyz", "--info", "--measure", "all; index 1"), 1, "several");
    assert_failure(run_gesso("corner.xyz", "-o", "a.png", "--measure", "index 9; index 1"), 1,
                   "no atom matches");
    assert_failure(run_gesso("corner.xyz", "--info", "--contacts", "resn HEM"), 1, "no atom");
    assert_failure(run_gesso("corner.xyz", "-o", "a.png", "--contacts", "resn HEM"), 1, "no atom");
    assert_failure(run_gesso("corner.xyz", "--info", "--contact-waters"), 2, "with --contacts");
}

static void the_command_lists_and_dashes_a_contact(void **state) {
    (void)state;
    write_text("pair.pdb",
               "HETATM    1 ZN    ZN A   1      -1.300   0.000   0.000  1.00  0.00          ZN\n"
               "HETATM    2  O   HOH A   2       1.400   0.000   0.000  1.00  0.00           O\n");
    assert_contains(run_gesso("pair.pdb", "--info", "--contacts", "ion", "--contact-waters").output,
                    "\"contacts\":[{\"kind\":\"metal\",\"distance\":2.7,\"atoms\":[1,2],\"names\":["
                    "\"A/ZN 1/ZN\",\"A/HOH 2/O\"]}]");
    assert_success(run_gesso("pair.pdb", "--contacts", "ion", "--contact-waters", "--look", "flat",
                             "--no-ao", "--eye", "0,0,50", "--target", "0,0,0", "--ortho", "4",
                             "--size", "400x400", "-o", "out.png"));
    picture image = read_png(scratch_path("out.png"));
    patch dashes = find_color(image, 0x7d62d6, 2);
    assert_float_equal(dashes.y, 200, 1);
    assert_in_range(dashes.right - dashes.left, 100, 270);
    /* A solid line would cover 11 pixels in each column. */
    assert_in_range(dashes.count, 3 * (dashes.right - dashes.left),
                    8 * (dashes.right - dashes.left));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hydrogen_bond_needs_its_distance_and_its_angles),
        cmocka_unit_test(two_acceptors_make_no_bond_unless_a_water_bridges_them),
        cmocka_unit_test(an_ideal_helix_bonds_each_residue_to_the_fourth_before),
        cmocka_unit_test(two_waters_on_one_metal_have_no_hydrogen_bond),
        cmocka_unit_test(real_sites_have_their_known_contacts),
        cmocka_unit_test(measurements_equal_their_formulas),
        cmocka_unit_test(an_arc_runs_between_the_arms),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(the_command_lists_and_dashes_a_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
