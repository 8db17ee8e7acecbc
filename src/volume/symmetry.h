/* The symmetry operators of crystals. Errors give the cause alone. */
#ifndef GESSO_VOLUME_SYMMETRY_H
#define GESSO_VOLUME_SYMMETRY_H

#include "base/text.h"

enum {
    GESSO_MOST_OPERATORS = 192, /* as the largest space groups have */
    GESSO_SHIFT_UNITS = 24      /* to a cell's edge: every group's shifts are whole in them */
};

/* On fractional coordinates. */
typedef struct gesso_symmetry_operator {
    int rotation[3][3]; /* by rows */
    int shift[3];       /* from 0, below GESSO_SHIFT_UNITS */
} gesso_symmetry_operator;

/* All zero is empty. */
typedef struct gesso_symmetry {
    size_t count;
    gesso_symmetry_operator operators[GESSO_MOST_OPERATORS];
} gesso_symmetry;

/* Adds operators such as "-Y+1/2, X+1/2, Z+1/4", with '*' between them, less any repeats. */
bool gesso_symmetry_parse(gesso_symmetry *group, gesso_text text, gesso_error *error);

/* Fills an empty group with one of those that chiral molecules can have, by its Hermann-Mauguin
 * name or, if that is empty, by its CCP4 number. Returns false if there is no such. */
bool gesso_symmetry_find(gesso_symmetry *group, gesso_text name, int number, double gamma_degrees);

/* Adds all products of the operators. */
void gesso_symmetry_complete(gesso_symmetry *group);

#endif
