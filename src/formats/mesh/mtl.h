/* The materials of an OBJ file, from its MTL libraries. */
#ifndef GESSO_FORMATS_MESH_MTL_H
#define GESSO_FORMATS_MESH_MTL_H

#include "formats/mesh/draft.h"
#include "formats/mesh/words.h"

/* What an MTL file adds to the draft's material of the same index. */
typedef struct gesso_mtl_entry {
    gesso_text name;
    bool is_defined;
    double scale[2], offset[2]; /* of texture coordinates, with v up */
} gesso_mtl_entry;

typedef struct gesso_mtl_table {
    gesso_mtl_entry *entries;
    size_t capacity;
    gesso_text_index numbers; /* of the entries, by name */
} gesso_mtl_table;

/* Reads the libraries named on one "mtllib" line into the materials that `table` names.
 * Clears `*all_found`, with a warning, if one is missing. */
bool gesso_read_mtl(gesso_draft *draft, gesso_text names, const gesso_mtl_table *table,
                    bool *all_found);

#endif
