/* Entries of the Electron Microscopy Data Bank, named as "emdb:2566" or "emdb:EMD-2566". */
#include "formats/map/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/archive.h"

enum {
    SHORTEST_ID = 4,
    LONGEST_ID = 6
};

static const char PREFIX[] = "emdb:";
static const size_t MOST_DOWNLOAD_BYTES = (size_t)GESSO_MIN(UINT64_C(4) << 30, SIZE_MAX / 2);

bool gesso_is_emdb_entry(const char *path) {
    return gesso_text_starts_any_case(gesso_text_from(path), PREFIX);
}

static bool download(gesso_text base, const char *id, gesso_download *reply, gesso_error *error) {
    char path[sizeof "EMD-/map/emd_.map.gz" + 2 * (size_t)LONGEST_ID];
    snprintf(path, sizeof path, "EMD-%s/map/emd_%s.map.gz", id, id);
    gesso_input *input = gesso_archive_get(base, path, MOST_DOWNLOAD_BYTES, reply, error)
                             ? gesso_archive_open_reply(reply, error)
                             : NULL;
    gesso_map *map =
        input ? gesso_map_read(input, &(gesso_map_desc){.format = "ccp4"}, error) : NULL;
    bool ok = map != NULL;
    gesso_map_destroy(map);
    return ok;
}

gesso_input *gesso_open_emdb_entry(const gesso_map_desc *desc, char *cached, gesso_error *error) {
    static const gesso_archive EMDB = {"emdb", ".map.gz",
                                       "https://ftp.ebi.ac.uk/pub/databases/emdb/structures",
                                       "GESSO_EMDB_URL", download};
    const char *id = desc->path + strlen(PREFIX);
    if (strncasecmp(id, "emd-", strlen("emd-")) == 0 ||
        strncasecmp(id, "emd_", strlen("emd_")) == 0) {
        id += strlen("emd-");
    }
    /* It goes into a URL and a file name, so nothing but digits may pass. */
    size_t length = strspn(id, "0123456789");
    if (id[length] || length < SHORTEST_ID || length > LONGEST_ID) {
        gesso_fail_at(error, desc->path, 0, "not an EMDB id, such as 2566 or EMD-2566");
        return NULL;
    }
    return gesso_archive_open(
        &EMDB, &(gesso_archive_entry){desc->path, id, desc->emdb_url, desc->warnings}, cached,
        error);
}
