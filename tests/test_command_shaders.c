/* Users' shaders on models: blending, names, warnings, macros, planes and culling. */
#include "support/command.h"

/* square.obj then spans the middle half of the picture. */
#define FRONT "--eye=0,0,40", "--target=0,0,0", "--ortho=32", "--size=32x32", "--samples=1"
#define ASKEW "--eye=25,14,50", "--target=1,0,0", "--size=32x32", "--samples=1"
#define run_on_square(...) run_gesso("square.obj", FRONT, "-o", "out.png", __VA_ARGS__)
#define square(...) picture_from(run_on_square(__VA_ARGS__))

static const char RED[] = "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }";

static void assert_middle(picture image, int red, int green, int blue, int alpha) {
    assert_color(pixel_at(image, image.width / 2, image.height / 2), red, green, blue, alpha, 1);
}

/* Status 0, and one line, which is a warning with both parts in it. */
static picture assert_warns(outcome result, const char *part, const char *other_part) {
    assert_int_equal(result.status, 0);
    assert_contains(result.errors, "gesso: warning: ");
    assert_contains(result.errors, part);
    assert_contains(result.errors, other_part);
    assert_string_equal(strchr(result.errors, '\n'), "\n");
    return read_png(scratch_path("out.png"));
}

static void a_shader_is_opaque_however_it_names_its_output(void **state) {
    (void)state;
    const char *const shaders[] = {
        "void main() { gl_FragColor = vec4(1, 0, 0, 1) * 0.4; }",
        "void main() { gl_FragData[0] = vec4(1, 0, 0, 1) * 0.4; return; }",
        ("#version 300 es\nlayout(location = 0) out mediump vec4 c;\nvoid main() { c = vec4(.4, 0, "
         "0, 0); }"),
        "#version 330\nout vec3 c;\nvoid main() { c = vec3(0.4, 0, 0); }",
        ("#version 330\n#if 0\nout vec4 a;\n#else\nout vec4 b;\n#endif\nvoid main() { b = "
         "vec4(0.4, 0, 0, 0.1); }"),
        "vec4 effect(vec2 at) { return vec4(0.4, 0, 0, 0.2); }"};
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++) {
        write_text("dim.frag", shaders[i]);
        assert_middle(square("--shader=dim.frag"), 102, 0, 0, 255);
        picture cut_out = square("--shader=dim.frag", "--background=transparent");
        assert_middle(cut_out, 102, 0, 0, 255);
        assert_int_equal(cut_out.rgba[3], 0);
    }
}

static void blending_is_asked_for(void **state) {
    (void)state;
    write_text("dim.frag", "void main() { gl_FragColor = vec4(0.4, 0.0, 0.0, 0.6); }");
#define ON_GREY "--shader=dim.frag", "--background=#646464"
    assert_middle(square(ON_GREY, "--blend=none"), 102, 0, 0, 255);
    assert_middle(square(ON_GREY, "--blend=alpha"), 101, 40, 40, 255);
    assert_middle(square(ON_GREY, "--blend=premultiplied"), 142, 40, 40, 255);
    assert_middle(square(ON_GREY, "--blend=add"), 202, 100, 100, 255);
    assert_failure(run_on_square(ON_GREY, "--blend=glass"), 2, "premultiplied");
#define ALONE "dim.frag", "--size=4x4", "-o", "out.png"
    assert_middle(picture_from(run_gesso(ALONE)), 102, 0, 0, 255);
    assert_middle(picture_from(run_gesso(ALONE, "--blend=alpha")), 163, 102, 102, 255);
    assert_middle(picture_from(run_gesso(ALONE, "--background=transparent")), 102, 0, 0, 153);
}

/* `product` is names of matrices with " * " between them. */
static outcome run_placed(const char *input, const char *product, const char *option) {
    char *names = keep(strdup(product));
    for (char *star; (star = strchr(names, '*'));) {
        *star = ',';
    }
    write_text("placed.frag", RED);
    write_text("placed.vert",
               formatted("attribute vec4 position; uniform mat4 %s;\n"
                         "void main() { gl_Position = %s * position; gl_PointSize = 1.0; }",
                         names, product));
    return run_gesso(input, ASKEW, "--shader=placed.vert", "-o", "out.png", option);
}

static void matrices_are_known_however_they_are_spelled(void **state) {
    (void)state;
    const char *const products[] = {
        "u_mvpMatrix", "uMVP", "U_MVP_MATRIX", "umvpmatrix", "g_mWorldViewProj", "MVPMat",
        "u_matrix", "osg_ModelViewProjectionMatrix", "uPMatrix * uMVMatrix",
        "Projection * Modelview", "P * V * M", "m_proj * m_view * m_model", "uViewProj * uWorld",
        "m_P * m_V * m_M", "m_VP * m_M", "u_m4_mvp", "p_matrix * v_matrix * m_matrix",
        "matProj * matWorldView",
        /* With steps missing. */
        "projectionMatrix", "u_proj * u_model", "uProjection * uView", "viewProjectionMatrix"};
    /* The assembly has a turned copy, so a model matrix that is left out shows. */
    picture expected = picture_from(run_placed("cloud.pdb", "projection * view * model", NULL));
    for (size_t i = 0; i < sizeof products / sizeof *products; i++) {
        picture image = picture_from(run_placed("cloud.pdb", products[i], NULL));
        require(count_different(image, expected, 0) == 0, "%s", products[i]);
    }
    picture bound = picture_from(run_placed("cloud.pdb", "Q", "--bind=Q=mvp"));
    assert_int_equal(count_different(bound, expected, 0), 0);
    assert_middle(picture_from(run_placed("square.obj", "projectionMatrix", NULL)), 255, 0, 0, 255);
}

static void a_further_word_makes_a_name_the_users_own(void **state) {
    (void)state;
    const char *const names[] = {"lightMVP", "u_prevMVP", "shadow_matrix", "sun_viewProj"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        outcome result = run_placed("square.obj", names[i], NULL);
        assert_contains(result.errors,
                        formatted("placed.vert: nothing fills the uniform '%s'", names[i]));
        assert_contains(result.errors, "shows nothing");
    }
}

static void other_uniforms_are_known_by_their_words_unless_they_have_defaults(void **state) {
    (void)state;
    write_text("words.frag",
               "uniform float uGlobalTime; uniform vec2 SCREEN_SIZE;\n"
               "uniform float fTime = 0.8;\n"
               "void main() { gl_FragColor = vec4(uGlobalTime, SCREEN_SIZE.x / 80.0, fTime, 1); }");
    assert_middle(square("--shader=words.frag", "--time=0.2"), 51, 102, 204, 255);
}

static void the_colour_reaches_attributes_and_is_not_squared(void **state) {
    (void)state;
    write_text("paint.vert",
               "void main() { gl_FrontColor = gl_Color; gl_Position = ftransform(); }");
    write_text("paint.frag", "void main() { gl_FragColor = gl_Color; }");
    assert_middle(square("--shader=paint.vert", "--color=#336699"), 51, 102, 153, 255);
    assert_middle(square("--shader=paint.vert", "--background=black"), 255, 255, 255, 255);
    write_text("both.frag", "varying vec4 fragColor; uniform vec4 colDiffuse;\n"
                            "void main() { gl_FragColor = fragColor * colDiffuse; }");
    assert_middle(square("--shader=both.frag", "--color=#336699"), 51, 102, 153, 255);
    assert_middle(square("--shader=both.frag", "--color=#336699", "--set=colDiffuse=white"), 51,
                  102, 153, 255);
}

static void what_nothing_fills_gets_one_warning(void **state) {
    (void)state;
    write_text("unset.frag",
               "uniform float gain;\nuniform float offset = 0.0;\nuniform float idle;\n"
               "void main() { gl_FragColor = vec4(gain + offset, 1, 0, 1); }");
    assert_middle(
        assert_warns(run_on_square("--shader=unset.frag", "--samples=4"), "'gain'", "--set gain="),
        0, 255, 0, 255);
    assert_middle(square("--shader=unset.frag", "--set=gain=1"), 255, 255, 0, 255);
    assert_warns(run_gesso("square.obj", "cloud.pdb", "--shader=unset.frag", "--size=32x32",
                           "--spin=3", "-o", "{name}-%d.png"),
                 "'gain'", "unset.frag");
    write_text("unset.glsl",
               "uniform float gain;\nvec4 effect(vec2 at) { return source(at) + gain; }");
    assert_warns(run_on_square("--effect=unset.glsl"), "'gain'", "unset.glsl");
    write_text("look.glsl",
               "uniform float gain;\nvec3 look(Surface surface) { return vec3(gain); }");
    assert_warns(run_on_square("--look=look.glsl"), "'gain'", "look.glsl");
}

static void a_sampler_with_no_image_reads_black(void **state) {
    (void)state;
    write_text("bare.frag",
               "uniform sampler2D noise; uniform samplerCube sky;\n"
               "void main() { gl_FragColor = texture2D(noise, vec2(0.5)) + vec4(0, 1, 0, 0); }");
    outcome result = run_gesso("bare.frag", "--size=4x4", "--blend=alpha", "-o", "out.png");
    assert_middle(assert_warns(result, "'noise'", "--set noise=IMAGE"), 0, 255, 0, 255);
}

static void an_attribute_is_bound_to_a_meaning(void **state) {
    (void)state;
    write_text("sulphur.xyz", "1\n\nS 0 0 0\n");
    write_text("size.frag",
               "varying float r; void main() { gl_FragColor = vec4(r / 2.0, 0, 1, 1); }");
    write_text("size.vert",
               "attribute float R; attribute float idle; varying float r;\n"
               "void main() { r = R; gl_Position = ftransform(); gl_PointSize = 8.0; }");
#define SULPHUR "sulphur.xyz", FRONT, "--style=spacefill", "--shader=size.vert", "-o", "out.png"
    assert_middle(assert_warns(run_gesso(SULPHUR), "size.vert", "--bind R="), 0, 0, 255, 255);
    /* Its van der Waals radius is 1.8. */
    assert_middle(picture_from(run_gesso(SULPHUR, "--bind=R=radius", "--bind=idle=radius")), 230, 0,
                  255, 255);
    assert_failure(run_gesso(SULPHUR, "--bind=R=girth"), 2, "'girth' is no meaning");
    assert_failure(run_gesso(SULPHUR, "--bind=R=time"), 1, "cannot be bound to time");
    assert_failure(run_gesso(SULPHUR, "--bind=R=radius", "--bind=S=radius"), 1, "named 'S'");
}

static void macros_reach_shaders_effects_and_looks(void **state) {
    (void)state;
#define MACROS "--define=INK=vec3(1)", "--define", "INK = vec3(0.2, 0.4, ON)", "--define=ON"
    write_text("ink.frag", "#version 300 es\nout vec4 c;\nvoid main() { c = vec4(INK, 1); }");
    assert_middle(square("--shader=ink.frag", MACROS), 51, 102, 255, 255);
    write_text("ink_look.glsl", "vec3 look(Surface surface) { return INK; }");
    assert_middle(square("--look=ink_look.glsl", MACROS), 51, 102, 255, 255);
    write_text("ink.glsl", "vec4 effect(vec2 at) { return vec4(INK * step(0.3, at.x), 1); }");
    assert_middle(square("--effect=ink.glsl", MACROS), 51, 102, 255, 255);
    /* Gesso's own shaders see none of them, and lines keep their numbers. */
    square("--effect=blur", "--look=phong", "--spheres=gl", "--define=source=?", "--define=look=?");
    assert_failure(run_on_square("--shader=ink.frag", "--define=OTHER"), 1, "ink.frag:3:");
    assert_failure(run_on_square("--define=A=1\n#include \"ink.frag\""), 2, "one line");
    assert_failure(run_on_square("--define=2A=1"), 2, "NAME=VALUE");
}

static void two_stages_go_together_whatever_their_names_and_order(void **state) {
    (void)state;
    write_text("one.txt", formatted("// Sets no gl_Position.\n%s", RED));
    write_text("other.glsl",
               "attribute vec4 position; uniform mat4 mvp;\n"
               "void main() { gl_Position = mvp * (position * vec4(1, 0.25, 1, 1)); }");
    picture flat = square("--shader=one.txt", "--shader=other.glsl");
    assert_middle(flat, 255, 0, 0, 255);
    assert_color(pixel_at(flat, 16, 11), 255, 255, 255, 255, 0);
    assert_int_equal(count_different(flat, square("--shader=other.glsl", "--shader=one.txt"), 0),
                     0);
    assert_failure(run_on_square("--shader=one.txt", "--shader=one.txt"), 1, "neither sets");
    assert_failure(run_on_square("--shader=a", "--shader=b", "--shader=c"), 2, "two stages");
}

static void planes_and_culling_leave_things_out(void **state) {
    (void)state;
    write_text("red.frag", RED);
    assert_middle(square("--shader=red.frag", "--near=39", "--far=41", "--cull=back"), 255, 0, 0,
                  255);
    const char *const hiding[] = {"--near=41", "--near=4000", "--far=39", "--far=1",
                                  "--cull=front"};
    for (size_t i = 0; i < sizeof hiding / sizeof *hiding; i++) {
        assert_warns(run_on_square("--shader=red.frag", hiding[i]), "square.obj", "shows nothing");
    }
    assert_failure(run_on_square("--shader=red.frag", "--near=2", "--far=1"), 2, "greater");
    assert_failure(run_on_square("--near=2"), 2, "--shader");
}

/* A sphere shader adds its own small steps to the depth, which must then be well spread. */
static void the_model_takes_a_good_share_of_the_depth_range(void **state) {
    (void)state;
    write_text("depth.frag",
               "void main() { gl_FragColor = vec4(gl_FragCoord.z, 0, gl_PointCoord.x, 1); }");
    for (int is_ortho = 0; is_ortho < 2; is_ortho++) {
        picture image = picture_from(run_gesso("cloud.pdb", "--shader=depth.frag", "--size=64x64",
                                               "--samples=1", "-o", "out.png",
                                               is_ortho ? "--ortho=auto" : NULL));
        int range[2] = {255, 0};
        for (const uint8_t *pixel = image.rgba; pixel < image.rgba + 64 * 64 * 4; pixel += 4) {
            range[0] = pixel[1] == 0 && pixel[0] < range[0] ? pixel[0] : range[0];
            range[1] = pixel[1] == 0 && pixel[0] > range[1] ? pixel[0] : range[1];
        }
        require(range[1] - range[0] > 25 && range[0] > 25 && range[1] < 240, "depths from %d to %d",
                range[0], range[1]);
    }
}

static void a_picture_with_nothing_of_its_input_says_so(void **state) {
    (void)state;
#define AWAY "cloud.pdb", "--eye=0,0,100", "--target=0,0,200", "--size=200x100", "-o", "out.png"
    assert_warns(run_gesso(AWAY), "cloud.pdb", "shows nothing");
    assert_warns(run_gesso(AWAY, "--background=#40608080"), "cloud.pdb", "shows nothing");
    assert_warns(run_gesso(AWAY, "--legend", "--scale-bar=auto", "--ramp=heat"), "cloud.pdb",
                 "shows nothing");
    assert_warns(run_gesso(AWAY, "--frames=3", "-o", "away%d.png"), "cloud.pdb", "shows nothing");
    assert_warns(run_on_square("--look=flat", "--color=white", "--no-ao"), "square.obj",
                 "shows nothing");
    write_text("none.frag", "void main() { discard; }");
    assert_warns(run_gesso("none.frag", "--size=8x8", "-o", "out.png"), "none.frag",
                 "shows nothing");
    write_text("wipe.glsl", "vec4 effect(vec2 at) { return vec4(0, 0, 0, 1); }");
    assert_success(run_on_square("-o", "square.png"));
    assert_warns(run_gesso("square.png", "--effect=wipe.glsl", "-o", "out.png"), "square.png",
                 "effects");
}

static void a_speck_or_one_frame_is_enough(void **state) {
    (void)state;
    assert_success(run_gesso("square.obj", "--eye=0,0,40", "--target=0,0,0", "--ortho=2000",
                             "--size=400x400", "--scale-bar=auto", "-o", "out.png"));
    write_text(
        "late.frag",
        "uniform float time; void main() { if (time < 0.05) discard; gl_FragColor = vec4(0); }");
    assert_success(run_gesso("late.frag", "--size=8x8", "--frames=3", "-o", "late%d.png"));
}

static void an_option_that_a_shader_ignores_is_named(void **state) {
    (void)state;
    write_text("red.frag", RED);
    const char *const cases[][2] = {
        {"--cut=plane:-5", "--cut"},  {"--opacity=0.5", "--opacity"},   {"--rim=1", "--rim"},
        {"--outlines", "--outlines"}, {"--depth-cue=1", "--depth-cue"}, {"--look=cel", "--look"}};
    picture plain = square("--shader=red.frag");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        picture image =
            assert_warns(run_on_square("--shader=red.frag", cases[i][0]), cases[i][1], "--shader");
        assert_memory_equal(pixel_at(image, 0, 0), pixel_at(plain, 0, 0), sizeof(uint32_t[32][32]));
    }
}

static void a_mistyped_name_gets_the_nearest_in_the_shader(void **state) {
    (void)state;
    write_text("gloss.frag", "uniform float u_Glass, u_Gloss;\n"
                             "void main() { gl_FragColor = vec4(u_Glass, u_Gloss, 0, 1); }");
    const char *const slips[] = {"--set=u_gloss=1", "--set=uGloss=1", "--bind=u_gloss=time"};
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++) {
        outcome result = run_on_square("--shader=gloss.frag", slips[i]);
        assert_int_equal(result.status, 1);
        assert_contains(result.errors, "did you mean 'u_Gloss'?");
    }
    assert_contains(run_on_square("--outlines", "--set=gesso_inc=red").errors, "'gesso_ink'?");
    assert_null(strstr(run_on_square("--shader=gloss.frag", "--set=tint=1").errors, "you mean"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_is_opaque_however_it_names_its_output),
        cmocka_unit_test(blending_is_asked_for),
        cmocka_unit_test(matrices_are_known_however_they_are_spelled),
        cmocka_unit_test(a_further_word_makes_a_name_the_users_own),
        cmocka_unit_test(other_uniforms_are_known_by_their_words_unless_they_have_defaults),
        cmocka_unit_test(the_colour_reaches_attributes_and_is_not_squared),
        cmocka_unit_test(what_nothing_fills_gets_one_warning),
        cmocka_unit_test(a_sampler_with_no_image_reads_black),
        cmocka_unit_test(an_attribute_is_bound_to_a_meaning),
        cmocka_unit_test(macros_reach_shaders_effects_and_looks),
        cmocka_unit_test(two_stages_go_together_whatever_their_names_and_order),
        cmocka_unit_test(planes_and_culling_leave_things_out),
        cmocka_unit_test(the_model_takes_a_good_share_of_the_depth_range),
        cmocka_unit_test(a_picture_with_nothing_of_its_input_says_so),
        cmocka_unit_test(a_speck_or_one_frame_is_enough),
        cmocka_unit_test(an_option_that_a_shader_ignores_is_named),
        cmocka_unit_test(a_mistyped_name_gets_the_nearest_in_the_shader),
    };
    return cmocka_run_group_tests(tests, write_command_inputs, NULL);
}
