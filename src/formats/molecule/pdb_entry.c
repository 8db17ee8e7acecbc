#include "formats/molecule/pdb_entry.h"

#include "base/error.h"
#include "base/numbers.h"
#include "formats/archive.h"

enum {
    /* The largest entries are about a fifth of this. */
    MOST_DOWNLOAD_BYTES = 512 << 20,
    SHORT_ID_LENGTH = 4,
    LONG_ID_LENGTH = 12
};

static const char PREFIX[] = "pdb:";
static const char LONG_ID_PREFIX[] = "pdb_";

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

static bool check_reply(const gesso_download *reply, gesso_error *error) {
    gesso_input *input = gesso_archive_open_reply(reply, error);
    if (!input) {
        return false;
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
    char path[LONG_ID_LENGTH + sizeof ".cif.gz"];
    snprintf(path, sizeof path, "%s%s.cif.gz", id_prefix, id);
    return gesso_archive_get(base, path, MOST_DOWNLOAD_BYTES, reply, error);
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
    static const gesso_archive PDB = {"pdb", ".cif.gz", "https://files.rcsb.org/download",
                                      "GESSO_PDB_URL", download};
    return gesso_archive_open(
        &PDB, &(gesso_archive_entry){desc->path, id, desc->pdb_url, desc->warnings}, cached, error);
}
