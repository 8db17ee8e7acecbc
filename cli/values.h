/* Reading the values of options. Each fills `field`, or says in `error` what it expected. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include <gesso/base.h>

typedef bool value_reader(const char *text, void *field, gesso_error *error);

value_reader read_flag;        /* bool */
value_reader read_text;        /* const char * */
value_reader read_texts;       /* texts */
value_reader read_selection;   /* const char * */
value_reader read_style;       /* const char * */
value_reader read_scheme;      /* const char * */
value_reader read_cut;         /* const char * */
value_reader read_layer;       /* layers; it cuts the text into its parts */
value_reader read_ramp;        /* effects */
value_reader read_effect;      /* effects */
value_reader read_zoom;        /* zoom */
value_reader read_frame;       /* options */
value_reader read_opacity;     /* options */
value_reader read_place;       /* place */
value_reader read_shard;       /* shard */
value_reader read_gpu;         /* const char * */
value_reader read_positive;    /* double, above 0 */
value_reader read_rate;        /* double */
value_reader read_number;      /* double */
value_reader read_share;       /* float, from 0 to 1 */
value_reader read_setting;     /* texts */
value_reader read_macro;       /* texts */
value_reader read_binding;     /* texts */
value_reader read_shader;      /* options */
value_reader read_blend;       /* const char * */
value_reader read_cull;        /* const char * */
value_reader read_distance;    /* float, above 0 */
value_reader read_look;        /* const char * */
value_reader read_color;       /* const char * */
value_reader read_count;       /* int, above 0 */
value_reader read_samples;     /* int */
value_reader read_size;        /* int[2] */
value_reader read_length;      /* float, above 0, or AUTOMATIC_LENGTH */
value_reader read_fov;         /* float */
value_reader read_mouse;       /* float[4] */
value_reader read_point;       /* point */
value_reader read_direction;   /* point, not zero */
value_reader read_sphere_path; /* gesso_sphere_path */

/* The place of `name` among `names`, which end with NULL; or that of the NULL. 0 for no name. */
int place_among(const char *const *names, const char *name);

#endif
