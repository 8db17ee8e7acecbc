/* Molecules from a caller's arrays, and copies of the struct. */
#include "support/patches.h"
#include "support/structures.h"

#include "base/memory.h"

#include <gesso/molecule_arrays.h>

static gesso_error error;
static const float WATER[] = {0, 0, 0, 0.96F, 0, 0, -0.24F, 0.93F, 0};
static const char *const WATER_SYMBOLS[] = {"o", "H", " H "};

static gesso_molecule *create(gesso_molecule_arrays arrays) {
    gesso_molecule *molecule = gesso_molecule_create(&arrays, &error);
    assert_ok(molecule);
    return molecule;
}

static picture picture_of(const gesso_molecule *molecule, const char *style) {
    gesso_scene *scene = flat_scene();
    gesso_figure_desc desc = {.base = {"all", .style = style}};
    assert_ok(gesso_scene_add_molecule(scene, molecule, &desc, &error));
    picture image = scene_picture(scene, (gesso_camera){.eye = {0, 0, 100}, .ortho_height = 40},
                                  (gesso_capture_desc){200, 200, 1, .background = "transparent"});
    gesso_scene_destroy(scene);
    assert_true(find_color(image, 0, 255).count > 0);
    return image;
}

static void positions_alone_are_particles(void **state) {
    (void)state;
    gesso_molecule *molecule = create((gesso_molecule_arrays){3, .positions = WATER});
    assert_string_equal(describe_atoms(molecule), "X(0 0 0) X(0.96 0 0) X(-0.24 0.93 0)");
    assert_float_equal(gesso_molecule_radius(molecule, 0), 0.48, 0.01);
    gesso_molecule_destroy(molecule);
}

static void every_array_arrives(void **state) {
    (void)state;
    gesso_molecule *molecule = create((gesso_molecule_arrays){
        3, WATER, .symbols = WATER_SYMBOLS, .types = (const char *[]){"OW", "HW", "HW"},
        .radii = (float[]){2, 1, 0}, .b_factors = (float[]){7, 8, 9},
        .segments = (const char *[]){"S1", "S1", "S2"}, .bond_count = 2,
        .bonds = (uint32_t[]){1, 0, 2, 1}, .bond_orders = (uint8_t[]){2, 4}, .column_count = 1,
        .columns = &(gesso_atom_column){"q", (float[]){-2, 1, 1}},
        .cell = &(gesso_cell){{1, 0, 0}, .vectors = {{5, 0, 0}, {0, 6, 0}, {0, 0, 7}}}});
    assert_string_equal(describe_atoms(molecule), "O(0 0 0) H(0.96 0 0) H(-0.24 0.93 0)");
    assert_string_equal(describe_bonds(molecule), "0-1 1-2 all");
    assert_string_equal(describe_columns(molecule), "q=-2,1,1");
    assert_string_equal(describe_cell(molecule), "(1 0 0)(5 0 0)(0 6 0)(0 0 7)");
    assert_string_equal(molecule->types[molecule->type_indices[2]].text, "HW");
    assert_string_equal(molecule->segments[molecule->residues[1].segment].text, "S2");
    assert_int_equal(molecule->bond_orders[1], GESSO_BOND_AROMATIC);
    assert_true(gesso_molecule_radius(molecule, 0) == 2 && molecule->b_factors[2] == 9);
    gesso_molecule_destroy(molecule);
}

static void arrays_draw_as_the_file_with_the_same_atoms(void **state) {
    (void)state;
    enum {
        COUNT = 48
    };
    put_peptide((peptide_desc){'A', COUNT / 4, -60, -45, .is_trace = false});
    gesso_molecule *loaded = take_molecule("");
    const char *names[COUNT], *residues[COUNT];
    int32_t numbers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        names[i] = (const char *[]){"N", "CA", "C", "O"}[i % 4];
        residues[i] = "GLY";
        numbers[i] = i / 4;
    }
    gesso_molecule *made =
        create((gesso_molecule_arrays){COUNT, loaded->positions[0], .names = names,
                                       .residue_names = residues, .residue_numbers = numbers});
    const char *const styles[] = {"cartoon", "sticks", "spacefill"};
    for (size_t i = 0; i < GESSO_COUNT(styles); i++) {
        picture expected = picture_of(loaded, styles[i]);
        assert_int_equal(count_different(picture_of(made, styles[i]), expected, 0), 0);
    }
    gesso_molecule_destroy(made);
    gesso_molecule_destroy(loaded);
}

static void a_fault_names_its_array_and_item(void **state) {
    (void)state;
    const struct {
        gesso_molecule_arrays arrays;
        const char *message;
    } cases[] = {
        {{0, .positions = WATER}, "molecule: it has 0 atoms"},
        {{3, .name = "mine"}, "mine: there are no positions"},
        {{1, .positions = (float[]){0, NAN, 0}}, "the y of positions[0] is not finite"},
        {{2, WATER, .elements = (uint8_t[]){1, 200}}, "elements[1] is 200"},
        {{1, WATER, .symbols = (const char *[]){"Qq"}}, "symbols[0] is 'Qq'"},
        {{1, WATER, .names = (const char *[]){"sixteen letters."}}, "names[0]: the name"},
        {{2, WATER, .radii = (float[]){1, -1}}, "radii[1] is -1"},
        {{2, WATER, .bond_count = 1, .bonds = (uint32_t[]){0, 2}}, "bonds[0] is to atom 2"},
        {{2, WATER, .bond_count = 1}, "no bonds"},
        {{2, WATER, .column_count = 1}, "columns[0] needs"},
        {{2, WATER, .cell = &(gesso_cell){.origin = {INFINITY}}}, "the cell is not finite"}};
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_null(gesso_molecule_create(&cases[i].arrays, &error));
        assert_contains(error.message, cases[i].message);
    }
}

static void a_move_is_whole_or_not_at_all(void **state) {
    (void)state;
    gesso_molecule *molecule = create((gesso_molecule_arrays){2, WATER, .symbols = WATER_SYMBOLS});
    assert_false(gesso_molecule_move(molecule, (float[]){1, 1, 1, NAN, 0, 0}, NULL, &error));
    assert_string_equal(describe_atoms(molecule), "O(0 0 0) H(0.96 0 0)");
    assert_ok(gesso_molecule_move(molecule, (float[]){1, 1, 1, 2, 1, 1}, NULL, &error));
    assert_string_equal(describe_atoms(molecule), "O(1 1 1) H(2 1 1)");
    gesso_molecule copy = *molecule;
    assert_false(gesso_molecule_move(&copy, WATER, NULL, &error));
    gesso_molecule_destroy(molecule);
}

static void a_copy_of_the_struct_is_a_molecule(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 12, -60, -45, .is_trace = false});
    gesso_molecule *molecule = take_molecule("");
    /* On the heap, where a sanitizer sees any read past its end. */
    gesso_molecule *copy = keep(malloc(sizeof *copy));
    *copy = *molecule;
    picture expected = picture_of(molecule, "cartoon");
    assert_int_equal(count_different(picture_of(copy, "cartoon"), expected, 0), 0);
    copy->storage = NULL;
    assert_int_equal(count_different(picture_of(copy, "cartoon"), expected, 0), 0);

    *copy = *molecule;
    picture whole = picture_of(copy, "sticks");
    copy->atom_count /= 2;
    copy->residue_count /= 2;
    assert_true(count_different(picture_of(copy, "sticks"), whole, 0) > 100);
    copy->residues = NULL;
    assert_null(gesso_assembly_create(&(gesso_assembly_desc){.molecule = copy}, &error));
    assert_contains(error.message, "gesso_molecule_create");
    gesso_molecule_destroy(molecule);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_alone_are_particles),
        cmocka_unit_test(every_array_arrives),
        cmocka_unit_test(arrays_draw_as_the_file_with_the_same_atoms),
        cmocka_unit_test(a_fault_names_its_array_and_item),
        cmocka_unit_test(a_move_is_whole_or_not_at_all),
        cmocka_unit_test(a_copy_of_the_struct_is_a_molecule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
