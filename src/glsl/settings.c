#include "glsl/settings.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"

#include <float.h>
#include <gesso/color.h>
#include <math.h>
#include <stdlib.h>

static void release_setting(gesso_setting *item) {
    if (item->destroy_texture) {
        item->destroy_texture(item->texture);
    }
    free(item->name);
    free(item->text);
    free(item->floats);
    free(item->ints);
}

gesso_settings *gesso_settings_create(gesso_error *error) {
    return gesso_allocate(1, sizeof(gesso_settings), error);
}

void gesso_settings_destroy(gesso_settings *settings) {
    if (settings) {
        for (size_t i = 0; i < settings->count; i++) {
            release_setting(&settings->items[i]);
        }
        free(settings->items);
        free(settings);
    }
}

gesso_setting *gesso_settings_find(const gesso_settings *settings, const char *name) {
    for (size_t i = 0; settings && i < settings->count; i++) {
        if (strcmp(settings->items[i].name, name) == 0) {
            return &settings->items[i];
        }
    }
    return NULL;
}

/* Takes the item over, whether or not it is `ok`. */
static bool store(gesso_settings *settings, gesso_setting item, bool ok, gesso_error *error) {
    if (!ok || !gesso_reserve(&settings->items, &settings->capacity, settings->count + 1,
                              sizeof item, error)) {
        release_setting(&item);
        return false;
    }
    gesso_setting *place = gesso_settings_find(settings, item.name);
    if (place) {
        release_setting(place);
    }
    *(place ? place : &settings->items[settings->count++]) = item;
    return true;
}

static bool make_room(gesso_setting *item, size_t count, gesso_error *error) {
    item->is_whole = true;
    return (item->floats = gesso_allocate(count, sizeof(float), error)) &&
           (item->ints = gesso_allocate(count, sizeof(int32_t), error));
}

static void add_number(gesso_setting *item, double value) {
    bool is_whole = value == floor(value) && value >= INT32_MIN && value <= UINT32_MAX;
    item->is_whole &= is_whole;
    item->ints[item->count] = is_whole ? (int32_t)(uint32_t)(int64_t)value : 0;
    item->floats[item->count++] = (float)value;
}

/* Leaves no numbers unless the text is all numbers, or a colour. */
static void read_numbers(gesso_setting *item) {
    for (const char *next = item->text; next;) {
        const char *comma = strchr(next, ',');
        gesso_text word =
            gesso_text_trim(comma ? gesso_text_between(next, comma) : gesso_text_from(next));
        const char *end = gesso_text_end(word);
        double value = gesso_text_equals(word, "true");
        if (value == 0 && !gesso_text_equals(word, "false") &&
            (gesso_parse_real(word.start, end, &value) != end || fabs(value) > FLT_MAX)) {
            item->is_color = gesso_color_parse(item->text, item->floats, NULL);
            item->count = 0;
            return;
        }
        add_number(item, value);
        next = comma ? comma + 1 : NULL;
    }
}

static char *copy_trimmed(gesso_text text, gesso_error *error) {
    text = gesso_text_trim(text);
    char *copy = gesso_allocate(text.length + 1, 1, error);
    return copy ? memcpy(copy, text.start, text.length) : NULL;
}

bool gesso_settings_parse(gesso_settings *settings, const char *assignment, gesso_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals || gesso_text_trim(gesso_text_between(assignment, equals)).length == 0 ||
        gesso_text_trim(gesso_text_from(equals + 1)).length == 0) {
        return gesso_fail(error, "'%s' is not of the form NAME=VALUE", assignment);
    }
    gesso_setting item = {0};
    bool ok = (item.name = copy_trimmed(gesso_text_between(assignment, equals), error)) &&
              (item.text = copy_trimmed(gesso_text_from(equals + 1), error)) &&
              make_room(&item, strlen(item.text) + 4, error);
    if (ok) {
        read_numbers(&item);
    }
    return store(settings, item, ok, error);
}

bool gesso_settings_set_floats(gesso_settings *settings, const char *name, const float *values,
                               size_t count, gesso_error *error) {
    gesso_setting item = {0};
    /* A value that changes at every frame allocates nothing. */
    gesso_setting *same = gesso_settings_find(settings, name);
    gesso_setting *filled =
        same && same->floats && !same->text && same->count == count ? same : &item;
    bool ok = filled == same ||
              ((item.name = gesso_copy_text(name, error)) && make_room(&item, count, error));
    filled->count = 0;
    filled->is_whole = true;
    for (size_t i = 0; ok && i < count; i++) {
        add_number(filled, values[i]);
    }
    return filled == same || store(settings, item, ok, error);
}

bool gesso_settings_set_texture(gesso_settings *settings, const char *name, gesso_texture *texture,
                                gesso_error *error) {
    gesso_setting item = {.name = gesso_copy_text(name, error), .texture = texture};
    return store(settings, item, item.name != NULL, error);
}

bool gesso_setting_numbers(gesso_setting *item, const gesso_glsl_type *type, int array_length,
                           gesso_uniform *uniform, gesso_error *error) {
    item->was_used = true;
    bool is_float = gesso_uniform_type_is_float(type->given_as);
    size_t size = (size_t)type->rows * (size_t)type->columns;
    bool takes_color = type->given_as == GESSO_VEC3 || type->given_as == GESSO_VEC4;
    size_t count = item->is_color && takes_color ? size : item->count;
    /* The driver may have dropped an array's unused end, so a longer one is no fault. */
    if (count == 0 || (array_length > 1 ? count % size != 0 : count != size)) {
        gesso_error given;
        if (item->text) {
            gesso_fail(&given, "'%s'", item->text);
        } else {
            gesso_fail(&given, "%zu", count);
        }
        return gesso_fail(error, "'%s' is a %s%s, and takes %zu number%s%s%s, not %s", item->name,
                          type->name, array_length > 1 ? " array" : "", size, size > 1 ? "s" : "",
                          array_length > 1 ? " an element" : "", takes_color ? " or a colour" : "",
                          given.message);
    }
    if (!is_float && !item->is_whole) {
        return gesso_fail(error, "'%s' is of type %s, and takes whole numbers", item->name,
                          type->name);
    }
    uniform->data = is_float ? (const void *)item->floats : item->ints;
    uniform->array_length = (int)GESSO_MIN(count / size, (size_t)array_length);
    return true;
}

bool gesso_settings_is_empty(const gesso_settings *settings) {
    return !settings || settings->count == 0;
}

bool gesso_settings_check_used(const gesso_settings *settings, gesso_error *error) {
    for (size_t i = 0; settings && i < settings->count; i++) {
        if (!settings->items[i].was_used) {
            return gesso_fail(error, "no shader uses a uniform named '%s'",
                              settings->items[i].name);
        }
    }
    return true;
}
