#ifndef GESSO_FORMATS_MESH_PLY_HEADER_H
#define GESSO_FORMATS_MESH_PLY_HEADER_H

#include "formats/mesh/draft.h"
#include "formats/mesh/words.h"

typedef enum gesso_ply_type {
    GESSO_PLY_INT8,
    GESSO_PLY_UINT8,
    GESSO_PLY_INT16,
    GESSO_PLY_UINT16,
    GESSO_PLY_INT32,
    GESSO_PLY_UINT32,
    GESSO_PLY_FLOAT32,
    GESSO_PLY_FLOAT64,
    GESSO_PLY_NO_TYPE
} gesso_ply_type;

/* What a property means. Components of one thing are consecutive. */
typedef enum gesso_ply_role {
    GESSO_PLY_X,
    GESSO_PLY_NORMAL_X = GESSO_PLY_X + 3,
    GESSO_PLY_RED = GESSO_PLY_NORMAL_X + 3,
    GESSO_PLY_U = GESSO_PLY_RED + 4,
    GESSO_PLY_TEXTURE_NUMBER = GESSO_PLY_U + 2,
    GESSO_PLY_INDEX_LIST,
    GESSO_PLY_TEXCOORD_LIST,
    GESSO_PLY_UNUSED,
    GESSO_PLY_ROLES
} gesso_ply_role;

typedef struct gesso_ply_property {
    gesso_ply_type type, count_type; /* only a list has the second */
    gesso_ply_role role;
} gesso_ply_property;

typedef struct gesso_ply_element {
    gesso_text name;
    size_t count, first_property, property_count;
    gesso_ply_type types[GESSO_PLY_ROLES]; /* GESSO_PLY_NO_TYPE where no property has the role */
} gesso_ply_element;

enum {
    GESSO_PLY_MOST_ELEMENTS = 64,
    GESSO_PLY_MOST_PROPERTIES = 1024
};

typedef struct gesso_ply_header {
    bool is_text, is_swapped;
    size_t element_count, property_count;
    gesso_ply_element elements[GESSO_PLY_MOST_ELEMENTS];
    gesso_ply_property properties[GESSO_PLY_MOST_PROPERTIES];
} gesso_ply_header;

static inline size_t gesso_ply_type_bytes(gesso_ply_type type) {
    static const uint8_t bytes[] = {1, 1, 2, 2, 4, 4, 4, 8, 0};
    return bytes[type];
}

/* Leaves `words` at the data. Each texture that a comment names becomes a material. */
bool gesso_ply_read_header(gesso_draft *draft, gesso_words *words, gesso_ply_header *header);

#endif
