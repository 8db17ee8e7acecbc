/* Whole jobs that run out of memory, ours or the driver's, once at each place in the code. A place
 * is a whole chain of calls; with EVERY_ALLOCATION set, it is each turn of a loop too. The
 * sanitizer build finds what such a failure leaks. */
#include "allocations.h"
#include "further_jobs.h"
#include "support/interpose.h"

#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>

enum {
    DEEPEST_CHAIN = 48,
    SHORT_CHAIN = 4, /* reaches the function that allocates */
    MOST_PLACES = 1 << 14
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Shared with the child process that runs Assimp. */
static struct {
    uint64_t places[MOST_PLACES];
    size_t count;
    bool has_failed;
} * tried;
static size_t turn;
static int chain_length = DEEPEST_CHAIN;
static bool counts_turns, driver_is_short, driver_has_failed, shares_context;

/* True for the first place of a run that has not failed in an earlier one. */
static bool is_time_to_fail(void) {
    void *chain[DEEPEST_CHAIN];
    int depth = backtrace(chain, chain_length);
    pthread_mutex_lock(&lock);
    uint64_t place = counts_turns ? turn++ : 0;
    for (int i = 0; i < depth; i++) {
        place = place * 0x100000001b3U + (uintptr_t)chain[i];
    }
    bool fails = !tried->has_failed && tried->count < MOST_PLACES;
    for (size_t i = 0; fails && i < tried->count; i++) {
        fails = tried->places[i] != place;
    }
    if (fails) {
        tried->places[tried->count++] = place;
        tried->has_failed = true;
    }
    pthread_mutex_unlock(&lock);
    return fails;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
COUNTED(strndup, (const char *text, size_t size), (text, size))
COUNTED(reallocarray, (void *memory, size_t count, size_t size), (memory, count, size))
COUNTED(open_memstream, (char **text, size_t *size), (text, size))

/* One context for all runs is far quicker, and shows that a failure leaves it fit for use. */
static gesso_context *shared;
__typeof__(gesso_context_create) __real_gesso_context_create, __wrap_gesso_context_create;
__typeof__(gesso_context_destroy) __real_gesso_context_destroy, __wrap_gesso_context_destroy;

gesso_context *__wrap_gesso_context_create(const gesso_context_desc *desc, gesso_error *cause) {
    return shares_context && !(desc && desc->hosted) ? shared
                                                     : __real_gesso_context_create(desc, cause);
}

void __wrap_gesso_context_destroy(gesso_context *context) {
    __real_gesso_context_destroy(context == shared ? NULL : context);
}

/* With its driver started, so that it can play the host too. */
static void share_anew(void) {
    __real_gesso_context_destroy(shared);
    assert_ok(shared = __real_gesso_context_create(NULL, &error));
    gesso_context_driver(shared);
}
// NOLINTEND(bugprone-reserved-identifier)

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define MAY_RUN_OUT(name, parameters, arguments)                                                   \
    void name parameters {                                                                         \
        if (driver_is_short && is_time_to_fail()) {                                                \
            driver_has_failed = true;                                                              \
        } else {                                                                                   \
            DRIVERS(name) arguments;                                                               \
        }                                                                                          \
    }
MAY_RUN_OUT(glBufferData, (GLenum a, GLsizeiptr b, const void *c, GLenum d), (a, b, c, d))
MAY_RUN_OUT(glRenderbufferStorage, (GLenum a, GLenum b, GLsizei c, GLsizei d), (a, b, c, d))
MAY_RUN_OUT(glGenerateMipmap, (GLenum a), (a))
MAY_RUN_OUT(glLinkProgram, (GLuint a), (a))
MAY_RUN_OUT(glDrawArraysInstanced, (GLenum a, GLint b, GLsizei c, GLsizei d), (a, b, c, d))
MAY_RUN_OUT(glDrawElementsInstanced, (GLenum a, GLsizei b, GLenum c, const void *d, GLsizei e),
            (a, b, c, d, e))
MAY_RUN_OUT(glReadPixels, (GLint a, GLint b, GLsizei c, GLsizei d, GLenum e, GLenum f, void *g),
            (a, b, c, d, e, f, g))
MAY_RUN_OUT(glTexImage2D,
            (GLenum a, GLint b, GLint c, GLsizei d, GLsizei e, GLint f, GLenum g, GLenum h,
             const void *i),
            (a, b, c, d, e, f, g, h, i))
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

GLenum glGetError(void) {
    bool is_reported = driver_has_failed;
    driver_has_failed = false;
    return is_reported ? GL_OUT_OF_MEMORY : DRIVERS(glGetError)();
}

static bool run_viewer(const char *job) {
    const gesso_scripted_event script[] = {
        {1, {GESSO_EVENT_PRESS, .x = 24, .y = 18, .finger = 1}},
        {1, {GESSO_EVENT_RELEASE, .x = 24, .y = 18, .finger = 1}},
        {1, {GESSO_EVENT_TEXT, .text = "h"}},
        {1, {GESSO_EVENT_TEXT, .text = "k"}},
        {1, {GESSO_EVENT_TEXT, .text = ":"}},
        {1, {GESSO_EVENT_TEXT, .text = "save-scene typed.gesso"}},
        {1, {GESSO_EVENT_KEY_DOWN, .key = GESSO_KEY_ENTER}},
        {2, {GESSO_EVENT_DROP, .text = "quarters.png"}},
        {2, {.type = GESSO_EVENT_DROP_END}}};
    gesso_app_headless headless = {3, "out/0.png", .script = script,
                                   .script_length = GESSO_COUNT(script)};
    return run_job_with(&headless, job);
}

/* Its report goes with what else is printed. */
static bool run_benchmark(const char *job) {
    int standard_output = dup(STDOUT_FILENO);
    fflush(stdout);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    bool ok = run_job(job);
    fflush(stdout);
    dup2(standard_output, STDOUT_FILENO);
    close(standard_output);
    return ok;
}

/* A batch prints the cause, and returns only a count. The viewer prints it, and goes on. */
static bool run_short_of_memory(bool (*run)(const char *), const char *job, bool in_driver) {
    int standard_error = dup(STDERR_FILENO);
    int file = open("printed", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    require(standard_error >= 0 && file >= 0, "cannot catch what is printed");
    bool prints = run == run_viewer || run == run_benchmark || strstr(job, "{name}");
    dup2(prints ? file : standard_error, STDERR_FILENO);
    tried->has_failed = false;
    turn = 0;
    driver_is_short = in_driver;
    refuses_allocation = in_driver ? NULL : is_time_to_fail;
    error.message[0] = '\0';
    bool ok = run(job);
    refuses_allocation = NULL;
    driver_is_short = false;
    dup2(standard_error, STDERR_FILENO);
    close(standard_error);
    close(file);
    return ok;
}

static bool draws(bool (*run)(const char *)) {
    return run == run_job || run == run_sprites;
}

/* Each run gives the right picture, or else says why not and leaves the earlier file. */
static void fail_at_each_place(bool (*run)(const char *), const char *job, bool in_driver) {
    require(run(job) && rename("out/0.png", "right.png") == 0, "%s: %s", job, error.message);
    if (draws(run)) {
        share_anew();
    }
    do {
        write_text("out/0.png", "earlier");
        if (run_short_of_memory(run, job, in_driver)) {
            assert_same_bytes("out/0.png", "right.png");
        } else {
            require(tried->has_failed && (strstr(error.message, "out of memory") ||
                                          strstr(read_bytes("printed", NULL), "out of memory")),
                    "%s: '%s'", job, error.message);
            require(error.code == GESSO_ERROR_MEMORY || !strstr(error.message, "out of memory"),
                    "%s: '%s' has the code %d", job, error.message, error.code);
            assert_holds_text("out/0.png", "earlier");
        }
        assert_int_equal(count_files("out"), 1);
    } while (tried->has_failed);
}

static void fail_in_every_job(bool in_driver, size_t fewest_places) {
    counts_turns = getenv("EVERY_ALLOCATION") != NULL;
    shares_context = true;
    share_anew();
    tried->count = 0;
    for (size_t i = 0; i < GESSO_COUNT(JOBS); i++) {
        fail_at_each_place(run_job, JOBS[i], in_driver);
    }
    for (size_t i = 0; i < GESSO_COUNT(FURTHER_JOBS); i++) {
        if (!in_driver || draws(FURTHER_JOBS[i].run)) {
            fail_at_each_place(FURTHER_JOBS[i].run, FURTHER_JOBS[i].text, in_driver);
        }
    }
    assert_in_range(tried->count, fewest_places, MOST_PLACES - 1);
}

static void a_failed_allocation_is_an_error_wherever_it_is(void **state) {
    (void)state;
    fail_in_every_job(false, 2000);
}

static void so_is_a_driver_that_runs_out_of_memory(void **state) {
    (void)state;
    fail_in_every_job(true, 50);
}

/* The other tests have the long chains through the library. */
static void fail_in_each_function(bool (*run)(const char *), const char *job) {
    shares_context = true;
    counts_turns = false;
    chain_length = SHORT_CHAIN;
    tried->count = 0;
    share_anew();
    write_text("one.xyz", "1\n\nO 0 0 0\n");
    do {
        bool ok = run_short_of_memory(run, job, false);
        const char *said = ok ? read_bytes("printed", NULL) : error.message;
        bool is_whole = ok && (!tried->has_failed || strstr(said, "median_ms"));
        require(is_whole || strstr(said, "out of memory"), "%s: '%s'", job, said);
    } while (tried->has_failed);
    assert_true(tried->count > 5);
    chain_length = DEEPEST_CHAIN;
}

static void the_viewer_and_the_benchmark_say_when_memory_runs_out(void **state) {
    (void)state;
    fail_in_each_function(run_viewer, "one.xyz|--no-ao|--effect|greyscale");
    fail_in_each_function(run_benchmark, "one.xyz|--no-ao|--benchmark|1");
}

static void a_context_that_cannot_start_says_why(void **state) {
    (void)state;
    shares_context = false;
    for (int in_driver = 0; in_driver < 2; in_driver++) {
        do {
            tried->has_failed = false;
            driver_is_short = in_driver;
            refuses_allocation = in_driver ? NULL : is_time_to_fail;
            gesso_context *context = gesso_context_create(NULL, &error);
            gesso_buffer *first =
                context ? gesso_buffer_create(context, &(gesso_buffer_desc){0}, &error) : NULL;
            refuses_allocation = NULL;
            driver_is_short = false;
            assert_true(first ? !tried->has_failed
                              : strstr(error.message, "out of memory") != NULL);
            gesso_buffer_destroy(first);
            gesso_context_destroy(context);
        } while (tried->has_failed);
    }
}

static void a_trajectory_that_shrinks_while_it_is_read_is_an_error(void **state) {
    (void)state;
    enum {
        FRAMES = 40000 /* more than is read ahead */
    };
    const char frame[] = "2\n\nN 0.000000 0.000000 0.000000\nN 1.100000 0.000000 0.000000\n";
    FILE *file = fopen("long.xyz", "w");
    for (int i = 0; file && i < FRAMES; i++) {
        fputs(frame, file);
    }
    assert_true(file && fclose(file) == 0);
    gesso_trajectory *run =
        gesso_trajectory_create(&(gesso_trajectory_desc){.path = "long.xyz"}, &error);
    size_t count = 0;
    assert_ok(run && gesso_trajectory_count_frames(run, &count, &error));
    assert_int_equal(count, FRAMES);
    assert_int_equal(gesso_trajectory_read(run, 1, &error), GESSO_TRAJECTORY_MOVED);
    assert_int_equal(truncate("long.xyz", FRAMES / 2 * strlen(frame) - strlen("00\n")), 0);
    assert_true(gesso_trajectory_read(run, FRAMES - 1, &error) < GESSO_TRAJECTORY_MOVED);
    assert_contains(error.message, "long.xyz");
    gesso_trajectory_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_is_an_error_wherever_it_is),
        cmocka_unit_test(so_is_a_driver_that_runs_out_of_memory),
        cmocka_unit_test(the_viewer_and_the_benchmark_say_when_memory_runs_out),
        cmocka_unit_test(a_context_that_cannot_start_says_why),
        cmocka_unit_test(a_trajectory_that_shrinks_while_it_is_read_is_an_error),
    };
    tried = mmap(NULL, sizeof *tried, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return tried == MAP_FAILED || cmocka_run_group_tests(tests, write_further_inputs, stop_server);
}
