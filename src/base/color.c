#include <gesso/color.h>

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The values are those of CSS. */
static const struct {
    const char *name;
    uint32_t rgb;
} NAMES[] = {
    {"aqua", 0x00ffff},       {"beige", 0xf5f5dc},     {"black", 0x000000},
    {"blue", 0x0000ff},       {"brown", 0xa52a2a},     {"coral", 0xff7f50},
    {"crimson", 0xdc143c},    {"cyan", 0x00ffff},      {"darkblue", 0x00008b},
    {"darkgray", 0xa9a9a9},   {"darkgreen", 0x006400}, {"darkgrey", 0xa9a9a9},
    {"darkred", 0x8b0000},    {"firebrick", 0xb22222}, {"forestgreen", 0x228b22},
    {"fuchsia", 0xff00ff},    {"gold", 0xffd700},      {"gray", 0x808080},
    {"green", 0x008000},      {"grey", 0x808080},      {"hotpink", 0xff69b4},
    {"indigo", 0x4b0082},     {"ivory", 0xfffff0},     {"khaki", 0xf0e68c},
    {"lavender", 0xe6e6fa},   {"lightblue", 0xadd8e6}, {"lightgray", 0xd3d3d3},
    {"lightgreen", 0x90ee90}, {"lightgrey", 0xd3d3d3}, {"lime", 0x00ff00},
    {"magenta", 0xff00ff},    {"maroon", 0x800000},    {"navy", 0x000080},
    {"olive", 0x808000},      {"orange", 0xffa500},    {"orchid", 0xda70d6},
    {"palegreen", 0x98fb98},  {"pink", 0xffc0cb},      {"plum", 0xdda0dd},
    {"purple", 0x800080},     {"red", 0xff0000},       {"royalblue", 0x4169e1},
    {"salmon", 0xfa8072},     {"seagreen", 0x2e8b57},  {"silver", 0xc0c0c0},
    {"skyblue", 0x87ceeb},    {"slategray", 0x708090}, {"steelblue", 0x4682b4},
    {"tan", 0xd2b48c},        {"teal", 0x008080},      {"tomato", 0xff6347},
    {"turquoise", 0x40e0d0},  {"violet", 0xee82ee},    {"wheat", 0xf5deb3},
    {"white", 0xffffff},      {"yellow", 0xffff00},
};

static bool parse_digits(const char *digits, uint32_t *packed_rgba) {
    size_t length = strlen(digits);
    if (strspn(digits, "0123456789abcdefABCDEF") != length) {
        return false;
    }
    uint32_t value = (uint32_t)strtoul(digits, NULL, 16);
    if (length == 3) {
        value = ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf)) * 0x11;
    }
    *packed_rgba = length == 8 ? value : value << 8 | 0xff;
    return length == 3 || length == 6 || length == 8;
}

static bool parse_name(const char *name, uint32_t *packed_rgba) {
    for (size_t i = 0; i < GESSO_COUNT(NAMES); i++) {
        if (strcasecmp(name, NAMES[i].name) == 0) {
            *packed_rgba = NAMES[i].rgb << 8 | 0xff;
            return true;
        }
    }
    *packed_rgba = 0;
    return strcasecmp(name, "transparent") == 0;
}

bool gesso_color_parse(const char *text, float rgba[4], gesso_error *error) {
    uint32_t packed;
    if (!(text[0] == '#' ? parse_digits(text + 1, &packed) : parse_name(text, &packed))) {
        return gesso_fail(error, "'%s' is not a colour: use '#rrggbb' or a name such as white",
                          text);
    }
    for (int channel = 0; channel < 4; channel++) {
        rgba[channel] = (float)(packed >> (24 - 8 * channel) & 0xff) / 255;
    }
    return true;
}

uint32_t gesso_color_pack(const float rgb[3]) {
    uint32_t packed = 0;
    for (int channel = 0; channel < 3; channel++) {
        packed = packed << 8 | (uint32_t)(GESSO_MIN(GESSO_MAX(rgb[channel], 0), 1) * 255 + 0.5F);
    }
    return packed;
}
