/* Poses against the specification's formulas, in the library and through the command. */
#include "support/gltf.h"
#include "support/gltf_reference.h"

#include <glob.h>

#define ONE_SQUARE "'meshes':[{'primitives':[{" SQUARE "}]}]"
static const char WALKER[] = GESSO_SOURCE_DIR "/examples/walker.gltf";

static gesso_error error;

static int start(void **state) {
    (void)state;
    start_gltf();
    return 0;
}

typedef struct box {
    double min[3], max[3];
} box;

static box bounds_at(const gesso_model *model, const char *animation, double seconds) {
    box found;
    gesso_pose pose = {.first = {animation, .seconds = seconds}};
    assert_ok(gesso_model_bounds(model, &pose, found.min, found.max, &error));
    return found;
}

static const char *animation(const char *name, const char *path, const char *interpolation,
                             int times, int keys) {
    return formatted("{'name':'%s','samplers':[{'input':%d,'output':%d,'interpolation':'%s'}],"
                     "'channels':[{'sampler':0,'target':{'node':0,'path':'%s'}}]}",
                     name, times, keys, interpolation, path);
}

/* The square slides from x = 0 to 8 between 1 s and 3 s. */
static const char *write_slider(const char *further_nodes, const char *further) {
    int times = FLOATS("SCALAR", 1, 1, 3);
    int ends = FLOATS("VEC3", 3, 0, 0, 0, 8, 0, 0);
    int spline = FLOATS("VEC3", 3, 99, 0, 0, 0, 0, 0, 5, 0, 0, -3, 0, 0, 8, 0, 0, 99, 0, 0);
    return write_gltf(
        ONE_SQUARE ",'nodes':[{'mesh':0,'translation':[0,7,0]%s],%s'animations':[%s,%s,%s]",
        further_nodes, further, animation("line", "translation", "LINEAR", times, ends),
        animation("step", "translation", "STEP", times, ends),
        animation("spline", "translation", "CUBICSPLINE", times, spline));
}

static void each_interpolation_follows_its_formula_and_rests_outside_its_keys(void **state) {
    (void)state;
    const gesso_model *model = load_model(write_slider("}", ""));
    assert_true(model->animation_count == 3 && model->animation_seconds[2] == 3);
    assert_near(bounds_at(model, NULL, 2).min[1], 6, 0);
    for (int step = -2; step < 18; step++) {
        double t = fmin(fmax((step / 4.0 - 1) / 2, 0), 1);
        double spline = 2 * (t * t * t - 2 * t * t + t) * 5 + (-2 * t * t * t + 3 * t * t) * 8 +
                        2 * (t * t * t - t * t) * -3;
        assert_near(bounds_at(model, "line", step / 4.0).min[0], 8 * t - 1, 1e-6);
        assert_near(bounds_at(model, "1", step / 4.0).min[0], 8 * floor(t) - 1, 1e-6);
        assert_near(bounds_at(model, "spline", step / 4.0).min[0], spline - 1, 1e-6);
    }
    box looped;
    gesso_pose pose = {.first = {"line", 7.5, .loops = true}};
    assert_ok(gesso_model_bounds(model, &pose, looped.min, looped.max, &error));
    assert_near(looped.min[0], 1, 1e-6);
}

static void a_rotation_goes_the_short_way_at_an_even_speed(void **state) {
    (void)state;
    /* To 120 degrees about z, written as its opposite quaternion. */
    int keys = FLOATS("VEC4", 4, 0, 0, 0, 1, 0, 0, -0.8660254F, -0.5F);
    const gesso_model *model = load_model(write_gltf(
        ONE_SQUARE ",'nodes':[{'children':[1]},{'mesh':0,'translation':[9,0,0],'scale':[0,0,0]}],"
                   "'animations':[%s]",
        animation("turn", "rotation", "LINEAR", FLOATS("SCALAR", 1, 0, 1), keys)));
    for (int step = 0; step <= 8; step++) {
        box found = bounds_at(model, "turn", step / 8.0);
        assert_near(atan2(found.min[1], found.min[0]), step / 8.0 * 2 * M_PI / 3, 1e-6);
    }
}

static void morph_weights_come_from_the_animation_or_the_node_or_the_mesh(void **state) {
    (void)state;
    int rise = FLOATS("VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    int slide = FLOATS("VEC3", 3, 10, 0, 0, 10, 0, 0, 10, 0, 0, 10, 0, 0);
    int keys = FLOATS("SCALAR", 1, 0, 1, 4, 3);
    const char *moves = animation("", "weights", "LINEAR", FLOATS("SCALAR", 1, 0, 1), keys);
    for (int has_own = 0; has_own < 2; has_own++) {
        const gesso_model *model = load_model(
            write_gltf("'nodes':[{'mesh':0%s}],'meshes':[{'weights':[0.5,0],'primitives':[{" SQUARE
                       ",'targets':[{'POSITION':%d},{'POSITION':%d}]}]}],'animations':[%s]",
                       has_own ? ",'weights':[2,0.5]" : "", rise, slide, moves));
        assert_true(model->min[2] == (has_own ? 2 : 0.5) && model->min[0] == (has_own ? 4 : -1));
        box found = bounds_at(model, "0", 0.25);
        assert_true(found.min[2] == 1 && found.min[0] == 14);
    }
}

static void a_skin_ignores_its_own_node_and_bends_normals_by_the_inverse_transpose(void **state) {
    (void)state;
    int slanted = FLOATS("VEC3", 3, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F);
    int joints = add_accessor("'componentType':5121,'type':'VEC4','count':4",
                              (uint8_t[4][4]){{0, 1}, {0, 1}, {0, 1}, {0, 1}}, 16);
    int weights = add_accessor("'componentType':5121,'type':'VEC4','count':4,'normalized':true",
                               (uint8_t[4][4]){{255}, {204, 51}, {0, 255}, {255}}, 16);
    const gesso_model *model = load_model(write_gltf(
        "'nodes':[{'mesh':0,'skin':0,'translation':[90,0,0]},{},{'translation':[0,0,5],'scale':"
        "[3,1,1]}],'skins':[{'joints':[1,2]}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
        "'NORMAL':%d,'JOINTS_0':%d,'WEIGHTS_0':%d},'indices':3}]}]",
        slanted, joints, weights));
    assert_true(model->min[0] == -1 && model->max[0] == 3 && model->max[2] == 5);
    assert_near(model->meshes->positions[1][0], 1.4, 1e-6);
    assert_near(model->meshes->positions[1][2], 1, 1e-6);
    assert_near(model->meshes->normals[2][0] / model->meshes->normals[2][2], 0.2 / 0.8, 1e-6);
}

static void assert_follows_reference(const char *path, gesso_actor *actor, const gesso_model *model,
                                     int index, double seconds) {
    const char *name = index < 0 ? NULL : formatted("%d", index);
    box wanted;
    reference_play(index, seconds);
    reference_bounds(wanted.min, wanted.max);
    box found = bounds_at(model, name, seconds);
    double size = hypot(hypot(wanted.max[0] - wanted.min[0], wanted.max[1] - wanted.min[1]),
                        wanted.max[2] - wanted.min[2]);
    for (size_t i = 0; i < 3; i++) {
        require(fabs(found.min[i] - wanted.min[i]) + fabs(found.max[i] - wanted.max[i]) <
                    1e-4 * size,
                "%s, animation %d at %g s: %g to %g is not %g to %g", path, index, seconds,
                found.min[i], found.max[i], wanted.min[i], wanted.max[i]);
        assert_true(index >= 0 || fabs(model->max[i] - wanted.max[i]) < 1e-4 * size);
    }
    assert_ok(gesso_actor_pose(actor, &(gesso_pose){.first = {name, .seconds = seconds}}, &error));
    for (size_t node = 0; node < model->node_count; node += 1 + model->node_count / 100) {
        float placed[16];
        double world[16];
        char number[24];
        snprintf(number, sizeof number, "%zu", node);
        reference_world(node, world);
        assert_ok(gesso_actor_node_transform(actor, number, placed, &error));
        for (size_t cell = 0; cell < 16; cell++) {
            assert_near(placed[cell], world[cell], 1e-4 * (1 + size));
        }
    }
}

static void check_against_reference(const char *path) {
    const gesso_model *model = load_model(path);
    assert_string_equal(model_warnings(), "");
    gesso_scene *scene = flat_scene();
    gesso_actor *actor = gesso_scene_add_model(scene, model, NULL, &error);
    assert_ok(actor);
    reference_open(path);
    assert_follows_reference(path, actor, model, -1, 0);
    for (size_t i = 0; i < 4 * model->animation_count; i++) {
        const double shares[] = {0.13, 0.47, 0.81, 1.2};
        assert_follows_reference(path, actor, model, (int)(i / 4),
                                 shares[i % 4] * model->animation_seconds[i / 4]);
    }
    gesso_scene_destroy(scene);
}

static void the_walker_moves_as_the_specification_says(void **state) {
    (void)state;
    check_against_reference(WALKER);
}

static void every_sample_model_moves_as_the_specification_says(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(formatted("%s/*.gl*", data_path("gltf")), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check_against_reference(found.gl_pathv[i]);
    }
    globfree(&found);
    check_against_reference(data_path("meshes/CesiumMan.glb"));
    check_against_reference(data_path("meshes/CesiumMilkTruck.glb"));
}

static void info_lists_animations_and_gives_the_bounds_of_the_pose(void **state) {
    (void)state;
    const char *path = write_slider("}", "");
    outcome rest = run_gesso(path, "--info");
    assert_contains(rest.output, "\"min\":[-1.0,6.0,0.0]");
    assert_contains(rest.output, "\"animations\":[{\"name\":\"line\",\"seconds\":3.0},");
    assert_contains(run_gesso(path, "--info", "--time", "0").output, "\"min\":[-1.0,-1.0,0.0]");
    assert_contains(run_gesso(path, "--info", "--time", "2").output, "\"min\":[3.0,-1.0,0.0]");
    assert_contains(run_gesso(path, "--info", "--time=2", "--animation=step").output,
                    "\"min\":[-1.0,-1.0");
    assert_contains(run_gesso(path, "--info", "--time=2", "--animation=none").output,
                    "\"min\":[-1.0,6.0");
    const char *cause = "there is no animation 'run'; the model has 0 'line', 1 'step', 2 'spline'";
    assert_failure(run_gesso(path, "--info", "--animation", "run"), 1, cause);
    assert_failure(run_gesso(path, "--animation", "run", "-o", "out.png"), 1, cause);
    assert_failure(
        run_gesso(write_text("a.xyz", "1\n\nO 0 0 0\n"), "--animation", "0", "-o", "out.png"), 1,
        "--animation needs a glTF model");
}

/* The first and the last column that hold anything, and likewise the rows. */
static gesso_rect extent_of(const char *name) {
    picture image = read_png(scratch_path(name));
    int low[2] = {image.width, image.height}, high[2] = {-1, -1};
    for (int i = 0; i < 2 * image.width * image.height; i++) {
        int at[2] = {i / 2 % image.width, i / 2 / image.width};
        if (pixel_at(image, at[0], at[1])[3] > 0) {
            low[i % 2] = at[i % 2] < low[i % 2] ? at[i % 2] : low[i % 2];
            high[i % 2] = at[i % 2] > high[i % 2] ? at[i % 2] : high[i % 2];
        }
    }
    return (gesso_rect){low[0], low[1], high[0] + 1 - low[0], high[1] + 1 - low[1]};
}

#define CLEAR "--background=transparent", "--samples=1", "--size=200x100"

static void a_movie_lasts_one_animation_and_is_framed_for_all_of_it(void **state) {
    (void)state;
    assert_success(
        run_gesso(write_slider("}", ""), CLEAR, "--fps=2", "--ortho=auto", "-o", "slide%d.png"));
    assert_null(fopen(scratch_path("slide6.png"), "rb"));
    gesso_rect first = extent_of("slide0.png");
    gesso_rect last = extent_of("slide5.png");
    assert_in_range(first.x, 2, 30);
    assert_in_range(200 - last.x - last.width, first.x - 1, first.x + 1);
    assert_in_range(first.width, last.width - 1, last.width + 1);
    assert_true(last.y > 0 && last.y + last.height < 100);
}

static void a_frame_is_the_same_in_a_shard_and_as_a_still_and_when_it_comes_round(void **state) {
    (void)state;
#define WALKING WALKER, CLEAR, "--animation=walk"
#define AHEAD "--eye=3,1,4", "--target=0,0.9,0"
    assert_success(run_gesso(WALKING, "--fps=4", "--frames=6", "-o", "all%d.png"));
    assert_success(run_gesso(WALKING, "--fps=4", "--frames=6", "--shard=1/2", "-o", "part%d.png"));
    assert_success(run_gesso(WALKING, AHEAD, "--fps=4", "-o", "fixed%d.png"));
    assert_success(run_gesso(WALKING, AHEAD, "--time=0.75", "-o", "still.png"));
    const char *const pairs[][2] = {{"all3.png", "part3.png"},
                                    {"all1.png", "all5.png"},
                                    {"fixed3.png", "still.png"},
                                    {"all0.png", "all1.png"}};
    for (size_t i = 0; i < 4; i++) {
        size_t different = count_different(read_png(scratch_path(pairs[i][0])),
                                           read_png(scratch_path(pairs[i][1])), 0);
        assert_true(i < 3 ? different == 0 : different > 100);
    }
}

static void a_files_camera_is_looked_through_and_moves_with_its_node(void **state) {
    (void)state;
    const char *path = write_slider(
        ",'children':[1]},{'camera':0,'translation':[0,0,4]},{'name':'fixed','camera':1,"
        "'translation':[4,0,9]}",
        "'cameras':[{'name':'rider','type':'perspective','perspective':{'yfov':0.927295,'znear':1}}"
        ","
        "{'type':'orthographic','orthographic':{'xmag':5,'ymag':5,'znear':1,'zfar':99}}],");
    assert_success(run_gesso(path, CLEAR, "--camera=rider", "--fps=1", "-o", "ride%d.png"));
    assert_success(run_gesso(path, CLEAR, "--camera=fixed", "--time=3", "-o", "fixed.png"));
    gesso_rect seen[] = {extent_of("ride2.png"), extent_of("fixed.png")};
    assert_memory_equal(seen, ((gesso_rect[]){{75, 25, 50, 50}, {130, 40, 20, 20}}), sizeof seen);
    assert_failure(run_gesso(path, "--camera=2", "-o", "out.png"), 1,
                   "there is no camera '2'; the model has 0 'rider', 1 'fixed'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_interpolation_follows_its_formula_and_rests_outside_its_keys,
                               start),
        cmocka_unit_test_setup(a_rotation_goes_the_short_way_at_an_even_speed, start),
        cmocka_unit_test_setup(morph_weights_come_from_the_animation_or_the_node_or_the_mesh,
                               start),
        cmocka_unit_test_setup(
            a_skin_ignores_its_own_node_and_bends_normals_by_the_inverse_transpose, start),
        cmocka_unit_test(the_walker_moves_as_the_specification_says),
        cmocka_unit_test(every_sample_model_moves_as_the_specification_says),
        cmocka_unit_test_setup(info_lists_animations_and_gives_the_bounds_of_the_pose, start),
        cmocka_unit_test_setup(a_movie_lasts_one_animation_and_is_framed_for_all_of_it, start),
        cmocka_unit_test(a_frame_is_the_same_in_a_shard_and_as_a_still_and_when_it_comes_round),
        cmocka_unit_test_setup(a_files_camera_is_looked_through_and_moves_with_its_node, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
