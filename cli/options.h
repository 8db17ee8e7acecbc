/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "values.h"

#include <gesso/gesso.h>

#include <stdio.h>

enum {
    EXIT_USAGE = 2
};

static const char *const SPHERE_PATH_NAMES[] = {
    [GESSO_SPHERES_AUTO] = "auto", [GESSO_SPHERES_CPU] = "cpu", [GESSO_SPHERES_GL] = "gl"};

/* In the order of gesso_blend and of gesso_cull. */
static const char *const BLEND_NAMES[] = {"none", "alpha", "premultiplied", "add", NULL};
static const char *const CULL_NAMES[] = {"none", "back", "front", NULL};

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

static inline void point_to_floats(const point *from, float to[3]) {
    for (int i = 0; i < 3; i++) {
        to[i] = (float)from->at[i];
    }
}

typedef struct layers {
    size_t count;
    gesso_layer items[GESSO_MOST_LAYERS];
} layers;

typedef struct effects {
    texts names;
    bool is_ramp[MOST_REPEATS];
} effects;

typedef struct zoom {
    float factor;
    const char *select;
} zoom;

enum {
    MOST_FRAMES = 1000000
};

/* In a trajectory, from 0. */
typedef struct place {
    bool is_given;
    int number;
} place;

typedef struct shard {
    int index, count;
} shard;

/* For a length that is asked for and left to Gesso. */
#define AUTOMATIC_LENGTH (-1.0F)

/* Zero stands for "not given". Strings point into argv. */
typedef struct options {
    char **files;
    size_t file_count;
    const char *format, *assembly;
    int frame;
    bool demo;
    bool holds_frame; /* --frame was given, so a movie shows only that one */
    bool owns_files;  /* once the list is read */
    bool skips_existing, resumes;
    uint64_t fingerprint; /* of the options that have a say in the pictures */
    const char *list;
    texts allowed_folders;

    const char *output, *depth;
    int size[2];
    int samples;
    const char *background;

    gesso_layer layer;
    layers layers;
    const char *align;
    bool shows_cell;

    const char *look, *texture, *cut;
    const char *shader, *other_shader; /* the second is the other stage, if that is named too */
    const char *blend, *cull;
    float near_distance, far_distance;
    texts settings, macros, bindings;
    effects effects;
    point light;
    bool no_occlusion;
    gesso_translucency translucency; /* of the first layer and of meshes, if */
    bool is_translucent;
    bool has_outlines;
    float depth_cue;
    double seconds;
    float mouse[4];

    const char *label_residues, *label_atoms;
    bool has_legend;
    float scale_bar;

    point eye, target, up, turn;
    const char *center;
    zoom zoom;
    float fov_degrees, ortho_height;

    double duration_seconds, frames_per_second, dots_per_inch;
    const char *gpu;
    place first, last;
    shard shard;
    int spin_frames, frame_count, stride;

    gesso_sphere_path spheres;
    bool info, help, version;
    int benchmark_frames;
} options;

/* A failure here is one of usage. */
bool options_parse(options *given, int argc, char **argv, gesso_error *error);

enum {
    MOST_OPTION_FILES = 4 + 2 * MOST_REPEATS
};

/* Lists the values that may name a file to draw with, and returns how many there are. Some are
 * NULL, and some name no file. */
size_t options_list_files(const options *given, const char *paths[MOST_OPTION_FILES]);

void options_print_help(FILE *stream);

typedef struct option_row {
    const char *name;  /* NULL for a heading */
    const char *value; /* NULL for a flag */
    const char *help;
    value_reader *read;
    size_t field;
    char letter;
    bool keeps_pictures; /* it says only where, or by whom, they are drawn */
} option_row;

/* In the order of --help. NULL past the last. */
const option_row *options_row(size_t index);

#endif
