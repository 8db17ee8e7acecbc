#include "shader_checks.h"

#include <math.h>

static const gesso_capture_desc SMALL = {16, 16, .samples = 1};
/* The square from -1 to 1 fills the picture. */
static const gesso_camera FRONT = {.eye = {0, 0, 5}, .ortho_height = 2};

typedef struct drawing {
    gesso_draw_call call;
    gesso_shader_inputs inputs;
} drawing;

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *fault) {
    drawing *what = user;
    what->inputs.view = view;
    gesso_bound_call bound;
    return gesso_draw_call_bind(&what->call, &what->inputs, &bound, fault) &&
           gesso_frame_add(frame, &bound.call, fault);
}

static gesso_buffer *buffer_of(const void *data, size_t size) {
    gesso_buffer *buffer =
        gesso_buffer_create(test_context(), &(gesso_buffer_desc){data, .size = size}, &error);
    assert_ok(buffer);
    return buffer;
}

/* A textured square that the model matrix doubles, with normals along (0, 0.6, 0.8) and no colours,
 * lit from straight ahead. */
static picture square_picture(gesso_program *program) {
    assert_ok(program);
    const float vertices[4][8] = {{-0.5F, -0.5F, 0, 0, 0.6F, 0.8F, 0, 1},
                                  {0.5F, -0.5F, 0, 0, 0.6F, 0.8F, 1, 1},
                                  {-0.5F, 0.5F, 0, 0, 0.6F, 0.8F, 0, 0},
                                  {0.5F, 0.5F, 0, 0, 0.6F, 0.8F, 1, 0}};
    gesso_buffer *buffer = buffer_of(vertices, sizeof vertices);
    drawing what = {{.program = program, .primitive = GESSO_TRIANGLE_STRIP},
                    {.position = {.buffer = buffer, .stride = 32},
                     .normal = {.buffer = buffer, .offset = 12, .stride = 32},
                     .texcoord = {.buffer = buffer, .offset = 24, .stride = 32},
                     .model_matrix = (float[16]){[0] = 2, [5] = 2, [10] = 2, [15] = 1},
                     .light = {0, 0, 1},
                     .clock = &(gesso_shader_clock){.seconds = 2},
                     .textures = {texture_of(quarters())}}};
    picture image = producer_picture((gesso_producer){prepare, &what}, FRONT, SMALL);
    gesso_texture_destroy(what.inputs.textures[0]);
    gesso_buffer_destroy(buffer);
    gesso_program_destroy(program);
    return image;
}

/* Each pair samples the texture and multiplies it by things that must come to one. */
static const struct {
    const char *vertex_name, *vertex, *fragment_name, *fragment;
} PAIRS[] = {
    {"cocos20.vsh",
     "attribute vec4 a_position; attribute vec2 a_texCoord; attribute vec4 a_color;\n"
     "uniform mat4 u_MVPMatrix; varying lowp vec4 v_fragmentColor; varying vec2 v_texCoord;\n"
     "void main() { gl_Position = u_MVPMatrix * a_position; v_fragmentColor = a_color;\n"
     "v_texCoord = a_texCoord; }",
     "cocos20.fsh",
     "#ifdef GL_ES\nprecision lowp float;\n#endif\n"
     "varying vec4 v_fragmentColor; varying vec2 v_texCoord; uniform sampler2D u_texture;\n"
     "void main() { gl_FragColor = v_fragmentColor * texture2D(u_texture, v_texCoord); }"},
    {NULL, NULL, "cocos21.fsh",
     "varying vec4 v_fragmentColor; varying vec2 v_texCoord;\n"
     "void main() { gl_FragColor = v_fragmentColor * texture2D(CC_Texture0, v_texCoord)\n"
     "* CC_Time.w / 8.0 * CC_SinTime.z / sin(1.0); }"},
    {"cocos31.vsh",
     "void main() { gl_Position = vec4(cc_Position.xy * 2.0, 0, 1); cc_FragColor = cc_Color;\n"
     "cc_FragTexCoord1 = cc_TexCoord1; }",
     "cocos31.fsh",
     "void main() { gl_FragColor = cc_FragColor * texture2D(cc_MainTexture, cc_FragTexCoord1)\n"
     "* cc_ViewSizeInPixels.x / 16.0; }"},
    {"glkit.vsh",
     "attribute vec4 position; attribute vec3 normal; attribute vec2 TexCoordIn;\n"
     "uniform mat4 modelViewProjectionMatrix; uniform mat3 normalMatrix;\n"
     "varying lowp vec4 colorVarying; varying vec2 at;\n"
     "void main() { colorVarying = vec4((normalMatrix * normal).z / 0.4); at = TexCoordIn;\n"
     "gl_Position = modelViewProjectionMatrix * position; }",
     "glkit.fsh",
     "// Comment\n\n#version 300 es\nin lowp vec4 colorVarying; in mediump vec2 at;\n"
     "uniform sampler2D picture; out lowp vec4 fragColor;\n"
     "void main() { fragColor = colorVarying * texture(picture, at); }"},
    {"ios.vert",
     "attribute vec3 IN_SLOT_Position, IN_SLOT_Normal; attribute vec2 IN_SLOT_TexCoord;\n"
     "uniform mat4 EXT_MATRIX_World, EXT_MATRIX_View, EXT_MATRIX_Projection;\n"
     "uniform vec3 EXT_View, EXT_Light; varying vec2 at; varying float light;\n"
     "void main() { at = IN_SLOT_TexCoord;\n"
     "light = dot(IN_SLOT_Normal, EXT_Light) / 0.8 * EXT_View.z / 5.0;\n"
     "gl_Position = EXT_MATRIX_Projection * EXT_MATRIX_View * EXT_MATRIX_World\n"
     "* vec4(IN_SLOT_Position, 1.0); }",
     "ios.frag",
     "varying highp vec2 at; varying highp float light; uniform sampler2D EXT_TEXTURE_01;\n"
     "void main() { gl_FragColor = texture2D(EXT_TEXTURE_01, at) * light; }"},
    {"fixed.VERT",
     "#version 120\nvoid main() { gl_Position = ftransform();\n"
     "gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;\n"
     "vec3 n = normalize(gl_NormalMatrix * gl_Normal);\n"
     "gl_FrontColor = gl_Color * gl_LightSource[0].diffuse * gl_FrontMaterial.diffuse\n"
     "* max(dot(n, gl_LightSource[0].position.xyz), 0) / 0.8f; }",
     "fixed.FRAG",
     "#version 120\nuniform sampler2D texture;\n"
     "void main() { float one = 1;\n"
     "for (int i = 0; i < 2; i++) { one *= 2; }\n"
     "gl_FragData[0] = gl_Color * texture2D(texture, gl_TexCoord[0].st) * one / 4; }"},
    {"viewer.vert",
     "attribute vec4 a_position; attribute vec2 a_texcoord; varying vec2 v_texcoord;\n"
     "uniform mat4 u_modelViewProjectionMatrix;\n"
     "void main() { v_texcoord = a_texcoord;\n"
     "gl_Position = u_modelViewProjectionMatrix * a_position; }",
     "viewer.frag",
     "varying vec2 v_texcoord; uniform sampler2D u_tex0; uniform vec2 u_resolution;\n"
     "void main() { float apart = distance(v_texcoord, gl_FragCoord.xy / u_resolution);\n"
     "gl_FragColor = texture2D(u_tex0, v_texcoord) * (1.0 - apart); }"},
    {"raylib.vs",
     "#version 330\nlayout(location = 0) in vec3 vertexPosition; in vec2 vertexTexCoord;\n"
     "in vec3 vertexNormal; in vec4 vertexColor; uniform mat4 mvp, matNormal;\n"
     "out vec2 fragTexCoord; out vec4 fragColor;\n"
     "void main() { fragTexCoord = vertexTexCoord;\n"
     "fragColor = vertexColor * (matNormal * vec4(vertexNormal, 0)).y / 0.3;\n"
     "gl_Position = mvp * vec4(vertexPosition, 1); }",
     "raylib.fs",
     "#version 330 core\nin vec2 fragTexCoord; in vec4 fragColor; out vec4 finalColor;\n"
     "uniform sampler2D texture0; uniform vec4 colDiffuse;\n"
     "void main() { finalColor = texture(texture0, fragTexCoord) * colDiffuse * fragColor; }"},
    {NULL, NULL, "lone.fs",
     "#version 330\nin vec2 fragTexCoord; in vec3 fragNormal, fragPosition; out vec4 finalColor;\n"
     "uniform sampler2D texture0;\n"
     "void main() { finalColor = texture(texture0, fragTexCoord) * fragNormal.y / 0.6\n"
     "* (fragPosition.y + 2.0 * fragTexCoord.y); }"},
    {NULL, NULL, "own.glsl", "vec4 effect(vec2 at) { return source(at) * time / 2.0; }"},
};

static void every_dialect_draws_a_lit_textured_mesh_upright(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof PAIRS / sizeof PAIRS[0]; i++) {
        print_message("%s\n", PAIRS[i].fragment_name);
        const char *path = write_text(PAIRS[i].fragment_name, PAIRS[i].fragment);
        const char *vertex =
            PAIRS[i].vertex ? write_text(PAIRS[i].vertex_name, PAIRS[i].vertex) : path;
        gesso_program_desc desc = {.path = i % 2 ? vertex : path};
        assert_quarters(square_picture(gesso_program_create(test_context(), &desc, &error)));
    }
}

static void lone_shaders_see_their_textures_upright(void **state) {
    (void)state;
    const char *const shaders[] = {
        "void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p / iResolution.xy);"
        "c.a = 0.; }",
        "void mainImage(out vec4 c, vec2 p) {"
        "c = texelFetch(iChannel0, ivec2(p / iResolution.xy * iChannelResolution[0].xy), 0); }",
        "void mainImage(out vec4 c, vec2 p) { c = texture2D(iChannel0, p / 16.) + iGlobalTime; }",
        "uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution;"
        "void main() { gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_tex0Resolution / 8.); "
        "}",
        "#version 100\nvarying vec2 vUv; uniform sampler2D first, second;"
        "void main() { gl_FragColor = texture2D(first, vUv); }"};
    gesso_texture *texture = texture_of(quarters());
    for (size_t i = 0; i < sizeof shaders / sizeof shaders[0]; i++) {
        assert_quarters(backdrop_picture(
            (gesso_backdrop){program_of("toy.frag", shaders[i]), .textures = {texture}}, SMALL));
    }
    gesso_texture_destroy(texture);
}

static void the_clock_reaches_shadertoy_and_glslviewer(void **state) {
    (void)state;
    const char *const shaders[] = {
        "void mainImage(out vec4 c, vec2 p) {"
        "c.rgb = vec3(iTime + float(iFrame), iMouse.y + iDate.z, iTimeDelta * iFrameRate) / 255.; "
        "}",
        "uniform float u_time, u_delta; uniform int u_frame; uniform vec2 u_mouse;"
        "uniform vec4 u_date; float now = u_time + float(u_frame);"
        "void main() { gl_FragColor = vec4(now, u_mouse.y + u_date.z, u_delta * 4., 255) / 255.; "
        "}"};
    gesso_shader_clock clock = {30, 0.25F, 7, {2020, 1, 20, 0}, .mouse = {1, 50, 0, 0}};
    for (size_t i = 0; i < 2; i++) {
        picture image = backdrop_picture(
            (gesso_backdrop){program_of("clock.frag", shaders[i]), .clock = clock}, SMALL);
        assert_color(pixel_at(image, 3, 3), 37, 70, 1, 255, 0);
    }
}

static void pixels_are_the_whole_pictures_in_tiles_and_samples(void **state) {
    (void)state;
    const char *shader =
        "precision mediump float; uniform vec2 u_resolution;\n"
        "void main() { vec2 p = floor(gl_FragCoord.xy);\n"
        "float one = fwidth(gl_FragCoord.x) * dFdy(gl_FragCoord.y);\n"
        "gl_FragColor = vec4(mod(p.x, 251.), p.y, u_resolution.x / 21. * one, 255) / 255.; }";
    const int samples[] = {1, 4, 9};
    for (size_t i = 0; i < 3; i++) {
        picture image = backdrop_picture((gesso_backdrop){.program = program_of("p.frag", shader)},
                                         (gesso_capture_desc){2100, 5, .samples = samples[i]});
        for (int at = 0; at < 2100 * 5; at++) {
            assert_color(pixel_at(image, at % 2100, at / 2100), at % 2100 % 251, 4 - at / 2100, 100,
                         255, 0);
        }
    }
}

static void names_that_later_versions_took_stay_the_users(void **state) {
    (void)state;
    const char *shader =
        "#extension GL_OES_standard_derivatives : require // a picture: \\\n"
        "uniform float smooth = 0.25; struct thing { float sample, buffer; };\n"
        "#if __VERSION__ < 130\nfloat round(float x) { return x + 0.25; }\n#endif\n"
        "void main() { thing flat = thing(smooth, 1.0);\n"
        "#ifdef GL_OES_standard_derivatives\n"
        "gl_FragColor = vec4(round(flat.sample), dFdx(gl_FragCoord.x), 0, flat.buffer);\n#endif\n}";
    gesso_settings *settings = gesso_settings_create(&error);
    assert_ok(gesso_settings_parse(settings, "smooth=0.15", &error));
    picture image = backdrop_picture(
        (gesso_backdrop){program_of("names.frag", shader), .settings = settings}, SMALL);
    assert_color(pixel_at(image, 0, 0), 102, 255, 0, 255, 0);
    gesso_settings_destroy(settings);
}

static void an_effect_shades_a_premultiplied_sprite_with_its_own_ramp(void **state) {
    (void)state;
    gesso_program_desc desc = {.fragment = gesso_effect_shader("ramp")};
    drawing what = {{.program = gesso_program_create(test_context(), &desc, &error),
                     .state.blend = GESSO_BLEND_PREMULTIPLIED},
                    {.textures = {texture_of((picture){1, 1, (uint8_t[]){102, 0, 0, 102}})},
                     .premultiplied = true}};
    assert_ok(what.call.program);
    for (int i = 0; i < 2; i++) {
        what.inputs.textures[1] = gesso_ramp_load(test_context(), i ? "toon" : "invert", &error);
        picture image = producer_picture((gesso_producer){prepare, &what}, FRONT, SMALL);
        assert_color(image.rgba, i ? 255 : 153, i ? 153 : 255, i ? 153 : 255, 255, 1);
        gesso_texture_destroy(what.inputs.textures[1]);
    }
    gesso_texture_destroy(what.inputs.textures[0]);
    gesso_program_destroy(what.call.program);
}

static const char SPHERE_VERTEX[] =
    "#version 120\nattribute float radius; uniform vec4 viewport;\n"
    "varying vec3 center; varying float size;\n"
    "void main() {\n"
    "  center = (gl_ModelViewMatrix * gl_Vertex).xyz; size = radius; gl_FrontColor = gl_Color;\n"
    "  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;\n"
    "  gl_PointSize = radius * gl_ProjectionMatrix[1][1] * viewport.w / gl_Position.w;\n"
    "}\n";
static const char SPHERE_FRAGMENT[] =
    "#version 120\nvarying vec3 center; varying float size;\n"
    "void main() {\n"
    "  vec2 p = gl_PointCoord * 2 - 1;\n"
    "  if (dot(p, p) > 1) discard;\n"
    "  vec3 n = vec3(p.x, -p.y, sqrt(1 - dot(p, p)));\n"
    "  vec4 clip = gl_ProjectionMatrix * vec4(center + size * n, 1);\n"
    "  gl_FragDepth = 0.5f * clip.z / clip.w + 0.5f;\n"
    "  gl_FragColor = vec4(gl_Color.rg, 0.5 + 0.5 * n.y, 1);\n"
    "}\n";

/* They are wider than a driver's points, cut each other, and lie across the seam of two tiles. */
static void a_120_pair_draws_points_as_spheres(void **state) {
    (void)state;
    const float spheres[2][8] = {{-0.3F, 0.1F, 0, 0.8F, 1, 0, 0, 1},
                                 {0.5F, -0.2F, 0.1F, 0.6F, 0, 1, 0, 1}};
    gesso_buffer *buffer = buffer_of(spheres, sizeof spheres);
    write_text("spheres.vert", SPHERE_VERTEX);
    drawing what = {{.program = program_of("spheres.frag", SPHERE_FRAGMENT),
                     .primitive = GESSO_POINTS,
                     .state.depth_test = GESSO_COMPARE_LESS},
                    {.position = {.buffer = buffer, .stride = 32},
                     .radius = {.buffer = buffer, .offset = 12, .stride = 32},
                     .color = {.buffer = buffer, .offset = 16, .stride = 32}}};
    assert_ok(what.call.program);
    picture image = producer_picture((gesso_producer){prepare, &what}, FRONT,
                                     (gesso_capture_desc){2100, 400, .samples = 1});
    picture cast = {2100, 400, keep(malloc((size_t)2100 * 400 * 4))};
    memset(cast.rgba, 255, (size_t)2100 * 400 * 4);
    for (size_t at = 0; at < (size_t)2100 * 400; at++) {
        size_t row = at / 2100;
        double nearest = -INFINITY;
        for (int i = 0; i < 2; i++) {
            double x = ((double)(at % 2100) + 0.5 - 1050) / 200 - spheres[i][0];
            double y = (200 - (double)row - 0.5) / 200 - spheres[i][1];
            double rest = spheres[i][3] * spheres[i][3] - x * x - y * y;
            if (rest >= 0 && spheres[i][2] + sqrt(rest) > nearest) {
                nearest = spheres[i][2] + sqrt(rest);
                uint8_t blue = (uint8_t)lround(127.5 + 127.5 * y / spheres[i][3]);
                memcpy(cast.rgba + 4 * at, (uint8_t[]){i ? 0 : 255, i ? 255 : 0, blue}, 3);
            }
        }
    }
    assert_in_range(count_different(image, cast, 1), 0, 20);
    gesso_program_destroy(what.call.program);
    gesso_buffer_destroy(buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_draws_a_lit_textured_mesh_upright),
        cmocka_unit_test(lone_shaders_see_their_textures_upright),
        cmocka_unit_test(the_clock_reaches_shadertoy_and_glslviewer),
        cmocka_unit_test(pixels_are_the_whole_pictures_in_tiles_and_samples),
        cmocka_unit_test(names_that_later_versions_took_stay_the_users),
        cmocka_unit_test(an_effect_shades_a_premultiplied_sprite_with_its_own_ramp),
        cmocka_unit_test(a_120_pair_draws_points_as_spheres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
