/* One table of keys feeds both the keyboard and the help. */
#include "state.h"

#include <stdlib.h>
#include <string.h>

static const float KEY_DEGREES = 10;
static const float KEY_PAN_POINTS = 30;
static const float KEY_ZOOM = 1.25F;
static const char DEPTH_CUE[] = "0.7";
/* Of the view's height. */
static const double CUT_STEP = 0.02;

enum {
    COMPARED_SIDE = 192
};

/* Each list is entered from what the command line gave, so a likely default comes last. */
static const char *const STYLES[] = {"cartoon", "sticks", "ball-and-stick", "spacefill", NULL};
static const char *const SCHEMES[] = {"rainbow", "secondary", "residue", "bfactor", "radial",
                                      "copy",    "chain",     "element", NULL};
static const char *const MESH_COLORS[] = {"#d9a441", "#c8553d", "#4f86c6",
                                          "#5aa469", "white",   NULL};
static const char *const BACKGROUNDS[] = {"black", "#404850", "transparent", NULL};
static const char *const CUTS[] = {NULL, "plane", "wedge", "corner"};

/* What is on show. */
enum {
    ON_MOLECULE = 1,
    ON_MESH = 2,
    ON_ANIMATION = 128,
    ON_IMAGE = 4,
    ON_SHADER = 8,
    ON_FRAMES = 16,
    ON_CLOCK = 32,
    ON_MAP = 64,
    ON_SCENE = ON_MOLECULE | ON_MESH,
    ON_MOVABLE = ON_SCENE | ON_IMAGE,
    ON_ANY = ON_MOVABLE | ON_SHADER
};

static unsigned subjects_of(const showing *shown) {
    const gesso_stage_parts *set = shown->parts;
    unsigned subjects = set->kind == GESSO_STAGE_IMAGE    ? ON_IMAGE
                        : set->kind == GESSO_STAGE_SHADER ? ON_SHADER
                                                          : 0;
    for (size_t i = 0; set->kind == GESSO_STAGE_SCENE && gesso_stage_input_at(shown->stage, i).name;
         i++) {
        subjects |= gesso_stage_input_at(shown->stage, i).figure ? ON_MOLECULE : ON_MESH;
        subjects |= gesso_stage_input_at(shown->stage, i).map_figure ? ON_MAP : 0;
    }
    subjects |= viewer_animated_model(shown) ? ON_ANIMATION : 0;
    if (shown->frame_count > 1 || set->animation_seconds > 0) {
        return subjects | ON_FRAMES;
    }
    return subjects | (set->backdrop.program || set->picture.effects ? ON_CLOCK : 0);
}

static int count_positions(const char *const *names) {
    int count = 1;
    while (names[count - 1]) {
        count++;
    }
    return count;
}

/* Position 0 is what the command line gave. */
static bool cycle(viewer *self, choice which, const char *const *names, int step,
                  gesso_error *error) {
    static const char *const titles[] = {"Look", "Style", "Colour", "Background"};
    static const char *const options[] = {"look", "style", "color", "background"};
    int count = count_positions(names);
    int *position = &self->visit.choices[which];
    *position = (*position + step + count) % count;
    const char *name =
        *position ? names[*position - 1] : gesso_options_get(self->visit.first, options[which]);
    return viewer_set(self, options[which], name, error) &&
           viewer_say(self, "%s: %s", titles[which], name ? name : "default");
}

static bool draw_small(const showing *subject, const gesso_camera *camera, uint8_t *rgba,
                       gesso_error *error) {
    gesso_capture_desc desc = subject->parts->picture;
    desc.width = desc.height = COMPARED_SIDE;
    desc.samples = 1;
    gesso_capture *capture = gesso_capture_create(subject->parts->list, &desc, error);
    bool ok = capture && gesso_capture_read(capture, camera, rgba, error);
    gesso_capture_destroy(capture);
    return ok;
}

/* A default may be any of the names, and two names may come to the same for this input. So that
 * each press shows something, it goes on until the whole model looks different. */
static bool cycle_to_change(viewer *self, choice which, const char *const *names, int step,
                            gesso_error *error) {
    uint8_t(*pictures)[COMPARED_SIDE * COMPARED_SIDE * 4] = calloc(2, sizeof *pictures);
    if (!pictures) {
        return gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory");
    }
    gesso_camera camera = self->shown->parts->camera;
    bool ok = draw_small(self->shown, &camera, pictures[0], error);
    bool is_same = true;
    for (int tries = count_positions(names); ok && is_same && tries > 0; tries--) {
        ok = cycle(self, which, names, step, error) &&
             draw_small(self->shown, &camera, pictures[1], error);
        is_same = memcmp(pictures[0], pictures[1], sizeof *pictures) == 0;
    }
    free(pictures);
    return ok;
}

static bool cycle_look(viewer *self, int step, gesso_error *error) {
    const char *names[GESSO_MOST_LOOKS + 1] = {0};
    size_t count = 0;
    for (; gesso_look_name(count + 1); count++) {
        names[count] = gesso_look_name(count + 1);
    }
    names[count] = gesso_look_name(0);
    return cycle_to_change(self, CHOICE_LOOK, names, step, error);
}

static bool cycle_style(viewer *self, int step, gesso_error *error) {
    return cycle_to_change(self, CHOICE_STYLE, STYLES, step, error);
}

static bool cycle_color(viewer *self, int step, gesso_error *error) {
    bool has_atoms = subjects_of(self->shown) & ON_MOLECULE;
    return cycle_to_change(self, CHOICE_COLOR, has_atoms ? SCHEMES : MESH_COLORS, step, error);
}

static bool cycle_background(viewer *self, int step, gesso_error *error) {
    return cycle(self, CHOICE_BACKGROUND, BACKGROUNDS, step, error);
}

static bool cycle_cut(viewer *self, int step, gesso_error *error) {
    const int count = sizeof CUTS / sizeof *CUTS;
    self->visit.cut_shape = (self->visit.cut_shape + step + count) % count;
    const char *name = CUTS[self->visit.cut_shape];
    gesso_cut cut = {0};
    return (!name || gesso_cut_parse(name, &self->app->camera, &cut, error)) &&
           viewer_set_cut(self, cut, error) && viewer_say(self, "Cut: %s", name ? name : "none");
}

/* A wedge moves along the middle of its opening, and a slab along its first normal. */
static bool move_cut(viewer *self, int step, gesso_error *error) {
    gesso_cut cut = self->shown->parts->cut;
    double length = gesso_camera_height(&self->app->camera) * CUT_STEP * step;
    for (size_t along = 0; along < (cut.either ? 1 : cut.count); along++) {
        for (size_t i = 0; i < cut.count * 3; i++) {
            cut.planes[i / 3].point[i % 3] -= cut.planes[along].normal[i % 3] * length;
        }
    }
    return cut.count > 0 ? viewer_set_cut(self, cut, error) : viewer_say(self, "Press X to cut");
}

static bool is_on(const char *value) {
    return value && strcmp(value, "0") != 0;
}

static bool toggle(viewer *self, int key, gesso_error *error) {
    static const struct {
        int key;
        const char *option, *value; /* unless one was given */
    } switches[] = {{'a', "no-ao", ""},  {'d', "depth-cue", DEPTH_CUE}, {'t', "best", ""},
                    {'g', "legend", ""}, {'b', "scale-bar", "auto"},    {'u', "cell", ""}};
    size_t row = 0;
    while (switches[row].key != key) {
        row++;
    }
    const char *option = switches[row].option;
    const char *given = gesso_options_get(self->visit.first, option);
    const char *value = is_on(given) ? given : switches[row].value;
    return viewer_set(self, option, is_on(viewer_get(self, option)) ? NULL : value, error);
}

static bool act(viewer *self, int key, gesso_error *error) {
    gesso_app *app = self->app;
    switch (key) {
    case 'r':
        return viewer_go_home(self, error);
    case 'p':
        return viewer_print_command(self, error);
    case 'w':
        return viewer_save_numbered(self, ".png", error);
    case 'v':
        return viewer_save_numbered(self, ".gesso", error);
    case ':':
        viewer_open_prompt(self);
        return true;
    case 'n':
        self->visit.label_count = self->visit.measured_count = 0;
        return gesso_options_set(viewer_options(self), "measure", NULL, error) &&
               gesso_options_set(self->visit.first, "label", NULL, error) &&
               gesso_options_set(self->visit.first, "label-atoms", NULL, error) &&
               viewer_apply_labels(self, error);
    case 'o':
        viewer_switch_projection(self);
        return viewer_say(self, app->camera.ortho_height > 0 ? "Orthographic" : "Perspective");
    case '+':
    case '-':
        viewer_zoom(self, key == '+' ? KEY_ZOOM : 1 / KEY_ZOOM, (float)app->width / 2,
                    (float)app->height / 2);
        return true;
    case ' ':
        viewer_set_playing(self, !self->visit.is_playing);
        return true;
    case ',':
    case '.':
        viewer_step(self, key == '.' ? 1 : -1);
        return true;
    case 'f':
        self->shows_speed ^= true;
        viewer_caption(self, CAPTION_SPEED, self->shows_speed ? "ms" : NULL);
        return true;
    case 'h':
        self->shows_help ^= true;
        viewer_caption(self, CAPTION_MESSAGE, NULL);
        viewer_update_help(self);
        return true;
    default:
        viewer_quit(self);
        return true;
    }
}

typedef struct binding {
    const char *name;
    unsigned subjects;
    int arguments[4]; /* for each key */
    const char *help;
    const char *keys; /* as typed; NULL for a gesture, or a key that types nothing */
    bool (*run)(viewer *self, int argument, gesso_error *error);
} binding;

static const binding BINDINGS[] = {
    {"Drag, arrows", ON_SCENE, .help = "turn; Ctrl-drag rolls"},
    {"Right drag, Shift", ON_SCENE, .help = "pan"},
    {"Drag, arrows", ON_IMAGE, .help = "pan"},
    {"Drag", ON_SHADER, .help = "move the shader's mouse"},
    {"Wheel, pinch, + \u2212", ON_MOVABLE, {'+', '+', '-'}, "zoom", "+=-", act},
    {"Double click", ON_SCENE, .help = "centre"},
    {"Click", ON_MOLECULE, .help = "label a residue; with Shift, an atom"},
    {"Ctrl-click", ON_MOLECULE, .help = "measure"},
    {"N", ON_MOLECULE, {'n', 'n'}, "no labels", "nN", act},
    {"R", ON_MOVABLE, {'r', 'r'}, "reset the view", "rR", act},
    {"Space", ON_FRAMES | ON_CLOCK, {' '}, "play or pause", " ", act},
    {", .  Home End", ON_FRAMES | ON_CLOCK, {',', '.'}, "step back, on; first, last", ",.", act},
    {"I", ON_ANIMATION, {1, -1}, "animation", "iI", viewer_switch_animation},
    {"S", ON_MOLECULE, {1, -1}, "style", "sS", cycle_style},
    {"C", ON_SCENE, {1, -1}, "colours", "cC", cycle_color},
    {"< >", ON_MAP, {-1, 1}, "lower, raise the map's level", "<>", viewer_step_level},
    {"M", ON_MAP, {1, -1}, "map as a solid or a mesh", "mM", viewer_switch_map_style},
    {"L", ON_SCENE, {1, -1}, "look", "lL", cycle_look},
    {"K", ON_MOVABLE, {1, -1}, "background", "kK", cycle_background},
    {"X", ON_SCENE, {1, -1}, "cutaway", "xX", cycle_cut},
    {"[ ]", ON_SCENE, {-1, 1}, "cut less, more", "[]", move_cut},
    {"O", ON_SCENE, {'o', 'o'}, "orthographic", "oO", act},
    {"A, D", ON_SCENE, {'a', 'd'}, "occlusion, depth cue", "ad", toggle},
    {"T", ON_SCENE, {'t'}, "true light", "t", toggle},
    {"B", ON_SCENE, {'b'}, "scale bar", "b", toggle},
    {"G, U", ON_MOLECULE, {'g', 'u'}, "legend, unit cell", "gu", toggle},
    {":", ON_ANY, {':'}, "type any option", ":", act},
    {"W, V", ON_ANY, {'w', 'w', 'v', 'v'}, "write a picture, a scene file", "wWvV", act},
    {"P", ON_ANY, {'p', 'p'}, "print the command for this view", "pP", act},
    {"F", ON_ANY, {'f', 'f'}, "frame time", "fF", act},
    {"H", ON_ANY, {'h', 'h', 'h'}, "this help", "hH?", act},
    {"Esc, Q", ON_ANY, {'q', 'q'}, "quit", "qQ", act},
};

static const binding *const BINDINGS_END = BINDINGS + sizeof BINDINGS / sizeof *BINDINGS;

void viewer_write_keys(const viewer *self, FILE *stream) {
    for (const binding *row = BINDINGS; row < BINDINGS_END; row++) {
        if (row->keys && row->subjects & subjects_of(self->shown)) {
            fputs(row->keys, stream);
        }
    }
}

void viewer_write_help(const viewer *self, FILE *stream) {
    const char *separator = "";
    for (const binding *row = BINDINGS; row < BINDINGS_END; row++) {
        bool is_barred = self->desc->tell && row->arguments[0] == 'q';
        if (row->subjects & subjects_of(self->shown) && !is_barred) {
            fprintf(stream, "%s%s\t%s", separator, row->name, row->help);
            separator = "\n";
        }
    }
}

static bool take_named_key(viewer *self, const gesso_event *event, gesso_error *error) {
    int key = event->key;
    float right = (float)((key == GESSO_KEY_RIGHT) - (key == GESSO_KEY_LEFT));
    float up = (float)((key == GESSO_KEY_UP) - (key == GESSO_KEY_DOWN));
    float pixels = KEY_PAN_POINTS * self->app->pixel_ratio;
    if (key == GESSO_KEY_HOME || key == GESSO_KEY_END) {
        viewer_go_to(self, key == GESSO_KEY_END);
    } else if (right == 0 && up == 0) {
        return key != GESSO_KEY_F1 || act(self, 'h', error);
    } else if (event->modifiers & GESSO_MODIFIER_SHIFT ||
               self->shown->parts->kind == GESSO_STAGE_IMAGE) {
        viewer_pan(self, right * pixels, up * pixels);
    } else {
        viewer_orbit(self, right * KEY_DEGREES, up * KEY_DEGREES);
    }
    return true;
}

bool viewer_take_key(viewer *self, const gesso_event *event, gesso_error *error) {
    if (event->type == GESSO_EVENT_KEY_DOWN) {
        return take_named_key(self, event, error);
    }
    bool is_typed = event->type == GESSO_EVENT_TEXT && event->text[0];
    for (const binding *row = BINDINGS; is_typed && row < BINDINGS_END; row++) {
        const char *key = row->keys ? strchr(row->keys, event->text[0]) : NULL;
        if (key && row->subjects & subjects_of(self->shown)) {
            return row->run(self, row->arguments[key - row->keys], error);
        }
    }
    return true;
}
