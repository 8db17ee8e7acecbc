/* Sequence alignment and superposition. */
#include "molecule/sequence_alignment.h"
#include "support/patches.h"
#include "support/structures.h"

#include <gesso/superpose.h>

static gesso_error error;

static void an_alignment_spans_a_deletion_and_ignores_overhangs(void **state) {
    (void)state;
    uint32_t matches[12];
    int score;
    assert_ok(gesso_align_sequences((gesso_sequence){"GGWCHYPPWCHF", 12},
                                    (gesso_sequence){"WCHYWCHFAA", 10}, &score, matches, &error));
    const uint32_t none = GESSO_UNALIGNED;
    assert_memory_equal(matches, ((uint32_t[]){none, none, 0, 1, 2, 3, none, none, 4, 5, 6, 7}),
                        sizeof matches);
    assert_int_equal(score, 2 * (11 + 9 + 8) + 7 + 6 - (11 + 2));
}

/* A winding trace. The second form is renumbered, renamed, turned and moved; it lacks the first two
 * residues, and has its last 0.6 Å out of place. */
static const char *write_trace(const char *name, bool is_second) {
    static const char NAMES[] = "METLYSTRPCYSHISTYRPHEGLYASPARGLEUVALILEPROASNGLNSERTHRALAGLU";
    const char *text = "";
    for (int i = 2 * is_second; i < 20; i++) {
        double x = 2.3 * cos(i * 1.75), y = 2.3 * sin(i * 1.75), z = 1.5 * i;
        x += is_second && i == 19 ? 0.6 : 0;
        text =
            formatted("%sATOM  %5d  CA  %.3s %c%4d    %8.3f%8.3f%8.3f  1.00  0.00           C\n",
                      text, i + 1, NAMES + 3 * (size_t)i, "AQ"[is_second], i + 1 + 100 * is_second,
                      is_second ? z + 40 : x, is_second ? x : y, is_second ? y - 9 : z);
    }
    return write_text(name, text);
}

static void a_renumbered_copy_is_laid_back_without_its_outlier(void **state) {
    (void)state;
    gesso_molecule *fixed = load_molecule(write_trace("a.pdb", false));
    gesso_molecule *moving = load_molecule(write_trace("b.pdb", true));
    gesso_superposition *fit =
        gesso_superposition_create(&(gesso_superposition_desc){moving, .fixed = fixed}, &error);
    assert_ok(fit);
    assert_true(fit->pair_count == 18 && fit->kept_count == 17 && fit->rmsd < 0.002);
    assert_float_equal(fit->deviations[17], 0.6, 0.005);
    assert_float_equal(fit->rmsd_all, 0.6 / sqrt(18), 0.002);
    assert_float_equal(fit->transform[14], -40, 0.01);
    gesso_superposition_destroy(fit);
    gesso_molecule_destroy(fixed);
    gesso_molecule_destroy(moving);
}

#define FLAT                                                                                       \
    "--look", "flat", "--no-ao", "--size", "200x100", "--style", "spacefill", "-o", "out.png"

static void the_command_moves_colours_and_reports(void **state) {
    (void)state;
    write_trace("a.pdb", false);
    write_trace("b.pdb", true);
    const char *const options[] = {"--superpose", "--align"};
    for (int i = 0; i < 2; i++) {
        assert_contains(run_gesso("a.pdb", "b.pdb", options[i], "name CA", FLAT).errors,
                        "RMSD 0.00");
        picture image = read_png(scratch_path("out.png"));
        patch first = find_color(image, 0x5f9ed8, 2), second = find_color(image, 0xf0b455, 2);
        assert_true(first.count > 0 && second.count > 0);
        /* The first fills the frame, as it would not with the second 40 Å away. */
        assert_true(first.right > 150 || first.left < 50);
        assert_true(first.count + second.count > 3000);
    }
    assert_int_equal(
        run_gesso("a.pdb", "b.pdb", "--superpose", "all", "--color", "deviation", FLAT).status, 0);
    assert_contains(run_gesso("a.pdb", "b.pdb", "--superpose", "all", "--info").output,
                    "\"rmsd_atoms\":17,\"rmsd_all\":0.141,\"matched_atoms\":18");
    assert_failure(run_gesso("a.pdb", "--superpose", "all", FLAT), 2, "needs two molecules");
    assert_failure(run_gesso("a.pdb", "b.pdb", "--caption", "{rmsd}", FLAT), 1, "--superpose");
    assert_failure(run_gesso("a.pdb", "b.pdb", "--color", "deviation", FLAT), 1, "--superpose");
    assert_failure(run_gesso("a.pdb", "b.pdb", "--superpose", "chain A", FLAT), 1,
                   "b.pdb: no atom");
}

static void the_chains_that_are_shown_are_those_that_are_fitted(void **state) {
    (void)state;
    write_text("both.pdb",
               formatted("%s%s", (const char *)read_bytes(write_trace("a.pdb", false), NULL),
                         (const char *)read_bytes(write_trace("b.pdb", true), NULL)));
    assert_contains(run_gesso("both.pdb", "both.pdb", "--superpose", "name CA", "--select",
                              "file 1 and chain A or file 2 and chain Q", FLAT)
                        .errors,
                    "17 of 18 matched atoms, and 0.14 Å over all");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_alignment_spans_a_deletion_and_ignores_overhangs),
        cmocka_unit_test(a_renumbered_copy_is_laid_back_without_its_outlier),
        cmocka_unit_test(the_chains_that_are_shown_are_those_that_are_fitted),
        cmocka_unit_test(the_command_moves_colours_and_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
