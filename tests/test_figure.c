/* Figures of made-up molecules, in flat colour and seen squarely, so that sizes follow from radii.
 */
#include "figure_fixture.h"

#include "base/memory.h"

enum {
    SIDE = 200
};

/* Ten pixels an ångström. */
static const gesso_camera FRONT = {.eye = {0, 0, 100}, .ortho_height = 20};
static const gesso_camera WIDE = {.eye = {0, 0, 100}, .ortho_height = 60};

static gesso_figure *try_figure(gesso_figure_desc desc) {
    gesso_scene_clear(scene);
    return gesso_scene_add_molecule(scene, molecule, &desc, &error);
}

static gesso_figure *show(const char *select, const char *style, const char *color) {
    gesso_figure *figure = try_figure((gesso_figure_desc){.base = {select, style, .color = color}});
    assert_ok(figure);
    return figure;
}

static gesso_figure *show_two(gesso_layer base, gesso_layer added) {
    gesso_figure *figure = try_figure((gesso_figure_desc){base, &added, .layer_count = 1});
    assert_ok(figure);
    return figure;
}

static picture seen(gesso_camera camera) {
    return scene_picture(scene, camera,
                         (gesso_capture_desc){SIDE, SIDE, 1, .background = "transparent"});
}

static uint32_t color_at(double x, double y) {
    const uint8_t *pixel =
        pixel_at(seen(FRONT), (int)(SIDE / 2.0 + 10 * x), (int)(SIDE / 2.0 - 10 * y));
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static const char *legend_text(const gesso_figure *figure) {
    const gesso_legend *legend = gesso_figure_legend(figure, 0);
    const char *text = formatted("%s:", legend->title);
    for (size_t i = 0; i < legend->count; i++) {
        text = *legend->entries[i].text ? formatted("%s %s", text, legend->entries[i].text) : text;
    }
    return text;
}

static uint32_t entry_color(const gesso_figure *figure, size_t entry) {
    return gesso_figure_legend(figure, 0)->entries[entry].color;
}

static void use_pair(void) {
    put_atom("A LIG 1 C1 C", -0.75, 0, 0);
    put_atom("A LIG 1 C2 C", 0.75, 0, 0);
    use(take_molecule(""));
}

/* Three residues of one atom, whose B-factors are 1, 2 and 3, and a water. */
static void use_row(const char *header) {
    put_atom("A LYS 1 CA C", -6, 0, 0);
    put_atom("B ASP 2 CA C", 0, 0, 0);
    put_atom("B SER 3A OG O", 6, 0, 0);
    put_atom("B HOH 9 O O", 0, 6, 0);
    use(take_molecule(header));
}

static const char TWO_COPIES[] =
    "REMARK 350 BIOMOLECULE: 1\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: A, B\n"
    "REMARK 350   BIOMT1   1  1.000000  0.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT2   1  0.000000  1.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT3   1  0.000000  0.000000  1.000000        0.00000\n"
    "REMARK 350   BIOMT1   2  1.000000  0.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT2   2  0.000000  1.000000  0.000000       -6.00000\n"
    "REMARK 350   BIOMT3   2  0.000000  0.000000  1.000000        0.00000\n";

static void each_style_has_its_radii(void **state) {
    (void)state;
    use_pair();
    static const struct {
        const char *style;
        double radius, waist;
    } CASES[] = {{"spacefill", 1.7, 1.526},
                 {"ball-and-stick", 0.425, 0.13},
                 {"sticks", 0.25, 0.25},
                 {NULL, 0.425, 0.13}};
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        show(NULL, CASES[i].style, "#ff0000");
        picture image = seen((gesso_camera){.eye = {0, 0, 100}, .ortho_height = 5});
        patch red = find_color(image, RED, 0);
        assert_float_equal(red.right - red.left, 40 * (1.5 + 2 * CASES[i].radius), 1.5);
        assert_float_equal(red.bottom - red.top, 80 * CASES[i].radius, 1.5);
        double waist = 0;
        for (int y = 0; y < SIDE; y++) {
            waist += pixel_at(image, SIDE / 2, y)[3] > 0;
        }
        assert_float_equal(waist, 80 * CASES[i].waist, 2);
    }
}

static void a_cartoon_keeps_its_ligands_until_a_layer_takes_them(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 12, -60, -45, .is_trace = false});
    put_atom("A MG 20 MG MG", -15, -15, 0);
    use(take_molecule(""));
    uint32_t ion = gesso_element_at(12)->color;
    show(NULL, "spacefill", "#0000ff");
    size_t filled = find_color(seen(WIDE), BLUE, 0).count;
    show(NULL, "cartoon", "#0000ff");
    assert_in_range(find_color(seen(WIDE), BLUE, 0).count, filled / 10, filled * 3 / 4);
    assert_float_equal(find_color(seen(WIDE), ion, 0).x, 50, 0.5);
    show_two((gesso_layer){NULL, "cartoon", .color = "#0000ff"},
             (gesso_layer){"ion", "spacefill", .color = "#ff0000"});
    assert_int_equal(find_color(seen(WIDE), ion, 0).count, 0);
    assert_float_equal(find_color(seen(WIDE), RED, 0).y, 150, 0.5);
    assert_string_equal(legend_text(show("protein", "cartoon", "secondary")),
                        "Structure: Loop Helix");
    assert_contains(legend_text(show("name CA", "sticks", NULL)), "Along each chain");
}

static void a_later_layer_recolours_or_restyles_its_atoms(void **state) {
    (void)state;
    use_row("");
    gesso_layer base = {NULL, "spacefill", .color = "#0000ff"};
    gesso_figure *figure = show_two(base, (gesso_layer){"chain A", NULL, .color = "#ff0000"});
    assert_int_equal(gesso_figure_count_atoms(figure, 1), 1);
    assert_int_equal(find_color(seen(FRONT), BLUE, 0).left, 83);
    assert_float_equal(find_color(seen(FRONT), RED, 0).count, M_PI * 17 * 17, 15);
    show_two(base, (gesso_layer){"chain A", "ball-and-stick", .color = "#ff0000"});
    assert_int_equal(find_color(seen(FRONT), BLUE, 0).left, 83);
    assert_float_equal(find_color(seen(FRONT), RED, 0).count, M_PI * 4.25 * 4.25, 6);
}

static void categories_match_their_legends(void **state) {
    (void)state;
    use_row("");
    static const struct {
        const char *scheme, *legend;
        size_t entries[3];
    } CASES[] = {{"element", "Element: C O", {0, 0, 1}},
                 {"carbon:red", "Element: C O", {0, 0, 1}},
                 {"CHAIN", "Chain: A B", {0, 1, 1}},
                 {"residue", "Residue: Basic Acidic Polar", {0, 1, 2}},
                 {"bfactor", "B factor (Å²): 1 2 3", {0, 4, 8}},
                 {"bfactor:2,6", "B factor (Å²): 2 4 6", {0, 0, 2}}};
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        gesso_figure *figure = show(NULL, "spacefill", CASES[i].scheme);
        assert_string_equal(legend_text(figure), CASES[i].legend);
        assert_int_not_equal(entry_color(figure, 0), entry_color(figure, 1));
        for (int atom = 0; atom < 3; atom++) {
            assert_int_equal(color_at(6 * atom - 6, 0),
                             entry_color(figure, CASES[i].entries[atom]));
        }
    }
    show(NULL, "spacefill", "carbon:#0000ff");
    assert_int_equal(color_at(0, 0), BLUE);
    assert_int_equal(color_at(6, 0), gesso_element_at(8)->color);
}

static void confidence_falls_into_four_bands(void **state) {
    (void)state;
    use_row("");
    const float *stored = molecule->b_factors;
    molecule->b_factors = (float[]){90, 89.9F, 50, 49.9F};
    gesso_figure *figure = show("all", "spacefill", "plddt");
    molecule->b_factors = stored;
    for (size_t band = 0; band < 4; band++) {
        assert_int_equal(color_at(molecule->positions[band][0], molecule->positions[band][1]),
                         entry_color(figure, band));
    }
}

static void a_rainbow_runs_from_blue_to_red(void **state) {
    (void)state;
    for (int i = 0; i < 5; i++) {
        put_atom(formatted("A GLY %d CA C", i + 1), 3.8 * (i - 2), 0, 0);
    }
    use(take_molecule(""));
    gesso_figure *figure = show(NULL, "spacefill", "rainbow");
    assert_int_equal(color_at(0, 0), entry_color(figure, 4));
    assert_true((color_at(-7.6, 0) & 255) > 200 && color_at(7.6, 0) >> 16 > 200);
}

static void copies_have_colours_and_radii_of_their_own(void **state) {
    (void)state;
    use_row(TWO_COPIES);
    gesso_figure *figure = show(NULL, "spacefill", "copy");
    assert_string_equal(legend_text(figure), "Copy: 1 2");
    assert_int_equal(color_at(6, 0), entry_color(figure, 0));
    assert_int_equal(color_at(6, -6), entry_color(figure, 1));
    /* All eight atoms have their centroid at (0, -1.5), and hypot(6, 4.5) is 7.5. */
    figure = show(NULL, "spacefill", "radial");
    assert_string_equal(legend_text(figure), "Radius (Å): 1.5 4.5 7.5");
    assert_int_equal(color_at(0, -6), entry_color(figure, 4));
    assert_int_equal(color_at(6, -6), entry_color(figure, 8));
    show_two((gesso_layer){NULL, "spacefill", .color = "#0000ff"},
             (gesso_layer){"copy 2 and chain A", NULL, .color = "#ff0000"});
    assert_int_equal(color_at(-6, 0), BLUE);
    assert_int_equal(color_at(-6, -6), RED);
}

static void a_column_of_both_signs_is_mapped_about_zero(void **state) {
    (void)state;
    use(load_molecule(write_text(
        "q.xyz", "3\nProperties=species:S:1:pos:R:3:q:R:1\nC -6 0 0 -1\nC 0 0 0 0\nC 6 0 0 2\n")));
    gesso_figure *figure = show(NULL, "spacefill", "column:q");
    assert_string_equal(legend_text(figure), "q: -2 0 2");
    assert_int_equal(color_at(-6, 0), entry_color(figure, 2));
    assert_int_equal(color_at(6, 0), entry_color(figure, 8));
    assert_null(try_figure((gesso_figure_desc){.base.color = "column:p"}));
    assert_contains(error.message, "no column 'p' (it has q)");
}

static void other_residues_differ_by_name(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        put_atom(formatted("A L%d %d C1 C", i, i), 4 * i, 0, 0);
    }
    use(take_molecule(""));
    gesso_figure *figure = show(NULL, NULL, "residue");
    for (size_t i = 0; i < 64; i++) {
        assert_int_equal(entry_color(figure, i / 8) == entry_color(figure, i % 8), i / 8 == i % 8);
    }
}

static void numbered_particles_get_no_bonds(void **state) {
    (void)state;
    use(load_molecule(write_text(
        "two.dump", "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n-5 "
                    "5\n-5 5\n-5 5\nITEM: ATOMS id type x y z\n1 1 -2 0 0\n2 1 2 0 0\n")));
    show(NULL, "ball-and-stick", "#ff0000");
    assert_int_equal(color_at(2, 0), RED);
    assert_int_not_equal(color_at(0, 0), RED);
}

static void solvent_is_hidden_unless_asked_for_or_alone(void **state) {
    (void)state;
    use_row("");
    static const struct {
        const char *select;
        size_t hidden;
        bool is_drawn;
    } CASES[] = {{NULL, 1, false}, {"chain B", 1, false},         {"chain A", 0, false},
                 {"all", 0, true}, {"chain A or water", 0, true}, {"resi 9", 0, true}};
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        assert_int_equal(
            gesso_figure_count_hidden_solvent(show(CASES[i].select, "spacefill", "#ff0000")),
            CASES[i].hidden);
        assert_int_equal(color_at(0, 6) == RED, CASES[i].is_drawn);
    }
    put_atom("A HOH 1 O O", 0, 0, 0);
    put_atom("A HOH 2 O O A", 5, 0, 0);
    put_atom("A HOH 2 O O B", -5, 0, 0);
    use(take_molecule(""));
    assert_int_equal(gesso_figure_count_hidden_solvent(show(NULL, "spacefill", "#ff0000")), 0);
    assert_int_equal(find_color(seen(FRONT), RED, 0).left, 85);
}

static void what_is_missing_is_an_error_unless_allowed(void **state) {
    (void)state;
    use_pair();
    assert_null(try_figure((gesso_figure_desc){.base.select = "chain Z"}));
    assert_contains(error.message, "no atom matches 'chain Z'");
    assert_null(try_figure((gesso_figure_desc){.shows_cell = true}));
    assert_contains(error.message, "no unit cell");
    assert_ok(try_figure((gesso_figure_desc){
        {"chain Z", "cartoon", .color = "radial"}, .shows_cell = true, .may_be_empty = true}));
    assert_int_equal(find_color(seen(FRONT), 0, 255).count, 0);
    assert_false(gesso_layer_check(&(gesso_layer){.style = "ribbon"}, &error));
    assert_false(gesso_layer_check(&(gesso_layer){.color = "chain:1,2"}, &error));
}

static void an_update_equals_a_fresh_figure(void **state) {
    (void)state;
    const char *styles[] = {"spacefill", "ball-and-stick", "sticks", "cartoon"};
    for (size_t i = 0; i < 2 * GESSO_COUNT(styles); i++) {
        gesso_layer base = {NULL, styles[i / 2], .color = "rainbow"},
                    added = {"x > 6", "sticks", .color = "#ff0000"};
        put_peptide((peptide_desc){'A', 12, -60, -45, .is_trace = false});
        use(take_molecule(""));
        gesso_figure *figure = show_two(base, added);
        picture before = seen(WIDE);
        put_peptide((peptide_desc){'A', i % 2 ? 12 : 9, -119, 113, .is_trace = false});
        use(take_molecule(""));
        assert_ok(gesso_figure_update(figure, molecule, NULL, &error));
        picture updated = seen(WIDE);
        show_two(base, added);
        assert_int_equal(count_different(updated, seen(WIDE), 0), 0);
        assert_true(count_different(updated, before, 0) > 50);
    }
}

static void a_hit_names_its_atom_where_it_now_is(void **state) {
    (void)state;
    use_row(TWO_COPIES);
    gesso_figure *figure = show(NULL, "spacefill", NULL);
    const float shift[16] = {[0] = 1, [5] = 1, [10] = 1, [12] = 2, [15] = 1};
    assert_ok(gesso_figure_update(figure, molecule, shift, &error));
    gesso_hit hit;
    gesso_atom_site site;
    gesso_view view = {FRONT, SIDE, SIDE, .tile = {180, 40, 1, 1}};
    assert_ok(gesso_scene_find_hits(scene, &view, &hit, &error));
    assert_true(gesso_figure_identify(figure, molecule, &hit, &site));
    assert_string_equal(site.name, "B/SER 3A/OG");
    assert_true(site.atom == 2 && site.position[0] == 8 && site.position[1] == -6);
    view.tile.y = 190;
    assert_ok(gesso_scene_find_hits(scene, &view, &hit, &error));
    assert_false(gesso_figure_identify(figure, molecule, &hit, &site));
}

static void sites_are_drawn_atoms_or_their_residues_middles(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        put_atom(formatted("%c LIG 7 C%d C", "AB"[i / 3], i), 1.5 * i, 0, 0);
    }
    use(take_molecule(TWO_COPIES));
    gesso_figure *figure = show("chain B", NULL, NULL);
    gesso_atom_site sites[6];
    size_t count;
    assert_ok(gesso_figure_find_sites(figure, molecule, "resi 7", true, sites, 6, &count, &error));
    assert_int_equal(count, 2);
    assert_string_equal(sites[1].residue, "B/LIG 7");
    assert_true(sites[1].position[0] == 6 && sites[1].position[1] == -6);
    assert_ok(gesso_figure_find_sites(figure, molecule, "resi 7", false, sites, 6, &count, &error));
    assert_int_equal(count, 6);
    assert_false(
        gesso_figure_find_sites(figure, molecule, "resi 7", false, sites, 5, &count, &error));
    assert_contains(error.message, "more than 5");
}

static void the_longest_axis_lies_along_the_frame_and_boxes_stand_on_z(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        put_atom(formatted("A LIG %d C1 C", i), i & 1 ? 6 : 0, i & 2 ? 2 : 0, i & 4 ? 10 : 0);
    }
    use(take_molecule("CRYST1   20.000   20.000   20.000  90.00  90.00  90.00 P 1\n"));
    gesso_framing wide = {.aspect = 2}, tall = {.aspect = 0.5F}, boxed = {0};
    gesso_figure_orient(show(NULL, NULL, NULL), &wide);
    gesso_figure_orient(show(NULL, NULL, NULL), &tall);
    assert_true(fabsf(wide.to_eye[1]) > 0.999F && fabsf(wide.up[0]) > 0.999F);
    assert_true(fabsf(tall.to_eye[1]) > 0.999F && fabsf(tall.up[2]) > 0.999F);
    gesso_figure_orient(try_figure((gesso_figure_desc){.shows_cell = true}), &boxed);
    assert_true(boxed.up[2] == 1 && boxed.to_eye[0] * boxed.to_eye[1] * boxed.to_eye[2] != 0);
}

static void a_square_sheet_is_seen_face_on_and_not_on_its_corner(void **state) {
    (void)state;
    for (int i = 0; i < 25; i++) {
        put_atom(formatted("A LIG %d C1 C", i), i % 5 + 0.2 * (i == 24),
                 floor(i / 5.0) + 0.2 * (i == 24), 0);
    }
    use(take_molecule("CRYST1   20.000   20.000   20.000  90.00  90.00  90.00 P 1\n"));
    gesso_framing framing = {.to_eye = {0, 0, 1}, .up = {0, 1, 0}};
    gesso_figure_orient(try_figure((gesso_figure_desc){.shows_cell = true}), &framing);
    assert_true(framing.to_eye[2] == 1 && framing.up[1] == 1);
}

static int redness(uint32_t color) {
    return (int)(color >> 16) - (int)(color & 0xff);
}

static void negative_charge_is_red_and_positive_blue(void **state) {
    (void)state;
    const char *const cases[][2] = {{"q", ""}, {"initial_charges", ""}, {"potential", ":-0.2,3"}};
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        use(load_molecule(write_text(
            "q.xyz",
            formatted(
                "3\nProperties=species:S:1:pos:R:3:%s:R:1\nC -6 0 0 -0.4\nC 0 0 0 0\nC 6 0 0 2\n",
                cases[i][0]))));
        show(NULL, "spacefill", formatted("column:%s%s", cases[i][0], cases[i][1]));
        assert_true(redness(color_at(-6, 0)) > 30 && redness(color_at(6, 0)) < -60);
        assert_true(abs(redness(color_at(0, 0))) < 8);
    }
}

/* CIE 1976, which is not the measure that the library uses. */
static gesso_vector cielab(uint32_t color) {
    double c[3];
    for (int i = 0; i < 3; i++) {
        c[i] = pow(((color >> (16 - 8 * i) & 0xff) / 255.0 + 0.055) / 1.055, 2.4);
    }
    double x = cbrt((0.4124 * c[0] + 0.3576 * c[1] + 0.1805 * c[2]) / 0.9505);
    double y = cbrt(0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2]);
    double z = cbrt((0.0193 * c[0] + 0.1192 * c[1] + 0.9505 * c[2]) / 1.089);
    return (gesso_vector){116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

static void assert_distinct_legend(const char *select, const char *scheme, size_t count) {
    const gesso_legend *legend = gesso_figure_legend(show(select, "spacefill", scheme), 0);
    assert_true(count ? legend->count == count : legend->is_cut_short);
    for (size_t a = 0; a < legend->count; a++) {
        for (size_t b = 0; b < a; b++) {
            const gesso_legend_entry *entries = legend->entries;
            gesso_vector difference =
                gesso_vector_subtract(cielab(entries[a].color), cielab(entries[b].color));
            require(gesso_vector_length(difference) > 10, "by %s, %s is like %s", scheme,
                    entries[a].text, entries[b].text);
        }
    }
}

static void no_legend_has_two_things_in_nearly_one_colour(void **state) {
    (void)state;
    const char *const elements[] = {"Ag", "C", "Pt", "La", "Ce", "Fe", "Cu", "O", "Au", "S"};
    const char *const residues[] = {"LYS", "DG",  "DC",  "ASP", "CYS",
                                    "DT",  "HEM", "NAG", "ATP", "GOL"};
    for (int count = 20; count <= 40; count += 20) {
        for (int i = 0; i < count; i++) {
            put_atom(formatted("%c %s 1 X1 %s", i < 26 ? 'A' + i : 'a' + i - 26, residues[i % 10],
                               elements[i % 10]),
                     4 * i, 0, 0);
        }
        use(take_molecule(""));
        assert_distinct_legend(NULL, "element", 10);
        assert_distinct_legend(NULL, "residue", 10);
        assert_distinct_legend(NULL, "chain", count == 20 ? 20 : 5);
        assert_distinct_legend("chain G+H+I+J+Q+R+S+T", "chain", 8);
    }
    for (int i = 0; i < 26; i++) {
        put_atom(formatted("%c LIG 1 C1 C", 'A' + i), 4 * i, 0, 0);
    }
    use(take_molecule(""));
    assert_distinct_legend(NULL, "chain", 0);
    const char *header =
        "REMARK 350 BIOMOLECULE: 1\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: A, B\n";
    for (int i = 0; i < 3 * 24; i++) {
        header =
            formatted("%sREMARK 350   BIOMT%d %3d  %d.000000  %d.000000  %d.000000  %13.5f\n",
                      header, i % 3 + 1, i / 3 + 1, i % 3 == 0, i % 3 == 1, i % 3 == 2, 2.0 * i);
    }
    use_row(header);
    assert_distinct_legend(NULL, "copy", 24);
    const char *dump = "ITEM: NUMBER OF ATOMS\n20\nITEM: ATOMS type x y z\n";
    for (int type = 1; type <= 20; type++) {
        dump = formatted("%s%d %d 0 0\n", dump, type, type);
    }
    use(load_molecule(write_text("types.dump", dump)));
    assert_distinct_legend(NULL, "element", 20);
}

static void the_many_chains_of_a_capsid_share_an_entry_for_each_protein(void **state) {
    (void)state;
    const char *header = "";
    for (int i = 0; i < 9; i++) {
        header =
            formatted("%sREMARK 350   BIOMT%d %3d  %d.000000  %d.000000  %d.000000  %13.5f\n",
                      header, i % 3 + 1, i / 3 + 1, i % 3 == 0, i % 3 == 1, i % 3 == 2, 9.0 * i);
    }
    for (int i = 0; i < 12; i++) {
        put_atom(formatted("%c %s 1 CA C", "ABCDEFGHPQRZ"[i], i < 2 ? "ALA" : "GLY"), 5 * i, 0, 0);
    }
    use(take_molecule(header));
    assert_string_equal(legend_text(show(NULL, "spacefill", "chain")), "Chain: A-B C-H, P-R, Z");
    assert_distinct_legend(NULL, "chain", 2);
    assert_distinct_legend("copy 1", "chain", 12);
}

static void strays_too_far_out_to_keep_their_shape_are_not_drawn_alone(void **state) {
    (void)state;
    const char *text = "32\n\nS 1e7 0 0\nS 1e7 2 0\n";
    for (int i = 0; i < 30; i++) {
        text = formatted("%sC %d 0 0\n", text, 2 * i);
    }
    use(load_molecule(write_text("far.xyz", text)));
    show(NULL, NULL, NULL);
    assert_null(try_figure((gesso_figure_desc){.base.select = "element S"}));
    assert_contains(error.message, "past the limit of 250000 from the origin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_sheet_is_seen_face_on_and_not_on_its_corner),
        cmocka_unit_test(each_style_has_its_radii),
        cmocka_unit_test(a_cartoon_keeps_its_ligands_until_a_layer_takes_them),
        cmocka_unit_test(a_later_layer_recolours_or_restyles_its_atoms),
        cmocka_unit_test(categories_match_their_legends),
        cmocka_unit_test(confidence_falls_into_four_bands),
        cmocka_unit_test(a_rainbow_runs_from_blue_to_red),
        cmocka_unit_test(copies_have_colours_and_radii_of_their_own),
        cmocka_unit_test(a_column_of_both_signs_is_mapped_about_zero),
        cmocka_unit_test(other_residues_differ_by_name),
        cmocka_unit_test(numbered_particles_get_no_bonds),
        cmocka_unit_test(solvent_is_hidden_unless_asked_for_or_alone),
        cmocka_unit_test(what_is_missing_is_an_error_unless_allowed),
        cmocka_unit_test(an_update_equals_a_fresh_figure),
        cmocka_unit_test(a_hit_names_its_atom_where_it_now_is),
        cmocka_unit_test(sites_are_drawn_atoms_or_their_residues_middles),
        cmocka_unit_test(the_longest_axis_lies_along_the_frame_and_boxes_stand_on_z),
        cmocka_unit_test(negative_charge_is_red_and_positive_blue),
        cmocka_unit_test(no_legend_has_two_things_in_nearly_one_colour),
        cmocka_unit_test(the_many_chains_of_a_capsid_share_an_entry_for_each_protein),
        cmocka_unit_test(strays_too_far_out_to_keep_their_shape_are_not_drawn_alone),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
