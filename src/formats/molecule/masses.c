#include "formats/molecule/masses.h"

#include "base/memory.h"
#include "molecule/elements.h"

#include <math.h>

/* IUPAC's abridged standard atomic weights up to uranium, ten elements a line. */
/* clang-format off */
static const float WEIGHTS[] = {
         0,  1.008F, 4.0026F,   6.94F, 9.0122F,  10.81F, 12.011F, 14.007F, 15.999F, 18.998F,
    20.18F,  22.99F, 24.305F, 26.982F, 28.085F, 30.974F,  32.06F,  35.45F,  39.95F, 39.098F,
   40.078F, 44.956F, 47.867F, 50.942F, 51.996F, 54.938F, 55.845F, 58.933F, 58.693F, 63.546F,
    65.38F, 69.723F,  72.63F, 74.922F, 78.971F, 79.904F, 83.798F, 85.468F,  87.62F, 88.906F,
   91.224F, 92.906F,  95.95F,      98, 101.07F, 102.91F, 106.42F, 107.87F, 112.41F, 114.82F,
   118.71F, 121.76F,  127.6F,  126.9F, 131.29F, 132.91F, 137.33F, 138.91F, 140.12F, 140.91F,
   144.24F,     145, 150.36F, 151.96F, 157.25F, 158.93F,  162.5F, 164.93F, 167.26F, 168.93F,
   173.05F, 174.97F, 178.49F, 180.95F, 183.84F, 186.21F, 190.23F, 192.22F, 195.08F, 196.97F,
   200.59F, 204.38F,  207.2F, 208.98F,     209,     210,     222,     223,     226,     227,
   232.04F, 231.04F, 238.03F};
/* clang-format on */

/* Relative, and at least this in daltons. A united CH2, at 14.027, must not pass for nitrogen. */
static const double TOLERANCE = 8e-4, LEAST_TOLERANCE = 0.012;

/* How light and how heavy repartitioning, united atoms and Drude particles can leave an atom. */
static const struct {
    char letter;
    float least, most;
} RANGES[] = {{'H', 0.9F, 4.1F},  {'C', 2.9F, 16.1F}, {'N', 4.9F, 17.1F},
              {'O', 9.9F, 18.1F}, {'P', 30, 31.1F},   {'S', 29, 33.1F}};

uint8_t gesso_element_by_mass(double mass) {
    for (size_t element = 1; element < GESSO_COUNT(WEIGHTS); element++) {
        if (fabs(mass - WEIGHTS[element]) < fmax(LEAST_TOLERANCE, TOLERANCE * mass)) {
            return (uint8_t)element;
        }
    }
    return 0;
}

uint8_t gesso_element_by_mass_and_name(double mass, const char *name) {
    if (mass < GESSO_LIGHTEST_ATOM) {
        return GESSO_ELEMENT_OF_SITE;
    }
    for (size_t i = 0; i < GESSO_COUNT(RANGES); i++) {
        if (name[0] == RANGES[i].letter && mass >= RANGES[i].least && mass <= RANGES[i].most) {
            return gesso_element_find(name[0], 0);
        }
    }
    uint8_t element = gesso_element_by_mass(mass);
    return element ? element : GESSO_ELEMENT_FROM_NAME;
}
