/* Loading models in tests, and measuring meshes independently of the library. */
#ifndef TESTS_SUPPORT_MODELS_H
#define TESTS_SUPPORT_MODELS_H

#include "support/support.h"

#include <gesso/model.h>

#include <math.h>

#define assert_near(value, expected, tolerance)                                                    \
    require(fabs((double)(value) - (expected)) <= (tolerance), "%s is %.12g, not %.12g", #value,   \
            (double)(value), (double)(expected))

/* The model lasts until the next call. Its warnings, one a line, are in model_warnings(). */
const gesso_model *load_model(const char *path);
const gesso_model *load_model_with(gesso_model_desc desc);
const char *model_warnings(void);

/* Requires that loading fails, with a message that names the file, and returns the message. */
const char *model_error(const char *path);
const char *model_error_with(gesso_model_desc desc);

/* The normal of a triangle, as long as its area. */
void triangle_area_vector(const gesso_mesh_data *mesh, size_t triangle, double area[3]);
double mesh_area(const gesso_mesh_data *mesh);
/* Positive where a closed mesh winds anticlockwise from outside. */
double mesh_volume(const gesso_mesh_data *mesh);

/* The first vertex at a position. */
size_t vertex_at(const gesso_mesh_data *mesh, double x, double y, double z);

#endif
