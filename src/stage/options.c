#include "stage/options.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/word_list.h"

#include <stdlib.h>

bool gesso_options_are_rivals(const gesso_option_row *a, const gesso_option_row *b) {
    return (a->rivals && gesso_lists(a->rivals, b->option.name)) ||
           (b->rivals && gesso_lists(b->rivals, a->option.name));
}

static bool append(gesso_options *options, gesso_option_value value, gesso_error *error) {
    size_t text_bytes = strlen(value.text) + 1;
    size_t scene_bytes = value.scene ? strlen(value.scene) + 1 : 0;
    char *copy =
        gesso_reserve(&options->values, &options->capacity, options->count + 1, sizeof value, error)
            ? gesso_allocate(text_bytes + scene_bytes, 1, error)
            : NULL;
    if (!copy) {
        return false;
    }
    value.text = memcpy(copy, value.text, text_bytes);
    value.scene = value.scene ? memcpy(copy + text_bytes, value.scene, scene_bytes) : NULL;
    options->values[options->count++] = value;
    return true;
}

void gesso_options_remove(gesso_options *options, size_t index) {
    gesso_option_value *value = &options->values[index];
    free((char *)value->text);
    memmove(value, value + 1, (--options->count - index) * sizeof *value);
}

gesso_options *gesso_options_create(const gesso_options *source, gesso_error *error) {
    gesso_options *options = gesso_allocate(1, sizeof *options, error);
    for (size_t i = 0; options && source && i < source->count; i++) {
        if (!append(options, source->values[i], error)) {
            gesso_options_destroy(options);
            return NULL;
        }
    }
    return options;
}

void gesso_options_destroy(gesso_options *options) {
    if (options) {
        for (size_t i = 0; i < options->count; i++) {
            free((char *)options->values[i].text);
        }
        free(options->values);
        free(options);
    }
}

/* If `ok`, gives `options` the contents of `fresh`. Destroys `fresh` either way. */
static bool take_over(gesso_options *options, gesso_options *fresh, bool ok) {
    if (fresh && ok) {
        gesso_options earlier = *options;
        *options = *fresh;
        *fresh = earlier;
    }
    gesso_options_destroy(fresh);
    return ok;
}

bool gesso_options_assign(gesso_options *options, const gesso_options *source, gesso_error *error) {
    gesso_options *copy = gesso_options_create(source, error);
    return take_over(options, copy, copy != NULL);
}

static bool refuse(const gesso_option_row *row, gesso_error *error) {
    if (error && error->code != GESSO_ERROR_MEMORY) {
        gesso_fail_as(error, GESSO_ERROR_USAGE, "--%s: %s", row->option.name, error->message);
    }
    return false;
}

static bool read_value(gesso_choices *given, const gesso_option_value *value, gesso_error *error) {
    return value->row->read(value->text, (char *)given + value->row->field, error) ||
           refuse(value->row, error);
}

gesso_choices *gesso_choices_create(const gesso_options *options, gesso_error *error) {
    gesso_choices *given = gesso_allocate(1, sizeof *given, error);
    bool ok = given && (given->options = gesso_options_create(options, error));
    for (size_t i = 0; ok && i < given->options->count; i++) {
        const gesso_option_value *value = &given->options->values[i];
        ok = read_value(given, value, error) || gesso_option_blame(value, error);
    }
    gesso_choices_destroy(ok ? NULL : given);
    return ok ? given : NULL;
}

void gesso_choices_destroy(gesso_choices *given) {
    if (given) {
        for (size_t i = 0; i < given->layers.count; i++) {
            free(given->layers.texts[i]);
        }
        gesso_options_destroy(given->options);
        free(given);
    }
}

static bool overrides(const gesso_option_value *value, const gesso_option_value *earlier) {
    const gesso_option_row *row = value->row;
    bool is_from_elsewhere =
        earlier->scene && (!value->scene || strcmp(value->scene, earlier->scene) != 0);
    if (row != earlier->row) {
        return is_from_elsewhere && gesso_options_are_rivals(row, earlier->row);
    }
    return !row->option.repeats || (row->is_one_value && is_from_elsewhere);
}

/* Reads the value after those that stay in its field, which shows if there are too many. */
static bool check(const gesso_options *options, const gesso_option_value *value, bool replaces,
                  gesso_error *error) {
    gesso_choices *trial = gesso_allocate(1, sizeof *trial, error);
    bool ok = trial != NULL;
    for (size_t i = 0; ok && i < options->count; i++) {
        const gesso_option_value *earlier = &options->values[i];
        bool goes = overrides(value, earlier) || (replaces && earlier->row == value->row);
        ok = goes || earlier->row->field != value->row->field || read_value(trial, earlier, error);
    }
    ok = ok && read_value(trial, value, error);
    gesso_choices_destroy(trial);
    return ok;
}

/* A switch that is on has an empty text, and one that is off has none. */
static bool read_switch(gesso_option_value *value, gesso_error *error) {
    if (value->row->option.kind != GESSO_OPTION_SWITCH || !value->text || !*value->text) {
        return true;
    }
    bool is_on = gesso_lists("true yes on", value->text);
    if (!is_on && !gesso_lists("false no off", value->text)) {
        gesso_fail(error, "'%s' is neither true nor false", value->text);
        return refuse(value->row, error);
    }
    value->text = is_on ? "" : NULL;
    return true;
}

static bool store(gesso_options *options, gesso_option_value value, bool replaces,
                  gesso_error *error) {
    size_t count = options->count;
    if (!value.row || !read_switch(&value, error) ||
        (value.text &&
         !(check(options, &value, replaces, error) && append(options, value, error)))) {
        return false;
    }
    while (count-- > 0) {
        const gesso_option_value *earlier = &options->values[count];
        bool is_same = earlier->row == value.row;
        bool is_replaced =
            replaces && (is_same || gesso_options_are_rivals(value.row, earlier->row));
        if (value.text ? is_replaced || overrides(&value, earlier) : is_same) {
            gesso_options_remove(options, count);
        }
    }
    return true;
}

bool gesso_options_put(gesso_options *options, gesso_option_value value, gesso_error *error) {
    return store(options, value, false, error);
}

bool gesso_options_set(gesso_options *options, const char *name, const char *value,
                       gesso_error *error) {
    return store(options, (gesso_option_value){gesso_option_row_find(name, error), .text = value},
                 true, error);
}

bool gesso_options_add(gesso_options *options, const char *name, const char *value,
                       gesso_error *error) {
    return store(options, (gesso_option_value){gesso_option_row_find(name, error), .text = value},
                 false, error);
}

static bool put_all(gesso_options *options, const gesso_options *source, bool of_scenes,
                    gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < source->count; i++) {
        const gesso_option_value *value = &source->values[i];
        ok = (value->scene != NULL) != of_scenes || gesso_options_put(options, *value, error) ||
             gesso_option_blame(value, error);
    }
    return ok;
}

bool gesso_options_merge(gesso_options *options, const gesso_options *scene, gesso_error *error) {
    gesso_options *merged = gesso_options_create(NULL, error);
    return take_over(options, merged,
                     merged && put_all(merged, options, true, error) &&
                         put_all(merged, scene, true, error) &&
                         put_all(merged, options, false, error));
}

const gesso_option_value *gesso_options_find(const gesso_options *options, const char *name) {
    const gesso_option_row *row = gesso_option_row_find(name, NULL);
    for (size_t i = options->count; i-- > 0;) {
        if (options->values[i].row == row) {
            return &options->values[i];
        }
    }
    return NULL;
}

const char *gesso_options_get(const gesso_options *options, const char *name) {
    const gesso_option_value *value = gesso_options_find(options, name);
    return value ? value->text : NULL;
}

const char *gesso_options_value_at(const gesso_options *options, size_t index,
                                   const gesso_option **option) {
    if (index >= options->count) {
        return NULL;
    }
    if (option) {
        *option = &options->values[index].row->option;
    }
    return options->values[index].text;
}

bool gesso_option_blame(const gesso_option_value *value, gesso_error *error) {
    if (error && value && value->scene) {
        gesso_pass_on_at(error, value->scene, value->line, error);
        error->code = error->code == GESSO_ERROR_USAGE ? GESSO_ERROR_INPUT : error->code;
    }
    return false;
}

uint64_t gesso_options_fingerprint(const gesso_options *options, gesso_change kind) {
    uint64_t sum = 0;
    for (size_t i = 0; i < options->count; i++) {
        const gesso_option_value *value = &options->values[i];
        /* Its place in its field's list, as effects and ramps run in the order given. */
        uint64_t place = 0;
        for (size_t earlier = 0; earlier < i; earlier++) {
            place += options->values[earlier].row->field == value->row->field;
        }
        uint64_t print = gesso_fingerprint_text(
            gesso_fingerprint_text(place * GESSO_FINGERPRINT_PRIME, value->row->option.name),
            value->text);
        /* FNV's low bits hardly mix, so two changes could else cancel in the sum. */
        sum += value->row->changes == kind ? gesso_fingerprint(0, &print, sizeof print) : 0;
    }
    return sum;
}
