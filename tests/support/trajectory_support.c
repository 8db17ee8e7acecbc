#include "support/trajectory_support.h"

gesso_trajectory *open_trajectory(const char *path, const char *topology, const char **warning) {
    gesso_error error;
    gesso_trajectory_desc desc = {path, .topology_path = topology,
                                  .warnings = {warning ? keep_warning : NULL, warning}};
    gesso_trajectory *trajectory = gesso_trajectory_create(&desc, &error);
    assert_ok(trajectory);
    return trajectory;
}

size_t count_frames(gesso_trajectory *trajectory) {
    gesso_error error;
    size_t count;
    assert_ok(gesso_trajectory_count_frames(trajectory, &count, &error));
    return count;
}

const char *trajectory_error(const char *path, const char *topology) {
    gesso_error error;
    assert_null(
        gesso_trajectory_create(&(gesso_trajectory_desc){path, .topology_path = topology}, &error));
    return formatted("%s", error.message);
}
