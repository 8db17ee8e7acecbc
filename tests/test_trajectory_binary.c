/* DCD and XTC files: those of the public data set, and ones written here in each variant. */
#include "support/trajectory_support.h"

#include "base/memory.h"

#include <math.h>

enum {
    ATOMS = 12,
    FRAMES = 3
};

static gesso_error error;

static struct {
    uint8_t bytes[4096];
    size_t size, bit;
    bool is_big_endian;
} out;

static void put(uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        out.bytes[out.size++] = (uint8_t)(value >> 8 * (out.is_big_endian ? size - 1 - i : i));
    }
}

static void put_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put(bits, sizeof bits);
}

static const char *topology(int count) {
    const char *text = formatted("%d\n\n", count);
    for (int i = 0; i < count; i++) {
        text = formatted("%sC 0 0 0\n", text);
    }
    return write_text(formatted("%d.xyz", count), text);
}

static int coordinate(int frame, int atom, int axis) {
    return 100 * frame + (atom * 5 + axis * 3) % 7 + atom / 3 * 10 - 20;
}

typedef struct dcd_form {
    bool is_big_endian, has_fixed, has_fourth_axis;
    size_t marker_bytes;
    uint32_t version;
    double cell[6];
} dcd_form;

/* Where some atoms are fixed, they are the even ones. */
static void put_dcd_frame(const dcd_form *form, int frame) {
    if (form->version) {
        put(sizeof form->cell, form->marker_bytes);
        for (int i = 0; i < 6; i++) {
            uint64_t bits;
            memcpy(&bits, &form->cell[i], sizeof bits);
            put(bits, sizeof bits);
        }
        put(sizeof form->cell, form->marker_bytes);
    }
    int step = form->has_fixed && frame > 0 ? 2 : 1;
    for (int axis = 0; axis < 3 + form->has_fourth_axis; axis++) {
        put(4 * ATOMS / step, form->marker_bytes);
        for (int atom = step - 1; atom < ATOMS; atom += step) {
            put_float((float)coordinate(frame, atom, axis));
        }
        put(4 * ATOMS / step, form->marker_bytes);
    }
}

static void put_record(const dcd_form *form, const uint32_t *words, size_t count) {
    put(4 * count, form->marker_bytes);
    for (size_t i = 0; i < count; i++) {
        put(words[i], 4);
    }
    put(4 * count, form->marker_bytes);
}

static const char *write_dcd(const dcd_form *form) {
    out.size = 0;
    out.is_big_endian = form->is_big_endian;
    const uint32_t control[21] = {[1] = FRAMES,
                                  [9] = form->has_fixed ? ATOMS / 2 : 0,
                                  [11] = 1,
                                  [12] = form->has_fourth_axis,
                                  [20] = form->version};
    put_record(form, control, 21);
    memcpy(out.bytes + form->marker_bytes, (char[]){'C', 'O', 'R', 'D'}, 4);
    put_record(form, (uint32_t[21]){1}, 21);
    put_record(form, (uint32_t[]){ATOMS}, 1);
    if (form->has_fixed) {
        put_record(form, (uint32_t[]){2, 4, 6, 8, 10, 12}, ATOMS / 2);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        put_dcd_frame(form, frame);
    }
    return write_bytes("a.dcd", out.bytes, out.size);
}

static void put_bits(uint64_t value, int count) {
    for (int i = count - 1; i >= 0; i--, out.bit++) {
        out.bytes[out.size + out.bit / 8] |= (value >> i & 1) << (7 - out.bit % 8);
    }
}

/* Three digits in one base, lowest byte first. */
static void put_joined(const int digits[3], unsigned base, int bits) {
    unsigned __int128 number = ((unsigned __int128)digits[0] * base + digits[1]) * base + digits[2];
    for (; bits > 0; bits -= 8, number >>= 8) {
        put_bits((uint8_t)number, GESSO_MIN(bits, 8));
    }
}

/* Each three atoms are the second in full, then a run of the first and the third. */
static void put_packed(int frame, unsigned range, int bits, bool is_large) {
    const int lowest = 30 - (int)range + 100 * frame;
    put_float(10);
    for (int i = 0; i < 6; i++) {
        put((uint32_t)(i < 3 ? lowest : lowest + (int)range - 1), 4);
    }
    put(12, 4);
    size_t size =
        gesso_divide_up(ATOMS / 3 * ((bits > 72 ? 3 * (bits / 3) : bits) + 6 + 2 * 12), 8);
    put(size, is_large ? 8 : 4);
    out.bit = 0;
    for (int atom = 0; atom < ATOMS; atom += 3) {
        int full[3], first[3], third[3];
        for (int axis = 0; axis < 3; axis++) {
            full[axis] = coordinate(frame, atom + 1, axis) - lowest;
            first[axis] = coordinate(frame, atom, axis) - coordinate(frame, atom + 1, axis) + 8;
            third[axis] = coordinate(frame, atom + 2, axis) - coordinate(frame, atom, axis) + 8;
            put_bits(full[axis], bits > 72 ? bits / 3 : 0);
        }
        put_joined(full, range, bits > 72 ? 0 : bits);
        put_bits(1 << 5 | (6 + 1), 6);
        put_joined(first, 16, 12);
        put_joined(third, 16, 12);
    }
    out.size += gesso_divide_up(size, 4) * 4;
}

static const char *write_xtc(int count, unsigned range, int bits, bool is_large) {
    memset(&out, 0, sizeof out);
    out.is_big_endian = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        put(is_large ? 2023 : 1995, 4);
        put(count, 4);
        put(0, 8);
        for (int i = 0; i < 9; i++) {
            put_float(i % 4 ? 0 : 1.5F);
        }
        put(count, 4);
        for (int i = 0; count <= 9 && i < 3 * count; i++) {
            put_float((float)coordinate(frame, i / 3, i % 3) / 10);
        }
        if (count > 9) {
            put_packed(frame, range, bits, is_large);
        }
    }
    return write_bytes("a.xtc", out.bytes, out.size);
}

static void assert_frames(const char *path, int count, bool has_fixed, const char *cell) {
    const char *warning = "";
    gesso_trajectory *trajectory = open_trajectory(path, topology(count), &warning);
    const gesso_molecule *molecule = gesso_trajectory_molecule(trajectory);
    const int order[] = {2, 0, 1};
    for (int i = 0; i < FRAMES; i++) {
        assert_ok(gesso_trajectory_read(trajectory, order[i], &error) == GESSO_TRAJECTORY_MOVED);
        for (int j = 0; j < 3 * count; j++) {
            int frame = has_fixed && j / 3 % 2 == 0 ? 0 : order[i];
            assert_float_equal(molecule->positions[j / 3][j % 3], coordinate(frame, j / 3, j % 3),
                               1e-4);
        }
        assert_string_equal(describe_cell(molecule), cell);
    }
    assert_int_equal(count_frames(trajectory), FRAMES);
    assert_string_equal(warning, "");
    gesso_trajectory_destroy(trajectory);
}

static void every_variant_of_dcd_is_read(void **state) {
    (void)state;
    const char *hexagonal = "(0 0 0)(10 0 0)(-10 17.321 0)(0 0 30)";
    for (int i = 0; i < 16; i++) {
        dcd_form form = {i & 1, i & 2, i & 4, i & 8 ? 8 : 4, 24, {10, 120, 20, 90, 90, 30}};
        assert_frames(write_dcd(&form), ATOMS, form.has_fixed, hexagonal);
    }
    assert_frames(write_dcd(&(dcd_form){.marker_bytes = 4, 24, {10, -0.5, 20, 0, 0, 30}}), ATOMS,
                  false, hexagonal);
    assert_frames(write_dcd(&(dcd_form){.marker_bytes = 4, 36, {10, 1, 20, 2, 3, 30}}), ATOMS,
                  false, "(0 0 0)(10 1 2)(1 20 3)(2 3 30)");
    assert_frames(write_dcd(&(dcd_form){.marker_bytes = 4}), ATOMS, false, "none");
    assert_frames(write_gzip("a.dcd.gz", out.bytes, out.size), ATOMS, false, "none");
}

static void every_variant_of_xtc_is_read(void **state) {
    (void)state;
    const char *cube = "(0 0 0)(15 0 0)(0 15 0)(0 0 15)";
    /* A range, and the bits that three values of it take. */
    const unsigned packings[][2] = {{100, 20}, {10000, 40}, {16000000, 72}, {20000000, 75}};
    for (size_t i = 0; i < 2 * GESSO_COUNT(packings); i++) {
        assert_frames(write_xtc(ATOMS, packings[i / 2][0], (int)packings[i / 2][1], i % 2), ATOMS,
                      false, cube);
    }
    assert_frames(write_xtc(9, 0, 0, false), 9, false, cube);
}

static const char *write_sample(bool is_xtc) {
    return is_xtc ? write_xtc(ATOMS, 100, 20, false)
                  : write_dcd(&(dcd_form){.has_fixed = true, .marker_bytes = 4, 24});
}

static void a_missing_or_different_topology_is_an_error(void **state) {
    (void)state;
    for (int is_xtc = 0; is_xtc < 2; is_xtc++) {
        const char *path = write_sample(is_xtc);
        assert_true(gesso_trajectory_needs_topology(path, NULL));
        assert_null(gesso_molecule_format(path, NULL));
        assert_contains(molecule_error(path), "needs a topology");
        assert_contains(trajectory_error(path, NULL), "needs a topology");
        assert_contains(trajectory_error(path, topology(13)),
                        "has 12 atoms, but the topology has 13");
    }
    assert_true(gesso_trajectory_needs_topology("-", "XTC"));
    assert_false(gesso_trajectory_needs_topology("a.pdb", NULL));
}

static void every_cut_in_the_last_frame_leaves_the_others(void **state) {
    (void)state;
    const char *atoms = topology(ATOMS);
    for (int is_xtc = 0; is_xtc < 2; is_xtc++) {
        const char *name = strrchr(write_sample(is_xtc), '/') + 1;
        /* Only a DCD file's header tells of a cut between frames. */
        size_t most = is_xtc ? out.size / FRAMES - 1 : 56 + 3 * 32;
        for (size_t missing = 1; missing <= most; missing++) {
            const char *warning = "";
            gesso_trajectory *trajectory =
                open_trajectory(write_bytes(name, out.bytes, out.size - missing), atoms, &warning);
            assert_true(missing % 2 ||
                        gesso_trajectory_read(trajectory, 2, &error) == GESSO_TRAJECTORY_PAST_END);
            assert_int_equal(count_frames(trajectory), 2);
            assert_contains(warning, "cut short");
            gesso_trajectory_destroy(trajectory);
        }
    }
}

static void damage_to_any_byte_gives_an_error_or_finite_positions(void **state) {
    (void)state;
    const char *atoms = topology(ATOMS);
    for (int is_xtc = 0; is_xtc < 2; is_xtc++) {
        const char *name = strrchr(write_sample(is_xtc), '/') + 1;
        for (size_t i = 0; i < out.size; i++) {
            uint8_t original = out.bytes[i];
            out.bytes[i] = i % 3 ? 0xff : 0x7f;
            gesso_trajectory_desc desc = {write_bytes(name, out.bytes, out.size),
                                          .topology_path = atoms};
            gesso_trajectory *trajectory = gesso_trajectory_create(&desc, &error);
            for (size_t j = 0; trajectory && j < FRAMES * ATOMS; j++) {
                gesso_trajectory_read(trajectory, j / ATOMS, &error);
                const float *p = gesso_trajectory_molecule(trajectory)->positions[j % ATOMS];
                assert_true(fabsf(p[0]) + fabsf(p[1]) + fabsf(p[2]) <= 3e9);
            }
            gesso_trajectory_destroy(trajectory);
            out.bytes[i] = original;
        }
    }
}

static void every_dcd_and_xtc_row_matches_other_readers(void **state) {
    (void)state;
    table rows = data_table("molecules/expected.tsv");
    size_t checked = 0;
    for (size_t row = 0; row < rows.rows; row++) {
        char name[64];
        if (sscanf(table_cell(&rows, row, "notes"), "topology %63[^;]", name) == 1) {
            gesso_trajectory *trajectory = open_trajectory(
                data_path(formatted("molecules/%s", table_cell(&rows, row, "file"))),
                data_path(formatted("molecules/%s", name)), NULL);
            count_frames(trajectory);
            assert_expected_row(&rows, row, gesso_trajectory_molecule(trajectory));
            gesso_trajectory_destroy(trajectory);
            checked++;
        }
    }
    assert_true(checked >= 4);
}

static void frames_equal_the_models_of_their_ensemble(void **state) {
    (void)state;
    const char *ensemble = data_path("molecules/1l2y.pdb.gz");
    const char *names[] = {"1l2y.dcd", "1l2y.xtc", "1l2y.bcif.gz"};
    gesso_trajectory *models = open_trajectory(ensemble, NULL, NULL);
    for (size_t i = 0; i < GESSO_COUNT(names); i++) {
        gesso_trajectory *frames =
            open_trajectory(data_path(formatted("molecules/%s", names[i])), ensemble, NULL);
        for (size_t frame = 0; frame < 38; frame++) {
            assert_ok(gesso_trajectory_read(models, frame, &error) == GESSO_TRAJECTORY_MOVED);
            assert_ok(gesso_trajectory_read(frames, frame, &error) == GESSO_TRAJECTORY_MOVED);
            for (size_t j = 0; j < 3 * 304; j++) {
                /* XTC keeps hundredths of an ångström. */
                assert_float_equal(gesso_trajectory_molecule(frames)->positions[j / 3][j % 3],
                                   gesso_trajectory_molecule(models)->positions[j / 3][j % 3],
                                   (i == 1 ? 0.0051 : 1e-5));
            }
        }
        gesso_trajectory_destroy(frames);
    }
    gesso_trajectory_destroy(models);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_of_dcd_is_read),
        cmocka_unit_test(every_variant_of_xtc_is_read),
        cmocka_unit_test(a_missing_or_different_topology_is_an_error),
        cmocka_unit_test(every_cut_in_the_last_frame_leaves_the_others),
        cmocka_unit_test(damage_to_any_byte_gives_an_error_or_finite_positions),
        cmocka_unit_test(every_dcd_and_xtc_row_matches_other_readers),
        cmocka_unit_test(frames_equal_the_models_of_their_ensemble),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
