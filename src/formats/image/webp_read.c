/* Still WebP images, through libwebp, which is loaded on first use. */
#include "base/error.h"
#include "formats/image/reader.h"

#if GESSO_HAS_WEBP

#include "os/library.h"

#include <stdio.h>
#include <webp/decode.h>

enum {
    LOSSLESS = 2 /* of WebPBitstreamFeatures.format */
};

static bool check_status(VP8StatusCode status, gesso_error *error) {
    return status == VP8_STATUS_OK                ? true
           : status == VP8_STATUS_OUT_OF_MEMORY   ? gesso_fail_memory(error)
           : status == VP8_STATUS_NOT_ENOUGH_DATA ? gesso_fail_cut_short(error)
                                                  : gesso_fail(error, "the WebP data is damaged");
}

bool gesso_webp_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                     gesso_error *error) {
    __typeof__(WebPInitDecoderConfigInternal) *start;
    __typeof__(WebPGetFeaturesInternal) *read_features;
    __typeof__(WebPDecode) *decode;
    const gesso_symbol symbols[] = {{"WebPInitDecoderConfigInternal", &start},
                                    {"WebPGetFeaturesInternal", &read_features},
                                    {"WebPDecode", &decode}};
    const char *fault = gesso_load_library(GESSO_WEBP_SONAME, symbols, GESSO_COUNT(symbols));
    WebPDecoderConfig config;
    if (fault || !start(&config, WEBP_DECODER_ABI_VERSION)) {
        return gesso_fail(error, "WebP needs the libwebp library: %s",
                          fault ? fault : "it is of another version");
    }
    if (!check_status(read_features(file.data, file.size, &config.input, WEBP_DECODER_ABI_VERSION),
                      error)) {
        return false;
    }
    if (config.input.has_animation) {
        return gesso_fail(error, "animated WebP is not supported");
    }
    image->width = (size_t)config.input.width;
    image->height = (size_t)config.input.height;
    image->has_alpha = config.input.has_alpha;
    snprintf(image->codec, sizeof image->codec, "%s WebP",
             config.input.format == LOSSLESS ? "lossless" : "lossy");
    bool ok = gesso_image_check_shape(image, error);
    if (!ok || desc->header_only) {
        return ok;
    }
    if (!gesso_image_allocate(image, error)) {
        return false;
    }
    const gesso_image_level *level = &image->levels[0][0];
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = true;
    config.output.u.RGBA =
        (WebPRGBABuffer){level->data, config.input.width * GESSO_RGBA_BYTES, level->size_bytes};
    return check_status(decode(file.data, file.size, &config), error);
}

#elif !defined(__EMSCRIPTEN__)

bool gesso_webp_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                     gesso_error *error) {
    (void)file;
    (void)desc;
    (void)image;
    return gesso_fail(error, "WebP needs libwebp, which this build lacks");
}

#endif
