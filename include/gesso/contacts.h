/* Hydrogen bonds, salt bridges and metal bonds, and distances and angles between named atoms.
 * docs/figures.md gives the criteria. Every function here may be called from any thread. */
#ifndef GESSO_CONTACTS_H
#define GESSO_CONTACTS_H

#include <gesso/selection.h>

typedef enum gesso_contact_kind {
    GESSO_CONTACT_HYDROGEN_BOND,
    GESSO_CONTACT_SALT_BRIDGE,
    GESSO_CONTACT_METAL
} gesso_contact_kind;

/* Between two residues. The first end is a selected atom or, past a bridging water, that water. */
typedef struct gesso_contact {
    gesso_contact_kind kind;
    float distance;     /* in ångströms; hydrogens are never ends */
    uint32_t atoms[2];  /* stored atoms */
    uint32_t copies[2]; /* from 0, counted through all parts of the assembly */
    float points[2][3]; /* where those copies put them */
} gesso_contact;

typedef struct gesso_contacts {
    size_t count;
    gesso_contact *items; /* in the order of their atoms */
} gesso_contacts;

typedef struct gesso_contacts_desc {
    const gesso_molecule *molecule;
    const gesso_selection *selection; /* at one end at least; default: all atoms */
    const gesso_selection *partners;  /* at the other; default: all atoms */
    const gesso_assembly *assembly;   /* default: the stored atoms where they are */
    /* Also through one water, and to the waters on a metal. Other waters take part only if a
     * selection names them. */
    bool through_waters;
    size_t file_index; /* as in gesso_selected_desc */
} gesso_contacts_desc;

/* Returns NULL on failure. The caller destroys the result. */
GESSO_API gesso_contacts *gesso_contacts_create(const gesso_contacts_desc *desc,
                                                gesso_error *error);
GESSO_API void gesso_contacts_destroy(gesso_contacts *contacts);

/* "hydrogen-bond", "salt-bridge" or "metal". */
GESSO_API const char *gesso_contact_kind_name(gesso_contact_kind kind);

enum {
    GESSO_MOST_MEASURED_ATOMS = 4
};

/* Of two atoms their distance in ångströms; of three the angle at the second, and of four the
 * dihedral angle, in degrees. */
typedef struct gesso_measurement {
    size_t count;
    double value;
    uint32_t atoms[GESSO_MOST_MEASURED_ATOMS];
    float points[GESSO_MOST_MEASURED_ATOMS][3];
} gesso_measurement;

/* `text` is two to four selections with semicolons between. Each must match one stored atom, and
 * stands for its first copy. Where one matches none, `count` is 0. `among.selection` is ignored,
 * and with no `among.molecule` the text is only checked. */
GESSO_API bool gesso_measure(const char *text, gesso_selected_desc among,
                             gesso_measurement *measurement, gesso_error *error);

#endif
