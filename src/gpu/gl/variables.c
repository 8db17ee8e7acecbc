/* Asking GL for the attributes and uniforms of a linked program. */
#include "base/memory.h"
#include "gpu/gl/gl.h"

#include <string.h>

enum {
    LONGEST_NAME = 256
};

/* The first row for each gesso_uniform_type names that type. */
static const gesso_glsl_type TYPES[] = {
    {GL_FLOAT, "float", GESSO_FLOAT, GL_FLOAT, 1, 1},
    {GL_FLOAT_VEC2, "vec2", GESSO_VEC2, GL_FLOAT, 2, 1},
    {GL_FLOAT_VEC3, "vec3", GESSO_VEC3, GL_FLOAT, 3, 1},
    {GL_FLOAT_VEC4, "vec4", GESSO_VEC4, GL_FLOAT, 4, 1},
    {GL_FLOAT_MAT2, "mat2", GESSO_MAT2, GL_FLOAT, 2, 2},
    {GL_FLOAT_MAT3, "mat3", GESSO_MAT3, GL_FLOAT, 3, 3},
    {GL_FLOAT_MAT4, "mat4", GESSO_MAT4, GL_FLOAT, 4, 4},
    {GL_INT, "int", GESSO_INT, GL_INT, 1, 1},
    {GL_INT_VEC2, "ivec2", GESSO_IVEC2, GL_INT, 2, 1},
    {GL_INT_VEC3, "ivec3", GESSO_IVEC3, GL_INT, 3, 1},
    {GL_INT_VEC4, "ivec4", GESSO_IVEC4, GL_INT, 4, 1},
    {GL_UNSIGNED_INT, "uint", GESSO_INT, GL_UNSIGNED_INT, 1, 1},
    {GL_UNSIGNED_INT_VEC2, "uvec2", GESSO_IVEC2, GL_UNSIGNED_INT, 2, 1},
    {GL_UNSIGNED_INT_VEC3, "uvec3", GESSO_IVEC3, GL_UNSIGNED_INT, 3, 1},
    {GL_UNSIGNED_INT_VEC4, "uvec4", GESSO_IVEC4, GL_UNSIGNED_INT, 4, 1},
    {GL_BOOL, "bool", GESSO_INT, GL_INT, 1, 1},
    {GL_BOOL_VEC2, "bvec2", GESSO_IVEC2, GL_INT, 2, 1},
    {GL_BOOL_VEC3, "bvec3", GESSO_IVEC3, GL_INT, 3, 1},
    {GL_BOOL_VEC4, "bvec4", GESSO_IVEC4, GL_INT, 4, 1},
    {GL_SAMPLER_2D, "sampler2D", GESSO_SAMPLER, GL_TEXTURE_2D, 1, 1},
    {GL_UNSIGNED_INT_SAMPLER_2D, "usampler2D", GESSO_SAMPLER, GL_TEXTURE_2D, 1, 1},
    {GL_SAMPLER_CUBE, "samplerCube", GESSO_SAMPLER, GL_TEXTURE_CUBE_MAP, 1, 1},
};

const char *gesso_uniform_type_name(gesso_uniform_type type) {
    for (size_t i = 0; i < GESSO_COUNT(TYPES); i++) {
        if (TYPES[i].given_as == type) {
            return TYPES[i].name;
        }
    }
    return "value of no known type";
}

static bool describe(gesso_variable *variable, char *name, GLenum type, gesso_error *error) {
    /* An array is listed as its first element. */
    size_t length = strlen(name);
    if (length > 3 && strcmp(name + length - 3, "[0]") == 0) {
        name[length - 3] = '\0';
    }
    for (size_t i = 0; i < GESSO_COUNT(TYPES); i++) {
        variable->type = TYPES[i].gl == type ? &TYPES[i] : variable->type;
    }
    if (!variable->type ||
        (variable->type->given_as == GESSO_SAMPLER && variable->array_length > 1)) {
        return gesso_fail(error, "'%s' has a type that Gesso cannot fill (0x%04x)", name, type);
    }
    variable->bytes = sizeof(float) * (size_t)variable->array_length *
                      (size_t)(variable->type->rows * variable->type->columns);
    return (variable->name = gesso_copy_text(name, error)) &&
           (variable->fallback = gesso_allocate(variable->bytes, 1, error)) &&
           (variable->current = gesso_allocate(variable->bytes, 1, error));
}

static bool list_variables(GLuint program, bool uniforms, gesso_variables *list,
                           gesso_error *error) {
    GLint count = 0;
    glGetProgramiv(program, uniforms ? GL_ACTIVE_UNIFORMS : GL_ACTIVE_ATTRIBUTES, &count);
    if (!(list->items = gesso_allocate((size_t)count, sizeof *list->items, error))) {
        return false;
    }
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[LONGEST_NAME] = "";
        GLint length = 0;
        GLenum type = 0;
        (uniforms ? glGetActiveUniform : glGetActiveAttrib)(program, i, sizeof name, NULL, &length,
                                                            &type, name);
        GLint location = (uniforms ? glGetUniformLocation : glGetAttribLocation)(program, name);
        if (location >= 0) {
            gesso_variable *variable = &list->items[list->count++];
            *variable = (gesso_variable){.location = location, .array_length = length};
            if (!describe(variable, name, type, error)) {
                return false;
            }
        }
    }
    return true;
}

bool gesso_program_reflect(gesso_program *program, gesso_error *error) {
    GLint blocks = 0;
    glGetProgramiv(program->id, GL_ACTIVE_UNIFORM_BLOCKS, &blocks);
    if (blocks > 0) {
        return gesso_fail(error, "Gesso cannot fill a uniform block: use plain uniforms");
    }
    if (!list_variables(program->id, false, &program->attributes, error) ||
        !list_variables(program->id, true, &program->uniforms, error)) {
        return false;
    }
    for (size_t i = 0; i < program->attributes.count; i++) {
        const gesso_variable *attribute = &program->attributes.items[i];
        if (attribute->location + attribute->type->columns > GESSO_ATTRIBUTE_SLOTS) {
            return gesso_fail(error, "more than %d attribute locations", GESSO_ATTRIBUTE_SLOTS);
        }
    }
    /* Each sampler has a unit of its own for good. */
    glUseProgram(program->id);
    int units = 0;
    for (size_t i = 0; i < program->uniforms.count; i++) {
        gesso_variable *uniform = &program->uniforms.items[i];
        if (uniform->type->given_as == GESSO_SAMPLER) {
            uniform->texture_unit = units++;
            glUniform1i(uniform->location, uniform->texture_unit);
        }
    }
    return units <= GESSO_TEXTURE_UNITS ||
           gesso_fail(error, "more than %d samplers", GESSO_TEXTURE_UNITS);
}
