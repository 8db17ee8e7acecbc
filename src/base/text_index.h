/* Numbers filed under texts, in a balanced tree, so that no choice of texts makes it slow. */
#ifndef GESSO_BASE_TEXT_INDEX_H
#define GESSO_BASE_TEXT_INDEX_H

#include "base/text.h"

/* All zero is empty. */
typedef struct gesso_text_index {
    void *root;
} gesso_text_index;

/* The text is not copied, and may hold any bytes. Keys with different tags are different. */
typedef struct gesso_text_key {
    gesso_text text;
    size_t tag;
} gesso_text_key;

/* The number filed under `key`, or NULL. */
size_t *gesso_text_index_find(const gesso_text_index *index, gesso_text_key key);

/* The same, but a new key is first given `number`. NULL only for want of memory. */
size_t *gesso_text_index_add(gesso_text_index *index, gesso_text_key key, size_t number,
                             gesso_error *error);

/* Does not read the texts, which may be gone. */
void gesso_text_index_release(gesso_text_index *index);

#endif
