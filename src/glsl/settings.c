#include "glsl/settings.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "glsl/spellings.h"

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

static void release_list(gesso_setting_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        release_setting(&list->items[i]);
    }
    free(list->items);
}

void gesso_settings_destroy(gesso_settings *settings) {
    if (settings) {
        release_list(&settings->values);
        release_list(&settings->macros);
        release_list(&settings->bindings);
        free(settings->directives.bytes);
        free(settings->warned.bytes);
        free(settings);
    }
}

static gesso_setting *find_in(const gesso_setting_list *list, gesso_text name) {
    for (size_t i = 0; i < list->count; i++) {
        if (gesso_text_equals(name, list->items[i].name)) {
            return &list->items[i];
        }
    }
    return NULL;
}

gesso_setting *gesso_settings_find(const gesso_settings *settings, const char *name) {
    return settings ? find_in(&settings->values, gesso_text_from(name)) : NULL;
}

void gesso_setting_offer_name(gesso_setting *item, gesso_text name) {
    if (!item->was_used) {
        gesso_nearest_word_offer(&item->nearest, gesso_text_from(item->name), name);
    }
}

/* Takes the item over, whether or not it is `ok`. */
static bool store(gesso_setting_list *list, gesso_setting item, bool ok, gesso_error *error) {
    if (!ok || !gesso_reserve(&list->items, &list->capacity, list->count + 1, sizeof item, error)) {
        release_setting(&item);
        return false;
    }
    gesso_setting *place = find_in(list, gesso_text_from(item.name));
    if (place) {
        release_setting(place);
    }
    *(place ? place : &list->items[list->count++]) = item;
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

/* Splits "NAME=TEXT" at the first "=". With none, the text is `fallback`. */
static bool split(gesso_setting *item, const char *assignment, const char *fallback,
                  gesso_error *error) {
    const char *equals = assignment + strcspn(assignment, "=");
    return (item->name = copy_trimmed(gesso_text_between(assignment, equals), error)) &&
           (item->text = copy_trimmed(gesso_text_from(*equals ? equals + 1 : fallback), error));
}

bool gesso_settings_parse(gesso_settings *settings, const char *assignment, gesso_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals || gesso_text_trim(gesso_text_between(assignment, equals)).length == 0 ||
        gesso_text_trim(gesso_text_from(equals + 1)).length == 0) {
        return gesso_fail(error, "'%s' is not of the form NAME=VALUE", assignment);
    }
    gesso_setting item = {0};
    bool ok = split(&item, assignment, "", error) && make_room(&item, strlen(item.text) + 4, error);
    if (ok) {
        read_numbers(&item);
    }
    return store(&settings->values, item, ok, error);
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
    return filled == same || store(&settings->values, item, ok, error);
}

bool gesso_settings_set_texture(gesso_settings *settings, const char *name, gesso_texture *texture,
                                gesso_error *error) {
    gesso_setting item = {.name = gesso_copy_text(name, error), .texture = texture};
    return store(&settings->values, item, item.name != NULL, error);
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

/* The length of the GLSL identifier that starts the text. */
static size_t identifier_length(const char *text) {
    size_t length = 0;
    while (gesso_is_letter(text[length]) || text[length] == '_' ||
           (length > 0 && gesso_is_digit(text[length]))) {
        length++;
    }
    return length;
}

static bool check_macro(const gesso_setting *item, const char *definition, gesso_error *error) {
    size_t length = identifier_length(item->name);
    const char *parameters = item->name + length;
    bool is_name = length > 0 && (!*parameters || (*parameters == '(' && strchr(parameters, ')')));
    if (!is_name) {
        return gesso_fail(error, "'%s' is not NAME or NAME=VALUE, with a name that GLSL takes",
                          definition);
    }
    return !strpbrk(definition, "\r\n\\") ||
           gesso_fail(error, "the value of '%s' must be one line, with no backslash", item->name);
}

static bool write_directives(gesso_settings *settings, gesso_error *error) {
    gesso_string *text = &settings->directives;
    text->length = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < settings->macros.count; i++) {
        const gesso_setting *macro = &settings->macros.items[i];
        const char *parts[] = {"#define ", macro->name, " ", macro->text, "\n"};
        for (size_t part = 0; ok && part < GESSO_COUNT(parts); part++) {
            ok = gesso_string_append(text, gesso_text_from(parts[part]), error);
        }
    }
    ok = ok && gesso_string_append(text, (gesso_text){"", 1}, error);
    text->length = ok ? text->length : 0;
    return ok;
}

bool gesso_settings_define(gesso_settings *settings, const char *definition, gesso_error *error) {
    gesso_setting item = {0};
    bool ok = split(&item, definition, "1", error) && check_macro(&item, definition, error);
    return store(&settings->macros, item, ok, error) && write_directives(settings, error);
}

gesso_shader gesso_settings_macros(const gesso_settings *settings) {
    bool has_any = settings && settings->directives.length > 0;
    return has_any ? (gesso_shader){"--define", settings->directives.bytes} : (gesso_shader){0};
}

static bool check_binding(const gesso_setting *item, const char *binding, gesso_error *error) {
    if (identifier_length(item->name) == 0 || !*item->text) {
        return gesso_fail(error, "'%s' is not of the form NAME=MEANING", binding);
    }
    return gesso_is_meaning(gesso_text_from(item->text)) ||
           gesso_fail(error,
                      "'%s' is no meaning: use " GESSO_ATTRIBUTE_MEANINGS
                      ", or a uniform's, such as " GESSO_UNIFORM_MEANINGS,
                      item->text);
}

bool gesso_settings_bind(gesso_settings *settings, const char *binding, gesso_error *error) {
    gesso_setting item = {0};
    bool ok = split(&item, binding, "", error) && check_binding(&item, binding, error);
    return store(&settings->bindings, item, ok, error);
}

const char *gesso_settings_meaning(gesso_settings *settings, gesso_text name) {
    gesso_setting *binding = settings ? find_in(&settings->bindings, name) : NULL;
    if (!binding) {
        for (size_t i = 0; settings && i < settings->bindings.count; i++) {
            gesso_setting_offer_name(&settings->bindings.items[i], name);
        }
        return NULL;
    }
    binding->was_used = true;
    return binding->text;
}

void gesso_settings_set_warnings(gesso_settings *settings, gesso_warnings warnings) {
    settings->warnings = warnings;
}

void gesso_settings_warn_once(gesso_settings *settings, const char *message) {
    gesso_string *warned = &settings->warned;
    for (size_t at = 0; at < warned->length; at += strlen(warned->bytes + at) + 1) {
        if (strcmp(warned->bytes + at, message) == 0) {
            return;
        }
    }
    /* With no room to remember it, the warning may come again. */
    gesso_string_append(warned, (gesso_text){message, strlen(message) + 1}, NULL);
    gesso_warn(&settings->warnings, "%s", message);
}

bool gesso_settings_is_empty(const gesso_settings *settings) {
    return !settings || settings->values.count == 0;
}

static bool check_list_used(const gesso_setting_list *list, const char *kinds, gesso_error *error) {
    for (size_t i = 0; i < list->count; i++) {
        const gesso_setting *item = &list->items[i];
        if (!item->was_used) {
            return *item->nearest.word
                       ? gesso_fail(error, "no shader uses %s named '%s'; did you mean '%s'?",
                                    kinds, item->name, item->nearest.word)
                       : gesso_fail(error, "no shader uses %s named '%s'", kinds, item->name);
        }
    }
    return true;
}

bool gesso_settings_check_used(const gesso_settings *settings, gesso_error *error) {
    return !settings ||
           (check_list_used(&settings->values, "a uniform", error) &&
            check_list_used(&settings->bindings, "an attribute, varying or uniform", error));
}

bool gesso_settings_is_unused(const gesso_settings *settings, const char *assignment) {
    gesso_text name = gesso_text_trim((gesso_text){assignment, strcspn(assignment, "=")});
    const gesso_setting *value = find_in(&settings->values, name);
    const gesso_setting *binding = find_in(&settings->bindings, name);
    return (value && !value->was_used) || (binding && !binding->was_used);
}
