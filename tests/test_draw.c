/* Each feature and each error of a draw call. */
#include "base/memory.h"
#include "support/calls.h"

#define UNIFORMS(...)                                                                              \
    .uniforms = (gesso_uniform[]){__VA_ARGS__},                                                    \
    .uniform_count = GESSO_COUNT(((gesso_uniform[]){__VA_ARGS__}))
#define ATTRIBUTES(...)                                                                            \
    .attributes = (gesso_attribute[]){__VA_ARGS__},                                                \
    .attribute_count = GESSO_COUNT(((gesso_attribute[]){__VA_ARGS__}))
#define CALL(...) ((gesso_draw_call){__VA_ARGS__})
#define BUFFER(type, index_size, ...)                                                              \
    buffer_of((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), index_size)

enum {
    SIDE = 8
};

static const uint32_t WHITE = 0xffffffff;
static const char PAINT[] = "void main() { color = vec4(1); }";
/* Positions are in pixels. */
static const char PLACE[] =
    "in vec2 at; void main() { gl_PointSize = 1.0; gl_Position = vec4(at / 4.0 - 1.0, 0, 1); }";

static gesso_error error;
static gesso_target *target;
static gesso_draw_list *list;
static gesso_program *programs[8];
static gesso_buffer *buffers[8];
static gesso_texture *textures[2];
static size_t program_count, buffer_count;

static int set_up(void **state) {
    (void)state;
    target = gesso_target_create(test_context(), &(gesso_target_desc){SIDE, SIDE, .stencil = true},
                                 &error);
    list = gesso_draw_list_create(test_context(), &error);
    textures[0] = make_texel(test_context(), 0x102030ff);
    textures[1] = make_texel(test_context(), 0x40404000);
    return !(target && list);
}

static int tear_down(void **state) {
    (void)state;
    while (program_count > 0) {
        gesso_program_destroy(programs[--program_count]);
    }
    while (buffer_count > 0) {
        gesso_buffer_destroy(buffers[--buffer_count]);
    }
    gesso_texture_destroy(textures[0]);
    gesso_texture_destroy(textures[1]);
    gesso_draw_list_destroy(list);
    gesso_target_destroy(target);
    return 0;
}

static gesso_program *program_of(const char *vertex, const char *fragment) {
    return programs[program_count++] = make_program(test_context(), vertex, fragment);
}

static gesso_buffer *buffer_of(const void *data, size_t size, int index_size) {
    gesso_buffer *buffer =
        gesso_buffer_create(test_context(), &(gesso_buffer_desc){data, size, index_size}, &error);
    assert_ok(buffer);
    return buffers[buffer_count++] = buffer;
}

static gesso_draw_call *add(gesso_draw_call call) {
    gesso_draw_call *added = gesso_draw_list_add(list, &call, &error);
    assert_ok(added);
    return added;
}

static bool run_list(void) {
    return gesso_draw_list_run(list, &(gesso_view){.width = SIDE, .height = SIDE}, target, &error);
}

static picture drawn(void) {
    assert_ok(run_list());
    return target_picture(target, SIDE, SIDE);
}

static void start_with(gesso_draw_call call) {
    while (gesso_draw_list_at(list, 0)) {
        gesso_draw_list_remove(list, gesso_draw_list_at(list, 0));
    }
    add(CALL(.clear = {.color = true, .depth = true, .stencil = true}));
    add(call);
}

static picture alone(gesso_draw_call call) {
    start_with(call);
    return drawn();
}

static void assert_refused(gesso_draw_call call, const char *cause) {
    start_with(call);
    assert_false(run_list());
    assert_contains(error.message, cause);
}

static void every_primitive_covers_its_pixels(void **state) {
    (void)state;
    gesso_program *program = program_of(PLACE, PAINT);
    const struct {
        gesso_primitive primitive;
        gesso_buffer *points;
        gesso_rect covered;
    } cases[] = {
        {GESSO_TRIANGLES, BUFFER(float, 0, 1, 2, 5, 2, 1, 4, 5, 2, 5, 4, 1, 4), {1, 2, 4, 2}},
        {GESSO_TRIANGLE_STRIP, BUFFER(float, 0, 2, 1, 4, 1, 2, 7, 4, 7), {2, 1, 2, 6}},
        {GESSO_LINES, BUFFER(float, 0, -1, 2.5F, 9, 2.5F, -1, 3.5F, 9, 3.5F), {0, 2, 8, 2}},
        {GESSO_LINE_STRIP, BUFFER(float, 0, 6.5F, -1, 6.5F, 3.2F, 6.5F, 9), {6, 0, 1, 8}},
        {GESSO_POINTS, BUFFER(float, 0, 3.5F, 5.5F, 4.5F, 5.5F), {3, 5, 2, 1}}};
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        assert_only_rect(alone(CALL(.program = program, .primitive = cases[i].primitive,
                                    ATTRIBUTES({"at", .buffer = cases[i].points}))),
                         cases[i].covered, WHITE);
    }
}

static void indices_and_ranges_pick_vertices_and_stay_inside_the_data(void **state) {
    (void)state;
    gesso_buffer *points = BUFFER(float, 0, 0.5F, 0.5F, 1.5F, 0.5F, 2.5F, 0.5F, 3.5F, 0.5F);
    gesso_draw_call call = {.program = program_of(PLACE, PAINT),
                            .primitive = GESSO_POINTS,
                            ATTRIBUTES({"at", .buffer = points}),
                            .first = 1};
    assert_only_rect(alone(call), (gesso_rect){1, 0, 3, 1}, WHITE);
    call.count = 4;
    assert_refused(call, "4 vertices are drawn from number 1, but there are only 4");
    gesso_buffer *indices[] = {BUFFER(uint16_t, 2, 0, 3, 2, 4),
                               BUFFER(uint32_t, 4, 0, 3, 2, 4000000000)};
    for (size_t i = 0; i < 2; i++) {
        call.indices = indices[i];
        call.count = 2;
        assert_only_rect(alone(call), (gesso_rect){2, 0, 2, 1}, WHITE);
        call.count = 0;
        assert_refused(call, i ? "an index is 4000000000, but"
                               : "an index is 4, but there are only 4 vertices");
    }
    call.first = 0;
    assert_refused(call, "an index is 4000000000");
    assert_ok(gesso_buffer_update(call.indices, (uint32_t[]){1}, 4, &error));
    assert_only_rect(alone(call), (gesso_rect){1, 0, 1, 1}, WHITE);
    assert_false(gesso_buffer_update(call.indices, "abcde", 5, &error));
    assert_contains(error.message, "no whole number");
    call.indices = points;
    assert_refused(call, "no index_size");
}

static void instances_take_matrices_bytes_and_integers(void **state) {
    (void)state;
    gesso_program *program = program_of(
        "in vec2 at; in mat2 turn; in vec4 tint; in int row; out vec4 shade; void main() {"
        "shade = tint; gl_PointSize = 1.0; gl_Position = vec4((turn * at + vec2(0, row)) / 4.0 - "
        "1.0, 0, 1); }",
        "in vec4 shade; void main() { color = shade; }");
    gesso_draw_call call = {
        .program = program,
        .primitive = GESSO_POINTS,
        ATTRIBUTES({"at", BUFFER(float, 0, 9, 2.5F, 0.5F), .offset = 4},
                   {"turn", BUFFER(float, 0, 1, 0, 0, 1, 0, 1, 3, 0), .per_instance = true},
                   {"tint", BUFFER(uint8_t, 0, 1, 2, 3, 4, 0, 5, 6, 7, 8),
                    .format = GESSO_ATTRIBUTE_UNORM8, .stride = 5, .per_instance = true},
                   {"row", BUFFER(int32_t, 0, 0, 3), .format = GESSO_ATTRIBUTE_INT32,
                    .per_instance = true})};
    assert_only_rect(alone(call), (gesso_rect){2, 0, 1, 1}, 0x01020304);
    assert_only_rect(alone(call), (gesso_rect){1, 5, 1, 1}, 0x05060708);
    call.instance_count = 1;
    assert_only_rect(alone(call), (gesso_rect){0}, 0x05060708);
    call.instance_count = 3;
    assert_refused(call, "3 instances");
}

static void every_type_of_uniform_arrives(void **state) {
    (void)state;
    gesso_program *program = program_of(
        NULL, "uniform float a; uniform vec2 b; uniform vec3 c; uniform vec4 d; uniform mat2 e; "
              "uniform mat3 f;"
              "uniform mat4 g; uniform int h; uniform uvec2 i; uniform bvec3 j; uniform ivec4 k; "
              "uniform vec2 l[3];"
              "void main() { color = vec4(a + b.y + c.z + d.w, e[1][0] + f[2][1] + g[3][2],"
              "h + int(i.y) + int(j.z) + k.w, l[1].x + l[2].y) / 255.0; }");
    const float many[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    gesso_draw_call call = {
        .program = program,
        .count = 3,
        UNIFORMS({"a", GESSO_FLOAT, .value.floats = {20}}, {"b", GESSO_VEC2, .data = many},
                 {"c", GESSO_VEC3, .data = many}, {"d", GESSO_VEC4, .data = many},
                 {"e", GESSO_MAT2, .data = many}, {"f", GESSO_MAT3, .data = many},
                 {"g", GESSO_MAT4, .data = many}, {"h", GESSO_INT, .value.ints = {-5}},
                 {"i", GESSO_IVEC2, .value.ints = {0, 50}},
                 {"j", GESSO_IVEC3, .value.ints = {0, 0, 1}},
                 {"k", GESSO_IVEC4, .value.ints = {0, 0, 0, 7}},
                 {"l", GESSO_VEC2, .data = many, .array_length = 3}, {"absent", .optional = true})};
    assert_color(alone(call).rgba, 29, 26, 53, 9, 0);
    gesso_draw_call_uniform(&call, "l")->array_length = 2;
    assert_color(alone(call).rgba, 29, 26, 53, 3, 0);
    assert_null(gesso_draw_call_uniform(&call, "m"));
}

static void a_target_is_read_by_a_later_call_beside_another_texture(void **state) {
    (void)state;
    gesso_program *sum = program_of(NULL, "uniform sampler2D a, b; void main() { color = "
                                          "texture(a, vec2(0)) + texture(b, vec2(0)); }");
    gesso_target *own = gesso_target_create(
        test_context(), &(gesso_target_desc){.width = 20, .height = 30}, &error);
    assert_ok(own);
    gesso_draw_call call = {.target = own,
                            .program = sum,
                            .count = 3,
                            UNIFORMS({"a", GESSO_SAMPLER, .value.texture = textures[0]},
                                     {"b", GESSO_SAMPLER, .value.texture = textures[1]})};
    start_with(call);
    call.target = NULL;
    call.uniforms[0].value.texture = gesso_target_texture(own);
    add(call);
    assert_only_rect(drawn(), (gesso_rect){0, 0, SIDE, SIDE}, 0x90a0b0ff);
    assert_only_rect(target_picture(own, 20, 30), (gesso_rect){0, 0, 20, 30}, 0x506070ff);
    call.target = own;
    assert_refused(call, "'a' reads the target that is being drawn into");
    gesso_target_destroy(own);
}

static void what_is_unbound_is_an_error_unless_allowed(void **state) {
    (void)state;
    gesso_program *program = program_of("in vec2 at; in vec4 extra; out vec4 shade; void main() { "
                                        "shade = extra; gl_Position = vec4(at, 0, 1); }",
                                        "in vec4 shade; uniform sampler2D image; void main() { "
                                        "color = (shade + texture(image, vec2(0))) * 0.2; }");
    gesso_buffer *corners = BUFFER(float, 0, -1, -1, 3, -1, -1, 3);
    gesso_draw_call call = {
        .program = program,
        ATTRIBUTES({"at", .buffer = corners}, {"extra", .buffer = corners, .components = 2}),
        UNIFORMS({"image", GESSO_SAMPLER, .value.texture = textures[0]})};
    gesso_draw_call bare = call;
    bare.attribute_count = 1;
    assert_refused(bare, "the attribute 'extra' was not given");
    bare.uniform_count = 0;
    assert_refused(bare, "the sampler 'image' was given no texture");
    bare.allow_unbound = true;
    start_with(call);
    add(bare);
    assert_only_rect(drawn(), (gesso_rect){0, 0, SIDE, SIDE}, 0x00000066);
}

static void mistakes_get_readable_errors(void **state) {
    (void)state;
    gesso_program *flat =
        program_of(NULL, "uniform samplerCube sky; void main() { color = texture(sky, vec3(1)); }");
    gesso_program *placed = program_of(PLACE, PAINT);
    gesso_buffer *data = BUFFER(float, 0, 0, 0);
    assert_refused(CALL(.program = flat, UNIFORMS({.name = "zz"})),
                   "draw call 1: the program uses no uniform 'zz' (it uses ");
    assert_refused(CALL(.program = flat, .name = "sky", UNIFORMS({"z", .type = GESSO_VEC3})),
                   "draw call 'sky': the uniform 'z' is a float, not a vec3");
    assert_refused(
        CALL(.program = flat, UNIFORMS({"sky", GESSO_SAMPLER, .value.texture = textures[0]})),
        "'sky' is a samplerCube");
    assert_refused(CALL(.program = flat, .allow_unbound = true), "needs a count");
    assert_refused(CALL(.program = flat, .primitive = 77), "primitive is unknown");
    assert_refused(CALL(.program = flat, .state.blend = 77), "outside its enumeration");
    assert_refused(CALL(.program = placed, ATTRIBUTES({"At", .buffer = data})),
                   "no attribute 'At' (it uses at)");
    assert_refused(CALL(.program = placed, ATTRIBUTES({.name = "at"})), "given no buffer");
    assert_refused(CALL(.program = placed, ATTRIBUTES({"at", data, .components = 5})),
                   "'at' is a vec2");
    assert_refused(
        CALL(.program = placed, ATTRIBUTES({"at", data, .format = GESSO_ATTRIBUTE_INT32})),
        "'at' is a vec2");
    assert_refused(CALL(.program = placed, ATTRIBUTES({"at", data, .offset = 2})),
                   "multiples of 4");
    assert_refused(CALL(.program = placed, ATTRIBUTES({"at", data, .stride = 4096})),
                   "at most 2048");
    assert_null(gesso_draw_list_add(list, &CALL(.uniform_count = 1), &error));
    assert_contains(error.message, "points to none");
    assert_ok(gesso_draw_list_add_producer(list, gesso_draw_list_producer(list), &error));
    assert_false(run_list());
    assert_contains(error.message, "stands in itself");

    gesso_context *other = gesso_context_create(NULL, &error);
    gesso_program *foreign = make_program(other, NULL, PAINT);
    assert_refused(CALL(.program = foreign, .count = 3), "another context");
    gesso_program_destroy(foreign);
    gesso_context_destroy(other);
}

static void note_call(void *user, gesso_draw_call *call, const gesso_view *view) {
    (void)view;
    strncat(user, call->name, 1);
}

static void assert_order(const char *expected) {
    char order[16] = "";
    gesso_draw_list_set_hook(list, (gesso_draw_hook){note_call, order});
    assert_ok(run_list());
    assert_string_equal(order, expected);
}

static void calls_are_added_moved_removed_and_switched_off(void **state) {
    (void)state;
    gesso_draw_call *a = add(CALL(.name = "a"));
    gesso_draw_call *b = add(CALL(.name = "b"));
    gesso_draw_call *c = add(CALL(.name = "c"));
    assert_ok(gesso_draw_list_move(list, add(CALL(.name = "d")), b, &error));
    assert_order("adbc");
    assert_ok(gesso_draw_list_move(list, a, c, &error) && gesso_draw_list_move(list, c, c, &error));
    assert_order("dbac");
    assert_ok(gesso_draw_list_move(list, b, NULL, &error));
    a->disabled = true;
    assert_order("dcb");
    gesso_draw_list_remove(list, c);
    gesso_draw_list_remove(list, NULL);
    a->disabled = false;
    assert_order("dab");
    assert_false(gesso_draw_list_move(list, a, &CALL(0), &error));
    assert_contains(error.message, "not in this list");
}

static void refill(void *user, gesso_draw_call *call, const gesso_view *view) {
    int *column = user;
    float point[] = {(float)*column + 0.5F, (float)view->height - 0.5F};
    if (call->program) {
        assert_ok(gesso_buffer_update(call->attributes[0].buffer, point, sizeof point, &error));
        gesso_texture_destroy(make_texel(test_context(), 0));
        ++*column;
    }
}

static void the_hook_runs_between_draws_and_may_use_gl(void **state) {
    (void)state;
    gesso_draw_call call = {
        .program = program_of(
            PLACE, "uniform sampler2D image; void main() { color = texture(image, vec2(0)); }"),
        .primitive = GESSO_POINTS,
        ATTRIBUTES({"at", .buffer = buffer_of(NULL, 0, 0)}),
        UNIFORMS({"image", GESSO_SAMPLER, .value.texture = textures[0]})};
    start_with(call);
    add(call);
    add(call);
    gesso_draw_list_set_hook(list, (gesso_draw_hook){refill, &(int){0}});
    assert_only_rect(drawn(), (gesso_rect){0, SIDE - 1, 3, 1}, 0x102030ff);
}

static void scissor_and_viewport_keep_their_place_in_tiles_and_samples(void **state) {
    (void)state;
    gesso_draw_call corner = {
        .program = program_of(PLACE, PAINT),
        .primitive = GESSO_TRIANGLE_STRIP,
        ATTRIBUTES({"at", .buffer = BUFFER(float, 0, 0, 0, 4, 0, 0, 4, 4, 4)}),
        .state.viewport = {300, 4, 400, 20}};
    add(corner);
    add(CALL(.clear = {.color = true, .rgba = {1, 0, 0, 1}}, .state.scissor = {100, 20, 600, 3}));
    picture image = draw_list_picture(list, (gesso_camera){0},
                                      (gesso_capture_desc){800, 30, .background = "black"});
    assert_only_rect(image, (gesso_rect){300, 4, 200, 10}, WHITE);
    assert_only_rect(image, (gesso_rect){100, 20, 600, 3}, 0xff0000ff);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_primitive_covers_its_pixels),
        TEST(indices_and_ranges_pick_vertices_and_stay_inside_the_data),
        TEST(instances_take_matrices_bytes_and_integers),
        TEST(every_type_of_uniform_arrives),
        TEST(a_target_is_read_by_a_later_call_beside_another_texture),
        TEST(what_is_unbound_is_an_error_unless_allowed),
        TEST(mistakes_get_readable_errors),
        TEST(calls_are_added_moved_removed_and_switched_off),
        TEST(the_hook_runs_between_draws_and_may_use_gl),
        TEST(scissor_and_viewport_keep_their_place_in_tiles_and_samples)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
