/* What is joined is drawn joined, and what is not is drawn apart: by counting regions of pixels. */
#include "figure_fixture.h"

#include "base/memory.h"

enum {
    SIDE = 400
};

static gesso_figure *figure;
static const gesso_camera CAMERA = {.eye = {0, 0, 100}, .ortho_height = 40};

/* At ten pixels an ångström. A second layer is left out unless it has a selection. */
static picture draw(gesso_layer base, gesso_layer added) {
    gesso_scene_clear(scene);
    gesso_figure_desc desc = {base, &added, .layer_count = added.select != NULL};
    figure = gesso_scene_add_molecule(scene, molecule, &desc, &error);
    assert_ok(figure);
    return scene_picture(scene, CAMERA,
                         (gesso_capture_desc){SIDE, SIDE, 1, .background = "transparent"});
}

static picture draw_alone(const char *style) {
    return draw((gesso_layer){.style = style, .color = "#0000ff"}, (gesso_layer){0});
}

/* The 4-connected regions of opaque pixels, or else of clear ones. */
static int count_regions(picture image, bool is_opaque) {
    int *stack = keep(calloc((size_t)4 * SIDE * SIDE, sizeof *stack));
    bool *is_seen = keep(calloc(SIDE, SIDE));
    int count = 0;
    for (int first = 0; first < SIDE * SIDE; first++) {
        size_t depth = 0, size = 0;
        for (stack[depth++] = first; depth > 0;) {
            int at = stack[--depth], x = at % SIDE, y = at / SIDE;
            if (is_seen[at] || (pixel_at(image, x, y)[3] > 127) != is_opaque) {
                continue;
            }
            is_seen[at] = true;
            size++;
            stack[depth++] = at - (x > 0);
            stack[depth++] = at + (x < SIDE - 1);
            stack[depth++] = at - SIDE * (y > 0);
            stack[depth++] = at + SIDE * (y < SIDE - 1);
        }
        count += size > 2;
    }
    return count;
}

static size_t count_opaque(picture image) {
    return find_color(image, 0, 255).count;
}

/* A strand along x that is pleated in y, where its ribbon cuts the corners. Residue 4 is a serine
 * whose side chain points up. */
static void put_strand(void) {
    for (int i = 1; i <= 7; i++) {
        double x = 3.3 * (i - 4), y = i % 2 ? -1 : 1;
        put_atom(formatted("A SER %d CA C", i), x, y, 0);
        if (i == 4) {
            put_atom("A SER 4 CB C", x, 2.5, 0);
            put_atom("A SER 4 OG O", x, 3.9, 0);
        }
    }
}

static const char STRAND[] = "SHEET    1   A 2 SER A   1  SER A   7  0\n";

static void a_bond_between_layers_is_half_in_each(void **state) {
    (void)state;
    put_atom("A HIS 1 C1 C", -3.4, 0, 0);
    put_atom("A HIS 1 NE2 N", -2.1, 0, 0);
    put_atom("A HEM 2 FE Fe", 0, 0, 0);
    put_atom("A HEM 2 NA N", 2, 0, 0);
    use(take_molecule(""));
    const char *const styles[] = {"sticks", "ball-and-stick"};
    for (size_t i = 0; i < GESSO_COUNT(styles); i++) {
        picture image = draw((gesso_layer){"resn HIS", "sticks", .color = "#0000ff"},
                             (gesso_layer){"resn HEM", styles[i], .color = "#ff0000"});
        assert_int_equal(count_regions(image, true), 1);
        assert_float_equal(find_color(image, RED, 0).left, SIDE / 2.0 - 10.5, 3);
    }
    picture image = draw((gesso_layer){"resn HIS", "sticks", .color = "#0000ff"}, (gesso_layer){0});
    assert_float_equal(find_color(image, BLUE, 0).right, SIDE / 2.0 - 21 + 2.5, 1);
}

static void only_copies_that_show_both_ends_get_the_bond(void **state) {
    (void)state;
    put_atom("A LIG 1 C1 C", -1.5, 0, 0);
    put_atom("A LIG 1 C2 C", 0, 0, 0);
    put_atom("A LIG 1 C3 C", 1.5, 0, 0);
    const char *header = "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n";
    for (int i = 0; i < 6; i++) {
        header = formatted("%sREMARK 350   BIOMT%d %3d  %d.000000  %d.000000  %d.000000  %13.5f\n",
                           header, i % 3 + 1, i / 3 + 1, i % 3 == 0, i % 3 == 1, i % 3 == 2,
                           i == 4 ? 5.0 : 0);
    }
    use(take_molecule(header));
    picture image = draw((gesso_layer){"name C1+C2", .style = "sticks"},
                         (gesso_layer){"name C3 and copy 2", "sticks", .color = "red"});
    assert_int_equal(count_regions(image, true), 2);
    assert_int_equal(pixel_at(image, SIDE / 2 + 5, SIDE / 2)[3], 0);
    assert_int_equal(pixel_at(image, SIDE / 2 + 5, SIDE / 2 - 50)[3], 255);
}

static void a_side_chain_reaches_its_ribbon_with_or_without_its_trace(void **state) {
    (void)state;
    put_strand();
    use(take_molecule(STRAND));
    const char *const selections[] = {"sidechain", "resi 4"};
    for (size_t i = 0; i < GESSO_COUNT(selections); i++) {
        picture image = draw((gesso_layer){NULL, "cartoon", .color = "#0000ff"},
                             (gesso_layer){selections[i], "sticks", .color = "#ff0000"});
        assert_int_equal(count_regions(image, true), 1);
        assert_float_equal(find_color(image, RED, 0).top, SIDE / 2.0 - 41.5, 1);
    }
    gesso_hit hit;
    gesso_atom_site site;
    gesso_view view = {CAMERA, SIDE, SIDE, .tile = {SIDE / 2, SIDE / 2 + 6, 1, 1}};
    assert_ok(gesso_scene_find_hits(scene, &view, &hit, &error));
    assert_true(gesso_figure_identify(figure, molecule, &hit, &site));
    assert_string_equal(site.name, "A/SER 4/CA");
}

static void a_cartoon_shows_the_side_chain_that_holds_a_ligand(void **state) {
    (void)state;
    for (int is_bonded = 0; is_bonded < 2; is_bonded++) {
        put_strand();
        put_atom("A MAN 20 C1 C", 0, is_bonded ? 5.3 : 7, 0);
        put_atom("A MAN 20 C2 C", 0, is_bonded ? 6.8 : 8.5, 0);
        use(take_molecule(STRAND));
        picture images[] = {draw_alone("cartoon"),
                            draw((gesso_layer){"polymer", .style = "cartoon"},
                                 (gesso_layer){"resn MAN", .style = "ball-and-stick"})};
        for (size_t i = 0; i < GESSO_COUNT(images); i++) {
            assert_int_equal(count_regions(images[i], true), 2 - is_bonded);
            assert_int_equal(pixel_at(images[i], SIDE / 2, SIDE / 2 - 30)[3], 255 * is_bonded);
        }
    }
}

static void a_gap_is_dashed_and_a_ring_is_closed(void **state) {
    (void)state;
    for (int i = 0; i < 9; i++) {
        if (i < 3 || i > 5) {
            put_atom(formatted("A GLY %d CA C", i + 1), 3.5 * (i - 4), 0, 0);
        }
    }
    use(take_molecule(""));
    assert_in_range(count_regions(draw_alone("cartoon"), true), 8, 14);
    picture halves = draw((gesso_layer){NULL, "cartoon", .color = "#0000ff"},
                          (gesso_layer){"resi 7-9", NULL, .color = "#ff0000"});
    assert_in_range(count_regions(halves, true), 8, 14);
    assert_int_equal(
        count_regions(draw((gesso_layer){"resi 1-3", .style = "cartoon"}, (gesso_layer){0}), true),
        1);
    for (int is_closed = 0; is_closed < 2; is_closed++) {
        for (int i = 0; i < 27 + 3 * is_closed; i++) {
            put_atom(formatted("A GLY %d %s", i / 3, (const char *[]){"N N", "CA C", "C C"}[i % 3]),
                     6.5 * cos(i * M_PI / 15), 6.5 * sin(i * M_PI / 15), 0);
        }
        use(take_molecule(""));
        assert_int_equal(count_regions(draw_alone("cartoon"), false), 1 + is_closed);
    }
}

static void a_base_is_found_whatever_its_atoms_are_called(void **state) {
    (void)state;
    static const char *const RING[] = {"N1", "C2", "N3", "C4", "C5", "C6"};
    size_t areas[2];
    for (int is_renamed = 0; is_renamed < 2; is_renamed++) {
        for (int number = 0; number < 3; number++) {
            put_atom(formatted("A DC %d C4' C", number), 0, 6 * number - 6, 0);
            for (int i = 0; i < 6; i++) {
                put_atom(formatted("A DC %d %s%s %c", number, RING[i], is_renamed ? "X" : "",
                                   RING[i][0]),
                         5 - 1.4 * cos(i * M_PI / 3), 6 * number - 6 + 1.4 * sin(i * M_PI / 3), 0);
            }
        }
        use(take_molecule(""));
        areas[is_renamed] = count_opaque(draw_alone("cartoon"));
    }
    /* Each base is more than a hexagon of side 1.7. */
    assert_true(areas[0] > 12 * 14 * 10 + 3 * 750);
    assert_float_equal(areas[1], areas[0], 10);
}

/* How many separate lines cross a column of pixels. */
static int count_lines(picture image, int x) {
    int count = 0;
    for (int y = 1; y < SIDE; y++) {
        count += pixel_at(image, x, y)[3] > 0 && pixel_at(image, x, y - 1)[3] == 0;
    }
    return count;
}

static void orders_are_lines_unless_turned_off(void **state) {
    (void)state;
    for (int order = 1; order <= 4; order++) {
        use(load_molecule(
            write_text("a.sdf", formatted("\n\n\n  3  2  0 V2000\n -1 0 0 C\n 1 0 0 C\n 2 -1 0 C\n "
                                          " 1  2  %d\n  2  3  1\nM  END\n",
                                          order))));
        for (int is_off = 0; is_off < 2; is_off++) {
            draw((gesso_layer){.settings = is_off ? "orders=off" : NULL}, (gesso_layer){0});
            picture image =
                scene_picture(scene, (gesso_camera){.eye = {0, 0, 100}, .ortho_height = 5},
                              (gesso_capture_desc){SIDE, SIDE, 1, .background = "transparent"});
            assert_int_equal(count_lines(image, SIDE / 2), is_off ? 1 : order == 4 ? 2 : order);
        }
    }
    assert_false(gesso_layer_check(&(gesso_layer){.settings = "orders=2"}, &error));
}

static void no_stick_crosses_the_box(void **state) {
    (void)state;
    put_atom("A LIG 1 C1 C", -9.5, 0, 0);
    put_atom("A LIG 1 C2 C", 9, 0, 0);
    put_atom("A LIG 1 C3 C", 7.5, 0, 0);
    use(take_molecule("CRYST1   20.000   20.000   20.000  90.00  90.00  90.00 P 1\n"));
    size_t bonds;
    assert_ok(gesso_molecule_count_bonds(molecule, &bonds, &error));
    assert_int_equal(bonds, 2);
    assert_int_equal(count_regions(draw_alone("sticks"), true), 2);
    assert_ok(
        gesso_molecule_move(molecule, (float[]){1.5F, 0, 0, 0, 0, 0, -1.5F, 0, 0}, NULL, &error));
    assert_int_equal(count_regions(draw_alone("sticks"), true), 1);
}

static void virtual_sites_are_hidden_unless_asked_for(void **state) {
    (void)state;
    put_atom("A SOL 1 OW -", 0, 0, 0);
    put_atom("A SOL 1 MW -", 5, 0, 0);
    use(take_molecule(""));
    const char *const selections[] = {NULL, "water", "water or virtual", "all"};
    for (size_t i = 0; i < GESSO_COUNT(selections); i++) {
        picture image = draw((gesso_layer){selections[i], .style = "spacefill"}, (gesso_layer){0});
        assert_int_equal(count_regions(image, true), 1 + i / 2);
        assert_int_equal(gesso_figure_count_hidden_sites(figure), i < 2);
    }
}

static void a_layer_can_show_another_alternate_location(void **state) {
    (void)state;
    put_atom("A LIG 1 C1 C", 0, 0, 0);
    put_atom("A LIG 1 C2 C B", 1.5, 0, 0);
    put_atom("A LIG 1 C2 C A", -1.5, 0, 0);
    use(take_molecule(""));
    assert_float_equal(find_color(draw_alone("sticks"), BLUE, 0).right, SIDE / 2.0 + 2.5, 1);
    picture image =
        draw((gesso_layer){.style = "sticks"}, (gesso_layer){"altloc B", .color = "#ff0000"});
    assert_int_equal(count_regions(image, true), 1);
    assert_float_equal(find_color(image, RED, 0).right, SIDE / 2.0 + 17.5, 1);
}

static void a_translucent_layer_keeps_the_atoms_that_another_style_draws(void **state) {
    (void)state;
    put_atom("A LIG 1 C1 C", 0, 0, 0);
    use(take_molecule(""));
    picture image = draw((gesso_layer){NULL, "spacefill", "#0000ff", "opacity=0.5"},
                         (gesso_layer){"all", "ball-and-stick", .color = "#ff0000"});
    assert_color(pixel_at(image, SIDE / 2 + 10, SIDE / 2), 0, 0, 255, 128, 2);
    assert_true(pixel_at(image, SIDE / 2, SIDE / 2)[0] > 100);
    image = draw((gesso_layer){NULL, "spacefill", .color = "#0000ff"},
                 (gesso_layer){"all", NULL, "#ff0000", "opacity=0.5"});
    assert_color(pixel_at(image, SIDE / 2, SIDE / 2), 255, 0, 0, 128, 2);
}

static void glass_round_a_cartoon_leaves_all_of_it_as_it_was(void **state) {
    (void)state;
    put_strand();
    put_atom("A MAN 20 C1 C", 0, 5.3, 0);
    put_atom("A MAN 20 C2 C", 0, 6.8, 0);
    use(take_molecule(STRAND));
    picture alone = draw_alone("cartoon");
    picture inside = draw((gesso_layer){.style = "cartoon"},
                          (gesso_layer){"all", "spacefill", "white", "opacity=0.2"});
    size_t wrong = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        wrong += (alone.rgba[4 * i + 3] > 127) != (inside.rgba[4 * i + 3] > 127);
    }
    assert_int_equal(wrong, 0);
    assert_in_range(pixel_at(inside, SIDE / 2 + 10, SIDE / 2 - 68)[3], 49, 53);
}

static void confidence_may_be_a_fraction(void **state) {
    (void)state;
    const char *const residues[] = {"GLY", "GLY", "GLY", "GLY"};
    use(gesso_molecule_create(
        &(gesso_molecule_arrays){
            4, (float[]){-6, 0, 0, -2, 0, 0, 2, 0, 0, 6, 0, 0}, (uint8_t[]){6, 6, 6, 6},
            .b_factors = (float[]){0.95F, 0.8F, 0.6F, 0.3F}, .residue_names = residues},
        &error));
    picture image = draw((gesso_layer){NULL, "spacefill", .color = "plddt"}, (gesso_layer){0});
    for (int band = 0; band < 4; band++) {
        patch found = find_color(image, gesso_figure_legend(figure, 0)->entries[band].color, 0);
        assert_float_equal(found.x, SIDE / 2.0 + 40 * band - 60, 1);
    }
    draw((gesso_layer){.select = "plddt > 70"}, (gesso_layer){.select = "plddt < 0.5"});
    assert_true(gesso_figure_count_atoms(figure, 0) == 2 &&
                gesso_figure_count_atoms(figure, 1) == 1);
}

static void segments_of_one_chain_are_selected_and_coloured(void **state) {
    (void)state;
    use(load_molecule(write_text(
        "a.pdb",
        "ATOM      1  CA  GLY P   1      -5.000   0.000   0.000  1.00  0.00      PROA\n"
        "ATOM      2  CA  GLY P   1       5.000   0.000   0.000  1.00  0.00      PROB\n")));
    picture image =
        draw((gesso_layer){"chain P", "spacefill", .color = "segment"}, (gesso_layer){0});
    const gesso_legend *legend = gesso_figure_legend(figure, 0);
    assert_string_equal(legend->entries[1].text, "PROB");
    assert_float_equal(find_color(image, legend->entries[1].color, 0).x, SIDE / 2.0 + 50, 1);
    image = draw((gesso_layer){"segid PROA", "spacefill", .color = "#ff0000"}, (gesso_layer){0});
    assert_float_equal(find_color(image, RED, 0).x, SIDE / 2.0 - 50, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bond_between_layers_is_half_in_each),
        cmocka_unit_test(only_copies_that_show_both_ends_get_the_bond),
        cmocka_unit_test(a_side_chain_reaches_its_ribbon_with_or_without_its_trace),
        cmocka_unit_test(a_cartoon_shows_the_side_chain_that_holds_a_ligand),
        cmocka_unit_test(a_gap_is_dashed_and_a_ring_is_closed),
        cmocka_unit_test(a_base_is_found_whatever_its_atoms_are_called),
        cmocka_unit_test(orders_are_lines_unless_turned_off),
        cmocka_unit_test(no_stick_crosses_the_box),
        cmocka_unit_test(virtual_sites_are_hidden_unless_asked_for),
        cmocka_unit_test(a_layer_can_show_another_alternate_location),
        cmocka_unit_test(a_translucent_layer_keeps_the_atoms_that_another_style_draws),
        cmocka_unit_test(glass_round_a_cartoon_leaves_all_of_it_as_it_was),
        cmocka_unit_test(confidence_may_be_a_fraction),
        cmocka_unit_test(segments_of_one_chain_are_selected_and_coloured),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
