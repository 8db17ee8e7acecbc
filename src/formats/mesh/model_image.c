/* Decoding a model's image for its use, and joining it with its mask. */
#include "base/error.h"
#include "formats/image/reader.h"

#include <gesso/model.h>

#include <math.h>

enum {
    ALPHA = 3
};

static gesso_image *load_file(const gesso_model_image *file, gesso_error *error) {
    gesso_image_desc desc = {file->path, .bytes = file->bytes, .size_bytes = file->size,
                             .keep_values = file->use != GESSO_MODEL_IMAGE_COLOR};
    return gesso_image_load(&desc, error);
}

static gesso_image *create_like(const gesso_image *source, size_t width, size_t height,
                                gesso_error *error) {
    gesso_image *image = gesso_allocate(1, sizeof *image, error);
    if (!image) {
        return NULL;
    }
    *image = (gesso_image){source->format, "RGBA8888", width, height, 1, 1, .has_alpha = true};
    if (!gesso_image_allocate(image, error)) {
        gesso_image_destroy(image);
        return NULL;
    }
    return image;
}

/* The file's largest level as upright RGBA8, with straight alpha. */
static gesso_image *load_pixels(const gesso_model_image *file, gesso_error *error) {
    gesso_image *stored = load_file(file, error);
    if (!stored) {
        return NULL;
    }
    gesso_image *image = create_like(stored, stored->width, stored->height, error);
    if (image && gesso_image_decode(stored, 0, 0, image->levels[0][0].data, error)) {
        gesso_image_make_upright(stored, 0, image->levels[0][0].data);
    } else {
        gesso_blame(error, file->path);
        gesso_image_destroy(image);
        image = NULL;
    }
    gesso_image_destroy(stored);
    return image;
}

static gesso_image *load_mask(const gesso_model_image *file, gesso_error *error) {
    gesso_image *image = load_pixels(file, error);
    if (!image) {
        return NULL;
    }
    uint8_t *first = image->levels[0][0].data;
    const uint8_t *end = first + image->levels[0][0].size_bytes;
    bool is_opaque = true;
    for (const uint8_t *pixel = first; pixel < end; pixel += GESSO_RGBA_BYTES) {
        is_opaque &= pixel[ALPHA] == UINT8_MAX;
    }
    for (uint8_t *pixel = first; pixel < end; pixel += GESSO_RGBA_BYTES) {
        pixel[ALPHA] = is_opaque ? (uint8_t)((pixel[0] + pixel[1] + pixel[2]) / 3) : pixel[ALPHA];
        memset(pixel, UINT8_MAX, ALPHA);
    }
    return image;
}

/* The two texels on either side of a place along one axis, and the weight of the second. */
typedef struct taps {
    size_t first, second;
    float weight;
} taps;

static taps find_taps(size_t index, size_t count, size_t source_count) {
    double place = fmax(((double)index + 0.5) * (double)source_count / (double)count - 0.5, 0);
    size_t first = (size_t)place;
    return (taps){first, GESSO_MIN(first + 1, source_count - 1), (float)(place - (double)first)};
}

static float mix(float from, float to, float weight) {
    return from + (to - from) * weight;
}

/* Multiplies `product` by `factor`, which is stretched to its size by bilinear filtering. */
static void multiply(const gesso_image_level *product, const gesso_image_level *factor) {
    uint8_t(*pixel)[GESSO_RGBA_BYTES] = (void *)product->data;
    uint8_t(*texels)[GESSO_RGBA_BYTES] = (void *)factor->data;
    for (size_t y = 0; y < product->height; y++) {
        taps rows = find_taps(y, product->height, factor->height);
        uint8_t(*upper)[GESSO_RGBA_BYTES] = texels + rows.first * factor->width;
        uint8_t(*lower)[GESSO_RGBA_BYTES] = texels + rows.second * factor->width;
        for (size_t x = 0; x < product->width; x++, pixel++) {
            taps columns = find_taps(x, product->width, factor->width);
            for (size_t i = 0; i < GESSO_RGBA_BYTES; i++) {
                float above =
                    mix(upper[columns.first][i], upper[columns.second][i], columns.weight);
                float below =
                    mix(lower[columns.first][i], lower[columns.second][i], columns.weight);
                float value = mix(above, below, rows.weight) / UINT8_MAX;
                (*pixel)[i] = (uint8_t)((float)(*pixel)[i] * value + 0.5F);
            }
        }
    }
}

/* The result is as large as the larger of the two, so that neither loses detail. */
static gesso_image *load_masked(const gesso_model_image *file, const gesso_model_image *mask_file,
                                gesso_error *error) {
    gesso_image *color = load_pixels(file, error);
    gesso_image *mask = color ? load_mask(mask_file, error) : NULL;
    gesso_image *image = mask ? create_like(color, GESSO_MAX(color->width, mask->width),
                                            GESSO_MAX(color->height, mask->height), error)
                              : NULL;
    if (image) {
        const gesso_image_level *level = &image->levels[0][0];
        memset(level->data, UINT8_MAX, level->size_bytes);
        multiply(level, &color->levels[0][0]);
        multiply(level, &mask->levels[0][0]);
    } else if (mask) {
        gesso_blame(error, file->path);
    }
    gesso_image_destroy(color);
    gesso_image_destroy(mask);
    return image;
}

gesso_image *gesso_model_load_image(const gesso_model *model, size_t index, gesso_error *error) {
    const gesso_model_image *file = index < model->image_count ? &model->images[index] : NULL;
    if (!file || (file->has_mask && file->mask >= model->image_count)) {
        gesso_fail(error, "the model has no image %zu", file ? file->mask : index);
        return NULL;
    }
    if (file->has_mask) {
        return load_masked(file, &model->images[file->mask], error);
    }
    return file->use == GESSO_MODEL_IMAGE_MASK ? load_mask(file, error) : load_file(file, error);
}
