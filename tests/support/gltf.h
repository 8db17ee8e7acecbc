/* Writing small glTF files in tests. In their JSON, single quotes stand for double ones. */
#ifndef TESTS_SUPPORT_GLTF_H
#define TESTS_SUPPORT_GLTF_H

#include "support/models.h"
#include "support/render.h"

/* Forgets all accessors, and adds those of a square from -1 to 1 that faces +z. */
void start_gltf(void);
#define SQUARE "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3"
#define ONE_NODE "'nodes':[{'mesh':0}]"

/* Each adds an accessor with a buffer view of its own, and returns the number of both. `members` is
 * all of its JSON but the view. */
int add_accessor(const char *members, const void *data, size_t size);
int add_floats(const char *type, size_t width, const float *values, size_t count);
#define FLOATS(type, width, ...)                                                                   \
    add_floats(type, width, (const float[]){__VA_ARGS__},                                          \
               sizeof((const float[]){__VA_ARGS__}) / sizeof(float) / (width))

/* These take the members that follow the asset, the buffer, its views and the accessors. With no
 * scenes among them, every node is shown. */
const char *write_gltf(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *write_glb(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A PNG in the scratch folder. */
void write_texels(const char *name, size_t width, size_t height, const uint8_t *rgba);

/* The square, filling 64 by 64 pixels over `background`, as both back ends draw it alike. */
picture draw_square(const char *path, const char *background);

#endif
