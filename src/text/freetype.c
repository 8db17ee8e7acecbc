/* Fonts through fontconfig, and their glyphs through FreeType. */
#include "base/error.h"
#include "base/memory.h"
#include "text/font.h"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <freetype/ftglyph.h>
#include <freetype/ftoutln.h>
#include <freetype/ftstroke.h>
#include <math.h>
#include <stdlib.h>

enum {
    LINEAR_PER_SUBPIXEL = 1024 /* unhinted advances are in 65536ths of a pixel */
};

struct gesso_font {
    FT_Library library;
    FT_Face first;
    FcFontSet *candidates; /* best first */
    FT_Face *faces;        /* one for each candidate, opened when it is needed */
};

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

gesso_line_metrics gesso_font_measure_line(const gesso_font *font, float size) {
    float pixels_per_unit = size / (float)font->first->units_per_EM;
    return (gesso_line_metrics){lroundf((float)font->first->ascender * pixels_per_unit),
                                lroundf((float)font->first->height * pixels_per_unit)};
}

/* Leaves the glyph's outline in its face's slot. */
static bool load(const gesso_glyph *glyph, float size, gesso_error *error) {
    FT_Face face = glyph->face;
    /* Light hinting sharpens only up and down, so widths stay true to the size. */
    return (FT_Set_Char_Size(face, 0, lroundf(size * GESSO_SUBPIXELS), 0, 0) == 0 &&
            FT_Load_Glyph(face, glyph->index, FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) == 0 &&
            face->glyph->format == FT_GLYPH_FORMAT_OUTLINE) ||
           gesso_fail(error, "cannot load glyph %u of the font %s", glyph->index,
                      face->family_name ? face->family_name : "with no name");
}

static gesso_ink ink_of(const FT_Outline *outline) {
    FT_BBox box;
    FT_Outline_Get_CBox(outline, &box);
    return (gesso_ink){box.xMin, box.yMin, box.xMax, box.yMax};
}

bool gesso_font_find(gesso_font *font, uint32_t character, float size, gesso_glyph *glyph,
                     gesso_error *error) {
    *glyph = (gesso_glyph){.face = font->first, .index = FT_Get_Char_Index(font->first, character)};
    for (int i = 0; glyph->index == 0 && i < candidate_count(font); i++) {
        FcCharSet *characters;
        FT_Face face;
        if (FcPatternGetCharSet(font->candidates->fonts[i], FC_CHARSET, 0, &characters) ==
                FcResultMatch &&
            FcCharSetHasChar(characters, character) && (face = candidate_face(font, i))) {
            *glyph = (gesso_glyph){.face = face, .index = FT_Get_Char_Index(face, character)};
        }
    }
    if (!load(glyph, size, error)) {
        return false;
    }
    FT_GlyphSlot slot = ((FT_Face)glyph->face)->glyph;
    glyph->advance = slot->linearHoriAdvance / LINEAR_PER_SUBPIXEL;
    glyph->ink = ink_of(&slot->outline);
    return true;
}

long gesso_glyph_kerning(const gesso_glyph *left, const gesso_glyph *right, float size) {
    (void)size;
    FT_Vector shift = {0};
    FT_Get_Kerning(right->face, left->index, right->index, FT_KERNING_UNFITTED, &shift);
    return shift.x;
}

/* The brush's `rgba` points at the channel to paint. */
static void paint_spans(int y, int count, const FT_Span *spans, void *user) {
    const gesso_brush *with = user;
    uint8_t *row = with->rgba + (with->baseline - 1 - y) * with->width * GESSO_BRUSH_CHANNELS;
    for (int i = 0; i < count; i++) {
        FT_Span span = spans[i];
        uint8_t *held = row + (with->left + span.x) * GESSO_BRUSH_CHANNELS;
        for (int x = 0; x < span.len; x++, held += GESSO_BRUSH_CHANNELS) {
            *held = (uint8_t)GESSO_MIN(*held + span.coverage, UINT8_MAX);
        }
    }
}

static bool paint_outline(FT_Library library, FT_Outline *outline, gesso_brush with, int channel) {
    gesso_ink clip = gesso_brush_clip(&with, ink_of(outline), 0);
    with.rgba += channel;
    FT_Raster_Params raster = {.flags =
                                   FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                               .gray_spans = paint_spans,
                               .user = &with,
                               .clip_box = {clip.left, clip.bottom, clip.right, clip.top}};
    return gesso_ink_is_empty(clip) || FT_Outline_Render(library, outline, &raster) == 0;
}

static bool paint_halo(FT_GlyphSlot slot, long width, gesso_brush with) {
    FT_Stroker stroker = NULL;
    FT_Glyph glyph = NULL;
    bool ok = FT_Stroker_New(slot->library, &stroker) == 0 && FT_Get_Glyph(slot, &glyph) == 0;
    if (ok) {
        FT_Stroker_Set(stroker, width, FT_STROKER_LINECAP_ROUND, FT_STROKER_LINEJOIN_ROUND, 0);
        ok = FT_Glyph_Stroke(&glyph, stroker, true) == 0 &&
             paint_outline(slot->library, &((FT_OutlineGlyph)glyph)->outline, with,
                           GESSO_HALO_CHANNEL);
    }
    FT_Done_Glyph(glyph);
    FT_Stroker_Done(stroker);
    return ok;
}

bool gesso_glyph_paint(const gesso_glyph *glyph, float size, long halo, gesso_brush brush,
                       gesso_error *error) {
    if (!load(glyph, size, error)) {
        return false;
    }
    FT_GlyphSlot slot = ((FT_Face)glyph->face)->glyph;
    FT_Outline_Translate(&slot->outline, glyph->x % GESSO_SUBPIXELS, 0);
    return (paint_outline(slot->library, &slot->outline, brush, GESSO_LETTER_CHANNEL) &&
            (halo == 0 || slot->outline.n_points == 0 || paint_halo(slot, halo, brush))) ||
           gesso_fail(error, "FreeType cannot draw glyph %u", glyph->index);
}
