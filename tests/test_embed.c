/* Gesso in a host's context, whose state is as unhelpful as it can be. */
#include "support/calls.h"

#include <GLES3/gl3.h>

enum {
    SIDE = 63, /* odd, so that rows have no alignment to spare */
    UNITS = 20,
    MOST_VALUES = 1024
};

static const GLenum FEATURES[] = {GL_BLEND,
                                  GL_CULL_FACE,
                                  GL_DEPTH_TEST,
                                  GL_DITHER,
                                  GL_POLYGON_OFFSET_FILL,
                                  GL_PRIMITIVE_RESTART_FIXED_INDEX,
                                  GL_RASTERIZER_DISCARD,
                                  GL_SAMPLE_ALPHA_TO_COVERAGE,
                                  GL_SAMPLE_COVERAGE,
                                  GL_SCISSOR_TEST,
                                  GL_STENCIL_TEST,
                                  0};
static const GLenum STORES[] = {GL_PACK_ALIGNMENT,
                                GL_PACK_ROW_LENGTH,
                                GL_PACK_SKIP_PIXELS,
                                GL_PACK_SKIP_ROWS,
                                GL_UNPACK_ALIGNMENT,
                                GL_UNPACK_ROW_LENGTH,
                                GL_UNPACK_SKIP_PIXELS,
                                GL_UNPACK_SKIP_ROWS,
                                GL_UNPACK_SKIP_IMAGES,
                                GL_UNPACK_IMAGE_HEIGHT,
                                0};
static const GLenum PER_UNIT[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_CUBE_MAP,
                                  GL_SAMPLER_BINDING, 0};
/* clang-format off */
static const GLenum OTHERS[] = {
    GL_ACTIVE_TEXTURE, GL_ARRAY_BUFFER_BINDING, GL_BLEND_DST_ALPHA, GL_BLEND_DST_RGB,
    GL_BLEND_EQUATION_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_SRC_RGB,
    GL_COLOR_CLEAR_VALUE, GL_COLOR_WRITEMASK, GL_CULL_FACE_MODE, GL_CURRENT_PROGRAM, GL_DEPTH_FUNC,
    GL_DEPTH_RANGE, GL_DEPTH_WRITEMASK, GL_DRAW_FRAMEBUFFER_BINDING, GL_FRONT_FACE, GL_LINE_WIDTH,
    GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_READ_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_SCISSOR_BOX, GL_STENCIL_BACK_FAIL,
    GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS,
    GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_WRITEMASK, GL_STENCIL_FAIL,
    GL_STENCIL_FUNC, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_REF,
    GL_STENCIL_VALUE_MASK, GL_STENCIL_WRITEMASK, GL_TRANSFORM_FEEDBACK_PAUSED,
    GL_VERTEX_ARRAY_BINDING, GL_VIEWPORT, 0};
/* clang-format on */

static gesso_error error;
static bool is_hosted;
static GLint host_state[MOST_VALUES];

static GLint *read_values(GLint *values, const GLenum *names) {
    for (; *names; names++, values += 5) {
        values[0] = (GLint)*names;
        glGetIntegerv(*names, values + 1);
    }
    return values;
}

static void read_state(GLint *values) {
    values = read_values(read_values(read_values(values, FEATURES), STORES), OTHERS);
    GLint active;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        values = read_values(values, PER_UNIT);
    }
    glActiveTexture(active);
}

static void check_host(void) {
    GLint now[MOST_VALUES] = {0};
    read_state(now);
    for (size_t i = 0; is_hosted && i < MOST_VALUES; i++) {
        require(now[i] == host_state[i], "0x%04x is %d, not %d", now[i - i % 5], now[i],
                host_state[i]);
    }
}

/* After each call into Gesso. */
#define checked(call)                                                                              \
    do {                                                                                           \
        assert_ok(call);                                                                           \
        check_host();                                                                              \
    } while (0)

static GLuint generate(void (*function)(GLsizei, GLuint *)) {
    GLuint name;
    function(1, &name);
    return name;
}

static GLuint make_framebuffer(void) {
    GLuint framebuffer = generate(glGenFramebuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 2; i++) {
        GLuint storage = generate(glGenRenderbuffers);
        glBindRenderbuffer(GL_RENDERBUFFER, storage);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH24_STENCIL8 : GL_RGBA8, SIDE, SIDE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER,
                                  i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, storage);
    }
    return framebuffer;
}

static void start_feedback(void) {
    const char *texts[] = {"#version 300 es\nvoid main() { gl_Position = vec4(0); }",
                           "#version 300 es\nvoid main() {}"};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &texts[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"}, GL_SEPARATE_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, generate(glGenBuffers));
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 64, NULL, GL_STREAM_READ);
    glBeginTransformFeedback(GL_POINTS);
}

static void make_life_hard(void) {
    for (size_t i = 0; FEATURES[i]; i++) {
        glEnable(FEATURES[i]);
    }
    for (size_t i = 0; STORES[i]; i++) {
        glPixelStorei(STORES[i], 8);
    }
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
        glBindTexture(GL_TEXTURE_CUBE_MAP, generate(glGenTextures));
        glBindSampler(unit, generate(glGenSamplers));
    }
    glBindVertexArray(generate(glGenVertexArrays));
    const GLenum buffers[] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER,
                              GL_PIXEL_UNPACK_BUFFER};
    for (size_t i = 0; i < 4; i++) {
        glBindBuffer(buffers[i], generate(glGenBuffers));
    }
    make_framebuffer();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, generate(glGenFramebuffers));
    glViewport(1, 2, 3, 4);
    glScissor(4, 3, 2, 1);
    glColorMask(0, 1, 0, 0);
    glDepthMask(0);
    glDepthFunc(GL_NEVER);
    glDepthRangef(1, 0.5F);
    glPolygonOffset(0, 1e7F);
    glLineWidth(5);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_DST_ALPHA, GL_CONSTANT_ALPHA);
    glBlendEquationSeparate(GL_MAX, GL_FUNC_SUBTRACT);
    glStencilFuncSeparate(GL_FRONT, GL_NEVER, 3, 0x0f);
    glStencilFuncSeparate(GL_BACK, GL_LESS, 4, 0xf0);
    glStencilMaskSeparate(GL_FRONT, 0);
    glStencilOpSeparate(GL_FRONT, GL_INCR, GL_DECR, GL_ZERO);
    glStencilOpSeparate(GL_BACK, GL_INVERT, GL_ZERO, GL_INCR_WRAP);
    start_feedback();
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

/* Spheres, a label, and calls that depend on winding, depth, stencil, blending and line width. */
static picture draw_all(gesso_context *context, gesso_target *target, gesso_sphere_path path) {
    gesso_scene *scene;
    gesso_label *label;
    gesso_draw_list *list;
    gesso_program *program =
        make_program(context, NULL, "void main() { color = vec4(0, 1, 0, 0.5); }");
    check_host();
    checked(scene = gesso_scene_create(context, &(gesso_scene_desc){.spheres = path}, &error));
    checked(gesso_scene_add_spheres(
        scene, &(gesso_spheres_desc){2, .centers = (float[]){0, 0, 0, 1, 0, 0}}, &error));
    checked(label = gesso_label_create(context, &(gesso_label_desc){.text = "Host"}, &error));
    checked(list = gesso_draw_list_create(context, &error));
    const gesso_draw_call calls[] = {
        {.clear = {true, true, true, {1, 1, 1, 1}}},
        {.program = program,
         .count = 3,
         .state = {.no_color_write = true,
                   .stencil = {.on_pass = GESSO_STENCIL_INCREMENT},
                   .scissor = {0, 30, 40, 20}}},
        {.program = program,
         .count = 3,
         .state = {GESSO_COMPARE_LESS, .cull = GESSO_CULL_BACK, .blend = GESSO_BLEND_ALPHA,
                   .stencil = {GESSO_COMPARE_EQUAL, .reference = 1}}},
        {.program = program,
         .primitive = GESSO_LINES,
         .count = 2,
         .state.viewport = {0, 57, 40, 4}}};
    for (size_t i = 0; i < 4; i++) {
        checked(gesso_draw_list_add(list, &calls[i], &error));
    }
    checked(gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error));
    checked(gesso_draw_list_add_producer(list, gesso_label_producer(label), &error));
    checked(
        gesso_draw_list_run(list, &(gesso_view){.width = SIDE, .height = SIDE}, target, &error));
    picture image = target_picture(target, SIDE, SIDE);
    check_host();
    gesso_draw_list_destroy(list);
    gesso_label_destroy(label);
    gesso_scene_destroy(scene);
    gesso_program_destroy(program);
    check_host();
    return image;
}

static void with_no_current_context_the_error_says_so(void **state) {
    (void)state;
    assert_null(gesso_context_create(&(gesso_context_desc){.hosted = true}, &error));
    assert_contains(error.message, "OpenGL ES 3.0 context current; it has none");
}

static void the_host_and_gesso_do_not_disturb_each_other(void **state) {
    (void)state;
    gesso_target *plain = gesso_target_create(
        test_context(), &(gesso_target_desc){SIDE, SIDE, .stencil = true}, &error);
    assert_ok(plain);
    const picture expected[] = {draw_all(test_context(), plain, GESSO_SPHERES_CPU),
                                draw_all(test_context(), plain, GESSO_SPHERES_GL)};
    assert_color(pixel_at(expected[0], 20, 25), 128, 255, 128, 255, 1);
    gesso_target_destroy(plain);

    /* From here on, the context that was left current is the host's. */
    GLuint framebuffer = make_framebuffer();
    make_life_hard();
    read_state(host_state);
    is_hosted = true;
    glEnable(GL_NONE);
    gesso_context *context;
    gesso_target *target;
    checked(context = gesso_context_create(&(gesso_context_desc){.hosted = true}, &error));
    checked(target = gesso_target_wrap(context, framebuffer, SIDE, SIDE, &error));
    checked(!gesso_target_wrap(context, 9999, SIDE, SIDE, &error));
    assert_contains(error.message, "framebuffer 9999");
    assert_int_equal(count_different(draw_all(context, target, GESSO_SPHERES_CPU), expected[0], 0),
                     0);
    assert_int_equal(count_different(draw_all(context, target, GESSO_SPHERES_GL), expected[1], 0),
                     0);
    gesso_target_destroy(target);
    gesso_context_destroy(context);
    check_host();
    assert_true(glIsFramebuffer(framebuffer));
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_current_context_the_error_says_so),
        cmocka_unit_test(the_host_and_gesso_do_not_disturb_each_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
