#include "support/support.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "formats/format.h"
#include "os/input.h"

#include <math.h>

static gesso_error error;

static void reals_equal_strtod(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[128];
        double number = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -25, 25));
        int length = snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", i % 25, number);
        double value;
        assert_ptr_equal(gesso_parse_real(text, text + length, &value), text + length);
        require(fabs(value - strtod(text, NULL)) <= 1e-15 * fabs(value), "%s: %.17g", text, value);
    }
}

static void what_is_no_finite_number_is_refused(void **state) {
    (void)state;
    const char *texts[] = {"", "-", ".", "-.e5", "nan", "inf", "1e999", " 1"};
    for (size_t i = 0; i < GESSO_COUNT(texts); i++) {
        double value;
        assert_null(gesso_parse_real(texts[i], strchr(texts[i], 0), &value));
    }
}

static void gzip_members_join_and_every_cut_is_an_error(void **state) {
    (void)state;
    size_t size;
    const char *member = read_bytes(write_gzip("one.gz", "some text\n", 10), &size);
    char twice[256] = {0};
    memcpy(twice, member, size);
    memcpy(twice + size, member, size);
    gesso_bytes bytes;
    assert_ok(gesso_read_file(write_bytes("two.gz", twice, 2 * size + 9), 99, &bytes, &error));
    assert_string_equal((char *)bytes.data, "some text\nsome text\n");
    free(bytes.data);
    for (size_t cut = 2; cut < 2 * size; cut += 1 + (cut + 1 == size)) {
        assert_false(gesso_read_file(write_bytes("cut.gz", twice, cut), 99, &bytes, &error));
        assert_contains(error.message, "cut.gz: the gzip data is cut short");
    }
    twice[size - 6] ^= 1;
    assert_false(gesso_read_file(write_bytes("bad.gz", twice, size), 99, &bytes, &error));
    assert_contains(error.message, "damaged");
}

static void inflating_past_the_limit_is_refused(void **state) {
    (void)state;
    static char zeros[3 << 20];
    const char *path = write_gzip("zeros.gz", zeros, sizeof zeros);
    gesso_bytes bytes;
    assert_false(gesso_read_file(path, 2 << 20, &bytes, &error));
    assert_contains(error.message, "limit of 2 MB");
    assert_ok(gesso_read_file(path, sizeof zeros, &bytes, &error));
    assert_int_equal(bytes.size, sizeof zeros);
    free(bytes.data);
}

static void messages_stay_on_one_line(void **state) {
    (void)state;
    gesso_fail_at(&error, "a\nb\x1b.pdb", 7, "bad %s", "\rx");
    assert_string_equal(error.message, "a?b?.pdb:7: bad ?x");
}

static void sizes_that_overflow_are_refused(void **state) {
    (void)state;
    assert_null(gesso_allocate(SIZE_MAX / 2 + 2, 2, &error));
    assert_contains(error.message, "out of memory");
}

static void formats_match_by_suffix_or_name(void **state) {
    (void)state;
    gesso_format format = {"pdb", {".pdb", ".ent", ".pdb#"}};
    assert_true(gesso_format_matches(&format, "a.ENT.Gz", NULL));
    assert_true(gesso_format_matches(&format, "a.pdb12", NULL));
    assert_true(gesso_format_matches(&format, "a.cif", "ent"));
    assert_false(gesso_format_matches(&format, "a.pdb", "cif"));
    assert_false(gesso_format_matches(&format, "a.pdb.txt", NULL));
    assert_false(gesso_format_matches(&format, "1", NULL));
}

static void a_radix_sort_puts_floats_in_order_and_keeps_that_of_ties(void **state) {
    (void)state;
    enum {
        MOST = 1000
    };
    uint64_t seed = 1;
    float values[MOST];
    uint64_t entries[2 * MOST];
    for (size_t count = 10; count <= MOST; count *= 10) {
        for (size_t i = 0; i < count; i++) {
            values[i] = i % 3 == 2 ? values[i / 2] : (float)random_between(&seed, -50, 50);
            entries[i] = gesso_sort_entry(gesso_descending_key(values[i]), i);
        }
        gesso_radix_sort(entries, entries + count, count);
        for (size_t i = 1; i < count; i++) {
            uint32_t a = (uint32_t)entries[i - 1], b = (uint32_t)entries[i];
            assert_true(values[a] > values[b] || (values[a] == values[b] && a < b));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_equal_strtod),
        cmocka_unit_test(what_is_no_finite_number_is_refused),
        cmocka_unit_test(gzip_members_join_and_every_cut_is_an_error),
        cmocka_unit_test(inflating_past_the_limit_is_refused),
        cmocka_unit_test(messages_stay_on_one_line),
        cmocka_unit_test(sizes_that_overflow_are_refused),
        cmocka_unit_test(a_radix_sort_puts_floats_in_order_and_keeps_that_of_ties),
        cmocka_unit_test(formats_match_by_suffix_or_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
