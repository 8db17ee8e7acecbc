#include "support/bcif_writer.h"
#include "support/molecule_support.h"

#include "base/memory.h"

#define RUNS "{'kind':'RunLength'},"
#define ZEROS(name) BCIF_COLUMN(name, "00ff", RUNS BCIF_BYTES(4), ",'mask':null")
#define X(bytes, encodings) BCIF_COLUMN("Cartn_x", bytes, encodings, "")
#define STRINGS(name, text, offsets, indices, extra)                                               \
    BCIF_COLUMN(name, indices,                                                                     \
                "{'kind':'StringArray','stringData':'" text "','offsets':'#" offsets               \
                "','offsetEncoding':[" BCIF_BYTES(4) "],'dataEncoding':[" BCIF_BYTES(1) "]}",      \
                extra)

static const char *with_x(double row_count, const char *columns) {
    return write_bcif("a.bcif", row_count,
                      formatted("%s," ZEROS("Cartn_y") "," ZEROS("Cartn_z"), columns));
}

static void every_encoding_is_undone(void **state) {
    (void)state;
    const struct {
        const char *column;
        double x[2];
    } cases[] = {
        {X("ff7f", BCIF_BYTES(1)), {-1, 127}},
        {X("feff0001", BCIF_BYTES(2)), {-2, 256}},
        {X("fdffffff00000100", BCIF_BYTES(3)), {-3, 65536}},
        {X("ff01", BCIF_BYTES(4)), {255, 1}},
        {X("ffff0100", BCIF_BYTES(5)), {65535, 1}},
        {X("0000000102000000", BCIF_BYTES(6)), {16777216, 2}},
        {X("0000c03f000020c1", BCIF_BYTES(32)), {1.5, -10}},
        {X("000000000000f83f00000000000024c0", BCIF_BYTES(33)), {1.5, -10}},
        {X("78fb", "{'kind':'FixedPoint','factor':100}," BCIF_BYTES(1)), {1.2, -0.05}},
        {X("0102", "{'kind':'IntervalQuantization','min':1,'max':2.0,'numSteps':3}," BCIF_BYTES(4)),
         {1.5, 2}},
        {X("0302", "{'kind':'Delta','origin':-1000}," RUNS BCIF_BYTES(1)), {-997, -994}},
        {X("7f7f018000",
           "{'kind':'IntegerPacking','byteCount':1,'isUnsigned':false}," BCIF_BYTES(1)),
         {255, -128}},
        {X("ffff0500ff7f",
           "{'kind':'IntegerPacking','byteCount':2,'isUnsigned':true}," BCIF_BYTES(5)),
         {65540, 32767}},
        {STRINGS("Cartn_x", "1.5-2", "000305", "0100", ""), {-2, 1.5}},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_string_equal(describe(with_x(2, cases[i].column), describe_atoms),
                            formatted("X(%.8g 0 0) X(%.8g 0 0)", cases[i].x[0], cases[i].x[1]));
    }
}

static void strings_numbers_and_masks_name_residues(void **state) {
    (void)state;
    const char *path = with_x(
        3,
        ZEROS("Cartn_x") "," STRINGS("label_comp_id", "GLYHOH", "000306", "0000ff", "") "," STRINGS(
            "auth_asym_id",
            "\xc3\x85"
            "B",
            "000102", "000101",
            "") "," BCIF_COLUMN("auth_seq_id", "fb0707", BCIF_BYTES(1),
                                ",'mask':{'data':'#000200','encoding':[" BCIF_BYTES(
                                    4) "]}") "," BCIF_COLUMN("label_seq_id", "010203",
                                                             BCIF_BYTES(1), ""));
    assert_string_equal(describe_residues(path), "\xc3\x85/GLY-5 | B/GLY2 B/7");
}

static void damaged_files_are_refused_with_their_column(void **state) {
    (void)state;
    const char *cases[][2] = {
        {X("01", BCIF_BYTES(1)), "_atom_site.Cartn_x: it has fewer values"},
        {X("0101", BCIF_BYTES(7)), "encoding 'ByteArray' is unknown, out of place or incomplete"},
        {X("0101", "{'kind':'Zip'}," BCIF_BYTES(1)), "encoding 'Zip'"},
        {X("0101", "{'kind':'RunLength'}"), "encoding 'RunLength'"},
        {X("0101", "{'kind':'FixedPoint','factor':0}," BCIF_BYTES(1)), "encoding 'FixedPoint'"},
        {X("7f000000ffffffff",
           "{'kind':'IntegerPacking','byteCount':1},{'kind':'RunLength'}," BCIF_BYTES(6)),
         "encoding 'IntegerPacking'"},
        {X("0000c03f0000807f", BCIF_BYTES(32)), "row 2 of _atom_site: the atom's Cartn_x"},
        {STRINGS("Cartn_x", "1", "0001", "0001", ""), "a string that it does not have"},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_contains(molecule_error(with_x(2, cases[i][0])), cases[i][1]);
    }
    assert_contains(molecule_error(with_x(4e9, ZEROS("Cartn_x"))), "too large for the file");
    assert_contains(molecule_error(write_text("a.bcif", "<html>404</html>")), "not BinaryCIF");
    size_t size;
    const char *whole = read_bytes(with_x(2, ZEROS("Cartn_x")), &size);
    for (size_t length = 1; length < size; length++) {
        assert_contains(molecule_error(write_bytes("a.bcif", whole, length)), "cut short");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_is_undone),
        cmocka_unit_test(strings_numbers_and_masks_name_residues),
        cmocka_unit_test(damaged_files_are_refused_with_their_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
