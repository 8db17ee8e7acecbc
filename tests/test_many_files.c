/* A scene of many files, or of many layers, is the scene of one. */
#include "support/outputs.h"
#include "support/solids.h"

#include <math.h>

enum {
    FILES = 130,
    RESIDUES = 20
};

/* The trace of a helix, at a place of its own. */
static void put_chain(FILE *file, int number) {
    for (int i = 0; i < RESIDUES; i++) {
        int row = number / 12;
        fprintf(file, "ATOM  %5d  CA  ALA A%4d    %8.3f%8.3f%8.3f  1.00  0.00           C\n", i + 1,
                i + 1, 15 * (number % 12) + 2.3 * cos(1.745 * i), 15 * row + 2.3 * sin(1.745 * i),
                1.5 * i);
    }
    fputs("TER\n", file);
}

static int write_inputs(void **state) {
    (void)state;
    FILE *all = fopen(scratch_path("all.pdb"), "w"), *list = fopen(scratch_path("list.txt"), "w");
    for (int i = 0; i < FILES; i++) {
        FILE *own = fopen(scratch_path(formatted("%d.pdb", i)), "w");
        put_chain(own, i);
        put_chain(all, i);
        fprintf(list, "%d.pdb\n", i);
        fclose(own);
    }
    return fclose(all) | fclose(list);
}

#define ribbons(...) solid_after(run_gesso(__VA_ARGS__, "--style", "cartoon", "-o", "out.stl"))

static solid solid_after(outcome result) {
    assert_success(result);
    return read_solid("out.stl");
}

static void many_files_share_the_detail_of_one(void **state) {
    (void)state;
    solid apart = ribbons("--inputs", "list.txt"), together = ribbons("all.pdb");
    assert_float_equal((double)apart.triangle_count / (double)together.triangle_count, 1, 0.01);
    assert_float_equal(apart.volume / together.volume, 1, 0.01);
}

static void recolouring_a_cartoon_adds_no_triangle(void **state) {
    (void)state;
    assert_int_equal(
        ribbons("0.pdb", "--add", "resi 3-6;; red", "--add", "resi 5-9;; rainbow").triangle_count,
        ribbons("0.pdb").triangle_count);
}

static void of_files_that_are_read_together_the_first_broken_one_is_named(void **state) {
    (void)state;
    write_text("70.pdb", "ATOM      1  CA  ALA A   1       0.000   x.000   0.000\nEND\n");
    write_text("100.pdb", "");
    assert_failure(run_gesso("--inputs", "list.txt", "-o", "out.png"), 1, "70.pdb:1:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_files_share_the_detail_of_one),
        cmocka_unit_test(recolouring_a_cartoon_adds_no_triangle),
        cmocka_unit_test(of_files_that_are_read_together_the_first_broken_one_is_named)};
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
