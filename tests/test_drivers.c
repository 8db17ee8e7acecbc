/* What other drivers may do and Mesa does not: leave new memory dirty, grant only what OpenGL
 * ES 3.0 promises, and refuse all but strict GLSL ES 3.00. */
#include "base/memory.h"
#include "glsl/compose.h"
#include "render/gl/gl.h"
#include "support/interpose.h"
#include "whole_jobs.h"

enum {
    LARGEST_TEXEL_BYTES = 16,
    /* As a depth this is near, and as a colour far from the background. */
    DIRT = 0x3c
};

static bool is_harsh, skips_compiling, poses_as_gpu;
static size_t dirtied, shader_count, read_count;

void glTexImage2D(GLenum target, GLint level, GLint internalformat, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void *pixels) {
    size_t size = (size_t)width * height * LARGEST_TEXEL_BYTES;
    void *dirt = is_harsh && !pixels ? memset(malloc(size), DIRT, size) : NULL;
    dirtied += dirt != NULL;
    __typeof__(&glTexImage2D) fill = DRIVERS(glTexImage2D);
    fill(target, level, internalformat, width, height, border, format, type, dirt ? dirt : pixels);
    free(dirt);
}

void glGetFloatv(GLenum pname, GLfloat *data) {
    DRIVERS(glGetFloatv)(pname, data);
    if (is_harsh && pname == GL_ALIASED_POINT_SIZE_RANGE) {
        data[1] = 1;
    }
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void *pixels) {
    read_count++;
    DRIVERS(glReadPixels)(x, y, width, height, format, type, pixels);
}

const GLubyte *glGetString(GLenum name) {
    if (poses_as_gpu && name == GL_RENDERER) {
        return (const GLubyte *)"A GPU";
    }
    return is_harsh && name == GL_EXTENSIONS ? (const GLubyte *)"" : DRIVERS(glGetString)(name);
}

/* Keeps each shader's text, in a file whose suffix tells glslang its stage. */
void glShaderSource(GLuint shader, GLsizei count, const GLchar *const *string,
                    const GLint *length) {
    GLint type = 0;
    glGetShaderiv(shader, GL_SHADER_TYPE, &type);
    if (is_harsh) {
        write_text(
            formatted("shader%zu.%s", shader_count++, type == GL_VERTEX_SHADER ? "vert" : "frag"),
            *string);
    }
    const char *empty = "#version 300 es\nvoid main() {}";
    DRIVERS(glShaderSource)(shader, count, skips_compiling ? &empty : string, length);
}

static void assert_all_strict(size_t fewest) {
    assert_true(shader_count >= fewest);
    outcome result = run_script(("! grep -L '^#version 300 es$' shader* | grep . && "
                                 "glslangValidator shader* && rm shader*"));
    require(result.status == 0, "%s%s", result.output, result.errors);
    shader_count = 0;
}

static void pictures_need_no_clean_memory_large_points_or_extensions(void **state) {
    (void)state;
    for (size_t i = 0; i < GESSO_COUNT(JOBS); i++) {
        picture pictures[2];
        for (int harsh = 0; harsh < 2; harsh++) {
            is_harsh = harsh;
            assert_ok(run_job(formatted("%s|--size|150x110|--samples|4", JOBS[i])));
            pictures[harsh] = read_png("out/0.png");
        }
        require(count_different(pictures[0], pictures[1], 1) == 0, "%s", JOBS[i]);
    }
    assert_true(dirtied > 0);
    assert_all_strict(2 * GESSO_COUNT(JOBS));
}

static void a_gpu_culls_hidden_spheres_and_is_read_only_at_the_end(void **state) {
    (void)state;
    const char *job = "--demo|--size|320x240|--samples|1|--no-ao|--spheres";
    is_harsh = false;
    assert_ok(run_job(formatted("%s|cpu", job)));
    picture expected = read_png("out/0.png");
    poses_as_gpu = true;
    read_count = 0;
    assert_ok(run_job(formatted("%s|gl", job)));
    poses_as_gpu = false;
    assert_int_equal(read_count, 1);
    assert_in_range(count_different(read_png("out/0.png"), expected, 4), 0, 40);
}

/* Each feature alone, none, and all with the most lights. A look needs no files. */
static void compose_variants(gesso_scene *scene, const char *vertex, const char *fragment,
                             const gesso_look *look, uint32_t features) {
    for (uint32_t one = 1; one <= 2 * GESSO_ONE_LIGHT; one *= 2) {
        uint32_t chosen = one > GESSO_ONE_LIGHT ? features | GESSO_ONE_LIGHT * GESSO_MOST_LIGHTS
                                                : (one & features) | GESSO_ONE_LIGHT;
        chosen |= chosen & GESSO_WITH_PEEL ? GESSO_WITH_MATERIAL_OUTPUT : 0;
        assert_ok(look ? gesso_gl_look_program(look, chosen, &error)
                       : gesso_gl_program(scene, vertex, fragment, chosen, &error));
    }
}

static void every_built_in_shader_is_strict(void **state) {
    (void)state;
    is_harsh = skips_compiling = true;
    gesso_context *context = test_context();
    gesso_scene *scene = gesso_scene_create(context, NULL, &error);
    assert_ok(scene);
    const uint32_t shading = (1 << GESSO_SHADING_FEATURES) - 1;
    for (size_t i = 0; gesso_look_name(i); i++) {
        gesso_look *look = gesso_scene_add_look(scene, gesso_look_name(i), &error);
        assert_ok(look);
        compose_variants(scene, NULL, NULL, look, i == 0 ? shading : 0);
    }
    compose_variants(scene, "geometry/mesh_vertex.glsl", "geometry/mesh.glsl", NULL,
                     GESSO_ONE_LIGHT - 1 - shading);
    compose_variants(scene, "geometry/sphere_vertex.glsl", "geometry/sphere.glsl", NULL,
                     GESSO_WITH_CUT | GESSO_WITH_STICKS | GESSO_WITH_PEEL);
    compose_variants(scene, NULL, "passes/composite.glsl", NULL,
                     GESSO_WITH_DEPTH | GESSO_WITH_PACKING);
    const char *passes[] = {"passes/block_test.glsl", "passes/farthest.glsl",
                            "passes/copy_depth.glsl", "passes/occlusion_blur.glsl",
                            "viewer/image.glsl"};
    for (size_t i = 0; i < GESSO_COUNT(passes); i++) {
        assert_ok(gesso_screen_program(context, passes[i], &error));
    }
    gesso_program_parts sprite = {{gesso_builtin_shader("sprite/sprite_vertex.glsl")},
                                  {gesso_builtin_shader("sprite/sprite.glsl")}};
    assert_ok(gesso_program_compose(context, NULL, &sprite, &error) &&
              gesso_program_compose(context, "#define KEEPS_TO_TEXELS\n", &sprite, &error));
    gesso_effects *chain = gesso_effects_create(context, NULL, &error);
    const char *effect_names[] = {"wave", "outline", "greyscale"};
    for (size_t i = 0; i < GESSO_COUNT(effect_names); i++) {
        assert_ok(chain && gesso_effects_add(chain, effect_names[i], &error));
    }
    gesso_effects_destroy(chain);
    gesso_scene_destroy(scene);
    assert_all_strict(100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_need_no_clean_memory_large_points_or_extensions),
        cmocka_unit_test(a_gpu_culls_hidden_spheres_and_is_read_only_at_the_end),
        cmocka_unit_test(every_built_in_shader_is_strict),
    };
    return cmocka_run_group_tests(tests, write_job_inputs, NULL);
}
