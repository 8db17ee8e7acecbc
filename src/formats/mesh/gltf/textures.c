/* A material's references to textures: their images, samplers and transforms. */
#include "formats/mesh/gltf/gltf.h"

#include <float.h>
#include <limits.h>
#include <stdio.h>

/* As the specification numbers them. */
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_NEAREST = 9984,
    NEAREST_MIPMAP_LINEAR = 9986,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648
};

static gesso_sampling read_sampler(const gesso_gltf_item *texture) {
    gesso_gltf_item sampler =
        gesso_gltf_at(texture->file, "samplers", gesso_gltf_index(texture, "sampler", "samplers"));
    size_t minify = gesso_gltf_size(&sampler, "minFilter", 0);
    gesso_sampling sampling = {
        .magnify_nearest = gesso_gltf_size(&sampler, "magFilter", 0) == NEAREST,
        .minify_nearest = minify == NEAREST || minify == NEAREST_MIPMAP_NEAREST ||
                          minify == NEAREST_MIPMAP_LINEAR,
        .mipmaps = minify != NEAREST && minify != LINEAR};
    for (size_t axis = 0; axis < 2; axis++) {
        size_t wrap = gesso_gltf_size(&sampler, axis == 0 ? "wrapS" : "wrapT", 0);
        sampling.wrap[axis] = wrap == CLAMP_TO_EDGE     ? GESSO_WRAP_CLAMP
                              : wrap == MIRRORED_REPEAT ? GESSO_WRAP_MIRROR
                                                        : GESSO_WRAP_REPEAT;
    }
    return sampling;
}

static gesso_texture_mapping read_transform(const gesso_gltf_item *transform) {
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    gesso_gltf_numbers(transform, "offset", offset, 2);
    gesso_gltf_numbers(transform, "scale", scale, 2);
    double turn = fmod(gesso_gltf_number(transform, "rotation", 0), 2 * M_PI);
    /* To a mapping, a scale of zeros means none. */
    return (gesso_texture_mapping){{scale[0] != 0 ? (float)scale[0] : FLT_MIN, (float)scale[1]},
                                   {(float)offset[0], (float)offset[1]},
                                   .rotation_degrees = (float)(turn * 180 / M_PI)};
}

/* A build with no WebP takes the fallback, if there is one. */
static size_t find_source(const gesso_gltf_item *texture) {
    gesso_gltf_item webp = gesso_gltf_extension(texture, "EXT_texture_webp");
    bool prefers_webp = GESSO_HAS_WEBP || !gesso_gltf_has(texture, "source");
    size_t source =
        gesso_gltf_index(webp.json && prefers_webp ? &webp : texture, "source", "images");
    if (source == GESSO_NONE) {
        const char *extension =
            json_object_iter_key(json_object_iter(gesso_gltf_member(texture, "extensions").json));
        gesso_gltf_warn(texture, "it has no image%s%.60s; drawn without that texture",
                        extension ? " but that of the unsupported " : "",
                        extension ? extension : "");
    }
    return source;
}

/* Exporters repeat an image for each material, and each copy would be decoded. */
static const gesso_gltf_image *read_embedded(const gesso_gltf_item *image, size_t index,
                                             const char *uri) {
    gesso_gltf *file = image->file;
    gesso_gltf_image *known = &file->images[index];
    if (known->bytes.data) {
        return known;
    }
    known->bytes =
        uri ? gesso_gltf_decode_uri(image, uri)
            : gesso_gltf_view(file, gesso_gltf_required_index(image, "bufferView", "bufferViews"));
    if (file->has_failed) {
        return NULL;
    }
    gesso_text_key key = {.text = {(const char *)known->bytes.data, known->bytes.size}};
    const size_t *first =
        gesso_text_index_add(&file->image_contents, key, index, file->draft->error);
    known->original = first ? *first : index;
    return gesso_gltf_check(file, first != NULL) ? known : NULL;
}

static void use_image(gesso_gltf *file, size_t index, gesso_model_image wanted,
                      gesso_model_texture *texture) {
    gesso_draft *draft = file->draft;
    gesso_gltf_item image = gesso_gltf_at(file, "images", index);
    const char *uri = gesso_gltf_text(&image, "uri", NULL);
    const gesso_gltf_image *embedded =
        uri && !gesso_gltf_is_data_uri(uri) ? NULL : read_embedded(&image, index, uri);
    char label[PATH_MAX];
    snprintf(label, sizeof label, "%.2000s (image %zu)", draft->desc->path,
             embedded ? embedded->original : index);
    wanted.path = embedded ? label : (char *)uri;
    if (file->has_failed || !gesso_draft_use_image(draft, wanted, texture)) {
        file->has_failed = true;
        return;
    }
    gesso_model_image *added = &draft->model.images[texture->image];
    if (embedded && !added->bytes) {
        added->size = embedded->bytes.size;
        added->bytes = gesso_gltf_allocate_own(file, added->size + GESSO_BYTES_PADDING, 1);
        if (added->bytes) {
            memcpy(added->bytes, embedded->bytes.data, added->size);
            memset(added->bytes + added->size, 0, GESSO_BYTES_PADDING);
        }
    }
}

void gesso_gltf_read_texture(const gesso_gltf_item *item, const char *key, gesso_model_image wanted,
                             gesso_model_texture *texture, size_t *set) {
    gesso_gltf *file = item->file;
    gesso_gltf_item reference = gesso_gltf_member(item, key);
    if (!reference.json) {
        return;
    }
    gesso_gltf_item stated =
        gesso_gltf_at(file, "textures", gesso_gltf_required_index(&reference, "index", "textures"));
    size_t source = find_source(&stated);
    if (source == GESSO_NONE) {
        return;
    }
    use_image(file, source, wanted, texture);
    gesso_gltf_item transform = gesso_gltf_extension(&reference, "KHR_texture_transform");
    texture->sampling = read_sampler(&stated);
    texture->mapping = read_transform(&transform);
    *set = gesso_gltf_size(&transform, "texCoord", gesso_gltf_size(&reference, "texCoord", 0));
}
