/* Contacts, for selections. */
#ifndef GESSO_MOLECULE_CONTACTS_H
#define GESSO_MOLECULE_CONTACTS_H

#include <gesso/contacts.h>

/* `marks` is as gesso_selection_mark() writes it. Afterwards it marks both ends of the contacts of
 * the atoms that it marked. */
bool gesso_mark_contacts(const gesso_molecule *molecule, const gesso_assembly *assembly,
                         bool through_waters, uint8_t *marks, gesso_error *error);

#endif
