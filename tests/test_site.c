/* The figures of real binding sites. */
#include "spatial/lens.h"
#include "stage/stage.h"
#include "stage_checks.h"
#include "support/patches.h"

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
        cmocka_unit_test(a_zoom_looks_from_the_open_side),
    };
    return cmocka_run_group_tests(tests, write_stage_inputs, NULL);
}
