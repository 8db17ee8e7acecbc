/* What the viewer's files share. */
#ifndef VIEWER_STATE_H
#define VIEWER_STATE_H

#include "viewer.h"

#include <gesso/gesso.h>

#include <stdatomic.h>
#include <stdio.h>

enum {
    MOST_CLICKED_LABELS = 256,
    MOST_DROPPED_FILES = 256,
    PROMPT_BYTES = 1024
};

/* A stage, and what it was asked for with. Other files are read on a new one, beside the old. */
typedef struct showing {
    char **files; /* scene files among them */
    size_t file_count;
    gesso_options *own_options; /* that lie over those of the scene files */
    gesso_stage *stage;
    gesso_stage_parts *parts; /* NULL until it is prepared */
    size_t frame, frame_count;
    gesso_texture *image; /* after its effects; a clear texel under a clear background */

    /* While a thread reads it. The thread and the viewer each let go once, and the last frees. */
    atomic_bool is_let_go, is_cancelled;
    _Atomic(const char *) file_being_read;
    _Atomic(double) share_read;
    bool is_read, is_counted;
    gesso_error error;
} showing;

typedef enum load_kind {
    LOAD_FIRST,
    LOAD_FURTHER, /* an input is added */
    LOAD_AGAIN,   /* an input was saved, and the options stay as they now are */
    LOAD_SCENE,   /* a scene file was saved */
    LOAD_DROPPED
} load_kind;

typedef enum caption {
    CAPTION_FRAME,
    CAPTION_SPEED,
    CAPTION_ATOM,
    CAPTION_PROGRESS,
    CAPTION_MESSAGE,
    CAPTION_PROMPT,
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
    CHORE_REFINE,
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
    gesso_stage_input owner; /* all NULL unless the hit is on an atom */
    gesso_atom_site site;
} pick;

/* What belongs to the files on show, and starts afresh when others are dropped. */
typedef struct visit {
    gesso_options *first; /* as they were given or typed, before any key */
    int choices[CHOICE_COUNT];
    int cut_shape;
    char export_size[32]; /* as typed at the prompt; empty for the window's */
    bool is_moved;        /* the camera; until then it follows the window's shape */
    double home_height;
    double glide[3]; /* how far the camera has still to slide */
    bool is_playing, is_scrubbing;
    double played_at;
    bool is_clock_moved;
    size_t wanted_frame;
    bool is_stepped; /* the figures were built for another frame */
    clicked_label labels[MOST_CLICKED_LABELS];
    size_t label_count;
    clicked_label measured[GESSO_MOST_MEASURED_ATOMS]; /* of the measurement under way */
    size_t measured_count;
} visit;

typedef struct viewer {
    const viewer_desc *desc;
    gesso_app *app;
    showing *shown; /* NULL until the first load ends */
    visit visit;
    double due[CHORE_COUNT]; /* by gesso_clock_seconds(); 0 for never */
    float pointer[2];
    bool is_just_refined; /* the next frame shows new surfaces, and calls for no others */

    showing *loading;
    load_kind load_kind;
    double load_start;
    char *dropped[MOST_DROPPED_FILES];
    size_t dropped_count;
    gesso_watch *watch;
    bool has_stale_inputs, has_broken_scene; /* saved, and not yet on show */

    bool is_typing;
    char typed[PROMPT_BYTES], last_typed[PROMPT_BYTES];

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
/* Prints a line, as the command does. */
void viewer_note(const viewer *self, const char *text);

/* Tells the page, if there is one. */
void viewer_tell(viewer *self, viewer_news news, const char *text);
void viewer_quit(viewer *self);

/* load.c. Only a failure of the first load is returned; others are shown. */
bool viewer_load(viewer *self, const char *const *files, size_t file_count,
                 const gesso_options *options, load_kind kind, gesso_error *error);
/* Reads the inputs on show again, and `further` too unless it is NULL. */
bool viewer_load_again(viewer *self, const char *further, gesso_error *error);
bool viewer_poll_load(viewer *self, gesso_error *error);
void viewer_take_drop(viewer *self, const gesso_event *event);
void viewer_release_inputs(viewer *self);

/* change.c */
/* Brings the window up to date with the stage of `subject`, which goes on show if that works. */
bool viewer_prepare(viewer *self, showing *subject, bool rebuilds, gesso_error *error);
/* Gives the options the window's size, or for an image its own. */
bool viewer_fit_size(const viewer *self, const showing *subject, gesso_options *options,
                     gesso_error *error);
/* Shows the same inputs under other options, or else changes nothing. */
bool viewer_apply(viewer *self, const gesso_options *options, gesso_error *error);
/* The same for one option. NULL is its default. */
bool viewer_set(viewer *self, const char *name, const char *value, gesso_error *error);

static inline gesso_options *viewer_options(const viewer *self) {
    return gesso_stage_options(self->shown->stage);
}

static inline const char *viewer_get(const viewer *self, const char *name) {
    return gesso_options_get(viewer_options(self), name);
}

static inline gesso_stage_input viewer_input(const viewer *self, size_t index) {
    return gesso_stage_input_at(self->shown->stage, index);
}

/* prompt.c */
void viewer_open_prompt(viewer *self);
/* While the prompt is open, keys go here. */
bool viewer_take_typing(viewer *self, const gesso_event *event, gesso_error *error);

/* reload.c */
void viewer_watch_files(viewer *self, const showing *subject);
void viewer_take_saves(viewer *self);
/* Shows why a reload failed, until one succeeds. */
void viewer_show_fault(viewer *self, const gesso_error *fault);

/* camera.c */
bool viewer_go_home(viewer *self, gesso_error *error);
void viewer_orbit(viewer *self, float right_degrees, float up_degrees);
void viewer_pan(viewer *self, float right_pixels, float up_pixels);
/* Keeps still what lies at x, y. */
void viewer_zoom(viewer *self, float factor, float x, float y);
void viewer_switch_projection(viewer *self);
void viewer_glide(viewer *self);
/* Makes the cut part of the options, as numbers that no camera changes. */
bool viewer_set_cut(viewer *self, gesso_cut cut, gesso_error *error);

/* pointer.c */
bool viewer_take_pointer(viewer *self, const gesso_event *event, gesso_error *error);
void viewer_hover(viewer *self);
size_t viewer_count_molecules(const viewer *self);

/* labels.c */
/* Adds an atom to the measurement under way. Its last atom again ends it. */
bool viewer_measure_to(viewer *self, const pick *found, gesso_error *error);
bool viewer_toggle_label(viewer *self, const pick *found, bool names_atom, gesso_error *error);
/* Puts the clicked labels into the options and the picture. */
bool viewer_apply_labels(viewer *self, gesso_error *error);

/* keys.c */
bool viewer_take_key(viewer *self, const gesso_event *event, gesso_error *error);
/* The typed keys that apply to what is shown. */
void viewer_write_keys(const viewer *self, FILE *stream);
/* The keys and gestures that apply to what is shown, in two columns. */
void viewer_write_help(const viewer *self, FILE *stream);

/* play.c */
bool viewer_follows_clock(const showing *subject);
void viewer_set_playing(viewer *self, bool is_playing);
void viewer_step(viewer *self, int frames);
/* To a share of the trajectory or the animation, from 0 to 1. */
void viewer_go_to(viewer *self, double share);
/* Negative where there is neither. */
double viewer_played_share(const viewer *self);
/* The first model that has animations, or NULL. */
const gesso_model *viewer_animated_model(const showing *subject);
bool viewer_switch_animation(viewer *self, int step, gesso_error *error);
/* Before each frame of the window. */
bool viewer_advance(viewer *self, gesso_error *error);

/* image.c */
bool viewer_prepare_image(viewer *self, showing *subject, gesso_error *error);
/* The image, or else the chequerboard under a background that is not opaque. */
bool viewer_draw_image(viewer *self, const gesso_view *view, gesso_frame *frame,
                       gesso_error *error);

/* overlay.c */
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
/* The bar of a trajectory or an animation; empty if there is none. */
gesso_rect viewer_bar(const viewer *self);

/* export.c */
/* Changes a copy of the stage's options to those with which the command draws this view. */
bool viewer_describe(const viewer *self, gesso_options *options, gesso_error *error);
/* Writes the view as gesso_stage_save() does, or with no path prints its command. */
bool viewer_export(viewer *self, const char *path, gesso_error *error);
/* These two also say what they did. */
bool viewer_print_command(viewer *self, gesso_error *error);
bool viewer_save(viewer *self, const char *path, gesso_error *error);
/* The same under the next free name of gesso-001 and so on, with this suffix. */
bool viewer_save_numbered(viewer *self, const char *suffix, gesso_error *error);

/* maps.c */
bool viewer_step_level(viewer *self, int step, gesso_error *error);
bool viewer_switch_map_style(viewer *self, int step, gesso_error *error);

#endif
