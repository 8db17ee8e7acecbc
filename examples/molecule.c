/* A molecule to a PNG: molecule [FILE]. With no file it draws a generated capsid. */
#include <gesso/gesso.h>
#include <stdio.h>

int main(int argc, char **argv) {
    gesso_error error;
    gesso_molecule *molecule =
        argc > 1 ? gesso_molecule_load(&(gesso_molecule_desc){.path = argv[1]}, &error)
                 : gesso_molecule_generate(&error);
    gesso_context *context = molecule ? gesso_context_create(NULL, &error) : NULL;
    gesso_scene *scene = context ? gesso_scene_create(context, NULL, &error) : NULL;
    bool ok = scene && gesso_scene_add_molecule(scene, molecule, NULL, &error) &&
              gesso_scene_save(scene, NULL, NULL, "molecule.png", &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    gesso_molecule_destroy(molecule);
    return !ok;
}
