#include "formats/image/codecs.h"

#include <inttypes.h>
#include <stdio.h>

/* A key of `count` codes in a row. With none, the container has no such codec. */
typedef struct code_range {
    uint64_t first, count;
} code_range;

struct gesso_codec {
    const char *name;
    code_range codes[GESSO_CODEC_KEY_COUNT];
    gesso_image_pixel_format pixel_format;
    bool has_alpha;
    /* The rest describes an uncompressed texel, read as one little-endian number. */
    uint8_t texel_bytes;
    /* Stored in the file's byte order, not as a run of bytes. */
    bool is_packed;
    /* For red, green, blue and alpha. With no bits, a colour is 0 and alpha is 255. */
    uint8_t shifts[4], bits[4];
};

// clang-format off
#define NONE {0, 0}
#define ONE(code) {code, 1}
/* PVR 3 spells an uncompressed format as four channel letters and four bit counts. */
#define SPELT(a, b, c, d, bits) ONE((uint64_t)(bits) << 32 | (d) << 24 | (c) << 16 | (b) << 8 | (a))
#define BYTES(format) ONE(GESSO_KTX_PLAIN(format, 0x1401))
#define PACKED(format, type) ONE(GESSO_KTX_PLAIN(format, type))
#define AS(format, alpha) .pixel_format = GESSO_IMAGE_##format, .has_alpha = (alpha)

/* The codes are those of PVR 2, PVR 3 and KTX. sRGB variants have the same bits. */
static const gesso_codec codecs[] = {
    {"RGBA8888", {ONE(0x12), SPELT('r', 'g', 'b', 'a', 0x08080808), BYTES(0x1908)},
     AS(RGBA8, true), 4, false, {0, 8, 16, 24}, {8, 8, 8, 8}},
    {"BGRA8888", {ONE(0x1a), SPELT('b', 'g', 'r', 'a', 0x08080808), BYTES(0x80e1)},
     AS(RGBA8, true), 4, false, {16, 8, 0, 24}, {8, 8, 8, 8}},
    {"RGB888", {ONE(0x15), SPELT('r', 'g', 'b', 0, 0x080808), BYTES(0x1907)},
     AS(RGBA8, false), 3, false, {0, 8, 16}, {8, 8, 8}},
    {"RGBA4444", {ONE(0x10), SPELT('r', 'g', 'b', 'a', 0x04040404), PACKED(0x1908, 0x8033)},
     AS(RGBA8, true), 2, true, {12, 8, 4, 0}, {4, 4, 4, 4}},
    {"RGBA5551", {ONE(0x11), SPELT('r', 'g', 'b', 'a', 0x01050505), PACKED(0x1908, 0x8034)},
     AS(RGBA8, true), 2, true, {11, 6, 1, 0}, {5, 5, 5, 1}},
    {"RGB565", {ONE(0x13), SPELT('r', 'g', 'b', 0, 0x050605), PACKED(0x1907, 0x8363)},
     AS(RGBA8, false), 2, true, {11, 5, 0}, {5, 6, 5}},
    {"RGB555", {ONE(0x14), NONE, NONE},
     AS(RGBA8, false), 2, true, {11, 6, 1}, {5, 5, 5}},
    {"LA88", {ONE(0x17), SPELT('l', 'a', 0, 0, 0x0808), BYTES(0x190a)},
     AS(RGBA8, true), 2, false, {0, 0, 0, 8}, {8, 8, 8, 8}},
    {"L8", {ONE(0x16), SPELT('l', 0, 0, 0, 8), BYTES(0x1909)},
     AS(RGBA8, false), 1, false, {0}, {8, 8, 8}},
    {"L8", {NONE, SPELT('i', 0, 0, 0, 8), NONE},
     AS(RGBA8, false), 1, false, {0}, {8, 8, 8}},
    {"A8", {ONE(0x1b), SPELT('a', 0, 0, 0, 8), BYTES(0x1906)},
     AS(RGBA8, true), 1, false, {0}, {0, 0, 0, 8}},

    {"PVRTC1 2bpp", {ONE(0x18), ONE(0), ONE(0x8c01)}, AS(PVRTC1_2BPP, false)},
    {"PVRTC1 2bpp", {ONE(0x0c), NONE, ONE(0x8a54)}, AS(PVRTC1_2BPP, false)},
    {"PVRTC1 2bpp", {NONE, ONE(1), ONE(0x8c03)}, AS(PVRTC1_2BPP, true)},
    {"PVRTC1 2bpp", {NONE, NONE, ONE(0x8a56)}, AS(PVRTC1_2BPP, true)},
    {"PVRTC1 4bpp", {ONE(0x19), ONE(2), ONE(0x8c00)}, AS(PVRTC1_4BPP, false)},
    {"PVRTC1 4bpp", {ONE(0x0d), NONE, ONE(0x8a55)}, AS(PVRTC1_4BPP, false)},
    {"PVRTC1 4bpp", {NONE, ONE(3), ONE(0x8c02)}, AS(PVRTC1_4BPP, true)},
    {"PVRTC1 4bpp", {NONE, NONE, ONE(0x8a57)}, AS(PVRTC1_4BPP, true)},
    {"ETC1", {ONE(0x36), ONE(6), ONE(0x8d64)}, AS(ETC2_RGB, false)},
    {"ETC2 RGB", {NONE, ONE(22), {0x9274, 2}}, AS(ETC2_RGB, false)},
    {"ETC2 RGB A1", {NONE, ONE(24), {0x9276, 2}}, AS(ETC2_RGB_A1, true)},
    {"ETC2 RGBA", {NONE, ONE(23), {0x9278, 2}}, AS(ETC2_RGBA, true)},
    {"EAC R11", {NONE, ONE(25), ONE(0x9270)}, AS(EAC_R11, false)},
    {"EAC R11", {NONE, NONE, ONE(0x9271)}, AS(EAC_R11_SIGNED, false)},
    {"EAC RG11", {NONE, ONE(26), ONE(0x9272)}, AS(EAC_RG11, false)},
    {"EAC RG11", {NONE, NONE, ONE(0x9273)}, AS(EAC_RG11_SIGNED, false)},

    {"PVRTC2 2bpp", {ONE(0x1d), ONE(4), ONE(0x9137)}, AS(UNSUPPORTED, true)},
    {"PVRTC2 4bpp", {ONE(0x1c), ONE(5), ONE(0x9138)}, AS(UNSUPPORTED, true)},
    {"DXT1", {ONE(0x20), ONE(7), {0x83f0, 2}}, AS(UNSUPPORTED, false)},
    {"DXT2", {ONE(0x21), ONE(8), NONE}, AS(UNSUPPORTED, true)},
    {"DXT3", {ONE(0x22), ONE(9), ONE(0x83f2)}, AS(UNSUPPORTED, true)},
    {"DXT4", {ONE(0x23), ONE(10), NONE}, AS(UNSUPPORTED, true)},
    {"DXT5", {ONE(0x24), ONE(11), ONE(0x83f3)}, AS(UNSUPPORTED, true)},
    {"sRGB DXT", {NONE, NONE, {0x8c4c, 4}}, AS(UNSUPPORTED, true)},
    {"BC4", {NONE, ONE(12), {0x8dbb, 2}}, AS(UNSUPPORTED, false)},
    {"BC5", {NONE, ONE(13), {0x8dbd, 2}}, AS(UNSUPPORTED, false)},
    {"BC6", {NONE, ONE(14), {0x8e8e, 2}}, AS(UNSUPPORTED, false)},
    {"BC7", {NONE, ONE(15), {0x8e8c, 2}}, AS(UNSUPPORTED, true)},
    {"ASTC", {NONE, {27, 24}, {0x93b0, 0x3a}}, AS(UNSUPPORTED, true)},
};
// clang-format on

static void name_unknown_codec(gesso_codec_key key, uint64_t code, gesso_image *image) {
    uint32_t low = (uint32_t)code;
    uint32_t high = (uint32_t)(code >> 32);
    if (high == 0) {
        snprintf(image->codec, sizeof image->codec, "pixel format 0x%" PRIx32, low);
    } else if (key == GESSO_CODEC_KTX) {
        snprintf(image->codec, sizeof image->codec, "GL format 0x%" PRIx32 " of type 0x%" PRIx32,
                 low, high);
    } else {
        int length = snprintf(image->codec, sizeof image->codec, "pixel format ");
        for (; high; low >>= 8, high >>= 8) {
            int letter = (uint8_t)low >= 'a' && (uint8_t)low <= 'z' ? (uint8_t)low : '?';
            length += snprintf(image->codec + length, sizeof image->codec - (size_t)length, "%c%d",
                               letter, (uint8_t)high);
        }
    }
}

void gesso_container_set_codec(gesso_container *container, gesso_codec_key key, uint64_t code,
                               gesso_image *image) {
    for (const gesso_codec *codec = codecs; codec < codecs + GESSO_COUNT(codecs); codec++) {
        if (code - codec->codes[key].first < codec->codes[key].count) {
            container->codec = codec;
            image->pixel_format = codec->pixel_format;
            image->has_alpha = codec->has_alpha;
            snprintf(image->codec, sizeof image->codec, "%s", codec->name);
            return;
        }
    }
    image->pixel_format = GESSO_IMAGE_UNSUPPORTED;
    name_unknown_codec(key, code, image);
}

void gesso_container_refuse_codec(const gesso_container *container, const char *adjective,
                                  gesso_image *image) {
    image->pixel_format = GESSO_IMAGE_UNSUPPORTED;
    snprintf(image->codec, sizeof image->codec, "%s %s", adjective, container->codec->name);
}

size_t gesso_container_face_bytes(const gesso_container *container, const gesso_image *image,
                                  size_t level) {
    if (image->pixel_format != GESSO_IMAGE_RGBA8) {
        return gesso_image_level_bytes(image, level);
    }
    size_t alignment = GESSO_MAX(container->row_alignment, 1);
    size_t row_bytes = gesso_level_side(image->width, level) * container->codec->texel_bytes;
    return gesso_divide_up(row_bytes, alignment) * alignment *
           gesso_level_side(image->height, level);
}

/* Each channel's values widened to 8 bits by repeating their bits. */
typedef struct widening {
    uint8_t values[4][256];
    uint8_t shifts[4];
} widening;

static widening make_widening(const gesso_codec *codec) {
    widening result;
    for (size_t channel = 0; channel < 4; channel++) {
        unsigned bits = codec->bits[channel];
        result.shifts[channel] = codec->shifts[channel];
        for (unsigned low_byte = 0; low_byte < 256; low_byte++) {
            uint8_t wide = (uint8_t)(low_byte << (8 - bits));
            for (unsigned filled = bits; filled > 0 && filled < 8; filled *= 2) {
                wide |= (uint8_t)(wide >> filled);
            }
            result.values[channel][low_byte] = bits == 0 && channel == 3 ? 255 : wide;
        }
    }
    return result;
}

/* Inlined for each size of texel. */
static inline __attribute__((always_inline)) void
widen_row(const widening *table, gesso_span row, size_t texel_bytes, uint8_t *restrict rgba) {
    for (gesso_span stored; gesso_span_take(&row, texel_bytes, &stored); rgba += GESSO_RGBA_BYTES) {
        uint32_t texel = gesso_span_number(stored, 0, texel_bytes);
        for (size_t channel = 0; channel < 4; channel++) {
            rgba[channel] = table->values[channel][(uint8_t)(texel >> table->shifts[channel])];
        }
    }
}

static void widen_face(const gesso_codec *codec, gesso_span stored, gesso_image_level *level) {
    widening table = make_widening(codec);
    size_t stride = stored.size / level->height;
    for (size_t y = 0; y < level->height; y++) {
        gesso_span row = {stored.data + y * stride, level->width * codec->texel_bytes,
                          stored.is_big_endian && codec->is_packed};
        uint8_t *rgba = level->data + y * level->width * GESSO_RGBA_BYTES;
        switch (codec->texel_bytes) {
        case 1:
            widen_row(&table, row, 1, rgba);
            break;
        case 2:
            widen_row(&table, row, 2, rgba);
            break;
        case 3:
            widen_row(&table, row, 3, rgba);
            break;
        default:
            widen_row(&table, row, 4, rgba);
        }
    }
}

static void copy_faces(const gesso_container *container, gesso_image *image) {
    const gesso_codec *codec = container->codec;
    bool is_ready = image->pixel_format != GESSO_IMAGE_RGBA8 ||
                    (codec->texel_bytes == GESSO_RGBA_BYTES && codec->shifts[0] == 0);
    for (size_t level = 0; level < image->mip_levels; level++) {
        for (size_t face = 0; face < image->faces; face++) {
            gesso_span stored = container->faces[level][face];
            if (is_ready) {
                memcpy(image->levels[level][face].data, stored.data, stored.size);
            } else {
                widen_face(codec, stored, &image->levels[level][face]);
            }
        }
    }
}

bool gesso_container_read(gesso_container *container, gesso_face_finder *find, gesso_span data,
                          bool header_only, gesso_image *image, gesso_error *error) {
    if (container->depth > 1) {
        return gesso_fail(error, "volume textures are not supported");
    }
    if (container->array_length > 1) {
        return gesso_fail(error, "texture arrays are not supported");
    }
    if (!gesso_image_check_shape(image, error)) {
        return false;
    }
    if (image->pixel_format == GESSO_IMAGE_UNSUPPORTED) {
        return header_only || gesso_fail(error, "%s is not supported", image->codec);
    }
    if (!find(container, data, image, error)) {
        return false;
    }
    if (header_only) {
        return true;
    }
    if (!gesso_image_allocate(image, error)) {
        return false;
    }
    copy_faces(container, image);
    return true;
}
