/* What a browser does for the WebAssembly build. web/library.js defines these. */
#ifndef GESSO_OS_BROWSER_H
#define GESSO_OS_BROWSER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A WebGL 2 context, on the page's canvas or on a hidden one. It is left current. NULL for none. */
void *gesso_browser_open_context(bool is_shown, bool has_depth);
void gesso_browser_close_context(void *context);
/* Either may be NULL. */
void gesso_browser_use_context(void *context);
void *gesso_browser_current_context(void);

/* The canvas's width and height in pixels, and the pixels to a point. */
void gesso_browser_measure_canvas(double size[3]);
void gesso_browser_set_title(const char *title);
/* A browser grants these only soon after a click or a key. */
void gesso_browser_set_full_screen(bool is_full_screen);
void gesso_browser_capture_mouse(bool is_captured);
/* Says that a frame is drawn. The browser shows it once the program waits. */
void gesso_browser_present(void);

/* The members of a gesso_event, which web/canvas.ts knows by these places. */
enum {
    GESSO_BROWSER_TYPE,
    GESSO_BROWSER_TIME,
    GESSO_BROWSER_X,
    GESSO_BROWSER_Y,
    GESSO_BROWSER_DX,
    GESSO_BROWSER_DY,
    GESSO_BROWSER_BUTTON,
    GESSO_BROWSER_FINGER,
    GESSO_BROWSER_KEY,
    GESSO_BROWSER_IS_REPEAT,
    GESSO_BROWSER_MODIFIERS,
    GESSO_BROWSER_EVENT_FIELDS
};

/* Returns false at once if there is none. */
bool gesso_browser_next_event(double fields[GESSO_BROWSER_EVENT_FIELDS], char *text,
                              size_t capacity);

/* Returns at the browser's first frame after an event, or after that long. Asyncify unwinds the
 * stack for it, and only through direct calls: no caller may have been reached by a pointer. */
void gesso_browser_wait(double seconds);

/* The straight RGBA8 of an image, which was decoded when the file that holds it came. Gives its
 * width and height, and its pixels unless `rgba` is NULL. Returns false if it could not be. */
bool gesso_browser_decode_image(const uint8_t *file, size_t size_bytes, bool keeps_values,
                                int32_t size[2], uint8_t *rgba);

/* Fonts are named as fontconfig does, and lengths are in pixels. Of one character or two: the
 * advance; the ink's left, bottom, right and top; and the font's ascent and descent. */
void gesso_browser_measure_text(const char *font, float size, uint32_t first, uint32_t second,
                                double lengths[7]);
/* Draws a character with its origin at x, y from the top left, filled or else with a stroke that
 * reaches `halo` to each side. Gives a byte of coverage for each pixel. */
void gesso_browser_draw_glyph(const char *font, float size, uint32_t character, double halo,
                              double x, double y, int width, int height, uint8_t *coverage);

#endif
