/* With too little address space or stack, after fork(), or with no driver at all, drawing works or
 * gives an error. */
#include "support/command.h"
#include "support/outputs.h"

#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HANG_SECONDS = 30,
    TASKS = 1000
};

static gesso_error error;

/* Has the driver compile a shader, draw with it, and finish. */
static bool draws_with_gl(gesso_context *context) {
    gesso_target *source =
        gesso_target_create(context, &(gesso_target_desc){.width = 8, .height = 8}, &error);
    gesso_effects *chain = source ? gesso_effects_create(context, NULL, &error) : NULL;
    bool ok =
        chain && gesso_effects_add(chain, "emboss", &error) &&
        gesso_effects_apply(chain, &(gesso_effects_source){.texture = gesso_target_texture(source)},
                            &error) &&
        gesso_context_finish(context, &error);
    gesso_effects_destroy(chain);
    gesso_target_destroy(source);
    return ok;
}

static void *draw_in_new_context(void *ok) {
    gesso_context *context = gesso_context_create(NULL, &error);
    *(bool *)ok = context && draws_with_gl(context);
    gesso_context_destroy(context);
    return NULL;
}

static bool draws_with_stack(size_t kilobytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kilobytes << 10);
    pthread_t thread;
    bool ok = false;
    assert_int_equal(pthread_create(&thread, &attributes, draw_in_new_context, &ok), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return ok;
}

static void a_small_stack_is_refused(void **state) {
    (void)state;
    assert_false(draws_with_stack(96));
    assert_contains(error.message, "of stack");
    for (size_t kilobytes = 128; kilobytes < 256; kilobytes += 16) {
        assert_ok(draws_with_stack(kilobytes) || strstr(error.message, "of stack"));
    }
    assert_ok(draws_with_stack(384));
}

static void assert_holds_in_a_child(bool (*check)(gesso_context *), gesso_context *context) {
    pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        _exit(!check(context));
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void count_task(void *user, size_t index, size_t thread) {
    (void)thread;
    *(atomic_size_t *)user += index;
}

static bool runs_all_tasks(void) {
    atomic_size_t sum = 0;
    gesso_parallel_for(TASKS, count_task, &sum);
    return sum == TASKS * (TASKS - 1) / 2;
}

static bool refuses_gl(gesso_context *inherited) {
    gesso_context *own = gesso_context_create(NULL, &error);
    bool ok = own && !draws_with_gl(own) && strstr(error.message, "fork()") &&
              !draws_with_gl(inherited) && strstr(error.message, "fork()");
    gesso_context_destroy(own);
    gesso_context_destroy(inherited);
    return ok && runs_all_tasks();
}

static void a_forked_child_leaves_its_parents_driver_alone(void **state) {
    (void)state;
    use_threads(4);
    assert_true(runs_all_tasks());
    assert_ok(draws_with_gl(test_context()));
    assert_holds_in_a_child(refuses_gl, test_context());
    assert_ok(draws_with_gl(test_context()));
}

/* Must be the first test. */
static void a_child_forked_before_the_start_has_its_own_driver(void **state) {
    (void)state;
    gesso_context *waiting = gesso_context_create(&(gesso_context_desc){.gpu = "software"}, &error);
    assert_ok(waiting);
    assert_holds_in_a_child(draws_with_gl, waiting);
    gesso_context_destroy(waiting);
}

static void skip_under_sanitizers(void) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* they need terabytes of address space */
#endif
}

static void a_context_outlasts_a_want_of_address_space(void **state) {
    (void)state;
    skip_under_sanitizers();
    assert_ok(draws_with_gl(test_context()));
    struct rlimit old;
    getrlimit(RLIMIT_AS, &old);
    use_threads(64);
    setrlimit(RLIMIT_AS, &(struct rlimit){1 << 20, old.rlim_max});
    bool does_without_threads = runs_all_tasks();
    bool draws = draws_with_gl(test_context());
    setrlimit(RLIMIT_AS, &old);
    use_threads(2);
    assert_true(does_without_threads);
    assert_false(draws);
    assert_int_equal(error.code, GESSO_ERROR_MEMORY);
    assert_ok(draws_with_gl(test_context()));
}

static void under_any_cap_the_command_draws_or_names_memory(void **state) {
    (void)state;
    skip_under_sanitizers();
    const char *line = "$0 cloud.pdb --size 400x300 --samples 1 --effect emboss -o";
    assert_success(run_script(formatted("%s free.png", line)));
    for (int megabytes = 100; megabytes <= 900; megabytes += 32) {
        outcome result = run_script(formatted("ulimit -v %d000; %s capped.png", megabytes, line));
        if (result.status == 0) {
            assert_same_bytes("capped.png", "free.png");
        } else {
            assert_failure(result, 1, "out of memory");
        }
    }
    assert_success(run_script(formatted("ulimit -v 4000000; %s capped.png", line)));
}

static void with_no_driver_the_cpu_draws_what_it_can(void **state) {
    (void)state;
    const char *line = "__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null $0 cloud.pdb --size 40x30";
    assert_success(run_script(formatted("%s -o bare.png", line)));
    assert_success(run_gesso("cloud.pdb", "--size", "40x30", "--gpu", "software", "-o", "a.png"));
    assert_same_bytes("bare.png", "a.png");
    assert_failure(run_script(formatted("%s --effect emboss -o a.png", line)), 1, "install");
    assert_failure(run_script(formatted("%s --gpu 0 -o a.png", line)), 1, "there is no GPU 0");
}

int main(void) {
    /* So that the compiler runs, on the same number of threads everywhere. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("LP_NUM_THREADS", "2", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_forked_before_the_start_has_its_own_driver),
        cmocka_unit_test(a_small_stack_is_refused),
        cmocka_unit_test(a_forked_child_leaves_its_parents_driver_alone),
        cmocka_unit_test(a_context_outlasts_a_want_of_address_space),
        cmocka_unit_test(under_any_cap_the_command_draws_or_names_memory),
        cmocka_unit_test(with_no_driver_the_cpu_draws_what_it_can),
    };
    return cmocka_run_group_tests(tests, write_command_inputs, NULL);
}
