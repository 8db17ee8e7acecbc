/* Random lists against a model in which each call knows only its own state. */
#include "support/calls.h"

#include <math.h>

enum {
    SIDE = 8,
    LISTS = 300,
    CALLS = 12
};

typedef struct texel {
    double rgba[4], depth;
    int stencil;
} texel;

/* What a call's uniforms should come to. */
typedef struct shading {
    double rgba[4], depth;
} shading;

static const uint32_t TEXELS[] = {0x000000ff, 0x804020ff, 0x10306080}; /* the first: none bound */
static gesso_error error;
static uint64_t seed = 4;
static gesso_texture *textures[3];

/* Zero, the default, half of the time. */
static int pick(int count) {
    return random_between(&seed, 0, 2) < 1 ? 0 : (int)random_between(&seed, 0, count);
}

static gesso_rect pick_rect(void) {
    return pick(9) ? (gesso_rect){pick(4), pick(4), SIDE - pick(6), SIDE - pick(6)}
                   : (gesso_rect){0};
}

static gesso_draw_call pick_call(gesso_uniform uniforms[3], shading *shade) {
    gesso_draw_call call = {.count = 3, .uniforms = uniforms, .allow_unbound = true};
    call.clear = (gesso_clear){pick(5) == 1, pick(5) == 1, pick(5) == 1, {0.2F, 0.4F, 0.6F, 0.8F}};
    call.state = (gesso_render_state){pick(8),     pick(2),    pick(2),
                                      pick(3),     pick(6),    {pick(8), pick(5), pick(3)},
                                      pick_rect(), pick_rect()};
    int texture = pick(3);
    int level = pick(7);
    float tint = (float)pick(4) / 10;
    if (texture) {
        uniforms[call.uniform_count++] =
            (gesso_uniform){"image", GESSO_SAMPLER, .value.texture = textures[texture]};
    }
    if (level) {
        uniforms[call.uniform_count++] =
            (gesso_uniform){"z", GESSO_FLOAT, .value.floats = {(float)level / -8}};
    }
    if (tint > 0) {
        uniforms[call.uniform_count++] =
            (gesso_uniform){"tint", GESSO_FLOAT, .value.floats = {tint}};
    }
    shade->depth = level / -8.0;
    for (int i = 0; i < 4; i++) {
        shade->rgba[i] =
            (TEXELS[texture] >> (24 - 8 * i) & 0xff) / 255.0 * 0.5 + (tint > 0 ? tint : 0.25);
    }
    return call;
}

static bool passes(gesso_compare test, double given, double held) {
    const bool results[] = {true,
                            given<held, given <= held, given == held, given != held, given> held,
                            given >= held, true};
    return results[test];
}

static void blend(double under[4], const double over[4], gesso_blend mode) {
    for (int i = 0; i < 4; i++) {
        double kept = under[i] * (1 - over[3]);
        const double results[] = {over[i],
                                  over[i] * (i < 3 ? over[3] : 1) + kept,
                                  over[i] + kept,
                                  over[i] + under[i],
                                  under[i] * (i < 3 ? over[i] : 1),
                                  under[i] + over[i] * (1 - under[3])};
        under[i] = round(fmin(results[mode], 1) * 255) / 255;
    }
}

static void model(texel *at, int x, int y, const gesso_draw_call *call, const shading *shade) {
    const gesso_render_state *state = &call->state;
    if (state->scissor.width && !rect_holds(state->scissor, x, y)) {
        return;
    }
    for (int i = 0; i < 4 && call->clear.color; i++) {
        at->rgba[i] = call->clear.rgba[i];
    }
    at->depth = call->clear.depth ? 1 : at->depth;
    at->stencil = call->clear.stencil ? 0 : at->stencil;
    if (!call->program || (state->viewport.width && !rect_holds(state->viewport, x, y)) ||
        state->cull == GESSO_CULL_FRONT ||
        !passes(state->stencil.test, state->stencil.reference, at->stencil) ||
        !passes(state->depth_test, shade->depth, at->depth)) {
        return;
    }
    int held = at->stencil;
    const int stencils[] = {held, state->stencil.reference, held + (held < 255), held - (held > 0),
                            255 - held};
    at->stencil = stencils[state->stencil.on_pass];
    at->depth = state->depth_test && !state->no_depth_write ? shade->depth : at->depth;
    if (!state->no_color_write) {
        blend(at->rgba, shade->rgba, state->blend);
    }
}

static void check_random_list(gesso_program *const programs[3], gesso_target *target) {
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    texel expected[SIDE * SIDE] = {0};
    for (int i = 0; i < CALLS; i++) {
        gesso_uniform uniforms[3];
        shading shade;
        gesso_draw_call call = pick_call(uniforms, &shade);
        call.program = programs[pick(3)];
        if (i == 0) {
            call = (gesso_draw_call){.clear = {.color = true, .depth = true, .stencil = true}};
        }
        assert_ok(gesso_draw_list_add(list, &call, &error));
        for (int at = 0; at < SIDE * SIDE; at++) {
            model(&expected[at], at % SIDE, at / SIDE, &call, &shade);
        }
    }
    assert_ok(
        gesso_draw_list_run(list, &(gesso_view){.width = SIDE, .height = SIDE}, target, &error));
    picture image = target_picture(target, SIDE, SIDE);
    for (int at = 0; at < SIDE * SIDE; at++) {
        const double *rgba = expected[at].rgba;
        assert_color(pixel_at(image, at % SIDE, SIDE - 1 - at / SIDE), (int)lround(rgba[0] * 255),
                     (int)lround(rgba[1] * 255), (int)lround(rgba[2] * 255),
                     (int)lround(rgba[3] * 255), 3);
    }
    gesso_draw_list_destroy(list);
}

static void no_state_of_one_call_reaches_the_next(void **state) {
    (void)state;
    const char *fragment = "uniform float tint = 0.25;\nuniform sampler2D image;\n"
                           "void main() { color = texture(image, vec2(0)) * 0.5 + tint; }";
    gesso_context *context = test_context();
    gesso_program *programs[3] = {make_program(context, NULL, fragment),
                                  make_program(context, NULL, fragment), NULL};
    textures[1] = make_texel(context, TEXELS[1]);
    textures[2] = make_texel(context, TEXELS[2]);
    gesso_target *target =
        gesso_target_create(context, &(gesso_target_desc){SIDE, SIDE, .stencil = true}, &error);
    assert_ok(target);
    for (int i = 0; i < LISTS; i++) {
        check_random_list(programs, target);
    }
    for (int i = 0; i < 3; i++) {
        gesso_program_destroy(programs[i]);
        gesso_texture_destroy(textures[i]);
    }
    gesso_target_destroy(target);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_state_of_one_call_reaches_the_next)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
