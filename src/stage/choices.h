/* The values of the options, read from their texts. */
#ifndef GESSO_STAGE_CHOICES_H
#define GESSO_STAGE_CHOICES_H

#include <gesso/gesso.h>

/* In the order of gesso_blend and of gesso_cull. */
static const char *const GESSO_BLEND_NAMES[] = {"none", "alpha", "premultiplied", "add", NULL};
static const char *const GESSO_CULL_NAMES[] = {"none", "back", "front", NULL};
static const char *const GESSO_SWITCH_NAMES[] = {"auto", "on", "off", NULL};

/* In the order of gesso_map_kind. */
static const char *const GESSO_MAP_KIND_NAMES[] = {"auto",    "density",   "crystal", "difference",
                                                   "orbital", "potential", NULL};

enum {
    GESSO_MOST_REPEATS = 64
};

/* The values of an option that may be given again. */
typedef struct gesso_texts {
    size_t count;
    const char *items[GESSO_MOST_REPEATS];
} gesso_texts;

typedef struct gesso_given_point {
    bool is_given;
    double at[3];
} gesso_given_point;

static inline void gesso_point_to_floats(const gesso_given_point *from, float to[3]) {
    for (int i = 0; i < 3; i++) {
        to[i] = (float)from->at[i];
    }
}

typedef struct gesso_layers {
    size_t count;
    gesso_layer items[GESSO_MOST_LAYERS];
    char *texts[GESSO_MOST_LAYERS]; /* owned, and cut into the layers' parts */
} gesso_layers;

typedef struct gesso_effect_names {
    gesso_texts names;
    bool is_ramp[GESSO_MOST_REPEATS];
} gesso_effect_names;

typedef struct gesso_zoom {
    float factor;
    const char *select;
} gesso_zoom;

enum {
    GESSO_MOST_FRAMES = 1000000
};

/* In a trajectory, from 0. */
typedef struct gesso_given_frame {
    bool is_given;
    int number;
} gesso_given_frame;

typedef struct gesso_given_share {
    bool is_given;
    float share;
} gesso_given_share;

typedef struct gesso_light_choices {
    const char *occlusion, *environment, *skybox;
    bool is_best, has_shadows, has_ground;
    gesso_given_share softness; /* in degrees */
    double exposure, turn_degrees;
    float aperture_degrees;
    gesso_zoom focus; /* its factor is a distance */
} gesso_light_choices;

typedef struct gesso_shard {
    int index, count;
} gesso_shard;

typedef struct gesso_map_levels {
    size_t count;
    gesso_map_level items[GESSO_MOST_MAP_LEVELS];
} gesso_map_levels;

typedef struct gesso_map_choices {
    gesso_map_kind kind;
    gesso_texts columns;
    gesso_given_frame orbital;
    gesso_map_levels levels;
    gesso_given_share opacity;
    const char *color_path;
    gesso_map_figure_desc desc; /* its style, colour, range and lengths */
} gesso_map_choices;

/* For a length that is asked for and left to Gesso. */
#define GESSO_AUTOMATIC_LENGTH (-1.0F)

/* Zero stands for "not given". */
typedef struct gesso_choices {
    gesso_options *options; /* a copy, which the strings point into */

    const char *format, *assembly;
    gesso_given_frame frame; /* if given, a movie shows only that one */
    bool demo, shows_all_models;
    bool skips_existing, resumes;
    const char *list;
    gesso_texts allowed_folders;

    const char *output, *depth, *scene_output;
    int size[2];
    int samples;
    const char *background;

    gesso_layer layer;
    gesso_layers layers;
    const char *align, *superpose, *site, *bond_orders;
    bool shows_cell;
    const char *contacts; /* one selection, or two with a semicolon between */
    bool has_water_contacts, has_contact_lengths;
    gesso_texts measurements;
    const char *values, *values_column, *potential;
    /* Settings of every layer. */
    const char *color_map, *probe, *resolution, *spacing, *cavities, *patch_of;
    bool is_per_chain;

    gesso_map_choices map;
    gesso_periodic_mode periodic;
    gesso_texts types;
    int smoothed_frames;
    const char *arrows;

    const char *animation, *camera;

    const char *look, *texture, *cut;
    const char *shaders[2]; /* the second is the other stage, if that is named too */
    const char *buffers[GESSO_SHADERTOY_BUFFERS], *common;
    const char *blend, *cull;
    float near_distance, far_distance;
    gesso_texts settings, macros, bindings;
    gesso_effect_names effects;
    gesso_given_point light;
    bool no_occlusion;
    gesso_light_choices lighting;
    gesso_given_share opacity; /* of the first layer and of meshes */
    float rim;
    bool has_outlines;
    float depth_cue;
    double seconds;
    float mouse[4];

    const char *label_residues, *label_atoms;
    const char *label_form, *label_color, *font, *caption;
    float label_size;
    gesso_texts texts;
    bool has_legend;
    float scale_bar;

    gesso_given_point eye, target, up, turn;
    const char *center, *along;
    gesso_zoom zoom;
    float fov_degrees, ortho_height;

    double rock_degrees, duration_seconds, frames_per_second, dots_per_inch;
    gesso_texts flight;
    const char *gpu;
    gesso_given_frame first, last;
    gesso_shard shard;
    int spin_frames, frame_count, stride;

    gesso_sphere_path spheres;
    bool info, help, version;
    int benchmark_frames;
} gesso_choices;

/* Returns NULL on failure. */
gesso_choices *gesso_choices_create(const gesso_options *options, gesso_error *error);
void gesso_choices_destroy(gesso_choices *given);

/* usage.c: options that do not go together. The second also looks at the outputs. */
bool gesso_choices_check(const gesso_choices *given, gesso_error *error);
bool gesso_choices_check_outputs(const gesso_choices *given, gesso_error *error);

/* The frame that sets the camera and the colours, in every shard of a movie. */
static inline size_t gesso_opening_frame(const gesso_choices *given) {
    return (size_t)(given->first.is_given ? given->first : given->frame).number;
}

#endif
