/* Learning that files have been saved. */
#include "support/support.h"

#include <gesso/watch.h>
#include <semaphore.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static sem_t notices;

static void notify(void *user) {
    sem_post(user);
}

static gesso_watch *watch_of(const char *path) {
    gesso_error error;
    sem_init(&notices, 0, 0);
    gesso_watch *watch = gesso_watch_create(&(gesso_watch_desc){notify, &notices}, &error);
    assert_ok(watch && gesso_watch_add(watch, path, &error));
    return watch;
}

static void assert_only_saved(gesso_watch *watch, const char *path) {
    assert_int_equal(sem_timedwait(&notices, &(struct timespec){time(NULL) + 60, 0}), 0);
    const char *saved = gesso_watch_next(watch);
    require(saved, "nothing was saved");
    assert_string_equal(saved, path);
    assert_null(gesso_watch_next(watch));
}

static void repeated_saves_of_both_kinds_are_seen(void **state) {
    (void)state;
    const char *path = write_text("a.frag", "first");
    gesso_watch *watch = watch_of(path);
    assert_true(gesso_watch_add(watch, path, NULL));
    assert_null(gesso_watch_next(watch));
    for (int i = 0; i < 3; i++) {
        write_text("a.frag", "in place");
        assert_only_saved(watch, path);
        assert_int_equal(rename(write_text("a.tmp", "renamed"), path), 0);
        assert_only_saved(watch, path);
    }
    gesso_watch_destroy(watch);
}

static void reading_deleting_and_neighbours_are_not_saves(void **state) {
    (void)state;
    const char *quiet = write_text("quiet", "text");
    gesso_watch *watch = watch_of(quiet);
    assert_true(gesso_watch_add(watch, scratch_path("not yet"), NULL));
    read_bytes(quiet, NULL);
    write_text("quiet~", "backup");
    unlink(quiet);
    assert_only_saved(watch, write_text("not yet", "now"));
    gesso_watch_destroy(watch);
}

static void a_link_is_followed_into_another_folder(void **state) {
    (void)state;
    assert_int_equal(mkdir(scratch_path("away"), 0700), 0);
    assert_int_equal(symlink(write_text("away/real", "first"), scratch_path("link")), 0);
    gesso_watch *watch = watch_of(scratch_path("link"));
    write_text("away/real", "second");
    assert_only_saved(watch, scratch_path("link"));
    gesso_watch_destroy(watch);
}

static void a_missing_folder_is_an_error(void **state) {
    (void)state;
    gesso_error error;
    gesso_watch *watch = gesso_watch_create(NULL, &error);
    assert_ok(watch);
    assert_false(gesso_watch_add(watch, scratch_path("nowhere/file"), &error));
    assert_contains(error.message, "nowhere/file: cannot watch it: No such file");
    gesso_watch_destroy(watch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_saves_of_both_kinds_are_seen),
        cmocka_unit_test(reading_deleting_and_neighbours_are_not_saves),
        cmocka_unit_test(a_link_is_followed_into_another_folder),
        cmocka_unit_test(a_missing_folder_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
