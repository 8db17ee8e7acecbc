#include "stage/guard.h"

#include "base/error.h"
#include "os/file_facts.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_identities(const void *a, const void *b) {
    return memcmp(a, b, sizeof((gesso_file_facts *)0)->identity);
}

bool gesso_guard_add(gesso_guard *read, const char *path, gesso_error *error) {
    gesso_file_facts file = path ? gesso_file_facts_of(path, stdin) : (gesso_file_facts){0};
    if (!file.is_regular || tfind(file.identity, &read->tree, compare_identities)) {
        return true;
    }
    void *kept = malloc(sizeof file.identity);
    if (kept && tsearch(memcpy(kept, file.identity, sizeof file.identity), &read->tree,
                        compare_identities)) {
        return true;
    }
    free(kept);
    return gesso_fail_memory(error);
}

bool gesso_guard_add_textures(gesso_guard *read, const gesso_subject *loaded, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && loaded->model && i < loaded->model->image_count; i++) {
        const gesso_model_image *image = &loaded->model->images[i];
        ok = image->bytes || gesso_guard_add(read, image->path, error);
    }
    return ok;
}

bool gesso_guard_check(const gesso_guard *read, const char *path, gesso_error *error) {
    gesso_file_facts file = gesso_file_facts_of(path, stdout);
    return !file.is_regular || !tfind(file.identity, &read->tree, compare_identities) ||
           gesso_fail_at(error, path, 0, "the output would overwrite an input");
}

void gesso_guard_release(gesso_guard *read) {
    tdestroy(read->tree, free);
    read->tree = NULL;
}
