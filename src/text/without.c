/* Stand-ins for freetype.c, in a build that leaves it out. With no font, only the first is reached.
 */
#include "text/font.h"

#if !GESSO_HAS_TEXT && !defined(__EMSCRIPTEN__)

static bool refuse(gesso_error *error) {
    return gesso_fail(error, "text needs FreeType, which this build lacks (GESSO_TEXT=OFF)");
}

gesso_font *gesso_font_create(const gesso_font_desc *desc, gesso_error *error) {
    (void)desc;
    refuse(error);
    return NULL;
}

void gesso_font_destroy(gesso_font *font) {
    (void)font;
}

gesso_line_metrics gesso_font_measure_line(const gesso_font *font, float size) {
    (void)font, (void)size;
    return (gesso_line_metrics){0};
}

bool gesso_font_find(gesso_font *font, uint32_t character, float size, gesso_glyph *glyph,
                     gesso_error *error) {
    (void)font, (void)character, (void)size, (void)glyph;
    return refuse(error);
}

long gesso_glyph_kerning(const gesso_glyph *left, const gesso_glyph *right, float size) {
    (void)left, (void)right, (void)size;
    return 0;
}

bool gesso_glyph_paint(const gesso_glyph *glyph, float size, long halo, gesso_brush brush,
                       gesso_error *error) {
    (void)glyph, (void)size, (void)halo, (void)brush;
    return refuse(error);
}

#endif
