/* The CPU's textures, maps and large triangles against the driver's. */
#include "support/rays.h"

#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 150,
    HEIGHT = 110,
    ALONG_EDGES = 60, /* pixels on which rasterisers may differ */
    /* Odd sizes, so that mipmaps are not plain halves. */
    MAP_WIDTH = 74,
    MAP_HEIGHT = 45
};

static gesso_error error;

static struct {
    gesso_mesh_data mesh;
    gesso_material material;
    gesso_copies copies;
    gesso_camera camera;
    int tolerance, most_different;
    picture by_gl;
} trial;

/* Waves of about `period` texels, which differ in each channel. */
static gesso_texture *make_map(gesso_sampling sampling, double period, uint64_t seed) {
    static uint8_t texels[MAP_HEIGHT][MAP_WIDTH][4];
    for (int channel = 0; channel < 4; channel++) {
        double across = random_between(&seed, 3, 6) / period;
        double up = random_between(&seed, 3, 6) / period;
        for (int i = 0; i < MAP_WIDTH * MAP_HEIGHT; i++) {
            int x = i % MAP_WIDTH;
            int y = i / MAP_WIDTH;
            texels[y][x][channel] = (uint8_t)(150 + 100 * sin(across * x + channel) * cos(up * y));
        }
    }
    gesso_texture_desc desc = {MAP_WIDTH, MAP_HEIGHT, .pixels = texels, .sampling = sampling};
    gesso_texture *texture = gesso_texture_create(test_context(), &desc, &error);
    assert_ok(texture);
    return texture;
}

/* GL's turn comes first. */
static void compare_with_gl(gesso_scene *scene) {
    gesso_mesh_desc arrays = gesso_mesh_data_describe(&trial.mesh);
    gesso_mesh_object_desc desc = {gesso_mesh_create(scene, &arrays, &error), trial.material,
                                   .copies = trial.copies};
    gesso_object *object = gesso_scene_add_mesh(scene, &desc, &error);
    assert_ok(object);
    gesso_capture_desc size = {WIDTH, HEIGHT, 1, "black", .no_depth = true};
    picture image = scene_picture(scene, trial.camera, size);
    if (gesso_scene_sphere_path(scene) == GESSO_SPHERES_GL) {
        trial.by_gl = image;
        gesso_object_destroy(object);
        assert_true(count_different(image, scene_picture(scene, trial.camera, size), 20) >
                    WIDTH * HEIGHT / 10);
        return;
    }
    assert_true(gesso_context_has_gpu(test_context()) ||
                scene->renderer->rasterizer == &GESSO_CPU_BACK_END);
    assert_in_range(count_different(image, trial.by_gl, trial.tolerance), 0, trial.most_different);
}

static void draw_trial(const char *look) {
    on_every_path(compare_with_gl, (gesso_scene_desc){.no_occlusion = true, .look = look});
}

/* Two triangles that pass behind the eye, and run from magnified texels to the last mipmap. */
static void lay_floor(void) {
    static float positions[4][3] = {{-40, 0, 40}, {40, 0, 40}, {40, 0, -40}, {-40, 0, -40}};
    static float texcoords[4][2] = {{-9, -7}, {8, -9}, {9, 8}, {-8, 9}};
    static uint32_t triangles[2][3] = {{0, 1, 2}, {0, 2, 3}};
    memset(&trial, 0, sizeof trial);
    trial.mesh = (gesso_mesh_data){.vertex_count = 4,
                                   .triangle_count = 2,
                                   .positions = positions,
                                   .texcoords = texcoords,
                                   .triangles = triangles};
    trial.camera = (gesso_camera){.eye = {0.3, 1, 2}, .target = {1, 0, -1}, .fov_degrees = 70};
    trial.tolerance = 3;
    trial.most_different = ALONG_EDGES;
}

static void every_filter_and_wrap_equals_the_drivers(void **state) {
    (void)state;
    for (int i = 0; i < 12; i++) {
        lay_floor();
        /* GL chooses a level for two by two pixels at once, which shows near the horizon. */
        bool has_levels = i % 3 != 0 || (i ^ i >> 1) & 1;
        trial.tolerance = has_levels ? 8 : 2;
        trial.most_different = has_levels ? WIDTH * HEIGHT / 30 : ALONG_EDGES;
        trial.camera.ortho_height = i % 5 == 4 ? 30 : 0;
        gesso_sampling sampling = {i & 1, i & 2, i % 3 != 0, .wrap = {i % 3, i / 4}};
        trial.material.textures[GESSO_MODEL_SLOT_BASE_COLOR] = make_map(sampling, 20, i);
        draw_trial("flat");
        gesso_texture_destroy(trial.material.textures[GESSO_MODEL_SLOT_BASE_COLOR]);
    }
}

static void every_map_and_the_mask_equal_the_drivers(void **state) {
    (void)state;
    gesso_mesh_data torus;
    assert_ok(
        gesso_shape_make(&(gesso_shape_desc){GESSO_SHAPE_TORUS, .segments = 12}, &torus, &error));
    float(*tangents)[4] = calloc(torus.vertex_count, sizeof *tangents);
    uint8_t(*colors)[4] = calloc(torus.vertex_count, sizeof *colors);
    for (size_t i = 0; i < torus.vertex_count; i++) {
        memcpy(tangents[i], (float[4]){-torus.positions[i][2], 0.2F, torus.positions[i][0], -1},
               sizeof *tangents);
        memcpy(colors[i], (uint8_t[4]){255 - i % 90, 200, 160 + i % 70, 255 - i % 40},
               sizeof *colors);
    }
    gesso_sampling sampling = {.mipmaps = true, .wrap = {GESSO_WRAP_REPEAT, GESSO_WRAP_MIRROR}};
    gesso_material material = {{0.9F, 1, 0.8F, 0.9F},      .metallic = 0.8F,
                               .roughness = 0.9F,          .normal_scale = 0.6F,
                               .occlusion_strength = 0.7F, .alpha_cutoff = 0.4F};
    for (int slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        material.textures[slot] = make_map(sampling, 30, slot);
    }
    for (int i = 0; i < 8; i++) {
        lay_floor();
        trial.mesh = torus;
        trial.mesh.tangents = i & 1 ? tangents : NULL;
        trial.mesh.colors = i % 3 ? colors : NULL;
        trial.material = material;
        trial.material.alpha_mode = GESSO_MODEL_ALPHA_MASK;
        memcpy(trial.material.emissive, (float[3]){i % 3 * 0.3F, i % 3 * 0.1F, i % 3 * 0.2F},
               sizeof(float[3]));
        trial.material.one_sided = i & 4;
        float transform[16] = {[0] = i & 2 ? -1.2F : 1.2F, [5] = 1.5F, [10] = 1, [15] = 1};
        trial.copies = (gesso_copies){transform, .colors = i == 5 ? &(uint32_t){0xffc080} : NULL};
        trial.camera = (gesso_camera){.eye = {1, 2.5, 2}, .fov_degrees = 45};
        draw_trial("pbr");
    }
    for (int slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        gesso_texture_destroy(material.textures[slot]);
    }
    free(tangents);
    free(colors);
    gesso_mesh_data_release(&torus);
}

static void a_texture_that_is_updated_shows_its_new_texels(void **state) {
    (void)state;
    lay_floor();
    gesso_texture *map =
        make_map((gesso_sampling){.wrap = {GESSO_WRAP_REPEAT, GESSO_WRAP_REPEAT}}, 20, 1);
    trial.material.textures[GESSO_MODEL_SLOT_BASE_COLOR] = map;
    draw_trial("flat");
    picture before = trial.by_gl;
    static const uint8_t black[MAP_HEIGHT][MAP_WIDTH / 2][4];
    assert_ok(
        gesso_texture_update(map, (gesso_rect){0, 0, MAP_WIDTH / 2, MAP_HEIGHT}, black, &error));
    draw_trial("flat");
    assert_in_range(count_different(before, trial.by_gl, 20), WIDTH * HEIGHT / 5,
                    WIDTH * HEIGHT * 3 / 5);
    gesso_texture_destroy(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_and_wrap_equals_the_drivers),
        cmocka_unit_test(every_map_and_the_mask_equal_the_drivers),
        cmocka_unit_test(a_texture_that_is_updated_shows_its_new_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
