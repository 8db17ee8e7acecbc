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

/* Each atom's symbol and position, as "O(0 1 2) H(0.5 1 2)". */
const char *describe_atoms(const gesso_molecule *molecule);
/* As "0-1 0-2", with "all" at the end if there are no others. */
const char *describe_bonds(const gesso_molecule *molecule);
/* The origin and the edges to three decimals, as "(0 0 0)(5 0 0)(0 5 0)(0 0 5)"; or "none". */
const char *describe_cell(const gesso_molecule *molecule);
/* As "charge=1,-1 mass=2,3". */
const char *describe_columns(const gesso_molecule *molecule);

/* Loads a file, and describes it with one of the above. */
const char *describe(const char *path, const char *(*describer)(const gesso_molecule *));

/* Whether three numbers split by commas are this point. */
void assert_point(const char *file, const float point[3], const char *text, double tolerance);

/* Compares with one row of the public data set's table. */
void assert_expected_row(const table *rows, size_t row, const gesso_molecule *molecule);

/* Makes standard input a pipe that holds a small file's bytes. */
void pipe_to_standard_input(const char *path);

void assert_same_molecule(const gesso_molecule *a, const gesso_molecule *b);

/* For gesso_warnings: `user` points to a `const char *`, which gets the latest message. */
void keep_warning(void *user, const char *message);

#endif
