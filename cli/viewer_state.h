/* What the viewer's files share. */
#ifndef CLI_VIEWER_STATE_H
#define CLI_VIEWER_STATE_H

#include "progress.h"
#include "stage.h"

#include <stdatomic.h>

enum {
    MOST_CLICKED_LABELS = 256,
    MOST_DROPPED_FILES = 256,
    CUT_TEXT_BYTES = 512 /* eighteen doubles, in full */
};

/* A stage with the options that made it. A change builds a new one beside the old, so that a
 * failure loses nothing. */
typedef struct showing {
    options given; /* its `files` are owned; its `frame` is the one on show */
    stage set;
    size_t frame_count;
    gesso_texture *image; /* after its effects; a clear texel under a clear background */

    /* While a thread reads it. The thread and the viewer each let go once, and the last frees. */
    atomic_bool is_let_go;
    bool is_read;
    gesso_error error;
} showing;

typedef enum load_kind {
    LOAD_FIRST,
    LOAD_AGAIN,
    LOAD_DROPPED
} load_kind;

typedef enum caption {
    CAPTION_FRAME,
    CAPTION_SPEED,
    CAPTION_ATOM,
    CAPTION_PROGRESS,
    CAPTION_MESSAGE,
    CAPTION_HELP,
    CAPTION_ERROR,
    CAPTION_COUNT
} caption;

/* Things that are due at a time. They share the app's one timer. */
typedef enum chore {
    CHORE_LOAD,
    CHORE_PLAY,
    CHORE_HOVER,
    CHORE_MESSAGE,
    CHORE_COUNT
} chore;

/* The options that a key steps through. */
typedef enum choice {
    CHOICE_LOOK,
    CHOICE_STYLE,
    CHOICE_COLOR,
    CHOICE_BACKGROUND,
    CHOICE_COUNT
} choice;

typedef struct clicked_label {
    uint32_t atom, copy;
    bool names_atom; /* and not its residue */
} clicked_label;

/* What lies under the pointer. */
typedef struct pick {
    gesso_hit hit;
    const input *owner; /* NULL unless the hit is on an atom */
    gesso_atom_site site;
} pick;

/* What belongs to the files on show, and starts afresh when others are dropped. */
typedef struct visit {
    options first; /* as it was before any key */
    int choices[CHOICE_COUNT];
    int cut_shape;
    char cut_text[CUT_TEXT_BYTES];
    bool is_moved; /* the camera; until then it follows the window's shape */
    double home_height;
    double glide[3]; /* how far the camera has still to slide */
    bool is_playing, is_scrubbing;
    double played_at;
    bool is_clock_moved;
    size_t wanted_frame;
    bool is_stepped; /* the figures were built for another frame */
    clicked_label labels[MOST_CLICKED_LABELS];
    size_t label_count;
    char *label_texts[2]; /* the selections of residues, and of atoms */
} visit;

typedef struct viewer {
    const options *given;
    gesso_app *app;
    showing *shown; /* NULL until the first load ends */
    visit visit;
    double due[CHORE_COUNT]; /* by now_seconds(); 0 for never */
    float pointer[2];

    showing *loading;
    load_kind load_kind;
    double load_start;
    char *dropped[MOST_DROPPED_FILES];
    size_t dropped_count;
    gesso_watch *watch;
    bool has_new_files; /* the rebuild under way follows a save */

    gesso_program *image_program;
    gesso_font *font;
    gesso_label *captions[CAPTION_COUNT];
    bool shows_help, shows_speed;
} viewer;

/* Whether the up direction is stated, and not the default. */
static inline bool has_up(const gesso_camera *camera) {
    return camera->up[0] != 0 || camera->up[1] != 0 || camera->up[2] != 0;
}

/* viewer.c */
void viewer_schedule(viewer *self, chore task, double seconds_from_now);

/* viewer_load.c. Only a failure of the first load is returned; others are shown. */
bool viewer_load(viewer *self, const options *given, load_kind kind, gesso_error *error);
bool viewer_poll_load(viewer *self, gesso_error *error);
/* Shows the same inputs under other options, or else changes nothing. */
bool viewer_rebuild(viewer *self, const options *given, gesso_error *error);
/* Draws a square picture into `rgba`, with one sample a pixel. */
bool viewer_draw_small(const showing *subject, const gesso_camera *camera, int side, uint8_t *rgba,
                       gesso_error *error);
/* Of the settled picture; 0 leaves the number to its size. */
int viewer_samples(const showing *subject);
void viewer_take_drop(viewer *self, const gesso_event *event);
void viewer_release_inputs(viewer *self);

/* viewer_reload.c */
void viewer_watch_files(viewer *self, const showing *subject);
void viewer_take_saves(viewer *self);
/* Shows why a reload failed, until one succeeds. */
void viewer_show_fault(viewer *self, const gesso_error *fault);

/* viewer_camera.c */
bool viewer_go_home(viewer *self, gesso_error *error);
void viewer_orbit(viewer *self, float right_degrees, float up_degrees);
void viewer_pan(viewer *self, float right_pixels, float up_pixels);
/* Keeps still what lies at x, y. */
void viewer_zoom(viewer *self, float factor, float x, float y);
void viewer_switch_projection(viewer *self);
void viewer_glide(viewer *self);
/* Makes the cut part of the options, as numbers that no camera changes. */
bool viewer_set_cut(viewer *self, gesso_cut cut, gesso_error *error);

/* viewer_pointer.c */
bool viewer_take_pointer(viewer *self, const gesso_event *event, gesso_error *error);
void viewer_hover(viewer *self);
size_t viewer_count_molecules(const viewer *self);

/* viewer_labels.c */
bool viewer_toggle_label(viewer *self, const pick *found, bool names_atom, gesso_error *error);
/* Puts the clicked labels into the options and the picture. */
bool viewer_apply_labels(viewer *self, gesso_error *error);

/* viewer_keys.c */
bool viewer_take_key(viewer *self, const gesso_event *event, gesso_error *error);
/* The keys and gestures that apply to what is shown, in two columns. */
void viewer_write_help(const viewer *self, FILE *stream);

/* viewer_play.c */
bool viewer_follows_clock(const showing *subject);
void viewer_set_playing(viewer *self, bool is_playing);
void viewer_step(viewer *self, int frames);
void viewer_go_to_frame(viewer *self, size_t frame);
/* Before each frame of the window. */
bool viewer_advance(viewer *self, gesso_error *error);

/* viewer_image.c */
bool viewer_prepare_image(viewer *self, showing *subject, gesso_error *error);
/* The image, or else the chequerboard under a background that is not opaque. */
bool viewer_draw_image(viewer *self, const gesso_view *view, gesso_frame *frame,
                       gesso_error *error);

/* viewer_overlay.c */
bool viewer_open_overlay(viewer *self, gesso_error *error);
bool viewer_lay_out_overlay(viewer *self, gesso_error *error);
void viewer_close_overlay(viewer *self);
/* NULL takes the caption away. */
void viewer_caption(viewer *self, caption which, const char *text);
/* Shows a line for a few seconds. Returns true. */
bool viewer_say(viewer *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Says an error, and prints it too. */
void viewer_refuse(viewer *self, const gesso_error *refusal);
void viewer_update_help(viewer *self);
/* The bar of a trajectory; empty if there is none. */
gesso_rect viewer_bar(const viewer *self);

/* viewer_export.c */
bool viewer_print_command(viewer *self, gesso_error *error);
bool viewer_save_picture(viewer *self, gesso_error *error);

#endif
