/* Putting a molecule into a scene. */
#ifndef GESSO_MOLECULE_STYLE_H
#define GESSO_MOLECULE_STYLE_H

#include <gesso/molecule.h>
#include <gesso/scene.h>

typedef struct gesso_molecule_style {
    const char *assembly; /* an id, or "none"; default: the file's first */
    const char *color;    /* "element", "chain", "copy" or one colour; default: what suits it */
    gesso_warnings warnings;
} gesso_molecule_style;

/* Finds faults that do not depend on the molecule, before any file is read. */
GESSO_API bool gesso_molecule_style_check(const gesso_molecule_style *style, gesso_error *error);

/* Adds the atoms as spheres, less later alternate locations, and less solvent unless that leaves
 * nothing. `style` may be NULL. The molecule may be destroyed afterwards. */
GESSO_API bool gesso_scene_add_molecule(gesso_scene *scene, const gesso_molecule *molecule,
                                        const gesso_molecule_style *style, gesso_error *error);

#endif
