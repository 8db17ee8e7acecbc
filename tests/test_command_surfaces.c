/* Surfaces and their colours, through the command. */
#include "support/outputs.h"
#include "support/solids.h"
#include "volume/coulomb.h"

#include <math.h>

/* A view 20 Å wide, of 10 pixels to the ångström, that shows colours as they are. */
#define FLAT                                                                                       \
    "--eye", "0,0,50", "--target", "0,0,0", "--ortho", "10", "--size", "200x100", "--look",        \
        "flat", "--no-ao", "--samples", "1", "-o", "out.png"
#define draw(...) picture_after(run_gesso(__VA_ARGS__, FLAT))
#define export(...) solid_after(run_gesso(__VA_ARGS__, "-o", "out.stl"))

static picture picture_after(outcome result) {
    assert_success(result);
    return read_png(scratch_path("out.png"));
}

static solid solid_after(outcome result) {
    assert_int_equal(result.status, 0);
    return read_solid("out.stl");
}

static void assert_at(picture image, double x, double y, uint32_t color, int tolerance) {
    assert_color(pixel_at(image, (int)(100 + 10 * x), (int)(50 - 10 * y)), (int)(color >> 16),
                 (int)(color >> 8 & 255), (int)(color & 255), 255, tolerance);
}

/* Three carbon atoms in a row, 3 Å apart. */
static int write_inputs(void **state) {
    (void)state;
    write_text("row.pdb",
               "ATOM      1  CD  LYS A   5      -3.000   0.000   0.000  1.00  0.00           C\n"
               "ATOM      2  CB  ILE A   6       0.000   0.000   0.000  1.00  0.00           C\n"
               "ATOM      3  CG  ASP B   5       3.000   0.000   0.000  1.00  0.00           C\n");
    return 0;
}

static void areas_and_volumes_are_those_of_the_table(void **state) {
    (void)state;
    table rows = data_table("molecules/surfaces.tsv");
    for (size_t row = 0; row < rows.rows; row++) {
        const char *file = data_path(formatted("molecules/%s", table_cell(&rows, row, "file")));
        /* Filling is tried on the smaller ones. */
        for (int fills = 0; fills <= (row < 3); fills++) {
            solid shape = export(file, "--style", "surface", "--assembly", "none", "--cavities",
                                 fills ? "filled" : "kept");
            double area = strtod(table_cell(&rows, row, fills ? "outer_area" : "area"), NULL);
            double volume = strtod(table_cell(&rows, row, fills ? "outer_volume" : "volume"), NULL);
            require(fabs(shape.area / area - 1) < 0.01 && fabs(shape.volume / volume - 1) < 0.002,
                    "%s: %.0f and %.0f, not %.0f and %.0f", file, shape.area, shape.volume, area,
                    volume);
            assert_int_equal(shape.open_edges + shape.crowded_edges, 0);
        }
    }
}

static void chains_patches_and_probes_have_the_areas_of_formulas(void **state) {
    (void)state;
    double sphere = 4 * M_PI * 1.7 * 1.7, angle = asin(1.5 / 3.1);
    double lost =
        sphere * (1 - sin(angle)) - 4 * M_PI * 1.4 * (3.1 * cos(angle) * angle - 1.4 * sin(angle));
#define FINE "row.pdb", "--style", "surface", "--spacing", "0.1", "--color", "residue"
    solid whole = export(FINE);
    assert_int_equal(whole.open_edges + whole.crowded_edges, 0);
    assert_float_equal(whole.area, 3 * sphere - 2 * lost, 0.3);
    assert_float_equal(export(FINE, "--per-chain").area, 3 * sphere - lost, 0.3);
    assert_float_equal(export(FINE, "--probe", "0").area, sphere * (1 + 2 * 1.5 / 1.7), 1);
    solid patch = export(FINE, "--select", "resi 6", "--patch-of", "all");
    assert_float_equal(patch.area, sphere - lost, 0.2);
    assert_float_equal(patch.max[0], 1.5, 0.01);
}

static void borders_are_straight_and_a_later_layer_recolours(void **state) {
    (void)state;
    picture image = draw("row.pdb", "--style", "surface", "--spacing", "0.7", "--color", "#0000ff",
                         "--add", "resi 6;; #ff0000");
    for (int tenths = -8; tenths <= 8; tenths++) {
        assert_at(image, -1.65, tenths / 10.0, 0x0000ff, 0);
        assert_at(image, -1.35, tenths / 10.0, 0xff0000, 0);
        assert_at(image, 1.35, tenths / 10.0, 0xff0000, 0);
        assert_at(image, 1.65, tenths / 10.0, 0x0000ff, 0);
    }
}

/* The second patch is translucent, and so a mesh of its own. */
static void recolouring_leaves_the_solid_as_it_is(void **state) {
    (void)state;
    solid plain = export(FINE);
    solid painted = export(FINE, "--add", "resi 6;; red", "--add", "chain B;; blue; opacity=0.5");
    assert_int_equal(painted.open_edges + painted.crowded_edges, 0);
    assert_float_equal(painted.area, plain.area, 0.01);
}

static void a_cap_has_the_colours_of_the_nearest_atoms(void **state) {
    (void)state;
    picture cut = draw("row.pdb", "--style", "surface", "--color", "#0000ff", "--add",
                       "resi 6;; #ff0000", "--add", "chain B;; #00ff00", "--cut", "plane");
    for (int tenths = -8; tenths <= 8; tenths++) {
        for (int x = -40; x < 40; x++) {
            assert_at(cut, (x + 0.5) / 10, tenths / 10.0,
                      x < -15  ? 0xff
                      : x < 15 ? 0xff0000
                               : 0xff00,
                      0);
        }
    }
}

/* Three copies in a row: the middle one has two neighbours, and the others have one. */
static void copies_feel_each_others_charges(void **state) {
    (void)state;
    write_text("copies.pdb", "REMARK 350 BIOMOLECULE: 1\n"
                             "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n"
#define SHIFT(number, x)                                                                           \
    "REMARK 350   BIOMT1   " number "  1.000000  0.000000  0.000000       " x "\n"                 \
    "REMARK 350   BIOMT2   " number "  0.000000  1.000000  0.000000        0.00000\n"              \
    "REMARK 350   BIOMT3   " number "  0.000000  0.000000  1.000000        0.00000\n"
               SHIFT("1", "-6.00000") SHIFT("2", " 0.00000")
                   SHIFT("3", " 6.00000") "ATOM      1  CD  LYS A   5       0.000   0.000   0.000  "
                                          "1.00  0.00           C\n");
    picture image = draw("copies.pdb", "--style", "surface", "--colormap", "#000000,#fafafa",
                         "--color", "coulomb:0,20");
    for (int x = -6; x <= 6; x += 6) {
        double potential = 0;
        for (int other = -6; other <= 6; other += 6) {
            potential += 83.016 / ((x - other) * (x - other) + 3.1 * 3.1);
        }
        assert_at(image, x, 0, 0x010101U * (uint32_t)(12.5 * potential), 4);
    }
}

static void what_a_close_up_hides_is_rough_and_does_not_show(void **state) {
    (void)state;
    FILE *file = fopen(scratch_path("block.xyz"), "w");
    fprintf(file, "%d\n\n", 16 * 16 * 12);
    for (int i = 0; i < 16 * 16 * 12; i++) {
        int row = i / 16 % 16;
        fprintf(file, "%s %g %g %d\n", i % 3 ? "C" : "O", 2.9 * (i % 16 - 8), 2.9 * (row - 8),
                -3 * (i / 256));
    }
    fclose(file);
    gesso_error error;
    gesso_molecule *molecule =
        gesso_molecule_load(&(gesso_molecule_desc){.path = scratch_path("block.xyz")}, &error);
    gesso_view view = {{.eye = {0, 0, 50}, .ortho_height = 6}, .width = 100, .height = 100};
    static gesso_hit hits[2][100 * 100];
    size_t triangles[2];
    for (int stays = 0; stays < 2; stays++) {
        gesso_scene *scene = flat_scene();
        gesso_figure_desc desc = {.base.style = "surface", .picture_side = 100};
        gesso_figure *figure = gesso_scene_add_molecule(scene, molecule, &desc, &error);
        assert_ok(figure && gesso_figure_refine(figure, molecule, &view, stays, &error) &&
                  gesso_scene_find_hits(scene, &view, hits[stays], &error) &&
                  gesso_scene_export(scene, scratch_path("out.stl"), NULL, &error));
        triangles[stays] = read_solid("out.stl").triangle_count;
        gesso_scene_destroy(scene);
    }
    for (size_t i = 0; i < sizeof *hits / sizeof **hits; i++) {
        assert_float_equal(hits[0][i].depth, hits[1][i].depth, 0.001);
    }
    assert_true(3 * triangles[true] < triangles[false]);
    gesso_molecule_destroy(molecule);
}

/* The other atoms are far out of view, so the first grid is coarse. */
static void a_close_up_has_the_outline_of_the_true_sphere(void **state) {
    (void)state;
    write_text("far.xyz", "3\n\nC 0 0 0\nC 60 0 0\nC 0 60 0\n");
    picture sphere = draw("far.xyz", "--style", "spacefill", "--color", "black");
    picture surface = draw("far.xyz", "--style", "surface", "--color", "black");
    /* The outline is 107 pixels long. */
    assert_in_range(count_different(sphere, surface, 0), 0, 50);
}

static void a_surface_follows_its_frames_and_is_picked_by_atom(void **state) {
    (void)state;
    gesso_error error;
    gesso_molecule *molecule =
        gesso_molecule_load(&(gesso_molecule_desc){.path = scratch_path("row.pdb")}, &error);
    gesso_scene *scene = flat_scene();
    gesso_figure *figure = gesso_scene_add_molecule(
        scene, molecule, &(gesso_figure_desc){.base.style = "gaussian"}, &error);
    assert_ok(figure);
    gesso_view view = {{.eye = {0, 0, 50}, .ortho_height = 3}, .width = 3, .height = 1};
    gesso_molecule moved = *molecule;
    const float turned[][3] = {{3, 0, 0}, {0, 0, 0}, {-3, 0, 0}};
    moved.positions = turned;
    for (uint32_t frame = 0; frame < 2; frame++) {
        gesso_hit hits[3];
        assert_ok(gesso_scene_find_hits(scene, &view, hits, &error));
        for (uint32_t i = 0; i < 3; i++) {
            gesso_atom_site site;
            assert_true(gesso_figure_identify(figure, molecule, &hits[i], &site));
            assert_int_equal(site.atom, frame ? 2 - i : i);
        }
        assert_ok(gesso_figure_update(figure, &moved, NULL, &error));
    }
    gesso_scene_destroy(scene);
    gesso_molecule_destroy(molecule);
}

static void residues_take_their_hydrophobicity_or_a_table(void **state) {
    (void)state;
#define GREYS "row.pdb", "--style", "surface", "--colormap", "#000000,#fafafa"
    picture image = draw(GREYS, "--color", "hydrophobicity");
    assert_at(image, -3, 0, 0x111111, 1);
    assert_at(image, 0, 0, 0xfafafa, 0);
    assert_at(image, 3, 0, 0x1c1c1c, 1);
    static const char *const TABLES[] = {
        "A 5 0\nB 5 10\n",
        "\xef\xbb\xbf\"chain\",\"resi\",\"My score\"\r\nA,5,0\r\n,,\r\nB,5,10\r\nA,6,\r\n",
        "Score\tresn\tResi\tchain\t\n0\tLYS\t5.0\tA\t\nn/a\tILE\t6\tA\t\n10\tASP\t5\tB\t\n",
        "Chain;Residue;\"a; b\"\nA;5;0,0\nA;6;#N/A\nB;5;0,1e2\n",
        "sep=;\nMy sheet;;\nchain;resi;x\nA;5;0\nB;5;10\n",
        "A\t5\t0,125\nB\t5\t10,5\n",
        "# by name\nlys\t0\rASP\t1e1",
        ";5;0\nB;5;10\nA;6;\n"};
    for (size_t i = 0; i < sizeof TABLES / sizeof *TABLES; i++) {
        image = draw(GREYS, "--values", write_text("table.csv", TABLES[i]));
        assert_at(image, -3, 0, 0, 0);
        assert_at(image, 0, 0, 0xb4b4b4, 0);
        assert_at(image, 3, 0, 0xfafafa, 0);
    }
}

static void a_column_is_chosen_and_what_does_not_fit_is_told(void **state) {
    (void)state;
    write_text("two.csv", "resi,low,high\n5,1,0\n6,0,1\n6A,0,0\n7,0,0\n");
    outcome result = run_gesso(GREYS, "--values", "two.csv", "--values-column", "High", FLAT);
    assert_contains(result.errors, "two.csv:4: this row matches no residue; in all, 2 of 4");
    assert_at(read_png(scratch_path("out.png")), 0, 0, 0xfafafa, 0);
}

/* Of a sphere of radius 1.7 at 5 Å from the ligand, a cap lies within 1.7 + 2.55 Å of that. */
static void a_pocket_is_the_part_within_reach_of_its_ligand(void **state) {
    (void)state;
    write_text("pair.xyz", "2\n\nC 0 0 0\nC 5 0 0\n");
    solid wall =
        export("pair.xyz", "--select", "index 1", "--style", "surface", "--spacing", "0.1");
    double whole = wall.area, rim = (25 + 1.7 * 1.7 - 4.25 * 4.25) / 10;
    wall = export("pair.xyz", "--select", "index 1", "--style", "surface", "--spacing", "0.1",
                  "--add", "all; surface; pocket=index 2");
    assert_float_equal(wall.area - whole, 2 * M_PI * 1.7 * (1.7 - rim), 0.1);
}

static void potentials_are_taken_a_water_above_the_surface(void **state) {
    (void)state;
    /* Above the lysine, 3.1 Å from its own charge and 6.75 Å from the aspartate's. */
    int grey = (int)(125 + 12.5 * 83.016 * (1 / (3.1 * 3.1) - 1 / (36 + 3.1 * 3.1)));
    picture image = draw(GREYS, "--color", "coulomb");
    assert_at(image, -3, 0, 0x010101U * (uint32_t)grey, 4);
    assert_at(image, 3, 0, 0x010101U * (uint32_t)(250 - grey), 4);
    /* The potential is z. */
    write_text("z.dx", "object 1 class gridpositions counts 2 2 2\norigin -10 -10 -10\n"
                       "delta 20 0 0\ndelta 0 20 0\ndelta 0 0 20\n"
                       "object 2 class gridconnections counts 2 2 2\n"
                       "object 3 class array type double rank 0 items 8 data follows\n"
                       "-10 10 -10\n10 -10 10\n-10 10\n");
    assert_at(draw(GREYS, "--potential", "z.dx"), 0, 0, 0x010101U * (125 + 77), 3);
}

static void summed_charges_match_the_plain_sum(void **state) {
    (void)state;
    enum {
        COUNT = 600
    };
    static gesso_ball charges[COUNT];
    static float points[COUNT][3], values[COUNT];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            charges[i].center[axis] = (float)random_between(&seed, -30, 30);
            points[i][axis] = (float)random_between(&seed, -60, 60);
        }
        charges[i].radius = (float)random_between(&seed, -1, 0.8);
    }
    gesso_error error;
    assert_ok(gesso_coulomb_potential(charges, COUNT, points, COUNT, values, &error));
    for (size_t i = 0; i < COUNT; i++) {
        double sum = 0;
        for (size_t k = 0; k < COUNT; k++) {
            const float *at = charges[k].center;
            double r =
                hypotf(hypotf(at[0] - points[i][0], at[1] - points[i][1]), at[2] - points[i][2]);
            sum += 332.0637 * charges[k].radius / (4 * pow(fmax(r, 2.5), 2));
        }
        assert_float_equal(values[i], sum, 0.25 + 0.01 * fabs(sum));
    }
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const TABLES[][2] = {
        {"A 5 1\nA 6 high\n", "bad.csv:2: 'A 6 high': the value"},
        {"A\t5\t1,500\n", "bad.csv:1:"},
        {"resi,RMSF (\xc5)\n5,1\n", "not UTF-8"},
        {"A 5 1\n6 2\n", "all rows are"},
        {"A 5 1\nA 5 2\n", "bad.csv:2: line 1 already"},
        {"resi,low,high\n5,1,2\n", "bad.csv:2: '5,1,2': one column must hold"},
        {"A 5.5 1\n", "a residue is a number"},
        {"Z 5 1\n", "no row of the table matches"},
        {"# none\n", "has no values"}};
    for (size_t i = 0; i < sizeof TABLES / sizeof *TABLES; i++) {
        write_text("bad.csv", TABLES[i][0]);
        assert_failure(run_gesso("row.pdb", "--values", "bad.csv", FLAT), 1, TABLES[i][1]);
    }
    write_text("plain.xyz", "1\n\nC 0 0 0\n");
    assert_failure(run_gesso("plain.xyz", "--color", "coulomb", FLAT), 1, "has no charges");
    assert_failure(run_gesso("row.pdb", "--color", "potential", FLAT), 1, "--potential");
    assert_failure(run_gesso("row.pdb", "--style", "gaussian", "--resolution", "50", FLAT), 1,
                   "nothing is left");
    assert_failure(run_gesso("row.pdb", "--probe", "-1", FLAT), 2, "from 0 to 10");
    assert_failure(run_gesso("row.pdb", "--colormap", "red", FLAT), 2, "no colour map");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(areas_and_volumes_are_those_of_the_table),
        cmocka_unit_test(chains_patches_and_probes_have_the_areas_of_formulas),
        cmocka_unit_test(borders_are_straight_and_a_later_layer_recolours),
        cmocka_unit_test(recolouring_leaves_the_solid_as_it_is),
        cmocka_unit_test(a_cap_has_the_colours_of_the_nearest_atoms),
        cmocka_unit_test(copies_feel_each_others_charges),
        cmocka_unit_test(what_a_close_up_hides_is_rough_and_does_not_show),
        cmocka_unit_test(a_close_up_has_the_outline_of_the_true_sphere),
        cmocka_unit_test(a_surface_follows_its_frames_and_is_picked_by_atom),
        cmocka_unit_test(residues_take_their_hydrophobicity_or_a_table),
        cmocka_unit_test(a_column_is_chosen_and_what_does_not_fit_is_told),
        cmocka_unit_test(a_pocket_is_the_part_within_reach_of_its_ligand),
        cmocka_unit_test(potentials_are_taken_a_water_above_the_surface),
        cmocka_unit_test(summed_charges_match_the_plain_sum),
        cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
