/* The prompt that ':' opens. It takes any line of a scene file. */
#include "state.h"

#include <string.h>

static const char INPUT_NAME[] = "input ";

/* Gives the first option whose name starts as the typed line does, and how many letters all such
 * names share. Once a value follows, the name must be whole. */
static const gesso_option *match_typed(const viewer *self, size_t *shared) {
    const char *name = self->typed + strspn(self->typed, "- ");
    size_t length = strcspn(name, " =");
    const gesso_option *first = NULL;
    const gesso_option *option;
    for (size_t i = 0; length > 0 && (option = gesso_option_at(i)); i++) {
        if (option->is_for_command || strncmp(option->name, name, length) != 0 ||
            (name[length] && option->name[length])) {
            continue;
        }
        *shared = first ? *shared : strlen(option->name);
        first = first && option->name[length] ? first : option;
        while (strncmp(first->name, option->name, *shared) != 0 || *shared > strlen(option->name)) {
            --*shared;
        }
    }
    return first;
}

static void show(viewer *self) {
    size_t shared;
    const gesso_option *option = match_typed(self, &shared);
    char text[2 * PROMPT_BYTES];
    if (option) {
        snprintf(text, sizeof text, "%s%s%s: %s\n:%s_", option->name, option->value ? " " : "",
                 option->value ? option->value : "", option->help, self->typed);
    } else {
        snprintf(text, sizeof text, "%s:%s_",
                 *self->typed ? "" : "Any option, as in: style cartoon. Tab completes a name.\n",
                 self->typed);
    }
    viewer_caption(self, CAPTION_PROMPT, self->is_typing ? text : NULL);
}

void viewer_open_prompt(viewer *self) {
    self->is_typing = true;
    *self->typed = '\0';
    viewer_caption(self, CAPTION_MESSAGE, NULL);
    show(self);
}

static void complete(viewer *self) {
    size_t shared;
    const gesso_option *option = match_typed(self, &shared);
    if (option && !strpbrk(self->typed, " =")) {
        snprintf(self->typed, sizeof self->typed, "%.*s", (int)shared, option->name);
    }
}

/* Takes off the last letter, with all of its bytes of UTF-8. */
static void erase(char *text) {
    size_t length = strlen(text);
    while (length > 0 && (text[--length] & 0xc0) == 0x80) {
    }
    text[length] = '\0';
}

static bool is_named(const gesso_option *option, const char *name) {
    return strcmp(option->name, name) == 0;
}

/* `options` are the stage's, with the typed line. Some do in a window what they do to a file. */
static bool obey(viewer *self, const gesso_option *option, const gesso_options *options,
                 gesso_error *error) {
    const char *value = gesso_options_get(options, option->name);
    if (is_named(option, "output") || is_named(option, "depth") || is_named(option, "save-scene")) {
        return value ? viewer_save(self, value, error)
                     : gesso_fail(error, "--%s needs a file's name", option->name);
    }
    if (option->is_for_command) {
        return gesso_fail(error, "--%s is only for the command line", option->name);
    }
    if (is_named(option, "size")) {
        snprintf(self->visit.export_size, sizeof self->visit.export_size, "%s", value ? value : "");
        return viewer_say(self, "Pictures and scenes are saved at %s",
                          value ? value : "the window's size");
    }
    if (is_named(option, "cut") && value) {
        gesso_cut cut;
        return gesso_cut_parse(value, &self->app->camera, &cut, error) &&
               viewer_set_cut(self, cut, error);
    }
    /* The keys and clicks go on from what was typed. */
    bool is_label = is_named(option, "label") || is_named(option, "label-atoms");
    self->visit.label_count = is_label ? 0 : self->visit.label_count;
    bool ok = viewer_apply(self, options, error) &&
              gesso_options_parse(self->visit.first, self->typed, NULL, error) &&
              (!is_label || viewer_apply_labels(self, error)) &&
              (!option->moves_camera || viewer_go_home(self, error));
    self->visit.is_clock_moved = true;
    gesso_error unused;
    if (ok && (is_named(option, "set") || is_named(option, "bind")) &&
        !gesso_settings_check_used(self->shown->parts->backdrop.settings, &unused)) {
        viewer_refuse(self, &unused);
    }
    return ok;
}

static bool enter(viewer *self, gesso_error *error) {
    const char *line = self->typed + strspn(self->typed, " ");
    if (!*line) {
        return true;
    }
    memcpy(self->last_typed, self->typed, sizeof self->typed);
    if (strncmp(line, INPUT_NAME, strlen(INPUT_NAME)) == 0) {
        return viewer_load_again(self, line + strlen(INPUT_NAME), error);
    }
    const gesso_option *option;
    gesso_options *options = gesso_options_create(viewer_options(self), error);
    bool ok = options && gesso_options_parse(options, line, &option, error) &&
              obey(self, option, options, error);
    gesso_options_destroy(options);
    return ok;
}

bool viewer_take_typing(viewer *self, const gesso_event *event, gesso_error *error) {
    int key = event->type == GESSO_EVENT_KEY_DOWN ? event->key : 0;
    size_t length = strlen(self->typed);
    if (event->type == GESSO_EVENT_TEXT && length + strlen(event->text) < sizeof self->typed) {
        memcpy(self->typed + length, event->text, strlen(event->text) + 1);
    } else if (key == GESSO_KEY_BACKSPACE) {
        erase(self->typed);
    } else if (key == GESSO_KEY_TAB) {
        complete(self);
    } else if (key == GESSO_KEY_UP) {
        memcpy(self->typed, self->last_typed, sizeof self->typed);
    } else if (key == GESSO_KEY_ESCAPE || key == GESSO_KEY_ENTER) {
        self->is_typing = false;
    } else {
        return true;
    }
    show(self);
    return key != GESSO_KEY_ENTER || enter(self, error);
}
