#include "base/error.h"
#include "base/memory.h"
#include "formats/format.h"
#include "formats/image/strips.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* JPEG's field has 16 bits. */
    MOST_DOTS_PER_INCH = UINT16_MAX
};

static const struct {
    gesso_format format;
    const gesso_encoder *encoder;
} formats[] = {
    {{"png", {".png"}}, &gesso_png_encoder},
    {{"jpeg", {".jpg", ".jpeg"}}, &gesso_jpeg_encoder},
    {{"pfm", {".pfm"}}, &gesso_pfm_encoder},
};

struct gesso_image_writer {
    gesso_encoding encoding;
    gesso_strips *strips;
    size_t rows_written;
    bool has_failed;
    char path[];
};

/* The last suffix is matched as a name, because a path would match with ".gz" on it too. */
static const char *format_name(const gesso_image_writer_desc *desc) {
    if (desc->format) {
        return desc->format;
    }
    if (strcmp(desc->path, "-") == 0) {
        return desc->is_depth ? "pfm" : "png";
    }
    const char *dot = strrchr(desc->path, '.');
    return dot ? dot + 1 : "";
}

static const gesso_encoder *find_encoder(const gesso_image_writer_desc *desc, gesso_error *error) {
    for (size_t i = 0; i < GESSO_COUNT(formats); i++) {
        if (formats[i].encoder->is_depth == desc->is_depth &&
            gesso_format_matches(&formats[i].format, NULL, format_name(desc))) {
            const char *lacks = formats[i].encoder->lacks;
            if (lacks) {
                gesso_fail_at(error, desc->path, 0, "%s, which this build lacks", lacks);
            }
            return lacks ? NULL : formats[i].encoder;
        }
    }
    gesso_fail_at(error, desc->path, 0, "%s",
                  desc->is_depth ? "depth can be written only as .pfm"
                                 : "a picture can be written only as .png, .jpg or .jpeg");
    return NULL;
}

static bool check_desc(const gesso_image_writer_desc *desc, size_t longest_side,
                       gesso_error *error) {
    if (GESSO_MIN(desc->width, desc->height) == 0 ||
        GESSO_MAX(desc->width, desc->height) > longest_side) {
        return gesso_fail_at(error, desc->path, 0,
                             "cannot write %zux%zu pixels: each side must be from 1 to %zu",
                             desc->width, desc->height, longest_side);
    }
    double dots = desc->dots_per_inch;
    return dots == 0 || (dots >= 1 && dots <= MOST_DOTS_PER_INCH) ||
           gesso_fail_at(error, desc->path, 0, "dots per inch must be from 1 to %d",
                         MOST_DOTS_PER_INCH);
}

static gesso_image_writer *allocate_writer(const gesso_image_writer_desc *desc, const char *path,
                                           gesso_error *error) {
    size_t path_size = strlen(path) + 1;
    gesso_image_writer *writer = gesso_allocate(1, sizeof *writer + path_size, error);
    if (!writer) {
        gesso_blame(error, path);
        return NULL;
    }
    writer->encoding.desc = *desc;
    writer->encoding.desc.path = memcpy(writer->path, path, path_size);
    return writer;
}

gesso_image_writer *gesso_image_writer_create(const gesso_image_writer_desc *desc,
                                              gesso_error *error) {
    if (desc->pixels) {
        return allocate_writer(desc, "the picture in memory", error);
    }
    if (!desc->path || !desc->path[0]) {
        gesso_fail(error, "the name of the image file to write is empty");
        return NULL;
    }
    const gesso_encoder *encoder = find_encoder(desc, error);
    if (!encoder || !check_desc(desc, encoder->longest_side, error)) {
        return NULL;
    }
    gesso_image_writer *writer = allocate_writer(desc, desc->path, error);
    if (!writer) {
        return NULL;
    }
    writer->encoding.output = gesso_output_open(writer->path, error);
    if (writer->encoding.output) {
        writer->strips = gesso_strips_create(encoder, &writer->encoding, error);
    }
    if (!writer->strips) {
        gesso_image_writer_destroy(writer);
        return NULL;
    }
    return writer;
}

void gesso_image_writer_destroy(gesso_image_writer *writer) {
    if (!writer) {
        return;
    }
    gesso_strips_destroy(writer->strips);
    gesso_output_close(writer->encoding.output);
    free(writer);
}

static bool check_sound(const gesso_image_writer *writer, gesso_error *error) {
    return !writer->has_failed || gesso_fail_at(error, writer->path, 0, "an earlier write failed");
}

bool gesso_image_writer_write(gesso_image_writer *writer, const void *rows, size_t row_count,
                              ptrdiff_t stride_bytes, gesso_error *error) {
    const gesso_image_writer_desc *desc = &writer->encoding.desc;
    if (!check_sound(writer, error)) {
        return false;
    }
    if (row_count > desc->height - writer->rows_written) {
        writer->has_failed = true;
        return gesso_fail_at(error, writer->path, 0, "more rows than the height of %zu",
                             desc->height);
    }
    ptrdiff_t packed_bytes = (ptrdiff_t)desc->width * GESSO_BAND_PIXEL_BYTES;
    gesso_band band = {.top = rows,
                       .stride_bytes = stride_bytes ? stride_bytes : packed_bytes,
                       .first_row = writer->rows_written,
                       .row_count = row_count};
    for (size_t row = 0; desc->pixels && row < row_count; row++) {
        memcpy(desc->pixels + (band.first_row + row) * (size_t)packed_bytes,
               gesso_band_row(&band, row), (size_t)packed_bytes);
    }
    writer->has_failed = !desc->pixels && !gesso_strips_write(writer->strips, &band, error);
    writer->rows_written += row_count;
    return !writer->has_failed;
}

bool gesso_image_writer_finish(gesso_image_writer *writer, gesso_error *error) {
    if (!check_sound(writer, error)) {
        return false;
    }
    if (writer->rows_written < writer->encoding.desc.height) {
        return gesso_fail_at(error, writer->path, 0, "only %zu of %zu rows were written",
                             writer->rows_written, writer->encoding.desc.height);
    }
    return writer->encoding.desc.pixels || gesso_output_finish(writer->encoding.output, error);
}

bool gesso_image_writer_commit(gesso_image_writer *writer, gesso_error *error) {
    return gesso_image_writer_finish(writer, error) &&
           (writer->encoding.desc.pixels || gesso_output_commit(writer->encoding.output, error));
}

bool gesso_image_save(const gesso_image_writer_desc *desc, const void *rows, ptrdiff_t stride_bytes,
                      gesso_error *error) {
    gesso_image_writer *writer = gesso_image_writer_create(desc, error);
    bool ok = writer && gesso_image_writer_write(writer, rows, desc->height, stride_bytes, error) &&
              gesso_image_writer_commit(writer, error);
    gesso_image_writer_destroy(writer);
    return ok;
}
