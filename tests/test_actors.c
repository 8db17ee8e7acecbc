/* Models as handles, changing a material, and zero as a value. */
#include "allocations.h"
#include "support/gltf.h"

#define WALKER GESSO_SOURCE_DIR "/examples/walker.gltf"

static gesso_error error;
static gesso_scene *scene;

static int start(void **state) {
    (void)state;
    start_gltf();
    scene = flat_scene();
    return 0;
}

static int stop(void **state) {
    (void)state;
    gesso_scene_destroy(scene);
    return 0;
}

/* The model is gone before the actor is used. */
static gesso_actor *add(gesso_scene *to, const char *path) {
    gesso_model *model = gesso_model_load(&(gesso_model_desc){.path = path}, &error);
    gesso_actor *actor = model ? gesso_scene_add_model(to, model, NULL, &error) : NULL;
    assert_ok(actor);
    gesso_model_destroy(model);
    return actor;
}

/* A white square, or its corners as points, that can slide 4 to the right or turn a quarter. */
static gesso_actor *add_square(int mode) {
    int times = FLOATS("SCALAR", 1, 0, 1);
    int slide = FLOATS("VEC3", 3, 0, 0, 0, 4, 0, 0);
    int turn = FLOATS("VEC4", 4, 0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F);
    int gather = FLOATS("VEC3", 3, 1, 1, 0, -1, 1, 0, -1, -1, 0, 1, -1, 0);
#define MOVE(name, path)                                                                           \
    "{'name':'" name "','samplers':[{'input':%d,'output':%d}],'channels':[{'sampler':0,'target':"  \
    "{'node':0,'path':'" path "'}}]}"
    return add(scene,
               write_gltf("'nodes':[{'name':'base','children':[1]},{'name':'tile','mesh':0}],"
                          "'materials':[{}],'meshes':[{'primitives':[{" SQUARE
                          ",'material':0,'mode'"
                          ":%d,'targets':[{'POSITION':%d}]}]}],'animations':[" MOVE(
                              "slide", "translation") "," MOVE("turn", "rotation") "]",
                          mode, gather, times, slide, times, turn));
}

/* On blue, at x along the middle row. */
static uint32_t color_at(double x) {
    picture image = scene_picture(scene, (gesso_camera){.eye = {0, 0, 9}, .ortho_height = 1},
                                  (gesso_capture_desc){160, 10, 1, .background = "#0000ff"});
    const uint8_t *pixel = pixel_at(image, (int)(80 + 10 * x), 5);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

#define assert_row(left, middle, right)                                                            \
    do {                                                                                           \
        assert_int_equal(color_at(-4), left);                                                      \
        assert_int_equal(color_at(0), middle);                                                     \
        assert_int_equal(color_at(4), right);                                                      \
    } while (0)

enum {
    NONE = 0x0000ff,
    WHITE = 0xffffff,
    RED = 0xff0000
};

static const float SIDES[2][16] = {{[0] = 1, [5] = 1, [10] = 1, [12] = -4, [15] = 1},
                                   {[0] = 1, [5] = 1, [10] = 1, [12] = 4, [15] = 1}};

static void an_actor_is_moved_hidden_tinted_cloned_and_removed(void **state) {
    (void)state;
    gesso_actor *first = add_square(4);
    assert_row(NONE, WHITE, NONE);
    assert_ok(gesso_actor_place(first, &(gesso_copies){SIDES[0], .count = 2}, &error));
    assert_ok(gesso_actor_set_tint(first, (float[]){1, 0, 0, 1}, &error));
    gesso_actor *second = gesso_actor_clone(first, &error);
    assert_row(RED, WHITE, RED);
    gesso_actor_set_visible(first, false);
    assert_ok(gesso_actor_place(first, &(gesso_copies){.origin = {-4}}, &error));
    assert_row(NONE, WHITE, NONE);
    assert_near(gesso_scene_frame(scene, NULL).target[0], 0, 1e-6);
    gesso_actor_set_visible(first, true);
    assert_ok(gesso_actor_set_tint(first, (float[]){1, 0, 0, 0.2F}, &error));
    assert_row(0x3300cc, WHITE, NONE);
    assert_false(gesso_actor_place(first, &(gesso_copies){.origin = {NAN}}, &error));
    assert_false(gesso_actor_set_tint(first, (float[]){2, 0, 0, 1}, &error));
    assert_row(0x3300cc, WHITE, NONE);
    gesso_actor_destroy(first);
    assert_ok(gesso_actor_pose(second, &(gesso_pose){.first = {"slide", .seconds = 1}}, &error));
    assert_row(NONE, NONE, WHITE);
    gesso_actor_destroy(second);
    assert_row(NONE, NONE, NONE);
}

static void two_animations_blend_and_a_node_can_be_changed_and_found(void **state) {
    (void)state;
    gesso_actor *actor = add_square(4);
    assert_ok(gesso_actor_place(actor, &(gesso_copies){.origin = {0, 0, 7}}, &error));
    gesso_pose pose = {{"slide", .seconds = 1},
                       {"turn", .seconds = 1},
                       0.25F,
                       &(gesso_node_change){"tile", .transform = SIDES[1]},
                       1};
    assert_ok(gesso_actor_pose(actor, &pose, &error));
    pose.second.animation = "run";
    assert_false(gesso_actor_pose(actor, &pose, &error));
    assert_string_equal(error.message,
                        "there is no animation 'run'; the model has 0 'slide', 1 'turn'");
    float tile[16];
    assert_ok(gesso_actor_node_transform(actor, "tile", tile, &error));
    assert_near(tile[12], 3 + 4 * cos(M_PI / 8), 1e-6);
    assert_near(tile[13], 4 * sin(M_PI / 8), 1e-6);
    assert_near(tile[14], 7, 0);
    assert_false(gesso_actor_node_transform(actor, "2", tile, &error));
    assert_true(gesso_actor_duration(actor, "turn") == 1 && gesso_actor_duration(actor, "run") < 0);
}

static void a_hit_leads_to_its_actor_whose_part_can_be_repainted_or_destroyed(void **state) {
    (void)state;
    gesso_actor *actor = add_square(4);
    gesso_hit hit;
    assert_ok(gesso_scene_find_hits(scene, &(gesso_view){.width = 1, .height = 1}, &hit, &error));
    assert_ptr_equal(gesso_object_actor(hit.object), actor);
    assert_ptr_equal(gesso_actor_object(actor, "tile", 0), hit.object);
    assert_true(!gesso_actor_object(actor, "base", 0) && !gesso_actor_object(actor, NULL, 1));
    assert_ok(gesso_object_set_material(hit.object, &(gesso_material){.color = {1, 0, 0}}, &error));
    assert_ok(gesso_actor_pose(actor, &(gesso_pose){.first = {"slide", .seconds = 1}}, &error));
    assert_row(NONE, NONE, RED);
    gesso_object_destroy(hit.object);
    assert_ok(gesso_actor_pose(actor, NULL, &error));
    assert_row(NONE, NONE, NONE);
}

static void points_morph_and_keep_their_tint(void **state) {
    (void)state;
    gesso_actor *actor = add_square(0);
    assert_ok(gesso_actor_set_tint(actor, (float[]){1, 0, 0, 1}, &error));
    assert_row(NONE, NONE, NONE);
    gesso_node_change gathered = {"tile", .weights = (float[]){1}, .weight_count = 1};
    assert_ok(
        gesso_actor_pose(actor, &(gesso_pose){.changes = &gathered, .change_count = 1}, &error));
    assert_row(NONE, RED, NONE);
}

static void a_clone_of_a_point_cloud_outlives_the_first(void **state) {
    (void)state;
    gesso_actor *first = add(scene, write_text("a.off", "COFF\n1 0 0\n0 0 0 255 0 0 255\n"));
    gesso_actor *second = gesso_actor_clone(first, &error);
    gesso_actor_destroy(first);
    assert_ok(second && gesso_actor_place(second, &(gesso_copies){.origin = {4}}, &error));
    assert_row(NONE, NONE, RED);
}

/* The exported pose is sorted afresh, so it shows any triangle that the kept bounds lose. */
static void a_posed_mesh_is_drawn_whole_and_alike_by_both_back_ends(void **state) {
    (void)state;
    const gesso_camera camera = {{3, 1, 3}, .target = {0, 1, 0}};
    const gesso_capture_desc size = {160, 160, .samples = 1};
    picture drawn[3];
    for (int way = 0; way < 3; way++) {
        gesso_scene_desc desc = {way == 1 ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU, true,
                                 .look = "lambert"};
        gesso_scene *own = gesso_scene_create(test_context(), &desc, &error);
        gesso_actor *actor = add(own, way < 2 ? WALKER : scratch_path("posed.glb"));
        for (int step = 0; way < 2 && step < 3; step++) {
            gesso_pose pose = {
                {"walk", .seconds = 0.1 * step}, {"wave", .seconds = 0.2}, .blend = 0.6F};
            assert_ok(gesso_actor_pose(actor, &pose, &error));
            drawn[way] = scene_picture(own, camera, size);
        }
        drawn[way] = scene_picture(own, camera, size);
        assert_ok(way > 0 || gesso_scene_export(own, scratch_path("posed.glb"), NULL, &error));
        gesso_scene_destroy(own);
    }
    assert_in_range(count_different(drawn[0], drawn[1], 3), 0, 12);
    assert_in_range(count_different(drawn[0], drawn[2], 3), 0, 4);
}

static void a_steady_pose_allocates_nothing(void **state) {
    (void)state;
    gesso_actor *actor = add(scene, WALKER);
    for (int frame = 0; frame < 3; frame++) {
        allocations = 0;
        gesso_pose pose = {{"walk", 0.3 * frame, true}, {"idle", 0.3 * frame, true}, .blend = 0.5F};
        assert_ok(gesso_actor_pose(actor, &pose, &error) &&
                  gesso_actor_place(actor, &(gesso_copies){.origin = {frame}}, &error));
        assert_int_equal(allocations > 0, frame == 0);
    }
}

static gesso_object *add_cube(void) {
    gesso_mesh_object_desc cube = {
        .mesh = gesso_mesh_create_shape(scene, &(gesso_shape_desc){0}, &error)};
    gesso_object *object = gesso_scene_add_mesh(scene, &cube, &error);
    assert_ok(object);
    return object;
}

static void an_exact_material_can_be_black_or_clear(void **state) {
    (void)state;
    gesso_object *cube = add_cube();
    assert_int_equal(color_at(0), 0xd1bda3);
    gesso_material material = gesso_object_material(cube);
    memset(material.color, 0, sizeof(float[3]));
    assert_ok(gesso_object_set_material(cube, &material, &error));
    assert_int_equal(color_at(0), 0);
    material.color[3] = 0;
    assert_ok(gesso_object_set_material(cube, &material, &error));
    assert_int_equal(color_at(0), NONE);
    material = gesso_material_defaults();
    material.roughness = 0;
    assert_ok(gesso_object_set_material(cube, &material, &error));
    assert_true(color_at(0) == WHITE && gesso_object_material(cube).roughness == 0);
}

static void an_exact_light_fades_to_nothing_and_exact_copies_to_none(void **state) {
    (void)state;
    gesso_object *cube = add_cube();
    assert_ok(gesso_object_set_look(cube, gesso_scene_add_look(scene, "lambert", &error), &error));
    for (int is_exact = 0; is_exact < 2; is_exact++) {
        gesso_light light = {{0, 0, 1}, .is_exact = is_exact};
        assert_ok(gesso_scene_set_lights(scene, &light, 1, &error));
        assert_int_equal(color_at(0), is_exact ? 0 : 0xd1bda3);
    }
    assert_ok(gesso_scene_set_lights(scene, NULL, 0, &error));
    for (int is_exact = 0; is_exact < 2; is_exact++) {
        assert_ok(
            gesso_object_place(cube, &(gesso_copies){SIDES[1], .is_exact = is_exact}, &error));
        assert_row(NONE, NONE, is_exact ? NONE : 0);
    }
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)
    const struct CMUnitTest tests[] = {
        TEST(an_actor_is_moved_hidden_tinted_cloned_and_removed),
        TEST(two_animations_blend_and_a_node_can_be_changed_and_found),
        TEST(a_hit_leads_to_its_actor_whose_part_can_be_repainted_or_destroyed),
        TEST(points_morph_and_keep_their_tint),
        TEST(a_clone_of_a_point_cloud_outlives_the_first),
        TEST(a_posed_mesh_is_drawn_whole_and_alike_by_both_back_ends),
        TEST(a_steady_pose_allocates_nothing),
        TEST(an_exact_material_can_be_black_or_clear),
        TEST(an_exact_light_fades_to_nothing_and_exact_copies_to_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
