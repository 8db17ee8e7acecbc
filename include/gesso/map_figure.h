/* A map in a scene, as contours. docs/maps.md describes the defaults. */
#ifndef GESSO_MAP_FIGURE_H
#define GESSO_MAP_FIGURE_H

#include <gesso/figure.h>
#include <gesso/fit.h>
#include <gesso/map.h>

enum {
    GESSO_MOST_MAP_LEVELS = 16
};

typedef struct gesso_map_level {
    float value;
    bool is_in_rms; /* measured from the mean */
    bool has_sign;  /* so it is not drawn with the other sign too; a negative value never is */
    bool has_color, has_opacity;
    uint32_t color; /* 0xRRGGBB */
    float opacity;
    size_t map_number; /* on a stage: the only map that it is for, from 1; or 0 */
} gesso_map_level;

/* Reads such as "0.05", "-3rms" or "1.5rms; teal; opacity=0.4; map=2". */
GESSO_API bool gesso_map_level_parse(const char *text, gesso_map_level *level, gesso_error *error);

typedef enum gesso_map_style {
    GESSO_MAP_STYLE_AUTO, /* a mesh beside a model, and else solid */
    GESSO_MAP_STYLE_SOLID,
    GESSO_MAP_STYLE_MESH
} gesso_map_style;

/* A figure of the same scene, and the molecule that it shows. */
typedef struct gesso_map_model {
    const gesso_figure *figure;
    const gesso_molecule *molecule;
} gesso_map_model;

#define GESSO_MAP_NONE (-1.0F)

typedef struct gesso_map_figure_desc {
    const gesso_map_level *levels; /* default: one that suits the map */
    size_t level_count;
    gesso_map_style style;
    /* One colour; "atoms", for that of the nearest that is drawn; or "radial". */
    const char *color;
    const gesso_map *color_source; /* or else by this other map's values */
    float color_range[2];          /* of those values or of the radius */
    const char *color_map;         /* for those, as --colormap names one */
    const gesso_translucency *translucency;
    const float *transform; /* rigid, 16 floats; it moves the map and `color_source` */
    size_t map_index; /* among several in one scene, from 0, so that each has another colour */

    const gesso_map_model *models;
    size_t model_count;
    const char *carve_select; /* only the drawn atoms that match this count */
    /* Each of these lengths may be GESSO_MAP_NONE. */
    float carve;  /* how far from the drawn atoms the map shows */
    float specks; /* pieces smaller than a ball this wide are hidden */
    float step;   /* at most this far apart lie the lines of a mesh, or the vertices of a solid */
} gesso_map_figure_desc;

/* What was drawn. */
typedef struct gesso_map_figure {
    float level; /* the first, in the map's units */
    gesso_map_style style;
    bool is_empty;
    bool misses_models; /* no drawn atom lies within it */
    bool follows_atoms; /* it is carved round them, or has their colours */
    float color_range[2];
    gesso_axes axes;
    gesso_legend legend;
} gesso_map_figure;

/* Adds ordinary objects, which need neither the map nor the models afterwards. `desc` and `drawn`
 * may be NULL. A level at which nothing shows is no error. A failure adds nothing. */
GESSO_API bool gesso_scene_add_map(gesso_scene *scene, const gesso_map *map,
                                   const gesso_map_figure_desc *desc, gesso_map_figure *drawn,
                                   gesso_error *error);

/* As gesso_figure_orient. */
GESSO_API void gesso_map_figure_orient(const gesso_map_figure *drawn, gesso_framing *framing);

#endif
