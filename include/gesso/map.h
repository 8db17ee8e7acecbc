/* Density maps, orbitals and potentials: values on a grid. Lengths are in ångströms. A map never
 * changes, so any number of threads may read one. See docs/maps.md. */
#ifndef GESSO_MAP_H
#define GESSO_MAP_H

#include <gesso/molecule.h>

/* What the values are, which decides the default level, the colours and the carving. */
typedef enum gesso_map_kind {
    GESSO_MAP_AUTO,       /* told from the file and from the values */
    GESSO_MAP_DENSITY,    /* of cryo-EM, and all else that has one sign; it is never repeated */
    GESSO_MAP_CRYSTAL,    /* such as 2Fo-Fc */
    GESSO_MAP_DIFFERENCE, /* such as Fo-Fc; this kind and the next two are drawn with both signs */
    GESSO_MAP_ORBITAL,
    GESSO_MAP_POTENTIAL /* in kT/e */
} gesso_map_kind;

/* Value (k * size[1] + j) * size[0] + i lies at origin + i steps[0] + j steps[1] + k steps[2]. */
typedef struct gesso_map {
    const char *format; /* "ccp4", "dx", "cube", "mtz", "sf-cif" or "arrays" */
    gesso_map_kind kind;
    size_t size[3];
    int axes[3]; /* which of x, y and z, or of a cell's a, b and c, each index follows; from 0 */
    double origin[3], steps[3][3];
    const float *values; /* all finite */
    float value_min, value_max;
    float mean, rms;                   /* the second is about the first */
    const gesso_molecule *molecule;    /* the atoms of a cube file, or NULL */
    struct gesso_map_storage *storage; /* owns all that */
} gesso_map;

typedef struct gesso_map_desc {
    /* A file; "-" for standard input, which needs `format`; or "emdb:1234" for an entry of the
     * Electron Microscopy Data Bank, which is downloaded once into the user's cache folder. */
    const char *path;
    const char *format; /* a format's name; by default the path's suffix decides */
    gesso_map_kind kind;
    /* Of map coefficients: "2fofc", "fofc", or two labels such as "FWT,PHWT". */
    const char *columns;
    size_t orbital; /* of a cube file that has several, from 0 */
    gesso_warnings warnings;
    gesso_progress progress;
    const char *emdb_url; /* by default GESSO_EMDB_URL, or else the EBI */
} gesso_map_desc;

/* The name of the format that gesso_map_load would read, or NULL if `format` (or, where that is
 * NULL, the suffix of `path`) is no map format. The file is not opened, so a plain ".cif" gives
 * NULL here, although gesso_map_load reads its reflections. */
GESSO_API const char *gesso_map_format(const char *path, const char *format);

/* Returns NULL on failure. The caller destroys the result. */
GESSO_API gesso_map *gesso_map_load(const gesso_map_desc *desc, gesso_error *error);

/* The values are copied. Only they and `size` are needed. */
typedef struct gesso_map_arrays {
    size_t size[3]; /* the first index runs fastest */
    const float *values;
    double origin[3];
    double steps[3][3];  /* default: 1 Å along x, y and z */
    gesso_map_kind kind; /* a crystal's array is one whole cell, and repeats */
    gesso_warnings warnings;
} gesso_map_arrays;

GESSO_API gesso_map *gesso_map_create(const gesso_map_arrays *arrays, gesso_error *error);
GESSO_API void gesso_map_destroy(gesso_map *map);

/* The box around the stored points. */
GESSO_API void gesso_map_bounds(const gesso_map *map, float min[3], float max[3]);

/* Interpolates linearly at each point. A crystal's map is extended by its symmetry. Where the map
 * has no value the result is NaN. */
GESSO_API void gesso_map_sample(const gesso_map *map, const float (*points)[3], size_t count,
                                float *values);

/* The contour that suits the map's kind. For one with both signs it is the upper. */
GESSO_API float gesso_map_default_level(const gesso_map *map);

#endif
