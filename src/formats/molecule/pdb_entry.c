#include "formats/molecule/pdb_entry.h"

#include "base/error.h"
#include "base/numbers.h"
#include "os/download.h"
#include "os/output.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* The largest entries are about a fifth of this. */
    MOST_DOWNLOAD_BYTES = 512 << 20,
    SHORT_ID_LENGTH = 4,
    LONG_ID_LENGTH = 12,
    /* What a user has looked at is that user's own business. */
    FOLDER_MODE = 0700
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

/* The XDG Base Directory Specification ignores a relative folder. */
static bool find_cache_path(const char *id, char path[PATH_MAX]) {
    const char *cache = getenv("XDG_CACHE_HOME");
    bool has_cache = cache && cache[0] == '/';
    const char *folder = has_cache ? cache : getenv("HOME");
    return folder && folder[0] == '/' &&
           snprintf(path, PATH_MAX, "%s%s/gesso/pdb/%s.cif.gz", folder, has_cache ? "" : "/.cache",
                    id) < PATH_MAX;
}

/* A folder that cannot be made shows when the file is opened. */
static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, FOLDER_MODE);
        *slash = '/';
    }
}

static bool store(const gesso_download *reply, char *path, gesso_error *error) {
    make_folders(path);
    gesso_output *output = gesso_output_open(path, error);
    bool ok = output && gesso_output_write(output, reply->data, reply->size, error) &&
              gesso_output_commit(output, error);
    gesso_output_close(output);
    return ok;
}

/* Reads a copy of the reply that the input owns. */
static gesso_input *open_reply(const gesso_download *reply, const char *name, gesso_error *error) {
    /* The stream keeps a NUL after what is written. */
    FILE *file = fmemopen(NULL, reply->size + 1, "w+b");
    if (file && fwrite(reply->data, 1, reply->size, file) == reply->size &&
        fseek(file, 0, SEEK_SET) == 0) {
        return gesso_input_adopt(file, name, error);
    }
    gesso_fail_system(error, name, errno);
    if (file) {
        fclose(file);
    }
    return NULL;
}

static bool check_reply(const gesso_download *reply, gesso_error *error) {
    gesso_input *input = open_reply(reply, "the server's reply", error);
    if (!input) {
        return false;
    }
    if (!reply->has_stated_size && !gesso_input_is_gzip(input)) {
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

static bool download(const gesso_molecule_desc *desc, const char *id, gesso_download *reply,
                     gesso_error *error) {
    const char *base = desc->pdb_url ? desc->pdb_url : getenv("GESSO_PDB_URL");
    base = base && base[0] ? base : DEFAULT_URL;
    char url[PATH_MAX];
    const char *slash = base[strlen(base) - 1] == '/' ? "" : "/";
    if (snprintf(url, sizeof url, "%s%s%s.cif.gz", base, slash, id) >= PATH_MAX) {
        return gesso_fail(error, "the address to download from is too long");
    }
    return gesso_download_get(url, MOST_DOWNLOAD_BYTES, reply, error) && check_reply(reply, error);
}

gesso_input *gesso_open_pdb_entry(const gesso_molecule_desc *desc, char cached[PATH_MAX],
                                  gesso_error *error) {
    char id[LONG_ID_LENGTH + 1];
    if (!read_id(desc->path, id, error)) {
        return NULL;
    }
    bool has_cache = find_cache_path(id, cached);
    if (has_cache && access(cached, F_OK) == 0) {
        return gesso_input_open(cached, error);
    }
    gesso_download reply = {0};
    gesso_input *input = NULL;
    gesso_error cause = {.message = "neither XDG_CACHE_HOME nor HOME names a folder"};
    if (!download(desc, id, &reply, error)) {
        gesso_blame(error, desc->path);
    } else if (has_cache && store(&reply, cached, &cause)) {
        input = gesso_input_open(cached, error);
    } else {
        gesso_warn(&desc->warnings, "%s: not kept for next time: %s", desc->path, cause.message);
        input = open_reply(&reply, desc->path, error);
    }
    free(reply.data);
    return input;
}
