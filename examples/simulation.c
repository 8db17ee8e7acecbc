/* A crystal from a program's own arrays: rock salt, completed and repeated as a supercell. Each
 * frame of a simulation goes through gesso_periodic_apply in the same way. */
#include <gesso/gesso.h>
#include <stdio.h>

enum {
    IONS = 8,
    SODIUM = 11,
    CHLORINE = 17
};

static const float EDGE = 5.64F;

static gesso_molecule *make_salt(gesso_error *error) {
    float positions[IONS][3];
    uint8_t elements[IONS];
    gesso_cell cell = {.vectors = {{EDGE, 0, 0}, {0, EDGE, 0}, {0, 0, EDGE}}, .is_crystal = true};
    for (int i = 0; i < IONS; i++) {
        int steps = 0;
        for (int axis = 0; axis < 3; axis++) {
            positions[i][axis] = i >> axis & 1 ? EDGE / 2 : 0;
            steps += i >> axis & 1;
        }
        elements[i] = steps % 2 ? CHLORINE : SODIUM;
    }
    return gesso_molecule_create(
        &(gesso_molecule_arrays){IONS, positions[0], elements, .cell = &cell}, error);
}

int main(void) {
    gesso_error error;
    gesso_molecule *salt = make_salt(&error);
    gesso_periodic *periodic = salt ? gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error) : NULL;
    const gesso_molecule *shown = periodic ? gesso_periodic_apply(periodic, salt, &error) : NULL;
    gesso_context *context = shown ? gesso_context_create(NULL, &error) : NULL;
    gesso_scene *scene = context ? gesso_scene_create(context, NULL, &error) : NULL;
    bool ok =
        scene &&
        gesso_scene_add_molecule(scene, shown, &(gesso_figure_desc){.assembly = "2x1x1"}, &error) &&
        gesso_scene_save(scene, NULL, NULL, "simulation.png", &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    gesso_periodic_destroy(periodic);
    gesso_molecule_destroy(salt);
    return !ok;
}
