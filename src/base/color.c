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
    {"aliceblue", 0xf0f8ff},
    {"antiquewhite", 0xfaebd7},
    {"aqua", 0x00ffff},
    {"aquamarine", 0x7fffd4},
    {"azure", 0xf0ffff},
    {"beige", 0xf5f5dc},
    {"bisque", 0xffe4c4},
    {"black", 0x000000},
    {"blanchedalmond", 0xffebcd},
    {"blue", 0x0000ff},
    {"blueviolet", 0x8a2be2},
    {"brown", 0xa52a2a},
    {"burlywood", 0xdeb887},
    {"cadetblue", 0x5f9ea0},
    {"chartreuse", 0x7fff00},
    {"chocolate", 0xd2691e},
    {"coral", 0xff7f50},
    {"cornflowerblue", 0x6495ed},
    {"cornsilk", 0xfff8dc},
    {"crimson", 0xdc143c},
    {"cyan", 0x00ffff},
    {"darkblue", 0x00008b},
    {"darkcyan", 0x008b8b},
    {"darkgoldenrod", 0xb8860b},
    {"darkgray", 0xa9a9a9},
    {"darkgreen", 0x006400},
    {"darkgrey", 0xa9a9a9},
    {"darkkhaki", 0xbdb76b},
    {"darkmagenta", 0x8b008b},
    {"darkolivegreen", 0x556b2f},
    {"darkorange", 0xff8c00},
    {"darkorchid", 0x9932cc},
    {"darkred", 0x8b0000},
    {"darksalmon", 0xe9967a},
    {"darkseagreen", 0x8fbc8f},
    {"darkslateblue", 0x483d8b},
    {"darkslategray", 0x2f4f4f},
    {"darkslategrey", 0x2f4f4f},
    {"darkturquoise", 0x00ced1},
    {"darkviolet", 0x9400d3},
    {"deeppink", 0xff1493},
    {"deepskyblue", 0x00bfff},
    {"dimgray", 0x696969},
    {"dimgrey", 0x696969},
    {"dodgerblue", 0x1e90ff},
    {"firebrick", 0xb22222},
    {"floralwhite", 0xfffaf0},
    {"forestgreen", 0x228b22},
    {"fuchsia", 0xff00ff},
    {"gainsboro", 0xdcdcdc},
    {"ghostwhite", 0xf8f8ff},
    {"gold", 0xffd700},
    {"goldenrod", 0xdaa520},
    {"gray", 0x808080},
    {"green", 0x008000},
    {"greenyellow", 0xadff2f},
    {"grey", 0x808080},
    {"honeydew", 0xf0fff0},
    {"hotpink", 0xff69b4},
    {"indianred", 0xcd5c5c},
    {"indigo", 0x4b0082},
    {"ivory", 0xfffff0},
    {"khaki", 0xf0e68c},
    {"lavender", 0xe6e6fa},
    {"lavenderblush", 0xfff0f5},
    {"lawngreen", 0x7cfc00},
    {"lemonchiffon", 0xfffacd},
    {"lightblue", 0xadd8e6},
    {"lightcoral", 0xf08080},
    {"lightcyan", 0xe0ffff},
    {"lightgoldenrodyellow", 0xfafad2},
    {"lightgray", 0xd3d3d3},
    {"lightgreen", 0x90ee90},
    {"lightgrey", 0xd3d3d3},
    {"lightpink", 0xffb6c1},
    {"lightsalmon", 0xffa07a},
    {"lightseagreen", 0x20b2aa},
    {"lightskyblue", 0x87cefa},
    {"lightslategray", 0x778899},
    {"lightslategrey", 0x778899},
    {"lightsteelblue", 0xb0c4de},
    {"lightyellow", 0xffffe0},
    {"lime", 0x00ff00},
    {"limegreen", 0x32cd32},
    {"linen", 0xfaf0e6},
    {"magenta", 0xff00ff},
    {"maroon", 0x800000},
    {"mediumaquamarine", 0x66cdaa},
    {"mediumblue", 0x0000cd},
    {"mediumorchid", 0xba55d3},
    {"mediumpurple", 0x9370db},
    {"mediumseagreen", 0x3cb371},
    {"mediumslateblue", 0x7b68ee},
    {"mediumspringgreen", 0x00fa9a},
    {"mediumturquoise", 0x48d1cc},
    {"mediumvioletred", 0xc71585},
    {"midnightblue", 0x191970},
    {"mintcream", 0xf5fffa},
    {"mistyrose", 0xffe4e1},
    {"moccasin", 0xffe4b5},
    {"navajowhite", 0xffdead},
    {"navy", 0x000080},
    {"oldlace", 0xfdf5e6},
    {"olive", 0x808000},
    {"olivedrab", 0x6b8e23},
    {"orange", 0xffa500},
    {"orangered", 0xff4500},
    {"orchid", 0xda70d6},
    {"palegoldenrod", 0xeee8aa},
    {"palegreen", 0x98fb98},
    {"paleturquoise", 0xafeeee},
    {"palevioletred", 0xdb7093},
    {"papayawhip", 0xffefd5},
    {"peachpuff", 0xffdab9},
    {"peru", 0xcd853f},
    {"pink", 0xffc0cb},
    {"plum", 0xdda0dd},
    {"powderblue", 0xb0e0e6},
    {"purple", 0x800080},
    {"rebeccapurple", 0x663399},
    {"red", 0xff0000},
    {"rosybrown", 0xbc8f8f},
    {"royalblue", 0x4169e1},
    {"saddlebrown", 0x8b4513},
    {"salmon", 0xfa8072},
    {"sandybrown", 0xf4a460},
    {"seagreen", 0x2e8b57},
    {"seashell", 0xfff5ee},
    {"sienna", 0xa0522d},
    {"silver", 0xc0c0c0},
    {"skyblue", 0x87ceeb},
    {"slateblue", 0x6a5acd},
    {"slategray", 0x708090},
    {"slategrey", 0x708090},
    {"snow", 0xfffafa},
    {"springgreen", 0x00ff7f},
    {"steelblue", 0x4682b4},
    {"tan", 0xd2b48c},
    {"teal", 0x008080},
    {"thistle", 0xd8bfd8},
    {"tomato", 0xff6347},
    {"turquoise", 0x40e0d0},
    {"violet", 0xee82ee},
    {"wheat", 0xf5deb3},
    {"white", 0xffffff},
    {"whitesmoke", 0xf5f5f5},
    {"yellow", 0xffff00},
    {"yellowgreen", 0x9acd32},
    /* Those of PyMOL that CSS lacks. */
    {"bluewhite", 0xd9d9ff},
    {"brightorange", 0xffb233},
    {"deepblue", 0x4040a6},
    {"deepolive", 0x99991a},
    {"deeppurple", 0x991a99},
    {"deepsalmon", 0xff8080},
    {"deepteal", 0x1a9999},
    {"dirtyviolet", 0xb28080},
    {"forest", 0x339933},
    {"greencyan", 0x40ffbf},
    {"lightmagenta", 0xff33cc},
    {"lightorange", 0xffcc80},
    {"lightteal", 0x66b2b2},
    {"limon", 0xbfff40},
    {"marine", 0x0080ff},
    {"palecyan", 0xccffff},
    {"paleyellow", 0xffff80},
    {"purpleblue", 0x8000ff},
    {"raspberry", 0xb24d66},
    {"ruby", 0x993333},
    {"sand", 0xb88c4d},
    {"slate", 0x8080ff},
    {"smudge", 0x8cb266},
    {"splitpea", 0x85bf00},
    {"tv_blue", 0x4d4dff},
    {"tv_green", 0x33ff33},
    {"tv_orange", 0xff8c26},
    {"tv_red", 0xff3333},
    {"tv_yellow", 0xffff33},
    {"violetpurple", 0x8c4099},
    {"warmpink", 0xd93380},
    {"yelloworange", 0xffde5e},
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
    /* PyMOL's greys run from gray00, black, to gray99, white. */
    if ((strncasecmp(name, "gray", 4) == 0 || strncasecmp(name, "grey", 4) == 0) &&
        strspn(name + 4, "0123456789") == 2 && !name[6]) {
        *packed_rgba = ((uint32_t)strtoul(name + 4, NULL, 10) * 255 + 49) / 99 * 0x01010100 | 0xff;
        return true;
    }
    *packed_rgba = 0;
    return strcasecmp(name, "transparent") == 0;
}

bool gesso_color_parse(const char *text, float rgba[4], gesso_error *error) {
    uint32_t packed;
    if (!(text[0] == '#' ? parse_digits(text + 1, &packed) : parse_name(text, &packed))) {
        return gesso_fail(
            error, "'%s' is not a colour: use '#rrggbb', a CSS or PyMOL name, or transparent",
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

void gesso_color_unpack(uint32_t color, float rgb[3]) {
    for (int channel = 0; channel < 3; channel++) {
        rgb[channel] = (float)(color >> (16 - 8 * channel) & 0xff) / 255;
    }
}
