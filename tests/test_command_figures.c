/* The command's options for molecules, on three atoms whose places in the picture are known. */
#include "support/molecule_support.h"
#include "support/patches.h"
#include "support/server.h"

#include <math.h>

enum {
    RED = 0xff0000,
    BLUE = 0x0000ff
};

/* Ten pixels an ångström, with the origin at (100, 100). */
#define FLAT "--look", "flat", "--no-ao", "--samples", "1", "--size", "200x200", "-o", "out.png"
#define FRONT FLAT, "--eye", "0,0,100", "--target", "0,0,0", "--ortho", "20"
/* The carbon is red and all else blue. */
#define MARKED "--style", "spacefill", "--color", "#0000ff", "--add", "element C; ; #ff0000"
#define draw(...) drawn(run_gesso(__VA_ARGS__))

static const char ATOMS[] =
    "CRYST1    8.000    6.000    4.000  90.00  90.00  90.00 P 1\n"
    "HETATM    1  C1  LIG A   1      -5.000   0.000   3.000  1.00  0.00           C\n"
    "HETATM    2  N1  LIG B   2       5.000   0.000  -3.000  1.00  0.00           N\n"
    "HETATM    3  O   HOH B   3       0.000   6.000   0.000  1.00  0.00           O\n";
static const char FRAMES[] = "3\n\nC -5 0 0\nN 5 0 0\nO 0 6 0\n3\n\nC 2 -4 0\nN 5 0 0\nO 0 6 0\n";

static int start(void **state) {
    write_text("atoms.pdb", ATOMS);
    write_text("frames.xyz", FRAMES);
    return start_server(state);
}

static picture drawn(outcome result) {
    require(result.status == 0, "%s", result.errors);
    return read_png(scratch_path("out.png"));
}

static void assert_disc(picture image, uint32_t color, double x, double y, double radius) {
    patch found = find_color(image, color, 0);
    assert_float_equal(found.x, x, 0.6);
    assert_float_equal(found.y, y, 0.6);
    assert_float_equal(sqrt((double)found.count / M_PI), radius, 0.5);
}

static void selections_styles_and_colours_layer(void **state) {
    (void)state;
    picture image = draw("atoms.pdb", FRONT, "--select", "chain A", "--style", "spacefill",
                         "--color", "#ff0000", "--add", " resi 2 ; ball-and-stick ; #0000ff ");
    assert_disc(image, RED, 50, 100, 17);
    assert_disc(image, BLUE, 150, 100, 15.5 / 4);
    image =
        draw("atoms.pdb", FRONT, "--style", "spacefill", "--color", "element", "--add", "water");
    assert_disc(image, gesso_element_at(8)->color, 100, 40, 15.2);
}

static void a_caption_counts_frames_and_a_text_has_its_colour(void **state) {
    (void)state;
    picture counted =
        draw("frames.xyz", FRONT, "--frame", "1", "--caption", "{frame} {frame*0.5} {x}");
    assert_int_equal(
        count_different(counted,
                        draw("frames.xyz", FRONT, "--frame", "1", "--caption", "1 0.50 {x}"), 0),
        0);
    assert_true(count_different(counted, draw("frames.xyz", FRONT, "--frame", "1"), 0) > 0);
    patch text = find_color(
        draw("frames.xyz", FRONT, "--text", "element C; HH; color=#00ff00; size=2"), 0x00ff00, 40);
    assert_true(text.count > 0 && hypot(text.x - 50, text.y - 100) < 60);
}

static void rocking_turns_as_a_sine(void **state) {
    (void)state;
    assert_int_equal(
        run_gesso("atoms.pdb", FRONT, MARKED, "--rock", "30", "--frames", "4", "-o", "r%d.png")
            .status,
        0);
    for (int frame = 0; frame < 4; frame++) {
        double angle = M_PI / 6 * sin(frame * M_PI / 2);
        assert_disc(read_png(scratch_path(formatted("r%d.png", frame))), RED,
                    100 - 50 * cos(angle) + 30 * sin(angle), 100, 17);
    }
}

/* A straight trace along x, whose B-factors are 10 and then 30, with one of 900 at its far end. */
static void write_rod(void) {
    const char *text = "";
    for (int i = 0; i < 40; i++) {
        text =
            formatted("%sATOM  %5d  CA  GLY A%4d    %8.3f   0.000   0.000  1.00%6.2f           C\n",
                      text, i + 1, i + 1, 3.8 * (i - 19.5),
                      i == 39  ? 900.0
                      : i < 20 ? 10.0
                               : 30.0);
    }
    write_text("rod.pdb", text);
}

static size_t thickness_at(picture image, int x) {
    size_t count = 0;
    for (int y = 0; y < image.height; y++) {
        count += pixel_at(image, x, y)[2] != UINT8_MAX;
    }
    return count;
}

static void tubes_putty_and_scales_have_their_sizes(void **state) {
    (void)state;
    write_rod();
    picture tube = draw("rod.pdb", FRONT, "--style", "tube", "--color", "gray80");
    assert_in_range(thickness_at(tube, 50), 7, 9);
    assert_true(find_color(tube, 0xcecece, 0).count > 1000);
    assert_in_range(
        thickness_at(draw("rod.pdb", FRONT, "--style", "tube", "--add", "all;; red; width=2"), 50),
        15, 17);
    assert_in_range(thickness_at(draw("rod.pdb", FRONT, "--all-models", "--color", "red"), 50), 2,
                    3);
    picture putty = draw("rod.pdb", FRONT, "--style", "putty");
    assert_true(thickness_at(putty, 170) > thickness_at(putty, 30));
    /* The outlier has no say in the colours. */
    assert_int_equal(
        count_different(putty,
                        draw("rod.pdb", FRONT, "--style", "putty", "--color", "bfactor:10,30"), 0),
        0);
    assert_disc(draw("atoms.pdb", FRONT, "--add", "element C; spacefill; marine; scale=0.5"),
                0x0080ff, 50, 100, 8.5);
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_failure(run_gesso("atoms.pdb", FLAT, "--select", "chain Z"), 1,
                   "atoms.pdb: no atom matches 'chain Z'");
    assert_failure(run_gesso("atoms.pdb", FLAT, "--zoom", "resn HEM"), 1, "no atom matches");
    assert_failure(run_gesso("atoms.pdb", FLAT, "--label", "resn HEM"), 1, "no atom matches");
    assert_failure(run_gesso("atoms.pdb", FLAT, "--color", "chian"), 2, "cannot colour by 'chian'");
    assert_failure(run_gesso("frames.xyz", FLAT, "--cell"), 1, "unit cell");
    assert_failure(run_gesso("atoms.pdb", FLAT, "--select", "protien"), 2, ">>protien<<");
    assert_failure(run_gesso("atoms.pdb", FLAT, "--add", "all; ribbon"), 2, "no style 'ribbon'");
    assert_failure(run_gesso("atoms.pdb", FLAT, "--cut", "slab"), 2, "slab:THICKNESS");
}

static void of_several_files_one_is_enough_to_match(void **state) {
    (void)state;
    picture image =
        draw("frames.xyz", "atoms.pdb", FRONT, "--select", "resn LIG", MARKED, "--cell");
    assert_float_equal(find_color(image, BLUE, 0).x, 150, 1);
    assert_int_equal(run_gesso("frames.xyz", "atoms.pdb", FLAT, "--label", "resn LIG").status, 0);
    assert_failure(run_gesso("frames.xyz", "atoms.pdb", FLAT, "--add", "resn HEM"), 1,
                   "no atom matches 'resn HEM'");
    assert_failure(run_gesso("frames.xyz", "frames.xyz", FLAT, "--cell"), 1, "unit cell");
}

static void hidden_solvent_takes_one_line(void **state) {
    (void)state;
    outcome result = run_gesso("atoms.pdb", FLAT);
    assert_contains(result.errors, "atoms.pdb: 1 atom");
    assert_contains(result.errors, "solvent");
    assert_string_equal(strchr(result.errors, '\n'), "\n");
    assert_string_equal(run_gesso("atoms.pdb", FLAT, "--select", "all").errors, "");
    assert_string_equal(run_gesso("atoms.pdb", "frames.xyz", FLAT, "-o", "{name}.png").errors,
                        result.errors);
}

static void info_counts_the_selection(void **state) {
    (void)state;
    assert_contains(run_gesso("atoms.pdb", "--info", "--select", "chain B").output,
                    "\"selected_atoms\":2");
    assert_null(strstr(run_gesso("atoms.pdb", "--info").output, "selected_atoms"));
}

static void info_names_the_chains_and_ligands(void **state) {
    (void)state;
    write_text(
        "site.pdb",
        formatted(
            "%s%s",
            "ATOM      1  CA  GLY P   1       0.000   0.000   0.000  1.00  0.00           C\n"
            "ATOM      2  CA  ALA P   2       3.800   0.000   0.000  1.00  0.00           C\n",
            strstr(ATOMS, "HETATM")));
    assert_contains(run_gesso("site.pdb", "--info").output,
                    "\"chains\":{\"P\":2},\"ligands\":{\"LIG\":2}");
}

static void a_frame_is_chosen_from_a_file_or_a_pipe(void **state) {
    (void)state;
    assert_disc(draw("frames.xyz", FRONT, MARKED), RED, 50, 100, 17);
    assert_disc(draw("frames.xyz", FRONT, MARKED, "--frame", "1"), RED, 120, 140, 17);
    assert_failure(run_gesso("frames.xyz", FLAT, "--frame", "2"), 1, "frames.xyz");
    pipe_to_standard_input(scratch_path("frames.xyz"));
    assert_disc(draw("-", "--format", "xyz", FRONT, MARKED, "--frame", "1"), RED, 120, 140, 17);
}

static void put_record(FILE *file, const void *data, uint32_t size) {
    fwrite(&size, sizeof size, 1, file);
    fwrite(data, size, 1, file);
    fwrite(&size, sizeof size, 1, file);
}

static void a_trajectory_moves_its_topology(void **state) {
    (void)state;
    uint32_t header[21] = {[1] = 2, [20] = 24};
    memcpy(header, (char[]){'C', 'O', 'R', 'D'}, 4);
    const float rows[6][3] = {{1, 5, 0}, {1, 0, 6}, {0}, {-3, 5, 0}, {-2, 0, 6}, {0}};
    FILE *file = fopen(scratch_path("run.dcd"), "wb");
    require(file, "cannot write run.dcd");
    put_record(file, header, sizeof header);
    put_record(file, (uint32_t[21]){1}, 84);
    put_record(file, &(uint32_t){3}, 4);
    for (size_t i = 0; i < 6; i++) {
        put_record(file, rows[i], sizeof *rows);
    }
    fclose(file);
    assert_disc(draw("atoms.pdb", "run.dcd", FRONT, MARKED), RED, 110, 90, 17);
    assert_disc(draw("atoms.pdb", "run.dcd", FRONT, MARKED, "--frame", "1"), RED, 70, 120, 17);
    assert_disc(draw("atoms.pdb", "run.dcd", "run.dcd", FRONT, MARKED, "--frame", "3"), RED, 70,
                120, 17);
    assert_failure(run_gesso("run.dcd", FLAT), 1, "must follow its topology");
}

static void an_entry_is_downloaded_and_drawn(void **state) {
    (void)state;
    const char *entry = "data_a loop_ _atom_site.type_symbol _atom_site.Cartn_x _atom_site.Cartn_y "
                        "_atom_site.Cartn_z\nC 1 2 3\n";
    size_t size;
    const char *gzip = read_bytes(write_gzip("entry.gz", entry, strlen(entry)), &size);
    reply("200 OK", gzip, size);
    assert_disc(draw("pdb:1abc", FRONT, MARKED), RED, 110, 80, 17);
    assert_contains(server.request, "GET /files/1abc.cif.gz ");
    reply("404 Not Found", "", 0);
    assert_failure(run_gesso("pdb:2abc", FLAT), 1, "404");
}

static void cuts_remove_atoms_and_their_labels(void **state) {
    (void)state;
    static const struct {
        const char *cut;
        bool keeps_front, keeps_back;
    } CASES[] = {{"plane", false, true},          {"plane:4", true, true},
                 {"slab:5", false, false},        {"slab:7", true, true},
                 {"wedge", true, true},           {"wedge:-6", false, true},
                 {"all:0,0,0,1,0,0", true, false}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        picture image =
            draw("atoms.pdb", FRONT, MARKED, "--cut", CASES[i].cut, "--label", "chain A");
        assert_int_equal(find_color(image, RED, 0).count > 0, CASES[i].keeps_front);
        assert_int_equal(find_color(image, 0x202328, 60).count > 0, CASES[i].keeps_front);
        assert_int_equal(find_color(image, BLUE, 0).count > 0, CASES[i].keeps_back);
    }
}

static void labels_name_the_chain_only_among_several(void **state) {
    (void)state;
    write_text("lone.pdb", formatted("%.*s", (int)(strstr(ATOMS, "HETATM    2") - ATOMS), ATOMS));
    int widths[2];
    for (int i = 0; i < 2; i++) {
        picture image = draw(i ? "atoms.pdb" : "lone.pdb", FRONT, MARKED, "--label", "chain A",
                             "--size", "800x800", "--label-color", "#00ff00");
        patch text = find_color(image, 0x00ff00, 60);
        widths[i] = text.right - text.left;
    }
    /* "LIG 1" and "A/LIG 1", in letters of 19 pixels. */
    assert_in_range(widths[0], 40, 55);
    assert_in_range(widths[1] - widths[0], 15, 25);
}

static void turns_are_right_handed_about_the_frames_axes(void **state) {
    (void)state;
    assert_disc(draw("atoms.pdb", FRONT, MARKED, "--turn", "90,0,0"), RED, 50, 130, 17);
    assert_disc(draw("atoms.pdb", FRONT, MARKED, "--turn", "0,90,0"), RED, 130, 100, 17);
    assert_disc(draw("atoms.pdb", FRONT, MARKED, "--turn", "0,0,90"), RED, 100, 150, 17);
    assert_disc(draw("atoms.pdb", FLAT, MARKED, "--up", "0,1,0", "--target", "0,0,0", "--ortho",
                     "20", "--turn", "0,90,0"),
                RED, 130, 100, 17);
}

static void the_camera_centres_and_zooms(void **state) {
    (void)state;
    assert_disc(draw("atoms.pdb", FLAT, MARKED, "--center", "chain A", "--ortho", "20"), RED, 100,
                100, 17);
    /* A selection spans four fifths of the 95% that a whole model would. */
    assert_disc(draw("atoms.pdb", FLAT, MARKED, "--zoom", "chain A", "--ortho", "auto"), RED, 100,
                100, 76);
    assert_disc(draw("atoms.pdb", FRONT, MARKED, "--zoom", "1.5"), RED, 25, 100, 25.5);
}

static void a_far_copy_is_named_and_leaves_the_picture_as_it_was(void **state) {
    (void)state;
    const char *const shifts[] = {"0.00000", "900000.00000", "-900000.00000"};
    picture near = {0};
    for (int run = 0; run < 3; run++) {
        const char *text =
            "REMARK 350 BIOMOLECULE: 1\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: A, B\n";
        for (int row = 0; row < 9; row++) {
            int copy = row / 3;
            int axis = row % 3;
            const char *shift = copy == 0                ? shifts[run]
                                : copy == 2 && axis == 1 ? "7.00000"
                                                         : "0.00000";
            text = formatted("%sREMARK 350   BIOMT%d %3d%10.6f%10.6f%10.6f%15s\n", text, axis + 1,
                             copy + 1, (double)(axis == 0), (double)(axis == 1),
                             (double)(axis == 2), shift);
        }
        write_text("copies.pdb", formatted("%s%s", text, ATOMS));
        outcome result =
            run_gesso("copies.pdb", FLAT, "--select", run ? "all" : "(water or all) and not copy 1",
                      "--color", "element");
        near = run ? near : drawn(result);
        assert_in_range(count_different(near, drawn(result), 0), 0, 20);
        assert_int_equal(
            strstr(result.errors, "copies.pdb: copy 1 of assembly 1 is too far") != NULL, run > 0);
    }
    assert_true(find_color(near, gesso_element_at(7)->color, 0).count > 100);
}

static void the_cell_has_its_edges(void **state) {
    (void)state;
    patch box = find_color(draw("atoms.pdb", FLAT, MARKED, "--cell", "--eye", "4,3,100", "--target",
                                "4,3,0", "--ortho", "10", "--size", "1000x1000"),
                           0x8a8f98, 0);
    assert_float_equal(box.right - box.left, 804, 1);
    assert_float_equal(box.bottom - box.top, 604, 1);
    assert_float_equal(box.count, 2 * (800 + 600) * 4, 400);
}

static void a_cut_leaves_the_cell_whole(void **state) {
    (void)state;
    const char *const paths[] = {"cpu", "gl"};
    for (int i = 0; i < 2; i++) {
        picture image = draw("atoms.pdb", FLAT, MARKED, "--cell", "--eye", "4,3,100", "--target",
                             "4,3,0", "--ortho", "20", "--size", "1000x1000", "--cut",
                             "all:2,0,0,-1,0,0", "--spheres", paths[i]);
        assert_int_equal(find_color(image, RED, 0).count, 0);
        assert_float_equal(find_color(image, 0x8a8f98, 0).left, 299, 1);
    }
}

static void the_model_makes_way_for_its_legend_only_if_it_must(void **state) {
    (void)state;
    FILE *file = fopen(scratch_path("sheet.xyz"), "w");
    require(file, "cannot write sheet.xyz");
    fputs("200\n\n", file);
    for (int i = 0; i < 200; i++) {
        fprintf(file, "O %d %d 0\n", i % 20 * 2, i / 20 * 2);
    }
    fclose(file);
    uint32_t oxygen = gesso_element_at(8)->color;
    picture image = draw("sheet.xyz", FLAT, "--size", "400x200", "--legend");
    picture below = {400, 100, (uint8_t *)pixel_at(image, 0, 100)};
    int edge = find_color(below, oxygen, 0).right;
    patch title = find_color((picture){400, 22, image.rgba}, 0x202328, 120);
    assert_in_range(edge, title.left - 30, title.left);
    assert_true(find_color(draw("sheet.xyz", FLAT, "--size", "400x200"), oxygen, 0).right >
                title.left);
    image = draw("sheet.xyz", FLAT, "--size", "400x200", "--legend", "--select", "y < 1");
    assert_float_equal(find_color(image, oxygen, 0).left, 10, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selections_styles_and_colours_layer),
        cmocka_unit_test(a_caption_counts_frames_and_a_text_has_its_colour),
        cmocka_unit_test(rocking_turns_as_a_sine),
        cmocka_unit_test(tubes_putty_and_scales_have_their_sizes),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(of_several_files_one_is_enough_to_match),
        cmocka_unit_test(hidden_solvent_takes_one_line),
        cmocka_unit_test(info_counts_the_selection),
        cmocka_unit_test(info_names_the_chains_and_ligands),
        cmocka_unit_test(a_frame_is_chosen_from_a_file_or_a_pipe),
        cmocka_unit_test(a_trajectory_moves_its_topology),
        cmocka_unit_test(an_entry_is_downloaded_and_drawn),
        cmocka_unit_test(cuts_remove_atoms_and_their_labels),
        cmocka_unit_test(labels_name_the_chain_only_among_several),
        cmocka_unit_test(turns_are_right_handed_about_the_frames_axes),
        cmocka_unit_test(the_camera_centres_and_zooms),
        cmocka_unit_test(a_far_copy_is_named_and_leaves_the_picture_as_it_was),
        cmocka_unit_test(the_cell_has_its_edges),
        cmocka_unit_test(a_cut_leaves_the_cell_whole),
        cmocka_unit_test(the_model_makes_way_for_its_legend_only_if_it_must),
    };
    return cmocka_run_group_tests(tests, start, stop_server);
}
