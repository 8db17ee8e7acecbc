/* Contours through the command, of maps whose level sets are spheres. */
#include "support/map_files.h"
#include "support/outputs.h"
#include "support/patches.h"
#include "support/solids.h"

#include <math.h>

/* Ten pixels an ångström, with the origin at (100, 100). */
#define FRONT                                                                                      \
    "--look", "flat", "--no-ao", "--samples", "1", "--size", "200x200", "--eye", "0,0,100",        \
        "--target", "0,0,0", "--ortho", "20", "-o", "out.png"
#define draw(...) drawn(run_gesso(__VA_ARGS__, FRONT))
#define measure(...) measured(run_gesso(__VA_ARGS__, "-o", "out.stl"))

/* It is 0.5 at this radius. */
static float blob(double x, double y, double z, double radius) {
    return (float)exp2(-(x * x + y * y + z * z) / (radius * radius));
}

static float pair(double x, double y, double z) {
    return blob(x + 5, y, z, 2) + blob(x - 5, y, z, 1);
}

static float lobes(double x, double y, double z) {
    return blob(x + 5, y, z, 2) - blob(x - 5, y, z, 2);
}

static float slope(double x, double y, double z) {
    return (float)(x + 0 * (y + z));
}

static int start(void **state) {
    (void)state;
    ccp4_desc desc = {
        {48, 24, 24}, {-24, -12, -12}, .step = 0.5F, .axes = {2, 1, 3}, .value_at = pair};
    write_ccp4("pair.mrc", desc);
    desc.space_group = 3;
    desc.operators = "X,Y,Z";
    write_ccp4("crystal.ccp4", desc);
    desc.value_at = lobes;
    write_ccp4("difference.ccp4", desc);
    desc.value_at = slope;
    desc.space_group = 0;
    write_ccp4("slope.mrc", desc);
    write_text("two.xyz", "2\n\nC -5 0 0\nN 5 0 0\n");
    write_text("far.xyz", "1\n\nC 43 12 -24\n");
    return 0;
}

static picture drawn(outcome result) {
    require(result.status == 0, "%s", result.errors);
    return read_png(scratch_path("out.png"));
}

static solid measured(outcome result) {
    require(result.status == 0, "%s", result.errors);
    solid shape = read_solid("out.stl");
    assert_int_equal(shape.open_edges, 0);
    return shape;
}

static void assert_balls(solid shape, double cubed_radii) {
    assert_float_equal(shape.volume / (4 * M_PI / 3 * cubed_radii), 1, 0.01);
}

static void assert_disc(picture image, uint32_t color, double x, double radius) {
    patch found = find_color(image, color, 1);
    require(found.count > 0, "nothing is %06x", color);
    assert_float_equal(found.x, x, 0.7);
    assert_float_equal(found.right - found.left, 2 * radius, 2.1);
}

static void a_contour_is_closed_and_has_the_volume_of_its_spheres(void **state) {
    (void)state;
    assert_balls(measure("pair.mrc", "--level", "0.5"), 8 + 1);
    assert_balls(measure("pair.mrc", "--level", "0.5", "--specks", "3"), 8);
    assert_balls(measure("difference.ccp4", "--level", "0.5"), 8 + 8);
    solid lower = measure("difference.ccp4", "--level", "-0.5");
    assert_float_equal(lower.min[0], 3, 0.01);
    assert_float_equal(measure("slope.mrc", "--level", "6.5", "--map-step", "none").volume,
                       5 * 11.5 * 11.5, 5);
}

static void a_crystal_follows_its_model_and_a_microscopes_map_does_not(void **state) {
    (void)state;
    solid shape = measure("far.xyz", "crystal.ccp4", "--level", "0.5", "--map-style", "solid",
                          "--carve", "3");
    assert_float_equal(shape.min[0], 41, 0.01);
    assert_float_equal(shape.max[2], -22, 0.01);
    shape = measure("far.xyz", "crystal.ccp4", "--level", "0.5", "--map-style", "solid", "--carve",
                    "1");
    assert_float_equal(shape.min[0], 42, 0.05);
    shape = measure("far.xyz", "pair.mrc", "--level", "0.5", "--map-style", "solid");
    assert_float_equal(shape.min[0], -7, 0.01);
}

static void a_mesh_is_carved_round_the_selection_and_lets_it_show(void **state) {
    (void)state;
    picture image = draw("two.xyz", "pair.mrc", "--select", "element N", "--color", "red",
                         "--level", "0.5; #00ff00");
    assert_true(find_color(image, 0xff0000, 0).count > 0);
    patch lines = find_color(image, 0x00ff00, 0);
    assert_true(lines.count > 0 && lines.left >= 139 && lines.right <= 161);
    assert_true((double)lines.count < M_PI * 100 * 0.7);
    image = draw("two.xyz", "pair.mrc", "--carve-around", "element N", "--level", "0.5; #00ff00");
    assert_int_equal(find_color(image, 0x00ff00, 0).left, lines.left);
}

static void levels_signs_and_schemes_give_their_colours(void **state) {
    (void)state;
    picture image = draw("difference.ccp4", "--level", "+0.5; blue", "--level", "-0.5; red");
    assert_disc(image, 0x0000ff, 50, 20);
    assert_disc(image, 0xff0000, 150, 20);
    image = draw("two.xyz", "pair.mrc", "--level", "0.5", "--map-style", "solid", "--map-color",
                 "atoms", "--color", "blue", "--add", "element N; ; red");
    assert_disc(image, 0x0000ff, 50, 20);
    assert_disc(image, 0xff0000, 150, 10);
    image =
        draw("pair.mrc", "--level", "0.5", "--map-color-by", "slope.mrc", "--map-range", "-1,1");
    assert_true(pixel_at(image, 50, 100)[2] > pixel_at(image, 50, 100)[0] + 50);
    assert_true(pixel_at(image, 150, 100)[0] > pixel_at(image, 150, 100)[2] + 50);
}

static void a_cap_shows_the_other_map_inside_in_the_chosen_colours(void **state) {
    (void)state;
    picture image = draw("pair.mrc", "--level", "0.5", "--map-color-by", "pair.mrc", "--map-range",
                         "0.5,1", "--colormap", "#000000,#00fa00", "--cut", "plane");
    for (int x = 35; x < 65; x++) {
        double green = 500 * (pair((x - 99.5) / 10, 0.05, 0) - 0.5);
        assert_color(pixel_at(image, x, 100), 0, (int)green, 0, 255, 12);
    }
}

static void carving_follows_the_frames_of_a_movie(void **state) {
    (void)state;
    write_text("hop.xyz", "1\n\nC -5 0 0\n1\n\nC 5 0 0\n");
    outcome result =
        run_gesso("hop.xyz", "pair.mrc", "--level", "0.5; #00ff00", "--map-style", "solid",
                  "--map-opacity", "1", "--carve", "3", FRONT, "-o", "hop%d.png");
    require(result.status == 0, "%s", result.errors);
    assert_disc(read_png(scratch_path("hop0.png")), 0x00ff00, 50, 20);
    assert_disc(read_png(scratch_path("hop1.png")), 0x00ff00, 150, 10);
}

/* Its first atom lies `x` along, and `y` up. */
static void write_peptide(const char *name, double x, double y) {
    static const char *const RESIDUES[] = {"ALA", "TRP", "CYS", "HIS"};
    FILE *file = fopen(scratch_path(name), "w");
    for (int i = 0; i < 4; i++) {
        fprintf(file, "ATOM  %5d  CA  %s A%4d    %8.3f%8.3f%8.3f  1.00  0.00           C\n", i + 1,
                RESIDUES[i], i + 1, x + 3.3 * i, y, i == 1 || i == 2 ? 1.9 : 0);
    }
    fclose(file);
}

static void a_map_is_superposed_with_the_model_that_sits_in_it(void **state) {
    (void)state;
    write_peptide("inside.pdb", -5, 0);
    write_peptide("above.pdb", -5, 6);
#define LAID "--superpose", "name CA", "--level", "0.5; #00ff00; opacity=1", "--map-style", "solid"
    patch moved = find_color(draw("above.pdb", "pair.mrc", "inside.pdb", LAID), 0x00ff00, 0);
    patch still = find_color(draw("inside.pdb", "above.pdb", "pair.mrc", LAID), 0x00ff00, 0);
    assert_in_range(still.top, 79, 81);
    assert_in_range(moved.top, 19, 21);
    assert_int_equal(moved.left, still.left);
}

static void a_whole_fold_is_a_cartoon_in_a_translucent_solid(void **state) {
    (void)state;
    FILE *file = fopen(scratch_path("coil.pdb"), "w");
    for (int i = 0; i < 40; i++) {
        fprintf(file, "ATOM  %5d  CA  ALA A%4d    %8.3f%8.3f%8.3f  1.00  0.00           C\n", i + 1,
                i + 1, -5 + 2.3 * cos(1.745 * i), 2.3 * sin(1.745 * i), 1.5 * (i - 40));
    }
    fclose(file);
#define FOLD "coil.pdb", "pair.mrc", "--level", "0.5; blue", "--color", "red", "--depth-cue", "0"
    picture usual = draw(FOLD);
    /* The smaller ball, which has nothing behind it, lets seven tenths of the white through. */
    assert_color(pixel_at(usual, 150, 100), 178, 178, 255, 255, 2);
    assert_int_equal(count_different(usual, draw(FOLD, "--style", "cartoon"), 0), 0);
    assert_int_equal(
        count_different(draw(FOLD, "--select", "all"),
                        draw(FOLD, "--select", "all", "--style", "sticks", "--map-style", "mesh"),
                        0),
        0);
}

static void the_default_level_is_printed_and_draws_the_same_when_given(void **state) {
    (void)state;
    outcome result = run_gesso("crystal.ccp4", FRONT);
    assert_contains(result.errors, "(1.5 rms)");
    picture usual = drawn(result);
    result = run_gesso("crystal.ccp4", "--level", "1.5rms", FRONT);
    assert_string_equal(result.errors, "");
    assert_int_equal(count_different(usual, drawn(result), 0), 0);
    assert_contains(run_gesso("difference.ccp4", FRONT).errors, "(3 rms), with both signs");
    assert_contains(run_gesso("pair.mrc", "--info").output, "\"grid\":[48,24,24],");
}

static void what_cannot_be_drawn_is_explained(void **state) {
    (void)state;
    for (int edge = 24; edge <= 30; edge += 6) {
        write_text("cell.pdb",
                   formatted("CRYST1   %d.000   12.000   12.000  90.00  90.00  90.00 P 1 2 1\n"
                             "HETATM    1  C   LIG A   1      -5.000   0.000   0.000\n",
                             edge));
        assert_int_equal(strstr(run_gesso("cell.pdb", "crystal.ccp4", FRONT).errors, "unit cell") !=
                             NULL,
                         edge != 24);
    }
    assert_contains(run_gesso("far.xyz", "pair.mrc", FRONT).errors, "no drawn atom lies within");
    assert_contains(run_gesso("crystal.ccp4", "--level", "0.5", FRONT).errors, "to count in rms");
    assert_failure(run_gesso("pair.mrc", "--level", "2", FRONT), 1, "the values go from");
    assert_failure(run_gesso("pair.mrc", "--level", "2 rmsd", FRONT), 2, "is not a level");
    assert_failure(run_gesso("pair.mrc", "--carve", "2", FRONT), 1, "no atoms to carve");
    assert_failure(run_gesso("two.xyz", "--level", "1", FRONT), 1, "needs a map");
    assert_failure(run_gesso("pair.mrc", "--level", "1; map=2", FRONT), 1, "not among the inputs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contour_is_closed_and_has_the_volume_of_its_spheres),
        cmocka_unit_test(a_crystal_follows_its_model_and_a_microscopes_map_does_not),
        cmocka_unit_test(a_mesh_is_carved_round_the_selection_and_lets_it_show),
        cmocka_unit_test(levels_signs_and_schemes_give_their_colours),
        cmocka_unit_test(a_cap_shows_the_other_map_inside_in_the_chosen_colours),
        cmocka_unit_test(carving_follows_the_frames_of_a_movie),
        cmocka_unit_test(a_map_is_superposed_with_the_model_that_sits_in_it),
        cmocka_unit_test(a_whole_fold_is_a_cartoon_in_a_translucent_solid),
        cmocka_unit_test(the_default_level_is_printed_and_draws_the_same_when_given),
        cmocka_unit_test(what_cannot_be_drawn_is_explained),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
