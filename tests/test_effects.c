#include "shader_checks.h"

#include <math.h>

static picture noise(int width, int height, bool is_opaque) {
    uint64_t seed = (uint64_t)width;
    size_t size = (size_t)width * height * 4;
    picture image = {width, height, keep(malloc(size))};
    for (size_t i = 0; i < size; i++) {
        image.rgba[i] = is_opaque && i % 4 == 3 ? 255 : (uint8_t)random_between(&seed, 0, 256);
    }
    return image;
}

/* Names end with NULL, and those of ramps start with "@". */
static gesso_effects *chain_of(gesso_settings *settings, const char *const *names) {
    gesso_effects *effects =
        gesso_effects_create(test_context(), &(gesso_effects_desc){.settings = settings}, &error);
    for (; *names; names++) {
        assert_ok(**names == '@' ? gesso_effects_add_ramp(effects, *names + 1, &error)
                                 : gesso_effects_add(effects, *names, &error));
    }
    return effects;
}
#define chain(...) chain_of(NULL, (const char *[]){__VA_ARGS__, NULL})

static gesso_image *image_of(picture source) {
    gesso_image *image = keep(calloc(1, sizeof *image));
    *image = (gesso_image){.width = (size_t)source.width,
                           .height = (size_t)source.height,
                           .mip_levels = 1,
                           .faces = 1,
                           .has_alpha = true};
    image->levels[0][0] = (gesso_image_level){image->width, image->height, source.rgba,
                                              image->width * image->height * 4};
    return image;
}

/* Destroys the chain. */
static bool write_job(gesso_image_job job) {
    gesso_image_writer_desc file = gesso_image_job_writer_desc(&job, scratch_path("out.png"));
    gesso_image_writer *writer = gesso_image_writer_create(&file, &error);
    bool ok = writer && gesso_image_job_write(&job, writer, &error) &&
              gesso_image_writer_commit(writer, &error);
    gesso_image_writer_destroy(writer);
    gesso_effects_destroy(job.effects);
    return ok;
}

static picture job_picture(gesso_image_job job) {
    assert_ok(write_job(job));
    return read_png(scratch_path("out.png"));
}

static picture through(picture source, gesso_effects *effects) {
    return job_picture((gesso_image_job){image_of(source), .effects = effects});
}

static const uint8_t *clamped(picture image, int x, int y) {
    return pixel_at(image, (int)fmin(fmax(x, 0), image.width - 1),
                    (int)fmin(fmax(y, 0), image.height - 1));
}

static void the_ramp_equals_its_formula(void **state) {
    (void)state;
    picture levels = noise(256, 3, false);
    for (int i = 0; i < 256 * 3; i++) {
        memcpy(levels.rgba + 4 * i, (uint8_t[]){i, 255 - i, i * 7}, 3);
    }
    const char *same = write_text("same.glsl", "vec4 effect(vec2 at) { return source(at); }");
    const int widths[] = {4, 7, 64, 256, 1, 51, 1000};
    for (size_t i = 0; i < 2 * sizeof widths / sizeof widths[0]; i++) {
        int width = widths[i / 2];
        picture ramp = noise(width, 3, false);
        const char *name = formatted("@%s", write_png("ramp.png", ramp));
        /* Alone it becomes a table; with another effect each pixel goes through the shader. */
        picture result = through(levels, i % 2 ? chain(name, same) : chain(name));
        for (int at = 0; at < 256 * 3 * 4; at++) {
            int texel = (int)fmin(floor(levels.rgba[at] * width / 255.0), width - 1);
            assert_int_equal(result.rgba[at],
                             at % 4 == 3 ? levels.rgba[at] : ramp.rgba[4 * texel + at % 4]);
        }
    }
}

static void built_in_ramps_and_greyscale_chain_in_order(void **state) {
    (void)state;
    picture source = {1, 1, (uint8_t[]){200, 100, 10, 1}};
    assert_color(through(source, chain("@invert")).rgba, 55, 155, 245, 1, 0);
    assert_color(through(source, chain("@toon")).rgba, 255, 85, 0, 1, 0);
    assert_color(through(source, chain("greyscale")).rgba, 120, 120, 120, 1, 0);
    assert_color(through(source, chain("greyscale", "@heat")).rgba, 255, 105, 0, 1, 0);
    assert_color(through(source, chain("@heat", "greyscale")).rgba, 103, 103, 103, 1, 0);
    assert_color(through(source, chain("@heat", "@invert")).rgba, 0, 210, 255, 1, 0);
}

static void assert_blurred(picture source, picture result, int x, int y) {
    double sum[5] = {0};
    for (int i = 0; i < 13 * 13; i++) {
        int across = i % 13 - 6;
        int down = i / 13 - 6;
        const uint8_t *pixel = clamped(source, x + across, y + down);
        double weight = exp(-(across * across + down * down) / 8.0);
        for (int channel = 0; channel < 4; channel++) {
            sum[channel] += weight * pixel[3] * (channel < 3 ? pixel[channel] : 1);
        }
        sum[4] += weight;
    }
    assert_color(pixel_at(result, x, y), (int)lround(sum[0] / sum[3]), (int)lround(sum[1] / sum[3]),
                 (int)lround(sum[2] / sum[3]), (int)lround(sum[3] / sum[4]), 1);
}

static void blur_is_a_gaussian_weighted_by_alpha_with_no_seams(void **state) {
    (void)state;
    int past = gesso_context_driver(test_context())->largest_size + 99;
    const int sizes[][2] = {{past, 2}, {2, past}, {1500, 720}};
    for (size_t i = 0; i < 3; i++) {
        picture source = noise(sizes[i][0], sizes[i][1], false);
        picture result = through(source, chain("blur"));
        for (int at = 0; at < (i ? source.height : source.width); at++) {
            assert_blurred(source, result, i ? 1 : at, i ? at : 1);
        }
    }
}

static void an_unknown_reach_is_refused_only_past_the_drivers_limit(void **state) {
    (void)state;
    const char *mirror =
        write_text("mirror.glsl", "vec4 effect(vec2 at) { return source(1.0 - at); }");
    picture source = noise(1500, 720, false);
    assert_memory_equal(through(source, chain(mirror)).rgba, pixel_at(source, 1499, 719), 4);
    source = noise(gesso_context_driver(test_context())->largest_size + 1, 1, true);
    assert_false(write_job((gesso_image_job){image_of(source), .effects = chain(mirror)}));
    assert_contains(error.message, "#pragma reach");
}

static void wave_slides_rows_by_its_settings_across_tiles(void **state) {
    (void)state;
    gesso_settings *settings = gesso_settings_create(&error);
    assert_ok(gesso_settings_parse(settings, "wave_amplitude=40", &error) &&
              gesso_settings_parse(settings, "wave_length=2", &error));
    picture source = noise(gesso_context_driver(test_context())->largest_size + 99, 2, true);
    picture result = through(source, chain_of(settings, (const char *[]){"wave", NULL}));
    for (int at = 0; at < 2 * source.width; at++) {
        const uint8_t *wanted = clamped(source, at / 2 + (at % 2 ? -40 : 40), at % 2);
        assert_color(pixel_at(result, at / 2, at % 2), wanted[0], wanted[1], wanted[2], 255, 2);
    }
    assert_ok(gesso_settings_check_used(settings, &error));
    gesso_settings_destroy(settings);
}

static void emboss_and_outline_mark_the_edges_of_a_square(void **state) {
    (void)state;
    picture source = {12, 12, keep(calloc(144, 4))};
    for (int i = 0; i < 36; i++) {
        memcpy(source.rgba + 4 * (12 * (3 + i / 6) + 3 + i % 6), (uint8_t[]){153, 0, 0, 255}, 4);
    }
    picture relief = through(source, chain("emboss"));
    assert_color(pixel_at(relief, 3, 3), 229, 229, 229, 255, 1);
    assert_color(pixel_at(relief, 5, 5), 128, 128, 128, 255, 1);
    assert_color(pixel_at(relief, 8, 8), 26, 26, 26, 255, 1);
    picture inked = through(source, chain("outline"));
    assert_color(pixel_at(inked, 1, 5), 0, 0, 0, 0, 0);
    assert_color(pixel_at(inked, 2, 5), 0, 0, 0, 255, 0);
    assert_color(pixel_at(inked, 5, 5), 153, 0, 0, 255, 0);
}

static const char *toy_effect(void) {
    return write_text("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, "
                                  "p / iResolution.xy); c.rgb = p.y > 1. ? c.grb : c.rgb; }");
}

static void other_dialects_serve_as_effects(void **state) {
    (void)state;
    const char *cocos = write_text(
        "top.fsh", "varying vec2 v_texCoord; void main() { vec4 c = texture2D(CC_Texture0, "
                   "v_texCoord); gl_FragColor = v_texCoord.y < 0.5 ? c.grba : c; }");
    /* Each swaps the colours of the top row. */
    assert_color(through(quarters(), chain(cocos)).rgba, 0, 255, 0, 255, 0);
    assert_quarters(through(quarters(), chain(cocos, toy_effect())));
    gesso_effects *effects = chain("@toon", cocos);
    assert_string_equal(gesso_effects_file(effects, 0), cocos);
    assert_null(gesso_effects_file(effects, 1));
    assert_false(gesso_effects_add(effects, "blurr", &error));
    assert_contains(error.message, "emboss wave blur");
    gesso_effects_destroy(effects);
}

typedef struct framed {
    gesso_effects *effects;
    gesso_effects_source source;
} framed;

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *fault) {
    framed *what = user;
    return gesso_effects_draw(what->effects, &what->source, view, frame, fault);
}

static void a_frames_texture_is_redrawn_upright_by_calls(void **state) {
    (void)state;
    /* Premultiplied, with its bottom row first. */
    picture frame = {1, 2, (uint8_t[]){0, 0, 51, 51, 255, 0, 0, 255}};
    gesso_capture_desc desc = {1, 2, .samples = 1, .background = "transparent"};
    framed what = {chain("@invert"), {texture_of(frame), true, true}};
    picture image = producer_picture((gesso_producer){prepare, &what}, (gesso_camera){0}, desc);
    assert_color(pixel_at(image, 0, 0), 0, 255, 255, 255, 0);
    assert_color(pixel_at(image, 0, 1), 255, 255, 0, 51, 0);
    /* A result can be the source of another chain. */
    framed next = {chain(toy_effect()), {.premultiplied = true}};
    assert_ok(next.source.texture = gesso_effects_apply(what.effects, &what.source, &error));
    image = producer_picture((gesso_producer){prepare, &next}, (gesso_camera){0}, desc);
    assert_color(pixel_at(image, 0, 0), 255, 0, 255, 255, 0);
    assert_color(pixel_at(image, 0, 1), 255, 255, 0, 255, 0);
    gesso_texture_destroy(what.source.texture);
    gesso_effects_destroy(what.effects);
    gesso_effects_destroy(next.effects);
}

static void a_captured_picture_gets_its_effects_after_smoothing(void **state) {
    (void)state;
    const char *shader = "void main() { gl_FragColor = vec4(step(0.0, sin(dot(gl_FragCoord.xy, "
                         "gl_FragCoord.yx))), 0.3, 0.6, 0.7); }";
    gesso_capture_desc desc = {700, 400, .samples = 9, .background = "transparent"};
    picture plain =
        backdrop_picture((gesso_backdrop){.program = program_of("s.frag", shader)}, desc);
    desc.effects = chain("@toon", "emboss");
    picture done =
        backdrop_picture((gesso_backdrop){.program = program_of("s.frag", shader)}, desc);
    assert_int_equal(count_different(done, through(plain, desc.effects), 0), 0);
    assert_true(count_different(done, plain, 0) > 0);
}

static void images_are_made_upright_resized_and_backed(void **state) {
    (void)state;
    picture source = {2, 2,
                      (uint8_t[]){0, 0, 200, 255, 0, 255, 0, 0, 100, 0, 0, 255, 0, 255, 0, 0}};
    gesso_image_job job = {.image = image_of(source)};
    assert_int_equal(count_different(job_picture(job), source, 0), 0);
    job.width = 1;
    assert_color(job_picture(job).rgba, 50, 0, 100, 128, 1);
    job.background = "white";
    assert_color(job_picture(job).rgba, 152, 127, 177, 255, 1);
    gesso_image *flipped = image_of(source);
    flipped->flip_y = true;
    picture large = job_picture((gesso_image_job){flipped, .height = 4});
    assert_int_equal(large.width, 4);
    assert_color(pixel_at(large, 0, 0), 100, 0, 0, 255, 0);
    assert_color(pixel_at(large, 1, 1), 75, 0, 50, 191, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ramp_equals_its_formula),
        cmocka_unit_test(built_in_ramps_and_greyscale_chain_in_order),
        cmocka_unit_test(blur_is_a_gaussian_weighted_by_alpha_with_no_seams),
        cmocka_unit_test(an_unknown_reach_is_refused_only_past_the_drivers_limit),
        cmocka_unit_test(wave_slides_rows_by_its_settings_across_tiles),
        cmocka_unit_test(emboss_and_outline_mark_the_edges_of_a_square),
        cmocka_unit_test(other_dialects_serve_as_effects),
        cmocka_unit_test(a_frames_texture_is_redrawn_upright_by_calls),
        cmocka_unit_test(a_captured_picture_gets_its_effects_after_smoothing),
        cmocka_unit_test(images_are_made_upright_resized_and_backed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
