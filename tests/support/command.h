/* For tests of the command: input files whose pictures a ray cast can tell. */
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include "support/rays.h"

enum {
    /* More than are drawn as ball-and-stick by default. The first half is chain A, the rest B. */
    CLOUD_ATOMS = 240,
    CLOUD_WIDTH = 96,
    CLOUD_HEIGHT = 64
};

/* A group's set-up. It writes, into the scratch folder:
 * - cloud.pdb: random atoms. Assembly 1 is them and a turned copy; assembly 2 is chain A.
 * - square.obj: from -8 to 8 at z = 0, with texture coordinates. */
int write_command_inputs(void **state);

/* Atom i is "CNOS"[i % 4]. */
vec cloud_center(int copy, int atom);

/* What a picture shows. */
typedef struct sight {
    gesso_camera camera;
    int atoms, copies;
    bool has_square;
} sight;

/* All of assembly 1, in perspective. */
sight whole_cloud(void);

/* `y` counts from the top. The square has the index CLOUD_ATOMS. */
answer cast_pixel(sight seen, double x, double y);

/* Runs the command with the camera and size of `seen`, and more arguments that end with NULL. */
outcome run_with_sight(sight seen, const char *const *arguments);
#define run_seeing(seen, ...) run_with_sight(seen, (const char *[]){__VA_ARGS__, NULL})

/* Requires success, and reads out.png. */
picture picture_from(outcome result);
#define draw_seeing(seen, ...) picture_from(run_seeing(seen, __VA_ARGS__, "-o", "out.png"))
/* The options with which a look equals its formula. */
#define EXACTLY "--no-ao", "--samples", "1"

/* Compares a PFM file in the scratch folder with the ray cast, in which something must be hit. */
void assert_depths(const char *name, sight seen);

#endif
