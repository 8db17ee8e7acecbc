/* The formats that stb_image decodes: TGA and Radiance HDR. */
#include "base/error.h"
#include "formats/image/panorama.h"
#include "formats/image/reader.h"

#include <stdlib.h>

#if GESSO_HAS_STB

/* Static, so that a program may have its own copy. It declares more than these options define. */
#pragma GCC diagnostic ignored "-Wunused-function"
#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
/* The analyser would report on the library's own code. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

enum {
    /* In a Radiance file, a run of 127. With zeros, stb_image would never reach a row's end. */
    FILLER = 0xff,
    /* Four runs of two bytes hold 127 pixels. */
    MOST_PIXELS_IN_BYTE = 16
};

/* stb_image does not tell of missing bytes, so it reads through this, which notes them. */
typedef struct stb_stream {
    gesso_span rest;
    bool is_cut;
} stb_stream;

static int read_bytes(void *user, char *data, int size) {
    stb_stream *stream = user;
    gesso_span part = {0};
    if (stream->rest.size == 0) {
        stream->is_cut = true;
        memset(data, FILLER, (size_t)size);
        return size;
    }
    gesso_span_take(&stream->rest, GESSO_MIN((size_t)size, stream->rest.size), &part);
    memcpy(data, part.data, part.size);
    return (int)part.size;
}

static void skip_bytes(void *user, int size) {
    stb_stream *stream = user;
    gesso_span part;
    stream->is_cut |= !gesso_span_take(&stream->rest, (size_t)size, &part);
}

static int is_at_end(void *user) {
    const stb_stream *stream = user;
    return stream->rest.size == 0;
}

static const stbi_io_callbacks CALLBACKS = {read_bytes, skip_bytes, is_at_end};

static bool fail_decoding(const char *format, gesso_error *error) {
    return strcmp(stbi_failure_reason(), "outofmem") == 0
               ? gesso_fail_memory(error)
               : gesso_fail(error, "the %s data is damaged", format);
}

bool gesso_tga_decode(gesso_span file, gesso_image *image, gesso_error *error) {
    stb_stream stream = {.rest = file};
    int width;
    int height;
    uint8_t *rgba =
        stbi_load_from_callbacks(&CALLBACKS, &stream, &width, &height, NULL, GESSO_RGBA_BYTES);
    if (!rgba) {
        return fail_decoding("TGA", error);
    }
    memcpy(image->levels[0][0].data, rgba, image->levels[0][0].size_bytes);
    stbi_image_free(rgba);
    return !stream.is_cut || gesso_fail_cut_short(error);
}

bool gesso_hdr_read(gesso_span file, gesso_radiance *radiance, gesso_error *error) {
    int width = 0;
    int height = 0;
    if (!stbi_is_hdr_from_memory(file.data, (int)file.size) ||
        !stbi_info_from_memory(file.data, (int)file.size, &width, &height, NULL) || width < 1 ||
        height < 1) {
        return gesso_fail(error, "a Radiance file must say FORMAT=32-bit_rle_rgbe, and give its "
                                 "size as -Y HEIGHT +X WIDTH");
    }
    size_t pixels = (size_t)width * (size_t)height;
    if (pixels > GESSO_MOST_RADIANCE_PIXELS) {
        return gesso_fail(error, "an environment has at most %d pixels",
                          GESSO_MOST_RADIANCE_PIXELS);
    }
    stb_stream stream = {.rest = file, .is_cut = pixels / MOST_PIXELS_IN_BYTE > file.size};
    float *rgb = stream.is_cut
                     ? NULL
                     : stbi_loadf_from_callbacks(&CALLBACKS, &stream, &width, &height, NULL, 3);
    *radiance = (gesso_radiance){(size_t)width, (size_t)height, 1, rgb, .is_hdr = true};
    return stream.is_cut ? gesso_fail_cut_short(error) : rgb || fail_decoding("Radiance", error);
}

#else

bool gesso_tga_decode(gesso_span file, gesso_image *image, gesso_error *error) {
    (void)file;
    (void)image;
    return gesso_fail(error, "TGA needs stb_image, which this build lacks");
}

bool gesso_hdr_read(gesso_span file, gesso_radiance *radiance, gesso_error *error) {
    (void)file;
    (void)radiance;
    return gesso_fail(error, "Radiance HDR needs stb_image, which this build lacks");
}

#endif
