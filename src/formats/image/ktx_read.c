/* Khronos's KTX container, version 1. */
#include "formats/image/codecs.h"

#include <strings.h>

#define IDENTIFIER "\xabKTX 11\xbb\r\n\x1a\n"

/* Offsets in the header. */
enum {
    BYTE_ORDER_MARK = 12,
    GL_TYPE = 16,
    GL_FORMAT = 24,
    GL_INTERNAL_FORMAT = 28,
    WIDTH = 36,
    HEIGHT = 40,
    DEPTH = 44,
    ARRAY_LENGTH = 48,
    FACES = 52,
    LEVELS = 56,
    KEY_VALUE_BYTES = 60,
    HEADER_BYTES = 64
};

enum {
    MARK_IN_FILE_ORDER = 0x04030201,
    /* Of records and of uncompressed rows, and so of faces and levels. */
    ALIGNMENT = 4
};

static bool take_size(gesso_span *span, size_t *size) {
    gesso_span field;
    *size = gesso_span_u32(*span, 0);
    return gesso_span_take(span, sizeof(uint32_t), &field);
}

static bool read_orientation(gesso_span records, gesso_image *image, gesso_error *error) {
    static const char key[] = "KTXorientation";
    for (size_t size; take_size(&records, &size);) {
        gesso_span record;
        gesso_span padding;
        if (!gesso_span_take(&records, size, &record)) {
            return gesso_fail(error, "a key and value run past the end of their block");
        }
        gesso_span_take(&records, -size % ALIGNMENT, &padding);
        if (size > sizeof key && strncasecmp((const char *)record.data, key, sizeof key) == 0) {
            image->flip_x = memmem(record.data, size, "S=l", 3);
            image->flip_y = memmem(record.data, size, "T=u", 3);
        }
    }
    return true;
}

static bool find_faces(gesso_container *container, gesso_span data, const gesso_image *image,
                       gesso_error *error) {
    for (size_t level = 0; level < image->mip_levels; level++) {
        size_t size = gesso_container_face_bytes(container, image, level);
        /* The count is of one face, unless the texture is an array, even of one. */
        size_t expected = container->array_length > 0 ? size * image->faces : size;
        size_t stated;
        if (!take_size(&data, &stated)) {
            return gesso_fail_cut_short(error);
        }
        if (stated != expected) {
            return gesso_fail(error, "mip level %zu should have %zu bytes, but the file says %zu",
                              level, expected, stated);
        }
        for (size_t face = 0; face < image->faces; face++) {
            if (!gesso_span_take(&data, size, &container->faces[level][face])) {
                return gesso_fail_cut_short(error);
            }
        }
    }
    return true;
}

bool gesso_ktx_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                    gesso_error *error) {
    file.is_big_endian = gesso_span_u32(file, BYTE_ORDER_MARK) != MARK_IN_FILE_ORDER;
    gesso_span header;
    gesso_span records;
    if (!gesso_span_take(&file, HEADER_BYTES, &header)) {
        return gesso_fail_cut_short(error);
    }
    if (!gesso_span_starts_with(header, IDENTIFIER) ||
        gesso_span_u32(header, BYTE_ORDER_MARK) != MARK_IN_FILE_ORDER) {
        return gesso_fail(error, "the KTX header is damaged");
    }
    if (!gesso_span_take(&file, gesso_span_u32(header, KEY_VALUE_BYTES), &records)) {
        return gesso_fail_cut_short(error);
    }
    image->width = gesso_span_u32(header, WIDTH);
    image->height = GESSO_MAX(gesso_span_u32(header, HEIGHT), 1);
    image->mip_levels = GESSO_MAX(gesso_span_u32(header, LEVELS), 1);
    image->faces = gesso_span_u32(header, FACES);
    gesso_container container = {.row_alignment = ALIGNMENT,
                                 .depth = gesso_span_u32(header, DEPTH),
                                 .array_length = gesso_span_u32(header, ARRAY_LENGTH)};
    uint32_t type = gesso_span_u32(header, GL_TYPE);
    uint64_t code = type ? GESSO_KTX_PLAIN(gesso_span_u32(header, GL_FORMAT), type)
                         : gesso_span_u32(header, GL_INTERNAL_FORMAT);
    gesso_container_set_codec(&container, GESSO_CODEC_KTX, code, image);
    return read_orientation(records, image, error) &&
           gesso_container_read(&container, find_faces, file, desc->header_only, image, error);
}
