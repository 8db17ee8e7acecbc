/* Going to a far frame of a long DCD or TRR file. */
#include "support/trajectory_support.h"

#include "base/memory.h"

#include <endian.h>

enum {
    FRAMES = 20000,
    /* A walk from frame to frame reads several times for each. */
    MOST_READS = 2000
};

static gesso_error error;
static size_t reads;

static bool count_read(void *user, const char *file, double share) {
    (void)user, (void)file, (void)share;
    reads++;
    return true;
}

static void put_words(FILE *file, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fwrite(&(uint32_t){htobe32(words[i])}, sizeof *words, 1, file);
    }
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* One atom, whose x in ångströms is the frame's number. */
static void put_trr_record(FILE *file, uint32_t step, int frame, bool has_velocities) {
    uint32_t header[21] = {1993, 13, 12,  [13] = frame < 0 ? 0 : 12, has_velocities ? 12 : 0,
                           0,    1,  step};
    put_words(file, header, GESSO_COUNT(header));
    put_words(file, (uint32_t[6]){bits_of((float)frame / 10)},
              3 * (size_t)((frame >= 0) + has_velocities));
}

/* From `odd_frame` on, a record of velocities alone comes first, and has just a frame's size. */
static const char *write_trr(int velocity_period, int odd_frame) {
    FILE *file = fopen(scratch_path("a.trr"), "w");
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == odd_frame) {
            put_trr_record(file, 10 * (uint32_t)frame - 5, -1, true);
        }
        put_trr_record(file, 10 * (uint32_t)frame, frame, frame % velocity_period == 0);
    }
    fclose(file);
    return scratch_path("a.trr");
}

static const char *write_dcd(void) {
    FILE *file = fopen(scratch_path("a.dcd"), "w");
    uint32_t header[29] = {84, 0x434f5244 /* CORD */, [22] = 84, 4, 0, 4, 4, 1};
    put_words(file, header, GESSO_COUNT(header) - 1);
    put_words(file, &(uint32_t){4}, 1);
    for (int frame = 0; frame < FRAMES; frame++) {
        put_words(file, (uint32_t[]){4, bits_of((float)frame), 4, 4, 0, 4, 4, 0, 4}, 9);
    }
    fclose(file);
    return scratch_path("a.dcd");
}

/* Returns how many times the file was read. */
static size_t check_frames(const char *path) {
    gesso_trajectory *run = gesso_trajectory_create(
        &(gesso_trajectory_desc){path, .topology_path = write_text("a.xyz", "1\n\nC 0 0 0\n"),
                                 .progress.report = count_read},
        &error);
    assert_ok(run);
    reads = 0;
    const size_t frames[] = {FRAMES - 1, 12345, 3, 16, 17, FRAMES - 2, 64, 9999};
    for (size_t i = 0; i < GESSO_COUNT(frames); i++) {
        assert_ok(gesso_trajectory_read(run, frames[i], &error) == GESSO_TRAJECTORY_MOVED);
        assert_float_equal(gesso_trajectory_molecule(run)->positions[0][0], frames[i], 0.01);
    }
    assert_int_equal(count_frames(run), FRAMES);
    gesso_trajectory_destroy(run);
    return reads;
}

static void a_far_frame_takes_few_reads(void **state) {
    (void)state;
    assert_in_range(check_frames(write_dcd()), 1, MOST_READS);
    assert_in_range(check_frames(write_trr(1, -1)), 1, MOST_READS);
    assert_in_range(check_frames(write_trr(10, -1)), 1, MOST_READS);
}

static void a_run_that_breaks_its_cycle_is_walked(void **state) {
    (void)state;
    assert_true(check_frames(write_trr(FRAMES, 9000)) > MOST_READS);
    check_frames(write_trr(7001, -1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_frame_takes_few_reads),
        cmocka_unit_test(a_run_that_breaks_its_cycle_is_walked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
