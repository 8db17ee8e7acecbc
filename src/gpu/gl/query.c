/* Occlusion queries. */
#include "gpu/gl/gl.h"
#include "gpu/internal.h"

static void close_query(gesso_context *context, GLuint *result) {
    if (context->query) {
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        if (result) {
            glGetQueryObjectuiv(context->query, GL_QUERY_RESULT, result);
        }
        glDeleteQueries(1, &context->query);
        context->query = 0;
    }
}

bool gesso_query_begin(gesso_context *context, gesso_error *error) {
    gesso_gl_begin(context);
    close_query(context, NULL);
    glGenQueries(1, &context->query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, context->query);
    return gesso_gl_end(context, "starting a query", error);
}

bool gesso_query_end(gesso_context *context, bool *any_passed, gesso_error *error) {
    GLuint result = GL_FALSE;
    gesso_gl_begin(context);
    close_query(context, &result);
    *any_passed = result != GL_FALSE;
    return gesso_gl_end(context, "reading a query", error);
}
