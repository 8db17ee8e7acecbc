#include "formats/archive.h"

#include "base/error.h"
#include "base/fingerprint.h"
#include "formats/map/readers.h"
#include "formats/molecule/pdb_entry.h"
#include "os/file_log.h"
#include "os/output.h"
#include "os/paths.h"

#include <inttypes.h>
#include <stdlib.h>

bool gesso_is_archive_entry(const char *path) {
    return gesso_is_pdb_entry(path) || gesso_is_emdb_entry(path);
}

/* With no slash at its end. */
static gesso_text base_url(const gesso_archive *archive, const char *url) {
    const char *named = url ? url : getenv(archive->variable);
    gesso_text base = gesso_text_from(named && named[0] ? named : archive->default_url);
    base.length -= base.start[base.length - 1] == '/';
    return base;
}

/* A mirror may hold other files under the same ids, so each has a folder. That is named by the
 * fingerprint of its address, which may hold a password. */
static void name_mirror(gesso_text base, char *name, size_t capacity) {
    snprintf(name, capacity, "mirror-%016" PRIx64 "/",
             gesso_fingerprint(GESSO_FINGERPRINT_START, base.start, base.length));
}

/* The XDG Base Directory Specification ignores a relative folder. */
static bool find_cache_path(const gesso_archive *archive, gesso_text base, const char *id,
                            char path[PATH_MAX]) {
    char mirror[32] = "";
    if (!gesso_text_equals(base, archive->default_url)) {
        name_mirror(base, mirror, sizeof mirror);
    }
    const char *cache = getenv("XDG_CACHE_HOME");
    bool has_cache = cache && cache[0] == '/';
    const char *folder = has_cache ? cache : getenv("HOME");
    return folder && folder[0] == '/' &&
           snprintf(path, PATH_MAX, "%s%s/gesso/%s/%s%s%s", folder, has_cache ? "" : "/.cache",
                    archive->folder, mirror, id, archive->suffix) < PATH_MAX;
}

static bool store(const gesso_download *reply, const char *path, gesso_error *error) {
    gesso_make_folders(path, true);
    gesso_output *output = gesso_output_open(path, error);
    bool ok = output && gesso_output_write(output, reply->data, reply->size, error) &&
              gesso_output_commit(output, error);
    gesso_output_close(output);
    return ok;
}

bool gesso_archive_get(gesso_text base, const char *path, size_t limit_bytes, gesso_download *reply,
                       gesso_error *error) {
    char url[PATH_MAX];
    if (snprintf(url, sizeof url, "%.*s/%s", (int)base.length, base.start, path) >= PATH_MAX) {
        return gesso_fail(error, "the address to download from is too long");
    }
    free(reply->data);
    *reply = (gesso_download){0};
    return gesso_download_get(url, limit_bytes, reply, error);
}

gesso_input *gesso_archive_open_reply(const gesso_download *reply, gesso_error *error) {
    gesso_input *input =
        gesso_input_from_bytes(reply->data, reply->size, "the server's reply", error);
    if (input && !reply->has_stated_size && !gesso_input_compression(input)) {
        gesso_input_close(input);
        gesso_fail(error, "the server's reply is not gzip and states no size, so it may be cut");
        return NULL;
    }
    return input;
}

gesso_input *gesso_archive_open(const gesso_archive *archive, const gesso_archive_entry *entry,
                                char cached[PATH_MAX], gesso_error *error) {
    gesso_text base = base_url(archive, entry->url);
    bool has_cache = find_cache_path(archive, base, entry->id, cached);
    if (has_cache) {
        gesso_file_log_add(cached, entry->name);
    }
    if (has_cache && gesso_path_exists(cached)) {
        return gesso_input_open(cached, error);
    }
    gesso_download reply = {0};
    gesso_input *input = NULL;
    gesso_error cause = {.message = "neither XDG_CACHE_HOME nor HOME names a folder"};
    if (!archive->download(base, entry->id, &reply, error)) {
        gesso_blame(error, entry->name);
    } else if (has_cache && store(&reply, cached, &cause)) {
        input = gesso_input_open(cached, error);
    } else {
        gesso_warn(&entry->warnings, "%s: not kept for next time: %s", entry->name, cause.message);
        input = gesso_input_from_bytes(reply.data, reply.size, entry->name, error);
    }
    free(reply.data);
    return input;
}
