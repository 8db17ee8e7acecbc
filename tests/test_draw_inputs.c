/* What a draw call can write and read: floats, several outputs, depths, volumes, arrays of samplers
 * and uniform blocks; and effects and looks from strings. */
#include "base/memory.h"
#include "shader_checks.h"

enum {
    SIDE = 4
};

static const gesso_rect CORNER = {0, 0, 1, 1};
static const gesso_capture_desc SMALL = {SIDE, SIDE, .samples = 1};

static gesso_target *target_of(gesso_target_desc desc) {
    desc.width = desc.height = SIDE;
    gesso_target *target = gesso_target_create(test_context(), &desc, &error);
    assert_ok(target);
    return target;
}

/* Covers the call's target at a depth of 0.25. */
static bool try_drawing(const char *fragment, gesso_draw_call call) {
    gesso_program_desc desc = {
        .vertex.text = "#version 300 es\nvoid main() { gl_Position = vec4("
                       "gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, -0.5, 1); }",
        .fragment.text = fragment};
    call.program = gesso_program_create(test_context(), &desc, &error);
    call.count = 3;
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(call.program && list && gesso_draw_list_add(list, &call, &error));
    bool ok = gesso_draw_list_run(list, &(gesso_view){.width = SIDE, .height = SIDE}, NULL, &error);
    gesso_draw_list_destroy(list);
    gesso_program_destroy(call.program);
    return ok;
}

static void assert_draws(const char *fragment, gesso_uniform *uniforms, size_t count, int red,
                         int green, int blue) {
    gesso_target *target = target_of((gesso_target_desc){0});
    uint8_t pixel[4];
    assert_ok(try_drawing(fragment, (gesso_draw_call){.target = target,
                                                      .uniforms = uniforms,
                                                      .uniform_count = count}) &&
              gesso_target_read(target, CORNER, pixel, &error));
    assert_color(pixel, red, green, blue, 255, 1);
    gesso_target_destroy(target);
}

static void one_call_fills_targets_of_several_formats(void **state) {
    (void)state;
    gesso_target_desc desc = {SIDE, SIDE, .extra_count = 2,
                              .extra_formats = {GESSO_TEXEL_R32UI, GESSO_TEXEL_RGBA32F}};
    gesso_target *target = gesso_target_create(test_context(), &desc, &error);
    if (!gesso_context_driver(test_context())->has_float_targets) {
        assert_null(target);
        assert_contains(error.message, "no float targets");
        return;
    }
    uint8_t bytes[4];
    uint32_t words[4];
    float floats[4];
    assert_ok(target &&
              try_drawing("#version 300 es\nlayout(location = 0) out vec4 a;\n"
                          "layout(location = 1) out uint b; layout(location = 2) out vec4 c;\n"
                          "void main() { a = vec4(0.2); b = 70000u; c = vec4(-3, 1e9, 0.1, 2); }",
                          (gesso_draw_call){.target = target}) &&
              gesso_target_read_at(target, 2, CORNER, floats, &error) &&
              gesso_target_read_at(target, 1, CORNER, words, &error) &&
              gesso_target_read(target, CORNER, bytes, &error));
    assert_color(bytes, 51, 51, 51, 51, 0);
    assert_int_equal(words[0], 70000);
    assert_memory_equal(floats, ((float[]){-3, 1e9F, 0.1F, 2}), sizeof floats);
    assert_false(gesso_target_read_at(target, 3, CORNER, floats, &error));
    assert_null(gesso_target_texture_at(target, 3));
    gesso_target_destroy(target);
}

static void old_shaders_write_several_targets_too(void **state) {
    (void)state;
    gesso_target *target = target_of((gesso_target_desc){.extra_count = 1});
    assert_ok(try_drawing("void main() { gl_FragData[0] = vec4(1); gl_FragData[1] = vec4(0.4); }",
                          (gesso_draw_call){.target = target}));
    const char *reader =
        "uniform sampler2D t; void main() { gl_FragColor = vec4(texture2D(t, vec2(0.5)).rgb, 1); }";
    gesso_uniform second = {"t", GESSO_SAMPLER,
                            .value.texture = gesso_target_texture_at(target, 1)};
    assert_draws(reader, &second, 1, 102, 102, 102);
    assert_false(try_drawing(
        reader, (gesso_draw_call){.target = target, .uniforms = &second, .uniform_count = 1}));
    assert_contains(error.message, "being drawn into");
    gesso_target_destroy(target);
}

static void depths_are_read_and_compared_in_one_call(void **state) {
    (void)state;
    const char *reader = "#version 120\nuniform sampler2D depths; uniform sampler2DShadow map;\n"
                         "void main() { gl_FragColor = vec4(texture2D(depths, vec2(0.5)).r,\n"
                         "shadow2D(map, vec3(0.5, 0.5, 0.24)).r,\n"
                         "shadow2DProj(map, vec4(1, 1, 0.52, 2)).r, 1); }";
    for (int stencil = 0; stencil < 2; stencil++) {
        gesso_target *map =
            target_of((gesso_target_desc){.stencil = stencil, .depth_texture = true});
        assert_ok(try_drawing("void main() { gl_FragColor = vec4(1); }",
                              (gesso_draw_call){.target = map,
                                                .clear.depth = true,
                                                .state.depth_test = GESSO_COMPARE_LESS}));
        gesso_texture *depths = gesso_target_depth_texture(map);
        gesso_uniform uniforms[] = {{"depths", GESSO_SAMPLER, .value.texture = depths},
                                    {"map", GESSO_SAMPLER, .value.texture = depths}};
        assert_draws(reader, uniforms, 2, 64, 255, 0);
        gesso_target_destroy(map);
    }
}

static void volumes_are_filtered_between_slices(void **state) {
    (void)state;
    const uint8_t slices[2][4] = {{200, 0, 0, 255}, {0, 100, 0, 255}};
    gesso_texture_desc desc = {1, 1, .pixels = slices, .depth = 2};
    gesso_uniform cloud = {"cloud", GESSO_SAMPLER,
                           .value.texture = gesso_texture_create(test_context(), &desc, &error)};
    assert_ok(cloud.value.texture);
    assert_draws("uniform sampler3D cloud;\n"
                 "void main() { gl_FragColor = texture3D(cloud, vec3(0.5, 0.5, 0.375)); }",
                 &cloud, 1, 150, 25, 0);
    gesso_texture_destroy(cloud.value.texture);
}

static void a_volume_is_set_from_a_row_or_a_column_of_squares(void **state) {
    (void)state;
    uint8_t rgba[8][4] = {0};
    for (int i = 0; i < 8; i++) {
        rgba[i][0] = (uint8_t)(10 * i);
    }
    const char *shader = "#version 300 es\nuniform sampler3D cloud; out vec4 c;\n"
                         "void main() { c = texelFetch(cloud, ivec3(gl_FragCoord.x, 0, 1), 0); }";
    for (int width = 2; width <= 4; width += 2) {
        gesso_settings *settings = gesso_settings_create(&error);
        const char *path = write_png("slices.png", (picture){width, 8 / width, rgba[0]});
        assert_ok(settings && gesso_settings_parse(settings, formatted("cloud=%s", path), &error));
        picture image = backdrop_picture(
            (gesso_backdrop){program_of("cloud.frag", shader), .settings = settings}, SMALL);
        assert_int_equal(pixel_at(image, 1, 0)[0], width == 2 ? 50 : 30);
        gesso_settings_destroy(settings);
    }
}

static void samplers_of_an_array_are_given_together_or_one_by_one(void **state) {
    (void)state;
    gesso_texture *textures[] = {texture_of((picture){1, 1, (uint8_t[]){10, 20, 30, 255}}),
                                 texture_of((picture){1, 1, (uint8_t[]){40, 50, 60, 255}})};
    const char *shader = "uniform sampler2D maps[2]; void main() { gl_FragColor = vec4("
                         "texture2D(maps[0], vec2(0)).r, texture2D(maps[1], vec2(0)).gba); }";
    assert_draws(shader, &(gesso_uniform){"maps", GESSO_SAMPLER, .data = textures, 2}, 1, 10, 50,
                 60);
    gesso_uniform swapped[] = {{"maps[1]", GESSO_SAMPLER, .value.texture = textures[0]},
                               {"maps[0]", GESSO_SAMPLER, .value.texture = textures[1]}};
    assert_draws(shader, swapped, 2, 40, 20, 30);
    picture image = backdrop_picture(
        (gesso_backdrop){program_of("maps.frag", shader), .textures = {textures[0], textures[1]}},
        SMALL);
    assert_color(pixel_at(image, 0, 0), 10, 50, 60, 255, 0);
    gesso_texture_destroy(textures[0]);
    gesso_texture_destroy(textures[1]);
}

static void a_block_is_filled_by_a_buffer_or_by_its_members(void **state) {
    (void)state;
    const char *shader = "#version 300 es\nlayout(std140) uniform Paint { float levels[2];\n"
                         "layout(row_major) mat2 turn; mat2 plain; }; out vec4 c;\n"
                         "void main() { c = vec4(levels[1], turn[1][0], plain[1][0], 1); }";
    /* In std140 each element and each row or column takes 16 bytes. */
    const float packed[6][4] = {{0}, {0.2F}, {0, 0.4F}, {0}, {0}, {0.6F}};
    gesso_buffer_desc data = {packed, .size = sizeof packed};
    gesso_uniform block = {"Paint", GESSO_BLOCK,
                           .value.buffer = gesso_buffer_create(test_context(), &data, &error)};
    assert_draws(shader, &block, 1, 51, 102, 153);
    gesso_uniform members[] = {{"levels", GESSO_FLOAT, .data = (float[]){0, 0.6F}, 2},
                               {"turn", GESSO_MAT2, .value.floats = {0, 0, 0.2F, 0}},
                               {"plain", GESSO_MAT2, .value.floats = {0, 0, 0.4F, 0}}};
    assert_draws(shader, members, GESSO_COUNT(members), 153, 51, 102);
    gesso_target *target = target_of((gesso_target_desc){0});
    assert_ok(gesso_buffer_update(block.value.buffer, packed, 16, &error));
    assert_false(try_drawing(
        shader, (gesso_draw_call){.target = target, .uniforms = &block, .uniform_count = 1}));
    assert_contains(error.message, "96 bytes");
    gesso_target_destroy(target);
    gesso_buffer_destroy(block.value.buffer);
    picture image = backdrop_picture(
        (gesso_backdrop){
            program_of(
                "host.frag",
                "#version 330\nuniform Host { float time; vec2 resolution; } host;\n"
                "out vec4 c; void main() { c = vec4(host.time, host.resolution / 20., 1); }"),
            .clock.seconds = 0.4},
        SMALL);
    assert_color(pixel_at(image, 0, 0), 102, 51, 51, 255, 0);
}

static void effects_and_looks_come_from_strings(void **state) {
    (void)state;
    gesso_scene *scene = flat_scene();
    gesso_shader broken = {"mine", "\nvec3 look(Surface surface) { return missing; }"};
    assert_null(gesso_scene_add_look_shader(scene, broken, &error));
    assert_contains(error.message, "mine:2: ");
    gesso_spheres_desc ball = {
        1, (float[]){0, 0, 0}, .radius = 3,
        .look = gesso_scene_add_look_shader(
            scene, (gesso_shader){.text = "vec3 look(Surface surface) { return vec3(1, 0, 0); }"},
            &error)};
    gesso_capture_desc desc = SMALL;
    desc.effects = gesso_effects_create(test_context(), NULL, &error);
    gesso_shader swap = {.text = "vec4 effect(vec2 at) { return source(at).bgra; }"};
    assert_ok(ball.look && gesso_scene_add_spheres(scene, &ball, &error) && desc.effects &&
              gesso_effects_add_shader(desc.effects, swap, &error));
    assert_color(pixel_at(scene_picture(scene, (gesso_camera){0}, desc), 1, 1), 0, 0, 255, 255, 0);
    gesso_effects_destroy(desc.effects);
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_call_fills_targets_of_several_formats),
        cmocka_unit_test(old_shaders_write_several_targets_too),
        cmocka_unit_test(depths_are_read_and_compared_in_one_call),
        cmocka_unit_test(volumes_are_filtered_between_slices),
        cmocka_unit_test(a_volume_is_set_from_a_row_or_a_column_of_squares),
        cmocka_unit_test(samplers_of_an_array_are_given_together_or_one_by_one),
        cmocka_unit_test(a_block_is_filled_by_a_buffer_or_by_its_members),
        cmocka_unit_test(effects_and_looks_come_from_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
