/* STL, binary and text. The file's facet normals are often zero or wrong, and are not read. */
#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/surface.h"
#include "formats/mesh/words.h"
#include "geometry/mesh_data.h"
#include "geometry/weld.h"

#include <endian.h>
#include <stdlib.h>

enum {
    COUNT_OFFSET = 80,
    HEADER_BYTES = 84,
    RECORD_BYTES = 50,
    CORNERS_OFFSET = 12,
    /* A facet ends in a word that may hold a colour: three fields of 5 bits, and a flag. */
    COLOR_OFFSET = 48,
    COLOR_BITS = 5,
    COLOR_FIELD = (1 << COLOR_BITS) - 1,
    COLOR_FLAG = 0x8000,
    /* Of a facet with no colour among others that have one. */
    PLAIN_GREY = 204
};

/* The facets of a binary file. VisCAM and SolidView set the flag on a colour, and put blue lowest.
 * Materialise Magics, which writes the whole model's colour into the header, clears the flag and
 * puts red lowest. */
typedef struct facets {
    const uint8_t *records;
    size_t count;
    const uint8_t *header_color; /* RGB, or NULL */
} facets;

static unsigned color_word(const facets *file, size_t facet) {
    const uint8_t *word = file->records + facet * RECORD_BYTES + COLOR_OFFSET;
    return word[0] | (unsigned)word[1] << 8;
}

/* Returns whether the file gives this facet a colour. */
static bool read_color(const facets *file, size_t facet, uint8_t color[4]) {
    unsigned word = color_word(file, facet);
    bool is_magics = file->header_color != NULL;
    bool has_own = is_magics != ((word & COLOR_FLAG) != 0);
    for (unsigned i = 0; i < 3; i++) {
        unsigned field = word >> COLOR_BITS * (is_magics ? i : 2 - i) & COLOR_FIELD;
        uint8_t shared = is_magics ? file->header_color[i] : PLAIN_GREY;
        color[i] = has_own ? gesso_unit_to_byte((double)field / COLOR_FIELD) : shared;
    }
    color[3] = UINT8_MAX;
    return has_own || is_magics;
}

static bool has_mixed_colors(const facets *file) {
    for (size_t facet = 1; facet < file->count; facet++) {
        unsigned word = color_word(file, facet);
        unsigned first = color_word(file, 0);
        if (word != first && (file->header_color || (word | first) & COLOR_FLAG)) {
            return true;
        }
    }
    return false;
}

/* Gives each corner a vertex of its own, in its facet's colour. */
static bool color_corners(const facets *file, gesso_surface *surface, gesso_error *error) {
    gesso_mesh_data *mesh = &surface->mesh;
    uint32_t *corners = (uint32_t *)mesh->triangles;
    size_t count = 3 * file->count;
    if (!gesso_mesh_data_pick(mesh, corners, count, mesh, error) ||
        !(mesh->colors = gesso_allocate(count, sizeof *mesh->colors, error))) {
        return false;
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        corners[corner] = corner;
        read_color(file, corner / 3, mesh->colors[corner]);
    }
    surface->is_welded = false;
    return true;
}

static bool apply_colors(gesso_draft *draft, const facets *file, gesso_surface *surface) {
    if (has_mixed_colors(file)) {
        return gesso_draft_blame(draft, color_corners(file, surface, draft->error));
    }
    uint8_t color[4];
    if (!read_color(file, 0, color)) {
        return true;
    }
    /* Words that are all zero were left empty, and do not mean black. */
    const uint8_t *rgb =
        file->header_color && color_word(file, 0) == 0 ? file->header_color : color;
    gesso_model_material *material = gesso_draft_add_material(draft);
    for (size_t i = 0; material && i < 3; i++) {
        material->base_color[i] = (float)rgb[i] / UINT8_MAX;
        material->has_color = true;
    }
    return material != NULL;
}

/* `binary` is NULL for a text file. */
static bool add_triangles(gesso_draft *draft, const void *triangles, size_t stride_bytes,
                          size_t count, gesso_vector offset, const facets *binary) {
    if (count == 0 || count > GESSO_MOST_MESH_ITEMS) {
        return gesso_draft_fail(draft, "the file holds %s triangles", count ? "too many" : "no");
    }
    gesso_welded welded;
    if (!gesso_weld_triangles(triangles, stride_bytes, count, &welded, draft->error)) {
        return gesso_draft_blame(draft, false);
    }
    gesso_surface surface = {.mesh = {.vertex_count = welded.key_count,
                                      .triangle_count = count,
                                      .triangles = welded.triangles,
                                      .positions = (float(*)[3])welded.keys},
                             .offset = offset,
                             .is_welded = true};
    bool ok = (!binary || apply_colors(draft, binary, &surface)) &&
              gesso_draft_add_surface(draft, &surface);
    gesso_surface_release(&surface);
    return ok;
}

typedef struct text_corners {
    gesso_vector *positions;
    size_t count, capacity;
} text_corners;

static bool take_keyword(gesso_words *words, const char *keyword) {
    gesso_words_skip_empty_lines(words);
    const char *before = words->at;
    bool found = gesso_text_equals_any_case(gesso_words_next(words), keyword);
    words->at = found ? words->at : before;
    return found;
}

static bool read_facet(gesso_draft *draft, gesso_words *words, text_corners *corners) {
    if (take_keyword(words, "normal")) {
        double ignored;
        while (gesso_words_more(words) && *words->at != 'o' && *words->at != 'O') {
            if (!gesso_words_real_or_nan(words, &ignored)) {
                return false;
            }
        }
    }
    if (!take_keyword(words, "outer") || !take_keyword(words, "loop")) {
        return gesso_words_expected(words, "'outer loop'");
    }
    if (!gesso_reserve(&corners->positions, &corners->capacity, corners->count + 3,
                       sizeof *corners->positions, draft->error)) {
        return gesso_draft_blame(draft, false);
    }
    for (size_t corner = 0; corner < 3; corner++) {
        if (!take_keyword(words, "vertex")) {
            return gesso_words_expected(words, "'vertex'");
        }
        if (!gesso_words_vector(words, &corners->positions[corners->count++])) {
            return false;
        }
    }
    return (take_keyword(words, "endloop") || gesso_words_expected(words, "'endloop'")) &&
           (take_keyword(words, "endfacet") || gesso_words_expected(words, "'endfacet'"));
}

static bool read_solids(gesso_draft *draft, gesso_words *words, text_corners *corners) {
    while (gesso_words_skip_empty_lines(words)) {
        if (!take_keyword(words, "solid")) {
            return gesso_words_expected(words, "'solid'");
        }
        gesso_words_next_line(words);
        if (take_keyword(words, "color")) {
            gesso_words_next_line(words);
        }
        while (take_keyword(words, "facet")) {
            if (!read_facet(draft, words, corners)) {
                return false;
            }
        }
        if (!take_keyword(words, "endsolid") &&
            !(take_keyword(words, "end") && take_keyword(words, "solid"))) {
            return gesso_words_expected(words, "'facet' or 'endsolid'");
        }
        gesso_words_next_line(words);
    }
    return true;
}

static bool read_text(gesso_draft *draft, gesso_bytes file) {
    gesso_words words = gesso_words_start(file, draft->desc->path, draft->error);
    text_corners corners = {0};
    gesso_surface loose = {0};
    bool ok = read_solids(draft, &words, &corners) &&
              gesso_draft_narrow(draft, &loose, corners.positions, corners.count, NULL, 0, 0);
    free(corners.positions);
    ok = ok && add_triangles(draft, loose.mesh.positions, sizeof(float[3][3]), corners.count / 3,
                             loose.offset, NULL);
    gesso_surface_release(&loose);
    return ok;
}

bool gesso_read_stl(gesso_draft *draft, gesso_bytes file) {
    /* Binary headers too may start with "solid". But the count after one has a zero high byte up
     * to 16 million triangles, and text has no zeros. */
    uint32_t count = 0;
    if (file.size >= HEADER_BYTES) {
        memcpy(&count, file.data + COUNT_OFFSET, sizeof count);
        count = le32toh(count);
    }
    uint64_t expected = HEADER_BYTES + (uint64_t)count * RECORD_BYTES;
    if (file.size != expected && !memchr(file.data, 0, GESSO_MIN(file.size, HEADER_BYTES))) {
        return read_text(draft, file);
    }
    if (file.size < expected) {
        return gesso_draft_fail(draft,
                                "cut short, or UTF-16: binary STL of %u triangles takes %llu "
                                "bytes, not %zu",
                                count, (unsigned long long)expected, file.size);
    }
    if (file.size - expected >= RECORD_BYTES) {
        gesso_warn(&draft->desc->warnings, "%s: %zu bytes after the %u triangles are ignored",
                   draft->desc->path, (size_t)(file.size - expected), count);
    }
    const char label[] = "COLOR=";
    const uint8_t *labelled = memmem(file.data, COUNT_OFFSET - 3, label, strlen(label));
    facets binary = {file.data + HEADER_BYTES, count, labelled ? labelled + strlen(label) : NULL};
    return add_triangles(draft, binary.records + CORNERS_OFFSET, RECORD_BYTES, count,
                         (gesso_vector){0}, &binary);
}
