/* Movies: which frames are drawn, and what ffmpeg makes of them. */
#include "support/outputs.h"

#include <math.h>
#include <signal.h>
#include <sys/stat.h>

#define SMALL "--size", "64x48"
/* One ångström is four pixels. */
#define FIXED SMALL, "--ortho", "12", "--eye", "0,0,50", "--target", "0,0,0"

/* An oxygen that goes from x = -4 to 5, one ångström a frame. */
static int write_inputs(void **state) {
    (void)state;
    const char *text = "";
    for (int frame = 0; frame < 10; frame++) {
        text = formatted("%s1\n\nO %d 0 0\n", text, frame - 4);
    }
    write_text("walk.xyz", text);
    write_text("clock.frag", "void mainImage(out vec4 color, in vec2 at) {\n"
                             "    color = vec4(iTime, float(iFrame) / 10., iTimeDelta, 1);\n}\n");
    return 0;
}

static picture frame_of(const char *folder, int frame) {
    return read_png(scratch_path(formatted("%s/%02d.png", folder, frame)));
}

static void assert_atom_at(picture image, double x) {
    double sum = 0;
    double count = 0;
    for (int column = 0; column < image.width; column++) {
        bool is_covered = pixel_at(image, column, image.height / 2)[2] < 200;
        sum += is_covered * (column + 0.5);
        count += is_covered;
    }
    assert_true(count > 0);
    assert_float_equal((sum / count - image.width / 2.0) / 4, x, 0.2);
}

/* Returns RGBA frames, one below the other. */
static picture decode(const char *name, int width) {
    outcome result = run_program((const char *[]){
        "ffmpeg", "-v", "error", "-i", formatted("file:%s", name), "-sws_flags",
        "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-", NULL});
    assert_success(result);
    return (picture){width, (int)result.output_size / 4 / width, (uint8_t *)result.output};
}

static void first_last_and_stride_choose_the_frames(void **state) {
    (void)state;
    assert_success(run_gesso("walk.xyz", FIXED, "--first", "1", "--last", "7", "--stride", "3",
                             "-o", "range/%02d.png", "--depth", "range/%02d.pfm"));
    assert_int_equal(count_files("range"), 2 * 3);
    for (int frame = 0; frame < 3; frame++) {
        assert_atom_at(frame_of("range", frame), -3 + 3 * frame);
    }
    assert_failure(run_gesso("walk.xyz", "--first", "10", "-o", "none/%d.png"), 1, "walk.xyz");
}

static void a_turntable_turns_while_the_trajectory_plays(void **state) {
    (void)state;
    assert_success(run_gesso("walk.xyz", FIXED, "--spin", "5", "-o", "both/%02d.png"));
    assert_success(
        run_gesso("walk.xyz", FIXED, "--spin", "5", "--frame", "0", "-o", "held/%02d.png"));
    assert_int_equal(count_files("both"), 5);
    for (int frame = 0; frame < 5; frame++) {
        assert_atom_at(frame_of("both", frame), (2 * frame - 4) * cos(2 * M_PI * frame / 5));
        assert_atom_at(frame_of("held", frame), -4 * cos(2 * M_PI * frame / 5));
    }
}

static void the_camera_keeps_a_moving_molecule_in_frame(void **state) {
    (void)state;
    assert_success(run_gesso("walk.xyz", SMALL, "--stride", "9", "-o", "kept/%02d.png"));
    picture last = frame_of("kept", 1);
    assert_color(pixel_at(last, 63, 24), 255, 255, 255, 255, 8);
    assert_true(pixel_at(last, 60, 24)[2] < 200);
    assert_true(pixel_at(frame_of("kept", 0), 32, 24)[2] < 200);
}

static void aligning_holds_a_tumbling_molecule_still(void **state) {
    (void)state;
    /* The second frame is the first, turned a quarter about z and moved. */
    write_text("tumble.xyz", "4\n\nO 0 0 0\nN 4 0 0\nC 0 3 0\nS -3 0 2\n"
                             "4\n\nO 2 1 0\nN 2 5 0\nC -1 1 0\nS 2 -2 2\n");
    assert_success(run_gesso("tumble.xyz", FIXED, "--style=spacefill", "-o", "free/%02d.png"));
    assert_success(
        run_gesso("tumble.xyz", FIXED, "--style=spacefill", "--align=all", "-o", "laid/%02d.png"));
    assert_true(count_different(frame_of("free", 0), frame_of("free", 1), 8) > 200);
    assert_in_range(count_different(frame_of("free", 0), frame_of("laid", 1), 8), 0, 4);
}

static void a_shaders_clock_follows_the_frame_rate(void **state) {
    (void)state;
    assert_success(run_gesso("clock.frag", SMALL, "--time", "0.2", "--fps", "5", "--duration",
                             "0.8", "-o", "clock/%02d.png"));
    assert_int_equal(count_files("clock"), 4);
    assert_color(pixel_at(frame_of("clock", 2), 5, 5), 153, 51, 51, 255, 1);
}

static void shards_together_are_the_whole(void **state) {
    (void)state;
    uint64_t seed = 7;
    const char *text = "";
    for (int i = 0; i < 5 * 100; i++) {
        /* On a coarse grid, so that depths tie. */
        text = formatted("%s%s%c %d %d %d\n", text, i % 100 ? "" : "100\n\n", "CNO"[i % 100 % 3],
                         (int)random_between(&seed, 0, 9), (int)random_between(&seed, 0, 9),
                         (int)random_between(&seed, 0, 3));
    }
    write_text("crowd.xyz", text);
    for (int path = 0; path < 2; path++) {
#define CROWD                                                                                      \
    "crowd.xyz", SMALL, "--style", "spacefill", "--spheres", path ? "gl" : "cpu", "--first", "1"
        assert_success(run_gesso(CROWD, "-o", "whole/%d.png"));
        for (int shard = 0; shard < 2; shard++) {
            assert_success(run_gesso(CROWD, "--shard", formatted("%d/2", shard), "-o",
                                     formatted("shards%d/%%d.png", path)));
            assert_int_equal(count_files(formatted("shards%d", path)), 2 * (shard + 1));
        }
        for (int frame = 0; frame < 4; frame++) {
            assert_same_bytes(formatted("whole/%d.png", frame),
                              formatted("shards%d/%d.png", path, frame));
        }
    }
}

static void every_format_keeps_colours_and_frames_at_an_odd_size(void **state) {
    (void)state;
    const uint8_t colors[3][4] = {{220, 40, 30, 255}, {30, 200, 60, 255}, {0, 0, 0, 0}};
    const char *names[] = {"a.mp4", "a.webm", "a.GIF"};
    for (int format = 0; format < 3; format++) {
        gesso_error error;
        gesso_movie *movie = gesso_movie_create(
            &(gesso_movie_desc){scratch_path(names[format]), 33, 17, .has_alpha = true}, &error);
        assert_ok(movie);
        for (int frame = 0; frame < 3; frame++) {
            uint8_t rgba[33 * 17][4];
            for (int i = 0; i < 33 * 17; i++) {
                memcpy(rgba[i], colors[frame], 4);
            }
            rgba[0][3] = 0;
            assert_ok(gesso_movie_add(movie, rgba[0], &error));
        }
        assert_ok(gesso_movie_commit(movie, &error));
        gesso_movie_destroy(movie);
        int extra = format < 2;
        picture frames = decode(names[format], 33 + extra);
        assert_int_equal(frames.height, 3 * (17 + extra));
        assert_color(pixel_at(frames, 32 + extra, 16 + extra), 220, 40, 30, 255, 4);
        assert_color(pixel_at(frames, 5, 25), 30, 200, 60, 255, 4);
    }
    assert_color(pixel_at(decode("a.mp4", 34), 5, 45), 255, 255, 255, 255, 2);
    assert_int_equal(pixel_at(decode("a.GIF", 33), 5, 45)[3], 0);
}

static void an_images_video_has_the_frames_of_its_numbered_images(void **state) {
    (void)state;
    assert_success(run_gesso("walk.xyz", FIXED, "--look=flat", "--style=spacefill",
                             "--background=transparent", "-o", "sprite.png"));
    assert_success(
        run_gesso("sprite.png", "--effect=wave", "--frames=3", "--fps=2", "-o", "wave/%02d.png"));
    assert_success(run_gesso("sprite.png", "--effect=wave", "--frames=3", "--fps=2",
                             "--background=white", "-o", "wave.gif"));
    picture frames = decode("wave.gif", 64);
    assert_int_equal(frames.height, 3 * 48);
    for (int frame = 0; frame < 3; frame++) {
        picture expected = frame_of("wave", frame);
        for (int i = 0; i < 64 * 48; i++) {
            const uint8_t *pixel = pixel_at(expected, i % 64, i / 64);
            int green = 255 - (255 - pixel[1]) * pixel[3] / 255;
            assert_in_range(abs(pixel_at(frames, i % 64, frame * 48 + i / 64)[1] - green), 0, 8);
        }
    }
    assert_true(count_different(frame_of("wave", 0), frame_of("wave", 1), 8) > 50);
}

static void a_videos_name_is_only_a_name(void **state) {
    (void)state;
    const char *names[] = {"-y.mp4", "concat:a|b.gif"};
    for (int i = 0; i < 2; i++) {
        assert_success(run_gesso("walk.xyz", FIXED, "-o", names[i]));
        picture frames = decode(names[i], 64);
        assert_int_equal(frames.height, 10 * 48);
        assert_atom_at((picture){64, 48, (uint8_t *)pixel_at(frames, 0, 9 * 48)}, 5);
    }
}

static void a_video_too_brief_to_see_gets_a_warning(void **state) {
    (void)state;
    outcome result = run_gesso("walk.xyz", SMALL, "--last=2", "-o", "brief.gif");
    assert_int_equal(result.status, 0);
    assert_contains(result.errors, "3 frames last only 0.1 s");
    assert_success(run_gesso("walk.xyz", SMALL, "--last=2", "--fps=30", "-o", "brief.gif"));
}

static void a_missing_or_failing_ffmpeg_leaves_the_earlier_file(void **state) {
    (void)state;
    const char *cases[][2] = {{NULL, "install ffmpeg"},
                              {"echo part; echo No space left >&2; exit 1", "No space left"},
                              {"exit 3", "status 3"},
                              {"cat >/dev/null", "wrote nothing"}};
    mkdir(scratch_path("failed"), 0700);
    write_text("failed/a.mp4", "earlier");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (cases[i][0]) {
            chmod(write_text("encoder", formatted("#!/bin/sh\n%s\n", cases[i][0])), 0700);
        }
        assert_failure(
            run_script("GESSO_FFMPEG=./encoder $0 walk.xyz --size 64x48 -o failed/a.mp4"), 1,
            cases[i][1]);
        assert_holds_text("failed/a.mp4", "earlier");
        assert_int_equal(count_files("failed"), 1);
    }
}

static void a_long_run_shows_its_progress_only_on_a_terminal(void **state) {
    (void)state;
    /* The frames fill the pipe, so the run outlasts the wait before the bar on any machine. */
    chmod(write_text("late", "#!/bin/sh\nsleep 1; cat >/dev/null; echo video\n"), 0700);
    const char *line =
        "GESSO_FFMPEG=./late '$0' clock.frag --size 256x256 --samples 1 --frames 40 -o late.mp4";
    outcome result = run_script(formatted("script -qec \"%s\" /dev/null </dev/null", line));
    assert_success(result);
    assert_contains(result.output, " left\033[K\r");
    assert_string_equal(strrchr(result.output, '\r'), "\r\033[K");
    assert_success(run_script(formatted("eval \"%s\"", line)));
}

static void a_stopped_run_leaves_only_whole_frames(void **state) {
    (void)state;
    const int signals[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; i++) {
        /* A shell starts its background jobs deaf to Ctrl-C. */
        const char *folder = formatted("stopped%d", i);
        outcome result = run_script(formatted(
            "env --default-signal $0 clock.frag --size 64x48 --frames 1000000 -o %s/%%02d.png &"
            "until [ -e %s/02.png ] || ! kill -0 $!; do sleep 0.01; done; kill -%d $!; wait $!",
            folder, folder, signals[i]));
        assert_int_equal(result.status, 128 + signals[i]);
        assert_true(count_files(folder) >= 3);
        for (size_t frame = 0; frame < count_files(folder); frame++) {
            assert_int_equal(frame_of(folder, (int)frame).width, 64);
        }
    }
}

static void a_run_stops_within_a_frame_that_would_take_minutes(void **state) {
    (void)state;
    write_text("slow.frag",
               "void mainImage(out vec4 c, vec2 p) { c = p.xyxy;\n"
               "for (int i = 0; i < 60000 && iTime > 0.0; i++) c = sin(c + c.yzwx); }");
    const char *script =
        "timeout --foreground -k 30 900 $0 slow.frag --samples 1 --frames 9999 -o slow/%d.png &"
        "until [ -e slow/0.png ] || ! kill -0 $!; do sleep 0.01; done; sleep 0.2; kill $!; wait "
        "$!";
    outcome result = run_script(script);
    assert_int_equal(result.status, 128 + 15);
}

static void options_that_clash_are_refused(void **state) {
    (void)state;
    const char *cases[][4] = {{"a.png", "--spin=4", "--dpi=9", "%04d"},
                              {"a.mp4", "--spin=4", "--shard=0/2", "cannot split a video"},
                              {"a.png", "--dpi=9", "--shard=0/2", "--shard needs"},
                              {"%d.png", "--spin=4", "--shard=2/2", "I/N"},
                              {"%d.png", "--spin=4", "--frames=4", "only one"},
                              {"%d.png", "--first=4", "--last=3", "before"},
                              {"%d.png", "--frame=0", "--stride=2", "either"},
                              {"%d.png", "--spin=4", "--depth=a.pfm", "both"},
                              {"%d.png", "--fps=30", "--duration=1e9", "more than"},
                              {"%d.mp4", "--spin=4", "--fps=9", "one file"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_failure(run_gesso("walk.xyz", "-o", cases[i][0], cases[i][1], cases[i][2]), 2,
                       cases[i][3]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_last_and_stride_choose_the_frames),
        cmocka_unit_test(a_turntable_turns_while_the_trajectory_plays),
        cmocka_unit_test(the_camera_keeps_a_moving_molecule_in_frame),
        cmocka_unit_test(aligning_holds_a_tumbling_molecule_still),
        cmocka_unit_test(a_shaders_clock_follows_the_frame_rate),
        cmocka_unit_test(shards_together_are_the_whole),
        cmocka_unit_test(every_format_keeps_colours_and_frames_at_an_odd_size),
        cmocka_unit_test(an_images_video_has_the_frames_of_its_numbered_images),
        cmocka_unit_test(a_videos_name_is_only_a_name),
        cmocka_unit_test(a_video_too_brief_to_see_gets_a_warning),
        cmocka_unit_test(a_missing_or_failing_ffmpeg_leaves_the_earlier_file),
        cmocka_unit_test(a_long_run_shows_its_progress_only_on_a_terminal),
        cmocka_unit_test(a_stopped_run_leaves_only_whole_frames),
        cmocka_unit_test(a_run_stops_within_a_frame_that_would_take_minutes),
        cmocka_unit_test(options_that_clash_are_refused),
    };
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
