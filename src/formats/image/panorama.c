#include "formats/image/panorama.h"

#include "base/error.h"
#include "base/srgb.h"
#include "formats/image/reader.h"
#include "os/input.h"

#include <stdlib.h>

enum {
    MOST_FILE_BYTES = 1 << 30
};

static bool widen(const gesso_image *image, gesso_radiance *radiance, gesso_error *error) {
    size_t count = image->width * image->height;
    if (count * image->faces > GESSO_MOST_RADIANCE_PIXELS) {
        return gesso_fail(error, "an environment has at most %d pixels",
                          GESSO_MOST_RADIANCE_PIXELS);
    }
    float linear[256];
    for (size_t i = 0; i < GESSO_COUNT(linear); i++) {
        linear[i] = gesso_srgb_decode((float)i / 255);
    }
    *radiance =
        (gesso_radiance){image->width, image->height, image->faces,
                         .rgb = gesso_allocate(count * image->faces, 3 * sizeof(float), error)};
    uint8_t *rgba = gesso_allocate(count, GESSO_RGBA_BYTES, error);
    bool ok = rgba && radiance->rgb;
    for (size_t face = 0; ok && face < image->faces; face++) {
        ok = gesso_image_decode(image, 0, face, rgba, error);
        gesso_image_make_upright(image, 0, rgba);
        for (size_t i = 0; i < 3 * count; i++) {
            radiance->rgb[3 * count * face + i] = linear[rgba[i / 3 * GESSO_RGBA_BYTES + i % 3]];
        }
    }
    free(rgba);
    return ok;
}

static bool read_radiance(gesso_span file, const char *path, gesso_radiance *radiance,
                          gesso_error *error) {
    if (gesso_span_starts_with(file, "#?")) {
        return gesso_hdr_read(file, radiance, error) || gesso_blame(error, path);
    }
    if (gesso_span_starts_with(file, "\x76\x2f\x31\x01")) {
        return gesso_fail_at(error, path, 0, "OpenEXR is not supported; save it as Radiance .hdr");
    }
    gesso_image *image = gesso_image_load(
        &(gesso_image_desc){path, .bytes = file.size ? file.data : (const void *)"",
                            .size_bytes = file.size},
        error);
    bool ok = image && (widen(image, radiance, error) || gesso_blame(error, path));
    gesso_image_destroy(image);
    return ok;
}

bool gesso_radiance_load(const char *path, gesso_radiance *radiance, gesso_error *error) {
    *radiance = (gesso_radiance){0};
    gesso_bytes bytes = {0};
    bool ok =
        gesso_read_file(path, MOST_FILE_BYTES, &bytes, error) &&
        read_radiance((gesso_span){.data = bytes.data, .size = bytes.size}, path, radiance, error);
    free(bytes.data);
    if (!ok) {
        free(radiance->rgb);
        radiance->rgb = NULL;
    }
    return ok;
}
