/* Labels, legends and a scale bar over a picture. They keep their share of it at any size. They are
 * for the thread of their context. */
#ifndef GESSO_ANNOTATIONS_H
#define GESSO_ANNOTATIONS_H

#include <gesso/draw.h>
#include <gesso/legend.h>

typedef struct gesso_annotations gesso_annotations;

typedef struct gesso_annotations_desc {
    const char *background; /* of the picture, so that text stands out from it; default white */
    const char *font;       /* as in gesso_font_desc */
    bool scale_bar;         /* true at the depth of the camera's target */
    float scale_length;     /* default: a round length near a sixth of the picture's width */
    const char *unit;       /* after the scale bar's length, such as "Å" */
} gesso_annotations_desc;

/* `desc` may be NULL. Its strings are not kept. */
GESSO_API gesso_annotations *gesso_annotations_create(gesso_context *context,
                                                      const gesso_annotations_desc *desc,
                                                      gesso_error *error);
GESSO_API void gesso_annotations_destroy(gesso_annotations *annotations);

/* Text beside a point of the scene. It is left out where the picture's edge would cut it. */
GESSO_API bool gesso_annotations_add_label(gesso_annotations *annotations, const char *text,
                                           const double point[3], gesso_error *error);
GESSO_API void gesso_annotations_clear_labels(gesso_annotations *annotations);

/* Legends stack down the right-hand side. One that says nothing new is left out. */
GESSO_API bool gesso_annotations_add_legend(gesso_annotations *annotations,
                                            const gesso_legend *legend, gesso_error *error);

/* The upper right corner that the legends take of such a picture, for framing a scene. It is empty
 * if there are none. */
GESSO_API bool gesso_annotations_measure_legends(gesso_annotations *annotations, int width,
                                                 int height, gesso_rect *corner,
                                                 gesso_error *error);

GESSO_API gesso_producer gesso_annotations_producer(gesso_annotations *annotations);

#endif
