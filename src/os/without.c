/* Stand-ins for the files of this folder that a build leaves out. */
#include "os/download.h"

#if !GESSO_HAS_CURL
bool gesso_download_get(const char *url, size_t limit_bytes, gesso_download *reply,
                        gesso_error *error) {
    (void)url, (void)limit_bytes;
    *reply = (gesso_download){0};
    return gesso_fail(error, "downloading needs libcurl, which this build lacks");
}
#endif
