#include "formats/mesh/ply_header.h"

#include "base/error.h"
#include "base/memory.h"
#include "geometry/mesh_data.h"

#include <endian.h>
#include <stdlib.h>

static const char *const TYPE_NAMES[GESSO_PLY_NO_TYPE][2] = {
    {"char", "int8"}, {"uchar", "uint8"}, {"short", "int16"},   {"ushort", "uint16"},
    {"int", "int32"}, {"uint", "uint32"}, {"float", "float32"}, {"double", "float64"}};

static const char *const ROLE_NAMES[GESSO_PLY_UNUSED][4] = {
    {"x"},
    {"y"},
    {"z"},
    {"nx", "normal_x"},
    {"ny", "normal_y"},
    {"nz", "normal_z"},
    {"red", "r", "diffuse_red"},
    {"green", "g", "diffuse_green"},
    {"blue", "b", "diffuse_blue"},
    {"alpha", "diffuse_alpha"},
    {"s", "u", "texture_s", "texture_u"},
    {"t", "v", "texture_t", "texture_v"},
    {"texnumber"},
    {"vertex_indices", "vertex_index"},
    {"texcoord"},
};

static bool read_type(gesso_words *words, gesso_ply_type *type) {
    gesso_words before = *words;
    gesso_text name = gesso_words_next(words);
    for (*type = 0; *type < GESSO_PLY_NO_TYPE; ++*type) {
        if (gesso_text_equals_any_case(name, TYPE_NAMES[*type][0]) ||
            gesso_text_equals_any_case(name, TYPE_NAMES[*type][1])) {
            return true;
        }
    }
    return gesso_words_expected(&before, "a PLY number type");
}

static gesso_ply_role find_role(gesso_text name, bool is_list) {
    for (gesso_ply_role role = 0; role < GESSO_PLY_UNUSED; role++) {
        for (size_t i = 0; i < GESSO_COUNT(*ROLE_NAMES) && ROLE_NAMES[role][i]; i++) {
            if (gesso_text_equals_any_case(name, ROLE_NAMES[role][i]) &&
                is_list == (role >= GESSO_PLY_INDEX_LIST)) {
                return role;
            }
        }
    }
    return GESSO_PLY_UNUSED;
}

static bool read_property(gesso_words *words, gesso_ply_header *header) {
    if (header->element_count == 0) {
        return gesso_words_fail(words, "a property comes before any element");
    }
    if (header->property_count == GESSO_PLY_MOST_PROPERTIES) {
        return gesso_words_fail(words, "more than %d properties", GESSO_PLY_MOST_PROPERTIES);
    }
    gesso_ply_property *property = &header->properties[header->property_count++];
    property->count_type = GESSO_PLY_NO_TYPE;
    gesso_words ahead = *words;
    bool is_list = gesso_text_equals_any_case(gesso_words_next(&ahead), "list");
    words->at = is_list ? ahead.at : words->at;
    if ((is_list && !read_type(words, &property->count_type)) ||
        !read_type(words, &property->type)) {
        return false;
    }
    gesso_ply_element *element = &header->elements[header->element_count - 1];
    property->role = find_role(gesso_words_next(words), is_list);
    element->types[property->role] = property->type;
    element->property_count++;
    return true;
}

static bool read_element(gesso_words *words, gesso_ply_header *header) {
    if (header->element_count == GESSO_PLY_MOST_ELEMENTS) {
        return gesso_words_fail(words, "more than %d elements", GESSO_PLY_MOST_ELEMENTS);
    }
    gesso_ply_element *element = &header->elements[header->element_count++];
    element->name = gesso_words_next(words);
    element->first_property = header->property_count;
    for (size_t role = 0; role < GESSO_PLY_ROLES; role++) {
        element->types[role] = GESSO_PLY_NO_TYPE;
    }
    return gesso_words_count(words, GESSO_MOST_MESH_ITEMS, "an element's count", &element->count);
}

static bool read_format(gesso_words *words, gesso_ply_header *header) {
    gesso_words before = *words;
    gesso_text name = gesso_words_next(words);
    bool is_big = gesso_text_equals_any_case(name, "binary_big_endian");
    header->is_text = gesso_text_equals_any_case(name, "ascii");
    header->is_swapped = is_big != (BYTE_ORDER == BIG_ENDIAN);
    return header->is_text || is_big || gesso_text_equals_any_case(name, "binary_little_endian") ||
           gesso_words_expected(&before, "ascii, binary_little_endian or binary_big_endian");
}

static bool read_comment(gesso_draft *draft, gesso_words *words) {
    if (!gesso_text_equals_any_case(gesso_words_next(words), "TextureFile")) {
        return true;
    }
    gesso_text written = gesso_words_rest(words);
    char *name = strndup(written.start, written.length);
    if (!name) {
        return gesso_draft_blame(draft, gesso_fail_memory(draft->error));
    }
    gesso_model_material *material = gesso_draft_add_material(draft);
    bool ok = material && gesso_draft_use_image(draft, (gesso_model_image){.path = name},
                                                &material->textures[GESSO_MODEL_SLOT_BASE_COLOR]);
    free(name);
    return ok;
}

bool gesso_ply_read_header(gesso_draft *draft, gesso_words *words, gesso_ply_header *header) {
    gesso_words_skip_empty_lines(words);
    gesso_words before = *words;
    if (!gesso_text_equals_any_case(gesso_words_next(words), "ply")) {
        return gesso_words_expected(&before, "'ply'");
    }
    bool has_format = false;
    for (bool ok = true; ok;) {
        gesso_words_next_line(words);
        if (!gesso_words_skip_empty_lines(words)) {
            return gesso_words_expected(words, "'end_header'");
        }
        /* Other lines are skipped: exporters write remarks without "comment". */
        gesso_text keyword = gesso_words_next(words);
        if (gesso_text_equals_any_case(keyword, "end_header")) {
            ok = has_format || gesso_words_fail(words, "the header has no 'format' line");
            gesso_words_next_line(words);
            return ok;
        }
        if (gesso_text_equals_any_case(keyword, "format")) {
            ok = has_format = read_format(words, header);
        } else if (gesso_text_equals_any_case(keyword, "element")) {
            ok = read_element(words, header);
        } else if (gesso_text_equals_any_case(keyword, "property")) {
            ok = read_property(words, header);
        } else if (gesso_text_equals_any_case(keyword, "comment")) {
            ok = read_comment(draft, words);
        }
    }
    return false;
}
