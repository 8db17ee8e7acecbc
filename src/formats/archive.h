/* Entries of public archives, downloaded once into the user's cache folder. */
#ifndef GESSO_FORMATS_ARCHIVE_H
#define GESSO_FORMATS_ARCHIVE_H

#include "base/text.h"
#include "os/download.h"
#include "os/input.h"

#include <limits.h>

typedef struct gesso_archive {
    const char *folder, *suffix; /* in the cache */
    const char *default_url;
    const char *variable; /* of the environment, that names a mirror */
    /* Gets an entry, and checks that it is whole. `base` has no slash at its end. */
    bool (*download)(gesso_text base, const char *id, gesso_download *reply, gesso_error *error);
} gesso_archive;

typedef struct gesso_archive_entry {
    const char *name; /* for messages */
    const char *id;   /* safe in a URL and in a file's name */
    const char *url;  /* of a mirror, or NULL */
    gesso_warnings warnings;
} gesso_archive_entry;

/* Whether the name starts with "pdb:" or "emdb:". */
bool gesso_is_archive_entry(const char *path);

/* `cached` is filled in, and must outlive the input's name. */
gesso_input *gesso_archive_open(const gesso_archive *archive, const gesso_archive_entry *entry,
                                char cached[PATH_MAX], gesso_error *error);

/* For `download`: gets the file at `path` below `base`, in place of any earlier reply. */
bool gesso_archive_get(gesso_text base, const char *path, size_t limit_bytes, gesso_download *reply,
                       gesso_error *error);
/* For `download`: the reply as an input, unless there is no telling whether it is whole. */
gesso_input *gesso_archive_open_reply(const gesso_download *reply, gesso_error *error);

#endif
