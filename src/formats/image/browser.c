/* In a browser, PNG, JPEG and WebP are the browser's to decode. */
#include "formats/image/reader.h"

#ifdef __EMSCRIPTEN__

#include "os/browser.h"

static bool decode(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                   gesso_error *error) {
    int32_t size[2];
    if (!gesso_browser_decode_image(file.data, file.size, desc->keep_values, size, NULL)) {
        return gesso_fail(error, "this browser cannot decode the image");
    }
    image->width = (size_t)size[0];
    image->height = (size_t)size[1];
    if (!gesso_image_check_shape(image, error) || !gesso_image_allocate(image, error)) {
        return false;
    }
    const gesso_image_level *level = &image->levels[0][0];
    gesso_browser_decode_image(file.data, file.size, desc->keep_values, size, level->data);
    for (size_t i = GESSO_RGBA_BYTES - 1; i < level->size_bytes; i += GESSO_RGBA_BYTES) {
        image->has_alpha |= level->data[i] < UINT8_MAX;
    }
    return true;
}

gesso_image_reader gesso_png_read __attribute__((alias("decode")));
gesso_image_reader gesso_jpeg_read __attribute__((alias("decode")));
gesso_image_reader gesso_webp_read __attribute__((alias("decode")));

#endif
