/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <gesso/gesso.h>

#include <stdio.h>

enum {
    EXIT_USAGE = 2
};

static const char *const SPHERE_PATH_NAMES[] = {
    [GESSO_SPHERES_AUTO] = "auto", [GESSO_SPHERES_CPU] = "cpu", [GESSO_SPHERES_GL] = "gl"};

enum {
    MOST_REPEATS = 64
};

/* The values of an option that may be given again. */
typedef struct texts {
    size_t count;
    const char *items[MOST_REPEATS];
} texts;

typedef struct point {
    bool is_given;
    double at[3];
} point;

/* Zero stands for "not given". Strings point into argv. */
typedef struct options {
    char **files;
    size_t file_count;
    bool demo;
    const char *format;

    const char *output, *depth;
    int size[2];
    int samples;
    const char *background;

    const char *color, *assembly, *look, *texture;
    texts settings;
    point light;
    bool no_occlusion;
    gesso_sphere_path spheres;

    point eye, target, up;
    float fov_degrees, ortho_height;

    bool info, help, version;
    int benchmark_frames;
} options;

/* A failure here is one of usage. */
bool options_parse(options *given, int argc, char **argv, gesso_error *error);

void options_print_help(FILE *stream);

#endif
