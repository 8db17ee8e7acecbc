/* Loading molecules in tests, and describing them in a line. */
#ifndef TESTS_MOLECULE_SUPPORT_H
#define TESTS_MOLECULE_SUPPORT_H

#include "support/support.h"

#include <gesso/molecule.h>

/* The first model. Fails the test on an error. */
gesso_molecule *load_molecule(const char *path);
gesso_assembly *create_assembly(const gesso_molecule *molecule, const char *id);

/* The message for a file that must not load, or for an assembly that must not be made. */
const char *molecule_error(const char *path);
const char *assembly_error(const char *path, const char *id);

/* Chains and residues, as "A/GLY1 A/SER2B | B/HOH3" with a bar where the chain changes. */
const char *describe_residues(const char *path);

/* Each part's ranges and where its copies put the point (1, 0, 0), as "0+2,5+1@(1 0 0)(0 1 0)". */
const char *describe_assembly(const char *path, const char *id);

void assert_same_molecule(const gesso_molecule *a, const gesso_molecule *b);

/* For gesso_warnings: `user` points to a `const char *`, which gets the latest message. */
void keep_warning(void *user, const char *message);

#endif
