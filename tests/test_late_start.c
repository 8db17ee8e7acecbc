/* Mesa's software driver is started only for a picture that needs it. */
#include "base/memory.h"
#include "support/interpose.h"
#include "whole_jobs.h"

#define EGL_NO_X11
#include <EGL/egl.h>

static bool is_broken;
static size_t starts;

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor) {
    starts++;
    return !is_broken && DRIVERS(eglInitialize)(dpy, major, minor);
}

static void usual_pictures_start_no_driver(void **state) {
    (void)state;
    const char *jobs[] = {"cloud.pdb|--samples|4|--depth|depth.pfm",
                          "cloud.pdb|--look|illustrative|--cut|wedge|--background|transparent",
                          "peptide.pdb|--style|cartoon|--samples|9",
                          "a.sdf|a.stl|mapped.obj|--no-ao",
                          "a.sdf|--size|9000x40",
                          "mapped.obj|glass.obj|--look|vertex",
                          "peptide.pdb|--opacity|0.5|--outlines",
                          "peptide.pdb|--legend|--scale-bar|5|--label|all",
                          "moving.xyz|--frames|1|-o|out/%d.png",
                          "--inputs|list.txt|-o|out/{name}.png"};
    for (size_t i = 0; i < GESSO_COUNT(jobs); i++) {
        starts = 0;
        assert_ok(run_job(formatted("%s|--gpu|software", jobs[i])));
        require(starts == 0, "%s", jobs[i]);
    }
}

static void a_picture_that_turns_out_to_need_it_starts_it_once(void **state) {
    (void)state;
    starts = 0;
    assert_ok(run_job("mapped.obj|--effect|emboss|--gpu|software"));
    assert_int_equal(starts, 1);
}

static void a_driver_that_cannot_start_is_named_as_the_cause(void **state) {
    (void)state;
    write_text("out/0.png", "earlier");
    is_broken = true;
    const char *jobs[] = {"cloud.pdb|--spheres|gl", "cloud.pdb|--shader|own.frag",
                          "quarters.png|--effect|emboss"};
    for (size_t i = 0; i < GESSO_COUNT(jobs); i++) {
        starts = 0;
        assert_false(run_job(formatted("%s|--gpu|software", jobs[i])));
        assert_int_equal(starts, 1);
        assert_contains(error.message, "install Mesa's");
        assert_holds_text("out/0.png", "earlier");
    }
    is_broken = false;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usual_pictures_start_no_driver),
        cmocka_unit_test(a_picture_that_turns_out_to_need_it_starts_it_once),
        cmocka_unit_test(a_driver_that_cannot_start_is_named_as_the_cause),
    };
    return cmocka_run_group_tests(tests, write_job_inputs, NULL);
}
