/* Opening trajectories in tests. */
#ifndef TESTS_TRAJECTORY_SUPPORT_H
#define TESTS_TRAJECTORY_SUPPORT_H

#include "support/molecule_support.h"

#include <gesso/trajectory.h>

/* `topology` and `warning` may be NULL. Fails the test on an error. */
gesso_trajectory *open_trajectory(const char *path, const char *topology, const char **warning);
size_t count_frames(gesso_trajectory *trajectory);

/* The message for a trajectory that must not open. */
const char *trajectory_error(const char *path, const char *topology);

#endif
