/* Pointing a program's inputs at the buffers of a call. */
#include "base/memory.h"
#include "gpu/gl/state.h"

#include <limits.h>
#include <string.h>

/* What every driver takes; OpenGL ES 3.1 is the first to state it. */
enum {
    LARGEST_STRIDE_BYTES = 2048
};

static void set_slot(gesso_gl_state *gl, GLuint index, const gesso_attribute_slot *slot) {
    if (!(gl->enabled_attributes >> index & 1)) {
        gl->enabled_attributes |= 1U << index;
        glEnableVertexAttribArray(index);
    }
    if (memcmp(&gl->attributes[index], slot, sizeof *slot) == 0) {
        return;
    }
    gl->attributes[index] = *slot;
    const void *offset = gesso_gl_offset(slot->offset);
    glBindBuffer(GL_ARRAY_BUFFER, slot->buffer);
    if (slot->scalar == GL_INT || slot->scalar == GL_UNSIGNED_INT) {
        glVertexAttribIPointer(index, slot->components, slot->scalar, (GLsizei)slot->stride,
                               offset);
    } else {
        glVertexAttribPointer(index, slot->components, slot->scalar,
                              slot->scalar == GL_UNSIGNED_BYTE, (GLsizei)slot->stride, offset);
    }
    glVertexAttribDivisor(index, slot->divisor);
}

static bool check_given(const gesso_gl_state *gl, const gesso_variable *input,
                        const gesso_attribute *given, gesso_error *error) {
    if (!given->buffer) {
        return gesso_fail(error, "the attribute '%s' was given no buffer", input->name);
    }
    if (given->buffer->context != gl->context) {
        return gesso_fail(error, "the buffer of '%s' belongs to another context", input->name);
    }
    size_t alignment = given->format == GESSO_ATTRIBUTE_UNORM8 ? 1 : sizeof(float);
    if (((given->offset | given->stride) & (alignment - 1)) ||
        given->stride > LARGEST_STRIDE_BYTES) {
        return gesso_fail(error,
                          "the attribute '%s' needs an offset and stride that are multiples of %zu "
                          "bytes, and a stride of at most %d",
                          input->name, alignment, LARGEST_STRIDE_BYTES);
    }
    bool fits =
        input->type->columns > 1
            ? !given->components || given->components == input->type->rows * input->type->columns
            : given->components >= 0 && given->components <= 4;
    if (!fits || (size_t)given->format > GESSO_ATTRIBUTE_INT32 ||
        (given->format == GESSO_ATTRIBUTE_INT32) == (input->type->scalar == GL_FLOAT)) {
        return gesso_fail(error,
                          "the attribute '%s' is a %s, which its format or count cannot fill",
                          input->name, input->type->name);
    }
    return true;
}

/* Returns how many elements the buffer holds. */
static size_t point_at(gesso_gl_state *gl, const gesso_variable *input,
                       const gesso_attribute *given) {
    const gesso_glsl_type *type = input->type;
    bool is_bytes = given->format == GESSO_ATTRIBUTE_UNORM8;
    int components = given->components && type->columns == 1 ? given->components : type->rows;
    size_t column_bytes = (size_t)components * (is_bytes ? 1 : sizeof(float));
    size_t element_bytes = column_bytes * (size_t)type->columns;
    gesso_attribute_slot slot = {.buffer = given->buffer->id,
                                 .components = components,
                                 .scalar = is_bytes ? GL_UNSIGNED_BYTE : type->scalar,
                                 .divisor = given->per_instance,
                                 .offset = given->offset,
                                 .stride = given->stride ? given->stride : element_bytes};
    for (int column = 0; column < type->columns; column++, slot.offset += column_bytes) {
        set_slot(gl, (GLuint)(input->location + column), &slot);
    }
    size_t size = given->buffer->size;
    if (given->offset > size || element_bytes > size - given->offset) {
        return 0;
    }
    return (size - given->offset - element_bytes) / slot.stride + 1;
}

/* Every vertex reads the same three zeros. GL's own constant attributes would do, but a host's
 * values of those cannot be read back exactly. */
static void point_at_zeros(gesso_gl_state *gl, const gesso_variable *input) {
    gesso_attribute_slot slot = {gl->context->zeros, 3, input->type->scalar, .divisor = INT_MAX};
    for (int column = 0; column < input->type->columns; column++) {
        set_slot(gl, (GLuint)(input->location + column), &slot);
    }
}

static uint32_t slots_of(const gesso_variable *input) {
    return ((1U << input->type->columns) - 1) << input->location;
}

void gesso_disable_attributes(gesso_gl_state *gl, uint32_t kept) {
    for (uint32_t unused = gl->enabled_attributes & ~kept; unused; unused &= unused - 1) {
        glDisableVertexAttribArray((GLuint)__builtin_ctz(unused));
    }
    gl->enabled_attributes &= kept;
}

bool gesso_apply_attributes(gesso_gl_state *gl, const gesso_draw_call *call, size_t held[2],
                            gesso_error *error) {
    const gesso_variables *inputs = &call->program->attributes;
    uint32_t used = 0;
    held[0] = held[1] = SIZE_MAX;
    for (size_t i = 0; i < call->attribute_count; i++) {
        const gesso_attribute *given = &call->attributes[i];
        const gesso_variable *input = gesso_variables_find(inputs, given->name);
        if (input ? !check_given(gl, input, given, error) : !given->optional) {
            return !input && gesso_variables_lack(inputs, "attribute", given->name, error);
        }
        if (input) {
            size_t count = point_at(gl, input, given);
            held[given->per_instance] = GESSO_MIN(held[given->per_instance], count);
            used |= slots_of(input);
        }
    }
    for (size_t i = 0; i < inputs->count; i++) {
        const gesso_variable *input = &inputs->items[i];
        if (used & slots_of(input)) {
            continue;
        }
        if (!call->allow_unbound) {
            return gesso_fail(error, "the attribute '%s' was not given", input->name);
        }
        point_at_zeros(gl, input);
        used |= slots_of(input);
    }
    gesso_disable_attributes(gl, used);
    return true;
}
