/* The figures of real binding sites. */
#include "spatial/lens.h"
#include "stage/stage.h"
#include "stage_checks.h"
#include "support/patches.h"
#include "support/solids.h"

enum {
    MARK = 0xff00ff,
    /* A faded ribbon may tint what still shows. */
    TINT = 30
};

static gesso_stage *flat_stage(const char *file) {
    gesso_stage *stage = stage_of(data_path(formatted("molecules/%s", file)), NULL);
    assert_ok(gesso_stage_set(stage, "size", "640x400", &error) &&
              gesso_stage_set(stage, "samples", "1", &error) &&
              gesso_stage_set(stage, "look", "flat", &error) &&
              gesso_stage_set(stage, "no-ao", "", &error));
    return stage;
}

static size_t count_labels_apart(const gesso_annotations *notes) {
    size_t count = 0;
    for (gesso_rect box; (box = gesso_annotations_label_rect(notes, count)).width > 0; count++) {
        for (size_t i = 0; i < count; i++) {
            assert_true(gesso_rect_is_empty(
                gesso_rect_intersection(box, gesso_annotations_label_rect(notes, i))));
        }
    }
    assert_int_equal(gesso_annotations_count_crowded(notes), 0);
    return count;
}

/* The ligand is marked in its site, and then drawn alone from the same camera. */
static void check_site(const char *file, const char *select) {
    gesso_stage *site = flat_stage(file), *alone = flat_stage(file);
    assert_ok(gesso_stage_set(site, "site", select, &error) && gesso_stage_prepare(site, &error));
    gesso_camera camera = site->set->parts.camera;
    const char *ligand =
        formatted("%s", gesso_figure_site_parts(gesso_stage_input_at(site, 0).figure)->ligand);
    assert_ok(gesso_stage_set(site, "add", formatted("%s; sticks; #ff00ff", ligand), &error) &&
              gesso_stage_set(alone, "select", ligand, &error) &&
              gesso_stage_set(alone, "style", "sticks", &error) &&
              gesso_stage_set(alone, "color", "#ff00ff", &error) &&
              gesso_stage_prepare(alone, &error) && gesso_stage_prepare(site, &error));
    site->set->parts.camera = alone->set->parts.camera = camera;
    double share = (double)find_color(picture_of(site), MARK, TINT).count /
                   (double)find_color(picture_of(alone), MARK, TINT).count;
    print_message("%s, %s: %.0f%% shows\n", file, select, 100 * share);
    assert_true(share >= 0.85 && share < 1.1);
    assert_true(count_labels_apart(site->set->annotations) > 0);
    gesso_stage_destroy(site);
    gesso_stage_destroy(alone);
}

static void the_ligand_shows_and_no_labels_overlap(void **state) {
    (void)state;
    check_site("1hpv_old_format.pdb", "resn 478");
    check_site("1cbs.bcif", "resn REA");
    check_site("4hhb.pdb", "ligand");
    check_site("4hhb.pdb", "resn HEM and chain B");
    check_site("4opj.cif.gz", "resn GOL");
    check_site("4p5j.cif", "resn IRI");
    check_site("opm_2nwl.pdb.gz", "resn PLY");
    check_site("4hhb.pdb", "resn PO4");
    check_site("1lcd.cif", "resn NA");
    check_site("2buk.pdb", "resn CA");
    check_site("4opj.cif.gz", "resn TCY");
    check_site("4p5j.cif", "resn SPM");
    check_site("4p5j.cif", "resn MG");
    check_site("4zxb.cif.gz", "resn NAG BMA MAN FUC");
    check_site("7qpd_no_group_column.cif.gz", "resn NAG BMA MAN GLC");
    check_site("6wg6.bcif.gz", "chain M");
}

/* Two serines. The first's hydroxyl is at the origin, and points along x. */
static const char RECEPTOR[] =
    "ATOM      1  N   SER A   1      -3.400   1.500   0.000  1.00  0.00           N\n"
    "ATOM      2  CA  SER A   1      -2.000   1.900   0.000  1.00  0.00           C\n"
    "ATOM      3  C   SER A   1      -1.700   3.400   0.000  1.00  0.00           C\n"
    "ATOM      4  O   SER A   1      -0.600   3.900   0.000  1.00  0.00           O\n"
    "ATOM      5  CB  SER A   1      -1.300   0.560   0.000  1.00  0.00           C\n"
    "ATOM      6  OG  SER A   1       0.000   0.000   0.000  1.00  0.00           O\n"
    "ATOM      7  N   SER A   2      -2.800   4.150   0.000  1.00  0.00           N\n"
    "ATOM      8  CA  SER A   2      -2.800   5.600   0.000  1.00  0.00           C\n"
    "ATOM      9  C   SER A   2      -4.200   6.200   0.000  1.00  0.00           C\n"
    "ATOM     10  O   SER A   2      -5.200   5.500   0.000  1.00  0.00           O\n";

/* An aldehyde, whose oxygen is this far along x, with a tail of more carbons. */
static const char *pose(double x, int tail) {
    const char *text =
        formatted("pose\n\n\n%3d%3d  0  0  0  0  0  0  0  0999 V2000\n", 2 + tail, 1 + tail);
    for (int i = 0; i < 2 + tail; i++) {
        text = formatted("%s%10.4f%10.4f%10.4f %c   0  0\n", text, x + 1.22 * i,
                         i > 0 ? (i + 1) % 2 * -0.9 : 0, 0.0, i ? 'C' : 'O');
    }
    for (int i = 0; i < 1 + tail; i++) {
        text = formatted("%s%3d%3d%3d  0\n", text, i + 1, i + 2, i ? 1 : 2);
    }
    return formatted("%sM  END\n$$$$\n", text);
}

static void a_ligand_in_its_own_file_has_contacts_and_a_site(void **state) {
    (void)state;
    write_text("receptor.pdb", RECEPTOR);
    write_text("poses.sdf", formatted("%s%s%s", pose(2.8, 0), pose(3.1, 2), pose(4.5, 1)));
    assert_contains(run_gesso("receptor.pdb", "poses.sdf", "--contacts", "file 2", "--info").output,
                    "[{\"kind\":\"hydrogen-bond\",\"distance\":2.8,\"atoms\":[11,6],\"names\":["
                    "\"UNL 1/O\",\"A/SER 1/OG\"],\"files\":[2,1]}]");
    assert_contains(
        run_gesso("receptor.pdb", "poses.sdf", "--contacts", "file 2", "--frame", "1", "--info")
            .output,
        "\"distance\":3.1");
    assert_success(run_gesso("receptor.pdb", "poses.sdf", "--site", "file 2", "--frame", "2",
                             "--size", "60x40", "-o", "a.png"));
    assert_failure(run_gesso("receptor.pdb", "receptor.pdb", "--contacts", "all", "--frame", "1",
                             "-o", "a.png"),
                   1, "no frame 1");
    gesso_stage *stage = stage_of("poses.sdf", NULL);
    assert_ok(gesso_stage_add_file(stage, "receptor.pdb", &error) &&
              gesso_stage_set(stage, "size", "300x200", &error) &&
              gesso_stage_set(stage, "site", "file 1", &error));
    const char *ligands[] = {"index 11-12", "index 11-14", "index 11-13"};
    for (size_t frame = 0; frame < 3; frame++) {
        assert_ok(gesso_stage_seek(stage, frame, &error));
        picture_of(stage);
        const gesso_figure *figure = gesso_stage_input_at(stage, 1).figure;
        assert_string_equal(gesso_figure_site_parts(figure)->ligand, ligands[frame]);
        assert_int_equal(gesso_figure_contacts(figure)->count, frame < 2);
        assert_int_equal(count_labels_apart(stage->set->annotations), 1);
    }
    gesso_stage_destroy(stage);
}

static void files_on_top_of_each_other_have_no_contacts(void **state) {
    (void)state;
    write_text("receptor.pdb", RECEPTOR);
    write_text("pose.sdf", pose(2.8, 0));
    const char *report =
        run_gesso("receptor.pdb", "receptor.pdb", "--contacts", "file 1; file 2", "--info").output;
    assert_contains(report, "\"contacts\":[]");
    assert_null(strstr(report, "files"));
    /* A water that would bond to the pose, if it were not another pose. */
    write_text("other.xyz", "1\n\nO 2.8 0 2.8\n");
    report = run_gesso("receptor.pdb", "pose.sdf", "other.xyz", "--contacts",
                       "file 2; file 3 or water", "--info")
                 .output;
    assert_contains(report, "\"contacts\":[]");
}

static void a_structure_with_no_ligand_shows_its_side_chains_in_the_site(void **state) {
    (void)state;
    write_text("apo.pdb", RECEPTOR);
    write_text("holo.pdb",
               formatted("%sHETATM   11 ZN    ZN A   3       2.100   0.000   0.000  1.00  0.00"
                         "          ZN\n",
                         RECEPTOR));
    gesso_stage *stage = stage_of("holo.pdb", NULL);
    assert_ok(gesso_stage_add_file(stage, "apo.pdb", &error) &&
              gesso_stage_set(stage, "site", "resn ZN", &error) &&
              gesso_stage_prepare(stage, &error));
    /* CA, CB and OG of the first serine. */
    assert_int_equal(gesso_figure_count_atoms(gesso_stage_input_at(stage, 1).figure, 0), 3);
    gesso_stage_destroy(stage);
    assert_failure(run_gesso("apo.pdb", "holo.pdb", "--site", "resn ZN", "-o", "a.png"), 1,
                   "first");
}

/* Seven residues in a row, of which the first five are bonded. */
static void the_chain_that_a_ligand_hangs_on_is_drawn_to_its_end(void **state) {
    (void)state;
    const char *text = "";
    for (int i = 0; i < 21; i++) {
        text =
            formatted("%sHETATM%5d  C%d  %s A%4d    %8.3f%8.3f   0.000  1.00  0.00           C\n",
                      text, i + 1, i % 3, i < 3 ? "FUC" : "NAG", i / 3 + 1,
                      1.25 * i + (i >= 15 ? 5 : 0), 0.85 * (i % 2));
    }
    for (int i = 3; i < 15; i += 3) {
        text = formatted("%sCONECT%5d%5d\n", text, i, i + 1);
    }
    assert_success(run_gesso(write_text("chain.pdb", text), "--site", "resn FUC", "-o", "a.stl"));
    assert_float_equal(read_solid("a.stl").max[0], 1.25 * 14, 0.3);
}

static void a_cut_spares_a_layer_that_asks(void **state) {
    (void)state;
    write_text("pair.xyz", "2\n\nO -2 0 3\nN 2 0 -3\n");
    for (int is_spared = 0; is_spared < 2; is_spared++) {
        assert_success(
            run_gesso("pair.xyz", "--select", "element N", "--add",
                      formatted("element O; spacefill; #ff00ff; cut=%s", is_spared ? "off" : "on"),
                      "--look", "flat", "--no-ao", "--eye", "0,0,30", "--target", "0,0,0", "--cut",
                      "plane", "--size", "60x40", "-o", "a.png"));
        assert_int_equal(find_color(read_png("a.png"), MARK, TINT).count > 0, is_spared);
    }
}

static void cartoons_have_a_depth_cue_unless_their_colors_are_numbers(void **state) {
    (void)state;
    const char *colors[] = {"red", "bfactor"};
    for (int i = 0; i < 2; i++) {
        gesso_stage *stage = stage_of(write_text("receptor.pdb", RECEPTOR), NULL);
        assert_ok(gesso_stage_set(stage, "style", "tube", &error) &&
                  gesso_stage_set(stage, "turn", "0,70,0", &error) &&
                  gesso_stage_set(stage, "color", colors[i], &error));
        picture usual = picture_of(stage);
        assert_ok(gesso_stage_set(stage, "depth-cue", "0", &error));
        assert_int_equal(are_same(usual, picture_of(stage)), i == 1);
        gesso_stage_destroy(stage);
    }
}

/* A flat ligand under a lid. Its principal axes alone would look from above. */
static void a_zoom_looks_from_the_open_side(void **state) {
    (void)state;
    const char *atoms = "N -1.5 0 0\nN 1.5 0 0\nN 0 1.2 0\n";
    for (int i = 0; i < 81; i++) {
        atoms = formatted("%sAr %d %d 4\n", atoms, 3 * (i % 9 - 4), 3 * (i / 9 - 4));
    }
    gesso_stage *stage = stage_of(write_text("lid.xyz", formatted("84\n\n%s", atoms)), NULL);
    assert_ok(gesso_stage_set(stage, "zoom", "element N", &error) &&
              gesso_stage_set(stage, "style", "spacefill", &error) &&
              gesso_stage_prepare(stage, &error));
    assert_true(stage->set->parts.camera.eye[2] < -1);
    gesso_stage_destroy(stage);
    assert_failure(run_gesso("lid.xyz", "--site", "resn HEM", "-o", "a.png"), 1, "no atom matches");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ligand_shows_and_no_labels_overlap),
        cmocka_unit_test(a_ligand_in_its_own_file_has_contacts_and_a_site),
        cmocka_unit_test(files_on_top_of_each_other_have_no_contacts),
        cmocka_unit_test(a_structure_with_no_ligand_shows_its_side_chains_in_the_site),
        cmocka_unit_test(the_chain_that_a_ligand_hangs_on_is_drawn_to_its_end),
        cmocka_unit_test(a_cut_spares_a_layer_that_asks),
        cmocka_unit_test(cartoons_have_a_depth_cue_unless_their_colors_are_numbers),
        cmocka_unit_test(a_zoom_looks_from_the_open_side),
    };
    return cmocka_run_group_tests(tests, write_stage_inputs, NULL);
}
