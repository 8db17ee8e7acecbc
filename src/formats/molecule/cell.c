#include "formats/molecule/cell.h"

#include "molecule/recipes.h"

#include <math.h>

static const double PLACEHOLDER_TOLERANCE = 1e-4;

bool gesso_cell_from_vectors(gesso_cell *cell, const double edges[9], double scale) {
    gesso_cell made = *cell = (gesso_cell){0};
    bool is_placeholder = true;
    double volume = 0;
    for (int i = 0; i < 9; i++) {
        double value = edges[i] * scale;
        if (!(fabs(value) <= GESSO_LARGEST_COORDINATE)) {
            return false;
        }
        made.vectors[i / 3][i % 3] = (float)value;
        is_placeholder &= fabs(value - (i % 4 == 0)) < PLACEHOLDER_TOLERANCE;
    }
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        volume += edges[i] * (edges[3 + j] * edges[6 + k] - edges[3 + k] * edges[6 + j]);
    }
    if (volume == 0 || is_placeholder) {
        return false;
    }
    *cell = made;
    return true;
}

/* Exactly 0 for a right angle. */
static double cosine(double degrees) {
    return sin((90 - degrees) * M_PI / 180);
}

bool gesso_cell_from_parameters(gesso_cell *cell, const double parameters[GESSO_CELL_PARAMETERS]) {
    double a = parameters[0];
    double b = parameters[1];
    double c = parameters[2];
    double cos_gamma = cosine(parameters[5]);
    double sin_gamma = sqrt(1 - cos_gamma * cos_gamma);
    double x = cosine(parameters[4]);
    double y = (cosine(parameters[3]) - x * cos_gamma) / sin_gamma;
    double z = sqrt(1 - x * x - y * y);
    const double edges[] = {a, 0, 0, b * cos_gamma, b * sin_gamma, 0, c * x, c * y, c * z};
    return gesso_cell_from_vectors(cell, edges, 1);
}
