/* Text on a picture. Lengths are in pixels of the finished picture, from its bottom left corner,
 * whatever its tiles and samples. Text runs left to right, with kerning and without shaping. */
#ifndef GESSO_LABEL_H
#define GESSO_LABEL_H

#include <gesso/draw.h>

/* A typeface, and the system's others for the characters that it lacks. It needs no GL. It is
 * for one thread at a time, and drawing a label uses its font. */
typedef struct gesso_font gesso_font;

typedef struct gesso_font_desc {
    const char *name; /* for fontconfig, such as "serif:bold"; default "sans-serif" */
    const char *path; /* a font file, which comes before `name` */
} gesso_font_desc;

/* `desc` may be NULL. */
GESSO_API gesso_font *gesso_font_create(const gesso_font_desc *desc, gesso_error *error);
GESSO_API void gesso_font_destroy(gesso_font *font);

typedef enum gesso_align {
    GESSO_ALIGN_LEFT,
    GESSO_ALIGN_CENTER,
    GESSO_ALIGN_RIGHT
} gesso_align;

/* Colours are as gesso_color_parse reads them, and are not kept. */
typedef struct gesso_label_style {
    gesso_font *font;    /* must outlive the label; by default the label opens one of its own */
    float size;          /* of the em, from 1 to 4096; default 16 */
    const char *color;   /* default black */
    const char *halo;    /* round each letter; default none */
    const char *backing; /* fills the box, which grows by a third of `size` all round */
    gesso_align align;   /* of lines with each other */
    float wrap_width;    /* longer lines break, at a space if they have one; default: never */
    float tab_width;     /* between tab stops, for columns; default four spaces */
} gesso_label_style;

/* The point `anchor` of the label's box lies at `origin` plus `offset`, to the nearest pixel. */
typedef struct gesso_label_place {
    float anchor[2]; /* in the box: 0, 0 is its bottom left corner and 1, 1 its top right */
    float origin[2]; /* in the picture, likewise */
    float offset[2];
    /* The origin is where the view's camera sees `point`. Nothing hides the label, unless the point
     * is behind the eye. */
    bool follows_point;
    double point[3];
} gesso_label_place;

typedef struct gesso_label_desc {
    const char *text; /* UTF-8, with any newlines and tabs; other bytes show as U+FFFD; copied */
    gesso_label_style style;
    gesso_label_place place;
} gesso_label_desc;

typedef struct gesso_label gesso_label;

/* A label holds up to 100,000 bytes of text, and is no larger than the largest picture. It needs no
 * GL in a captured picture. */
GESSO_API gesso_label *gesso_label_create(gesso_context *context, const gesso_label_desc *desc,
                                          gesso_error *error);
GESSO_API void gesso_label_destroy(gesso_label *label);

/* Empty text, or NULL, draws nothing. The same text again costs nothing. After a failure of either
 * function the label is as it was. */
GESSO_API bool gesso_label_set_text(gesso_label *label, const char *text, gesso_error *error);
GESSO_API bool gesso_label_set_style(gesso_label *label, const gesso_label_style *style,
                                     gesso_error *error);
GESSO_API void gesso_label_set_place(gesso_label *label, const gesso_label_place *place);

GESSO_API gesso_producer gesso_label_producer(gesso_label *label);

/* The box in a view's picture, for layout and clicks. It is empty if the label is not shown. */
GESSO_API gesso_rect gesso_label_rect(const gesso_label *label, const gesso_view *view);

/* The box, in the middle of a clear margin: premultiplied, with the top row at v = 0. The label
 * owns it, and may replace it when the text or style changes. It is made when first asked for, and
 * is NULL if the driver or memory cannot hold it. */
GESSO_API gesso_texture *gesso_label_texture(gesso_label *label);

#endif
