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
    float text_size;        /* a factor on all text; default 1 */
    const char *color;      /* of labels; default: what stands out */
} gesso_annotations_desc;

/* `desc` may be NULL. Its strings are not kept. */
GESSO_API gesso_annotations *gesso_annotations_create(gesso_context *context,
                                                      const gesso_annotations_desc *desc,
                                                      gesso_error *error);
GESSO_API void gesso_annotations_destroy(gesso_annotations *annotations);

/* Text beside a point of the scene. Labels never overlap: the earlier ones get the nearer places,
 * and a leader line joins one that lies further off. One is left out if its point is outside the
 * picture, or if no place near it is free. */
typedef struct gesso_annotation {
    const char *text;
    double point[3];
    const char *color; /* default: that of all labels */
    float size;        /* a factor; default 1 */
    /* In place of the point: up to 64 spheres that make up what it names, such as a residue's
     * atoms. Labels keep off them, and this one stands by whichever is clearest. */
    const double (*parts)[3];
    size_t part_count;
    float part_radius;
    uint64_t key; /* tells it from frame to frame, for gesso_annotations_hold; default: its text */
} gesso_annotation;

GESSO_API bool gesso_annotations_add(gesso_annotations *annotations, const gesso_annotation *label,
                                     gesso_error *error);
GESSO_API bool gesso_annotations_add_label(gesso_annotations *annotations, const char *text,
                                           const double point[3], gesso_error *error);
/* A sphere that labels keep off. They go much further to clear a subject than anything else. */
GESSO_API bool gesso_annotations_keep_clear(gesso_annotations *annotations, const double center[3],
                                            float radius, bool is_subject, gesso_error *error);
/* Takes away the labels and those spheres. */
GESSO_API void gesso_annotations_clear_labels(gesso_annotations *annotations);

/* For a movie. From now on a label keeps the side of its point that the label of the same key has
 * in this view. It never jumps: it slides past other labels, and fades out where it would cover
 * one, or a subject. */
GESSO_API bool gesso_annotations_hold(gesso_annotations *annotations, const gesso_view *view,
                                      gesso_error *error);

/* The box of a label in the latest picture, by the order of adding; empty if it is not shown. */
GESSO_API gesso_rect gesso_annotations_label_rect(const gesso_annotations *annotations,
                                                  size_t index);
/* How many labels found no free place there. */
GESSO_API size_t gesso_annotations_count_crowded(const gesso_annotations *annotations);

/* In the upper left corner. */
GESSO_API bool gesso_annotations_set_caption(gesso_annotations *annotations, const char *text,
                                             gesso_error *error);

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
