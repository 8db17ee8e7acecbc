/* The stage in C: live changes, inputs from memory, error codes and progress. */
#include "stage_checks.h"

#include <errno.h>
#include <pthread.h>

#define SMALL "--size=48x32", "-o", "out.png"
#define set(stage, name, value) assert_ok(gesso_stage_set(stage, name, value, &error))
#define assert_draws_as(stage, ...)                                                                \
    assert_true(are_same(picture_of(stage), picture_from(run_gesso(SMALL, __VA_ARGS__))))

static void options_change_with_the_files_gone(void **state) {
    (void)state;
    write_text("brief.pdb", read_bytes("cloud.pdb", NULL));
    write_text("brief.obj", read_bytes("square.obj", NULL));
    gesso_stage *stage = stage_of("brief.pdb", NULL);
    assert_draws_as(stage, "cloud.pdb");
    assert_int_equal(unlink("brief.pdb"), 0);
    assert_ok(gesso_stage_add_file(stage, "brief.obj", &error));
    assert_draws_as(stage, "cloud.pdb", "square.obj");
    assert_int_equal(unlink("brief.obj"), 0);
    set(stage, "assembly", "2");
    set(stage, "fov", "50");
    set(stage, "ortho", "auto");
    set(stage, "no_ao", "true");
    assert_draws_as(stage, "cloud.pdb", "square.obj", "--assembly=2", "--ortho=auto", "--no-ao");
    gesso_stage_clear_inputs(stage);
    assert_ok(gesso_stage_add_file(stage, "moving.xyz", &error));
    set(stage, "assembly", NULL);
    set(stage, "no-ao", "false");
    assert_draws_as(stage, "moving.xyz", "--ortho=auto");
    gesso_stage_destroy(stage);
}

static void a_failure_leaves_it_fit_for_use(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {"select", "chain Z"},     {"label", "chain Z"}, {"zoom", "chain Z"}, {"frame", "7"},
        {"look", "./absent.glsl"}, {"set", "unused=1"},  {"format", "obj"}};
    for (int is_once = 0; is_once < 2; is_once++) {
        gesso_stage *stage = stage_of("cloud.pdb", &(gesso_stage_desc){.draws_once = is_once});
        picture first = picture_of(stage);
        for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
            set(stage, faults[i][0], faults[i][1]);
            require(!try_picture(stage).rgba && !try_picture(stage).rgba, "%s", faults[i][0]);
            set(stage, faults[i][0], NULL);
            require(are_same(picture_of(stage), first), "after %s", faults[i][0]);
        }
        gesso_stage_destroy(stage);
    }
}

static void frames_are_those_of_the_commands_movie(void **state) {
    (void)state;
    assert_success(run_gesso("moving.xyz", "--size=48x32", "--ortho=12", "-o", "command%d.png"));
    gesso_stage *stage = stage_of("moving.xyz", NULL);
    set(stage, "ortho", "12");
    picture first = picture_of(stage);
    assert_ok(gesso_stage_save(stage, "stage%d.png", &error));
    assert_true(are_same(picture_of(stage), first));
    size_t count;
    assert_ok(gesso_stage_count_frames(stage, &count, &error));
    assert_int_equal(count, 3);
    for (size_t frame = count; frame-- > 0;) {
        assert_same_bytes(formatted("stage%zu.png", frame), formatted("command%zu.png", frame));
        assert_ok(gesso_stage_seek(stage, frame, &error));
        assert_true(are_same(picture_of(stage), read_png(formatted("command%zu.png", frame))));
    }
    assert_false(gesso_stage_seek(stage, 3, &error));
    assert_contains(error.message, "no frame 3");
    set(stage, "frame", "2");
    assert_draws_as(stage, "moving.xyz", "--ortho=12", "--frame=2");
    gesso_stage_destroy(stage);
}

static const gesso_molecule *move_to(void *molecule, size_t frame, gesso_error *cause) {
    const float at[] = {(float)frame + 1, 1, 1, 4, (float)(2 << frame) - 1, 1, 1, 4, 4};
    return gesso_molecule_move(molecule, at, NULL, cause) ? molecule : NULL;
}

static void a_molecule_from_arrays_moves_as_its_file_does(void **state) {
    (void)state;
    gesso_molecule *molecule =
        gesso_molecule_create(&(gesso_molecule_arrays){3, (float[9]){0, 0, 0, 3, 0, 0, 6},
                                                       .elements = (uint8_t[]){8, 7, 16}},
                              &error);
    gesso_stage *stage = stage_of(NULL, NULL);
    gesso_stage_data data = {
        .molecule = molecule, .frame_count = 3, .read_frame = move_to, .user = molecule};
    assert_ok(molecule && gesso_stage_add_data(stage, &data, &error));
    set(stage, "up", "0,1,0");
    set(stage, "align", "not element N");
    assert_ok(gesso_stage_save(stage, "arrays%d.png", &error));
    assert_success(run_gesso("moving.xyz", "--size=48x32", "--up=0,1,0", "--align=not element N",
                             "-o", "file%d.png"));
    for (int frame = 0; frame < 3; frame++) {
        assert_same_bytes(formatted("arrays%d.png", frame), formatted("file%d.png", frame));
    }
    assert_false(gesso_stage_save(stage, "arrays.gesso", &error));
    assert_contains(error.message, "a scene names files");
    gesso_stage_destroy(stage);
    gesso_molecule_destroy(molecule);
}

static void keep_text(void *user, const char *text) {
    const char **kept = user;
    *kept = formatted("%s%s\n", *kept ? *kept : "", text);
}

static void particles_and_meshes_come_from_arrays(void **state) {
    (void)state;
    gesso_stage *stage = stage_of(NULL, NULL);
    gesso_spheres_desc particles = {1, (float[]){-4, 0, 0}, .radius = 2,
                                    .colors = (uint32_t[]){0xff0000}};
    gesso_mesh_desc mesh = {3,
                            {(float[]){2, -3, 0, 8, -3, 0, 2, 6, 0}, 0},
                            .colors.data = (uint32_t[]){0xff00ff00, 0xff00ff00, 0xff00ff00}};
    assert_ok(gesso_stage_add_data(stage, &(gesso_stage_data){.particles = &particles}, &error) &&
              gesso_stage_add_data(stage, &(gesso_stage_data){.mesh = &mesh}, &error));
    const char *const lines[] = {"eye 0,0,20", "target 0,0,0", "ortho 16", "look flat", "no-ao"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        assert_ok(gesso_options_parse(gesso_stage_options(stage), lines[i], NULL, &error));
    }
    /* Two pixels to a unit. */
    picture image = picture_of(stage);
    assert_color(pixel_at(image, 16, 16), 255, 0, 0, 255, 0);
    assert_color(pixel_at(image, 21, 16), 255, 255, 255, 255, 0);
    assert_color(pixel_at(image, 31, 16), 0, 255, 0, 255, 0);
    set(stage, "color", "blue");
    image = picture_of(stage);
    assert_color(pixel_at(image, 16, 16), 0, 0, 255, 255, 0);
    assert_color(pixel_at(image, 31, 16), 0, 0, 255, 255, 0);
    const char *report = NULL;
    assert_ok(gesso_stage_report(stage, keep_text, &report, &error));
    assert_contains(report, "\"particles\":1,\"min\":[-4.0,0.0,0.0]");
    assert_contains(report, "\"triangles\":1,\"min\":[2.0,-3.0,0.0],\"max\":[8.0,6.0,0.0]");
    assert_false(gesso_stage_add_data(stage, &(gesso_stage_data){0}, &error));
    assert_false(
        gesso_stage_add_data(stage, &(gesso_stage_data){.mesh = &(gesso_mesh_desc){0}}, &error));
    gesso_stage_destroy(stage);
}

static void reports_and_images_are_the_commands(void **state) {
    (void)state;
    gesso_stage *stage = stage_of("cloud.pdb", NULL);
    assert_ok(gesso_stage_save(stage, "drawn.png", &error) &&
              gesso_stage_add_file(stage, "moving.xyz", &error));
    const char *report = NULL;
    assert_ok(gesso_stage_report(stage, keep_text, &report, &error));
    assert_string_equal(report, run_gesso("cloud.pdb", "moving.xyz", "--info").output);
    gesso_stage_clear_inputs(stage);
    assert_ok(gesso_stage_add_file(stage, "drawn.png", &error));
    set(stage, "effect", "blur");
    assert_draws_as(stage, "drawn.png", "--effect=blur");
    assert_false(gesso_stage_save(stage, "./drawn.png", &error));
    assert_contains(error.message, "overwrite an input");
    assert_false(gesso_stage_draw(stage, (uint8_t[4]){0}, 4, &error));
    gesso_stage_destroy(stage);
}

static void assert_code(const char *input, const char *option, const char *output,
                        gesso_error_code code, int system_code) {
    assert_false(gesso_render_files((const char *[]){input, NULL},
                                    (const char *[]){"size 8x8", option, NULL}, output, &error));
    require(error.code == code && error.system_code == system_code, "%s has the code %d",
            error.message, error.code);
}

static void errors_have_codes_and_places(void **state) {
    (void)state;
    const char *const absent[] = {"absent.pdb",   "absent.glb", "absent.png", "absent.frag",
                                  "absent.gesso", "absent",     "1abc"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++) {
        assert_code(absent[i], NULL, "out.png", GESSO_ERROR_SYSTEM, ENOENT);
        assert_int_equal(error.file_length, strlen(absent[i]));
    }
    assert_code("square.obj", "texture absent.png", "out.png", GESSO_ERROR_SYSTEM, ENOENT);
    assert_code("cloud.pdb", NULL, "absent/out.png", GESSO_ERROR_SYSTEM, ENOENT);
    assert_code("cloud.pdb", "colour red", "out.png", GESSO_ERROR_USAGE, 0);
    assert_contains(error.message, "--color");
    assert_code("cloud.pdb", "fov wide", "out.png", GESSO_ERROR_USAGE, 0);
    assert_code("cloud.pdb", "legend perhaps", "out.png", GESSO_ERROR_USAGE, 0);
    assert_code("cloud.pdb", "spin 4", "out.png", GESSO_ERROR_USAGE, 0);
    assert_code(NULL, NULL, "out.png", GESSO_ERROR_USAGE, 0);
    assert_code("cloud.pdb", "gpu 99", "out.png", GESSO_ERROR_DRIVER, 0);
    write_text("bad.xyz", "1\n\nC 0 0 x\n");
    assert_code("bad.xyz", NULL, "out.png", GESSO_ERROR_INPUT, 0);
    assert_int_equal(error.line, 3);
    assert_int_equal(error.file_length, strlen("bad.xyz"));
}

typedef struct follower {
    pthread_t thread;
    bool is_off_thread, has_gone_back;
    size_t calls, last_call; /* which cancels */
    size_t reads;
    double share;
} follower;

static bool follow(void *user, const char *file, double share) {
    follower *seen = user;
    seen->is_off_thread |= !pthread_equal(seen->thread, pthread_self());
    seen->has_gone_back |= !file && share < seen->share;
    seen->reads += file != NULL;
    seen->share = file ? seen->share : share;
    return ++seen->calls != seen->last_call;
}

static void note_thread(void *user, const char *message) {
    follow(user, message, 0);
}

static void progress_rises_and_any_report_can_cancel(void **state) {
    (void)state;
    follower seen = {pthread_self(), .last_call = 0};
    for (bool is_whole = false; !is_whole;) {
        seen = (follower){pthread_self(), .last_call = seen.last_call + 1};
        gesso_stage *stage =
            stage_of("moving.xyz", &(gesso_stage_desc){.progress = {follow, &seen}});
        is_whole = gesso_stage_save(stage, "films/{name}.gif", &error);
        assert_false(seen.is_off_thread || seen.has_gone_back);
        if (!is_whole) {
            assert_int_equal(error.code, GESSO_ERROR_CANCELLED);
            assert_int_equal(seen.calls, seen.last_call);
            assert_int_equal(count_files("films"), 0);
            assert_draws_as(stage, "moving.xyz");
        }
        gesso_stage_destroy(stage);
    }
    assert_true(seen.reads > 0 && seen.last_call > 4 && seen.share > 0.6 && seen.share <= 1);
}

static void a_readers_warnings_come_on_the_callers_thread(void **state) {
    (void)state;
    write_text("bare.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    follower seen = {pthread_self(), .last_call = 0};
    gesso_stage *stage =
        stage_of("bare.obj", &(gesso_stage_desc){.warnings = {note_thread, &seen}});
    picture_of(stage);
    assert_true(seen.calls == 1 && !seen.is_off_thread);
    gesso_stage_destroy(stage);
}

static void a_loader_can_be_cancelled(void **state) {
    (void)state;
    FILE *file = fopen("long.xyz", "w");
    for (int i = 0; file && i < 200000; i++) {
        fputs("1\n\nN 0.000000 0.000000 0.000000\n", file);
    }
    assert_true(file && fclose(file) == 0);
    follower seen = {pthread_self(), .last_call = 3};
    gesso_molecule_desc desc = {"long.xyz", .count_models = true, .progress = {follow, &seen}};
    assert_null(gesso_molecule_load(&desc, &error));
    assert_int_equal(error.code, GESSO_ERROR_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_change_with_the_files_gone),
        cmocka_unit_test(a_failure_leaves_it_fit_for_use),
        cmocka_unit_test(frames_are_those_of_the_commands_movie),
        cmocka_unit_test(a_molecule_from_arrays_moves_as_its_file_does),
        cmocka_unit_test(particles_and_meshes_come_from_arrays),
        cmocka_unit_test(reports_and_images_are_the_commands),
        cmocka_unit_test(errors_have_codes_and_places),
        cmocka_unit_test(progress_rises_and_any_report_can_cancel),
        cmocka_unit_test(a_readers_warnings_come_on_the_callers_thread),
        cmocka_unit_test(a_loader_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, write_stage_inputs, NULL);
}
