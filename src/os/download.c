#include "os/download.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "os/clock.h"
#include "os/library.h"

/* What replaces CURLOPT_PROTOCOLS is missing from the oldest libcurl that Gesso runs with. */
#define CURL_DISABLE_DEPRECATION
#include <curl/curl.h>
#include <stdlib.h>

enum {
    CONNECT_SECONDS = 15,
    /* A transfer is given up when it stays below this speed for this long, or after an hour. */
    SLOWEST_BYTES_PER_SECOND = 1000,
    SLOW_SECONDS = 30,
    TOTAL_SECONDS = 3600,
    MOST_REDIRECTS = 5,
    MOST_REQUESTS = 4,
    /* Of all the waits that Retry-After asks for, together. */
    MOST_WAITED_SECONDS = 60,
    STATUS_OK = 200,
    STATUS_NOT_FOUND = 404,
    STATUS_TOO_MANY_REQUESTS = 429,
    STATUS_UNAVAILABLE = 503
};

typedef struct curl_api {
    CURL *(*create)(void);
    void (*destroy)(CURL *);
    CURLcode (*set)(CURL *, CURLoption, ...);
    CURLcode (*perform)(CURL *);
    CURLcode (*get)(CURL *, CURLINFO, ...);
    const char *(*error_text)(CURLcode);
} curl_api;

typedef struct transfer {
    gesso_download *reply;
    size_t capacity, limit_bytes;
    bool is_too_large, is_out_of_memory;
    CURLcode code;
    long status;
    bool has_retry_after;
    curl_off_t retry_seconds;
    char cause[CURL_ERROR_SIZE];
} transfer;

static bool load_api(curl_api *api, gesso_error *error) {
    const gesso_symbol symbols[] = {
        {"curl_easy_init", &api->create}, {"curl_easy_cleanup", &api->destroy},
        {"curl_easy_setopt", &api->set},  {"curl_easy_perform", &api->perform},
        {"curl_easy_getinfo", &api->get}, {"curl_easy_strerror", &api->error_text}};
    const char *fault = gesso_load_library(GESSO_CURL_SONAME, symbols, GESSO_COUNT(symbols));
    if (fault) {
        gesso_fail(error, "downloading needs libcurl: %s", fault);
    }
    return !fault;
}

static size_t receive(char *bytes, size_t item_size, size_t count, void *user) {
    transfer *work = user;
    gesso_download *reply = work->reply;
    size_t size = item_size * count;
    work->is_too_large = size > work->limit_bytes - reply->size;
    work->is_out_of_memory = !work->is_too_large && !gesso_reserve(&reply->data, &work->capacity,
                                                                   reply->size + size, 1, NULL);
    if (size == 0 || work->is_too_large || work->is_out_of_memory) {
        return 0;
    }
    memcpy(reply->data + reply->size, bytes, size);
    reply->size += size;
    return size;
}

/* libcurl reads the value, but gives 0 both for "now" and for none. */
static size_t receive_header(char *bytes, size_t item_size, size_t count, void *user) {
    transfer *work = user;
    gesso_text line = {bytes, item_size * count};
    work->has_retry_after |= gesso_text_starts_any_case(line, "Retry-After:");
    return line.length;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The curl program reads these, and its library does not. */
static CURLcode set_authorities(const curl_api *api, CURL *curl) {
    const char *bundle = variable("CURL_CA_BUNDLE");
    const char *file = bundle ? bundle : variable("SSL_CERT_FILE");
    const char *folder = bundle ? NULL : variable("SSL_CERT_DIR");
    CURLcode code = file ? api->set(curl, CURLOPT_CAINFO, file) : CURLE_OK;
    return code == CURLE_OK && folder ? api->set(curl, CURLOPT_CAPATH, folder) : code;
}

static bool is_plain_http(const char *url) {
    return gesso_text_starts_any_case(gesso_text_from(url), "http://");
}

static CURLcode perform(const curl_api *api, CURL *curl, const char *url, transfer *work) {
    long protocols = is_plain_http(url) ? CURLPROTO_HTTP | CURLPROTO_HTTPS : CURLPROTO_HTTPS;
    const struct {
        CURLoption option;
        long value;
    } numbers[] = {{CURLOPT_SSL_VERIFYPEER, 1},
                   {CURLOPT_SSL_VERIFYHOST, 2},
                   {CURLOPT_PROTOCOLS, protocols},
                   {CURLOPT_REDIR_PROTOCOLS, protocols},
                   {CURLOPT_FOLLOWLOCATION, 1},
                   {CURLOPT_MAXREDIRS, MOST_REDIRECTS},
                   {CURLOPT_FAILONERROR, 1},
                   {CURLOPT_NOSIGNAL, 1},
                   {CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS},
                   {CURLOPT_LOW_SPEED_LIMIT, SLOWEST_BYTES_PER_SECOND},
                   {CURLOPT_LOW_SPEED_TIME, SLOW_SECONDS},
                   {CURLOPT_TIMEOUT, TOTAL_SECONDS},
                   {CURLOPT_MAXFILESIZE, (long)work->limit_bytes}};
    const struct {
        CURLoption option;
        const void *value;
    } pointers[] = {{CURLOPT_URL, url},
                    {CURLOPT_USERAGENT, "gesso/" GESSO_VERSION_TEXT},
                    {CURLOPT_ERRORBUFFER, work->cause},
                    {CURLOPT_HEADERDATA, work},
                    {CURLOPT_WRITEDATA, work}};
    CURLcode code = api->set(curl, CURLOPT_WRITEFUNCTION, receive);
    code = code == CURLE_OK ? api->set(curl, CURLOPT_HEADERFUNCTION, receive_header) : code;
    code = code == CURLE_OK ? set_authorities(api, curl) : code;
    for (size_t i = 0; code == CURLE_OK && i < GESSO_COUNT(numbers); i++) {
        code = api->set(curl, numbers[i].option, numbers[i].value);
    }
    for (size_t i = 0; code == CURLE_OK && i < GESSO_COUNT(pointers); i++) {
        code = api->set(curl, pointers[i].option, pointers[i].value);
    }
    return code == CURLE_OK ? api->perform(curl) : code;
}

static void request(const curl_api *api, const char *url, transfer *work) {
    work->reply->size = 0;
    CURL *curl = api->create();
    if (!curl) {
        work->code = CURLE_FAILED_INIT;
        return;
    }
    work->code = perform(api, curl, url, work);
    curl_off_t stated_size = -1;
    api->get(curl, CURLINFO_RESPONSE_CODE, &work->status);
    api->get(curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &stated_size);
    api->get(curl, CURLINFO_RETRY_AFTER, &work->retry_seconds);
    api->destroy(curl);
    work->retry_seconds = GESSO_MAX(work->retry_seconds, 0);
    work->reply->has_stated_size = stated_size >= 0;
    work->reply->is_missing = work->status == STATUS_NOT_FOUND;
}

static bool asks_for_retry(const transfer *work) {
    return work->has_retry_after &&
           (work->status == STATUS_TOO_MANY_REQUESTS || work->status == STATUS_UNAVAILABLE);
}

/* Messages leave out the URL, which may hold a password. */
static bool check(const curl_api *api, const transfer *work, gesso_error *error) {
    if (work->is_out_of_memory) {
        return gesso_fail_memory(error);
    }
    if (work->is_too_large || work->code == CURLE_FILESIZE_EXCEEDED) {
        return gesso_fail(error, "the download is larger than the limit of %zu MB",
                          work->limit_bytes >> 20);
    }
    if (work->code != CURLE_OK && work->code != CURLE_HTTP_RETURNED_ERROR) {
        return gesso_fail(error, "cannot download: %s",
                          work->cause[0] ? work->cause : api->error_text(work->code));
    }
    if (asks_for_retry(work)) {
        return gesso_fail(error, "the server is busy (HTTP status %ld); try again in %lld s",
                          work->status, (long long)work->retry_seconds);
    }
    if (work->status != STATUS_OK) {
        return gesso_fail(error, "the server %s (HTTP status %ld)",
                          work->reply->is_missing ? "does not have it" : "did not send it",
                          work->status);
    }
    return work->reply->size > 0 || gesso_fail(error, "the server's reply is empty");
}

bool gesso_download_get(const char *url, size_t limit_bytes, gesso_download *reply,
                        gesso_error *error) {
    *reply = (gesso_download){0};
    if (!is_plain_http(url) && !gesso_text_starts_any_case(gesso_text_from(url), "https://")) {
        return gesso_fail(error,
                          "the address to download from must start with https:// or http://");
    }
    curl_api api;
    if (!load_api(&api, error)) {
        return false;
    }
    curl_off_t seconds_left = MOST_WAITED_SECONDS;
    for (int count = 1;; count++) {
        transfer work = {reply, .limit_bytes = limit_bytes};
        request(&api, url, &work);
        if (!asks_for_retry(&work) || count == MOST_REQUESTS || work.retry_seconds > seconds_left) {
            return check(&api, &work, error);
        }
        gesso_sleep((double)work.retry_seconds);
        seconds_left -= work.retry_seconds;
    }
}
