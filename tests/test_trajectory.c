/* Text and BinaryCIF files as trajectories. */
#include "support/bcif_writer.h"
#include "support/trajectory_support.h"

#include "base/memory.h"

static gesso_error error;

/* A file's name, its start, and a frame of two atoms. The frame prints its number, for the first
 * atom's x, and then for a model's number. */
static const char *const FORMATS[][3] = {
    {"a.pdb", "HELIX    1   1 GLY A    1  GLY A    1  1\n",
     "MODEL\nATOM      1  N   GLY A   1    %6d.0     0.0     0.0\nATOM      2  CA  GLY A   1       "
     "0.000   0.000   0.000\nENDMDL\n"},
    {"a.cif",
     "data_a loop_ _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z "
     "_atom_site.pdbx_PDB_model_num\n",
     "%d 0 0 %d 0\n0 0 %d\n"},
    {"a.xyz", "", "2\n\nN %d 0 0\nC 0 0 0\n"},
    {"a.gro", "",
     "t\n2\n    1GLY      N    1%6d.e-1     0.e-1     0.e-1\n    1GLY     CA    2     0.e-1     "
     "0.e-1     0.e-1\n1 1 1\n"},
    {"a.sdf", "", "\n\n\n  2  1\n%d 0 0 N\n0 0 0 C\n  1  2  1\nM  END\n> <a>\nb\n\n$$$$\n"},
    {"a.mol2", "", "@<TRIPOS>MOLECULE\n\n2\n@<TRIPOS>ATOM\n1 N %d 0 0 N.3\n2 C 0 0 0 C.3\n"},
    {"a.dump", "", "ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS id type x y z\n2 1 0 0 0\n1 2 %d 0 0\n"},
};

static const char *write_frames(size_t format, int count) {
    const char *path = scratch_path(FORMATS[format][0]);
    FILE *file = fopen(path, "w");
    fputs(FORMATS[format][1], file);
    for (int i = 0; i < count; i++) {
        fprintf(file, FORMATS[format][2], i, i, i);
    }
    fclose(file);
    return path;
}

static void assert_frame(gesso_trajectory *trajectory, size_t frame) {
    const gesso_molecule *molecule = gesso_trajectory_molecule(trajectory);
    assert_ok(gesso_trajectory_read(trajectory, frame, &error) == GESSO_TRAJECTORY_MOVED);
    assert_ptr_equal(molecule, gesso_trajectory_molecule(trajectory));
    assert_int_equal(gesso_trajectory_frame(trajectory), frame);
    assert_true(molecule->atom_count == 2 && molecule->positions[0][0] == frame);
}

static void frames_are_found_in_any_order_in_every_format(void **state) {
    (void)state;
    enum {
        COUNT = 70000
    };
    for (size_t format = 0; format < 2 * GESSO_COUNT(FORMATS); format++) {
        const char *path = write_frames(format / 2, COUNT);
        if (format % 2) {
            size_t size;
            const char *text = read_bytes(path, &size);
            path = write_gzip(formatted("%s.gz", FORMATS[format / 2][0]), text, size);
        }
        gesso_trajectory *trajectory = open_trajectory(path, NULL, NULL);
        uint64_t seed = format + 1;
        for (int i = 0; i < 6; i++) {
            size_t frame = (size_t)random_between(&seed, 1, COUNT);
            assert_frame(trajectory, frame);
            assert_frame(trajectory, frame - 1);
        }
        assert_int_equal(gesso_trajectory_read(trajectory, COUNT, &error),
                         GESSO_TRAJECTORY_PAST_END);
        assert_contains(error.message, "no frame 70000: the last is frame 69999");
        assert_int_equal(count_frames(trajectory), COUNT);
        assert_frame(trajectory, 0);
        assert_frame(trajectory, COUNT - 1);
        assert_int_equal(gesso_trajectory_molecule(trajectory)->has_secondary, format < 2);
        gesso_trajectory_destroy(trajectory);
    }
}

static void a_hundred_thousand_frames_are_read_in_order(void **state) {
    (void)state;
    gesso_trajectory *trajectory = open_trajectory(write_frames(1, 100000), NULL, NULL);
    for (size_t frame = 0; frame < 100000; frame++) {
        assert_frame(trajectory, frame);
    }
    gesso_trajectory_destroy(trajectory);
}

static void binary_cif_models_are_found_in_any_order(void **state) {
    (void)state;
#define ZEROS(name) BCIF_COLUMN(name, "0000f401", "{'kind':'RunLength'}," BCIF_BYTES(5), "")
#define NUMBERS(name) BCIF_COLUMN(name, "%s", "{'kind':'RunLength'}," BCIF_BYTES(4), "")
    const char *runs = "";
    for (int i = 0; i < 250; i++) {
        runs = formatted("%s%02x02", runs, i);
    }
    const char *columns = formatted(NUMBERS("Cartn_x") "," ZEROS("Cartn_y") "," ZEROS(
                                        "Cartn_z") "," NUMBERS("pdbx_PDB_model_num"),
                                    runs, runs);
    gesso_trajectory *trajectory = open_trajectory(write_bcif("a.bcif", 500, columns), NULL, NULL);
    assert_int_equal(count_frames(trajectory), 250);
    for (size_t i = 0; i < 250; i++) {
        assert_frame(trajectory, i * 101 % 250);
    }
    gesso_trajectory_destroy(trajectory);
}

static void a_cut_file_gives_its_whole_frames_and_says_so(void **state) {
    (void)state;
    for (size_t format = 0; format < GESSO_COUNT(FORMATS); format++) {
        size_t whole, size;
        read_bytes(write_frames(format, 2), &whole);
        const char *text = read_bytes(write_frames(format, 3), &size);
        const char *warning = "";
        gesso_trajectory *trajectory = open_trajectory(
            write_bytes(FORMATS[format][0], text, (whole + size) / 2 + 1), NULL, &warning);
        assert_int_equal(count_frames(trajectory), 2);
        assert_contains(warning, "2 whole frames");
        assert_frame(trajectory, 1);
        gesso_trajectory_destroy(trajectory);

        text = read_bytes(write_frames(format, 3000), &size);
        text = read_bytes(write_gzip("whole.gz", text, size), &size);
        trajectory = open_trajectory(
            write_bytes(formatted("%s.gz", FORMATS[format][0]), text, size / 2), NULL, &warning);
        assert_in_range(count_frames(trajectory), 1000, 2000);
        assert_contains(warning, "gzip data is cut short");
        assert_frame(trajectory, count_frames(trajectory) - 1);
        gesso_trajectory_destroy(trajectory);
    }
}

static void other_atoms_replace_the_molecule_and_a_fault_leaves_it(void **state) {
    (void)state;
    const char *path =
        write_text("a.xyz", "0\n\n1\n\nC 1 0 0\n1\nProperties=species:S:1:pos:R:3:q:R:1\nC 2 0 0 "
                            "5\n1\n\nN 3 0 0\n1\n\nN 4 nan 0\n2\n\nN 5 0 0\nN 6 0 0\n");
    gesso_trajectory *trajectory = open_trajectory(path, NULL, NULL);
    assert_int_equal(gesso_trajectory_frame(trajectory), 1);
    const struct {
        size_t frame;
        gesso_trajectory_status result;
        const char *atoms, *columns;
    } steps[] = {{2, GESSO_TRAJECTORY_MOVED, "C(2 0 0)", "q=5"},
                 {3, GESSO_TRAJECTORY_REPLACED, "N(3 0 0)", ""},
                 {4, GESSO_TRAJECTORY_FAILED, "N(3 0 0)", ""},
                 {0, GESSO_TRAJECTORY_EMPTY, "N(3 0 0)", ""},
                 {5, GESSO_TRAJECTORY_REPLACED, "N(5 0 0) N(6 0 0)", ""}};
    for (size_t i = 0; i < GESSO_COUNT(steps); i++) {
        assert_int_equal(gesso_trajectory_read(trajectory, steps[i].frame, &error),
                         steps[i].result);
        assert_string_equal(describe_atoms(gesso_trajectory_molecule(trajectory)), steps[i].atoms);
        assert_string_equal(describe_columns(gesso_trajectory_molecule(trajectory)),
                            steps[i].columns);
    }
    gesso_trajectory_destroy(trajectory);
}

static void a_topology_names_the_atoms_of_a_text_file(void **state) {
    (void)state;
    const char *frames = write_frames(GESSO_COUNT(FORMATS) - 1, 3);
    gesso_trajectory *trajectory = open_trajectory(frames, write_frames(0, 1), NULL);
    assert_frame(trajectory, 2);
    assert_string_equal(describe_atoms(gesso_trajectory_molecule(trajectory)), "N(2 0 0) C(0 0 0)");
    gesso_trajectory_destroy(trajectory);
    assert_contains(trajectory_error(frames, write_text("one.xyz", "1\n\nC 0 0 0\n")),
                    "frame 0 has 2 atoms, but the topology has 1");
}

static void a_pipe_can_be_counted_and_scrubbed(void **state) {
    (void)state;
    size_t size;
    const char *text = read_bytes(write_frames(0, 20000), &size);
    const char *gzip = write_gzip("piped", text, size / 2 + 20);
    pipe_to_standard_input(gzip);
    gesso_trajectory *trajectory =
        gesso_trajectory_create(&(gesso_trajectory_desc){"-", .format = "pdb"}, &error);
    assert_ok(trajectory);
    assert_in_range(count_frames(trajectory), 9999, 10000);
    assert_frame(trajectory, 9998);
    assert_frame(trajectory, 1);
    gesso_trajectory_destroy(trajectory);
}

/* Once its start is spoilt, a file can be read only by never going back. */
static void striding_through_compressed_frames_never_starts_over(void **state) {
    (void)state;
    enum {
        FRAMES = 240000
    };
    for (size_t format = 0; format < 2; format++) {
        size_t size;
        const char *text = read_bytes(write_frames(format, FRAMES), &size);
        for (size_t block_share = 3; block_share < 40; block_share += 4) {
            const char *path = write_gzip(formatted("%s.gz", FORMATS[format][0]), text, size);
            gesso_trajectory *trajectory = open_trajectory(path, NULL, NULL);
            assert_int_equal(count_frames(trajectory), FRAMES);
            assert_frame(trajectory, 1);
            FILE *file = fopen(path, "r+");
            assert_int_equal(fwrite("spoilt by the test", 1, 18, file), 18);
            assert_int_equal(fclose(file), 0);
            size_t stride = block_share * (1 << 17) / (size / FRAMES);
            for (size_t frame = stride; frame < FRAMES; frame += stride) {
                assert_frame(trajectory, frame);
            }
            gesso_trajectory_destroy(trajectory);
        }
    }
}

static void atoms_too_far_out_to_keep_their_shape_are_refused_in_every_format(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"a.xyz", "2\n\nC 10000000 0 0\nO 10000001.2 0 0\n"},
        {"a.pqr",
         "ATOM 1 C LIG 1 0.0 10000000.0 0.0 0 1.5\nATOM 2 O LIG 1 0.0 10000001.2 0.0 0 1.5\n"},
        {"a.pdb", "ATOM      1  C   LIG A   1    999990.0     0.0     0.0\n"
                  "ATOM      2  O   LIG A   1    999991.2     0.0     0.0\n"},
        {"a.cif", "data_a loop_ _atom_site.type_symbol _atom_site.Cartn_x _atom_site.Cartn_y "
                  "_atom_site.Cartn_z\n"
                  "C 0 0 -1e7\nO 1 0 -1e7\n"},
        {"a.gro", "t\n2\n    1LIG      C    1 1000000.00       0.00       0.00\n"
                  "    1LIG      O    2 1000000.12       0.00       0.00\n1 1 1\n"},
        {"a.sdf", "\n\n\n  2  0\n1e7 0 0 N\n1e7 1 0 C\nM  END\n"},
        {"a.mol2", "@<TRIPOS>MOLECULE\n\n2\n@<TRIPOS>ATOM\n1 N 1e7 0 0 N.3\n2 C 1e7 1 0 C.3\n"},
        {"a.dump", "ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS type x y z\n1 1e7 0 0\n1 1e7 1 0\n"}};
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_contains(molecule_error(write_text(cases[i][0], cases[i][1])), "move them nearer");
    }
    /* Both atoms have an x of 2^24. */
    uint8_t xtc[80] = {0, 0, 0x07, 0xcb, [7] = 2, [55] = 2, [56] = 0x4b, 0x80, [68] = 0x4b, 0x80};
    const char *topology = write_text("top.xyz", "2\n\nC 240000 0 0\nC 240001.5 0 0\n");
    assert_contains(trajectory_error(write_bytes("a.xtc", xtc, sizeof xtc), topology),
                    "in frame 0, the atoms lie");
    /* Particles a thousand units wide keep their shape much further out. */
    gesso_molecule_destroy(load_molecule(write_text(
        "a.dump", "ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS type x y z\n1 1e7 0 0\n1 1e7 1000 0\n")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_found_in_any_order_in_every_format),
        cmocka_unit_test(a_hundred_thousand_frames_are_read_in_order),
        cmocka_unit_test(binary_cif_models_are_found_in_any_order),
        cmocka_unit_test(a_cut_file_gives_its_whole_frames_and_says_so),
        cmocka_unit_test(other_atoms_replace_the_molecule_and_a_fault_leaves_it),
        cmocka_unit_test(a_topology_names_the_atoms_of_a_text_file),
        cmocka_unit_test(a_pipe_can_be_counted_and_scrubbed),
        cmocka_unit_test(striding_through_compressed_frames_never_starts_over),
        cmocka_unit_test(atoms_too_far_out_to_keep_their_shape_are_refused_in_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
