#include "shader_checks.h"
#include "support/calls.h"

#include <math.h>

static gesso_canvas *canvas;
static gesso_node *root;

static int make_canvas(void **state) {
    (void)state;
    assert_ok(canvas = gesso_canvas_create(test_context(), NULL, &error));
    root = gesso_canvas_root(canvas);
    return 0;
}

static int destroy_canvas(void **state) {
    (void)state;
    gesso_canvas_destroy(canvas);
    return 0;
}

static gesso_node *add(gesso_node *parent, gesso_sprite_desc desc) {
    gesso_node *node = gesso_node_add_sprite(parent, &desc, &error);
    assert_ok(node);
    return node;
}

static picture shot(int width, int height, int samples, const char *background) {
    return producer_picture(gesso_canvas_producer(canvas), (gesso_camera){0},
                            (gesso_capture_desc){width, height, samples, .background = background});
}

static picture noise(int width, int height, uint64_t seed) {
    picture image = {width, height, keep(malloc((size_t)width * height * 4))};
    for (int i = 0; i < width * height * 4; i++) {
        image.rgba[i] = i % 4 == 3 ? 255 : (uint8_t)random_between(&seed, 0, 256);
    }
    return image;
}

static const char *white(void) {
    return write_png("white.png", (picture){1, 1, (uint8_t[]){255, 255, 255, 255}});
}

/* Four sprites of one image, each with its own ramp, in one frame. */
static void ramps_equal_their_formula_and_keep_alpha(void **state) {
    (void)state;
    const int widths[] = {4, 7, 64, 256};
    picture levels = noise(256, 2, 1);
    for (int v = 0; v < 256; v++) {
        uint8_t texel[] = {(uint8_t)v, (uint8_t)(255 - v), (uint8_t)(v * 7), 255};
        memcpy(levels.rgba + 4 * v, texel, 4);
        texel[3] = (uint8_t)(v * 5);
        memcpy(levels.rgba + 4 * (256 + v), texel, 4);
    }
    picture ramps[4];
    for (int i = 0; i < 4; i++) {
        ramps[i] = noise(widths[i], 2, i + 2);
        add(root, (gesso_sprite_desc){write_png("levels.png", levels),
                                      {.position = {0, (float)(6 - 2 * i)}},
                                      .ramp = write_png(formatted("ramp%d.png", i), ramps[i])});
    }
    for (int samples = 1; samples <= 3; samples++) {
        picture image = shot(256, 8, samples * samples, "transparent");
        for (int at = 0; at < 256 * 8; at++) {
            const uint8_t *in = pixel_at(levels, at % 256, at / 256 % 2);
            picture ramp = ramps[at / 512];
            assert_int_equal(image.rgba[4 * at + 3], in[3]);
            for (int c = 0; c < 3; c++) {
                int texel = (int)fmin(floor(in[c] * ramp.width / 255.0), ramp.width - 1);
                /* A target is premultiplied, and so holds fewer levels where alpha is low. */
                int miss = abs(image.rgba[4 * at + c] - pixel_at(ramp, texel, 0)[c]);
                require(in[3] == 255 ? miss == 0 : miss * in[3] <= 2 * 255, "pixel %d is off", at);
            }
        }
    }
}

static void children_follow_their_parents(void **state) {
    (void)state;
    gesso_node *group =
        gesso_node_add_group(root, &(gesso_node_place){{30, 10}, .rotation_degrees = 90}, &error);
    group->scale[0] = 2;
    group->tint[1] = 0;
    add(group, (gesso_sprite_desc){white(), {{5, 4}, .anchor = {0.5F, 1}}, .size = {6, 3}})
        ->tint[2] = 0;
    assert_only_rect(shot(64, 48, 1, "white"), (gesso_rect){26, 14, 3, 12}, 0xff0000ff);
    group->opacity = 0.5F;
    assert_color(pixel_at(shot(64, 48, 1, "blue"), 27, 30), 128, 0, 127, 255, 1);
    group->hidden = true;
    assert_color(pixel_at(shot(64, 48, 1, "blue"), 27, 30), 0, 0, 255, 255, 0);
}

static void the_order_is_by_z_and_then_by_age(void **state) {
    (void)state;
    enum {
        COUNT = 50
    };
    gesso_node *parent = add(root, (gesso_sprite_desc){white(), .size = {1, 1}});
    gesso_node *nodes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        nodes[i] = add(parent, (gesso_sprite_desc){white(), .shader = i % 3 ? NULL : "greyscale"});
        nodes[i]->tint[0] = (float)i / 255;
    }
    uint64_t seed = 1;
    for (int gone = 0; gone < COUNT; gone++) {
        int top = -1;
        for (int i = 0; i < COUNT; i++) {
            if (nodes[i]) {
                nodes[i]->z = (int)floor(random_between(&seed, -6, 2));
                top = top < 0 || nodes[i]->z >= nodes[top]->z ? i : top;
            }
        }
        assert_int_equal(shot(1, 1, 1, NULL).rgba[0], nodes[top]->z < 0 ? 255 : top);
        gesso_node_destroy(nodes[top]);
        nodes[top] = NULL;
    }
    assert_null(gesso_node_first_child(parent));
}

/* The picture is wider than a tile, and the sprite lies across the seam. */
/* One sprite is drawn by GL, and a thousand by the CPU. */
static void a_scaled_region_shows_nothing_of_its_neighbours(void **state) {
    (void)state;
    picture atlas = noise(7, 6, 1);
    for (int i = 0; i < 6; i++) {
        memcpy(atlas.rgba + 4 * (7 * (1 + i / 3) + 2 + i % 3), (uint8_t[]){10, 200, 30}, 3);
    }
    const char *path = write_png("atlas.png", atlas);
    for (int count = 1; count <= 1000; count++) {
        add(root, (gesso_sprite_desc){path, .size = {30, 20}, .region = {2, 1, 3, 2}});
        picture image = count % 999 == 1 ? shot(30, 20, 1, "black") : (picture){0};
        for (int i = 0; i < image.width * image.height; i++) {
            assert_color(image.rgba + 4 * i, 10, 200, 30, 255, 1);
        }
    }
}

static void a_region_keeps_its_pixels_in_any_tiles_and_samples(void **state) {
    (void)state;
    picture atlas = noise(64, 16, 1);
    add(root, (gesso_sprite_desc){
                  write_png("atlas.png", atlas), {.position = {1030, 0}}, .region = {5, 3, 40, 8}});
    const int samples[] = {1, 4, 16};
    for (int i = 0; i < 3; i++) {
        picture image = shot(2100, 8, samples[i], "red");
        for (int y = 0; y < 8; y++) {
            assert_memory_equal(pixel_at(image, 1030, y), pixel_at(atlas, 5, 3 + y), 40 * 4);
            assert_color(pixel_at(image, 1029, y), 255, 0, 0, 255, 0);
            assert_color(pixel_at(image, 1070, y), 255, 0, 0, 255, 0);
        }
    }
}

static void a_label_node_equals_a_label(void **state) {
    (void)state;
    gesso_label_desc desc = {"Gesso", {.halo = "red"}, {{0.5F, 0.5F}, .offset = {40.3F, 15}}};
    gesso_label *label = gesso_label_create(test_context(), &desc, &error);
    gesso_node *node = gesso_node_add_label(
        root, "x", &desc.style, &(gesso_node_place){{40.3F, 15}, .anchor = {0.5F, 0.5F}}, &error);
    assert_ok(label && node && gesso_label_set_text(gesso_node_label(node), "Gesso", &error));
    picture expected = producer_picture(gesso_label_producer(label), (gesso_camera){0},
                                        (gesso_capture_desc){80, 30, .samples = 1});
    assert_int_equal(count_different(shot(80, 30, 9, NULL), expected, 1), 0);
    gesso_label_destroy(label);
}

static void shaders_of_each_dialect_get_their_textures_and_uniforms(void **state) {
    (void)state;
    const char *const shaders[] = {
        "varying vec2 v_texCoord; varying vec4 v_fragmentColor; uniform sampler2D mask;\n"
        "void main() { gl_FragColor = v_fragmentColor * texture2D(CC_Texture0, v_texCoord) *\n"
        "texture2D(mask, v_texCoord) * gain; }",
        "void main() { gl_FragColor = gain * texture2D(cc_MainTexture, cc_FragTexCoord1); }",
        ("uniform sampler2D u_tex1; varying vec2 v_texcoord;\n"
         "void main() { gl_FragColor = gain * texture2D(u_tex1, v_texcoord); }"),
        "vec4 effect(vec2 at) { return gain * source(at); }"};
    gesso_texture *texture = texture_of(quarters());
    gesso_settings *settings = gesso_settings_create(&error);
    assert_ok(gesso_settings_parse(settings, "gain=1", &error));
    for (int i = 0; i < 4; i++) {
        const char *path =
            write_text(formatted("%d.fsh", i), formatted("uniform float gain;\n%s", shaders[i]));
        add(root, (gesso_sprite_desc){.size = {2100, 8},
                                      .shader = path,
                                      .paint = {texture, NULL, {texture}, .settings = settings}});
        assert_quarters(shot(2100, 8, 4, "black"));
        gesso_node_destroy(root);
    }
    gesso_settings_destroy(settings);
    gesso_texture_destroy(texture);
}

static void sprites_lie_over_a_scene(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(test_context(), NULL, &error);
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    gesso_spheres_desc ball = {1, .centers = (float[]){0, 0, 0}};
    assert_ok(gesso_scene_add_spheres(scene, &ball, &error) &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error) &&
              gesso_draw_list_add_producer(list, gesso_canvas_producer(canvas), &error));
    gesso_capture_desc desc = {32, 32, .background = "navy"};
    picture expected = draw_list_picture(list, (gesso_camera){0}, desc);
    add(root, (gesso_sprite_desc){white(), .size = {32, 16}});
    memset(expected.rgba + 32 * 16 * 4, 255, (size_t)32 * 16 * 4);
    assert_int_equal(count_different(draw_list_picture(list, (gesso_camera){0}, desc), expected, 0),
                     0);
    gesso_draw_list_destroy(list);
    gesso_scene_destroy(scene);
}

/* On a software driver the first picture is blended on the CPU, and the baseline's is not. */
static void a_crowd_looks_as_the_driver_draws_it(void **state) {
    (void)state;
    picture atlas = noise(13, 9, 1);
    uint64_t seed = 2;
    for (int i = 0; i < 13 * 9; i++) {
        atlas.rgba[4 * i + 3] = (uint8_t)random_between(&seed, 0, 256);
    }
    gesso_texture *straight = gesso_texture_create(
        test_context(), &(gesso_texture_desc){13, 9, .pixels = atlas.rgba}, &error);
    const char *const files[] = {NULL, write_png("atlas.png", atlas)};
    for (int form = 0; form < 2; form++) {
        for (int i = 0; i < 400; i++) {
            gesso_node *node =
                add(root, (gesso_sprite_desc){files[form], .paint.texture = straight});
            for (int axis = 0; axis < 2; axis++) {
                node->position[axis] = (float)floor(random_between(&seed, -20, 420)) / 4;
                node->scale[axis] = (float)floor(random_between(&seed, -4, 5)) / 2;
                node->tint[axis] = (float)random_between(&seed, 0, 1);
            }
            node->region = i % 3 ? node->region : (gesso_rect){2, 1, 6, 5};
            node->rotation_degrees = i % 2 ? 0 : (float)i;
            node->opacity = (float)random_between(&seed, 0.3, 1.2);
        }
        add(root, (gesso_sprite_desc){white(), .size = {9, 9}});
        use_threads(1);
        picture crowd = shot(101, 99, 1, "navy");
        use_threads(3);
        assert_int_equal(count_different(shot(101, 99, 1, "navy"), crowd, 0), 0);
        setenv("GESSO_KERNEL", "baseline", 1);
        picture driver = shot(101, 99, 1, "navy");
        unsetenv("GESSO_KERNEL");
        /* The driver rounds corners to 1/256 of a pixel, which moves a few edges. */
        assert_in_range(count_different(crowd, driver, 4), 0, 50);
        gesso_node_destroy(root);
    }
    gesso_texture_destroy(straight);
}

static void mistakes_are_named(void **state) {
    (void)state;
    const struct {
        gesso_sprite_desc desc;
        const char *cause;
    } cases[] = {{{.image = "absent.png"}, "absent.png"},
                 {{.size = {1, 1}}, "needs an image"},
                 {{white(), .region = {0, 0, 2, 1}}, "not inside a texture of 1x1"},
                 {{white(), .shader = write_text("bad.fsh", "\nvoid main() { x; }")}, "bad.fsh:2"}};
    for (int i = 0; i < 4; i++) {
        assert_null(gesso_node_add_sprite(root, &cases[i].desc, &error));
        assert_contains(error.message, cases[i].cause);
    }
    add(root, (gesso_sprite_desc){white(), .place.position = {NAN}});
    gesso_producer producer = gesso_canvas_producer(canvas);
    assert_false(producer.prepare(canvas, &(gesso_view){.width = 1, .height = 1}, NULL, &error));
    assert_contains(error.message, "not finite");
    for (gesso_node *node = root; node;) {
        node = gesso_node_add_group(node, NULL, &error);
    }
    assert_contains(error.message, "256 deep");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_canvas, destroy_canvas)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ramps_equal_their_formula_and_keep_alpha),
        TEST(children_follow_their_parents),
        TEST(the_order_is_by_z_and_then_by_age),
        TEST(a_scaled_region_shows_nothing_of_its_neighbours),
        TEST(a_region_keeps_its_pixels_in_any_tiles_and_samples),
        TEST(a_label_node_equals_a_label),
        TEST(shaders_of_each_dialect_get_their_textures_and_uniforms),
        TEST(sprites_lie_over_a_scene),
        TEST(a_crowd_looks_as_the_driver_draws_it),
        TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
