/* Decoding a model's image for its use, and joining it with its mask. */
#include "base/error.h"
#include "base/srgb.h"
#include "formats/image/reader.h"
#include "formats/mesh/specular.h"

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
        const gesso_image_level *level = &image->levels[0][0];
        gesso_image_make_upright(stored, 0, level->data);
        for (size_t i = ALPHA; file->use == GESSO_MODEL_IMAGE_OPAQUE && i < level->size_bytes;
             i += GESSO_RGBA_BYTES) {
            level->data[i] = UINT8_MAX;
        }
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
        if (file->use == GESSO_MODEL_IMAGE_TRANSMISSION) {
            pixel[ALPHA] = (uint8_t)(UINT8_MAX + 0.5F - file->factors[0] * (float)pixel[0]);
        }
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

/* White with no source. */
static gesso_image *stretch(const gesso_image *like, const gesso_image *source, size_t width,
                            size_t height, gesso_error *error) {
    gesso_image *image = create_like(like, width, height, error);
    if (image) {
        const gesso_image_level *level = &image->levels[0][0];
        bool fits = source && source->width == width && source->height == height;
        if (fits) {
            memcpy(level->data, source->levels[0][0].data, level->size_bytes);
        } else {
            memset(level->data, UINT8_MAX, level->size_bytes);
        }
        if (source && !fits) {
            multiply(level, &source->levels[0][0]);
        }
    }
    return image;
}

/* Writes over the diffuse map. */
static void convert_specular(const gesso_model_image *file, const gesso_image_level *diffuse_map,
                             const gesso_image_level *specular_map) {
    gesso_srgb_table table;
    gesso_srgb_table_make(&table);
    for (size_t at = 0; at < diffuse_map->size_bytes; at += GESSO_RGBA_BYTES) {
        uint8_t *pixel = diffuse_map->data + at;
        const uint8_t *shine = specular_map->data + at;
        float diffuse[3];
        float specular[3];
        float base[3];
        for (size_t i = 0; i < 3; i++) {
            diffuse[i] = file->factors[i] * table.light[pixel[i]] / GESSO_FULL_LIGHT;
            specular[i] = file->factors[3 + i] * table.light[shine[i]] / GESSO_FULL_LIGHT;
        }
        float metallic = gesso_metallic_from_specular(diffuse, specular, base);
        if (file->use == GESSO_MODEL_IMAGE_SPECULAR_METAL) {
            pixel[0] = pixel[ALPHA] = UINT8_MAX;
            pixel[1] = (uint8_t)(UINT8_MAX + 0.5F - file->factors[6] * (float)shine[ALPHA]);
            pixel[2] = (uint8_t)(metallic * UINT8_MAX + 0.5F);
            continue;
        }
        for (size_t i = 0; i < 3; i++) {
            pixel[i] = gesso_srgb_table_encode(&table, base[i]);
        }
    }
}

static gesso_image *load_specular(const gesso_model_image *file,
                                  const gesso_model_image *diffuse_file, gesso_error *error) {
    gesso_image *specular = load_pixels(file, error);
    gesso_image *diffuse = specular && diffuse_file ? load_pixels(diffuse_file, error) : NULL;
    gesso_image *image = NULL;
    if (specular && (diffuse || !diffuse_file)) {
        size_t width = GESSO_MAX(specular->width, diffuse ? diffuse->width : 0);
        size_t height = GESSO_MAX(specular->height, diffuse ? diffuse->height : 0);
        gesso_image *fitted = stretch(specular, specular, width, height, error);
        image = fitted ? stretch(specular, diffuse, width, height, error) : NULL;
        if (image) {
            convert_specular(file, &image->levels[0][0], &fitted->levels[0][0]);
        } else {
            gesso_blame(error, file->path);
        }
        gesso_image_destroy(fitted);
    }
    gesso_image_destroy(specular);
    gesso_image_destroy(diffuse);
    return image;
}

gesso_image *gesso_model_load_image(const gesso_model *model, size_t index, gesso_error *error) {
    const gesso_model_image *file = index < model->image_count ? &model->images[index] : NULL;
    if (!file || (file->has_mask && file->mask >= model->image_count)) {
        gesso_fail(error, "the model has no image %zu", file ? file->mask : index);
        return NULL;
    }
    const gesso_model_image *mask = file->has_mask ? &model->images[file->mask] : NULL;
    if (file->use >= GESSO_MODEL_IMAGE_SPECULAR_COLOR) {
        return load_specular(file, mask, error);
    }
    if (mask) {
        return load_masked(file, mask, error);
    }
    if (file->use == GESSO_MODEL_IMAGE_MASK || file->use == GESSO_MODEL_IMAGE_TRANSMISSION) {
        return load_mask(file, error);
    }
    return (file->use == GESSO_MODEL_IMAGE_OPAQUE ? load_pixels : load_file)(file, error);
}
