#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "gpu/gl.h"
#include "gpu/internal.h"

#include <float.h>
#include <gesso/color.h>
#include <math.h>
#include <stdlib.h>

typedef struct setting {
    char *name;
    char *text; /* NULL unless it was given as text */
    float *floats;
    int32_t *ints; /* the same numbers */
    size_t count;
    bool is_whole, is_color, was_used;
    gesso_texture *texture; /* owned if there is text */
} setting;

struct gesso_settings {
    setting *items;
    size_t count, capacity;
};

static void release_setting(setting *item) {
    gesso_texture_destroy(item->text ? item->texture : NULL);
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

static setting *find_setting(const gesso_settings *settings, const char *name) {
    for (size_t i = 0; settings && i < settings->count; i++) {
        if (strcmp(settings->items[i].name, name) == 0) {
            return &settings->items[i];
        }
    }
    return NULL;
}

/* Takes the item over, whether or not it is `ok`. */
static bool store(gesso_settings *settings, setting item, bool ok, gesso_error *error) {
    if (!ok || !gesso_reserve(&settings->items, &settings->capacity, settings->count + 1,
                              sizeof item, error)) {
        release_setting(&item);
        return false;
    }
    setting *place = find_setting(settings, item.name);
    if (place) {
        release_setting(place);
    }
    *(place ? place : &settings->items[settings->count++]) = item;
    return true;
}

static bool make_room(setting *item, size_t count, gesso_error *error) {
    item->is_whole = true;
    return (item->floats = gesso_allocate(count, sizeof(float), error)) &&
           (item->ints = gesso_allocate(count, sizeof(int32_t), error));
}

static void add_number(setting *item, double value) {
    bool is_whole = value == floor(value) && value >= INT32_MIN && value <= UINT32_MAX;
    item->is_whole &= is_whole;
    item->ints[item->count] = is_whole ? (int32_t)(uint32_t)(int64_t)value : 0;
    item->floats[item->count++] = (float)value;
}

/* Leaves no numbers unless the text is all numbers, or a colour. */
static void read_numbers(setting *item) {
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
    setting item = {0};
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
    setting item = {0};
    /* A value that changes at every frame allocates nothing. */
    setting *same = find_setting(settings, name);
    setting *filled = same && same->floats && !same->text && same->count == count ? same : &item;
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
    setting item = {.name = gesso_copy_text(name, error), .texture = texture};
    return store(settings, item, item.name != NULL, error);
}

static gesso_sampling sampling_for(gesso_program *program, const char *name) {
    if (strcasestr(name, "ramp")) {
        return (gesso_sampling){.magnify_nearest = true, .minify_nearest = true};
    }
    gesso_wrap wrap = program->traits.is_for_sprites ? GESSO_WRAP_CLAMP : GESSO_WRAP_REPEAT;
    return (gesso_sampling){.mipmaps = true, .wrap = {wrap, wrap}};
}

static bool resolve_texture(setting *item, gesso_program *program, gesso_error *error) {
    if (!item->texture && item->text) {
        gesso_texture_source source = {.path = item->text,
                                       .sampling = sampling_for(program, item->name)};
        item->texture = gesso_texture_load(program->context, &source, error);
        return item->texture || gesso_blame(error, item->name);
    }
    return item->texture || gesso_fail(error, "'%s' is a sampler, and takes an image", item->name);
}

static bool resolve_numbers(const setting *item, const gesso_variable *variable,
                            gesso_uniform *uniform, gesso_error *error) {
    const gesso_glsl_type *type = variable->type;
    size_t size = (size_t)type->rows * (size_t)type->columns;
    bool takes_color = type->given_as == GESSO_VEC3 || type->given_as == GESSO_VEC4;
    size_t count = item->is_color && takes_color ? size : item->count;
    /* The driver may have dropped an array's unused end, so a longer one is no fault. */
    if (count == 0 || (variable->array_length > 1 ? count % size != 0 : count != size)) {
        gesso_error given;
        if (item->text) {
            gesso_fail(&given, "'%s'", item->text);
        } else {
            gesso_fail(&given, "%zu", count);
        }
        return gesso_fail(error, "'%s' is a %s%s, and takes %zu number%s%s%s, not %s", item->name,
                          type->name, variable->array_length > 1 ? " array" : "", size,
                          size > 1 ? "s" : "", variable->array_length > 1 ? " an element" : "",
                          takes_color ? " or a colour" : "", given.message);
    }
    if (type->scalar != GL_FLOAT && !item->is_whole) {
        return gesso_fail(error, "'%s' is of type %s, and takes whole numbers", item->name,
                          type->name);
    }
    uniform->data = type->scalar == GL_FLOAT ? (const void *)item->floats : item->ints;
    uniform->array_length = (int)GESSO_MIN(count / size, (size_t)variable->array_length);
    return true;
}

static bool resolve(setting *item, gesso_program *program, const gesso_variable *variable,
                    gesso_uniform *uniform, gesso_error *error) {
    item->was_used = true;
    *uniform = (gesso_uniform){variable->name, .type = variable->type->given_as};
    if (uniform->type != GESSO_SAMPLER) {
        return resolve_numbers(item, variable, uniform, error);
    }
    bool ok = resolve_texture(item, program, error);
    uniform->value.texture = item->texture;
    return ok;
}

bool gesso_settings_apply(gesso_settings *settings, gesso_draw_call *call, size_t capacity,
                          gesso_error *error) {
    for (size_t i = 0; settings && call->program && i < settings->count; i++) {
        setting *item = &settings->items[i];
        const gesso_variable *variable = gesso_variables_find(&call->program->uniforms, item->name);
        if (!variable) {
            continue;
        }
        const gesso_uniform *same = gesso_draw_call_uniform(call, item->name);
        size_t place = same ? (size_t)(same - call->uniforms) : call->uniform_count;
        if (place >= capacity) {
            return gesso_fail(error, "a call has room for only %zu uniforms", capacity);
        }
        if (!resolve(item, call->program, variable, &call->uniforms[place], error)) {
            return false;
        }
        call->uniform_count += place == call->uniform_count;
    }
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

bool gesso_program_reach(gesso_program *program, gesso_settings *settings, double *pixels,
                         gesso_error *error) {
    const char *reach = program->traits.reach;
    const gesso_variable *variable = gesso_variables_find(&program->uniforms, reach);
    *pixels = INFINITY;
    if (!variable || variable->type->given_as == GESSO_SAMPLER) {
        gesso_parse_real(reach, reach + strlen(reach), pixels);
        return true;
    }
    gesso_uniform uniform = {.data = variable->fallback};
    setting *item = find_setting(settings, reach);
    if (item && !resolve(item, program, variable, &uniform, error)) {
        return false;
    }
    *pixels = 0;
    for (int i = 0; uniform.data && i < variable->type->rows; i++) {
        double value = variable->type->scalar == GL_FLOAT ? (double)((const float *)uniform.data)[i]
                                                          : ((const int32_t *)uniform.data)[i];
        *pixels = fmax(*pixels, fabs(value));
    }
    return true;
}
