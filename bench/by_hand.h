/* For the hand-written GL that Gesso is timed against. Its objects go with the context. */
#ifndef BENCH_BY_HAND_H
#define BENCH_BY_HAND_H

#include <GLES3/gl3.h>
#include <stddef.h>

static inline GLuint link_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    for (int is_fragment = 0; is_fragment < 2; is_fragment++) {
        GLuint shader = glCreateShader(is_fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, is_fragment ? &fragment : &vertex, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    return program;
}

/* Leaves the new buffer bound. */
static inline GLuint fill_buffer(GLenum binding, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(binding, buffer);
    glBufferData(binding, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

#endif
