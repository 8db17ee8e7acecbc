/* For tests of figures: one scene in flat colour, and the molecule in hand. */
#ifndef TESTS_FIGURE_FIXTURE_H
#define TESTS_FIGURE_FIXTURE_H

#include "support/patches.h"
#include "support/structures.h"

enum {
    RED = 0xff0000,
    BLUE = 0x0000ff
};

static gesso_error error;
static gesso_scene *scene;
static gesso_molecule *molecule;

static inline int start(void **state) {
    (void)state;
    scene = flat_scene();
    return 0;
}

static inline int stop(void **state) {
    (void)state;
    gesso_scene_destroy(scene);
    gesso_molecule_destroy(molecule);
    return 0;
}

static inline void use(gesso_molecule *made) {
    gesso_molecule_destroy(molecule);
    molecule = made;
}

#endif
