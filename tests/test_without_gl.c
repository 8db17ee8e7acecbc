/* The command as GESSO_GL=OFF builds it, against the full one. */
#include "base/memory.h"
#include "whole_jobs.h"

static const char WITH_GL[] = GESSO_BUILD_DIR "/gesso";
static const char WITHOUT_GL[] = GESSO_BUILD_DIR "/gesso_without_gl";

static outcome run(const char *command, const char *job) {
    char line[512];
    const char *words[32] = {command};
    snprintf(line, sizeof line, "--size|200x150|--gpu|software|-o|out/0.png|%s", job);
    size_t count = 1;
    for (char *rest = line; rest;) {
        words[count++] = strsep(&rest, "|");
    }
    return run_program(words);
}

static void it_names_no_gl_function_or_library(void **state) {
    (void)state;
    const char *commands[] = {WITH_GL, WITHOUT_GL};
    for (size_t i = 0; i < GESSO_COUNT(commands); i++) {
        outcome symbols =
            run_program((const char *[]){"nm", "--undefined-only", commands[i], NULL});
        outcome needed = run_program((const char *[]){"readelf", "--dynamic", commands[i], NULL});
        assert_success(symbols);
        assert_success(needed);
        assert_int_equal(strstr(symbols.output, " U egl") != NULL, i == 0);
        assert_int_equal(strstr(symbols.output, " U glDraw") != NULL, i == 0);
        assert_int_equal(strstr(needed.output, "GL") != NULL, i == 0);
    }
}

static void molecules_and_meshes_come_out_the_same(void **state) {
    (void)state;
    /* The header of a PVR 3 file of 4x4 pixels, and one ETC1 block. */
    const uint32_t etc[] = {0x03525650, 0, 6, 0, 0, 0, 4, 4, 1, 1, 1, 1, 0, 0x0c2c58a3, 0x0f963c5a};
    write_bytes("etc.pvr", etc, sizeof etc);
    const char *jobs[] = {"cloud.pdb|--label|resi 3|--legend|--scale-bar|auto|--cut|wedge",
                          "cloud.pdb|--look|illustrative|--background|transparent",
                          "peptide.pdb|a.sdf|--style|cartoon|--samples|4",
                          "moving.xyz|--frames|1|--cell|-o|out/%d.png",
                          "mapped.obj|--look|pbr",
                          "mapped.obj|glass.obj|--look|vertex",
                          "mapped.obj|--texture|etc.pvr",
                          "a.stl|a.off|--no-ao",
                          "mapped.obj|--texture|a.jpg",
                          "a.sdf|--legend|--size|5000x90"};
    for (size_t i = 0; i < GESSO_COUNT(jobs); i++) {
        assert_success(run(WITH_GL, jobs[i]));
        picture expected = read_png("out/0.png");
        assert_int_equal(remove("out/0.png"), 0);
        assert_success(run(WITHOUT_GL, jobs[i]));
        require(count_different(expected, read_png("out/0.png"), 0) == 0, "%s", jobs[i]);
    }
}

static void what_needs_gl_is_refused_and_nothing_is_written(void **state) {
    (void)state;
    const char *jobs[] = {"a.sdf|--effect|blur",
                          "mapped.obj|--shader|own.frag",
                          "a.sdf|--spheres|gl",
                          "quarters.png|--effect|emboss",
                          "own.frag",
                          "a.sdf|--gpu|0"};
    write_text("out/0.png", "earlier");
    for (size_t i = 0; i < GESSO_COUNT(jobs); i++) {
        assert_failure(run(WITHOUT_GL, jobs[i]), 1, "GESSO_GL=OFF");
        assert_holds_text("out/0.png", "earlier");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_names_no_gl_function_or_library),
        cmocka_unit_test(molecules_and_meshes_come_out_the_same),
        cmocka_unit_test(what_needs_gl_is_refused_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, write_job_inputs, NULL);
}
