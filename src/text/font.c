/* Finding the face that has a character. */
#include "text/lettering.h"

#if GESSO_HAS_TEXT

#include "base/error.h"
#include "base/memory.h"
#include "text/font.h"

#include <math.h>
#include <stdlib.h>

static FT_Face open_face(FT_Library library, const char *path, int index) {
    FT_Face face = NULL;
    if (FT_New_Face(library, path, index, &face) == 0 && !FT_IS_SCALABLE(face)) {
        FT_Done_Face(face);
        return NULL;
    }
    return face;
}

static FT_Face candidate_face(gesso_font *font, int number) {
    const FcPattern *candidate = font->candidates->fonts[number];
    FcChar8 *path;
    int index = 0;
    if (!font->faces[number] && FcPatternGetString(candidate, FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(candidate, FC_INDEX, 0, &index);
        font->faces[number] = open_face(font->library, (const char *)path, index);
    }
    return font->faces[number];
}

static bool list_candidates(gesso_font *font, const char *name, gesso_error *error) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    if (!pattern) {
        return gesso_fail(error, "'%s' is not a font name such as 'serif:bold'", name);
    }
    FcPatternAddBool(pattern, FC_OUTLINE, FcTrue);
    FcConfigSubstitute(NULL, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    font->candidates = FcFontSort(NULL, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    size_t count = font->candidates ? (size_t)font->candidates->nfont : 0;
    return (font->faces = gesso_allocate(count, sizeof(FT_Face), error)) != NULL;
}

static int candidate_count(const gesso_font *font) {
    return font->candidates ? font->candidates->nfont : 0;
}

static bool open_first(gesso_font *font, const char *path, gesso_error *error) {
    if (path) {
        return (font->first = open_face(font->library, path, 0)) ||
               gesso_fail_at(error, path, 0, "cannot be read as an outline font");
    }
    for (int i = 0; !font->first && i < candidate_count(font); i++) {
        font->first = candidate_face(font, i);
    }
    return font->first || gesso_fail(error, "no font was found: install one, such as "
                                            "fonts-dejavu-core, or give the path of one");
}

gesso_font *gesso_font_create(const gesso_font_desc *desc, gesso_error *error) {
    gesso_font *font = gesso_allocate(1, sizeof *font, error);
    if (font &&
        (FT_Init_FreeType(&font->library) == 0 || gesso_fail(error, "cannot start FreeType")) &&
        list_candidates(font, desc && desc->name ? desc->name : "sans-serif", error) &&
        open_first(font, desc ? desc->path : NULL, error)) {
        return font;
    }
    gesso_font_destroy(font);
    return NULL;
}

void gesso_font_destroy(gesso_font *font) {
    if (font) {
        FT_Done_FreeType(font->library); /* and its faces with it */
        if (font->candidates) {
            FcFontSetDestroy(font->candidates);
        }
        free(font->faces);
        free(font);
    }
}

gesso_glyph gesso_font_find(gesso_font *font, FcChar32 character) {
    gesso_glyph glyph = {.face = font->first, .index = FT_Get_Char_Index(font->first, character)};
    for (int i = 0; glyph.index == 0 && i < candidate_count(font); i++) {
        FcCharSet *characters;
        FT_Face face;
        if (FcPatternGetCharSet(font->candidates->fonts[i], FC_CHARSET, 0, &characters) ==
                FcResultMatch &&
            FcCharSetHasChar(characters, character) && (face = candidate_face(font, i))) {
            glyph = (gesso_glyph){.face = face, .index = FT_Get_Char_Index(face, character)};
        }
    }
    return glyph;
}

bool gesso_glyph_load(const gesso_glyph *glyph, float size, gesso_error *error) {
    FT_Face face = glyph->face;
    /* Light hinting sharpens only up and down, so widths stay true to the size. */
    return (FT_Set_Char_Size(face, 0, lroundf(size * GESSO_SUBPIXELS), 0, 0) == 0 &&
            FT_Load_Glyph(face, glyph->index, FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) == 0 &&
            face->glyph->format == FT_GLYPH_FORMAT_OUTLINE) ||
           gesso_fail(error, "cannot load glyph %u of the font %s", glyph->index,
                      face->family_name ? face->family_name : "with no name");
}

#else

static const char NO_TEXT[] = "this build draws no text (GESSO_TEXT=OFF)";

gesso_font *gesso_font_create(const gesso_font_desc *desc, gesso_error *error) {
    (void)desc;
    gesso_fail(error, NO_TEXT);
    return NULL;
}

void gesso_font_destroy(gesso_font *font) {
    (void)font;
}

bool gesso_lettering_make(gesso_lettering *result, const char *text,
                          const gesso_lettering_style *style, gesso_error *error) {
    (void)text, (void)style;
    *result = (gesso_lettering){0};
    return gesso_fail(error, NO_TEXT);
}

void gesso_lettering_release(gesso_lettering *lettering) {
    (void)lettering;
}

bool gesso_lettering_paint(const gesso_lettering *lettering, gesso_rect part, uint32_t *pixels,
                           gesso_error *error) {
    (void)lettering, (void)part, (void)pixels;
    return gesso_fail(error, NO_TEXT);
}

#endif
