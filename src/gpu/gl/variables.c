/* Asking GL for the attributes and uniforms of a linked program. */
#include "base/memory.h"
#include "gpu/gl/gl.h"

#include <stdio.h>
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
    {GL_SAMPLER_3D, "sampler3D", GESSO_SAMPLER, GL_TEXTURE_3D, 1, 1},
    {GL_UNSIGNED_INT_SAMPLER_3D, "usampler3D", GESSO_SAMPLER, GL_TEXTURE_3D, 1, 1},
    {GL_SAMPLER_2D_SHADOW, "sampler2DShadow", GESSO_SAMPLER, GL_TEXTURE_2D, 1, 1},
    {GL_SAMPLER_CUBE_SHADOW, "samplerCubeShadow", GESSO_SAMPLER, GL_TEXTURE_CUBE_MAP, 1, 1},
};

const char *gesso_uniform_type_name(gesso_uniform_type type) {
    for (size_t i = 0; i < GESSO_COUNT(TYPES); i++) {
        if (TYPES[i].given_as == type) {
            return TYPES[i].name;
        }
    }
    return type == GESSO_BLOCK ? "block" : "value of no known type";
}

static const gesso_glsl_type *find_type(GLenum type) {
    for (size_t i = 0; i < GESSO_COUNT(TYPES); i++) {
        if (TYPES[i].gl == type) {
            return &TYPES[i];
        }
    }
    return NULL;
}

typedef struct listing {
    gesso_variables *list;
    size_t capacity;
    gesso_error *error;
} listing;

static bool append(listing *work, gesso_variable described, const char *name) {
    gesso_variables *list = work->list;
    if (!gesso_reserve(&list->items, &work->capacity, list->count + 1, sizeof described,
                       work->error)) {
        return false;
    }
    gesso_variable *variable = &list->items[list->count++];
    *variable = described;
    variable->bytes = sizeof(float) * (size_t)variable->array_length *
                      (size_t)(variable->type->rows * variable->type->columns);
    return (variable->name = gesso_copy_text(name, work->error)) &&
           (variable->fallback = gesso_allocate(variable->bytes, 1, work->error)) &&
           (variable->current = gesso_allocate(variable->bytes, 1, work->error));
}

static bool append_samplers(listing *work, GLuint program, gesso_variable array, const char *name) {
    bool ok = true;
    for (int i = 0; ok && i < array.array_length; i++) {
        char element[LONGEST_NAME + sizeof "[-2147483648]"];
        snprintf(element, sizeof element, "%s[%d]", name, i);
        gesso_variable sampler = {.type = array.type,
                                  .location = glGetUniformLocation(program, element),
                                  .array_length = 1};
        ok = append(work, sampler, element);
    }
    return ok;
}

static GLint uniform_property(GLuint program, GLuint index, GLenum property) {
    GLint value = 0;
    glGetActiveUniformsiv(program, 1, &index, property, &value);
    return value;
}

static gesso_block_member find_member(const gesso_program *program, GLuint index) {
    GLuint id = program->id;
    GLint block = program->block_count ? uniform_property(id, index, GL_UNIFORM_BLOCK_INDEX) : -1;
    if (block < 0) {
        return (gesso_block_member){0};
    }
    GLint strides[2] = {sizeof(float), uniform_property(id, index, GL_UNIFORM_MATRIX_STRIDE)};
    bool by_rows = strides[1] > 0 && uniform_property(id, index, GL_UNIFORM_IS_ROW_MAJOR);
    return (gesso_block_member){
        &program->blocks[block], uniform_property(id, index, GL_UNIFORM_OFFSET),
        uniform_property(id, index, GL_UNIFORM_ARRAY_STRIDE), strides[by_rows], strides[!by_rows]};
}

static bool list_variables(gesso_program *program, bool uniforms, gesso_error *error) {
    listing work = {uniforms ? &program->uniforms : &program->attributes, .error = error};
    GLint count = 0;
    glGetProgramiv(program->id, uniforms ? GL_ACTIVE_UNIFORMS : GL_ACTIVE_ATTRIBUTES, &count);
    bool ok = true;
    for (GLuint i = 0; ok && i < (GLuint)count; i++) {
        char name[LONGEST_NAME] = "";
        GLenum type = 0;
        gesso_variable variable = {0};
        (uniforms ? glGetActiveUniform : glGetActiveAttrib)(program->id, i, sizeof name, NULL,
                                                            &variable.array_length, &type, name);
        variable.location =
            (uniforms ? glGetUniformLocation : glGetAttribLocation)(program->id, name);
        variable.member = uniforms ? find_member(program, i) : variable.member;
        if (variable.location < 0 && !variable.member.block) {
            continue;
        }
        /* An array is listed as its first element. */
        size_t length = strlen(name);
        bool is_array = length > 3 && strcmp(name + length - 3, "[0]") == 0;
        name[is_array ? length - 3 : length] = '\0';
        if (!(variable.type = find_type(type))) {
            return gesso_fail(error, "'%s' has a type that Gesso cannot fill (0x%04x)", name, type);
        }
        ok = is_array && variable.type->given_as == GESSO_SAMPLER
                 ? append_samplers(&work, program->id, variable, name)
                 : append(&work, variable, name);
    }
    return ok;
}

static bool list_blocks(gesso_program *program, gesso_error *error) {
    GLint count = 0;
    glGetProgramiv(program->id, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    if (count > GESSO_UNIFORM_BLOCKS) {
        return gesso_fail(error, "more than %d uniform blocks", GESSO_UNIFORM_BLOCKS);
    }
    bool ok = count == 0 ||
              (program->blocks = gesso_allocate((size_t)count, sizeof *program->blocks, error));
    for (GLuint i = 0; ok && i < (GLuint)count; i++) {
        gesso_uniform_block *block = &program->blocks[program->block_count++];
        char name[LONGEST_NAME] = "";
        GLint size = 0;
        glGetActiveUniformBlockName(program->id, i, sizeof name, NULL, name);
        glGetActiveUniformBlockiv(program->id, i, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
        glUniformBlockBinding(program->id, i, i);
        glGenBuffers(1, &block->buffer);
        block->size = (size_t)size;
        block->is_changed = true;
        ok = (block->name = gesso_copy_text(name, error)) &&
             (block->bytes = gesso_allocate(block->size, 1, error));
    }
    return ok;
}

bool gesso_program_reflect(gesso_program *program, gesso_error *error) {
    if (!list_blocks(program, error) || !list_variables(program, false, error) ||
        !list_variables(program, true, error)) {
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
