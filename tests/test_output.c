#include "os/output.h"
#include "support/support.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOBODY = 65534
};

static const char *make_folder(const char *name) {
    assert_int_equal(mkdir(scratch_path(name), 0777), 0);
    return scratch_path(name);
}

static size_t count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    require(listing, "cannot list %s", folder);
    size_t count = 0;
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    return count - 2;
}

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status;
}

static gesso_output *start(const char *path, const char *text) {
    gesso_error error;
    gesso_output *output = gesso_output_open(path, &error);
    assert_ok(output && gesso_output_write(output, text, strlen(text), &error));
    return output;
}

static void commit(gesso_output *output) {
    gesso_error error;
    assert_ok(gesso_output_commit(output, &error));
    gesso_output_close(output);
}

static void assert_cannot_open(const char *path, const char *cause) {
    gesso_error error;
    assert_null(gesso_output_open(path, &error));
    assert_string_equal(error.message, formatted("%s: cannot write: %s", path, cause));
}

static void a_file_changes_only_when_committed(void **state) {
    (void)state;
    gesso_error error;
    const char *folder = make_folder("commit");
    const char *path = write_text("commit/a file é", "earlier");
    gesso_output *output = start(path, "new");
    assert_ok(gesso_output_finish(output, &error));
    assert_string_equal(read_bytes(path, NULL), "earlier");
    commit(output);
    assert_string_equal(read_bytes(path, NULL), "new");
    assert_int_equal(count_entries(folder), 1);
}

static void abandoning_leaves_nothing_even_after_finishing(void **state) {
    (void)state;
    gesso_error error;
    const char *folder = make_folder("abandon");
    const char *path = write_text("abandon/kept", "earlier");
    gesso_output_close(start(scratch_path("abandon/new"), "new"));
    gesso_output *output = start(path, "new");
    assert_ok(gesso_output_finish(output, &error));
    gesso_output_close(output);
    assert_string_equal(read_bytes(path, NULL), "earlier");
    assert_int_equal(count_entries(folder), 1);
}

static void a_kill_in_mid_write_leaves_nothing(void **state) {
    (void)state;
    const char *folder = make_folder("kill");
    const char *path = write_text("kill/kept", "earlier");
    pid_t child = fork();
    if (child == 0) {
        start(path, "new");
        raise(SIGKILL);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WTERMSIG(status), SIGKILL);
    assert_string_equal(read_bytes(path, NULL), "earlier");
    int unnamed = open(folder, O_TMPFILE | O_WRONLY, 0600);
    assert_int_equal(count_entries(folder), unnamed >= 0 ? 1 : 2);
    close(unnamed);
}

static void links_are_written_through_even_if_dangling(void **state) {
    (void)state;
    make_folder("links");
    assert_int_equal(symlink("links/second", scratch_path("first")), 0);
    assert_int_equal(symlink("target", scratch_path("links/second")), 0);
    for (int round = 0; round < 2; round++) {
        commit(start(scratch_path("first"), formatted("%d", round)));
        assert_string_equal(read_bytes(scratch_path("links/target"), NULL), formatted("%d", round));
    }
    assert_true(S_ISLNK(status_of(scratch_path("first")).st_mode));
    assert_true(S_ISLNK(status_of(scratch_path("links/second")).st_mode));
}

static void a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(void **state) {
    (void)state;
    const char *path = scratch_path("mode");
    mode_t before = umask(027);
    commit(start(path, "first"));
    assert_int_equal(status_of(path).st_mode & 0777, 0640);
    assert_int_equal(chmod(path, 0606), 0);
    commit(start(path, "second"));
    assert_int_equal(status_of(path).st_mode & 0777, 0606);
    umask(before);
}

static void a_fifo_is_written_directly_and_closing_it_is_an_error(void **state) {
    (void)state;
    gesso_error error;
    const char *path = scratch_path("fifo");
    assert_int_equal(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    gesso_output *output = start(path, "abc");
    char text[8] = "";
    assert_int_equal(read(reader, text, sizeof text), 3);
    assert_string_equal(text, "abc");
    close(reader);
    assert_false(gesso_output_write(output, "d", 1, &error));
    assert_string_equal(error.message, formatted("%s: cannot write: Broken pipe", path));
    gesso_output_close(output);
    assert_true(S_ISFIFO(status_of(path).st_mode));
}

static void a_dash_is_standard_output_which_stays_open(void **state) {
    (void)state;
    const char *path = scratch_path("stdout");
    int saved = dup(STDOUT_FILENO);
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    dup2(file, STDOUT_FILENO);
    commit(start("-", "one "));
    commit(start("-", "two"));
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);
    assert_string_equal(read_bytes(path, NULL), "one two");
}

static void devices_are_written_directly_and_a_full_one_is_an_error(void **state) {
    (void)state;
    gesso_error error;
    gesso_output *output = start("/dev/full", "");
    assert_false(gesso_output_write(output, "abc", 3, &error));
    assert_string_equal(error.message, "/dev/full: cannot write: No space left on device");
    gesso_output_close(output);
    commit(start("/dev/null", "abc"));
    assert_true(S_ISCHR(status_of("/dev/null").st_mode));
}

static void a_failed_write_bars_the_commit(void **state) {
    (void)state;
    gesso_error error;
    const char *folder = make_folder("limit");
    const char *path = write_text("limit/kept", "earlier");
    gesso_output *output = start(path, "ab");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    bool ok = gesso_output_write(output, "cdefgh", 6, NULL);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(ok);
    assert_false(gesso_output_commit(output, &error));
    assert_string_equal(error.message, formatted("%s: cannot write: File too large", path));
    gesso_output_close(output);
    assert_string_equal(read_bytes(path, NULL), "earlier");
    assert_int_equal(count_entries(folder), 1);
}

static void impossible_paths_fail_on_opening(void **state) {
    (void)state;
    assert_cannot_open("", "No such file or directory");
    assert_cannot_open(scratch_path("missing/file"), "No such file or directory");
    assert_cannot_open(make_folder("folder"), "Is a directory");
    assert_cannot_open(scratch_path(formatted("%0300d", 0)), "File name too long");
    assert_int_equal(symlink("loop", scratch_path("loop")), 0);
    assert_cannot_open(scratch_path("loop"), "Too many levels of symbolic links");
}

static void read_only_files_and_folders_fail_on_opening(void **state) {
    (void)state;
    const char *open_folder = make_folder("open");
    assert_int_equal(chmod(scratch_path(""), 0755) | chmod(open_folder, 0777), 0);
    assert_int_equal(chmod(make_folder("locked"), 0555), 0);
    assert_int_equal(chmod(write_text("open/locked", "earlier"), 0444), 0);
    /* Root may write anything. */
    bool is_root = geteuid() == 0;
    assert_true(!is_root || seteuid(NOBODY) == 0);
    gesso_error errors[2] = {0};
    gesso_output_close(gesso_output_open(scratch_path("locked/file"), &errors[0]));
    gesso_output_close(gesso_output_open(scratch_path("open/locked"), &errors[1]));
    assert_true(!is_root || seteuid(0) == 0);
    assert_contains(errors[0].message, "locked/file: cannot write: Permission denied");
    assert_contains(errors[1].message, "open/locked: cannot write: Permission denied");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_changes_only_when_committed),
        cmocka_unit_test(abandoning_leaves_nothing_even_after_finishing),
        cmocka_unit_test(a_kill_in_mid_write_leaves_nothing),
        cmocka_unit_test(links_are_written_through_even_if_dangling),
        cmocka_unit_test(a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode),
        cmocka_unit_test(a_fifo_is_written_directly_and_closing_it_is_an_error),
        cmocka_unit_test(a_dash_is_standard_output_which_stays_open),
        cmocka_unit_test(devices_are_written_directly_and_a_full_one_is_an_error),
        cmocka_unit_test(a_failed_write_bars_the_commit),
        cmocka_unit_test(impossible_paths_fail_on_opening),
        cmocka_unit_test(read_only_files_and_folders_fail_on_opening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
