/* Giving a program the uniforms and textures of a call, and the defaults for the rest. */
#include "base/memory.h"
#include "gpu/gl/state.h"

#include <string.h>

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
    send(uniform);
}

/* With no texture bound, a sampler reads (0, 0, 0, 1). */
static void bind_texture(gesso_gl_state *gl, const gesso_variable *uniform,
                         const gesso_texture *texture) {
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
    bool wants_integers = uniform->type->gl == GL_UNSIGNED_INT_SAMPLER_2D;
    if (gesso_texture_binding(texture) != uniform->type->scalar ||
        wants_integers != gesso_texel_is_integer(texture->format)) {
        return gesso_fail(error, "'%s' is a %s, and its texture is of another kind", uniform->name,
                          uniform->type->name);
    }
    if (texture == gl->target->texture) {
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

bool gesso_apply_uniforms(gesso_gl_state *gl, const gesso_draw_call *call, gesso_error *error) {
    gesso_variables *uniforms = &call->program->uniforms;
    uint64_t now = ++call->program->draws;
    for (size_t i = 0; i < call->uniform_count; i++) {
        const gesso_uniform *given = &call->uniforms[i];
        gesso_variable *uniform = gesso_variables_find(uniforms, given->name);
        if (!uniform && !given->optional) {
            return gesso_variables_lack(uniforms, "uniform", given->name, error);
        }
        if (uniform) {
            uniform->given_at = now;
            if (!set_given(gl, uniform, given, error)) {
                return false;
            }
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
    return true;
}
