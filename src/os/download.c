#include "os/download.h"

#include "base/memory.h"
#include "base/text.h"
#include "os/library.h"

#include <curl/curl.h>

enum {
    CONNECT_SECONDS = 15,
    /* A transfer is given up when it stays below this speed for this long, or after an hour. */
    SLOWEST_BYTES_PER_SECOND = 1000,
    SLOW_SECONDS = 30,
    TOTAL_SECONDS = 3600,
    MOST_REDIRECTS = 5,
    STATUS_OK = 200,
    STATUS_NOT_FOUND = 404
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
    char cause[CURL_ERROR_SIZE];
} transfer;

static bool load_api(curl_api *api, gesso_error *error) {
    const gesso_symbol symbols[] = {
        {"curl_easy_init", &api->create}, {"curl_easy_cleanup", &api->destroy},
        {"curl_easy_setopt", &api->set},  {"curl_easy_perform", &api->perform},
        {"curl_easy_getinfo", &api->get}, {"curl_easy_strerror", &api->error_text}};
    const char *fault = gesso_load_library("libcurl.so.4", symbols, GESSO_COUNT(symbols));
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

static CURLcode perform(const curl_api *api, CURL *curl, const char *url, const char *protocol,
                        transfer *work) {
    const struct {
        CURLoption option;
        long value;
    } numbers[] = {{CURLOPT_SSL_VERIFYPEER, 1},
                   {CURLOPT_SSL_VERIFYHOST, 2},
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
                    {CURLOPT_PROTOCOLS_STR, protocol},
                    {CURLOPT_REDIR_PROTOCOLS_STR, protocol},
                    {CURLOPT_USERAGENT, "gesso/" GESSO_VERSION_TEXT},
                    {CURLOPT_ERRORBUFFER, work->cause},
                    {CURLOPT_WRITEDATA, work}};
    CURLcode code = api->set(curl, CURLOPT_WRITEFUNCTION, receive);
    for (size_t i = 0; code == CURLE_OK && i < GESSO_COUNT(numbers); i++) {
        code = api->set(curl, numbers[i].option, numbers[i].value);
    }
    for (size_t i = 0; code == CURLE_OK && i < GESSO_COUNT(pointers); i++) {
        code = api->set(curl, pointers[i].option, pointers[i].value);
    }
    return code == CURLE_OK ? api->perform(curl) : code;
}

/* Messages leave out the URL, which may hold a password. */
bool gesso_download_get(const char *url, size_t limit_bytes, gesso_download *reply,
                        gesso_error *error) {
    *reply = (gesso_download){0};
    bool is_plain = gesso_text_starts_any_case(gesso_text_from(url), "http://");
    if (!is_plain && !gesso_text_starts_any_case(gesso_text_from(url), "https://")) {
        return gesso_fail(error,
                          "the address to download from must start with https:// or http://");
    }
    curl_api api;
    if (!load_api(&api, error)) {
        return false;
    }
    CURL *curl = api.create();
    if (!curl) {
        return gesso_fail(error, "libcurl cannot start");
    }
    transfer work = {reply, .limit_bytes = limit_bytes};
    CURLcode code = perform(&api, curl, url, is_plain ? "http" : "https", &work);
    long status = 0;
    curl_off_t stated_size = -1;
    api.get(curl, CURLINFO_RESPONSE_CODE, &status);
    api.get(curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &stated_size);
    api.destroy(curl);
    reply->has_stated_size = stated_size >= 0;
    if (work.is_out_of_memory) {
        return gesso_fail(error, "out of memory");
    }
    if (work.is_too_large || code == CURLE_FILESIZE_EXCEEDED) {
        return gesso_fail(error, "the download is larger than the limit of %zu MB",
                          limit_bytes >> 20);
    }
    if (code != CURLE_OK && code != CURLE_HTTP_RETURNED_ERROR) {
        return gesso_fail(error, "cannot download: %s",
                          work.cause[0] ? work.cause : api.error_text(code));
    }
    if (status != STATUS_OK) {
        return gesso_fail(error, "the server %s (HTTP status %ld)",
                          status == STATUS_NOT_FOUND ? "does not have it" : "did not send it",
                          status);
    }
    return reply->size > 0 || gesso_fail(error, "the server's reply is empty");
}
