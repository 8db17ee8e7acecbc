/* Members of the file's objects, each checked for its type. */
#include "formats/mesh/gltf/gltf.h"

#include "base/error.h"

#include <float.h>
#include <stdio.h>

/* Sums and small multiples of sizes then fit a size_t, and every size is exact in a double. */
static const double LARGEST_SIZE = GESSO_MIN((double)(SIZE_MAX / 4), 0x1p48);

bool gesso_gltf_fail(const gesso_gltf_item *item, const char *format, ...) {
    if (item->file->has_failed) {
        return false;
    }
    gesso_error cause;
    va_list list;
    va_start(list, format);
    gesso_write_message(&cause, format, list);
    va_end(list);
    item->file->has_failed = true;
    return gesso_draft_fail(item->file->draft, "%s%s%s", item->path, *item->path ? ": " : "",
                            cause.message);
}

void gesso_gltf_warn(const gesso_gltf_item *item, const char *format, ...) {
    const gesso_model_desc *desc = item->file->draft->desc;
    gesso_error cause;
    va_list list;
    va_start(list, format);
    gesso_write_message(&cause, format, list);
    va_end(list);
    if (!item->file->has_failed) {
        gesso_warn(&desc->warnings, "%s: %s%s%s", desc->path, item->path, *item->path ? ": " : "",
                   cause.message);
    }
}

/* Some exporters write null for what is absent. */
static json_t *find(const gesso_gltf_item *item, const char *key) {
    json_t *value = item->file->has_failed ? NULL : json_object_get(item->json, key);
    return json_is_null(value) ? NULL : value;
}

static json_t *find_of_type(const gesso_gltf_item *item, const char *key, json_type type,
                            const char *kind) {
    json_t *value = find(item, key);
    return !value || json_typeof(value) == type || gesso_gltf_fail(item, "%s must be %s", key, kind)
               ? value
               : NULL;
}

bool gesso_gltf_has(const gesso_gltf_item *item, const char *key) {
    return find(item, key) != NULL;
}

bool gesso_gltf_require(const gesso_gltf_item *item, const char *key) {
    return find(item, key) || gesso_gltf_fail(item, "%s is missing", key);
}

gesso_gltf_item gesso_gltf_member(const gesso_gltf_item *item, const char *key) {
    gesso_gltf_item member = {item->file,
                              .json = find_of_type(item, key, JSON_OBJECT, "an object")};
    if (member.json) {
        snprintf(member.path, sizeof member.path, "%.70s%s%.40s", item->path,
                 *item->path ? "." : "", key);
    } else {
        memcpy(member.path, item->path, sizeof member.path);
    }
    return member;
}

gesso_gltf_item gesso_gltf_extension(const gesso_gltf_item *item, const char *name) {
    gesso_gltf_item all = *item;
    all.json = find_of_type(item, "extensions", JSON_OBJECT, "an object");
    return gesso_gltf_member(&all, name);
}

size_t gesso_gltf_length(const gesso_gltf_item *item, const char *key) {
    return json_array_size(find_of_type(item, key, JSON_ARRAY, "an array"));
}

gesso_gltf_item gesso_gltf_element(const gesso_gltf_item *item, const char *key, size_t index) {
    gesso_gltf_item element = {item->file, .json = json_array_get(find(item, key), index)};
    snprintf(element.path, sizeof element.path, "%.68s%s%.20s[%zu]", item->path,
             *item->path ? "." : "", key, index);
    if (element.json && !json_is_object(element.json)) {
        gesso_gltf_fail(&element, "it must be an object");
        element.json = NULL;
    }
    return element;
}

/* Integers are parsed as reals too. */
static size_t size_of(const gesso_gltf_item *item, const char *key, const json_t *value,
                      size_t fallback) {
    double number = json_is_real(value) ? json_real_value(value) : -1;
    if (number >= 0 && number <= LARGEST_SIZE && number == floor(number)) {
        return (size_t)number;
    }
    if (value) {
        gesso_gltf_fail(item, "%s must be a whole number from 0 to %.0f", key, LARGEST_SIZE);
    }
    return fallback;
}

size_t gesso_gltf_size(const gesso_gltf_item *item, const char *key, size_t fallback) {
    return size_of(item, key, find(item, key), fallback);
}

size_t gesso_gltf_required_size(const gesso_gltf_item *item, const char *key) {
    gesso_gltf_require(item, key);
    return gesso_gltf_size(item, key, 0);
}

static size_t index_of(const gesso_gltf_item *item, const char *key, const json_t *value,
                       const char *list) {
    size_t index = size_of(item, key, value, GESSO_NONE);
    size_t count = gesso_gltf_count(item->file, list);
    if (index != GESSO_NONE && index >= count) {
        gesso_gltf_fail(item, "%s names %s[%zu], but the file has %zu", key, list, index, count);
        return GESSO_NONE;
    }
    return index;
}

size_t gesso_gltf_index(const gesso_gltf_item *item, const char *key, const char *list) {
    return index_of(item, key, find(item, key), list);
}

size_t gesso_gltf_required_index(const gesso_gltf_item *item, const char *key, const char *list) {
    gesso_gltf_require(item, key);
    return gesso_gltf_index(item, key, list);
}

size_t gesso_gltf_index_at(const gesso_gltf_item *item, const char *key, size_t at,
                           const char *list) {
    return index_of(item, key, json_array_get(find(item, key), at), list);
}

static double number_of(const gesso_gltf_item *item, const char *key, const json_t *value,
                        double fallback) {
    if (json_is_real(value) && fabs(json_real_value(value)) <= FLT_MAX) {
        return json_real_value(value);
    }
    if (value) {
        gesso_gltf_fail(item, "%s holds what is no number, or is too large", key);
    }
    return fallback;
}

double gesso_gltf_number(const gesso_gltf_item *item, const char *key, double fallback) {
    return number_of(item, key, find(item, key), fallback);
}

bool gesso_gltf_numbers(const gesso_gltf_item *item, const char *key, double *values,
                        size_t count) {
    json_t *array = find_of_type(item, key, JSON_ARRAY, "an array");
    if (array && json_array_size(array) != count) {
        return gesso_gltf_fail(item, "%s must hold %zu numbers, not %zu", key, count,
                               json_array_size(array));
    }
    for (size_t i = 0; array && i < count; i++) {
        values[i] = number_of(item, key, json_array_get(array, i), values[i]);
    }
    return array != NULL;
}

bool gesso_gltf_flag(const gesso_gltf_item *item, const char *key) {
    return !json_is_false(find(item, key)) && find_of_type(item, key, JSON_TRUE, "true or false");
}

const char *gesso_gltf_text(const gesso_gltf_item *item, const char *key, const char *fallback) {
    const char *text = json_string_value(find_of_type(item, key, JSON_STRING, "a string"));
    return text ? text : fallback;
}

size_t gesso_gltf_choice(const gesso_gltf_item *item, const char *key, const char *const *words) {
    const char *text = gesso_gltf_text(item, key, words[0]);
    for (size_t i = 0; words[i]; i++) {
        if (strcmp(text, words[i]) == 0) {
            return i;
        }
    }
    gesso_gltf_fail(item, "'%.40s' is no %s that glTF knows", text, key);
    return 0;
}

const char *gesso_gltf_keep_name(const gesso_gltf_item *item) {
    const char *name = gesso_gltf_text(item, "name", "");
    size_t size = strlen(name) + 1;
    char *copy = *name ? gesso_gltf_keep(item->file, size, 1) : NULL;
    return copy ? memcpy(copy, name, size) : "";
}
