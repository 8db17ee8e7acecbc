/* The KEY=VALUE settings of a layer. */
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "figure/figure.h"
#include "molecule/color_maps.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define FIELD(member) offsetof(gesso_figure_layer, member)

static const struct {
    const char *key;
    size_t field;
    double least, most;
    const char *range;
} NUMBERS[] = {{"opacity", FIELD(translucency.opacity), 0, 1, "0 to 1"},
               {"rim", FIELD(translucency.rim), 0, 1, "0 to 1"},
               {"scale", FIELD(scale), 0.05, 5, "0.05 to 5"},
               {"width", FIELD(width), 0.05, 5, "0.05 to 5"},
               {"probe", FIELD(surface.probe), 0, 10, "0 to 10"},
               {"resolution", FIELD(surface.stated_resolution), 0.1, 200, "0.1 to 200"},
               {"spacing", FIELD(surface.spacing), 0.01, 100, "0.01 to 100"}};

/* Each sets an enumeration to the place of its word. */
static const struct {
    const char *key;
    size_t field;
    const char *words[3];
} CHOICES[] = {{"orders", FIELD(orders), {"auto", "on", "off"}},
               {"cut", FIELD(cut), {"auto", "on", "off"}},
               {"per-chain", FIELD(surface.per_chain), {"auto", "on", "off"}},
               {"cavities", FIELD(surface.cavities), {"kept", "filled", "only"}}};

_Static_assert(sizeof(gesso_switch) == sizeof(int), "a choice is stored as an int");

static bool parse_number(size_t row, gesso_text value, gesso_figure_layer *layer,
                         gesso_error *error) {
    double number;
    const char *end = gesso_parse_real(value.start, gesso_text_end(value), &number);
    if (end != gesso_text_end(value) || number < NUMBERS[row].least || number > NUMBERS[row].most) {
        return gesso_fail(error, "%s: '%.*s' is not a number from %s", NUMBERS[row].key,
                          GESSO_QUOTE(value), NUMBERS[row].range);
    }
    memcpy((char *)layer + NUMBERS[row].field, &(float){(float)number}, sizeof(float));
    return true;
}

static bool parse_choice(size_t row, gesso_text value, gesso_figure_layer *layer,
                         gesso_error *error) {
    const char *const *words = CHOICES[row].words;
    for (int i = 0; i < 3; i++) {
        if (gesso_text_equals_any_case(value, words[i])) {
            memcpy((char *)layer + CHOICES[row].field, &i, sizeof i);
            return true;
        }
    }
    return gesso_fail(error, "%s: '%.*s' is not %s, %s or %s", CHOICES[row].key, GESSO_QUOTE(value),
                      words[1], words[2], words[0]);
}

static bool parse_selection(gesso_text value, gesso_selection **selection, gesso_error *error) {
    gesso_selection_destroy(*selection);
    char *text = strndup(value.start, value.length);
    *selection = text ? gesso_selection_create(text, error) : NULL;
    bool ok = text ? *selection != NULL : gesso_fail_memory(error);
    free(text);
    return ok;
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
    if (gesso_text_equals_any_case(key, "name")) {
        snprintf(layer->name, sizeof layer->name, "%.*s", (int)value.length, value.start);
        return value.length < sizeof layer->name ||
               gesso_fail(error, "a layer's name takes at most %zu bytes", sizeof layer->name - 1);
    }
    for (size_t i = 0; i < GESSO_COUNT(NUMBERS); i++) {
        if (gesso_text_equals_any_case(key, NUMBERS[i].key)) {
            return parse_number(i, value, layer, error);
        }
    }
    for (size_t i = 0; i < GESSO_COUNT(CHOICES); i++) {
        if (gesso_text_equals_any_case(key, CHOICES[i].key)) {
            return parse_choice(i, value, layer, error);
        }
    }
    if (gesso_text_equals_any_case(key, "colormap")) {
        return gesso_color_map_parse(value, &layer->coloring.map, error);
    }
    if (gesso_text_equals_any_case(key, "patch-of")) {
        return parse_selection(value, &layer->surface.whole, error);
    }
    if (gesso_text_equals_any_case(key, "pocket")) {
        return parse_selection(value, &layer->surface.pocket, error);
    }
    return gesso_fail(error,
                      "a layer has no setting '%.*s': use opacity, rim, orders, scale, width, "
                      "name, cut, colormap, probe, "
                      "resolution, spacing, per-chain, cavities, patch-of or pocket",
                      GESSO_QUOTE(key));
}

bool gesso_layer_parse_settings(const char *text, gesso_figure_layer *layer, gesso_error *error) {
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
