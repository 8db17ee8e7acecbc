/* Work among a frame's calls, pixels in memory, and what GL gives the renderer beyond draw calls.
 */
#include "gpu/internal.h"
#include "support/calls.h"

#include <math.h>

enum {
    SIDE = 4,
    MOST_STEPS = 8
};

static const gesso_view VIEW = {.width = SIDE, .height = SIDE};
static const gesso_rect ALL = {0, 0, SIDE, SIDE};
static gesso_error error;
static char trace[MOST_STEPS + 1];

static void note(char step) {
    trace[strlen(trace)] = step;
}

static bool draw(void *user, const gesso_view *view, gesso_target *target, gesso_error *cause) {
    note(target ? 'd' : 's');
    assert_int_equal(view->width, SIDE + 1);
    gesso_draw_call call = {.clear = {.color = true, .rgba = {0, 1, 0, 1}}};
    return gesso_execute(user, &call, target, ALL, cause);
}

static bool paint(void *user, const gesso_view *view, gesso_pixmap *pixmap, gesso_error *cause) {
    (void)user;
    (void)cause;
    note(pixmap->is_blank ? 'b' : 'p');
    assert_int_equal(view->width, SIDE + 1);
    gesso_pixmap_fill(pixmap);
    pixmap->pixels[0] = 0xffff0000;
    return true;
}

/* A letter for each entry: a call that clears to red, work for GL alone, or work for either. */
static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *cause) {
    gesso_view own = {.width = view->width + 1};
    bool ok = true;
    for (const char *kind = user; ok && *kind; kind++) {
        gesso_work work = {draw, *kind == 'e' ? paint : NULL, test_context()};
        gesso_draw_call call = {.clear = {.color = true, .rgba = {1, 0, 0, 1}}};
        ok = *kind == 'c' ? gesso_frame_add(frame, &call, cause)
                          : gesso_frame_add_work(frame, work, &own, cause);
    }
    return ok;
}

static void work_is_painted_from_the_last_entry_that_needs_gl(void **state) {
    (void)state;
    const uint32_t white = 0xffffffff;
    const uint32_t red = 0xff0000ff;
    const uint32_t green = 0xff00ff00;
    const uint32_t blue = 0xffff0000;
    const struct {
        const char *entries, *steps, *survey;
        uint32_t first, others;
    } cases[] = {{"", "", "", white, white},        {"ee", "bp", "ss", blue, white},
                 {"ce", "p", "s", blue, red},       {"ec", "d", "s", red, red},
                 {"cg", "d", "s", green, green},    {"egee", "ddpp", "ssss", blue, green},
                 {"gcece", "ddp", "sss", blue, red}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
        gesso_target *target = gesso_target_plan(
            test_context(), &(gesso_target_desc){.width = SIDE, .height = SIDE}, &error);
        gesso_producer producer = {prepare, (void *)cases[i].entries};
        assert_ok(list && target && gesso_draw_list_add_producer(list, producer, &error));
        uint32_t pixels[SIDE * SIDE];
        memset(trace, 0, sizeof trace);
        assert_ok(gesso_draw_list_read(list, &VIEW, target, (float[]){1, 1, 1, 1}, pixels, &error));
        assert_string_equal(trace, cases[i].steps);
        assert_int_equal(pixels[0], cases[i].first);
        assert_int_equal(pixels[SIDE * SIDE - 1], cases[i].others);
        assert_int_equal(gesso_target_texture(target) != NULL,
                         strpbrk(cases[i].entries, "cg") != NULL);
        memset(trace, 0, sizeof trace);
        assert_ok(gesso_draw_list_run(list, &VIEW, NULL, &error));
        assert_string_equal(trace, cases[i].survey);
        gesso_target_destroy(target);
        gesso_draw_list_destroy(list);
    }
}

static void blending_in_memory_equals_the_formula(void **state) {
    (void)state;
    enum {
        COUNT = 20003
    };
    static uint8_t before[COUNT * 4];
    static uint32_t under[COUNT];
    static uint32_t over[COUNT];
    uint8_t *above = (uint8_t *)over;
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof before; i++) {
        before[i] = (uint8_t)random_between(&seed, 0, 256);
        above[i] = (uint8_t)random_between(&seed, 0, 256);
    }
    memcpy(under, before, sizeof under);
    gesso_blend_over(under, over, COUNT);
    for (size_t i = 0; i < sizeof before; i++) {
        double exact = above[i] + before[i] * (1 - above[i | 3] / 255.0);
        assert_int_equal(((uint8_t *)under)[i], lround(fmin(exact, 255)));
    }
}

static void a_second_attachment_is_drawn_until_it_is_detached(void **state) {
    (void)state;
    const char *vertex =
        "#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1,"
        " gl_VertexID / 2 * 4 - 1, 0, 1); }";
    const char *fragment = "#version 300 es\nuniform highp int value;\n"
                           "layout(location = 0) out highp uvec4 first;\n"
                           "layout(location = 1) out highp uvec4 second;\n"
                           "void main() { first = uvec4(value); second = uvec4(value + 1); }";
    gesso_program_desc sources = {.vertex.text = vertex, .fragment.text = fragment};
    gesso_target_desc desc = {.width = SIDE, .height = SIDE, .format = GESSO_TEXEL_R32UI};
    gesso_target *targets[] = {gesso_target_create(test_context(), &desc, &error),
                               gesso_target_create(test_context(), &desc, &error)};
    gesso_uniform value = {"value", GESSO_INT, .value.ints = {7}};
    gesso_draw_call call = {.count = 3, .uniforms = &value, .uniform_count = 1};
    assert_ok(call.program = gesso_program_create(test_context(), &sources, &error));
    assert_ok(gesso_target_attach(targets[0], targets[1], &error) &&
              gesso_execute(test_context(), &call, targets[0], ALL, &error));
    value.value.ints[0] = 20;
    assert_ok(gesso_target_attach(targets[0], NULL, &error) &&
              gesso_execute(test_context(), &call, targets[0], ALL, &error));
    for (size_t i = 0; i < 2; i++) {
        uint32_t texel[4];
        assert_ok(gesso_target_read(targets[i], (gesso_rect){1, 1, 1, 1}, texel, &error));
        assert_int_equal(texel[0], i == 0 ? 20 : 8);
        gesso_target_destroy(targets[i]);
    }
    gesso_program_destroy(call.program);
}

static void a_query_tells_whether_any_of_its_calls_drew(void **state) {
    (void)state;
    gesso_context *context = test_context();
    gesso_target *target =
        gesso_target_create(context, &(gesso_target_desc){SIDE, SIDE, .depth = true}, &error);
    gesso_draw_call shown = {
        .program = make_program(context, NULL, "void main() { color = vec4(1); }"), .count = 3};
    gesso_draw_call hidden = shown;
    hidden.clear.depth = true;
    hidden.state.depth_test = GESSO_COMPARE_GREATER;
    assert_ok(gesso_query_begin(context, &error) &&
              gesso_execute(context, &shown, target, ALL, &error));
    for (int shows = 0; shows < 2; shows++) {
        bool any_passed;
        assert_ok(gesso_query_begin(context, &error) &&
                  gesso_execute(context, shows ? &shown : &hidden, target, ALL, &error) &&
                  gesso_execute(context, &hidden, target, ALL, &error) &&
                  gesso_query_end(context, &any_passed, &error));
        assert_int_equal(any_passed, shows);
    }
    gesso_program_destroy(shown.program);
    gesso_target_destroy(target);
}

static void a_nearest_texture_is_not_filtered(void **state) {
    (void)state;
    gesso_context *context = test_context();
    gesso_texture_desc desc = {2, 1, .pixels = (uint32_t[]){0xff000000, 0xffffffff}};
    gesso_texture *texture = gesso_texture_create(context, &desc, &error);
    gesso_target *target =
        gesso_target_create(context, &(gesso_target_desc){.width = 1, .height = 1}, &error);
    const char *fragment = "uniform sampler2D image;"
                           "void main() { color = texture(image, vec2(0.625)); }";
    gesso_uniform image = {"image", GESSO_SAMPLER, .value.texture = texture};
    gesso_draw_call call = {.program = make_program(context, NULL, fragment),
                            .count = 3,
                            .uniforms = &image,
                            .uniform_count = 1};
    assert_ok(gesso_execute(context, &call, target, ALL, &error));
    assert_color(target_picture(target, 1, 1).rgba, 191, 191, 191, 255, 1);
    assert_ok(gesso_texture_make_nearest(texture, &error) &&
              gesso_execute(context, &call, target, ALL, &error));
    assert_color(target_picture(target, 1, 1).rgba, 255, 255, 255, 255, 0);
    gesso_program_destroy(call.program);
    gesso_target_destroy(target);
    gesso_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_is_painted_from_the_last_entry_that_needs_gl),
        cmocka_unit_test(blending_in_memory_equals_the_formula),
        cmocka_unit_test(a_second_attachment_is_drawn_until_it_is_detached),
        cmocka_unit_test(a_query_tells_whether_any_of_its_calls_drew),
        cmocka_unit_test(a_nearest_texture_is_not_filtered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
