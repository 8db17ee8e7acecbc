#include "stage/values.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "effects/chain.h"
#include "stage/choices.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads finite numbers with commas between. Returns how many, or 0 if that is not all the text. */
static size_t read_numbers(const char *text, double *numbers, size_t most) {
    for (size_t count = 0; count < most;) {
        const char *end =
            gesso_parse_real(text + strspn(text, " "), strchr(text, '\0'), &numbers[count]);
        if (!end || !(fabs(numbers[count++]) <= FLT_MAX)) {
            return 0;
        }
        end += strspn(end, " ");
        if (*end != ',') {
            return *end ? 0 : count;
        }
        text = end + 1;
    }
    return 0;
}

/* Returns the text after a whole number from 1 to `largest`, or NULL. */
static const char *take_count(const char *text, int largest, int *count) {
    char *end;
    long value = strtol(text, &end, 10);
    *count = (int)value;
    return value >= 1 && value <= largest ? end : NULL;
}

static bool read_up_to(const char *text, int largest, int *count, gesso_error *error) {
    const char *end = take_count(text, largest, count);
    return (end && !*end) ||
           gesso_fail(error, "'%s' is not a whole number from 1 to %d", text, largest);
}

bool gesso_value_flag(const char *text, void *field, gesso_error *error) {
    (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

bool gesso_value_text(const char *text, void *field, gesso_error *error) {
    *(const char **)field = text;
    return *text || gesso_fail(error, "the value is empty");
}

static bool append_text(const char *text, gesso_texts *list, gesso_error *error) {
    return list->count < GESSO_MOST_REPEATS
               ? gesso_value_text(text, &list->items[list->count++], error)
               : gesso_fail(error, "given more than %d times", GESSO_MOST_REPEATS);
}

bool gesso_value_texts(const char *text, void *field, gesso_error *error) {
    return append_text(text, field, error);
}

bool gesso_value_setting(const char *text, void *field, gesso_error *error) {
    return (text[0] != '=' && strchr(text, '='))
               ? append_text(text, field, error)
               : gesso_fail(error, "'%s' is not NAME=VALUE", text);
}

/* Has settings of its own take the text, to learn of any mistake in it. */
static bool append_tried(const char *text, gesso_texts *list,
                         bool (*take)(gesso_settings *, const char *, gesso_error *),
                         gesso_error *error) {
    gesso_settings *trial = gesso_settings_create(error);
    bool ok = trial && take(trial, text, error) && append_text(text, list, error);
    gesso_settings_destroy(trial);
    return ok;
}

bool gesso_value_macro(const char *text, void *field, gesso_error *error) {
    return append_tried(text, field, gesso_settings_define, error);
}

bool gesso_value_binding(const char *text, void *field, gesso_error *error) {
    return append_tried(text, field, gesso_settings_bind, error);
}

bool gesso_value_shader(const char *text, void *field, gesso_error *error) {
    const char **stages = field;
    if (stages[1]) {
        return gesso_fail(error, "given more than twice, but a program has two stages");
    }
    return gesso_value_text(text, &stages[stages[0] != NULL], error);
}

int gesso_place_among(const char *const *names, const char *name) {
    int index = 0;
    while (name && names[index] && strcmp(names[index], name) != 0) {
        index++;
    }
    return index;
}

bool gesso_value_blend(const char *text, void *field, gesso_error *error) {
    *(const char **)field = GESSO_BLEND_NAMES[gesso_place_among(GESSO_BLEND_NAMES, text)];
    return *(const char **)field ||
           gesso_fail(error, "'%s' is not none, alpha, premultiplied or add", text);
}

bool gesso_value_cull(const char *text, void *field, gesso_error *error) {
    *(const char **)field = GESSO_CULL_NAMES[gesso_place_among(GESSO_CULL_NAMES, text)];
    return *(const char **)field || gesso_fail(error, "'%s' is not none, back or front", text);
}

bool gesso_value_switch(const char *text, void *field, gesso_error *error) {
    *(const char **)field = GESSO_SWITCH_NAMES[gesso_place_among(GESSO_SWITCH_NAMES, text)];
    return *(const char **)field || gesso_fail(error, "'%s' is not on, off or auto", text);
}

bool gesso_value_effect(const char *text, void *field, gesso_error *error) {
    return append_text(text, &((gesso_effect_names *)field)->names, error) &&
           gesso_effect_check(text, error);
}

bool gesso_value_ramp(const char *text, void *field, gesso_error *error) {
    gesso_effect_names *list = field;
    return append_text(text, &list->names, error) && gesso_ramp_check(text, error) &&
           (list->is_ramp[list->names.count - 1] = true);
}

bool gesso_value_selection(const char *text, void *field, gesso_error *error) {
    return gesso_value_text(text, field, error) &&
           gesso_layer_check(&(gesso_layer){.select = text}, error);
}

bool gesso_value_style(const char *text, void *field, gesso_error *error) {
    return gesso_value_text(text, field, error) &&
           gesso_layer_check(&(gesso_layer){.style = text}, error);
}

bool gesso_value_scheme(const char *text, void *field, gesso_error *error) {
    return gesso_value_text(text, field, error) &&
           gesso_layer_check(&(gesso_layer){.color = text}, error);
}

static bool read_layer_setting(const char *key, const char *text, void *field, gesso_error *error) {
    char setting[256];
    if (strchr(text, ';') ||
        snprintf(setting, sizeof setting, "%s=%s", key, text) >= (int)sizeof setting) {
        return gesso_fail(error, "'%s' is not one value", text);
    }
    return gesso_value_text(text, field, error) &&
           gesso_layer_check(&(gesso_layer){.settings = setting}, error);
}

bool gesso_value_color_map(const char *text, void *field, gesso_error *error) {
    return read_layer_setting("colormap", text, field, error);
}

bool gesso_value_probe(const char *text, void *field, gesso_error *error) {
    return read_layer_setting("probe", text, field, error);
}

bool gesso_value_resolution(const char *text, void *field, gesso_error *error) {
    return read_layer_setting("resolution", text, field, error);
}

bool gesso_value_spacing(const char *text, void *field, gesso_error *error) {
    return read_layer_setting("spacing", text, field, error);
}

bool gesso_value_cavities(const char *text, void *field, gesso_error *error) {
    return read_layer_setting("cavities", text, field, error);
}

bool gesso_value_cut(const char *text, void *field, gesso_error *error) {
    return gesso_value_text(text, field, error) &&
           gesso_cut_parse(text, &(gesso_camera){0}, &(gesso_cut){0}, error);
}

static char *trim(char *text) {
    for (size_t length = text ? strlen(text) : 0; length > 0 && text[length - 1] == ' ';) {
        text[--length] = '\0';
    }
    return text ? text + strspn(text, " ") : NULL;
}

/* 'resn HEM, sticks' would else pass as a list of two residue names. */
static bool ends_in_style(const char *select) {
    const char *word = strchr(select, '\0');
    while (word > select && !strchr(", ", word[-1])) {
        word--;
    }
    return *word && gesso_layer_check(&(gesso_layer){.style = word}, NULL);
}

/* The next part of a layer, or NULL where its settings start. */
static char *take_part(char **rest) {
    bool is_setting = *rest && (*rest)[strcspn(*rest, ";=")] == '=';
    return is_setting ? NULL : trim(strsep(rest, ";"));
}

bool gesso_value_opacity(const char *text, void *field, gesso_error *error) {
    gesso_given_share *result = field;
    result->is_given = true;
    return gesso_value_share(text, &result->share, error);
}

bool gesso_value_layer(const char *text, void *field, gesso_error *error) {
    gesso_layers *list = field;
    if (list->count == GESSO_MOST_LAYERS) {
        return gesso_fail(error, "given more than %d times", GESSO_MOST_LAYERS);
    }
    char *rest = list->texts[list->count] = gesso_copy_text(text, error);
    if (!rest) {
        return false;
    }
    gesso_layer *layer = &list->items[list->count++];
    layer->select = trim(strsep(&rest, ";"));
    layer->style = take_part(&rest);
    layer->color = take_part(&rest);
    layer->settings = rest;
    bool is_whole = *layer->select && (layer->style || !ends_in_style(layer->select));
    return is_whole ? gesso_layer_check(layer, error)
                    : gesso_fail(error, "a layer is 'SELECTION; STYLE; COLOR', with semicolons");
}

bool gesso_value_zoom(const char *text, void *field, gesso_error *error) {
    gesso_zoom *result = field;
    *result = (gesso_zoom){0};
    if (!read_numbers(text, &(double){0}, 1)) {
        return gesso_value_selection(text, &result->select, error);
    }
    return gesso_value_length(text, &result->factor, NULL) ||
           gesso_fail(error, "'%s' is not a number above 0", text);
}

static bool read_index(const char *text, void *field, gesso_error *error) {
    *(int *)field = 0;
    const char *end = strcmp(text, "0") == 0 ? "" : take_count(text, INT_MAX, field);
    return (end && !*end) || gesso_fail(error, "'%s' is not a whole number from 0", text);
}

bool gesso_value_place(const char *text, void *field, gesso_error *error) {
    gesso_given_frame *result = field;
    result->is_given = true;
    return read_index(text, &result->number, error);
}

bool gesso_value_shard(const char *text, void *field, gesso_error *error) {
    gesso_shard *result = field;
    char *slash;
    long index = strtol(text, &slash, 10);
    result->index = (int)index;
    return (slash != text && *slash == '/' && gesso_value_count(slash + 1, &result->count, NULL) &&
            index >= 0 && index < result->count) ||
           gesso_fail(error, "'%s' is not I/N, with I from 0 to N-1", text);
}

bool gesso_value_gpu(const char *text, void *field, gesso_error *error) {
    *(const char **)field = text;
    return strcmp(text, "software") == 0 || read_index(text, &(int){0}, NULL) ||
           gesso_fail(error, "'%s' is neither a number from 0 nor 'software'", text);
}

bool gesso_value_positive(const char *text, void *field, gesso_error *error) {
    return (read_numbers(text, field, 1) && *(double *)field > 0) ||
           gesso_fail(error, "'%s' is not a number above 0", text);
}

bool gesso_value_rate(const char *text, void *field, gesso_error *error) {
    const double *rate = field;
    return (read_numbers(text, field, 1) && *rate >= GESSO_LOWEST_FRAME_RATE &&
            *rate <= GESSO_HIGHEST_FRAME_RATE) ||
           gesso_fail(error, "'%s' is not a number from %g to %d", text, GESSO_LOWEST_FRAME_RATE,
                      GESSO_HIGHEST_FRAME_RATE);
}

bool gesso_value_number(const char *text, void *field, gesso_error *error) {
    return read_numbers(text, field, 1) || gesso_fail(error, "'%s' is not a number", text);
}

bool gesso_value_share(const char *text, void *field, gesso_error *error) {
    double share;
    bool ok = read_numbers(text, &share, 1) && share >= 0 && share <= 1;
    *(float *)field = ok ? (float)share : 0;
    return ok || gesso_fail(error, "'%s' is not a number from 0 to 1", text);
}

bool gesso_value_occlusion(const char *text, void *field, gesso_error *error) {
    static const char *const names[] = {"screen", "world", NULL};
    *(const char **)field = names[gesso_place_among(names, text)];
    return *(const char **)field || gesso_fail(error, "'%s' is not screen or world", text);
}

static bool read_degrees(const char *text, int most, float *field, gesso_error *error) {
    double degrees;
    bool ok = read_numbers(text, &degrees, 1) && degrees >= 0 && degrees <= most;
    *field = ok ? (float)degrees : 0;
    return ok || gesso_fail(error, "'%s' is not an angle from 0 to %d degrees", text, most);
}

bool gesso_value_softness(const char *text, void *field, gesso_error *error) {
    gesso_given_share *result = field;
    result->is_given = true;
    return read_degrees(text, GESSO_SOFTEST_SHADOW_DEGREES, &result->share, error);
}

bool gesso_value_aperture(const char *text, void *field, gesso_error *error) {
    return read_degrees(text, GESSO_WIDEST_APERTURE_DEGREES, field, error);
}

bool gesso_value_look(const char *text, void *field, gesso_error *error) {
    return gesso_value_text(text, field, error) && gesso_look_check(text, error);
}

bool gesso_value_color(const char *text, void *field, gesso_error *error) {
    float rgba[4];
    return gesso_value_text(text, field, error) && gesso_color_parse(text, rgba, error);
}

bool gesso_value_count(const char *text, void *field, gesso_error *error) {
    return read_up_to(text, GESSO_MOST_FRAMES, field, error);
}

bool gesso_value_samples(const char *text, void *field, gesso_error *error) {
    return read_up_to(text, GESSO_MOST_SAMPLES, field, error);
}

bool gesso_value_size(const char *text, void *field, gesso_error *error) {
    int *size = field;
    const char *end = take_count(text, GESSO_LARGEST_PICTURE_SIDE, &size[0]);
    end = end && (*end == 'x' || *end == 'X')
              ? take_count(end + 1, GESSO_LARGEST_PICTURE_SIDE, &size[1])
              : NULL;
    return (end && !*end) || gesso_fail(error, "'%s' is not WxH, with sides from 1 to %d", text,
                                        GESSO_LARGEST_PICTURE_SIDE);
}

bool gesso_value_length(const char *text, void *field, gesso_error *error) {
    double length;
    *(float *)field = GESSO_AUTOMATIC_LENGTH;
    return strcmp(text, "auto") == 0 ||
           (read_numbers(text, &length, 1) && (*(float *)field = (float)length) > 0) ||
           gesso_fail(error, "'%s' is neither a number above 0 nor auto", text);
}

bool gesso_value_distance(const char *text, void *field, gesso_error *error) {
    return (gesso_value_length(text, field, NULL) && *(float *)field > 0) ||
           gesso_fail(error, "'%s' is not a number above 0", text);
}

bool gesso_value_fov(const char *text, void *field, gesso_error *error) {
    return (gesso_value_length(text, field, NULL) && *(float *)field > 0 &&
            *(float *)field < 180) ||
           gesso_fail(error, "'%s' is not an angle between 0 and 180 degrees", text);
}

bool gesso_value_mouse(const char *text, void *field, gesso_error *error) {
    double numbers[4] = {0};
    size_t count = read_numbers(text, numbers, 4);
    for (size_t i = 0; i < 4; i++) {
        ((float *)field)[i] = i < count ? (float)numbers[i] : 0;
    }
    return count == 2 || count == 4 || gesso_fail(error, "'%s' is not X,Y or X,Y,X,Y", text);
}

bool gesso_value_point(const char *text, void *field, gesso_error *error) {
    gesso_given_point *result = field;
    result->is_given = read_numbers(text, result->at, 3) == 3;
    return result->is_given || gesso_fail(error, "'%s' is not three numbers, X,Y,Z", text);
}

bool gesso_value_range(const char *text, void *field, gesso_error *error) {
    double ends[2] = {0};
    bool ok = read_numbers(text, ends, 2) == 2 && (float)ends[0] != (float)ends[1];
    memcpy(field, (float[2]){ok ? (float)ends[0] : 0, ok ? (float)ends[1] : 0}, sizeof(float[2]));
    return ok || gesso_fail(error, "'%s' is not two different numbers, LOW,HIGH", text);
}

bool gesso_value_direction(const char *text, void *field, gesso_error *error) {
    if (!gesso_value_point(text, field, error)) {
        return false;
    }
    double *at = ((gesso_given_point *)field)->at;
    double length = hypot(hypot(at[0], at[1]), at[2]);
    for (int i = 0; i < 3 && length > 0; i++) {
        at[i] /= length;
    }
    return length > 0 || gesso_fail(error, "'%s' has no direction", text);
}

bool gesso_value_periodic_mode(const char *text, void *field, gesso_error *error) {
    static const char *const names[] = {[GESSO_PERIODIC_WHOLE] = "whole",
                                        [GESSO_PERIODIC_WRAP] = "wrap",
                                        [GESSO_PERIODIC_STORED] = "stored",
                                        NULL};
    int place = gesso_place_among(names, text);
    *(gesso_periodic_mode *)field =
        names[place] ? (gesso_periodic_mode)place : GESSO_PERIODIC_WHOLE;
    return names[place] || gesso_fail(error, "'%s' is not whole, wrap or stored", text);
}

bool gesso_value_sphere_path(const char *text, void *field, gesso_error *error) {
    static const char *const names[] = {[GESSO_SPHERES_AUTO] = "auto",
                                        [GESSO_SPHERES_CPU] = "cpu",
                                        [GESSO_SPHERES_GL] = "gl",
                                        NULL};
    int place = gesso_place_among(names, text);
    *(gesso_sphere_path *)field = names[place] ? (gesso_sphere_path)place : GESSO_SPHERES_AUTO;
    return names[place] || gesso_fail(error, "'%s' is not auto, cpu or gl", text);
}

const char *gesso_path_in_whole(const char *text) {
    return text;
}

const char *gesso_path_in_look(const char *text) {
    return strpbrk(text, "./") ? text : NULL;
}

const char *gesso_path_in_ramp(const char *text) {
    return gesso_ramp_is_built_in(text) ? NULL : text;
}

const char *gesso_path_in_effect(const char *text) {
    return gesso_effect_shader(text).text ? NULL : text;
}

static bool is_buffer_letter(char letter) {
    return gesso_to_upper(letter) >= 'A' && gesso_to_upper(letter) < 'A' + GESSO_SHADERTOY_BUFFERS;
}

const char *gesso_path_in_buffer(const char *text) {
    return is_buffer_letter(text[0]) && text[1] == '=' && text[2] ? text + 2 : NULL;
}

bool gesso_value_buffer(const char *text, void *field, gesso_error *error) {
    const char *path = gesso_path_in_buffer(text);
    if (path) {
        ((const char **)field)[gesso_to_upper(*text) - 'A'] = path;
    }
    return path || gesso_fail(error, "expected A=FILE, B=FILE, C=FILE or D=FILE");
}

const char *gesso_path_in_setting(const char *text) {
    const char *value = strchr(text, '=');
    if (!value) {
        return NULL;
    }
    value += 1 + strspn(value + 1, " ");
    if (is_buffer_letter(value[0]) && !value[1]) {
        return NULL;
    }
    bool is_plain = true;
    gesso_text list = gesso_text_from(value);
    for (gesso_text item; (item = gesso_text_next_item(&list)).length > 0;) {
        const char *end = gesso_text_end(item);
        is_plain &= gesso_parse_real(item.start, end, &(double){0}) == end ||
                    gesso_text_equals(item, "true") || gesso_text_equals(item, "false");
    }
    return is_plain || gesso_color_parse(value, (float[4]){0}, NULL) ? NULL : value;
}
