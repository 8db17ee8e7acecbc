/* "pdb:ID", against a server of the test's own on loopback. */
#include "support/molecule_support.h"
#include "support/outputs.h"
#include "support/server.h"

#include "base/memory.h"
#include "os/clock.h"

#include <glob.h>
#include <signal.h>
#include <unistd.h>

#define ENTRY "data_a loop_ _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z\n1 2 3\n"

static gesso_error error;

static void reply_with_entry(size_t missing_bytes) {
    size_t size;
    const char *gzip = read_bytes(write_gzip("entry.gz", ENTRY, strlen(ENTRY)), &size);
    reply("200 OK", gzip, size - missing_bytes);
}

static bool loads(const char *path, const char *url) {
    gesso_molecule *molecule =
        gesso_molecule_load(&(gesso_molecule_desc){path, .pdb_url = url}, &error);
    bool ok = molecule && strcmp(describe_atoms(molecule), "X(1 2 3)") == 0;
    gesso_molecule_destroy(molecule);
    return ok;
}

/* Whether the entry is kept for some mirror, below this folder. */
static bool is_cached(const char *folder, const char *id) {
    glob_t found;
    bool ok =
        glob(scratch_path(formatted("%s/gesso/pdb/*/%s.cif.gz", folder, id)), 0, NULL, &found) == 0;
    globfree(&found);
    return ok;
}

static void an_entry_is_downloaded_once(void **state) {
    (void)state;
    assert_string_equal(gesso_molecule_format("pdb:2btv", NULL), "mmcif");
    reply_with_entry(0);
    assert_ok(loads("PDB:2BTV", NULL));
    assert_contains(server.request, "GET /files/2btv.cif.gz ");
    assert_true(is_cached("cache", "2btv"));
    assert_ok(loads("pdb:2btv", NULL));
    assert_int_equal(server.request_count, 1);
    assert_ok(loads("pdb:pdb_00001abc", address("http", "/mirror/")));
    assert_contains(server.request, "GET /mirror/pdb_00001abc.cif.gz ");
}

static void each_mirror_has_its_own_entries(void **state) {
    (void)state;
    reply_with_entry(0);
    assert_ok(loads("pdb:1two", address("http", "/first")));
    assert_ok(loads("pdb:1two", address("http", "/first/")));
    assert_int_equal(server.request_count, 1);
    assert_ok(loads("pdb:1two", address("http", "/second")));
    assert_int_equal(server.request_count, 2);
    assert_int_not_equal(access(scratch_path("cache/gesso/pdb/1two.cif.gz"), F_OK), 0);
}

static void the_long_id_is_tried_after_a_404(void **state) {
    (void)state;
    reply_with_entry(0);
    refuse(1, "404 Not Found");
    assert_ok(loads("pdb:1LNG", NULL));
    assert_contains(server.request, "GET /files/pdb_00001lng.cif.gz ");
    assert_ok(loads("pdb:1lng", NULL));
    assert_int_equal(server.request_count, 2);
}

static void a_bad_id_makes_no_request(void **state) {
    (void)state;
    reply_with_entry(0);
    const char *paths[] = {"pdb:",     "pdb:1ab",  "pdb:1abcd",       "pdb:abcd",
                           "pdb:1/..", "pdb:1a?b", "pdb:pdb_../../ab"};
    for (size_t i = 0; i < GESSO_COUNT(paths); i++) {
        assert_false(loads(paths[i], NULL));
        assert_contains(error.message, "not a PDB id");
    }
    assert_int_equal(server.request_count, 0);
}

static void assert_refused(const char *url, const char *cause) {
    assert_false(loads("pdb:1bad", url));
    assert_contains(error.message, "pdb:1bad: ");
    assert_contains(error.message, cause);
    assert_false(is_cached("cache", "1bad"));
}

static void a_bad_reply_is_never_kept(void **state) {
    (void)state;
    const char *cases[][3] = {
        {"404 Not Found", ENTRY, "does not have it (HTTP status 404)"},
        {"503 Busy", ENTRY, "status 503"},
        {"206 Partial Content", ENTRY, "status 206"},
        {"200 OK", "", "empty"},
        {"200 OK", ENTRY, "may be cut"},
        {"200 OK\r\nContent-Length: 999", ENTRY, "cannot download"},
        {"200 OK\r\nContent-Length: 7", "<html>\n", "not valid CIF"},
        {"200 OK\r\nContent-Length: 7", "data_a\n", "no atoms"},
        {"200 OK\r\nContent-Length: 600000000", ENTRY, "limit of 512 MB"},
    };
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        reply(cases[i][0], cases[i][1], strlen(cases[i][1]));
        assert_refused(NULL, cases[i][2]);
    }
    reply_with_entry(3);
    assert_refused(NULL, "cut short");
}

static void redirects_keep_to_the_web(void **state) {
    (void)state;
    reply_with_entry(0);
    const char *others[] = {formatted("file://%s", scratch_path("entry.gz")), address("ftp", "/a")};
    for (size_t i = 0; i < GESSO_COUNT(others); i++) {
        server.location = others[i];
        assert_refused(address("http", "/moved"), "cannot download");
        assert_int_equal(server.request_count, i + 1);
    }
    assert_refused(others[0], "must start with https://");
    server.location = address("http", "/moved/again");
    assert_refused(address("http", "/moved"), "redirects");
    server.location = address("http", "/here");
    assert_ok(loads("pdb:1new", address("http", "/moved")));
}

static void a_busy_server_is_asked_again_when_it_says(void **state) {
    (void)state;
    reply_with_entry(0);
    refuse(1, "429 Too Many Requests\r\nRetry-After: 1");
    double start = gesso_clock_seconds();
    assert_ok(loads("pdb:1bsy", NULL));
    assert_true(gesso_clock_seconds() - start >= 1);
    const struct {
        const char *head, *cause;
        size_t requests;
    } cases[] = {{"503 Busy\r\nretry-after: 0", "is busy", 4},
                 {"503 Busy\r\nRetry-After: Sun, 06 Nov 1994 08:49:37 GMT", "is busy", 4},
                 {"503 Busy\r\nRetry-After: 3600", "try again in 3600 s", 1},
                 {"403 Forbidden\r\nRetry-After: 0", "status 403", 1}};
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        reply(cases[i].head, "", 0);
        assert_refused(NULL, cases[i].cause);
        assert_int_equal(server.request_count, cases[i].requests);
    }
}

/* OpenSSL's server, on a certificate that no authority has signed. */
static struct {
    FILE *output;
    pid_t id;
    int port;
} secure;

static int start_secure_server(void **state) {
    (void)state;
    /* It may lead to another libcurl, whose OpenSSL does not suit the system's program. The loader
     * has read it already. */
    unsetenv("LD_LIBRARY_PATH");
    assert_success(run_script(
        ("for name in own other; do openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
         "-nodes -subj /CN=$name -addext subjectAltName=IP:127.0.0.1 -keyout $name.key "
         "-out $name.pem 2>/dev/null; done")));
    setenv("SERVED", scratch_path(""), 1);
    // NOLINTNEXTLINE(cert-env33-c): the command is a constant
    secure.output = popen("cd \"$SERVED\" && echo $$ && exec openssl s_server -WWW "
                          "-accept 127.0.0.1:0 -cert own.pem -key own.key 2>&1",
                          "r");
    char line[256];
    require(secure.output && fgets(line, sizeof line, secure.output), "no shell");
    secure.id = (pid_t)strtol(line, NULL, 10);
    while (!strstr(line, "ACCEPT")) {
        require(fgets(line, sizeof line, secure.output), "openssl did not start: %s", line);
    }
    secure.port = (int)strtol(strrchr(line, ':') + 1, NULL, 10);
    return 0;
}

static int stop_secure_server(void **state) {
    (void)state;
    kill(secure.id, SIGKILL);
    pclose(secure.output);
    return 0;
}

static void https_goes_by_the_named_authorities_and_may_follow_http(void **state) {
    (void)state;
    const char *url = formatted("https://127.0.0.1:%d", secure.port);
    const char *ids[] = {"1bad", "1ssl", "1bun"};
    for (size_t i = 0; i < GESSO_COUNT(ids); i++) {
        write_gzip(formatted("%s.cif.gz", ids[i]), ENTRY, strlen(ENTRY));
    }
    unsetenv("CURL_CA_BUNDLE");
    setenv("SSL_CERT_FILE", scratch_path("other.pem"), 1);
    assert_refused(url, "certificate");
    setenv("SSL_CERT_FILE", scratch_path("own.pem"), 1);
    assert_ok(loads("pdb:1ssl", url));
    setenv("CURL_CA_BUNDLE", scratch_path("other.pem"), 1);
    assert_refused(url, "certificate");
    setenv("CURL_CA_BUNDLE", scratch_path("own.pem"), 1);
    unsetenv("SSL_CERT_FILE");
    assert_ok(loads("pdb:1bun", url));
    server.location = formatted("%s/1bun.cif.gz", url);
    assert_ok(loads("pdb:1mov", address("http", "/moved")));
}

static void the_cache_falls_back_to_home_and_is_not_needed(void **state) {
    (void)state;
    reply_with_entry(0);
    setenv("HOME", scratch_path("home"), 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    assert_ok(loads("pdb:1hom", NULL));
    assert_true(is_cached("home/.cache", "1hom"));
    setenv("XDG_CACHE_HOME", write_text("not a folder", ""), 1);
    const char *warning = "";
    gesso_molecule *molecule = gesso_molecule_load(
        &(gesso_molecule_desc){"pdb:1hom", .warnings = {keep_warning, &warning}}, &error);
    assert_ok(molecule);
    assert_contains(warning, "not kept");
    gesso_molecule_destroy(molecule);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_is_downloaded_once),
        cmocka_unit_test(each_mirror_has_its_own_entries),
        cmocka_unit_test(the_long_id_is_tried_after_a_404),
        cmocka_unit_test(a_bad_id_makes_no_request),
        cmocka_unit_test(a_bad_reply_is_never_kept),
        cmocka_unit_test(redirects_keep_to_the_web),
        cmocka_unit_test(a_busy_server_is_asked_again_when_it_says),
        cmocka_unit_test_setup_teardown(https_goes_by_the_named_authorities_and_may_follow_http,
                                        start_secure_server, stop_secure_server),
        cmocka_unit_test(the_cache_falls_back_to_home_and_is_not_needed),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
