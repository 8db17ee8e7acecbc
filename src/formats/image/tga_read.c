/* Truevision TGA, through stb_image. */
#include "base/error.h"
#include "formats/image/reader.h"

#include <stdio.h>

enum {
    HEADER_BYTES = 18,
    /* The kinds of image. */
    MAPPED = 1,
    TRUE_COLOR = 2,
    GREY = 3,
    RUN_LENGTH_BIT = 8,
    /* In the header's last byte. */
    RIGHT_TO_LEFT_BIT = 0x10,
    LONGEST_RUN = 128
};

typedef struct tga_header {
    uint32_t id_bytes, has_map, kind, map_length, map_depth, width, height, depth, layout;
    bool has_runs;
} tga_header;

static tga_header read_header(gesso_span file) {
    uint32_t kind = gesso_span_number(file, 2, 1);
    return (tga_header){.id_bytes = gesso_span_number(file, 0, 1),
                        .has_map = gesso_span_number(file, 1, 1),
                        .kind = kind & ~(uint32_t)RUN_LENGTH_BIT,
                        .has_runs = kind & RUN_LENGTH_BIT,
                        .map_length = gesso_span_number(file, 5, 2),
                        .map_depth = gesso_span_number(file, 7, 1),
                        .width = gesso_span_number(file, 12, 2),
                        .height = gesso_span_number(file, 14, 2),
                        .depth = gesso_span_number(file, 16, 1),
                        .layout = gesso_span_number(file, 17, 1)};
}

bool gesso_is_tga(gesso_span file) {
    tga_header header = read_header(file);
    uint32_t depth = header.depth;
    return header.kind >= MAPPED && header.kind <= GREY &&
           header.has_map == (header.kind == MAPPED) &&
           (depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32);
}

/* Exact for a file without runs. */
static uint64_t fewest_bytes(tga_header header) {
    uint64_t pixels = (uint64_t)header.width * header.height;
    uint64_t stored = header.has_runs ? pixels / LONGEST_RUN : pixels;
    return HEADER_BYTES + header.id_bytes +
           header.has_map * header.map_length * gesso_divide_up(header.map_depth, 8) +
           stored * gesso_divide_up(header.depth, 8);
}

/* Some programs write an alpha of 0 throughout where they mean none. */
static void settle_alpha(gesso_image *image) {
    const gesso_image_level *level = &image->levels[0][0];
    for (size_t alpha = 3; alpha < level->size_bytes; alpha += GESSO_RGBA_BYTES) {
        if (level->data[alpha] != 0) {
            return;
        }
    }
    for (size_t alpha = 3; alpha < level->size_bytes; alpha += GESSO_RGBA_BYTES) {
        level->data[alpha] = UINT8_MAX;
    }
}

bool gesso_tga_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                    gesso_error *error) {
    tga_header header = read_header(file);
    uint32_t color_depth = header.has_map ? header.map_depth : header.depth;
    image->width = header.width;
    image->height = header.height;
    image->flip_x = header.layout & RIGHT_TO_LEFT_BIT;
    image->has_alpha = color_depth == (header.kind == GREY ? 16 : 32);
    snprintf(image->codec, sizeof image->codec, "%u-bit TGA", header.depth);
    if (!gesso_image_check_shape(image, error)) {
        return false;
    }
    if (desc->header_only) {
        return true;
    }
    if (file.size < fewest_bytes(header)) {
        return gesso_fail_cut_short(error);
    }
    if (!gesso_image_allocate(image, error) || !gesso_tga_decode(file, image, error)) {
        return false;
    }
    settle_alpha(image);
    return true;
}
