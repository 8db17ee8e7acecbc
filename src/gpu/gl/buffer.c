#include "base/memory.h"
#include "gpu/gl/gl.h"
#include "gpu/internal.h"

#include <stdlib.h>
#include <string.h>

uint32_t gesso_largest_index(const void *indices, size_t count, int index_size) {
    uint32_t largest = 0;
    if (index_size == 2) {
        for (size_t i = 0; i < count; i++) {
            uint16_t index;
            memcpy(&index, (const char *)indices + i * sizeof index, sizeof index);
            largest = GESSO_MAX(largest, index);
        }
        return largest;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t index;
        memcpy(&index, (const char *)indices + i * sizeof index, sizeof index);
        largest = GESSO_MAX(largest, index);
    }
    return largest;
}

static bool store(gesso_buffer *buffer, const void *data, size_t size, GLenum usage,
                  gesso_error *error) {
    if (size > 0 && !data) {
        return gesso_fail(error, "a buffer of %zu bytes was given no data", size);
    }
    if (buffer->index_size) {
        size_t index_size = (size_t)buffer->index_size;
        if (size % index_size != 0) {
            return gesso_fail(error, "%zu bytes are no whole number of %zu-byte indices", size,
                              index_size);
        }
        buffer->largest_index = gesso_largest_index(data, size / index_size, buffer->index_size);
    }
    gesso_gl_begin(buffer->context);
    if (buffer->id == 0) {
        glGenBuffers(1, &buffer->id);
    }
    /* WebGL holds a buffer to the kind of its first binding. That of indices is part of a vertex
     * array, which must not be a host's. */
    GLenum binding = buffer->index_size ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER;
    glBindVertexArray(buffer->context->vertex_array);
    glBindBuffer(binding, buffer->id);
    glBufferData(binding, (GLsizeiptr)size, data, usage);
    bool ok = gesso_gl_end(buffer->context, "filling a buffer", error);
    buffer->size = ok ? size : 0;
    return ok;
}

gesso_buffer *gesso_buffer_create(gesso_context *context, const gesso_buffer_desc *desc,
                                  gesso_error *error) {
    if (desc->index_size != 0 && desc->index_size != 2 && desc->index_size != 4) {
        gesso_fail(error, "an index is 2 or 4 bytes, not %d", desc->index_size);
        return NULL;
    }
    gesso_buffer *buffer = gesso_allocate(1, sizeof *buffer, error);
    if (!buffer) {
        return NULL;
    }
    *buffer = (gesso_buffer){.context = context, .index_size = desc->index_size};
    if (!store(buffer, desc->data, desc->size, GL_STATIC_DRAW, error)) {
        gesso_buffer_destroy(buffer);
        return NULL;
    }
    return buffer;
}

bool gesso_buffer_update(gesso_buffer *buffer, const void *data, size_t size, gesso_error *error) {
    return store(buffer, data, size, GL_DYNAMIC_DRAW, error);
}

bool gesso_buffer_refill(gesso_buffer **buffer, gesso_context *context,
                         const gesso_buffer_desc *desc, gesso_error *error) {
    return *buffer ? gesso_buffer_update(*buffer, desc->data, desc->size, error)
                   : (*buffer = gesso_buffer_create(context, desc, error)) != NULL;
}

void gesso_buffer_destroy(gesso_buffer *buffer) {
    if (buffer) {
        gesso_gl_begin_deleting(buffer->context);
        glDeleteBuffers(1, &buffer->id);
        gesso_gl_end(buffer->context, "deleting a buffer", NULL);
        free(buffer);
    }
}
