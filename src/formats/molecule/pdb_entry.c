#include "formats/molecule/pdb_entry.h"

#include "base/error.h"
#include "base/numbers.h"
#include "os/download.h"
#include "os/output.h"
#include "os/paths.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* The largest entries are about a fifth of this. */
    MOST_DOWNLOAD_BYTES = 512 << 20,
    SHORT_ID_LENGTH = 4,
    LONG_ID_LENGTH = 12
};

static const char PREFIX[] = "pdb:";
static const char LONG_ID_PREFIX[] = "pdb_";
static const char DEFAULT_URL[] = "https://files.rcsb.org/download";

bool gesso_is_pdb_entry(const char *path) {
    return gesso_text_starts_any_case(gesso_text_from(path), PREFIX);
}

/* Gives the id in lower case. It goes into a URL and a file name, so nothing else may pass. */
static bool read_id(const char *path, char id[LONG_ID_LENGTH + 1], gesso_error *error) {
    gesso_text text = gesso_text_from(path + strlen(PREFIX));
    bool is_long =
        text.length == LONG_ID_LENGTH && gesso_text_starts_any_case(text, LONG_ID_PREFIX);
    bool ok = is_long || (text.length == SHORT_ID_LENGTH && gesso_is_digit(text.start[0]));
    for (size_t i = 0; ok && i <= text.length; i++) {
        char c = text.start[i];
        ok = !c || gesso_is_letter(c) || gesso_is_digit(c) ||
             (is_long && i < strlen(LONG_ID_PREFIX));
        id[i] = (char)(gesso_is_upper(c) ? c - 'A' + 'a' : c);
    }
    return ok || gesso_fail_at(error, path, 0, "not a PDB id, such as 2btv or pdb_00002btv");
}

/* With no slash at its end. */
static gesso_text base_url(const gesso_molecule_desc *desc) {
    const char *named = desc->pdb_url ? desc->pdb_url : getenv("GESSO_PDB_URL");
    gesso_text base = gesso_text_from(named && named[0] ? named : DEFAULT_URL);
    base.length -= base.start[base.length - 1] == '/';
    return base;
}

/* A mirror may hold other files under the same ids, so each has a folder. That is named by the
 * FNV-1a hash of its address, which may hold a password. */
static void name_mirror(gesso_text base, char *name, size_t capacity) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < base.length; i++) {
        hash = (hash ^ (uint8_t)base.start[i]) * 0x100000001b3U;
    }
    snprintf(name, capacity, "mirror-%016" PRIx64 "/", hash);
}

/* The XDG Base Directory Specification ignores a relative folder. */
static bool find_cache_path(gesso_text base, const char *id, char path[PATH_MAX]) {
    char mirror[32] = "";
    if (!gesso_text_equals(base, DEFAULT_URL)) {
        name_mirror(base, mirror, sizeof mirror);
    }
    const char *cache = getenv("XDG_CACHE_HOME");
    bool has_cache = cache && cache[0] == '/';
    const char *folder = has_cache ? cache : getenv("HOME");
    return folder && folder[0] == '/' &&
           snprintf(path, PATH_MAX, "%s%s/gesso/pdb/%s%s.cif.gz", folder,
                    has_cache ? "" : "/.cache", mirror, id) < PATH_MAX;
}

static bool store(const gesso_download *reply, const char *path, gesso_error *error) {
    gesso_make_folders(path, true);
    gesso_output *output = gesso_output_open(path, error);
    bool ok = output && gesso_output_write(output, reply->data, reply->size, error) &&
              gesso_output_commit(output, error);
    gesso_output_close(output);
    return ok;
}

static bool check_reply(const gesso_download *reply, gesso_error *error) {
    gesso_input *input =
        gesso_input_from_bytes(reply->data, reply->size, "the server's reply", error);
    if (!input) {
        return false;
    }
    if (!reply->has_stated_size && !gesso_input_compression(input)) {
        gesso_input_close(input);
        return gesso_fail(error,
                          "the server's reply is not gzip and states no size, so it may be cut");
    }
    gesso_source *source = gesso_source_adopt(input, gesso_find_molecule_format(NULL, "mmcif"),
                                              (gesso_warnings){0}, error);
    gesso_molecule *molecule = source ? gesso_source_load(source, 0, true, error) : NULL;
    bool ok =
        molecule && (!source->was_cut || gesso_fail(error, "the server's reply is cut short"));
    gesso_molecule_destroy(molecule);
    gesso_source_close(source);
    return ok;
}

static bool request(gesso_text base, const char *id_prefix, const char *id, gesso_download *reply,
                    gesso_error *error) {
    char url[PATH_MAX];
    if (snprintf(url, sizeof url, "%.*s/%s%s.cif.gz", (int)base.length, base.start, id_prefix,
                 id) >= PATH_MAX) {
        return gesso_fail(error, "the address to download from is too long");
    }
    free(reply->data);
    *reply = (gesso_download){0};
    return gesso_download_get(url, MOST_DOWNLOAD_BYTES, reply, error);
}

/* The archive is moving to long ids, in which 1abc is pdb_00001abc. */
static bool download(gesso_text base, const char *id, gesso_download *reply, gesso_error *error) {
    bool ok = request(base, "", id, reply, error);
    if (!ok && reply->is_missing && strlen(id) == SHORT_ID_LENGTH) {
        ok = request(base, "pdb_0000", id, reply, error);
    }
    return ok && check_reply(reply, error);
}

gesso_input *gesso_open_pdb_entry(const gesso_molecule_desc *desc, char cached[PATH_MAX],
                                  gesso_error *error) {
    char id[LONG_ID_LENGTH + 1];
    if (!read_id(desc->path, id, error)) {
        return NULL;
    }
    gesso_text base = base_url(desc);
    bool has_cache = find_cache_path(base, id, cached);
    if (has_cache && gesso_path_exists(cached)) {
        return gesso_input_open(cached, error);
    }
    gesso_download reply = {0};
    gesso_input *input = NULL;
    gesso_error cause = {.message = "neither XDG_CACHE_HOME nor HOME names a folder"};
    if (!download(base, id, &reply, error)) {
        gesso_blame(error, desc->path);
    } else if (has_cache && store(&reply, cached, &cause)) {
        input = gesso_input_open(cached, error);
    } else {
        gesso_warn(&desc->warnings, "%s: not kept for next time: %s", desc->path, cause.message);
        input = gesso_input_from_bytes(reply.data, reply.size, desc->path, error);
    }
    free(reply.data);
    return input;
}
