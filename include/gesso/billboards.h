/* Flat things that turn to face the camera: billboards, and lines of a width in pixels. They are
 * objects of a scene like any other, but only the functions here move them. They are unlit. */
#ifndef GESSO_BILLBOARDS_H
#define GESSO_BILLBOARDS_H

#include <gesso/mesh.h>

/* The arrays are copied. With a count of 0, nothing shows. */
typedef struct gesso_billboards_desc {
    size_t count;
    const float *centers;   /* x, y and z of each */
    float size[2];          /* default 1; the height defaults to the width */
    const float *scales;    /* if set, one each, of that size */
    const uint32_t *colors; /* if set, 0xRRGGBB for each, which tints the texture */
    bool is_upright;        /* they turn only about y, as trees do */
    gesso_texture *texture; /* it must outlive the object; an update keeps the first */
    bool is_soft; /* blends the texture's alpha, which is slower than cutting at a half; likewise */
} gesso_billboards_desc;

GESSO_API gesso_object *gesso_scene_add_billboards(gesso_scene *scene,
                                                   const gesso_billboards_desc *desc,
                                                   gesso_error *error);

/* The arrays are copied. With a count of 0, nothing shows. */
typedef struct gesso_lines_desc {
    size_t point_count;
    const float *points;    /* x, y and z of each; two for a line */
    bool is_joined;         /* a line leads from each point to the next */
    float width;            /* in pixels of the finished picture; default 1.5 */
    uint32_t color;         /* 0xRRGGBB */
    const uint32_t *colors; /* if set, one for each line */
} gesso_lines_desc;

GESSO_API gesso_object *gesso_scene_add_lines(gesso_scene *scene, const gesso_lines_desc *desc,
                                              gesso_error *error);

/* These allocate nothing unless there are more than ever before. After bad input the object is as
 * it was. */
GESSO_API bool gesso_object_update_billboards(gesso_object *object,
                                              const gesso_billboards_desc *desc,
                                              gesso_error *error);
GESSO_API bool gesso_object_update_lines(gesso_object *object, const gesso_lines_desc *desc,
                                         gesso_error *error);

#endif
