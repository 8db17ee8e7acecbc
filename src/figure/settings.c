/* The KEY=VALUE settings of a layer. */
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "figure/figure.h"

#include <stddef.h>
#include <stdio.h>

/* Each is a number. */
static const struct {
    const char *key;
    size_t field;
    double least, most;
    const char *range;
} SETTINGS[] = {{"opacity", offsetof(gesso_figure_layer, translucency.opacity), 0, 1, "0 to 1"},
                {"rim", offsetof(gesso_figure_layer, translucency.rim), 0, 1, "0 to 1"},
                {"scale", offsetof(gesso_figure_layer, scale), 0.05, 5, "0.05 to 5"}};

static bool parse_switch(gesso_text key, gesso_text value, gesso_switch *choice,
                         gesso_error *error) {
    static const char *const NAMES[] = {"auto", "on", "off"};
    for (size_t i = 0; i < GESSO_COUNT(NAMES); i++) {
        if (gesso_text_equals_any_case(value, NAMES[i])) {
            *choice = (gesso_switch)i;
            return true;
        }
    }
    return gesso_fail(error, "%.*s: '%.*s' is not on, off or auto", GESSO_QUOTE(key),
                      GESSO_QUOTE(value));
}

static bool parse_setting(gesso_text text, gesso_figure_layer *layer, gesso_error *error) {
    const char *equals = memchr(text.start, '=', text.length);
    if (!equals) {
        return gesso_fail(error,
                          "'%.*s' is not KEY=VALUE: a layer is 'SELECTION; STYLE; COLOR', "
                          "and then settings",
                          GESSO_QUOTE(text));
    }
    gesso_text key = gesso_text_trim(gesso_text_between(text.start, equals));
    gesso_text value = gesso_text_trim(gesso_text_between(equals + 1, gesso_text_end(text)));
    if (gesso_text_equals_any_case(key, "orders")) {
        return parse_switch(key, value, &layer->orders, error);
    }
    if (gesso_text_equals_any_case(key, "name")) {
        snprintf(layer->name, sizeof layer->name, "%.*s", (int)value.length, value.start);
        return value.length < sizeof layer->name ||
               gesso_fail(error, "a layer's name takes at most %zu bytes", sizeof layer->name - 1);
    }
    for (size_t i = 0; i < GESSO_COUNT(SETTINGS); i++) {
        if (!gesso_text_equals_any_case(key, SETTINGS[i].key)) {
            continue;
        }
        double number;
        const char *end = gesso_parse_real(value.start, gesso_text_end(value), &number);
        if (end != gesso_text_end(value) || number < SETTINGS[i].least ||
            number > SETTINGS[i].most) {
            return gesso_fail(error, "%s: '%.*s' is not a number from %s", SETTINGS[i].key,
                              GESSO_QUOTE(value), SETTINGS[i].range);
        }
        memcpy((char *)layer + SETTINGS[i].field, &(float){(float)number}, sizeof(float));
        return true;
    }
    return gesso_fail(error,
                      "a layer has no setting '%.*s': use opacity, rim, orders, scale or name",
                      GESSO_QUOTE(key));
}

bool gesso_layer_parse_settings(const char *text, gesso_figure_layer *layer, gesso_error *error) {
    layer->translucency = (gesso_translucency){.opacity = 1, .shell = layer};
    layer->scale = 1;
    while (text && *text) {
        size_t length = strcspn(text, ";");
        gesso_text setting = gesso_text_trim((gesso_text){text, length});
        if (setting.length > 0 && !parse_setting(setting, layer, error)) {
            return false;
        }
        text += length + (text[length] != '\0');
    }
    return true;
}
