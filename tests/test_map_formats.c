/* The readers of maps, on files whose values follow a formula. */
#include "support/map_files.h"
#include "support/molecule_support.h"
#include "support/server.h"
#include "volume/symmetry.h"

#include <gesso/map.h>

#include <math.h>

static const double BOHR = 0.529177;

static float ramp(double x, double y, double z) {
    return (float)(x + 5 * y + 20 * z);
}

static gesso_map *load(gesso_map_desc desc) {
    gesso_error error;
    gesso_map *map = gesso_map_load(&desc, &error);
    assert_ok(map);
    return map;
}

static float value_at(const gesso_map *map, double x, double y, double z) {
    float value;
    gesso_map_sample(map, &(const float[3]){(float)x, (float)y, (float)z}, 1, &value);
    return value;
}

/* cmocka lets NaN equal anything. */
static void assert_near(double value, double expected, double tolerance) {
    require(fabs(value - expected) <= tolerance, "%g is not %g", value, expected);
}

static void assert_refused(const char *path, const char *cause) {
    gesso_error error;
    assert_null(gesso_map_load(&(gesso_map_desc){.path = path}, &error));
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
}

static void every_mode_axis_order_and_byte_order_gives_the_same_map(void **state) {
    (void)state;
    static const int MODES[] = {0, 1, 2, 6, 12};
    for (int i = 0; i < 5 * 6 * 2; i++) {
        int mode = MODES[i % 5];
        int first = i / 5 % 3;
        int turn = i / 15 % 2 + 1;
        ccp4_desc desc = {{5, 4, 3},
                          {1, 2, mode == 6 ? 0 : -2},
                          .axes = {first + 1, (first + turn) % 3 + 1, (first + 2 * turn) % 3 + 1},
                          .mode = mode + 1,
                          .is_big_endian = i >= 30,
                          .value_at = ramp};
        gesso_map *map = load((gesso_map_desc){.path = write_ccp4("a.mrc", desc)});
        double z = desc.first[2];
        assert_near(map->value_min, ramp(1, 2, z), 0);
        assert_near(map->mean, ramp(3, 3.5, z + 1), 1e-5);
        assert_near(value_at(map, 4.5, 2.25, z + 0.5), ramp(4.5, 2.25, z + 0.5), 1e-4);
        gesso_map_destroy(map);
    }
}

/* Overwrites a part of a file. */
static void patch_file(const char *path, long offset, const void *bytes, size_t size) {
    FILE *file = fopen(path, "r+b");
    require(file && fseek(file, offset, SEEK_SET) == 0 && fwrite(bytes, size, 1, file) == 1, "%s",
            path);
    fclose(file);
}

static void four_bit_values_come_low_half_first_in_rows_of_whole_bytes(void **state) {
    (void)state;
    const char *path = write_ccp4("a.mrc", (ccp4_desc){{3, 2, 2}, .value_at = ramp});
    patch_file(path, 12, &(int32_t){101}, 4);
    patch_file(path, 1024, "\x21\xf3\x54\xf6\x87\xf9\xba\xfc", 8);
    gesso_map *map = load((gesso_map_desc){.path = path});
    for (size_t i = 0; i < 12; i++) {
        assert_near(map->values[i], (double)i + 1, 0);
    }
    gesso_map_destroy(map);
}

/* The map's own x is S (x - t), with S stored a row at a time. */
static void a_skewed_map_is_put_where_its_model_is(void **state) {
    (void)state;
    const char *path = write_ccp4("a.ccp4", (ccp4_desc){{5, 4, 3}, .value_at = ramp});
    patch_file(path, 96, &(int32_t){1}, 4);
    patch_file(path, 100, (float[]){0, 1, 0, -1, 0, 0, 0, 0, 1, 10, 20, 30}, 48);
    gesso_map *map = load((gesso_map_desc){.path = path});
    assert_near(value_at(map, 10 - 2, 20 + 3.5, 30 + 1), ramp(3.5, 2, 1), 1e-4);
    gesso_map_destroy(map);
}

static void put_word(FILE *file, const void *word, bool is_big_endian) {
    for (size_t i = 0; i < 4; i++) {
        fputc(((const uint8_t *)word)[is_big_endian ? 3 - i : i], file);
    }
}

static void an_mtz_file_of_either_byte_order_gives_its_wave(void **state) {
    (void)state;
    static const char *const RECORDS[] = {
        "NCOL 5 1 0", "CELL 10 10 10 90 90 90", "SYMM X,Y,Z",    "COLUMN H H", "COLUMN K H",
        "COLUMN L H", "COLUMN FWT F",           "COLUMN PHWT P", "END"};
    static const float ROW[] = {2, 1, 1, 500, 40};
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        FILE *file = fopen(scratch_path("a.mtz"), "wb");
        fputs("MTZ ", file);
        put_word(file, &(int32_t){20 + 5 + 1}, is_big_endian);
        fprintf(file, "%-72s", is_big_endian ? "\x11\x11" : "\x44\x41");
        for (size_t i = 0; i < 5; i++) {
            put_word(file, &ROW[i], is_big_endian);
        }
        for (size_t i = 0; i < sizeof RECORDS / sizeof *RECORDS; i++) {
            fprintf(file, "%-80s", RECORDS[i]);
        }
        fclose(file);
        gesso_map *map = load((gesso_map_desc){.path = scratch_path("a.mtz")});
        for (size_t x = 0; x < map->size[0]; x++) {
            assert_near(map->values[x],
                        cos(4 * M_PI * (double)x / (double)map->size[0] - 40 * M_PI / 180), 1e-5);
        }
        gesso_map_destroy(map);
    }
}

static void a_map_outlasts_the_cutting_of_its_file(void **state) {
    (void)state;
    gesso_map *map = load(
        (gesso_map_desc){.path = write_ccp4("a.mrc", (ccp4_desc){{20, 20, 20}, .value_at = ramp})});
    write_text("a.mrc", "");
    assert_near(value_at(map, 18, 18, 18), ramp(18, 18, 18), 1e-3);
    gesso_map_destroy(map);
}

/* It has the symmetry of P 41 in a cell of 12 by 12 by 16. */
static float screw(double x, double y, double z) {
    return (float)(sin(M_PI * x / 6) * cos(M_PI * z / 8) + sin(M_PI * y / 6) * sin(M_PI * z / 8));
}

static void a_crystal_is_extended_and_a_microscopes_map_never_is(void **state) {
    (void)state;
    ccp4_desc quarter = {{12, 12, 4},       {-3, 2, 5},        {12, 12, 16},
                         .axes = {3, 1, 2}, .space_group = 76, .value_at = screw};
    uint64_t seed = 1;
    for (int has_operators = 0; has_operators < 2; has_operators++) {
        quarter.operators = has_operators ? "X,Y,Z * -Y,X,Z+1/4 * -X,-Y,1/2+Z * y,-x,z-0.25" : NULL;
        gesso_map *map = load((gesso_map_desc){.path = write_ccp4("a.ccp4", quarter)});
        for (int i = 0; i < 200; i++) {
            double x = round(random_between(&seed, -40, 40));
            double y = round(random_between(&seed, -40, 40));
            double z = round(random_between(&seed, -40, 40));
            assert_near(value_at(map, x, y, z), screw(x, y, z), 1e-5);
        }
        gesso_map_destroy(map);
    }
    ccp4_desc box = {{12, 12, 16}, .space_group = 1, .operators = "X,Y,Z", .value_at = screw};
    gesso_map *map = load((gesso_map_desc){.path = write_ccp4("a.map", box)});
    assert_true(isnan(value_at(map, 14, 1, 1)));
    gesso_map_destroy(map);
    map = load((gesso_map_desc){scratch_path("a.map"), .kind = GESSO_MAP_CRYSTAL});
    assert_near(value_at(map, 14, 1, 1), screw(14, 1, 1), 1e-5);
    gesso_map_destroy(map);
}

static void space_groups_have_their_orders(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double gamma;
        size_t order;
    } GROUPS[] = {{"P 1", 80, 1},        {"P 21", 90, 2},     {"C 1 2 1", 90, 4},
                  {"P 43 21 2", 90, 8},  {"H 3 2", 120, 18},  {"R 3 2 :R", 70, 6},
                  {"P 65 2 2", 120, 12}, {"F 41 3 2", 90, 96}};
    for (size_t i = 0; i < sizeof GROUPS / sizeof *GROUPS; i++) {
        gesso_symmetry group = {0};
        assert_true(
            gesso_symmetry_find(&group, gesso_text_from(GROUPS[i].name), 0, GROUPS[i].gamma));
        assert_int_equal(group.count, GROUPS[i].order);
    }
}

#define DX_HEAD                                                                                    \
    "# a comment that follows\nobject 1 class gridpositions counts 2 2 2\norigin 1 2 3\n"          \
    "delta 2 0 0\ndelta 1 1 0\ndelta 0 0 4\n\nobject 3 class array items 8 follows\n"

static void dx_may_be_skewed_and_runs_fastest_along_z(void **state) {
    (void)state;
    gesso_map *map = load((gesso_map_desc){
        .path = write_text("a.dx", DX_HEAD "0 1 2\n3 4 5\n6 7\nattribute \"dep\" string\n")});
    assert_near(value_at(map, 1, 2, 7), 1, 1e-6);
    assert_near(value_at(map, 4, 3, 3), 6, 1e-6);
    gesso_map_destroy(map);
}

static const char *write_cube(int sign, double bond) {
    return write_text(
        "a.cube", formatted("\n\n-2 1 0 0\n%d 1 0 0\n%d 0 1 0\n%d 0 0 1\n6 6 0 0 0\n8 8 %.1f 0 0\n"
                            "2 20\n21\n0 0 1 -1 2-2.0 3 -3\n4 -4 5 -5 6 -0.6D+01 1.0-100 -7\n",
                            2 * sign, 2 * sign, 2 * sign, bond));
}

static void a_cube_has_atoms_units_and_interleaved_orbitals(void **state) {
    (void)state;
    gesso_map *map = load((gesso_map_desc){write_cube(1, 2.3), .orbital = 1});
    assert_int_equal(map->kind, GESSO_MAP_ORBITAL);
    assert_near(map->molecule->positions[1][0], 2.3 * BOHR, 1e-5);
    assert_near(value_at(map, 2 * BOHR, BOHR, 0), -6, 1e-4);
    assert_near(value_at(map, BOHR, BOHR, 0), -2, 1e-4);
    gesso_map_destroy(map);
    for (int sign = -1; sign <= 1; sign += 2) {
        map = load((gesso_map_desc){.path = write_cube(sign, 1.2)});
        assert_near(value_at(map, 2, 0, 1), 5, 1e-6);
        assert_near(value_at(map, 2, 1, 1), 0, 1e-6);
        gesso_map_destroy(map);
    }
}

static void coefficients_give_the_fourier_sum_over_all_equivalents(void **state) {
    (void)state;
    const char *path = write_text(
        "a-sf.cif",
        "data_a\n_cell.length_a 10\n_cell.length_b 20\n_cell.length_c 30\n_cell.angle_alpha 90\n"
        "_cell.angle_beta 90\n_cell.angle_gamma 90\n_symmetry.space_group_name_H-M 'P 1 21 1'\n"
        "loop_\n_refln.index_h\n_refln.index_k\n_refln.index_l\n_refln.pdbx_FWT\n_refln.pdbx_PHWT\n"
        "_refln.pdbx_DELFWT\n_refln.pdbx_DELPHWT\n2 1 3 3000 40 6000 40\n1 1 1 ? ? ? ?\n");
    for (int scale = 1; scale <= 2; scale++) {
        gesso_map *map = load((gesso_map_desc){path, .columns = scale == 2 ? "fofc" : NULL});
        for (size_t i = 0; i < map->size[0] * map->size[1] * map->size[2]; i++) {
            double at[3];
            for (size_t axis = 0, rest = i; axis < 3; rest /= map->size[axis++]) {
                at[axis] = 2 * M_PI * (double)(rest % map->size[axis]) / (double)map->size[axis];
            }
            double phase = 40 * M_PI / 180;
            double sum = cos(2 * at[0] + at[1] + 3 * at[2] - phase) -
                         cos(-2 * at[0] + at[1] - 3 * at[2] - phase);
            assert_near(map->values[i], scale * sum, 1e-5);
        }
        gesso_map_destroy(map);
    }
    gesso_error error;
    path = write_text("stray.cif", formatted("%s90 1 1 5 0 5 0\n", read_bytes(path, NULL)));
    assert_null(gesso_map_load(&(gesso_map_desc){.path = path}, &error));
    assert_contains(error.message, "the reflections are too few");
}

static void cut_and_absurd_files_are_refused_with_the_cause(void **state) {
    (void)state;
    size_t size;
    char *bytes =
        (char *)read_bytes(write_ccp4("a.mrc", (ccp4_desc){{4, 4, 4}, .value_at = ramp}), &size);
    assert_refused(write_bytes("b.mrc", bytes, size - 1), "cut short in its values");
    assert_refused(write_bytes("b.mrc", bytes, 500), "cut short in its header");
    static const struct {
        size_t word;
        int32_t value;
        const char *cause;
    } CHANGES[] = {{0, 2000000000, "points a side"}, {2, 1, "4 x 4 x 1"},
                   {2, 60000, "cut short"},          {3, 4, "mode 4"},
                   {16, 2, "not that of a CCP4"},    {10, 0x7fc00000, "not finite"},
                   {13, 0x43340000, "angles"},       {23, 1 << 30, "cut short"}};
    for (size_t i = 0; i < sizeof CHANGES / sizeof *CHANGES; i++) {
        char *changed = memcpy(keep(malloc(size)), bytes, size);
        memcpy(changed + 4 * CHANGES[i].word, &CHANGES[i].value, 4);
        assert_refused(write_bytes("b.mrc", changed, size), CHANGES[i].cause);
    }
    assert_refused(write_text("b.dx", DX_HEAD "0 1 2\n"), "has 3 of its 8 values");
    assert_refused(write_text("b.dx", DX_HEAD "0 1 2 3 4 5 6.0e-10 7.0e-1"), "has 7 of its 8");
    assert_refused(write_text("b.dx", DX_HEAD "0 1 2\n3 four\n"),
                   ":10: expected a value, not 'four'");
    assert_refused(write_text("b.cube", "\n\n900000000 0 0 0\n2 1 0 0\n"), "cut short");
    assert_refused(write_text("b.mtz", "MTZ 12345678"), "cut short");
    assert_refused(write_text("b-sf.cif", "data_a\n_refln.index_h 1\n"), "no map coefficients");
}

static void arrays_are_copied_and_what_is_not_finite_counts_as_zero(void **state) {
    (void)state;
    gesso_error error;
    const char *warning = "";
    float values[8] = {NAN, 1, 2, 3, 4, 5, 6, INFINITY};
    gesso_map_arrays arrays = {{2, 2, 2}, values, {10, 0, 0}, .warnings = {keep_warning, &warning}};
    gesso_map *map = gesso_map_create(&arrays, &error);
    assert_ok(map);
    values[1] = 9;
    assert_contains(warning, "2 of the values");
    assert_near(value_at(map, 10.5, 0, 0), 0.5, 1e-6);
    gesso_map_destroy(map);
    arrays.steps[0][0] = arrays.steps[1][0] = arrays.steps[2][2] = 1;
    assert_null(gesso_map_create(&arrays, &error));
    assert_contains(error.message, "one plane");
}

static void an_emdb_entry_is_checked_and_downloaded_once(void **state) {
    (void)state;
    setenv("GESSO_EMDB_URL", address("http", "/structures"), 1);
    size_t size;
    const char *bytes =
        read_bytes(write_ccp4("a.mrc", (ccp4_desc){{4, 4, 4}, .value_at = ramp}), &size);
    bytes = read_bytes(write_gzip("a.gz", bytes, size), &size);
    reply("200 OK", bytes, size - 6);
    assert_refused("emdb:1234", "cut short");
    reply("200 OK", bytes, size);
    assert_refused("emdb:12/../34", "not an EMDB id");
    for (int i = 0; i < 2; i++) {
        gesso_map *map = load((gesso_map_desc){.path = i ? "emdb:1234" : "EMDB:EMD-1234"});
        assert_near(map->value_max, ramp(3, 3, 3), 0);
        gesso_map_destroy(map);
    }
    assert_int_equal(server.request_count, 1);
    assert_contains(server.request, "GET /structures/EMD-1234/map/emd_1234.map.gz ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_axis_order_and_byte_order_gives_the_same_map),
        cmocka_unit_test(four_bit_values_come_low_half_first_in_rows_of_whole_bytes),
        cmocka_unit_test(a_skewed_map_is_put_where_its_model_is),
        cmocka_unit_test(an_mtz_file_of_either_byte_order_gives_its_wave),
        cmocka_unit_test(a_map_outlasts_the_cutting_of_its_file),
        cmocka_unit_test(a_crystal_is_extended_and_a_microscopes_map_never_is),
        cmocka_unit_test(space_groups_have_their_orders),
        cmocka_unit_test(dx_may_be_skewed_and_runs_fastest_along_z),
        cmocka_unit_test(a_cube_has_atoms_units_and_interleaved_orbitals),
        cmocka_unit_test(coefficients_give_the_fourier_sum_over_all_equivalents),
        cmocka_unit_test(cut_and_absurd_files_are_refused_with_the_cause),
        cmocka_unit_test(arrays_are_copied_and_what_is_not_finite_counts_as_zero),
        cmocka_unit_test(an_emdb_entry_is_checked_and_downloaded_once),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
