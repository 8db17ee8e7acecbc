/* Pointing a program's inputs at the buffers of a call. */
#include "base/memory.h"
#include "gpu/state.h"

#include <string.h>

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

static bool check_given(const gesso_variable *input, const gesso_attribute *given,
                        gesso_error *error) {
    if (!given->buffer) {
        return gesso_fail(error, "the attribute '%s' was given no buffer", input->name);
    }
    bool fits =
        input->type->columns > 1
            ? !given->components || given->components == input->type->rows * input->type->columns
            : given->components >= 0 && given->components <= 4;
    if (!fits || (given->format == GESSO_ATTRIBUTE_INT32) == (input->type->scalar == GL_FLOAT)) {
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
        if (input ? !check_given(input, given, error) : !given->optional) {
            return !input && gesso_variables_lack(inputs, "attribute", given->name, error);
        }
        if (input) {
            size_t count = point_at(gl, input, given);
            held[given->per_instance] = GESSO_MIN(held[given->per_instance], count);
            used |= ((1U << input->type->columns) - 1) << input->location;
        }
    }
    for (size_t i = 0; i < inputs->count; i++) {
        if (!(used >> inputs->items[i].location & 1)) {
            return gesso_fail(error, "the attribute '%s' was not given", inputs->items[i].name);
        }
    }
    gesso_disable_attributes(gl, used);
    return true;
}
