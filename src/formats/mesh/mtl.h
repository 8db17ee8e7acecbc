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

/* Reads the libraries named on one "mtllib" line into the materials that `entries` names.
 * Clears `*all_found`, with a warning, if one is missing. */
bool gesso_read_mtl(gesso_draft *draft, gesso_text names, gesso_mtl_entry *entries,
                    bool *all_found);

/* The index of the entry with this name, or `count`. */
size_t gesso_mtl_find(const gesso_mtl_entry *entries, size_t count, gesso_text name);

#endif
