/* The poses of a glTF file, worked out plainly from the specification and with nothing of the
 * library's. It takes only what the public sample models use. */
#ifndef TESTS_SUPPORT_GLTF_REFERENCE_H
#define TESTS_SUPPORT_GLTF_REFERENCE_H

#include <stddef.h>

/* The functions below are about the file that was last opened. */
void reference_open(const char *path);
/* An animation of -1 is the rest pose. */
void reference_play(int animation, double seconds);
/* Column-major. */
void reference_world(size_t node, double world[16]);
void reference_bounds(double min[3], double max[3]);

#endif
