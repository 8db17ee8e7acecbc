/* The viewer in a browser. web/gesso.ts starts it, and asks things of it while its loop waits. A
 * request is JSON: {"do": VERB, "inputs": [PATH, ...], "options": [[NAME, VALUE], ...]}, in which a
 * value is a text, a list of texts, or null for the default. */
#include "../viewer/state.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

int web_view(int argc, char **argv);
char *web_ask(const char *text);
/* web/library.js */
void web_tell(viewer_news news, const char *text);

enum {
    NUMBERS_BYTES = 256
};

/* Each canvas has a program of its own, and so one viewer. */
static viewer *running;

/* Where the option does not repeat, a list is the parts of one value. */
static bool take_list(gesso_options *options, const gesso_option *option, const json_t *list,
                      gesso_error *error) {
    char joined[NUMBERS_BYTES] = "";
    const char *joint = option->kind == GESSO_OPTION_SIZE ? "x" : ",";
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        const char *item = json_string_value(json_array_get(list, i));
        size_t length = strlen(joined);
        ok = option->repeats ? gesso_options_add(options, option->name, item, error)
                             : (size_t)snprintf(joined + length, sizeof joined - length, "%s%s",
                                                i ? joint : "", item) < sizeof joined - length ||
                                   gesso_fail(error, "--%s: the list is too long", option->name);
    }
    return ok && (!*joined || gesso_options_set(options, option->name, joined, error));
}

/* A name that comes again adds to its values. */
static bool take_options(gesso_options *options, const json_t *request, bool *moves_camera,
                         gesso_error *error) {
    const json_t *pairs = json_object_get(request, "options");
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i % json_array_size(pairs));
        const json_t *value = json_array_get(pair, 1);
        const gesso_option *option =
            gesso_option_find(json_string_value(json_array_get(pair, 0)), error);
        if (!option) {
            return false;
        }
        if (option->is_local) {
            return gesso_fail(error, "--%s is only for the command line", option->name);
        }
        *moves_camera |= option->moves_camera;
        const char *text = json_string_value(value);
        ok = i < json_array_size(pairs) ? gesso_options_set(options, option->name, NULL, error)
             : json_is_array(value)     ? take_list(options, option, value, error)
             : !text                    ? true
             : option->repeats          ? gesso_options_add(options, option->name, text, error)
                                        : gesso_options_set(options, option->name, text, error);
    }
    return ok;
}

/* The inputs and options of a request. The paths point into it. */
typedef struct content {
    const char **paths;
    size_t count;
    gesso_options *options;
} content;

static bool take_content(content *taken, const json_t *request, gesso_error *error) {
    const json_t *inputs = json_object_get(request, "inputs");
    *taken = (content){calloc(json_array_size(inputs) + 1, sizeof(char *)), json_array_size(inputs),
                       gesso_options_create(NULL, error)};
    for (size_t i = 0; taken->paths && i < taken->count; i++) {
        taken->paths[i] = json_string_value(json_array_get(inputs, i));
    }
    return (taken->paths || gesso_fail(error, "out of memory")) && taken->options &&
           take_options(taken->options, request, &(bool){false}, error);
}

static void release_content(content *taken) {
    free(taken->paths);
    gesso_options_destroy(taken->options);
}

static bool load(const json_t *request, gesso_error *error) {
    content taken;
    bool ok = take_content(&taken, request, error) &&
              viewer_load(running, taken.paths, taken.count, taken.options, LOAD_DROPPED, error) &&
              viewer_poll_load(running, error);
    release_content(&taken);
    return ok;
}

static bool set(const json_t *request, gesso_error *error) {
    bool moves_camera = false;
    gesso_options *options = gesso_options_create(viewer_options(running), error);
    bool ok = options && take_options(options, request, &moves_camera, error) &&
              viewer_apply(running, options, error) &&
              take_options(running->visit.first, request, &moves_camera, error) &&
              (!moves_camera || viewer_go_home(running, error));
    running->visit.is_clock_moved = true;
    gesso_options_destroy(options);
    return ok;
}

/* The request that would start a viewer on this view. With `plays_on`, one that plays from the
 * start if this one is playing. */
static char *describe(viewer *self, bool plays_on) {
    gesso_options *options = gesso_options_create(viewer_options(self), NULL);
    /* A change of style leaves the camera, though the command would frame the scene anew. */
    const gesso_camera *home = &self->shown->parts->camera;
    bool is_home = !self->visit.is_moved &&
                   (!viewer_follows_clock(self->shown) || (plays_on && self->visit.is_playing));
    for (int i = 0; i < 3; i++) {
        is_home &= home->eye[i] == self->app->camera.eye[i];
    }
    if (options && !is_home) {
        viewer_describe(self, options, NULL);
    }
    json_t *inputs = json_array();
    json_t *pairs = json_array();
    const char *text;
    for (size_t i = 0; (text = gesso_stage_path_at(self->shown->stage, i)); i++) {
        json_array_append_new(inputs, json_string(text));
    }
    const gesso_option *option;
    for (size_t i = 0; options && (text = gesso_options_value_at(options, i, &option)); i++) {
        if (!option->is_local && strcmp(option->name, "size") != 0) {
            json_array_append_new(pairs, json_pack("[ss]", option->name, text));
        }
    }
    json_t *request = json_pack("{soso}", "inputs", inputs, "options", pairs);
    char *described = json_dumps(request, JSON_COMPACT);
    json_decref(request);
    gesso_options_destroy(options);
    return described;
}

static void tell(viewer *self, viewer_news news, const char *text) {
    running = news == VIEWER_STOPPING ? NULL : self;
    char *state = news == VIEWER_STOPPING && self->shown ? describe(self, true) : NULL;
    web_tell(news, state ? state : text);
    free(state);
}

static json_t *parse(const char *text, gesso_error *error) {
    json_t *request = json_loads(text, 0, NULL);
    if (!request) {
        gesso_fail(error, "a name or a value is not valid text");
    }
    return request;
}

static char *list_keys(void) {
    char *keys = NULL;
    size_t size;
    FILE *stream = open_memstream(&keys, &size);
    if (stream) {
        viewer_write_keys(running, stream);
        fclose(stream);
    }
    return keys;
}

static bool obey(const json_t *request, char **answer, gesso_error *error) {
    const char *verb = json_string_value(json_object_get(request, "do"));
    if (strcmp(verb, "load") == 0) {
        return load(request, error);
    }
    if (strcmp(verb, "set") == 0) {
        return set(request, error);
    }
    if (strcmp(verb, "save") == 0) {
        return viewer_export(running, json_string_value(json_object_get(request, "path")), error);
    }
    *answer = strcmp(verb, "keys") == 0 ? list_keys() : describe(running, false);
    return *answer || gesso_fail(error, "out of memory");
}

/* The caller frees the answer, if there is one. A failure is told as VIEWER_REFUSED. */
char *web_ask(const char *text) {
    gesso_error error;
    json_t *request = parse(text, &error);
    char *answer = NULL;
    bool ok = request && obey(request, &answer, &error);
    if (!ok) {
        web_tell(VIEWER_REFUSED, error.message);
    }
    json_decref(request);
    return answer;
}

static void print(void *user, const char *message) {
    (void)user;
    puts(message);
}

int web_view(int argc, char **argv) {
    gesso_error error;
    json_t *request = parse(argv[argc - 1], &error);
    content taken = {0};
    bool ok = request && take_content(&taken, request, &error);
    viewer_desc desc = {taken.paths,       taken.count,       taken.options, taken.options,
                        {.report = print}, {.report = print}, .tell = tell};
    ok = ok && viewer_run(&desc, &error);
    if (!ok) {
        web_tell(VIEWER_REFUSED, error.message);
    }
    release_content(&taken);
    json_decref(request);
    return !ok;
}
