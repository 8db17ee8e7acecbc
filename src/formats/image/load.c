/* The table of image formats, and finding a file's reader by its content. */
#include "base/error.h"
#include "formats/format.h"
#include "formats/image/deflate.h"
#include "formats/image/reader.h"
#include "os/decompress.h"

#include <stdlib.h>

enum {
    /* As stored, and once inflated. */
    MOST_FILE_BYTES = 1 << 30,
    MOST_SIGNATURES = 3,
    CCZ_HEADER_BYTES = 16,
    CCZ_METHOD_OFFSET = 4,
    CCZ_SIZE_OFFSET = 12
};

/* ".ktx2" is here so that such a file is told what it is. */
static const struct {
    gesso_format format;
    const char *signatures[MOST_SIGNATURES];
    gesso_image_reader *read;
} formats[] = {
    {{"png", {".png"}}, {"\x89PNG"}, gesso_png_read},
    {{"jpeg", {".jpg", ".jpeg", ".jpe", ".jfif"}}, {"\xff\xd8"}, gesso_jpeg_read},
    {{"pvr", {".pvr", ".pvr.ccz", ".ccz"}}, {"PVR\x03", "\x03RVP", "\x34"}, gesso_pvr_read},
    {{"ktx", {".ktx", ".ktx2"}}, {"\xabKTX 11"}, gesso_ktx_read},
    {{"webp", {".webp"}}, {"RIFF"}, gesso_webp_read},
    {{"tga", {".tga"}}, {NULL}, gesso_tga_read},
};

static const struct {
    const char *signature, *name;
} unsupported[] = {
    {"\xabKTX 20", "KTX 2"},   {"CCZp", "encrypted CCZ"},
    {"PVRT", "Dreamcast PVR"}, {"GBIX", "Dreamcast PVR"},
    {"DDS ", "DDS"},           {"\x13\xab\xa1\x5c", "ASTC"},
    {"GIF8", "GIF"},           {"BM", "BMP"},
    {"II*", "TIFF"},           {"MM", "TIFF"},
};

const char *gesso_image_format(const char *path, const char *format) {
    const gesso_format *found = GESSO_FIND_FORMAT(formats, path, format);
    return found ? found->name : NULL;
}

static bool read_content(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                         gesso_error *error) {
    /* First, because its first byte may be that of PVR 2. */
    if (gesso_is_tga(file)) {
        image->format = "tga";
        return gesso_tga_read(file, desc, image, error);
    }
    for (size_t i = 0; i < GESSO_COUNT(formats); i++) {
        for (size_t j = 0; j < MOST_SIGNATURES && formats[i].signatures[j]; j++) {
            if (gesso_span_starts_with(file, formats[i].signatures[j])) {
                image->format = formats[i].format.name;
                return formats[i].read(file, desc, image, error);
            }
        }
    }
    for (size_t i = 0; i < GESSO_COUNT(unsupported); i++) {
        if (gesso_span_starts_with(file, unsupported[i].signature)) {
            return gesso_fail(error, "%s is not supported", unsupported[i].name);
        }
    }
    return gesso_fail(error, file.size ? "not a PNG, JPEG, WebP, TGA, PVR or KTX image"
                                       : "the file is empty");
}

static bool inflate_ccz(gesso_span file, gesso_bytes *content, gesso_error *error) {
    gesso_span header;
    file.is_big_endian = true;
    if (!gesso_span_take(&file, CCZ_HEADER_BYTES, &header)) {
        return gesso_fail_cut_short(error);
    }
    uint32_t method = gesso_span_number(header, CCZ_METHOD_OFFSET, 2);
    size_t size = gesso_span_u32(header, CCZ_SIZE_OFFSET);
    if (method != 0) {
        return gesso_fail(error, "CCZ compression method %u is not supported", method);
    }
    if (size > MOST_FILE_BYTES) {
        return gesso_fail(error, "inflates past the limit of %d MB", MOST_FILE_BYTES >> 20);
    }
    return gesso_inflate(file, size, content, error) &&
           (content->size == size ||
            gesso_fail(error, "the CCZ data is %zu bytes, but its header says %zu", content->size,
                       size));
}

static bool unwrap_and_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                            gesso_error *error) {
    if (file.size > MOST_FILE_BYTES) {
        return gesso_fail(error, "larger than the limit of %d MB", MOST_FILE_BYTES >> 20);
    }
    if (!gesso_span_starts_with(file, "CCZ!")) {
        return read_content(file, desc, image, error);
    }
    gesso_bytes content = {0};
    bool ok = inflate_ccz(file, &content, error);
    gesso_span inflated = {.data = content.data, .size = content.size};
    ok = ok && read_content(inflated, desc, image, error);
    free(content.data);
    return ok;
}

static gesso_image *load_bytes(gesso_span file, const char *name, const gesso_image_desc *desc,
                               gesso_error *error) {
    gesso_image *image = gesso_allocate(1, sizeof *image, error);
    if (image) {
        image->mip_levels = 1;
        image->faces = 1;
    }
    if (!image || !unwrap_and_read(file, desc, image, error)) {
        gesso_blame(error, name);
        gesso_image_destroy(image);
        return NULL;
    }
    return image;
}

gesso_image *gesso_image_load(const gesso_image_desc *desc, gesso_error *error) {
    const char *name = desc->path ? desc->path : "image";
    if (desc->format && !gesso_image_format(NULL, desc->format)) {
        gesso_fail_at(error, name, 0, "'%s' is not an image format", desc->format);
        return NULL;
    }
    if (desc->bytes && !gesso_compression_of(desc->bytes, desc->size_bytes)) {
        gesso_span file = {.data = desc->bytes, .size = desc->size_bytes};
        return load_bytes(file, name, desc, error);
    }
    if (!desc->bytes && !desc->path) {
        gesso_fail(error, "an image needs a path or bytes");
        return NULL;
    }
    gesso_input *input = desc->bytes
                             ? gesso_input_from_bytes(desc->bytes, desc->size_bytes, name, error)
                             : gesso_input_open(desc->path, error);
    gesso_bytes bytes = {0};
    bool ok = input && gesso_input_read_all(input, MOST_FILE_BYTES, &bytes, error);
    gesso_input_close(input);
    gesso_span file = {.data = bytes.data, .size = bytes.size};
    gesso_image *image = ok ? load_bytes(file, name, desc, error) : NULL;
    free(bytes.data);
    return image;
}
