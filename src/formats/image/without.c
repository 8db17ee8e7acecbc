/* Stand-ins for the files of this folder that a build leaves out. */
#include "formats/image/deflate.h"
#include "formats/image/encoder.h"
#include "formats/image/reader.h"

#if !GESSO_HAS_ISAL

enum {
    STORED_HEAD_BYTES = 5,
    ADLER_MODULUS = 65521
};

size_t gesso_deflate_bound(size_t size) {
    return size + STORED_HEAD_BYTES * (size / UINT16_MAX + 1);
}

/* Stored blocks (RFC 1951, section 3.2.4), so that any build can write a picture. */
size_t gesso_deflate_piece(gesso_deflater *deflater, const uint8_t *data, size_t size,
                           uint8_t *result) {
    (void)deflater;
    uint8_t *end = result;
    for (size_t at = 0; at < size; at += UINT16_MAX) {
        size_t length = GESSO_MIN(size - at, UINT16_MAX);
        uint8_t low = (uint8_t)length;
        uint8_t high = (uint8_t)(length >> 8);
        memcpy(end, (uint8_t[]){0, low, high, (uint8_t)~low, (uint8_t)~high}, STORED_HEAD_BYTES);
        memcpy(end + STORED_HEAD_BYTES, data + at, length);
        end += STORED_HEAD_BYTES + length;
    }
    return (size_t)(end - result);
}

uint32_t gesso_crc32(const uint8_t *data, size_t size) {
    const uint32_t polynomial = 0xedb88320;
    uint32_t table[UINT8_MAX + 1];
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++) {
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * polynomial;
        }
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc = table[(uint8_t)(crc ^ data[i])] ^ crc >> 8;
    }
    return ~crc;
}

uint32_t gesso_adler32(const uint8_t *data, size_t size) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t i = 0; i < size; i++) {
        low = (low + data[i]) % ADLER_MODULUS;
        high = (high + low) % ADLER_MODULUS;
    }
    return high << 16 | low;
}

bool gesso_inflate(gesso_span stream, size_t limit_bytes, gesso_bytes *result, gesso_error *error) {
    (void)stream, (void)limit_bytes;
    *result = (gesso_bytes){0};
    return gesso_fail(error, "compressed data needs ISA-L, which this build lacks");
}

#ifndef __EMSCRIPTEN__
bool gesso_png_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                    gesso_error *error) {
    (void)file, (void)desc, (void)image;
    return gesso_fail(error, "reading PNG needs ISA-L, which this build lacks");
}
#endif

#endif

#if !GESSO_HAS_JPEG

#ifndef __EMSCRIPTEN__
bool gesso_jpeg_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                     gesso_error *error) {
    (void)file, (void)desc, (void)image;
    return gesso_fail(error, "JPEG needs libjpeg-turbo, which this build lacks");
}
#endif

const gesso_encoder gesso_jpeg_encoder = {.lacks = "JPEG needs libjpeg-turbo"};

#endif
