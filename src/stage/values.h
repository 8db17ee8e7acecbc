/* Reading the values of options. Each fills `field`, or says in `error` what it expected. */
#ifndef GESSO_STAGE_VALUES_H
#define GESSO_STAGE_VALUES_H

#include <gesso/base.h>

typedef bool gesso_value_reader(const char *text, void *field, gesso_error *error);

gesso_value_reader gesso_value_flag;          /* bool */
gesso_value_reader gesso_value_text;          /* const char * */
gesso_value_reader gesso_value_texts;         /* gesso_texts */
gesso_value_reader gesso_value_selection;     /* const char * */
gesso_value_reader gesso_value_style;         /* const char * */
gesso_value_reader gesso_value_scheme;        /* const char * */
gesso_value_reader gesso_value_cut;           /* const char * */
gesso_value_reader gesso_value_layer;         /* gesso_layers */
gesso_value_reader gesso_value_contacts;      /* const char * */
gesso_value_reader gesso_value_stop;          /* gesso_texts */
gesso_value_reader gesso_value_measurement;   /* gesso_texts */
gesso_value_reader gesso_value_label_form;    /* const char * */
gesso_value_reader gesso_value_label_size;    /* float */
gesso_value_reader gesso_value_free_text;     /* gesso_texts */
gesso_value_reader gesso_value_ramp;          /* gesso_effect_names */
gesso_value_reader gesso_value_effect;        /* gesso_effect_names */
gesso_value_reader gesso_value_zoom;          /* gesso_zoom */
gesso_value_reader gesso_value_opacity;       /* gesso_given_share */
gesso_value_reader gesso_value_place;         /* gesso_given_frame */
gesso_value_reader gesso_value_shard;         /* gesso_shard */
gesso_value_reader gesso_value_gpu;           /* const char * */
gesso_value_reader gesso_value_positive;      /* double, above 0 */
gesso_value_reader gesso_value_rate;          /* double */
gesso_value_reader gesso_value_number;        /* double */
gesso_value_reader gesso_value_share;         /* float, from 0 to 1 */
gesso_value_reader gesso_value_setting;       /* gesso_texts */
gesso_value_reader gesso_value_macro;         /* gesso_texts */
gesso_value_reader gesso_value_binding;       /* gesso_texts */
gesso_value_reader gesso_value_shader;        /* const char *[2] */
gesso_value_reader gesso_value_buffer;        /* const char *[GESSO_SHADERTOY_BUFFERS] */
gesso_value_reader gesso_value_blend;         /* const char * */
gesso_value_reader gesso_value_cull;          /* const char * */
gesso_value_reader gesso_value_switch;        /* const char * */
gesso_value_reader gesso_value_distance;      /* float, above 0 */
gesso_value_reader gesso_value_look;          /* const char * */
gesso_value_reader gesso_value_color;         /* const char * */
gesso_value_reader gesso_value_count;         /* int, above 0 */
gesso_value_reader gesso_value_samples;       /* int */
gesso_value_reader gesso_value_size;          /* int[2] */
gesso_value_reader gesso_value_length;        /* float, above 0, or GESSO_AUTOMATIC_LENGTH */
gesso_value_reader gesso_value_fov;           /* float */
gesso_value_reader gesso_value_mouse;         /* float[4] */
gesso_value_reader gesso_value_point;         /* gesso_given_point */
gesso_value_reader gesso_value_direction;     /* gesso_given_point, not zero */
gesso_value_reader gesso_value_occlusion;     /* const char * */
gesso_value_reader gesso_value_softness;      /* gesso_given_share, in degrees */
gesso_value_reader gesso_value_aperture;      /* float */
gesso_value_reader gesso_value_periodic_mode; /* gesso_periodic_mode */
gesso_value_reader gesso_value_sphere_path;   /* gesso_sphere_path */
/* These are const char *, and are checked as the settings of a layer. */
gesso_value_reader gesso_value_color_map, gesso_value_probe, gesso_value_resolution,
    gesso_value_spacing, gesso_value_cavities;
gesso_value_reader gesso_value_range; /* float[2], not equal */
/* simulation_values.c */
gesso_value_reader gesso_value_supercell; /* const char * */
gesso_value_reader gesso_value_atom_type; /* gesso_texts */
gesso_value_reader gesso_value_arrows;    /* const char * */
gesso_value_reader gesso_value_cell_edge; /* const char * */
gesso_value_reader gesso_value_smoothing; /* int */
/* maps.c */
gesso_value_reader gesso_value_level;      /* gesso_map_levels */
gesso_value_reader gesso_value_map_style;  /* gesso_map_style */
gesso_value_reader gesso_value_map_kind;   /* gesso_map_kind */
gesso_value_reader gesso_value_map_color;  /* const char * */
gesso_value_reader gesso_value_map_length; /* float, above 0, or GESSO_MAP_NONE */

/* The place of `name` among `names`, which end with NULL; or that of the NULL. 0 for no name. */
int gesso_place_among(const char *const *names, const char *name);

/* Where in a value the path of a file to draw with starts; it runs to the end. NULL if the value
 * names no file. */
typedef const char *gesso_path_finder(const char *text);

gesso_path_finder gesso_path_in_whole, gesso_path_in_look, gesso_path_in_ramp, gesso_path_in_effect,
    gesso_path_in_setting, gesso_path_in_buffer;

#endif
