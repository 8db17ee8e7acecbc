/* Matter that fills only a part of its periodic box: a droplet, a micelle, a film or a membrane. */
#ifndef GESSO_MOLECULE_DROPLET_H
#define GESSO_MOLECULE_DROPLET_H

#include "molecule/forest.h"
#include "molecule/lattice.h"

typedef enum gesso_droplet_shape {
    GESSO_NO_DROPLET, /* also a film that no face of the box cuts */
    GESSO_DROPLET_FILM,
    GESSO_DROPLET_ROUND
} gesso_droplet_shape;

/* `middle` starts as that of the box, and is moved to the nearest image of the droplet's. */
gesso_droplet_shape gesso_find_droplet(const gesso_lattice *lattice, const gesso_forest *forest,
                                       const float (*positions)[3], float middle[3]);

#endif
