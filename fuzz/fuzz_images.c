/* An image file. Chance never gets a checksum right, so an input that starts with "chunks" is made
 * into a PNG: it is chunks with no CRC, and an IDAT's data is not yet deflated. */
#include "formats/image/panorama.h"
#include "support.h"

#include <gesso/image.h>

#include <endian.h>
#include <zlib.h>

static void put_number(FILE *stream, uLong value) {
    fwrite(&(uint32_t){htobe32((uint32_t)value)}, sizeof(uint32_t), 1, stream);
}

static void put_chunk(FILE *stream, const char type[4], gesso_text data) {
    put_number(stream, data.length);
    fwrite(type, 1, 4, stream);
    fwrite(data.start, 1, data.length, stream);
    put_number(stream, crc32_z(crc32_z(0, (Bytef *)type, 4), (Bytef *)data.start, data.length));
}

/* As two chunks, because the stream may be split anywhere. */
static void put_pixels(FILE *stream, gesso_text rows) {
    uLongf size = compressBound(rows.length);
    char *packed = gesso_allocate(size, 1, NULL);
    require(compress2((Bytef *)packed, &size, (Bytef *)rows.start, rows.length, 1) == Z_OK);
    put_chunk(stream, "IDAT", (gesso_text){packed, size / 2});
    put_chunk(stream, "IDAT", (gesso_text){packed + size / 2, size - size / 2});
    free(packed);
}

static char *make_png(gesso_text chunks, size_t *size) {
    char *png;
    FILE *stream = open_memstream(&png, size);
    require(stream);
    fputs("\x89PNG\r\n\x1a\n", stream);
    while (chunks.length >= 4) {
        const char *type = chunks.start;
        chunks = gesso_text_after(chunks, 4);
        gesso_text data = take_until(&chunks, NEXT_FILE);
        memcmp(type, "IDAT", 4) == 0 ? put_pixels(stream, data) : put_chunk(stream, type, data);
    }
    require(fclose(stream) == 0);
    return png;
}

static void decode_levels(const gesso_image *image) {
    for (size_t level = 0; level < image->mip_levels; level++) {
        const gesso_image_level *last = &image->levels[level][image->faces - 1];
        require(last->width > 0 && last->height > 0 && last->data);
        uint8_t *rgba = gesso_allocate(last->width * last->height, 4, NULL);
        if (is_done(gesso_image_decode(image, level, image->faces - 1, rgba, fresh_error()))) {
            gesso_image_make_upright(image, level, rgba);
        }
        free(rgba);
    }
}

static void load(const void *bytes, size_t size) {
    gesso_image_desc desc = {.bytes = bytes, .size_bytes = size, .header_only = true};
    gesso_image *header = gesso_image_load(&desc, fresh_error());
    is_done(header);
    desc.header_only = false;
    gesso_image *image = gesso_image_load(&desc, fresh_error());
    if (is_done(image)) {
        require(header && header->width == image->width && header->height == image->height);
        decode_levels(image);
    }
    gesso_image_destroy(header);
    gesso_image_destroy(image);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    if (gesso_text_starts_with(rest, "#?")) {
        gesso_radiance radiance;
        is_done(gesso_radiance_load(write_file("sky.hdr", rest), &radiance, fresh_error()));
        free(radiance.rgb);
    }
    char *png = gesso_text_starts_with(rest, "chunks")
                    ? make_png(gesso_text_after(rest, strlen("chunks")), &size)
                    : NULL;
    load(png ? (const void *)png : data, size);
    free(png);
    return 0;
}
