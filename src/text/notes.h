/* The inside of annotations, and what their files share. Lengths are in ems of the text, which is
 * a fixed share of the picture. */
#ifndef GESSO_TEXT_NOTES_H
#define GESSO_TEXT_NOTES_H

#include "base/array.h"
#include "text/label.h"
#include "text/spread.h"

#include <gesso/annotations.h>

#define GESSO_NOTE_BORDER 1.2F

/* Any one piece of text. */
typedef struct gesso_note {
    gesso_label *label;
    char color[32];  /* empty for the usual one */
    float size;      /* a factor, or 0 */
    float fading;    /* from 0 to 1 */
    uint64_t name;   /* a hash of the text, or the caller's key */
    gesso_rect rect; /* of its box in the latest view; empty if it is left out */
} gesso_note;

/* A label beside a point of the scene. */
typedef struct gesso_callout {
    gesso_note note;
    double point[3];
    size_t first_part, part_count; /* among the obstacles */
    /* In the latest view. */
    size_t part;     /* that it stands by, counted back from its last */
    double pixel[2]; /* of that part, or of the point */
    float middle[2], opacity;
} gesso_callout;

typedef struct gesso_obstacle {
    double center[3];
    float radius;
    gesso_occupant occupant;
} gesso_obstacle;

/* Where a held label's middle lies from the part that it stands by, in pixels. */
typedef struct gesso_home {
    uint64_t name;
    size_t part;
    float offset[2];
} gesso_home;

typedef struct gesso_legend_row {
    gesso_note note;
    float middle; /* below the top */
    bool is_title;
} gesso_legend_row;

typedef struct gesso_swatch {
    float top, height;
    uint32_t colors[2]; /* at the bottom and at the top */
} gesso_swatch;

struct gesso_annotations {
    gesso_context *context;
    gesso_font *font;
    float background[4];
    bool is_on_dark;
    float em, text_size;
    char color[32]; /* of labels; may be empty */
    gesso_note caption;

    GESSO_ARRAY(gesso_callout) callouts;
    GESSO_ARRAY(gesso_obstacle) obstacles;
    GESSO_ARRAY(gesso_home) homes;
    bool is_held;
    gesso_spread spread;
    gesso_camera camera; /* that the labels were last placed for */
    size_t crowded_count;

    GESSO_ARRAY(gesso_legend) legends; /* those shown, so that none is shown twice */
    GESSO_ARRAY(gesso_legend_row) rows;
    GESSO_ARRAY(gesso_swatch) swatches;
    float next_row;
    gesso_rect legend_rect; /* in the latest view, out to the picture's corner */
    float legend_corner[2]; /* left and top */

    gesso_note scale;
    float scale_length;
    char unit[16];
    double bar_length;
    gesso_rect bar;

    /* All of them on the latest tile. It serves further samples and frames until one moves. */
    gesso_overlay overlay;
    bool is_stale;
    bool has_notes; /* in the overlay */
};

static inline gesso_rect gesso_round_box(float left, float bottom, float right, float top) {
    int x = (int)lroundf(left);
    int y = (int)lroundf(bottom);
    return (gesso_rect){x, y, (int)lroundf(right) - x, (int)lroundf(top) - y};
}

/* annotations.c */
/* Gives a note its label, and its name if it has none. */
bool gesso_note_write(gesso_annotations *annotations, gesso_note *note, const char *text,
                      gesso_error *error);
bool gesso_note_restyle(const gesso_annotations *annotations, const gesso_note *note,
                        gesso_error *error);
/* Notes any change, so that the overlay is made anew. */
void gesso_move_rect(gesso_annotations *annotations, gesso_rect *held, gesso_rect rect);
bool gesso_place_notes(gesso_annotations *annotations, const gesso_view *view, gesso_error *error);

/* legends.c: legends and the scale bar. `size` is that of the finished picture. */
gesso_rect gesso_legend_corner(const gesso_annotations *annotations, int width, int height);
bool gesso_place_legends(gesso_annotations *annotations, const gesso_view *view, const int size[2],
                         gesso_error *error);
/* All but their text. */
void gesso_paint_legends(gesso_annotations *annotations);

/* callouts.c */
bool gesso_place_callouts(gesso_annotations *annotations, const gesso_view *view, const int size[2],
                          gesso_error *error);
void gesso_paint_leaders(gesso_annotations *annotations);

#endif
