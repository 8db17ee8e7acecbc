/* Files as the gzip, bzip2, xz and zstd programs write them, wherever a file is read. */
#include "support/models.h"
#include "support/outputs.h"

#include "base/memory.h"
#include "os/input.h"

enum {
    ATOMS = 500,
    FRAMES = 40
};

static const struct {
    const char *program, *suffix, *name;
} KINDS[] = {{"gzip", "gz", "gzip"},
             {"bzip2", "bz2", "bzip2"},
             {"xz", "xz", "xz"},
             {"zstd", "zst", "Zstandard"},
             {"pzstd", "ZST", "Zstandard"}};

static gesso_error error;

/* Of a file in the scratch folder. Gives the name of the result. */
static const char *compress_file(const char *name, size_t kind) {
    const char *result = formatted("%s.%s", name, KINDS[kind].suffix);
    assert_success(run_script(formatted("%s -q -c <%s >%s", KINDS[kind].program, name, result)));
    return result;
}

static const char *compressed_bytes(const char *text, size_t kind, size_t *size) {
    write_text("text", text);
    return read_bytes(scratch_path(compress_file("text", kind)), size);
}

static bool reads_as(const char *path, const char *text) {
    gesso_bytes bytes;
    bool ok = gesso_read_file(path, 1 << 20, &bytes, &error);
    require(!ok || strcmp((char *)bytes.data, text) == 0, "%s holds '%s'", path, bytes.data);
    free(bytes.data);
    return ok;
}

static void members_join_across_padding(void **state) {
    (void)state;
    for (size_t kind = 0; kind < GESSO_COUNT(KINDS); kind++) {
        const char *line = "{ echo one | $P; : | $P; head -c 8 /dev/zero; echo two | $P; } >joined";
        assert_success(run_script(formatted("P='%s -q -c'; %s", KINDS[kind].program, line)));
        assert_ok(reads_as(scratch_path("joined"), "one\ntwo\n"));
    }
}

static void cut_or_damaged_data_is_never_misread(void **state) {
    (void)state;
    const char *text = "some text, some text, and some more text\n";
    for (size_t kind = 0; kind < 4; kind++) {
        size_t size;
        char *bytes = (char *)compressed_bytes(text, kind, &size);
        /* Up to the longest signature, a cut file cannot be told from a plain one. */
        for (size_t cut = strlen("BZh91AY&SY"); cut < size; cut++) {
            assert_false(reads_as(write_bytes("cut", bytes, cut), text));
            assert_contains(error.message,
                            formatted("cut: the %s data is cut short", KINDS[kind].name));
        }
        bytes[size / 2] ^= 0x55;
        assert_false(reads_as(write_bytes("damaged", bytes, size), text));
        assert_contains(error.message, formatted("damaged: the %s data is ", KINDS[kind].name));
    }
}

static void inflating_stops_at_the_limits(void **state) {
    (void)state;
    assert_success(run_script("head -c 2000000 /dev/zero >zeros"));
    for (size_t kind = 0; kind < GESSO_COUNT(KINDS); kind++) {
        assert_false(reads_as(scratch_path(compress_file("zeros", kind)), ""));
        assert_contains(error.message, "larger than the limit of 1 MB");
    }
    assert_success(run_script(("for i in {1..10}; do cat zeros.zst zeros.zst >twice; "
                               "mv twice zeros.zst; done")));
    gesso_input *stream = gesso_input_open(scratch_path("zeros.zst"), &error);
    assert_ok(stream);
    assert_false(gesso_input_seek(stream, UINT64_MAX, &error));
    assert_contains(error.message, "inflates past the limit");
    gesso_input_close(stream);
}

/* Atom i of frame f is at (f, i, a random number), so that the file fills several buffers. */
static void write_run(void) {
    FILE *file = fopen(scratch_path("run.xyz"), "w");
    require(file, "cannot write");
    uint64_t seed = 1;
    for (int frame = 0; frame < FRAMES; frame++) {
        fprintf(file, "%d\n\n", ATOMS);
        for (int atom = 0; atom < ATOMS; atom++) {
            fprintf(file, "C %d %d %.15f\n", frame, atom, random_between(&seed, 0, 1));
        }
    }
    fclose(file);
}

static void a_trajectory_is_read_in_any_order(void **state) {
    (void)state;
    write_run();
    for (size_t kind = 0; kind < GESSO_COUNT(KINDS); kind++) {
        const char *path = scratch_path(compress_file("run.xyz", kind));
        gesso_trajectory *run =
            gesso_trajectory_create(&(gesso_trajectory_desc){.path = path}, &error);
        assert_ok(run);
        size_t count = 0;
        assert_ok(gesso_trajectory_count_frames(run, &count, &error));
        assert_int_equal(count, FRAMES);
        for (size_t step = 0; step < 4; step++) {
            size_t frame = (FRAMES - 1 + step * 27) % FRAMES;
            gesso_trajectory_read(run, frame, &error);
            const float *last = gesso_trajectory_molecule(run)->positions[ATOMS - 1];
            assert_near(last[0], frame, 0);
            assert_near(last[1], ATOMS - 1, 0);
        }
        gesso_trajectory_destroy(run);
    }
}

static void a_molecule_is_checked_to_the_end_of_its_data(void **state) {
    (void)state;
    write_run();
    for (size_t kind = 0; kind < 4; kind++) {
        size_t size;
        const char *bytes = read_bytes(scratch_path(compress_file("run.xyz", kind)), &size);
        const char *path = write_bytes("cut.xyz", bytes, size - 2);
        assert_null(gesso_molecule_load(&(gesso_molecule_desc){.path = path}, &error));
        assert_contains(error.message, formatted("the %s data is cut short", KINDS[kind].name));
    }
}

static void the_command_draws_the_same_from_a_file_or_a_pipe(void **state) {
    (void)state;
    write_text("pair.xyz", "2\n\nC 0 0 0\nO 1.2 0 0\n");
    write_text("face.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_success(run_gesso("face.obj", "--size", "16x16", "-o", "photo.png"));
    const char *names[] = {"pair.xyz", "face.obj", "photo.png"};
    for (size_t i = 0; i < GESSO_COUNT(names); i++) {
        assert_success(run_gesso(names[i], "--size", "16x16", "-o", "plain.png"));
        for (size_t kind = 1; kind < 4; kind++) {
            const char *name = compress_file(names[i], kind);
            assert_success(run_gesso(name, "--size", "16x16", "-o", "file.png"));
            assert_same_bytes("file.png", "plain.png");
            assert_success(
                run_script(formatted("cat %s | $0 - --format %s --size 16x16 -o pipe.png", name,
                                     strchr(names[i], '.') + 1)));
            assert_same_bytes("pipe.png", "plain.png");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_join_across_padding),
        cmocka_unit_test(cut_or_damaged_data_is_never_misread),
        cmocka_unit_test(inflating_stops_at_the_limits),
        cmocka_unit_test(a_trajectory_is_read_in_any_order),
        cmocka_unit_test(a_molecule_is_checked_to_the_end_of_its_data),
        cmocka_unit_test(the_command_draws_the_same_from_a_file_or_a_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
