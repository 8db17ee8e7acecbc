#include "glsl/complaint.h"
#include "shader_checks.h"

#include <math.h>
#include <sys/stat.h>

static const gesso_capture_desc TINY = {2, 2, .samples = 1};

static void assert_refused(const char *name, const char *text, const char *place,
                           const char *cause) {
    assert_null(program_of(name, text));
    assert_contains(error.message, place);
    assert_contains(error.message, cause);
}

static void includes_are_found_once_and_listed(void **state) {
    (void)state;
    mkdir(scratch_path("library"), 0700);
    const char *inner =
        write_text("library/inner.glsl", "\xef\xbb\xbf"
                                         "float inner() {\r\n\xc2\xa0return 0.2; }");
    const char *outer = write_text("outer.glsl", "#pragma include \"library/inner.glsl\"\r"
                                                 "float outer() { return 2.0 * inner(); }\r");
    const char *path = write_text(
        "main.frag", "#include \"outer.glsl\"\n#include \"inner.glsl\"\n/*\n#include \"no\"\n*/\n"
                     "void main() { gl_FragColor = vec4(inner(), outer(), 0, 1); }");
    gesso_program_desc desc = {.path = path,
                               .include_folders = (const char *[]){scratch_path("library"), NULL}};
    gesso_program *program = gesso_program_create(test_context(), &desc, &error);
    assert_ok(program);
    assert_string_equal(gesso_program_file(program, 0), path);
    assert_string_equal(gesso_program_file(program, 1), outer);
    assert_string_equal(gesso_program_file(program, 2), inner);
    assert_null(gesso_program_file(program, 3));
    picture image = backdrop_picture((gesso_backdrop){.program = program}, TINY);
    assert_color(pixel_at(image, 0, 0), 51, 102, 0, 255, 0);
}

static void compile_errors_give_the_users_file_and_line(void **state) {
    (void)state;
    write_text("good.glsl", "// One\n// Two\nfloat good;\n");
    write_text("bad.glsl", "/* One\n two */\nfloat bad() {\n\treturn\tmissing;\n}\n");
    assert_refused("a.frag", "#include \"good.glsl\"\n#include \"bad.glsl\"\nvoid main() {}",
                   "bad.glsl:4: ", "in `return missing;`");
    assert_refused("b.frag",
                   "#include \"good.glsl\"\n#line 70\nvoid mainImage(out vec4 c, vec2 p) {\n"
                   "c = iTime * oops;\n}",
                   "b.frag:4: ", "oops");
    assert_refused("c.frag", "vec4 effect(vec2 at) {\nreturn source(at);\n",
                   "c.frag:2: ", "return source(at);");
    assert_refused("d.frag", "\n#include \"absent.glsl\"", "d.frag:2: ", "cannot find absent.glsl");
    write_text("e.vert", "#version 120\nvoid main() {\ngl_Position = gl_Vertex.q2; }");
    assert_refused("e.frag", "void main() {}", "e.vert:3: ", "gl_Vertex.q2");
    assert_refused("f.frag", "#version 300 es\nvoid main() {\nfloat x = 1; }",
                   "f.frag:3: ", "x = 1");
    assert_refused("g.frag", "// Nothing\n", "g.frag: ", "defines no main()");
    assert_refused("h.vert", "void main() {}", "h.vert: ", "no fragment shader");
}

static const char PASTED[] =
    "\ufeff#include\u00a0\"s\u00e9rie//gain.glsl\" // \u00e9t\u00e9\n"
    "/* \u00b1 */ uniform\u00a0vec3 tint =\u202fvec3(0.2,\u2003/* g */ 0.4, 0);\n"
    "#if 0\n\u03c0\n#endif\n"
    "vec3\u3000pasted() { return ga\u200bin * tint; }\n";

static void pasted_spaces_and_marks_change_nothing_in_a_program_or_a_look(void **state) {
    (void)state;
    mkdir(scratch_path("s\u00e9rie"), 0700);
    write_text("s\u00e9rie/gain.glsl", "const\u00a0float gain = 2.0;");
    const char *shader = formatted("%svoid main() { gl_FragColor = vec4(pasted(), 1); }", PASTED);
    picture image =
        backdrop_picture((gesso_backdrop){.program = program_of("p.frag", shader)}, TINY);
    assert_color(image.rgba, 102, 204, 0, 255, 0);

    const char *look = formatted("%svec3 look(Surface s) { return pasted(); }", PASTED);
    gesso_scene *scene = gesso_scene_create(
        test_context(), &(gesso_scene_desc){.look = write_text("p.glsl", look)}, &error);
    gesso_spheres_desc ball = {1, .centers = (float[3]){0}};
    assert_ok(scene && gesso_scene_add_spheres(scene, &ball, &error));
    image = scene_picture(scene, (gesso_camera){.ortho_height = 1}, TINY);
    assert_color(image.rgba, 102, 204, 0, 255, 0);
    gesso_scene_destroy(scene);
}

static void a_character_that_is_not_ascii_and_an_open_comment_are_named(void **state) {
    (void)state;
    assert_refused("n.frag", "void main() {\nfloat x = 1.0 \u2212 2.0; // \u00e9\n}",
                   "n.frag:2: '\u2212' is not ASCII", "in `float x = 1.0 \u2212 2.0;`");
    assert_refused("n.frag", "uniform float x = \u20131.0;\nvoid main() {}",
                   "n.frag:1: ", "'\u2013' is not ASCII");
    assert_refused("n.frag", "float x; /* a */ \u2022\nvoid main() {}",
                   "n.frag:1: '\u2022' is not ASCII", "in `float x; \u2022`");
    assert_refused("n.frag", "void main() {\n\xa0 return;\n}", "n.frag:2: ", "is not ASCII");
    assert_refused("n.frag", "void main() {\noops; // \u00e9\n}", "n.frag:2: ", "undeclared");
    assert_refused("n.frag", "#include \u201ca.glsl\u201d", "n.frag:1: ", "plain quotation marks");
    assert_refused("n.frag", "/**/\r\n\r\n/*/ main\r\nvoid main() {}", "n.frag:3: ", "has no */");
}

static void link_errors_give_the_line_that_names_the_fault(void **state) {
    (void)state;
    const char *fragment = "// haze\nvarying vec3 haze;\nvoid main() { gl_FragColor = haze.xyzz; }";
    assert_refused("lone.frag", fragment, "lone.frag:2: cannot link", "in `varying vec3 haze;`");
    write_text("pair.vert", "varying vec2 haze; void main() { haze = vec2(1); }");
    assert_refused("pair.frag", fragment, "cannot link", "haze;");
    gesso_scene_desc desc = {
        .look = write_text("misnamed.glsl", "vec3 shine(Surface s) { return vec3(1); }")};
    assert_null(gesso_scene_create(test_context(), &desc, &error));
    assert_contains(error.message, "misnamed.glsl: ");
    assert_contains(error.message, "look");
}

static void passes_round_a_scene_are_told_so(void **state) {
    (void)state;
    assert_refused("m.frag", "\nuniform sampler2D u_scene; void main() {}",
                   "m.frag:2: ", "--effect");
    assert_refused("m.frag", "void main() {\n#if defined(POSTPROCESSING)\n#endif\n}",
                   "m.frag:2: ", "--effect");
    gesso_program *program =
        program_of("m.frag", "#define BACKGROUND 1\nvoid main() {} // u_scene");
    assert_ok(program);
    gesso_program_destroy(program);
}

static void logs_of_other_drivers_are_read(void **state) {
    (void)state;
    const struct {
        const char *log;
        size_t line;
        const char *cause, *name;
        bool is_of_vertex_stage;
    } logs[] = {
        {"0:3(7): warning: `error_sum' used uninitialized\n0:41(12): error: `x' undeclared\n", 41,
         "error: `x' undeclared", "x", false},
        {"0(7) : warning C7022: unrecognized profile specifier \"a\"\n"
         "0(112) : error C1503: undefined variable \"gesso_as_round\"\n",
         112, "error C1503: undefined variable \"round\"", "round", false},
        {"Vertex info\n-----------\n0(9) : error C5145: must write to gl_Position\n", 9,
         "error C5145: must write to gl_Position", "", true},
        {"Vertex info\n-----------\n0(2) : warning C7050: unused\n\nFragment info\n-------------\n"
         "(0) : error C3001: no program defined\n",
         0, "(0) : error C3001: no program defined", "", false},
        {"ERROR: 0:15: 'foo' : undeclared identifier\r\n", 15, "'foo' : undeclared identifier",
         "foo", false},
        {"error: `vec3 a2' is 12 wide", 0, "error: `vec3 a2' is 12 wide", "vec3", false}};
    for (size_t i = 0; i < sizeof logs / sizeof logs[0]; i++) {
        gesso_complaint complaint = gesso_complaint_read(logs[i].log);
        assert_int_equal(complaint.line, logs[i].line);
        assert_string_equal(complaint.cause, logs[i].cause);
        assert_string_equal(complaint.name, logs[i].name);
        assert_int_equal(complaint.is_of_vertex_stage, logs[i].is_of_vertex_stage);
    }
}

static const char UNIFORMS[] =
    "uniform vec3 tint; uniform int steps; uniform bool on; uniform vec2 pairs[2];\n"
    "uniform float gain = 9.0; uniform sampler2D picture; varying vec2 at;\n"
    "void main() { gl_FragColor = texture2D(picture, at) * gain\n"
    "* vec4(tint.r * 5.0, float(steps + 2), on ? pairs[1].y / tint.b : 0.0, 1); }";

static void settings_take_the_types_of_their_uniforms(void **state) {
    (void)state;
    gesso_settings *settings = gesso_settings_create(&error);
    const char *const given[] = {"tint=#330066",
                                 "steps=7",
                                 "steps = -1",
                                 "on=true",
                                 "unused=1",
                                 "pairs=1, 2,3,4e-1",
                                 formatted("picture=%s", write_png("a,b=c.png", quarters()))};
    for (size_t i = 0; i < sizeof given / sizeof given[0]; i++) {
        assert_ok(gesso_settings_parse(settings, given[i], &error));
    }
    assert_ok(gesso_settings_set_floats(settings, "gain", (float[]){5}, 1, &error));
    assert_ok(gesso_settings_set_floats(settings, "gain", (float[]){1}, 1, &error));
    assert_quarters(backdrop_picture(
        (gesso_backdrop){program_of("u.frag", UNIFORMS), .settings = settings}, TINY));
    assert_false(gesso_settings_check_used(settings, &error));
    assert_contains(error.message, "'unused'");
    gesso_settings_destroy(settings);
}

static void settings_that_do_not_fit_are_explained(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {"tint=1,2", "'tint' is a vec3, and takes 3 numbers or a colour, not '1,2'"},
        {"gain=red", "'gain' is a float, and takes 1 number, not 'red'"},
        {"gain=1,5", "takes 1 number"},
        {"gain=nan", "takes 1 number"},
        {"steps=1.5", "whole numbers"},
        {"pairs=1,2,3", "2 numbers an element"},
        {"picture=absent.png", "picture: absent.png: "},
        {"gain", "NAME=VALUE"},
        {"=1", "NAME=VALUE"},
        {"gain= ", "NAME=VALUE"}};
    gesso_draw_call call = {.program = program_of("u.frag", UNIFORMS)};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        gesso_shader_inputs inputs = {&(gesso_view){.width = 1, .height = 1},
                                      .settings = gesso_settings_create(&error)};
        gesso_bound_call bound;
        assert_false(gesso_settings_parse(inputs.settings, faults[i][0], &error) &&
                     gesso_draw_call_bind(&call, &inputs, &bound, &error));
        assert_contains(error.message, faults[i][1]);
        gesso_settings_destroy(inputs.settings);
    }
    gesso_program_destroy(call.program);
}

/* Whatever is cut out of a shader, the answer is a program or a message that names the file. */
static void damaged_shaders_fail_cleanly(void **state) {
    (void)state;
    uint64_t seed = 5;
    const char *whole =
        formatted("#version 120\n#define A(x) \\\n x\n/* c */ float g = A(2);\n%s", UNIFORMS);
    for (int i = 0; i < 60; i++) {
        double length = (double)strlen(whole);
        int from = (int)random_between(&seed, 1, length);
        int to = (int)random_between(&seed, from, i % 2 ? length : fmin(length, from + 6));
        gesso_program *program =
            program_of("cut.frag", formatted("%.*s%s", from, whole, whole + to));
        require(program || strstr(error.message, "cut.frag"), "%s", error.message);
        gesso_program_destroy(program);
    }
}

static void settings_replace_a_calls_uniforms_and_follow_their_texture(void **state) {
    (void)state;
    gesso_texture *texture = texture_of((picture){2, 2, (uint8_t[16]){0}});
    gesso_settings *settings = gesso_settings_create(&error);
    assert_ok(settings && gesso_settings_set_texture(settings, "picture", texture, &error) &&
              gesso_settings_set_floats(settings, "gain", (float[]){1}, 1, &error));
    gesso_uniform uniforms[3] = {{.optional = true}, {"gain", .value.floats = {3}}};
    gesso_draw_call call = {
        .program =
            program_of("t.frag", "uniform sampler2D picture; uniform float gain; varying vec2 at;\n"
                                 "void main() { gl_FragColor = gain * texture2D(picture, at); }"),
        .uniforms = uniforms,
        .uniform_count = 2};
    assert_false(gesso_settings_apply(settings, &call, 2, &error));
    assert_contains(error.message, "room for only 2");
    assert_ok(gesso_settings_apply(settings, &call, 3, &error));
    assert_true(call.uniform_count == 3 && *(const float *)uniforms[1].data == 1);
    assert_ptr_equal(uniforms[2].value.texture, texture);

    assert_false(gesso_texture_update(texture, (gesso_rect){1, 0, 2, 2}, quarters().rgba, &error));
    assert_ok(gesso_texture_update(texture, gesso_texture_rect(texture), quarters().rgba, &error));
    assert_quarters(backdrop_picture((gesso_backdrop){call.program, .settings = settings}, TINY));
    gesso_settings_destroy(settings);
    gesso_texture_destroy(texture);
}

static void a_shader_sees_the_clock_advance(void **state) {
    (void)state;
    gesso_backdrop backdrop = {
        .program = program_of("c.frag", "void main() { gl_FragColor = vec4(iTime, iTimeDelta,\n"
                                        "float(iFrame) / 255.0, step(2020.0, iDate.x)); }")};
    gesso_shader_clock_advance(&backdrop.clock, 0.4);
    gesso_shader_clock_advance(&backdrop.clock, 0.6);
    assert_color(backdrop_picture(backdrop, TINY).rgba, 153, 51, 2, 255, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(includes_are_found_once_and_listed),
        cmocka_unit_test(compile_errors_give_the_users_file_and_line),
        cmocka_unit_test(pasted_spaces_and_marks_change_nothing_in_a_program_or_a_look),
        cmocka_unit_test(a_character_that_is_not_ascii_and_an_open_comment_are_named),
        cmocka_unit_test(link_errors_give_the_line_that_names_the_fault),
        cmocka_unit_test(passes_round_a_scene_are_told_so),
        cmocka_unit_test(logs_of_other_drivers_are_read),
        cmocka_unit_test(settings_take_the_types_of_their_uniforms),
        cmocka_unit_test(settings_that_do_not_fit_are_explained),
        cmocka_unit_test(damaged_shaders_fail_cleanly),
        cmocka_unit_test(settings_replace_a_calls_uniforms_and_follow_their_texture),
        cmocka_unit_test(a_shader_sees_the_clock_advance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
