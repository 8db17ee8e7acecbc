/* The three forms of a colour: text, floats and 0xRRGGBB. */
#ifndef GESSO_COLOR_H
#define GESSO_COLOR_H

#include <gesso/base.h>

/* Reads "#rgb", "#rrggbb", "#rrggbbaa", a CSS or else a PyMOL name, or "transparent", in any letter
 * case, as sRGB with straight alpha in 0..1. */
GESSO_API bool gesso_color_parse(const char *text, float rgba[4], gesso_error *error);

/* 0xRRGGBB, the form in which spheres take their colours. */
GESSO_API uint32_t gesso_color_pack(const float rgb[3]);
GESSO_API void gesso_color_unpack(uint32_t color, float rgb[3]);

#endif
