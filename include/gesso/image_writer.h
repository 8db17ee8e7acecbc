/* Writing PNG, JPEG and PFM files, a band of rows at a time. A file appears whole or not at all.
 *
 * A writer is for one thread at a time; separate writers are independent. The bytes of a file do
 * not depend on the number of threads or on how its rows were banded. */
#ifndef GESSO_IMAGE_WRITER_H
#define GESSO_IMAGE_WRITER_H

#include <gesso/base.h>

typedef struct gesso_image_writer gesso_image_writer;

typedef struct gesso_image_writer_desc {
    /* "-" is standard output. The string is copied. */
    const char *path;
    /* "png", "jpeg" or "pfm". By default the suffix of `path`, and PNG for standard output. */
    const char *format;
    size_t width, height;
    /* Rows hold one float a pixel, which only PFM stores. Otherwise they hold RGBA, a byte each,
     * with straight alpha, which only PNG and JPEG store. */
    bool is_depth;
    /* PNG then keeps alpha, and JPEG lays the picture over white. Otherwise alpha is ignored. */
    bool has_alpha;
    /* Recorded in PNG and JPEG, unless 0. */
    double dots_per_inch;
    /* If given, the rows are copied here, packed and as they are, and no file is made. */
    uint8_t *pixels;
} gesso_image_writer_desc;

/* Fails at once for a format, size or place that cannot be written. */
GESSO_API gesso_image_writer *gesso_image_writer_create(const gesso_image_writer_desc *desc,
                                                        gesso_error *error);

/* Without a commit, leaves no new file, and leaves an earlier one as it was. */
GESSO_API void gesso_image_writer_destroy(gesso_image_writer *writer);

/* Adds the next `row_count` rows, from the top down. `rows` is the topmost, and each next one is
 * `stride_bytes` on: negative for rows stored bottom first, 0 for packed rows. Nothing is kept of
 * `rows`. After a failure the writer can only be destroyed. */
GESSO_API bool gesso_image_writer_write(gesso_image_writer *writer, const void *rows,
                                        size_t row_count, ptrdiff_t stride_bytes,
                                        gesso_error *error);

/* Puts all bytes in place, once every row is written, but does not yet give the file its name. To
 * publish several files only if all succeed, finish them all and then commit them all. */
GESSO_API bool gesso_image_writer_finish(gesso_image_writer *writer, gesso_error *error);

/* Gives the file its name, finishing it first if need be. */
GESSO_API bool gesso_image_writer_commit(gesso_image_writer *writer, gesso_error *error);

/* Creates, writes, commits and destroys in one call. */
GESSO_API bool gesso_image_save(const gesso_image_writer_desc *desc, const void *rows,
                                ptrdiff_t stride_bytes, gesso_error *error);

#endif
