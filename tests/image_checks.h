/* What the tests of image readers and writers share. */
#ifndef TESTS_IMAGE_CHECKS_H
#define TESTS_IMAGE_CHECKS_H

#include "base/memory.h"
#include "support/support.h"

#include <gesso/image.h>

#include <spng.h>

/* A file in the making. */
typedef struct buffer {
    uint8_t *data;
    size_t size;
} buffer;

#define TEXT(literal) ((buffer){(uint8_t *)(literal), sizeof(literal) - 1})

static inline uint8_t *allocate_bytes(size_t size) {
    uint8_t *data = gesso_allocate(size, 1, NULL);
    require(data, "out of memory");
    return data;
}

static inline uint8_t *random_bytes(size_t size, uint64_t seed) {
    uint8_t *data = allocate_bytes(size);
    for (size_t i = 0; i < size; i++) {
        data[i] = (uint8_t)random_between(&seed, 0, 256);
    }
    return data;
}

static inline void append(buffer *file, const void *data, size_t size) {
    uint8_t *grown = realloc(file->data, file->size + size + 1);
    require(grown, "out of memory");
    memcpy(grown + file->size, data, size);
    *file = (buffer){grown, file->size + size};
}

static inline void put_u32(uint8_t *at, uint32_t value, bool is_big_endian) {
    for (size_t i = 0; i < 4; i++) {
        at[is_big_endian ? 3 - i : i] = (uint8_t)(value >> 8 * i);
    }
}

static inline void append_u32(buffer *file, uint32_t value, bool is_big_endian) {
    uint8_t bytes[4];
    put_u32(bytes, value, is_big_endian);
    append(file, bytes, sizeof bytes);
}

/* Loads from a copy of the exact size, so that a sanitizer sees any read past the end. */
static inline gesso_image *try_load(buffer file, bool header_only, gesso_error *error) {
    uint8_t *copy = memcpy(allocate_bytes(file.size), file.data, file.size);
    gesso_image_desc desc = {
        .path = "sample", .bytes = copy, .size_bytes = file.size, .header_only = header_only};
    gesso_image *image = gesso_image_load(&desc, error);
    free(copy);
    return image;
}

static inline gesso_image *load(buffer file, bool header_only) {
    gesso_error error;
    gesso_image *image = try_load(file, header_only, &error);
    assert_ok(image);
    return image;
}

static inline void assert_refused(buffer file, const char *cause) {
    gesso_error error;
    require(!try_load(file, false, &error), "%zu bytes loaded despite '%s'", file.size, cause);
    assert_memory_equal(error.message, "sample: ", strlen("sample: "));
    assert_contains(error.message, cause);
}

/* Up to the longest signature, a cut file cannot be told from one of another kind. */
static inline void assert_every_cut_is_refused(buffer file) {
    for (size_t size = 0; size < file.size; size++) {
        assert_refused((buffer){file.data, size}, size < strlen("?KTX 11") ? "" : "cut short");
    }
}

/* Each byte in turn is changed. The file must then load in full or be refused with a message. */
static inline void assert_damage_is_survived(buffer file) {
    static const uint8_t changes[] = {0x01, 0x80, 0xff};
    for (size_t i = 0; i < file.size * sizeof changes; i++) {
        file.data[i % file.size] ^= changes[i / file.size];
        gesso_error error = {.message = ""};
        gesso_image *image = try_load(file, false, &error);
        require(image ? image->levels[0][0].size_bytes > 0 : error.message[0], "no result");
        gesso_image_destroy(image);
        file.data[i % file.size] ^= changes[i / file.size];
    }
}

/* libspng's reading of a PNG file, in one of its SPNG_FMT_ formats. */
static inline buffer read_with_spng(buffer file, int format) {
    spng_ctx *context = spng_ctx_new(0);
    buffer pixels = {0};
    assert_int_equal(spng_set_png_buffer(context, file.data, file.size), 0);
    assert_int_equal(spng_decoded_image_size(context, format, &pixels.size), 0);
    pixels.data = allocate_bytes(pixels.size);
    assert_int_equal(spng_decode_image(context, pixels.data, pixels.size, format, SPNG_DECODE_TRNS),
                     0);
    spng_ctx_free(context);
    return pixels;
}

/* Lasts until the program ends. */
static inline buffer file_bytes(const char *path) {
    buffer file;
    file.data = (uint8_t *)read_bytes(path, &file.size);
    return file;
}

#endif
