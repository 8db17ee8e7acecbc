/* Constants of PNG (ISO/IEC 15948). */
#ifndef GESSO_FORMATS_IMAGE_PNG_H
#define GESSO_FORMATS_IMAGE_PNG_H

#define GESSO_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    /* A chunk's length and type come before its data, and its CRC after. */
    GESSO_PNG_CHUNK_HEAD_BYTES = 8,
    GESSO_PNG_CHUNK_FRAME_BYTES = 12,
    GESSO_PNG_HEADER_BYTES = 13
};

/* Colour types. */
enum {
    GESSO_PNG_GREY = 0,
    GESSO_PNG_RGB = 2,
    GESSO_PNG_PALETTE = 3,
    GESSO_PNG_GREY_ALPHA = 4,
    GESSO_PNG_RGBA = 6
};

enum {
    GESSO_PNG_FILTER_NONE,
    GESSO_PNG_FILTER_SUB,
    GESSO_PNG_FILTER_UP,
    GESSO_PNG_FILTER_AVERAGE,
    GESSO_PNG_FILTER_PAETH
};

#endif
