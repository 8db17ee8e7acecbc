/* A line with the format's name and, for a topology, its count of atoms; then a file. */
#include "checks.h"

enum {
    MOST_ATOMS = 64,
    MOST_FRAMES = 6
};

static const char *write_topology(size_t atom_count) {
    char text[16 * MOST_ATOMS];
    int length = snprintf(text, sizeof text, "%zu\n\n", atom_count);
    for (size_t i = 0; i < atom_count; i++) {
        length += snprintf(text + length, sizeof text - (size_t)length, "C %zu 0 0\n", i);
    }
    return write_file("fuzzed.xyz", gesso_text_from(text));
}

static bool go_to(gesso_trajectory *trajectory, size_t frame) {
    bool ok =
        is_done(gesso_trajectory_read(trajectory, frame, fresh_error()) >= GESSO_TRAJECTORY_MOVED);
    require(!ok || gesso_trajectory_frame(trajectory) == frame);
    check_molecule(gesso_trajectory_molecule(trajectory));
    return ok;
}

static void walk(gesso_trajectory *trajectory) {
    size_t first = gesso_trajectory_frame(trajectory);
    go_to(trajectory, first + 2);
    for (size_t i = 0; i < MOST_FRAMES && go_to(trajectory, first + i); i++) {
    }
    size_t count;
    if (is_done(gesso_trajectory_count_frames(trajectory, &count, fresh_error()))) {
        go_to(trajectory, count - 1);
        require(!go_to(trajectory, count));
    }
    go_to(trajectory, first);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    char *line = copy_string(take_until(&rest, "\n"));
    char *count = line;
    gesso_trajectory_desc desc = {write_file("fuzzed", rest), .format = strsep(&count, " "),
                                  .reads_vectors = size % 2};
    desc.topology_path = count ? write_topology(strtoul(count, NULL, 10) % MOST_ATOMS) : NULL;
    gesso_trajectory *trajectory = gesso_trajectory_create(&desc, fresh_error());
    if (is_done(trajectory)) {
        walk(trajectory);
    }
    gesso_trajectory_destroy(trajectory);
    free(line);
    return 0;
}
