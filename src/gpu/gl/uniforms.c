/* Giving a program the uniforms and textures of a call, and the defaults for the rest. */
#include "base/memory.h"
#include "gpu/gl/state.h"

#include <string.h>

static void copy_into_block(const gesso_variable *uniform) {
    const gesso_block_member *member = &uniform->member;
    const uint32_t *value = uniform->current;
    for (int element = 0; element < uniform->array_length; element++) {
        uint8_t *start = member->block->bytes + member->offset + element * member->array_stride;
        for (int column = 0; column < uniform->type->columns; column++) {
            for (int row = 0; row < uniform->type->rows; row++) {
                memcpy(start + column * member->column_stride + row * member->row_stride, value++,
                       sizeof *value);
            }
        }
    }
    member->block->is_changed = true;
}

static void send(const gesso_variable *uniform) {
    const gesso_glsl_type *type = uniform->type;
    GLint location = uniform->location;
    GLsizei count = uniform->array_length;
    int size = type->rows - 1;
    if (type->columns > 1) {
        const PFNGLUNIFORMMATRIX4FVPROC senders[] = {NULL, glUniformMatrix2fv, glUniformMatrix3fv,
                                                     glUniformMatrix4fv};
        senders[type->columns - 1](location, count, GL_FALSE, uniform->current);
    } else if (type->scalar == GL_FLOAT) {
        const PFNGLUNIFORM1FVPROC senders[] = {glUniform1fv, glUniform2fv, glUniform3fv,
                                               glUniform4fv};
        senders[size](location, count, uniform->current);
    } else if (type->scalar == GL_INT) {
        const PFNGLUNIFORM1IVPROC senders[] = {glUniform1iv, glUniform2iv, glUniform3iv,
                                               glUniform4iv};
        senders[size](location, count, uniform->current);
    } else {
        const PFNGLUNIFORM1UIVPROC senders[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv,
                                                glUniform4uiv};
        senders[size](location, count, uniform->current);
    }
}

/* The elements of an array past the first `bytes` go back to zero. */
static void set_value(gesso_variable *uniform, const void *value, size_t bytes) {
    if (bytes == uniform->bytes && memcmp(uniform->current, value, bytes) == 0) {
        return;
    }
    memcpy(uniform->current, value, bytes);
    if (bytes < uniform->bytes) {
        memset((char *)uniform->current + bytes, 0, uniform->bytes - bytes);
    }
    (uniform->member.block ? copy_into_block : send)(uniform);
}

static bool is_shadow_sampler(const gesso_variable *uniform) {
    return uniform->type->gl == GL_SAMPLER_2D_SHADOW || uniform->type->gl == GL_SAMPLER_CUBE_SHADOW;
}

static void set_comparing(gesso_gl_state *gl, int unit, bool compares) {
    if ((gl->comparing_units >> unit & 1) != compares) {
        gl->comparing_units ^= 1U << unit;
        glBindSampler((GLuint)unit, compares ? gl->context->shadow_sampler : 0);
    }
}

void gesso_stop_comparing(gesso_gl_state *gl) {
    while (gl->comparing_units) {
        set_comparing(gl, __builtin_ctz(gl->comparing_units), false);
    }
}

static bool is_drawn_into(const gesso_target *target, const gesso_texture *texture) {
    bool is = texture == target->texture || texture == target->depth_texture;
    for (size_t i = 0; i < target->desc.extra_count; i++) {
        is |= texture == target->extra_textures[i];
    }
    return is;
}

/* With no texture bound, a sampler reads (0, 0, 0, 1). */
static void bind_texture(gesso_gl_state *gl, const gesso_variable *uniform,
                         const gesso_texture *texture) {
    set_comparing(gl, uniform->texture_unit, is_shadow_sampler(uniform));
    if (!texture || gl->textures[uniform->texture_unit] != texture) {
        gl->textures[uniform->texture_unit] = texture;
        glActiveTexture(GL_TEXTURE0 + (GLenum)uniform->texture_unit);
        glBindTexture(uniform->type->scalar, texture ? texture->id : 0);
    }
}

static bool set_texture(gesso_gl_state *gl, const gesso_variable *uniform, gesso_texture *texture,
                        gesso_error *error) {
    if (!texture) {
        return gesso_fail(error, "the sampler '%s' was given no texture", uniform->name);
    }
    bool wants_integers = uniform->type->gl == GL_UNSIGNED_INT_SAMPLER_2D ||
                          uniform->type->gl == GL_UNSIGNED_INT_SAMPLER_3D;
    if (gesso_texture_binding(texture) != uniform->type->scalar ||
        wants_integers != gesso_texel_is_integer(texture->format) ||
        (is_shadow_sampler(uniform) && texture->format != GESSO_TEXEL_DEPTH)) {
        return gesso_fail(error, "'%s' is a %s, and its texture is of another kind", uniform->name,
                          uniform->type->name);
    }
    if (is_drawn_into(gl->target, texture)) {
        return gesso_fail(error, "'%s' reads the target that is being drawn into", uniform->name);
    }
    if (texture->context != gl->context) {
        return gesso_fail(error, "the texture of '%s' belongs to another context", uniform->name);
    }
    bind_texture(gl, uniform, texture);
    /* One that GL has yet to be given is not among those bound, so its unit is now the active one.
     */
    return gesso_texture_build(texture, error);
}

static bool set_given(gesso_gl_state *gl, gesso_variable *uniform, const gesso_uniform *given,
                      gesso_error *error) {
    if (given->type != uniform->type->given_as) {
        return gesso_fail(error, "the uniform '%s' is a %s, not a %s", uniform->name,
                          uniform->type->name, gesso_uniform_type_name(given->type));
    }
    if (given->type == GESSO_SAMPLER) {
        return set_texture(gl, uniform, given->value.texture, error);
    }
    /* The driver may have dropped an array's unused end. */
    int length =
        GESSO_MIN(given->data ? GESSO_MAX(given->array_length, 1) : 1, uniform->array_length);
    size_t element_bytes = sizeof(float) * (size_t)(uniform->type->rows * uniform->type->columns);
    set_value(uniform, given->data ? given->data : &given->value, element_bytes * (size_t)length);
    return true;
}

static bool set_block(gesso_gl_state *gl, gesso_program *program, const gesso_uniform *given,
                      gesso_error *error) {
    size_t index = 0;
    while (index < program->block_count && strcmp(program->blocks[index].name, given->name) != 0) {
        index++;
    }
    if (index == program->block_count) {
        return given->optional ||
               gesso_fail(error, "the program uses no uniform block '%s'", given->name);
    }
    gesso_uniform_block *block = &program->blocks[index];
    const gesso_buffer *buffer = given->value.buffer;
    if (!buffer || buffer->context != gl->context || buffer->index_size ||
        buffer->size < block->size) {
        return gesso_fail(error, "the block '%s' needs a buffer of this context with %zu bytes",
                          block->name, block->size);
    }
    block->given_at = program->draws;
    glBindBufferBase(GL_UNIFORM_BUFFER, (GLuint)index, buffer->id);
    return true;
}

/* For a name that is no one variable's: a block, or an array of samplers. */
static bool set_group(gesso_gl_state *gl, gesso_program *program, const gesso_uniform *given,
                      gesso_error *error) {
    if (given->name && given->type == GESSO_BLOCK) {
        return set_block(gl, program, given, error);
    }
    gesso_texture *const *textures = given->data ? given->data : &given->value.texture;
    int length = given->data ? GESSO_MAX(given->array_length, 1) : 1;
    int found = 0;
    for (size_t i = 0; given->name && i < program->uniforms.count && found < length; i++) {
        gesso_variable *uniform = &program->uniforms.items[i];
        if (gesso_variable_is_element(uniform, given->name, strlen(given->name))) {
            gesso_uniform element = {.type = given->type, .value.texture = textures[found++]};
            uniform->given_at = program->draws;
            if (!set_given(gl, uniform, &element, error)) {
                return false;
            }
        }
    }
    return found > 0 || given->optional ||
           gesso_variables_lack(&program->uniforms, "uniform", given->name, error);
}

static void bind_own_blocks(gesso_program *program) {
    for (size_t i = 0; i < program->block_count; i++) {
        gesso_uniform_block *block = &program->blocks[i];
        if (block->given_at == program->draws) {
            continue;
        }
        glBindBufferBase(GL_UNIFORM_BUFFER, (GLuint)i, block->buffer);
        if (block->is_changed) {
            block->is_changed = false;
            glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)block->size, block->bytes, GL_DYNAMIC_DRAW);
        }
    }
}

bool gesso_apply_uniforms(gesso_gl_state *gl, const gesso_draw_call *call, gesso_error *error) {
    gesso_variables *uniforms = &call->program->uniforms;
    uint64_t now = ++call->program->draws;
    for (size_t i = 0; i < call->uniform_count; i++) {
        const gesso_uniform *given = &call->uniforms[i];
        gesso_variable *uniform = gesso_variables_find(uniforms, given->name);
        if (uniform) {
            uniform->given_at = now;
        }
        if (!(uniform ? set_given(gl, uniform, given, error)
                      : set_group(gl, call->program, given, error))) {
            return false;
        }
    }
    for (size_t i = 0; i < uniforms->count; i++) {
        gesso_variable *uniform = &uniforms->items[i];
        if (uniform->given_at == now) {
            continue;
        }
        if (uniform->type->given_as != GESSO_SAMPLER) {
            set_value(uniform, uniform->fallback, uniform->bytes);
        } else if (call->allow_unbound) {
            bind_texture(gl, uniform, NULL);
        } else {
            return set_texture(gl, uniform, NULL, error);
        }
    }
    bind_own_blocks(call->program);
    return true;
}
