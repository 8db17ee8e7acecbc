/* Fetching a URL with libcurl, which is loaded at the first call. */
#ifndef GESSO_OS_DOWNLOAD_H
#define GESSO_OS_DOWNLOAD_H

#include <gesso/base.h>

typedef struct gesso_download {
    uint8_t *data;
    size_t size;
    bool has_stated_size; /* the server said how much would come, and it all did */
    bool is_missing;      /* the server answered 404 */
} gesso_download;

/* `url` is https, or http, which a redirect may turn into https. A busy server is asked again when
 * it says. Anything but a whole reply of status 200 is an error, which gives the cause alone. The
 * holder frees `data`, on failure too. */
bool gesso_download_get(const char *url, size_t limit_bytes, gesso_download *reply,
                        gesso_error *error);

#endif
