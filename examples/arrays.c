/* A molecule from a program's own arrays: benzene, which is then moved. */
#include <gesso/gesso.h>
#include <math.h>
#include <stdio.h>

enum {
    CARBONS = 6,
    ATOMS = 2 * CARBONS
};

static void place_atoms(float positions[ATOMS][3], float turn) {
    for (int i = 0; i < ATOMS; i++) {
        float radius = i < CARBONS ? 1.39F : 2.48F, angle = turn + (float)(i * M_PI / 3);
        positions[i][0] = radius * cosf(angle);
        positions[i][1] = radius * sinf(angle);
        positions[i][2] = 0;
    }
}

static gesso_molecule *make_benzene(gesso_error *error) {
    float positions[ATOMS][3];
    uint8_t elements[ATOMS], orders[ATOMS];
    uint32_t bonds[ATOMS][2];
    place_atoms(positions, 0);
    for (uint32_t i = 0; i < ATOMS; i++) {
        elements[i] = i < CARBONS ? 6 : 1;
        bonds[i][0] = i;
        bonds[i][1] = i < CARBONS ? (i + 1) % CARBONS : i - CARBONS;
        orders[i] = i < CARBONS ? GESSO_BOND_AROMATIC : GESSO_BOND_SINGLE;
    }
    return gesso_molecule_create(&(gesso_molecule_arrays){ATOMS, positions[0], elements,
                                                          .bond_count = ATOMS, .bonds = bonds[0],
                                                          .bond_orders = orders},
                                 error);
}

int main(void) {
    gesso_error error;
    gesso_molecule *molecule = make_benzene(&error);
    gesso_context *context = molecule ? gesso_context_create(NULL, &error) : NULL;
    gesso_scene *scene = context ? gesso_scene_create(context, NULL, &error) : NULL;
    gesso_figure *figure = scene ? gesso_scene_add_molecule(scene, molecule, NULL, &error) : NULL;
    /* A simulation would do this for each step. */
    float positions[ATOMS][3];
    place_atoms(positions, (float)M_PI / 6);
    bool ok = figure && gesso_molecule_move(molecule, positions[0], NULL, &error) &&
              gesso_figure_update(figure, molecule, NULL, &error) &&
              gesso_scene_save(scene, NULL, NULL, "arrays.png", &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    gesso_molecule_destroy(molecule);
    return !ok;
}
