/* Imagination's PVR container, versions 2 and 3. */
#include "formats/image/codecs.h"

enum {
    HEADER_BYTES = 52
};

/* Offsets in the header. */
enum {
    V2_HEIGHT = 4,
    V2_WIDTH = 8,
    V2_EXTRA_LEVELS = 12,
    V2_FLAGS = 16,
    V2_ALPHA_MASK = 40,
    V2_TAG = 44,
    V2_SURFACES = 48,

    V3_FLAGS = 4,
    V3_PIXEL_FORMAT = 8,
    V3_CHANNEL_TYPE = 20,
    V3_HEIGHT = 24,
    V3_WIDTH = 28,
    V3_DEPTH = 32,
    V3_SURFACES = 36,
    V3_FACES = 40,
    V3_LEVELS = 44,
    V3_METADATA_BYTES = 48
};

enum {
    V2_CODEC_BITS = 0xff,
    V2_TWIDDLED = 0x200,
    V2_CUBE_MAP = 0x1000,
    V2_VOLUME = 0x4000,
    V2_HAS_ALPHA = 0x8000,
    V2_FLIPPED = 0x10000,

    V3_MAGIC = 0x03525650,
    V3_PREMULTIPLIED = 0x2,
    /* Below this, odd channel types are signed integers and even ones unsigned. */
    V3_FIRST_FLOAT_TYPE = 12,
    V3_RECORD_HEAD_BYTES = 12,
    V3_KEY_FACE_ORDER = 2,
    V3_KEY_ORIENTATION = 3
};

static const char CUBE_FACE_LETTERS[] = "XxYyZz";

static bool find_v2_faces(gesso_container *container, gesso_span data, const gesso_image *image,
                          gesso_error *error) {
    for (size_t face = 0; face < image->faces; face++) {
        for (size_t level = 0; level < image->mip_levels; level++) {
            size_t size = gesso_container_face_bytes(container, image, level);
            if (!gesso_span_take(&data, size, &container->faces[level][face])) {
                return gesso_fail_cut_short(error);
            }
        }
    }
    return true;
}

static bool read_v2(gesso_span header, gesso_span data, bool header_only, gesso_image *image,
                    gesso_error *error) {
    if (gesso_span_u32(header, 0) != HEADER_BYTES || memcmp(header.data + V2_TAG, "PVR!", 4) != 0) {
        return gesso_fail(error, "not a PNG, JPEG, PVR or KTX image");
    }
    uint32_t flags = gesso_span_u32(header, V2_FLAGS);
    uint32_t surfaces = gesso_span_u32(header, V2_SURFACES);
    image->width = gesso_span_u32(header, V2_WIDTH);
    image->height = gesso_span_u32(header, V2_HEIGHT);
    image->mip_levels = (size_t)gesso_span_u32(header, V2_EXTRA_LEVELS) + 1;
    image->flip_y = flags & V2_FLIPPED;
    gesso_container container = {0};
    if (flags & V2_VOLUME) {
        container.depth = surfaces;
    } else if (flags & V2_CUBE_MAP || surfaces == GESSO_IMAGE_CUBE_FACES) {
        image->faces = surfaces > 1 ? surfaces : GESSO_IMAGE_CUBE_FACES;
    } else {
        container.array_length = surfaces;
    }
    gesso_container_set_codec(&container, GESSO_CODEC_PVR2, flags & V2_CODEC_BITS, image);
    if (gesso_image_is_pvrtc(image)) {
        image->has_alpha = flags & V2_HAS_ALPHA || gesso_span_u32(header, V2_ALPHA_MASK);
    } else if (image->pixel_format == GESSO_IMAGE_RGBA8 && flags & V2_TWIDDLED) {
        gesso_container_refuse_codec(&container, "twiddled", image);
    }
    return gesso_container_read(&container, find_v2_faces, data, header_only, image, error);
}

/* Fills in the face that each stored one is. */
static bool order_faces(gesso_span letters, size_t faces[GESSO_IMAGE_CUBE_FACES],
                        gesso_error *error) {
    for (size_t face = 0; face < GESSO_IMAGE_CUBE_FACES; face++) {
        const uint8_t *letter = memchr(letters.data, CUBE_FACE_LETTERS[face], letters.size);
        if (!letter || letters.size != GESSO_IMAGE_CUBE_FACES) {
            return gesso_fail(error, "the cube map's face order does not name each face once");
        }
        faces[letter - letters.data] = face;
    }
    return true;
}

static bool find_v3_faces(gesso_container *container, gesso_span data, const gesso_image *image,
                          gesso_error *error) {
    size_t order[GESSO_IMAGE_CUBE_FACES] = {0, 1, 2, 3, 4, 5};
    if (image->faces > 1 && container->face_order.data &&
        !order_faces(container->face_order, order, error)) {
        return false;
    }
    for (size_t level = 0; level < image->mip_levels; level++) {
        size_t size = gesso_container_face_bytes(container, image, level);
        for (size_t i = 0; i < image->faces; i++) {
            if (!gesso_span_take(&data, size, &container->faces[level][order[i]])) {
                return gesso_fail_cut_short(error);
            }
        }
    }
    return true;
}

static bool read_metadata(gesso_span metadata, gesso_container *container, gesso_image *image,
                          gesso_error *error) {
    for (gesso_span head; gesso_span_take(&metadata, V3_RECORD_HEAD_BYTES, &head);) {
        gesso_span value;
        if (!gesso_span_take(&metadata, gesso_span_u32(head, 8), &value)) {
            return gesso_fail(error, "a metadata record runs past the end of the metadata");
        }
        if (gesso_span_u32(head, 0) != V3_MAGIC && !gesso_span_starts_with(head, "PVR\x03")) {
            continue;
        }
        if (gesso_span_u32(head, 4) == V3_KEY_ORIENTATION) {
            image->flip_x = gesso_span_number(value, 0, 1);
            image->flip_y = gesso_span_number(value, 1, 1);
        } else if (gesso_span_u32(head, 4) == V3_KEY_FACE_ORDER) {
            container->face_order = value;
        }
    }
    return true;
}

static void set_v3_codec(gesso_span header, gesso_container *container, gesso_image *image) {
    uint64_t first = gesso_span_u32(header, V3_PIXEL_FORMAT);
    uint64_t second = gesso_span_u32(header, V3_PIXEL_FORMAT + 4);
    uint64_t code = header.is_big_endian ? first << 32 | second : second << 32 | first;
    gesso_container_set_codec(container, GESSO_CODEC_PVR3, code, image);
    uint32_t type = gesso_span_u32(header, V3_CHANNEL_TYPE);
    bool is_float = type >= V3_FIRST_FLOAT_TYPE;
    bool is_signed = !is_float && type % 2 == 1;
    if (image->pixel_format == GESSO_IMAGE_RGBA8 && (is_float || is_signed)) {
        gesso_container_refuse_codec(container, is_float ? "floating-point" : "signed", image);
    } else if (image->pixel_format == GESSO_IMAGE_EAC_R11 && is_signed) {
        image->pixel_format = GESSO_IMAGE_EAC_R11_SIGNED;
    } else if (image->pixel_format == GESSO_IMAGE_EAC_RG11 && is_signed) {
        image->pixel_format = GESSO_IMAGE_EAC_RG11_SIGNED;
    }
}

static bool read_v3(gesso_span header, gesso_span data, bool header_only, gesso_image *image,
                    gesso_error *error) {
    image->width = gesso_span_u32(header, V3_WIDTH);
    image->height = gesso_span_u32(header, V3_HEIGHT);
    image->mip_levels = GESSO_MAX(gesso_span_u32(header, V3_LEVELS), 1);
    image->faces = GESSO_MAX(gesso_span_u32(header, V3_FACES), 1);
    image->premultiplied = gesso_span_u32(header, V3_FLAGS) & V3_PREMULTIPLIED;
    gesso_container container = {.depth = gesso_span_u32(header, V3_DEPTH),
                                 .array_length = gesso_span_u32(header, V3_SURFACES)};
    set_v3_codec(header, &container, image);
    gesso_span metadata;
    if (!gesso_span_take(&data, gesso_span_u32(header, V3_METADATA_BYTES), &metadata)) {
        return gesso_fail_cut_short(error);
    }
    return read_metadata(metadata, &container, image, error) &&
           gesso_container_read(&container, find_v3_faces, data, header_only, image, error);
}

bool gesso_pvr_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                    gesso_error *error) {
    file.is_big_endian = gesso_span_starts_with(file, "\x03RVP");
    gesso_span header;
    if (!gesso_span_take(&file, HEADER_BYTES, &header)) {
        return gesso_fail_cut_short(error);
    }
    return gesso_span_u32(header, 0) == V3_MAGIC
               ? read_v3(header, file, desc->header_only, image, error)
               : read_v2(header, file, desc->header_only, image, error);
}
