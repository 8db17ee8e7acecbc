/* Vertex and index data held by the driver. */
#ifndef GESSO_BUFFER_H
#define GESSO_BUFFER_H

#include <gesso/context.h>

typedef struct gesso_buffer gesso_buffer;

typedef struct gesso_buffer_desc {
    const void *data; /* copied; may be NULL while `size` is 0 */
    size_t size;      /* in bytes */
    int index_size;   /* 2 or 4 for a buffer of indices of that many bytes; 0 for vertices */
} gesso_buffer_desc;

GESSO_API gesso_buffer *gesso_buffer_create(gesso_context *context, const gesso_buffer_desc *desc,
                                            gesso_error *error);
GESSO_API void gesso_buffer_destroy(gesso_buffer *buffer);

/* Replaces the contents, with any size. */
GESSO_API bool gesso_buffer_update(gesso_buffer *buffer, const void *data, size_t size,
                                   gesso_error *error);

#endif
