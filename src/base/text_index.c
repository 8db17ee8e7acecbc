#include "base/text_index.h"
#include "base/error.h"

#include "base/memory.h"

#include <search.h>
#include <stdlib.h>

typedef struct filed_number {
    gesso_text_key key;
    size_t number;
} filed_number;

static int compare_keys(const void *first, const void *second) {
    const gesso_text_key *a = first;
    const gesso_text_key *b = second;
    if (a->tag != b->tag) {
        return a->tag < b->tag ? -1 : 1;
    }
    if (a->text.length != b->text.length) {
        return a->text.length < b->text.length ? -1 : 1;
    }
    return memcmp(a->text.start, b->text.start, a->text.length);
}

size_t *gesso_text_index_find(const gesso_text_index *index, gesso_text_key key) {
    filed_number *const *node = tfind(&key, &index->root, compare_keys);
    return node ? &(*node)->number : NULL;
}

size_t *gesso_text_index_add(gesso_text_index *index, gesso_text_key key, size_t number,
                             gesso_error *error) {
    size_t *known = gesso_text_index_find(index, key);
    filed_number *added = known ? NULL : gesso_allocate(1, sizeof *added, error);
    if (!added) {
        return known;
    }
    *added = (filed_number){key, number};
    if (!tsearch(added, &index->root, compare_keys)) {
        free(added);
        gesso_fail_memory(error);
        return NULL;
    }
    return &added->number;
}

void gesso_text_index_release(gesso_text_index *index) {
    tdestroy(index->root, free);
    index->root = NULL;
}
